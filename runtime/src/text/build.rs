//! Makes strings from strings and changes them in place, keeping what is known of their content.

use abi::object::Sequence;
use abi::object::content::{ASCII, BROKEN, UNKNOWN, VALID};
use abi::object::encoding::{BINARY, US_ASCII, UTF_8};

use super::chars::{
    characters, classify, common_encoding, content_of, encode, is_single_byte, joint_encoding, message,
};
use super::index::{self, string_advance, string_is_boundary, string_length};
use crate::heap::{self, Str};

/// From this many bytes on, a string is in a buffer of its own, and sharing that is cheaper than copying it.
const LONG: usize = 256;

/// The least room that a string gets when it first grows, which is enough for most interpolations.
const FIRST_ROOM: usize = 40;

export!(
    pub(super) fn string_new(capacity: usize, encoding: u8) -> Str {
        knowing(Str::with_capacity(capacity, encoding), ASCII)
    }

    pub(super) fn string_slice(string: Str, from: usize, to: usize) -> Str {
        let bytes = &string.bytes()[from..to];
        let slice = if bytes.len() >= LONG && to == string.len() && !string_is_literal(string) {
            share(Str::with_capacity(0, string.encoding()), string, from)
        } else {
            Str::new(bytes, string.encoding())
        };
        knowing(slice, content_between(string, from, to))
    }

    fn string_concat(first: Str, second: Str) -> Str {
        let joined = Str::with_capacity(first.len() + second.len(), joint_encoding(first, second));
        joined.append(first.bytes());
        joined.append(second.bytes());
        knowing(joined, joined_content(first.content(), second.content()))
    }

    fn string_repeat(string: Str, count: usize) -> Str {
        let size = string.len() * count;
        let repeated = string_new(size, string.encoding());
        if size == 0 {
            return repeated;
        }
        repeated.append(string.bytes());
        while repeated.len() < size {
            repeated.append(&repeated.bytes()[..repeated.len().min(size - repeated.len())]);
        }
        knowing(repeated, joined_content(content_of(string), ASCII))
    }

    fn string_pad(string: Str, padding: Str, left: usize, right: usize) -> Str {
        let padded = Str::with_capacity(string.len() + left + right, joint_encoding(string, padding));
        let fill = |count: usize| match padding.bytes() {
            &[byte] => padded.resize(padded.len() + count, byte),
            bytes => {
                let length = string_length(padding);
                (0..count / length).for_each(|_| padded.append(bytes));
                padded.append(&bytes[..string_advance(padding, 0, count % length)]);
            }
        };
        fill(left);
        padded.append(string.bytes());
        fill(right);
        padded
    }

    fn string_reverse(string: Str) -> Str {
        let reversed = Str::new(string.bytes(), string.encoding());
        let mut room = reversed.bytes_mut();
        if is_single_byte(string) {
            room.reverse();
        } else {
            for (_, bytes) in characters(string.bytes(), UTF_8) {
                let (rest, place) = room.split_at_mut(room.len() - bytes.len());
                place.copy_from_slice(bytes);
                room = rest;
            }
        }
        knowing(reversed, joined_content(string.content(), ASCII))
    }

    fn string_is_literal(string: Str) -> bool {
        let own_cell = string.sequence() as usize + size_of::<Sequence>();
        string.capacity() == 0 && string.data() as usize != own_cell && !heap::contains(string.data())
    }

    pub(super) fn string_append(string: Str, other: Str) -> bool {
        append(string, other.bytes(), other.encoding(), content_of(other))
    }

    fn string_interpolate(string: Str, other: Str) -> bool {
        if string.encoding() == US_ASCII && content_of(string) == ASCII {
            string.set_encoding(other.encoding());
        }
        string_append(string, other)
    }

    pub(super) fn string_append_slice(string: Str, other: Str, from: usize, to: usize) -> bool {
        let bytes = &other.bytes()[from..to];
        let content = match content_between(other, from, to) {
            UNKNOWN => classify(bytes, other.encoding()),
            known => known,
        };
        append(string, bytes, other.encoding(), content)
    }

    pub(super) fn string_splice(string: Str, from: usize, to: usize, other: Str) -> bool {
        if other.is_empty() && (from == 0 || to == string.len()) {
            let (from, to) = if from == 0 { (to, string.len()) } else { (0, from) };
            string_keep(string, from, to);
            return true;
        }
        let Some(encoding) = common_encoding(string, other) else { return false };
        let other = if other == string { Str::new(other.bytes(), encoding) } else { other };
        let kept = match string.content() {
            ASCII => ASCII,
            // Removing only ASCII leaves the other characters, and so does putting more of them in.
            VALID
                if is_whole(string, from, to)
                    && (string.bytes()[from..to].is_ascii() || content_of(other) == VALID) =>
            {
                VALID
            }
            _ => UNKNOWN,
        };
        let (old_size, end) = (string.len(), from + other.len());
        let size = old_size - to + end;
        string.resize(size.max(old_size), 0);
        let bytes = string.bytes_mut();
        if end != to {
            bytes.copy_within(to..old_size, end);
        }
        bytes[from..end].copy_from_slice(other.bytes());
        string.resize(size, 0);
        string.set_encoding(encoding);
        changed(string, joined_content(kept, content_of(other)));
        true
    }

    fn string_append_codepoint(string: Str, code: i64) -> bool {
        let char = u32::try_from(code).ok().and_then(char::from_u32);
        let Some(char) = char.filter(|_| code < 256 || string.encoding() == UTF_8) else { return false };
        if !char.is_ascii() && string.encoding() == US_ASCII {
            string_force_encoding(string, BINARY);
        }
        let encoding = string.encoding();
        append(string, encode(char, encoding, &mut [0; 4]), encoding, if char.is_ascii() { ASCII } else { VALID })
    }

    fn string_codepoint_problem(string: Str, code: i64) -> Str {
        message(&match code {
            0xd800..0xe000 if string.encoding() == UTF_8 => format!("invalid codepoint 0x{code:X} in UTF-8"),
            _ => format!("{code} out of char range"),
        })
    }

    fn string_replace(string: Str, other: Str) {
        if string != other {
            if other.len() >= LONG && !string_is_literal(other) {
                share(string, other, 0);
                // SAFETY: the string is live.
                unsafe { heap::write_barrier(string.sequence().cast()) };
            } else {
                string.resize(0, 0);
                string.append(other.bytes());
            }
            string.set_encoding(other.encoding());
            changed(string, other.content());
        }
    }

    fn string_keep(string: Str, from: usize, to: usize) {
        let content = content_between(string, from, to);
        if to - from >= LONG {
            // SAFETY: the string then covers a part of the bytes that it covered before.
            unsafe {
                let sequence = &mut *string.sequence();
                sequence.data = sequence.data.add(from);
                sequence.capacity = sequence.capacity.saturating_sub(from);
            }
        } else if string.capacity() == 0 {
            let kept = &string.bytes()[from..to];
            string.resize(0, 0);
            string.append(kept);
        } else {
            string.bytes_mut().copy_within(from..to, 0);
        }
        string.resize(to - from, 0);
        changed(string, content);
    }

    fn string_set_byte(string: Str, offset: usize, byte: u8) {
        let before = string.content();
        let old = std::mem::replace(&mut string.bytes_mut()[offset], byte);
        string.set_content(match string.encoding() {
            _ if old.is_ascii() && byte.is_ascii() => before,
            BINARY if !byte.is_ascii() => VALID,
            _ => UNKNOWN,
        });
    }

    pub(super) fn string_force_encoding(string: Str, encoding: u8) {
        if string.content() != ASCII && string.encoding() != encoding {
            string.set_content(UNKNOWN);
        }
        string.set_encoding(encoding);
    }
);

/// Records the content of a string, and gives the string.
#[inline]
pub(super) fn knowing(string: Str, content: u8) -> Str {
    string.set_content(content);
    string
}

fn changed(string: Str, content: u8) {
    index::forget(string);
    string.set_content(content);
}

/// Appends bytes whose content is known. False if there is no common encoding.
#[inline]
pub(super) fn append(string: Str, bytes: &[u8], encoding: u8, content: u8) -> bool {
    if content != ASCII && encoding != string.encoding() {
        if content_of(string) != ASCII {
            return false;
        }
        string.set_encoding(encoding);
    }
    let before = if string.is_empty() { ASCII } else { string.content() };
    if string.capacity() == 0 {
        string.reserve(bytes.len().max(FIRST_ROOM));
    }
    if before == ASCII && content != ASCII {
        index::forget(string);
    }
    // Appending a character at a time is common, and a call to `memcpy` would double its cost.
    match bytes {
        &[byte] => string.append(&[byte]),
        _ => string.append(bytes),
    }
    string.set_content(if before == BROKEN && content == ASCII { BROKEN } else { joined_content(before, content) });
    true
}

/// Two broken pieces may make a whole character.
#[inline]
fn joined_content(first: u8, second: u8) -> u8 {
    match (first, second) {
        (ASCII, ASCII) => ASCII,
        (ASCII | VALID, ASCII | VALID) => VALID,
        _ => UNKNOWN,
    }
}

#[inline]
fn content_between(string: Str, from: usize, to: usize) -> u8 {
    match string.content() {
        ASCII => ASCII,
        whole if to - from == string.len() => whole,
        VALID if is_whole(string, from, to) => {
            // Looking at the shorter side first keeps the trimming of a long string cheap.
            let bytes = string.bytes();
            let keeps_all_wide = to - from > bytes.len() / 2 && bytes[..from].is_ascii() && bytes[to..].is_ascii();
            if !keeps_all_wide && bytes[from..to].is_ascii() { ASCII } else { VALID }
        }
        _ => UNKNOWN,
    }
}

fn is_whole(string: Str, from: usize, to: usize) -> bool {
    string_is_boundary(string, from) && string_is_boundary(string, to)
}

/// Makes `tail` the tail of a long string. Neither then owns the buffer, so either copies it before writing. Unless
/// `tail` is new, it then needs the write barrier.
fn share(tail: Str, string: Str, from: usize) -> Str {
    // SAFETY: the bytes lie in the buffer, which a pointer into it keeps alive.
    unsafe {
        (*tail.sequence()).capacity = 0;
        (*string.sequence()).capacity = 0;
        (*tail.sequence()).data = string.data().add(from);
        tail.set_len(string.len() - from);
    }
    tail
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_that_share_a_buffer_change_apart() {
        let whole = message(&"ab".repeat(LONG));
        let tail = string_slice(whole, 1, whole.len());
        assert_eq!(tail.data(), whole.data().wrapping_add(1));
        string_set_byte(whole, 1, b'!');
        string_append(tail, message("?"));
        assert!(whole.bytes().starts_with(b"a!a") && whole.bytes().ends_with(b"ab"));
        assert!(tail.bytes().starts_with(b"bab") && tail.bytes().ends_with(b"ab?"));
    }

    #[test]
    fn two_broken_halves_make_a_valid_string() {
        let string = Str::new(b"\xc3", UTF_8);
        assert_eq!(content_of(string), BROKEN);
        string_append(string, Str::new(b"\xa9", UTF_8));
        assert_eq!(content_of(string), VALID);
    }
}
