//! What a function takes, worked out from the Rust types of its parameters.

use super::arguments::Cursor;
use super::{Argument, Outcome};
use crate::diagnostic::{ErrorKind, Result};
use crate::value::{Type, Value};

#[derive(Clone)]
pub struct Parameter {
    pub(super) ty: Type,
    /// The pipeline steps that it opts out of.
    pub(super) accepts: u8,
}

#[derive(Clone, Default)]
pub struct Signature {
    pub(super) parameters: Vec<Parameter>,
    pub(super) required: usize,
    /// Whether the last parameter repeats.
    pub(super) variadic: bool,
}

impl Signature {
    pub(super) fn check_arity(&self, given: usize) -> Result<()> {
        let most = (!self.variadic).then_some(self.parameters.len());
        if given < self.required || most.is_some_and(|most| given > most) {
            return Err(ErrorKind::Arity { least: self.required, most, given }.into());
        }
        Ok(())
    }

    pub(super) fn parameter(&self, index: usize) -> &Parameter {
        &self.parameters[index.min(self.parameters.len() - 1)]
    }
}

/// A closure or function whose parameters are [`Argument`]s and whose result is an [`Outcome`].
pub trait Callable<Marker>: Send + Sync + 'static {
    #[doc(hidden)]
    fn signature() -> (Signature, Type);

    #[doc(hidden)]
    fn invoke(&self, cursor: Cursor<'_>) -> Result<Value>;
}

macro_rules! callable {
    ($($argument:ident)*) => {
        impl<Function, Output, $($argument,)*> Callable<(Output, $($argument,)*)> for Function
        where
            Function: Fn($($argument),*) -> Output + for<'a> Fn($($argument::Item<'a>),*) -> Output,
            Function: Send + Sync + 'static,
            Output: Outcome,
            $($argument: Argument,)*
        {
            fn signature() -> (Signature, Type) {
                let signature = Signature::default();
                $(let signature = $argument::describe(signature);)*
                (signature, Output::ty())
            }

            #[allow(unused_mut, unused_variables, reason = "a function may have no parameters")]
            fn invoke(&self, mut cursor: Cursor<'_>) -> Result<Value> {
                self($($argument::take(&mut cursor)?),*).into_value()
            }
        }
    };
}

callable!();
callable!(A);
callable!(A B);
callable!(A B C);
callable!(A B C D);
callable!(A B C D E);
