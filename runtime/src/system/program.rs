//! Starts the program on a stack of its own, and ends it.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, ptr, slice};

use abi::image::{Image, Table, Text};
use corosensei::stack::{DefaultStack, Stack};

use super::{backtrace, signal, streams, utf8};
use crate::heap::{self, Mutator, Str};

const STACK_BYTES: usize = 64 << 20;
/// Below the limit there is room to raise, and for the runtime and any calls that do not check it.
const STACK_RESERVE_BYTES: usize = 1 << 20;

#[unsafe(export_name = "y2l_stack_limit")]
pub(super) static STACK_LIMIT: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IMAGE: Cell<Option<&'static Image>> = const { Cell::new(None) };
    static ARGUMENTS: Cell<&'static [*const c_char]> = const { Cell::new(&[]) };
}

/// # Safety
/// The image must describe the program truly, and the arguments must be `main`'s.
#[unsafe(no_mangle)]
unsafe extern "C" fn y2l_start(image: &'static Image, argc: i32, argv: *const *const c_char) -> i32 {
    IMAGE.set(Some(image));
    // SAFETY: `main`'s arguments last as long as the process.
    ARGUMENTS.set(unsafe { slice::from_raw_parts(argv, argc as usize) }.get(1..).unwrap_or_default());
    signal::install_handlers();
    panic::set_hook(Box::new(|panic| streams::report(format!("yarv2llvm: the runtime {panic}\n").as_bytes())));

    let mut stack = DefaultStack::new(STACK_BYTES).unwrap_or_else(|_| out_of_memory());
    STACK_LIMIT.store(stack.limit().get() + STACK_RESERVE_BYTES, Ordering::Relaxed);
    let mutator =
        Mutator { layouts: rows(&image.layouts), globals: raw_rows(&image.roots), stack_base: stack.base().get() };
    let stress_interval = std::env::var("YARV2LLVM_GC_STRESS").ok().and_then(|count| count.parse().ok());
    // SAFETY: the program runs on that stack, and nothing allocates after it.
    unsafe { heap::attach(mutator, stress_interval.filter(|&count| count > 0)) };

    exit(corosensei::on_stack(&mut stack, || backtrace::call_outermost(|| (image.entry)())) as i32)
}

export!(
    fn argument_count() -> usize {
        ARGUMENTS.get().len()
    }

    fn argument_at(index: usize) -> Str {
        // SAFETY: each of `main`'s arguments is a C string.
        utf8(unsafe { CStr::from_ptr(ARGUMENTS.get()[index]) }.to_bytes())
    }

    fn process_exit(status: i32) {
        exit(status)
    }
);

pub(super) fn exit(status: i32) -> ! {
    streams::flush_all();
    // SAFETY: `_exit` has no preconditions, and nothing else is left to be written.
    unsafe { libc::_exit(status) }
}

#[cold]
pub fn out_of_memory() -> ! {
    streams::report(b"failed to allocate memory (NoMemoryError)\n");
    exit(1)
}

/// The running program's tables. There are none in unit tests.
pub fn image() -> Option<&'static Image> {
    IMAGE.get()
}

pub fn text(image: &Image, text: Text) -> &'static [u8] {
    &rows(&image.text)[text.offset as usize..][..text.length as usize]
}

/// The rows of one of the image's constant tables.
pub fn rows<T>(table: &Table<T>) -> &'static [T] {
    // SAFETY: the table is part of the executable.
    unsafe { &*raw_rows(table) }
}

fn raw_rows<T>(table: &Table<T>) -> *const [T] {
    let start = if table.start.is_null() { ptr::dangling() } else { table.start };
    ptr::slice_from_raw_parts(start, (table.end as usize - table.start as usize) / size_of::<T>())
}
