//! Copies an object with all that it reaches. Each copy has its original's layout, and so its type.

use std::collections::hash_map::Entry;

use abi::image::{Layout, LayoutKind};
use abi::object::{Header, Sequence, layout};
use abi::word::Word;

use super::trace::{pointee, references};
use super::{WORD, allocate, sequence, set_automatic, tag, with_heap};

/// What was shared stays shared, and nothing stays frozen.
///
/// # Safety
/// `root` must be a live value of the running program.
pub unsafe fn copy_graph(root: Word) -> Word {
    let layouts = with_heap(|heap| heap.mutator.expect("a program is running").layouts);
    // Only this table holds the copies so far. With no collection they also stay young, and so need no barrier.
    let was_automatic = set_automatic(false);
    let mut copies = foldhash::HashMap::<usize, Word>::default();
    let mut result = root;
    let mut places = vec![&raw mut result];
    while let Some(place) = places.pop() {
        // SAFETY: each place is `result` or a traced word of a copy, and still holds what the original does.
        unsafe {
            let Some(cell) = pointee(*place).filter(|&cell| can_change(cell, layouts)) else { continue };
            *place = match copies.entry(cell) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(vacant) => {
                    let copy = copy_cell(cell, layouts);
                    let words = references(copy as usize, layouts).words;
                    places.extend((0..words.len()).map(|index| words.as_ptr().add(index).cast_mut()));
                    *vacant.insert(tag(copy))
                }
            };
        }
    }
    set_automatic(was_automatic);
    result
}

/// # Safety
/// `cell` must be an object.
unsafe fn can_change(cell: usize, layouts: &[Layout]) -> bool {
    // SAFETY: every object has a header.
    let number = unsafe { (*(cell as *const Header)).layout };
    !matches!(number, layout::BIGNUM | layout::FLOAT) && (number as usize) < layouts.len()
}

/// # Safety
/// `cell` must be an object with one of the layouts, and no collection may start.
unsafe fn copy_cell(cell: usize, layouts: &[Layout]) -> *mut Header {
    // SAFETY: the copy is as large as what is copied to it, and a sequence is given storage of its own.
    unsafe {
        let header = *(cell as *const Header);
        let Layout { kind, size } = layouts[header.layout as usize];
        let bytes = match kind {
            LayoutKind::Fields => with_heap(|heap| heap.space.pages.span_at(cell).expect("in the heap").cell_bytes),
            _ => size_of::<Sequence>(),
        };
        let copy = allocate(bytes / WORD, header.layout);
        copy.cast::<u8>().copy_from_nonoverlapping(cell as *const u8, bytes);
        *copy = Header { barrier: 0, frozen: 0, ..header };
        if kind != LayoutKind::Fields {
            let sequence = copy.cast::<Sequence>();
            let buffer = if kind == LayoutKind::WordSequence { layout::WORD_BUFFER } else { layout::BYTE_BUFFER };
            (*sequence).capacity = 0;
            match (*sequence).length {
                0 => (*sequence).data = sequence.add(1).cast(),
                length => sequence::grow(sequence, length, size.max(1) as usize, buffer),
            }
        }
        copy
    }
}
