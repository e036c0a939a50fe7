//! Values to bytes.

use abi::object::encoding;
use dashu_int::ops::BitTest;

use super::template::{Count, Directive};
use super::{Cursor, Failure, Request, encode_utf8, transfer};
use crate::heap::Str;
use crate::numbers::Integer;
use crate::state::State;

export!(
    fn pack_next(state: State<Cursor>, template: Str, out: Str, values_left: i64) -> i64 {
        let mut cursor = state;
        let outcome = next(&mut cursor, template.bytes(), out, values_left.max(0) as usize);
        cursor.report(outcome)
    }

    fn pack_integer(state: State<Cursor>, out: Str, value: Integer) {
        let mut cursor = state;
        match cursor.directive.letter {
            b'U' => cursor.failure = append_character(out, value).err(),
            b'w' => cursor.failure = append_compressed(out, value).err(),
            _ => append_bits(cursor.directive, out, value.low_bits()),
        }
    }

    fn pack_float(cursor: State<Cursor>, out: Str, value: f64) {
        let bits = match cursor.directive.size {
            4 if value.is_nan() => f32::NAN.to_bits().into(),
            4 if value.abs() > f32::MAX.into() => f32::INFINITY.copysign(value as f32).to_bits().into(),
            4 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        append_bits(cursor.directive, out, bits);
    }

    fn pack_pointer(state: State<Cursor>, out: Str, string: Str) -> usize {
        let mut cursor = state;
        let (expected, given, address) = (cursor.directive.count_or(1), string.len(), string.data() as usize);
        if cursor.directive.letter == b'P' && given < expected {
            cursor.failure = Some(Failure::ShortBuffer { expected, given });
        } else {
            append_bits(cursor.directive, out, address as u64);
        }
        address
    }

    fn pack_string(cursor: State<Cursor>, out: Str, string: Str) {
        let (directive, bytes) = (cursor.directive, string.bytes());
        match directive.letter {
            b'a' | b'A' | b'Z' => {
                let length = directive.count_or(bytes.len() + usize::from(directive.letter == b'Z'));
                let end = out.len() + length;
                out.append(&bytes[..length.min(bytes.len())]);
                out.resize(end, if directive.letter == b'A' { b' ' } else { 0 });
            }
            b'm' => out.append(&transfer::encode_base64(bytes, directive.count_or(1))),
            b'u' => out.append(&transfer::encode_uu(bytes, directive.count_or(0))),
            b'M' => out.append(&transfer::encode_quoted(bytes, directive.count_or(1))),
            _ => append_digits(directive, out, bytes),
        }
    }
);

#[inline]
fn next(cursor: &mut Cursor, template: &[u8], out: Str, values_left: usize) -> Result<Request, Failure> {
    if let Some(failure) = cursor.failure {
        return Err(failure);
    }
    while cursor.repeats == 0 {
        if !cursor.advance(template)? {
            if cursor.encoding != encoding::BINARY {
                out.set_encoding(cursor.encoding);
                out.set_content(abi::object::content::UNKNOWN);
            }
            return Ok(Request::Done);
        }
        cursor.repeats = begin(cursor, out, values_left)?;
    }
    if values_left == 0 {
        return Err(Failure::Argument("too few arguments"));
    }
    cursor.repeats -= 1;
    Ok(match cursor.directive.letter {
        b'a' | b'A' | b'Z' | b'b' | b'B' | b'h' | b'H' => Request::Optional,
        b'm' | b'u' => Request::String,
        b'M' => Request::Text,
        _ if cursor.directive.is_pointer() => Request::Pointer,
        _ if cursor.directive.is_float() => Request::Float,
        _ => Request::Integer,
    })
}

/// Starts on a new directive, and gives how many values it takes.
fn begin(cursor: &mut Cursor, out: Str, values_left: usize) -> Result<usize, Failure> {
    let directive = cursor.directive;
    cursor.encoding = match directive.letter {
        b'U' if cursor.encoding != encoding::BINARY => encoding::UTF_8,
        b'm' | b'M' | b'u' => cursor.encoding,
        _ => encoding::BINARY,
    };
    let length = match directive.letter {
        b'a' | b'A' | b'Z' | b'b' | b'B' | b'h' | b'H' | b'm' | b'M' | b'u' | b'P' => return Ok(1),
        letter if directive.size > 0 || matches!(letter, b'U' | b'w') => return Ok(directive.count_or(values_left)),
        b'x' => out.len() + directive.count_or(0),
        b'X' => out.len().checked_sub(directive.count_or(0)).ok_or(Failure::Outside(b'X'))?,
        b'@' => directive.count_or(0),
        letter => return Err(Failure::UnknownDirective("pack", letter)),
    };
    out.resize(length, 0);
    Ok(0)
}

#[inline]
fn append_bits(directive: Directive, out: Str, bits: u64) {
    match directive.size {
        1 => out.append(&[bits as u8]),
        size if directive.big_endian => out.append(&bits.to_be_bytes()[8 - size..]),
        size => out.append(&bits.to_le_bytes()[..size]),
    }
}

fn append_character(out: Str, value: Integer) -> Result<(), Failure> {
    let code = value.as_i128().and_then(|code| i64::try_from(code).ok());
    match code.ok_or(Failure::Range("bignum too big to convert into 'long'"))? {
        code @ 0..=0x7fff_ffff => out.append(&encode_utf8(code as u32)),
        _ => return Err(Failure::Range("pack(U): value out of range")),
    }
    Ok(())
}

/// Seven bits to a byte from the highest down, with the top bit set in all but the last.
fn append_compressed(out: Str, value: Integer) -> Result<(), Failure> {
    if value.is_negative() {
        return Err(Failure::Argument("can't compress negative numbers"));
    }
    let value = value.view();
    for group in (0..value.bit_len().div_ceil(7).max(1)).rev() {
        let bits = (0..7).fold(0, |bits, bit| bits | u8::from(value.bit(group * 7 + bit)) << bit);
        out.append(&[bits | u8::from(group > 0) << 7]);
    }
    Ok(())
}

/// Packs a string of binary or hexadecimal digits.
fn append_digits(directive: Directive, out: Str, digits: &[u8]) {
    let binary = matches!(directive.letter, b'b' | b'B');
    let (width, wanted) = (if binary { 1 } else { 4 }, directive.count_or(digits.len()));
    let value = |digit: u8| match binary {
        true => digit & 1,
        false if digit.is_ascii_alphabetic() => ((digit & 15) + 9) & 15,
        false => digit & 15,
    };
    for chunk in digits[..wanted.min(digits.len())].chunks(8 / width) {
        let place =
            |index: usize| if directive.letter.is_ascii_lowercase() { index * width } else { 8 - (index + 1) * width };
        out.append(&[chunk.iter().enumerate().fold(0, |byte, (index, &digit)| byte | value(digit) << place(index))]);
    }
    // CRuby pads by a byte for every two missing digits, even binary ones.
    if directive.count != Count::Star && wanted > digits.len() {
        let missing =
            if binary { (wanted - digits.len()).div_ceil(2) } else { wanted.div_ceil(2) - digits.len().div_ceil(2) };
        out.resize(out.len() + missing, 0);
    }
}
