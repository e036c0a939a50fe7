//! Bytes to values. [`unpack_next`] finds and checks a value's bytes, so that reading them cannot fail.

use abi::object::encoding;
use abi::word::{FLOAT_NIL, FLOAT_UNSET};
use dashu_int::UBig;

use super::template::{Count, Directive};
use super::{Cursor, Failure, Request, transfer, utf8_length};
use crate::heap::Str;
use crate::numbers::Integer;
use crate::state::State;

export!(
    fn unpack_next(state: State<Cursor>, template: Str, data: Str) -> i64 {
        let mut cursor = state;
        let outcome = next(&mut cursor, template.bytes(), data.bytes());
        cursor.report(outcome)
    }

    fn unpack_integer(cursor: State<Cursor>, data: Str) -> Integer {
        let (directive, bytes) = (cursor.directive, &data.bytes()[cursor.start..cursor.end]);
        let unused = 64 - 8 * directive.size;
        match directive.letter {
            b'U' => i128::from(code_point(bytes)).into(),
            b'w' => bytes.iter().fold(UBig::ZERO, |value, byte| value << 7 | UBig::from(byte & 0x7f)).into(),
            _ if directive.is_signed() => i128::from((bits(directive, bytes) << unused) as i64 >> unused).into(),
            _ => i128::from(bits(directive, bytes)).into(),
        }
    }

    fn unpack_float(cursor: State<Cursor>, data: Str) -> f64 {
        match bits(cursor.directive, &data.bytes()[cursor.start..cursor.end]) {
            bits if cursor.directive.size == 4 => f32::from_bits(bits as u32).into(),
            FLOAT_NIL | FLOAT_UNSET => f64::NAN,
            bits => f64::from_bits(bits),
        }
    }

    fn unpack_pointee(cursor: State<Cursor>, data: Str, string: Str) -> Str {
        let length = cursor.directive.count_or(data.len() - cursor.start);
        let is_cut = cursor.directive.letter == b'P' && length < string.len();
        if is_cut { Str::new(&string.bytes()[..length], encoding::BINARY) } else { string }
    }

    fn unpack_string(state: State<Cursor>, data: Str) -> Str {
        let mut cursor = state;
        let (directive, bytes) = (cursor.directive, &data.bytes()[cursor.start..cursor.end]);
        let binary = |bytes: &[u8]| Str::new(bytes, encoding::BINARY);
        match directive.letter {
            b'a' => binary(bytes),
            b'A' => binary(&bytes[..bytes.iter().rposition(|byte| !b" \0".contains(byte)).map_or(0, |last| last + 1)]),
            b'Z' => binary(&bytes[..bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len())]),
            b'm' | b'u' | b'M' => {
                let (decoded, used) = match directive.letter {
                    b'm' if directive.count == Count::Exactly(0) => (transfer::decode_base64(bytes).0, bytes.len()),
                    b'm' => transfer::decode_base64(bytes),
                    b'u' => transfer::decode_uu(bytes),
                    _ => transfer::decode_quoted(bytes),
                };
                cursor.end = cursor.start + used;
                binary(&decoded)
            }
            _ => Str::new(&digits(directive, bytes), encoding::US_ASCII),
        }
    }
);

#[inline]
fn next(cursor: &mut Cursor, template: &[u8], data: &[u8]) -> Result<Request, Failure> {
    loop {
        // A block may have shortened the data.
        cursor.start = cursor.end.min(data.len());
        cursor.end = cursor.start;
        let rest = &data[cursor.start..];
        if cursor.repeats > 0 {
            cursor.repeats -= 1;
            if let Some((request, length)) = measure(cursor.directive, rest)? {
                cursor.end += length;
                return Ok(request);
            }
            (cursor.repeats, cursor.end) = (0, data.len());
        }
        if !cursor.advance(template)? {
            return Ok(Request::Done);
        }
        cursor.repeats = begin(cursor, data.len())?;
    }
}

/// Starts on a new directive, and gives the most values that it can yield.
fn begin(cursor: &mut Cursor, length: usize) -> Result<usize, Failure> {
    let (directive, rest) = (cursor.directive, length - cursor.end);
    let target = match directive.letter {
        b'a' | b'A' | b'Z' | b'b' | b'B' | b'h' | b'H' | b'm' | b'M' | b'u' => return Ok(1),
        b'U' | b'w' => return Ok(directive.count_or(rest)),
        b'P' => return Ok(usize::from(rest >= directive.size)),
        b'p' => return Ok(directive.count_or(rest).min(rest / directive.size)),
        _ if directive.size > 0 => return Ok(directive.count_or(rest / directive.size)),
        b'x' => cursor.end.checked_add(directive.count_or(rest)),
        b'X' => cursor.end.checked_sub(directive.count_or(rest)),
        b'@' if directive.count == Count::Omitted => Some(0),
        b'@' => Some(directive.count_or(rest)),
        letter => return Err(Failure::UnknownDirective("unpack", letter)),
    };
    cursor.end = target.filter(|&target| target <= length).ok_or(Failure::Outside(directive.letter))?;
    Ok(0)
}

/// The kind and length of the value that starts `rest`, or nothing if the data runs out first.
#[inline]
fn measure(directive: Directive, rest: &[u8]) -> Result<Option<(Request, usize)>, Failure> {
    let length = match directive.letter {
        _ if directive.size > rest.len() => return Ok(Some((Request::Optional, 0))),
        _ if directive.is_float() => return Ok(Some((Request::Float, directive.size))),
        _ if directive.is_pointer() => return Ok(Some((Request::Pointer, directive.size))),
        _ if directive.size > 0 => return Ok(Some((Request::Integer, directive.size))),
        b'U' if rest.is_empty() => return Ok(None),
        b'U' => return Ok(Some((Request::Integer, character_length(rest)?))),
        b'w' => return Ok(rest.iter().position(|&byte| byte < 0x80).map(|last| (Request::Integer, last + 1))),
        b'Z' if directive.count == Count::Star => {
            rest.iter().position(|&byte| byte == 0).map_or(rest.len(), |nul| nul + 1)
        }
        b'a' | b'A' | b'Z' => directive.count_or(rest.len()),
        b'b' | b'B' => directive.count_or(usize::MAX).div_ceil(8),
        b'h' | b'H' => directive.count_or(usize::MAX).div_ceil(2),
        b'm' if directive.count == Count::Exactly(0) && !transfer::is_strict_base64(rest) => {
            return Err(Failure::Argument("invalid base64"));
        }
        _ => rest.len(),
    };
    Ok(Some((Request::String, length.min(rest.len()))))
}

fn character_length(bytes: &[u8]) -> Result<usize, Failure> {
    const MALFORMED: Failure = Failure::Argument("malformed UTF-8 character");
    let length = match bytes[0].leading_ones() as usize {
        0 => return Ok(1),
        length @ 2..=6 => length,
        _ => return Err(MALFORMED),
    };
    let character =
        bytes.get(..length).ok_or(Failure::ShortCharacter { expected: length as u8, given: bytes.len() as u8 })?;
    if character[1..].iter().any(|byte| byte & 0xc0 != 0x80) {
        return Err(MALFORMED);
    }
    if utf8_length(code_point(character)) < length {
        Err(Failure::Argument("redundant UTF-8 sequence"))
    } else {
        Ok(length)
    }
}

fn code_point(character: &[u8]) -> u32 {
    let lead = character[0] & (0x7f >> character[0].leading_ones());
    character[1..].iter().fold(lead.into(), |code, byte| code << 6 | u32::from(byte & 0x3f))
}

#[inline]
fn bits(directive: Directive, bytes: &[u8]) -> u64 {
    let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    if directive.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
}

/// The binary or hexadecimal digits of `bytes`.
fn digits(directive: Directive, bytes: &[u8]) -> Vec<u8> {
    let digit = |value: u8| value + if value < 10 { b'0' } else { b'a' - 10 };
    let mut digits: Vec<u8> = match directive.letter {
        b'H' => bytes.iter().flat_map(|byte| [byte >> 4, byte & 15].map(digit)).collect(),
        b'h' => bytes.iter().flat_map(|byte| [byte & 15, byte >> 4].map(digit)).collect(),
        b'B' => bytes.iter().flat_map(|byte| [7, 6, 5, 4, 3, 2, 1, 0].map(|bit| digit(byte >> bit & 1))).collect(),
        _ => bytes.iter().flat_map(|byte| [0, 1, 2, 3, 4, 5, 6, 7].map(|bit| digit(byte >> bit & 1))).collect(),
    };
    digits.truncate(directive.count_or(usize::MAX));
    digits
}
