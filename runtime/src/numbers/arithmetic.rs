//! Exact arithmetic on Integers of any size.
//!
//! Each operation tries 128-bit arithmetic, then a linear pass over limbs if there is one, then dashu.

use std::cmp::Ordering;

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use super::{Integer, ascii_string, limbs, mix};
use crate::heap::Str;

export!(
    fn big_add(left: Integer, right: Integer) -> Integer {
        narrow(left, right, i128::checked_add).unwrap_or_else(|| signed_sum(left, right, right.is_negative()))
    }

    fn big_sub(left: Integer, right: Integer) -> Integer {
        narrow(left, right, i128::checked_sub).unwrap_or_else(|| signed_sum(left, right, !right.is_negative()))
    }

    fn big_mul(left: Integer, right: Integer) -> Integer {
        let negative = left.is_negative() != right.is_negative();
        with_magnitudes(left, right, |first, second| match (first, second) {
            (long, &[factor]) | (&[factor], long) => {
                Integer::build(negative, long.len() + 1, |out| limbs::scale(out, long, factor))
            }
            _ => (&*left.view() * &*right.view()).into(),
        })
    }

    fn big_div(left: Integer, right: Integer) -> Integer {
        let floored = |a: i128, b: i128| Some(a / b - i128::from((a < 0) != (b < 0) && a % b != 0));
        narrow(left, right, floored)
            .or_else(|| short_quotient(left, right))
            .unwrap_or_else(|| floored_division(&left.view(), &right.view()).0.into())
    }

    fn big_mod(left: Integer, right: Integer) -> Integer {
        let floored = |a: i128, b: i128| Some(if (a < 0) != (b < 0) { (a % b + b) % b } else { a % b });
        narrow(left, right, floored).unwrap_or_else(|| floored_remainder(&left.view(), &right.view()).into())
    }

    fn big_multiply_modulo(left: Integer, right: Integer, addend: Integer, modulus: Integer) -> Integer {
        match [left, right, addend, modulus]
            .map(|operand| operand.as_i128().and_then(|value| u64::try_from(value).ok()))
        {
            [Some(left), Some(right), Some(addend), Some(modulus)] => {
                let sum = u128::from(left) * u128::from(right) + u128::from(addend);
                ((sum % u128::from(modulus)) as i128).into()
            }
            _ => big_mod(big_add(big_mul(left, right), addend), modulus),
        }
    }

    fn big_low_bits(value: Integer) -> i64 {
        value.low_bits() as i64
    }

    fn big_from_unsigned(bits: i64) -> Integer {
        i128::from(bits as u64).into()
    }

    fn big_and(left: Integer, right: Integer) -> Integer {
        narrow(left, right, |a, b| Some(a & b)).unwrap_or_else(|| match right.as_i128().map(u64::try_from) {
            Some(Ok(mask)) => i128::from(left.low_bits() & mask).into(),
            _ => (&*left.view() & &*right.view()).into(),
        })
    }

    fn big_or(left: Integer, right: Integer) -> Integer {
        narrow(left, right, |a, b| Some(a | b)).unwrap_or_else(|| (&*left.view() | &*right.view()).into())
    }

    fn big_xor(left: Integer, right: Integer) -> Integer {
        narrow(left, right, |a, b| Some(a ^ b)).unwrap_or_else(|| (&*left.view() ^ &*right.view()).into())
    }

    fn big_shl(value: Integer, count: Integer) -> Integer {
        let count = count.low_bits() as usize;
        match value.as_i128() {
            Some(narrow) if count < 128 && narrow << count >> count == narrow => (narrow << count).into(),
            _ => (&*value.view() << count).into(),
        }
    }

    fn big_shr(value: Integer, count: Integer) -> Integer {
        let count = count.low_bits() as usize;
        match value.as_i128() {
            Some(narrow) => (narrow >> count.min(127)).into(),
            None => (&*value.view() >> count).into(),
        }
    }

    fn big_compare(left: Integer, right: Integer) -> i64 {
        let order = match (left.is_negative(), right.is_negative()) {
            (false, false) => with_magnitudes(left, right, limbs::compare),
            (true, true) => with_magnitudes(right, left, limbs::compare),
            (left, right) => right.cmp(&left),
        };
        order as i64
    }

    fn big_power(base: Integer, exponent: usize) -> Integer {
        let narrow = base.as_i128().zip(u32::try_from(exponent).ok()).and_then(|(base, count)| base.checked_pow(count));
        narrow.map_or_else(|| base.view().pow(exponent).into(), Integer::from)
    }

    fn big_modular_power(base: Integer, exponent: Integer, modulus: Integer) -> Integer {
        if let (Some(base), Some(exponent), Some(modulus @ 1..=0xffff_ffff)) =
            (base.as_fixnum(), exponent.as_fixnum(), modulus.as_fixnum())
        {
            return i128::from(small_modular_power(base.rem_euclid(modulus) as u64, exponent, modulus as u64)).into();
        }
        let ring = ConstDivisor::new(magnitude(modulus));
        let power = ring.reduce(base.view().clone()).pow(&magnitude(exponent)).residue();
        floored_remainder(&power.into(), &modulus.view()).into()
    }

    fn big_gcd(left: Integer, right: Integer) -> Integer {
        match (left.as_fixnum(), right.as_fixnum()) {
            (Some(0), Some(0)) => left,
            (Some(a), Some(b)) => i128::from(a.unsigned_abs().gcd(b.unsigned_abs())).into(),
            _ => (&*left.view()).gcd(&*right.view()).into(),
        }
    }

    fn big_sqrt(value: Integer) -> Integer {
        value.as_fixnum().map_or_else(|| value.view().sqrt().into(), |small| i128::from(small.isqrt()).into())
    }

    fn big_bit_length(value: Integer) -> usize {
        match value.as_fixnum() {
            Some(small) => 64 - (small ^ (small >> 63)).leading_zeros() as usize,
            None if value.is_negative() => (!&*value.view()).bit_len(),
            None => value.with_limbs(limbs::bit_length),
        }
    }

    fn big_hash(value: Integer) -> i64 {
        value.with_limbs(|limbs| limbs.iter().fold(value.is_negative().into(), |hash, limb| mix(hash as u64 ^ limb)))
    }

    fn big_text(value: Integer, base: u8) -> Str {
        match value.as_fixnum() {
            Some(small) if base == 10 => ascii_string(itoa::Buffer::new().format(small)),
            _ => ascii_string(&value.view().in_radix(base).to_string()),
        }
    }
);

/// The modulus fits 32 bits, so products fit 64. Barrett's reduction saves a division at each step.
fn small_modular_power(mut square: u64, mut exponent: i64, modulus: u64) -> u64 {
    let reciprocal = u128::from(u64::MAX / modulus);
    let reduce = |value: u64| {
        let rest = value - ((u128::from(value) * reciprocal) >> 64) as u64 * modulus;
        if rest >= modulus { rest - modulus } else { rest }
    };
    let mut power = reduce(1);
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = reduce(power * square);
        }
        square = reduce(square * square);
        exponent >>= 1;
    }
    power
}

#[inline]
fn narrow(left: Integer, right: Integer, operation: impl FnOnce(i128, i128) -> Option<i128>) -> Option<Integer> {
    operation(left.as_i128()?, right.as_i128()?).map(Integer::from)
}

#[inline]
fn with_magnitudes<T>(left: Integer, right: Integer, read: impl FnOnce(&[u64], &[u64]) -> T) -> T {
    left.with_limbs(|first| right.with_limbs(|second| read(first, second)))
}

/// `left` plus the magnitude of `right` with the given sign.
fn signed_sum(left: Integer, right: Integer, right_negative: bool) -> Integer {
    with_magnitudes(left, right, |first, second| {
        let (larger, smaller, negative) = match limbs::compare(first, second) {
            Ordering::Less => (second, first, right_negative),
            _ => (first, second, left.is_negative()),
        };
        if left.is_negative() == right_negative {
            Integer::build(negative, larger.len() + 1, |out| limbs::add(out, larger, smaller))
        } else {
            Integer::build(negative, larger.len(), |out| limbs::subtract(out, larger, smaller))
        }
    })
}

fn short_quotient(left: Integer, right: Integer) -> Option<Integer> {
    if left.is_negative() != right.is_negative() {
        return None;
    }
    with_magnitudes(left, right, limbs::short_quotient).map(|quotient| i128::from(quotient).into())
}

pub(super) fn magnitude(value: Integer) -> UBig {
    (&*value.view()).unsigned_abs()
}

pub(super) fn floored_division(dividend: &IBig, divisor: &IBig) -> (IBig, IBig) {
    let (quotient, remainder) = dashu_int::ops::DivRem::div_rem(dividend, divisor);
    if overshoots(&remainder, divisor.sign()) { (quotient - 1, remainder + divisor) } else { (quotient, remainder) }
}

fn floored_remainder(dividend: &IBig, divisor: &IBig) -> IBig {
    let remainder = dividend % divisor;
    if overshoots(&remainder, divisor.sign()) { remainder + divisor } else { remainder }
}

/// Whether the truncated quotient that left this remainder is above the floored one.
fn overshoots(remainder: &IBig, divisor: Sign) -> bool {
    !remainder.is_zero() && remainder.sign() != divisor
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs of zero and all-one limbs exercise the carries.
    fn operand(random: &mut fastrand::Rng) -> IBig {
        let length = [random.usize(0..4), random.usize(0..20)][random.usize(0..2)];
        let limb = |_| [0, 1, 1 << 62, 1 << 63, u64::MAX, random.u64(..), random.u64(..)][random.usize(0..7)];
        let limbs: Vec<u64> = (0..length).map(limb).collect();
        IBig::from_parts(Sign::from(random.bool()), UBig::from_words(&limbs))
    }

    #[track_caller]
    fn assert_is(actual: Integer, expected: IBig) {
        assert_eq!(*actual.view(), expected);
        let fits = i64::try_from(&expected).is_ok_and(|value| value << 1 >> 1 == value);
        assert_eq!(actual.as_fixnum().is_some(), fits, "{expected} is not normalised");
    }

    #[test]
    fn shortcuts_agree_with_dashu() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..30_000 {
            let (a, b, count) = (operand(&mut random), operand(&mut random), random.usize(0..200));
            let (left, right) = (Integer::from(a.clone()), Integer::from(b.clone()));
            assert_is(big_add(left, right), &a + &b);
            assert_is(big_sub(left, right), &a - &b);
            assert_is(big_mul(left, right), &a * &b);
            assert_is(big_and(left, right), &a & &b);
            assert_is(big_shl(left, (count as i128).into()), &a << count);
            assert_is(big_shr(left, (count as i128).into()), &a >> count);
            assert_eq!(big_compare(left, right), a.cmp(&b) as i64);
            if !b.is_zero() {
                let (quotient, remainder) = floored_division(&a, &b);
                assert_is(big_div(left, right), quotient);
                assert_is(big_mod(left, right), remainder);
                assert_is(big_div((&b * count).into(), right), count.into());
            }
        }
    }
}
