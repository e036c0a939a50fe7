//! Everything that can be assigned to, and every form of assignment.

use super::Lowerer;
use super::arguments::Arguments;
use super::conditions::unwrapped;
use ir::names::HIDDEN;
use ir::{Literal, Name, Op, Value, Var};
use lib_ruby_parser::Node;

/// The target of an assignment, with its receiver and indexes already evaluated.
pub enum Place<'n> {
    Local(Var),
    Field(Name),
    Global(&'n str),
    ClassVariable(&'n str),
    /// With the scope as written, and its value.
    Constant(Option<(&'n Node, Value)>, &'n str),
    Attribute {
        receiver: Value,
        reader: &'n str,
        on_self: bool,
        args: Arguments,
    },
    /// `receiver&.name`.
    UnlessNil(Box<Place<'n>>),
    List(Vec<Place<'n>>),
    Rest(Option<Box<Place<'n>>>),
}

impl Lowerer<'_> {
    pub(super) fn place<'n>(&mut self, node: &'n Node) -> Place<'n> {
        match node {
            Node::Lvasgn(it) => Place::Local(self.local(&it.name, node)),
            Node::Arg(it) => Place::Local(self.local(&it.name, node)),
            Node::Ivar(it) => Place::Field(self.field_name(&it.name)),
            Node::Ivasgn(it) => Place::Field(self.field_name(&it.name)),
            Node::Gvar(it) => Place::Global(&it.name),
            Node::Gvasgn(it) => Place::Global(&it.name),
            Node::Cvar(it) => Place::ClassVariable(&it.name),
            Node::Cvasgn(it) => Place::ClassVariable(&it.name),
            Node::Const(it) => Place::Constant(it.scope.as_deref().map(|scope| (scope, self.expr(scope))), &it.name),
            Node::Casgn(it) => Place::Constant(it.scope.as_deref().map(|scope| (scope, self.expr(scope))), &it.name),
            Node::Send(it) if it.recv.is_some() => {
                self.attribute(it.recv.as_deref().expect("checked"), &it.method_name, &[])
            }
            Node::CSend(it) => Place::UnlessNil(Box::new(self.attribute(&it.recv, &it.method_name, &[]))),
            Node::Index(it) => self.attribute(&it.recv, "[]", &it.indexes),
            Node::IndexAsgn(it) => self.attribute(&it.recv, "[]", &it.indexes),
            Node::Mlhs(list) => Place::List(list.items.iter().map(|item| self.place(item)).collect()),
            Node::Splat(it) => Place::Rest(it.value.as_deref().map(|target| Box::new(self.place(target)))),
            Node::Restarg(it) => {
                Place::Rest(it.name.as_deref().map(|name| Box::new(Place::Local(self.local(name, node)))))
            }
            _ => {
                self.error(node, "this cannot be assigned to");
                Place::List(Vec::new())
            }
        }
    }

    fn attribute<'n>(&mut self, receiver: &Node, name: &'n str, indexes: &[Node]) -> Place<'n> {
        let on_self = matches!(receiver, Node::Self_(_));
        Place::Attribute {
            receiver: self.expr(receiver),
            reader: name.trim_end_matches('='),
            on_self,
            args: self.arguments(indexes),
        }
    }

    /// The prelude's instance variables are hidden from the user's.
    pub(super) fn field_name(&mut self, written: &str) -> Name {
        if self.unit.is_prelude && !self.unit.placeholders.contains_key(written) {
            return self.name(&format!("{HIDDEN}{written}"));
        }
        self.name(written)
    }

    pub(super) fn read(&mut self, place: &Place) -> Value {
        match *place {
            Place::Local(var) => self.get(var),
            Place::Field(name) => {
                let object = self.self_value();
                self.b.emit(Op::Get(name), &[object])
            }
            Place::Global(name) => self.read_global(name),
            Place::ClassVariable(name) => self.read_class_variable(name),
            Place::Constant(scope, name) => self.constant(scope.map(|(_, value)| value), name, false),
            Place::Attribute { receiver, reader, on_self, ref args } => {
                self.invoke(receiver, reader, on_self, args.clone())
            }
            Place::UnlessNil(_) | Place::List(_) | Place::Rest(_) => self.b.nil(),
        }
    }

    pub(super) fn write(&mut self, place: &Place, value: Value) {
        match *place {
            Place::Local(var) => self.set(var, value),
            Place::Field(name) => self.write_field(name, value),
            Place::Global(name) => self.write_global(name, value),
            Place::ClassVariable(name) => self.write_class_variable(name, value),
            Place::Constant(scope, name) => self.write_constant(scope, name, value),
            Place::Attribute { receiver, reader, on_self, ref args } => {
                let mut args = args.clone();
                if let Some(hash) = self.keywords_as_hash(&mut args) {
                    self.push(&mut args, hash);
                }
                self.push(&mut args, value);
                self.invoke(receiver, &format!("{reader}="), on_self, args);
            }
            Place::UnlessNil(_) => {
                self.present(place, |this, place| {
                    this.write(place, value);
                    value
                });
            }
            Place::List(ref places) => self.destructure(places, value),
            Place::Rest(ref target) => target.iter().for_each(|target| self.write(target, value)),
        }
    }

    pub(super) fn write_field(&mut self, name: Name, value: Value) {
        let object = self.self_value();
        if !self.unit.is_prelude {
            self.helper(object, "__check_frozen", &[]);
        }
        self.b.emit(Op::Set(name), &[object, value]);
    }

    /// Runs `assign` on the place, unless that is `receiver&.name` and the receiver is `nil`.
    fn present(&mut self, place: &Place, assign: impl FnOnce(&mut Self, &Place) -> Value) -> Value {
        match place {
            Place::UnlessNil(inner) if let Place::Attribute { receiver, reader, on_self, ref args } = **inner => self
                .unless_nil(receiver, None, |this, receiver| {
                    assign(this, &Place::Attribute { receiver, reader, on_self, args: args.clone() })
                }),
            _ => assign(self, place),
        }
    }

    fn assigning(&mut self, target: &Node, assign: impl FnOnce(&mut Self, &Place) -> Value) -> Value {
        let place = self.place(target);
        self.present(&place, assign)
    }

    fn assign(&mut self, place: &Place, node: Option<&Node>) -> Value {
        let value = self.optional(node);
        if let (&Place::Local(var), Some(node)) = (place, node) {
            self.note_text(var, node);
        }
        self.write(place, value);
        value
    }

    pub(super) fn simple_assignment(&mut self, target: &Node, value: Option<&Node>) -> Value {
        self.assigning(target, |this, place| this.assign(place, value))
    }

    pub(super) fn operator_assignment(&mut self, target: &Node, operator: &str, operand: &Node) -> Value {
        self.assigning(target, |this, place| {
            let (old, operand) = (this.read(place), this.expr(operand));
            let new = this.send(old, operator, &[operand]);
            this.indirectly(|this| this.write(place, new));
            new
        })
    }

    /// `&&=` if it assigns when the old value is truthy, else `||=`.
    pub(super) fn logical_assignment(&mut self, target: &Node, when_truthy: bool, value: &Node) -> Value {
        self.assigning(target, |this, place| {
            let old = match *place {
                Place::Constant(..) | Place::ClassVariable(_) if !when_truthy => {
                    let exists = this.place_exists(place);
                    this.choose(exists, |this| this.read(place), |this| this.b.nil())
                }
                _ => this.read(place),
            };
            let var = if let Place::Local(var) = *place { Some(var) } else { None };
            let mut outcomes = this.branch_refining(old, var);
            if !when_truthy {
                outcomes.reverse();
            }
            this.indirectly(|this| this.either(outcomes, |this, _| this.assign(place, Some(value)), |_, old| old))
        })
    }

    pub(super) fn multiple_assignment(&mut self, targets: &Node, source: &Node) -> Value {
        let place = self.place(targets);
        let is_single = |node: &Node| !matches!(node, Node::Splat(_) | Node::Kwargs(_));
        if let (Place::List(places), Node::Array(list)) = (&place, unwrapped(source))
            && list.elements.iter().all(is_single)
            && list.elements.len() == places.len()
            && !places.iter().any(|place| matches!(place, Place::Rest(_)))
        {
            let values: Vec<Value> = list.elements.iter().map(|element| self.expr(element)).collect();
            places.iter().zip(&values).for_each(|(place, &value)| self.write(place, value));
            return self.b.emit(Op::Tuple, &values);
        }
        self.assign(&place, Some(source))
    }

    pub(super) fn destructure(&mut self, places: &[Place], value: Value) {
        let list = self.helper(value, "__to_list", &[]);
        let rest = places.iter().position(|place| matches!(place, Place::Rest(_)));
        let values: Vec<Value> =
            (0..places.len()).map(|position| self.list_element(list, position, rest, places.len())).collect();
        places.iter().zip(values).for_each(|(place, value)| self.write(place, value));
    }

    /// What goes to one of `count` targets, of which the one at `rest` is a splat.
    pub(super) fn list_element(&mut self, list: Value, position: usize, rest: Option<usize>, count: usize) -> Value {
        let (helper, numbers) = match rest {
            Some(rest) if position == rest => ("__middle", vec![rest, count - rest - 1]),
            Some(rest) if position > rest => ("__trailing", vec![rest, count - rest - 1, position - rest - 1]),
            _ => ("__at", vec![position]),
        };
        let args: Vec<Value> =
            numbers.into_iter().map(|number| self.b.literal(Literal::integer(number as i64))).collect();
        self.helper(list, helper, &args)
    }
}
