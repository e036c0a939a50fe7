//! The process, files, backtraces and the collector.

primitives! {
    /// Flushes output, reports at the nearest user frame that the named thing is not supported, and exits 70.
    refuse(Str) -> Never, Traces;
    /// The return addresses of the current callers, as opaque bytes.
    backtrace_capture() -> Str, Traces;
    /// The lines of a captured backtrace, innermost first, each ending in a NUL.
    backtrace_text(Str) -> Str, Reads;
}
