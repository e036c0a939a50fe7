//! The next string, counting as an odometer does.

use abi::object::encoding::{US_ASCII, UTF_8};

use super::chars::{decode, encode};
use super::index::string_previous;
use super::unicode::is_digit;
use crate::heap::Str;

export!(
    fn string_successor(string: Str) -> Str {
        let result = Str::new(string.bytes(), string.encoding());
        if let Some((offset, carry)) = count_alphanumerics(result).or_else(|| count_characters(result)).flatten() {
            let size = result.len();
            let mut buffer = [0; 4];
            let carry = encode(carry, result.encoding(), &mut buffer);
            result.append(carry);
            let bytes = result.bytes_mut();
            bytes.copy_within(offset..size, offset + carry.len());
            bytes[offset..offset + carry.len()].copy_from_slice(carry);
        }
        result
    }
);

/// A character to insert at an offset, if every wheel turned over.
type Carry = Option<(usize, char)>;

enum Turn {
    To(char),
    Over { to: char, carry: char },
}

/// The valid characters from last to first, with their offsets.
fn backwards(string: Str) -> impl Iterator<Item = (usize, char)> {
    let offsets = std::iter::successors(Some(string.len()), move |&at| (at > 0).then(|| string_previous(string, at)));
    offsets.skip(1).filter_map(move |at| Some((at, decode(&string.bytes()[at..], string.encoding())?.0)))
}

/// Replaces a character with another of the same width.
fn set(string: Str, offset: usize, char: char) {
    let mut buffer = [0; 4];
    let bytes = encode(char, string.encoding(), &mut buffer);
    string.bytes_mut()[offset..offset + bytes.len()].copy_from_slice(bytes);
}

/// `None` if there is no letter or digit.
fn count_alphanumerics(string: Str) -> Option<Carry> {
    let mut carried = None;
    let mut last_wheel = '\0';
    let mut after_gap = false;
    for (offset, char) in backwards(string) {
        // A carry jumps a gap only between two letters or two digits: "1.9" gives "2.0", but "a-9" gives "a-10".
        let mixed = |a: char, b: char| a.is_ascii_alphabetic() && b.is_ascii_digit();
        if after_gap && (mixed(last_wheel, char) || mixed(char, last_wheel)) {
            break;
        }
        let turn = if char.is_ascii() || string.encoding() == UTF_8 { turn_alphanumeric(char) } else { None };
        after_gap = turn.is_none();
        match turn {
            None => {}
            Some(Turn::To(next)) => {
                set(string, offset, next);
                return Some(None);
            }
            Some(Turn::Over { to, carry }) => {
                set(string, offset, to);
                (last_wheel, carried) = (to, Some((offset, carry)));
            }
        }
    }
    carried.map(Some)
}

/// A wheel is a run of letters, or of digits, of one width. It may have gaps of one character.
fn turn_alphanumeric(char: char) -> Option<Turn> {
    let digit = is_digit(char);
    let same_kind = |other: &char| {
        other.len_utf8() == char.len_utf8() && if digit { is_digit(*other) } else { other.is_alphabetic() }
    };
    if !same_kind(&char) {
        return None;
    }
    if let Some(next) = (char..=char::MAX).skip(1).take(2).find(same_kind) {
        return Some(Turn::To(next));
    }
    let first = ('\0'..char).rev().take_while(same_kind).last()?;
    Some(Turn::Over { to: first, carry: if digit { (first..).nth(1)? } else { first } })
}

fn count_characters(string: Str) -> Option<Carry> {
    let mut carried = (!string.is_empty()).then_some((0, '\u{1}'));
    for (offset, char) in backwards(string) {
        let (first, last) = match (string.encoding(), char.len_utf8()) {
            (UTF_8 | US_ASCII, 1) => ('\0', '\u{7f}'),
            (UTF_8, 2) => ('\u{80}', '\u{7ff}'),
            (UTF_8, 3) => ('\u{800}', '\u{ffff}'),
            (UTF_8, _) => ('\u{10000}', char::MAX),
            _ => ('\0', '\u{ff}'),
        };
        let next = (char..=last).nth(1);
        set(string, offset, next.unwrap_or(first));
        if next.is_some() {
            return Some(None);
        }
        carried = Some((offset, '\u{1}'));
    }
    Some(carried)
}
