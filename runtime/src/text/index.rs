//! Converts between character indexes and byte offsets.
//!
//! For the last few long UTF-8 strings it remembers where the end and the latest look-up were, so that walking such a
//! string by index is linear. What it remembers describes a prefix of the bytes at some address, and so survives
//! appending. Any other change must [`forget`] it or make the content unknown, and a collection voids it.

use std::cell::Cell;

use abi::object::content::VALID;
use abi::object::encoding::UTF_8;

use super::chars::{characters, content_of, is_continuation, is_single_byte};
use super::or_minus_one;
use crate::heap::{self, Str};

/// Strings up to this many bytes are quicker to walk from the start.
const SHORT: usize = 24;

/// The character with this index starts at this offset.
#[derive(Clone, Copy)]
struct Mark {
    index: usize,
    offset: usize,
}

const START: Mark = Mark { index: 0, offset: 0 };

struct Memo {
    /// The address of the bytes, and the number of collections when they were seen there.
    owner: Cell<(usize, u64)>,
    latest: Cell<Mark>,
    end: Cell<Mark>,
}

thread_local! {
    static MEMOS: [Memo; 4] =
        const { [const { Memo { owner: Cell::new((0, 0)), latest: Cell::new(START), end: Cell::new(START) } }; 4] };
    static NEXT_MEMO: Cell<usize> = const { Cell::new(0) };
}

export!(
    pub fn string_length(string: Str) -> usize {
        if is_single_byte(string) {
            string.len()
        } else if !is_remembered(string) {
            characters(string.bytes(), UTF_8).count()
        } else {
            with_memo(string, |memo| locate_offset(string.bytes(), &memo.end, string.len()))
        }
    }

    fn string_offset(string: Str, index: i64) -> i64 {
        let bytes = string.bytes();
        let count = index.unsigned_abs() as usize;
        or_minus_one(if is_single_byte(string) {
            bytes.len().checked_sub(count).map(|from_end| if index < 0 { from_end } else { count })
        } else if content_of(string) != VALID {
            let count = if index < 0 { string_length(string).checked_sub(count) } else { Some(count) };
            count.and_then(|count| forward_in_broken(bytes, 0, count))
        } else if index < 0 {
            backward(bytes, bytes.len(), count)
        } else if bytes.len() <= SHORT {
            forward(bytes, 0, count)
        } else {
            with_memo(string, |memo| locate_index(bytes, &memo.latest, count))
        })
    }

    fn string_position(string: Str, offset: usize) -> usize {
        if is_single_byte(string) {
            offset
        } else if !is_remembered(string) {
            characters(&string.bytes()[..offset], UTF_8).count()
        } else {
            with_memo(string, |memo| locate_offset(string.bytes(), &memo.latest, offset))
        }
    }

    pub fn string_advance(string: Str, offset: usize, count: usize) -> usize {
        let bytes = string.bytes();
        if is_single_byte(string) {
            bytes.len().min(offset + count)
        } else if content_of(string) == VALID {
            forward(bytes, offset, count).unwrap_or(bytes.len())
        } else {
            forward_in_broken(bytes, offset, count).unwrap_or(bytes.len())
        }
    }

    pub(super) fn string_previous(string: Str, offset: usize) -> usize {
        (0..offset).rfind(|&at| string_is_boundary(string, at)).unwrap_or(0)
    }

    pub(super) fn string_is_boundary(string: Str, offset: usize) -> bool {
        string.encoding() != UTF_8
            || offset == 0
            || !string.bytes().get(offset).is_some_and(|&byte| is_continuation(byte))
    }
);

/// Drops what is remembered of the string's bytes.
pub(super) fn forget(string: Str) {
    MEMOS.with(|memos| {
        for memo in memos.iter().filter(|memo| memo.owner.get().0 == string.data() as usize) {
            memo.owner.set((0, 0));
        }
    });
}

fn is_remembered(string: Str) -> bool {
    string.len() > SHORT && content_of(string) == VALID
}

#[inline]
fn with_memo<T>(string: Str, read: impl FnOnce(&Memo) -> T) -> T {
    let owner = (string.data() as usize, heap::collections());
    MEMOS.with(|memos| {
        let memo = memos.iter().find(|memo| memo.owner.get() == owner).unwrap_or_else(|| {
            let memo = &memos[NEXT_MEMO.replace((NEXT_MEMO.get() + 1) % memos.len())];
            memo.owner.set(owner);
            memo.latest.set(START);
            memo.end.set(START);
            memo
        });
        read(memo)
    })
}

/// A shorter string may share the address of the one that left the mark.
fn usable(bytes: &[u8], mark: &Cell<Mark>) -> Mark {
    Some(mark.get()).filter(|mark| mark.offset <= bytes.len()).unwrap_or(START)
}

#[inline]
fn locate_index(bytes: &[u8], mark: &Cell<Mark>, index: usize) -> Option<usize> {
    let near = usable(bytes, mark);
    let offset = if index >= near.index {
        forward(bytes, near.offset, index - near.index)
    } else if near.index - index < index / 8 + 8 {
        backward(bytes, near.offset, near.index - index)
    } else {
        forward(bytes, 0, index)
    }?;
    mark.set(Mark { index, offset });
    Some(offset)
}

fn locate_offset(bytes: &[u8], mark: &Cell<Mark>, offset: usize) -> usize {
    let near = usable(bytes, mark);
    let index = if offset >= near.offset {
        near.index + count_starts(&bytes[near.offset..offset])
    } else if offset > near.offset / 2 {
        near.index - count_starts(&bytes[offset..near.offset])
    } else {
        count_starts(&bytes[..offset])
    };
    mark.set(Mark { index, offset });
    index
}

/// Sums in bytes, which vectorises far better than a count in words.
fn count_starts(bytes: &[u8]) -> usize {
    let count = |chunk: &[u8]| chunk.iter().fold(0u8, |sum, &byte| sum + u8::from(!is_continuation(byte)));
    bytes.chunks(128).map(|chunk| usize::from(count(chunk))).sum()
}

/// The offset `count` characters on, in valid UTF-8.
#[inline]
fn forward(bytes: &[u8], mut offset: usize, mut count: usize) -> Option<usize> {
    // `count` characters take at least as many bytes, so this never passes the target.
    while count > 16 {
        let skipped = bytes.get(offset..offset + count)?;
        offset += count;
        count -= count_starts(skipped);
    }
    for (at, &byte) in bytes.iter().enumerate().skip(offset) {
        if !is_continuation(byte) {
            if count == 0 {
                return Some(at);
            }
            count -= 1;
        }
    }
    (count == 0).then_some(bytes.len())
}

/// The offset `count` characters back, in valid UTF-8. The count is not zero.
fn backward(bytes: &[u8], offset: usize, count: usize) -> Option<usize> {
    (0..offset).rev().filter(|&at| !is_continuation(bytes[at])).nth(count - 1)
}

fn forward_in_broken(bytes: &[u8], offset: usize, count: usize) -> Option<usize> {
    let mut rest = characters(&bytes[offset..], UTF_8);
    (0..count).try_fold(offset, |at, _| Some(at + rest.next()?.1.len()))
}

#[cfg(test)]
mod tests {
    use super::super::build::string_splice;
    use super::super::chars::message;
    use super::*;

    #[test]
    fn look_ups_in_any_order_agree_with_a_walk() {
        let text = "aé世😀".repeat(50);
        let starts: Vec<_> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        let string = message(&text);
        for index in (0..starts.len()).chain((0..starts.len()).rev()).chain((0..999).map(|n| n * 37 % starts.len())) {
            assert_eq!(string_offset(string, index as i64), starts[index] as i64);
            assert_eq!(string_position(string, starts[index * 7 % starts.len()]), index * 7 % starts.len());
        }
        assert_eq!((string_offset(string, 201), string_offset(string, -200), string_offset(string, -201)), (-1, 0, -1));
    }

    #[test]
    fn a_change_of_the_same_size_is_noticed() {
        let string = message(&"é".repeat(40));
        assert_eq!((string_length(string), string_offset(string, 30)), (40, 60));
        string_splice(string, 0, 2, message("ab"));
        assert_eq!((string_length(string), string_offset(string, 30)), (41, 58));
    }
}
