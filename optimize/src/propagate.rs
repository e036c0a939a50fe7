//! Narrows types, folds constants and tests, and drops what then cannot run.
//!
//! Starts from nothing being reached and grows to a fixpoint, so a loop's phis get only what really arrives.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::function::Substitution;
use ir::{
    BlockId, Edge, Executable, Exit, Function, Inst, Literal, Member, Op, Primitive, Scalar, Site, Type, Types, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub fn run(program: &mut Executable, func: &mut Function) {
    let mut facts = Facts { known: SecondaryMap::with_capacity(func.types.len()), reached: EntitySet::new() };
    func.params().iter().for_each(|&param| facts.known[param] = func.types[param]);
    facts.reached.insert(func.entry);
    while facts.sweep(&mut program.types, func) {}
    facts.rewrite(&mut program.types, func);
}

/// What an instruction gives for arguments of these types, which may be literals.
pub fn evaluate(types: &mut Types, inst: &Inst, declared: Type, args: &[Type]) -> Type {
    match inst.op {
        Op::Const(ref literal) => literal.member().map_or(Type::EMPTY, |member| types.of(member)),
        Op::Cast => narrowed(types, args[0], declared),
        Op::Test(wanted) => {
            let passes = |member: &Member| types.contains(wanted, member.widened());
            Type::from_outcomes(types[args[0]].iter().any(passes), !types[args[0]].iter().all(passes))
        }
        Op::Primitive(Primitive::Same) if inst.args[0] == inst.args[1] => Type::TRUE,
        Op::Primitive(Primitive::Same) => {
            let [a, b] = [args[0], args[1]].map(|ty| types.widened(ty));
            if types.overlap(a, b) { types.sameness(args[0], args[1]) } else { Type::FALSE }
        }
        Op::Primitive(primitive) | Op::Fitting(primitive) => fold(types, primitive, args).unwrap_or(declared),
        Op::Fits(primitive) if fold(types, primitive, args).is_some() => Type::TRUE,
        _ => declared,
    }
}

fn fold(types: &mut Types, primitive: Primitive, args: &[Type]) -> Option<Type> {
    let integer = |&ty: &Type| if let Some(Scalar::Integer(value)) = types.scalar(ty) { Some(value) } else { None };
    let values: SmallVec<i64, 2> = args.iter().map(integer).collect::<Option<_>>()?;
    let calculated = primitive.calculate(&values).map(|value| types.of(Member::Scalar(Scalar::Integer(value))));
    calculated.or(primitive.test(&values).map(Type::from_bool))
}

fn narrowed(types: &mut Types, ty: Type, declared: Type) -> Type {
    match types.sole(ty) {
        Some(member) if types.contains(declared, member.widened()) => ty,
        _ => types.intersection(ty, declared),
    }
}

struct Facts {
    known: SecondaryMap<Value, Type>,
    reached: EntitySet<BlockId>,
}

impl Facts {
    /// Says whether anything that it has passed has changed.
    fn sweep(&mut self, types: &mut Types, func: &Function) -> bool {
        let mut is_stale = false;
        for (id, block) in &func.blocks {
            if !self.reached.contains(id) {
                continue;
            }
            if let Some(edge) = &block.handler {
                let thrown = func.blocks[edge.target].params[0];
                self.known[thrown] = func.types[thrown];
                is_stale |= self.follow(types, func, edge) && edge.target <= id;
            }
            let finishes = block.insts.iter().all(|inst| {
                let args: SmallVec<Type, 4> = inst.args.iter().map(|&arg| self.known[arg]).collect();
                if !args.contains(&Type::EMPTY) {
                    let ty = evaluate(types, inst, func.types[inst.result], &args);
                    self.known[inst.result] = types.union(self.known[inst.result], ty);
                }
                self.finishes(inst)
            });
            for edge in self.taken(types, &block.exit).iter().filter(|_| finishes) {
                is_stale |= self.follow(types, func, edge) && edge.target <= id;
            }
        }
        is_stale
    }

    fn finishes(&self, inst: &Inst) -> bool {
        self.known[inst.result] != Type::EMPTY || inst.op == Op::Const(Literal::Undefined)
    }

    fn taken<'e>(&self, types: &Types, exit: &'e Exit) -> &'e [Edge] {
        let Exit::Branch(condition, edges) = exit else { return exit.edges() };
        match types.truthiness(self.known[*condition]) {
            Type::EMPTY => &[],
            Type::TRUE => &edges[..1],
            Type::FALSE => &edges[1..],
            _ => edges,
        }
    }

    fn follow(&mut self, types: &mut Types, func: &Function, edge: &Edge) -> bool {
        let mut changed = self.reached.insert(edge.target);
        for (&param, &arg) in func.params_of(edge).iter().zip(&edge.args) {
            let grown = types.union(self.known[param], self.known[arg]);
            changed |= std::mem::replace(&mut self.known[param], grown) != grown;
        }
        changed
    }

    fn rewrite(&self, types: &mut Types, func: &mut Function) {
        let mut constants = Constants::default();
        let mut substitution = Substitution::default();
        let mut fold = |types: &mut Types, func: &mut Function, value: Value, literal: Option<Literal>| {
            func.types[value] = types.widened(self.known[value]);
            let single = types.sole(self.known[value]).filter(|member| member.is_single_valued());
            let literal = literal.or(single.map(Literal::Single))?;
            Some(constants.get(types, func, literal))
        };
        for id in self.reached.iter() {
            let mut block = std::mem::take(&mut func.blocks[id]);
            for &param in &block.params {
                fold(types, func, param, None).into_iter().for_each(|constant| substitution.replace(param, constant));
            }
            let stop = block.insts.iter().position(|inst| !self.finishes(inst));
            if let Some(stop) = stop {
                let inst = &block.insts[stop];
                let runs = inst.op != Op::Cast && inst.args.iter().all(|&arg| self.known[arg] != Type::EMPTY);
                block.insts.truncate(stop + usize::from(runs));
            }
            block.insts.retain(|inst| {
                let shared = match &inst.op {
                    Op::Const(Literal::String(_)) => None,
                    Op::Const(literal) => Some(literal.clone()),
                    _ => None,
                };
                let replacement = fold(types, func, inst.result, shared).or_else(|| {
                    (inst.op == Op::Cast && self.known[inst.args[0]] == self.known[inst.result]).then(|| inst.args[0])
                });
                replacement.into_iter().for_each(|value| substitution.replace(inst.result, value));
                replacement.is_none() || !inst.op.is_removable()
            });
            let is_dead = stop.is_some() || block.exit.operand().is_some_and(|value| self.known[value] == Type::EMPTY);
            match self.taken(types, &block.exit) {
                _ if is_dead => block.exit = Exit::Unreachable,
                [only] => block.exit = Exit::Jump(only.clone()),
                _ => {}
            }
            func.blocks[id] = block;
        }
        func.blocks[func.entry].insts.splice(..0, constants.insts);
        func.sort_blocks();
        substitution.apply(func);
    }
}

/// One instruction for each constant. They go in the entry block, which never has a handler.
#[derive(Default)]
pub struct Constants {
    values: FxHashMap<Literal, Value>,
    pub insts: Vec<Inst>,
}

impl Constants {
    pub fn get(&mut self, types: &mut Types, func: &mut Function, literal: Literal) -> Value {
        *self.values.entry(literal).or_insert_with_key(|literal| {
            let ty = literal.member().map_or(Type::EMPTY, |member| types.of(member.widened()));
            self.insts.push_mut(func.inst(Op::Const(literal.clone()), &[], ty, Site::HIDDEN)).result
        })
    }
}
