//! Divides the heap into spans of pages, each holding cells of one size, and finds the span of an address.
//!
//! Spans are freed only by a collection, so the list of free extents is rebuilt then and only shrinks
//! in between. Taking the lowest extent that fits keeps the heap compact and its top idle.

use std::ops::Range;

use super::region::Region;
use crate::system::out_of_memory;

pub(super) const PAGE: usize = 8 << 10;

/// Requests for up to this many pages resume their search where the last one of that size ended.
const HINTED_PAGES: usize = 16;
/// A free page goes back to the system once it has stayed unused for this many collections.
const IDLE_COLLECTIONS: u8 = 16;
/// A span this large is not allowed to grow the heap while the memory of dead ones is still held.
const HUGE_SPAN_PAGES: usize = (1 << 20) / PAGE;

#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) pages: usize,
    pub(super) cell_bytes: usize,
    /// How many cells survived the last collection.
    pub(super) live: usize,
    /// Every unmarked cell below this address has been handed out since the last collection.
    pub(super) allocated_to: usize,
}

impl Span {
    /// The end of the last whole cell.
    pub(super) fn end(&self) -> usize {
        self.start + self.cells() * self.cell_bytes
    }

    pub(super) fn cells(&self) -> usize {
        self.pages * PAGE / self.cell_bytes
    }

    /// The start of the cell around `address`.
    #[inline]
    pub(super) fn cell_at(&self, address: usize) -> usize {
        address - (address - self.start) % self.cell_bytes
    }
}

#[derive(Clone, Copy)]
enum Page {
    Released,
    Free { idle: u8 },
    First(Span),
    Later { first: usize },
}

pub(super) struct Pages {
    region: Region,
    /// Covers every page that has ever been used.
    table: Vec<Page>,
    /// In address order. The last runs to the end of the region.
    free: Vec<Range<usize>>,
    hints: [usize; HINTED_PAGES + 1],
}

impl Pages {
    pub(super) const fn new() -> Pages {
        Pages { region: Region::EMPTY, table: Vec::new(), free: Vec::new(), hints: [0; HINTED_PAGES + 1] }
    }

    /// The addresses that have ever been used.
    pub(super) fn bounds(&self) -> Range<usize> {
        self.address(0)..self.address(self.table.len())
    }

    #[inline]
    pub(super) fn span_at(&self, address: usize) -> Option<&Span> {
        match &self.table[self.first_page(address)?] {
            Page::First(span) => Some(span),
            _ => None,
        }
    }

    /// The span that starts at `start`.
    #[inline]
    pub(super) fn span_mut(&mut self, start: usize) -> &mut Span {
        match &mut self.table[(start - self.region.start) / PAGE] {
            Page::First(span) => span,
            _ => unreachable!("no span starts here"),
        }
    }

    pub(super) fn spans(&self) -> impl Iterator<Item = &Span> {
        self.table.iter().filter_map(|page| if let Page::First(span) = page { Some(span) } else { None })
    }

    /// Makes an empty span and gives its start.
    pub(super) fn take(&mut self, pages: usize, cell_bytes: usize) -> usize {
        if self.free.is_empty() {
            self.region = Region::reserve().unwrap_or_else(|| out_of_memory());
            self.free.push(0..self.region.bytes / PAGE);
        }
        let hint = self.hints[pages.min(HINTED_PAGES)];
        let skipped = self.free[hint..].iter().position(|extent| extent.len() >= pages);
        let extent = hint + skipped.unwrap_or_else(|| out_of_memory());
        if pages <= HINTED_PAGES {
            self.hints[pages] = extent;
        }
        let first = self.free[extent].start;
        self.claim(extent, pages, first);
        let start = self.address(first);
        self.table[first] = Page::First(Span { start, pages, cell_bytes, live: 0, allocated_to: start });
        start
    }

    /// Lengthens a span of one cell, if the pages after it are free.
    pub(super) fn extend(&mut self, start: usize, extra: usize) -> bool {
        let first = (start - self.region.start) / PAGE;
        let next = first + self.span_mut(start).pages;
        let extent = self.free.partition_point(|extent| extent.end <= next);
        if !self.free.get(extent).is_some_and(|extent| extent.start == next && extent.len() >= extra) {
            return false;
        }
        self.claim(extent, extra, first);
        let span = self.span_mut(start);
        span.pages += extra;
        span.cell_bytes += extra * PAGE;
        true
    }

    /// Frees the spans that `keep` rejects, and releases the pages that have long been idle.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(&mut Span) -> bool) {
        self.free.clear();
        self.hints.fill(0);
        let (mut page, mut free_from, mut any_expired) = (0, 0, false);
        while let Some(entry) = self.table.get_mut(page) {
            match entry {
                Page::First(span) => {
                    let end = page + span.pages;
                    if keep(span) {
                        self.free.extend((free_from < page).then_some(free_from..page));
                        free_from = end;
                    } else {
                        self.table[page..end].fill(Page::Free { idle: 0 });
                    }
                    page = end;
                }
                Page::Free { idle } => {
                    *idle += 1;
                    any_expired |= *idle >= IDLE_COLLECTIONS;
                    page += 1;
                }
                Page::Released | Page::Later { .. } => page += 1,
            }
        }
        if self.region.bytes > 0 {
            self.free.push(free_from..self.region.bytes / PAGE);
        }
        if any_expired {
            self.release(IDLE_COLLECTIONS, 1);
        }
    }

    /// Gives back each stretch of at least `min_pages` pages that have been free for `min_idle` collections.
    pub(super) fn release(&mut self, min_idle: u8, min_pages: usize) {
        let expired = |page: &Page| matches!(page, Page::Free { idle } if *idle >= min_idle);
        let mut start = self.region.start;
        for stretch in self.table.chunk_by_mut(|left, right| expired(left) == expired(right)) {
            let end = start + stretch.len() * PAGE;
            if expired(&stretch[0]) && stretch.len() >= min_pages {
                stretch.fill(Page::Released);
                // SAFETY: the pages belong to no span.
                unsafe { self.region.release(start, end) };
            }
            start = end;
        }
    }

    /// Moves pages from the front of a free extent to the span that starts at page `first`.
    fn claim(&mut self, extent: usize, pages: usize, first: usize) {
        let start = self.free[extent].start;
        let end = start + pages;
        self.free[extent].start = end;
        let grows = end > self.table.len();
        if grows {
            self.table.resize(end, Page::Released);
        }
        self.table[start..end].fill(Page::Later { first });
        if grows && pages >= HUGE_SPAN_PAGES {
            self.release(0, HUGE_SPAN_PAGES);
        }
    }

    #[inline]
    fn first_page(&self, address: usize) -> Option<usize> {
        let page = address.wrapping_sub(self.region.start) / PAGE;
        Some(if let Page::Later { first } = self.table.get(page)? { *first } else { page })
    }

    fn address(&self, page: usize) -> usize {
        self.region.start + page * PAGE
    }

    #[cfg(test)]
    pub(super) fn held_bytes(&self) -> usize {
        self.table.iter().filter(|page| !matches!(page, Page::Released)).count() * PAGE
    }
}
