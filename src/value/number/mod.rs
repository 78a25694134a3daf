//! Terraform's numbers: binary floats that each carry their own precision.

mod float;
mod limbs;
mod parse;
mod print;
mod round;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};

use crate::diagnostic::{Error, Result};
use float::Float;
pub(crate) use print::Decimal;

/// Bits in a number that was read from text.
const LITERAL_PRECISION: u32 = 512;
/// Bits in a number that a function counted.
const COUNT_PRECISION: u32 = 64;

const NO_PRODUCT: &str = "zero times infinity has no value";
const NO_REMAINDER: &str = "a division that involves infinity has no remainder";

/// A number, with the digits that Terraform gives it.
///
/// A literal is a binary float of 512 bits, so whole numbers of up to 154 digits are exact.
/// `Display` writes the shortest decimal that identifies the number. One that would take more
/// than 100,000 digits is written with a binary exponent, as in `3p400000`.
///
/// ```
/// use hcl_eval::Number;
///
/// let number = Number::parse("1.50e30")?;
/// assert_eq!(number.to_string(), "1500000000000000000000000000000");
/// assert_eq!((number.as_i64(), number.to_f64()), (None, 1.5e30));
/// # Ok::<(), hcl_eval::Error>(())
/// ```
#[derive(Clone)]
pub struct Number(Repr);

#[derive(Clone)]
enum Repr {
    /// A whole number with no more bits than its precision. Negative zero is not one.
    Small {
        value: i64,
        precision: u32,
    },
    Float(Arc<Float>),
}

impl Number {
    /// Reads a number as Terraform converts a string to one.
    pub fn parse(text: &str) -> Result<Self> {
        match text.parse::<i64>() {
            Ok(value) if value != 0 || !text.starts_with('-') => Ok(value.into()),
            _ => Self::defined(parse::parse(text), "this text is not a decimal number"),
        }
    }

    /// A length or position, which has 64 bits of precision.
    pub(crate) fn from_length(length: usize) -> Self {
        Self::from_count(length as i64)
    }

    /// A machine integer that a function computed, which has 64 bits of precision.
    pub(crate) fn from_count(value: i64) -> Self {
        Self(Repr::Small { value, precision: COUNT_PRECISION })
    }

    /// With 53 bits of precision. `None` for NaN.
    pub(crate) fn from_f64(value: f64) -> Option<Self> {
        (!value.is_nan()).then(|| Self::from_float(Float::from_f64(value)))
    }

    /// With as many bits of precision as it needs, and at least 64.
    pub(crate) fn from_bigint(value: BigInt) -> Self {
        let precision = u32::try_from(value.bits()).unwrap_or(u32::MAX).max(COUNT_PRECISION);
        let (sign, magnitude) = value.into_parts();
        Self::from_float(Float::new(sign == Sign::Minus, &magnitude.to_u64_digits(), 0, precision))
    }

    #[inline]
    fn small(value: i64, precision: u32) -> Option<Self> {
        let fits = precision >= 64 || value.unsigned_abs() >> precision == 0;
        fits.then_some(Self(Repr::Small { value, precision }))
    }

    fn from_float(float: Float) -> Self {
        let value = float.to_i64().filter(|&value| value != 0 || !float.negative);
        value
            .and_then(|value| Self::small(value, float.precision))
            .unwrap_or_else(|| Self(Repr::Float(Arc::new(float))))
    }

    fn defined(float: Option<Float>, otherwise: &'static str) -> Result<Self> {
        float.map(Self::from_float).ok_or_else(|| Error::new(otherwise))
    }

    fn float(&self) -> Cow<'_, Float> {
        match &self.0 {
            &Repr::Small { value, precision } => {
                Cow::Owned(Float::new(value < 0, &[value.unsigned_abs()], 0, precision))
            }
            Repr::Float(float) => Cow::Borrowed(float),
        }
    }

    #[inline]
    fn precision(&self) -> u32 {
        match &self.0 {
            Repr::Small { precision, .. } => *precision,
            Repr::Float(float) => float.precision,
        }
    }

    /// Its value, if it is whole and in range.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match &self.0 {
            Repr::Small { value, .. } => Some(*value),
            Repr::Float(float) => float.to_i64(),
        }
    }

    /// The nearest `f64`, which is infinite when the number is too large for one.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small { value, .. } => *value as f64,
            Repr::Float(float) => float.to_f64(),
        }
    }

    /// Its value, if it is whole and small enough to print.
    pub(crate) fn to_bigint(&self) -> Option<BigInt> {
        let (mantissa, exponent) = self.binary_parts()?;
        let sign = if self.is_negative() { Sign::Minus } else { Sign::Plus };
        (exponent >= 0).then(|| BigInt::from_biguint(sign, mantissa << exponent))
    }

    /// Its magnitude as `mantissa * 2^exponent`, if it is finite and small enough to print.
    pub(crate) fn binary_parts(&self) -> Option<(BigUint, i64)> {
        let float = self.float().into_owned();
        (!float.infinite && print::is_printable(&float))
            .then(|| (limbs::to_big(&float.mantissa), float.exponent))
    }

    /// The digits that `Display` shows, if it is finite and small enough to print.
    pub(crate) fn shortest_decimal(&self) -> Option<Decimal> {
        let float = self.float();
        (!float.infinite && print::is_printable(&float)).then(|| print::shortest(&float))
    }

    pub(crate) fn is_integer(&self) -> bool {
        !matches!(&self.0, Repr::Float(float) if float.infinite || float.exponent < 0)
    }

    pub(crate) fn is_infinite(&self) -> bool {
        matches!(&self.0, Repr::Float(float) if float.infinite)
    }

    /// Whether it is below zero. Negative zero is not.
    pub(crate) fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small { value, .. } => *value < 0,
            Repr::Float(float) => float.negative && !float.is_zero(),
        }
    }

    /// Orders by exact value. Two fractions that differ here are still `==` if they print alike.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small { value: a, .. }, Repr::Small { value: b, .. }) => a.cmp(b),
            _ => self.float().compare(&other.float()),
        }
    }

    /// Applies `small` where it gives an exact answer, and otherwise `general`.
    #[inline]
    fn combine(
        &self,
        other: &Self,
        precision: u32,
        small: impl FnOnce(i64, i64) -> Option<i64>,
        general: fn(&Float, &Float, u32) -> Option<Float>,
        undefined: &'static str,
    ) -> Result<Self> {
        if let (Repr::Small { value: a, .. }, Repr::Small { value: b, .. }) = (&self.0, &other.0)
            && let Some(result) = small(*a, *b).and_then(|value| Self::small(value, precision))
        {
            return Ok(result);
        }
        Self::defined(general(&self.float(), &other.float(), precision), undefined)
    }

    #[inline]
    fn finer(&self, other: &Self) -> u32 {
        self.precision().max(other.precision())
    }

    #[inline]
    pub(crate) fn add(&self, other: &Self) -> Result<Self> {
        let general = |a: &Float, b: &Float, precision| a.sum(b, false, precision);
        let undefined = "infinities of opposite sign have no sum";
        self.combine(other, self.finer(other), i64::checked_add, general, undefined)
    }

    #[inline]
    pub(crate) fn subtract(&self, other: &Self) -> Result<Self> {
        let general = |a: &Float, b: &Float, precision| a.sum(b, true, precision);
        let undefined = "infinities of the same sign have no difference";
        self.combine(other, self.finer(other), i64::checked_sub, general, undefined)
    }

    /// Works at 512 bits, then keeps as many as the result or either operand has.
    #[inline]
    pub(crate) fn multiply(&self, other: &Self) -> Result<Self> {
        let general = |a: &Float, b: &Float, precision: u32| {
            let product = a.product(b, LITERAL_PRECISION)?;
            Some(Float { precision: precision.max(product.bits() as u32), ..product })
        };
        self.combine(other, self.finer(other), small_product, general, NO_PRODUCT)
    }

    /// Rounds to the precision of the operands, as 0.12 does.
    pub(crate) fn multiply_narrowly(&self, other: &Self) -> Result<Self> {
        self.combine(other, self.finer(other), small_product, Float::product, NO_PRODUCT)
    }

    #[inline]
    pub(crate) fn divide(&self, other: &Self) -> Result<Self> {
        let small = |a: i64, b| (a.checked_rem(b)? == 0 && (a != 0 || b > 0)).then(|| a / b);
        let undefined = "cannot divide zero by zero, or infinity by infinity";
        self.combine(other, self.finer(other), small, Float::quotient, undefined)
    }

    /// What the truncated quotient leaves, at the precision of `self`. `x % 0` is `x`.
    #[inline]
    pub(crate) fn modulo(&self, other: &Self) -> Result<Self> {
        let general = |a: &Float, b: &Float, precision: u32| {
            if b.is_zero() {
                return Some(a.clone());
            }
            let quotient = a.quotient(b, precision.max(b.precision)).filter(|q| !q.infinite)?;
            a.sum(&b.product(&quotient.truncated(precision), precision)?, true, precision)
        };
        self.combine(other, self.precision(), i64::checked_rem, general, NO_REMAINDER)
    }

    /// Works at the precision of the whole quotient, and at least 64 bits, as 0.12 does.
    pub(crate) fn modulo_narrowly(&self, other: &Self) -> Result<Self> {
        let general = |a: &Float, b: &Float, _| {
            if b.is_zero() || a.infinite && !b.infinite {
                return Some(a.clone());
            }
            let quotient = a.quotient(b, a.precision.max(b.precision))?;
            let precision = quotient.top().clamp(COUNT_PRECISION.into(), 4096) as u32;
            a.sum(&b.product(&quotient.truncated(precision), precision)?, true, precision)
        };
        self.combine(other, COUNT_PRECISION, i64::checked_rem, general, NO_REMAINDER)
    }

    pub(crate) fn negate(&self) -> Self {
        match self.0 {
            Repr::Small { value, precision } if value != 0 && value != i64::MIN => {
                Self(Repr::Small { value: -value, precision })
            }
            _ => {
                let float = self.float().into_owned();
                Self::from_float(Float { negative: !float.negative, ..float })
            }
        }
    }

    pub(crate) fn abs(&self) -> Self {
        if matches!(&self.0, Repr::Float(float) if float.negative) || self.is_negative() {
            self.negate()
        } else {
            self.clone()
        }
    }

    /// One or minus one, which adds no precision to a sum.
    pub(crate) fn unit(negative: bool) -> Self {
        Self(Repr::Small { value: if negative { -1 } else { 1 }, precision: 1 })
    }

    /// Without its fraction. A zero result has no sign.
    pub(crate) fn truncate(&self) -> Self {
        match &self.0 {
            Repr::Small { .. } => self.clone(),
            Repr::Float(float) => Self::from_float(float.truncated(float.precision)),
        }
    }

    pub(crate) fn write_to(&self, out: &mut String) {
        match &self.0 {
            Repr::Small { value, .. } => out.push_str(itoa::Buffer::new().format(*value)),
            Repr::Float(float) => print::write(float, out),
        }
    }

    /// About how many steps it takes to find its digits, or to read it from text.
    #[inline]
    pub(crate) fn effort(&self) -> u32 {
        match &self.0 {
            Repr::Small { .. } => 0,
            Repr::Float(float) => {
                let bits = float.top().unsigned_abs().saturating_add(float.bits());
                let bits = if print::is_printable(float) { bits } else { 1 << 12 };
                (8 + bits / 32).try_into().unwrap_or(u32::MAX)
            }
        }
    }

    /// About how many bytes it prints as; more than any limit when printing would take too long.
    #[inline]
    pub(crate) fn weight(&self) -> u64 {
        match &self.0 {
            Repr::Small { .. } => 8,
            Repr::Float(float) if print::is_printable(float) => {
                8 + (float.top().unsigned_abs() + float.bits()) / 3
            }
            Repr::Float(_) => u64::MAX / 4,
        }
    }
}

/// Negative zero is left to the general case.
fn small_product(a: i64, b: i64) -> Option<i64> {
    a.checked_mul(b).filter(|&product| product != 0 || (a | b) >= 0)
}

/// Terraform's `==`: whole numbers by value, and fractions by how they print.
impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Float(a), Repr::Float(b))
                if a.exponent < 0 && b.exponent < 0 && a.precision != b.precision =>
            {
                a.top().abs_diff(b.top()) <= 1 && self.to_string() == other.to_string()
            }
            _ => self.compare(other).is_eq(),
        }
    }
}

impl From<i64> for Number {
    #[inline]
    fn from(value: i64) -> Self {
        Self(Repr::Small { value, precision: LITERAL_PRECISION })
    }
}

impl From<u64> for Number {
    fn from(value: u64) -> Self {
        i128::from(value).into()
    }
}

impl From<i128> for Number {
    fn from(value: i128) -> Self {
        let magnitude = value.unsigned_abs();
        Self::from_float(Float::new(
            value < 0,
            &[magnitude as u64, (magnitude >> 64) as u64],
            0,
            LITERAL_PRECISION,
        ))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write_to(&mut text);
        f.pad(&text)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
