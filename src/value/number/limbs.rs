//! Whole numbers as slices of 64-bit limbs, lowest first.
//!
//! Arithmetic on fractions is several times faster when its steps stay on the stack, which
//! `num-bigint` cannot offer. Long division and decimal text are still left to that library.

use std::cmp::Ordering;

use num_bigint::BigUint;
use num_integer::Integer;
use smallvec::{SmallVec, smallvec};

/// Holds the mantissa of a literal without allocating.
pub(super) type Mantissa = SmallVec<[u64; 8]>;
/// Holds the product of two of those.
pub(super) type Wide = SmallVec<[u64; 16]>;

pub(super) fn bits(limbs: &[u64]) -> u64 {
    let highest = limbs.iter().rposition(|&limb| limb != 0);
    highest.map_or(0, |index| 64 * (index as u64 + 1) - u64::from(limbs[index].leading_zeros()))
}

fn limb(limbs: &[u64], index: usize) -> u64 {
    limbs.get(index).copied().unwrap_or(0)
}

pub(super) fn bit(limbs: &[u64], position: u64) -> bool {
    limb(limbs, position as usize / 64) >> (position % 64) & 1 == 1
}

/// The first position from `start` on that has this bit. There must be one.
pub(super) fn find(limbs: &[u64], start: u64, bit: bool) -> u64 {
    let mut position = start;
    loop {
        let limb = limb(limbs, position as usize / 64);
        match if bit { limb } else { !limb } >> (position % 64) {
            0 => position = (position | 63) + 1,
            rest => return position + u64::from(rest.trailing_zeros()),
        }
    }
}

/// The `count` bits from `start` on, which must be the highest, with the lowest of them set.
pub(super) fn odd_top(limbs: &[u64], start: u64, count: u64) -> Mantissa {
    let mut top: Mantissa = smallvec![0; count.div_ceil(64) as usize];
    for (index, part) in (start as usize / 64..).zip(&mut *top) {
        let pair = u128::from(limb(limbs, index + 1)) << 64 | u128::from(limb(limbs, index));
        *part = (pair >> (start % 64)) as u64;
    }
    top[0] |= 1;
    top
}

/// Multiplied by `2^shift`, in `length` limbs, which must be enough.
pub(super) fn shifted(limbs: &[u64], shift: u64, length: usize) -> Wide {
    let mut result: Wide = smallvec![0; length];
    let mut carry = 0;
    for (part, &limb) in result[shift as usize / 64..].iter_mut().zip(limbs.iter().chain(&[0])) {
        let wide = u128::from(limb) << (shift % 64);
        (*part, carry) = (wide as u64 | carry, (wide >> 64) as u64);
    }
    result
}

/// Of two numbers with equally many limbs.
pub(super) fn compare(left: &[u64], right: &[u64]) -> Ordering {
    left.iter().rev().cmp(right.iter().rev())
}

/// Adds or subtracts a number of equally many limbs. The result must fit.
pub(super) fn accumulate(total: &mut [u64], term: &[u64], subtract: bool) {
    let mut carry = subtract;
    for (total, &term) in total.iter_mut().zip(term) {
        (*total, carry) = total.carrying_add(if subtract { !term } else { term }, carry);
    }
}

pub(super) fn product(left: &[u64], right: &[u64]) -> Wide {
    let (short, long) = if left.len() < right.len() { (left, right) } else { (right, left) };
    let mut product: Wide = smallvec![0; left.len() + right.len()];
    for (offset, &factor) in short.iter().enumerate() {
        let (row, mut carry) = (&mut product[offset..], 0);
        for (total, &limb) in row.iter_mut().zip(long) {
            (*total, carry) = limb.carrying_mul_add(factor, *total, carry);
        }
        row[long.len()] = carry;
    }
    product
}

/// Replaces `dividend` with the quotient, and says whether there is a remainder.
pub(super) fn divide(dividend: &mut Wide, divisor: &[u64]) -> bool {
    let &[divisor] = divisor else {
        let (quotient, remainder) = to_big(dividend).div_rem(&to_big(divisor));
        *dividend = quotient.iter_u64_digits().collect();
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
