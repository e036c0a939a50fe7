//! A pattern with its compiled forms, and the choice between the two matchers.

use std::iter::successors;
use std::ops::Range;
use std::time::Duration;

use abi::object::content::{ASCII, BROKEN};
use abi::object::encoding::{US_ASCII, UTF_8};
use abi::word::NIL;

use super::backtrack::Search;
use super::engine::{Code, Failure, Matcher};
use super::steps::{self, Steps};
use super::syntax::{Anchor, Node, Pattern};
use super::translate::{Refusal, Slots, translate};
use crate::heap::Str;
use crate::text::chars::content_of;
use crate::text::index::{string_advance, string_is_boundary, string_previous};
use crate::text::matches::Group;
use crate::text::symbols;

pub(super) const FORWARDS: u8 = 0;
const BACKWARDS: u8 = 2;

type Translation = (Code, Slots);

#[derive(Default)]
pub(super) struct LastSearch {
    matcher: Matcher,
    pub groups: Vec<Group>,
    /// Where the match began, before any `\K`.
    pub attempt: usize,
    pub refusal: Refusal,
}

pub(super) struct Program {
    pub pattern: Pattern,
    pub layout: Vec<Group>,
    /// No match starts more than this many bytes before the end.
    reach: usize,
    /// By whether the subject is read as UTF-8, then by direction. Each is made when first needed, if it can be.
    translations: [[Option<Option<Translation>>; 3]; 2],
    /// By whether the subject is read as UTF-8.
    steps: [Option<Steps>; 2],
}

#[derive(Clone, Copy)]
struct Request {
    subject: Str,
    /// Where the subject starts, as far as the pattern can tell.
    origin: usize,
    from: usize,
    direction: u8,
    unicode: bool,
    seconds: f64,
}

impl Program {
    pub fn new(pattern: Pattern) -> Program {
        let group = |name: &Option<String>| Group {
            start: Group::UNMATCHED,
            end: Group::UNMATCHED,
            name: name.as_ref().map_or(NIL, |name| symbols::intern(name.as_bytes(), false)),
        };
        let layout = pattern.names.iter().map(group).collect();
        Program {
            layout,
            reach: reach(&pattern).unwrap_or(usize::MAX),
            pattern,
            translations: Default::default(),
            steps: Default::default(),
        }
    }

    #[inline]
    pub fn search(
        &mut self,
        subject: Str,
        Range { start: origin, end: mut from }: Range<usize>,
        direction: u8,
        seconds: f64,
        last: &mut LastSearch,
    ) -> Result<bool, Failure> {
        let encoding = match (content_of(subject), self.pattern.fixed_encoding) {
            (BROKEN, _) => return Err(Failure::Encoding),
            (ASCII, fixed) => fixed.unwrap_or(US_ASCII),
            (_, Some(fixed)) if fixed != subject.encoding() => return Err(Failure::Encoding),
            _ => subject.encoding(),
        };
        if direction == FORWARDS {
            from = from.max(subject.len().saturating_sub(self.reach));
        }
        while !string_is_boundary(subject, from) {
            from += 1;
        }
        let request = Request { subject, origin, from, direction, unicode: encoding == UTF_8, seconds };
        let translation = self.translations[usize::from(request.unicode)][usize::from(direction)]
            .get_or_insert_with(|| compile(&self.pattern, request));
        let Some((code, slots)) = translation else { return self.backtrack(request, last) };
        let can_memoise = self.pattern.is_regular();
        loop {
            // SAFETY: if the code reads UTF-8 then the subject is valid, and `from` is the start of a character.
            match unsafe { last.matcher.run(code, request.bytes(), from - origin, request.timeout(), !can_memoise) } {
                Ok(Some(spans)) => {
                    last.groups.clone_from(&self.layout);
                    slots.fill(&mut last.groups, spans);
                    last.attempt = last.matcher.attempt();
                    last.shift(origin);
                    return Ok(true);
                }
                Ok(None) if direction == BACKWARDS && from > 0 => from = string_previous(subject, from),
                Ok(None) => return Ok(false),
                Err(Failure::Limit) if can_memoise => return self.backtrack(request, last),
                Err(failure) => return Err(failure),
            }
        }
    }

    #[inline(never)]
    fn backtrack(&mut self, request: Request, last: &mut LastSearch) -> Result<bool, Failure> {
        let Request { subject, origin, from, direction, unicode, .. } = request;
        let steps = match &mut self.steps[usize::from(unicode)] {
            Some(steps) => steps,
            empty => empty.insert(steps::compile(&self.pattern, unicode).map_err(Failure::Refused)?),
        };
        let following = |&at: &usize| match direction {
            FORWARDS if at < subject.len() => Some(string_advance(subject, at, 1)),
            BACKWARDS if at > 0 => Some(string_previous(subject, at)),
            _ => None,
        };
        // SAFETY: if the steps read UTF-8 then the subject is valid, and each of these offsets starts a character.
        let mut search =
            unsafe { Search::new(steps, &mut last.matcher, request.bytes(), from - origin, request.timeout()) };
        for at in successors(Some(from), following) {
            if let Some(spans) = search.attempt(at - origin)? {
                let filled = |(group, span): (&Group, &[usize; 2])| Group {
                    start: span[0] as i64,
                    end: span[1] as i64,
                    ..*group
                };
                (last.groups, last.attempt) = (self.layout.iter().zip(spans).map(filled).collect(), at - origin);
                last.shift(origin);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl LastSearch {
    /// Makes offsets from `origin` into offsets from the start.
    #[inline]
    fn shift(&mut self, origin: usize) {
        if origin > 0 {
            self.attempt += origin;
            for group in self.groups.iter_mut().filter(|group| group.start != Group::UNMATCHED) {
                (group.start, group.end) = (group.start + origin as i64, group.end + origin as i64);
            }
        }
    }
}

impl Request {
    #[inline]
    fn bytes<'a>(self) -> &'a [u8] {
        &self.subject.bytes()[self.origin..]
    }

    #[inline]
    fn timeout(self) -> Option<Duration> {
        if self.seconds > 0.0 { Duration::try_from_secs_f64(self.seconds).ok() } else { None }
    }
}

fn has_search_start(pattern: &Pattern) -> bool {
    pattern.root.find(&|node| matches!(node, Node::Anchor(Anchor::SearchStart))).is_some()
}

fn reach(pattern: &Pattern) -> Option<usize> {
    // The one more byte is for the newline that `\Z` allows.
    (pattern.root.ends_anchored() && !has_search_start(pattern)).then(|| pattern.root.most_bytes()?.checked_add(1))?
}

#[cold]
fn compile(pattern: &Pattern, request: Request) -> Option<Translation> {
    // A backward search is a series of anchored ones, and PCRE2 would move `\G` to the start of each.
    if request.direction == BACKWARDS && has_search_start(pattern) {
        return None;
    }
    let (text, slots) = translate(pattern, request.unicode).ok()?;
    let anchored = request.direction != FORWARDS || pattern.root.starts_anchored();
    Some((Code::compile(&text, request.unicode, anchored)?, slots))
}
