//! Floats: printing, hashing, floored division and stepping.

use super::decimal::Decimal;
use super::math::{frexp, math_ldexp};
use super::{ascii_string, mix};
use crate::heap::Str;

export!(
    fn float_text(value: f64) -> Str {
        let magnitude = value.abs();
        if value.is_nan() {
            ascii_string("NaN")
        } else if value.is_infinite() {
            ascii_string(if value < 0.0 { "-Infinity" } else { "Infinity" })
        } else if (1e-4..1e15).contains(&magnitude) || value == 0.0 || (magnitude > 1.0 && value.fract() != 0.0) {
            ascii_string(zmij::Buffer::new().format_finite(value))
        } else {
            ascii_string(&with_exponent(value))
        }
    }

    fn float_hash(value: f64) -> i64 {
        // The sum turns -0.0 into 0.0, to which it is `eql?`.
        mix((value + 0.0).to_bits())
    }

    fn float_exponent(value: f64) -> i32 {
        frexp(value).1
    }

    fn float_modulo(dividend: f64, divisor: f64) -> f64 {
        let remainder = dividend % divisor;
        if divisor * remainder < 0.0 { remainder + divisor } else { remainder }
    }

    fn float_floored_quotient(dividend: f64, divisor: f64) -> f64 {
        if dividend.is_infinite() && divisor.is_finite() {
            return dividend;
        }
        let remainder = dividend % divisor;
        ((dividend - remainder) / divisor).round() - f64::from(divisor * remainder < 0.0)
    }

    fn float_step_count(start: f64, limit: f64, step: f64, exclusive: bool) -> f64 {
        if step == 0.0 {
            return f64::INFINITY;
        }
        if step.is_infinite() {
            return f64::from(if step > 0.0 { start <= limit } else { start >= limit });
        }
        let steps = (limit - start) / step;
        if steps < 0.0 || (exclusive && steps == 0.0) {
            return 0.0;
        }
        let error = ((start.abs() + limit.abs() + (limit - start).abs()) / step.abs() * f64::EPSILON).min(0.5);
        let last = match exclusive {
            true if steps < 1.0 => 0.0,
            true => (steps - error).floor(),
            false => (steps + error).floor(),
        };
        // The estimate may be one short.
        let next = (last + 1.0) * step + start;
        let within = (start < limit && next < limit) || (start > limit && next > limit);
        last + 1.0 + f64::from(within || (!exclusive && start != limit && next == limit))
    }
);

/// A finite value as a significand times two to an exponent.
pub(super) fn decompose(value: f64) -> (i64, i32) {
    const BITS: i32 = f64::MANTISSA_DIGITS as i32;
    let (fraction, exponent) = frexp(value);
    (math_ldexp(fraction, BITS) as i64, exponent - BITS)
}

/// The shortest digits that read back as a value that is not zero, in the form `1.0e+15`.
fn with_exponent(value: f64) -> String {
    let Decimal { digits, point } = Decimal::parse(zmij::Buffer::new().format_finite(value.abs()));
    let digits = String::from_utf8_lossy(&digits);
    let (first, rest) = digits.split_at(1);
    format!("{}{first}.{rest:0<1}e{:+03}", if value < 0.0 { "-" } else { "" }, point - 1)
}
