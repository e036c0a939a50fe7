//! The order in which steps are evaluated, and which of them need not be.
//!
//! An instance is named by its arguments' types, so each member that an argument gains makes a new instance and
//! abandons the old. Two things keep that from multiplying:
//!
//! - A call with a wide argument waits to be linked again until nothing else is left, and so gains many at once.
//! - Abandoned instances are put to sleep from time to time. They keep their dirty steps, in case a call comes back.
//!
//! Whatever an instance that is awake links to is awake too, so the instances that can run are always up to date.

use crate::engine::{Engine, InstanceId, Reader};
use ir::call::RECEIVER;
use ir::{Inst, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::{BTreeSet, BinaryHeap};

/// How deep new instances are evaluated on the spot; beyond it they wait in the queue.
const EAGER_DEPTH: u32 = 400;
/// An argument with this many members is wide.
const WIDE: usize = 4;
/// The steps between two searches for abandoned instances, for each instance that there is.
const STEPS_PER_SEARCH: usize = 8;

#[derive(Default)]
pub struct Schedule {
    /// Newest first, so that callees settle before their callers look again.
    queue: BinaryHeap<InstanceId>,
    /// The calls that wait to be linked again.
    waiting: Vec<Reader>,
    pub depth: u32,
    /// How many steps and links have been evaluated since the last search for abandoned instances.
    pub steps: usize,
}

impl Schedule {
    pub fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }
}

#[derive(Default)]
pub struct Progress {
    pub dirty: BTreeSet<u32>,
    pub is_scheduled: bool,
    is_asleep: bool,
    /// For each call that is costly to link, its other operands when it was linked. It is dropped when anything
    /// else that linking read has changed.
    linked_for: FxHashMap<u32, SmallVec<Type, 6>>,
    /// The calls that have waited their turn.
    due: FxHashSet<u32>,
}

#[derive(PartialEq)]
pub enum Linking {
    All,
    /// The links that the call has still hold.
    NewReceivers,
    Later,
}

impl Engine {
    /// Evaluates steps until none is dirty, or the budget is spent.
    pub fn propagate(&mut self) {
        loop {
            while let Some(next) = self.schedule.queue.pop() {
                if self.instances[next].progress.is_asleep {
                    self.instances[next].progress.is_scheduled = false;
                    continue;
                }
                self.run(next);
                if self.budget.is_spent() {
                    return;
                }
                if self.schedule.steps > STEPS_PER_SEARCH * self.instances.len() {
                    self.put_abandoned_to_sleep();
                }
            }
            let waiting = std::mem::take(&mut self.schedule.waiting);
            if waiting.is_empty() {
                return;
            }
            waiting.iter().for_each(|call| _ = self.instances[call.instance].progress.due.insert(call.step));
            self.revisit(waiting);
        }
    }

    /// Evaluates a new instance, now if the stack allows.
    pub fn start(&mut self, id: InstanceId) {
        let progress = &mut self.instances[id].progress;
        progress.dirty.insert(0);
        progress.is_scheduled = true;
        if self.schedule.depth < EAGER_DEPTH { self.run(id) } else { self.schedule.queue.push(id) }
    }

    /// Has the steps evaluated again, and any calls among them linked afresh.
    pub fn wake(&mut self, readers: Vec<Reader>) {
        readers.iter().for_each(|at| _ = self.instances[at.instance].progress.linked_for.remove(&at.step));
        self.revisit(readers);
    }

    /// Has the steps evaluated again, because of a change that does not affect their links.
    pub fn revisit(&mut self, readers: Vec<Reader>) {
        for reader in readers {
            self.instances[reader.instance].progress.dirty.insert(reader.step);
            self.enqueue(reader.instance);
        }
    }

    fn enqueue(&mut self, id: InstanceId) {
        let progress = &mut self.instances[id].progress;
        if !progress.is_asleep && !progress.dirty.is_empty() && !std::mem::replace(&mut progress.is_scheduled, true) {
            self.schedule.queue.push(id);
        }
    }

    /// Decides how much of a call to link now, and takes that to be done.
    pub fn plan_linking(&mut self, at: Reader, call: &Inst, operands: &[Type]) -> Linking {
        let (receiver, others) = (operands[RECEIVER], &operands[RECEIVER + 1..]);
        let instance = &mut self.instances[at.instance];
        let progress = &mut instance.progress;
        if progress.linked_for.get(&at.step).is_some_and(|known| known[..] == *others) {
            return Linking::NewReceivers;
        }
        let is_wide = others.iter().any(|&ty| self.types[ty].len() >= WIDE);
        if is_wide && instance.links.contains_key(&call.result) && !progress.due.remove(&at.step) {
            self.schedule.waiting.push(at);
            return Linking::Later;
        }
        // A link does not say whether its receiver was a literal.
        if self.types[receiver].len() > 1 || is_wide && self.types.scalar(receiver).is_none() {
            progress.linked_for.insert(at.step, others.iter().copied().collect());
        } else {
            progress.linked_for.remove(&at.step);
        }
        Linking::All
    }

    fn put_abandoned_to_sleep(&mut self) {
        self.schedule.steps = 0;
        self.instances.values_mut().for_each(|instance| instance.progress.is_asleep = true);
        [self.entry, self.stack_overflow].into_iter().for_each(|root| self.rouse(root));
    }

    /// Wakes an instance that a call has linked to, and all that it links to.
    pub fn rouse(&mut self, id: InstanceId) {
        if !self.instances[id].progress.is_asleep {
            return;
        }
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            if std::mem::take(&mut self.instances[next].progress.is_asleep) {
                self.enqueue(next);
                pending.extend(self.instances[next].links.values().flatten().map(|link| link.instance));
            }
        }
    }
}
