//! The table of streams by descriptor, and the primitives on them.

use std::cell::RefCell;
use std::fs::Permissions;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{IntoRawFd, RawFd};
use std::os::unix::fs::{FileExt, PermissionsExt, fchown};

use libc::{STDERR_FILENO, STDIN_FILENO, STDOUT_FILENO};

use super::stream::{Stream, request, write_all};
use super::{Outcome, checked, done, sharing, signal, status, traps};
use crate::heap::Str;

thread_local! {
    // Without a destructor the first use registers nothing, so a signal handler may be the first.
    static STREAMS: RefCell<ManuallyDrop<Vec<Stream>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

export!(
    fn stream_write(descriptor: RawFd, string: Str) -> Outcome {
        write(descriptor, string.bytes(), b"")
    }

    fn stream_write_line(descriptor: RawFd, string: Str) -> Outcome {
        write(descriptor, string.bytes(), if string.bytes().ends_with(b"\n") { b"" } else { b"\n" })
    }

    fn stream_flush(descriptor: RawFd) -> Outcome {
        done(with_stream(descriptor, Stream::flush))
    }

    fn stream_drain(descriptor: RawFd) -> Outcome {
        done(with_stream(descriptor, Stream::drain))
    }

    fn stream_set_sync(descriptor: RawFd, sync: bool) {
        with_stream(descriptor, |stream| stream.sync = sync || stream.is_terminal());
    }

    fn stream_read(descriptor: RawFd, limit: usize, into: Str) -> Outcome {
        with_input(descriptor, |stream| stream.read(b"", limit, into))
    }

    fn stream_read_through(descriptor: RawFd, separator: Str, limit: usize, into: Str) -> Outcome {
        with_input(descriptor, |stream| stream.read(separator.bytes(), limit, into))
    }

    fn stream_fill(descriptor: RawFd) -> Outcome {
        with_input(descriptor, |stream| stream.fill().map(<[u8]>::len))
    }

    fn stream_buffered(descriptor: RawFd) -> usize {
        with_stream(descriptor, |stream| stream.buffered().len())
    }

    fn stream_read_once(descriptor: RawFd, limit: usize, waits: bool, into: Str) -> Outcome {
        with_input(descriptor, |stream| stream.read_once(limit, waits, into))
    }

    fn stream_write_once(descriptor: RawFd, string: Str) -> Outcome {
        with_settled(descriptor, |stream| Ok(stream.file().write(string.bytes())? as i64))
    }

    fn stream_read_at(descriptor: RawFd, limit: usize, offset: i64, into: Str) -> Outcome {
        into.resize(limit, 0);
        let result = with_stream(descriptor, |stream| {
            stream.flush()?;
            stream.file().read_at(into.bytes_mut(), offset as u64)
        });
        into.resize(*result.as_ref().unwrap_or(&0), 0);
        Ok(result? as i64)
    }

    fn stream_write_at(descriptor: RawFd, string: Str, offset: i64) -> Outcome {
        with_settled(descriptor, |stream| Ok(stream.file().write_at(string.bytes(), offset as u64)? as i64))
    }

    fn stream_wait(wanted: Str, nanoseconds: i64, into: Str) -> Outcome {
        let entries = wanted.bytes().as_chunks::<8>().0.iter().map(|&entry| i64::from_ne_bytes(entry));
        let mut requests: Vec<_> = entries.map(|entry| request((entry >> 3) as RawFd, (entry & 7) as i16)).collect();
        let is_buffered = |request: &libc::pollfd| {
            request.events & libc::POLLIN != 0 && with_stream(request.fd, |stream| !stream.buffered().is_empty())
        };
        let limit = if requests.iter().any(is_buffered) { 0 } else { nanoseconds };
        show_output();
        traps::wait(&mut requests, (limit >= 0).then_some(limit))?;
        for request in &requests {
            // An end or an error lets a read or a write go ahead, but is not urgent data.
            let counted = if request.events == libc::POLLPRI { libc::POLLPRI } else { !0 };
            into.append(&[u8::from(request.revents & counted != 0 || is_buffered(request))]);
        }
        Ok(0)
    }

    fn stream_peek(descriptor: RawFd) -> u8 {
        with_stream(descriptor, |stream| stream.buffered()[0])
    }

    fn stream_take(descriptor: RawFd, bound: u32) -> i64 {
        with_stream(descriptor, |stream| stream.take_byte(bound).map_or(-1, i64::from))
    }

    fn stream_unread(descriptor: RawFd, string: Str) {
        with_stream(descriptor, |stream| stream.unread(string.bytes()));
    }

    fn stream_seek(descriptor: RawFd, offset: i64, origin: i32) -> Outcome {
        with_stream(descriptor, |stream| stream.seek(offset, origin))
    }

    fn stream_position(descriptor: RawFd) -> Outcome {
        with_stream(descriptor, Stream::position)
    }

    fn stream_close(descriptor: RawFd) -> Outcome {
        let flushed = with_stream(descriptor, |stream| std::mem::replace(stream, Stream::new(descriptor)).flush());
        // The standard descriptors stay open, or the next file would take their place.
        if descriptor > STDERR_FILENO {
            // SAFETY: the prelude owns the descriptor, and forgets it.
            checked(unsafe { libc::close(descriptor) })?;
        }
        done(flushed)
    }

    fn stream_is_terminal(descriptor: RawFd) -> bool {
        with_stream(descriptor, Stream::is_terminal)
    }

    fn stream_control(descriptor: RawFd, command: i32, argument: i64) -> Outcome {
        // SAFETY: the prelude passes only commands that take a number.
        checked(unsafe { libc::fcntl(descriptor, command, argument) })
    }

    fn stream_duplicate(descriptor: RawFd) -> Outcome {
        with_settled(descriptor, |stream| Ok(stream.file().try_clone()?.into_raw_fd().into()))
    }

    fn stream_redirect(descriptor: RawFd, target: RawFd) -> Outcome {
        with_settled(target, |_| Ok(0))?;
        with_settled(descriptor, |stream| {
            *stream = Stream::new(descriptor);
            let flags = if descriptor > STDERR_FILENO { libc::O_CLOEXEC } else { 0 };
            // SAFETY: the prelude owns both descriptors.
            checked(unsafe { libc::dup3(target, descriptor, flags) })
        })
    }

    fn stream_pipe() -> Outcome {
        let (reader, writer) = io::pipe()?;
        Ok(i64::from(reader.into_raw_fd()) << 31 | i64::from(writer.into_raw_fd()))
    }

    fn stream_truncate(descriptor: RawFd, length: i64) -> Outcome {
        with_settled(descriptor, |stream| done(stream.file().set_len(length as u64)))
    }

    fn stream_lock(descriptor: RawFd, operation: i32) -> Outcome {
        let tried = if sharing::is_shared() { operation | libc::LOCK_NB } else { operation };
        // SAFETY: `flock` takes only numbers.
        match with_settled(descriptor, |_| checked(unsafe { libc::flock(descriptor, tried) })) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock && tried != operation => sharing::retry_soon(),
            outcome => outcome,
        }
    }

    fn stream_commit(descriptor: RawFd) -> Outcome {
        with_settled(descriptor, |stream| done(stream.file().sync_all()))
    }

    fn stream_set_mode(descriptor: RawFd, mode: u32) -> Outcome {
        with_stream(descriptor, |stream| done(stream.file().set_permissions(Permissions::from_mode(mode))))
    }

    fn stream_set_owner(descriptor: RawFd, user: u32, group: u32) -> Outcome {
        with_stream(descriptor, |stream| done(fchown(&*stream.file(), Some(user), Some(group))))
    }

    fn stream_status(descriptor: RawFd, into: Str) -> Outcome {
        status::append(with_stream(descriptor, |stream| stream.file().metadata()), into)
    }
);

/// Writes what every stream holds, as far as that is possible.
pub(super) fn flush_all() {
    // The table is in use only if the runtime has failed in the middle of an operation.
    signal::deferred(|| {
        STREAMS.with(|streams| _ = streams.try_borrow_mut().map(|mut streams| flush_each(&mut streams)))
    });
}

/// Flushes standard output at a time when CRuby would not, and so could not raise.
pub(super) fn show_output() {
    with_stream(STDOUT_FILENO, Stream::try_flush);
}

/// Prints a message of the runtime's own, after the program's output.
pub(super) fn report(message: &[u8]) {
    flush_all();
    _ = write_all(STDERR_FILENO, message);
}

fn flush_each(streams: &mut [Stream]) {
    streams.iter_mut().for_each(Stream::try_flush);
}

#[inline]
fn write(descriptor: RawFd, bytes: &[u8], ending: &[u8]) -> Outcome {
    if descriptor == STDERR_FILENO {
        // The two often share a destination, and must arrive in order.
        show_output();
    }
    done(with_stream(descriptor, |stream| stream.write(bytes, ending)))
}

/// Whoever supplies the input may be waiting for a prompt.
fn with_input(descriptor: RawFd, action: impl FnOnce(&mut Stream) -> io::Result<usize>) -> Outcome {
    let may_wait =
        |stream: &mut Stream| stream.buffered().is_empty() && (descriptor == STDIN_FILENO || stream.is_terminal());
    if with_stream(descriptor, may_wait) {
        show_output();
    }
    with_stream(descriptor, action).map(|count| count as i64)
}

/// First brings the descriptor up to date with what the program has read and written.
fn with_settled(descriptor: RawFd, action: impl FnOnce(&mut Stream) -> Outcome) -> Outcome {
    with_stream(descriptor, |stream| {
        stream.flush()?;
        _ = stream.seek(0, libc::SEEK_CUR);
        action(stream)
    })
}

#[inline]
fn with_stream<T>(descriptor: RawFd, action: impl FnOnce(&mut Stream) -> T) -> T {
    signal::deferred(|| {
        STREAMS.with_borrow_mut(|streams| {
            let known = streams.len() as RawFd;
            if descriptor >= known {
                streams.extend((known..=descriptor).map(Stream::new));
            }
            action(&mut streams[descriptor as usize])
        })
    })
}
