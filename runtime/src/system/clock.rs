//! Clocks, sleeping and the local time zone.

use std::cell::Cell;
use std::ffi::CStr;
use std::mem;

use abi::object::encoding;

use super::{Outcome, checked, streams, traps};
use crate::heap::Str;

const NANOSECONDS: i64 = 1_000_000_000;
/// `localtime` fails beyond years that fit an `int`.
const MAX_ZONE_SECONDS: i64 = 1 << 55;

thread_local! {
    /// The last second that was looked up: a time asks three questions about it.
    static LAST_LOCAL_TIME: Cell<Option<(i64, libc::tm)>> = const { Cell::new(None) };
    static COUNTS_LEAP_SECONDS: Cell<Option<bool>> = const { Cell::new(None) };
}

unsafe extern "C" {
    fn tzset();
}

export!(
    fn clock_read(clock: i32) -> Outcome {
        ask(libc::clock_gettime, clock)
    }

    fn clock_resolution(clock: i32) -> Outcome {
        ask(libc::clock_getres, clock)
    }

    fn clock_sleep(nanoseconds: i64) -> Outcome {
        streams::show_output();
        traps::wait(&mut [], Some(nanoseconds))
    }

    fn zone_offset(second: i64) -> i64 {
        local_time(second).tm_gmtoff
    }

    fn zone_counts_leap_seconds() -> bool {
        // There were some before 2020, which began on a whole minute in every other zone.
        let counts = COUNTS_LEAP_SECONDS.get().unwrap_or_else(|| {
            let time = local_time(1_577_836_800);
            (i64::from(time.tm_sec) - time.tm_gmtoff) % 60 != 0
        });
        COUNTS_LEAP_SECONDS.set(Some(counts));
        counts
    }

    fn zone_is_summer(second: i64) -> bool {
        local_time(second).tm_isdst > 0
    }

    fn zone_name(second: i64) -> Str {
        let name = local_time(second).tm_zone;
        // SAFETY: a zone's name is a C string that lasts until the zone changes.
        Str::new(if name.is_null() { b"" } else { unsafe { CStr::from_ptr(name) }.to_bytes() }, encoding::US_ASCII)
    }
);

/// Makes local times follow a new value of `TZ`.
pub(super) fn reload_zone() {
    // SAFETY: there is no other thread to be reading the zone or changing the environment.
    unsafe { tzset() };
    LAST_LOCAL_TIME.set(None);
    COUNTS_LEAP_SECONDS.set(None);
}

pub(super) fn timespec(nanoseconds: impl Into<i128>) -> libc::timespec {
    let (nanoseconds, second) = (nanoseconds.into(), NANOSECONDS.into());
    libc::timespec { tv_sec: nanoseconds.div_euclid(second) as i64, tv_nsec: nanoseconds.rem_euclid(second) as i64 }
}

fn ask(question: unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> i32, clock: i32) -> Outcome {
    let mut time = timespec(0);
    // SAFETY: either function only fills in the `timespec`.
    checked(unsafe { question(clock, &mut time) })?;
    Ok(time.tv_sec * NANOSECONDS + time.tv_nsec)
}

fn local_time(second: i64) -> libc::tm {
    if let Some((_, time)) = LAST_LOCAL_TIME.get().filter(|&(last, _)| last == second) {
        return time;
    }
    // SAFETY: zeroes are a valid `tm`, and both pointers are to locals.
    let time = unsafe {
        let mut time = mem::zeroed();
        libc::localtime_r(&second.clamp(-MAX_ZONE_SECONDS, MAX_ZONE_SECONDS), &mut time);
        time
    };
    LAST_LOCAL_TIME.set(Some((second, time)));
    time
}
