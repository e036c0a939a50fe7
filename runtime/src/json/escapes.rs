//! Reads the escapes in a string.

use std::ops::Range;

use super::fault::{Fault, fail};

const INCOMPLETE_ESCAPE: &str = "incomplete unicode character escape sequence at %";

/// Gives `emit` each piece of what the bytes between two quotes stand for, given the offset of each escape.
pub(super) fn unescape(
    source: &[u8],
    span: Range<usize>,
    slashes: &[i64],
    mut emit: impl FnMut(&[u8]),
) -> Result<(), Fault> {
    let text = &source[..span.end];
    // The bytes from `pending` on have not been emitted, and some messages point there.
    let (mut pending, mut from) = (span.start, span.start);
    for slash in slashes.iter().map(|&slash| slash as usize) {
        // The second half of a pair has been read with the first.
        if slash < from {
            continue;
        }
        emit(&text[pending..slash]);
        from = slash + 2;
        match text[slash + 1] {
            b'"' | b'/' => {
                pending = slash + 1;
                continue;
            }
            b'\\' => emit(b"\\"),
            b'b' => emit(b"\x08"),
            b'f' => emit(b"\x0c"),
            b'n' => emit(b"\n"),
            b'r' => emit(b"\r"),
            b't' => emit(b"\t"),
            b'u' => {
                let code;
                (code, from) = character(text, slash, pending)?;
                match char::from_u32(code) {
                    Some(char) => emit(char.encode_utf8(&mut [0; 4]).as_bytes()),
                    None => emit(&[0xed, 0x80 | (code >> 6 & 0x3f) as u8, 0x80 | (code & 0x3f) as u8]),
                }
            }
            b'\n' => return fail("Invalid unescaped newline character (\\n) in string: %", slash),
            ..b' ' => return fail("invalid ASCII control character in string: %", slash),
            _ => return fail("invalid escape character in string: %", slash),
        }
        pending = from;
    }
    emit(&text[pending..]);
    Ok(())
}

/// The code of a `\u` escape or of a pair of them, and the offset after it. A lone second half is let through.
fn character(text: &[u8], slash: usize, pending: usize) -> Result<(u32, usize), Fault> {
    let second = slash + 6;
    if second > text.len() {
        return fail(INCOMPLETE_ESCAPE, pending);
    }
    let high = code_unit(text, slash)?;
    if high & 0xfc00 != 0xd800 {
        return Ok((high, second));
    }
    if second + 6 > text.len() || !text[second..].starts_with(b"\\u") {
        return fail("incomplete surrogate pair at %", pending);
    }
    match code_unit(text, second)? {
        low @ 0xdc00..0xe000 => Ok((0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff), second + 6)),
        _ => fail("invalid surrogate pair at %", pending),
    }
}

fn code_unit(text: &[u8], slash: usize) -> Result<u32, Fault> {
    let code =
        text[slash + 2..slash + 6].iter().try_fold(0, |code, &byte| Some(code << 4 | char::from(byte).to_digit(16)?));
    code.map_or(fail(INCOMPLETE_ESCAPE, slash), Ok)
}
