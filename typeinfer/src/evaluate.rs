//! The type of each instruction's result, and its effect on the heap.

use crate::engine::{Engine, Reader};
use crate::heap::{Kind, LONGEST_TUPLE, Slot};
use ir::function::Refinement;
use ir::primitive::type_of;
use ir::{HeapId, Inst, Member, ModuleId, Name, Op, Primitive, Scalar, Type};

/// Arithmetic on literals folds up to here: enough to unroll over a tuple, and finite.
const LARGEST_FOLDED: i64 = 2 * LONGEST_TUPLE as i64;

impl Engine {
    pub fn evaluate(&mut self, at: Reader, inst: &Inst, args: &[Type]) -> Type {
        match inst.op {
            Op::Const(ref literal) => self.types.set(literal.member()),
            Op::Call(ref call) => self.link(at, inst, call, args),
            Op::Primitive(primitive) if self.fit(primitive.signature(), args) => {
                self.primitive(at, inst, primitive, args)
            }
            Op::Runtime(signature) if self.fit(signature, args) => type_of(signature.result).unwrap_or(Type::EMPTY),
            Op::Refine(refinement) => self.refine(at, inst, refinement, args),
            Op::GlobalGet(global) => self.globals[global].read(at),
            Op::GlobalSet(global) => {
                let woken = self.globals[global].grow(&mut self.types, args[0]);
                self.wake(woken);
                Type::NIL
            }
            Op::Tuple => {
                let length = (args.len() <= LONGEST_TUPLE).then_some(args.len());
                let node = self.allocate(at, inst, Kind::Array(ModuleId::ARRAY), length);
                args.iter()
                    .enumerate()
                    .for_each(|(position, &ty)| self.store_element(node, length.map(|_| position), ty));
                self.types.of(Member::Object(node))
            }
            Op::Closure(func) => {
                let node = self.allocate(at, inst, Kind::Closure(func), None);
                let captures = self.program.code[func].captures.clone();
                captures.into_iter().zip(args).for_each(|(name, &ty)| self.write(node, Slot::Named(name), ty));
                self.types.of(Member::Object(node))
            }
            Op::Cell => {
                let node = self.allocate(at, inst, Kind::Cell, None);
                self.types.of(Member::Object(node))
            }
            Op::Get(name) => self.over(args[0], |engine, member| match engine.holder(member, name) {
                Some(node) => {
                    let unset = if engine.heap.watch(node, at).may_be_unset(name) { Type::NIL } else { Type::EMPTY };
                    let assigned = engine.heap.read(node, Slot::Named(name), at);
                    engine.types.union(assigned, unset)
                }
                None => Type::NIL,
            }),
            Op::Has(name) => self.over(args[0], |engine, member| match engine.holder(member, name) {
                Some(node) => {
                    let is_assigned = engine.heap.read(node, Slot::Named(name), at) != Type::EMPTY;
                    Type::from_outcomes(is_assigned, engine.heap.watch(node, at).may_be_unset(name))
                }
                None => Type::FALSE,
            }),
            Op::Set(name) => self.over(args[0], |engine, member| {
                let Some(node) = engine.holder(member, name) else { return Type::EMPTY };
                let is_per_site = engine.heap[node].context.is_some() && engine.heap[node].kind != Kind::Cell;
                let keeps_literal = is_per_site && matches!(engine.types.scalar(args[1]), Some(Scalar::Symbol(_)));
                let ty = if keeps_literal { args[1] } else { engine.types.widened(args[1]) };
                engine.write(node, Slot::Named(name), ty);
                Type::NIL
            }),
            _ => Type::EMPTY,
        }
    }

    /// The union of a type computed for each member.
    pub fn over(&mut self, ty: Type, mut each: impl FnMut(&mut Engine, Member) -> Type) -> Type {
        self.types.members(ty).iter().fold(Type::EMPTY, |all, &member| {
            let more = each(self, member);
            self.types.union(all, more)
        })
    }

    fn over_arrays(&mut self, ty: Type, mut each: impl FnMut(&mut Engine, HeapId) -> Type) -> Type {
        self.over(ty, |engine, member| engine.array_node(member).map_or(Type::EMPTY, |node| each(engine, node)))
    }

    pub fn array_node(&self, member: Member) -> Option<HeapId> {
        let Member::Object(node) = member else { return None };
        matches!(self.heap[node].kind, Kind::Array(_)).then_some(node)
    }

    /// Whether the arguments can be of the classes that the primitive needs.
    fn fit(&self, signature: &abi::primitives::Signature, args: &[Type]) -> bool {
        let fits =
            |wanted: Type, ty: Type| self.types[ty].iter().any(|member| self.types.contains(wanted, member.widened()));
        signature.params.iter().zip(args).all(|(&kind, &ty)| type_of(kind).is_none_or(|wanted| fits(wanted, ty)))
    }

    /// The node that keeps a field for a member, if members of its kind can have that field.
    pub fn existing_holder(&self, member: Member, field: Name) -> Option<HeapId> {
        match member {
            Member::Module(module) => self.heap.existing(Kind::Statics(module)),
            Member::Object(node) => match self.heap[node].kind {
                Kind::Array(_) => None,
                Kind::Closure(func) => self.program.code[func].captures.contains(&field).then_some(node),
                _ => Some(node),
            },
            _ => None,
        }
    }

    fn holder(&mut self, member: Member, field: Name) -> Option<HeapId> {
        if let Member::Module(module) = member {
            self.heap.node(Kind::Statics(module), None, None);
        }
        self.existing_holder(member, field)
    }

    fn allocate(&mut self, at: Reader, inst: &Inst, kind: Kind, length: Option<usize>) -> HeapId {
        let instance = &self.instances[at.instance];
        let is_per_site = !matches!(kind, Kind::Object(class) if !self.program.index[class].is_container);
        self.heap.node(kind, is_per_site.then_some((instance.context, instance.body, inst.result)), length)
    }

    fn store_element(&mut self, node: HeapId, position: Option<usize>, ty: Type) {
        let ty = self.types.widened(ty);
        self.write(node, Slot::Element, ty);
        match position {
            Some(position) => self.write(node, Slot::Position(position), ty),
            None => self.forget_length(node),
        }
    }

    fn note_write(&mut self, at: Reader, array: HeapId) {
        let appends = self.body(at.instance).code.is_some_and(|code| self.program.code[code].signature.appends);
        self.heap[array].is_overwritten |= !appends;
    }

    fn forget_length(&mut self, node: HeapId) {
        self.reshape(node, |node| node.length.take().is_some());
    }

    /// The index, if it is a literal and the array a tuple.
    fn position(&mut self, at: Reader, node: HeapId, index: Type) -> Option<usize> {
        let Some(Scalar::Integer(index)) = self.types.scalar(index) else { return None };
        self.heap.watch(node, at).length.map(|_| index as usize)
    }

    fn primitive(&mut self, at: Reader, inst: &Inst, primitive: Primitive, args: &[Type]) -> Type {
        use Primitive::*;
        match primitive {
            Same => self.types.sameness(args[0], args[1]),
            IsLiteral => Type::from_bool(self.types.scalar(args[0]).is_some()),
            IsInstance => self.over(args[0], |engine, member| {
                engine.over(args[1], |engine, module| engine.is_instance(member, module))
            }),
            IsFrozen => self.over(args[0], |engine, member| match member {
                Member::Object(node) => Type::from_outcomes(engine.heap.watch(node, at).may_be_frozen, true),
                Member::String => Type::BOOL,
                _ => Type::from_bool(!matches!(member, Member::Module(_))),
            }),
            Freeze => self.over(args[0], |engine, member| {
                if let Member::Object(node) = member {
                    engine.reshape(node, |node| !std::mem::replace(&mut node.may_be_frozen, true));
                }
                Type::NIL
            }),
            Copy => args[0],
            Allocate => self.over(args[0], |engine, member| {
                let Member::Module(class) = member else { return Type::EMPTY };
                let kind = if engine.program.index.inherits(class, ModuleId::ARRAY) {
                    Kind::Array(class)
                } else {
                    Kind::Object(class)
                };
                let node = engine.allocate(at, inst, kind, None);
                engine.types.of(Member::Object(node))
            }),
            ArrayNew => {
                let node = self.allocate(at, inst, Kind::Array(ModuleId::ARRAY), None);
                self.types.of(Member::Object(node))
            }
            ArrayLength => self.over_arrays(args[0], |engine, node| match engine.heap.watch(node, at).length {
                Some(length) => engine.types.of(Member::Scalar(Scalar::Integer(length as i64))),
                None => Type::INTEGER,
            }),
            ArrayLoad => self.over_arrays(args[0], |engine, node| {
                let slot = engine.position(at, node, args[1]).map_or(Slot::Element, Slot::Position);
                engine.heap.read(node, slot, at)
            }),
            ArrayStore => self.over_arrays(args[0], |engine, node| {
                let position =
                    engine.position(at, node, args[1]).filter(|&position| Some(position) < engine.heap[node].length);
                engine.store_element(node, position, args[2]);
                engine.note_write(at, node);
                Type::NIL
            }),
            ArrayReserve | ArrayDropFront => self.over_arrays(args[0], |engine, node| {
                engine.forget_length(node);
                Type::NIL
            }),
            ArraySetLength | ArrayExtendFront | ArrayCopy => self.over_arrays(args[0], |engine, node| {
                engine.forget_length(node);
                engine.note_write(at, node);
                if primitive == ArrayCopy { Type::BOOL } else { Type::NIL }
            }),
            ArrayShare => {
                let arrays = self.types.union(args[0], args[2]);
                self.over_arrays(arrays, |engine, node| {
                    engine.heap[node].is_sliced = true;
                    Type::BOOL
                })
            }
            _ => self.fold(primitive, args).or(type_of(primitive.signature().result)).unwrap_or(Type::EMPTY),
        }
    }

    fn fold(&mut self, primitive: Primitive, args: &[Type]) -> Option<Type> {
        let integer =
            |&ty: &Type| if let Some(Scalar::Integer(value)) = self.types.scalar(ty) { Some(value) } else { None };
        if primitive == Primitive::IndexWithin && integer(&args[1]) == Some(0) {
            return Some(Type::FALSE);
        }
        let values: Vec<i64> = args.iter().map(integer).collect::<Option<_>>()?;
        let small = primitive.calculate(&values).filter(|result| result.abs() <= LARGEST_FOLDED);
        primitive
            .test(&values)
            .map(Type::from_bool)
            .or_else(|| Some(self.types.of(Member::Scalar(Scalar::Integer(small?)))))
    }

    fn refine(&mut self, at: Reader, inst: &Inst, refinement: Refinement, args: &[Type]) -> Type {
        self.over(args[0], |engine, member| {
            let (answer, passed) = match refinement {
                Refinement::Truthy(passed) => (Type::from_bool(member.is_truthy()), passed),
                Refinement::Answered(passed) => (engine.answer_for(at, inst.args[1], member), passed),
                Refinement::Matched(passed) => {
                    (engine.over(args[1], |engine, pattern| engine.case_equality(at, pattern, member)), passed)
                }
            };
            let is_possible = engine.types.contains(engine.types.truthiness(answer), Member::from_bool(passed));
            if is_possible { engine.types.of(member) } else { Type::EMPTY }
        })
    }

    /// What a call gives for one member of its receiver.
    fn answer_for(&mut self, at: Reader, call: ir::Value, member: Member) -> Type {
        let Some(links) = self.instances[at.instance].links.get(&call) else { return Type::BOOL };
        let receiver = self.heap.canonical(member.widened());
        let callees: Vec<_> = links
            .iter()
            .filter(|link| self.heap.canonical(link.receiver) == receiver)
            .map(|link| link.instance)
            .collect();
        callees
            .into_iter()
            .fold(Type::EMPTY, |all, callee| self.types.union(all, self.instances[callee].result.read(at)))
    }

    /// What `pattern === member` can give.
    fn case_equality(&mut self, at: Reader, pattern: Member, member: Member) -> Type {
        match pattern {
            Member::Module(module) if module != ModuleId::MAIN && self.has_builtin_case_equality(at, pattern) => {
                self.is_instance(member, pattern)
            }
            Member::Nil | Member::True | Member::False if self.has_builtin_case_equality(at, pattern) => {
                Type::from_bool(member == pattern)
            }
            _ => Type::BOOL,
        }
    }

    fn is_instance(&mut self, member: Member, module: Member) -> Type {
        let Member::Module(module) = module else { return Type::EMPTY };
        let conditions = self.membership(member, module);
        Type::from_outcomes(!conditions.is_empty(), conditions.iter().all(|guards| !guards.is_empty()))
    }
}
