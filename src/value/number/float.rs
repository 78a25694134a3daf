//! Binary floating point in a fixed number of limbs, rounded half to even.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::limbs;

/// `0.mantissa * 2^top` with a sign. The highest bit is set, except in zero and infinity.
#[derive(Clone, Debug)]
pub(super) struct Float<Mantissa: ?Sized = [u64]> {
    pub negative: bool,
    pub infinite: bool,
    /// How many bits a result keeps.
    pub precision: u32,
    /// How many bits it takes, from the highest to the lowest that is set.
    pub bits: u32,
    pub top: i64,
    mantissa: Mantissa,
}

pub(super) type Fixed<const N: usize> = Float<[u64; N]>;
/// Enough for a literal, and for anything computed from literals.
pub(super) type Narrow = Fixed<8>;
/// For the rare number with more precision than a literal.
pub(super) type Wide = Fixed<64>;

impl<Mantissa: AsRef<[u64]> + ?Sized> Float<Mantissa> {
    pub fn is_zero(&self) -> bool {
        !self.infinite && self.bits == 0
    }

    /// The worth of the lowest bit that is set, as a power of two.
    pub fn exponent(&self) -> i64 {
        self.top - i64::from(self.bits)
    }

    /// The limbs from the lowest that is not zero, and the worth of the lowest bit among them.
    fn significant(&self) -> (&[u64], i64) {
        let (all, count) = (self.mantissa.as_ref(), self.bits.div_ceil(64) as usize);
        (&all[all.len() - count..], self.top - 64 * count as i64)
    }

    /// The magnitude divided by `2^exponent`.
    pub fn odd_mantissa(&self) -> BigUint {
        let (limbs, exponent) = self.significant();
        limbs::to_big(limbs) >> (self.exponent() - exponent)
    }

    fn highest_limb(&self) -> u64 {
        self.mantissa.as_ref().last().copied().unwrap_or(0)
    }

    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        if self.infinite || self.exponent() < 0 || self.top > 64 {
            return None;
        }
        let magnitude = i128::from(self.highest_limb()) >> (64 - self.top);
        i64::try_from(if self.negative { -magnitude } else { magnitude }).ok()
    }

    pub fn to_f64(&self) -> f64 {
        // Subnormal numbers have fewer bits: the last one is always worth 2^-1074.
        let magnitude = match (self.top + 1074).min(53) {
            _ if self.infinite || self.top > 1024 => f64::INFINITY,
            0 if self.bits > 1 => f64::from_bits(1),
            ..=0 => 0.0,
            bits => {
                let rounded: Narrow = self.rounded(bits as u32);
                libm::ldexp(rounded.highest_limb() as f64, rounded.top as i32 - 64)
            }
        };
        if self.negative { -magnitude } else { magnitude }
    }

    pub fn rounded<const N: usize>(&self, precision: u32) -> Fixed<N> {
        let (limbs, exponent) = self.significant();
        let rounded = Fixed::new(self.negative, limbs, exponent, precision);
        if self.infinite { Float { infinite: true, ..rounded } } else { rounded }
    }

    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        let sign = |x: &Self| if x.is_zero() { 0 } else { 1 - 2 * i8::from(x.negative) };
        sign(self).cmp(&sign(other)).then_with(|| {
            let order = self.compare_magnitude(other);
            if self.negative { order.reverse() } else { order }
        })
    }

    #[inline]
    fn compare_magnitude(&self, other: &Self) -> Ordering {
        let size = |x: &Self| (x.infinite, x.bits > 0, x.top);
        let limbs = || self.significant().0.iter().rev().cmp(other.significant().0.iter().rev());
        size(self).cmp(&size(other)).then_with(limbs)
    }
}

impl<const N: usize> Fixed<N> {
    pub const CAPACITY: u32 = 64 * N as u32;

    pub fn zero(negative: bool, precision: u32) -> Self {
        Self { negative, infinite: false, precision, bits: 0, top: 0, mantissa: [0; N] }
    }

    pub fn infinity(negative: bool, precision: u32) -> Self {
        Self { infinite: true, ..Self::zero(negative, precision) }
    }

    /// `magnitude * 2^exponent`, which must have no more bits than `precision`.
    #[inline]
    pub fn exact(negative: bool, magnitude: u64, exponent: i64, precision: u32) -> Self {
        let mut float = Self::zero(negative, precision);
        if let zeros @ ..64 = magnitude.leading_zeros() {
            float.mantissa[N - 1] = magnitude << zeros;
            float.bits = 64 - zeros - magnitude.trailing_zeros();
            float.top = exponent + i64::from(64 - zeros);
        }
        float
    }

    /// The float nearest to `exact * 2^exponent`. Beyond 32-bit exponents lie infinity and zero.
    pub fn new(negative: bool, exact: &[u64], exponent: i64, precision: u32) -> Self {
        let Some(highest) = exact.iter().rposition(|&limb| limb != 0) else {
            return Self::zero(negative, precision);
        };
        // The mantissa goes above one limb to round on, whose lowest bit stands for all below it.
        let (dropped, kept) = exact[..=highest].split_at((highest + 1).saturating_sub(N + 2));
        let (mut source, mut work) = ([[0; N]; 2], [[0; N]; 2]);
        let (source, work) =
            (&mut source.as_flattened_mut()[..N + 2], &mut work.as_flattened_mut()[..=N]);
        source[N + 2 - kept.len()..].copy_from_slice(kept);
        let zeros = exact[highest].leading_zeros();
        for (index, limb) in work.iter_mut().enumerate() {
            *limb = ((u128::from(source[index + 1]) << 64 | u128::from(source[index]))
                << (zeros % 64)
                >> 64) as u64;
        }
        work[0] |= u64::from(source[0] << zeros != 0 || limbs::any_set(dropped));

        let mut top = exponent + 64 * (highest as i64 + 1) - i64::from(zeros);
        if limbs::round(work, (64 + Self::CAPACITY - precision) as usize) {
            (work[N], top) = (1 << 63, top + 1);
        }
        let mantissa: [u64; N] = std::array::from_fn(|index| work[index + 1]);
        let lowest = mantissa.iter().position(|&limb| limb != 0).unwrap_or(0);
        let bits = 64 * (N - lowest) as u32 - mantissa[lowest].trailing_zeros();
        match i32::try_from(top) {
            Ok(_) => Self { negative, infinite: false, precision, bits, top, mantissa },
            Err(_) if top < 0 => Self::zero(negative, precision),
            Err(_) => Self::infinity(negative, precision),
        }
    }

    pub fn negated(self) -> Self {
        Self { negative: !self.negative, ..self }
    }

    /// Without its fraction. A zero result has no sign.
    pub fn truncated(&self, precision: u32) -> Self {
        if !self.infinite && self.top <= 0 {
            return Self::zero(false, precision);
        }
        if self.exponent() >= 0 {
            return self.rounded(precision);
        }
        let (mut whole, cut) = (self.mantissa, (i64::from(Self::CAPACITY) - self.top) as usize);
        whole[..cut / 64].fill(0);
        whole[cut / 64] &= u64::MAX << (cut % 64);
        Self::new(self.negative, &whole, -(cut as i64), precision)
    }

    /// The sum, with `other` negated if `subtract`. `None` when opposite infinities meet.
    pub fn sum(&self, other: &Self, subtract: bool, precision: u32) -> Option<Self> {
        let other_negative = other.negative != subtract;
        let opposed = self.negative != other_negative;
        let (larger, smaller, negative) = match self.compare_magnitude(other) {
            Ordering::Equal if opposed => {
                return (!self.infinite).then(|| Self::zero(false, precision));
            }
            Ordering::Less => (other, self, other_negative),
            _ => (self, other, self.negative),
        };
        if larger.infinite || smaller.is_zero() {
            return Some(Self { negative, ..larger.rounded(precision) });
        }
        // Each has a limb below it to round on, and one above it for a carry.
        let (mut total, mut term) = ([[0; N]; 2], [[0; N]; 3]);
        let (total, term) = (&mut total.as_flattened_mut()[..N + 2], term.as_flattened_mut());
        total[1..=N].copy_from_slice(&larger.mantissa);
        term[1..=N].copy_from_slice(&smaller.mantissa);
        let distance = larger.top.abs_diff(smaller.top).min(u64::from(Self::CAPACITY) + 64) as u32;
        let (dropped, term) = term.split_at_mut(distance as usize / 64);
        let inexact = limbs::any_set(dropped) || term[0] & !(u64::MAX << (distance % 64)) != 0;
        let term = &mut term[..N + 2];
        for index in 0..=N {
            term[index] = limbs::window(term[index + 1], term[index], distance);
        }
        term[0] |= u64::from(inexact);
        limbs::accumulate(total, term, opposed);
        Some(Self::new(negative, total, larger.top - i64::from(Self::CAPACITY) - 64, precision))
    }

    /// `None` for zero times infinity.
    pub fn product(&self, other: &Self, precision: u32) -> Option<Self> {
        let negative = self.negative != other.negative;
        if self.infinite || other.infinite {
            let defined = !self.is_zero() && !other.is_zero();
            return defined.then(|| Self::infinity(negative, precision));
        }
        let (sparse, dense) = if self.bits < other.bits { (self, other) } else { (other, self) };
        let mut total = [[0; N]; 2];
        limbs::multiply(total.as_flattened_mut(), &sparse.mantissa, &dense.mantissa);
        let exponent = self.top + other.top - 2 * i64::from(Self::CAPACITY);
        Some(Self::new(negative, total.as_flattened(), exponent, precision))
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
        // The quotient gets one limb to round on, whose lowest bit remembers a remainder.
        let (divisor, divisor_exponent) = other.significant();
        let mut work = [[0; N]; 3];
        let work = &mut work.as_flattened_mut()[..N + 1 + divisor.len()];
        work[1 + divisor.len()..].copy_from_slice(&self.mantissa);
        let inexact = limbs::divide(work, divisor);
        work[0] |= u64::from(inexact);
        let exponent = self.top - 64 * work.len() as i64 - divisor_exponent;
        Some(Self::new(negative, work, exponent, precision))
    }
}
