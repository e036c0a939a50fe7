//! The tokens of a document in order, kept as the bytes of a string so that the collector frees them.
//!
//! The first word is the index of the next one to read. A token with a text has its start as its number, and is followed
//! by a word with its end. If the text has escapes, their count and their offsets come next.

use std::cell::Cell;
use std::ops::Range;

use abi::object::content::ASCII;
use abi::object::encoding::{BINARY, UTF_8};

use super::escapes::unescape;
use super::fault::{Fault, complaint};
use crate::heap::Str;

const KIND_BITS: u32 = 4;
const MOST_SPARE_WORDS: usize = 1 << 19;

thread_local! {
    /// Room for the next scan, because fresh pages cost more than the scan does.
    static SPARE: Cell<Vec<i64>> = const { Cell::new(Vec::new()) };
}

/// `prelude/lib/json/parser.rb` has the same numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Has a text.
    String = 0,
    Integer = 1,
    /// Has a text.
    Float = 2,
    /// Counts its names, each of which is followed by its value. An `Integer` with its offset comes first.
    Object = 3,
    /// Counts its elements.
    Array = 4,
    Null = 5,
    True = 6,
    False = 7,
    /// Has a text.
    LongInteger = 8,
    /// Has a text. These are numbered in order from zero.
    NewName = 9,
    /// The number of an earlier `NewName`.
    Name = 10,
    End = 11,
    /// The nesting that was reached.
    TooDeep = 12,
    /// Its offset. The complaint is in the rest of the tape.
    Malformed = 13,
    /// The next word has its bits.
    ShortFloat = 14,
}

pub(super) struct Tape(Vec<i64>);

impl Tape {
    pub fn new() -> Tape {
        let mut words = SPARE.take();
        words.push(1);
        Tape(words)
    }

    #[inline]
    pub fn push(&mut self, kind: Kind, number: i64) {
        self.0.push(number << KIND_BITS | kind as i64);
    }

    #[inline]
    pub fn push_text(&mut self, kind: Kind, span: Range<usize>, slashes: &[i64]) {
        self.push(kind, span.start as i64);
        self.0.push((span.end as i64) << 1 | i64::from(!slashes.is_empty()));
        if !slashes.is_empty() {
            self.0.push(slashes.len() as i64);
            self.0.extend_from_slice(slashes);
        }
    }

    #[inline]
    pub fn push_float(&mut self, value: f64) {
        self.0.extend([Kind::ShortFloat as i64, value.to_bits() as i64]);
    }

    /// The place of the next token.
    pub fn mark(&self) -> usize {
        self.0.len()
    }

    /// Adds one to the number of an earlier token.
    #[inline]
    pub fn count(&mut self, mark: usize) {
        self.0[mark] += 1 << KIND_BITS;
    }

    pub fn finish(mut self, source: &[u8], outcome: Result<(), Fault>) -> Str {
        match outcome {
            Ok(()) => self.push(Kind::End, 0),
            Err(Fault::TooDeep(depth)) => self.push(Kind::TooDeep, depth as i64),
            Err(Fault::Syntax { message, at }) => {
                self.push(Kind::Malformed, at as i64);
                self.0.extend(complaint(message, &source[at..]).into_iter().map(i64::from));
            }
        }
        let tape = Str::new(bytemuck::cast_slice(&self.0), BINARY);
        self.0.clear();
        self.0.shrink_to(MOST_SPARE_WORDS);
        SPARE.set(self.0);
        tape
    }
}

export!(
    fn json_next(tape: Str) -> i64 {
        advance(words(tape))
    }

    fn json_short_float(tape: Str) -> f64 {
        f64::from_bits(advance(words(tape)) as u64)
    }

    fn json_text(tape: Str, source: Str) -> Str {
        let (span, has_escapes) = span(tape);
        if has_escapes {
            let text = Str::with_capacity(span.len(), UTF_8);
            let words = words(tape);
            let (count, first) = (advance(words), words[0] as usize);
            words[0] += count;
            let outcome = unescape(source.bytes(), span, &words[first..][..count as usize], |piece| text.append(piece));
            debug_assert!(outcome.is_ok(), "the scan has checked the escapes");
            return text;
        }
        let text = Str::new(&source.bytes()[span], UTF_8);
        if source.content() == ASCII {
            text.set_content(ASCII);
        }
        text
    }

    fn json_float(tape: Str, source: Str) -> f64 {
        // SAFETY: the scan has found only ASCII there, and the prelude keeps the source from changing.
        let text = unsafe { str::from_utf8_unchecked(&source.bytes()[span(tape).0]) };
        text.parse().expect("the scan has checked the number")
    }

    fn json_complaint(tape: Str) -> Str {
        let words = words(tape);
        Str::new(&words[words[0] as usize..].iter().map(|&byte| byte as u8).collect::<Vec<u8>>(), UTF_8)
    }
);

/// A new string's bytes start on a word.
#[inline]
fn words<'a>(tape: Str) -> &'a mut [i64] {
    bytemuck::cast_slice_mut(tape.bytes_mut())
}

#[inline]
fn advance(words: &mut [i64]) -> i64 {
    words[0] += 1;
    words[words[0] as usize - 1]
}

/// Where the last token's text is, and whether it has escapes.
#[inline(always)]
fn span(tape: Str) -> (Range<usize>, bool) {
    let words = words(tape);
    let (start, end) = (words[words[0] as usize - 1] >> KIND_BITS, advance(words));
    (start as usize..(end >> 1) as usize, end & 1 == 1)
}
