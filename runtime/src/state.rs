//! Rust values that the prelude holds between primitives.
//!
//! Each lives in the bytes of a String that the program never sees, so the collector frees it however the
//! method ends, and nested calls and fibers cannot disturb it.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use abi::object::encoding;
use abi::word::Word;

use crate::export::Native;
use crate::heap::{Str, WORD};

/// `T` must hold no pointers to other objects of the heap.
pub(super) struct State<T>(Str, PhantomData<T>);

impl<T> State<T> {
    pub(super) fn new(value: T) -> Self {
        Self::with_room(value, 0).0
    }

    /// Also gives that many bytes after the value, which last as long and never move.
    pub(super) fn with_room(value: T, room: usize) -> (Self, *mut u8) {
        const { assert!(align_of::<T>() <= WORD && !std::mem::needs_drop::<T>()) };
        let storage = Str::with_capacity(size_of::<T>() + room, encoding::BINARY);
        // SAFETY: a new string's bytes start on a word, and there is room for a `T`.
        unsafe { storage.data().cast::<T>().write(value) };
        (State(storage, PhantomData), storage.data().wrapping_add(size_of::<T>()))
    }
}

impl<T> Deref for State<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: `new` put a `T` there, and nothing treats the string as text.
        unsafe { &*self.0.data().cast() }
    }
}

impl<T> DerefMut for State<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`, and a primitive changes only one state.
        unsafe { &mut *self.0.data().cast() }
    }
}

impl<T> Native for State<T> {
    type Raw = Word;

    unsafe fn from_raw(raw: Word) -> Self {
        // SAFETY: the caller passes back the String that `into_raw` gave.
        State(unsafe { Str::from_word(raw) }, PhantomData)
    }

    fn into_raw(self) -> Word {
        self.0.word()
    }
}
