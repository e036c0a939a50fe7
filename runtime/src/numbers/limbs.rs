//! The operations on magnitudes that take linear time. They write straight into a new bignum, where going
//! through dashu would spend as long again on allocating and copying.

use std::cmp::Ordering;

/// A carry stays in the processor's flag only within one unrolled run.
const RUN: usize = 8;

pub(super) fn compare(left: &[u64], right: &[u64]) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

/// `out` is one limb longer than `long`.
pub(super) fn add(out: &mut [u64], long: &[u64], short: &[u64]) {
    out[long.len()] = ripple(out, long, short, add_with_carry).into();
}

/// `out` is as long as `larger`.
pub(super) fn subtract(out: &mut [u64], larger: &[u64], smaller: &[u64]) {
    ripple(out, larger, smaller, subtract_with_borrow);
}

/// `out` is one limb longer than `long`.
pub(super) fn scale(out: &mut [u64], long: &[u64], factor: u64) {
    let mut carry = 0;
    for (out, &limb) in out.iter_mut().zip(long) {
        (*out, carry) = limb.carrying_mul(factor, carry);
    }
    out[long.len()] = carry;
}

/// The quotient, if it is short and the leading bits alone decide it, as they nearly always do.
pub(super) fn short_quotient(dividend: &[u64], divisor: &[u64]) -> Option<u64> {
    let shift = bit_length(divisor).checked_sub(64)?;
    if bit_length(dividend) >= shift + 120 {
        return None;
    }
    let (top, bottom) = (bits_from(dividend, shift), bits_from(divisor, shift));
    // The true quotient lies between top / (bottom + 1) and top / bottom.
    let quotient = top / bottom;
    (quotient * (bottom + 1) <= top).then_some(quotient as u64)
}

pub(super) fn bit_length(limbs: &[u64]) -> usize {
    limbs.last().map_or(0, |top| limbs.len() * 64 - top.leading_zeros() as usize)
}

/// The 128 bits from `start` up.
fn bits_from(limbs: &[u64], start: usize) -> u128 {
    let limb = |index: usize| u128::from(limbs.get(start / 64 + index).copied().unwrap_or(0));
    let offset = start % 64;
    (limb(0) | limb(1) << 64) >> offset | limb(2) << 64 << (64 - offset)
}

/// Applies `step` to each pair of limbs from the lowest up, and gives the last carry.
#[inline(always)]
fn ripple(out: &mut [u64], long: &[u64], short: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> bool {
    let mut carry = false;
    let runs = short.as_chunks::<RUN>().0;
    for ((out, left), right) in out.as_chunks_mut::<RUN>().0.iter_mut().zip(long.as_chunks::<RUN>().0).zip(runs) {
        for index in 0..RUN {
            (out[index], carry) = step(left[index], right[index], carry);
        }
    }
    let mut index = runs.len() * RUN;
    while index < short.len() || (carry && index < long.len()) {
        (out[index], carry) = step(long[index], short.get(index).copied().unwrap_or(0), carry);
        index += 1;
    }
    out[index..long.len()].copy_from_slice(&long[index..]);
    carry
}

// LLVM chains these intrinsics through the carry flag, which it does not do for the portable forms.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn add_with_carry(left: u64, right: u64, carry: bool) -> (u64, bool) {
    let mut sum = 0;
    let carry = std::arch::x86_64::_addcarry_u64(carry.into(), left, right, &mut sum);
    (sum, carry != 0)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn subtract_with_borrow(left: u64, right: u64, borrow: bool) -> (u64, bool) {
    let mut difference = 0;
    let borrow = std::arch::x86_64::_subborrow_u64(borrow.into(), left, right, &mut difference);
    (difference, borrow != 0)
}

#[cfg(not(target_arch = "x86_64"))]
fn add_with_carry(left: u64, right: u64, carry: bool) -> (u64, bool) {
    left.carrying_add(right, carry)
}

#[cfg(not(target_arch = "x86_64"))]
fn subtract_with_borrow(left: u64, right: u64, borrow: bool) -> (u64, bool) {
    left.borrowing_sub(right, borrow)
}
