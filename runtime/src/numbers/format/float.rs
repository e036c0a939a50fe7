//! Renders Floats.

use smallvec::SmallVec;

use super::{Formatter, Spec};
use crate::heap::Str;
use crate::numbers::decimal::{Decimal, Precision};
use crate::numbers::float::decompose;
use crate::state::State;

type Body = SmallVec<u8, 64>;

export!(
    fn format_float(formatter: State<Formatter>, out: Str, value: f64) {
        let spec = formatter.spec;
        let sign = spec.sign(value.is_sign_negative() && !value.is_nan());
        if !value.is_finite() {
            return spec.pad(out, &[sign], None, if value.is_nan() { b"NaN" } else { b"Inf" });
        }
        let (value, precision) = (value.abs(), spec.precision.unwrap_or(6));
        let mut body = match spec.conversion.to_ascii_lowercase() {
            b'f' => fixed(spec, &Decimal::new(value, Precision::Decimals(precision)), precision),
            b'e' => scientific(spec, &Decimal::new(value, Precision::Significant(precision + 1)), precision),
            b'g' => general(spec, value, precision.max(1)),
            _ => hexadecimal(spec, value),
        };
        if spec.conversion.is_ascii_uppercase() {
            body.make_ascii_uppercase();
        }
        let prefix: &[u8] = match spec.conversion {
            b'a' => b"0x",
            b'A' => b"0X",
            _ => b"",
        };
        spec.pad(out, &[sign, prefix], Some(b'0'), &body);
    }
);

fn fixed(spec: Spec, decimal: &Decimal, decimals: usize) -> Body {
    around_point(spec, decimal, decimal.point.into(), decimals)
}

fn scientific(spec: Spec, decimal: &Decimal, decimals: usize) -> Body {
    let mut body = around_point(spec, decimal, 1, decimals);
    body.extend(format!("e{:+03}", decimal.point - 1).into_bytes());
    body
}

fn general(spec: Spec, value: f64, significant: usize) -> Body {
    let decimal = Decimal::new(value, Precision::Significant(significant));
    let shown = if spec.alternate { significant } else { decimal.digits.len().max(1) } as i64;
    let point = i64::from(decimal.point);
    if point <= -4 || point > significant as i64 {
        scientific(spec, &decimal, shown as usize - 1)
    } else {
        fixed(spec, &decimal, (shown - point).max(0) as usize)
    }
}

fn around_point(spec: Spec, decimal: &Decimal, point: i64, decimals: usize) -> Body {
    let mut body: Body = ((point - 1).min(0)..point).map(|index| decimal.digit(index)).collect();
    if decimals > 0 || spec.alternate {
        body.push(b'.');
    }
    body.extend((point..point + decimals as i64).map(|index| decimal.digit(index)));
    body
}

fn hexadecimal(spec: Spec, value: f64) -> Body {
    const FRACTION_BITS: usize = f64::MANTISSA_DIGITS as usize - 1;
    let (mut significand, exponent) = decompose(value);
    let mut exponent = if value == 0.0 { 0 } else { exponent + FRACTION_BITS as i32 };
    if let Some(dropped) = spec.precision.and_then(|kept| FRACTION_BITS.checked_sub(kept * 4)) {
        significand = ((significand as f64 / (1_u64 << dropped) as f64).round_ties_even() as i64) << dropped;
        if significand >> FRACTION_BITS > 1 {
            (significand, exponent) = (significand >> 1, exponent + 1);
        }
    }
    let digits = format!("{significand:014x}");
    let decimal = Decimal { digits: SmallVec::from(digits.trim_end_matches('0').as_bytes()), point: 1 };
    let mut body = fixed(spec, &decimal, spec.precision.unwrap_or(decimal.digits.len().saturating_sub(1)));
    body.extend(format!("p{exponent:+}").into_bytes());
    body
}
