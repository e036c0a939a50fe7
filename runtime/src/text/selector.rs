//! Character selectors such as `"a-z"` and `"^aeiou"`, and the operations that take them.

use std::ops::RangeInclusive;

use abi::object::content::{ASCII, UNKNOWN};
use abi::object::encoding::UTF_8;

use super::build::knowing;
use super::chars::{characters, decode, encode, is_ascii, is_single_byte, joint_encoding};
use super::or_minus_one;
use crate::heap::Str;

export!(
    fn selector_reversed_range(selector: Str, negatable: bool) -> i64 {
        let mut ranges = ranges(selector, usize::from(negatable && is_negated(selector)));
        or_minus_one(ranges.find(|(_, range)| range.is_empty()).map(|(offset, _)| offset))
    }

    fn selector_intersect(first: Str, second: Str) -> Str {
        let encoding = joint_encoding(first, second);
        let last = if encoding == UTF_8 { char::MAX } else { '\u{ff}' };
        let (left, right) = (members(first, last), members(second, last));
        let overlaps =
            left.iter().flat_map(|a| right.iter().map(|b| *a.start().max(b.start())..=*a.end().min(b.end())));
        let both = Str::with_capacity(0, encoding);
        for range in overlaps.filter(|range| !range.is_empty()) {
            for char in ['\\', *range.start(), '-', *range.end()] {
                both.append(encode(char, encoding, &mut [0; 4]));
            }
        }
        both
    }

    fn string_count(string: Str, selector: Str) -> usize {
        if let &[byte] = selector.bytes()
            && byte.is_ascii()
        {
            return memchr::memchr_iter(byte, string.bytes()).count();
        }
        let set = Set::new(selector);
        if is_single_byte(string) || (is_ascii(selector) && !set.negated) {
            string.bytes().iter().filter(|&&byte| set.narrow[usize::from(byte)]).count()
        } else {
            chars(string).filter(|&(char, _)| set.contains(char)).count()
        }
    }

    fn string_delete(string: Str, selector: Str) -> Str {
        let set = Set::new(selector);
        if is_single_byte(string) || is_ascii(selector) {
            delete_bytes(string, &set)
        } else {
            delete_chars(string, &set)
        }
    }

    fn string_squeeze(string: Str, selector: Str) -> Str {
        let set = Set::new(selector);
        match super::chars::as_utf8(string).filter(|_| !is_ascii(string)) {
            Some(text) => squeeze(string, repeated_chars(text), &set),
            None => squeeze(string, repeated_bytes(string.bytes()), &set),
        }
    }

    fn string_skip_selected(string: Str, selector: Str) -> usize {
        let set = Set::new(selector);
        let selected = characters(string.bytes(), string.encoding());
        selected.take_while(|(char, _)| char.is_some_and(|char| set.contains(char))).map(|(_, bytes)| bytes.len()).sum()
    }

    fn string_skip_selected_back(string: Str, selector: Str) -> usize {
        let set = Set::new(selector);
        match super::chars::as_utf8(string) {
            Some(text) => text.trim_end_matches(|char| set.contains(char)).len(),
            None => string.bytes().iter().rposition(|&byte| !set.contains(byte.into())).map_or(0, |at| at + 1),
        }
    }

    fn string_translate(string: Str, from: Str, to: Str, squeeze: bool) -> Str {
        if is_single_byte(string) && is_ascii(to) && !squeeze {
            return translate_bytes(string, &Translation::new(from, to));
        }
        let translation = Translation::new(from, to);
        let encoding = joint_encoding(string, to);
        let result = Str::with_capacity(string.len(), string.encoding());
        let mut previous = None;
        for (char, bytes) in chars(string) {
            let target = translation.get(char);
            match target {
                None => result.append(bytes),
                Some(_) if squeeze && target == previous => {}
                Some(target) => {
                    result.append(encode(target, encoding, &mut [0; 4]));
                    if !target.is_ascii() {
                        result.set_encoding(encoding);
                    }
                }
            }
            previous = target;
        }
        result
    }
);

/// The characters of a valid string, with their bytes.
fn chars<'a>(string: Str) -> impl Iterator<Item = (char, &'a [u8])> {
    characters(string.bytes(), string.encoding()).map(|(char, bytes)| (char.unwrap_or_default(), bytes))
}

fn is_negated(selector: Str) -> bool {
    selector.len() > 1 && selector.bytes()[0] == b'^'
}

/// The ranges that a selector spells from an offset on, each with its own offset.
fn ranges(selector: Str, mut offset: usize) -> impl Iterator<Item = (usize, RangeInclusive<char>)> {
    let at = move |offset: usize| decode(selector.bytes().get(offset..)?, selector.encoding());
    std::iter::from_fn(move || {
        if at(offset)?.0 == '\\' && at(offset + 1).is_some() {
            offset += 1;
        }
        let (start, (first, width)) = (offset, at(offset)?);
        offset += width;
        let last = at(offset).filter(|&(dash, _)| dash == '-').and_then(|_| at(offset + 1));
        offset += last.map_or(0, |(_, width)| 1 + width);
        Some((start, first..=last.map_or(first, |(last, _)| last)))
    })
}

/// The ranges that follow any `^`.
fn listed(selector: Str) -> impl Iterator<Item = RangeInclusive<char>> {
    ranges(selector, is_negated(selector).into()).map(|(_, range)| range)
}

/// The selected characters up to `last`, as ranges.
fn members(selector: Str, last: char) -> Vec<RangeInclusive<char>> {
    let mut spelt: Vec<_> = listed(selector).collect();
    if !is_negated(selector) {
        return spelt;
    }
    spelt.sort_by_key(|range| *range.start());
    let mut gaps = Vec::new();
    let mut next = Some('\0');
    for range in spelt {
        let Some(from) = next else { break };
        gaps.extend((from..*range.start()).next_back().map(|to| from..=to));
        next = (*range.end()..=last).nth(1).map(|after| after.max(from));
    }
    gaps.extend(next.map(|from| from..=last));
    gaps
}

struct Set {
    /// The answers for the first 256 characters.
    narrow: [bool; 256],
    wide: Vec<RangeInclusive<char>>,
    negated: bool,
}

impl Set {
    #[inline]
    fn new(selector: Str) -> Set {
        let negated = is_negated(selector);
        let mut set = Set { narrow: [negated; 256], wide: Vec::new(), negated };
        for range in listed(selector) {
            if let Some(answers) = set.narrow.get_mut(*range.start() as usize..=(*range.end() as usize).min(255)) {
                answers.fill(!negated);
            }
            if *range.end() > '\u{ff}' {
                set.wide.push(range);
            }
        }
        set
    }

    #[inline]
    fn contains(&self, char: char) -> bool {
        let wide = || self.wide.iter().any(|range| range.contains(&char)) != self.negated;
        self.narrow.get(char as usize).copied().unwrap_or_else(wide)
    }
}

/// Each character that is the same as the one before it, with its offset.
fn repeated_chars(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut previous = None;
    text.char_indices().filter(move |&(_, char)| previous.replace(char) == Some(char))
}

/// The same for bytes. Vector instructions pass over the chunks that have none.
fn repeated_bytes(bytes: &[u8]) -> impl Iterator<Item = (usize, char)> {
    const CHUNK: usize = 16;
    let may_repeat = |&start: &usize| {
        let chunk = bytes[start - 1..].first_chunk::<{ CHUNK + 1 }>();
        chunk.is_none_or(|chunk| (0..CHUNK).fold(false, |any, at| any | (chunk[at] == chunk[at + 1])))
    };
    let offsets =
        (1..bytes.len()).step_by(CHUNK).filter(may_repeat).flat_map(|start| start..bytes.len().min(start + CHUNK));
    offsets.filter(|&at| bytes[at] == bytes[at - 1]).map(|at| (at, bytes[at].into()))
}

/// Copies whole stretches, because most characters stay.
#[inline]
fn squeeze(string: Str, repeats: impl Iterator<Item = (usize, char)>, set: &Set) -> Str {
    let (bytes, result) = (string.bytes(), Str::with_capacity(string.len(), string.encoding()));
    let mut copied = 0;
    repeats.filter(|&(_, char)| set.contains(char)).for_each(|(at, char)| {
        if copied < at {
            result.append(&bytes[copied..at]);
        }
        copied = at + if string.encoding() == UTF_8 { char.len_utf8() } else { 1 };
    });
    result.append(&bytes[copied..]);
    knowing(result, string.content())
}

/// This serves for UTF-8 too if the selector is ASCII, since all other bytes then have the same answer.
fn delete_bytes(string: Str, set: &Set) -> Str {
    let result = Str::with_capacity(string.len(), string.encoding());
    let (room, mut size) = (result.data(), 0);
    for &byte in string.bytes() {
        // SAFETY: there is room for every byte, and `size` counts some of those before this one.
        unsafe { room.add(size).write(byte) };
        size += usize::from(!set.narrow[usize::from(byte)]);
    }
    // SAFETY: that many bytes have been written.
    unsafe { result.set_len(size) };
    knowing(result, if is_ascii(string) { ASCII } else { UNKNOWN })
}

fn delete_chars(string: Str, set: &Set) -> Str {
    let result = Str::new(string.bytes(), string.encoding());
    let (room, mut size) = (result.bytes_mut(), 0);
    for char in super::chars::as_utf8(string).unwrap_or_default().chars().filter(|&char| !set.contains(char)) {
        size += char.encode_utf8(&mut room[size..]).len();
    }
    result.resize(size, 0);
    result
}

struct Translation {
    narrow: [Option<char>; 256],
    wide: foldhash::HashMap<char, Option<char>>,
    /// What becomes of a wide character that is not listed.
    other: Option<char>,
}

impl Translation {
    fn new(from: Str, to: Str) -> Translation {
        let mut targets = ranges(to, 0).flat_map(|(_, range)| range);
        let last = ranges(to, 0).last().map(|(_, range)| *range.end());
        let other = last.filter(|_| is_negated(from));
        let mut translation = Translation { narrow: [other; 256], wide: Default::default(), other };
        for char in listed(from).flatten() {
            let target = if other.is_some() { None } else { targets.next().or(last) };
            match translation.narrow.get_mut(char as usize) {
                Some(place) => *place = target,
                None => drop(translation.wide.insert(char, target)),
            }
        }
        translation
    }

    #[inline]
    fn get(&self, char: char) -> Option<char> {
        *self.narrow.get(char as usize).or_else(|| self.wide.get(&char)).unwrap_or(&self.other)
    }
}

fn translate_bytes(string: Str, translation: &Translation) -> Str {
    let result = Str::new(string.bytes(), string.encoding());
    for byte in result.bytes_mut() {
        *byte = translation.narrow[usize::from(*byte)].map_or(*byte, |target| target as u8);
    }
    knowing(result, if is_ascii(string) { ASCII } else { UNKNOWN })
}

#[cfg(test)]
mod tests {
    use super::super::chars::message;
    use super::*;

    #[test]
    fn an_intersection_keeps_special_characters_plain() {
        let both = selector_intersect(message("^a-y"), message("\\^\\-\\\\x-zé"));
        assert_eq!(string_delete(message("a^-\\]yzé"), both).bytes(), b"a]y");
    }
}
