//! A number rounded to a count of decimal digits.

use num_bigint::BigUint;

use super::{Decimal, Number};

/// So few digits round the same way in the shortest decimal as in the exact one, but for a tie.
const SAFE_DIGITS: i64 = 15;

impl Number {
    /// Its magnitude rounded half to even, if it is finite and small enough to print.
    ///
    /// `kept` says how many digits to keep, given how many stand before the point.
    pub(crate) fn rounded_decimal(&self, kept: impl Fn(i64) -> i64) -> Option<Decimal> {
        let mut decimal = self.shortest_decimal()?;
        let count = kept(decimal.point);
        let is_tie = decimal.digits.len() as i64 == count + 1 && decimal.digits.ends_with('5');
        if count > SAFE_DIGITS || is_tie {
            let (mantissa, exponent) = self.binary_parts()?;
            let places = (-exponent).max(0);
            let scaled = (mantissa << exponent.max(0)) * BigUint::from(5u32).pow(places as u32);
            if !decimal.digits.is_empty() {
                decimal = Decimal::new(scaled.to_string(), places);
            }
        }
        Some(usize::try_from(kept(decimal.point)).map_or_else(
            |_| Decimal::default(),
            |count| {
                let up = decimal.rounds_up(count);
                decimal.cut(count, up)
            },
        ))
    }
}
