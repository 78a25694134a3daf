//! Terraform's numbers: binary floats that each carry their own precision.

mod arithmetic;
mod float;
mod limbs;
mod parse;
mod print;
mod round;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::Float as _;

use crate::diagnostic::{Error, Result};
use float::{Float, Narrow, Wide};
pub(crate) use print::Decimal;

/// Bits in a number that was read from text.
const LITERAL_PRECISION: u32 = 512;
/// Bits in a number that a function counted.
const COUNT_PRECISION: u32 = 64;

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
    Narrow(Arc<Narrow>),
    Wide(Arc<Wide>),
}

impl Number {
    /// The most precision that a number can have.
    pub(crate) const MOST_BITS: u64 = Wide::CAPACITY as u64;

    /// Reads a number as Terraform converts a string to one.
    #[inline]
    pub fn parse(text: &str) -> Result<Self> {
        match text.parse::<i64>() {
            Ok(value) if value != 0 || !text.starts_with('-') => Ok(value.into()),
            _ => Self::parse_float(text),
        }
    }

    fn parse_float(text: &str) -> Result<Self> {
        let float =
            parse::parse(text).ok_or_else(|| Error::new("this text is not a decimal number"))?;
        Ok(Self::from_narrow(float))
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
        let (negative, precision) = (value.is_sign_negative(), f64::MANTISSA_DIGITS);
        let (mantissa, exponent, _) = value.integer_decode();
        let float = if value.is_finite() {
            Narrow::exact(negative, mantissa, exponent.into(), precision)
        } else {
            Narrow::infinity(negative, precision)
        };
        (!value.is_nan()).then(|| Self::from_narrow(float))
    }

    /// With as many bits of precision as it needs, from 64 to [`Number::MOST_BITS`].
    pub(crate) fn from_bigint(value: BigInt) -> Self {
        let precision = value.bits().clamp(COUNT_PRECISION.into(), Self::MOST_BITS) as u32;
        let (sign, limbs) = value.to_u64_digits();
        Self::from_wide(Wide::new(sign == Sign::Minus, &limbs, 0, precision))
    }

    /// One or minus one, which adds no precision to a sum.
    pub(crate) fn unit(negative: bool) -> Self {
        Self(Repr::Small { value: if negative { -1 } else { 1 }, precision: 1 })
    }

    #[inline]
    fn small(value: i64, precision: u32) -> Option<Self> {
        let fits = precision >= 64 || value.unsigned_abs() >> precision == 0;
        fits.then_some(Self(Repr::Small { value, precision }))
    }

    #[inline]
    fn from_narrow(float: Narrow) -> Self {
        let value = float.to_i64().filter(|&value| value != 0 || !float.negative);
        let small = value.and_then(|value| Self::small(value, float.precision));
        small.unwrap_or_else(|| Self(Repr::Narrow(Arc::new(float))))
    }

    fn from_wide(float: Wide) -> Self {
        if float.precision <= Narrow::CAPACITY {
            Self::from_narrow(float.rounded(float.precision))
        } else {
            Self(Repr::Wide(Arc::new(float)))
        }
    }

    /// Its float, unless it is small.
    #[inline]
    fn large(&self) -> Option<&Float> {
        match &self.0 {
            Repr::Small { .. } => None,
            Repr::Narrow(float) => Some(&**float),
            Repr::Wide(float) => Some(&**float),
        }
    }

    /// Lends it as a narrow float, to which a wide one is rounded.
    #[inline]
    fn with_narrow<T>(&self, read: impl FnOnce(&Narrow) -> T) -> T {
        let made;
        read(match &self.0 {
            Repr::Narrow(float) => float,
            &Repr::Small { value, precision } => {
                made = Narrow::exact(value < 0, value.unsigned_abs(), 0, precision);
                &made
            }
            Repr::Wide(float) => {
                made = float.rounded(Narrow::CAPACITY);
                &made
            }
        })
    }

    #[inline]
    fn with_float<T>(&self, read: impl FnOnce(&Float) -> T) -> T {
        match &self.0 {
            Repr::Wide(float) => read(&**float),
            _ => self.with_narrow(|float| read(float)),
        }
    }

    /// Its value, if it is whole and in range.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        if let Repr::Small { value, .. } = self.0 { Some(value) } else { self.large()?.to_i64() }
    }

    /// The nearest `f64`, which is infinite when the number is too large for one.
    pub fn to_f64(&self) -> f64 {
        if let Repr::Small { value, .. } = self.0 {
            value as f64
        } else {
            self.with_float(Float::to_f64)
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
        self.with_digits(|float| (float.odd_mantissa(), float.exponent()))
    }

    /// The digits that `Display` shows, if it is finite and small enough to print.
    pub(crate) fn shortest_decimal(&self) -> Option<Decimal> {
        self.with_digits(print::shortest)
    }

    fn with_digits<T>(&self, read: impl FnOnce(&Float) -> T) -> Option<T> {
        self.with_float(|float| {
            (!float.infinite && print::is_printable(float)).then(|| read(float))
        })
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.large().is_none_or(|float| !float.infinite && float.exponent() >= 0)
    }

    pub(crate) fn is_infinite(&self) -> bool {
        self.large().is_some_and(|float| float.infinite)
    }

    /// Whether it is below zero. Negative zero is not.
    pub(crate) fn is_negative(&self) -> bool {
        self.with_float(|float| float.negative && !float.is_zero())
    }

    /// Orders by exact value. Two fractions that differ here are still `==` if they print alike.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small { value: a, .. }, Repr::Small { value: b, .. }) => a.cmp(b),
            _ => self.compare_floats(other),
        }
    }

    fn compare_floats(&self, other: &Self) -> Ordering {
        self.with_float(|a| other.with_float(|b| a.compare(b)))
    }

    pub(crate) fn write_to(&self, out: &mut String) {
        match self.0 {
            Repr::Small { value, .. } => out.push_str(itoa::Buffer::new().format(value)),
            _ => self.with_float(|float| print::write(float, out)),
        }
    }

    /// About how many steps it takes to find its digits, or to read it from text.
    #[inline]
    pub(crate) fn effort(&self) -> u32 {
        self.large().map_or(0, |float| {
            let bits = print::size_in_bits(float).unwrap_or(1 << 12) as u32;
            // Changing base takes more than linear time.
            8 + bits / 32 + (bits / 2048).pow(2)
        })
    }

    /// About how many bytes it prints as; more than any limit when printing would take too long.
    #[inline]
    pub(crate) fn weight(&self) -> u64 {
        self.large()
            .map_or(8, |float| print::size_in_bits(float).map_or(u64::MAX / 4, |bits| 8 + bits / 3))
    }
}

/// Terraform's `==`: whole numbers by value, and fractions by how they print.
impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match self.large().zip(other.large()) {
            Some((a, b)) if a.exponent() < 0 && b.exponent() < 0 && a.precision != b.precision => {
                a.top.abs_diff(b.top) <= 1 && self.to_string() == other.to_string()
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
        Self::from_narrow(Narrow::new(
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
