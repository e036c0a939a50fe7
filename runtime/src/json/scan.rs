//! Checks a document and cuts it into tokens. It does not recurse, so no nesting can overflow the stack.

use std::hash::BuildHasher;
use std::ops::Range;

use abi::object::content::{ASCII, UNKNOWN};
use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::escapes::unescape;
use super::fault::{Fault, fail};
use super::tape::{Kind, Tape};
use super::{digits, plain_length};
use crate::heap::Str;

/// An integer of this many digits fits in a token.
const SHORT_DIGITS: usize = 17;
const NAME_SLOTS: usize = 256;
const UNEXPECTED_TOKEN: &str = "unexpected token %";

export!(
    fn json_scan(
        source: Str,
        max_nesting: i64,
        allows_nan: bool,
        allows_comma: bool,
        allows_control: bool,
        keeps_text: bool,
    ) -> Str {
        // Strings that are cut from an ASCII source then need no scan of their own.
        if source.content() == UNKNOWN && source.bytes().is_ascii() {
            source.set_content(ASCII);
        }
        let source = source.bytes();
        let mut scanner = Scanner {
            source,
            at: 0,
            tape: Tape::new(),
            open: SmallVec::new(),
            slashes: Vec::new(),
            names: SmallVec::new(),
            name_slots: [0; NAME_SLOTS],
            max_nesting,
            allows_nan,
            allows_comma,
            allows_control,
            keeps_text,
        };
        let outcome = scanner.document();
        // One more element in each makes the reader go on to the fault.
        scanner.open.iter().for_each(|container| scanner.tape.count(container.mark));
        scanner.tape.finish(source, outcome)
    }
);

struct Scanner<'a> {
    source: &'a [u8],
    at: usize,
    tape: Tape,
    open: SmallVec<Container, 16>,
    /// The offset of each escape in the last string.
    slashes: Vec<i64>,
    names: SmallVec<&'a [u8], 32>,
    /// By its hash, the number of the latest name.
    name_slots: [u32; NAME_SLOTS],
    max_nesting: i64,
    allows_nan: bool,
    allows_comma: bool,
    allows_control: bool,
    keeps_text: bool,
}

#[derive(Clone, Copy)]
struct Container {
    mark: usize,
    closer: u8,
}

impl Scanner<'_> {
    fn document(&mut self) -> Result<(), Fault> {
        loop {
            if self.value()? && !self.next_member()? {
                self.peek_token()?;
                return self.expect(self.at == self.source.len(), "unexpected token at end of stream %");
            }
        }
    }

    /// Reads a whole value and gives true, or opens a container up to its first value.
    #[inline]
    fn value(&mut self) -> Result<bool, Fault> {
        match self.peek_token()? {
            b'"' => {
                let span = self.string()?;
                self.tape.push_text(Kind::String, span, &self.slashes);
            }
            b'[' => return self.enter(Kind::Array, b']'),
            b'{' => return self.enter(Kind::Object, b'}'),
            b'n' => self.word(b"null", Kind::Null)?,
            b't' => self.word(b"true", Kind::True)?,
            b'f' => self.word(b"false", Kind::False)?,
            b'N' => self.word(b"NaN", Kind::Float)?,
            b'I' => self.word(b"Infinity", Kind::Float)?,
            b'-' if self.source[self.at..].starts_with(b"-Infinity") => self.word(b"-Infinity", Kind::Float)?,
            b'-' | b'0'..=b'9' => self.number()?,
            0 => return fail("unexpected end of input", self.at),
            _ => return fail("unexpected character: %", self.at),
        }
        Ok(true)
    }

    #[inline(always)]
    fn enter(&mut self, kind: Kind, closer: u8) -> Result<bool, Fault> {
        let (mark, start) = (self.tape.mark(), self.at);
        self.at += 1;
        let first = self.peek_token()?;
        if first != closer && self.max_nesting != 0 && self.open.len() as i64 >= self.max_nesting {
            return Err(Fault::TooDeep(self.open.len() + 1));
        }
        self.tape.push(kind, 0);
        if kind == Kind::Object {
            self.tape.push(Kind::Integer, start as i64);
        }
        if first == closer {
            self.at += 1;
            return Ok(true);
        }
        self.open.push(Container { mark, closer });
        if kind == Kind::Object {
            self.name("expected object key, got %", "expected ':' after object key")?;
        }
        Ok(false)
    }

    /// After a value, goes on to the next and gives true, or closes every container.
    #[inline]
    fn next_member(&mut self) -> Result<bool, Fault> {
        while let Some(&Container { mark, closer }) = self.open.last() {
            self.tape.count(mark);
            match self.peek_token()? {
                b',' => {
                    self.at += 1;
                    if !(self.allows_comma && self.peek_token()? == closer) {
                        if closer == b'}' {
                            self.name("expected object key, got: %", "expected ':' after object key, got: %")?;
                        }
                        return Ok(true);
                    }
                }
                byte if byte == closer => {}
                _ if closer == b']' => return fail("expected ',' or ']' after array value", self.at),
                _ => return fail("expected ',' or '}' after object value, got: %", self.at),
            }
            self.at += 1;
            self.open.pop();
        }
        Ok(false)
    }

    #[inline(always)]
    fn name(&mut self, no_quote: &'static str, no_colon: &'static str) -> Result<(), Fault> {
        let quote = self.peek_token()?;
        self.expect(quote == b'"', no_quote)?;
        let span = self.string()?;
        let name = &self.source[span.clone()];
        let slot = &mut self.name_slots[FixedState::default().hash_one(name) as usize % NAME_SLOTS];
        if self.names.get(*slot as usize) == Some(&name) {
            self.tape.push(Kind::Name, (*slot).into());
        } else {
            *slot = self.names.len() as u32;
            self.names.push(name);
            self.tape.push_text(Kind::NewName, span, &self.slashes);
        }
        let colon = self.peek_token()?;
        self.expect(colon == b':', no_colon)?;
        self.at += 1;
        Ok(())
    }

    /// The bytes between the quotes.
    #[inline(always)]
    fn string(&mut self) -> Result<Range<usize>, Fault> {
        self.at += 1;
        self.slashes.clear();
        let (start, mut needs_check) = (self.at, false);
        loop {
            self.at += plain_length(&self.source[self.at..]);
            match self.source.get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => {
                    needs_check |=
                        !matches!(self.source.get(self.at + 1), Some(b'"' | b'\\' | b'/' | b'n' | b'r' | b't'));
                    self.slashes.push(self.at as i64);
                    self.at = self.source.len().min(self.at + 2);
                }
                Some(_) if self.allows_control => self.at += 1,
                Some(_) => return fail("invalid ASCII control character in string: %", self.at),
                None => return fail("unexpected end of input, expected closing \"", self.at),
            }
        }
        if needs_check {
            unescape(self.source, start..self.at, &self.slashes, |_| {})?;
        }
        self.at += 1;
        Ok(start..self.at - 1)
    }

    #[inline]
    fn word(&mut self, word: &[u8], kind: Kind) -> Result<(), Fault> {
        let is_allowed = kind != Kind::Float || self.allows_nan;
        self.expect(is_allowed && self.source[self.at..].starts_with(word), UNEXPECTED_TOKEN)?;
        match kind {
            Kind::Float => self.tape.push_text(kind, self.at..self.at + word.len(), &[]),
            _ => self.tape.push(kind, 0),
        }
        self.at += word.len();
        Ok(())
    }

    #[inline]
    fn number(&mut self) -> Result<(), Fault> {
        let (start, is_negative) = (self.at, self.accept(b"-"));
        let (has_zero, mut significand) = (self.peek() == b'0', 0);
        let count = self.digits(&mut significand);
        let (mut is_valid, mut decimals) = (count == 1 || (count > 1 && !has_zero), 0);
        if self.accept(b".") {
            decimals = self.digits(&mut significand);
            is_valid &= decimals > 0;
        }
        let has_exponent = self.accept(b"eE");
        if has_exponent {
            self.accept(b"+-");
            is_valid &= self.digits(&mut 0) > 0;
        }
        let sign = 1 - 2 * i64::from(is_negative);
        match (has_exponent, decimals) {
            _ if !is_valid => return fail("invalid number: %", start),
            (false, 0) if count <= SHORT_DIGITS => self.tape.push(Kind::Integer, sign * significand as i64),
            (false, 0) => self.tape.push_text(Kind::LongInteger, start..self.at, &[]),
            (false, _) if count + decimals <= digits::MOST && !self.keeps_text => {
                self.tape.push_float(sign as f64 * digits::to_float(significand, decimals));
            }
            _ => self.tape.push_text(Kind::Float, start..self.at, &[]),
        }
        Ok(())
    }

    #[inline(always)]
    fn digits(&mut self, value: &mut u64) -> usize {
        let count = digits::read(&self.source[self.at..], value);
        self.at += count;
        count
    }

    /// The next byte after any white space and comments.
    #[inline(always)]
    fn peek_token(&mut self) -> Result<u8, Fault> {
        if matches!(self.peek(), 0..=b' ' | b'/') {
            self.skip_space()?;
        }
        Ok(self.peek())
    }

    fn skip_space(&mut self) -> Result<(), Fault> {
        loop {
            match self.peek() {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => self.at += 1 + self.source[self.at + 1..].iter().take_while(|&&byte| byte == b' ').count(),
                b'/' => self.comment()?,
                _ => return Ok(()),
            }
        }
    }

    #[cold]
    fn comment(&mut self) -> Result<(), Fault> {
        self.at += match &self.source[self.at..] {
            rest @ [_, b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [_, b'*', rest @ ..] => match memchr::memmem::find(rest, b"*/") {
                Some(length) => length + 4,
                None => return fail("unterminated comment, expected closing '*/'", self.at),
            },
            _ => return fail(UNEXPECTED_TOKEN, self.at),
        };
        Ok(())
    }

    /// Zero at the end.
    #[inline]
    fn peek(&self) -> u8 {
        self.source.get(self.at).copied().unwrap_or(0)
    }

    #[inline]
    fn accept<const N: usize>(&mut self, choices: &[u8; N]) -> bool {
        let found = choices.iter().any(|&choice| choice == self.peek());
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn expect(&self, holds: bool, message: &'static str) -> Result<(), Fault> {
        if holds { Ok(()) } else { fail(message, self.at) }
    }
}
