//! Compression, by zlib itself, since no other implementation writes the same bytes as CRuby does.
//!
//! All that zlib allocates for a stream lies after it in the same [`State`], so an abandoned stream is collected.

use std::ffi::{CStr, c_int, c_void};
use std::ptr;

use abi::object::encoding;
use libz_sys as z;

use crate::heap::{Str, WORD};
use crate::state::State;

/// More than zlib's own record of a stream takes.
const RECORD_BYTES: usize = 16 << 10;
const WINDOW_BYTES: usize = 32 << 10;
const STREAM_BYTES: c_int = size_of::<z::z_stream>() as c_int;

struct Stream {
    raw: z::z_stream,
    arena: Arena,
    is_deflater: bool,
    status: c_int,
}

struct Arena {
    start: *mut u8,
    used: usize,
    size: usize,
}

export!(
    fn zlib_checksum(is_crc: bool, sum: u32, text: Str) -> u32 {
        let extend = if is_crc { z::crc32 } else { z::adler32 };
        let pieces = text.bytes().chunks(u32::MAX as usize);
        // SAFETY: the pointer and length are a slice's.
        pieces.fold(sum.into(), |sum, piece| unsafe { extend(sum, piece.as_ptr(), piece.len() as u32) }) as u32
    }

    fn zlib_join_checksums(is_crc: bool, first: u32, second: u32, length: i64) -> u32 {
        let join = if is_crc { z::crc32_combine } else { z::adler32_combine };
        // SAFETY: both take only numbers.
        unsafe { join(first.into(), second.into(), length) as u32 }
    }

    fn zlib_version() -> Str {
        // SAFETY: it gives a static C string.
        Str::new(unsafe { CStr::from_ptr(z::zlibVersion()) }.to_bytes(), encoding::US_ASCII)
    }

    fn zlib_deflater(level: i32, window_bits: i32, memory_level: i32, strategy: i32) -> State<Stream> {
        // The window and its chains, then the hash table and the pending output.
        let mut stream = Stream::new(true, 4 * WINDOW_BYTES + (9 << (memory_level.clamp(1, 9) + 6)) + RECORD_BYTES);
        // SAFETY: the stream has its allocator, and never moves.
        stream.status = unsafe {
            let (raw, version) = (&raw mut stream.raw, z::zlibVersion());
            z::deflateInit2_(raw, level, z::Z_DEFLATED, window_bits, memory_level, strategy, version, STREAM_BYTES)
        };
        stream
    }

    fn zlib_inflater(window_bits: i32) -> State<Stream> {
        let mut stream = Stream::new(false, WINDOW_BYTES + RECORD_BYTES);
        // SAFETY: the stream has its allocator, and never moves.
        stream.status = unsafe { z::inflateInit2_(&mut stream.raw, window_bits, z::zlibVersion(), STREAM_BYTES) };
        stream
    }

    fn zlib_copy(original: State<Stream>) -> State<Stream> {
        let mut original = original;
        let mut copy = Stream::new(true, original.arena.size);
        // zlib gives the copy the original's allocator before it allocates.
        let own = std::mem::replace(&mut original.raw.opaque, copy.raw.opaque);
        // SAFETY: the original is a live deflater, and the copy's arena is as large.
        copy.status = unsafe { z::deflateCopy(&mut copy.raw, &mut original.raw) };
        original.raw.opaque = own;
        copy
    }

    fn zlib_reset(stream: State<Stream>) -> i32 {
        let reset = if stream.is_deflater { z::deflateReset } else { z::inflateReset };
        // SAFETY: the stream is of that kind.
        { stream }.call(|raw| unsafe { reset(raw) })
    }

    fn zlib_set_dictionary(stream: State<Stream>, dictionary: Str) -> i32 {
        let set = if stream.is_deflater { z::deflateSetDictionary } else { z::inflateSetDictionary };
        // SAFETY: the stream is of that kind, and the string has at least that many bytes.
        { stream }.call(|raw| unsafe { set(raw, dictionary.data(), dictionary.len() as u32) })
    }

    fn zlib_step(stream: State<Stream>, input: Str, start: usize, flush: i32, limit: u32, into: Str) -> i32 {
        let step = if stream.is_deflater { z::deflate } else { z::inflate };
        // SAFETY: the stream is of that kind, and `transfer` gives it valid buffers.
        { stream }.transfer(&input.bytes()[start..], limit, into, |raw| unsafe { step(raw, flush) })
    }

    fn zlib_set_level(stream: State<Stream>, level: i32, strategy: i32, limit: u32, into: Str) -> i32 {
        // SAFETY: the stream is a deflater, and `transfer` gives it valid buffers.
        { stream }.transfer(&[], limit, into, |raw| unsafe { z::deflateParams(raw, level, strategy) })
    }

    fn zlib_field(stream: State<Stream>, field: usize) -> i64 {
        let z::z_stream { total_in, total_out, adler, data_type, .. } = stream.raw;
        [stream.status.into(), total_in as i64, total_out as i64, adler as i64, data_type.into()][field]
    }

    fn zlib_message(stream: State<Stream>) -> Str {
        let message = stream.raw.msg;
        // SAFETY: zlib's messages are static C strings.
        let text = if message.is_null() { c"" } else { unsafe { CStr::from_ptr(message) } };
        Str::new(text.to_bytes(), encoding::US_ASCII)
    }
);

impl Stream {
    fn new(is_deflater: bool, size: usize) -> State<Stream> {
        let raw = z::z_stream {
            next_in: ptr::null_mut(),
            avail_in: 0,
            total_in: 0,
            next_out: ptr::null_mut(),
            avail_out: 0,
            total_out: 0,
            msg: ptr::null_mut(),
            state: ptr::null_mut(),
            zalloc: allocate,
            zfree: keep,
            opaque: ptr::null_mut(),
            data_type: 0,
            adler: 0,
            reserved: 0,
        };
        let arena = Arena { start: ptr::null_mut(), used: 0, size };
        let (mut stream, room) = State::with_room(Stream { raw, arena, is_deflater, status: z::Z_OK }, size);
        stream.arena.start = room;
        stream.raw.opaque = (&raw mut stream.arena).cast();
        stream
    }

    fn call(&mut self, function: impl FnOnce(z::z_streamp) -> c_int) -> c_int {
        self.status = function(&mut self.raw);
        self.status
    }

    fn transfer(&mut self, input: &[u8], limit: u32, into: Str, function: impl FnOnce(z::z_streamp) -> c_int) -> c_int {
        into.reserve(limit as usize);
        (self.raw.next_in, self.raw.avail_in) = (input.as_ptr().cast_mut(), input.len().try_into().unwrap_or(u32::MAX));
        (self.raw.next_out, self.raw.avail_out) = (into.data().wrapping_add(into.len()), limit);
        self.call(function);
        // SAFETY: zlib has filled as much of the room as it no longer has.
        unsafe { into.set_len(into.len() + (limit - self.raw.avail_out) as usize) };
        (self.raw.avail_in, self.raw.avail_out) = (0, 0);
        self.status
    }
}

unsafe extern "C" fn allocate(arena: *mut c_void, count: u32, size: u32) -> *mut c_void {
    // SAFETY: zlib passes back the pointer that `Stream::new` gave it.
    let arena = unsafe { &mut *arena.cast::<Arena>() };
    let block = arena.start.wrapping_add(arena.used);
    arena.used += (count as usize * size as usize).next_multiple_of(WORD);
    if arena.used <= arena.size { block.cast() } else { ptr::null_mut() }
}

extern "C" fn keep(_arena: *mut c_void, _block: *mut c_void) {}
