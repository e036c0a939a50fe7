//! Makes the stacks of fibers, and switches between them.
//!
//! The first stack resumes all the others, so a switch between two of those passes through it.

use std::arch::asm;
use std::cell::{Cell, RefCell};
use std::hint;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::Relaxed;

use abi::word::Word;
use corosensei::stack::{DefaultStack, Stack};
use corosensei::{CoroutineResult, Yielder};

use super::backtrace;
use super::program::STACK_LIMIT;
use crate::heap::{self, Collection};

const FIRST: usize = 0;
/// Only what is touched takes memory.
const STACK_BYTES: usize = 4 << 20;
const RESERVE_BYTES: usize = 256 << 10;
/// Mapping a stack takes a thousand times as long as a switch.
const MOST_SPARE: usize = 256;

#[derive(Clone, Copy)]
struct Switch {
    next: usize,
    is_last: bool,
}

type Coroutine = corosensei::Coroutine<(), Switch, ()>;

thread_local! {
    /// By number, but for the one that is running. Dropping one would try to unwind it.
    static SUSPENDED: RefCell<Vec<Option<ManuallyDrop<Coroutine>>>> = const { RefCell::new(Vec::new()) };
    static SPARE: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
    /// That of the running stack, unless it is the first.
    static YIELDER: Cell<Option<*const Yielder<(), Switch>>> = const { Cell::new(None) };
}

/// Gives the number of a new stack that will run `entry(owner)`, or -1 if there is no memory for one.
///
/// # Safety
/// `owner` must be a live object, and `entry` must end with a last switch.
#[unsafe(no_mangle)]
unsafe extern "C" fn y2l_stack_new(entry: extern "C" fn(Word) -> i64, owner: Word) -> i64 {
    let Some(stack) = take_stack().or_else(|| {
        heap::collect(Collection::Major);
        take_stack()
    }) else {
        return -1;
    };
    let limit = stack.limit().get() + RESERVE_BYTES;
    // SAFETY: the stack is mapped until the heap is told otherwise, and the caller vouches for the owner.
    let number = unsafe { heap::add_stack(owner, stack.base().get()) };
    let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
        STACK_LIMIT.store(limit, Relaxed);
        YIELDER.set(Some(yielder));
        backtrace::call_outermost(|| entry(owner));
    });
    SUSPENDED.with_borrow_mut(|suspended| {
        suspended.resize_with(suspended.len().max(number + 1), || None);
        suspended[number] = Some(ManuallyDrop::new(coroutine));
    });
    number as i64
}

export!(
    #[inline(always)]
    fn stack_switch(next: usize, is_last: bool) {
        let (limit, yielder, outermost) = (STACK_LIMIT.load(Relaxed), YIELDER.get(), backtrace::OUTERMOST_FRAME.get());
        let mut registers = [0_usize; 5];
        // SAFETY: this stores the registers that callers may have left values in; any that this function has changed
        // are saved above them. The yielder lives as long as its stack, which is running.
        unsafe {
            asm!(
                "mov [rdi], rbx", "mov [rdi + 8], r12", "mov [rdi + 16], r13", "mov [rdi + 24], r14", "mov [rdi + 32], r15",
                in("rdi") registers.as_mut_ptr(), options(nostack, preserves_flags)
            );
            heap::switch_stack(registers.as_ptr() as usize, next);
            match yielder {
                Some(yielder) => (*yielder).suspend(Switch { next, is_last }),
                None => run_others(next),
            }
        }
        hint::black_box(&registers);
        STACK_LIMIT.store(limit, Relaxed);
        YIELDER.set(yielder);
        backtrace::OUTERMOST_FRAME.set(outermost);
    }
);

/// Returns when one of them switches to the first.
fn run_others(mut number: usize) {
    while number != FIRST {
        let mut coroutine = SUSPENDED.with_borrow_mut(|suspended| suspended[number].take()).expect("it is suspended");
        let CoroutineResult::Yield(Switch { next, is_last }) = coroutine.resume(()) else {
            unreachable!("it ends with a switch")
        };
        SUSPENDED.with_borrow_mut(|suspended| suspended[number] = Some(coroutine));
        if is_last {
            recycle(number);
        }
        number = next;
    }
}

fn take_stack() -> Option<DefaultStack> {
    heap::take_abandoned_stacks().into_iter().for_each(recycle);
    SPARE.with_borrow_mut(Vec::pop).or_else(|| DefaultStack::new(STACK_BYTES).ok())
}

fn recycle(number: usize) {
    heap::remove_stack(number);
    let coroutine = SUSPENDED.with_borrow_mut(|suspended| suspended[number].take()).expect("it is suspended");
    let mut coroutine = ManuallyDrop::into_inner(coroutine);
    // SAFETY: it is suspended in `stack_switch`, and neither that nor generated code has anything to drop.
    unsafe { coroutine.force_reset() };
    let stack = coroutine.into_stack();
    SPARE.with_borrow_mut(|spare| spare.extend((spare.len() < MOST_SPARE).then_some(stack)));
}
