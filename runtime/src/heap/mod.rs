//! The garbage-collected heap: non-moving, and generational by sticky mark bits.
//!
//! A marked cell is old, and stays marked until a major collection. A minor collection traces only
//! from the roots and from the old objects that the write barrier has remembered.
//!
//! Any pointer to or into a cell that is on the stack or in a register keeps it alive, so a [`Str`]
//! or a slice of its bytes in a local variable is safe across an allocation. One that is held only
//! in a `Vec`, a `Box` or a static is not.

mod collector;
mod copy;
mod marks;
mod pacing;
mod pages;
mod region;
mod sequence;
mod size_class;
mod space;
mod stacks;
mod stress;
mod string;
#[cfg(test)]
mod tests;
mod trace;

use abi::object::Header;
use abi::word::{POINTER_TAG, Word};

use collector::Heap;
pub use collector::Mutator;
pub use copy::copy_graph;
pub use pacing::{Collection, Statistics};
use stress::Stress;
pub use string::Str;

pub const WORD: usize = size_of::<Word>();

/// Starts collecting for a program; under stress, every `stress_interval` allocations.
///
/// # Safety
/// Until the last allocation, the program must run on this stack and keep the contract of [`abi`].
pub unsafe fn attach(mutator: Mutator, stress_interval: Option<usize>) {
    with_heap(|heap| {
        heap.mutator = Some(mutator);
        heap.stress = stress_interval.map(Stress::new);
    });
}

/// A cell of at least `words` words, the header included. Only the header is initialised. May collect.
#[inline]
pub fn allocate(words: usize, layout: u32) -> *mut Header {
    allocate_sized(words, layout).0
}

/// Like [`allocate`], and also gives the cell's size in bytes, all of which may be used.
#[inline]
pub fn allocate_sized(words: usize, layout: u32) -> (*mut Header, usize) {
    let (cell, bytes) = with_heap(|heap| heap.allocate(words));
    let cell = cell as *mut Header;
    // SAFETY: the cell is new and has room for a header.
    unsafe { cell.write(Header { layout, barrier: 0, frozen: 0, encoding: 0, content: 0 }) };
    (cell, bytes)
}

/// Must follow every store of a heap pointer in an object, before anything allocates.
///
/// # Safety
/// `object` must be live.
#[inline]
pub unsafe fn write_barrier(object: *mut Header) {
    // SAFETY: the caller vouches for the object.
    unsafe {
        if (*object).barrier != 0 {
            y2l_remember(tag(object));
        }
    }
}

/// Collects now. A major collection also gives all free memory back.
pub fn collect(kind: Collection) {
    with_heap(|heap| {
        heap.collect(kind);
        if kind == Collection::Major {
            heap.space.pages.release(0, 1);
        }
    });
}

/// Makes a stack a root for as long as `owner` is reachable, and gives its number. May collect.
///
/// # Safety
/// `owner` must be a live object, and the stack must stay mapped until it is abandoned.
pub unsafe fn add_stack(owner: Word, top: usize, base: usize) -> usize {
    with_heap(|heap| heap.add_stack(untag(owner) as usize, top, base))
}

/// Gives where to record the running stack's top, and the top of the next. A last switch abandons the running one.
///
/// # Safety
/// The program must record that, with all its values above it, and go on to the next stack at once.
#[inline(always)]
pub unsafe fn switch_stack(next: usize, is_last: bool) -> (*mut usize, usize) {
    with_heap(|heap| heap.stacks.switch(next, is_last))
}

/// The number of a stack that has ended or whose owner has died. It may then be given to a new one.
pub fn take_abandoned_stack() -> Option<usize> {
    with_heap(|heap| heap.stacks.take_abandoned())
}

/// Says whether allocation may start a collection, and gives the previous setting.
pub fn set_automatic(automatic: bool) -> bool {
    with_heap(|heap| std::mem::replace(&mut heap.automatic, automatic))
}

pub fn statistics() -> Statistics {
    with_heap(|heap| heap.pacing.statistics)
}

/// How many collections there have been. An address can change owner only when this changes.
#[inline]
pub fn collections() -> u64 {
    let Statistics { minor_collections, major_collections, .. } = statistics();
    (minor_collections + major_collections) as u64
}

#[inline]
pub fn contains(address: *const u8) -> bool {
    with_heap(|heap| heap.space.pages.bounds().contains(&(address as usize)))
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

#[unsafe(no_mangle)]
extern "C" fn y2l_allocate(words: usize) -> *mut u8 {
    with_heap(|heap| heap.allocate(words)).0 as *mut u8
}

/// # Safety
/// `object` must be a live old object.
#[unsafe(no_mangle)]
unsafe extern "C" fn y2l_remember(object: Word) {
    let cell = untag(object);
    // SAFETY: the caller vouches for the object.
    unsafe { (*cell).barrier = 0 };
    with_heap(|heap| heap.remembered.push(cell as usize));
}

#[cfg(not(test))]
#[inline(always)]
fn with_heap<T>(action: impl FnOnce(&mut Heap) -> T) -> T {
    /// It starts with the runs, which is all that generated code sees of it.
    #[unsafe(export_name = "y2l_runs")]
    static mut HEAP: Heap = Heap::new();

    let heap = &raw mut HEAP;
    // SAFETY: a program has one thread, and no action comes back here.
    action(unsafe { &mut *heap })
}

#[cfg(test)]
fn with_heap<T>(action: impl FnOnce(&mut Heap) -> T) -> T {
    thread_local!(static HEAP: std::cell::RefCell<Heap> = const { std::cell::RefCell::new(Heap::new()) });
    HEAP.with_borrow_mut(action)
}
