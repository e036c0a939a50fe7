//! `defined?`.

use super::Lowerer;
use super::arguments::Arguments;
use super::assign::Place;
use super::conditions::unwrapped;
use ir::call::{Query, Target};
use ir::function::Text;
use ir::{Literal, Op, Value};
use lib_ruby_parser::Node;
use std::rc::Rc;

impl Lowerer<'_> {
    pub(super) fn defined(&mut self, node: &Node) -> Value {
        // An exception from evaluating a receiver means that the whole is not defined.
        let previous = self.current_error();
        let (exists, (landing, thrown)) = self.protected(|this| this.exists(node));
        let answered = self.outcome(exists);
        self.b.enter(landing);
        self.only_exceptions(thrown, |_| {});
        self.set_current_error(previous);
        let nil = self.b.nil();
        let exists = self.rejoin(&[answered, self.outcome(nil)]);
        let text = Text { bytes: self.description(node).into(), encoding: abi::object::encoding::US_ASCII };
        self.choose(exists, |this| this.b.literal(Literal::FrozenString(Rc::new(text))), |this| this.b.nil())
    }

    fn description(&self, node: &Node) -> &'static str {
        match unwrapped(node) {
            Node::Self_(_) => "self",
            Node::Nil(_) => "expression",
            Node::True(_) | Node::False(_) => "expression",
            Node::Lvar(_) => "local-variable",
            Node::Send(send) if self.undeclared_local(send).is_some() => "local-variable",
            Node::Ivar(_) => "instance-variable",
            Node::Gvar(_) | Node::NthRef(_) | Node::BackRef(_) => "global-variable",
            Node::Cvar(_) => "class variable",
            Node::Const(_) => "constant",
            Node::Send(send) if send.operator_l.is_some() => "assignment",
            Node::Send(_) | Node::CSend(_) | Node::Index(_) => "method",
            Node::Yield(_) => "yield",
            Node::Super(_) | Node::ZSuper(_) => "super",
            Node::Lvasgn(_)
            | Node::Ivasgn(_)
            | Node::Gvasgn(_)
            | Node::Cvasgn(_)
            | Node::Casgn(_)
            | Node::IndexAsgn(_) => "assignment",
            Node::Masgn(_) | Node::OpAsgn(_) | Node::OrAsgn(_) | Node::AndAsgn(_) => "assignment",
            _ => "expression",
        }
    }

    /// A value that is truthy if the node is defined.
    fn exists(&mut self, node: &Node) -> Value {
        let always = |this: &mut Self| this.b.literal(Literal::bool(true));
        match unwrapped(node) {
            variable @ (Node::Ivar(_) | Node::Gvar(_) | Node::Cvar(_)) => {
                let place = self.place(variable);
                self.place_exists(&place)
            }
            constant @ Node::Const(it) => self.if_all_exist(it.scope.as_deref(), |this| {
                let place = this.place(constant);
                this.place_exists(&place)
            }),
            Node::NthRef(_) | Node::BackRef(_) => self.expr(node),
            Node::Send(send) if self.undeclared_local(send).is_some() => always(self),
            Node::Send(it) => self.method_exists(it.recv.as_deref(), &it.method_name, &it.args),
            Node::CSend(it) => self.method_exists(Some(&it.recv), &it.method_name, &it.args),
            Node::Index(it) => self.method_exists(Some(&it.recv), "[]", &it.indexes),
            Node::Array(list) => self.if_all_exist(&list.elements, always),
            Node::Yield(_) => {
                let block = self.block_variable();
                self.get(block)
            }
            Node::Super(_) | Node::ZSuper(_) => {
                let (receiver, mut args) = (self.self_value(), Arguments::default());
                args.hidden = self.method_identity();
                self.emit_call(Target::Query(Query::SuperExists), receiver, args)
            }
            _ => always(self),
        }
    }

    fn if_all_exist<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Node>,
        then: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let mut results = Vec::new();
        for node in nodes {
            let exists = self.exists(node);
            let [present, absent] = self.branch_refining(exists, None);
            results.push(absent);
            self.resume(present);
        }
        let value = then(self);
        results.push(self.outcome(value));
        self.rejoin(&results)
    }

    fn method_exists(&mut self, receiver: Option<&Node>, name: &str, args: &[Node]) -> Value {
        self.if_all_exist(args.iter().chain(receiver), |this| {
            let on_self = matches!(receiver, None | Some(Node::Self_(_)));
            let receiver = if on_self { this.self_value() } else { this.optional(receiver) };
            let name = this.mention(name);
            let args = [this.b.literal(Literal::symbol(name)), this.b.literal(Literal::bool(on_self))];
            this.helper(receiver, "__responds?", &args)
        })
    }

    pub(super) fn place_exists(&mut self, place: &Place) -> Value {
        match *place {
            Place::Field(name) => {
                let object = self.self_value();
                self.b.emit(Op::Has(name), &[object])
            }
            Place::Global(name) if !ir::cruby::has_global(name) => {
                let flag = self.global_flag(name);
                self.b.get_global(flag)
            }
            Place::ClassVariable(name) => self.class_variable_exists(name),
            Place::Constant(scope, name) => self.constant(scope.map(|(_, value)| value), name, true),
            _ => self.b.literal(Literal::bool(true)),
        }
    }
}
