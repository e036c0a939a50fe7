//! Base64, uuencoding and quoted-printable, with CRuby's line lengths and its leniency in decoding.

use std::sync::LazyLock;

use data_encoding::{BASE64, Encoding, Specification};

/// Base64 without padding, where stray bits in the last symbol do not matter.
static LENIENT_BASE64: LazyLock<Encoding> = LazyLock::new(|| {
    let lenient = Specification { padding: None, check_trailing_bits: false, ..BASE64.specification() };
    lenient.encoding().expect("the alphabet is Base64's")
});

/// The bytes to encode on each line, given a directive's count.
fn line_length(count: usize) -> usize {
    if count <= 2 { 45 } else { count / 3 * 3 }
}

/// A count of zero means no line breaks.
pub(super) fn encode_base64(bytes: &[u8], count: usize) -> Vec<u8> {
    if count == 0 {
        return BASE64.encode(bytes).into();
    }
    let mut out = String::new();
    for line in bytes.chunks(line_length(count)) {
        BASE64.encode_append(line, &mut out);
        out.push('\n');
    }
    out.into()
}

pub(super) fn is_strict_base64(text: &[u8]) -> bool {
    // The decoder accepts padded pieces one after another.
    !text[..text.len().saturating_sub(2)].contains(&b'=') && BASE64.decode(text).is_ok()
}

/// Skips whatever is not in the alphabet, and stops at padding that ends a group. Also gives where.
pub(super) fn decode_base64(text: &[u8]) -> (Vec<u8>, usize) {
    let (mut symbols, mut used) = (Vec::with_capacity(text.len()), 0);
    for &byte in text {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/') {
            symbols.push(byte);
        } else if byte == b'=' && symbols.len() % 4 >= 2 {
            break;
        }
        used += 1;
    }
    symbols.truncate(symbols.len() - usize::from(symbols.len() % 4 == 1));
    (LENIENT_BASE64.decode(&symbols).expect("only whole symbols remain"), used)
}

pub(super) fn encode_uu(bytes: &[u8], count: usize) -> Vec<u8> {
    let symbol = |sextet: u32| if sextet == 0 { b'`' } else { b' ' + sextet as u8 };
    let mut out = Vec::new();
    for line in bytes.chunks(line_length(count).min(63)) {
        out.push(b' ' + line.len() as u8);
        for group in line.chunks(3) {
            let bits = (0..3).fold(0, |bits, index| bits << 8 | u32::from(group.get(index).copied().unwrap_or(0)));
            out.extend([18, 12, 6, 0].map(|shift| symbol(bits >> shift & 63)));
        }
        out.push(b'\n');
    }
    out
}

/// Gives the bytes, and how much of the text held them.
pub(super) fn decode_uu(text: &[u8]) -> (Vec<u8>, usize) {
    let sextet = |byte: &u8| (byte - b' ') & 63;
    let mut input = text.iter().peekable();
    let mut out = Vec::new();
    while let Some(length) = input.next_if(|byte| (b'!'..b'a').contains(byte)).map(sextet) {
        let end = (out.len() + usize::from(length)).min(text.len() * 3 / 4);
        while out.len() < end && input.peek().is_some() {
            let mut next = || input.next_if(|byte| (b' '..b'a').contains(byte)).map_or(0, sextet);
            out.extend(&(0..4).fold(0, |bits, _| bits << 6 | u32::from(next())).to_be_bytes()[1..]);
        }
        out.resize(end, 0);
        // A line may end in a checksum.
        input.next_if(|byte| !b"\r\n".contains(byte));
        input.next_if_eq(&&b'\r');
        input.next_if_eq(&&b'\n');
    }
    (out, text.len() - input.len())
}

pub(super) fn encode_quoted(bytes: &[u8], count: usize) -> Vec<u8> {
    let limit = if count <= 1 { 72 } else { count };
    let (mut out, mut column) = (Vec::new(), 0);
    for &byte in bytes {
        match byte {
            b'\n' => {
                // White space at the end of a line would be lost in transit.
                out.extend(if matches!(out.last(), Some(b' ' | b'\t')) { b"=\n\n".as_slice() } else { b"\n" });
                column = 0;
            }
            b'\t' | b' '..=b'<' | b'>'..=b'~' => {
                out.push(byte);
                column += 1;
            }
            _ => {
                out.extend(format!("={byte:02X}").bytes());
                column += 3;
            }
        }
        if column > limit {
            out.extend(b"=\n");
            column = 0;
        }
    }
    if column > 0 {
        out.extend(b"=\n");
    }
    out
}

/// Gives the bytes, and how much of the text was read. From a malformed escape on, the text is kept as it is.
pub(super) fn decode_quoted(whole: &[u8]) -> (Vec<u8>, usize) {
    let mut text = whole;
    let hex = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut out = Vec::with_capacity(text.len());
    loop {
        text = match text {
            [b'=', b'\n', rest @ ..] | [b'=', b'\r', b'\n', rest @ ..] => rest,
            [b'=', high, low, rest @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                out.push(hex(*high) << 4 | hex(*low));
                rest
            }
            [] | [b'=', ..] => break,
            [byte, rest @ ..] => {
                out.push(*byte);
                rest
            }
        };
    }
    out.extend(text);
    let escape = 1 + usize::from(text.get(1).is_some_and(u8::is_ascii_hexdigit));
    (out, whole.len() - text.len().saturating_sub(escape))
}
