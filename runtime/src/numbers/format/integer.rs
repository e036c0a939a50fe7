//! Renders Integers, and fractions exactly.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::{Formatter, Spec};
use crate::heap::Str;
use crate::numbers::Integer;
use crate::numbers::arithmetic::magnitude;
use crate::numbers::rounding::{Mode, rounded_quotient};
use crate::state::State;

export!(
    fn format_integer(formatter: State<Formatter>, out: Str, value: Integer) {
        let spec = formatter.spec;
        match (value.as_fixnum(), spec.conversion, spec.precision) {
            (Some(small), b'd' | b'i' | b'u', None) => {
                let mut buffer = itoa::Buffer::new();
                spec.pad(out, &[spec.sign(small < 0)], Some(b'0'), buffer.format(small.unsigned_abs()).as_bytes());
            }
            _ => render(spec, out, value),
        }
    }

    fn format_fraction(formatter: State<Formatter>, out: Str, numerator: Integer, denominator: Integer) {
        let spec = formatter.spec;
        let decimals = spec.precision.unwrap_or(6);
        let scaled = IBig::from(magnitude(numerator) * UBig::from(10_u8).pow(decimals));
        let mut digits = rounded_quotient(&scaled, &denominator.view(), Mode::HalfUp).to_string();
        digits.insert_str(0, &"0".repeat((decimals + 1).saturating_sub(digits.len())));
        if decimals > 0 {
            digits.insert(digits.len() - decimals, '.');
        }
        spec.pad(out, &[spec.sign(numerator.is_negative())], Some(b'0'), digits.as_bytes());
    }
);

fn render(spec: Spec, out: Str, value: Integer) {
    let (radix, prefix): (u8, &[u8]) = match spec.conversion {
        b'o' => (8, b"0"),
        b'x' => (16, b"0x"),
        b'X' => (16, b"0X"),
        b'b' => (2, b"0b"),
        b'B' => (2, b"0B"),
        _ => (10, b""),
    };
    // Without a sign to show, a negative number appears in two's complement after two dots.
    let complement = value.is_negative() && radix != 10 && !spec.plus && !spec.space;
    let mut digits =
        if complement { complement_digits(&value.view(), radix) } else { digits(&magnitude(value), radix) };
    if spec.conversion == b'X' {
        digits.make_ascii_uppercase();
    }
    let (dots, filler): (&[u8], u8) = if complement { (b"..", digits[0]) } else { (b"", b'0') };

    let zero = digits == b"0";
    if zero && spec.precision == Some(0) && !(spec.alternate && radix == 8) {
        digits.clear();
    }
    let missing = spec.precision.unwrap_or(0).saturating_sub(dots.len() + digits.len());
    digits.splice(..0, std::iter::repeat_n(filler, missing));
    let prefixed = spec.alternate && !zero && !(radix == 8 && (complement || missing > 0));

    let lead = [spec.sign(value.is_negative() && !complement), if prefixed { prefix } else { b"" }, dots];
    spec.pad(out, &lead, spec.precision.is_none().then_some(filler), &digits);
}

fn digits(value: &UBig, radix: u8) -> Vec<u8> {
    value.in_radix(radix).to_string().into_bytes()
}

/// The digits of a negative value, starting with one of the endless run of the highest digit.
fn complement_digits(value: &IBig, radix: u8) -> Vec<u8> {
    let bits = radix.ilog2() as usize;
    let count = (!value).bit_len().div_ceil(bits) + 1;
    digits(&(value + (IBig::ONE << (count * bits))).into_parts().1, radix)
}
