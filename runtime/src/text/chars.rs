//! Encodings: which bytes are valid, which character they spell, and which strings can be mixed.

use abi::object::content::{ASCII, BROKEN, UNKNOWN, VALID};
use abi::object::encoding::{BINARY, US_ASCII, UTF_8};

use super::{index, or_minus_one};
use crate::heap::Str;

export!(
    fn string_scan(string: Str) -> u8 {
        content_of(string)
    }

    fn string_common_encoding(first: Str, second: Str) -> i64 {
        common_encoding(first, second).map_or(-1, i64::from)
    }

    fn string_encoding_conflict(first: Str, second: Str) -> Str {
        let (first, second) = (encoding_label(first.encoding()), encoding_label(second.encoding()));
        message(&format!("incompatible character encodings: {first} and {second}"))
    }

    fn string_codepoint(string: Str, offset: usize) -> i64 {
        decode(&string.bytes()[offset..], string.encoding()).map_or(-1, |(char, _)| char as i64)
    }

    fn string_find_invalid(string: Str, from: usize) -> i64 {
        let rest = &string.bytes()[from..];
        let found = match string.encoding() {
            UTF_8 => str::from_utf8(rest).err().map(|error| error.valid_up_to()),
            US_ASCII => rest.iter().position(|byte| !byte.is_ascii()),
            _ => None,
        };
        or_minus_one(found.map(|at| from + at))
    }

    fn string_invalid_end(string: Str, offset: usize) -> usize {
        offset + if string.encoding() == UTF_8 { bstr::decode_utf8(&string.bytes()[offset..]).1 } else { 1 }
    }
);

/// One of [`abi::object::content`], but never unknown.
#[inline]
pub fn content_of(string: Str) -> u8 {
    match string.content() {
        UNKNOWN => scan(string),
        known => known,
    }
}

fn scan(string: Str) -> u8 {
    let content = classify(string.bytes(), string.encoding());
    if content == VALID {
        // The content was unknown because the bytes are new or have changed.
        index::forget(string);
    }
    string.set_content(content);
    content
}

#[inline]
pub(super) fn classify(bytes: &[u8], encoding: u8) -> u8 {
    if bytes.is_ascii() {
        ASCII
    } else if encoding == BINARY || (encoding == UTF_8 && str::from_utf8(bytes).is_ok()) {
        VALID
    } else {
        BROKEN
    }
}

#[inline]
pub(super) fn is_ascii(string: Str) -> bool {
    content_of(string) == ASCII
}

/// Whether every character is one byte.
#[inline]
pub(super) fn is_single_byte(string: Str) -> bool {
    string.encoding() != UTF_8 || is_ascii(string)
}

/// The string, if it is valid UTF-8.
pub(super) fn as_utf8<'a>(string: Str) -> Option<&'a str> {
    let content = content_of(string);
    // SAFETY: the content says that the bytes have been checked.
    (content == ASCII || (content == VALID && string.encoding() == UTF_8))
        .then(|| unsafe { str::from_utf8_unchecked(string.bytes()) })
}

#[inline]
pub(super) fn common_encoding(first: Str, second: Str) -> Option<u8> {
    if first.encoding() == second.encoding() || is_ascii(second) {
        Some(first.encoding())
    } else {
        is_ascii(first).then(|| second.encoding())
    }
}

/// The encoding of a result made from two strings that are known to have one in common.
pub(super) fn joint_encoding(first: Str, second: Str) -> u8 {
    common_encoding(first, second).unwrap_or(first.encoding())
}

pub(super) fn encoding_label(encoding: u8) -> &'static str {
    match encoding {
        UTF_8 => "UTF-8",
        US_ASCII => "US-ASCII",
        _ => "BINARY (ASCII-8BIT)",
    }
}

pub(super) fn message(text: &str) -> Str {
    Str::new(text.as_bytes(), UTF_8)
}

#[inline]
pub(super) fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

#[inline]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The first character and its width, if it is valid. A binary string's characters are U+0000 to U+00FF.
#[inline]
pub(super) fn decode(bytes: &[u8], encoding: u8) -> Option<(char, usize)> {
    let &first = bytes.first()?;
    if first.is_ascii() || encoding == BINARY {
        return Some((first.into(), 1));
    }
    let (char, width) = bstr::decode_utf8(bytes);
    char.filter(|_| encoding == UTF_8).map(|char| (char, width))
}

/// The inverse of [`decode`].
#[inline]
pub(super) fn encode(char: char, encoding: u8, buffer: &mut [u8; 4]) -> &[u8] {
    if encoding == UTF_8 {
        return char.encode_utf8(buffer).as_bytes();
    }
    buffer[0] = char as u8;
    &buffer[..1]
}

/// Each character, or `None` for an invalid byte, with its bytes.
pub(super) fn characters(mut bytes: &[u8], encoding: u8) -> impl Iterator<Item = (Option<char>, &[u8])> + Clone {
    std::iter::from_fn(move || {
        let decoded = decode(bytes, encoding);
        let spelling = bytes.split_off(..decoded.map_or(1, |(_, width)| width))?;
        Some((decoded.map(|(char, _)| char), spelling))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_character_counts_byte_by_byte() {
        let widths: Vec<_> = characters(b"\xe3\x81a\xc3\xa9", UTF_8).map(|(char, bytes)| (char, bytes.len())).collect();
        assert_eq!(widths, [(None, 1), (None, 1), (Some('a'), 1), (Some('é'), 2)]);
    }

    #[test]
    fn only_ascii_mixes_with_another_encoding() {
        let (wide, raw, plain) = (message("é"), Str::new(b"\xff", BINARY), Str::new(b"a", US_ASCII));
        assert_eq!(common_encoding(plain, raw), Some(BINARY));
        assert_eq!(common_encoding(wide, plain), Some(UTF_8));
        assert_eq!(common_encoding(wide, raw), None);
    }
}
