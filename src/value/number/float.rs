//! Binary floating point of any precision, rounded half to even.

use std::cmp::Ordering;

use num_traits::Float as _;

use super::limbs::{self, Mantissa, Wide};

/// `mantissa * 2^exponent` with a sign, or an infinity. The mantissa is odd, or has no limbs.
#[derive(Clone, Debug)]
pub(super) struct Float {
    pub negative: bool,
    pub infinite: bool,
    pub mantissa: Mantissa,
    pub exponent: i64,
    pub precision: u32,
}

impl Float {
    pub fn zero(negative: bool, precision: u32) -> Self {
        Self { negative, infinite: false, mantissa: Mantissa::new(), exponent: 0, precision }
    }

    pub fn infinity(negative: bool, precision: u32) -> Self {
        Self { infinite: true, ..Self::zero(negative, precision) }
    }

    /// The nearest float of this precision. Beyond 32-bit exponents lie infinity and zero.
    pub fn new(negative: bool, exact: &[u64], exponent: i64, precision: u32) -> Self {
        let bits @ 1.. = limbs::bits(exact) else { return Self::zero(negative, precision) };
        let (mut lowest, excess) =
            (limbs::find(exact, 0, true), bits.saturating_sub(precision.into()));
        if excess > lowest {
            let up =
                limbs::bit(exact, excess - 1) && (lowest < excess - 1 || limbs::bit(exact, excess));
            // Rounding up carries as far as the first zero, which becomes the lowest one.
            lowest = limbs::find(exact, excess, !up);
        }
        let mantissa = limbs::odd_top(exact, lowest, (bits - lowest).max(1));
        let float = Self {
            negative,
            infinite: false,
            mantissa,
            exponent: exponent + lowest as i64,
            precision,
        };
        match i32::try_from(float.top()) {
            Ok(_) => float,
            Err(_) if exponent < 0 => Self::zero(negative, precision),
            Err(_) => Self::infinity(negative, precision),
        }
    }

    pub fn from_f64(value: f64) -> Self {
        let (negative, precision) = (value.is_sign_negative(), f64::MANTISSA_DIGITS);
        if value.is_infinite() {
            return Self::infinity(negative, precision);
        }
        let (mantissa, exponent, _) = value.integer_decode();
        Self::new(negative, &[mantissa], exponent.into(), precision)
    }

    pub fn is_zero(&self) -> bool {
        !self.infinite && self.mantissa.is_empty()
    }

    /// How many bits the mantissa has.
    pub fn bits(&self) -> u64 {
        limbs::bits(&self.mantissa)
    }

    /// The least `n` for which the magnitude is below `2^n`.
    pub fn top(&self) -> i64 {
        self.exponent + self.bits() as i64
    }

    pub fn to_i64(&self) -> Option<i64> {
        if self.infinite || self.exponent < 0 || self.top() > 64 {
            return None;
        }
        let magnitude = i128::from(self.mantissa.first().copied().unwrap_or(0)) << self.exponent;
        i64::try_from(if self.negative { -magnitude } else { magnitude }).ok()
    }

    pub fn to_f64(&self) -> f64 {
        // Subnormal numbers have fewer bits: the last one is always worth 2^-1074.
        let bits = (self.top() + 1074).min(53);
        let magnitude = match bits {
            _ if self.infinite || self.top() > 1024 => f64::INFINITY,
            0 if self.bits() > 1 => f64::from_bits(1),
            ..=0 => 0.0,
            _ => {
                let Self { mantissa, exponent, .. } = self.rounded(bits as u32);
                let half = exponent as i32 / 2;
                let mantissa = mantissa.first().map_or(0.0, |&limb| limb as f64);
                mantissa * 2f64.powi(half) * 2f64.powi(exponent as i32 - half)
            }
        };
        if self.negative { -magnitude } else { magnitude }
    }

    pub fn rounded(&self, precision: u32) -> Self {
        if self.infinite {
            return Self::infinity(self.negative, precision);
        }
        Self::new(self.negative, &self.mantissa, self.exponent, precision)
    }

    /// Without its fraction. A zero result has no sign.
    pub fn truncated(&self, precision: u32) -> Self {
        match self.exponent {
            _ if !self.infinite && self.top() <= 0 => Self::zero(false, precision),
            0.. => self.rounded(precision),
            _ => {
                let lowest = limbs::find(&self.mantissa, self.exponent.unsigned_abs(), true);
                let whole = limbs::odd_top(&self.mantissa, lowest, self.bits() - lowest);
                Self::new(self.negative, &whole, self.exponent + lowest as i64, precision)
            }
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let sign = |x: &Self| if x.is_zero() { 0 } else { 1 - 2 * i8::from(x.negative) };
        sign(self).cmp(&sign(other)).then_with(|| {
            let size = |x: &Self| (x.infinite, x.top());
            let order = size(self).cmp(&size(other)).then_with(|| {
                let (left, right, _) = align(self, other);
                limbs::compare(&left, &right)
            });
            if self.negative { order.reverse() } else { order }
        })
    }

    /// The sum, with `other` negated if `subtract`. `None` when opposite infinities meet.
    pub fn sum(&self, other: &Self, subtract: bool, precision: u32) -> Option<Self> {
        let (negative, other_negative) = (self.negative, other.negative != subtract);
        if self.infinite && other.infinite && negative != other_negative {
            return None;
        }
        if self.is_zero() && other.is_zero() {
            return Some(Self::zero(negative && other_negative, precision));
        }
        if self.infinite || other.is_zero() || self.dwarfs(other, precision) {
            return Some(self.rounded(precision));
        }
        if other.infinite || self.is_zero() || other.dwarfs(self, precision) {
            return Some(Self { negative: other_negative, ..other.rounded(precision) });
        }
        let (mut left, mut right, exponent) = align(self, other);
        let opposed = negative != other_negative;
        let (total, term, negative) = match opposed.then(|| limbs::compare(&left, &right)) {
            Some(Ordering::Less) => (&mut right, &left, other_negative),
            order => (&mut left, &right, negative && order != Some(Ordering::Equal)),
        };
        limbs::accumulate(total, term, opposed);
        Some(Self::new(negative, total, exponent, precision))
    }

    /// Whether `other` is too small to change a sum, so that aligning the two would be waste.
    fn dwarfs(&self, other: &Self, precision: u32) -> bool {
        let bits = i64::from(precision.max(self.precision));
        !self.mantissa.is_empty() && !other.infinite && self.top() - other.top() > bits + 2
    }

    /// `None` for zero times infinity.
    pub fn product(&self, other: &Self, precision: u32) -> Option<Self> {
        let negative = self.negative != other.negative;
        if self.infinite || other.infinite {
            let defined = !self.is_zero() && !other.is_zero();
            return defined.then(|| Self::infinity(negative, precision));
        }
        let mantissa = limbs::product(&self.mantissa, &other.mantissa);
        Some(Self::new(negative, &mantissa, self.exponent + other.exponent, precision))
    }

    /// `None` for zero over zero and for infinity over infinity.
    pub fn quotient(&self, other: &Self, precision: u32) -> Option<Self> {
        let negative = self.negative != other.negative;
        match (self.infinite || other.is_zero(), self.is_zero() || other.infinite) {
            (true, true) => return None,
            (true, false) => return Some(Self::infinity(negative, precision)),
            (false, true) => return Some(Self::zero(negative, precision)),
            (false, false) => {}
        }
        let exponent = self.exponent - other.exponent;
        if other.bits() == 1 {
            return Some(Self::new(negative, &self.mantissa, exponent, precision));
        }
        // Two spare bits: one to round on, and one to remember a remainder.
        let shift = (u64::from(precision) + 2 + other.bits()).saturating_sub(self.bits());
        let mut mantissa = limbs::shifted(&self.mantissa, shift, room(self.bits() + shift));
        let inexact = limbs::divide(&mut mantissa, &other.mantissa);
        mantissa[0] |= u64::from(inexact);
        Some(Self::new(negative, &mantissa, exponent - shift as i64, precision))
    }
}

/// How many limbs hold this many bits and a carry.
fn room(bits: u64) -> usize {
    bits as usize / 64 + 1
}

/// Both mantissas over the smaller exponent, in equally many limbs.
#[inline]
fn align(left: &Float, right: &Float) -> (Wide, Wide, i64) {
    let exponent = left.exponent.min(right.exponent);
    let length = room(left.top().max(right.top()).abs_diff(exponent));
    let shifted = |x: &Float| limbs::shifted(&x.mantissa, x.exponent.abs_diff(exponent), length);
    (shifted(left), shifted(right), exponent)
}
