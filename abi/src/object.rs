//! The shape of heap objects, and the allocator state that generated code uses inline.

/// The first word of every heap object. A new object has zero in every field that does not apply to it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Header {
    /// An index into [`Image::layouts`](crate::image::Image::layouts).
    pub layout: u32,
    /// Non-zero while the object is old and not remembered. After storing a heap pointer in such an
    /// object, generated code calls `y2l_remember`.
    pub barrier: u8,
    pub frozen: u8,
    /// For strings: one of [`encoding`]. For arrays: non-zero while the storage is another array's.
    pub encoding: u8,
    /// For strings: one of [`content`]. Whoever changes the bytes keeps it true or resets it. For arrays of numbers:
    /// non-zero once one has held `nil`.
    pub content: u8,
}

/// A String or an Array.
#[repr(C)]
pub struct Sequence {
    pub header: Header,
    /// In elements, untagged.
    pub length: usize,
    /// Points just past this struct in the same cell, or anywhere into a buffer cell, or (with a
    /// capacity of zero) at memory outside the heap, which must be copied before it is written.
    pub data: *mut u8,
    /// How many elements fit from `data` on.
    pub capacity: usize,
}

/// No sequence is longer, because no address space could hold it.
pub const LONGEST_SEQUENCE: i64 = 1 << 56;

pub mod encoding {
    pub const UTF_8: u8 = 0;
    pub const US_ASCII: u8 = 1;
    pub const BINARY: u8 = 2;
}

/// What is known of a string's bytes.
pub mod content {
    pub const UNKNOWN: u8 = 0;
    pub const ASCII: u8 = 1;
    pub const VALID: u8 = 2;
    pub const BROKEN: u8 = 3;
}

/// Layout ids that are the same in every program.
pub mod layout {
    pub const BIGNUM: u32 = 0;
    /// A header, then an `f64`.
    pub const FLOAT: u32 = 1;
    pub const STRING: u32 = 2;
    /// The storage of a string, or of an array that holds no pointers.
    pub const BYTE_BUFFER: u32 = 3;
    /// The storage of an array of tagged words.
    pub const WORD_BUFFER: u32 = 4;
    pub const FIRST_FREE: u32 = 5;
}

/// The free run of one size class. `y2l_runs` is an array of these, indexed by cell size in words.
/// Generated code takes `cursor` if `cursor + size <= limit`, and otherwise calls `y2l_allocate`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Run {
    pub cursor: usize,
    pub limit: usize,
}

/// Every size from two words up to this has its own class; larger objects always call `y2l_allocate`.
pub const MAX_INLINE_WORDS: usize = 16;
