//! A backtracking matcher, for the patterns that PCRE2 would match differently and for those that make it run away.
//!
//! Choices and changes go on one log, which a failure unwinds. Once a search has failed often, it remembers where, so
//! that a pattern with no backreference, call or large count cannot take exponential time.

use std::time::{Duration, Instant};

use abi::object::encoding::{BINARY, UTF_8};

use super::engine::{Failure, MAX_STACK, MAX_STEPS, Matcher};
use super::steps::{Label, Memo, Register, Step, Steps};
use crate::text::case::fold;
use crate::text::chars::{decode, is_continuation};

/// The start and end of a group.
pub(super) type Span = [usize; 2];

const UNSET: usize = usize::MAX;
const FAILURES_BETWEEN_CHECKS: u32 = 1 << 12;

/// Each call's registers follow these.
const RETURN_LABEL: usize = 0;
const CALLER: usize = 1;
const DEPTH: usize = 2;
const FIRST_REGISTER: usize = 3;

enum Entry {
    Choice(Label, usize),
    /// Unwinding this far means that the fork has failed at this position.
    Tried(Label, usize),
    Dropped,
    Register {
        index: usize,
        old: usize,
    },
    Frame {
        old: usize,
        registers: usize,
    },
    Keep(usize),
    Opened {
        group: usize,
        old: Span,
    },
    Closed {
        group: usize,
        old: Span,
        new: Span,
        depth: usize,
    },
}

pub(super) struct Search<'a> {
    program: &'a mut Steps,
    matcher: &'a mut Matcher,
    subject: &'a [u8],
    origin: usize,
    /// Only within an absence operator is this short of the subject's end.
    end: usize,
    keep: usize,
    spans: Vec<Span>,
    registers: Vec<usize>,
    frame: usize,
    log: Vec<Entry>,
    /// By leaf, then by ASCII character: whether it matches, once that is known.
    answers: Vec<[Option<bool>; 128]>,
    /// A bit for each step at each position. Empty until it is worth having.
    failed: Vec<u64>,
    failures: u32,
    deadline: Option<Instant>,
}

impl<'a> Search<'a> {
    /// # Safety
    /// If the program reads UTF-8, the subject must be valid, and `origin` and every attempt must start a character.
    pub unsafe fn new(
        program: &'a mut Steps,
        matcher: &'a mut Matcher,
        subject: &'a [u8],
        origin: usize,
        timeout: Option<Duration>,
    ) -> Search<'a> {
        Search {
            spans: vec![[UNSET; 2]; program.entries.len()],
            answers: vec![[None; 128]; program.leaves.len()],
            deadline: timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            program,
            matcher,
            subject,
            origin,
            end: subject.len(),
            keep: 0,
            registers: vec![0; FIRST_REGISTER],
            frame: 0,
            log: Vec::new(),
            failed: Vec::new(),
            failures: 0,
        }
    }

    /// Each group's span, if there is a match at exactly this offset. Those that did not match are `usize::MAX`.
    pub fn attempt(&mut self, at: usize) -> Result<Option<&[Span]>, Failure> {
        self.spans.fill([UNSET; 2]);
        self.keep = at;
        let Some(end) = self.run(0, at)? else { return Ok(None) };
        self.spans[0] = [self.keep.min(end), end];
        self.spans.iter_mut().filter(|span| span[1] == UNSET).for_each(|span| span[0] = UNSET);
        Ok(Some(&self.spans))
    }

    fn run(&mut self, mut label: Label, mut at: usize) -> Result<Option<usize>, Failure> {
        let floor = self.log.len();
        loop {
            if matches!(self.program.steps[label], Step::Accept) {
                return Ok(Some(at));
            } else if self.log.len() * size_of::<Entry>() + size_of_val(&self.registers[..]) > MAX_STACK {
                return Err(Failure::Limit);
            }
            (label, at) = match self.step(label, at)? {
                Some(next) => next,
                None => {
                    self.count_failure()?;
                    let Some(choice) = self.unwind(floor, true) else { return Ok(None) };
                    choice
                }
            };
        }
    }

    /// Where to go on, or `None` to fail.
    #[inline]
    fn step(&mut self, label: Label, at: usize) -> Result<Option<(Label, usize)>, Failure> {
        let next = label + 1;
        let moved = |to: Option<usize>| Ok(to.map(|to| (next, to)));
        match self.program.steps[label] {
            Step::Char(wanted) => {
                return moved(self.char_at(at).filter(|&(char, _)| char == wanted).map(|(_, width)| at + width));
            }
            Step::Leaf(leaf) => return moved(self.leaf(leaf, at)?),
            Step::SearchStart => return moved((at == self.origin).then_some(at)),
            Step::Keep => self.log.push(Entry::Keep(std::mem::replace(&mut self.keep, at))),
            Step::Back(count) => return moved((0..count).try_fold(at, |at, _| self.previous(at))),
            Step::Jump(to) => return Ok(Some((to, at))),
            Step::Fork { first, second, memo } => return Ok(self.fork(label, at, first, second, memo)),
            Step::Mark(mark) => {
                self.set(mark, at);
                self.set(mark + 1, self.log.len() + 1);
            }
            Step::Commit { mark, rewind } => {
                let since = self.get(mark + 1);
                let choices =
                    self.log[since..].iter_mut().filter(|it| matches!(it, Entry::Choice(..) | Entry::Tried(..)));
                choices.for_each(|entry| *entry = Entry::Dropped);
                return moved(Some(if rewind { self.get(mark) } else { at }));
            }
            Step::Refute(mark) => return Ok(self.unwind(self.get(mark + 1), false)),
            Step::EndRound { mark, exit, captures } if self.get(mark) == at => {
                let changed = if captures { self.empty_round_changed(mark, at) } else { Some(false) };
                return Ok(changed.map(|changed| (if changed { next } else { exit }, at)));
            }
            Step::EndRound { .. } | Step::Accept => {}
            Step::ResetCount(counter) => self.set(counter, 0),
            Step::Count { counter, min, max, lazy, exit } => {
                let done = self.get(counter);
                if max.is_some_and(|max| done >= max as usize) {
                    return Ok(Some((exit, at)));
                }
                self.set(counter, done + 1);
                if done >= min as usize {
                    let (first, second) = if lazy { (exit, next) } else { (next, exit) };
                    return Ok(self.fork(label, at, first, second, Memo::Never));
                }
            }
            Step::Open { group, start, undoable } => {
                self.set(start, at);
                let old = std::mem::replace(&mut self.spans[group], [at, UNSET]);
                self.log.extend(undoable.then_some(Entry::Opened { group, old }));
            }
            // As in CRuby, the end of a group is undone only with its start, unless levels need it to be.
            Step::Close { group, start } => {
                let (new, depth) = ([self.get(start), at], self.registers[self.frame + DEPTH]);
                let old = std::mem::replace(&mut self.spans[group], new);
                self.log.extend(self.program.has_levels.then_some(Entry::Closed { group, old, new, depth }));
            }
            Step::Backreference { ref groups, level, caseless } => {
                return moved(self.backreference(groups, level, caseless, at));
            }
            Step::UnlessSet { group, otherwise } => {
                return Ok(Some((if self.spans[group][1] == UNSET { otherwise } else { next }, at)));
            }
            Step::Call { group } => {
                let (frame, depth) = (self.registers.len(), self.registers[self.frame + DEPTH]);
                self.log.push(Entry::Frame { old: self.frame, registers: frame });
                self.registers.extend([next, self.frame, depth + 1]);
                self.registers.resize(frame + FIRST_REGISTER + self.program.registers, 0);
                self.frame = frame;
                return Ok(Some((self.program.entries[group], at)));
            }
            Step::Return => {
                let frame = self.frame;
                self.log.push(Entry::Frame { old: frame, registers: self.registers.len() });
                self.frame = self.registers[frame + CALLER];
                return Ok(Some((self.registers[frame + RETURN_LABEL], at)));
            }
            Step::Absent { exit } => return self.absent(next, exit, at).map(|()| None),
        }
        Ok(Some((next, at)))
    }

    fn get(&self, register: Register) -> usize {
        self.registers[self.frame + FIRST_REGISTER + register]
    }

    fn set(&mut self, register: Register, value: usize) {
        let index = self.frame + FIRST_REGISTER + register;
        self.log.push(Entry::Register { index, old: std::mem::replace(&mut self.registers[index], value) });
    }

    /// Undoes the log down to `floor`, or if `resumes`, down to a choice, which it gives.
    fn unwind(&mut self, floor: usize, resumes: bool) -> Option<(Label, usize)> {
        while self.log.len() > floor {
            match self.log.pop()? {
                Entry::Choice(label, at) if resumes => return Some((label, at)),
                Entry::Tried(label, at) if resumes => {
                    let bit = at * self.program.steps.len() + label;
                    self.failed[bit / 64] |= 1 << (bit % 64);
                }
                Entry::Choice(..) | Entry::Tried(..) | Entry::Dropped => {}
                Entry::Register { index, old } => self.registers[index] = old,
                Entry::Frame { old, registers } => {
                    self.frame = old;
                    self.registers.truncate(registers);
                }
                Entry::Keep(old) => self.keep = old,
                Entry::Opened { group, old } | Entry::Closed { group, old, .. } => self.spans[group] = old,
            }
        }
        None
    }

    fn fork(&mut self, label: Label, at: usize, first: Label, second: Label, memo: Memo) -> Option<(Label, usize)> {
        let remembers = match memo {
            Memo::Always => true,
            Memo::Advanced(mark) => self.get(mark) < at,
            Memo::Never => false,
        };
        if remembers && !self.failed.is_empty() {
            let bit = at * self.program.steps.len() + label;
            if self.failed[bit / 64] >> (bit % 64) & 1 == 1 {
                return None;
            }
            self.log.push(Entry::Tried(label, at));
        }
        self.log.push(Entry::Choice(second, at));
        Some((first, at))
    }

    fn count_failure(&mut self) -> Result<(), Failure> {
        self.failures += 1;
        if !self.failures.is_multiple_of(FAILURES_BETWEEN_CHECKS) {
            return Ok(());
        }
        let words = ((self.subject.len() + 1) * self.program.steps.len()).div_ceil(64);
        if self.failed.is_empty() && self.failures as usize > words && words * 8 < MAX_STACK {
            self.failed.resize(words, 0);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Failure::Timeout);
        }
        if self.failures < MAX_STEPS { Ok(()) } else { Err(Failure::Limit) }
    }

    /// Whether a round that matched nothing opened a group that had been unset or not empty. `None` if it only moved
    /// an empty group, which fails the round.
    fn empty_round_changed(&self, mark: Register, at: usize) -> Option<bool> {
        let old_span = |entry: &Entry| if let Entry::Opened { old, .. } = entry { Some(*old) } else { None };
        let mut olds = self.log[self.get(mark + 1)..].iter().filter_map(old_span);
        if olds.clone().any(|[start, end]| end == UNSET || start != end) {
            return Some(true);
        }
        olds.all(|[_, end]| end == at).then_some(false)
    }

    /// Leaves a choice for each offset up to which the text holds no match of the body, the furthest on top.
    fn absent(&mut self, body: Label, exit: Label, start: usize) -> Result<(), Failure> {
        let (outer, mut at) = (self.end, start);
        while at <= self.end {
            self.log.push(Entry::Choice(exit, at));
            let Some((_, width)) = self.char_at(at) else { break };
            // As in CRuby, only the first match from each offset counts, which may not be the shortest.
            let floor = self.log.len();
            if let Some(end) = self.run(body, at)? {
                self.end = self.previous(end).unwrap_or(0);
                self.unwind(floor, false);
            }
            at += width;
        }
        self.end = outer;
        Ok(())
    }

    fn visible(&self) -> &'a [u8] {
        &self.subject[..self.end]
    }

    fn encoding(&self) -> u8 {
        if self.program.unicode { UTF_8 } else { BINARY }
    }

    #[inline]
    fn char_at(&self, at: usize) -> Option<(char, usize)> {
        decode(self.visible().get(at..)?, self.encoding())
    }

    fn previous(&self, at: usize) -> Option<usize> {
        (0..at).rfind(|&at| !(self.program.unicode && is_continuation(self.subject[at])))
    }

    fn leaf(&mut self, index: usize, at: usize) -> Result<Option<usize>, Failure> {
        let (text, leaf) = (self.visible(), &mut self.program.leaves[index]);
        let answer =
            text.get(at).filter(|_| leaf.is_single).and_then(|&byte| self.answers[index].get_mut(byte as usize));
        match answer {
            Some(Some(known)) => return Ok(known.then_some(at + 1)),
            _ if at > text.len() => return Ok(None),
            _ => {}
        }
        // SAFETY: the maker of the search vouches for the subject, and offsets only ever move by whole characters.
        let end = unsafe { self.matcher.run(&mut leaf.code, text, at, None, true) }?.map(|spans| spans[0][1]);
        if let Some(answer) = answer {
            *answer = Some(end.is_some());
        }
        Ok(end)
    }

    fn backreference(&self, groups: &[usize], level: Option<i32>, caseless: bool, at: usize) -> Option<usize> {
        let Some(level) = level else {
            let mut spans = groups.iter().rev().map(|&group| self.spans[group]).filter(|span| span[1] != UNSET);
            return spans.find_map(|span| self.repeat_of(span, caseless, at));
        };
        let wanted = self.registers[self.frame + DEPTH].checked_add_signed(level as isize)?;
        let span = self.log.iter().rev().find_map(|entry| match *entry {
            Entry::Closed { group, new, depth, .. } if depth == wanted && groups.contains(&group) => Some(new),
            _ => None,
        })?;
        self.repeat_of(span, caseless, at)
    }

    /// The end of the span's text, if it is here again.
    fn repeat_of(&self, [start, end]: Span, caseless: bool, at: usize) -> Option<usize> {
        let (earlier, encoding) = (self.subject.get(start..end)?, self.encoding());
        if self.visible().get(at..at + earlier.len())? == earlier {
            return Some(at + earlier.len());
        }
        let is_alike = |a: char, b: char| a.eq_ignore_ascii_case(&b) || (encoding == UTF_8 && fold(a).eq(fold(b)));
        crate::text::chars::characters(earlier, encoding).try_fold(at, |at, (wanted, _)| {
            let (char, width) = self.char_at(at)?;
            (caseless && is_alike(wanted?, char)).then_some(at + width)
        })
    }
}
