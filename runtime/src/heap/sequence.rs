//! Gives a string or an array more room, and lets arrays share it.

use std::ptr;

use abi::image::LayoutKind;
use abi::object::{Sequence, layout};
use abi::word::Word;

use super::{WORD, allocate_sized, size_class, untag, with_heap, write_barrier};

/// The most that a string keeps in its own cell.
pub(super) const MAX_INLINE_BYTES: usize = 224;
/// The least that a growing sequence is given, so that its first few appends share a buffer.
const MIN_GROWN_BYTES: usize = 56;
/// An array this short makes room at its front by moving its elements along.
const MOST_BYTES_SHIFTED: usize = 128;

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

/// The size of an array's elements, and the layout of a buffer for them.
///
/// # Safety
/// `array` must be a live sequence of the running program.
unsafe fn elements_of(array: *const Sequence) -> (usize, u32) {
    let layouts = with_heap(|heap| heap.mutator.expect("a program is running").layouts);
    // SAFETY: the caller vouches for the array.
    let elements = layouts[unsafe { (*array).header.layout } as usize];
    let holds_words = elements.kind == LayoutKind::WordSequence;
    (elements.size.max(1) as usize, if holds_words { layout::WORD_BUFFER } else { layout::BYTE_BUFFER })
}

/// # Safety
/// `array` must be a live sequence of the running program.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn y2l_array_reserve(array: Word, capacity: usize) {
    let sequence = untag(array).cast::<Sequence>();
    // SAFETY: the caller vouches for the array, and its layout describes its elements.
    unsafe {
        if capacity > (*sequence).capacity {
            // Another array's buffer must not be lengthened in place.
            if std::mem::take(&mut (*sequence).header.encoding) != 0 {
                (*sequence).capacity = 0;
            }
            let (element_size, buffer_layout) = elements_of(sequence);
            grow(sequence, capacity, element_size, buffer_layout);
        }
    }
}

/// # Safety
/// Both must be live arrays that store their elements alike, and `source` must have those elements. Neither
/// may be written below its length ever after.
#[unsafe(no_mangle)]
unsafe extern "C" fn y2l_array_share(slice: Word, source: Word, start: usize, count: usize) {
    let [slice, source] = [slice, source].map(|array| untag(array).cast::<Sequence>());
    // SAFETY: the caller vouches for the arrays. The collector keeps the storage for as long as either needs it.
    unsafe {
        (*slice).data = (*source).data.add(start * elements_of(source).0);
        (*slice).length = count;
        (*slice).capacity = count;
        (*slice).header.encoding = 1;
        write_barrier(slice.cast());
    }
}

/// # Safety
/// `array` must be a live array of the running program that shares its storage with no other.
#[unsafe(no_mangle)]
unsafe extern "C" fn y2l_array_extend_front(array: Word, count: usize) {
    let sequence = untag(array).cast::<Sequence>();
    // SAFETY: the caller vouches for the array, and each branch leaves room for `count` elements at the front.
    unsafe {
        let (size, buffer_layout) = elements_of(sequence);
        let Sequence { length, data, capacity, .. } = *sequence;
        let (used, added) = (length * size, count * size);
        if used <= MOST_BYTES_SHIFTED && length + count <= capacity {
            ptr::copy(data, data.add(added), used);
        } else if room_before(sequence) >= added {
            (*sequence).data = data.sub(added);
            (*sequence).capacity += count;
        } else {
            let front = (length + count).max(4) * size;
            let back = (capacity - length).min(length) * size;
            let (buffer, cell_bytes) = allocate_sized(1 + (front + added + used + back).div_ceil(WORD), buffer_layout);
            let start = buffer.add(1).cast::<u8>().add(front);
            ptr::copy_nonoverlapping(data, start.add(added), used);
            (*sequence).data = start;
            (*sequence).capacity = (cell_bytes - WORD - front) / size;
            write_barrier(sequence.cast());
        }
        // Zeroes are valid elements for the collector, until the caller stores the real ones.
        ptr::write_bytes((*sequence).data, 0, added);
        (*sequence).length += count;
    }
}

/// How many bytes of an array's storage lie before its first element.
///
/// # Safety
/// `array` must be live.
unsafe fn room_before(array: *const Sequence) -> usize {
    // SAFETY: the caller vouches for the array.
    let (data, capacity) = unsafe { ((*array).data as usize, (*array).capacity) };
    // With no capacity, `data` may point just past its storage.
    let cell = with_heap(|heap| heap.space.pages.span_at(data).filter(|_| capacity > 0).map(|span| span.cell_at(data)));
    cell.map_or(0, |cell| data - cell - if cell == array as usize { size_of::<Sequence>() } else { WORD })
}
