//! The offsets of a match, kept as the bytes of a string so that the collector frees them, and replacement templates.

use abi::object::encoding::BINARY;
use abi::word::{NIL, Word};
use bytemuck::{Pod, Zeroable};

use super::build::string_append_slice;
use super::{or_minus_one, symbols};
use crate::heap::Str;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Group {
    /// An offset, or [`Group::UNMATCHED`].
    pub start: i64,
    pub end: i64,
    /// A symbol, or `nil`.
    pub name: Word,
}

// SAFETY: it is three plain integers.
unsafe impl Zeroable for Group {}
// SAFETY: they are of one size, so there is no padding.
unsafe impl Pod for Group {}

impl Group {
    pub const UNMATCHED: i64 = -1;
}

export!(
    fn match_of_span(start: i64, end: i64) -> Str {
        store(&[Group { start, end, name: NIL }])
    }

    fn match_size(offsets: Str) -> usize {
        groups(offsets).len()
    }

    fn match_start(offsets: Str, group: usize) -> i64 {
        groups(offsets).get(group).map_or(Group::UNMATCHED, |group| group.start)
    }

    fn match_end(offsets: Str, group: usize) -> i64 {
        groups(offsets)[group].end
    }

    fn match_has_names(offsets: Str) -> bool {
        groups(offsets).get(1).is_some_and(|group| group.name != NIL)
    }

    fn match_group_name(offsets: Str, group: usize) -> Word {
        groups(offsets)[group].name
    }

    fn match_group_named(offsets: Str, name: Word) -> i64 {
        or_minus_one(find_named(groups(offsets), |other| other == name))
    }

    fn match_expand(result: Str, template: Str, subject: Str, offsets: Str) -> i64 {
        expand(result, template, subject, offsets).err().unwrap_or(-1)
    }
);

pub(super) fn store(groups: &[Group]) -> Str {
    Str::new(bytemuck::cast_slice(groups), BINARY)
}

/// A new string's bytes start on a word.
fn groups<'a>(offsets: Str) -> &'a [Group] {
    bytemuck::cast_slice(offsets.bytes())
}

fn find_named(groups: &[Group], is_wanted: impl Fn(Word) -> bool) -> Option<usize> {
    let mut named = (1..groups.len()).rev().filter(|&group| groups[group].name != NIL && is_wanted(groups[group].name));
    let last = named.clone().next();
    named.find(|&group| groups[group].start != Group::UNMATCHED).or(last)
}

fn expand(result: Str, template: Str, subject: Str, offsets: Str) -> Result<(), i64> {
    let (bytes, groups) = (template.bytes(), groups(offsets));
    let copy =
        |source: Str, from: usize, to: usize| string_append_slice(result, source, from, to).then_some(()).ok_or(-2);
    let copy_group = |group: usize| match groups.get(group) {
        Some(&Group { start, end, .. }) if start >= 0 => copy(subject, start as usize, end as usize),
        _ => Ok(()),
    };
    let mut from = 0;
    while let Some(slash) = memchr::memchr(b'\\', &bytes[from..]).map(|at| from + at) {
        copy(template, from, slash)?;
        from = slash + 2;
        match bytes[slash + 1..] {
            [b'0' | b'&', ..] => copy_group(0)?,
            [b'1'..=b'9', ..] if match_has_names(offsets) => {}
            [digit @ b'1'..=b'9', ..] => copy_group(usize::from(digit - b'0'))?,
            [b'+', ..] => {
                (1..groups.len()).rfind(|&group| groups[group].start != Group::UNMATCHED).map_or(Ok(()), copy_group)?
            }
            [b'`', ..] => copy(subject, 0, groups[0].start as usize)?,
            [b'\'', ..] => copy(subject, groups[0].end as usize, subject.len())?,
            [b'\\', ..] => copy(template, slash, slash + 1)?,
            [b'k', b'<', ref rest @ ..] => {
                let bad_name = slash as i64 + 3;
                let name = &rest[..memchr::memchr(b'>', rest).ok_or(bad_name)?];
                copy_group(find_named(groups, |other| symbols::name(other) == name).ok_or(bad_name)?)?;
                from += name.len() + 2;
            }
            _ => {
                from = slash + 1;
                copy(template, slash, from)?;
            }
        }
    }
    copy(template, from, bytes.len())
}
