//! Shares the processor among a program's threads, which are stacks that the prelude schedules.
//!
//! While there are threads, a primitive that would wait notes what for and fails with `EINTR`. The prelude then runs
//! other threads until that can be had, and calls it again.

use std::cell::{Cell, RefCell};
use std::{io, mem, ptr};

use super::clock::timespec;
use super::{Outcome, checked, traps};
use crate::heap::Str;

/// As in CRuby.
const TIME_SLICE_NANOSECONDS: i64 = 100_000_000;
/// How soon to ask again about what has no descriptor to wait on.
const RETRY_NANOSECONDS: i64 = 1_000_000;

thread_local! {
    static IS_SHARED: Cell<bool> = const { Cell::new(false) };
    static WANTED: RefCell<Option<(Vec<libc::pollfd>, Option<i64>)>> = const { RefCell::new(None) };
}

export!(
    fn sharing_start_timer() -> Outcome {
        traps::count_arrivals(libc::SIGVTALRM)?;
        let slice = timespec(TIME_SLICE_NANOSECONDS);
        // SAFETY: zeroes are a valid `sigevent`, and every pointer is to a local. Unlike `setitimer`'s, this timer
        // does not outlast an `exec`.
        unsafe {
            let (mut event, mut timer): (libc::sigevent, _) = (mem::zeroed(), ptr::null_mut());
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_SIGNAL, libc::SIGVTALRM);
            checked(libc::timer_create(libc::CLOCK_PROCESS_CPUTIME_ID, &mut event, &mut timer))?;
            checked(libc::timer_settime(
                timer,
                0,
                &libc::itimerspec { it_interval: slice, it_value: slice },
                ptr::null_mut(),
            ))
        }
    }

    fn sharing_set(is_shared: bool) {
        IS_SHARED.set(is_shared);
    }

    fn sharing_take_wanted(into: Str) -> i64 {
        let Some((requests, nanoseconds)) = WANTED.take() else { return 0 };
        requests
            .iter()
            .for_each(|request| into.append(&(i64::from(request.fd) << 3 | i64::from(request.events)).to_ne_bytes()));
        nanoseconds.unwrap_or(-1)
    }
);

pub(super) fn is_shared() -> bool {
    IS_SHARED.get()
}

/// Stands for a wait.
pub(super) fn put_off(requests: &[libc::pollfd], nanoseconds: Option<i64>) -> Outcome {
    WANTED.set(Some((requests.into(), nanoseconds)));
    Err(io::Error::from_raw_os_error(libc::EINTR))
}

pub(super) fn retry_soon() -> Outcome {
    put_off(&[], Some(RETRY_NANOSECONDS))
}
