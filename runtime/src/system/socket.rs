//! Sockets and their addresses. Reading and writing one is a matter for its stream.

use std::ffi::CStr;
use std::os::fd::RawFd;
use std::{mem, ptr};

use libc::{sockaddr, socklen_t};

use super::{Outcome, c_string, checked, push_item, utf8};
use crate::heap::Str;

const FLAGS: i32 = libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;
/// Enough for any address or option.
const ANSWER_BYTES: usize = 256;

export!(
    fn socket_open(family: i32, kind: i32, protocol: i32) -> Outcome {
        // SAFETY: `socket` takes only numbers.
        checked(unsafe { libc::socket(family, kind | FLAGS, protocol) })
    }

    fn socket_pair(family: i32, kind: i32, protocol: i32) -> Outcome {
        let mut pair = [0; 2];
        // SAFETY: there is room for two descriptors.
        checked(unsafe { libc::socketpair(family, kind | FLAGS, protocol, pair.as_mut_ptr()) })?;
        Ok(i64::from(pair[0]) << 31 | i64::from(pair[1]))
    }

    fn socket_bind(socket: RawFd, address: Str) -> Outcome {
        // SAFETY: the pointer and size are a string's.
        checked(unsafe { libc::bind(socket, address.data().cast(), size(address)) })
    }

    fn socket_listen(socket: RawFd, backlog: i32) -> Outcome {
        // SAFETY: `listen` takes only numbers.
        checked(unsafe { libc::listen(socket, backlog) })
    }

    fn socket_connect(socket: RawFd, address: Str) -> Outcome {
        // SAFETY: the pointer and size are a string's.
        checked(unsafe { libc::connect(socket, address.data().cast(), size(address)) })
    }

    fn socket_accept(socket: RawFd, peer: Str) -> Outcome {
        // SAFETY: `answer` gives a buffer and its size.
        answer(peer, |buffer, size| unsafe { libc::accept4(socket, buffer, size, FLAGS) }.into())
    }

    fn socket_shut_down(socket: RawFd, directions: i32) -> Outcome {
        // SAFETY: `shutdown` takes only numbers.
        checked(unsafe { libc::shutdown(socket, directions) })
    }

    fn socket_address(socket: RawFd, is_peers: bool, into: Str) -> Outcome {
        let ask = if is_peers { libc::getpeername } else { libc::getsockname };
        // SAFETY: `answer` gives a buffer and its size.
        answer(into, |buffer, size| unsafe { ask(socket, buffer, size) }.into())
    }

    fn socket_option(socket: RawFd, level: i32, name: i32, into: Str) -> Outcome {
        // SAFETY: `answer` gives a buffer and its size.
        answer(into, |buffer, size| unsafe { libc::getsockopt(socket, level, name, buffer.cast(), size) }.into())
    }

    fn socket_set_option(socket: RawFd, level: i32, name: i32, value: Str) -> Outcome {
        // SAFETY: the pointer and size are a string's.
        checked(unsafe { libc::setsockopt(socket, level, name, value.data().cast(), size(value)) })
    }

    fn socket_send(socket: RawFd, bytes: Str, flags: i32, address: Str) -> Outcome {
        let to = if address.is_empty() { ptr::null_mut() } else { address.data() };
        // SAFETY: each pointer and size are a string's.
        checked(
            unsafe { libc::sendto(socket, bytes.data().cast(), bytes.len(), flags, to.cast(), size(address)) } as i64
        )
    }

    fn socket_receive(socket: RawFd, limit: usize, flags: i32, sender: Str, into: Str) -> Outcome {
        into.resize(limit, 0);
        let bytes = into.bytes_mut().as_mut_ptr().cast();
        // SAFETY: the string has that many bytes, and `answer` gives a buffer and its size.
        let outcome =
            answer(sender, |from, size| unsafe { libc::recvfrom(socket, bytes, limit, flags, from, size) } as i64);
        into.resize(outcome.as_ref().map_or(0, |&count| limit.min(count as usize)), 0);
        outcome
    }

    fn address_resolve(host: Str, service: Str, family: i32, kind: i32, protocol: i32, flags: i32, into: Str) -> i32 {
        let names = [host, service].map(c_string);
        let [host, service] = names.each_ref().map(|name| if name.is_empty() { ptr::null() } else { name.as_ptr() });
        // SAFETY: zeroes are a valid `addrinfo`, the names are C strings, and the list is read before it is freed.
        unsafe {
            let mut hints: libc::addrinfo = mem::zeroed();
            (hints.ai_family, hints.ai_socktype, hints.ai_protocol, hints.ai_flags) = (family, kind, protocol, flags);
            let mut list = ptr::null_mut();
            let error = libc::getaddrinfo(host, service, &hints, &mut list);
            if error != 0 {
                return error;
            }
            for entry in std::iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref()) {
                let header = [entry.ai_family, entry.ai_socktype, entry.ai_protocol, entry.ai_addrlen as i32];
                into.append(bytemuck::bytes_of(&header));
                into.append(std::slice::from_raw_parts(entry.ai_addr.cast(), entry.ai_addrlen as usize));
            }
            libc::freeaddrinfo(list);
        }
        0
    }

    fn address_names(address: Str, flags: i32, into: Str) -> i32 {
        const ROOM: socklen_t = libc::NI_MAXHOST;
        let mut names = [[0_u8; ROOM as usize]; 2];
        let [host, service] = names.each_mut().map(|name| name.as_mut_ptr().cast());
        // SAFETY: each pointer comes with its size.
        let error =
            unsafe { libc::getnameinfo(address.data().cast(), size(address), host, ROOM, service, ROOM, flags) };
        names
            .iter()
            .flat_map(|name| CStr::from_bytes_until_nul(name))
            .for_each(|name| push_item(into, name.to_bytes()));
        error
    }

    fn address_error_text(error: i32) -> Str {
        // SAFETY: it gives a static C string for any number.
        utf8(unsafe { CStr::from_ptr(libc::gai_strerror(error)) }.to_bytes())
    }
);

fn size(string: Str) -> socklen_t {
    string.len() as socklen_t
}

/// Makes a call that fills a buffer and sets its size, and appends what it gave.
fn answer(into: Str, call: impl FnOnce(*mut sockaddr, *mut socklen_t) -> i64) -> Outcome {
    let (mut buffer, mut size) = ([0_u8; ANSWER_BYTES], ANSWER_BYTES as socklen_t);
    let result = checked(call(buffer.as_mut_ptr().cast(), &mut size))?;
    into.append(&buffer[..ANSWER_BYTES.min(size as usize)]);
    Ok(result)
}
