//! Equality, order and hashing.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use abi::object::encoding::{BINARY, UTF_8};
use foldhash::fast::RandomState;

use super::chars::is_ascii;
use crate::heap::Str;

/// Differs in each process, so that keys cannot be chosen to collide.
static HASH_SEED: LazyLock<RandomState> = LazyLock::new(RandomState::default);

export!(
    fn string_equal(first: Str, second: Str) -> bool {
        first.bytes() == second.bytes() && (first.encoding() == second.encoding() || is_ascii(first))
    }

    fn string_compare(first: Str, second: Str) -> i64 {
        let order = prefix(first.bytes()).cmp(&prefix(second.bytes())).then_with(|| first.bytes().cmp(second.bytes()));
        order.then_with(|| compare_encodings(first, second)) as i64
    }

    fn string_compare_caseless(first: Str, second: Str) -> i64 {
        // Whole chunks are compared with vector instructions.
        let differs = |(a, b): &(&[u8; 16], &[u8; 16])| {
            a.map(|it| it.to_ascii_lowercase()) != b.map(|it| it.to_ascii_lowercase())
        };
        let chunks = first.bytes().as_chunks().0.iter().zip(second.bytes().as_chunks().0);
        let same = 16 * chunks.take_while(|pair| !differs(pair)).count();
        let lower = |string: Str| string.bytes()[same..].iter().map(u8::to_ascii_lowercase);
        lower(first).cmp(lower(second)) as i64
    }

    fn string_hash(string: Str) -> i64 {
        let mut hasher = HASH_SEED.build_hasher();
        hasher.write(string.bytes());
        hasher.finish() as i64 >> 1
    }

    fn string_byte_sum(string: Str) -> i64 {
        string.bytes().iter().map(|&byte| i64::from(byte)).sum()
    }
);

/// The first eight bytes, padded with zeroes, as a number. It decides most comparisons without a call of `memcmp`.
#[inline(always)]
fn prefix(bytes: &[u8]) -> u64 {
    if let Some(&word) = bytes.first_chunk() {
        return u64::from_be_bytes(word);
    }
    if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        return u64::from(u32::from_be_bytes(head)) << 32
            | u64::from(u32::from_be_bytes(tail)) << (64 - 8 * bytes.len());
    }
    bytes.iter().zip([56, 48, 40]).map(|(&byte, shift)| u64::from(byte) << shift).sum()
}

/// Orders strings of the same bytes as CRuby does, by its own numbering of the encodings.
fn compare_encodings(first: Str, second: Str) -> Ordering {
    let rank = |string: Str| [BINARY, UTF_8].iter().position(|&encoding| encoding == string.encoding()).unwrap_or(2);
    if is_ascii(first) { Ordering::Equal } else { rank(first).cmp(&rank(second)) }
}
