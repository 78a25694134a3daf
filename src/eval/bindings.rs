//! The references of one expression: all checked before it runs, each computed when first needed.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Declaration, Reference, Scope};
use crate::diagnostic::{Error, Result};
use crate::function::Budget;
use crate::syntax::ast::{Ast, Expr, Step};
use crate::value::Value;

pub(super) struct Bindings<'a> {
    ast: &'a Ast,
    budget: &'a Budget,
    pub scope: &'a dyn Scope,
    pub reserves_type_keywords: bool,
    first: usize,
    slots: SmallVec<[Slot<'a>; 6]>,
    computed: Vec<Computed>,
    by_address: Option<Box<HashMap<String, usize>>>,
}

#[derive(Clone, Copy)]
struct Slot<'a> {
    state: State<'a>,
    /// The steps that follow the address.
    rest: &'a [Step],
}

#[derive(Clone, Copy)]
enum State<'a> {
    Ready(&'a Value),
    Waiting,
    /// A word such as `string`, which only a type constraint may use.
    TypeKeyword,
    Computed(usize),
}

struct Computed {
    value: Value,
    /// An unknown that was given for a branch not taken may be only a stand-in.
    provisional: bool,
}

impl<'a> Bindings<'a> {
    #[inline]
    pub fn new(ast: &'a Ast, scope: &'a dyn Scope, budget: &'a Budget) -> Self {
        Self {
            ast,
            budget,
            scope,
            reserves_type_keywords: false,
            first: 0,
            slots: SmallVec::new(),
            computed: Vec::new(),
            by_address: None,
        }
    }

    /// Fails on the first reference of `expr` that is not declared.
    #[inline]
    pub fn declare(&mut self, expr: Expr) -> Result<()> {
        self.first = expr.references.range().start;
        for site in self.ast.references(expr.references) {
            let reference = Reference::new(self.ast, site);
            let (state, names) = match self.scope.declare(&reference) {
                Ok(Declaration::Ready { value, names }) => (State::Ready(value), names),
                Ok(Declaration::OnDemand { names }) => (State::Waiting, names),
                Err(_) if self.reserves_type_keywords && reference.is_type_keyword() => {
                    (State::TypeKeyword, 1)
                }
                Err(error) => return Err(error.at(site.span)),
            };
            let rest = reference.steps().get(names.saturating_sub(1)..).unwrap_or_default();
            self.slots.push(Slot { state, rest });
        }
        Ok(())
    }

    /// The value at a reference's address, if it is at hand, and the steps still to follow from it.
    #[inline]
    pub fn peek(&self, index: u32) -> Option<(&Value, &'a [Step])> {
        let slot = self.slots.get((index as usize).wrapping_sub(self.first))?;
        match slot.state {
            State::Ready(value) => Some((value, slot.rest)),
            State::Computed(at) if !self.computed[at].provisional => {
                Some((&self.computed[at].value, slot.rest))
            }
            _ => None,
        }
    }

    /// The value at a reference's address, and the steps still to follow from it.
    pub fn get(&mut self, index: u32, speculative: bool) -> Result<(&Value, &'a [Step])> {
        let reference = Reference {
            speculative,
            budget: Some(self.budget),
            ..Reference::new(self.ast, self.ast.reference(index))
        };
        let position = (index as usize).wrapping_sub(self.first);
        let Slot { state, rest } =
            *self.slots.get(position).ok_or_else(|| reference.undeclared(2))?;
        let address = || reference.address(1 + reference.steps().len() - rest.len());
        let earlier = match state {
            State::Ready(value) => return Ok((value, rest)),
            State::TypeKeyword => {
                return Err(Error::new("this is the name of a type, not a value"));
            }
            State::Computed(at) => Some(at),
            State::Waiting => {
                self.by_address.as_ref().and_then(|computed| computed.get(&address()).copied())
            }
        };
        let at = match earlier.filter(|&at| speculative || !self.computed[at].provisional) {
            Some(at) => at,
            None => {
                let value = self
                    .scope
                    .value(&reference)
                    .map_err(|error| error.at(reference.site.span).uncatchable())?;
                if !self.scope.answers_each_reference() {
                    self.by_address.get_or_insert_default().insert(address(), self.computed.len());
                }
                self.computed
                    .push(Computed { provisional: speculative && !value.is_known(), value });
                self.computed.len() - 1
            }
        };
        self.slots[position].state = State::Computed(at);
        Ok((&self.computed[at].value, rest))
    }
}
