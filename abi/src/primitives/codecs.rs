//! Message digests and zlib.

primitives! {
    // The algorithms are MD5, RIPEMD-160, SHA-1, SHA-256, SHA-384 and SHA-512, from 0. A state starts as an empty string.
    /// Takes an algorithm, its state and more of the message.
    digest_update(Int, Str, Str) -> Nil, Writes;
    digest_finish(Int, Str) -> Str, Reads;

    /// Continues a CRC-32 if true, else an Adler-32.
    zlib_checksum(Bool, Int, Str) -> Int, Reads;
    /// The same of two texts joined, from their sums and the second's length.
    zlib_join_checksums(Bool, Int, Int, Int) -> Int, Reads;
    zlib_version() -> Str, Reads;

    // A stream is an opaque string. What gives an Int gives zlib's status.
    /// Takes a level, window bits, a memory level and a strategy. It is usable unless its status is an error.
    zlib_deflater(Int, Int, Int, Int) -> Str, External;
    /// Takes window bits.
    zlib_inflater(Int) -> Str, External;
    /// Copies a deflater.
    zlib_copy(Str) -> Str, External;
    zlib_reset(Str) -> Int, External;
    zlib_set_dictionary(Str, Str) -> Int, External;
    /// Takes the input, where to start in it and a kind of flush. Appends no more output than the limit.
    zlib_step(Str, Str, Int, Int, Int, Str) -> Int, Writes;
    /// Takes a level and a strategy. Appends no more output than the limit.
    zlib_set_level(Str, Int, Int, Int, Str) -> Int, Writes;
    /// For 0 to 4: the last status, the bytes in, the bytes out, the checksum and the type of data.
    zlib_field(Str, Int) -> Int, External;
    /// What went wrong, or nothing.
    zlib_message(Str) -> Str, External;
}
