//! Makes the stacks of fibers, and switches between them.
//!
//! The switch is our own because it is symmetric. corosensei's pairs a call with a jump, which puts the processor's
//! prediction of returns out of step and measured twice as slow.

use std::arch::naked_asm;
use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;

use abi::word::Word;
use corosensei::stack::{DefaultStack, Stack};

use super::backtrace::{self, OUTERMOST_FRAME};
use super::program::STACK_LIMIT;
use crate::heap::{self, Collection};

/// Only what is touched takes memory.
const STACK_BYTES: usize = 4 << 20;
const RESERVE_BYTES: usize = 256 << 10;
/// Mapping a stack takes a thousand times as long as a switch.
const MOST_SPARE: usize = 256;

type Entry = extern "C" fn(Word) -> i64;

thread_local! {
    /// By number.
    static IN_USE: RefCell<Vec<Option<DefaultStack>>> = const { RefCell::new(Vec::new()) };
    static SPARE: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

/// Gives the number of a new stack that will run `entry(owner)`, or -1 if there is no memory for one.
///
/// # Safety
/// `owner` must be a live object, and `entry` must end with a last switch.
#[unsafe(no_mangle)]
unsafe extern "C" fn y2l_stack_new(entry: Entry, owner: Word) -> i64 {
    let Some(stack) = take_stack().or_else(|| {
        heap::collect(Collection::Major);
        take_stack()
    }) else {
        return -1;
    };
    let (base, limit) = (stack.base().get(), stack.limit().get() + RESERVE_BYTES);
    // As `swap` leaves a stack: r15 to r12, rbx, rbp, and where to return.
    let frame = [0, limit, owner as usize, entry as usize, 0, 0, start as extern "C" fn() as usize];
    let top = base - size_of_val(&frame);
    // SAFETY: the stack is unused, and mapped until the heap gives it up. The caller vouches for the owner.
    let number = unsafe {
        (top as *mut [usize; 7]).write(frame);
        heap::add_stack(owner, top, base)
    };
    IN_USE.with_borrow_mut(|in_use| {
        in_use.resize_with(in_use.len().max(number + 1), || None);
        in_use[number] = Some(stack);
    });
    number as i64
}

export!(
    #[inline(always)]
    fn stack_switch(next: usize, is_last: bool) {
        let (limit, outermost) = (STACK_LIMIT.load(Relaxed), OUTERMOST_FRAME.get());
        if is_last {
            recycle_abandoned();
        }
        // SAFETY: nothing comes between the two, and the next stack was left by `swap` or made to look so.
        unsafe {
            let (own_top, next_top) = heap::switch_stack(next, is_last);
            swap(own_top, next_top);
        }
        STACK_LIMIT.store(limit, Relaxed);
        OUTERMOST_FRAME.set(outermost);
    }
);

/// Pushes the registers that a callee must keep, which also shows them to the collector, and pops another stack's.
///
/// # Safety
/// `next_top` must be where this left a stack that has not run since.
#[unsafe(naked)]
unsafe extern "C" fn swap(own_top: *mut usize, next_top: usize) {
    naked_asm!(
        "push rbp; push rbx; push r12; push r13; push r14; push r15",
        "mov [rdi], rsp",
        "mov rsp, rsi",
        "pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp",
        "ret"
    )
}

/// Where the first `swap` to a stack returns, with the stack empty and so aligned for a call.
#[unsafe(naked)]
extern "C" fn start() {
    naked_asm!("mov rdi, r12; mov rsi, r13; mov rdx, r14", "call {run}", "ud2", run = sym run)
}

extern "C" fn run(entry: Entry, owner: Word, limit: usize) {
    STACK_LIMIT.store(limit, Relaxed);
    backtrace::call_outermost(|| entry(owner));
}

fn take_stack() -> Option<DefaultStack> {
    recycle_abandoned();
    SPARE.with_borrow_mut(Vec::pop).or_else(|| DefaultStack::new(STACK_BYTES).ok())
}

#[inline(never)]
fn recycle_abandoned() {
    while let Some(number) = heap::take_abandoned_stack() {
        let stack = IN_USE.with_borrow_mut(|in_use| in_use[number].take());
        SPARE.with_borrow_mut(|spare| spare.extend(stack.filter(|_| spare.len() < MOST_SPARE)));
    }
}
