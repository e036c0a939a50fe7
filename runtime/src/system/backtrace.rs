//! Captures return addresses by walking frame pointers, and turns them into lines only when asked.

use std::arch::asm;
use std::cell::{Cell, OnceCell};
use std::iter;

use abi::image::{Frame, Image};
use abi::object::encoding;

use super::program::{self, rows, text};
use super::{items, push_item, streams, utf8};
use crate::heap::{Str, WORD};

/// More than CRuby's stack holds, so only runaway recursion is cut short.
const MAX_DEPTH: usize = 1 << 14;
/// An abridged report keeps so many callers at each end, and only if there are more than `LONGEST_WHOLE`.
const KEPT: (usize, usize) = (8, 4);
const LONGEST_WHOLE: usize = 17;
const REFUSAL_STATUS: i32 = 70;

thread_local! {
    /// The frame that calls the program, or the running fiber.
    pub(super) static OUTERMOST_FRAME: Cell<usize> = const { Cell::new(0) };
    /// The address and frame of each call site, sorted.
    static CALL_SITES: OnceCell<Vec<(usize, u32)>> = const { OnceCell::new() };
}

// The walks are inlined into the exported functions, so their first return address is in generated code.
export!(
    #[inline(always)]
    fn backtrace_capture() -> Str {
        let addresses = return_addresses(frame_pointer());
        let bytes = addresses.clone().count() * WORD;
        let capture = Str::with_capacity(bytes, encoding::BINARY);
        // SAFETY: the string has room for the addresses, and the callers have not changed since the count.
        unsafe {
            addresses.enumerate().for_each(|(index, address)| capture.data().cast::<usize>().add(index).write(address));
            capture.set_len(bytes);
        }
        capture
    }

    fn backtrace_text(capture: Str) -> Str {
        let addresses = capture.bytes().as_chunks().0.iter().map(|&bytes| usize::from_ne_bytes(bytes));
        let list = utf8(b"");
        for line in lines(addresses) {
            push_item(list, &[&line.place(), &b":in '"[..], line.label, b"'"].concat());
        }
        list
    }

    fn backtrace_report(list: Str, fallback: Str, message: Str, abridged: bool) -> Str {
        let mut lines = items(list);
        let mut text = [lines.next().unwrap_or(fallback.bytes()), b": ", message.bytes()].concat();
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        let mut callers: Vec<Vec<u8>> = lines.map(|line| [b"\tfrom ", line, b"\n"].concat()).collect();
        if abridged && callers.len() > LONGEST_WHOLE {
            let middle = KEPT.0..callers.len() - KEPT.1;
            callers.splice(middle.clone(), [format!("\t ... {} levels...\n", middle.len()).into_bytes()]);
        }
        utf8(&[text, callers.concat()].concat())
    }

    #[inline(always)]
    fn refuse(what: Str) {
        let place = lines(return_addresses(frame_pointer())).first().map(|line| [&line.place(), &b": "[..]].concat());
        let place = place.unwrap_or_default();
        streams::report(&[&place, &b"yarv2llvm: "[..], what.bytes(), b" is not supported\n"].concat());
        program::exit(REFUSAL_STATUS)
    }

    fn type_mismatch(function: Str, expected: Str, word: u64) {
        let (function, expected) = (function.bytes().escape_ascii(), expected.bytes().escape_ascii());
        streams::report(format!("yarv2llvm: internal error: {word:#x} in {function} is not {expected}\n").as_bytes());
        std::process::abort()
    }
);

/// Calls the program, and makes every walk stop short of this frame.
#[inline(never)]
pub(super) fn call_outermost(entry: impl FnOnce() -> i64) -> i64 {
    OUTERMOST_FRAME.set(frame_pointer());
    let status = entry();
    OUTERMOST_FRAME.set(0);
    status
}

#[inline(always)]
fn frame_pointer() -> usize {
    let frame: usize;
    // SAFETY: this only copies a register.
    unsafe { asm!("mov {}, rbp", out(reg) frame, options(preserves_flags)) };
    frame
}

/// Stops at the first link that does not lead up the program's stack, so it never reads outside it.
#[inline]
fn return_addresses(mut frame: usize) -> impl Iterator<Item = usize> + Clone {
    let outermost = OUTERMOST_FRAME.get();
    let next = move || {
        if frame >= outermost || !frame.is_multiple_of(WORD) {
            return None;
        }
        // SAFETY: the frame is between the running one and the outermost.
        let [caller, address] = unsafe { *(frame as *const [usize; 2]) };
        let is_generated = frame < caller && caller < outermost;
        frame = caller;
        is_generated.then_some(address)
    };
    iter::from_fn(next).take(MAX_DEPTH)
}

#[derive(PartialEq, Debug)]
struct Line {
    file: &'static [u8],
    number: u32,
    label: &'static [u8],
}

impl Line {
    fn place(&self) -> Vec<u8> {
        [self.file, b":", self.number.to_string().as_bytes()].concat()
    }
}

fn lines(addresses: impl Iterator<Item = usize>) -> Vec<Line> {
    let Some(image) = program::image() else { return Vec::new() };
    let frames = rows(&image.frames);
    let with_callers = |frame: u32| iter::successors(frames.get(frame as usize), |f| frames.get(f.caller as usize));
    let line =
        |frame: &Frame| Line { file: text(image, frame.file), number: frame.line, label: text(image, frame.label) };
    visible(addresses.filter_map(|address| frame_at(image, address)).flat_map(with_callers).map(line))
}

/// Shows each stretch of prelude frames as its outermost and those it dispatches to, at the place that called it.
fn visible(frames: impl Iterator<Item = Line>) -> Vec<Line> {
    let mut lines = Vec::new();
    let (mut builtins, mut outermost): (Vec<&[u8]>, &[u8]) = (Vec::new(), b"");
    for frame in frames {
        if frame.file.is_empty() {
            let callee = std::mem::replace(&mut outermost, frame.label);
            builtins.extend((frame.number == Frame::DISPATCHES).then_some(callee));
            continue;
        }
        builtins.push(std::mem::take(&mut outermost));
        lines.extend(builtins.drain(..).filter(|label| !label.is_empty()).map(|label| Line { label, ..frame }));
        // An accessor, and the block of `&:name`, have a place but no line of their own.
        if !frame.label.is_empty() {
            lines.push(frame);
        }
    }
    lines
}

fn frame_at(image: &Image, return_address: usize) -> Option<u32> {
    CALL_SITES.with(|sites| {
        let sites = sites.get_or_init(|| sorted_call_sites(image));
        sites[..sites.partition_point(|&(mark, _)| mark < return_address)].last().map(|&(_, frame)| frame)
    })
}

fn sorted_call_sites(image: &Image) -> Vec<(usize, u32)> {
    let sites = rows(&image.call_sites).iter();
    let mut sites: Vec<_> = sites
        .map(|site| ((&raw const site.offset as usize).wrapping_add_signed(site.offset as isize), site.frame))
        .collect();
    sites.sort_by_key(|&(mark, _)| mark);
    sites
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(file: &'static str, number: u32, label: &'static str) -> Line {
        Line { file: file.as_bytes(), number, label: label.as_bytes() }
    }

    #[test]
    fn prelude_frames_show_as_one_builtin_at_its_caller() {
        let frames = [
            line("", 9, ""),
            line("a.rb", 3, "block in <main>"),
            line("", 7, "Array#each"),
            line("", 8, "Enumerable#sum"),
            line("a.rb", 2, "<main>"),
            line("", 1, "Kernel#load"),
        ];
        let shown = [line("a.rb", 3, "block in <main>"), line("a.rb", 2, "Enumerable#sum"), line("a.rb", 2, "<main>")];
        assert_eq!(visible(frames.into_iter()), shown);
    }

    #[test]
    fn a_builtin_that_another_dispatches_to_is_shown() {
        let frames = [
            line("", 0, "Range#each"),
            line("", Frame::DISPATCHES, ""),
            line("", 0, "Enumerable#map"),
            line("a.rb", 2, "<main>"),
        ];
        let shown = ["Range#each", "Enumerable#map", "<main>"].map(|label| line("a.rb", 2, label));
        assert_eq!(visible(frames.into_iter()), shown);
    }

    #[test]
    fn the_walk_stops_at_the_outermost_frame_or_a_broken_link() {
        let mut stack = [0_usize; 8];
        let frame = |index: usize| stack.as_ptr() as usize + index * WORD;
        let (first, outermost) = (frame(0), frame(6));
        let chain = [frame(2), 10, frame(4), 20, outermost, 30, 0, 40];
        OUTERMOST_FRAME.set(outermost);
        for (second_link, expected) in [(chain[2], &[10, 20][..]), (first, &[10]), (usize::MAX, &[10])] {
            stack = chain;
            stack[2] = second_link;
            std::hint::black_box(&stack);
            assert_eq!(return_addresses(first).collect::<Vec<_>>(), expected);
        }
    }
}
