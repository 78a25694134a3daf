//! The syntax tree: one arena of nodes for a whole file or expression.
//!
//! Children always come before their parent, and the nodes of a subtree are contiguous.

use std::marker::PhantomData;
use std::ops::Range;

use smallvec::SmallVec;

use crate::diagnostic::{Place, Source, Span};
use crate::value::{BinaryOperator, UnaryOperator, Value};

/// The small tables are inline, since allocation is most of the cost of a short expression.
pub(crate) struct Ast {
    pub source: Source,
    /// Names that are not spelled in the source as they are, such as those behind JSON escapes.
    pub(super) decoded_names: String,
    pub(super) nodes: Vec<Node>,
    pub(super) children: SmallVec<[NodeId; 8]>,
    pub(super) steps: SmallVec<[Step; 4]>,
    pub(super) references: SmallVec<[ReferenceSite; 3]>,
    pub(super) loops: Vec<Loop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(super) u32);

/// An identifier. Its text is [`Ast::name`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name(pub(super) Span);

/// A run of items in one of the arena's tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct List<T> {
    pub(super) start: u32,
    pub(super) len: u32,
    pub(super) item: PhantomData<T>,
}

/// A whole expression, such as the right-hand side of an attribute.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub root: NodeId,
    /// Every reference in it that no `for` binds, in any branch.
    pub references: List<ReferenceSite>,
}

pub(crate) struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

pub(crate) enum NodeKind {
    /// A number, bool, `null`, template text, bare object key, or string with no interpolation.
    Literal(Value),
    /// A legacy number written with a point or exponent, which is not the same as an integer.
    Float(f64),
    /// A free variable with all the steps that follow it: an index into the references table.
    Reference(u32),
    /// A variable of an enclosing `for`. Each open `for` has two slots, key then value, and the
    /// outermost has 0 and 1. Its collection is outside it.
    Bound(u32),
    /// Steps that follow anything but a free variable.
    Traversal {
        target: NodeId,
        steps: List<Step>,
    },
    Parenthesized(NodeId),
    Unary {
        operator: UnaryOperator,
        operand: NodeId,
    },
    Binary {
        operator: BinaryOperator,
        left: NodeId,
        right: NodeId,
    },
    /// `?:`, and the `if` directive, whose branches are [`NodeKind::Template`]s.
    Conditional {
        condition: NodeId,
        consequent: NodeId,
        alternative: NodeId,
    },
    /// The name has no spaces around any `::`.
    Call {
        name: Name,
        arguments: List<NodeId>,
        expands_last: bool,
    },
    Tuple(List<NodeId>),
    /// A legacy list, in which an item that is itself a list gives its elements.
    Spliced(List<NodeId>),
    /// Keys and values, alternating.
    Object(List<NodeId>),
    /// An object key such as `a.b`, which could be a name or a reference. Evaluating it fails.
    AmbiguousKey(NodeId),
    /// Parts to join as text. Strip markers and heredoc indentation are already applied.
    Template(List<NodeId>),
    /// A template that is one interpolation and nothing else, so its value is not made a string.
    Interpolation(NodeId),
    /// A `for` expression or directive: an index into the loops table.
    For(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReferenceSite {
    pub root: Name,
    pub steps: List<Step>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StepKind {
    Attribute(Name),
    /// `[key]`, or `.0`. In a legacy name, `.0` is an attribute.
    Index(NodeId),
    /// `[*]`, which applies all the remaining steps to each element.
    Splat,
    /// `.*`, which applies only this many of the following steps to each element.
    AttributeSplat(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub collection: NodeId,
    pub result: LoopResult,
    /// For a directive, a [`NodeKind::Template`].
    pub value: NodeId,
    pub filter: Option<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum LoopResult {
    Tuple,
    Object { key: NodeId, grouped: bool },
    Text,
}

/// The contents of a file or block, in source order.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub name: Name,
    pub name_span: Span,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub kind: Name,
    pub labels: Vec<Name>,
    /// The kind and the labels.
    pub header_span: Span,
    pub body: Body,
}

/// What a body is expected to hold. JSON and legacy files need this to tell blocks from objects.
pub(crate) struct Shape {
    /// Each kind of block, with its number of labels and the shape of its body.
    pub blocks: &'static [(&'static str, usize, &'static Shape)],
    /// Attributes whose strings are plain text. `"*"` stands for all.
    pub verbatim: &'static [&'static str],
    /// Attributes whose JSON strings are expressions, such as `type` and `depends_on`.
    pub expressions: &'static [&'static str],
    /// Whether a provider defines the body, so that any other name may be a nested block.
    pub open: bool,
    pub repeats: Repeats,
}

/// What a legacy file means by giving an attribute more than once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeats {
    /// Maps merge, lists join, and of scalars the last counts.
    Merge,
    /// The same, but within a map the last value for a key replaces the others.
    MergeShallowly,
    /// The same, but two maps are an error.
    RefuseMaps,
    /// It is an error, and so is a label.
    Refuse,
}

impl<T> List<T> {
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

impl Expr {
    /// This expression, as if it had no reference but the one at `index`.
    pub fn with_only_reference(self, index: u32) -> Self {
        Self { references: List { start: index, len: 1, ..self.references }, ..self }
    }

    /// A part of this expression that has no references, as an expression of its own.
    pub fn part_without_references(self, root: NodeId) -> Self {
        Self { root, references: List { len: 0, ..self.references } }
    }
}

impl Ast {
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    #[inline]
    pub fn name(&self, Name(span): Name) -> &str {
        let text = self.source.text();
        match (span.start as usize).checked_sub(text.len()) {
            None => &text[span.range()],
            Some(start) => &self.decoded_names[start..span.end as usize - text.len()],
        }
    }

    #[inline]
    pub fn children(&self, list: List<NodeId>) -> &[NodeId] {
        &self.children[list.range()]
    }

    #[inline]
    pub fn steps(&self, list: List<Step>) -> &[Step] {
        &self.steps[list.range()]
    }

    #[inline]
    pub fn reference(&self, index: u32) -> &ReferenceSite {
        &self.references[index as usize]
    }

    #[inline]
    pub fn references(&self, list: List<ReferenceSite>) -> &[ReferenceSite] {
        &self.references[list.range()]
    }

    #[inline]
    pub fn for_loop(&self, index: u32) -> &Loop {
        &self.loops[index as usize]
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn node_count(&self) -> u64 {
        self.nodes.len() as u64
    }

    pub fn place(&self, id: NodeId) -> Place {
        self.source.place(self.node(id).span)
    }

    /// Calls `visit` with each direct child of a node, in source order.
    pub fn for_each_child(&self, id: NodeId, mut visit: impl FnMut(NodeId)) {
        let keys = |steps| {
            self.steps(steps).iter().filter_map(|step| match step.kind {
                StepKind::Index(key) => Some(key),
                _ => None,
            })
        };
        match self.node(id).kind {
            NodeKind::Literal(_) | NodeKind::Float(_) | NodeKind::Bound(_) => {}
            NodeKind::Reference(index) => keys(self.reference(index).steps).for_each(visit),
            NodeKind::Traversal { target, steps } => {
                [target].into_iter().chain(keys(steps)).for_each(visit)
            }
            NodeKind::Parenthesized(inner)
            | NodeKind::Interpolation(inner)
            | NodeKind::AmbiguousKey(inner) => visit(inner),
            NodeKind::Unary { operand, .. } => visit(operand),
            NodeKind::Binary { left, right, .. } => [left, right].into_iter().for_each(visit),
            NodeKind::Conditional { condition, consequent, alternative } => {
                [condition, consequent, alternative].into_iter().for_each(visit);
            }
            NodeKind::Call { arguments: list, .. }
            | NodeKind::Tuple(list)
            | NodeKind::Spliced(list)
            | NodeKind::Object(list)
            | NodeKind::Template(list) => self.children(list).iter().copied().for_each(visit),
            NodeKind::For(index) => {
                let Loop { collection, result, value, filter } = *self.for_loop(index);
                visit(collection);
                if let LoopResult::Object { key, .. } = result {
                    visit(key);
                }
                [value].into_iter().chain(filter).for_each(visit);
            }
        }
    }
}
