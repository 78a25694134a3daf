//! Binary floating point of any precision, rounded half to even.

use std::cmp::Ordering;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{Float as _, One, ToPrimitive, Zero};

/// `mantissa * 2^exponent` with a sign, or an infinity. The mantissa is odd or zero.
#[derive(Clone, Debug)]
pub(super) struct Float {
    pub negative: bool,
    pub infinite: bool,
    pub mantissa: BigUint,
    pub exponent: i64,
    pub precision: u32,
}

impl Float {
    pub fn zero(negative: bool, precision: u32) -> Self {
        Self { negative, infinite: false, mantissa: BigUint::ZERO, exponent: 0, precision }
    }

    pub fn infinity(negative: bool, precision: u32) -> Self {
        Self { infinite: true, ..Self::zero(negative, precision) }
    }

    /// The nearest float of this precision. Beyond 32-bit exponents lie infinity and zero.
    pub fn new(negative: bool, mut mantissa: BigUint, mut exponent: i64, precision: u32) -> Self {
        let Some(zeros) = mantissa.trailing_zeros() else { return Self::zero(negative, precision) };
        let excess = mantissa.bits().saturating_sub(precision.into());
        if excess > zeros {
            let up = mantissa.bit(excess - 1) && (zeros < excess - 1 || mantissa.bit(excess));
            mantissa >>= excess;
            mantissa += u32::from(up);
            exponent += excess as i64;
        }
        if let Some(zeros @ 1..) = mantissa.trailing_zeros() {
            mantissa >>= zeros;
            exponent += zeros as i64;
        }
        let float = Self { negative, infinite: false, mantissa, exponent, precision };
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
        Self::new(negative, mantissa.into(), exponent.into(), precision)
    }

    pub fn is_zero(&self) -> bool {
        !self.infinite && self.mantissa.is_zero()
    }

    /// The least `n` for which the magnitude is below `2^n`.
    pub fn top(&self) -> i64 {
        self.exponent + self.mantissa.bits() as i64
    }

    pub fn to_i64(&self) -> Option<i64> {
        if self.infinite || self.exponent < 0 || self.top() > 64 {
            return None;
        }
        let magnitude = i128::from(self.mantissa.to_u64()?) << self.exponent;
        i64::try_from(if self.negative { -magnitude } else { magnitude }).ok()
    }

    pub fn to_f64(&self) -> f64 {
        // Subnormal numbers have fewer bits: the last one is always worth 2^-1074.
        let bits = (self.top() + 1074).min(53);
        let magnitude = match bits {
            _ if self.infinite || self.top() > 1024 => f64::INFINITY,
            0 if !self.mantissa.is_one() => f64::from_bits(1),
            ..=0 => 0.0,
            _ => {
                let Self { mantissa, exponent, .. } = self.rounded(bits as u32);
                let half = exponent as i32 / 2;
                let mantissa = mantissa.to_f64().unwrap_or_default();
                mantissa * 2f64.powi(half) * 2f64.powi(exponent as i32 - half)
            }
        };
        if self.negative { -magnitude } else { magnitude }
    }

    pub fn rounded(&self, precision: u32) -> Self {
        if self.infinite {
            return Self::infinity(self.negative, precision);
        }
        Self::new(self.negative, self.mantissa.clone(), self.exponent, precision)
    }

    /// Without its fraction. A zero result has no sign.
    pub fn truncated(&self, precision: u32) -> Self {
        match self.exponent {
            _ if !self.infinite && self.top() <= 0 => Self::zero(false, precision),
            0.. => self.rounded(precision),
            _ => Self::new(self.negative, &self.mantissa >> -self.exponent, 0, precision),
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let sign = |x: &Self| if x.is_zero() { 0 } else { 1 - 2 * i8::from(x.negative) };
        sign(self).cmp(&sign(other)).then_with(|| {
            let size = |x: &Self| (x.infinite, x.top());
            let order = size(self).cmp(&size(other)).then_with(|| {
                let (left, right, _) = align(self, other);
                left.cmp(&right)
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
        let (left, right, exponent) = align(self, other);
        let (negative, mantissa) = match left.cmp(&right) {
            _ if negative == other_negative => (negative, left + right),
            Ordering::Less => (other_negative, right - left),
            Ordering::Equal => (false, BigUint::ZERO),
            Ordering::Greater => (negative, left - right),
        };
        Some(Self::new(negative, mantissa, exponent, precision))
    }

    /// Whether `other` is too small to change a sum, so that aligning the two would be waste.
    fn dwarfs(&self, other: &Self, precision: u32) -> bool {
        let bits = i64::from(precision.max(self.precision));
        !self.mantissa.is_zero() && !other.infinite && self.top() - other.top() > bits + 2
    }

    /// `None` for zero times infinity.
    pub fn product(&self, other: &Self, precision: u32) -> Option<Self> {
        let negative = self.negative != other.negative;
        if self.infinite || other.infinite {
            let defined = !self.is_zero() && !other.is_zero();
            return defined.then(|| Self::infinity(negative, precision));
        }
        let mantissa = &self.mantissa * &other.mantissa;
        Some(Self::new(negative, mantissa, self.exponent + other.exponent, precision))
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
        if other.mantissa.is_one() {
            return Some(Self::new(negative, self.mantissa.clone(), exponent, precision));
        }
        // Two spare bits: one to round on, and one to remember a remainder.
        let wanted = u64::from(precision) + 2 + other.mantissa.bits();
        let shift = wanted.saturating_sub(self.mantissa.bits());
        let (mut mantissa, remainder) = (&self.mantissa << shift).div_rem(&other.mantissa);
        if !remainder.is_zero() {
            mantissa.set_bit(0, true);
        }
        Some(Self::new(negative, mantissa, exponent - shift as i64, precision))
    }
}

/// Both mantissas over the smaller exponent.
fn align(left: &Float, right: &Float) -> (BigUint, BigUint, i64) {
    let exponent = left.exponent.min(right.exponent);
    let shifted = |x: &Float| &x.mantissa << (x.exponent - exponent);
    (shifted(left), shifted(right), exponent)
}
