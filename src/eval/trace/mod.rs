//! How a value came about, as a tree.

mod recorder;
mod remarks;
mod text;

pub(crate) use recorder::record;

use super::Scope;
use crate::diagnostic::{Place, Result, quote};
use crate::syntax::ast::{Ast, Expr};
use crate::value::{Type, Value};

/// One part of an expression, what it gave, and the parts that led there. Displays as a tree.
///
/// Literals that explain nothing are left out, long runs of steps are cut short, and so is all
/// that could give away a sensitive value.
///
/// ```
/// use hcl_eval::{Engine, Role};
///
/// let (result, trace) = Engine::default().compile(r#"try(tonumber("many"), 0)"#)?.explain(&());
/// assert_eq!(result?.as_i64(), Some(0));
/// assert_eq!(trace.steps[0].role, Role::Attempt);
/// assert!(matches!(trace.steps[0].result, Some(Err(_))));
/// # Ok::<(), hcl_eval::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// Where the part stands.
    pub place: Place,
    /// What it is to the step above it.
    pub role: Role,
    /// What it gave, or `None` if that played no part.
    pub result: Option<Result<Value>>,
    /// What else is worth knowing about it.
    pub remarks: Vec<Remark>,
    /// The parts that were evaluated for it, in order.
    pub steps: Vec<Trace>,
    /// How many further steps are left out.
    pub omitted: usize,
}

/// What a step of a [`Trace`] is to the step above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// An operand, argument or element, or the whole expression.
    Part,
    /// The condition of a conditional, or the filter of a `for`.
    Condition,
    /// The branch that the condition chose.
    Taken,
    /// The other branch.
    NotTaken,
    /// A branch of a condition that is unknown.
    Possible,
    /// The right side of an `&&` or `||` that its left side decided.
    NotNeeded,
    /// An argument of `try` or `can`.
    Attempt,
    /// The expression that a reference stands for.
    Definition,
}

/// A fact about a step of a [`Trace`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Remark {
    /// The value was converted to this type before it was used.
    Converted(Type),
    /// `==` or `!=` compared values of these two types, which are never equal.
    DifferentTypes(Type, Type),
    /// Where a reference has its value from.
    Origin(String, Option<Place>),
    /// The reference is followed earlier in the trace.
    Repeated,
    /// The addresses that the result waits for.
    WaitsFor(Vec<String>),
    /// The references and calls that make the result sensitive or ephemeral.
    MarkedBy(Vec<String>),
    /// Steps are left out, because they would give away a sensitive value.
    Withheld,
}

/// Where a reference has its value from, as a [`Scope`] tells a [`Trace`].
pub struct Provenance<'a> {
    description: String,
    place: Option<Place>,
    definition: Option<(&'a Ast, Expr, Box<dyn Scope + 'a>)>,
    /// How many names of the reference lead to the definition.
    pub(crate) names: usize,
}

impl<'a> Provenance<'a> {
    /// An origin in words, such as "set by the environment", with its place if it has one.
    pub fn new(description: impl Into<String>, place: Option<Place>) -> Self {
        Self { description: description.into(), place, definition: None, names: 0 }
    }

    /// An expression for the trace to follow. `address` tells it from every other one.
    pub(crate) fn defined(
        address: String,
        ast: &'a Ast,
        expr: Expr,
        scope: impl Scope + 'a,
    ) -> Self {
        Self { definition: Some((ast, expr, Box::new(scope))), ..Self::new(address, None) }
    }
}

impl Trace {
    fn new(place: Place, role: Role, result: Option<Result<Value>>) -> Self {
        Self { place, role, result, remarks: Vec::new(), steps: Vec::new(), omitted: 0 }
    }

    /// The source of this part, on one short line.
    pub fn text(&self) -> String {
        quote(self.place.source(), self.place.span())
    }

    fn value(&self) -> Option<&Value> {
        self.result.as_ref()?.as_ref().ok()
    }

    fn has_failed(&self) -> bool {
        matches!(self.result, Some(Err(_)))
    }

    fn is_marked(&self) -> bool {
        self.value().is_some_and(|value| value.is_sensitive() || value.is_ephemeral())
    }
}
