//! Gives a string or an array more room.

use std::ptr;

use abi::image::LayoutKind;
use abi::object::{Sequence, layout};
use abi::word::Word;

use super::{WORD, allocate_sized, size_class, untag, with_heap, write_barrier};

/// The most that a string keeps in its own cell.
pub(super) const MAX_INLINE_BYTES: usize = 224;
/// The least that a growing sequence is given, so that its first few appends share a buffer.
const MIN_GROWN_BYTES: usize = 56;

/// Makes room for `needed` elements, and at least twice as many as there are.
///
/// # Safety
/// `sequence` must be live, with elements of `element_size` bytes that suit `buffer_layout`.
#[inline(never)]
pub(super) unsafe fn grow(sequence: *mut Sequence, needed: usize, element_size: usize, buffer_layout: u32) {
    // SAFETY: the caller vouches for the sequence, and the new storage has room for its elements.
    unsafe {
        let Sequence { length, data, capacity, .. } = *sequence;
        let mut bytes = needed.max(length * 2).saturating_mul(element_size);
        if length > 0 {
            bytes = bytes.max(MIN_GROWN_BYTES);
        }
        let words = 1 + bytes.div_ceil(WORD);

        let owns_large_buffer = capacity * element_size >= size_class::MAX_WORDS * WORD;
        if owns_large_buffer && let Some(cell_bytes) = with_heap(|heap| heap.extend(data as usize - WORD, words)) {
            (*sequence).capacity = (cell_bytes - WORD) / element_size;
            return;
        }

        let (buffer, cell_bytes) = allocate_sized(words, buffer_layout);
        let new_data = buffer.add(1).cast::<u8>();
        ptr::copy_nonoverlapping(data, new_data, length * element_size);
        (*sequence).data = new_data;
        (*sequence).capacity = (cell_bytes - WORD) / element_size;
        write_barrier(sequence.cast());
    }
}

/// # Safety
/// `array` must be a live sequence of the running program.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn y2l_array_reserve(array: Word, capacity: usize) {
    let sequence = untag(array).cast::<Sequence>();
    let layouts = with_heap(|heap| heap.mutator.expect("a program is running").layouts);
    // SAFETY: the caller vouches for the array, and its layout describes its elements.
    unsafe {
        if capacity > (*sequence).capacity {
            let elements = layouts[(*sequence).header.layout as usize];
            let holds_words = elements.kind == LayoutKind::WordSequence;
            let buffer_layout = if holds_words { layout::WORD_BUFFER } else { layout::BYTE_BUFFER };
            grow(sequence, capacity, elements.size.max(1) as usize, buffer_layout);
        }
    }
}
