//! What a function may ask of the evaluation that calls it.

use std::cell::Cell;

use super::{RecentSplats, Registry};
use crate::diagnostic::{Limit, Limits, Result, Source};
use crate::dialect::{Dialect, Profile};
use crate::host::Host;
use crate::value::{Constraint, Needs, Refinement, Repr, Rules, Type, Value};

/// All that an engine fixes for its evaluations.
#[derive(Clone)]
pub(crate) struct Environment {
    pub dialect: Dialect,
    pub limits: Limits,
    pub host: Host,
    pub functions: Registry,
}

/// The steps left to one expression or configuration.
pub(crate) struct Budget {
    left: Cell<u64>,
    maximum: u64,
    /// Work that the expressions which share the budget need not repeat.
    pub splats: RecentSplats,
}

impl Budget {
    /// How many bytes of a value can be read or built for one step.
    const BYTES_PER_STEP: u64 = 32;

    pub fn new(limits: &Limits) -> Self {
        let maximum = limits.get(Limit::Steps);
        Self { left: Cell::new(maximum), maximum, splats: RecentSplats::default() }
    }

    #[inline]
    pub fn spend(&self, steps: u64) -> Result<()> {
        let left = self.left.get().checked_sub(steps);
        self.left.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| {
            Limits::default().with(Limit::Steps, self.maximum).exceeded(Limit::Steps)
        })
    }

    #[inline]
    pub fn spend_bytes(&self, bytes: u64) -> Result<()> {
        self.spend(bytes / Self::BYTES_PER_STEP)
    }

    /// Charges for reading, converting or printing every part of a value.
    #[inline]
    pub fn spend_on(&self, value: &Value) -> Result<()> {
        let summary = value.summary();
        let bytes = match &value.bare().0 {
            // A number that is too long to print is refused where that is tried.
            Repr::Number(_) => 0,
            // Normalising and segmenting are far slower than copying.
            Repr::String(text) if !text.is_ascii() => 6 * summary.weight,
            _ => summary.weight,
        };
        self.spend(bytes / Self::BYTES_PER_STEP + u64::from(summary.effort))
    }

    /// [`Rules::converted`], charged for whether or not it succeeds. The outer error is the limit.
    #[inline]
    pub fn convert(&self, rules: Rules, value: &Value, ty: &Type) -> Result<Result<Option<Value>>> {
        let converted = rules.converted(value, ty);
        match &converted {
            Ok(None) => {}
            Ok(Some(result)) => self.spend_on(value).and_then(|()| self.spend_on(result))?,
            Err(_) => self.spend_on(value)?,
        }
        Ok(converted)
    }

    /// Charges for arithmetic on a value, which a string must first be parsed for.
    #[inline]
    pub fn spend_on_operand(&self, value: &Value) -> Result<()> {
        const WIDE_ARITHMETIC: u64 = 3;
        const PARSING: u64 = 50;
        match &value.bare().0 {
            Repr::Number(number) if number.effort() > 0 => self.spend(WIDE_ARITHMETIC),
            Repr::String(text) => self.spend(PARSING + text.len() as u64 / 8),
            _ => Ok(()),
        }
    }

    /// Charges for finding the unknown parts of a value.
    #[inline]
    pub fn spend_on_needs(&self, value: &Value) -> Result<()> {
        if value.is_known() { Ok(()) } else { self.spend_bytes(value.weight() / 8) }
    }
}

/// Evaluates text on behalf of a function.
pub(crate) trait Renderer {
    /// Renders `template` with the entries of the map or object `variables` as its only names.
    fn render(&self, template: Source, variables: &Value) -> Result<Value>;

    /// An object of the values that a file of constant arguments gives.
    fn constants(&self, file: Source) -> Result<Value>;

    /// How many templates are being rendered around this call.
    fn template_depth(&self) -> u32;
}

/// The arguments of a function that decides for itself which to evaluate.
pub(crate) trait Deferred {
    fn count(&self) -> usize;

    fn evaluate(&mut self, index: usize) -> Result<Value>;

    /// Reads an argument as a type constraint.
    fn constraint(&mut self, index: usize) -> Result<Constraint>;

    fn rules(&self) -> Rules;

    fn budget(&self) -> &Budget;
}

/// The context of one call. A built-in that needs it takes `&Call` as its first parameter.
pub struct Call<'a> {
    pub(crate) environment: &'a Environment,
    pub(crate) budget: &'a Budget,
    pub(crate) renderer: &'a dyn Renderer,
    /// Whether the expression stands alone, as in a console, and not in a module.
    pub(crate) interactive: bool,
}

impl Call<'_> {
    pub(crate) fn profile(&self) -> &'static Profile {
        self.environment.dialect.profile()
    }

    pub(crate) fn rules(&self) -> Rules {
        Rules::of(self.environment.dialect)
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.environment.limits
    }

    pub(crate) fn host(&self) -> &Host {
        &self.environment.host
    }

    /// An unknown result, with what is certain of it in a dialect that keeps track of that.
    pub(crate) fn unknown(&self, ty: Type, refinement: Refinement) -> Value {
        let refinement = if self.profile().functions.refines_results {
            refinement
        } else {
            Refinement::default()
        };
        Value::pending(ty, refinement, Needs::default())
    }

    /// Refuses, before it is built, a result of about this many bytes that would be too large.
    pub(crate) fn reserve(&self, bytes: u64) -> Result<()> {
        self.limits().check(Limit::ValueSize, bytes)
    }
}
