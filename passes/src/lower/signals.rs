//! Polling for signals, which only a program that deals with them pays for.
//!
//! A handler is Ruby, so it runs only where a call could: at the start of each of the user's methods, blocks and loop
//! bodies. Whether the program deals with signals is known once it has been lowered, so it is then lowered again.

use super::Lowerer;

/// A program deals with signals if it mentions one of these. The end of a thread's time slice is a signal too.
const NAMES: [&str; 5] = ["trap", "Interrupt", "SignalException", "Thread", "Timeout"];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Signals {
    #[default]
    Unmentioned,
    Mentioned,
    Polled,
}

impl Signals {
    pub fn note(&mut self, name: &str) {
        if *self == Signals::Unmentioned && NAMES.contains(&name) {
            *self = Signals::Mentioned;
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn start_polling(&mut self) {
        if self.signals == Signals::Polled {
            self.kernel_helper("__start_polling", &[]);
        }
    }

    pub(super) fn poll(&mut self) {
        if self.signals == Signals::Polled && !self.unit.is_prelude {
            self.kernel_helper("__poll", &[]);
        }
    }
}
