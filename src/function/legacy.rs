//! Functions of the interpolation language, which have its types and conversions.

use super::{Body, Call, Function};
use crate::diagnostic::{ErrorKind, Result};
use crate::value::legacy::{Datum, Sort};

pub(crate) type LegacyBody = fn(&Call<'_>, &[Datum]) -> Result<Datum>;

#[derive(Clone, Copy)]
pub(crate) struct Legacy {
    /// What each argument is converted to. `None` takes anything, and the last may repeat.
    pub parameters: &'static [Option<Sort>],
    pub least: usize,
    pub most: Option<usize>,
    pub body: LegacyBody,
}

impl Function {
    /// Calls it from an interpolation.
    pub fn call_legacy(
        &self,
        call: &Call<'_>,
        arguments: &mut [Datum],
        speculative: bool,
    ) -> Result<Datum> {
        let Body::Legacy(Legacy { parameters, least, most, body }) = self.body else {
            let mut values = Vec::from_iter(arguments.iter().map(Datum::to_typed));
            return self.call(call, &mut values, speculative).map(Datum::from_typed);
        };
        let given = arguments.len();
        if given < least || most.is_some_and(|most| given > most) {
            return Err(ErrorKind::Arity { least, most, given }.into());
        }
        if let Some(unknown) = Datum::waiting_for(&*arguments) {
            return Ok(unknown);
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            if let Some(sort) = parameters[index.min(parameters.len() - 1)] {
                argument.convert(sort).map_err(|error| error.in_argument(index))?;
            }
        }
        let result = body(call, arguments)?;
        call.reserve(result.weight())?;
        // A function that gives a number or picks out one string does not copy its collections.
        let copied = |datum: &Datum| match datum {
            Datum::List(_) | Datum::Map(_) if !matches!(result, Datum::List(_) | Datum::Map(_)) => {
                datum.elements().len() as u64
            }
            _ => datum.weight(),
        };
        call.budget.spend_bytes(arguments.iter().chain([&result]).map(copied).sum())?;
        Ok(result)
    }
}
