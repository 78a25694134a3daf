//! Appends nodes to an [`Ast`]. Every parser builds its tree through this.

use std::marker::PhantomData;

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;
use triomphe::UniqueArc;

use super::ast::{
    Ast, Attribute, Expr, List, Loop, Name, Node, NodeId, NodeKind, ReferenceSite, Step,
};
use super::fragment::Fragment;
use super::syntax_error;
use crate::diagnostic::{Limit, Limits, Result, Source, Span, with_stack};
use crate::dialect::SyntaxProfile;
use crate::value::{Number, Value};

pub(super) struct Builder {
    /// Built where it will stay, since moving it is a large part of a short parse.
    pub ast: UniqueArc<Ast>,
    pub profile: SyntaxProfile,
    pub limits: Limits,
    depth: u64,
    /// Steps spent on reading numbers with large exponents.
    effort: u64,
    /// Items of the lists that are still open, innermost last.
    pub open_children: SmallVec<[NodeId; 8]>,
    pub open_steps: SmallVec<[Step; 4]>,
}

impl<T> List<T> {
    fn between(start: usize, end: usize) -> Self {
        Self { start: start as u32, len: (end - start) as u32, item: PhantomData }
    }

    /// Moves the last `count` open items to the end of their table.
    #[inline]
    fn close<A, B>(table: &mut SmallVec<A>, open: &mut SmallVec<B>, count: usize) -> Self
    where
        A: smallvec::Array<Item = T>,
        B: smallvec::Array<Item = T>,
        T: Copy,
    {
        let (start, kept) = (table.len(), open.len() - count);
        open[kept..].iter().for_each(|&item| table.push(item));
        open.truncate(kept);
        Self::between(start, start + count)
    }
}

impl Builder {
    #[inline]
    pub fn new(source: Source, profile: SyntaxProfile, limits: &Limits) -> Self {
        let ast = UniqueArc::new(Ast {
            decoded_names: String::new(),
            nodes: Vec::with_capacity((source.text().len() / 4).min(16) + 1),
            children: SmallVec::new(),
            steps: SmallVec::new(),
            references: SmallVec::new(),
            loops: Vec::new(),
            source,
        });
        let (open_children, open_steps) = Default::default();
        Self { ast, profile, limits: *limits, depth: 0, effort: 0, open_children, open_steps }
    }

    /// A builder with the same settings, for a grammar whose result is not a tree of nodes.
    pub fn scratch(&self) -> Self {
        Self::new(self.ast.source.clone(), self.profile, &self.limits)
    }

    #[inline]
    pub fn node(&mut self, kind: NodeKind, span: Span) -> NodeId {
        self.ast.nodes.push(Node { kind, span });
        NodeId(self.ast.nodes.len() as u32 - 1)
    }

    /// Adds a node that reaches from one of its children to another.
    #[inline]
    pub fn spanning(&mut self, kind: NodeKind, first: NodeId, last: NodeId) -> NodeId {
        self.node(kind, self.span(first).to(self.span(last)))
    }

    #[inline]
    pub fn literal(&mut self, value: impl Into<Value>, span: Span) -> NodeId {
        self.node(NodeKind::Literal(value.into()), span)
    }

    /// A legacy string, which is not normalised.
    pub fn verbatim(&mut self, text: &str, span: Span) -> NodeId {
        self.literal(Value::composed(text), span)
    }

    /// Reads a number. One with a large exponent is slow to read, so there cannot be too many.
    #[inline]
    pub fn number(&mut self, text: &str) -> Result<Number> {
        const ORDINARY: u32 = 64;
        let number = Number::parse(text)?;
        self.effort += u64::from(number.effort().saturating_sub(ORDINARY));
        self.limits.check(Limit::Steps, self.effort).map(|()| number)
    }

    #[inline]
    pub fn span(&self, id: NodeId) -> Span {
        self.ast.node(id).span
    }

    /// Closes a list of the last `count` open children.
    #[inline]
    pub fn children(&mut self, count: usize) -> List<NodeId> {
        List::close(&mut self.ast.children, &mut self.open_children, count)
    }

    /// Closes a string of `count` parts. A lone part is text, unless there is a way to `wrap` it.
    pub fn template(
        &mut self,
        count: usize,
        wrap: Option<fn(NodeId) -> NodeKind>,
        span: Span,
    ) -> NodeId {
        if count == 0 {
            return self.literal("", span);
        }
        match ((count == 1).then(|| self.open_children.pop()).flatten(), wrap) {
            (Some(inner), Some(wrap)) => self.node(wrap(inner), span),
            (Some(text), None) => self.respan(text, span),
            (None, _) => {
                let parts = self.children(count);
                self.node(NodeKind::Template(parts), span)
            }
        }
    }

    /// Makes a node cover its quotes.
    pub fn respan(&mut self, id: NodeId, span: Span) -> NodeId {
        self.ast.nodes[id.0 as usize].span = span;
        id
    }

    /// Closes a list of the last `count` open steps.
    #[inline]
    pub fn steps(&mut self, count: usize) -> List<Step> {
        List::close(&mut self.ast.steps, &mut self.open_steps, count)
    }

    #[inline]
    pub fn reference(&mut self, root: Name, steps: List<Step>, span: Span) -> NodeId {
        self.ast.references.push(ReferenceSite { root, steps, span });
        self.node(NodeKind::Reference(self.ast.references.len() as u32 - 1), span)
    }

    pub fn for_loop(&mut self, parts: Loop, span: Span) -> NodeId {
        self.ast.loops.push(parts);
        self.node(NodeKind::For(self.ast.loops.len() as u32 - 1), span)
    }

    /// The name that a span of `fragment` spells.
    #[inline]
    pub fn name(&mut self, fragment: Fragment<'_>, span: Span) -> Name {
        if fragment.is_verbatim() {
            Name(fragment.locate(span))
        } else {
            self.decoded_name(&fragment.text[span.range()])
        }
    }

    /// A name that the source does not spell as it is.
    pub fn decoded_name(&mut self, text: &str) -> Name {
        let start = self.ast.source.text().len() + self.ast.decoded_names.len();
        self.ast.decoded_names.push_str(text);
        Name(Span::from(start..start + text.len()))
    }

    /// The expression at `root`, whose references are those added since there were `before`.
    #[inline]
    pub fn expression_since(&self, before: usize, root: NodeId) -> Expr {
        Expr { root, references: List::between(before, self.ast.references.len()) }
    }

    #[inline]
    pub fn expression(&mut self, build: impl FnOnce(&mut Self) -> Result<NodeId>) -> Result<Expr> {
        let before = self.ast.references.len();
        build(self).map(|root| self.expression_since(before, root))
    }

    /// Goes one level deeper, and says whether it is time to look for more stack.
    #[inline]
    pub fn descend(&mut self) -> Result<bool> {
        self.depth += 1;
        self.limits.check(Limit::Nesting, self.depth).map(|()| self.depth.is_multiple_of(8))
    }

    #[inline]
    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Builds one level deeper, outside a grammar.
    pub fn nested<T>(
        &mut self,
        span: Span,
        build: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.descend().map_err(|error| error.at(span))?;
        let built = with_stack(|| build(self));
        self.ascend();
        built
    }

    /// Refuses a body that sets an attribute twice.
    pub fn check_distinct(&self, attributes: &[Attribute]) -> Result<()> {
        const FEW: usize = 8;
        let name = |attribute: &Attribute| self.ast.name(attribute.name);
        let repeated = if attributes.len() <= FEW {
            let length = |attribute: &Attribute| attribute.name.0.range().len();
            attributes.iter().enumerate().find_map(|(index, second)| {
                let same =
                    |first: &&_| length(first) == length(second) && name(first) == name(second);
                attributes[..index].iter().find(same).map(|first| (first, second))
            })
        } else {
            let mut seen = HashMap::with_capacity(attributes.len());
            attributes
                .iter()
                .find_map(|next| seen.insert(name(next), next).map(|first| (first, next)))
        };
        repeated.map_or(Ok(()), |(first, second)| {
            Err(syntax_error(format!("`{}` is set twice", name(second)), second.name_span)
                .with_related(self.ast.source.place(first.name_span), "first set here"))
        })
    }
}
