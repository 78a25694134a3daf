//! Decimal text to the float that Terraform makes of it.

use num_bigint::BigUint;

use super::LITERAL_PRECISION as PRECISION;
use super::float::{Fixed, Narrow, Wide};

/// Digits after this many only decide a rounding, and converting them takes quadratic time.
const SIGNIFICANT_DIGITS: usize = 1200;
/// The largest power of five that fits 64 bits.
const SMALL_POWER: u64 = 27;

/// Reads `[+-]digits[.digits][e[+-]digits]`, where `p` may stand for `e` to scale by two, or `inf`.
pub(super) fn parse(text: &str) -> Option<Narrow> {
    let negative = text.starts_with('-');
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(text, "inf" | "Inf") {
        return Some(Narrow::infinity(negative, PRECISION));
    }
    let (digits, mut twos, mut tens) = match text.bytes().position(|byte| b"eEpP".contains(&byte)) {
        None => (text, 0, 0),
        Some(at) => {
            let power: i64 = text[at + 1..].parse().ok()?;
            let binary = text[at..].starts_with(['p', 'P']);
            if binary { (&text[..at], power, 0) } else { (&text[..at], 0, power) }
        }
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = whole.bytes().chain(fraction.bytes()).map(|byte| byte.wrapping_sub(b'0'));
    let count = whole.len() + fraction.len();
    if count == 0 || digits.clone().any(|digit| digit > 9) {
        return None;
    }
    tens = tens.checked_sub(fraction.len() as i64)?;
    if count < 20 && twos == 0 && tens.unsigned_abs() <= SMALL_POWER {
        let mantissa = digits.fold(0, |sum, digit| sum * 10 + u64::from(digit));
        let fives = 5u64.pow(tens.unsigned_abs() as u32);
        if tens <= 0 && mantissa.is_multiple_of(fives) {
            return Some(Narrow::exact(negative, mantissa / fives, tens, PRECISION));
        }
        let fives = Narrow::exact(false, fives, 0, PRECISION);
        return scale(&Narrow::exact(negative, mantissa, tens, PRECISION), &fives, tens);
    }

    let (mantissa, dropped) = long_mantissa(digits)?;
    if mantissa.bits() == 0 {
        return Some(Narrow::zero(negative, PRECISION));
    }
    tens = tens.checked_add(dropped as i64)?;
    twos = twos.checked_add(tens)?;
    i32::try_from(twos.checked_add(mantissa.bits() as i64)?).ok()?;
    let exact = Wide::new(negative, &mantissa.to_u64_digits(), twos, Wide::CAPACITY);
    Some(scale(&exact, &power_of_five(tens.unsigned_abs())?, tens)?.rounded(PRECISION))
}

fn scale<const N: usize>(exact: &Fixed<N>, fives: &Fixed<N>, tens: i64) -> Option<Fixed<N>> {
    if tens < 0 { exact.quotient(fives, PRECISION) } else { exact.product(fives, PRECISION) }
}

/// The digits as one integer, and how many were dropped from its end.
fn long_mantissa(digits: impl Iterator<Item = u8>) -> Option<(BigUint, usize)> {
    let mut digits: Vec<u8> = digits.skip_while(|&digit| digit == 0).collect();
    let dropped = digits.len().saturating_sub(SIGNIFICANT_DIGITS);
    if digits.drain(digits.len() - dropped..).any(|digit| digit != 0) {
        digits[SIGNIFICANT_DIGITS - 1] |= 1;
    }
    Some((BigUint::from_radix_be(&digits, 10)?, dropped))
}

/// Large powers are rounded on the way, and the guard bits decide the last bit of the result.
fn power_of_five(power: u64) -> Option<Wide> {
    let small = |power: u64| Wide::exact(false, 5u64.pow(power as u32), 0, PRECISION);
    let mut result = small(power.min(SMALL_POWER));
    let mut rest = power.saturating_sub(SMALL_POWER);
    let mut square = small(1);
    while rest > 0 {
        if rest % 2 == 1 {
            result = result.product(&square, PRECISION + 64)?;
        }
        square = square.product(&square, PRECISION + 128)?;
        rest /= 2;
    }
    Some(result)
}
