//! Method calls, `super`, `yield`, blocks and `for`.

use super::Lowerer;
use super::arguments::Arguments;
use super::locals::named_groups;
use super::parse::{ANONYMOUS_KEYWORDS, ANONYMOUS_REST};
use crate::timeline::Mention;
use ir::call::{Hidden, Style, Target};
use ir::function::Refinement;
use ir::program::CodeKind;
use ir::source::SiteData;
use ir::{Literal, ModuleId, Op, Primitive, Value, Var};
use lib_ruby_parser::{Node, nodes};

/// Methods whose first argument names another method.
const TAKE_METHOD_NAME: &[&str] = &[
    "send",
    "__send__",
    "public_send",
    "respond_to?",
    "method",
    "public_method",
    "instance_method",
    "method_defined?",
    "public_method_defined?",
    "private_method_defined?",
    "protected_method_defined?",
    "alias_method",
];
/// Methods that list methods or ancestors, or make a name out of text.
const REACH_ANY_METHOD: &[&str] = &[
    "to_sym",
    "intern",
    "methods",
    "public_methods",
    "private_methods",
    "protected_methods",
    "singleton_methods",
    "instance_methods",
    "public_instance_methods",
    "private_instance_methods",
    "protected_instance_methods",
    "ancestors",
    "included_modules",
];
const REACH_ANY_CONSTANT: &[&str] = &["const_get", "const_defined?", "constants", "subclasses", "load"];
/// Methods that run their block as a lambda.
const TAKE_LAMBDA: &[&str] = &["lambda", "define_method", "define_singleton_method"];

impl Lowerer<'_> {
    pub(super) fn call_with_block(&mut self, node: &Node) -> Value {
        let call = match node {
            Node::Block(block) => &block.call,
            Node::Numblock(block) => &block.call,
            _ => unreachable!("not a block"),
        };
        if let Node::Lambda(_) = **call {
            let closure =
                self.indirectly(|this| this.closure_function(CodeKind::Lambda, node, |this| this.block_contents(node)));
            return self.b.emit(Op::Closure(closure.func), &[]);
        }
        self.call(call, Some(node))
    }

    pub(super) fn call(&mut self, node: &Node, block: Option<&Node>) -> Value {
        match node {
            Node::Send(send) => self.plain_send(node, send, block),
            Node::CSend(send) if send.operator_l.is_some() => self.simple_assignment(node, send.args.last()),
            Node::CSend(send) => {
                let receiver = self.expr(&send.recv);
                let var = self.variable_of(&send.recv);
                self.unless_nil(receiver, var, |this, receiver| {
                    let args = this.arguments_and_block(&send.args, block, &send.method_name);
                    this.invoke(receiver, &send.method_name, matches!(*send.recv, Node::Self_(_)), args)
                })
            }
            Node::Index(index) => {
                let receiver = self.expr(&index.recv);
                let args = self.arguments_and_block(&index.indexes, block, "[]");
                self.invoke(receiver, "[]", matches!(*index.recv, Node::Self_(_)), args)
            }
            Node::Yield(call) => {
                if self.home_frame().kind != CodeKind::Method {
                    return self.error(node, "Invalid yield, outside any method");
                }
                let (args, var) = (self.arguments(&call.args), self.block_variable());
                let block = self.get(var);
                self.emit_call(Target::Block, block, args)
            }
            Node::Super(call) => {
                let args = self.arguments_and_block(&call.args, block, "");
                self.call_super(args)
            }
            Node::ZSuper(_) if self.home_frame().kind != CodeKind::Method => {
                let name = self.hidden(Hidden::MethodName);
                self.kernel_helper("__implicit_super_outside_def", &[name])
            }
            Node::ZSuper(_) => {
                let mut args = self.implicit_arguments();
                args.block = self.arguments_and_block(&[], block, "").block;
                self.call_super(args)
            }
            _ => self.error(node, "this cannot take a block"),
        }
    }

    /// The variable that a bare name stands for, where the parser did not know it as one.
    pub(super) fn undeclared_local(&self, send: &nodes::Send) -> Option<Var> {
        let is_bare = send.recv.is_none() && send.args.is_empty() && send.begin_l.is_none();
        is_bare.then(|| self.find_local(&send.method_name, send.expression_l.begin)).flatten()
    }

    fn plain_send(&mut self, node: &Node, send: &nodes::Send, block: Option<&Node>) -> Value {
        let name = send.method_name.as_str();
        if send.operator_l.is_some() {
            return self.simple_assignment(node, send.args.last());
        }
        if send.recv.is_none() && [ANONYMOUS_REST, ANONYMOUS_KEYWORDS].contains(&name) {
            return self.anonymous_parameter(name, node);
        }
        if let Some(var) = self.undeclared_local(send).filter(|_| block.is_none()) {
            return self.get(var);
        }
        if send.recv.as_deref().is_some_and(|receiver| self.is_primitive(receiver)) {
            return self.primitive(node, name, &send.args);
        }
        if let (Some(class), "===", [subject]) = (send.recv.as_deref(), name, &send.args[..])
            && self.is_prelude_module(class)
        {
            let args = [self.expr(subject), self.expr(class)];
            return self.b.primitive(Primitive::IsInstance, &args);
        }
        if self.unit.is_prelude
            && name == "raise"
            && let Some(value) = self.prelude_raise(&send.args)
        {
            return value;
        }
        if let Some(value) = self.special_call(node, send, block) {
            return value;
        }
        self.note_reflection(name, send.args.first());
        self.note_dynamic_call(name, &send.args);
        let receiver = match send.recv.as_deref() {
            Some(receiver) => self.expr(receiver),
            None => self.self_value(),
        };
        let mut args = self.arguments_and_block(&send.args, block, name);
        if let Some(constant) = args.first().filter(|_| name == "const_get" && !self.unit.is_prelude) {
            self.autoload_by_name(send, receiver, constant);
        }
        args.hidden.extend(self.template_kinds(send).map(|kinds| (Hidden::TemplateKinds, kinds)));
        let is_bare = send.recv.is_none() && send.args.is_empty() && send.begin_l.is_none() && block.is_none();
        let on_self = matches!(send.recv.as_deref(), None | Some(Node::Self_(_)));
        let style = self.style(on_self, is_bare && !name.ends_with(['?', '!']));
        let mut loc = send.expression_l;
        loc.begin = send.selector_l.map_or(loc.begin, |selector| selector.begin);
        let call = |this: &mut Self| this.at(&loc, |this| this.invoke_as(style, receiver, name, args));
        let call = |this: &mut Self| this.sharing_visibility(send, call);
        let uses_last_line = matches!((name, &send.args[..]), ("gets" | "readline", _) | ("print", []))
            || (name == "~" && self.may_match_last_line(send.recv.as_deref()))
            || (matches!(name, "send" | "__send__" | "public_send") && self.mentions_last_line());
        let result = if uses_last_line && !self.unit.is_prelude { self.sharing_last_line(call) } else { call(self) };
        if let Some(pattern) = send.recv.as_deref().filter(|_| name == "=~") {
            self.assign_named_groups(pattern);
        }
        result
    }

    /// Needs one function for each class of error, where `Kernel#raise` would need several for each receiver.
    fn prelude_raise(&mut self, args: &[Node]) -> Option<Value> {
        let (class, message) = match args {
            [class @ Node::Const(_), message] if !matches!(message, Node::Kwargs(_)) => (self.expr(class), message),
            [message @ (Node::Str(_) | Node::Dstr(_))] => (self.prelude_constant("RuntimeError"), message),
            [error @ Node::Send(send)] if send.method_name == "new" || send.method_name.starts_with("__") => {
                let error = self.expr(error);
                return Some(self.helper(error, "__throw", &[]));
            }
            _ => return None,
        };
        let message = self.expr(message);
        Some(self.helper(class, "__raise", &[message]))
    }

    /// Calls that need the caller's frame or that the index must see, unless the user has a method of that name.
    fn special_call(&mut self, node: &Node, send: &nodes::Send, block: Option<&Node>) -> Option<Value> {
        let name = send.method_name.as_str();
        if let Some(value) = self.repeated_record(send, block).or_else(|| self.require_each(send, block)) {
            return Some(value);
        }
        if let Some(class) = self.anonymous_module(node, block, None) {
            self.timeline.mention(Mention::Module(class));
            return Some(self.module_value(class));
        }
        if let Some(original) = self.marshalled(send, "load").filter(|_| block.is_none())
            && let Node::Send(inner) = original
            && let Some(original) = self.marshalled(inner, "dump")
        {
            let (marshal, original) = (self.prelude_constant("Marshal"), self.expr(original));
            return Some(self.helper(marshal, "__deep_copy", &[original]));
        }
        if let Some(value) = self.class_macro(send, block).or_else(|| self.open_own_source(send, block)) {
            return Some(value);
        }
        if let (Some(text @ Node::Str(_)), "freeze", []) = (send.recv.as_deref(), name, &send.args[..])
            && !self.unit.is_prelude
            && !self.user_defines(name)
        {
            // As in CRuby, this is one string however often it runs.
            return Some(self.frozen_if_fixed(std::slice::from_ref(text)));
        }
        if matches!(name, "class_eval" | "module_eval" | "instance_eval")
            && block.is_none()
            && !self.unit.is_prelude
            && !self.user_defines(name)
        {
            return self.eval_inside(node, send);
        }
        if let ("autoload", [constant, feature]) = (name, &send.args[..])
            && !self.user_defines(name)
        {
            return self.autoload(send.recv.as_deref(), constant, feature);
        }
        if send.recv.as_deref().is_some_and(|it| name != "eval" || self.static_module(it) != Some(ModuleId::KERNEL)) {
            return self.load_path_change(send).or_else(|| self.ask_binding(send));
        }
        if !self.unit.is_prelude && self.user_defines(name) {
            return None;
        }
        Some(match (name, &send.args[..]) {
            ("block_given?", []) => {
                let outcomes = self.test(node);
                self.rejoin(&outcomes)
            }
            ("__method__", []) => self.hidden(Hidden::MethodName),
            ("__callee__", []) => self.hidden(Hidden::CalledName),
            ("__dir__", []) => {
                let folder = self.static_text(node).map_or(Literal::NIL, |text| Literal::utf8(&text));
                self.b.literal(folder)
            }
            ("require" | "require_relative", [feature]) => self.require(name == "require_relative", feature),
            ("load", [name]) => self.load(name),
            ("eval", args) if block.is_none() && !self.unit.is_prelude => return self.eval(node, args),
            ("local_variables", []) => self.local_variables(),
            _ => return None,
        })
    }

    /// The one plain argument of a call of this method of Marshal.
    fn marshalled<'n>(&self, send: &'n nodes::Send, method: &str) -> Option<&'n Node> {
        let ([argument], true) = (&send.args[..], send.method_name == method) else { return None };
        let module = &self.program.index[self.static_module(send.recv.as_deref()?)?];
        let is_plain =
            !matches!(argument, Node::Splat(_) | Node::Kwargs(_) | Node::BlockPass(_) | Node::ForwardedArgs(_));
        (is_plain && module.from_prelude && module.name == "Marshal").then_some(argument)
    }

    /// Whether the code so far has a method of this name, in any class.
    pub(super) fn user_defines(&self, name: &str) -> bool {
        self.program.names.find(name).is_some_and(|name| self.user_methods.contains(&name))
    }

    fn note_reflection(&mut self, name: &str, first: Option<&Node>) {
        let is_computed = TAKE_METHOD_NAME.contains(&name) && !matches!(first, Some(Node::Sym(_)));
        if !self.unit.is_prelude && (is_computed || REACH_ANY_METHOD.contains(&name)) {
            self.timeline.mention(Mention::AnyMethod);
        }
        if !self.unit.is_prelude && REACH_ANY_CONSTANT.contains(&name) {
            self.timeline.mention(Mention::AnyConstant);
        }
    }

    fn assign_named_groups(&mut self, pattern: &Node) {
        for group in named_groups(pattern) {
            let (found, key) = (self.read_global("$~"), self.symbol_value(&group));
            let text = self.unless_nil(found, None, |this, found| this.helper(found, "[]", &[key]));
            let var = self.local(&group, pattern);
            self.set(var, text);
        }
    }

    pub(super) fn arguments_and_block(&mut self, nodes: &[Node], block: Option<&Node>, method: &str) -> Arguments {
        let mut args = self.arguments(nodes);
        if let Some(block) = block {
            let kind = if TAKE_LAMBDA.contains(&method) { CodeKind::Lambda } else { CodeKind::Block };
            let contents = |this: &mut Self| {
                this.open_block(method);
                this.block_contents(block)
            };
            let closure = self.indirectly(|this| this.closure_function(kind, block, contents));
            args.block = Some(closure.into());
        }
        args
    }

    /// `nil` if the value is, and otherwise what `lower` gives for it.
    pub(super) fn unless_nil(
        &mut self,
        value: Value,
        var: Option<Var>,
        lower: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let nil = self.b.nil();
        let is_nil = self.b.primitive(Primitive::Same, &[value, nil]);
        let present = |this: &mut Self| {
            let value = this.narrow(var, Refinement::Matched(false), &[value, nil]);
            lower(this, value)
        };
        self.choose(is_nil, |_| nil, present)
    }

    pub(super) fn style(&self, on_self: bool, is_bare: bool) -> Style {
        match (self.unit.is_prelude, on_self, is_bare) {
            (true, ..) => Style::Prelude,
            (_, _, true) => Style::Variable,
            (_, true, _) => Style::Private,
            _ => Style::Public,
        }
    }

    pub(super) fn send(&mut self, receiver: Value, name: &str, args: &[Value]) -> Value {
        self.invoke(receiver, name, false, Arguments::of(args))
    }

    pub(super) fn send_privately(&mut self, receiver: Value, name: &str, args: &[Value]) -> Value {
        self.invoke(receiver, name, true, Arguments::of(args))
    }

    pub(super) fn invoke(&mut self, receiver: Value, name: &str, on_self: bool, args: Arguments) -> Value {
        self.invoke_as(self.style(on_self, false), receiver, name, args)
    }

    /// The hidden argument through which a callee sets `$~`, if anything here can read it.
    fn match_argument(&mut self) -> Option<(Hidden, Value)> {
        let cell = match self.home_frame() {
            home if home.passes_match => self.hidden(Hidden::MatchCell),
            home if home.reads_match => self.match_cell(),
            _ => return None,
        };
        Some((Hidden::MatchCell, cell))
    }

    pub(super) fn invoke_as(&mut self, style: Style, receiver: Value, name: &str, mut args: Arguments) -> Value {
        if style == Style::Public && self.loader.mentions_protected && self.frame.kind != CodeKind::Body {
            args.hidden.push((Hidden::Caller, self.self_value()));
        }
        self.invoke_without_caller(style, receiver, name, args)
    }

    /// As `&:name` calls, which cannot reach a protected method from anywhere.
    pub(super) fn invoke_without_caller(
        &mut self,
        style: Style,
        receiver: Value,
        name: &str,
        mut args: Arguments,
    ) -> Value {
        let name = self.mention(name);
        if self.match_setters.contains(&name) {
            args.hidden.extend(self.match_argument());
        }
        if style == Style::Prelude && self.program.dispatched.contains(&name) {
            return self.emit_dispatch(Target::Method(name, style), receiver, args);
        }
        self.emit_call(Target::Method(name, style), receiver, args)
    }

    /// A call in the prelude whose callee has a line in backtraces, even if that is in the prelude too.
    pub(super) fn emit_dispatch(&mut self, target: Target, receiver: Value, args: Arguments) -> Value {
        let site = SiteData { dispatches: true, ..self.program.sites[self.b.func.site] };
        self.at_site(site, |this| this.emit_call(target, receiver, args))
    }

    fn call_super(&mut self, mut args: Arguments) -> Value {
        args.block = args.block.or_else(|| Some(self.own_block()));
        args.hidden = self.method_identity();
        let receiver = self.self_value();
        self.emit_call(Target::Super, receiver, args)
    }

    pub(super) fn method_identity(&mut self) -> Vec<(Hidden, Value)> {
        [Hidden::Home, Hidden::MethodName].map(|hidden| (hidden, self.hidden(hidden))).into()
    }

    /// `for` calls `each` with a block that has no variables of its own.
    pub(super) fn for_loop(&mut self, node: &nodes::For) -> Value {
        let receiver = self.expr(&node.iteratee);
        let lower = |this: &mut Self| {
            let element = if let Node::Mlhs(_) = *node.iterator {
                this.rest_parameter("%values");
                let values = this.read_local("%values", &node.iterator);
                this.helper(values, "__packed", &[])
            } else {
                this.required_parameter("")
            };
            let place = this.place(&node.iterator);
            this.write(&place, element);
            this.start_body();
            this.optional(node.body.as_deref())
        };
        let mut args = Arguments::default();
        args.block = Some(self.closure_function(CodeKind::Block, &node.iterator, lower).into());
        self.invoke(receiver, "each", false, args)
    }

    /// `END { }` registers its block the first time that it is reached.
    pub(super) fn end_block(&mut self, node: &Node, body: Option<&Node>) -> Value {
        self.once(|this| {
            let closure = this.closure_function(CodeKind::Lambda, node, |this| {
                this.start_body();
                this.optional(body)
            });
            let block = this.b.emit(Op::Closure(closure.func), &[]);
            this.kernel_helper("__at_exit", &[block])
        });
        self.b.nil()
    }
}
