//! Moves the elements of a string or an array to a larger buffer.

use std::ptr;

use abi::object::Sequence;

use super::{WORD, allocate};

pub(super) const MAX_INLINE_BYTES: usize = 96;

pub(super) unsafe fn grow(sequence: *mut Sequence, needed: usize, element_size: usize, buffer_layout: u32) {
    // SAFETY: the caller passes a live sequence, and the new buffer has room for its elements.
    unsafe {
        let words = (needed.max((*sequence).length * 2) * element_size).div_ceil(WORD);
        let data = allocate(words + 1, buffer_layout).add(1).cast::<u8>();
        ptr::copy_nonoverlapping((*sequence).data, data, (*sequence).length * element_size);
        (*sequence).data = data;
        (*sequence).capacity = words * WORD / element_size;
    }
}
