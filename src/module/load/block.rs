//! Blocks and arguments from any file, and how an override file changes them.

use smol_str::SmolStr;
use triomphe::Arc;

use super::misconfigured;
use crate::diagnostic::{Error, Place, Result, Span, with_stack};
use crate::eval::{Reference, Run, Scope};
use crate::syntax::ast::{Ast, Body, Expr, NodeKind};
use crate::value::Value;

/// An expression, with the tree that it is in.
#[derive(Clone)]
pub(crate) struct Formula {
    pub ast: Arc<Ast>,
    pub expr: Expr,
}

impl Formula {
    pub fn place(&self) -> Place {
        self.ast.place(self.expr.root)
    }

    pub fn kind(&self) -> &NodeKind {
        &self.ast.node(self.expr.root).kind
    }

    pub fn references(&self) -> impl ExactSizeIterator<Item = Reference<'_>> {
        self.ast.references(self.expr.references).iter().map(|site| Reference::new(&self.ast, site))
    }

    pub fn evaluate(&self, run: Run<'_>, scope: &dyn Scope) -> Result<Value> {
        run.evaluate(&self.ast, self.expr, scope)
    }

    /// Evaluates it where neither references nor functions are available.
    pub fn constant(&self, run: Run<'_>) -> Result<Value> {
        run.constant(&self.ast, self.expr, self.expr.root)
    }

    /// The formula with no reference but its own, if it is just a reference.
    pub fn narrowed_to_reference(self) -> Option<Self> {
        let NodeKind::Reference(index) = *self.kind() else { return None };
        Some(Self { expr: self.expr.with_only_reference(index), ..self })
    }

    /// The name, if it is a bare one.
    pub fn keyword(&self) -> Option<&str> {
        let NodeKind::Reference(index) = *self.kind() else { return None };
        let reference = Reference::new(&self.ast, self.ast.reference(index));
        reference.steps().is_empty().then(|| reference.root())
    }
}

#[derive(Clone)]
pub(crate) struct Argument {
    pub name: SmolStr,
    name_span: Span,
    pub value: Formula,
}

impl Argument {
    pub fn place(&self) -> Place {
        self.value.ast.source.place(self.name_span)
    }
}

#[derive(Clone)]
pub(crate) struct Block {
    pub kind: SmolStr,
    pub labels: Vec<SmolStr>,
    pub place: Place,
    pub arguments: Vec<Argument>,
    pub blocks: Vec<Block>,
    /// For a variable, what its default was converted to before an override changed its type.
    pub earlier_default: Option<(Value, Place)>,
}

impl Block {
    pub(super) fn file(ast: &Arc<Ast>, body: Body) -> Self {
        Self::new(ast, SmolStr::default(), Vec::new(), Span::default(), body)
    }

    fn new(ast: &Arc<Ast>, kind: SmolStr, labels: Vec<SmolStr>, header: Span, body: Body) -> Self {
        let arguments = body.attributes.iter().map(|attribute| Argument {
            name: ast.name(attribute.name).into(),
            name_span: attribute.name_span,
            value: Formula { ast: ast.clone(), expr: attribute.value },
        });
        let blocks = body.blocks.into_iter().map(|block| {
            let labels = block.labels.iter().map(|&label| ast.name(label).into()).collect();
            with_stack(|| {
                Self::new(ast, ast.name(block.kind).into(), labels, block.header_span, block.body)
            })
        });
        Self {
            kind,
            labels,
            place: ast.source.place(header),
            arguments: arguments.collect(),
            blocks: blocks.collect(),
            earlier_default: None,
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.arguments.iter().any(|argument| argument.name == name)
    }

    /// Drops the arguments and nested blocks of these names.
    pub(super) fn discard(&mut self, names: &[&str]) {
        self.arguments.retain(|argument| !names.contains(&argument.name.as_str()));
        self.blocks.retain(|block| !names.contains(&block.kind.as_str()));
    }

    /// Takes an argument out.
    pub(super) fn take(&mut self, name: &str) -> Option<Formula> {
        let position = self.arguments.iter().position(|argument| argument.name == name)?;
        Some(self.arguments.remove(position).value)
    }

    pub(super) fn require(&mut self, name: &str) -> Result<Formula> {
        self.take(name).ok_or_else(|| {
            misconfigured(format!("a `{}` block needs `{name}`", self.kind), &self.place)
        })
    }

    /// Takes out the nested blocks of one kind.
    pub(super) fn take_blocks(&mut self, kind: &str) -> Vec<Block> {
        self.blocks.extract_if(.., |block| block.kind == kind).collect()
    }

    /// An error for each argument and block that was not taken. `known` gives the names to suggest.
    pub(super) fn leftovers(&self, known: &[&str]) -> Vec<Error> {
        let within = if self.kind.is_empty() {
            "a configuration file".into()
        } else {
            format!("a `{}` block", self.kind)
        };
        let arguments =
            self.arguments.iter().map(|argument| ("argument", &argument.name, argument.place()));
        let blocks = self.blocks.iter().map(|block| ("block", &block.kind, block.place.clone()));
        let errors = arguments.chain(blocks).map(|(what, name, place)| {
            let near = known.iter().copied().filter(|known| known != name);
            misconfigured(format!("{within} has no {what} `{name}`"), &place).suggesting(name, near)
        });
        errors.collect()
    }

    /// The kind of block that it is or, if it is `dynamic`, that it makes.
    pub(super) fn produced_kind(&self) -> &SmolStr {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }

    /// Arguments replace their namesakes, and nested blocks replace all of their kind.
    pub(super) fn apply_override(&mut self, mut over: Block, errors: &mut Vec<Error>) {
        for kind in ["validation", "precondition", "postcondition"] {
            let refused = over.take_blocks(kind).into_iter();
            errors.extend(refused.map(|block| {
                misconfigured(format!("an override cannot have a `{kind}` block"), &block.place)
            }));
        }
        if let Some(list) = over.take("depends_on") {
            errors.push(misconfigured("an override cannot change `depends_on`", &list.place()));
        }
        if let Some(own) = self.blocks.iter_mut().find(|block| block.kind == "lifecycle") {
            over.take_blocks("lifecycle")
                .into_iter()
                .for_each(|lifecycle| own.apply_override(lifecycle, errors));
        }
        let names =
            foldhash::HashSet::from_iter(over.arguments.iter().map(|argument| &argument.name));
        self.arguments.retain(|argument| !names.contains(&argument.name));
        let kinds = foldhash::HashSet::from_iter(over.blocks.iter().map(Self::produced_kind));
        self.blocks.retain(|block| !kinds.contains(block.produced_kind()));
        self.earlier_default = over.earlier_default;
        self.arguments.append(&mut over.arguments);
        self.blocks.append(&mut over.blocks);
    }
}
