//! Writes a string as a literal, and reads one back.

use std::fmt::Write;

use abi::object::encoding::{BINARY, US_ASCII, UTF_8};

use super::chars::{characters, is_ascii, message};
use super::unicode::is_printable;
use crate::heap::Str;

/// The bytes that have an escape of their own, with its letter.
const NAMED_ESCAPES: [(u8, u8); 10] = [
    (b'\n', b'n'),
    (b'\t', b't'),
    (b'\r', b'r'),
    (0x0c, b'f'),
    (0x0b, b'v'),
    (0x08, b'b'),
    (0x07, b'a'),
    (0x1b, b'e'),
    (b'"', b'"'),
    (b'\\', b'\\'),
];

export!(
    pub(super) fn string_inspect(string: Str) -> Str {
        quote(string, UTF_8, |quoted, char, bytes| match char {
            Some(char) if string.encoding() == UTF_8 && is_printable(char) => quoted.append(bytes),
            Some(char) if string.encoding() == UTF_8 => push_unicode_escape(quoted, char),
            _ => push_byte_escapes(quoted, bytes),
        })
    }

    fn string_dump(string: Str) -> Str {
        quote(string, string.encoding(), |quoted, char, bytes| match char {
            Some(char) if bytes.len() > 1 => push_unicode_escape(quoted, char),
            _ => push_byte_escapes(quoted, bytes),
        })
    }

    fn string_undump(dump: Str, result: Str) -> Str {
        result.set_encoding(dump.encoding());
        message(undump(dump, result).err().unwrap_or_default())
    }
);

/// `push_other` writes what is neither printable ASCII nor has an escape of its own.
fn quote(string: Str, encoding: u8, push_other: impl Fn(Str, Option<char>, &[u8])) -> Str {
    let quoted = Str::with_capacity(string.len() + 2, encoding);
    quoted.append(b"\"");
    let mut rest = string.bytes();
    loop {
        let plain = rest.iter().take_while(|byte| matches!(byte, b' '..=b'~') && !b"\"\\#".contains(byte)).count();
        quoted.append(&rest[..plain]);
        let Some((char, bytes)) = characters(&rest[plain..], string.encoding()).next() else { break };
        rest = &rest[plain + bytes.len()..];
        if let Some(&(_, letter)) = NAMED_ESCAPES.iter().find(|&&(byte, _)| byte == bytes[0]) {
            quoted.append(&[b'\\', letter]);
        } else if bytes == b"#" {
            quoted.append(if matches!(rest.first(), Some(b'{' | b'$' | b'@')) { b"\\#" } else { b"#" });
        } else {
            push_other(quoted, char, bytes);
        }
    }
    quoted.append(b"\"");
    quoted
}

pub(super) fn push_unicode_escape(mut quoted: Str, char: char) {
    let code = char as u32;
    _ = if code > 0xffff { write!(quoted, "\\u{{{code:X}}}") } else { write!(quoted, "\\u{code:04X}") };
}

pub(super) fn push_byte_escapes(mut quoted: Str, bytes: &[u8]) {
    for byte in bytes {
        _ = write!(quoted, "\\x{byte:02X}");
    }
}

const MALFORMED: &str = "invalid dumped string; not wrapped with '\"' nor '\"...\".force_encoding(\"...\")' form";

fn undump(dump: Str, result: Str) -> Result<(), &'static str> {
    if !is_ascii(dump) {
        return Err("non-ASCII character detected");
    } else if dump.bytes().contains(&0) {
        return Err("string contains null byte");
    }
    let mut rest = dump.bytes().strip_prefix(b"\"").filter(|rest| !rest.is_empty()).ok_or(MALFORMED)?;
    let (mut has_unicode, mut has_bytes) = (false, false);
    loop {
        match *rest.split_off_first().ok_or("unterminated dumped string")? {
            b'"' => break,
            b'\\' => match *rest.split_off_first().ok_or("invalid escape")? {
                b'u' => {
                    has_unicode = true;
                    result.set_encoding(UTF_8);
                    undump_unicode(&mut rest, result)?;
                }
                b'x' => {
                    let byte = rest.split_off(..2).and_then(hex).ok_or("invalid hex escape")? as u8;
                    has_bytes |= !byte.is_ascii();
                    result.append(&[byte]);
                }
                b'#' => result.append(b"#"),
                letter => match NAMED_ESCAPES.iter().find(|&&(_, name)| name == letter) {
                    Some(&(byte, _)) => result.append(&[byte]),
                    None => result.append(&[b'\\', letter]),
                },
            },
            byte => result.append(&[byte]),
        }
        if has_unicode && has_bytes {
            return Err("hex escape and Unicode escape are mixed");
        }
    }
    if rest.is_empty() {
        return Ok(());
    }
    if has_unicode {
        return Err("dumped string contained Unicode escape but used force_encoding");
    }
    let call = rest.strip_prefix(b".dup").unwrap_or(rest);
    let name = call.strip_prefix(b".force_encoding(\"").and_then(|name| name.strip_suffix(b"\")")).ok_or(MALFORMED)?;
    result.set_encoding(match &name.to_ascii_uppercase()[..] {
        b"UTF-8" => UTF_8,
        b"US-ASCII" | b"ASCII" => US_ASCII,
        b"BINARY" | b"ASCII-8BIT" => BINARY,
        _ => return Err("dumped string has unknown encoding name"),
    });
    Ok(())
}

fn undump_unicode(rest: &mut &[u8], result: Str) -> Result<(), &'static str> {
    let codes = match rest.strip_prefix(b"{") {
        Some(list) => {
            let end = memchr::memchr(b'}', list).ok_or("invalid Unicode escape")?;
            *rest = &list[end + 1..];
            &list[..end]
        }
        None => rest.split_off(..4).filter(|digits| hex(digits).is_some()).ok_or("invalid Unicode escape")?,
    };
    for digits in codes.split(u8::is_ascii_whitespace).filter(|digits| !digits.is_empty()) {
        let code = hex(digits).ok_or("invalid Unicode escape")?;
        let problem =
            if code > 0x10ffff { "invalid Unicode codepoint (too large)" } else { "invalid Unicode codepoint" };
        result.append(char::from_u32(code).ok_or(problem)?.encode_utf8(&mut [0; 4]).as_bytes());
    }
    Ok(())
}

fn hex(digits: &[u8]) -> Option<u32> {
    let value = digits.iter().try_fold(0u32, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?));
    value.filter(|_| digits.len() <= 6)
}
