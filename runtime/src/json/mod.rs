//! JSON, with the grammar, messages and digits of CRuby's `json` 2.18. No crate has those, and programs can see all three.

mod escapes;
mod fault;
mod grisu;
mod scan;
mod tape;
mod write;

const ONES: u64 = u64::MAX / 255;

/// The offset of the first quote, backslash or control character, or else the length.
#[inline]
fn plain_length(bytes: &[u8]) -> usize {
    first_marked(bytes, |word| {
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        below(word, b' ') | equal(b'"') | equal(b'\\')
    })
}

#[inline]
fn digit_count(bytes: &[u8]) -> usize {
    first_marked(bytes, |word| below(word, b'0') | word.wrapping_add(ONES * u64::from(0x7f - b'9')) | word)
}

/// Sets the top bit of each byte that is less than `bound`. A borrow can mark later bytes falsely, but never the first.
#[inline]
fn below(word: u64, bound: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(bound)) & !word
}

/// Looks at eight bytes at a time for the first whose top bit `mark` sets. It must mark a zero.
#[inline]
fn first_marked(bytes: &[u8], mark: impl Fn(u64) -> u64) -> usize {
    let unmarked = |word: u64| (mark(word) & (ONES << 7)).trailing_zeros() as usize / 8;
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        let count = unmarked(u64::from_le_bytes(word));
        if count < 8 {
            return index * 8 + count;
        }
    }
    words.len() * 8 + unmarked(rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
}

#[cfg(test)]
mod tests {
    use super::{digit_count, plain_length};

    #[test]
    fn each_special_byte_is_found_at_each_offset() {
        for (byte, offset) in (0..=u8::MAX).flat_map(|byte| (0..20).map(move |offset| (byte, offset))) {
            let mut bytes = [b'#'; 20];
            bytes[offset] = byte;
            let is_special = byte < b' ' || b"\"\\".contains(&byte);
            assert_eq!(plain_length(&bytes), if is_special { offset } else { bytes.len() });
            let mut digits = [b'9'; 20];
            digits[offset] = byte;
            assert_eq!(digit_count(&digits), if byte.is_ascii_digit() { digits.len() } else { offset });
        }
    }
}
