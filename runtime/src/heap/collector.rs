//! The allocator's slow path, and the steps of a collection.

use std::mem::{self, MaybeUninit};
use std::{hint, slice};

use abi::image::Layout;
use abi::word::Word;

use super::pacing::{Collection, Pacing};
use super::pages::PAGE;
use super::space::Space;
use super::stacks::{STACK_COST, Stacks};
use super::stress::{self, Stress};
use super::trace::{Tracer, conservative_roots};
use super::{WORD, size_class};
use crate::system::out_of_memory;

/// What the collector must know of the running program.
#[derive(Clone, Copy)]
pub struct Mutator {
    pub layouts: &'static [Layout],
    /// Tagged words, which change between collections.
    pub globals: *const [Word],
    /// The address above the first stack's outermost frame.
    pub stack_base: usize,
}

#[repr(C)]
pub(super) struct Heap {
    /// First, because generated code reads its runs.
    pub(super) space: Space,
    /// The old objects that have been written since the last collection.
    pub(super) remembered: Vec<usize>,
    pub(super) pacing: Pacing,
    pub(super) stacks: Stacks,
    pub(super) stress: Option<Stress>,
    /// Nothing is collected without one.
    pub(super) mutator: Option<Mutator>,
    /// Whether allocation may start a collection.
    pub(super) automatic: bool,
}

impl Heap {
    pub(super) const fn new() -> Heap {
        Heap {
            space: Space::new(),
            remembered: Vec::new(),
            pacing: Pacing::new(),
            stacks: Stacks::new(),
            stress: None,
            mutator: None,
            automatic: true,
        }
    }

    /// An uninitialised cell of at least `words` words, and its size in bytes.
    #[inline]
    pub(super) fn allocate(&mut self, words: usize) -> (usize, usize) {
        if words > size_class::MAX_WORDS {
            return self.allocate_large(words);
        }
        let class = size_class::of(words);
        let bytes = size_class::cell_bytes(class);
        if self.space.runs[class].cursor + bytes > self.space.runs[class].limit {
            self.refill(class);
        }
        let run = &mut self.space.runs[class];
        run.cursor += bytes;
        (run.cursor - bytes, bytes)
    }

    /// Lengthens a large cell in place to at least `words` words, if it can, and gives its size in bytes.
    pub(super) fn extend(&mut self, cell: usize, words: usize) -> Option<usize> {
        let span = self.space.pages.span_at(cell).filter(|span| span.start == cell && span.cells() == 1)?;
        let bytes = large_bytes(words);
        let extra = bytes.checked_sub(span.cell_bytes)?;
        self.space.extend_large(cell, extra).then(|| {
            self.pacing.count(extra);
            bytes
        })
    }

    pub(super) fn add_stack(&mut self, owner: usize, top: usize, base: usize) -> usize {
        self.collect_if_due(STACK_COST);
        self.pacing.count(STACK_COST);
        self.stacks.add(owner, top, base, self.mutator.expect("a program is running").stack_base)
    }

    #[inline(never)]
    fn refill(&mut self, class: usize) {
        let bytes = size_class::cell_bytes(class);
        self.collect_if_due(bytes);
        // Runs of one cell bring every allocation here, to be counted.
        let max_bytes = if self.stress.is_some() { bytes } else { usize::MAX };
        self.pacing.count(self.space.refill(class, max_bytes));
    }

    #[inline(never)]
    fn allocate_large(&mut self, words: usize) -> (usize, usize) {
        let bytes = large_bytes(words);
        self.collect_if_due(bytes);
        self.pacing.count(bytes);
        (self.space.take_large(bytes), bytes)
    }

    fn collect_if_due(&mut self, bytes: usize) {
        let due = self.stress.as_mut().and_then(Stress::due).or(self.pacing.due(bytes));
        if let Some(kind) = due.filter(|_| self.automatic) {
            self.collect(kind);
        }
    }

    /// Puts the registers on the stack, and collects with everything from there up as roots.
    #[inline(never)]
    pub(super) fn collect(&mut self, kind: Collection) {
        let Some(mutator) = self.mutator else { return };
        let mut registers = MaybeUninit::<libc::ucontext_t>::zeroed();
        // SAFETY: the context is only written, never resumed. The stack is mapped from it up to its
        // base, and a register that this function has already changed is saved above it.
        let stack = unsafe {
            libc::getcontext(registers.as_mut_ptr());
            let top = hint::black_box(registers.as_ptr() as usize);
            slice::from_raw_parts(
                top as *const usize,
                (self.stacks.running_base().unwrap_or(mutator.stack_base) - top) / WORD,
            )
        };
        self.collect_from(kind, mutator, stack);
        hint::black_box(&registers);
    }

    #[inline(never)]
    fn collect_from(&mut self, kind: Collection, mutator: Mutator, stack: &[usize]) {
        self.space.close_runs();
        if self.stress.is_some() {
            // SAFETY: marked cells are objects, and the program's table has their layouts.
            unsafe { stress::verify_barriers(&self.space, mutator.layouts) };
        }
        // The old marks tell objects from free cells, so this comes before they are cleared.
        let roots = conservative_roots(&self.space, stack, kind == Collection::Minor);
        let mut suspended = self.stacks.roots(&self.space, kind);
        let mut remembered = mem::take(&mut self.remembered);
        if kind == Collection::Major {
            self.space.marks.clear();
            remembered.clear();
        }

        let mut tracer = Tracer::new(&mut self.space, mutator.layouts);
        roots.into_iter().for_each(|cell| tracer.mark(cell));
        // SAFETY: the program initialises each object before it allocates again, and stores only live
        // values. An object that has died unnoticed is intact, and so is all that it refers to.
        let root_words = unsafe {
            tracer.mark_words(&*mutator.globals);
            let remembered_words: usize = remembered.into_iter().map(|cell| tracer.scan(cell)).sum();
            tracer.finish();
            while suspended.mark_reached(&mut tracer) {
                tracer.finish();
            }
            stack.len() + mutator.globals.len() + remembered_words
        };

        self.stacks.find_abandoned(&self.space);
        if self.stress.is_some() {
            stress::poison_dead_cells(&self.space, kind);
        }
        let old_bytes = self.space.sweep(kind == Collection::Major);
        self.pacing.record(kind, old_bytes + self.stacks.cost(), root_words * WORD);
        if let Some(stress) = &mut self.stress {
            stress.record(old_bytes + stack.len() * WORD);
        }
    }
}

fn large_bytes(words: usize) -> usize {
    let bytes = words.checked_mul(WORD).filter(|&bytes| bytes < isize::MAX as usize / 2);
    bytes.unwrap_or_else(|| out_of_memory()).next_multiple_of(PAGE)
}
