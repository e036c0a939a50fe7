//! `defined?`.

use super::Lowerer;
use super::arguments::Arguments;
use super::assign::Place;
use super::conditions::{Outcome, unwrapped};
use ir::call::{Query, Target};
use ir::function::Text;
use ir::{Literal, Op, Value};
use lib_ruby_parser::Node;
use lib_ruby_parser::nodes::{Begin, Hash, KwBegin, Kwargs, Kwsplat, Splat};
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
            Node::Nil(_) => "nil",
            Node::True(_) => "true",
            Node::False(_) => "false",
            Node::Begin(Begin { statements, .. }) | Node::KwBegin(KwBegin { statements, .. }) => {
                match &statements[..] {
                    [] => "nil",
                    [only] => self.description(only),
                    _ => "expression",
                }
            }
            Node::Lvar(_) => "local-variable",
            Node::Send(send) if self.undeclared_local(send).is_some() => "local-variable",
            Node::Ivar(_) => "instance-variable",
            Node::Gvar(_) | Node::NthRef(_) | Node::BackRef(_) => "global-variable",
            Node::Cvar(_) => "class variable",
            Node::Const(_) => "constant",
            Node::Send(_) | Node::CSend(_) | Node::Index(_) | Node::IndexAsgn(_) => "method",
            Node::Yield(_) => "yield",
            Node::Super(_) | Node::ZSuper(_) => "super",
            Node::Lvasgn(_) | Node::Ivasgn(_) | Node::Gvasgn(_) | Node::Cvasgn(_) | Node::Casgn(_) => "assignment",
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
                let exists = this.place_exists(&place);
                this.exists_or_autoloads(it, exists)
            }),
            Node::NthRef(_) | Node::BackRef(_) => self.expr(node),
            Node::Send(send) if self.undeclared_local(send).is_some() => always(self),
            Node::Send(it) => self.method_exists(it.recv.as_deref(), &it.method_name, &it.args),
            Node::CSend(it) => self.method_exists(Some(&it.recv), &it.method_name, &it.args),
            Node::Index(it) => self.method_exists(Some(&it.recv), "[]", &it.indexes),
            Node::IndexAsgn(it) => {
                self.if_all_exist(it.value.as_deref(), |this| this.method_exists(Some(&it.recv), "[]=", &it.indexes))
            }
            Node::KwBegin(begin) if begin.statements.len() == 1 => self.exists(&begin.statements[0]),
            Node::Splat(Splat { value: Some(inner), .. }) | Node::Kwsplat(Kwsplat { value: inner, .. }) => {
                self.exists(inner)
            }
            Node::Hash(Hash { pairs, .. }) | Node::Kwargs(Kwargs { pairs, .. }) => self.if_all_exist(pairs, always),
            Node::Pair(pair) => self.if_all_exist([&*pair.key, &*pair.value], always),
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
        nodes.into_iter().for_each(|node| self.insist_exists(node, &mut results));
        let value = then(self);
        results.push(self.outcome(value));
        self.rejoin(&results)
    }

    fn method_exists(&mut self, receiver: Option<&Node>, name: &str, args: &[Node]) -> Value {
        let mut results = Vec::new();
        self.responding_receiver(receiver, name, args, &mut results);
        let yes = self.b.literal(Literal::bool(true));
        results.push(self.outcome(yes));
        self.rejoin(&results)
    }

    /// Goes on where a call is defined, and gives its receiver. Each call in a chain is made at most once.
    fn responding_receiver(
        &mut self,
        node: Option<&Node>,
        name: &str,
        args: &[Node],
        absent: &mut Vec<Outcome>,
    ) -> Value {
        args.iter().for_each(|arg| self.insist_exists(arg, absent));
        let receiver = match node.map(unwrapped) {
            None => self.self_value(),
            Some(Node::Send(inner)) if inner.recv.is_some() && inner.operator_l.is_none() => {
                let (node, name) = (inner.recv.as_deref(), &inner.method_name);
                let (receiver, args) =
                    (self.responding_receiver(node, name, &inner.args, absent), self.arguments(&inner.args));
                self.invoke(receiver, name, is_self(node), args)
            }
            Some(other) => {
                self.insist_exists(other, absent);
                self.expr(other)
            }
        };
        let name = self.mention(name);
        let mut args = vec![self.b.literal(Literal::symbol(name)), self.b.literal(Literal::bool(is_self(node)))];
        if self.loader.mentions_protected {
            args.push(self.self_value());
        }
        let responds = self.helper(receiver, "__defines?", &args);
        self.insist_truthy(responds, absent);
        receiver
    }

    fn insist_exists(&mut self, node: &Node, absent: &mut Vec<Outcome>) {
        let exists = self.exists(node);
        self.insist_truthy(exists, absent);
    }

    fn insist_truthy(&mut self, value: Value, absent: &mut Vec<Outcome>) {
        let [passed, failed] = self.branch_refining(value, None);
        absent.push(failed);
        self.resume(passed);
    }

    pub(super) fn place_exists(&mut self, place: &Place) -> Value {
        match *place {
            Place::Field(name) => {
                let object = self.self_value();
                self.b.emit(Op::Has(name), &[object])
            }
            Place::Global(name)
                if let name = self.unaliased(name)
                    && !ir::cruby::has_global(&name) =>
            {
                let flag = self.global_flag(&name);
                self.b.get_global(flag)
            }
            Place::ClassVariable(name) => self.class_variable_exists(name),
            Place::Constant(scope, name) => self.constant(scope.map(|(_, value)| value), name, true),
            _ => self.b.literal(Literal::bool(true)),
        }
    }
}

fn is_self(receiver: Option<&Node>) -> bool {
    matches!(receiver, None | Some(Node::Self_(_)))
}
