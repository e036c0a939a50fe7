//! Checks the invariants that every pass relies on.

use crate::cfg::{Dominators, Point};
use crate::{Block, Executable, Exit, Function, Inst, Op, Primitive, Type, Value};
use cranelift_entity::SecondaryMap;

/// Checks that each value is defined once, before all its uses, and that edges match their targets.
pub fn structure(func: &Function) -> Result<(), String> {
    let mut defined = SecondaryMap::<Value, Option<(Point, usize)>>::new();
    for (id, block) in &func.blocks {
        let params = block.params.iter().map(|&param| (param, (Point::Start(id), 0)));
        let results = block.insts.iter().zip(1..).map(|(inst, position)| (inst.result, (Point::Body(id), position)));
        for (value, place) in params.chain(results) {
            if defined[value].replace(place).is_some() {
                return Err(format!("{value} is defined twice"));
            }
        }
    }
    let dominators = Dominators::of(func);
    let check_use = |value: Value, point: Point, position: usize| match defined[value] {
        Some((at, index)) if if at == point { index < position } else { dominators.dominates(at, point) } => Ok(()),
        _ => Err(format!("{value} is used where it may not be defined")),
    };
    for (id, block) in &func.blocks {
        for (inst, position) in block.insts.iter().zip(1..) {
            inst.args.iter().try_for_each(|&arg| check_use(arg, Point::Body(id), position))?;
        }
        let exit_args = block.exit.edges().iter().flat_map(|edge| edge.args.iter().copied());
        exit_args.chain(block.exit.operand()).try_for_each(|value| check_use(value, Point::Body(id), usize::MAX))?;
        block.handler.iter().flat_map(|edge| &edge.args).try_for_each(|&arg| check_use(arg, Point::Start(id), 1))?;

        let exits = block.exit.edges().iter().map(|edge| (edge, 0));
        for (edge, implicit) in exits.chain(block.handler.iter().map(|edge| (edge, 1))) {
            if edge.target == func.entry || edge.args.len() + implicit != func.blocks[edge.target].params.len() {
                return Err(format!("the edge from {id} does not fit {}", edge.target));
            }
        }
    }
    Ok(())
}

/// Checks the structure of every function, and that each value fits the place that it flows into.
pub fn executable(program: &Executable) -> Result<(), String> {
    program.functions.iter().try_for_each(|(id, func)| {
        let checked =
            structure(func).and_then(|()| func.blocks.values().try_for_each(|block| flows(program, func, block)));
        checked.map_err(|problem| format!("{problem}, in\n{}", program.display_function(id)))
    })
}

fn flows(program: &Executable, func: &Function, block: &Block) -> Result<(), String> {
    let fits = |(value, place): (Value, Type)| match program.types.is_subtype(func.types[value], place) {
        true => Ok(()),
        false => Err(format!("{value} does not fit {}", program.display_type(place))),
    };
    for inst in &block.insts {
        let mut places = operand_types(program, inst)?;
        if matches!(inst.op.primitive(), Some(Primitive::ArrayLoad | Primitive::ArrayStore | Primitive::StringByte)) {
            places.resize(inst.args.len().clamp(places.len(), places.len() + 1), Some(Type::RAW));
        }
        if places.len() != inst.args.len() {
            return Err(format!("{} has the wrong number of arguments", inst.result));
        }
        inst.args.iter().zip(places).filter_map(|(&arg, place)| Some((arg, place?))).try_for_each(fits)?;
    }
    for edge in block.edges() {
        edge.args
            .iter()
            .copied()
            .zip(func.params_of(edge).iter().map(|&param| func.types[param]))
            .try_for_each(fits)?;
    }
    match block.exit {
        Exit::Return(value) => fits((value, func.result)),
        Exit::Throw(value) => fits((value, program.thrown)),
        _ => Ok(()),
    }
}

/// The type that each argument must have, where there is one.
fn operand_types(program: &Executable, inst: &Inst) -> Result<Vec<Option<Type>>, String> {
    let declared = |signature: &abi::primitives::Signature| -> Vec<_> {
        signature.params.iter().map(|&kind| crate::primitive::type_of(kind)).collect()
    };
    Ok(match inst.op {
        Op::Const(_) | Op::GlobalGet(_) | Op::StackIsFull | Op::Unlikely | Op::Speculate => vec![],
        Op::Test(_) | Op::Cast | Op::Load(..) | Op::Storage | Op::IsDense => vec![None],
        Op::Fits(primitive) | Op::Fitting(primitive) => declared(primitive.signature()),
        Op::MultiplyModulo => vec![Some(Type::INTEGER); 4],
        Op::ToRaw => vec![Some(Type::INTEGER)],
        Op::FromRaw(_) => vec![Some(Type::RAW)],
        Op::Raw(_) => vec![Some(Type::RAW); 2],
        Op::Specialised(Primitive::ArrayStore, layout) => {
            vec![None, Some(Type::INTEGER), program.layouts[layout].element()]
        }
        Op::Primitive(primitive) | Op::Specialised(primitive, _) => declared(primitive.signature()),
        Op::Runtime(signature) => declared(signature),
        Op::GlobalSet(global) => vec![Some(program.globals[global].ty)],
        Op::New(layout) => {
            program.layouts[layout].element().map_or(vec![], |element| vec![Some(element); inst.args.len()])
        }
        Op::Store(layout, field) => vec![None, Some(program.layouts[layout].fields()[field as usize].1)],
        Op::Invoke(callee) => {
            let callee = &program.functions[callee];
            callee.params().iter().map(|&param| Some(callee.types[param])).collect()
        }
        ref untyped => return Err(format!("{untyped:?} is not a typed instruction")),
    })
}

#[cfg(test)]
mod tests {
    use super::structure;
    use crate::{Builder, Edge, Literal, Site};

    #[test]
    fn a_use_outside_the_defining_branch_is_rejected() {
        let mut builder = Builder::new(Site::HIDDEN);
        let condition = builder.param();
        let mut inner = condition;
        let merged = builder.choose(
            condition,
            |builder| {
                inner = builder.literal(Literal::integer(1));
                inner
            },
            Builder::nil,
        );
        let mut func = builder.finish(merged);
        assert_eq!(structure(&func), Ok(()));
        func.blocks
            .values_mut()
            .for_each(|block| block.rewrite_uses(|value| if value == merged { inner } else { value }));
        assert!(structure(&func).unwrap_err().contains("may not be defined"));
    }

    #[test]
    fn a_handler_cannot_use_what_its_block_defines() {
        let mut builder = Builder::new(Site::HIDDEN);
        let (handler, _) = builder.join();
        builder.set_handler(Some(Edge::to(handler, &[])));
        let inside = builder.nil();
        builder.exit(crate::Exit::Throw(inside));
        builder.handler = None;
        builder.enter(handler);
        assert!(structure(&builder.finish(inside)).unwrap_err().contains("may not be defined"));
    }

    #[test]
    fn an_edge_must_fill_every_phi() {
        let mut builder = Builder::new(Site::HIDDEN);
        let (join, result) = builder.join();
        builder.fall_into(join, &[]);
        assert!(structure(&builder.finish(result)).unwrap_err().contains("does not fit"));
    }
}
