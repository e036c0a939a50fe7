//! The process, its files and its stack.

use crate::heap::Str;

export!(
    fn refuse(what: Str) {
        eprintln!("yarv2llvm: {} is not supported", what.bytes().escape_ascii());
        std::process::exit(70);
    }
);
