//! The garbage-collected heap.
//!
//! Objects never move. Any pointer to or into a cell that is on the stack or in a register keeps it
//! alive, so a [`Str`] or a slice of its bytes in a local variable is safe across an allocation. One
//! that is held only in a `Vec`, a `Box` or a static is not.

mod sequence;
mod string;

use abi::object::Header;
use abi::word::{POINTER_TAG, Word};

pub use string::Str;

pub const WORD: usize = size_of::<Word>();

/// A cell of at least `words` words, the header included. Only the header is initialised. May collect.
#[inline]
pub fn allocate(words: usize, layout: u32) -> *mut Header {
    let cell = Vec::<Word>::with_capacity(words.max(2)).leak().as_mut_ptr().cast::<Header>();
    // SAFETY: the cell is new and has room for a header.
    unsafe { cell.write(Header { layout, barrier: 0, frozen: 0, encoding: 0, content: 0 }) };
    cell
}

/// The tagged word for a cell.
#[inline]
pub fn tag(cell: *mut Header) -> Word {
    cell as Word + POINTER_TAG
}

/// The cell of a word that has the pointer tag.
#[inline]
pub fn untag(word: Word) -> *mut Header {
    (word - POINTER_TAG) as *mut Header
}
