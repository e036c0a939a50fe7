//! Replaces each object that never leaves its function by a variable for each field.
//!
//! Closures and the cells of captured variables are objects too, so this is what makes an inlined block a
//! plain loop body.

use crate::propagate::Constants;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use ir::executable::Content;
use ir::{Executable, Function, Inst, Literal, Member, Op, Primitive, Scalar, Site, Type, Value, Var, ssa};

/// The longest array literal that is taken apart.
const MOST_ELEMENTS: usize = 16;

/// What an instruction does with the object that is its first argument.
enum Access {
    Read(usize),
    Write(usize, Value),
    Length,
    IsFrozen,
    Freeze,
}

/// An object's variables: whether it is frozen, then its fields or elements.
#[derive(Clone, Copy)]
struct Parts {
    frozen: Var,
    count: usize,
}

impl Parts {
    fn part(self, index: usize) -> Var {
        Var::new(self.frozen.index() + 1 + index)
    }
}

/// The value of each constant that can be an index.
pub type Indexes = SecondaryMap<Value, Option<usize>>;

pub fn indexes(func: &Function) -> Indexes {
    let mut indexes = Indexes::new();
    for inst in func.insts() {
        if let Op::Const(Literal::Single(Member::Scalar(Scalar::Integer(index)))) = inst.op {
            indexes[inst.result] = index.try_into().ok();
        }
    }
    indexes
}

/// The types of the fields or elements of the object that an instruction makes, if it could be taken apart.
pub fn part_types(program: &Executable, inst: &Inst) -> Option<Vec<Type>> {
    let Op::New(layout) = inst.op else { return None };
    match &program.layouts[layout].content {
        Content::Fields(fields) => Some(fields.iter().map(|&(_, ty)| ty).collect()),
        Content::Elements(ty) => (inst.args.len() <= MOST_ELEMENTS).then(|| vec![*ty; inst.args.len()]),
    }
}

/// Whether the instruction only reads or writes a part of its first argument, which has so many.
pub fn is_access(inst: &Inst, indexes: &Indexes, parts: usize) -> bool {
    match access(inst, indexes) {
        Some(Access::Read(index) | Access::Write(index, _)) => index < parts,
        other => other.is_some(),
    }
}

fn access(inst: &Inst, indexes: &Indexes) -> Option<Access> {
    Some(match inst.op {
        Op::Load(_, field) => Access::Read(field as usize),
        Op::Store(_, field) => Access::Write(field as usize, inst.args[1]),
        Op::Specialised(Primitive::ArrayLoad, _) => Access::Read(indexes[inst.args[1]]?),
        Op::Specialised(Primitive::ArrayStore, _) => Access::Write(indexes[inst.args[1]]?, inst.args[2]),
        Op::Primitive(Primitive::ArrayLength) => Access::Length,
        Op::Primitive(Primitive::IsFrozen) => Access::IsFrozen,
        Op::Primitive(Primitive::Freeze) => Access::Freeze,
        _ => return None,
    })
}

/// Says whether it removed any object.
pub fn run(program: &mut Executable, func: &mut Function) -> bool {
    let indexes = indexes(func);
    let mut objects = SecondaryMap::<Value, Option<Parts>>::new();
    let mut variables = PrimaryMap::<Var, Type>::new();
    for inst in func.insts() {
        if let Some(types) = part_types(program, inst) {
            objects[inst.result] = Some(Parts { frozen: variables.push(Type::BOOL), count: types.len() });
            variables.extend(types);
        }
    }
    forget_escaping(func, &indexes, &mut objects);
    if objects.values().all(Option::is_none) {
        return false;
    }

    let mut constants = Constants::default();
    let mut substitution = ir::function::Substitution::default();
    for id in func.blocks.keys() {
        let mut insts = Vec::new();
        for mut inst in std::mem::take(&mut func.blocks[id].insts) {
            let mut constant = |func: &mut Function, literal| constants.get(&mut program.types, func, literal);
            let mut assign = |func: &mut Function, var, value| {
                insts.push(func.inst(Op::VarSet(var), &[value], Type::NIL, Site::HIDDEN))
            };
            if let Some(parts) = objects[inst.result] {
                let unfrozen = constant(func, Literal::bool(false));
                assign(func, parts.frozen, unfrozen);
                for index in 0..parts.count {
                    let may_be_unset = program.types.contains(variables[parts.part(index)], Member::Unset);
                    let initial = if may_be_unset { Literal::Single(Member::Unset) } else { Literal::Undefined };
                    let value = inst
                        .args
                        .get(index)
                        .copied()
                        .unwrap_or_else(|| constants.get(&mut program.types, func, initial));
                    assign(func, parts.part(index), value);
                }
            } else if let Some(parts) = inst.args.iter().find_map(|&arg| objects[arg]) {
                let answer = match access(&inst, &indexes) {
                    Some(Access::Read(index)) => Err(parts.part(index)),
                    Some(Access::IsFrozen) => Err(parts.frozen),
                    Some(Access::Write(index, value)) => {
                        assign(func, parts.part(index), value);
                        Ok(Literal::NIL)
                    }
                    Some(Access::Freeze) => {
                        let frozen = constant(func, Literal::bool(true));
                        assign(func, parts.frozen, frozen);
                        Ok(Literal::NIL)
                    }
                    Some(Access::Length) => Ok(Literal::integer(parts.count as i64)),
                    None => Ok(Literal::bool(inst.args[0] == inst.args[1])),
                };
                match answer {
                    Ok(literal) => substitution.replace(inst.result, constant(func, literal)),
                    Err(var) => {
                        (inst.op, inst.args) = (Op::VarGet(var), Default::default());
                        insts.push(inst);
                    }
                }
            } else {
                insts.push(inst);
            }
        }
        func.blocks[id].insts = insts;
    }
    func.blocks[func.entry].insts.splice(..0, constants.insts);
    substitution.apply(func);
    ssa::promote(func, |var| variables[var]);
    true
}

fn forget_escaping(func: &Function, indexes: &Indexes, objects: &mut SecondaryMap<Value, Option<Parts>>) {
    let forget = |objects: &mut SecondaryMap<Value, Option<Parts>>, value: Value| {
        if objects[value].is_some() {
            objects[value] = None;
        }
    };
    for block in func.blocks.values() {
        for inst in block.insts.iter().filter(|inst| inst.op != Op::Primitive(Primitive::Same)) {
            let is_accessed = inst
                .args
                .first()
                .and_then(|&first| objects[first])
                .is_some_and(|parts| is_access(inst, indexes, parts.count));
            inst.args[usize::from(is_accessed)..].iter().for_each(|&arg| forget(objects, arg));
        }
        block.exit_uses().for_each(|value| forget(objects, value));
    }
}
