//! Signals that the program deals with. A handler only counts its signal, and the prelude takes it at a safe point.
//!
//! Every wait ends at such a point. A program that polls has them everywhere.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::{io, mem, ptr};

use super::clock::timespec;
use super::{Outcome, checked, sharing, signal};

const SIGNAL_LIMIT: usize = 65;

static ARRIVALS: [AtomicU32; SIGNAL_LIMIT] = [const { AtomicU32::new(0) }; SIGNAL_LIMIT];
#[unsafe(export_name = "y2l_signal_arrivals")]
static TOTAL_ARRIVALS: AtomicU32 = AtomicU32::new(0);
/// Whether the prelude will soon look for signals.
static ATTENDED: AtomicBool = AtomicBool::new(false);
static HELD: AtomicBool = AtomicBool::new(false);

export!(
    fn signal_set_action(number: i32, action: usize) -> Outcome {
        let handlers = [libc::SIG_DFL, libc::SIG_IGN, signal::address(on_arrival), signal::usual_handler(number)];
        let previous = signal::set_handler(number, handlers[action])?;
        Ok(handlers.iter().position(|&handler| handler == previous).unwrap_or(3) as i64)
    }

    fn signal_start_polling() {
        ATTENDED.store(true, SeqCst);
    }

    fn signal_is_waiting() -> bool {
        TOTAL_ARRIVALS.load(SeqCst) > 0 && !HELD.load(SeqCst)
    }

    fn signal_take() -> usize {
        let number = ARRIVALS.iter().position(|count| count.load(SeqCst) > 0).expect("a signal is waiting");
        ARRIVALS[number].fetch_sub(1, SeqCst);
        TOTAL_ARRIVALS.fetch_sub(1, SeqCst);
        number
    }

    fn signal_hold(held: bool) {
        HELD.store(held, SeqCst);
    }
);

/// For a signal of the runtime's own, which must not make a system call fail.
pub(super) fn count_arrivals(number: c_int) -> io::Result<()> {
    signal::set_handler_with(number, signal::address(on_arrival), libc::SA_RESTART).map(drop)
}

/// Keeps a request to stop for the prelude, unless that will not look or has not taken the last one.
pub(super) fn keep_request(number: c_int) -> bool {
    let is_kept = ATTENDED.load(SeqCst) && ARRIVALS[number as usize].load(SeqCst) == 0;
    if is_kept {
        on_arrival(number);
    }
    is_kept
}

/// Makes a system call after which the prelude looks for signals. Fails with `EINTR` if one is waiting already.
pub(super) fn attended(call: impl FnOnce() -> Outcome) -> Outcome {
    let previous = ATTENDED.swap(true, SeqCst);
    let interrupted = signal_is_waiting() || signal::is_pending();
    let outcome = if interrupted { Err(io::Error::from_raw_os_error(libc::EINTR)) } else { call() };
    ATTENDED.store(previous, SeqCst);
    outcome
}

/// Waits until a descriptor is ready or the time is up. Fails with `EINTR` if a signal comes first.
pub(super) fn wait(requests: &mut [libc::pollfd], nanoseconds: Option<i64>) -> Outcome {
    if sharing::is_shared() && nanoseconds != Some(0) {
        return match wait(requests, Some(0))? {
            0 => sharing::put_off(requests, nanoseconds),
            ready => Ok(ready),
        };
    }
    let timeout = nanoseconds.map(timespec);
    let timeout = timeout.as_ref().map_or(ptr::null(), ptr::from_ref);
    // SAFETY: zeroes are a valid `sigset_t`, and every pointer is to a local or to the slice.
    unsafe {
        let (mut all, mut usual) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut all);
        // Blocked until `ppoll`, so that none can slip in after the test.
        libc::sigprocmask(libc::SIG_BLOCK, &all, &mut usual);
        let outcome =
            attended(|| checked(libc::ppoll(requests.as_mut_ptr(), requests.len() as libc::nfds_t, timeout, &usual)));
        libc::sigprocmask(libc::SIG_SETMASK, &usual, ptr::null_mut());
        outcome
    }
}

extern "C" fn on_arrival(number: c_int) {
    ARRIVALS[number as usize].fetch_add(1, SeqCst);
    TOTAL_ARRIVALS.fetch_add(1, SeqCst);
}
