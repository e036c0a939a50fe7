//! Numbers from text.

use dashu_int::{IBig, Sign, UBig};

use super::Integer;
use crate::heap::Str;

export!(
    fn big_parse(text: Str, base: i64) -> Integer {
        let (negative, radix, digits) = Scanner::new(text.bytes()).integer(base);
        let value = |byte: &u8| char::from(*byte).to_digit(radix).map(u64::from);
        let narrow = digits
            .iter()
            .filter_map(value)
            .try_fold(0_u64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit));
        match narrow.map(i128::from) {
            Some(magnitude) => (if negative { -magnitude } else { magnitude }).into(),
            None => {
                let magnitude = UBig::from_str_radix(&without_underscores(digits), radix).expect("only digits remain");
                IBig::from_parts(Sign::from(negative), magnitude).into()
            }
        }
    }

    fn big_well_formed(text: Str, base: i64) -> bool {
        let mut scanner = Scanner::new(text.bytes());
        !scanner.integer(base).2.is_empty() && scanner.finished()
    }

    fn float_parse(text: Str, strict: bool) -> f64 {
        let mut scanner = Scanner::new(text.bytes());
        match scanner.float(strict) {
            Some(value) if !strict || scanner.finished() => value,
            _ if strict => f64::NAN,
            _ => 0.0,
        }
    }
);

#[derive(Clone, Copy)]
struct Scanner<'a> {
    rest: &'a [u8],
}

impl<'a> Scanner<'a> {
    fn new(text: &'a [u8]) -> Self {
        Scanner { rest: &text[text.iter().take_while(|byte| is_space(byte)).count()..] }
    }

    /// Gives whether it is negative, its radix, and its digits with their underscores.
    fn integer(&mut self, base: i64) -> (bool, u32, &'a [u8]) {
        let negative = self.accept(b"+-") == Some(b'-');
        let marked = match self.rest {
            [b'0', b'b' | b'B', ..] => Some(2),
            [b'0', b'o' | b'O', ..] => Some(8),
            [b'0', b'd' | b'D', ..] => Some(10),
            [b'0', b'x' | b'X', ..] => Some(16),
            _ => None,
        };
        let radix = match marked {
            Some(radix) if base <= 0 || base == radix => {
                self.rest = &self.rest[2..];
                radix
            }
            _ if base > 0 => base,
            _ if self.rest.starts_with(b"0") => 8,
            _ if base < -1 => -base,
            _ => 10,
        } as u32;
        (negative, radix, self.digits(radix))
    }

    fn float(&mut self, strict: bool) -> Option<f64> {
        let start = self.rest;
        let signed = self.accept(b"+-").is_some();
        // `to_f` reads hexadecimal only after a sign.
        if (strict || signed) && matches!(self.rest, [b'0', b'x' | b'X', ..]) {
            self.rest = &self.rest[2..];
            let found = self.real(16, b"pP") || self.since(start).ends_with(b".");
            return found.then(|| parse_hexadecimal(self.since(start)));
        }
        if !self.real(10, b"eE") {
            return None;
        }
        let text = self.since(start);
        str::from_utf8(text).ok()?.parse().or_else(|_| without_underscores(text).parse()).ok()
    }

    /// Passes over digits with a point and an exponent, and says whether there were any.
    fn real(&mut self, radix: u32, exponent_marks: &[u8]) -> bool {
        let whole = self.digits(radix);
        let fraction = if self.accept(b".").is_some() { self.digits(radix) } else { &[] };
        let mut exponent = *self;
        if exponent.accept(exponent_marks).is_some() {
            exponent.accept(b"+-");
            if !exponent.digits(10).is_empty() {
                *self = exponent;
            }
        }
        !whole.is_empty() || !fraction.is_empty()
    }

    /// A run of digits, which single underscores may separate.
    fn digits(&mut self, radix: u32) -> &'a [u8] {
        let is_digit = |index: usize| self.rest.get(index).is_some_and(|&byte| char::from(byte).is_digit(radix));
        let mut end = 0;
        while is_digit(end) || (end > 0 && is_digit(end + 1) && self.rest[end] == b'_') {
            end += 1;
        }
        let (digits, rest) = self.rest.split_at(end);
        self.rest = rest;
        digits
    }

    fn accept(&mut self, choices: &[u8]) -> Option<u8> {
        let (&first, rest) = self.rest.split_first().filter(|(first, _)| choices.contains(first))?;
        self.rest = rest;
        Some(first)
    }

    fn since(&self, start: &'a [u8]) -> &'a [u8] {
        &start[..start.len() - self.rest.len()]
    }

    fn finished(&self) -> bool {
        self.rest.iter().all(is_space)
    }
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn without_underscores(text: &[u8]) -> String {
    text.iter().filter(|&&byte| byte != b'_').map(|&byte| char::from(byte)).collect()
}

fn parse_hexadecimal(text: &[u8]) -> f64 {
    let terminated = without_underscores(text) + "\0";
    // SAFETY: the text ends in a NUL, and `strtod` may be given no place to report where it stopped.
    unsafe { libc::strtod(terminated.as_ptr().cast(), std::ptr::null_mut()) }
}
