//! Regular expressions: Ruby's syntax is parsed, translated to PCRE2's, and matched by its JIT. What PCRE2 would
//! match differently, or only after exponential work, goes to a slower matcher of our own.
//!
//! Compiled patterns live in a cache that is emptied when it fills. A key holds a pattern's place in the cache, the
//! cache's generation and the options, so with the pattern's text it is always enough to compile it again.

mod backtrack;
mod check;
mod class;
mod display;
mod engine;
mod escape;
mod parse;
mod program;
mod properties;
mod steps;
mod syntax;
mod translate;
mod translate_class;

use std::cell::RefCell;
use std::ops::Range;

use abi::object::encoding::US_ASCII;

use self::engine::Failure;
use self::program::{LastSearch, Program};
use self::syntax::FIXED_ENCODING;
use super::chars::message;
use super::matches;
use crate::heap::Str;

const OPTION_BITS: u32 = 8;
const PLACE_BITS: u32 = 12;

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

    fn regexp_is_linear(key: i64, source: Str) -> i64 {
        with_program(key, source, |program| program.pattern.is_linear_in_cruby().map_or(-1, i64::from))
    }

    fn regexp_warning(key: i64, source: Str, index: usize) -> Str {
        with_program(key, source, |program| message(program.pattern.warnings.get(index).map_or("", String::as_str)))
    }

    fn regexp_layout(key: i64, source: Str) -> Str {
        with_program(key, source, |program| matches::store(&program.layout))
    }

    fn regexp_search(key: i64, source: Str, subject: Str, from: usize, direction: u8, seconds: f64) -> i64 {
        search_from(key, source, subject, 0..from, direction, seconds)
    }

    fn regexp_search_rest(key: i64, source: Str, subject: Str, from: usize, direction: u8, seconds: f64) -> i64 {
        search_from(key, source, subject, from..from, direction, seconds)
    }

    fn regexp_match_end() -> i64 {
        STATE.with_borrow(|state| state.last.groups[0].end)
    }

    fn regexp_match_attempt() -> usize {
        STATE.with_borrow(|state| state.last.attempt)
    }

    fn regexp_offsets() -> Str {
        STATE.with_borrow(|state| matches::store(&state.last.groups))
    }

    fn regexp_refusal() -> Str {
        STATE.with_borrow(|state| message(&format!("a regexp with {}", state.last.refusal)))
    }
);

/// `behind` is what the pattern can look back at, and the search starts at its end.
#[inline]
fn search_from(key: i64, source: Str, subject: Str, behind: Range<usize>, direction: u8, seconds: f64) -> i64 {
    STATE.with_borrow_mut(|State { cache, last }| {
        match cache.program(key, source).search(subject, behind, direction, seconds, last) {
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

fn with_program<T>(key: i64, source: Str, read: impl FnOnce(&Program) -> T) -> T {
    STATE.with_borrow_mut(|state| read(state.cache.program(key, source)))
}

#[derive(Default)]
struct State {
    cache: Cache,
    last: LastSearch,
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

#[cfg(test)]
mod tests {
    use super::program::FORWARDS;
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
        assert_eq!((search("\\p{InGreek}", "x"), search("(?<=a\\K)", "x"), search("ab", "x")), (-5, -5, -1));
    }

    #[test]
    fn exponential_backtracking_is_memoised() {
        let subject = format!("{}!", "a".repeat(5000));
        assert_eq!((search("^(a|aa)+$", &subject), search("^(a*)*$|!", &subject)), (-1, 5000));
    }

    #[test]
    fn a_runaway_match_runs_out_of_time() {
        let (source, subject) = (message("\\A(a|aa)+\\1\\z"), message(&format!("{}b", "a".repeat(80))));
        assert_eq!(regexp_search(regexp_compile(source, 0), source, subject, 0, FORWARDS, 0.01), -3);
    }
}
