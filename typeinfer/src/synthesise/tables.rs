//! The callees that use the prelude's run-time tables.

use super::Writer;
use crate::callee::Bodies;
use crate::dynamic::FieldAccess;
use ir::call::{BLOCK, CalleeId, FIRST_HIDDEN, Hidden, RECEIVER, Shape, Target};
use ir::{Exit, GlobalId, Literal, Member, ModuleId, Name, Op, Primitive, Value};

impl Writer<'_> {
    fn field(&mut self, object: Value, name: &str) -> Value {
        self.b.emit(Op::Get(self.names.intern(&format!("{}@{name}", ir::names::HIDDEN))), &[object])
    }

    fn hidden(&self, hidden: Hidden) -> Option<Value> {
        self.shape.hidden_operand(hidden).map(|operand| self.operands[operand])
    }

    fn is(&mut self, value: Value, literal: Literal) -> Value {
        let literal = self.b.literal(literal);
        self.b.primitive(Primitive::Same, &[value, literal])
    }

    /// Makes the call that this function was given, with other hidden arguments.
    fn call_with(&mut self, target: Target, receiver: Value, hidden: &[(Hidden, Value)]) -> Value {
        let shape = Shape { hidden: hidden.iter().map(|&(hidden, _)| hidden).collect(), ..self.shape.clone() };
        let mut operands = vec![receiver, self.operands[BLOCK]];
        operands.extend(hidden.iter().map(|&(_, value)| value));
        operands.extend(&self.operands[FIRST_HIDDEN + self.shape.hidden.len()..]);
        self.b.call(target, shape, &operands)
    }

    fn match_cell(&self) -> Option<(Hidden, Value)> {
        self.hidden(Hidden::MatchCell).map(|cell| (Hidden::MatchCell, cell))
    }

    pub(super) fn call_by_name(&mut self, name: Name, callee: CalleeId) -> Value {
        let mut hidden: Vec<_> =
            self.shape.hidden.iter().copied().zip(self.operands[FIRST_HIDDEN..].iter().copied()).collect();
        if self.hidden(Hidden::CalledName).is_none() {
            hidden.push((Hidden::CalledName, self.b.literal(Literal::symbol(name))));
        }
        self.call_with(Target::Resolved(callee), self.operands[RECEIVER], &hidden)
    }

    fn returning_if(&mut self, condition: Value, result: impl FnOnce(&mut Self) -> Value) {
        let otherwise = self.b.guard(condition);
        let result = result(self);
        self.b.exit(Exit::Return(result));
        self.b.enter(otherwise);
    }

    /// Goes on where the value is truthy, and gives it.
    fn insist(&mut self, value: Value, otherwise: impl FnOnce(&mut Self) -> Value) -> Value {
        let (failed, passed) = (self.b.guard(value), self.b.current);
        self.b.enter(failed);
        let result = otherwise(self);
        self.b.exit(Exit::Return(result));
        self.b.enter(passed);
        self.b.emit(Op::Refine(ir::function::Refinement::Truthy(true)), &[value])
    }

    pub(super) fn lookup(
        &mut self,
        name: Option<Name>,
        is_super: bool,
        [found, absent]: [CalleeId; 2],
        hidden: Option<[CalleeId; 2]>,
    ) -> Value {
        let (receiver, first) = (self.operands[RECEIVER], self.shape.positional_operands().start);
        let wanted = match name {
            Some(name) => self.b.literal(Literal::symbol(name)),
            None if is_super => self.hidden(Hidden::MethodName).expect("`super` passes it"),
            None => self.operands[first],
        };
        let entry = match self.hidden(Hidden::Home).filter(|_| is_super) {
            Some(home) => self.helper(receiver, "__super_entry", &[home, wanted]),
            None => self.helper(receiver, "__method_entry", &[wanted]),
        };
        let entry = self.insist(entry, |this| {
            if name.is_some() || !is_super {
                return this.pass_on(absent);
            }
            let mut operands = this.operands.clone();
            operands.insert(first, wanted);
            this.b.call(Target::Resolved(absent), this.resized(1), &operands)
        });
        if let Some([private, protected]) = hidden {
            let visibility = self.field(entry, "visibility");
            let [is_private, is_protected] = ["private", "protected"].map(|word| {
                let word = Literal::symbol(self.names.intern(word));
                self.is(visibility, word)
            });
            self.return_if(is_private, private);
            let is_outside = |this: &mut Self| match this.hidden(Hidden::Caller) {
                Some(caller) => this.helper(caller, "__outside_of?", &[entry]),
                None => is_protected,
            };
            let (allowed, done) = (self.b.guard(is_protected), self.b.block());
            let is_outside = is_outside(self);
            self.return_if(is_outside, protected);
            self.b.jump(done, &[]);
            self.b.enter(allowed);
            self.b.fall_into(done, &[]);
        }
        let hidden: Vec<_> = self.match_cell().into_iter().chain([(Hidden::Entry, entry)]).collect();
        self.call_with(Target::Resolved(found), receiver, &hidden)
    }

    /// The first three arguments are an entry, and the family and name that it was found under.
    pub(super) fn invoke(&mut self, run: CalleeId) -> Value {
        let (first, mut operands) = (self.shape.positional_operands().start, self.operands.clone());
        let entry = operands.drain(first..first + 3).next().expect("there are three");
        operands.insert(first, entry);
        let mut shape = self.resized(-3);
        shape.hidden.push(Hidden::Entry);
        self.b.call(Target::Resolved(run), shape, &operands)
    }

    pub(super) fn run_entry(&mut self, bodies: Bodies) -> Value {
        let (receiver, entry) = (self.operands[RECEIVER], self.hidden(Hidden::Entry).expect("lookup passes it"));
        let [row, home, called] = ["row", "home", "name"].map(|name| self.field(entry, name));
        let identity = [(Hidden::Home, home), (Hidden::CalledName, called)];
        let hidden: Vec<_> = self.match_cell().into_iter().chain(identity).collect();
        for (offset, callee) in bodies.declared {
            let is_it = self.is(row, Literal::integer(offset.into()));
            self.returning_if(is_it, |this| this.call_with(Target::Resolved(callee), receiver, &hidden));
        }
        let unspelled = |this: &mut Self| this.helper(receiver, "__unspelled_method", &[]);
        let Some(closures) = bodies.closures else { return unspelled(self) };
        let body = self.field(entry, "body");
        let body = self.insist(body, unspelled);
        let body = self.b.plain_call(Target::Resolved(closures), body, &[]);
        let call = |this: &mut Self, name| {
            let hidden = [[(Hidden::SelfValue, receiver), (Hidden::MethodName, name)], identity].concat();
            this.call_with(Target::Body, body, &hidden)
        };
        // A literal name keeps the `super` in the body from being a computed call.
        let original = self.field(entry, "original");
        let Some(name) = bodies.name else { return call(self, original) };
        let name = self.b.literal(Literal::symbol(name));
        if !bodies.has_aliases {
            return call(self, name);
        }
        let is_original = self.b.primitive(Primitive::Same, &[original, name]);
        self.returning_if(is_original, |this| call(this, name));
        call(self, original)
    }

    pub(super) fn constant(
        &mut self,
        name: Name,
        nesting: Option<Vec<Result<ModuleId, GlobalId>>>,
        value: Option<CalleeId>,
    ) -> Value {
        let name = self.b.literal(Literal::symbol(name));
        let read = |this: &mut Self, entry| {
            this.returning_if(entry, |this| {
                let entry = this.b.emit(Op::Refine(ir::function::Refinement::Truthy(true)), &[entry]);
                let Some(value) = value else { return this.b.literal(Literal::bool(true)) };
                this.b.plain_call(Target::Resolved(value), entry, &[])
            });
        };
        let modules = nesting.iter().flatten().map(|&module| match module {
            Ok(module) => self.b.literal(Literal::module(module)),
            Err(holder) => self.b.get_global(holder),
        });
        let modules: Vec<Value> = modules.collect();
        for &module in &modules {
            let entry = self.helper(module, "__lexical_constant", &[name]);
            read(self, entry);
        }
        let scope = modules.first().copied().unwrap_or(self.operands[RECEIVER]);
        let entry = match nesting {
            Some(_) => self.helper(scope, "__inherited_constant", &[name]),
            None => self.helper(scope, "__scoped_constant", &[name]),
        };
        read(self, entry);
        if value.is_some() {
            self.helper(
                scope,
                if nesting.is_some() { "__missing_constant" } else { "__missing_scoped_constant" },
                &[name],
            )
        } else {
            self.b.literal(Literal::bool(false))
        }
    }

    /// The receiver is an entry.
    pub(super) fn constant_value(&mut self, declared: Vec<(u32, CalleeId)>, assigned: Option<CalleeId>) -> Value {
        let entry = self.operands[RECEIVER];
        let (row, main) = (self.field(entry, "row"), self.b.literal(Literal::module(ModuleId::MAIN)));
        for (offset, callee) in declared {
            let is_it = self.is(row, Literal::integer(offset.into()));
            self.returning_if(is_it, |this| this.b.plain_call(Target::Resolved(callee), main, &[]));
        }
        if let Some(assigned) = assigned {
            let is_assigned = self.is(row, Literal::integer(-1));
            self.returning_if(is_assigned, |this| {
                let value = this.field(entry, "value");
                this.b.plain_call(Target::Resolved(assigned), value, &[])
            });
        }
        self.helper(main, "__unspelled_constant", &[])
    }

    /// The argument is a behaviour.
    pub(super) fn module(&mut self, declared: Vec<ModuleId>, made: Option<CalleeId>) -> Value {
        let behaviour = self.operands[self.shape.positional_operands().start];
        let number = self.field(behaviour, "number");
        for module in declared {
            let is_it = self.is(number, Literal::integer(module.as_u32().into()));
            self.returning_if(is_it, |this| this.b.literal(Literal::module(module)));
        }
        let Some(made) = made else { return self.b.literal(Literal::Undefined) };
        let module = self.field(behaviour, "module");
        self.b.plain_call(Target::Resolved(made), module, &[])
    }

    pub(super) fn access_field(&mut self, access: FieldAccess, field: Name) -> Value {
        let receiver = self.operands[RECEIVER];
        let value = match access {
            FieldAccess::Get => return self.b.emit(Op::Get(field), &[receiver]),
            FieldAccess::Has => return self.b.emit(Op::Has(field), &[receiver]),
            FieldAccess::Set => self.operands[self.shape.positional_operands().start],
            FieldAccess::Remove => self.b.literal(Literal::Single(Member::Unset)),
        };
        self.b.emit(Op::Set(field), &[receiver, value])
    }

    pub(super) fn set_in_order(&mut self, field: Name) -> Value {
        let (receiver, rank) = (self.operands[RECEIVER], self.names.intern("__rank_field"));
        let (is_set, name) = (self.b.emit(Op::Has(field), &[receiver]), self.b.literal(Literal::symbol(field)));
        self.b.choose(is_set, |_| is_set, |b| b.helper(receiver, rank, &[name]));
        self.access_field(FieldAccess::Set, field)
    }

    /// A String, Array or Proc keeps its fields in another object.
    pub(super) fn access_annex(&mut self, access: FieldAccess, field: Name) -> Value {
        let helper = if access == FieldAccess::Set { "__field_holder!" } else { "__field_holder" };
        self.operands[RECEIVER] = self.helper(self.operands[RECEIVER], helper, &[]);
        self.access_field(access, field)
    }
}
