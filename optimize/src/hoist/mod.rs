//! Moves what is invariant out of the fast version of each loop, in the place of its `Speculate`.
//!
//! An invariant test that would leave the loop becomes a *guard* before it, and a guard that fails runs the original
//! body instead. That is always right, so an instruction that is safe only under some condition is moved together with
//! a guard for that condition. LLVM cannot do this: it does not know that any object may be read at any time.

mod bounds;
mod density;

use crate::loops;
use cranelift_entity::EntitySet;
use ir::executable::Place;
use ir::function::Substitution;
use ir::{
    Block, BlockId, Edge, Executable, Exit, Function, HeapId, Inst, Literal, Member, Op, Primitive, Site, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(program: &mut Executable, func: &mut Function) {
    let (predecessors, headers, unlikely) = (func.predecessors(), func.loop_headers(), program.unlikely_blocks(func));
    let speculates = |block: &Block| block.insts.last().is_some_and(|inst| inst.op == Op::Speculate);
    let starts: Vec<BlockId> = func.blocks.iter().filter(|(_, block)| speculates(block)).map(|(id, _)| id).collect();
    let mut substitution = Substitution::default();
    for start in starts {
        if let Exit::Branch(_, [fast, _]) = &func.blocks[start].exit
            && headers[fast.target]
            && predecessors[fast.target].iter().all(|incoming| incoming.from == start || incoming.from >= fast.target)
            && let Some(body) = loops::body(&predecessors, fast.target, |_| true)
        {
            Hoister::new(program, func, &mut substitution, &unlikely, start, body).run();
        }
    }
    func.insts_mut().filter(|inst| inst.op == Op::Speculate).for_each(|inst| inst.op = Op::Const(Literal::bool(true)));
    func.sort_blocks();
    substitution.apply(func);
}

/// What a loop may change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Written {
    Place(Place),
    Length(HeapId),
    Storage(HeapId),
    /// It may put `nil` in such an array.
    Density(HeapId),
    Frozen,
}

fn writes(program: &Executable, func: &Function, inst: &Inst) -> Vec<Written> {
    use Primitive::*;
    let each = |parts: &[fn(HeapId) -> Written]| {
        program
            .types
            .heap_ids(func.types[inst.args[0]])
            .flat_map(|layout| parts.iter().map(move |part| part(layout)))
            .collect()
    };
    let element = |layout| Written::Place(Place::Element(layout));
    match (&inst.op, inst.op.primitive()) {
        (&Op::Store(layout, field), _) => vec![Written::Place(Place::Field(layout, field))],
        (&Op::GlobalSet(global), _) => vec![Written::Place(Place::Global(global))],
        (_, Some(Freeze)) => vec![Written::Frozen],
        (_, Some(ArrayStore)) if !program.types.contains(func.types[inst.args[2]], Member::Nil) => each(&[element]),
        (_, Some(ArrayStore | ArrayCopy)) => each(&[element, Written::Density]),
        (_, Some(ArraySetLength)) => each(&[Written::Length]),
        (_, Some(ArrayReserve | ArrayDropFront | ArrayExtendFront)) => {
            each(&[element, Written::Length, Written::Storage])
        }
        (_, Some(ArrayShare)) => each(&[element, Written::Length, Written::Storage, Written::Density]),
        _ => Vec::new(),
    }
}

struct Hoister<'a> {
    program: &'a mut Executable,
    func: &'a mut Function,
    substitution: &'a mut Substitution,
    body: Vec<BlockId>,
    unlikely: &'a EntitySet<BlockId>,
    written: FxHashSet<Written>,
    /// The values that may differ between iterations.
    varying: EntitySet<Value>,
    /// The header's parameters that are always fixnums.
    fixnums: EntitySet<Value>,
    /// The last block before the loop, whose exit is made last.
    tail: BlockId,
    fast: Edge,
    slow: Edge,
    computed: FxHashMap<(Op, Vec<Value>), Value>,
    guarded: FxHashSet<(Value, bool)>,
    /// The types that guards have narrowed.
    narrowed: FxHashMap<Value, Type>,
    /// What each type test is of, and for.
    tests: FxHashMap<Value, (Value, Type)>,
}

impl<'a> Hoister<'a> {
    fn new(
        program: &'a mut Executable,
        func: &'a mut Function,
        substitution: &'a mut Substitution,
        unlikely: &'a EntitySet<BlockId>,
        start: BlockId,
        body: Vec<BlockId>,
    ) -> Self {
        let Exit::Branch(_, [fast, slow]) = std::mem::take(&mut func.blocks[start].exit) else {
            unreachable!("it speculates")
        };
        let insts = body.iter().flat_map(|&id| &func.blocks[id].insts);
        let test =
            |inst: &Inst| if let Op::Test(ty) = inst.op { Some((inst.result, (inst.args[0], ty))) } else { None };
        Hoister {
            written: insts.flat_map(|inst| writes(program, func, inst)).collect(),
            varying: ir::set_of(body.iter().flat_map(|&id| func.blocks[id].defined())),
            tests: func.insts().filter_map(test).collect(),
            program,
            func,
            substitution,
            body,
            unlikely,
            fixnums: EntitySet::new(),
            tail: start,
            fast,
            slow,
            computed: FxHashMap::default(),
            guarded: FxHashSet::default(),
            narrowed: FxHashMap::default(),
        }
    }

    fn run(mut self) {
        self.guard_parameters();
        for id in self.body.clone() {
            let mut insts = std::mem::take(&mut self.func.blocks[id].insts);
            insts.retain_mut(|inst| !self.hoist(inst));
            self.func.blocks[id].insts = insts;
            self.hoist_exit(id);
        }
        self.limit_counter();
        self.guard_density();
        self.func.blocks[self.tail].exit = Exit::Jump(self.fast);
    }

    fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.body.iter().flat_map(|&id| &self.func.blocks[id].insts)
    }

    fn is_inside(&self, edge: &Edge) -> bool {
        self.body.binary_search(&edge.target).is_ok()
    }

    fn runs_every_time(&self, id: BlockId) -> bool {
        let mut earlier =
            self.body.iter().take_while(|&&other| other < id).flat_map(|&other| self.func.blocks[other].edges());
        !earlier.any(|edge| self.is_inside(edge) && (edge.target > id || edge.target == self.body[0]))
    }

    /// Computes a value before the loop, once.
    fn compute(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let key = (op.clone(), args.to_vec());
        if let Some(&known) = self.computed.get(&key).filter(|&&known| self.func.types[known] == ty) {
            return known;
        }
        let inst = self.func.inst(op, args, ty, Site::HIDDEN);
        let result = self.func.blocks[self.tail].insts.push_mut(inst).result;
        if let Op::Test(ty) = key.0 {
            self.tests.insert(result, (args[0], ty));
        }
        self.computed.insert(key, result);
        result
    }

    fn guard(&mut self, condition: Value, expected: bool) {
        if !self.guarded.insert((condition, expected)) {
            return;
        }
        let next = self.func.blocks.push(Block::default());
        let mut edges = [Edge::to(next, &[]), self.slow.clone()];
        edges.rotate_left(usize::from(!expected));
        self.func.blocks[std::mem::replace(&mut self.tail, next)].exit = Exit::Branch(condition, edges);

        let test = self
            .tests
            .get(&condition)
            .map(|&(value, ty)| (self.substitution.resolve(value), self.program.types.members(ty)));
        let value = test.as_ref().map_or(condition, |(value, _)| *value);
        let passes = |member: Member| test.as_ref().map_or(member.is_truthy(), |(_, wanted)| wanted.contains(&member));
        let narrowed = self.program.types.filter(self.type_of(value), |member| passes(member) == expected);
        self.narrowed.insert(value, narrowed);
    }

    fn require(&mut self, test: Op, args: &[Value]) {
        let condition = self.compute(test, args, Type::BOOL);
        self.guard(condition, true);
    }

    fn type_of(&self, value: Value) -> Type {
        self.narrowed.get(&value).copied().unwrap_or(self.func.types[value])
    }

    /// Lets in only the kinds of value that go round the loop. So the original runs the first iteration of a sum
    /// that starts from `0` and adds Floats, and a fixnum that stays one is tested once.
    fn guard_parameters(&mut self) {
        let header = self.body[0];
        for (position, param) in self.func.blocks[header].params.clone().into_iter().enumerate() {
            let back_edges =
                self.body.iter().flat_map(|&id| self.func.blocks[id].exit.edges()).filter(|edge| edge.target == header);
            let carried: Vec<Value> = back_edges.map(|edge| edge.args[position]).collect();
            let ty =
                carried.iter().fold(Type::EMPTY, |ty, &value| self.program.types.union(ty, self.func.types[value]));
            let mut initial = self.fast.args[position];
            if ty == Type::EMPTY || self.func.types[initial] == Type::EMPTY {
                continue;
            }
            if !self.program.types.is_subtype(self.func.types[initial], ty) {
                self.require(Op::Test(ty), &[initial]);
                initial = self.compute(Op::Cast, &[initial], ty);
                (self.fast.args[position], self.func.types[param]) = (initial, ty);
            }
            let is_tested = |inst: &Inst| inst.op == Op::Primitive(Primitive::IsFixnum) && inst.args[0] == param;
            if ty == Type::INTEGER && self.insts().any(is_tested) {
                self.require(Op::Primitive(Primitive::IsFixnum), &[initial]);
                if carried.iter().all(|&value| value == param || self.is_fixnum(value)) {
                    self.fixnums.insert(param);
                }
            }
        }
    }

    fn definition(&self, value: Value) -> Option<&Inst> {
        self.insts().find(|inst| inst.result == value)
    }

    fn is_fixnum(&self, value: Value) -> bool {
        self.definition(value).is_some_and(|inst| matches!(inst.op, Op::Fitting(_)))
    }

    /// Replaces a test in the loop that guards have made certain.
    fn pass(&mut self, test: Value) {
        let passed = self.compute(Op::Const(Literal::bool(true)), &[], Type::TRUE);
        self.substitution.replace(test, passed);
    }

    /// Says whether the instruction has moved.
    fn hoist(&mut self, inst: &mut Inst) -> bool {
        inst.args.iter_mut().for_each(|arg| *arg = self.substitution.resolve(*arg));
        if inst.op == Op::Primitive(Primitive::IsFixnum) && self.fixnums.contains(inst.args[0]) {
            self.pass(inst.result);
            return true;
        }
        let has_storage =
            matches!(inst.op.primitive(), Some(Primitive::ArrayLoad | Primitive::ArrayStore | Primitive::StringByte));
        if inst.args.iter().any(|&arg| self.varying.contains(arg)) || !self.is_repeatable(inst) {
            if has_storage && !self.varying.contains(inst.args[0]) && !self.changes(inst.args[0], Written::Storage) {
                inst.args.push(self.compute(Op::Storage, &inst.args[..1], Type::RAW));
            }
            return false;
        }
        self.guard_preconditions(inst);
        let moved = self.compute(inst.op.clone(), &inst.args, self.func.types[inst.result]);
        self.substitution.replace(inst.result, moved);
        true
    }

    fn changes(&self, array: Value, part: fn(HeapId) -> Written) -> bool {
        self.program.types.heap_ids(self.func.types[array]).any(|layout| self.written.contains(&part(layout)))
    }

    /// Whether it gives the same for the same arguments throughout the loop, and can run before it.
    fn is_repeatable(&self, inst: &Inst) -> bool {
        use Primitive::*;
        let is_steady = |place| !self.written.contains(&Written::Place(place));
        match inst.op {
            Op::Test(_) | Op::Fits(_) => true,
            Op::Cast => self.program.types.is_subtype(self.type_of(inst.args[0]), self.func.types[inst.result]),
            Op::Load(layout, field) => is_steady(Place::Field(layout, field)),
            Op::GlobalGet(global) => is_steady(Place::Global(global)),
            Op::Specialised(ArrayLoad, layout) => is_steady(Place::Element(layout)),
            Op::Fitting(primitive) => !matches!(primitive, IntDiv | IntMod | IntShl | IntShr),
            Op::Primitive(ArrayLength) => !self.changes(inst.args[0], Written::Length),
            Op::Primitive(ArrayCapacity) => !self.changes(inst.args[0], Written::Storage),
            Op::Primitive(IsFrozen) => !self.written.contains(&Written::Frozen),
            Op::Primitive(primitive) => matches!(
                primitive,
                IsFixnum
                    | IndexWithin
                    | FixnumLt
                    | FixnumLe
                    | FixnumAdd
                    | FixnumSub
                    | Same
                    | StringBytesize
                    | StringByte
                    | StringEncoding
                    | StringContent
            ),
            _ => false,
        }
    }

    fn guard_preconditions(&mut self, inst: &Inst) {
        let fixnums: Vec<Value> = match inst.op {
            Op::Fits(_) | Op::Fitting(_) => inst.args.to_vec(),
            Op::Primitive(primitive) => {
                let kinds = primitive.signature().params.iter().zip(&inst.args);
                kinds.filter(|(kind, _)| **kind == abi::primitives::Kind::Int).map(|(_, &arg)| arg).collect()
            }
            _ => Vec::new(),
        };
        fixnums.into_iter().for_each(|arg| self.require(Op::Primitive(Primitive::IsFixnum), &[arg]));
        let length = match inst.op {
            Op::Fitting(primitive) if primitive.may_overflow() => return self.require(Op::Fits(primitive), &inst.args),
            Op::Specialised(Primitive::ArrayLoad, _) => Primitive::ArrayLength,
            Op::Primitive(Primitive::StringByte) => Primitive::StringBytesize,
            _ => return,
        };
        let length = self.compute(Op::Primitive(length), &inst.args[..1], Type::INTEGER);
        self.require(Op::Primitive(Primitive::IndexWithin), &[inst.args[1], length]);
    }

    fn hoist_exit(&mut self, id: BlockId) {
        let Exit::Branch(condition, edges) = self.func.blocks[id].exit.clone() else { return };
        let (condition, [yes, no]) =
            (self.substitution.resolve(condition), edges.each_ref().map(|edge| self.is_inside(edge)));
        // A way out that is likely, but seldom reached, must not keep the whole loop from running.
        let is_worth_it = self.unlikely.contains(edges[usize::from(yes)].target) || self.runs_every_time(id);
        if yes != no && !self.varying.contains(condition) && is_worth_it {
            self.guard(condition, yes);
            self.func.blocks[id].exit = Exit::Jump(edges[usize::from(no)].clone());
        }
    }
}
