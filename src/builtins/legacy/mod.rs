//! The functions of 0.7 and 0.11.
//!
//! Their strings are bytes, their numbers are 64 bits wide, and their lists are mostly flat.

pub(super) mod collection;
mod format;
pub(super) mod numeric;
pub(super) mod shared;
pub(super) mod string;
mod verbs;

use crate::function::{Function, Legacy, LegacyBody};
use crate::value::legacy::Sort;

type Parameters = &'static [Option<Sort>];

const ANY: Option<Sort> = None;
const INT: Option<Sort> = Some(Sort::Int);
const FLOAT: Option<Sort> = Some(Sort::Float);
const TEXT: Option<Sort> = Some(Sort::Text);
const LIST: Option<Sort> = Some(Sort::List);
const MAP: Option<Sort> = Some(Sort::Map);

fn fixed(parameters: Parameters, body: LegacyBody) -> Function {
    Function::legacy(Legacy {
        parameters,
        least: parameters.len(),
        most: Some(parameters.len()),
        body,
    })
}

/// The last argument may be left out.
fn optional(parameters: Parameters, body: LegacyBody) -> Function {
    Function::legacy(Legacy {
        parameters,
        least: parameters.len() - 1,
        most: Some(parameters.len()),
        body,
    })
}

/// The last parameter takes any number of arguments, including none.
fn variadic(parameters: Parameters, body: LegacyBody) -> Function {
    Function::legacy(Legacy { parameters, least: parameters.len() - 1, most: None, body })
}
