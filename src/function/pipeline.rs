//! A function, and the steps that every call goes through around its body.

use std::sync::Arc;

use super::arguments::{Cursor, UNKNOWN_PARTS};
use super::signature::Signature;
use super::{Call, Callable, DYNAMIC, Deferred, MARKS, NULL, UNKNOWN};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::value::{Marks, Needs, Refinement, Type, Value};

#[derive(Clone)]
pub(crate) struct Function {
    pub body: Body,
    signature: Signature,
    returns: Type,
    returns_for: Option<ReturnType>,
    refinement: Refinement,
    cost: Cost,
    /// Whether its result may be marked when no argument is.
    pub adds_marks: bool,
    /// A host's function may have effects, so it is not called just to learn a type.
    pub is_hosts: bool,
    /// Whether its first argument must be written as a reference.
    pub takes_reference: bool,
    /// The provider that a module must require in order to call it.
    pub provider: Option<&'static str>,
    /// How a built-in is called, such as `join(separator, lists...)`.
    pub usage: Option<&'static str>,
}

type ReturnType = fn(&Call<'_>, &[Value]) -> Result<Type>;

#[derive(Clone)]
pub(crate) enum Body {
    Eager(Arc<dyn Fn(Cursor<'_>) -> Result<Value> + Send + Sync>),
    Deferred(fn(&mut dyn Deferred) -> Result<Value>),
    Legacy(super::Legacy),
}

/// How much of its arguments and result a function touches, which is what it is charged for.
#[derive(Clone, Copy)]
pub(crate) enum Cost {
    Constant,
    /// The elements of each, but not their parts.
    Shallow,
    Deep,
    /// All of each, and slowly.
    Thorough,
}

impl Function {
    pub fn new<Marker, F: Callable<Marker>>(body: F) -> Self {
        let (signature, returns) = F::signature();
        Self {
            signature,
            returns,
            ..Self::with_body(Body::Eager(Arc::new(move |cursor| body.invoke(cursor))))
        }
    }

    /// A function that evaluates its own arguments, and checks their number.
    pub fn deferred(body: fn(&mut dyn Deferred) -> Result<Value>) -> Self {
        Self::with_body(Body::Deferred(body))
    }

    /// A function of the interpolation language.
    pub fn legacy(body: super::Legacy) -> Self {
        Self::with_body(Body::Legacy(body))
    }

    fn with_body(body: Body) -> Self {
        Self {
            body,
            signature: Signature::default(),
            returns: Type::Dynamic,
            returns_for: None,
            refinement: Refinement::not_null(),
            cost: Cost::Deep,
            adds_marks: false,
            is_hosts: false,
            takes_reference: false,
            provider: None,
            usage: None,
        }
    }

    /// Converts the parameter at `index` to `ty`, in place of what its Rust type implies.
    pub fn taking(mut self, index: usize, ty: Type) -> Self {
        self.signature.parameters[index].ty = ty;
        self
    }

    /// The type of every result, where the Rust type does not say it.
    pub fn returning(self, returns: Type) -> Self {
        Self { returns, ..self }
    }

    /// Works out the type of an unknown result from arguments of which some are unknown.
    pub fn returning_by(self, returns_for: ReturnType) -> Self {
        Self { returns_for: Some(returns_for), ..self }
    }

    /// What is certain of an unknown result. By default, that it is not null.
    pub fn refined(self, refinement: Refinement) -> Self {
        Self { refinement, ..self }
    }

    /// Promises nothing of an unknown result, not even that it is not null.
    pub fn nullable(self) -> Self {
        self.refined(Refinement::default())
    }

    pub fn costing(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    pub fn taking_reference(self) -> Self {
        Self { takes_reference: true, ..self }
    }

    pub fn of_provider(self, provider: &'static str) -> Self {
        Self { provider: Some(provider), ..self }
    }

    pub fn adding_marks(self) -> Self {
        Self { adds_marks: true, ..self }
    }

    /// The type of every result, or [`Type::Dynamic`] when it varies.
    pub fn return_type(&self) -> &Type {
        &self.returns
    }

    pub fn never_returns_null(&self) -> bool {
        self.refinement.not_null
    }

    /// What the argument at `index` is converted to, if the function takes one there.
    pub fn parameter_type(&self, index: usize) -> Option<&Type> {
        let Signature { parameters, variadic, .. } = &self.signature;
        Some(&parameters.get(index).or(parameters.last().filter(|_| *variadic))?.ty)
    }

    /// Calls an eager function. When `speculative`, a host's function is not run.
    pub fn call(
        &self,
        call: &Call<'_>,
        arguments: &mut [Value],
        speculative: bool,
    ) -> Result<Value> {
        self.signature.check_arity(arguments.len())?;
        let has_secrets = arguments.iter().any(|argument| !argument.deep_marks().is_empty());
        let result = self.run(call, arguments, speculative);
        result.map_err(|error| if has_secrets { error.redacted() } else { error })
    }

    fn run(&self, call: &Call<'_>, arguments: &mut [Value], speculative: bool) -> Result<Value> {
        let (mut marks, mut waits, mut typeless) =
            (Marks::NONE, speculative && self.is_hosts, false);
        for (index, argument) in arguments.iter_mut().enumerate() {
            let parameter = self.signature.parameter(index);
            let refuses = |flag| parameter.accepts & flag == 0;
            let converted = call.budget.convert(call.rules(), argument, &parameter.ty)?;
            if let Some(converted) = converted.map_err(|error| error.in_argument(index))? {
                *argument = converted;
            }
            // Checking stops at the first argument of no particular type.
            if argument.is_null() && refuses(NULL) && !typeless {
                return Err(Error::from(ErrorKind::mismatch(parameter.ty.noun(), "null"))
                    .in_argument(index));
            }
            if refuses(MARKS) && !argument.deep_marks().is_empty() {
                marks |= argument.deep_marks();
                call.budget.spend_bytes(argument.weight())?;
                *argument = argument.unmarked();
            }
            typeless |= argument.is_dynamic() && refuses(DYNAMIC);
            waits |= !argument.is_known()
                && refuses(if argument.is_unknown() { UNKNOWN } else { UNKNOWN_PARTS });
        }
        arguments.iter().try_for_each(|argument| self.cost.charge(call, argument))?;
        let result = match &self.body {
            Body::Eager(body) if !waits && !typeless => {
                body(Cursor { call, values: arguments, next: 0 })
            }
            _ => self.unknown_type(call, arguments, typeless).map(Value::unknown_of),
        };
        if result.is_err() && !matches!(self.cost, Cost::Constant) {
            // It may have gone through all of them to find that they do not fit together.
            arguments.iter().try_for_each(|argument| call.budget.spend_on(argument))?;
        }
        let result = result?.within(call.limits())?;
        self.cost.charge(call, &result)?;
        let result =
            if result.is_known() { result } else { self.explain(call, arguments, result)? };
        Ok(result.with_marks(marks))
    }

    fn unknown_type(&self, call: &Call<'_>, arguments: &[Value], typeless: bool) -> Result<Type> {
        match self.returns_for {
            _ if typeless && !self.is_hosts => Ok(Type::Dynamic),
            Some(returns_for) => returns_for(call, arguments),
            None => Ok(self.returns.clone()),
        }
    }

    /// Gives a result with unknown parts its refinement, and says what they wait for.
    fn explain(&self, call: &Call<'_>, arguments: &[Value], result: Value) -> Result<Value> {
        let refined = match result.as_unknown() {
            Some(unknown)
                if unknown.refinement == Refinement::default()
                    && call.profile().functions.refines_results =>
            {
                Value::pending(unknown.ty.clone(), self.refinement.clone(), unknown.needs.clone())
                    .with_marks(result.marks())
            }
            _ => result,
        };
        if !refined.has_unexplained_part() {
            return Ok(refined);
        }
        arguments.iter().try_for_each(|argument| call.budget.spend_on_needs(argument))?;
        Ok(refined.waiting_for(&Needs::of(arguments)))
    }
}

impl Cost {
    #[inline]
    fn charge(self, call: &Call<'_>, value: &Value) -> Result<()> {
        match (self, value.bare().as_collection()) {
            (Self::Constant, _) => Ok(()),
            (Self::Shallow, Some(collection)) => {
                call.budget.spend(collection.values().len() as u64)
            }
            (Self::Thorough, _) => (0..4).try_for_each(|_| call.budget.spend_on(value)),
            _ => call.budget.spend_on(value),
        }
    }
}
