//! Reads the directives of a template.

use std::ffi::{c_int, c_long};

use super::{Cursor, Failure};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Count {
    #[default]
    Omitted,
    Star,
    Exactly(usize),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Directive {
    pub(super) letter: u8,
    pub(super) count: Count,
    /// The bytes in a number of fixed size, and zero for other directives.
    pub(super) size: usize,
    pub(super) big_endian: bool,
}

impl Directive {
    /// The count, given what a `*` means.
    pub(super) fn count_or(&self, star: usize) -> usize {
        match self.count {
            Count::Omitted => 1,
            Count::Star => star,
            Count::Exactly(count) => count,
        }
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self.letter | 0x20, b'd'..=b'g')
    }

    pub(super) fn is_pointer(&self) -> bool {
        matches!(self.letter, b'p' | b'P')
    }

    pub(super) fn is_signed(&self) -> bool {
        matches!(self.letter, b'c' | b's' | b'i' | b'l' | b'q' | b'j')
    }
}

impl Cursor {
    /// Reads the next directive, and says whether there was one.
    pub(super) fn advance(&mut self, template: &[u8]) -> Result<bool, Failure> {
        let Some(letter) = self.letter(template) else { return Ok(false) };
        let (mut native, mut big_endian) = (false, None);
        while let Some(mark) = self.take_if(template, |byte| b"_!<>".contains(&byte)) {
            if !b"sSiIlLqQjJ".contains(&letter) {
                return Err(Failure::MisplacedModifier(mark));
            }
            if matches!(mark, b'_' | b'!') {
                native = true;
            } else if big_endian.replace(mark == b'>').is_some() {
                return Err(Failure::Range("Can't use both '<' and '>'"));
            }
        }
        let size = match letter {
            b'c' | b'C' => 1,
            b's' | b'S' | b'n' | b'v' => 2,
            b'i' | b'I' => size_of::<c_int>(),
            b'l' | b'L' if native => size_of::<c_long>(),
            b'l' | b'L' | b'N' | b'V' | b'f' | b'F' | b'e' | b'g' => 4,
            b'q' | b'Q' | b'd' | b'D' | b'E' | b'G' => 8,
            b'j' | b'J' | b'p' | b'P' => size_of::<usize>(),
            b'%' => return Err(Failure::Argument("% is not supported")),
            _ => 0,
        };
        let big_endian = match letter {
            b'n' | b'N' | b'g' | b'G' => true,
            b'v' | b'V' | b'e' | b'E' => false,
            _ => big_endian.unwrap_or(cfg!(target_endian = "big")),
        };
        self.directive = Directive { letter, count: self.count(template)?, size, big_endian };
        Ok(true)
    }

    /// Skips white space and comments.
    fn letter(&mut self, template: &[u8]) -> Option<u8> {
        loop {
            match self.take_if(template, |_| true)? {
                b' ' | b'\t'..=b'\r' => {}
                b'#' => while self.take_if(template, |byte| byte != b'\n').is_some() {},
                letter => return Some(letter),
            }
        }
    }

    fn count(&mut self, template: &[u8]) -> Result<Count, Failure> {
        if self.take_if(template, |byte| byte == b'*').is_some() {
            return Ok(Count::Star);
        }
        let mut count = None::<i64>;
        while let Some(digit) = self.take_if(template, |byte| byte.is_ascii_digit()) {
            let longer = count.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into()));
            count = Some(longer.ok_or(Failure::Range("pack length too big"))?);
        }
        Ok(count.map_or(Count::Omitted, |count| Count::Exactly(count as usize)))
    }

    fn take_if(&mut self, template: &[u8], wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = template.get(self.position).copied().filter(|&byte| wanted(byte))?;
        self.position += 1;
        Some(byte)
    }
}
