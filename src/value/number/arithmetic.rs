//! The operators, and the precision that each gives its result.

use super::float::{Fixed, Float, Wide};
use super::{COUNT_PRECISION, LITERAL_PRECISION, Number, Repr};
use crate::diagnostic::{Error, Result};

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    MultiplyNarrowly,
    Divide,
    Modulo,
    ModuloNarrowly,
}

impl Operation {
    /// The exact result, unless it is a fraction, too large or negative zero.
    #[inline]
    fn on_integers(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply | Self::MultiplyNarrowly => {
                a.checked_mul(b).filter(|&product| product != 0 || (a | b) >= 0)
            }
            Self::Divide => (a.checked_rem(b)? == 0 && (a != 0 || b > 0)).then(|| a / b),
            Self::Modulo | Self::ModuloNarrowly => a.checked_rem(b),
        }
    }

    fn on_floats<const N: usize>(self, a: &Fixed<N>, b: &Fixed<N>) -> Option<Fixed<N>> {
        let finer = a.precision.max(b.precision);
        let remainder = |quotient: Fixed<N>, precision| {
            a.sum(&b.product(&quotient.truncated(precision), precision)?, true, precision)
        };
        match self {
            Self::Add => a.sum(b, false, finer),
            Self::Subtract => a.sum(b, true, finer),
            Self::Multiply => {
                let mut product = a.product(b, LITERAL_PRECISION)?;
                product.precision = finer.max(product.bits);
                Some(product)
            }
            Self::MultiplyNarrowly => a.product(b, finer),
            Self::Divide => a.quotient(b, finer),
            Self::Modulo | Self::ModuloNarrowly if b.is_zero() => Some(a.clone()),
            Self::Modulo => remainder(a.quotient(b, finer).filter(|q| !q.infinite)?, a.precision),
            Self::ModuloNarrowly if a.infinite && !b.infinite => Some(a.clone()),
            Self::ModuloNarrowly => {
                let quotient = a.quotient(b, finer)?;
                let bits = quotient.top.clamp(COUNT_PRECISION.into(), Fixed::<N>::CAPACITY.into());
                remainder(quotient, bits as u32)
            }
        }
    }

    #[cold]
    fn undefined(self) -> Error {
        Error::new(match self {
            Self::Add => "infinities of opposite sign have no sum",
            Self::Subtract => "infinities of the same sign have no difference",
            Self::Multiply | Self::MultiplyNarrowly => "zero times infinity has no value",
            Self::Divide => "cannot divide zero by zero, or infinity by infinity",
            Self::Modulo | Self::ModuloNarrowly => {
                "a division that involves infinity has no remainder"
            }
        })
    }

    #[inline(always)]
    fn apply(self, left: &Number, right: &Number) -> Result<Number> {
        if let (&Repr::Small { value: a, precision }, &Repr::Small { value: b, precision: other }) =
            (&left.0, &right.0)
        {
            let precision = match self {
                Self::Modulo => precision,
                Self::ModuloNarrowly => COUNT_PRECISION,
                _ => precision.max(other),
            };
            if let Some(result) =
                self.on_integers(a, b).and_then(|value| Number::small(value, precision))
            {
                return Ok(result);
            }
        }
        self.apply_in_general(left, right).ok_or_else(|| self.undefined())
    }

    fn apply_in_general(self, left: &Number, right: &Number) -> Option<Number> {
        let is_wide = |number: &Number| matches!(number.0, Repr::Wide(_));
        if is_wide(left) || is_wide(right) || matches!(self, Self::ModuloNarrowly) {
            return self.apply_widely(left, right);
        }
        left.with_narrow(|a| right.with_narrow(|b| self.on_floats(a, b))).map(Number::from_narrow)
    }

    #[cold]
    fn apply_widely(self, left: &Number, right: &Number) -> Option<Number> {
        let widen = |float: &Float| -> Wide { float.rounded(float.precision) };
        self.on_floats(&left.with_float(widen), &right.with_float(widen)).map(Number::from_wide)
    }
}

impl Number {
    #[inline]
    pub(crate) fn add(&self, other: &Self) -> Result<Self> {
        Operation::Add.apply(self, other)
    }

    #[inline]
    pub(crate) fn subtract(&self, other: &Self) -> Result<Self> {
        Operation::Subtract.apply(self, other)
    }

    /// Works at 512 bits, then keeps as many as the result or either operand has.
    #[inline]
    pub(crate) fn multiply(&self, other: &Self) -> Result<Self> {
        Operation::Multiply.apply(self, other)
    }

    /// Rounds to the precision of the operands, as 0.12 does.
    pub(crate) fn multiply_narrowly(&self, other: &Self) -> Result<Self> {
        Operation::MultiplyNarrowly.apply(self, other)
    }

    #[inline]
    pub(crate) fn divide(&self, other: &Self) -> Result<Self> {
        Operation::Divide.apply(self, other)
    }

    /// What the truncated quotient leaves, at the precision of `self`. `x % 0` is `x`.
    #[inline]
    pub(crate) fn modulo(&self, other: &Self) -> Result<Self> {
        Operation::Modulo.apply(self, other)
    }

    /// Works at the precision of the whole quotient, and at least 64 bits, as 0.12 does.
    pub(crate) fn modulo_narrowly(&self, other: &Self) -> Result<Self> {
        Operation::ModuloNarrowly.apply(self, other)
    }

    pub(crate) fn negate(&self) -> Self {
        match self.0 {
            Repr::Small { value, precision } if value != 0 && value != i64::MIN => {
                Self(Repr::Small { value: -value, precision })
            }
            Repr::Wide(ref float) => Self::from_wide((**float).clone().negated()),
            _ => Self::from_narrow(self.with_narrow(|float| float.clone().negated())),
        }
    }

    pub(crate) fn abs(&self) -> Self {
        if self.with_float(|float| float.negative) { self.negate() } else { self.clone() }
    }

    /// Without its fraction. A zero result has no sign.
    pub(crate) fn truncate(&self) -> Self {
        match &self.0 {
            Repr::Small { .. } => self.clone(),
            Repr::Narrow(float) => Self::from_narrow(float.truncated(float.precision)),
            Repr::Wide(float) => Self::from_wide(float.truncated(float.precision)),
        }
    }
}
