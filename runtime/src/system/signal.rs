//! Flushes buffered output before a signal ends the process.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering, compiler_fence};
use std::{io, mem, ptr};

use super::{checked, streams, traps};

const REQUESTS: [c_int; 7] =
    [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGALRM, libc::SIGTERM, libc::SIGUSR1, libc::SIGUSR2];
const HANDLER_STACK_BYTES: usize = 64 << 10;

static DEFERRING: AtomicBool = AtomicBool::new(false);
static DEFERRED_SIGNAL: AtomicI32 = AtomicI32::new(0);

pub(super) fn install_handlers() {
    // A stack overflow leaves no room for its handler on the program's stack.
    let memory = Vec::<u8>::with_capacity(HANDLER_STACK_BYTES).leak();
    let stack = libc::stack_t { ss_sp: memory.as_mut_ptr().cast(), ss_flags: 0, ss_size: HANDLER_STACK_BYTES };
    // SAFETY: the memory is never freed or used for anything else.
    unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };

    for signal in REQUESTS.into_iter().chain([libc::SIGSEGV, libc::SIGPIPE]) {
        // A signal that the parent ignores stays ignored, as `nohup` relies on.
        if set_handler(signal, usual_handler(signal)).is_ok_and(|previous| previous == libc::SIG_IGN) {
            _ = set_handler(signal, libc::SIG_IGN);
        }
    }
}

pub(super) fn usual_handler(signal: c_int) -> libc::sighandler_t {
    match signal {
        libc::SIGSEGV => address(on_fault),
        // The write fails with EPIPE instead. Unlike an ignored signal, this is not passed on to children.
        libc::SIGPIPE => address(on_broken_pipe),
        _ if REQUESTS.contains(&signal) => address(on_request),
        _ => libc::SIG_DFL,
    }
}

pub(super) fn address(handler: extern "C" fn(c_int)) -> libc::sighandler_t {
    handler as libc::sighandler_t
}

/// Runs `action` with the streams to itself: a signal that arrives meanwhile takes effect afterwards.
#[inline]
pub(super) fn deferred<T>(action: impl FnOnce() -> T) -> T {
    DEFERRING.store(true, Ordering::Relaxed);
    compiler_fence(Ordering::SeqCst);
    let result = action();
    compiler_fence(Ordering::SeqCst);
    DEFERRING.store(false, Ordering::Relaxed);
    if is_pending() {
        die(DEFERRED_SIGNAL.swap(0, Ordering::Relaxed));
    }
    result
}

/// Whether an interrupted system call should be given up rather than repeated.
pub(super) fn is_pending() -> bool {
    DEFERRED_SIGNAL.load(Ordering::Relaxed) != 0
}

export!(
    fn process_die(signal: i32) {
        die(signal)
    }
);

#[cold]
fn die(signal: c_int) -> ! {
    // SAFETY: these calls take only numbers. The default comes first, so that a second signal ends a flush that blocks.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        streams::flush_all();
        libc::raise(signal);
        libc::_exit(1)
    }
}

/// Gives the previous handler.
pub(super) fn set_handler(signal: c_int, handler: libc::sighandler_t) -> io::Result<libc::sighandler_t> {
    set_handler_with(signal, handler, 0)
}

pub(super) fn set_handler_with(
    signal: c_int,
    handler: libc::sighandler_t,
    flags: c_int,
) -> io::Result<libc::sighandler_t> {
    // SAFETY: zeroes are a valid `sigaction`, and the handlers neither allocate nor touch a stream in use.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        let mut previous = action;
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_NODEFER | flags;
        checked(libc::sigaction(signal, &action, &mut previous))?;
        Ok(previous.sa_sigaction)
    }
}

extern "C" fn on_request(signal: c_int) {
    if traps::keep_request(signal) {
        return;
    }
    if !DEFERRING.load(Ordering::Relaxed) {
        die(signal);
    }
    DEFERRED_SIGNAL.store(signal, Ordering::Relaxed);
}

extern "C" fn on_fault(signal: c_int) {
    die(signal)
}

extern "C" fn on_broken_pipe(_: c_int) {}
