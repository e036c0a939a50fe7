//! Files and directories, by path.

use std::ffi::CStr;
use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, chown, lchown, symlink};
use std::path::PathBuf;
use std::ptr::NonNull;
use std::{env, io};

use super::clock::timespec;
use super::{Outcome, c_string, checked, done, os_str, push_item, status};
use crate::heap::Str;
use crate::numbers::Integer;

export!(
    fn file_open(path: Str, flags: i32, mode: u32) -> Outcome {
        let path = c_string(path);
        // SAFETY: the path is a C string.
        let open = || checked(unsafe { libc::open(path.as_ptr(), flags | libc::O_CLOEXEC, mode) });
        open().or_else(|error| {
            // CRuby's collector closes the files that a program forgets. Ours does not, so allow more.
            if error.raw_os_error() == Some(libc::EMFILE) && raise_descriptor_limit().is_ok() {
                open()
            } else {
                Err(error)
            }
        })
    }

    fn file_status(path: Str, follow: bool, into: Str) -> Outcome {
        status::append(if follow { fs::metadata(os_str(path)) } else { fs::symlink_metadata(os_str(path)) }, into)
    }

    fn file_is_accessible(path: Str, mode: i32, effective: bool) -> bool {
        let flags = if effective { libc::AT_EACCESS } else { 0 };
        // SAFETY: the path is a C string.
        unsafe { libc::faccessat(libc::AT_FDCWD, c_string(path).as_ptr(), mode, flags) == 0 }
    }

    fn file_remove(path: Str) -> Outcome {
        done(fs::remove_file(os_str(path)))
    }

    fn file_rename(from: Str, to: Str) -> Outcome {
        done(fs::rename(os_str(from), os_str(to)))
    }

    fn file_link(original: Str, link: Str) -> Outcome {
        done(fs::hard_link(os_str(original), os_str(link)))
    }

    fn file_symlink(original: Str, link: Str) -> Outcome {
        done(symlink(os_str(original), os_str(link)))
    }

    fn file_read_link(path: Str, into: Str) -> Outcome {
        append_path(fs::read_link(os_str(path)), into)
    }

    fn file_resolve(path: Str, into: Str) -> Outcome {
        append_path(fs::canonicalize(os_str(path)), into)
    }

    fn file_set_mode(path: Str, mode: u32) -> Outcome {
        done(fs::set_permissions(os_str(path), Permissions::from_mode(mode)))
    }

    fn file_set_owner(path: Str, user: u32, group: u32, follow: bool) -> Outcome {
        let change = if follow { chown } else { lchown };
        done(change(os_str(path), Some(user), Some(group)))
    }

    fn file_make_pipe(path: Str, mode: u32) -> Outcome {
        // SAFETY: the path is a C string.
        checked(unsafe { libc::mkfifo(c_string(path).as_ptr(), mode) })
    }

    fn file_truncate(path: Str, length: i64) -> Outcome {
        // SAFETY: the path is a C string.
        checked(unsafe { libc::truncate(c_string(path).as_ptr(), length) })
    }

    fn file_set_times(path: Str, accessed: Integer, modified: Integer, follow: bool) -> Outcome {
        let times = [accessed, modified].map(|time| timespec(time.as_i128().unwrap_or_default()));
        let flags = if follow { 0 } else { libc::AT_SYMLINK_NOFOLLOW };
        // SAFETY: the path is a C string, and there are two times.
        checked(unsafe { libc::utimensat(libc::AT_FDCWD, c_string(path).as_ptr(), times.as_ptr(), flags) })
    }

    fn file_set_mask(mask: u32) -> u32 {
        // SAFETY: `umask` takes only a number.
        unsafe { libc::umask(mask) }
    }

    fn directory_create(path: Str, mode: u32) -> Outcome {
        done(DirBuilder::new().mode(mode).create(os_str(path)))
    }

    fn directory_remove(path: Str) -> Outcome {
        done(fs::remove_dir(os_str(path)))
    }

    fn directory_enter(path: Str) -> Outcome {
        done(env::set_current_dir(os_str(path)))
    }

    fn directory_current(into: Str) -> Outcome {
        append_path(env::current_dir(), into)
    }

    fn directory_list(path: Str, into: Str) -> Outcome {
        // Rust's own listing leaves out `.` and `..`, which may come anywhere in the order.
        // SAFETY: the path is a C string, each entry is copied before the next is read, and the stream is closed once.
        unsafe {
            let directory = libc::opendir(c_string(path).as_ptr());
            if directory.is_null() {
                return Err(io::Error::last_os_error());
            }
            while let Some(entry) = NonNull::new(libc::readdir(directory)) {
                push_item(into, CStr::from_ptr((&raw const (*entry.as_ptr()).d_name).cast()).to_bytes());
            }
            checked(libc::closedir(directory))
        }
    }

    fn directory_home(user: Str, into: Str) -> bool {
        // SAFETY: the name is a C string, and the entry is copied before anything can overwrite it.
        unsafe {
            let entry =
                if user.is_empty() { libc::getpwuid(libc::getuid()) } else { libc::getpwnam(c_string(user).as_ptr()) };
            entry.as_ref().map(|entry| into.append(CStr::from_ptr(entry.pw_dir).to_bytes())).is_some()
        }
    }
);

fn append_path(path: io::Result<PathBuf>, into: Str) -> Outcome {
    into.append(path?.as_os_str().as_bytes());
    Ok(0)
}

fn raise_descriptor_limit() -> Outcome {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls are given a valid `rlimit`.
    unsafe {
        checked(libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit))?;
        checked(libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: limit.rlim_max, ..limit }))
    }
}
