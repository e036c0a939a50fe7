//! Puts off making an object until the paths that need it whole, so that [`scalars`] can remove the original.
//!
//! An object *escapes* where it is used other than to read or write a part. The blocks where it does, and those after
//! them where it is still live, are its *zone*. Each edge into the zone makes a copy from the parts, and the zone uses
//! that. Nothing leaves the zone with the object live, so no path makes two copies or sees both.
//!
//! Where only new objects of one shape meet at a phi, their parts meet instead, and one object is made after it.

use crate::{duplicate, scalars, strings};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use ir::cfg::{Dominators, Point, Predecessors};
use ir::{BlockId, Executable, Exit, Function, Inst, Literal, Member, Op, Primitive, Site, Type, Value, Var};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each edge into a zone gets code of its own.
const MOST_COPIES: usize = 12;

/// An exit's edge, as its block and its position there.
type Way = (BlockId, usize);

#[derive(Clone)]
struct Object {
    new: Inst,
    home: BlockId,
    part_types: Vec<Type>,
    /// The blocks that use it in any way.
    users: Vec<BlockId>,
    escapes: Vec<BlockId>,
    /// The edges that pass it to a phi, once for each time that they do.
    passings: Vec<Way>,
    /// The fields that start with no value, and the blocks that store to each.
    unfilled: FxHashMap<u32, Vec<BlockId>>,
    is_frozen: bool,
    is_stuck: bool,
}

/// Says whether it moved any object.
pub fn run(program: &mut Executable, func: &mut Function) -> bool {
    let objects = find_objects(program, func);
    if objects.is_empty() {
        return false;
    }
    let graph = Graph {
        func,
        predecessors: func.predecessors(),
        dominators: Dominators::of(func),
        unlikely: program.unlikely_blocks(func),
    };
    let phis = graph.mergeable_phis(&objects);
    if !phis.is_empty() {
        phis.into_iter().for_each(|(block, param, inputs)| merge_parts(func, block, param, &inputs));
        return true;
    }
    let zones: Vec<_> = objects.iter().filter_map(|object| Some((object, graph.zone(object)?))).collect();
    if zones.is_empty() {
        return false;
    }
    let mut middles = FxHashMap::default();
    for (object, Zone { blocks, entrances }) in &zones {
        let (original, var) = (object.new.result, Var::new(object.new.result.index()));
        for &id in blocks.iter().filter(|id| object.users.contains(id)) {
            let read = func.inst(Op::VarGet(var), &[], func.types[original], Site::HIDDEN);
            func.blocks[id].rewrite_uses(|value| if value == original { read.result } else { value });
            func.blocks[id].insts.insert(0, read);
        }
        entrances.iter().for_each(|&way| _ = middles.insert(way, None));
    }
    // Only now, so that every argument has its name in the zones before it moves to a new block.
    for (object, zone) in &zones {
        for &(from, position) in &zone.entrances {
            let middle = *middles
                .get_mut(&(from, position))
                .expect("noted")
                .get_or_insert_with(|| func.split_edge(from, position, Vec::new()));
            let (original, mut insts) = (object.new.result, Vec::new());
            let parts = object.read_parts(func, &mut insts);
            let copy = object.build(func, &parts, &mut insts);
            insts.push(func.inst(Op::VarSet(Var::new(original.index())), &[copy], Type::NIL, Site::HIDDEN));
            func.blocks[middle].insts.extend(insts);
            func.blocks[middle].exit.edges_mut()[0]
                .args
                .iter_mut()
                .filter(|arg| **arg == original)
                .for_each(|arg| *arg = copy);
        }
    }
    duplicate::promote(func);
    true
}

/// The objects that escape, but not straight away.
fn find_objects(program: &Executable, func: &Function) -> Vec<Object> {
    let indexes = scalars::indexes(func);
    let mut objects = Vec::<Object>::new();
    let mut numbers = SecondaryMap::<Value, Option<usize>>::new();
    for (id, block) in &func.blocks {
        for inst in &block.insts {
            for (position, number) in
                inst.args.iter().enumerate().filter_map(|(position, &arg)| Some((position, numbers[arg]?)))
            {
                objects[number].note_use(id, inst, position, &indexes);
            }
            if let Some(object) = Object::made_by(program, inst, id) {
                numbers[inst.result] = Some(objects.len());
                objects.push(object);
            }
        }
        if let Some(number) = block.exit.operand().and_then(|value| numbers[value]) {
            objects[number].users.push(id);
            objects[number].escapes.push(id);
        }
        for (position, edge) in block.edges().enumerate() {
            for number in edge.args.iter().filter_map(|&arg| numbers[arg]) {
                objects[number].users.push(id);
                objects[number].passings.push((id, position));
                objects[number].is_stuck |= position == block.exit.edges().len();
            }
        }
    }
    objects.retain(|object| {
        !object.is_stuck && !object.escapes.contains(&object.home) && object.escapes.len() + object.passings.len() > 0
    });
    objects
}

impl Object {
    fn made_by(program: &Executable, inst: &Inst, home: BlockId) -> Option<Object> {
        let part_types = if strings::is_new(inst) { Vec::new() } else { scalars::part_types(program, inst)? };
        let starts_empty =
            |(_, ty): &(u32, &Type)| inst.args.is_empty() && !program.types.contains(**ty, Member::Unset);
        Some(Object {
            new: inst.clone(),
            home,
            unfilled: (0..).zip(&part_types).filter(starts_empty).map(|(field, _)| (field, Vec::new())).collect(),
            part_types,
            users: Vec::new(),
            escapes: Vec::new(),
            passings: Vec::new(),
            is_frozen: false,
            is_stuck: false,
        })
    }

    fn note_use(&mut self, block: BlockId, inst: &Inst, position: usize, indexes: &scalars::Indexes) {
        self.users.push(block);
        let stays = if strings::is_new(&self.new) {
            strings::is_query(inst)
        } else {
            inst.op == Op::Primitive(Primitive::Same)
                || position == 0 && scalars::is_access(inst, indexes, self.part_types.len())
        };
        match inst.op {
            _ if !stays => self.escapes.push(block),
            Op::Primitive(Primitive::Freeze) if block == self.home => self.is_frozen = true,
            Op::Primitive(Primitive::Freeze) => self.escapes.push(block),
            Op::Store(_, field) => self.unfilled.get_mut(&field).into_iter().for_each(|stores| stores.push(block)),
            _ => {}
        }
    }

    fn is_array(&self) -> bool {
        matches!(self.new.op, Op::New(_)) && !self.new.args.is_empty()
    }

    fn read_parts(&self, func: &mut Function, insts: &mut Vec<Inst>) -> Vec<Value> {
        let Op::New(layout) = self.new.op else { return self.new.args.to_vec() };
        let mut emit = |op, args: &[Value], ty| insts.push_mut(func.inst(op, args, ty, Site::HIDDEN)).result;
        let read = |(part, &ty): (u32, &Type)| {
            if !self.is_array() {
                return emit(Op::Load(layout, part), &[self.new.result], ty);
            }
            let index = emit(Op::Const(Literal::integer(part.into())), &[], Type::INTEGER);
            emit(Op::Specialised(Primitive::ArrayLoad, layout), &[self.new.result, index], ty)
        };
        (0..).zip(&self.part_types).map(read).collect()
    }

    fn build(&self, func: &mut Function, parts: &[Value], insts: &mut Vec<Inst>) -> Value {
        let ty = func.types[self.new.result];
        let mut emit = |op, args: &[Value], ty| insts.push_mut(func.inst(op, args, ty, self.new.site)).result;
        let object = match self.new.op {
            Op::New(layout) if !self.is_array() => {
                let object = emit(Op::New(layout), &[], ty);
                (0..)
                    .zip(parts)
                    .for_each(|(field, &part)| _ = emit(Op::Store(layout, field), &[object, part], Type::NIL));
                object
            }
            ref op => emit(op.clone(), parts, ty),
        };
        if self.is_frozen {
            emit(Op::Primitive(Primitive::Freeze), &[object], Type::NIL);
        }
        object
    }
}

struct Zone {
    blocks: Vec<BlockId>,
    entrances: Vec<Way>,
}

struct Graph<'a> {
    func: &'a Function,
    predecessors: Predecessors,
    dominators: Dominators,
    unlikely: EntitySet<BlockId>,
}

impl Graph<'_> {
    /// The blocks at whose start it is still needed.
    fn live(&self, object: &Object) -> FxHashSet<BlockId> {
        let (mut live, mut pending) = (FxHashSet::default(), object.users.clone());
        while let Some(id) = pending.pop() {
            if id != object.home && live.insert(id) {
                pending.extend(self.predecessors[id].iter().map(|incoming| incoming.from));
            }
        }
        live
    }

    fn is_filled(&self, object: &Object, at_end_of: BlockId) -> bool {
        let comes_first = |&store: &BlockId| self.dominators.dominates(Point::Body(store), Point::Body(at_end_of));
        object.unfilled.values().all(|stores| stores.iter().any(comes_first))
    }

    fn target(&self, (from, position): Way) -> BlockId {
        self.func.blocks[from].exit.edges()[position].target
    }

    /// `None` unless some likely path then makes no object.
    fn zone(&self, object: &Object) -> Option<Zone> {
        let live = self.live(object);
        let mut pending: Vec<BlockId> =
            object.passings.iter().map(|&way| self.target(way)).chain(object.escapes.iter().copied()).collect();
        let mut inside = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if live.contains(&id) && inside.insert(id) {
                pending.extend(self.func.blocks[id].edges().map(|edge| edge.target));
            }
        }
        let (mut entrances, mut is_spared) = (Vec::new(), false);
        for id in live.iter().copied().filter(|id| !inside.contains(id)).chain([object.home]) {
            let block = &self.func.blocks[id];
            if block.handler.as_ref().is_some_and(|edge| inside.contains(&edge.target)) {
                return None;
            }
            is_spared |= matches!(block.exit, Exit::Return(_)) && !self.unlikely.contains(id);
            for (position, edge) in block.exit.edges().iter().enumerate() {
                if inside.contains(&edge.target) || object.passings.contains(&(id, position)) {
                    entrances.push((id, position));
                } else {
                    is_spared |= !live.contains(&edge.target) && !self.unlikely.contains(edge.target);
                }
            }
        }
        entrances.sort_unstable();
        let can_copy =
            entrances.len() <= MOST_COPIES && entrances.iter().all(|&(from, _)| self.is_filled(object, from));
        (is_spared && can_copy).then(|| Zone { blocks: inside.into_iter().collect(), entrances })
    }

    /// At most one phi of each block, with the object that each edge brings it.
    fn mergeable_phis<'o>(&self, objects: &'o [Object]) -> Vec<(BlockId, Value, Vec<&'o Object>)> {
        let mut inputs = FxHashMap::<Value, (BlockId, Vec<&Object>)>::default();
        for object in objects.iter().filter(|object| object.escapes.is_empty() && matches!(object.new.op, Op::New(_))) {
            let live = self.live(object);
            let &[way] = &object.passings[..] else { continue };
            let edge = &self.func.blocks[way.0].exit.edges()[way.1];
            if !live.contains(&edge.target) && self.is_filled(object, way.0) {
                let position = edge.args.iter().position(|&arg| arg == object.new.result).expect("it is passed");
                inputs.entry(self.func.params_of(edge)[position]).or_insert((edge.target, Vec::new())).1.push(object);
            }
        }
        let mut phis: Vec<_> = inputs.into_iter().map(|(param, (block, objects))| (block, param, objects)).collect();
        phis.retain(|(block, param, objects)| {
            let shape = |object: &Object| (object.new.op.clone(), object.part_types.len(), object.is_frozen);
            let data = &self.func.blocks[*block];
            objects.len() == self.predecessors[*block].len()
                && objects.iter().all(|object| shape(object) == shape(objects[0]))
                && data.handler.is_none()
                && self.is_taken_apart(*param)
        });
        phis.sort_by_key(|&(block, param, _)| (block, param));
        phis.dedup_by_key(|(block, ..)| *block);
        phis
    }

    /// Whether anything reads a part of the value, and so could gain.
    fn is_taken_apart(&self, value: Value) -> bool {
        let reads = |inst: &Inst| matches!(inst.op, Op::Load(..) | Op::Specialised(Primitive::ArrayLoad, _));
        self.func.insts().any(|inst| reads(inst) && inst.args[0] == value)
    }
}

fn merge_parts(func: &mut Function, block: BlockId, param: Value, inputs: &[&Object]) {
    let position = func.blocks[block].params.iter().position(|&each| each == param).expect("a parameter");
    for object in inputs {
        let ((from, way), mut insts) = (object.passings[0], Vec::new());
        let parts = object.read_parts(func, &mut insts);
        let middle = func.split_edge(from, way, insts);
        let args = &mut func.blocks[middle].exit.edges_mut()[0].args;
        args.remove(position);
        args.extend(parts);
    }
    func.blocks[block].params.remove(position);
    let parts: Vec<Value> = inputs[0].part_types.iter().map(|&ty| func.add_param(block, ty)).collect();
    let mut insts = Vec::new();
    let object = inputs[0].build(func, &parts, &mut insts);
    insts.push(Inst { result: param, op: Op::Cast, args: [object].into(), site: Site::HIDDEN });
    func.blocks[block].insts.splice(..0, insts);
}
