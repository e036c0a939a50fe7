//! Environment variables, and the system's words for its errors.

use std::env;
use std::ffi::CStr;
use std::os::unix::ffi::OsStrExt;

use abi::object::encoding;

use super::{Outcome, c_string, checked, clock, os_str, push_item, utf8};
use crate::heap::Str;

export!(
    fn environment_get(name: Str, into: Str) -> bool {
        env::var_os(os_str(name)).map(|value| into.append(value.as_bytes())).is_some()
    }

    fn environment_set(name: Str, value: Str) -> Outcome {
        // SAFETY: both are C strings, and there is no other thread to be reading the environment.
        let outcome = checked(unsafe { libc::setenv(c_string(name).as_ptr(), c_string(value).as_ptr(), 1) });
        note_change(name);
        outcome
    }

    fn environment_remove(name: Str) {
        // SAFETY: as for `environment_set`.
        unsafe { libc::unsetenv(c_string(name).as_ptr()) };
        note_change(name);
    }

    fn environment_names() -> Str {
        let list = utf8(b"");
        env::vars_os().for_each(|(name, _)| push_item(list, name.as_bytes()));
        list
    }

    fn errno_text(errno: i32) -> Str {
        // SAFETY: `strerror` gives a C string, which is copied before the next call.
        Str::new(unsafe { CStr::from_ptr(libc::strerror(errno)) }.to_bytes(), encoding::US_ASCII)
    }
);

fn note_change(name: Str) {
    if name.bytes() == b"TZ" {
        clock::reload_zone();
    }
}
