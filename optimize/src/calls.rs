//! Passes over the program as a whole.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use ir::{Block, Edge, Executable, Exit, FuncId, Function, Inst, Literal, ModuleId, Op, Site, Type};
use petgraph::visit::{DfsPostOrder, Walker};

/// The functions that can run, each after those that it calls, except around a cycle.
pub fn callees_first(program: &Executable) -> Vec<FuncId> {
    let graph = program.call_graph();
    let mut search = DfsPostOrder::new(&graph, program.stack_overflow);
    let mut order: Vec<FuncId> = (&mut search).iter(&graph).collect();
    search.move_to(program.entry);
    order.extend(search.iter(&graph));
    order
}

pub fn drop_unused(program: &mut Executable) {
    let mut renamed = SecondaryMap::<FuncId, FuncId>::new();
    let mut kept = PrimaryMap::<FuncId, Function>::new();
    for id in callees_first(program) {
        renamed[id] = kept.push(std::mem::replace(&mut program.functions[id], Function::new(Site::HIDDEN)));
    }
    for inst in kept.values_mut().flat_map(Function::insts_mut) {
        if let Op::Invoke(callee) = &mut inst.op {
            *callee = renamed[*callee];
        }
    }
    (program.entry, program.stack_overflow) = (renamed[program.entry], renamed[program.stack_overflow]);
    program.functions = kept;
}

/// Many globals only say whether another has been assigned, for a `defined?` that the program never asks.
pub fn drop_unread_globals(program: &mut Executable) {
    let read = |inst: &Inst| if let Op::GlobalGet(global) = inst.op { Some(global) } else { None };
    let read = ir::set_of(program.functions.values().flat_map(Function::insts).filter_map(read));
    for inst in program.functions.values_mut().flat_map(Function::insts_mut) {
        if matches!(inst.op, Op::GlobalSet(global) if !read.contains(global)) {
            (inst.op, inst.args) = (Op::Const(Literal::NIL), Default::default());
        }
    }
}

/// Makes one function of each cycle raise `SystemStackError` when the stack is full.
pub fn check_stack(program: &mut Executable) {
    let mut finished = EntitySet::new();
    let mut heads = EntitySet::new();
    for id in callees_first(program) {
        heads.extend(program.functions[id].callees().filter(|&callee| !finished.contains(callee)));
        finished.insert(id);
    }
    program.functions[program.stack_overflow].cold = true;
    let main = Literal::module(ModuleId::MAIN);
    let main_type = program.types.set(main.member());
    for id in heads.iter() {
        let func = &mut program.functions[id];
        let (entry, body) = (func.entry, func.split_entry());
        let receiver = func.inst(Op::Const(main.clone()), &[], main_type, Site::HIDDEN);
        let block = func.inst(Op::Const(Literal::NIL), &[], Type::NIL, Site::HIDDEN);
        let raise = Op::Invoke(program.stack_overflow);
        let raise = func.inst(raise, &[receiver.result, block.result], Type::EMPTY, func.site);
        let full = func.blocks.push(Block { insts: vec![receiver, block, raise], ..Block::default() });
        let is_full = func.inst(Op::StackIsFull, &[], Type::BOOL, Site::HIDDEN);
        func.blocks[entry].exit = Exit::Branch(is_full.result, [Edge::to(full, &[]), Edge::to(body, &[])]);
        func.blocks[entry].insts.push(is_full);
        func.sort_blocks();
    }
}
