//! A terminal's size and modes.

use std::mem;
use std::os::fd::RawFd;

use super::{Outcome, checked};
use crate::heap::Str;

export!(
    fn terminal_size(terminal: RawFd) -> Outcome {
        // SAFETY: zeroes are a valid `winsize`, which is what this request fills.
        unsafe {
            let mut size: libc::winsize = mem::zeroed();
            checked(libc::ioctl(terminal, libc::TIOCGWINSZ, &mut size))?;
            Ok(i64::from(size.ws_row) << 16 | i64::from(size.ws_col))
        }
    }

    fn terminal_modes(terminal: RawFd, into: Str) -> Outcome {
        into.resize(size_of::<libc::termios>(), 0);
        // SAFETY: a new string's bytes start on a word, and there is room for a `termios`.
        checked(unsafe { libc::tcgetattr(terminal, into.bytes_mut().as_mut_ptr().cast()) })
    }

    fn terminal_set_modes(terminal: RawFd, modes: Str) -> Outcome {
        assert_eq!(modes.len(), size_of::<libc::termios>());
        // SAFETY: any bytes are a valid `termios`.
        checked(unsafe {
            libc::tcsetattr(terminal, libc::TCSANOW, &modes.data().cast::<libc::termios>().read_unaligned())
        })
    }
);
