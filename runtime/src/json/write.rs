//! Appends strings and numbers to a document.

use std::fmt::Write;

use abi::object::content::{ASCII, VALID};
use abi::object::encoding::UTF_8;
use abi::word::Word;

use super::{grisu, plain_length};
use crate::heap::Str;
use crate::text::{content_of, symbols};

const ZEROS: [u8; 16] = [b'0'; 16];

export!(
    fn json_write(out: Str, text: Str) {
        out.append(text.bytes());
    }

    fn json_write_byte(out: Str, byte: u8) {
        out.append(&[byte]);
    }

    fn json_write_margin(out: Str, newline: Str, indent: Str, depth: i64) {
        out.append(newline.bytes());
        let (indent, depth) = (indent.bytes(), depth.max(0) as usize);
        match indent {
            [first, rest @ ..] if rest.iter().all(|byte| byte == first) => {
                out.resize(out.len() + indent.len() * depth, *first);
            }
            _ => (0..depth).for_each(|_| out.append(indent)),
        }
    }

    fn json_write_integer(out: Str, value: i64) {
        out.append(itoa::Buffer::new().format(value).as_bytes());
    }

    fn json_write_float(out: Str, value: f64) {
        if value.is_sign_negative() {
            out.append(b"-");
        }
        let (digits, exponent) = if value == 0.0 { (0, 0) } else { grisu::digits(value.abs()) };
        write_decimal(out, itoa::Buffer::new().format(digits).as_bytes(), exponent);
    }

    fn json_write_string(out: Str, text: Str, script_safe: bool, ascii_only: bool) -> bool {
        let content = content_of(text);
        let is_text = content == ASCII || (content == VALID && text.encoding() == UTF_8);
        if is_text {
            write_quoted(out, text.bytes(), script_safe, ascii_only && content != ASCII);
        }
        is_text
    }

    fn json_write_symbol(out: Str, symbol: Word, script_safe: bool) -> bool {
        let name = symbols::name(symbol);
        let is_ascii = name.is_ascii();
        if is_ascii {
            write_quoted(out, name, script_safe, false);
        }
        is_ascii
    }
);

fn write_decimal(out: Str, digits: &[u8], exponent: i32) {
    let point = digits.len() as i32 + exponent;
    let magnitude = (point - 1).abs();
    let is_plain = if exponent >= 0 { magnitude < 15 } else { exponent > -7 || magnitude < 10 };
    let write = |pieces: &[&[u8]]| pieces.iter().for_each(|piece| out.append(piece));
    if !is_plain {
        let sign = if point < 1 { b"e-" } else { b"e+" };
        write(&[&digits[..1], if digits.len() > 1 { b"." } else { b"" }, &digits[1..], sign]);
        json_write_integer(out, magnitude.into());
    } else if exponent >= 0 {
        write(&[digits, &ZEROS[..exponent as usize], b".0"]);
    } else if point <= 0 {
        write(&[b"0.", &ZEROS[..-point as usize], digits]);
    } else {
        write(&[&digits[..point as usize], b".", &digits[point as usize..]]);
    }
}

/// The text is valid UTF-8.
#[inline]
fn write_quoted(out: Str, mut text: &[u8], script_safe: bool, ascii_only: bool) {
    out.append(b"\"");
    loop {
        let (plain, rest) = text.split_at(plain_length(text));
        if script_safe || ascii_only {
            write_cautiously(out, plain, script_safe, ascii_only);
        } else {
            out.append(plain);
        }
        let Some((&special, rest)) = rest.split_first() else { break };
        write_escape(out, special.into());
        text = rest;
    }
    out.append(b"\"");
}

fn write_cautiously(out: Str, text: &[u8], script_safe: bool, ascii_only: bool) {
    for char in String::from_utf8_lossy(text).chars() {
        if (ascii_only && !char.is_ascii()) || (script_safe && matches!(char, '/' | '\u{2028}' | '\u{2029}')) {
            write_escape(out, char);
        } else {
            out.append(char.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}

fn write_escape(mut out: Str, char: char) {
    let letter = match char {
        '"' | '\\' | '/' => char as u8,
        '\u{8}' => b'b',
        '\u{c}' => b'f',
        '\n' => b'n',
        '\r' => b'r',
        '\t' => b't',
        _ => return char.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(out, "\\u{unit:04x}")),
    };
    out.append(&[b'\\', letter]);
}
