//! Legacy functions on numbers.

use super::{FLOAT, INT, fixed, variadic};
use crate::builtins::catalogue::{Row, row};
use crate::builtins::numeric::raise;
use crate::dialect::Dialects;
use crate::value::legacy::{Datum, truncate};

pub(in crate::builtins) const ROWS: &[Row] = &[
    row("abs(number)", Dialects::V0_11, || {
        fixed(&[FLOAT], |_, a| Ok(Datum::Float(a[0].float().abs())))
    })
    .doc("The absolute value, as a float.", "abs(-7) / 2"),
    row("ceil(number)", Dialects::LEGACY, || {
        fixed(&[FLOAT], |_, a| Ok(Datum::Int(truncate(a[0].float().ceil()))))
    })
    .doc("Rounds up to an integer.", "ceil(6.1)"),
    row("floor(number)", Dialects::LEGACY, || {
        fixed(&[FLOAT], |_, a| Ok(Datum::Int(truncate(a[0].float().floor()))))
    })
    .doc("Rounds down to an integer.", "floor(6.9)"),
    row("log(number, base)", Dialects::V0_11, || {
        fixed(&[FLOAT, FLOAT], |_, a| {
            Ok(Datum::Float(libm::log(a[0].float()) / libm::log(a[1].float())))
        })
    })
    .doc("The logarithm in a base.", "log(32, 2)"),
    row("max(numbers...)", Dialects::LEGACY, || {
        variadic(&[FLOAT, FLOAT], |_, a| Ok(extreme(a, 1.0)))
    })
    .doc("The greatest argument, as a float.", "max(3, 7) / 2"),
    row("min(numbers...)", Dialects::LEGACY, || {
        variadic(&[FLOAT, FLOAT], |_, a| Ok(extreme(a, -1.0)))
    })
    .doc("The least argument, as a float.", "min(3, 7)"),
    row("pow(base, power)", Dialects::V0_11, || {
        fixed(&[FLOAT, FLOAT], |_, a| Ok(Datum::Float(raise(a[0].float(), a[1].float()))))
    })
    .doc("Raises to a power.", "pow(2, 20)"),
    row("signum(integer)", Dialects::LEGACY, || {
        fixed(&[INT], |_, a| Ok(Datum::Int(a[0].int().signum())))
    })
    .doc("-1, 0 or 1, by the sign.", "signum(-40)"),
];

/// The number furthest in a direction. Infinity that way beats NaN, which beats the rest.
fn extreme(numbers: &[Datum], direction: f64) -> Datum {
    let rank = |number: f64| {
        if number.is_nan() { (false, true) } else { (number == f64::INFINITY, false) }
    };
    let directed = numbers.iter().map(|number| number.float() * direction);
    let furthest = directed.max_by(|a, b| rank(*a).cmp(&rank(*b)).then(a.total_cmp(b)));
    Datum::Float(furthest.unwrap_or(f64::NAN) * direction)
}
