//! A file descriptor with a buffer in each direction.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, RawFd};

use memchr::{memchr, memmem};

use super::{Outcome, checked, sharing, signal, traps};
use crate::heap::Str;

const BUFFER_BYTES: usize = 32 << 10;
/// The size of CRuby's buffer. Ours starts no larger, so that a file that cannot be written fails as early.
const FIRST_OUTPUT_BYTES: usize = 8 << 10;

pub(super) struct Stream {
    descriptor: RawFd,
    pub(super) sync: bool,
    output: Vec<u8>,
    input: Vec<u8>,
    /// How much of `input` the program has read.
    consumed: usize,
    is_terminal: Option<bool>,
    /// Whether a flush has left output that had no room.
    is_backlogged: bool,
}

impl Stream {
    pub(super) fn new(descriptor: RawFd) -> Stream {
        Stream {
            descriptor,
            sync: descriptor == libc::STDERR_FILENO,
            output: Vec::new(),
            input: Vec::new(),
            consumed: 0,
            is_terminal: None,
            is_backlogged: false,
        }
    }

    /// Writes the two pieces as one.
    #[inline]
    pub(super) fn write(&mut self, bytes: &[u8], ending: &[u8]) -> io::Result<()> {
        if !self.input.is_empty() || bytes.len() + ending.len() > self.output.capacity() - self.output.len() {
            self.prepare_to_write()?;
        }
        if bytes.len() < self.output.capacity() || self.may_need_another_thread() {
            self.output.extend_from_slice(bytes);
        } else {
            write_all(self.descriptor, bytes)?;
        }
        self.output.extend_from_slice(ending);
        if self.sync { self.flush() } else { Ok(()) }
    }

    /// Drops the output if it cannot be written, so that the error is reported once.
    pub(super) fn flush(&mut self) -> io::Result<()> {
        let mut rest = &self.output[..];
        let result = if !rest.is_empty() && self.may_need_another_thread() {
            write_while_ready(self.descriptor, &mut rest)
        } else {
            write_from(self.descriptor, &mut rest)
        };
        self.output.drain(..self.output.len() - if result.is_ok() { rest.len() } else { 0 });
        self.is_backlogged = !self.output.is_empty();
        result
    }

    /// Finishes the last flush.
    pub(super) fn drain(&mut self) -> io::Result<()> {
        while self.is_backlogged {
            traps::wait(&mut [request(self.descriptor, libc::POLLOUT)], None)?;
            self.flush()?;
        }
        Ok(())
    }

    /// Whether it is a pipe or a socket, which one of the program's own threads may have to make room in.
    fn may_need_another_thread(&self) -> bool {
        sharing::is_shared()
            && self.descriptor > libc::STDERR_FILENO
            && self.seek_descriptor(0, libc::SEEK_CUR).is_err()
    }

    /// Writes what it can, and leaves the rest for a flush that can report the error.
    pub(super) fn try_flush(&mut self) {
        let mut rest = &self.output[..];
        _ = write_from(self.descriptor, &mut rest);
        self.output.drain(..self.output.len() - rest.len());
    }

    /// The input that can be read without waiting.
    pub(super) fn buffered(&self) -> &[u8] {
        &self.input[self.consumed..]
    }

    /// Waits until there is some input, which is empty only at the end.
    pub(super) fn fill(&mut self) -> io::Result<&[u8]> {
        if self.buffered().is_empty() {
            self.flush()?;
            self.discard_input();
            self.input.reserve(BUFFER_BYTES);
            let buffer = self.input.as_mut_ptr();
            // SAFETY: the buffer has that much room, and as much of it as is reported has been filled.
            unsafe { self.receive(buffer, BUFFER_BYTES).map(|count| self.input.set_len(count))? };
        }
        Ok(self.buffered())
    }

    /// Appends to `into` until it has `limit` bytes or, unless that is empty, ends in `separator`. Gives its length.
    pub(super) fn read(&mut self, separator: &[u8], limit: usize, into: Str) -> io::Result<usize> {
        let mut count = into.len();
        while count < limit {
            if separator.is_empty() && count >= BUFFER_BYTES && self.buffered().is_empty() {
                return self.read_in_bulk(limit, into);
            }
            let input = self.fill()?;
            let input = &input[..input.len().min(limit - count)];
            let end = end_of_separator(into.bytes(), input, separator);
            let taken = end.unwrap_or(input.len());
            into.append(&input[..taken]);
            self.consumed += taken;
            count += taken;
            if end.is_some() || taken == 0 {
                break;
            }
        }
        Ok(count)
    }

    /// Appends up to `limit` bytes without reading ahead. Fails with `EAGAIN` rather than wait, unless `waits`.
    pub(super) fn read_once(&mut self, limit: usize, waits: bool, into: Str) -> io::Result<usize> {
        if !self.buffered().is_empty() {
            return self.read(b"", limit.min(self.buffered().len()), into);
        }
        self.flush()?;
        if waits {
            self.wait_for_input()?;
        }
        into.resize(limit, 0);
        let result = self.file().read(into.bytes_mut());
        into.resize(*result.as_ref().unwrap_or(&0), 0);
        result
    }

    /// The next byte, if it has been read ahead and is below `bound`.
    #[inline]
    pub(super) fn take_byte(&mut self, bound: u32) -> Option<u8> {
        let byte = self.buffered().first().copied().filter(|&byte| u32::from(byte) < bound)?;
        self.consumed += 1;
        Some(byte)
    }

    pub(super) fn unread(&mut self, bytes: &[u8]) {
        if let Some(start) = self.consumed.checked_sub(bytes.len()) {
            self.input[start..self.consumed].copy_from_slice(bytes);
            self.consumed = start;
        } else {
            self.input.splice(..self.consumed, bytes.iter().copied());
            self.consumed = 0;
        }
    }

    pub(super) fn position(&mut self) -> Outcome {
        self.flush()?;
        Ok((self.seek_descriptor(0, libc::SEEK_CUR)? - self.buffered().len() as i64).max(0))
    }

    pub(super) fn seek(&mut self, offset: i64, origin: i32) -> Outcome {
        self.flush()?;
        let read_ahead = if origin == libc::SEEK_CUR { self.buffered().len() as i64 } else { 0 };
        let position = self.seek_descriptor(offset - read_ahead, origin)?;
        self.discard_input();
        Ok(position)
    }

    fn discard_input(&mut self) {
        self.input.clear();
        self.consumed = 0;
    }

    pub(super) fn is_terminal(&mut self) -> bool {
        let file = self.file();
        *self.is_terminal.get_or_insert_with(|| file.is_terminal())
    }

    /// The descriptor as a `File` that does not close it.
    pub(super) fn file(&self) -> ManuallyDrop<File> {
        // SAFETY: the prelude passes only descriptors that it holds open, and this one is never dropped.
        ManuallyDrop::new(unsafe { File::from_raw_fd(self.descriptor) })
    }

    #[cold]
    fn prepare_to_write(&mut self) -> io::Result<()> {
        if self.output.capacity() == 0 {
            self.sync |= self.is_terminal();
            self.output.reserve_exact(FIRST_OUTPUT_BYTES);
        } else if self.input.is_empty() {
            self.output.reserve_exact(BUFFER_BYTES.saturating_sub(self.output.len()));
        }
        if !self.input.is_empty() {
            // A file is written where the program stopped reading. A terminal cannot seek, and keeps its input.
            _ = self.seek(0, libc::SEEK_CUR);
        }
        self.flush()
    }

    /// Reads straight into the string, which for a file grows only once.
    fn read_in_bulk(&mut self, limit: usize, into: Str) -> io::Result<usize> {
        self.discard_input();
        let size = self.file().metadata().map_or(0, |file| file.len());
        let left = self.seek_descriptor(0, libc::SEEK_CUR).map_or(0, |position| size.saturating_sub(position as u64));
        // One byte more leaves room to find the end.
        into.reserve((left as usize + 1).min(limit - into.len()));
        while into.len() < limit {
            into.reserve(1);
            let room = into.capacity().min(limit) - into.len();
            // SAFETY: the string has that much room, and as much of it as is reported has been filled.
            unsafe {
                match self.receive(into.data().add(into.len()), room)? {
                    0 => break,
                    count => into.set_len(into.len() + count),
                }
            }
        }
        Ok(into.len())
    }

    /// Waits for input, and gives how many bytes came.
    ///
    /// # Safety
    /// There must be `room` writable bytes at `buffer`.
    unsafe fn receive(&self, buffer: *mut u8, room: usize) -> io::Result<usize> {
        self.wait_for_input()?;
        // SAFETY: the caller has promised the room.
        retry(self.descriptor, libc::POLLIN, || unsafe { libc::read(self.descriptor, buffer.cast(), room) })
    }

    /// Unlike the wait inside `read`, this one gives way to the program's signal handlers.
    fn wait_for_input(&self) -> io::Result<()> {
        if !is_ready(self.descriptor, libc::POLLIN) {
            traps::wait(&mut [request(self.descriptor, libc::POLLIN)], None)?;
        }
        Ok(())
    }

    fn seek_descriptor(&self, offset: i64, origin: i32) -> Outcome {
        // SAFETY: `lseek` takes only numbers.
        checked(unsafe { libc::lseek(self.descriptor, offset, origin) })
    }
}

/// Where in `input` the first separator ends. It may begin in the bytes `before`.
fn end_of_separator(before: &[u8], input: &[u8], separator: &[u8]) -> Option<usize> {
    match *separator {
        [] => None,
        [byte] => memchr(byte, input).map(|index| index + 1),
        _ => {
            let straddles =
                |&split: &usize| before.ends_with(&separator[..split]) && input.starts_with(&separator[split..]);
            let straddling = (1..separator.len()).rev().find(straddles).map(|split| separator.len() - split);
            straddling.or_else(|| memmem::find(input, separator).map(|index| index + separator.len()))
        }
    }
}

pub(super) fn write_all(descriptor: RawFd, mut bytes: &[u8]) -> io::Result<()> {
    write_from(descriptor, &mut bytes)
}

/// Leaves in `bytes` what could not be written.
fn write_from(descriptor: RawFd, bytes: &mut &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        // SAFETY: the pointer and length are a slice's.
        *bytes = &bytes[retry(descriptor, libc::POLLOUT, || unsafe {
            libc::write(descriptor, bytes.as_ptr().cast(), bytes.len())
        })?..];
    }
    Ok(())
}

/// Like `write_from`, but never waits. A pipe that is ready has room for `PIPE_BUF` bytes.
fn write_while_ready(descriptor: RawFd, bytes: &mut &[u8]) -> io::Result<()> {
    while !bytes.is_empty() && is_ready(descriptor, libc::POLLOUT) {
        write_all(descriptor, bytes.split_off(..bytes.len().min(libc::PIPE_BUF)).expect("within it"))?;
    }
    Ok(())
}

fn is_ready(descriptor: RawFd, readiness: i16) -> bool {
    // SAFETY: the pointer is to one `pollfd`.
    unsafe { libc::poll(&mut request(descriptor, readiness), 1, 0) > 0 }
}

pub(super) fn request(descriptor: RawFd, readiness: i16) -> libc::pollfd {
    libc::pollfd { fd: descriptor, events: readiness, revents: 0 }
}

/// Repeats a transfer that a harmless signal interrupted, or that found a non-blocking descriptor not ready.
fn retry(descriptor: RawFd, readiness: i16, mut transfer: impl FnMut() -> isize) -> io::Result<usize> {
    while !signal::is_pending() {
        match checked(transfer() as i64) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                // SAFETY: the pointer is to one `pollfd`.
                unsafe { libc::poll(&mut request(descriptor, readiness), 1, -1) };
            }
            result => return result.map(|count| count as usize),
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsRawFd;

    use super::*;
    use crate::system::utf8;

    fn read(stream: &mut Stream, separator: &[u8], limit: usize) -> Vec<u8> {
        let into = utf8(b"");
        assert_eq!(stream.read(separator, limit, into).unwrap(), into.len());
        into.bytes().to_vec()
    }

    #[test]
    fn a_separator_may_straddle_two_fills() {
        let file = tempfile::tempfile().unwrap();
        let mut stream = Stream::new(file.as_raw_fd());
        let first = [&vec![b'x'; BUFFER_BYTES - 2][..], b"<-->"].concat();
        stream.write(&first, b"rest<-").unwrap();
        stream.seek(0, libc::SEEK_SET).unwrap();
        assert!(read(&mut stream, b"<-->", usize::MAX) == first);
        assert_eq!(read(&mut stream, b"<-->", usize::MAX), b"rest<-");
        assert_eq!(read(&mut stream, b"<-->", usize::MAX), b"");
    }

    #[test]
    fn a_long_read_stops_at_its_limit_or_the_end() {
        let file = tempfile::tempfile().unwrap();
        let mut stream = Stream::new(file.as_raw_fd());
        let content: Vec<u8> = (0..5 * BUFFER_BYTES).map(|index| (index % 251) as u8).collect();
        stream.write(&content, b"").unwrap();
        stream.seek(0, libc::SEEK_SET).unwrap();
        let (first, rest) = content.split_at(2 * BUFFER_BYTES + 7);
        assert!(read(&mut stream, b"", first.len()) == first);
        assert!(read(&mut stream, b"", usize::MAX) == rest);
    }

    #[test]
    fn reads_and_writes_share_one_position() {
        let file = tempfile::tempfile().unwrap();
        let mut stream = Stream::new(file.as_raw_fd());
        stream.write(b"one\ntwo", b"\n").unwrap();
        stream.seek(0, libc::SEEK_SET).unwrap();
        assert_eq!(read(&mut stream, b"\n", usize::MAX), b"one\n");
        stream.write(b"T", b"").unwrap();
        assert_eq!(stream.position().unwrap(), 5);
        stream.seek(-2, libc::SEEK_CUR).unwrap();
        stream.unread(b">");
        assert_eq!(read(&mut stream, b"", 4), b">\nTw");
    }
}
