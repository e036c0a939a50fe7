//! Rounding to whole numbers and to decimals. Floats take the same inexact steps as in CRuby, whose results
//! are often not the correctly rounded ones.

use std::cmp::Ordering;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign};

use super::Integer;
use super::arithmetic::floored_division;
use super::float::decompose;
use super::math::frexp;
use super::quotient::float_quotient;
use crate::export::Native;
use crate::heap::Str;

/// The prelude passes these by number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    HalfUp,
    HalfEven,
    HalfDown,
    Downward,
    Upward,
    TowardZero,
}

impl Native for Mode {
    type Raw = i64;

    unsafe fn from_raw(raw: i64) -> Mode {
        [Mode::HalfUp, Mode::HalfEven, Mode::HalfDown, Mode::Downward, Mode::Upward, Mode::TowardZero][raw as usize]
    }

    fn into_raw(self) -> i64 {
        self as i64
    }
}

/// With more decimals than this, scaling by a power of ten loses too much.
const MAX_SCALED_DECIMALS: i32 = 14;

export!(
    fn rounding_mode(name: Str) -> i64 {
        let names = [b"up".as_slice(), b"even", b"down"];
        names.iter().position(|known| known.eq_ignore_ascii_case(name.bytes())).map_or(-1, |mode| mode as i64)
    }

    fn big_rounded_quotient(dividend: Integer, divisor: Integer, mode: Mode) -> Integer {
        rounded_quotient(&dividend.view(), &divisor.view(), mode).into()
    }

    fn float_round(value: f64, decimals: i32, mode: Mode) -> f64 {
        if decimals == 0 {
            return round_to_whole(value, mode);
        }
        // Bounds on the decimal exponent, from 3 < log2(10) < 4.
        let exponent = frexp(value).1;
        let (least, most) =
            if exponent > 0 { (exponent / 4, exponent / 3 + 1) } else { (exponent / 3 - 1, exponent / 4) };
        if value == 0.0 || !value.is_finite() || decimals >= f64::DIGITS as i32 + 2 - least {
            return value;
        }
        let away = if value < 0.0 { Mode::Downward } else { Mode::Upward };
        if decimals < -most && mode != away {
            0.0
        } else if decimals > MAX_SCALED_DECIMALS {
            round_exactly(value, decimals as usize, mode)
        } else {
            round_by_scaling(value, 10_u64.pow(decimals as u32) as f64, mode)
        }
    }
);

/// The divisor is positive.
pub(super) fn rounded_quotient(dividend: &IBig, divisor: &IBig, mode: Mode) -> IBig {
    let (floor, remainder) = floored_division(dividend, divisor);
    let negative = dividend.sign() == Sign::Negative;
    let up = !remainder.is_zero()
        && match (mode, (remainder << 1).cmp(divisor)) {
            (Mode::Downward, _) => false,
            (Mode::Upward, _) => true,
            (Mode::TowardZero, _) | (Mode::HalfDown, Ordering::Equal) => negative,
            (Mode::HalfUp, Ordering::Equal) => !negative,
            (Mode::HalfEven, Ordering::Equal) => floor.bit(0),
            (_, order) => order.is_gt(),
        };
    floor + u8::from(up)
}

fn round_to_whole(value: f64, mode: Mode) -> f64 {
    match mode {
        Mode::HalfDown if value.fract().abs() == 0.5 => value.trunc(),
        Mode::HalfUp | Mode::HalfDown => value.round(),
        Mode::HalfEven => value.round_ties_even(),
        Mode::Downward => value.floor(),
        Mode::Upward => value.ceil(),
        Mode::TowardZero => value.trunc(),
    }
}

fn round_exactly(value: f64, decimals: usize, mode: Mode) -> f64 {
    let (significand, exponent) = decompose(value);
    let scale = IBig::from(10).pow(decimals);
    let dividend = (&scale * significand) << exponent.max(0) as usize;
    float_quotient(&rounded_quotient(&dividend, &(IBig::ONE << (-exponent).max(0) as usize), mode), &scale)
}

/// Rounds the scaled value, then corrects for the error of scaling by dividing a neighbour back.
fn round_by_scaling(value: f64, scale: f64, mode: Mode) -> f64 {
    let magnitude = value.abs();
    let nearest = (magnitude * scale).round();
    let units = match mode {
        Mode::HalfUp => (nearest + f64::from((nearest + 0.5) / scale <= magnitude)).copysign(value),
        Mode::HalfDown if (nearest - 0.5) / scale >= magnitude => nearest.copysign(value) - value.signum(),
        Mode::HalfDown => nearest.copysign(value),
        Mode::HalfEven => {
            let fraction = magnitude.fract() * scale;
            let below = magnitude.trunc() * scale + fraction.floor();
            let tie = fraction.fract() == 0.5 || (below + 0.5) / scale <= magnitude;
            let increment = if fraction.fract() > 0.5 { 1.0 } else { f64::from(tie) * (below % 2.0) };
            (magnitude.trunc() * scale + (fraction.floor() + increment)).copysign(value)
        }
        Mode::Downward => {
            let floor = (value * scale).floor();
            if (floor + 1.0) / scale > value { floor } else { floor + 1.0 }
        }
        Mode::Upward => (value * scale).ceil(),
        Mode::TowardZero => {
            return round_by_scaling(value, scale, if value < 0.0 { Mode::Upward } else { Mode::Downward });
        }
    };
    units / scale
}
