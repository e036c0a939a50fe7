//! The machine's users, groups, names and processors.

use std::ffi::{CStr, c_char};
use std::mem;

use super::{c_string, push_item, utf8};
use crate::heap::Str;

export!(
    fn machine_user(name: Str, id: u32) -> Str {
        let list = utf8(b"");
        // SAFETY: the name is a C string, and the entry's strings are copied before anything can overwrite them.
        unsafe {
            let entry = if name.is_empty() { libc::getpwuid(id) } else { libc::getpwnam(c_string(name).as_ptr()) };
            if let Some(user) = entry.as_ref() {
                push_numbers(list, &[user.pw_uid, user.pw_gid]);
                push_texts(list, [user.pw_name, user.pw_passwd, user.pw_gecos, user.pw_dir, user.pw_shell]);
            }
        }
        list
    }

    fn machine_group(name: Str, id: u32) -> Str {
        let list = utf8(b"");
        // SAFETY: as for a user, and the members end in a null.
        unsafe {
            let entry = if name.is_empty() { libc::getgrgid(id) } else { libc::getgrnam(c_string(name).as_ptr()) };
            if let Some(group) = entry.as_ref() {
                push_numbers(list, &[group.gr_gid]);
                push_texts(list, [group.gr_name, group.gr_passwd]);
                push_texts(list, (0..).map(|index| *group.gr_mem.add(index)).take_while(|member| !member.is_null()));
            }
        }
        list
    }

    fn machine_login() -> Str {
        let list = utf8(b"");
        // SAFETY: it gives a C string or null.
        unsafe { push_texts(list, [libc::getlogin()]) };
        list
    }

    fn machine_names() -> Str {
        let list = utf8(b"");
        // SAFETY: zeroes are a valid `utsname`, whose fields are C strings.
        unsafe {
            let mut names: libc::utsname = mem::zeroed();
            libc::uname(&mut names);
            let mut fields = [names.sysname, names.nodename, names.release, names.version, names.machine];
            push_texts(list, fields.iter_mut().map(|field| field.as_mut_ptr()));
        }
        list
    }

    fn machine_processors() -> i64 {
        // SAFETY: zeroes are a valid set, and the size is its own.
        unsafe {
            let mut allowed: libc::cpu_set_t = mem::zeroed();
            match libc::sched_getaffinity(0, size_of_val(&allowed), &mut allowed) {
                0 => libc::CPU_COUNT(&allowed).into(),
                _ => libc::sysconf(libc::_SC_NPROCESSORS_ONLN),
            }
        }
    }
);

fn push_numbers(list: Str, numbers: &[u32]) {
    numbers.iter().for_each(|&number| push_item(list, itoa::Buffer::new().format(number).as_bytes()));
}

/// # Safety
/// Each must be a C string, or null for an empty one.
unsafe fn push_texts(list: Str, texts: impl IntoIterator<Item = *mut c_char>) {
    for text in texts {
        // SAFETY: the caller has promised it.
        push_item(list, if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } }.to_bytes());
    }
}
