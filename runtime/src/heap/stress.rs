//! The stress mode, which makes a missing root or write barrier fail at once.
//!
//! It collects every so many allocations, checks the barriers first, and overwrites what dies.

use abi::image::Layout;
use abi::object::Header;

use super::pacing::Collection;
use super::pages::{PAGE, Span};
use super::space::Space;
use super::trace::{pointee, references};

/// Every collection reads the whole heap and stack. Beyond this many bytes of them the interval
/// lengthens, or a program that builds a large structure would take quadratic time.
const FULL_RATE_BYTES: usize = 64 << 10;
const BYTES_PER_EXTRA_ALLOCATION: usize = 128;
const MINORS_PER_MAJOR: usize = 6;
/// As a header it names no layout, and as a word it is a pointer to nowhere.
const POISON: u8 = 0xd9;

pub(super) struct Stress {
    interval: usize,
    allocations_left: usize,
    collections: usize,
}

impl Stress {
    pub(super) fn new(interval: usize) -> Stress {
        Stress { interval, allocations_left: interval, collections: 0 }
    }

    /// Counts one allocation, and gives the collection to run before it.
    pub(super) fn due(&mut self) -> Option<Collection> {
        self.allocations_left = self.allocations_left.saturating_sub(1);
        let kind =
            if self.collections.is_multiple_of(MINORS_PER_MAJOR + 1) { Collection::Major } else { Collection::Minor };
        (self.allocations_left == 0).then_some(kind)
    }

    pub(super) fn record(&mut self, bytes_read: usize) {
        self.collections += 1;
        self.allocations_left = self.interval + bytes_read.saturating_sub(FULL_RATE_BYTES) / BYTES_PER_EXTRA_ALLOCATION;
    }
}

/// Panics if an old object that is not remembered refers to anything in the heap but an old object.
///
/// # Safety
/// Every marked cell must be an initialised object whose layout is in `layouts`.
pub(super) unsafe fn verify_barriers(space: &Space, layouts: &[Layout]) {
    let bounds = space.pages.bounds();
    let is_old = |address| space.object_at(address).is_some_and(|(cell, _)| space.marks.contains(cell));
    for span in space.pages.spans().filter(|span| span.live > 0) {
        for cell in cells(span, span.end()).filter(|&cell| space.marks.contains(cell)) {
            // SAFETY: the cell is marked.
            let (header, references) = unsafe { (*(cell as *const Header), references(cell, layouts)) };
            let mut targets = references.words.iter().filter_map(|&word| pointee(word)).chain(references.storage);
            assert!(
                header.barrier == 0 || targets.all(|target| !bounds.contains(&target) || is_old(target)),
                "missing write barrier: an old object of layout {} refers to a young one",
                header.layout
            );
        }
    }
}

/// Overwrites the cells that a collection has just left unmarked.
pub(super) fn poison_dead_cells(space: &Space, kind: Collection) {
    for span in space.pages.spans() {
        let end = if kind == Collection::Major && span.live > 0 { span.end() } else { span.allocated_to };
        for cell in cells(span, end).filter(|&cell| !space.marks.contains(cell)) {
            // SAFETY: the cell is in the heap, and nothing reaches it.
            unsafe { (cell as *mut u8).write_bytes(POISON, span.cell_bytes.min(PAGE)) };
        }
    }
}

fn cells(span: &Span, end: usize) -> impl Iterator<Item = usize> {
    (span.start..end).step_by(span.cell_bytes)
}
