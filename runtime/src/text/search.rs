//! Finds substrings and white space.

use abi::object::content::BROKEN;
use memchr::memmem;

use super::chars::{content_of, is_space};
use super::index::string_is_boundary;
use super::or_minus_one;
use crate::heap::Str;

export!(
    fn string_find(string: Str, needle: Str, from: usize) -> i64 {
        if content_of(needle) == BROKEN {
            return -1;
        }
        or_minus_one(find(string.bytes(), needle.bytes(), from))
    }

    fn string_find_back(string: Str, needle: Str, from: usize) -> i64 {
        if content_of(needle) == BROKEN {
            return -1;
        }
        or_minus_one(memmem::rfind(&string.bytes()[..string.len().min(from + needle.len())], needle.bytes()))
    }

    fn string_find_bytes(string: Str, needle: Str, from: usize) -> i64 {
        let next = |from: usize| find(string.bytes(), needle.bytes(), from);
        let mut candidates = std::iter::successors(next(from), |&at| next(at + 1));
        or_minus_one(candidates.find(|&at| string_is_boundary(string, at)))
    }

    fn string_holds_at(string: Str, part: Str, offset: usize) -> bool {
        let ends_whole =
            || part.bytes().last().is_none_or(u8::is_ascii) || string_is_boundary(string, offset + part.len());
        string.bytes()[offset..].starts_with(part.bytes())
            && (part.is_empty() || string_is_boundary(string, offset))
            && ends_whole()
    }

    fn string_skip_space(string: Str, from: usize) -> usize {
        from + string.bytes()[from..].iter().take_while(|&&byte| is_space(byte)).count()
    }

    fn string_skip_word(string: Str, from: usize) -> usize {
        from + string.bytes()[from..].iter().take_while(|&&byte| !is_space(byte)).count()
    }

    fn string_skip_padding(string: Str) -> usize {
        string.bytes().iter().take_while(is_padding).count()
    }

    fn string_skip_padding_back(string: Str) -> usize {
        string.len() - string.bytes().iter().rev().take_while(is_padding).count()
    }
);

fn is_padding(byte: &&u8) -> bool {
    **byte == 0 || is_space(**byte)
}

#[inline]
fn find(bytes: &[u8], needle: &[u8], from: usize) -> Option<usize> {
    let rest = bytes.get(from..)?;
    let found = match *needle {
        [wanted] if rest.len() < 16 => rest.iter().position(|&byte| byte == wanted),
        [wanted] => memchr::memchr(wanted, rest),
        _ => find_long(rest, needle),
    };
    found.map(|at| from + at)
}

/// Setting up the vector search costs more than a match close by does, so this looks there first.
fn find_long(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    const NEAR: usize = 64;
    let Some(&first) = needle.first() else { return Some(0) };
    let near = &bytes[..bytes.len().min(NEAR)];
    memchr::memchr_iter(first, near)
        .find(|&at| bytes[at..].starts_with(needle))
        .or_else(|| memmem::find(bytes.get(NEAR..)?, needle).map(|at| NEAR + at))
}
