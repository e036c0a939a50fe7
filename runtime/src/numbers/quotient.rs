//! Where Integers of any size meet Floats.

use std::cmp::Ordering;

use abi::word::{FIXNUM_MAX, FIXNUM_MIN};
use dashu_int::IBig;
use dashu_int::ops::{BitTest, Gcd};

use super::Integer;
use super::float::decompose;
use super::math::math_ldexp;

export!(
    pub(super) fn big_to_float(value: Integer) -> f64 {
        value.as_fixnum().map_or_else(|| value.view().to_f64().value(), |small| small as f64)
    }

    fn big_from_float(value: f64) -> Integer {
        truncate(value).into()
    }

    fn big_float_against(integer: Integer, float: f64) -> f64 {
        if !float.is_finite() {
            return 0.0;
        }
        let fraction = float.fract().partial_cmp(&0.0).unwrap_or(Ordering::Equal);
        match integer.view().cmp(&truncate(float)).then(fraction.reverse()) {
            Ordering::Less => f64::NEG_INFINITY,
            Ordering::Equal => float,
            Ordering::Greater => f64::INFINITY,
        }
    }

    fn big_float_quotient(dividend: Integer, divisor: Integer) -> f64 {
        let exact = |value: Integer| value.as_fixnum().is_some_and(|small| small.unsigned_abs() < 1 << 53);
        if (exact(dividend) && exact(divisor)) || divisor.as_fixnum() == Some(0) {
            return big_to_float(dividend) / big_to_float(divisor);
        }
        float_quotient(&dividend.view(), &divisor.view())
    }

    fn big_over_float(dividend: Integer, divisor: f64) -> f64 {
        let rounded = big_to_float(dividend);
        if rounded.is_finite() || !divisor.is_finite() || divisor == 0.0 {
            return rounded / divisor;
        }
        let (significand, exponent) = decompose(divisor);
        scaled_quotient(&dividend.view(), &significand.into(), -i64::from(exponent))
    }
);

fn truncate(value: f64) -> IBig {
    let (significand, exponent) = decompose(value.trunc());
    let shift = exponent.unsigned_abs() as usize;
    if exponent < 0 { IBig::from(significand) >> shift } else { IBig::from(significand) << shift }
}

/// The divisor is not zero. As in CRuby, the operands are rounded first if the divisor is short.
pub(super) fn float_quotient(dividend: &IBig, divisor: &IBig) -> f64 {
    let common = IBig::from(dividend.gcd(divisor));
    let (dividend, divisor) = (dividend / &common, divisor / &common);
    let rounded = dividend.to_f64().value();
    let is_fixnum = |value: &IBig| i64::try_from(value).is_ok_and(|small| (FIXNUM_MIN..=FIXNUM_MAX).contains(&small));
    let short_divisor = if is_fixnum(&dividend) { divisor.bit_len() <= 53 } else { is_fixnum(&divisor) };
    if dividend.is_zero() || (short_divisor && rounded.is_finite()) {
        rounded / divisor.to_f64().value()
    } else {
        scaled_quotient(&dividend, &divisor, 0)
    }
}

/// The quotient times two to the `exponent`, from as many leading bits of each operand as CRuby takes.
fn scaled_quotient(dividend: &IBig, divisor: &IBig, exponent: i64) -> f64 {
    let leading = |value: &IBig, bits: i64| {
        let excess = value.bit_len() as i64 - bits;
        (if excess < 0 { value << -excess as usize } else { value >> excess as usize }, excess)
    };
    let (top, top_excess) =
        leading(dividend, if dividend.bit_len() > 160 { 160 } else { dividend.bit_len().max(128) as i64 });
    let (bottom, bottom_excess) = leading(divisor, 64);
    let exponent = (exponent + top_excess - bottom_excess).clamp(i32::MIN.into(), i32::MAX.into());
    math_ldexp((top / bottom).to_f64().value(), exponent as i32)
}
