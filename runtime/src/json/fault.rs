//! What is wrong with a document, and where.

use crate::heap::Str;

/// The most bytes of the source that a message quotes.
const LONGEST_EXCERPT: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Fault {
    TooDeep(usize),
    /// A `%` in the message stands for the source at the offset.
    Syntax {
        message: &'static str,
        at: usize,
    },
}

export!(
    fn json_line(source: Str, at: usize) -> usize {
        // CRuby leaves out the last newline, so its first two lines are both line 1.
        memchr::memchr_iter(b'\n', through(source.bytes(), at)).count().max(1)
    }

    fn json_column(source: Str, at: usize) -> usize {
        memchr::memrchr(b'\n', through(source.bytes(), at)).map_or(at + 1, |newline| at - newline)
    }
);

fn through(source: &[u8], at: usize) -> &[u8] {
    source.get(..=at).unwrap_or(source)
}

pub(super) fn fail<T>(message: &'static str, at: usize) -> Result<T, Fault> {
    Err(Fault::Syntax { message, at })
}

pub(super) fn complaint(message: &str, rest: &[u8]) -> Vec<u8> {
    match message.split_once('%') {
        Some((before, after)) => [before.as_bytes(), &excerpt(rest), after.as_bytes()].concat(),
        None => message.into(),
    }
}

fn excerpt(rest: &[u8]) -> Vec<u8> {
    let length = rest.iter().take(LONGEST_EXCERPT).take_while(|byte| !b"\0\n \t\r".contains(byte)).count();
    match &rest[..length] {
        _ if rest.is_empty() => b"EOF".into(),
        [] => rest.iter().copied().take_while(|&byte| byte != 0).collect(),
        word => {
            // A last character of several bytes is dropped, in case it was cut.
            let tail = word.iter().rposition(|byte| byte & 0xc0 != 0x80);
            [b"'", &word[..tail.map_or(0, |at| at + usize::from(word[at].is_ascii()))], b"'"].concat()
        }
    }
}
