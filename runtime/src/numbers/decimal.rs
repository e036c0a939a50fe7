//! The decimal digits of a Float, to a given precision.
//!
//! CRuby does not always round these correctly. Up to 14 digits it generates them in floating point, and
//! takes anything within that method's error of a half for a tie, so that 2.675 becomes 2.68 although it
//! is stored as 2.67499... To agree, this takes the same steps and estimates the error the same way.

use smallvec::SmallVec;

use super::math::frexp;

const MAX_QUICK_DIGITS: i32 = 14;
/// The last power of ten that a Float holds exactly.
const MAX_EXACT_POWER: i32 = 22;
/// No Float has more decimals, or more significant digits.
const MAX_DECIMALS: usize = 1100;

#[derive(Clone, Copy)]
pub(super) enum Precision {
    Significant(usize),
    Decimals(usize),
}

/// The value `0.digits` times ten to the `point`. Zeros at the end may be left out.
#[derive(PartialEq)]
pub(super) struct Decimal {
    pub(super) digits: SmallVec<u8, 24>,
    pub(super) point: i32,
}

impl Decimal {
    /// `value` is finite and not negative.
    pub(super) fn new(value: f64, precision: Precision) -> Decimal {
        if value == 0.0 {
            return Decimal { digits: SmallVec::new(), point: 1 };
        }
        Decimal::quick(value, precision).unwrap_or_else(|| Decimal::exact(value, precision))
    }

    /// The digit at `index`, where the first is at 0 and there are zeros on both sides.
    pub(super) fn digit(&self, index: i64) -> u8 {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index).copied()).unwrap_or(b'0')
    }

    fn quick(value: f64, precision: Precision) -> Option<Decimal> {
        let mut exponent = estimate_exponent(value);
        let mut count = match precision {
            Precision::Significant(count) => count.min(MAX_DECIMALS) as i32,
            Precision::Decimals(count) => count.min(MAX_DECIMALS) as i32 + exponent + 1,
        };
        if count > MAX_QUICK_DIGITS {
            return None;
        }
        let (mut rest, mut roundings) = scale_down(value, exponent);
        if rest < 1.0 {
            (rest, roundings, exponent) = (rest * 10.0, roundings + 1.0, exponent - 1);
            count -= i32::from(matches!(precision, Precision::Decimals(_)));
        }
        if count < 1 {
            return None;
        }
        let error = (roundings * rest + 7.0) * f64::EPSILON * power_of_ten(count - 1);
        let mut number = 0;
        for place in 0..count {
            rest *= if place == 0 { 1.0 } else { 10.0 };
            number = number * 10 + rest as u64;
            rest -= f64::from(rest as u8);
        }
        let tie = (0.5 - error..=0.5 + error).contains(&rest);
        let tie_at_zero = tie && number % 10 == 0;
        number += if tie { number % 2 } else { u64::from(rest > 0.5) };
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(number);
        let mut decimal = Decimal::trimmed(digits, exponent + 1 + digits.len() as i32 - count);
        // After some ties CRuby leaves the zeros at the end, and `%g` shows them.
        if tie_at_zero && ((value.fract() == 0.0 && value < 1e15) || Decimal::exact(value, precision) != decimal) {
            decimal.digits = SmallVec::from(digits.as_bytes());
        }
        Some(decimal)
    }

    fn exact(value: f64, precision: Precision) -> Decimal {
        let text = match precision {
            Precision::Significant(count) => format!("{value:.*e}", count.min(MAX_DECIMALS) - 1),
            Precision::Decimals(count) => format!("{value:.*}e0", count.min(MAX_DECIMALS)),
        };
        Decimal::parse(&text)
    }

    /// Reads digits with an optional point and an optional exponent.
    pub(super) fn parse(text: &str) -> Decimal {
        let (mantissa, exponent) =
            text.split_once('e').map_or((text, 0), |(head, tail)| (head, tail.parse().unwrap_or(0)));
        let digits = mantissa.replace('.', "");
        let significant = digits.trim_start_matches('0');
        let whole = mantissa.find('.').unwrap_or(mantissa.len());
        Decimal::trimmed(significant, exponent + whole as i32 - (digits.len() - significant.len()) as i32)
    }

    fn trimmed(digits: &str, point: i32) -> Decimal {
        Decimal { digits: SmallVec::from(digits.trim_end_matches('0').as_bytes()), point }
    }
}

/// The floor of the decimal logarithm or one more, from its tangent at 1.5 (Gay, 1990).
fn estimate_exponent(value: f64) -> i32 {
    #[expect(clippy::approx_constant, reason = "the estimate must round as CRuby's does")]
    const LOG_2: f64 = 0.301029995663981;
    let (fraction, exponent) = frexp(value);
    let logarithm = (fraction * 2.0 - 1.5) * 0.289529654602168 + 0.1760912590558 + f64::from(exponent - 1) * LOG_2;
    let estimate = logarithm.floor() as i32;
    estimate - i32::from((0..=MAX_EXACT_POWER).contains(&estimate) && value < power_of_ten(estimate))
}

/// Divides by ten to the `exponent`, and counts the roundings to allow for.
fn scale_down(value: f64, exponent: i32) -> (f64, f64) {
    let size = exponent.abs();
    let factors = [1e16, 1e32, 1e64, 1e128, 1e256].into_iter().enumerate();
    let factors = factors.filter(|(bit, _)| size >> 4 >> bit & 1 == 1).map(|(_, factor)| factor);
    let scaled = match exponent {
        ..=0 => factors.fold(value * power_of_ten(size % 16), |scaled, factor| scaled * factor),
        1..256 => value / factors.fold(power_of_ten(size % 16), |divisor, factor| divisor * factor),
        256.. => scale_down(value / 1e256, exponent - 256).0,
    };
    (scaled, f64::from(2 + (size >> 4).count_ones()))
}

/// Exact up to [`MAX_EXACT_POWER`].
fn power_of_ten(exponent: i32) -> f64 {
    (0..exponent).fold(1.0, |power, _| power * 10.0)
}
