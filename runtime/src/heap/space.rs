//! Hands out cells by bumping through runs of unmarked ones, so nothing is ever swept cell by cell.

use abi::object::Run;

use super::marks::Marks;
use super::pages::{PAGE, Pages, Span};
use super::{WORD, size_class};

const NO_RUN: Run = Run { cursor: 0, limit: 0 };

#[repr(C)]
pub(super) struct Space {
    /// First, because generated code reads these.
    pub(super) runs: [Run; size_class::COUNT],
    /// For each class, the starts of the spans with room. The last is the one that its run is in.
    open_spans: [Vec<usize>; size_class::COUNT],
    pub(super) pages: Pages,
    pub(super) marks: Marks,
}

impl Space {
    pub(super) const fn new() -> Space {
        Space {
            runs: [NO_RUN; size_class::COUNT],
            open_spans: [const { Vec::new() }; size_class::COUNT],
            pages: Pages::new(),
            marks: Marks::new(),
        }
    }

    /// Replaces a class's exhausted run with one of at most `max_bytes`, and gives its length.
    pub(super) fn refill(&mut self, class: usize, max_bytes: usize) -> usize {
        loop {
            let Some(&start) = self.open_spans[class].last() else {
                let start = self.new_span(size_class::span_pages(class), size_class::cell_bytes(class));
                self.open_spans[class].push(start);
                continue;
            };
            let span = self.pages.span_mut(start);
            let (mut cursor, end) = (span.allocated_to, span.end());
            while cursor < end && self.marks.contains(cursor) {
                cursor += span.cell_bytes;
            }
            if cursor == end {
                self.open_spans[class].pop();
                continue;
            }
            let run_end = if span.live == 0 { end } else { self.marks.next(cursor, end) };
            span.allocated_to = cursor + max_bytes.min(run_end - cursor);
            self.runs[class] = Run { cursor, limit: span.allocated_to };
            return span.allocated_to - cursor;
        }
    }

    /// A cell with a span to itself. `bytes` is a whole number of pages.
    pub(super) fn take_large(&mut self, bytes: usize) -> usize {
        let start = self.new_span(bytes / PAGE, bytes);
        self.pages.span_mut(start).allocated_to = start + bytes;
        start
    }

    /// Lengthens a large cell in place by a whole number of pages, if there is room after it.
    pub(super) fn extend_large(&mut self, cell: usize, extra_bytes: usize) -> bool {
        let extended = self.pages.extend(cell, extra_bytes / PAGE);
        self.cover_pages();
        extended
    }

    /// Takes back the unused part of every run, whose cells are not objects.
    pub(super) fn close_runs(&mut self) {
        for (run, spans) in self.runs.iter_mut().zip(&mut self.open_spans) {
            if run.cursor < run.limit {
                self.pages.span_mut(*spans.last().expect("a run has a span")).allocated_to = run.cursor;
            }
            *run = NO_RUN;
            spans.clear();
        }
    }

    /// The object that `address` points into, if any. Needs closed runs, and the last collection's marks.
    #[inline]
    pub(super) fn object_at(&self, address: usize) -> Option<(usize, &Span)> {
        let span = self.pages.span_at(address)?;
        let cell = span.cell_at(address);
        let is_object = self.marks.contains(cell) || cell < span.allocated_to;
        is_object.then_some((cell, span))
    }

    /// After marking, frees the spans with no survivors and gives the bytes that survive in the others.
    /// Unless `all_changed`, only the spans that were allocated in can have new marks.
    pub(super) fn sweep(&mut self, all_changed: bool) -> usize {
        let mut live_bytes = 0;
        self.pages.retain(|span| {
            let words = span.cell_bytes / WORD;
            let is_large = words > size_class::MAX_WORDS;
            if all_changed || span.allocated_to > span.start {
                span.live = self.marks.count(span.start, span.start + if is_large { PAGE } else { span.pages * PAGE });
                span.allocated_to = span.start;
            }
            // The runs of a span that is over three quarters full are too short to be worth finding.
            if span.live > 0 && span.live * 4 <= span.cells() * 3 {
                self.open_spans[size_class::of(words)].push(span.start);
            }
            live_bytes += span.live * span.cell_bytes;
            span.live > 0
        });
        self.open_spans.iter_mut().for_each(|spans| spans.reverse());
        live_bytes
    }

    fn new_span(&mut self, pages: usize, cell_bytes: usize) -> usize {
        let start = self.pages.take(pages, cell_bytes);
        self.cover_pages();
        start
    }

    fn cover_pages(&mut self) {
        let bounds = self.pages.bounds();
        self.marks.cover(bounds.start, bounds.end);
    }
}
