//! Whole numbers as slices of 64-bit limbs, lowest first.
//!
//! Arithmetic on fractions is several times faster when its steps stay on the stack, which
//! `num-bigint` cannot offer. Long division and decimal text are still left to that library.

use num_bigint::BigUint;
use num_integer::Integer;

#[inline]
pub(super) fn any_set(limbs: &[u64]) -> bool {
    limbs.iter().fold(0, |all, limb| all | limb) != 0
}

/// The 64 bits that start `shift` bits above the lowest of `low`.
#[inline]
pub(super) fn window(high: u64, low: u64, shift: u32) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> (shift % 64)) as u64
}

/// Adds or subtracts a number of equally many limbs. The result must fit.
#[inline]
pub(super) fn accumulate(total: &mut [u64], term: &[u64], subtract: bool) {
    let (mut carry, flip) = (subtract, if subtract { u64::MAX } else { 0 });
    for (total, &term) in total.iter_mut().zip(term) {
        (*total, carry) = total.carrying_add(term ^ flip, carry);
    }
}

/// Rounds half to even at bit `cut`, and says whether that carried out of the highest limb.
#[inline]
pub(super) fn round(limbs: &mut [u64], cut: usize) -> bool {
    let (below, kept) = limbs.split_at_mut(cut / 64);
    let (unit, last) = (1 << (cut % 64), below.len() - 1);
    let dropped = window(kept[0], below[last], cut as u32);
    let beyond = any_set(&below[..last]) || below[last] & (unit - 1) != 0;
    let mut carry = (dropped, beyond || kept[0] & unit != 0) > (1 << 63, false);
    below.fill(0);
    kept[0] &= !(unit - 1);
    let mut step = unit;
    for limb in kept {
        if !carry {
            break;
        }
        ((*limb, carry), step) = (limb.overflowing_add(step), 1);
    }
    carry
}

/// Adds the product to `total`, which starts as zero. Zero limbs of `sparse` cost nothing.
#[inline]
pub(super) fn multiply<const N: usize>(total: &mut [u64], sparse: &[u64; N], other: &[u64; N]) {
    for (offset, &factor) in sparse.iter().enumerate().filter(|(_, factor)| **factor != 0) {
        let (row, mut carry) = (&mut total[offset..=offset + N], 0);
        for (total, &limb) in row.iter_mut().zip(other) {
            (*total, carry) = limb.carrying_mul_add(factor, *total, carry);
        }
        row[N] = carry;
    }
}

/// Replaces `dividend` with the quotient, and says whether there is a remainder.
#[inline]
pub(super) fn divide(dividend: &mut [u64], divisor: &[u64]) -> bool {
    let &[divisor] = divisor else {
        let (quotient, remainder) = to_big(dividend).div_rem(&to_big(divisor));
        let mut limbs = quotient.iter_u64_digits();
        dividend.fill_with(|| limbs.next().unwrap_or(0));
        return remainder.bits() > 0;
    };
    let mut remainder = 0;
    for limb in dividend.iter_mut().rev() {
        let pair = u128::from(remainder) << 64 | u128::from(*limb);
        let quotient = (pair / u128::from(divisor)) as u64;
        (remainder, *limb) = (limb.wrapping_sub(quotient.wrapping_mul(divisor)), quotient);
    }
    remainder != 0
}

pub(super) fn to_big(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}
