//! A number rounded to a count of decimal digits.

use super::print::expansion;
use super::{Decimal, Number};

impl Number {
    /// Its magnitude rounded half to even, if it is finite and small enough to print.
    ///
    /// `kept` says how many digits to keep, given how many stand before the point.
    pub(crate) fn rounded_decimal(&self, kept: impl Fn(i64) -> i64) -> Option<Decimal> {
        let (mantissa, exponent) = self.binary_parts()?;
        // This is at most one too many, so two spare places are enough to round on.
        let point =
            ((mantissa.bits() as i64 + exponent) as f64 * std::f64::consts::LOG10_2).ceil() as i64;
        let places = (kept(point) - point + 2).min(-exponent).max(0);
        let decimal = expansion(exponent, places)(mantissa);
        Some(match usize::try_from(kept(decimal.point)) {
            Ok(count) if !decimal.digits.is_empty() => {
                let up = decimal.rounds_up(count);
                decimal.cut(count, up)
            }
            _ => Decimal::default(),
        })
    }
}
