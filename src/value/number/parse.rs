//! Decimal text to the float that Terraform makes of it.

use num_bigint::BigUint;

use super::LITERAL_PRECISION as PRECISION;
use super::float::Float;
use super::limbs::{self, Mantissa};

/// Digits after this many only decide a rounding, and converting them takes quadratic time.
const SIGNIFICANT_DIGITS: usize = 2000;
/// The largest power of five that fits 64 bits.
const SMALL_POWER: u64 = 27;

/// Reads `[+-]digits[.digits][e[+-]digits]`, where `p` may stand for `e` to scale by two, or `inf`.
pub(super) fn parse(text: &str) -> Option<Float> {
    let negative = text.starts_with('-');
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(text, "inf" | "Inf") {
        return Some(Float::infinity(negative, PRECISION));
    }
    let (digits, mut twos, mut tens) = match text.find(['e', 'E', 'p', 'P']) {
        None => (text, 0, 0),
        Some(at) => {
            let power: i64 = text[at + 1..].parse().ok()?;
            let binary = text[at..].starts_with(['p', 'P']);
            if binary { (&text[..at], power, 0) } else { (&text[..at], 0, power) }
        }
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (mantissa, dropped) = mantissa(whole, fraction)?;
    if limbs::bits(&mantissa) == 0 {
        return Some(Float::zero(negative, PRECISION));
    }
    tens = tens.checked_add(dropped as i64 - fraction.len() as i64)?;
    twos = twos.checked_add(tens)?;
    i32::try_from(twos.checked_add(limbs::bits(&mantissa) as i64)?).ok()?;

    let exact = Float::new(negative, &mantissa, twos, u32::MAX);
    let scale = power_of_five(tens.unsigned_abs())?;
    if tens < 0 { exact.quotient(&scale, PRECISION) } else { exact.product(&scale, PRECISION) }
}

/// The digits as one integer, and how many were dropped from its end.
fn mantissa(whole: &str, fraction: &str) -> Option<(Mantissa, usize)> {
    let digits = whole.bytes().chain(fraction.bytes()).map(|byte| byte.wrapping_sub(b'0'));
    let count = whole.len() + fraction.len();
    if count == 0 || digits.clone().any(|digit| digit > 9) {
        return None;
    }
    if count < 20 {
        return Some((
            smallvec::smallvec![digits.fold(0, |sum, digit| sum * 10 + u64::from(digit))],
            0,
        ));
    }
    let mut digits: Vec<u8> = digits.skip_while(|&digit| digit == 0).collect();
    let dropped = digits.len().saturating_sub(SIGNIFICANT_DIGITS);
    if digits.drain(digits.len() - dropped..).any(|digit| digit != 0) {
        digits[SIGNIFICANT_DIGITS - 1] |= 1;
    }
    Some((BigUint::from_radix_be(&digits, 10)?.iter_u64_digits().collect(), dropped))
}

/// Large powers are rounded on the way, and the guard bits decide the last bit of the result.
fn power_of_five(power: u64) -> Option<Float> {
    let small = |power: u64| Float::new(false, &[5u64.pow(power as u32)], 0, PRECISION);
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
