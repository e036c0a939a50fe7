//! The stacks of fibers, as the collector sees them. One is a root only while its owner is reachable.

use std::slice;

use super::WORD;
use super::pacing::Collection;
use super::space::Space;
use super::trace::{Tracer, conservative_roots};

/// What a stack counts for in deciding when to collect: about what a shallow one touches.
pub(super) const STACK_COST: usize = 16 << 10;

#[derive(Clone, Copy, Default)]
struct Stack {
    /// `None` for the program's first stack, which is always a root.
    owner: Option<usize>,
    /// The lowest address in use when it was last suspended.
    top: usize,
    base: usize,
    is_live: bool,
    has_run: bool,
}

pub(super) struct Stacks {
    /// By number. It is empty until a second stack is added.
    table: Vec<Stack>,
    running: usize,
    abandoned: Vec<usize>,
    vacant: Vec<usize>,
}

/// The cells that each suspended stack refers to, with its owner.
pub(super) struct Roots(Vec<(Option<usize>, Vec<usize>)>);

impl Stacks {
    pub(super) const fn new() -> Stacks {
        Stacks { table: Vec::new(), running: 0, abandoned: Vec::new(), vacant: Vec::new() }
    }

    pub(super) fn cost(&self) -> usize {
        (self.table.len() - self.vacant.len() - self.abandoned.len()) * STACK_COST
    }

    pub(super) fn running_base(&self) -> Option<usize> {
        self.table.get(self.running).map(|stack| stack.base)
    }

    pub(super) fn add(&mut self, owner: usize, top: usize, base: usize, first_base: usize) -> usize {
        if self.table.is_empty() {
            self.table.push(Stack { base: first_base, is_live: true, ..Stack::default() });
        }
        let number = self.vacant.pop().unwrap_or(self.table.len());
        self.table.resize(self.table.len().max(number + 1), Stack::default());
        self.table[number] = Stack { owner: Some(owner), top, base, is_live: true, has_run: true };
        number
    }

    pub(super) fn take_abandoned(&mut self) -> Option<usize> {
        self.abandoned.pop().inspect(|&number| self.vacant.push(number))
    }

    #[inline(always)]
    pub(super) fn switch(&mut self, next: usize, is_last: bool) -> (*mut usize, usize) {
        let (left, next_top) = (std::mem::replace(&mut self.running, next), self.table[next].top);
        if is_last {
            self.abandon(left);
        }
        let left = &mut self.table[left];
        left.has_run = true;
        (&raw mut left.top, next_top)
    }

    #[cold]
    fn abandon(&mut self, number: usize) {
        self.table[number].is_live = false;
        self.abandoned.push(number);
    }

    fn suspended(&self) -> impl Iterator<Item = (usize, &Stack)> {
        self.table.iter().enumerate().filter(|&(number, stack)| stack.is_live && number != self.running)
    }

    /// A minor collection skips the stacks that have not run since the last one, which marked all that they refer to.
    pub(super) fn roots(&mut self, space: &Space, kind: Collection) -> Roots {
        let is_minor = kind == Collection::Minor;
        let roots = |(_, stack): (_, &Stack)| {
            // SAFETY: the stack is mapped from where it was suspended up to its base.
            let words = unsafe { slice::from_raw_parts(stack.top as *const usize, (stack.base - stack.top) / WORD) };
            (stack.owner, conservative_roots(space, words, is_minor))
        };
        let roots = self.suspended().filter(|(_, stack)| stack.has_run || !is_minor).map(roots).collect();
        self.table.iter_mut().for_each(|stack| stack.has_run = false);
        Roots(roots)
    }

    /// Follows marking.
    pub(super) fn find_abandoned(&mut self, space: &Space) {
        let is_orphan = |(_, stack): &(_, &Stack)| stack.owner.is_some_and(|owner| !space.marks.contains(owner));
        let orphans: Vec<usize> = self.suspended().filter(is_orphan).map(|(number, _)| number).collect();
        orphans.into_iter().for_each(|number| self.abandon(number));
    }
}

impl Roots {
    /// Marks from the stacks whose owners are marked. Says whether there were any.
    pub(super) fn mark_reached(&mut self, tracer: &mut Tracer) -> bool {
        let reached: Vec<_> =
            self.0.extract_if(.., |(owner, _)| owner.is_none_or(|owner| tracer.is_marked(owner))).collect();
        reached.iter().flat_map(|(_, cells)| cells).for_each(|&cell| tracer.mark(cell));
        !reached.is_empty()
    }
}
