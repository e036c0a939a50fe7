//! The process, its files and its stack.

mod backtrace;
mod clock;
mod environment;
mod file;
mod gc;
mod glob;
mod machine;
mod path;
mod process;
mod program;
mod sharing;
mod signal;
mod socket;
mod stacks;
mod status;
mod stream;
mod streams;
mod terminal;
mod time_format;
mod traps;

use std::ffi::{CString, OsStr};
use std::io;
use std::os::unix::ffi::OsStrExt;

use abi::object::encoding;

use crate::export::Native;
use crate::heap::Str;
pub use program::{image, out_of_memory, rows, text};

/// What a primitive that can fail gives: a number that is not negative, or minus `errno`.
type Outcome = io::Result<i64>;

impl Native for Outcome {
    type Raw = i64;

    unsafe fn from_raw(raw: i64) -> Outcome {
        if raw < 0 { Err(io::Error::from_raw_os_error(-raw as i32)) } else { Ok(raw) }
    }

    fn into_raw(self) -> i64 {
        self.unwrap_or_else(|error| -i64::from(error.raw_os_error().unwrap_or(libc::EINVAL)))
    }
}

/// The outcome of a C function that gives -1 and sets `errno` on failure.
fn checked(result: impl Into<i64>) -> Outcome {
    let result = result.into();
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

fn done(result: io::Result<()>) -> Outcome {
    result.map(|()| 0)
}

fn os_str<'a>(string: Str) -> &'a OsStr {
    OsStr::from_bytes(string.bytes())
}

fn c_string(string: Str) -> CString {
    CString::new(string.bytes()).expect("the prelude rejects NULs")
}

fn utf8(bytes: &[u8]) -> Str {
    Str::new(bytes, encoding::UTF_8)
}

/// The items of a list, each of which ends in a NUL.
fn items<'a>(list: Str) -> impl Iterator<Item = &'a [u8]> {
    list.bytes().split_inclusive(|&byte| byte == 0).map(|item| &item[..item.len() - 1])
}

fn push_item(list: Str, item: &[u8]) {
    list.append(item);
    list.append(b"\0");
}
