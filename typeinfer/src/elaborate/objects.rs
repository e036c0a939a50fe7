//! Typed code for the instructions whose meaning depends on a layout.

use super::{Elaborator, GlobalName, Join};
use crate::heap::{Kind, MADE_CLASS};
use ir::{GlobalId, HeapId, Literal, Member, ModuleId, Name, Op, Primitive, Type, Value};

/// The prelude's `@wrapped_string`.
const WRAPPED_STRING: &str = "%@wrapped_string";

/// Where a member keeps a field.
enum Storage {
    Field(HeapId, u32, Type),
    Global(GlobalId, Type),
}

impl Elaborator<'_, '_> {
    pub(super) fn object_inst(&mut self, op: &Op, args: &[Value], ty: Type) -> Option<Value> {
        match *op {
            Op::Tuple | Op::Cell => Some(self.b.typed(Op::New(self.sole_layout(ty)?), args, ty)),
            Op::Closure(func) => {
                let layout = self.sole_layout(ty)?;
                let closure = self.b.typed(Op::New(layout), &[], ty);
                for (&field, &value) in self.engine.program.code[func].captures.iter().zip(args) {
                    self.store(Member::Object(layout), closure, field, value);
                }
                Some(closure)
            }
            Op::Set(field) => self.dispatch(args[0], |this, member, object| this.store(member, object, field, args[1])),
            Op::Get(field) | Op::Has(field) => self.dispatch(args[0], |this, member, object| {
                let stored = this.load(member, object, field);
                let set = this.type_of(stored);
                let set = this.types().without(set, Member::Unset);
                let is_set = this.test(stored, set);
                if matches!(op, Op::Has(_)) {
                    return Some(is_set);
                }
                this.choose(is_set, |this| this.narrowed(stored, set), |this| Some(this.constant(Literal::NIL)))
            }),
            _ => None,
        }
    }

    fn sole_layout(&self, ty: Type) -> Option<HeapId> {
        self.shared.layouts.types.heap_ids(ty).next()
    }

    fn storage(&mut self, member: Member, field: Name) -> Option<Storage> {
        match member {
            Member::Object(layout) => {
                let fields = self.shared.layouts.layouts[layout].fields();
                fields
                    .iter()
                    .position(|&(name, _)| name == field)
                    .map(|index| Storage::Field(layout, index as u32, fields[index].1))
            }
            Member::Module(module) => {
                let node = &self.engine.heap[self.engine.heap.existing(Kind::Statics(module))?];
                let ty = self.shared.layouts.field_type(self.engine, node, field);
                Some(Storage::Global(self.shared.global(GlobalName::Field(module, field), ty, Some(Member::Unset)), ty))
            }
            _ => None,
        }
    }

    fn load(&mut self, member: Member, object: Value, field: Name) -> Value {
        match self.storage(member, field) {
            Some(Storage::Field(layout, index, ty)) => self.b.typed(Op::Load(layout, index), &[object], ty),
            Some(Storage::Global(global, ty)) => self.b.typed(Op::GlobalGet(global), &[], ty),
            None => self.constant(Literal::Single(Member::Unset)),
        }
    }

    fn store(&mut self, member: Member, object: Value, field: Name, value: Value) -> Option<Value> {
        match self.storage(member, field) {
            Some(Storage::Field(layout, index, _)) => {
                Some(self.b.typed(Op::Store(layout, index), &[object, value], Type::NIL))
            }
            Some(Storage::Global(global, _)) => Some(self.b.typed(Op::GlobalSet(global), &[value], Type::NIL)),
            // Only the removal of a field that nothing assigns gets here.
            None => Some(self.constant(Literal::NIL)),
        }
    }

    /// An instance of a subclass of String is an ordinary object, and primitives take the String that it wraps.
    pub(super) fn plain_string(&mut self, value: Value) -> Option<Value> {
        let field = self.engine.program.names.find(WRAPPED_STRING);
        let members = self.shared.layouts.types.members(self.type_of(value));
        let wraps = |field: &Name| {
            members.iter().any(|&it| matches!(it, Member::Object(_)) && self.storage(it, *field).is_some())
        };
        let Some(field) = field.filter(wraps) else { return self.narrowed(value, Type::STRING) };
        self.dispatch(value, |this, member, object| {
            let string = if let Member::Object(_) = member { this.load(member, object, field) } else { object };
            this.narrowed(string, Type::STRING)
        })
    }

    /// Whether the value belongs to the type.
    fn test(&mut self, value: Value, wanted: Type) -> Value {
        let actual = self.type_of(value);
        match self.types().intersection(actual, wanted) {
            Type::EMPTY => self.constant(Literal::bool(false)),
            all if all == actual => self.constant(Literal::bool(true)),
            some => self.b.typed(Op::Test(some), &[value], Type::BOOL),
        }
    }

    fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Option<Value>,
        otherwise: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        match self.type_of(condition) {
            Type::TRUE => return then(self),
            Type::FALSE => return otherwise(self),
            _ => {}
        }
        let (mut join, failed) = (Join::new(self), self.b.guard(condition));
        let result = then(self);
        join.add(self, result);
        self.b.enter(failed);
        let result = otherwise(self);
        join.add(self, result);
        join.finish(self)
    }

    pub(super) fn primitive(&mut self, primitive: Primitive, args: &[Value], ty: Type) -> Option<Value> {
        use Primitive::*;
        let args = &self.fitted(primitive.signature(), args)?[..];
        match primitive {
            IsLiteral | IsFrozen | IsInstance | Same if ty != Type::BOOL => {
                Some(self.constant(Literal::bool(ty == Type::TRUE)))
            }
            IsInstance => self.dispatch(args[1], |this, module, _| {
                this.is_instance(args[0], this.engine.module_of(this.inferred_member(module))?)
            }),
            IsFrozen | Freeze => self.dispatch(args[0], |this, member, object| match member {
                Member::Object(_) | Member::String => {
                    this.declared(Op::Primitive(primitive), primitive.signature(), &[object])
                }
                _ if primitive == Freeze => Some(this.constant(Literal::NIL)),
                _ => Some(this.constant(Literal::bool(!matches!(member, Member::Module(_))))),
            }),
            Allocate => self.dispatch(args[0], |this, member, value| {
                let (layouts, class) = (&this.shared.layouts, this.engine.module_of(this.inferred_member(member))?);
                let is_of_class =
                    |&layout: &HeapId| this.engine.class_of(Member::Object(layouts.nodes[layout])) == class;
                let layout = layouts.types.heap_ids(ty).find(is_of_class)?;
                let ty = this.types().of(Member::Object(layout));
                let object = this.b.typed(Op::New(layout), &[], ty);
                if let Member::Object(_) = member {
                    this.store(Member::Object(layout), object, this.engine.program.names.find(MADE_CLASS)?, value);
                }
                Some(object)
            }),
            // A run-time table pairs each of its bodies with each receiver, even where they can never meet.
            ArrayLength | ArrayCapacity | ArrayReserve | ArrayExtendFront | ArraySetLength
                if self.shared.layouts.types.heap_ids(self.type_of(args[0])).next().is_none() =>
            {
                None
            }
            ArrayNew => Some(self.b.typed(Op::Specialised(ArrayNew, self.sole_layout(ty)?), args, ty)),
            Copy => self.dispatch(args[0], |this, member, object| match member {
                Member::Object(layout) => {
                    Some(this.b.typed(Op::Specialised(Copy, layout), &[object], this.type_of(object)))
                }
                _ => Some(object),
            }),
            ArrayLoad | ArrayStore | ArrayDropFront | ArrayCopy | ArrayShare => {
                self.dispatch(args[0], |this, member, array| {
                    let Member::Object(layout) = member else { return None };
                    let element = this.shared.layouts.layouts[layout].element()?;
                    let (op, mut args) = (Op::Specialised(primitive, layout), args.to_vec());
                    args[0] = array;
                    match primitive {
                        ArrayLoad => (element != Type::EMPTY).then(|| this.b.typed(op, &args, element)),
                        ArrayCopy | ArrayShare => this.dispatch(args[2], |this, source_member, source| {
                            if primitive == ArrayShare
                                && !(this.shares_storage(member) && this.shares_storage(source_member))
                            {
                                return Some(this.constant(Literal::bool(false)));
                            }
                            args[2] = source;
                            Some(this.b.typed(op.clone(), &args, Type::BOOL))
                        }),
                        _ => Some(this.b.typed(op, &args, Type::NIL)),
                    }
                })
            }
            _ => self.declared(Op::Primitive(primitive), primitive.signature(), args),
        }
    }

    fn shares_storage(&self, array: Member) -> bool {
        matches!(array, Member::Object(layout) if self.engine.heap[self.shared.layouts.nodes[layout]].shares_storage())
    }

    fn is_instance(&mut self, value: Value, module: ModuleId) -> Option<Value> {
        let members = self.shared.layouts.types.members(self.type_of(value));
        if members.iter().all(|&member| self.membership(member, module).iter().all(Vec::is_empty)) {
            let instances: Vec<Member> =
                members.iter().copied().filter(|&member| !self.membership(member, module).is_empty()).collect();
            let instances = self.types().set(instances);
            return Some(self.test(value, instances));
        }
        self.dispatch(value, |this, member, _| this.any_holds(&this.membership(member, module)))
    }

    fn inferred_member(&self, member: Member) -> Member {
        if let Member::Object(layout) = member { Member::Object(self.shared.layouts.nodes[layout]) } else { member }
    }

    /// For each way that the member can have the module as an ancestor, the guards that must hold.
    fn membership(&self, member: Member, module: ModuleId) -> Vec<Vec<GlobalId>> {
        let ancestors = &self.shared.ancestors[self.engine.class_of(self.inferred_member(member))];
        ancestors.iter().filter(|ancestor| ancestor.module == module).map(|ancestor| ancestor.guards.to_vec()).collect()
    }

    fn any_holds(&mut self, ways: &[Vec<GlobalId>]) -> Option<Value> {
        let mut join = Join::new(self);
        for guards in ways {
            let mut failures = Vec::new();
            for &guard in guards {
                let global = self.shared.declared_global(guard);
                let holds = self.b.typed(Op::GlobalGet(global), &[], self.shared.globals[global].ty);
                failures.push(self.b.guard(holds));
            }
            let yes = self.constant(Literal::bool(true));
            join.add(self, Some(yes));
            failures.into_iter().for_each(|failed| self.b.fall_into(failed, &[]));
        }
        let no = self.constant(Literal::bool(false));
        join.add(self, Some(no));
        join.finish(self)
    }
}
