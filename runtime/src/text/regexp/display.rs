//! Patterns as text: escaping, `inspect` and `to_s`.

use abi::object::encoding::{US_ASCII, UTF_8};

use super::parse::{OPTION_LETTERS, option_bit, parse};
use super::syntax::NO_ENCODING;
use crate::heap::Str;
use crate::text::chars::{characters, is_ascii, is_space};
use crate::text::quote::{push_byte_escapes, push_unicode_escape};
use crate::text::unicode::is_printable;

export!(
    fn regexp_escape(text: Str) -> Str {
        let escaped = Str::with_capacity(text.len() + 8, if is_ascii(text) { US_ASCII } else { text.encoding() });
        for &byte in text.bytes() {
            match byte {
                b'\t'..=b'\r' => escaped.append(&[b'\\', b"tnvfr"[usize::from(byte - b'\t')]]),
                _ if br"[]{}()|-*.\?+^$# ".contains(&byte) => escaped.append(&[b'\\', byte]),
                _ => escaped.append(&[byte]),
            }
        }
        escaped
    }

    pub(super) fn regexp_inspect(source: Str, options: u8) -> Str {
        let text = Str::new(b"/", source.encoding());
        push_source(text, source.bytes(), source.encoding(), true);
        text.append(b"/");
        push_letters(text, options);
        text.append(if options & NO_ENCODING != 0 { b"n" } else { b"" });
        text
    }

    fn regexp_to_s(source: Str, options: u8) -> Str {
        let (body, options) = unwrap_options(source.bytes(), source.encoding(), options);
        let text = Str::new(b"(?", source.encoding());
        push_letters(text, options);
        if !options & 7 != 0 {
            text.append(b"-");
            push_letters(text, !options);
        }
        text.append(b":");
        push_source(text, body, source.encoding(), false);
        text.append(b")");
        text
    }
);

fn push_letters(text: Str, options: u8) {
    for (letter, _) in OPTION_LETTERS.into_iter().filter(|(_, bit)| options & bit != 0) {
        text.append(&[letter as u8]);
    }
}

/// Takes option groups off the front of a pattern, and one that wraps all of it, into the options.
fn unwrap_options(source: &[u8], encoding: u8, original: u8) -> (&[u8], u8) {
    let (mut body, mut options) = (source, original);
    while let Some(mut rest) = body.strip_prefix(b"(?").filter(|_| body.len() >= 4) {
        let letters = |rest: &mut &[u8]| {
            let bits = rest.iter().map_while(|&letter| option_bit(letter.into()));
            let (count, bits) = bits.fold((0, 0), |(count, bits), bit| (count + 1, bits | bit));
            *rest = &rest[count..];
            bits
        };
        options |= letters(&mut rest);
        if let Some(after) = rest.strip_prefix(b"-") {
            rest = after;
            options &= !letters(&mut rest);
        }
        match rest {
            [b')', after @ ..] => body = after,
            [b':', inner @ .., b')'] if parse(inner, encoding, options & 7).is_ok() => return (inner, options),
            _ => return (source, original),
        }
    }
    (body, options)
}

/// As in CRuby, once anything needs an escape, `inspect` also escapes every character beyond ASCII.
fn push_source(text: Str, source: &[u8], encoding: u8, inspecting: bool) {
    let mut chars = characters(source, encoding);
    let is_plain = |char: char| if char.is_ascii() { char != '/' && is_printable(char) } else { encoding == UTF_8 };
    if chars.clone().all(|(char, _)| char.is_some_and(is_plain)) {
        return text.append(source);
    }
    while let Some((char, bytes)) = chars.next() {
        match char {
            Some('\\') => {
                text.append(bytes);
                text.append(chars.next().map_or(b"", |(_, escaped)| escaped));
            }
            Some('/') => text.append(b"\\/"),
            Some(char) if char.is_ascii() && (is_printable(char) || is_space(char as u8)) => text.append(bytes),
            Some(char) if !char.is_ascii() && !inspecting => text.append(bytes),
            Some(char) if !char.is_ascii() && encoding == UTF_8 => push_unicode_escape(text, char),
            _ => push_byte_escapes(text, bytes),
        }
    }
}
