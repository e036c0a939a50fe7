//! Instances, and the worklist that evaluates their instructions until nothing changes.

use crate::budget::Budget;
use crate::callee::Callees;
use crate::dynamic::Dynamic;
use crate::heap::Heap;
use crate::link::{Context, Contexts, Key, Link};
use crate::lookup::Lookups;
use crate::schedule::{Progress, Schedule};
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use ir::call::{CalleeId, Shape};
use ir::{BlockId, Edge, Exit, FuncId, Function, GlobalId, Inst, Member, ModuleId, Program, Type, Types, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::rc::Rc;

ir::ids! {
    InstanceId "instance";
    BodyId "body";
}

/// A function bound to one call shape. Its *steps* are, for each block: the start, each instruction, the exit.
pub struct Body {
    pub func: Function,
    pub callee: CalleeId,
    /// The source function, unless the body is generated.
    pub code: Option<FuncId>,
    pub is_users: bool,
    pub steps: Vec<BlockId>,
    pub block_start: SecondaryMap<BlockId, u32>,
    users: SecondaryMap<Value, SmallVec<u32, 2>>,
    loop_headers: SecondaryMap<BlockId, bool>,
}

impl Body {
    pub fn new(func: Function, callee: CalleeId, code: Option<FuncId>, is_users: bool) -> Body {
        let mut steps = Vec::new();
        let mut block_start = SecondaryMap::with_capacity(func.blocks.len());
        let mut users = SecondaryMap::<Value, SmallVec<u32, 2>>::with_capacity(func.types.len());
        for (id, block) in &func.blocks {
            block_start[id] = steps.len() as u32;
            let mut step = |used: &mut dyn Iterator<Item = Value>| {
                used.for_each(|value| users[value].push(steps.len() as u32));
                steps.push(id);
            };
            step(&mut block.handler.iter().flat_map(|edge| edge.args.iter().copied()));
            block.insts.iter().for_each(|inst| step(&mut inst.args.iter().copied()));
            step(&mut block.exit_uses());
        }
        Body { loop_headers: func.loop_headers(), func, callee, code, is_users, steps, block_start, users }
    }
}

/// A step of an instance, to evaluate again when what it read changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reader {
    pub instance: InstanceId,
    pub step: u32,
}

/// A type that steps depend on.
#[derive(Default, Clone)]
pub struct Watched {
    pub ty: Type,
    pub readers: Vec<Reader>,
}

impl Watched {
    pub fn read(&mut self, reader: Reader) -> Type {
        if self.readers.last() != Some(&reader) {
            self.readers.push(reader);
        }
        self.ty
    }

    /// Adds to the type, and gives the readers that must look again.
    pub fn grow(&mut self, types: &mut Types, more: Type) -> Vec<Reader> {
        let grown = types.union(self.ty, more);
        if std::mem::replace(&mut self.ty, grown) == grown { Vec::new() } else { std::mem::take(&mut self.readers) }
    }
}

pub struct Instance {
    pub body: BodyId,
    pub context: Context,
    pub types: SecondaryMap<Value, Type>,
    pub result: Watched,
    /// By the call's result.
    pub links: FxHashMap<Value, Vec<Link>>,
    /// It returns a container that it made, so callers in other contexts need their own copy.
    pub returns_fresh: bool,
    pub progress: Progress,
    /// Kept until the instance is evaluated again.
    summary: OnceCell<Summary>,
    reached: Vec<bool>,
}

/// What the instructions of an instance that can run do, for the searches over the whole program.
#[derive(Default)]
pub struct Summary {
    /// Each call's result, with each of its callees.
    pub calls: Vec<(Value, InstanceId)>,
    /// The objects that it allocates.
    pub births: Vec<Value>,
}

pub struct Engine {
    pub program: Program,
    pub types: Types,
    pub heap: Heap,
    pub callees: Callees,
    pub lookups: Lookups,
    pub dynamic: Dynamic,
    pub contexts: Contexts,
    pub bodies: PrimaryMap<BodyId, Rc<Body>>,
    pub body_ids: FxHashMap<(CalleeId, Shape), BodyId>,
    pub instances: PrimaryMap<InstanceId, Instance>,
    pub instance_ids: FxHashMap<Key, InstanceId>,
    pub globals: SecondaryMap<GlobalId, Watched>,
    pub thrown: Watched,
    pub entry: InstanceId,
    pub stack_overflow: InstanceId,
    pub schedule: Schedule,
    pub budget: Budget,
}

impl Engine {
    pub fn solve(program: Program, budget: Budget) -> Engine {
        let mut types = Types::default();
        let mut globals = SecondaryMap::<GlobalId, Watched>::new();
        program.globals.iter().for_each(|(id, global)| globals[id].ty = types.set(global.initial));
        let mut engine = Engine {
            program,
            types,
            heap: Heap::default(),
            callees: Callees::default(),
            lookups: Lookups::default(),
            dynamic: Dynamic::default(),
            contexts: Contexts::default(),
            bodies: PrimaryMap::new(),
            body_ids: FxHashMap::default(),
            instances: PrimaryMap::new(),
            instance_ids: FxHashMap::default(),
            globals,
            thrown: Watched::default(),
            entry: InstanceId::default(),
            stack_overflow: InstanceId::default(),
            schedule: Schedule::default(),
            budget,
        };
        let main = Member::Module(ModuleId::MAIN);
        let overflow = engine.program.names.intern("__stack_overflow");
        let overflow = engine.resolve_helper(main, overflow);
        engine.stack_overflow = engine.root(overflow, main);
        let entry = engine.callees.intern(crate::callee::Callee::Code(engine.program.entry, None));
        engine.entry = engine.root(entry, main);
        loop {
            engine.propagate();
            if engine.budget.is_spent() {
                return engine;
            }
            engine.find_unset_fields();
            if engine.schedule.is_idle() && !engine.unify_agreeing() {
                return engine;
            }
        }
    }

    /// Has a method of the prelude lowered, if it is not yet.
    pub fn complete(&mut self, func: FuncId) {
        let known = self.program.globals.len();
        self.program.complete(func);
        for (id, global) in self.program.globals.iter().skip(known) {
            self.globals[id].ty = self.types.set(global.initial);
        }
    }

    pub fn body(&self, instance: InstanceId) -> &Rc<Body> {
        &self.bodies[self.instances[instance].body]
    }

    pub fn new_instance(&mut self, key: Key, context: Context) -> InstanceId {
        let body = &self.bodies[key.body];
        let mut types = SecondaryMap::with_capacity(body.func.types.len());
        body.func.params().iter().zip(&key.args).for_each(|(&param, &ty)| types[param] = ty);
        let mut reached = vec![false; body.steps.len()];
        reached[0] = true;
        let id = self.instances.push(Instance {
            body: key.body,
            context,
            types,
            result: Watched::default(),
            links: FxHashMap::default(),
            returns_fresh: false,
            progress: Progress::default(),
            summary: OnceCell::new(),
            reached,
        });
        self.instance_ids.insert(key, id);
        self.start(id);
        id
    }

    pub fn run(&mut self, id: InstanceId) {
        let body = self.body(id).clone();
        self.schedule.depth += 1;
        while let Some(step) = self.instances[id].progress.dirty.pop_first()
            && self.budget.spend()
        {
            self.schedule.steps += 1;
            self.step(&body, Reader { instance: id, step });
        }
        self.schedule.depth -= 1;
        self.instances[id].progress.is_scheduled = false;
        self.instances[id].summary.take();
    }

    fn step(&mut self, body: &Body, at: Reader) {
        let id = body.steps[at.step as usize];
        let block = &body.func.blocks[id];
        let Some(position) = (at.step - body.block_start[id]).checked_sub(1) else {
            if let Some(edge) = &block.handler {
                let thrown = self.thrown.read(at);
                self.grow_value(body, at.instance, body.func.blocks[edge.target].params[0], thrown);
                self.follow(body, at.instance, edge);
            }
            return self.reach(at.instance, at.step + 1);
        };
        match block.insts.get(position as usize) {
            Some(inst) => self.step_inst(body, at, inst),
            None => self.step_exit(body, at.instance, &block.exit),
        }
    }

    fn step_inst(&mut self, body: &Body, at: Reader, inst: &Inst) {
        let args: SmallVec<Type, 6> = inst.args.iter().map(|&arg| self.instances[at.instance].types[arg]).collect();
        if args.contains(&Type::EMPTY) {
            return;
        }
        let ty = self.evaluate(at, inst, &args);
        if inst.op == ir::Op::Primitive(ir::Primitive::IsLiteral)
            && self.instances[at.instance].types[inst.result] != ty
        {
            // A literal can stop being one. The branch taken for it is then left out of the typed code.
            self.instances[at.instance].types[inst.result] = Type::EMPTY;
        }
        self.grow_value(body, at.instance, inst.result, ty);
        if ty != Type::EMPTY || inst.op == ir::Op::Const(ir::Literal::Undefined) {
            self.reach(at.instance, at.step + 1);
        }
    }

    fn step_exit(&mut self, body: &Body, id: InstanceId, exit: &Exit) {
        let operand = exit.operand().map_or(Type::EMPTY, |value| self.instances[id].types[value]);
        let woken = match exit {
            Exit::Return(_) => {
                let is_fresh = !body.is_users && self.is_made_within(operand, self.instances[id].context);
                self.instances[id].returns_fresh |= is_fresh;
                let callers = self.instances[id].result.grow(&mut self.types, operand);
                if !self.instances[id].returns_fresh {
                    return self.revisit(callers);
                }
                callers
            }
            Exit::Throw(_) => self.thrown.grow(&mut self.types, operand),
            _ => return taken_edges(&self.types, exit, operand).for_each(|edge| self.follow(body, id, edge)),
        };
        self.wake(woken);
    }

    fn follow(&mut self, body: &Body, id: InstanceId, edge: &Edge) {
        for (&param, &arg) in body.func.params_of(edge).iter().zip(&edge.args) {
            let ty = self.instances[id].types[arg];
            // Otherwise each loop would first be typed for its initial value alone.
            let ty = if body.loop_headers[edge.target] { self.types.widened(ty) } else { ty };
            self.grow_value(body, id, param, ty);
        }
        self.reach(id, body.block_start[edge.target]);
    }

    fn reach(&mut self, id: InstanceId, step: u32) {
        let instance = &mut self.instances[id];
        if !std::mem::replace(&mut instance.reached[step as usize], true) {
            instance.progress.dirty.insert(step);
        }
    }

    fn grow_value(&mut self, body: &Body, id: InstanceId, value: Value, more: Type) {
        let old = self.instances[id].types[value];
        let grown = self.types.union(old, more);
        if grown != old {
            self.instances[id].types[value] = grown;
            self.revisit_users(body, id, value);
            self.note_sharing(grown);
        }
    }

    pub fn revisit_users(&mut self, body: &Body, id: InstanceId, value: Value) {
        let instance = &mut self.instances[id];
        instance.progress.dirty.extend(body.users[value].iter().filter(|&&step| instance.reached[step as usize]));
    }

    /// The blocks that can run, in order, each with those of its instructions that can.
    pub fn live_blocks(&self, id: InstanceId) -> impl Iterator<Item = LiveBlock<'_>> {
        let (instance, body) = (&self.instances[id], self.body(id));
        let mut is_live = vec![false; body.func.blocks.len()];
        is_live[body.func.entry.index()] = true;
        body.func.blocks.iter().filter_map(move |(id, block)| {
            if !is_live[id.index()] {
                return None;
            }
            let steps = &instance.reached[body.block_start[id] as usize + 1..][..=block.insts.len()];
            let count = steps.iter().take_while(|reached| **reached).count();
            let exit = (count == steps.len()).then_some(&block.exit);
            let tested = block.exit.operand().map_or(Type::EMPTY, |value| instance.types[value]);
            let edges: SmallVec<&Edge, 2> =
                exit.into_iter().flat_map(|exit| taken_edges(&self.types, exit, tested)).collect();
            edges.iter().copied().chain(&block.handler).for_each(|edge| is_live[edge.target.index()] = true);
            Some(LiveBlock { id, insts: &block.insts[..count.min(block.insts.len())], exit, edges })
        })
    }

    /// The instances that the final links reach, callers first.
    pub fn live_instances(&self) -> Vec<InstanceId> {
        let mut live = vec![self.entry, self.stack_overflow];
        let mut seen = SecondaryMap::<InstanceId, bool>::new();
        let mut next = 0;
        while let Some(&id) = live.get(next) {
            next += 1;
            let callees = self.summary(id).calls.iter().map(|&(_, callee)| callee);
            live.extend(callees.filter(|&callee| !std::mem::replace(&mut seen[callee], true)));
        }
        live
    }

    pub fn summary(&self, id: InstanceId) -> &Summary {
        self.instances[id].summary.get_or_init(|| {
            let mut summary = Summary::default();
            for inst in self.live_blocks(id).flat_map(|block| block.insts) {
                let links = self.links(id, inst);
                summary.calls.extend(links.iter().map(|link| (inst.result, link.instance)));
                if links.is_empty() && matches!(inst.op, ir::Op::Primitive(ir::Primitive::Allocate)) {
                    summary.births.push(inst.result);
                }
            }
            summary
        })
    }

    pub fn links(&self, id: InstanceId, inst: &Inst) -> &[Link] {
        self.instances[id].links.get(&inst.result).map_or(&[], Vec::as_slice)
    }
}

pub struct LiveBlock<'a> {
    pub id: BlockId,
    /// Without an exit, the last of these never finishes.
    pub insts: &'a [Inst],
    pub exit: Option<&'a Exit>,
    /// The exit's edges that can be taken.
    pub edges: SmallVec<&'a Edge, 2>,
}

fn taken_edges<'e>(types: &Types, exit: &'e Exit, tested: Type) -> impl Iterator<Item = &'e Edge> + use<'e> {
    let taken = match exit {
        Exit::Branch(..) => {
            [Member::True, Member::False].map(|outcome| types.contains(types.truthiness(tested), outcome))
        }
        _ => [true; 2],
    };
    exit.edges().iter().zip(taken).filter_map(|(edge, is_taken)| is_taken.then_some(edge))
}
