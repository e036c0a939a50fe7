//! Definitions whose module or name is known only at run time. They become calls of the prelude's helpers.

use super::Lowerer;
use super::delegators::is_delegation;
use super::functions::Scope;
use super::jumps::Unwind;
use crate::timeline::Mention;
use indexmap::IndexSet;
use ir::call::{Hidden, Style, Target};
use ir::function::Refinement;
use ir::index::{Role, Visibility};
use ir::program::CodeKind;
use ir::reflect::Change;
use ir::{FuncId, Literal, Member, ModuleId, Name, Op, Value};
use lib_ruby_parser::{Node, nodes};

/// The prelude's global through which a bare `private` reaches the methods in `TAKE_VISIBILITY`.
const DEFAULT_VISIBILITY: &str = "$default_visibility";
const TAKE_VISIBILITY: &str = "attr attr_reader attr_writer attr_accessor define_method";
/// Methods that change the methods which their arguments name.
const CHANGE_METHODS: &str = "attr attr_reader attr_writer attr_accessor alias_method remove_method undef_method \
    public protected private module_function public_class_method private_class_method";
const DEFINE_METHOD: &str = "define_method define_singleton_method";
const MIX_IN: &str = "include prepend extend";
const CHANGE_CONSTANT: &str = "const_set remove_const";
/// Other methods that do better with a literal as their first argument.
const TAKE_NAME: &str = "send __send__ public_send respond_to? method instance_method const_get const_defined? \
    instance_variable_get instance_variable_set instance_variable_defined? remove_instance_variable";
/// Methods whose block is a class body of its own.
const EVALUATE_BLOCK: &str = "new class_eval module_eval class_exec module_exec instance_eval instance_exec";

#[derive(Default)]
pub struct Spelling {
    /// The literal start and end of each interpolated name.
    affixes: IndexSet<(String, String)>,
    /// What follows the first word in the names that are called, as `method_missing` might take `be_empty` apart.
    stems: IndexSet<String>,
}

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|each| each == name)
}

impl Lowerer<'_> {
    /// Whether the code being lowered is in a method, a block or a loop.
    pub(super) fn may_repeat(&self) -> bool {
        std::iter::once(&self.frame).chain(self.outer.iter().map(|(_, frame)| frame)).any(|frame| {
            let loops = frame.unwinding.iter().any(|entry| matches!(entry, Unwind::Loop { .. } | Unwind::Retry(_)));
            frame.kind == CodeKind::Method || frame.scope.is_open || loops
        })
    }

    /// Tells the run-time tables, if the program turns out to have any, of a declaration.
    pub(super) fn note(&mut self, change: Change) {
        if !self.unit.is_prelude {
            let main = self.module_value(ModuleId::MAIN);
            self.b.plain_call(Target::Note(change), main, &[]);
        }
    }

    /// Acts on the module that `def` would put a method in.
    pub(super) fn with_definee(
        &mut self,
        declared: impl FnOnce(&mut Self, ModuleId) -> Value,
        computed: impl Fn(&mut Self, Value) -> Value,
    ) -> Value {
        let lexical = |this: &mut Self| match this.frame.scope.definee {
            Some(module) => declared(this, module),
            None => {
                let module = this.nesting_value(this.frame.scope.innermost());
                computed(this, module)
            }
        };
        if !self.frame.scope.is_open {
            return lexical(self);
        }
        let passed = self.hidden(Hidden::Definee);
        let evaluated = |this: &mut Self| {
            let passed = this.narrow(None, Refinement::Truthy(true), &[passed]);
            let module = this.helper(passed, "__as_definee", &[]);
            computed(this, module)
        };
        self.choose(passed, evaluated, lexical)
    }

    /// A `def` as a value, which remembers where any `def` inside it goes.
    pub(super) fn method_body(&mut self, func: FuncId, name: Name) -> Value {
        self.user_methods.insert(name);
        self.timeline.mention(Mention::Changed(Some(name)));
        let body = self.b.emit(Op::Closure(func), &[]);
        if self.program.code[func].signature.hidden.contains(&Hidden::Definee) {
            let field = self.name(Hidden::Definee.variable());
            self.program.code[func].captures = vec![field];
            let definee = if self.frame.scope.is_open { self.hidden(Hidden::Definee) } else { self.b.nil() };
            self.b.emit(Op::Set(field), &[body, definee]);
        }
        body
    }

    /// Calls a helper that changes the first of the named methods.
    pub(super) fn change_method(&mut self, module: Value, helper: &str, names: &[Name]) -> Value {
        self.timeline.mention(Mention::Changed(Some(names[0])));
        names.iter().for_each(|&name| self.timeline.mention(Mention::Name(name)));
        let args: Vec<Value> = names.iter().map(|&name| self.b.literal(Literal::symbol(name))).collect();
        self.helper(module, helper, &args)
    }

    /// The Symbol for what a bare `private` or one of its kin has set.
    pub(super) fn default_visibility(&mut self, applies: bool) -> Value {
        let scope = &self.frame.scope;
        let word = match scope.visibility {
            _ if !applies => "public",
            _ if scope.module_function => "module_function",
            Visibility::Public => "public",
            Visibility::Protected => "protected",
            Visibility::Private => "private",
        };
        self.symbol_value(word)
    }

    /// Lowers a call that may define methods with the default visibility.
    pub(super) fn sharing_visibility(&mut self, send: &nodes::Send, call: impl FnOnce(&mut Self) -> Value) -> Value {
        let scope = &self.frame.scope;
        let is_set = scope.visibility != Visibility::Public || scope.module_function;
        let applies = scope.visibility_is_set && send.recv.is_none() && is_among(TAKE_VISIBILITY, &send.method_name);
        if !is_set || !applies {
            return call(self);
        }
        let (global, visibility) = (self.global(DEFAULT_VISIBILITY, true), self.default_visibility(true));
        self.b.emit(Op::GlobalSet(global), &[visibility]);
        let result = call(self);
        self.b.set_global(global, Literal::NIL);
        result
    }

    /// Starts the block of a call. One that is evaluated in a module has its own default visibility.
    pub(super) fn open_block(&mut self, method: &str) {
        if is_among(EVALUATE_BLOCK, method) {
            (self.frame.scope.visibility_is_set, self.frame.scope.visibility_is_own) = (false, false);
        }
    }

    /// Notes what a call may change, and keeps the literals that reach it through parameters.
    pub(super) fn note_dynamic_call(&mut self, method: &str, args: &[Node]) {
        if self.unit.is_prelude {
            return;
        }
        if let ("send" | "__send__", [Node::Sym(method), rest @ ..]) = (method, args) {
            return self.note_dynamic_call(&method.name.to_string_lossy(), rest);
        }
        let first = &args[..args.len().min(1)];
        self.note_spelling(method, first);
        let names = match () {
            _ if is_among(CHANGE_METHODS, method) => self.note_changed_methods(args, method.starts_with("attr")),
            _ if is_among(DEFINE_METHOD, method) => self.note_changed_methods(first, false),
            _ if is_among(MIX_IN, method) || is_delegation(method) => {
                return self.timeline.mention(Mention::Changed(None));
            }
            _ if is_among(CHANGE_CONSTANT, method) => {
                let names = self.literal_names(first);
                self.computed_constants.extend(names.into_iter().flatten());
                first
            }
            _ if method.contains("class_variable") => return self.reflect_class_variables(),
            _ if is_among(TAKE_NAME, method) => first,
            _ if self.program.names.find(method).is_some_and(|name| self.name_takers.contains(&name)) => args,
            _ => return,
        };
        names.iter().for_each(|name| self.keep_literal(name));
    }

    /// Collects the parts from which a program may put a method's name together.
    fn note_spelling(&mut self, method: &str, first: &[Node]) {
        self.spelling.stems.extend(method.split_once('_').map(|(_, stem)| stem.to_owned()));
        let ([Node::Dstr(nodes::Dstr { parts, .. })] | [Node::Dsym(nodes::Dsym { parts, .. })]) = first else { return };
        let text = |part: Option<&Node>| {
            if let Some(Node::Str(it)) = part { it.value.to_string_lossy() } else { String::new() }
        };
        if is_among(TAKE_NAME, method) || is_among(DEFINE_METHOD, method) {
            self.spelling.affixes.insert((text(parts.first()), text(parts.last())));
        }
    }

    /// Counts as spelled each known name that `send("to_#{type}")` or the like can make from the program's words.
    pub(super) fn spell_affixed_names(&mut self) {
        let (names, Spelling { affixes, stems }) = (&self.program.names, &self.spelling);
        let stems = self.spelled.iter().map(|&name| &names[name]).chain(stems.iter().map(String::as_str));
        let joined =
            stems.flat_map(|stem| affixes.iter().map(move |(prefix, suffix)| format!("{prefix}{stem}{suffix}")));
        let known: Vec<Name> = joined.filter_map(|name| names.find(&name)).collect();
        self.spelled.extend(known);
    }

    fn note_changed_methods<'n>(&mut self, args: &'n [Node], with_writers: bool) -> &'n [Node] {
        let Some(names) = self.literal_names(args) else {
            self.timeline.mention(Mention::Changed(None));
            return args;
        };
        for name in names {
            let writer = with_writers.then(|| self.name(&format!("{}=", &self.program.names[name])));
            [name].into_iter().chain(writer).for_each(|name| self.timeline.mention(Mention::Changed(Some(name))));
        }
        args
    }

    /// If the node is a parameter, gives its method a copy for each literal that is passed.
    fn keep_literal(&mut self, node: &Node) {
        match node {
            Node::Send(nodes::Send { recv: Some(inner), method_name, .. }) if method_name == "to_sym" => {
                self.keep_literal(inner);
            }
            Node::Lvar(local) => {
                let name = self.name(&local.name);
                let owner = self.visible_frames().find(|frame| frame.locals.contains_key(&local.name));
                if let Some(owner) = owner.filter(|frame| frame.kind == CodeKind::Method).map(|frame| frame.id) {
                    let signature = &mut self.frame_mut(owner).signature;
                    let is_parameter = signature.required.iter().chain(&signature.optional).any(|&each| each == name);
                    signature.statics.extend(is_parameter.then_some(name));
                }
            }
            _ => {}
        }
    }

    /// `Struct.new` or `Data.define` where it may run again: each run copies one declared class.
    pub(super) fn repeated_record(&mut self, send: &nodes::Send, block: Option<&Node>) -> Option<Value> {
        let base = match send.method_name.as_str() {
            "new" => ModuleId::STRUCT,
            "define" => ModuleId::DATA,
            _ => return None,
        };
        (self.static_module(send.recv.as_deref()?)? == base && self.may_repeat()).then_some(())?;
        let template = self.record(base, &send.args, None)?;
        self.timeline.mention(Mention::Module(template));
        let (template, args) = (self.module_value(template), self.arguments_and_block(&[], block, "class_eval"));
        let helper = Target::Method(self.name("__instantiate"), Style::Prelude);
        Some(self.emit_call(helper, template, args))
    }

    /// The module that one in the nesting stands for.
    pub(super) fn nesting_value(&mut self, module: ModuleId) -> Value {
        match self.program.index[module].role {
            Role::Opened { .. } if self.frame.kind == CodeKind::Body && module == self.frame.scope.innermost() => {
                self.self_value()
            }
            Role::Opened { holder, .. } => {
                let held = self.b.get_global(holder);
                self.helper(held, "__as_opened", &[])
            }
            _ => self.module_value(module),
        }
    }

    pub(super) fn is_opened(&self, module: ModuleId) -> bool {
        matches!(self.program.index[module].role, Role::Opened { .. })
    }

    /// Runs the body of a `class`, `module` or `class <<` statement in a computed module.
    pub(super) fn opened_body(&mut self, node: &Node, label: String, module: Value, body: Option<&Node>) -> Value {
        let (scope, is_singleton) = (self.frame.scope.clone(), matches!(node, Node::SClass(_)));
        self.opening(&scope, module, is_singleton, |this, scope| this.module_body(node, label, scope, module, body))
    }

    /// Lowers code whose scope is a computed module, inside `outer`.
    pub(super) fn opening(
        &mut self,
        outer: &Scope,
        module: Value,
        is_singleton: bool,
        lower: impl FnOnce(&mut Self, Scope) -> Value,
    ) -> Value {
        let (holder, stand_in) = (self.program.hidden_global(Some(Member::Nil)), self.new_module(String::new(), None));
        self.program.index.modules[stand_in].role = Role::Opened { holder, is_singleton };
        let previous = self.b.get_global(holder);
        self.b.emit(Op::GlobalSet(holder), &[module]);
        let result = lower(self, Scope { definee: None, ..outer.inside(stand_in) });
        let kept = self.helper(module, "__unless_changed_from", &[previous]);
        self.b.emit(Op::GlobalSet(holder), &[kept]);
        result
    }
}
