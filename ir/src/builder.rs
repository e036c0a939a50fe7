//! Appends instructions and blocks to a function.

use crate::call::{Call, Shape, Style, Target};
use crate::{Block, BlockId, Edge, Exit, Function, GlobalId, Literal, Name, Op, Primitive, Site, Type, Value};
use std::rc::Rc;

pub struct Builder {
    pub func: Function,
    pub current: BlockId,
    /// The handler of the blocks that are entered from now on.
    pub handler: Option<Edge>,
    pub site: Site,
}

impl Builder {
    pub fn new(site: Site) -> Builder {
        let func = Function::new(site);
        Builder { current: func.entry, func, handler: None, site }
    }

    pub fn block(&mut self) -> BlockId {
        self.func.blocks.push(Block::default())
    }

    /// A block with one untyped parameter.
    pub fn join(&mut self) -> (BlockId, Value) {
        let block = self.block();
        (block, self.func.add_param(block, Type::EMPTY))
    }

    pub fn param(&mut self) -> Value {
        self.func.add_param(self.func.entry, Type::EMPTY)
    }

    pub fn enter(&mut self, block: BlockId) {
        self.current = block;
        self.func.blocks[block].handler = self.handler.clone();
    }

    /// Ends the current block. Anything emitted before the next `enter` is unreachable.
    pub fn exit(&mut self, exit: Exit) {
        self.func.blocks[self.current].exit = exit;
        let unreachable = self.block();
        self.enter(unreachable);
    }

    pub fn jump(&mut self, target: BlockId, args: &[Value]) {
        self.exit(Exit::Jump(Edge::to(target, args)));
    }

    /// Jumps to the block and goes on in it.
    pub fn fall_into(&mut self, target: BlockId, args: &[Value]) {
        self.func.blocks[self.current].exit = Exit::Jump(Edge::to(target, args));
        self.enter(target);
    }

    /// Goes on where the condition is truthy, and gives the block for where it is not.
    pub fn guard(&mut self, condition: Value) -> BlockId {
        let (passed, failed) = (self.block(), self.block());
        self.func.blocks[self.current].exit = Exit::Branch(condition, [Edge::to(passed, &[]), Edge::to(failed, &[])]);
        self.enter(passed);
        failed
    }

    /// Goes on in a new block that has this handler, and gives the one it replaces.
    pub fn set_handler(&mut self, handler: Option<Edge>) -> Option<Edge> {
        let previous = std::mem::replace(&mut self.handler, handler);
        let next = self.block();
        self.fall_into(next, &[]);
        previous
    }

    pub fn typed(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let inst = self.func.inst(op, args, ty, self.site);
        let result = inst.result;
        self.func.blocks[self.current].insts.push(inst);
        result
    }

    pub fn emit(&mut self, op: Op, args: &[Value]) -> Value {
        self.typed(op, args, Type::EMPTY)
    }

    pub fn literal(&mut self, literal: Literal) -> Value {
        self.emit(Op::Const(literal), &[])
    }

    pub fn nil(&mut self) -> Value {
        self.literal(Literal::NIL)
    }

    pub fn integer(&mut self, value: usize) -> Value {
        self.literal(Literal::integer(value as i64))
    }

    pub fn primitive(&mut self, primitive: Primitive, args: &[Value]) -> Value {
        self.emit(Op::Primitive(primitive), args)
    }

    pub fn get_global(&mut self, global: GlobalId) -> Value {
        self.emit(Op::GlobalGet(global), &[])
    }

    pub fn set_global(&mut self, global: GlobalId, literal: Literal) {
        let value = self.literal(literal);
        self.emit(Op::GlobalSet(global), &[value]);
    }

    pub fn call(&mut self, target: Target, shape: Shape, operands: &[Value]) -> Value {
        self.emit(Op::Call(Rc::new(Call { target, shape })), operands)
    }

    /// A call with positional arguments and no block.
    pub fn plain_call(&mut self, target: Target, receiver: Value, args: &[Value]) -> Value {
        let operands = [&[receiver, self.nil()], args].concat();
        self.call(target, Shape::plain(args.len()), &operands)
    }

    /// Calls a method as the prelude would.
    pub fn helper(&mut self, receiver: Value, name: Name, args: &[Value]) -> Value {
        self.plain_call(Target::Method(name, Style::Prelude), receiver, args)
    }

    /// The value of `if condition then .. else .. end`.
    pub fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Builder) -> Value,
        otherwise: impl FnOnce(&mut Builder) -> Value,
    ) -> Value {
        let (join, result) = self.join();
        let failed = self.guard(condition);
        let value = then(self);
        self.jump(join, &[value]);
        self.enter(failed);
        let value = otherwise(self);
        self.fall_into(join, &[value]);
        result
    }

    /// Returns the value from the function.
    pub fn finish(mut self, result: Value) -> Function {
        self.exit(Exit::Return(result));
        self.func.sort_blocks();
        self.func
    }
}
