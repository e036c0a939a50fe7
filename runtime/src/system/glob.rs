//! Shell patterns in Ruby's dialect: matching a name, and finding the files that match.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::{os_str, push_item};
use crate::heap::Str;

const NO_ESCAPE: u32 = 1;
const PATHNAME: u32 = 2;
const DOT_MATCH: u32 = 4;
const CASE_FOLD: u32 = 8;
const BRACES: u32 = 16;

export!(
    fn path_matches(pattern: Str, path: Str, flags: u32) -> bool {
        let patterns =
            if flags & BRACES == 0 { vec![pattern.bytes().to_vec()] } else { expand(pattern.bytes(), flags) };
        patterns.iter().any(|pattern| {
            if flags & PATHNAME == 0 {
                name_matches(pattern, path.bytes(), flags)
            } else {
                segments_match(&segments(pattern), &segments(path.bytes()), flags)
            }
        })
    }

    fn path_glob(pattern: Str, base: Str, flags: u32) -> Str {
        let found = Str::new(b"", pattern.encoding());
        let search = Search { base: Path::new(".").join(os_str(base)), flags: flags & !CASE_FOLD, found };
        for pattern in expand(pattern.bytes(), flags).iter().filter(|pattern| !pattern.is_empty()) {
            if pattern == b"**/" && !base.is_empty() && search.base.is_dir() {
                push_item(found, b"/");
            }
            search.visit(b"", &[&segments(pattern)], true);
        }
        found
    }
);

/// The segments of a pattern that are still to be matched.
type Rest<'a> = &'a [&'a [u8]];

struct Search {
    base: PathBuf,
    flags: u32,
    found: Str,
}

impl Search {
    /// Follows every way of matching at once, so that each path is found once and in order.
    /// `directory` is empty or ends in a slash. `.` is listed only until a wildcard has been passed.
    fn visit(&self, directory: &[u8], patterns: &[Rest], lists_dot: bool) {
        let patterns = skip_recursion(patterns);
        if !directory.is_empty() && patterns.iter().any(|rest| matches!(rest, [b""])) {
            push_item(self.found, directory);
        }
        let has_wildcard = patterns.iter().any(|rest| is_wild(rest[0], self.flags));
        let recurses = patterns.iter().any(|rest| matches!(rest, [b"**", _, ..]));
        let lists_dot = lists_dot && (!recurses || self.flags & DOT_MATCH != 0);
        let mut names = if has_wildcard { self.list(directory, lists_dot) } else { Vec::new() };
        let plain = patterns.iter().filter(|rest| !is_wild(rest[0], self.flags) && !matches!(rest, [b""]));
        names.extend(plain.map(|rest| unescape(rest[0], self.flags)));
        names.sort_unstable();
        names.dedup();

        for name in names {
            let mut path = [directory, &name].concat();
            let (mut complete, mut deeper) = (false, Vec::new());
            for &rest in &patterns {
                match rest {
                    [b"**", _, ..] => deeper.extend(self.descends_into(&path, &name).then_some(rest)),
                    [last] => complete |= !name.is_empty() && self.accepts(last, &name),
                    [first, rest @ ..] => deeper.extend(self.accepts(first, &name).then_some(rest)),
                    [] => {}
                }
            }
            if complete && self.resolve(&path).symlink_metadata().is_ok() {
                push_item(self.found, &path);
            }
            path.push(b'/');
            if !deeper.is_empty() && self.resolve(&path).is_dir() {
                self.visit(&path, &deeper, lists_dot && !has_wildcard);
            }
        }
    }

    fn accepts(&self, segment: &[u8], name: &[u8]) -> bool {
        if is_wild(segment, self.flags) {
            name != b".." && name_matches(segment, name, self.flags)
        } else {
            unescape(segment, self.flags) == name
        }
    }

    /// `**` does not follow symbolic links.
    fn descends_into(&self, path: &[u8], name: &[u8]) -> bool {
        !matches!(name, b"" | b"." | b"..")
            && is_visible(name, self.flags)
            && self.resolve(path).symlink_metadata().is_ok_and(|file| file.is_dir())
    }

    fn list(&self, directory: &[u8], with_dot: bool) -> Vec<Vec<u8>> {
        let entries = fs::read_dir(self.resolve(directory)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().into_vec()).chain(with_dot.then(|| b".".to_vec())).collect()
    }

    fn resolve(&self, path: &[u8]) -> PathBuf {
        self.base.join(OsStr::from_bytes(path))
    }
}

/// Adds what is left of each pattern when its leading `**/` matches nothing.
fn skip_recursion<'a>(patterns: &[Rest<'a>]) -> Vec<Rest<'a>> {
    let skip = |rest: &Rest<'a>| matches!(rest, [b"**", _, ..]).then(|| &rest[1..]);
    let mut all: Vec<_> = patterns.iter().flat_map(|&rest| std::iter::successors(Some(rest), skip)).collect();
    all.sort_unstable_by_key(|rest| rest.len());
    all.dedup_by_key(|rest| rest.len());
    all
}

fn segments_match(pattern: Rest, names: &[&[u8]], flags: u32) -> bool {
    match (pattern, names) {
        ([b"**", rest @ ..], [name, deeper @ ..]) if !rest.is_empty() => {
            segments_match(rest, names, flags) || is_visible(name, flags) && segments_match(pattern, deeper, flags)
        }
        ([first, rest @ ..], [name, deeper @ ..]) => {
            name_matches(first, name, flags) && segments_match(rest, deeper, flags)
        }
        _ => pattern.is_empty() && names.is_empty(),
    }
}

fn name_matches(pattern: &[u8], name: &[u8], flags: u32) -> bool {
    let characters = |bytes| String::from_utf8_lossy(bytes).chars().collect::<Vec<_>>();
    if !is_visible(name, flags) && !unescape(pattern, flags).starts_with(b".") {
        return false;
    }
    let (pattern, name) = (characters(pattern), characters(name));
    let (mut pattern, mut name) = (&pattern[..], &name[..]);
    // Only the latest star ever needs to take more.
    let mut star: Option<(&[char], &[char])> = None;
    loop {
        if let ['*', rest @ ..] = pattern {
            (pattern, star) = (rest, Some((rest, name)));
        } else if name.is_empty() {
            return pattern.is_empty();
        } else if let Some(rest) = match_character(pattern, name[0], flags) {
            (pattern, name) = (rest, &name[1..]);
        } else if let Some((rest, [_, later @ ..])) = star {
            (pattern, name, star) = (rest, later, Some((rest, later)));
        } else {
            return false;
        }
    }
}

/// What is left of the pattern, if its first element matches.
fn match_character(pattern: &[char], wanted: char, flags: u32) -> Option<&[char]> {
    let fold = |character: char| if flags & CASE_FOLD == 0 { character } else { character.to_ascii_uppercase() };
    let within = |low, high| {
        wanted == low
            || wanted == high
            || (low..=high).contains(&wanted)
            || (fold(low)..=fold(high)).contains(&fold(wanted))
    };
    match pattern {
        ['?', rest @ ..] => Some(rest),
        ['[', set @ ..] => {
            let negated = matches!(set, ['!' | '^', ..]);
            let (mut set, mut found) = (&set[usize::from(negated)..], false);
            while *set.first()? != ']' {
                let (low, rest) = literal(set, flags)?;
                let is_range = matches!(rest, ['-', next, ..] if *next != ']');
                let (high, rest) = if is_range { literal(&rest[1..], flags)? } else { (low, rest) };
                (set, found) = (rest, found || within(low, high));
            }
            (found != negated).then(|| &set[1..])
        }
        _ => literal(pattern, flags).filter(|&(character, _)| within(character, character)).map(|(_, rest)| rest),
    }
}

/// The first character or byte of a pattern, past any backslash, and the rest.
fn literal<T: Copy + PartialEq + From<u8>>(pattern: &[T], flags: u32) -> Option<(T, &[T])> {
    match pattern {
        [first, escaped, rest @ ..] if *first == T::from(b'\\') && flags & NO_ESCAPE == 0 => Some((*escaped, rest)),
        [first, rest @ ..] => Some((*first, rest)),
        [] => None,
    }
}

fn unescape(pattern: &[u8], flags: u32) -> Vec<u8> {
    std::iter::successors(literal(pattern, flags), |&(_, rest)| literal(rest, flags)).map(|(byte, _)| byte).collect()
}

/// The bytes that no backslash applies to, with their positions.
fn unescaped_bytes(pattern: &[u8], flags: u32) -> impl Iterator<Item = (usize, u8)> {
    let mut escaped = false;
    pattern.iter().copied().enumerate().filter(move |&(_, byte)| {
        let was_escaped = escaped;
        escaped = !escaped && byte == b'\\' && flags & NO_ESCAPE == 0;
        !was_escaped
    })
}

/// Multiplies out `{a,b}`. A brace that is never closed matches nothing.
fn expand(pattern: &[u8], flags: u32) -> Vec<Vec<u8>> {
    let (mut depth, mut cuts) = (0, Vec::new());
    for (index, byte) in unescaped_bytes(pattern, flags) {
        depth += usize::from(byte == b'{');
        if depth == 1 && matches!(byte, b'{' | b',' | b'}') {
            cuts.push(index);
        }
        if byte == b'}' && depth == 1 {
            let (before, after) = (&pattern[..cuts[0]], &pattern[index + 1..]);
            let choices = cuts.windows(2).map(|cut| [before, &pattern[cut[0] + 1..cut[1]], after].concat());
            return choices.flat_map(|choice| expand(&choice, flags)).collect();
        }
        depth = depth.saturating_sub(usize::from(byte == b'}'));
    }
    if depth == 0 { vec![pattern.to_vec()] } else { Vec::new() }
}

fn is_wild(segment: &[u8], flags: u32) -> bool {
    unescaped_bytes(segment, flags).any(|(_, byte)| matches!(byte, b'*' | b'?' | b'['))
}

fn is_visible(name: &[u8], flags: u32) -> bool {
    flags & DOT_MATCH != 0 || !name.starts_with(b".")
}

fn segments(path: &[u8]) -> Vec<&[u8]> {
    path.split(|&byte| byte == b'/').collect()
}
