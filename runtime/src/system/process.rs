//! This process's identity, and its children.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};

use super::{Outcome, checked, items, os_str, streams};
use crate::heap::Str;

export!(
    fn process_id(which: usize) -> i64 {
        // SAFETY: these calls have no preconditions.
        unsafe {
            match which {
                0 => libc::getpid().into(),
                1 => libc::getppid().into(),
                2 => libc::getuid().into(),
                3 => libc::geteuid().into(),
                4 => libc::getgid().into(),
                _ => libc::getegid().into(),
            }
        }
    }

    fn process_spawn(
        arguments: Str,
        changes: Str,
        directory: Str,
        input: RawFd,
        output: RawFd,
        errors: RawFd,
    ) -> Outcome {
        let mut arguments = items(arguments).map(OsStr::from_bytes);
        let mut command = Command::new(arguments.next().unwrap_or_default());
        command.args(arguments).stdin(shared(input)?).stdout(shared(output)?).stderr(shared(errors)?);
        for change in items(changes) {
            match memchr::memchr(b'=', change) {
                Some(equals) => {
                    command.env(OsStr::from_bytes(&change[..equals]), OsStr::from_bytes(&change[equals + 1..]))
                }
                None => command.env_remove(OsStr::from_bytes(change)),
            };
        }
        if !directory.is_empty() {
            command.current_dir(os_str(directory));
        }
        streams::flush_all();
        Ok(command.spawn()?.id().into())
    }

    fn process_wait(id: i32, flags: i32) -> Outcome {
        let mut status = 0;
        // SAFETY: the pointer is to a local.
        let child = checked(unsafe { libc::waitpid(id, &mut status, flags) })?;
        Ok(child << 16 | i64::from(status & 0xffff))
    }

    fn process_signal(id: i32, signal: i32) -> Outcome {
        // SAFETY: `kill` takes only numbers.
        checked(unsafe { libc::kill(id, signal) })
    }
);

fn shared(descriptor: RawFd) -> io::Result<Stdio> {
    // SAFETY: the prelude passes only descriptors that it holds open.
    Ok(unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned()?.into())
}
