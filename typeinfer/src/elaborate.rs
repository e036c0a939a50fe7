//! Turns the instances that the final links reach into typed functions, with dispatch made explicit.
//!
//! Two instances of one body whose parameters and result have the same layouts are interchangeable: each
//! is right for every value of those layouts. So they become one function.

mod constants;
mod objects;

use crate::callee::Callee;
use crate::engine::{BodyId, Engine, InstanceId, LiveBlock};
use crate::layouts::Layouts;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use ir::call::RECEIVER;
use ir::executable::Global;
use ir::primitive::type_of;
use ir::{
    BlockId, Builder, Edge, Executable, Exit, FuncId, Function, GlobalId, Inst, Literal, Member, ModuleId, Name, Op,
    Scalar, Site, Type, Value,
};
use rustc_hash::FxHashMap;

pub fn program(mut engine: Engine) -> Executable {
    let modules = engine.program.index.modules.keys();
    let ancestors = modules.map(|module| engine.ancestors(module)).collect();
    let mut shared = Shared {
        engine: &engine,
        ancestors,
        constants: Default::default(),
        layouts: Layouts::new(&engine),
        functions: PrimaryMap::new(),
        function_ids: FxHashMap::default(),
        pending: Vec::new(),
        globals: PrimaryMap::new(),
        global_ids: FxHashMap::default(),
    };
    let (entry, stack_overflow) = (shared.function(engine.entry), shared.function(engine.stack_overflow));
    while let Some((id, instance)) = shared.pending.pop() {
        shared.functions[id] = Elaborator::function(&mut shared, instance);
    }
    let thrown = shared.ty(engine.thrown.ty);
    let Shared { layouts: Layouts { types, layouts, .. }, functions, globals, .. } = shared;
    Executable {
        names: engine.program.names,
        sites: engine.program.sites,
        types,
        layouts,
        globals,
        functions,
        entry,
        stack_overflow,
        thrown,
        bignum_places: None,
        remarks: Vec::new(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum GlobalName {
    Declared(GlobalId),
    Field(ModuleId, Name),
}

/// A body, and the layouts and literals of its parameters and result.
type FunctionName = (BodyId, Vec<(Type, Option<Scalar>)>);

struct Shared<'a> {
    engine: &'a Engine,
    ancestors: PrimaryMap<ModuleId, std::rc::Rc<[ir::index::Ancestor]>>,
    constants: constants::Constants,
    layouts: Layouts,
    functions: PrimaryMap<FuncId, Function>,
    function_ids: FxHashMap<FunctionName, FuncId>,
    pending: Vec<(FuncId, InstanceId)>,
    globals: PrimaryMap<GlobalId, Global>,
    global_ids: FxHashMap<GlobalName, GlobalId>,
}

impl Shared<'_> {
    fn ty(&mut self, inferred: Type) -> Type {
        self.layouts.ty(self.engine, inferred)
    }

    fn function(&mut self, id: InstanceId) -> FuncId {
        let (engine, instance) = (self.engine, &self.engine.instances[id]);
        let interface =
            engine.body(id).func.params().iter().map(|&param| instance.types[param]).chain([instance.result.ty]);
        let name = (instance.body, interface.map(|ty| (self.ty(ty), engine.types.scalar(ty))).collect());
        *self.function_ids.entry(name).or_insert_with(|| {
            let function = self.functions.push(Function::new(Site::HIDDEN));
            self.pending.push((function, id));
            function
        })
    }

    fn global(&mut self, name: GlobalName, ty: Type, initial: Option<Member>) -> GlobalId {
        *self.global_ids.entry(name).or_insert_with(|| self.globals.push(Global { ty, initial }))
    }

    fn declared_global(&mut self, global: GlobalId) -> GlobalId {
        let ty = self.ty(self.engine.globals[global].ty);
        self.global(GlobalName::Declared(global), ty, self.engine.program.globals[global].initial)
    }
}

struct Elaborator<'s, 'a> {
    shared: &'s mut Shared<'a>,
    engine: &'a Engine,
    instance: InstanceId,
    b: Builder,
    values: SecondaryMap<Value, Option<Value>>,
    blocks: SecondaryMap<BlockId, Option<BlockId>>,
    /// Defined in the entry block, where every edge can use them.
    constants: FxHashMap<Literal, Value>,
}

impl<'s, 'a> Elaborator<'s, 'a> {
    fn function(shared: &'s mut Shared<'a>, instance: InstanceId) -> Function {
        let engine = shared.engine;
        let source = &engine.body(instance).func;
        let mut b = Builder::new(source.site);
        (b.func.cold, b.func.rare, b.func.has_own_stack) = (source.cold, source.rare, source.has_own_stack);
        b.func.result = shared.ty(engine.instances[instance].result.ty);
        let mut this = Elaborator {
            shared,
            engine,
            instance,
            b,
            values: SecondaryMap::new(),
            blocks: SecondaryMap::new(),
            constants: FxHashMap::default(),
        };
        this.define_params(source.entry, this.b.func.entry);
        let start = this.b.block();
        this.b.jump(start, &[]);
        this.blocks[source.entry] = Some(start);
        engine.live_blocks(instance).for_each(|block| this.block(&block));
        this.b.func.sort_blocks();
        this.b.func
    }

    fn inferred(&self, value: Value) -> Type {
        self.engine.instances[self.instance].types[value]
    }

    fn type_of(&self, value: Value) -> Type {
        self.b.func.types[value]
    }

    fn types(&mut self) -> &mut ir::Types {
        &mut self.shared.layouts.types
    }

    fn constant(&mut self, literal: Literal) -> Value {
        if let Some(&known) = self.constants.get(&literal) {
            return known;
        }
        let ty = self.types().set(literal.member().map(Member::widened));
        let inst = self.b.func.inst(Op::Const(literal.clone()), &[], ty, Site::HIDDEN);
        let (value, entry) = (inst.result, self.b.func.entry);
        self.b.func.blocks[entry].insts.push(inst);
        self.constants.insert(literal, value);
        value
    }

    fn literal(&mut self, literal: &Literal) -> Value {
        match literal {
            Literal::String(_) => self.b.typed(Op::Const(literal.clone()), &[], Type::STRING),
            _ => self.constant(literal.clone()),
        }
    }

    fn value(&mut self, source: Value) -> Value {
        match self.engine.types.sole(self.inferred(source)) {
            Some(member) if member.is_single_valued() => self.constant(Literal::Single(member)),
            _ => self.values[source].unwrap_or_else(|| self.constant(Literal::Undefined)),
        }
    }

    fn define_params(&mut self, source: BlockId, block: BlockId) {
        for &param in &self.engine.body(self.instance).func.blocks[source].params {
            let ty = self.shared.ty(self.inferred(param));
            self.values[param] = Some(self.b.func.add_param(block, ty));
        }
    }

    fn edge(&mut self, source: &Edge) -> Edge {
        let target = self.blocks[source.target].unwrap_or_else(|| {
            let block = self.b.block();
            self.blocks[source.target] = Some(block);
            self.define_params(source.target, block);
            block
        });
        Edge { target, args: source.args.iter().map(|&arg| self.value(arg)).collect() }
    }

    fn block(&mut self, live: &LiveBlock) {
        let Some(block) = self.blocks[live.id] else { return };
        let handler = &self.engine.body(self.instance).func.blocks[live.id].handler;
        self.b.handler = handler.as_ref().map(|edge| self.edge(edge));
        self.b.enter(block);
        for inst in live.insts {
            if inst.args.iter().any(|&arg| self.inferred(arg) == Type::EMPTY) {
                return;
            }
            self.b.site = inst.site;
            let args: Vec<Value> = inst.args.iter().map(|&arg| self.value(arg)).collect();
            let ty = self.shared.ty(self.inferred(inst.result));
            match self.inst(inst, &args, ty).and_then(|value| self.narrowed(value, ty)) {
                Some(value) => self.values[inst.result] = Some(value),
                None if inst.op == Op::Const(Literal::Undefined) => {}
                None => return,
            }
        }
        let exit = match (live.exit, &live.edges[..]) {
            (Some(&Exit::Branch(condition, _)), [yes, no]) => {
                Exit::Branch(self.value(condition), [self.edge(yes), self.edge(no)])
            }
            (_, [only]) => Exit::Jump(self.edge(only)),
            (Some(&Exit::Return(value)), _) if self.inferred(value) != Type::EMPTY => Exit::Return(self.value(value)),
            (Some(&Exit::Throw(value)), _) if self.inferred(value) != Type::EMPTY => Exit::Throw(self.value(value)),
            _ => Exit::Unreachable,
        };
        self.b.exit(exit);
    }

    /// The value as one of the type, which it is known to be; `None` if it cannot be.
    fn narrowed(&mut self, value: Value, wanted: Type) -> Option<Value> {
        let actual = self.type_of(value);
        match self.types().intersection(actual, wanted) {
            Type::EMPTY => None,
            same if same == actual => Some(value),
            narrower => Some(self.b.typed(Op::Cast, &[value], narrower)),
        }
    }

    /// Emits the instruction, whose result has at most the type. `None` means that it never finishes.
    fn inst(&mut self, inst: &Inst, args: &[Value], ty: Type) -> Option<Value> {
        match inst.op {
            Op::Const(ref literal) => Some(self.literal(literal)),
            Op::Call(_) => self.call(inst, args),
            _ if !self.engine.links(self.instance, inst).is_empty() => {
                let block = self.constant(Literal::NIL);
                self.call(inst, &[&[args[0], block], &args[1..]].concat())
            }
            Op::Refine(_) => Some(args[0]),
            Op::Refuse(what, _) => self.refuse(&self.engine.program.names[what]),
            Op::Runtime(signature) => self.declared(inst.op.clone(), signature, args),
            Op::Primitive(primitive) => self.primitive(primitive, args, ty),
            Op::GlobalGet(global) => {
                let global = self.shared.declared_global(global);
                Some(self.b.typed(Op::GlobalGet(global), &[], self.shared.globals[global].ty))
            }
            Op::GlobalSet(global) => {
                let global = self.shared.declared_global(global);
                Some(self.b.typed(Op::GlobalSet(global), args, Type::NIL))
            }
            _ => self.object_inst(&inst.op, args, ty),
        }
    }

    /// Emits an operation whose signature gives its types.
    fn declared(&mut self, op: Op, signature: &abi::primitives::Signature, args: &[Value]) -> Option<Value> {
        let args = self.fitted(signature, args)?;
        let ty = type_of(signature.result).unwrap_or_else(|| self.type_of(args[0]));
        Some(self.b.typed(op, &args, ty))
    }

    fn fitted(&mut self, signature: &abi::primitives::Signature, args: &[Value]) -> Option<Vec<Value>> {
        signature
            .params
            .iter()
            .zip(args)
            .map(|(&kind, &arg)| match type_of(kind) {
                Some(Type::STRING) => self.plain_string(arg),
                Some(ty) => self.narrowed(arg, ty),
                None => Some(arg),
            })
            .collect()
    }

    fn refuse(&mut self, what: &str) -> Option<Value> {
        let what = self.b.typed(Op::Const(Literal::utf8(what)), &[], Type::STRING);
        self.b.typed(Op::Runtime(ir::primitive::runtime("refuse").expect("declared")), &[what], Type::EMPTY);
        None
    }

    fn call(&mut self, inst: &Inst, args: &[Value]) -> Option<Value> {
        let (engine, links) = (self.engine, self.engine.links(self.instance, inst));
        let by_member: FxHashMap<Member, _> =
            links.iter().rev().map(|link| (self.shared.layouts.member(engine, link.receiver), link)).collect();
        self.dispatch(args[RECEIVER], |this, member, receiver| {
            let link = by_member.get(&member)?;
            if let Some(member) = this.shared.constants.result(engine, link.instance) {
                return Some(this.constant(Literal::Single(member)));
            }
            if let Callee::Value(literal) = &engine.callees[engine.body(link.instance).callee] {
                return Some(this.literal(literal));
            }
            let used = args.iter().enumerate().skip(1).filter(|(operand, _)| !link.unused.contains(operand));
            let args: Vec<Value> = std::iter::once(receiver).chain(used.map(|(_, &arg)| arg)).collect();
            let (callee, ty) =
                (this.shared.function(link.instance), this.shared.ty(engine.instances[link.instance].result.ty));
            Some(this.b.typed(Op::Invoke(callee), &args, ty))
        })
    }

    /// Emits code for each member that the value can be, given the value as that member.
    fn dispatch(
        &mut self,
        mut value: Value,
        mut each: impl FnMut(&mut Self, Member, Value) -> Option<Value>,
    ) -> Option<Value> {
        let mut members = self.shared.layouts.types[self.type_of(value)].to_vec();
        if let [only] = members[..] {
            return each(self, only, value);
        }
        // With the immediates out of the way, one load of the layout tells the objects apart.
        members.sort_by_key(|member| matches!(member, Member::Object(_) | Member::String));
        let mut join = Join::new(self);
        for (position, &member) in members.iter().enumerate() {
            let (ty, others) = (self.types().of(member), self.types().set(members[position + 1..].iter().copied()));
            let next = (others != Type::EMPTY).then(|| {
                let matches = self.b.typed(Op::Test(ty), &[value], Type::BOOL);
                self.b.guard(matches)
            });
            let result = self.narrowed(value, ty).and_then(|narrowed| each(self, member, narrowed));
            join.add(self, result);
            if let Some(next) = next {
                self.b.enter(next);
                value = self.narrowed(value, others)?;
            }
        }
        join.finish(self)
    }
}

/// Collects the results of alternative paths.
struct Join {
    block: BlockId,
    ty: Type,
}

impl Join {
    fn new(elaborator: &mut Elaborator) -> Join {
        Join { block: elaborator.b.block(), ty: Type::EMPTY }
    }

    fn add(&mut self, elaborator: &mut Elaborator, result: Option<Value>) {
        if let Some(value) = result.filter(|&value| elaborator.type_of(value) != Type::EMPTY) {
            let ty = elaborator.type_of(value);
            self.ty = elaborator.types().union(self.ty, ty);
            elaborator.b.jump(self.block, &[value]);
        }
    }

    fn finish(self, elaborator: &mut Elaborator) -> Option<Value> {
        elaborator.b.enter(self.block);
        (self.ty != Type::EMPTY).then(|| elaborator.b.func.add_param(self.block, self.ty))
    }
}
