//! Saves making strings that are only read.

use crate::calls;
use abi::object::content;
use abi::primitives::Effect;
use cranelift_entity::{EntitySet, SecondaryMap};
use ir::function::Substitution;
use ir::{Block, Executable, FuncId, Function, Inst, Literal, Op, Primitive, Value};

/// Whether it gives a fact about the string that is its first argument.
pub fn is_query(inst: &Inst) -> bool {
    use Primitive::*;
    matches!(inst.op, Op::Primitive(StringBytesize | StringByte | StringEncoding | StringContent))
}

pub fn is_new(inst: &Inst) -> bool {
    matches!(inst.op, Op::Primitive(Primitive::StringOfAscii) | Op::Const(Literal::String(_)))
}

/// The values that may be changed, kept, or told apart from an equal frozen string.
fn exposed(func: &Function, callee_exposes: impl Fn(FuncId, usize) -> bool) -> EntitySet<Value> {
    let mut exposed = ir::set_of(func.blocks.values().flat_map(Block::exit_uses));
    for inst in func.blocks.values().rev().flat_map(|block| block.insts.iter().rev()) {
        for (position, &arg) in inst.args.iter().enumerate() {
            let exposes = match inst.op {
                Op::Invoke(callee) => callee_exposes(callee, position),
                Op::Runtime(signature) => signature.effect != Effect::Reads && !only_reads(signature.name, position),
                Op::Cast => exposed.contains(inst.result),
                Op::Test(_) | Op::Storage => false,
                _ => !is_query(inst),
            };
            if exposes {
                exposed.insert(arg);
            }
        }
    }
    exposed
}

/// The arguments of primitives with effects that are worth knowing to be only read.
fn only_reads(primitive: &str, position: usize) -> bool {
    matches!(
        (primitive, position),
        ("string_append" | "string_interpolate" | "string_append_slice" | "stream_write" | "stream_write_line", 1)
    )
}

/// Answers queries about literals and single characters that never change. Says whether there was any.
pub fn fold_reads(program: &mut Executable, func: &mut Function) -> bool {
    let (exposed, indexes) = (exposed(func, |_, _| true), crate::scalars::indexes(func));
    let definitions = func.definitions();
    let mut answers = Vec::new();
    for query in func.insts().filter(|inst| is_query(inst)) {
        let (Some(string), Some(asked)) = (definitions[query.args[0]], query.op.primitive()) else { continue };
        let answer = match (&string.op, asked) {
            _ if is_new(string) && exposed.contains(string.result) => None,
            (Op::Primitive(Primitive::StringOfAscii), Primitive::StringBytesize) => Some(Ok(1)),
            (Op::Primitive(Primitive::StringOfAscii), Primitive::StringContent) => Some(Ok(content::ASCII.into())),
            (Op::Primitive(Primitive::StringOfAscii), Primitive::StringByte) => Some(Err(string.args[0])),
            (Op::Primitive(Primitive::StringOfAscii), _) => Some(Err(string.args[1])),
            (Op::Const(Literal::String(text) | Literal::FrozenString(text)), _) => match asked {
                Primitive::StringBytesize => Some(text.bytes.len() as i64),
                Primitive::StringEncoding => Some(text.encoding.into()),
                Primitive::StringContent => text.bytes.is_ascii().then_some(content::ASCII.into()),
                _ => indexes[query.args[1]].and_then(|index| text.bytes.get(index)).map(|&byte| byte.into()),
            }
            .map(Ok),
            _ => None,
        };
        answers.extend(answer.map(|answer| (query.result, answer)));
    }
    let (mut constants, mut substitution) = (crate::propagate::Constants::default(), Substitution::default());
    for (query, answer) in answers {
        let constant = |value| constants.get(&mut program.types, func, Literal::integer(value));
        substitution.replace(query, answer.map_or_else(|known| known, constant));
    }
    func.blocks[func.entry].insts.splice(..0, constants.insts);
    substitution.apply(func)
}

/// Makes each literal that is only read, here or in callees, one string for the whole program.
pub fn share_literals(program: &mut Executable) {
    // A function in a cycle may be asked about before it is finished, and then exposes everything.
    let mut only_read = SecondaryMap::<FuncId, Vec<bool>>::new();
    for id in calls::callees_first(program) {
        let func = &mut program.functions[id];
        let exposed = exposed(func, |callee, position| only_read[callee].get(position) != Some(&true));
        only_read[id] = func.params().iter().map(|&param| !exposed.contains(param)).collect();
        for inst in func.insts_mut().filter(|inst| !exposed.contains(inst.result)) {
            if let Op::Const(Literal::String(text)) = &inst.op {
                inst.op = Op::Const(Literal::FrozenString(text.clone()));
            }
        }
    }
}
