//! Clocks, sleeping and the local time zone.

use std::ffi::CStr;
use std::time::Duration;
use std::{mem, thread};

use abi::object::encoding;

use super::{Outcome, checked, streams};
use crate::heap::Str;

const NANOSECONDS: i64 = 1_000_000_000;
/// `localtime` fails beyond years that fit an `int`.
const MAX_ZONE_SECONDS: i64 = 1 << 55;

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

    fn clock_sleep(nanoseconds: i64) {
        _ = streams::stream_flush(libc::STDOUT_FILENO);
        thread::sleep(Duration::from_nanos(nanoseconds as u64));
    }

    fn zone_offset(second: i64) -> i64 {
        local_time(second).tm_gmtoff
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
}

pub(super) fn timespec(nanoseconds: i64) -> libc::timespec {
    libc::timespec { tv_sec: nanoseconds.div_euclid(NANOSECONDS), tv_nsec: nanoseconds.rem_euclid(NANOSECONDS) }
}

fn ask(question: unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> i32, clock: i32) -> Outcome {
    let mut time = timespec(0);
    // SAFETY: either function only fills in the `timespec`.
    checked(unsafe { question(clock, &mut time) })?;
    Ok(time.tv_sec * NANOSECONDS + time.tv_nsec)
}

fn local_time(second: i64) -> libc::tm {
    // SAFETY: zeroes are a valid `tm`, and both pointers are to locals.
    unsafe {
        let mut time = mem::zeroed();
        libc::localtime_r(&second.clamp(-MAX_ZONE_SECONDS, MAX_ZONE_SECONDS), &mut time);
        time
    }
}
