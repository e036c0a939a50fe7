//! The storage of Ruby strings. What the bytes mean is the business of [`crate::text`].

use std::{fmt, ptr, slice};

use abi::object::{Header, Sequence, content, layout};
use abi::word::Word;

use super::{WORD, allocate, sequence, tag, untag};
use crate::export::Native;

/// A Ruby String. Copies of the handle refer to the same object.
///
/// Whatever can change the bytes resets [`Str::content`] to unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Str(Word);

impl Str {
    /// A new string with a copy of `bytes`, in one of [`abi::object::encoding`].
    #[inline]
    pub fn new(bytes: &[u8], encoding: u8) -> Str {
        let string = Str::with_capacity(bytes.len(), encoding);
        // SAFETY: the string is new, so it overlaps nothing, and it has room for the bytes.
        unsafe {
            ptr::copy_nonoverlapping(bytes.as_ptr(), string.data(), bytes.len());
            string.set_len(bytes.len());
        }
        string
    }

    /// A new empty string. A short one keeps its bytes in its own cell.
    #[inline]
    pub fn with_capacity(capacity: usize, encoding: u8) -> Str {
        let inline = if capacity <= sequence::MAX_INLINE_BYTES { capacity.next_multiple_of(WORD) } else { 0 };
        let cell = allocate((size_of::<Sequence>() + inline) / WORD, layout::STRING).cast::<Sequence>();
        // SAFETY: the cell is new, and holds a `Sequence` and then `inline` bytes.
        unsafe {
            (*cell).header.encoding = encoding;
            (*cell).length = 0;
            (*cell).data = cell.add(1).cast();
            (*cell).capacity = inline;
        }
        let string = Str(tag(cell.cast()));
        if capacity > inline {
            string.reserve(capacity);
        }
        string
    }

    /// A new string that reads `bytes` in place until it is first written.
    pub fn from_static(bytes: &'static [u8], encoding: u8) -> Str {
        let string = Str::with_capacity(0, encoding);
        // SAFETY: the bytes outlive the string, and its capacity of zero keeps them from being written.
        unsafe {
            (*string.sequence()).data = bytes.as_ptr().cast_mut();
            string.set_len(bytes.len());
        }
        string
    }

    /// # Safety
    /// `word` must be a live String.
    #[inline]
    pub unsafe fn from_word(word: Word) -> Str {
        Str(word)
    }

    #[inline]
    pub fn word(self) -> Word {
        self.0
    }

    /// The slice keeps its storage alive, even if the string then grows out of it. It must not be
    /// held across a write to the same bytes.
    #[inline]
    pub fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: a string's first `length` bytes are initialised.
        unsafe { slice::from_raw_parts(self.data(), self.len()) }
    }

    /// The bytes, copied first if the string does not own them. No other view of them may be in use.
    #[inline]
    pub fn bytes_mut<'a>(self) -> &'a mut [u8] {
        self.reserve(0);
        self.set_content(content::UNKNOWN);
        // SAFETY: as for `bytes`, and `reserve` has made them the string's own.
        unsafe { slice::from_raw_parts_mut(self.data(), self.len()) }
    }

    /// Makes the string writable, with room for `additional` more bytes. Grows geometrically.
    #[inline]
    pub fn reserve(self, additional: usize) {
        let needed = self.len().saturating_add(additional);
        if needed > self.capacity() {
            // SAFETY: a string is a sequence of bytes.
            unsafe { sequence::grow(self.sequence(), needed, 1, layout::BYTE_BUFFER) };
        }
    }

    /// `bytes` may be the string's own.
    #[inline]
    pub fn append(self, bytes: &[u8]) {
        self.reserve(bytes.len());
        // SAFETY: there is room for the bytes after the end, where no slice of the string reaches.
        unsafe {
            ptr::copy_nonoverlapping(bytes.as_ptr(), self.data().add(self.len()), bytes.len());
            self.set_len(self.len() + bytes.len());
        }
    }

    /// Cuts the string to `length` bytes, or pads it with `fill`.
    pub fn resize(self, length: usize, fill: u8) {
        if let Some(extra) = length.checked_sub(self.len()) {
            self.reserve(extra);
            // SAFETY: there is room for `extra` more bytes.
            unsafe { self.data().add(self.len()).write_bytes(fill, extra) };
        }
        // SAFETY: the first `length` bytes were there before or have just been written.
        unsafe { self.set_len(length) };
    }

    /// # Safety
    /// The first `length` bytes at [`Str::data`] must be initialised.
    #[inline]
    pub unsafe fn set_len(self, length: usize) {
        // SAFETY: the handle refers to a live string.
        unsafe { (*self.sequence()).length = length };
        self.set_content(content::UNKNOWN);
    }

    /// The first byte. Up to [`Str::capacity`] bytes may be written from here.
    #[inline]
    pub fn data(self) -> *mut u8 {
        // SAFETY: the handle refers to a live string.
        unsafe { (*self.sequence()).data }
    }

    #[inline]
    pub fn len(self) -> usize {
        // SAFETY: the handle refers to a live string.
        unsafe { (*self.sequence()).length }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn capacity(self) -> usize {
        // SAFETY: the handle refers to a live string.
        unsafe { (*self.sequence()).capacity }
    }

    #[inline]
    pub fn encoding(self) -> u8 {
        self.header().encoding
    }

    /// Leaves [`Str::content`] as it is.
    #[inline]
    pub fn set_encoding(self, encoding: u8) {
        // SAFETY: the handle refers to a live string.
        unsafe { (*self.sequence()).header.encoding = encoding };
    }

    /// One of [`content`].
    #[inline]
    pub fn content(self) -> u8 {
        self.header().content
    }

    #[inline]
    pub fn set_content(self, content: u8) {
        // SAFETY: the handle refers to a live string.
        unsafe { (*self.sequence()).header.content = content };
    }

    #[inline]
    fn header(self) -> Header {
        // SAFETY: the handle refers to a live string.
        unsafe { (*self.sequence()).header }
    }

    #[inline]
    pub fn sequence(self) -> *mut Sequence {
        untag(self.0).cast()
    }
}

/// Lets `write!` append to a string.
impl fmt::Write for Str {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.append(text.as_bytes());
        Ok(())
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "\"{}\"", self.bytes().escape_ascii())
    }
}

impl Native for Str {
    type Raw = Word;

    unsafe fn from_raw(raw: Word) -> Str {
        Str(raw)
    }

    fn into_raw(self) -> Word {
        self.0
    }
}
