//! JSON, with the grammar, messages and digits of CRuby's `json` 2.18. No crate has those, and programs can see all three.

mod digits;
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
    let mut length = 0;
    loop {
        let word = first_word(&bytes[length..]);
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        match unmarked(below(word, b' ') | equal(b'"') | equal(b'\\')) {
            8 => length += 8,
            count => return length + count,
        }
    }
}

/// Eight bytes to look at together, the first lowest. Zeros stand for any that are missing.
#[inline]
fn first_word(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Sets the top bit of each byte that is less than `bound`. A borrow can mark later bytes falsely, but never the first.
#[inline]
fn below(word: u64, bound: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(bound)) & !word
}

/// How many bytes come before the first with its top bit set.
#[inline]
fn unmarked(marks: u64) -> usize {
    (marks & (ONES << 7)).trailing_zeros() as usize / 8
}

#[cfg(test)]
mod tests {
    use super::{digits, plain_length};

    #[test]
    fn each_special_byte_is_found_at_each_offset() {
        for (byte, offset) in (0..=u8::MAX).flat_map(|byte| (0..20).map(move |offset| (byte, offset))) {
            let mut bytes = [b'#'; 20];
            bytes[offset] = byte;
            let is_special = byte < b' ' || b"\"\\".contains(&byte);
            assert_eq!(plain_length(&bytes), if is_special { offset } else { bytes.len() });
            let mut nines = [b'9'; 20];
            nines[offset] = byte;
            assert_eq!(digits::read(&nines, &mut 0), if byte.is_ascii_digit() { nines.len() } else { offset });
        }
    }
}
