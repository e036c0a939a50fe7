//! Finds and marks what is reachable: conservatively from the stack, precisely from everything else.

use std::slice;

use abi::image::{Layout, LayoutKind};
use abi::object::{Header, Sequence, layout};
use abi::word::{POINTER_TAG, TAG_MASK, Word};

use super::WORD;
use super::space::Space;

/// Long arrays are scanned this many elements at a time, which bounds the mark stack.
const SLICE_WORDS: usize = 512;

/// What an object refers to.
pub(super) struct References<'a> {
    pub(super) words: &'a [Word],
    /// An address in a sequence's storage, unless that is right after it or empty.
    pub(super) storage: Option<usize>,
}

/// # Safety
/// `cell` must be an initialised object whose layout is in `layouts`.
#[inline(always)]
pub(super) unsafe fn references<'a>(cell: usize, layouts: &[Layout]) -> References<'a> {
    // SAFETY: the layout says which words of the object, and of its storage, are initialised.
    unsafe {
        let layout = layouts[(*(cell as *const Header)).layout as usize];
        if layout.kind == LayoutKind::Fields {
            let words = slice::from_raw_parts((cell + WORD) as *const Word, layout.size as usize);
            return References { words, storage: None };
        }
        let sequence = &*(cell as *const Sequence);
        let data = sequence.data as usize;
        // With no elements and no room, `data` may point just past its buffer, at a stranger.
        let has_storage = sequence.length | sequence.capacity != 0 && data != cell + size_of::<Sequence>();
        let has_words = layout.kind == LayoutKind::WordSequence && sequence.length > 0;
        let words = if has_words { slice::from_raw_parts(data as *const Word, sequence.length) } else { &[] };
        References { words, storage: has_storage.then_some(data) }
    }
}

#[inline]
pub(super) fn pointee(word: Word) -> Option<usize> {
    (word & TAG_MASK == POINTER_TAG).then(|| (word - POINTER_TAG) as usize)
}

/// The objects that the words of a stack may refer to. With `young_only`, leaves out the marked ones.
///
/// Optimised code may hold only a pointer into an object or just past it, or only an array's storage.
pub(super) fn conservative_roots(space: &Space, stack: &[usize], young_only: bool) -> Vec<usize> {
    let object_at = |address| space.object_at(address).filter(|&(cell, _)| !(young_only && space.marks.contains(cell)));
    let addresses = stack.iter().flat_map(|&word| [word, word.wrapping_sub(1)]);
    let mut found: Vec<_> = addresses.filter_map(object_at).map(|(cell, span)| (cell, span.cell_bytes)).collect();
    found.sort_unstable();
    found.dedup();

    let mut roots = Vec::with_capacity(found.len());
    for (cell, bytes) in found {
        roots.push(cell);
        // SAFETY: every object has a header.
        if unsafe { (*(cell as *const Header)).layout } == layout::WORD_BUFFER {
            // SAFETY: the words are inside the cell. Stale ones are harmless, since each is looked up.
            let words = unsafe { slice::from_raw_parts((cell + WORD) as *const Word, bytes / WORD - 1) };
            roots.extend(words.iter().filter_map(|&word| object_at(pointee(word)?)).map(|(cell, _)| cell));
        }
    }
    roots
}

pub(super) struct Tracer<'a> {
    space: &'a mut Space,
    layouts: &'a [Layout],
    /// Marked, but not yet scanned.
    cells: Vec<usize>,
    /// What is left of long arrays.
    slices: Vec<&'a [Word]>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(space: &'a mut Space, layouts: &'a [Layout]) -> Tracer<'a> {
        Tracer { space, layouts, cells: Vec::new(), slices: Vec::new() }
    }

    pub(super) fn is_marked(&self, cell: usize) -> bool {
        self.space.marks.contains(cell)
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, cell: usize) {
        if self.space.marks.insert(cell) {
            self.cells.push(cell);
        }
    }

    #[inline(always)]
    pub(super) fn mark_words(&mut self, words: &'a [Word]) {
        let (now, later) = words.split_at(words.len().min(SLICE_WORDS));
        if !later.is_empty() {
            self.slices.push(later);
        }
        now.iter().filter_map(|&word| pointee(word)).for_each(|cell| self.mark(cell));
    }

    /// Marks what an old object refers to, arms its barrier, and gives the number of words read.
    ///
    /// # Safety
    /// `cell` must be an initialised object, and so must everything that it reaches.
    #[inline(always)]
    pub(super) unsafe fn scan(&mut self, cell: usize) -> usize {
        // SAFETY: the caller vouches for the object.
        let References { words, storage } = unsafe {
            (*(cell as *mut Header)).barrier = 1;
            references(cell, self.layouts)
        };
        if let Some(buffer) = storage.and_then(|data| Some(self.space.pages.span_at(data)?.cell_at(data))) {
            self.mark(buffer);
        }
        self.mark_words(words);
        words.len()
    }

    /// Marks everything that the marked objects reach.
    ///
    /// # Safety
    /// All of that must be initialised objects.
    pub(super) unsafe fn finish(&mut self) {
        loop {
            while let Some(cell) = self.cells.pop() {
                // SAFETY: the caller vouches for every reachable object.
                unsafe { self.scan(cell) };
            }
            let Some(words) = self.slices.pop() else { return };
            self.mark_words(words);
        }
    }
}
