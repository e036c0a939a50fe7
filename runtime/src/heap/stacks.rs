//! The stacks of fibers, as the collector sees them. One is a root only while its owner is reachable.

use std::slice;

use super::WORD;
use super::pacing::Collection;
use super::space::Space;
use super::trace::{Tracer, conservative_roots};

/// What a stack counts for in deciding when to collect: about what a shallow one touches.
pub(super) const STACK_COST: usize = 16 << 10;

struct Stack {
    /// `None` for the program's first stack, which is always a root.
    owner: Option<usize>,
    /// The lowest address in use, which is the base unless the stack is suspended.
    top: usize,
    base: usize,
    has_run: bool,
}

pub(super) struct Stacks {
    /// By number. It is empty until a second stack is added.
    table: Vec<Option<Stack>>,
    vacant: Vec<usize>,
    running: usize,
    /// The numbers of the stacks whose owners have died, which are yet to be removed.
    pub(super) abandoned: Vec<usize>,
}

/// The cells that each suspended stack refers to, with its owner.
pub(super) struct Roots(Vec<(Option<usize>, Vec<usize>)>);

impl Stacks {
    pub(super) const fn new() -> Stacks {
        Stacks { table: Vec::new(), vacant: Vec::new(), running: 0, abandoned: Vec::new() }
    }

    pub(super) fn cost(&self) -> usize {
        (self.table.len() - self.vacant.len() - self.abandoned.len()) * STACK_COST
    }

    pub(super) fn add(&mut self, owner: usize, base: usize, first_base: usize) -> usize {
        if self.table.is_empty() {
            self.table.push(Some(Stack { owner: None, top: first_base, base: first_base, has_run: true }));
        }
        let number = self.vacant.pop().unwrap_or(self.table.len());
        self.table.resize_with(self.table.len().max(number + 1), || None);
        self.table[number] = Some(Stack { owner: Some(owner), top: base, base, has_run: true });
        number
    }

    pub(super) fn remove(&mut self, number: usize) {
        self.table[number] = None;
        self.vacant.push(number);
    }

    /// Suspends the running stack at `top`, and gives the base of the next.
    pub(super) fn switch(&mut self, top: usize, next: usize) -> usize {
        let left = self.table[std::mem::replace(&mut self.running, next)].as_mut().expect("it is running");
        (left.top, left.has_run) = (top, true);
        let entered = self.table[next].as_mut().expect("its owner is alive");
        entered.top = entered.base;
        entered.base
    }

    /// A minor collection skips the stacks that have not run since the last one, which marked all that they refer to.
    pub(super) fn roots(&mut self, space: &Space, kind: Collection) -> Roots {
        let is_minor = kind == Collection::Minor;
        let roots = |stack: &mut Stack| {
            // SAFETY: the stack is mapped from where it was suspended up to its base.
            let words = unsafe { slice::from_raw_parts(stack.top as *const usize, (stack.base - stack.top) / WORD) };
            (std::mem::take(&mut stack.has_run) || !is_minor)
                .then(|| (stack.owner, conservative_roots(space, words, is_minor)))
        };
        Roots(self.table.iter_mut().flatten().filter_map(roots).collect())
    }

    /// Follows marking.
    pub(super) fn find_abandoned(&mut self, space: &Space) {
        for (number, entry) in self.table.iter_mut().enumerate().filter(|&(number, _)| number != self.running) {
            if entry.take_if(|stack| stack.owner.is_some_and(|owner| !space.marks.contains(owner))).is_some() {
                self.abandoned.push(number);
            }
        }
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
