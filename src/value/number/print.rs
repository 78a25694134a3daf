//! A float as the shortest decimal that tells it from its neighbours.

use std::fmt::Write;
use std::iter::repeat_n;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::float::Float;

/// Magnitudes beyond two to this power, or its inverse, take over 100,000 digits.
const PRINTABLE_BITS: u64 = 332_200;
/// How many decimal places count as few.
const FEW_PLACES: u32 = 19;

/// The magnitude `0.digits * 10^point`, without trailing zeros. Zero has no digits.
#[derive(Debug, Default)]
pub(crate) struct Decimal {
    pub digits: String,
    pub point: i64,
}

impl Decimal {
    /// The magnitude `digits * 10^-places`.
    fn new(mut digits: String, places: i64) -> Self {
        let point = digits.len() as i64 - places;
        digits.truncate(digits.trim_end_matches('0').len());
        Self { digits, point }
    }

    pub fn digit(&self, index: usize) -> u8 {
        self.digits.as_bytes().get(index).copied().unwrap_or(b'0')
    }

    /// Whether keeping `count` digits rounds up, with ties going to even.
    pub(super) fn rounds_up(&self, count: usize) -> bool {
        match self.digit(count) {
            b'5' if self.digits.len() == count + 1 => count > 0 && self.digit(count - 1) % 2 == 1,
            digit => digit >= b'5',
        }
    }

    /// Keeps `count` digits, and adds one to the last if `up`.
    pub(super) fn cut(mut self, count: usize, up: bool) -> Self {
        if count < self.digits.len() {
            let kept = self.digits[..count].trim_end_matches(if up { '9' } else { '0' });
            self.digits.truncate(kept.len());
            if up {
                self.point += i64::from(self.digits.is_empty());
                let last = self.digits.pop().unwrap_or('0');
                self.digits.push(char::from(last as u8 + 1));
            }
        }
        self
    }

    fn write_to(&self, out: &mut String) {
        let whole = self.point.max(0) as usize;
        let (before, after) = self.digits.split_at(whole.min(self.digits.len()));
        out.push_str(before);
        out.extend(repeat_n('0', whole.max(1) - before.len()));
        if !after.is_empty() {
            out.push('.');
            out.extend(repeat_n('0', (-self.point).max(0) as usize));
            out.push_str(after);
        }
    }
}

pub(super) fn is_printable(float: &Float) -> bool {
    float.top.unsigned_abs() <= PRINTABLE_BITS
}

/// How many binary places its digits span, if it is printable.
#[inline]
pub(super) fn size_in_bits(float: &Float) -> Option<u64> {
    is_printable(float).then(|| float.top.unsigned_abs() + u64::from(float.bits))
}

pub(super) fn write(float: &Float, out: &mut String) {
    if float.negative {
        out.push('-');
    }
    if float.infinite {
        out.push_str(if float.negative { "Inf" } else { "+Inf" });
    } else if is_printable(float) {
        shortest(float).write_to(out);
    } else {
        let _ = write!(out, "{}p{}", float.odd_mantissa(), float.exponent());
    }
}

pub(super) fn shortest(float: &Float) -> Decimal {
    if float.bits == 0 {
        return Decimal::default();
    }
    with_few_places(float).unwrap_or_else(|| between_neighbours(float))
}

/// The common case: a precise float that lies within half a step of a short decimal.
fn with_few_places(float: &Float) -> Option<Decimal> {
    if float.precision < 256 || float.top.abs() > 60 {
        return None;
    }
    let fives = 5u64.pow(FEW_PLACES);
    let scaled = float.odd_mantissa() * fives;
    let whole = match u64::try_from(-float.exponent() - i64::from(FEW_PLACES)) {
        Ok(shift @ 1..) => {
            let whole = (&scaled >> shift) + u32::from(scaled.bit(shift - 1));
            let back = &whole << shift;
            let error = if back > scaled { back - scaled } else { scaled - back };
            let unused = u64::from(float.precision) + 1 - u64::from(float.bits);
            (error.to_u64()? < fives >> unused.min(63)).then_some(whole)?
        }
        _ => scaled << (float.exponent() + i64::from(FEW_PLACES)),
    };
    Some(Decimal::new(itoa::Buffer::new().format(whole.to_u128()?).into(), FEW_PLACES.into()))
}

/// Stops at the first digit where the float parts from the midpoint to either neighbour.
fn between_neighbours(float: &Float) -> Decimal {
    // In units of half a step, the midpoints are one below and one above.
    let shift = u64::from(float.precision) + 1 - u64::from(float.bits);
    let (middle, exponent) = (float.odd_mantissa() << shift, float.exponent() - shift as i64);
    let places = 3 - (exponent as f64 * std::f64::consts::LOG10_2).floor() as i64;
    let expand = expansion(exponent, places);
    let (lower, upper, value) = (expand(&middle - 1u32), expand(&middle + 1u32), expand(middle));

    // A midpoint itself reads back as the even neighbour.
    let even = shift > 1;
    let cut = (0..value.digits.len()).find_map(|index| {
        let (low, digit, high) = (lower.digit(index), value.digit(index), upper.digit(index));
        let count = index + 1;
        let down = low != digit || (even && count == lower.digits.len());
        let up = high != digit && (even || digit + 1 < high || count < upper.digits.len());
        (down || up).then(|| (count, up && (!down || value.rounds_up(count))))
    });
    match cut {
        Some((count, up)) => value.cut(count, up),
        None => value,
    }
}

/// Turns counts of `2^exponent` into decimals of `places` places, and one more for all the rest.
pub(super) fn expansion(exponent: i64, places: i64) -> impl Fn(BigUint) -> Decimal {
    let fives = BigUint::from(5u32).pow(places.unsigned_abs() as u32);
    let twos = exponent + places;
    move |units| {
        let scaled = if places > 0 { units * &fives } else { units } << twos.max(0);
        let lost = twos.min(0).unsigned_abs();
        let exact = scaled.trailing_zeros().is_none_or(|zeros| zeros >= lost);
        let (whole, remainder) = match scaled >> lost {
            scaled if places < 0 => scaled.div_rem(&fives),
            scaled => (scaled, BigUint::ZERO),
        };
        let mut digits = if whole.is_zero() { String::new() } else { whole.to_str_radix(10) };
        digits.push(if exact && remainder.is_zero() { '0' } else { '1' });
        Decimal::new(digits, places + 1)
    }
}
