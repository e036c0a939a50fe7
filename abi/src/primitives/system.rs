//! The process, files, backtraces and the collector.
//!
//! A primitive that can fail gives minus its `errno`. One that also yields bytes appends them to its
//! last parameter. Paths and the like hold no NUL, and lists are of items that each end in one.

primitives! {
    /// Flushes output, reports at the nearest user frame that the named thing is not supported, and exits 70.
    refuse(Str) -> Never, Traces;
    /// Aborts, because a value in the named function is not of the type that was inferred.
    type_mismatch(Str, Str, Any) -> Never, External;
    /// The return addresses of the current callers, as opaque bytes.
    backtrace_capture() -> Str, Traces;
    /// The lines of a captured backtrace, innermost first, each ending in a NUL.
    backtrace_text(Str) -> Str, Reads;
    /// An error's part of a report, from its lines, the place to show if it has none, and its message. If true,
    /// the middle of a long backtrace is left out.
    backtrace_report(Str, Str, Str, Bool) -> Str, Reads;

    /// Collects now: everything if true, else only the young objects.
    gc_collect(Bool) -> Nil, External;
    /// Says whether allocation may start a collection, and gives the previous setting.
    gc_set_automatic(Bool) -> Bool, External;
    /// The number of major collections if true, else of minor ones.
    gc_count(Bool) -> Int, External;
    /// An unfrozen copy of an array and of all that it reaches, in which what was shared is still shared.
    copy_graph(Any) -> Any, Writes;

    /// The length of `ARGV`.
    argument_count() -> Int, Reads;
    argument_at(Int) -> Str, Reads;
    /// False if the variable is not set.
    environment_get(Str, Str) -> Bool, Writes;
    environment_set(Str, Str) -> Int, External;
    environment_remove(Str) -> Nil, External;
    /// The list of names.
    environment_names() -> Str, External;
    errno_text(Int) -> Str, Reads;

    /// Takes a name, or nothing and an id. Gives a list of the id, group, name, password, full name, home and shell,
    /// which is empty if there is no such user.
    machine_user(Str, Int) -> Str, External;
    /// The same for a group: its id, name, password and members.
    machine_group(Str, Int) -> Str, External;
    /// A list of one: who logged in at the controlling terminal, or nothing.
    machine_login() -> Str, External;
    /// The list of what `uname` gives.
    machine_names() -> Str, External;
    /// How many this process may run on.
    machine_processors() -> Int, External;

    /// The rows above 16 bits of the columns.
    terminal_size(Int) -> Int, External;
    /// Makes an empty string the bytes of a `termios`.
    terminal_modes(Int, Str) -> Int, Writes;
    terminal_set_modes(Int, Str) -> Int, External;

    /// This process, its parent, the user, the effective user, the group or the effective group, for 0 to 5.
    process_id(Int) -> Int, External;
    /// Flushes output and exits.
    process_exit(Int) -> Never, External;
    /// Flushes output and dies of the signal.
    process_die(Int) -> Never, External;
    /// Takes a list of the program and its `argv`, a list of changes to the environment (`NAME=value`, or `NAME` to
    /// unset), a directory or nothing, the descriptors for input, output and errors, and a process group or -1.
    /// Gives the child's id, or if the last argument is true becomes the program instead.
    process_spawn(Str, Str, Str, Int, Int, Int, Int, Bool) -> Int, External;
    /// Gives the child's id, and zero in the child.
    process_fork() -> Int, External;
    process_group(Int) -> Int, External;
    process_set_group(Int, Int) -> Int, External;
    process_session(Int) -> Int, External;
    process_start_session() -> Int, External;
    /// The user's supplementary group at an index, or -1 after the last.
    process_other_group(Int) -> Int, External;
    /// A resource's hard limit if true, else its soft one.
    process_limit(Int, Bool) -> Integer, External;
    process_set_limit(Int, Integer, Integer) -> Int, External;
    /// Microseconds of processor time: of the children or this process, and in the kernel or outside it.
    process_time(Bool, Bool) -> Int, External;
    /// Takes `waitpid`'s id and flags. Gives the child's id above 16 bits of status.
    process_wait(Int, Int) -> Int, External;
    /// Takes an id and a signal.
    process_signal(Int, Int) -> Int, External;

    /// Leaves a signal to the system, ignores it, catches it or treats it as at the start, for 0 to 3. Gives the
    /// previous action.
    signal_set_action(Int, Int) -> Int, External;
    /// Promises to look for signals often. Until then, one that asks the process to stop is caught only in a wait.
    signal_start_polling() -> Nil, External;
    /// Whether one has been caught and not taken. While so, primitives that would wait fail with `EINTR`.
    signal_is_waiting() -> Bool, External;
    /// The number of a signal that is waiting.
    signal_take() -> Int, External;
    /// While true, no signal counts as waiting.
    signal_hold(Bool) -> Nil, External;
    /// Runs the stack with this number, and frees the present one if true. The program starts on stack 0.
    stack_switch(Int, Bool) -> Nil, Writes;
    /// Has `SIGVTALRM` arrive at the end of each time slice.
    sharing_start_timer() -> Int, External;
    /// While true, a primitive that would wait fails with `EINTR`, and a write leaves what a pipe has no room for.
    sharing_set(Bool) -> Nil, External;
    /// Appends what such a primitive wanted, as `stream_wait` takes it. Gives its limit, or zero if there was none.
    sharing_take_wanted(Str) -> Int, Writes;

    /// In nanoseconds.
    clock_read(Int) -> Int, External;
    /// In nanoseconds.
    clock_resolution(Int) -> Int, External;
    /// In nanoseconds.
    clock_sleep(Int) -> Int, External;
    /// The local zone's seconds east of UTC, at the given second of the epoch.
    zone_offset(Int) -> Int, External;
    zone_counts_leap_seconds() -> Bool, External;
    zone_is_summer(Int) -> Bool, External;
    zone_name(Int) -> Str, External;
    /// `strftime`. After the template come the second of the epoch, the second at which UTC shows the same fields,
    /// the nanosecond of the epoch as a fraction, the zone's offset, whether that is UTC, and its name.
    time_format(Str, Int, Int, Integer, Integer, Int, Bool, Str, Str) -> Int, Writes;
    /// The same for a Date, whose calendar may be Julian. In place of whether the zone is UTC come six 32-bit numbers:
    /// the year, month, day, day of the year, and ISO year and week.
    date_format(Str, Int, Int, Integer, Integer, Int, Str, Str, Str) -> Int, Writes;

    // A stream is a file descriptor with buffers in the runtime. A limit of -1 is none.
    stream_write(Int, Str) -> Int, External;
    /// Adds a newline unless the string ends in one.
    stream_write_line(Int, Str) -> Int, External;
    stream_flush(Int) -> Int, External;
    /// Waits until what a write or flush had no room for is written.
    stream_drain(Int) -> Int, External;
    /// Whether each write is flushed.
    stream_set_sync(Int, Bool) -> Nil, External;
    /// Reads until the end or until the string's size is the limit, and gives its size.
    stream_read(Int, Int, Str) -> Int, Writes;
    /// The same, but also stops after a separator.
    stream_read_through(Int, Str, Int, Str) -> Int, Writes;
    /// Waits for input and gives how many bytes can be read at once, which is zero at the end.
    stream_fill(Int) -> Int, External;
    /// How many bytes have been read ahead.
    stream_buffered(Int) -> Int, External;
    /// One `read` up to a limit, into an empty string. Unless told to wait it may fail with `EAGAIN`.
    stream_read_once(Int, Int, Bool, Str) -> Int, Writes;
    /// One `write`, which gives its count.
    stream_write_once(Int, Str) -> Int, External;
    /// `pread`, with a limit and an offset, into an empty string.
    stream_read_at(Int, Int, Int, Str) -> Int, Writes;
    stream_write_at(Int, Str, Int) -> Int, External;
    /// Takes 64-bit entries, each a descriptor above three bits of `poll`'s events, and a limit in nanoseconds.
    /// Waits until one is ready, and appends a byte for each: 1 if it is ready, else 0.
    stream_wait(Str, Int, Str) -> Int, Writes;
    /// The next byte, after `stream_fill` has found one.
    stream_peek(Int) -> Int, External;
    /// Reads a byte if that needs no wait and it is below the bound, or else gives -1.
    stream_take(Int, Int) -> Int, External;
    /// Makes these the next bytes to be read.
    stream_unread(Int, Str) -> Nil, External;
    /// Takes `lseek`'s offset and origin, and gives the new position.
    stream_seek(Int, Int, Int) -> Int, External;
    stream_position(Int) -> Int, External;
    stream_close(Int) -> Int, External;
    stream_is_terminal(Int) -> Bool, External;
    /// `fcntl`, for the commands whose argument is a number.
    stream_control(Int, Int, Int) -> Int, External;
    /// A new descriptor for the same open file.
    stream_duplicate(Int) -> Int, External;
    /// Makes the first descriptor refer to the second's file.
    stream_redirect(Int, Int) -> Int, External;
    /// The reading descriptor above 31 bits of the writing one.
    stream_pipe() -> Int, External;
    stream_truncate(Int, Int) -> Int, External;
    stream_lock(Int, Int) -> Int, External;
    stream_commit(Int) -> Int, External;
    stream_set_mode(Int, Int) -> Int, External;
    stream_set_owner(Int, Int, Int) -> Int, External;
    /// Appends what `status_field` reads.
    stream_status(Int, Str) -> Int, Writes;

    /// Takes `open`'s flags and mode, and gives a descriptor.
    file_open(Str, Int, Int) -> Int, External;
    /// Appends what `status_field` reads. Follows a final symbolic link if true.
    file_status(Str, Bool, Str) -> Int, Writes;
    /// For 0 to 9: device, inode, mode, links, user, group, special device, size, block size and blocks.
    /// Then the seconds and nanoseconds of the last access, modification and change, and of creation or -1.
    status_field(Str, Int) -> Integer, Reads;
    /// Takes `access`'s mode, and whether to ask as the effective user.
    file_is_accessible(Str, Int, Bool) -> Bool, External;
    file_remove(Str) -> Int, External;
    file_rename(Str, Str) -> Int, External;
    file_link(Str, Str) -> Int, External;
    file_symlink(Str, Str) -> Int, External;
    file_read_link(Str, Str) -> Int, Writes;
    file_resolve(Str, Str) -> Int, Writes;
    file_set_mode(Str, Int) -> Int, External;
    /// Takes a user and a group, where -1 changes nothing. Follows a final symbolic link if true.
    file_set_owner(Str, Int, Int, Bool) -> Int, External;
    file_make_pipe(Str, Int) -> Int, External;
    file_truncate(Str, Int) -> Int, External;
    /// Takes the times of access and modification, in nanoseconds. Follows a final symbolic link if true.
    file_set_times(Str, Integer, Integer, Bool) -> Int, External;
    /// Gives the previous mask.
    file_set_mask(Int) -> Int, External;
    directory_create(Str, Int) -> Int, External;
    directory_remove(Str) -> Int, External;
    directory_enter(Str) -> Int, External;
    directory_current(Str) -> Int, Writes;
    /// Appends the list of names.
    directory_list(Str, Str) -> Int, Writes;
    /// Takes a user's name, or nothing for the current one. False if there is no such user.
    directory_home(Str, Str) -> Bool, Writes;

    // Paths as text: these never touch the file system, and keep their first argument's encoding.
    /// Takes a suffix to remove, where `.*` is any extension.
    path_basename(Str, Str) -> Str, Reads;
    path_dirname(Str) -> Str, Reads;
    path_extension(Str) -> Str, Reads;
    /// Appends the second, with one separator between them.
    path_append(Str, Str) -> Nil, Writes;
    /// Removes `.`, `..` and repeated separators from an absolute path.
    path_normalize(Str) -> Str, Reads;
    /// Takes a pattern, a path and `File::FNM_` flags.
    path_matches(Str, Str, Int) -> Bool, Reads;
    /// Takes a pattern, a base directory or nothing, and `File::FNM_` flags. Gives a sorted list.
    path_glob(Str, Str, Int) -> Str, External;
}
