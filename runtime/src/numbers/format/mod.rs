//! The templates of `Kernel#format`.
//!
//! Converting an argument may run Ruby code, so the prelude drives the loop: [`format_next`] reads up to a
//! directive and asks for its argument, and another primitive renders what the prelude passes back.

mod float;
mod integer;
mod template;

use abi::object::encoding;

use super::pack::encode_utf8;
use crate::heap::Str;
use crate::state::State;
use crate::text;
use template::{Formatter, Request};

/// The flags, width and precision of one directive.
#[derive(Clone, Copy, Default)]
struct Spec {
    conversion: u8,
    space: bool,
    alternate: bool,
    plus: bool,
    left: bool,
    zero: bool,
    width: usize,
    precision: Option<usize>,
}

impl Spec {
    fn sign(&self, negative: bool) -> &'static [u8] {
        match negative {
            true => b"-",
            false if self.plus => b"+",
            false if self.space => b" ",
            false => b"",
        }
    }

    /// Appends `lead` and `body`, filled out to the width: with `filler` between them if the `0` flag
    /// applies, otherwise with spaces outside.
    fn pad(&self, out: Str, lead: &[&[u8]], filler: Option<u8>, body: &[u8]) {
        let gap = self.width.saturating_sub(lead.iter().map(|part| part.len()).sum::<usize>() + body.len());
        let filler = filler.filter(|_| self.zero && !self.left);
        if filler.is_none() && !self.left {
            repeat(out, b' ', gap);
        }
        lead.iter().filter(|part| !part.is_empty()).for_each(|part| out.append(part));
        if let Some(filler) = filler {
            repeat(out, filler, gap);
        }
        out.append(body);
        if self.left {
            repeat(out, b' ', gap);
        }
    }
}

fn repeat(out: Str, byte: u8, count: usize) {
    if count > 0 {
        out.resize(out.len() + count, byte);
    }
}

export!(
    fn format_start() -> State<Formatter> {
        State::new(Formatter::default())
    }

    fn format_next(state: State<Formatter>, template: Str, out: Str, argument_count: usize) -> usize {
        let mut formatter = state;
        formatter.next(template.bytes(), out, argument_count).unwrap_or_else(|complaint| {
            out.resize(0, 0);
            out.append(complaint.as_bytes());
            Request::Malformed as usize
        })
    }

    fn format_has_spare(formatter: State<Formatter>, argument_count: usize) -> bool {
        formatter.taken().is_some_and(|taken| taken < argument_count)
    }

    fn format_name(formatter: State<Formatter>, template: Str) -> Str {
        Str::new(formatter.name(template.bytes()), template.encoding())
    }

    fn format_star(state: State<Formatter>, value: i32) {
        let mut formatter = state;
        formatter.fill_star(value);
    }

    fn format_text(formatter: State<Formatter>, string: Str) -> Str {
        let Spec { width, left, conversion, precision, .. } = formatter.spec;
        let limit = if conversion == b'c' { Some(1) } else { precision };
        if width == 0 && limit.is_none() {
            return string;
        }
        let length = text::char_count(string);
        let count = limit.map_or(length, |limit| limit.min(length));
        let end = text::advance(string, 0, count);
        let gap = width.saturating_sub(count);
        let padded = Str::with_capacity(end + gap, string.encoding());
        repeat(padded, b' ', if left { 0 } else { gap });
        padded.append(&string.bytes()[..end]);
        repeat(padded, b' ', if left { gap } else { 0 });
        padded
    }

    fn format_character(code: u32, encoding: u8) -> Str {
        match encoding {
            encoding::UTF_8 => Str::new(&encode_utf8(code), encoding),
            _ => Str::new(&[code as u8], encoding),
        }
    }
);
