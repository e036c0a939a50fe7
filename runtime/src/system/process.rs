//! This process's identity, and its children.

use std::ffi::OsStr;
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::{io, mem, ptr};

use super::{Outcome, checked, items, os_str, streams, traps};
use crate::export::Native;
use crate::heap::Str;
use crate::numbers::Integer;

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

    #[expect(clippy::too_many_arguments)]
    fn process_spawn(
        arguments: Str,
        changes: Str,
        directory: Str,
        input: RawFd,
        output: RawFd,
        errors: RawFd,
        group: i32,
        replace: bool,
    ) -> Outcome {
        let mut command = command(arguments, changes, directory, [input, output, errors])?;
        if group >= 0 {
            command.process_group(group);
        }
        streams::flush_all();
        if replace { Err(command.exec()) } else { Ok(command.spawn()?.id().into()) }
    }

    fn process_fork() -> Outcome {
        streams::flush_all();
        // SAFETY: there is only one thread, so the child's memory is consistent.
        checked(unsafe { libc::fork() })
    }

    fn process_group(id: i32) -> Outcome {
        // SAFETY: `getpgid` takes only a number.
        checked(unsafe { libc::getpgid(id) })
    }

    fn process_set_group(id: i32, group: i32) -> Outcome {
        // SAFETY: `setpgid` takes only numbers.
        checked(unsafe { libc::setpgid(id, group) })
    }

    fn process_session(id: i32) -> Outcome {
        // SAFETY: `getsid` takes only a number.
        checked(unsafe { libc::getsid(id) })
    }

    fn process_start_session() -> Outcome {
        // SAFETY: `setsid` has no preconditions.
        checked(unsafe { libc::setsid() })
    }

    fn process_other_group(index: usize) -> i64 {
        // SAFETY: the first call only counts, and the second is told how much room there is.
        let groups = unsafe {
            let mut groups = vec![0; libc::getgroups(0, ptr::null_mut()).max(0) as usize];
            libc::getgroups(groups.len() as i32, groups.as_mut_ptr());
            groups
        };
        groups.get(index).map_or(-1, |&group| group.into())
    }

    fn process_limit(resource: u32, hard: bool) -> Integer {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a local.
        match checked(unsafe { libc::getrlimit(resource, &mut limit) }) {
            Ok(_) => i128::from(if hard { limit.rlim_max } else { limit.rlim_cur }).into(),
            failure => i128::from(failure.into_raw()).into(),
        }
    }

    fn process_set_limit(resource: u32, soft: Integer, hard: Integer) -> Outcome {
        let limit = libc::rlimit { rlim_cur: soft.low_bits(), rlim_max: hard.low_bits() };
        // SAFETY: the pointer is to a local.
        checked(unsafe { libc::setrlimit(resource, &limit) })
    }

    fn process_time(of_children: bool, in_kernel: bool) -> i64 {
        // SAFETY: zeroes are a valid `rusage`, and the pointer is to a local.
        let usage = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            libc::getrusage(if of_children { libc::RUSAGE_CHILDREN } else { libc::RUSAGE_SELF }, &mut usage);
            usage
        };
        let time = if in_kernel { usage.ru_stime } else { usage.ru_utime };
        time.tv_sec * 1_000_000 + time.tv_usec
    }

    fn process_wait(id: i32, flags: i32) -> Outcome {
        let (mut status, tried) = (0, if super::sharing::is_shared() { flags | libc::WNOHANG } else { flags });
        // SAFETY: the pointer is to a local.
        let child = traps::attended(|| checked(unsafe { libc::waitpid(id, &mut status, tried) }))?;
        if child == 0 && tried != flags {
            return super::sharing::retry_soon();
        }
        Ok(child << 16 | i64::from(status & 0xffff))
    }

    fn process_signal(id: i32, signal: i32) -> Outcome {
        // SAFETY: `kill` takes only numbers.
        traps::attended(|| checked(unsafe { libc::kill(id, signal) }))
    }
);

fn command(arguments: Str, changes: Str, directory: Str, streams: [RawFd; 3]) -> io::Result<Command> {
    let [input, output, errors] = streams.map(shared);
    let mut arguments = items(arguments).map(OsStr::from_bytes);
    let mut command = Command::new(arguments.next().unwrap_or_default());
    command.arg0(arguments.next().unwrap_or_default());
    command.args(arguments).stdin(input?).stdout(output?).stderr(errors?);
    for change in items(changes) {
        match memchr::memchr(b'=', change) {
            Some(equals) => command.env(OsStr::from_bytes(&change[..equals]), OsStr::from_bytes(&change[equals + 1..])),
            None => command.env_remove(OsStr::from_bytes(change)),
        };
    }
    if !directory.is_empty() {
        command.current_dir(os_str(directory));
    }
    Ok(command)
}

fn shared(descriptor: RawFd) -> io::Result<Stdio> {
    // SAFETY: the prelude passes only descriptors that it holds open.
    Ok(unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned()?.into())
}
