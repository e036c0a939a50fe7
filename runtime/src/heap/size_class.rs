//! The cell sizes that share spans: every word count up to [`MAX_INLINE_WORDS`], then four for each doubling.

use abi::object::MAX_INLINE_WORDS;

use super::WORD;
use super::pages::PAGE;

const MIN_WORDS: usize = 2;
const STEPS_PER_DOUBLING: usize = 4;
const MIN_SPAN_BYTES: usize = 32 << 10;
const MIN_CELLS_PER_SPAN: usize = 4;

/// A larger cell has a span to itself.
pub(super) const MAX_WORDS: usize = 4096;
pub(super) const COUNT: usize = of(MAX_WORDS) + 1;

/// The smallest class that holds `words` words.
#[inline]
pub(super) const fn of(words: usize) -> usize {
    if words <= MAX_INLINE_WORDS {
        return if words < MIN_WORDS { MIN_WORDS } else { words };
    }
    let doublings = ((words - 1) / MAX_INLINE_WORDS).ilog2() as usize;
    let base = MAX_INLINE_WORDS << doublings;
    MAX_INLINE_WORDS + doublings * STEPS_PER_DOUBLING + (words - base).div_ceil(base / STEPS_PER_DOUBLING)
}

#[inline]
pub(super) const fn cell_bytes(class: usize) -> usize {
    if class <= MAX_INLINE_WORDS {
        return class * WORD;
    }
    let steps = class - MAX_INLINE_WORDS;
    let base = MAX_INLINE_WORDS << (steps / STEPS_PER_DOUBLING);
    (base + base / STEPS_PER_DOUBLING * (steps % STEPS_PER_DOUBLING)) * WORD
}

pub(super) fn span_pages(class: usize) -> usize {
    (cell_bytes(class) * MIN_CELLS_PER_SPAN).max(MIN_SPAN_BYTES).div_ceil(PAGE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_gets_the_smallest_class_that_holds_it() {
        for words in MIN_WORDS..=MAX_WORDS {
            let class = of(words);
            assert!(cell_bytes(class - 1) < words * WORD && words * WORD <= cell_bytes(class), "{words} words");
        }
    }
}
