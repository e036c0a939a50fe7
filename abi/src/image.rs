//! The tables that a compiled program hands to the runtime.
//!
//! Besides the [primitives](crate::primitives), generated code uses these symbols of the runtime:
//!
//! | Symbol | Use |
//! |---|---|
//! | `y2l_start(&Image, argc: i32, argv) -> i32` | Called by `main`; runs the program |
//! | `y2l_runs: [Run; MAX_INLINE_WORDS + 1]` | Inline allocation |
//! | `y2l_allocate(words: usize) -> *mut u8` | An uninitialised cell; may collect |
//! | `y2l_remember(object: Word)` | The write barrier's slow path; never collects |
//! | `y2l_array_reserve(array: Word, capacity: usize)` | Makes room for that many elements, growing geometrically |
//! | `y2l_array_extend_front(array: Word, count: usize)` | Puts that many zeroed elements before the first |
//! | `y2l_array_share(slice: Word, source: Word, start: usize, count: usize)` | Points an empty array at another's elements |
//! | `y2l_stack_limit: usize` | A frame below this address raises `SystemStackError`, which has room to run |

use crate::object::Sequence;
use crate::word::Word;

#[repr(C)]
pub struct Image {
    /// Runs the whole Ruby program and gives its exit status.
    pub entry: extern "C" fn() -> i64,
    /// Starts with the [fixed layouts](crate::object::layout).
    pub layouts: Table<Layout>,
    /// Globals, constants and the exception in flight.
    pub roots: Table<Word>,
    /// The names of the symbols that the program spells, by id.
    pub symbols: Table<Text>,
    pub frames: Table<Frame>,
    /// Unsorted.
    pub call_sites: Table<CallSite>,
    /// The bytes that every [`Text`] refers to.
    pub text: Table<u8>,
    /// The literals that are one string for the whole program.
    pub frozen_strings: Table<Sequence>,
}

/// The items from `start` up to `end`.
#[repr(C)]
pub struct Table<T> {
    pub start: *const T,
    pub end: *const T,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    pub offset: u32,
    pub length: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Layout {
    pub kind: LayoutKind,
    /// For `Fields`, how many tagged words follow the header. For sequences, the bytes in an element.
    pub size: u32,
}

#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LayoutKind {
    /// Tagged words first, then data that holds no pointers.
    Fields,
    /// A [`Sequence`](crate::object::Sequence) whose elements hold no pointers.
    PlainSequence,
    /// A [`Sequence`](crate::object::Sequence) of tagged words.
    WordSequence,
}

/// One Ruby activation at one call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Frame {
    /// Empty for the prelude. Of consecutive prelude frames a backtrace shows only the outermost, at
    /// its caller's file and line, and only if it has a label. [`Frame::DISPATCHES`] divides such a run.
    pub file: Text,
    /// Such as `Integer#times` or `block in <main>`.
    pub label: Text,
    pub line: u32,
    /// The frame that this one was inlined into, or [`Frame::OUTERMOST`].
    pub caller: u32,
}

impl Frame {
    pub const OUTERMOST: u32 = u32::MAX;
    /// The `line` of a prelude frame whose callee is shown as well.
    pub const DISPATCHES: u32 = 1;
}

/// Marks the start of a function, or a call that can read the backtrace. A return address belongs to
/// the last mark before it. Generated code keeps frame pointers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CallSite {
    /// The mark's address, relative to this field.
    pub offset: i32,
    pub frame: u32,
}
