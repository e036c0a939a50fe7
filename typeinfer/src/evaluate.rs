//! The type of each instruction's result, and its effect on the heap.

use crate::callee::Callee;
use crate::dynamic::FieldAccess;
use crate::engine::{Engine, Reader};
use crate::heap::{Kind, LONGEST_TUPLE, MADE_CLASS, Slot};
use ir::call::Target;
use ir::function::Refinement;
use ir::primitive::type_of;
use ir::reflect::Reflect;
use ir::{HeapId, Inst, Member, ModuleId, Name, Op, Primitive, Scalar, Type};

/// Arithmetic on literals folds up to here: enough to unroll over a tuple, and finite.
const LARGEST_FOLDED: i64 = 2 * LONGEST_TUPLE as i64;

/// Starts the names of the prelude's fields that are taken to be unset, with no wait for the search that proves it.
const OPTIONAL_FIELD: &str = "%@maybe_";

impl Engine {
    pub fn evaluate(&mut self, at: Reader, inst: &Inst, args: &[Type]) -> Type {
        match inst.op {
            Op::Const(ref literal) => self.types.set(literal.member()),
            Op::Call(ref call) => self.link(at, inst, call, args),
            Op::Primitive(primitive) if self.fit(primitive.signature(), args) => {
                self.primitive(at, inst, primitive, args)
            }
            Op::Runtime(signature) if self.fit(signature, args) => type_of(signature.result).unwrap_or_else(|| args[0]),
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
            Op::Get(name) | Op::Has(name) | Op::Set(name) if self.needs_annex(at, inst, name, args[0]) => {
                let access = match inst.op {
                    Op::Get(_) => FieldAccess::Get,
                    Op::Has(_) => FieldAccess::Has,
                    _ => FieldAccess::Set,
                };
                let callee = self.callees.intern(Callee::Annexed(access, name));
                self.link_instead(at, inst, Target::Resolved(callee), args)
            }
            Op::Set(name) if args[1] != Type::UNSET && self.needs_rank(at, name, args[0]) => {
                let callee = self.callees.intern(Callee::Ranked(name));
                self.link_instead(at, inst, Target::Resolved(callee), args)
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
                if args[1] == Type::UNSET {
                    engine.reshape(node, |node| node.read_early.insert(name));
                    return Type::NIL;
                }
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
        let stands_for = |member: Member| match member {
            Member::Object(node) if matches!(self.heap[node].kind, Kind::Object(class) if self.program.index.inherits(class, ModuleId::STRING)) => {
                Member::String
            }
            _ => member.widened(),
        };
        let fits = |wanted: Type, ty: Type| {
            self.types[ty].iter().any(|&member| self.types.contains(wanted, stands_for(member)))
        };
        signature.params.iter().zip(args).all(|(&kind, &ty)| type_of(kind).is_none_or(|wanted| fits(wanted, ty)))
    }

    /// The node that keeps a member's instance variables, if it has room for them.
    pub fn field_node(&mut self, member: Member) -> Option<HeapId> {
        match member {
            Member::Module(module) => Some(self.heap.node(Kind::Statics(module), None, None)),
            Member::Object(node) if !self.is_annexed(member) => Some(node),
            _ => None,
        }
    }

    /// Whether the member's instance variables are kept in another object.
    pub fn is_annexed(&self, member: Member) -> bool {
        matches!(member, Member::Object(node) if matches!(self.heap[node].kind, Kind::Array(_) | Kind::Closure(_)))
            || member == Member::String
    }

    pub fn annex(&mut self) -> HeapId {
        self.heap.node(Kind::Object(ModuleId::ANNEX), None, None)
    }

    fn captor(&self, member: Member, field: Name) -> Option<HeapId> {
        let Member::Object(node) = member else { return None };
        matches!(self.heap[node].kind, Kind::Closure(func) if self.program.code[func].captures.contains(&field))
            .then_some(node)
    }

    fn needs_rank(&mut self, at: Reader, field: Name, objects: Type) -> bool {
        if !self.program.names[field].starts_with('@')
            || self.callees[self.body(at.instance).callee] == Callee::Ranked(field)
        {
            return false;
        }
        let nodes: Vec<_> = self.types.members(objects).iter().filter_map(|&member| self.field_node(member)).collect();
        nodes.into_iter().any(|node| self.heap.watch(node, at).ranked.contains(&field))
    }

    fn needs_annex(&mut self, at: Reader, inst: &Inst, field: Name, objects: Type) -> bool {
        if !self.types[objects].iter().any(|&member| self.is_annexed(member) && self.captor(member, field).is_none()) {
            return false;
        }
        let annex = self.annex();
        self.mention_field(annex, field);
        matches!(inst.op, Op::Set(_)) || self.heap.read(annex, Slot::Named(field), at) != Type::EMPTY
    }

    /// The node that keeps a field for a member, if members of its kind can have that field.
    fn holder(&mut self, member: Member, field: Name) -> Option<HeapId> {
        let node = self.field_node(member).or_else(|| self.captor(member, field))?;
        self.mention_field(node, field);
        Some(node)
    }

    pub fn mention_field(&mut self, node: HeapId, field: Name) {
        if self.heap[node].slots.contains_key(&Slot::Named(field)) {
            return;
        }
        let written = &self.program.names[field];
        if written.starts_with(OPTIONAL_FIELD) {
            self.heap[node].read_early.insert(field);
        } else if written.starts_with('@') {
            // An assignment under a computed name must now reach it.
            self.reshape(node, |node| node.slots.insert(Slot::Named(field), Default::default()).is_none());
        }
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
            IsInstance => {
                let mut is_declared = true;
                let answer = self.over(args[0], |engine, member| {
                    engine.over(args[1], |engine, module| {
                        engine.declared_instance(at, member, module).unwrap_or_else(|| {
                            is_declared = false;
                            Type::BOOL
                        })
                    })
                });
                if is_declared {
                    answer
                } else {
                    self.link_instead(at, inst, Target::Reflect(Reflect::IsInstance), args)
                }
            }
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
            Allocate if self.types[args[0]].iter().any(|&class| self.needs_help_to_allocate(class)) => {
                let callee = self.forward("__allocate_specially");
                self.link_instead(at, inst, Target::Resolved(callee), args)
            }
            Allocate => self.over(args[0], |engine, member| {
                let Some(class) = engine.module_of(member) else { return Type::EMPTY };
                let kind = if engine.program.index.inherits(class, ModuleId::ARRAY) {
                    Kind::Array(class)
                } else {
                    Kind::Object(class)
                };
                let node = engine.allocate(at, inst, kind, None);
                if let Member::Object(_) = member {
                    let (field, class) = (engine.program.names.intern(MADE_CLASS), engine.types.of(member));
                    engine.write(node, Slot::Named(field), class);
                }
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
            _ if self.module_of(pattern).is_some() && self.has_builtin_case_equality(at, pattern) => {
                self.is_instance(at, member, pattern)
            }
            Member::Nil | Member::True | Member::False if self.has_builtin_case_equality(at, pattern) => {
                Type::from_bool(member == pattern)
            }
            _ => Type::BOOL,
        }
    }

    pub fn is_instance(&mut self, at: Reader, member: Member, module: Member) -> Type {
        self.declared_instance(at, member, module).unwrap_or(Type::BOOL)
    }

    /// `None` if only the run-time tables can tell.
    fn declared_instance(&mut self, at: Reader, member: Member, module: Member) -> Option<Type> {
        let Some(module) = self.module_of(module) else { return Some(Type::EMPTY) };
        let conditions = self.membership(member, module);
        let answer = Type::from_outcomes(!conditions.is_empty(), conditions.iter().all(|guards| !guards.is_empty()));
        let is_certain = answer == Type::TRUE && !self.is_family(module);
        (is_certain || !self.may_gain(at, self.class_of(member), module)).then_some(answer)
    }

    /// A singleton class does, except that the prelude allocates that of a family to make a module.
    fn needs_help_to_allocate(&self, member: Member) -> bool {
        let index = &self.program.index;
        self.module_of(member).is_some_and(|class| {
            self.is_adopted(class)
                || index[class].role == ir::index::Role::Singletons
                || index.attached(class) != class && !self.is_family(class)
        })
    }
}
