//! The verbs that write numbers.

use std::fmt::Write;
use std::iter::repeat_n;

use super::verb::Verb;
use crate::diagnostic::{Error, Result};
use crate::function::Call;
use crate::value::{Decimal, Number};

/// `%d`, `%b`, `%o`, `%x` and `%X`.
pub(super) fn integer(call: &Call, verb: &Verb, number: &Number, out: &mut String) -> Result<()> {
    charge(call, number)?;
    let (radix, prefix) = match verb.letter {
        'b' => (2, "0b"),
        'o' => (8, "0"),
        'x' | 'X' => (16, "0x"),
        _ => (10, ""),
    };
    let (mut buffer, large) = (itoa::Buffer::new(), || {
        number.to_bigint().ok_or_else(|| Error::new("expected a whole number"))
    });
    let digits = match number.as_i64() {
        Some(0) if verb.precision == Some(0) => return Ok(()),
        Some(small) if radix == 10 => buffer.format(small.unsigned_abs()),
        _ => &large()?.magnitude().to_str_radix(radix),
    };
    let start = out.len();
    out.extend([verb.sign(number.is_negative()), if verb.sharp { prefix } else { "" }]);
    let zero_filled =
        if verb.zero && !verb.minus { verb.width.saturating_sub(out.len() - start) } else { 0 };
    out.extend(repeat_n('0', verb.precision.unwrap_or(zero_filled).saturating_sub(digits.len())));
    out.push_str(digits);
    if verb.letter == 'X' {
        out[start..].make_ascii_uppercase();
    }
    verb.pad(out, start, out.len() - start, ' ');
    Ok(())
}

/// `%f`, `%e`, `%E`, `%g` and `%G`.
pub(super) fn float(call: &Call, verb: &Verb, number: &Number, out: &mut String) -> Result<()> {
    charge(call, number)?;
    let start = out.len();
    let sign = verb.sign(number.to_f64().is_sign_negative());
    if number.is_infinite() {
        let sign = if verb.space && sign != "-" {
            " "
        } else {
            Verb { plus: true, ..*verb }.sign(sign == "-")
        };
        out.extend([sign, "Inf"]);
    } else {
        out.push_str(sign);
        magnitude(verb, number, out)
            .ok_or_else(|| Error::new("this number is too long to write").uncatchable())?;
        if verb.zero && (call.profile().functions.zeros_beat_minus || !verb.minus) {
            Verb { minus: false, ..*verb }.pad(out, start + sign.len(), out.len() - start, '0');
        }
    }
    verb.pad(out, start, out.len() - start, ' ');
    Ok(())
}

/// Finding digits takes time that grows with the square of their number.
fn charge(call: &Call, number: &Number) -> Result<()> {
    call.reserve(number.weight())?;
    call.budget.spend(number.weight().saturating_pow(2) >> 12)
}

fn magnitude(verb: &Verb, number: &Number, out: &mut String) -> Option<()> {
    let marker = if verb.letter.is_ascii_uppercase() { 'E' } else { 'e' };
    let places = verb.precision.unwrap_or(6) as i64;
    match verb.letter {
        'f' => fixed(&number.rounded_decimal(|point| point + places)?, places, out),
        'e' | 'E' => scientific(number.rounded_decimal(|_| places + 1)?, places, marker, out),
        _ => {
            let significant = places.max(1);
            let decimal = match verb.precision {
                Some(_) => number.rounded_decimal(|_| significant)?,
                None => number.shortest_decimal()?,
            };
            let length = decimal.digits.len() as i64;
            if (-3..=significant).contains(&decimal.point) {
                fixed(&decimal, (length - decimal.point).max(0), out);
            } else {
                scientific(decimal, length - 1, marker, out);
            }
        }
    }
    Some(())
}

/// Writes a decimal that has no more than `places` places with just that many.
fn fixed(decimal: &Decimal, places: i64, out: &mut String) {
    let digit =
        |index: i64| usize::try_from(index).map_or('0', |index| decimal.digit(index).into());
    out.extend((decimal.point.min(1) - 1..decimal.point).map(digit));
    if places > 0 {
        out.push('.');
        out.extend((decimal.point..decimal.point + places).map(digit));
    }
}

fn scientific(decimal: Decimal, places: i64, marker: char, out: &mut String) {
    let exponent = if decimal.digits.is_empty() { 0 } else { decimal.point - 1 };
    fixed(&Decimal { point: 1, ..decimal }, places, out);
    let _ = write!(out, "{marker}{exponent:+03}");
}
