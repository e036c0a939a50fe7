//! Regular expressions: Ruby's syntax is parsed, translated to PCRE2's, and matched by its JIT.
//!
//! Compiled patterns live in a cache that is emptied when it fills. A key holds a pattern's place in the cache, the
//! cache's generation and the options, so with the pattern's text it is always enough to compile it again.

mod class;
mod display;
mod engine;
mod escape;
mod parse;
mod properties;
mod syntax;
mod translate;
mod translate_class;

use std::cell::RefCell;

use abi::object::content::{ASCII, BROKEN};
use abi::object::encoding::{US_ASCII, UTF_8};
use abi::word::NIL;

use self::engine::{Code, Failure, Matcher};
use self::syntax::{FIXED_ENCODING, Pattern};
use self::translate::{Refusal, Slots};
use super::chars::{content_of, message};
use super::index::{string_is_boundary, string_previous};
use super::matches::{self, Group};
use super::symbols;
use crate::heap::Str;

const OPTION_BITS: u32 = 8;
const PLACE_BITS: u32 = 12;

const FORWARDS: u8 = 0;
const BACKWARDS: u8 = 2;

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

export!(
    fn regexp_compile(source: Str, options: u8) -> i64 {
        STATE.with_borrow_mut(|state| state.cache.compile(source, options).unwrap_or(-1))
    }

    fn regexp_problem(source: Str, options: u8) -> Str {
        let problem = message(&parse::parse(source.bytes(), source.encoding(), options).err().unwrap_or_default());
        problem.append(b": ");
        problem.append(display::regexp_inspect(source, options & !syntax::NO_ENCODING).bytes());
        problem
    }

    fn regexp_options(key: i64, source: Str) -> u8 {
        key as u8 | with_program(key, source, |program| program.pattern.fixed_encoding.map_or(0, |_| FIXED_ENCODING))
    }

    fn regexp_encoding(key: i64, source: Str) -> u8 {
        with_program(key, source, |program| program.pattern.fixed_encoding.unwrap_or(US_ASCII))
    }

    fn regexp_layout(key: i64, source: Str) -> Str {
        with_program(key, source, |program| matches::store(&program.layout))
    }

    fn regexp_search(key: i64, source: Str, subject: Str, from: usize, direction: u8, seconds: f64) -> i64 {
        STATE.with_borrow_mut(|State { cache, last }| {
            match cache.program(key, source).search(subject, from, direction, seconds, last) {
                Ok(true) => last.groups[0].start,
                Ok(false) => -1,
                Err(Failure::Encoding) => -2,
                Err(Failure::Timeout) => -3,
                Err(Failure::Limit) => -4,
                Err(Failure::Refused(refusal)) => {
                    last.refusal = refusal;
                    -5
                }
            }
        })
    }

    fn regexp_match_end() -> i64 {
        STATE.with_borrow(|state| state.last.groups[0].end)
    }

    fn regexp_match_attempt() -> usize {
        STATE.with_borrow(|state| state.last.matcher.attempt())
    }

    fn regexp_offsets() -> Str {
        STATE.with_borrow(|state| matches::store(&state.last.groups))
    }

    fn regexp_refusal() -> Str {
        STATE.with_borrow(|state| message(&format!("a regexp with {}", state.last.refusal)))
    }
);

fn with_program<T>(key: i64, source: Str, read: impl FnOnce(&Program) -> T) -> T {
    STATE.with_borrow_mut(|state| read(state.cache.program(key, source)))
}

#[derive(Default)]
struct State {
    cache: Cache,
    last: LastSearch,
}

#[derive(Default)]
struct LastSearch {
    matcher: Matcher,
    groups: Vec<Group>,
    refusal: Refusal,
}

#[derive(Default)]
struct Cache {
    generation: i64,
    programs: Vec<Program>,
    /// By encoding and options, then by text.
    keys: foldhash::HashMap<[u8; 2], foldhash::HashMap<Box<[u8]>, i64>>,
}

impl Cache {
    fn compile(&mut self, source: Str, options: u8) -> Option<i64> {
        let kind = [source.encoding(), options];
        if let Some(&key) = self.keys.get(&kind).and_then(|keys| keys.get(source.bytes())) {
            return Some(key);
        }
        let program = Program::new(parse::parse(source.bytes(), source.encoding(), options).ok()?);
        if self.programs.len() == 1 << PLACE_BITS {
            *self = Cache { generation: self.generation + 1, ..Cache::default() };
        }
        let key = (self.generation << PLACE_BITS | self.programs.len() as i64) << OPTION_BITS | i64::from(options);
        self.programs.push(program);
        self.keys.entry(kind).or_default().insert(source.bytes().into(), key);
        Some(key)
    }

    #[inline]
    fn program(&mut self, mut key: i64, source: Str) -> &mut Program {
        if key >> (OPTION_BITS + PLACE_BITS) != self.generation {
            key = self.compile(source, key as u8).expect("a pattern that has a key is valid");
        }
        &mut self.programs[(key >> OPTION_BITS) as usize % (1 << PLACE_BITS)]
    }
}

struct Program {
    pattern: Pattern,
    layout: Vec<Group>,
    /// By whether the subject is read as UTF-8, then whether the match is anchored. Each is made when first needed.
    variants: [[Option<(Code, Slots)>; 2]; 2],
}

impl Program {
    fn new(pattern: Pattern) -> Program {
        let group = |name: &Option<String>| Group {
            start: Group::UNMATCHED,
            end: Group::UNMATCHED,
            name: name.as_ref().map_or(NIL, |name| symbols::intern(name.as_bytes(), false)),
        };
        Program { layout: pattern.names.iter().map(group).collect(), pattern, variants: Default::default() }
    }

    #[inline]
    fn search(
        &mut self,
        subject: Str,
        mut from: usize,
        direction: u8,
        seconds: f64,
        last: &mut LastSearch,
    ) -> Result<bool, Failure> {
        let encoding = match (content_of(subject), self.pattern.fixed_encoding) {
            (BROKEN, _) => return Err(Failure::Encoding),
            (ASCII, fixed) => fixed.unwrap_or(US_ASCII),
            (_, Some(fixed)) if fixed != subject.encoding() => return Err(Failure::Encoding),
            _ => subject.encoding(),
        };
        if direction == BACKWARDS && self.pattern.has_search_start {
            return Err(Failure::Refused("\\G, searched backwards"));
        }
        let (unicode, anchored) = (encoding == UTF_8, direction != FORWARDS);
        let (code, slots) = match &mut self.variants[usize::from(unicode)][usize::from(anchored)] {
            Some(variant) => variant,
            empty => empty.insert(compile(&self.pattern, unicode, anchored).map_err(Failure::Refused)?),
        };
        while !string_is_boundary(subject, from) {
            from += 1;
        }
        loop {
            // SAFETY: if the code reads UTF-8 then the subject is valid, and `from` is the start of a character.
            if let Some(spans) = unsafe { last.matcher.run(code, subject.bytes(), from, seconds) }? {
                last.groups.clone_from(&self.layout);
                slots.fill(&mut last.groups, spans);
                return Ok(true);
            }
            if direction != BACKWARDS || from == 0 {
                return Ok(false);
            }
            from = string_previous(subject, from);
        }
    }
}

#[cold]
fn compile(pattern: &Pattern, unicode: bool, anchored: bool) -> Result<(Code, Slots), Refusal> {
    let (text, slots) = translate::translate(pattern, unicode)?;
    Ok((Code::compile(&text, unicode, anchored).ok_or("more than the engine can compile")?, slots))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(source: &str, subject: &str) -> i64 {
        regexp_search(regexp_compile(message(source), 0), message(source), message(subject), 0, FORWARDS, 0.0)
    }

    #[test]
    fn a_key_outlives_the_cache() {
        let source = message("b+");
        let key = regexp_compile(source, syntax::IGNORE_CASE);
        for number in 0..=1 << PLACE_BITS {
            regexp_compile(message(&number.to_string()), 0);
        }
        assert_eq!(regexp_search(key, source, message("aBb"), 0, FORWARDS, 0.0), 1);
        assert_eq!(regexp_match_end(), 3);
    }

    #[test]
    fn what_cannot_be_translated_is_not_a_failed_match() {
        assert_eq!((search("(?~ab)", "x"), search("(a\\1?)", "x"), search("ab", "x")), (-5, -5, -1));
    }

    #[test]
    fn a_runaway_match_runs_out_of_time() {
        let (source, subject) = (message("\\A(a|aa)+\\z"), message(&format!("{}b", "a".repeat(80))));
        assert_eq!(regexp_search(regexp_compile(source, 0), source, subject, 0, FORWARDS, 0.01), -3);
    }
}
