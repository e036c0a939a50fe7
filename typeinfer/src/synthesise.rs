//! Writes the function for each [`Callee`] that has no source.

mod tables;

use crate::callee::{Callee, Guard, definition_number};
use ir::call::{CalleeId, Hidden, Positional, RECEIVER, Shape, Style, Target};
use ir::names::Names;
use ir::{Builder, Exit, Function, Literal, Op, Primitive, Site, Value};

pub fn function(names: &mut Names, callee: Callee, shape: &Shape) -> Function {
    let mut b = Builder::new(Site::HIDDEN);
    let operands = (0..shape.operand_count()).map(|_| b.param()).collect();
    let mut writer = Writer { b, names, shape, operands };
    let result = writer.body(callee);
    writer.b.finish(result)
}

struct Writer<'a> {
    b: Builder,
    names: &'a mut Names,
    shape: &'a Shape,
    operands: Vec<Value>,
}

impl Writer<'_> {
    fn body(&mut self, callee: Callee) -> Value {
        let receiver = self.operands[RECEIVER];
        let first = self.shape.positional_operands().start;
        match callee {
            Callee::Code(..) | Callee::Closure(_) | Callee::Body(_) => unreachable!("these have source"),
            Callee::If(guard, then, otherwise) => {
                let holds = self.test(guard);
                self.return_if(holds, then);
                self.pass_on(otherwise)
            }
            Callee::Switch { cases, builtins, builtin, otherwise } => {
                for (name, case) in cases {
                    let name = self.b.literal(Literal::symbol(name));
                    let is_it = self.b.primitive(Primitive::Same, &[self.operands[first], name]);
                    self.return_if(is_it, case);
                }
                if builtin != otherwise {
                    let builtins = self.b.literal(Literal::utf8(&builtins));
                    let is_builtin = self.helper(self.operands[first], "__listed_in?", &[builtins]);
                    self.return_if(is_builtin, builtin);
                }
                self.pass_on(otherwise)
            }
            Callee::Named(name, callee) => self.call_by_name(name, callee),
            Callee::WithoutName(callee) => {
                self.operands.remove(first);
                self.b.call(Target::Resolved(callee), self.resized(-1), &self.operands)
            }
            Callee::Missing { name, reason, has_handler } => {
                let reason = self.b.literal(Literal::symbol(self.names.intern(&format!("{reason:?}").to_lowercase())));
                if let Some(name) = name {
                    let name = self.b.literal(Literal::symbol(name));
                    self.operands.insert(first, name);
                }
                if !has_handler {
                    return self.helper(receiver, "__no_method", &[self.operands[first], reason]);
                }
                self.helper(receiver, "__note_missing", &[reason]);
                let handler = Target::Method(self.names.intern("method_missing"), Style::Private);
                self.b.call(handler, self.resized(name.is_some().into()), &self.operands)
            }
            Callee::Helper(name, args) => {
                let args: Vec<Value> = args.into_iter().map(|arg| self.b.literal(arg)).collect();
                self.b.helper(receiver, name, &args)
            }
            Callee::Lacking(what) => self.b.emit(Op::Refuse(self.names.intern(&what), None), &[]),
            Callee::Value(literal) => self.b.literal(literal),
            Callee::List(items) => {
                let list = self.b.emit(Op::Tuple, &[]);
                for (literal, guards) in items {
                    let conditions: Vec<Value> = guards.into_iter().map(|guard| self.b.get_global(guard)).collect();
                    self.push_if(list, &conditions, |b| b.literal(literal));
                }
                list
            }
            Callee::Fields { fields, names } => {
                let list = self.b.emit(Op::Tuple, &[]);
                for (field, may_be_unset) in fields {
                    let is_set = may_be_unset.then(|| self.b.emit(Op::Has(field), &[receiver]));
                    let item = |b: &mut Builder| {
                        if names { b.literal(Literal::symbol(field)) } else { b.emit(Op::Get(field), &[receiver]) }
                    };
                    self.push_if(list, is_set.as_slice(), item);
                }
                list
            }
            Callee::Global(global) => self.b.get_global(global),
            Callee::Initialise { initialiser, global, guard } => {
                self.b.func.cold = true;
                let value = self.b.plain_call(Target::Function(initialiser), receiver, &[]);
                self.b.emit(Op::GlobalSet(global), &[value]);
                self.b.set_global(guard, Literal::bool(true));
                value
            }
            Callee::SetGlobal(global, literal) => {
                self.b.set_global(global, literal);
                self.b.nil()
            }
            Callee::Forward(name) => self.b.helper(receiver, name, &self.operands[first..]),
            Callee::Only(_) => receiver,
            Callee::Field(access, field) => self.access_field(access, field),
            Callee::Ranked(field) => self.set_in_order(field),
            Callee::Annexed(access, field) => self.access_annex(access, field),
            Callee::Lookup { name, is_super, found, absent, hidden } => {
                self.lookup(name, is_super, [found, absent], hidden)
            }
            Callee::Entry(bodies) => self.run_entry(bodies),
            Callee::Invoke(run) => self.invoke(run),
            Callee::Constant { name, nesting, value } => self.constant(name, nesting, value),
            Callee::ConstantValue { declared, assigned } => self.constant_value(declared, assigned),
            Callee::Module { declared, made } => self.module(declared, made),
        }
    }

    fn helper(&mut self, receiver: Value, name: &str, args: &[Value]) -> Value {
        self.b.helper(receiver, self.names.intern(name), args)
    }

    fn pass_on(&mut self, callee: CalleeId) -> Value {
        self.b.call(Target::Resolved(callee), self.shape.clone(), &self.operands)
    }

    fn return_if(&mut self, condition: Value, callee: CalleeId) {
        let otherwise = self.b.guard(condition);
        let result = self.pass_on(callee);
        self.b.exit(Exit::Return(result));
        self.b.enter(otherwise);
    }

    fn push_if(&mut self, list: Value, conditions: &[Value], item: impl FnOnce(&mut Builder) -> Value) {
        let skips: Vec<_> = conditions.iter().map(|&condition| self.b.guard(condition)).collect();
        let item = item(&mut self.b);
        self.helper(list, "__push", &[item]);
        skips.into_iter().for_each(|skip| self.b.fall_into(skip, &[]));
    }

    fn test(&mut self, guard: Guard) -> Value {
        match guard {
            Guard::IsTruthy(global) => self.b.get_global(global),
            Guard::InForce(global, def) => {
                let args = [self.b.get_global(global), self.b.literal(definition_number(def))];
                self.b.primitive(Primitive::Same, &args)
            }
            Guard::CallerIs(module) => {
                let caller =
                    self.operands[self.shape.hidden_operand(Hidden::Caller).expect("the guard needs a caller")];
                let module = self.b.literal(Literal::module(module));
                self.b.primitive(Primitive::IsInstance, &[caller, module])
            }
        }
    }

    /// The shape with more or fewer single arguments.
    fn resized(&self, change: isize) -> Shape {
        let positional = match self.shape.positional {
            Positional::Each(count) => Positional::Each(count.saturating_add_signed(change)),
            Positional::Spread(count, length) => Positional::Spread(count.saturating_add_signed(change), length),
        };
        Shape { positional, ..self.shape.clone() }
    }
}
