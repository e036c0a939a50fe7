//! Finds the instance variables that can be read before they are assigned.
//!
//! Follows each new object from its allocation, into the methods called on it and out of the prelude
//! functions that return it, with the set of fields assigned so far. A field is always set if no read on
//! the way comes first, and it is in that set wherever the object escapes from view. Assignments are never
//! undone, so one pass in block order is enough: a back edge can only bring a larger set.

use crate::engine::{Engine, InstanceId};
use crate::heap::{Kind, Node};
use ir::call::{RECEIVER, Target};
use ir::{BlockId, Exit, HeapId, Inst, Member, Name, Op, Primitive, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Calls deeper than this count as an escape.
const DEEPEST_CALL: u32 = 12;

type Assigned = FxHashSet<Name>;
/// The callee, the caller and the result. A list of them is sorted by callee.
type Call = (InstanceId, InstanceId, Value);

impl Node {
    /// Notes that an object escapes with these fields assigned, and says whether that is news.
    pub fn escapes_with(&mut self, assigned: &Assigned) -> bool {
        let Some(known) = &mut self.assigned_on_escape else {
            self.assigned_on_escape = Some(assigned.clone());
            return true;
        };
        let before = known.len();
        known.retain(|field| assigned.contains(field));
        known.len() < before
    }
}

impl Engine {
    pub fn find_unset_fields(&mut self) {
        let mut calls = Vec::new();
        let mut births = Vec::new();
        for id in self.live_instances() {
            let (summary, types) = (self.summary(id), &self.instances[id].types);
            let gives_objects = |call: Value| self.types.heap_ids(types[call]).next().is_some();
            let giving = summary.calls.iter().filter(|&&(call, _)| gives_objects(call));
            calls.extend(giving.map(|&(call, callee)| (callee, id, call)));
            for &value in &summary.births {
                let objects = self.types.heap_ids(types[value]);
                let objects = objects.filter(|&node| matches!(self.heap[node].kind, Kind::Object(_)));
                births.extend(objects.map(|node| (id, value, node)));
            }
        }
        calls.sort_unstable_by_key(|&(callee, ..)| callee);
        let check_frozen = self.program.names.intern("__check_frozen");
        let made_class = self.program.names.intern(crate::heap::MADE_CLASS);
        for (id, value, node) in births {
            let mut walk = Walk {
                engine: self,
                node: self.heap.find(node),
                check_frozen,
                escapes: Vec::new(),
                read_early: Vec::new(),
            };
            walk.outwards(id, value, Assigned::from_iter([made_class]), &calls, 0);
            let Walk { escapes, read_early, .. } = walk;
            self.reshape(node, |node| {
                let escaped = escapes.iter().fold(false, |changed, assigned| node.escapes_with(assigned) | changed);
                read_early.into_iter().fold(escaped, |changed, field| node.read_early.insert(field) | changed)
            });
        }
    }
}

struct Walk<'a> {
    engine: &'a Engine,
    node: HeapId,
    /// A new object is not frozen, so this helper does nothing with it.
    check_frozen: Name,
    escapes: Vec<Assigned>,
    read_early: Vec<Name>,
}

/// How a function returns while the object is still in view.
struct Returned {
    assigned: Assigned,
    is_the_object: bool,
}

impl Walk<'_> {
    fn outwards(&mut self, id: InstanceId, object: Value, assigned: Assigned, calls: &[Call], depth: u32) {
        for returned in self.through(id, object, assigned, 0).into_iter().filter(|returned| returned.is_the_object) {
            let from_here = &calls[calls.partition_point(|&(callee, ..)| callee < id)..];
            let callers_here = &from_here[..from_here.partition_point(|&(callee, ..)| callee == id)];
            // Only a call with one callee is sure to give the new object.
            let follows = |&(_, caller, call): &Call| {
                !self.engine.body(caller).is_users && self.engine.instances[caller].links[&call].len() == 1
            };
            if depth < DEEPEST_CALL && callers_here.iter().all(follows) {
                callers_here.iter().for_each(|&(_, caller, call)| {
                    self.outwards(caller, call, returned.assigned.clone(), calls, depth + 1)
                });
            } else {
                self.escapes.push(returned.assigned);
            }
        }
    }

    /// Follows the object from where the value is defined to the function's returns.
    fn through(&mut self, id: InstanceId, object: Value, assigned: Assigned, depth: u32) -> Vec<Returned> {
        let func = &self.engine.body(id).func;
        let mut aliases = vec![object];
        let mut waiting = Some(assigned);
        let mut incoming: FxHashMap<BlockId, Assigned> = FxHashMap::default();
        let mut returns = Vec::new();
        for block in self.engine.live_blocks(id) {
            let mut state = if func.blocks[block.id].params.contains(&object) {
                waiting.take()
            } else {
                incoming.remove(&block.id)
            };
            let mut flow = |walk: &mut Self, edge: &ir::Edge, assigned: &Assigned, aliases: &[Value]| {
                if edge.args.iter().any(|arg| aliases.contains(arg)) {
                    return walk.escapes.push(assigned.clone());
                }
                incoming
                    .entry(edge.target)
                    .and_modify(|known| known.retain(|field| assigned.contains(field)))
                    .or_insert_with(|| assigned.clone());
            };
            func.blocks[block.id]
                .handler
                .iter()
                .zip(&state)
                .for_each(|(edge, assigned)| flow(self, edge, assigned, &aliases));
            for inst in block.insts {
                if inst.result == object {
                    state = waiting.take();
                } else if inst.args.iter().any(|arg| aliases.contains(arg)) {
                    state = state.and_then(|assigned| self.used_by(id, inst, assigned, &mut aliases, depth));
                }
            }
            let Some(assigned) = state else { continue };
            block.edges.iter().for_each(|edge| flow(self, edge, &assigned, &aliases));
            match block.exit {
                Some(Exit::Return(value)) => {
                    returns.push(Returned { assigned, is_the_object: aliases.contains(value) })
                }
                Some(Exit::Throw(value)) if aliases.contains(value) => self.escapes.push(assigned),
                _ => {}
            }
        }
        returns
    }

    /// The fields assigned after an instruction that uses the object; `None` if there is no more to follow.
    fn used_by(
        &mut self,
        id: InstanceId,
        inst: &Inst,
        mut assigned: Assigned,
        aliases: &mut Vec<Value>,
        depth: u32,
    ) -> Option<Assigned> {
        let is_only_receiver = !inst.args[RECEIVER + 1..].iter().any(|arg| aliases.contains(arg));
        match inst.op {
            Op::Set(field) if is_only_receiver => _ = assigned.insert(field),
            Op::Get(field) | Op::Has(field) => self.read_early.extend((!assigned.contains(&field)).then_some(field)),
            Op::Refine(_) if is_only_receiver => aliases.push(inst.result),
            Op::Primitive(Primitive::Same | Primitive::IsInstance | Primitive::Identity | Primitive::IsFrozen) => {}
            Op::Call(ref call) if matches!(call.target, Target::Method(name, _) if name == self.check_frozen) => {}
            Op::Call(_) if is_only_receiver && depth < DEEPEST_CALL => {
                return self.called(id, inst, assigned, aliases, depth);
            }
            _ => {
                self.escapes.push(assigned);
                return None;
            }
        }
        Some(assigned)
    }

    fn called(
        &mut self,
        id: InstanceId,
        inst: &Inst,
        assigned: Assigned,
        aliases: &mut Vec<Value>,
        depth: u32,
    ) -> Option<Assigned> {
        let (engine, node) = (self.engine, self.node);
        // A field that turns up later is dealt with in the next round.
        if engine.heap[self.node]
            .slots
            .keys()
            .all(|slot| matches!(slot, crate::heap::Slot::Named(field) if assigned.contains(field)))
            && depth > 1
        {
            self.escapes.push(assigned);
            return None;
        }
        let links =
            engine.links(id, inst).iter().filter(|link| engine.heap.canonical(link.receiver) == Member::Object(node));
        let returns: Vec<Returned> = links
            .flat_map(|link| {
                self.through(
                    link.instance,
                    engine.body(link.instance).func.params()[RECEIVER],
                    assigned.clone(),
                    depth + 1,
                )
            })
            .collect();
        let returning_it = returns.iter().filter(|returned| returned.is_the_object).count();
        let is_mixed = returning_it > 0 && returning_it < returns.len();
        let assigned = returns.into_iter().map(|returned| returned.assigned).reduce(|a, b| &a & &b)?;
        if is_mixed {
            self.escapes.push(assigned);
            return None;
        }
        aliases.extend((returning_it > 0).then_some(inst.result));
        Some(assigned)
    }
}
