//! Gives a compared Integer a new name on each side of the branch, so that each name can have a range of its own.

use cranelift_entity::SecondaryMap;
use ir::cfg::{Dominators, Point};
use ir::{Block, BlockId, Exit, Function, Inst, Op, Primitive, Site, Type, Value};
use smallvec::SmallVec;

/// What is known of a renamed value, against another.
#[derive(Clone, Copy)]
pub enum Relation {
    /// At least so much below it.
    Below(i128),
    Above(i128),
    Equal,
    Unequal,
    Indexes,
    IsFixnum,
}

/// For each `Cast` that this adds.
pub type Conditions = SecondaryMap<Value, Option<(Relation, Value)>>;

/// What the outcome of a test says of its first operand, and of its second.
pub fn relations(test: Primitive, passed: bool) -> [Option<Relation>; 2] {
    use {Primitive::*, Relation::*};
    match (test, passed) {
        (IntLt | FixnumLt, true) => [Some(Below(1)), Some(Above(1))],
        (IntLt | FixnumLt, false) => [Some(Above(0)), Some(Below(0))],
        (IntLe | FixnumLe, true) => [Some(Below(0)), Some(Above(0))],
        (IntLe | FixnumLe, false) => [Some(Above(1)), Some(Below(1))],
        (IntEq, true) => [Some(Equal); 2],
        (IntEq, false) => [Some(Unequal); 2],
        (IndexWithin, true) => [Some(Indexes), None],
        (Primitive::IsFixnum, true) => [Some(Relation::IsFixnum), None],
        _ => [None; 2],
    }
}

pub fn rename(func: &mut Function) -> Conditions {
    let definitions = func.definitions();
    let test_of = |block: &Block| match block.exit {
        Exit::Branch(condition, _) => definitions[condition].filter(|inst| inst.op.primitive().is_some()).cloned(),
        _ => None,
    };
    let tests: Vec<(BlockId, Inst)> =
        func.blocks.iter().filter_map(|(id, block)| Some((id, test_of(block)?))).collect();
    let constants = ir::set_of(func.insts().filter(|inst| matches!(inst.op, Op::Const(_))).map(|inst| inst.result));
    let predecessors = func.predecessors();

    let mut conditions = Conditions::new();
    for (id, test) in tests {
        let Some(primitive) = test.op.primitive() else { continue };
        for (position, passed) in [true, false].into_iter().enumerate() {
            let mut casts = Vec::new();
            for (operand, relation) in relations(primitive, passed).into_iter().enumerate() {
                if let Some(relation) = relation.filter(|_| !constants.contains(test.args[operand])) {
                    let cast = casts.push_mut(func.inst(Op::Cast, &[test.args[operand]], Type::INTEGER, Site::HIDDEN));
                    conditions[cast.result] = Some((relation, test.args[test.args.len() - 1 - operand]));
                }
            }
            let edge = func.blocks[id].exit.edges()[position].clone();
            let target = &mut func.blocks[edge.target];
            if predecessors[edge.target].len() == 1 && target.handler.is_none() && edge.args.is_empty() {
                target.insts.splice(..0, casts);
            } else if !casts.is_empty() {
                func.split_edge(id, position, casts);
            }
        }
    }
    func.sort_blocks();
    use_latest_names(func, &mut conditions);
    conditions
}

fn use_latest_names(func: &mut Function, conditions: &mut Conditions) {
    let dominators = Dominators::of(func);
    let mut order: Vec<BlockId> = func.blocks.keys().collect();
    order.sort_by_key(|&id| dominators.preorder(Point::Body(id)));
    // In this order, a name that does not reach one block reaches no later one.
    let mut names = SecondaryMap::<Value, SmallVec<(BlockId, Value), 2>>::new();
    for id in order {
        let latest = |names: &mut SecondaryMap<_, SmallVec<(BlockId, Value), 2>>, value: Value| {
            while let Some(&(home, name)) = names[value].last() {
                if dominators.dominates(Point::Body(home), Point::Body(id)) {
                    return name;
                }
                names[value].pop();
            }
            value
        };
        let block = &mut func.blocks[id];
        for inst in &mut block.insts {
            let Some((_, other)) = &mut conditions[inst.result] else { continue };
            let original = inst.args[0];
            (*other, inst.args[0]) = (latest(&mut names, *other), latest(&mut names, original));
            names[original].push((id, inst.result));
        }
        let count = block.insts.iter().take_while(|inst| conditions[inst.result].is_some()).count();
        let casts: Vec<Inst> = block.insts.drain(..count).collect();
        block.rewrite_uses(|value| latest(&mut names, value));
        block.insts.splice(..0, casts);
    }
}
