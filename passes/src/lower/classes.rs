//! Classes, modules, mixins and constants.

use super::Lowerer;
use super::arguments::Arguments;
use super::conditions::unwrapped;
use super::functions::Scope;
use super::libraries::RB_CONFIG;
use crate::timeline::Mention;
use ir::call::{ConstantPath, Hidden, Target};
use ir::index::{Constant, Mixin, ModuleKind};
use ir::program::{CodeKind, Global};
use ir::reflect::Change;
use ir::{Literal, Member, ModuleId, Name, Op, Value};
use lib_ruby_parser::{Node, nodes};

const NAME_THE_MODULE: &str = "name the class or module with a constant";

impl Lowerer<'_> {
    /// Gives the compiler's own modules their constants.
    pub(super) fn bind_builtins(&mut self) {
        self.unit.is_prelude = true;
        for module in self.program.index.modules.keys() {
            self.timeline.assume(Mention::Module(module));
            let full_name = self.program.index[module].name.clone();
            if matches!(self.program.index[module].kind, ModuleKind::Class | ModuleKind::Module) {
                let internal =
                    full_name.strip_prefix("Internal::").or((module == ModuleId::INTERNAL).then_some(&full_name));
                let owner = if internal.is_some() { ModuleId::INTERNAL } else { ModuleId::OBJECT };
                self.declare_constant(owner, internal.unwrap_or(&full_name), Some(module));
            }
        }
    }

    /// The module that the node evaluates to, if the definitions so far decide that.
    pub(super) fn static_module(&self, node: &Node) -> Option<ModuleId> {
        match unwrapped(node) {
            Node::Cbase(_) => Some(ModuleId::OBJECT),
            Node::Self_(_) => self.frame.known_self,
            Node::Const(constant) => {
                let name = self.program.names.find(&constant.name)?;
                if self.computed_constants.contains(&name) && !self.unit.is_prelude {
                    return None;
                }
                let index = &self.program.index;
                let owners = match constant.scope.as_deref() {
                    Some(scope) => index.constant_owners(None, self.static_module(scope)?, self.unit.is_prelude),
                    None => {
                        index.constant_owners(Some(&self.frame.scope.nesting), ModuleId::OBJECT, self.unit.is_prelude)
                    }
                };
                let mut constants = owners.iter().filter_map(|owner| index[owner.module].constants.get(&name));
                let found = constants.find(|constant| constant.from_prelude || !self.unit.is_prelude)?;
                // A computed module may inherit a constant of the same name.
                let is_hidden =
                    constant.scope.is_none() && self.frame.scope.nesting.iter().any(|&it| self.is_opened(it));
                let is_private = found.private && constant.scope.is_some();
                found.module.filter(|_| found.from_prelude || !is_hidden && !is_private)
            }
            _ => None,
        }
    }

    /// Reads a constant from the scope's value, or else from where the code is written.
    pub(super) fn constant(&mut self, scope: Option<Value>, written: &str, only_test: bool) -> Value {
        let from_prelude = self.unit.is_prelude;
        let name = if from_prelude { self.name(written) } else { self.mention(written) };
        if scope.is_some() && !from_prelude {
            self.timeline.mention(Mention::Scoped(name));
        }
        let nesting = scope.is_none().then(|| self.frame.scope.nesting.clone());
        let receiver = scope.unwrap_or_else(|| self.module_value(self.frame.scope.innermost()));
        self.b.plain_call(Target::Constant(ConstantPath { name, nesting, from_prelude, only_test }), receiver, &[])
    }

    pub(super) fn prelude_constant(&mut self, name: &str) -> Value {
        let path = ConstantPath { name: self.name(name), nesting: None, from_prelude: true, only_test: false };
        let object = self.module_value(ModuleId::OBJECT);
        self.b.plain_call(Target::Constant(path), object, &[])
    }

    fn constant_owner(&self, scope: Option<&Node>) -> Option<ModuleId> {
        let owner = scope.map_or(Some(self.frame.scope.innermost()), |scope| self.static_module(scope));
        owner.filter(|&owner| !self.is_opened(owner) && owner != ModuleId::MAIN)
    }

    fn qualified(&self, owner: ModuleId, name: &str) -> String {
        if owner == ModuleId::OBJECT {
            name.into()
        } else {
            format!("{}::{name}", self.program.index.display_name(owner))
        }
    }

    fn declare_constant(&mut self, owner: ModuleId, written: &str, module: Option<ModuleId>) -> Constant {
        let (name, from_prelude) = (self.name(written), self.unit.is_prelude);
        if let Some(module) = module {
            self.timeline.bind(name, module);
        }
        if let Some(existing) = self.program.index.modules[owner].constants.get_mut(&name) {
            existing.module = existing.module.filter(|_| existing.module == module);
            return *existing;
        }
        let is_settled = from_prelude || self.direct && self.timeline.constant_is_unused(name);
        let global =
            Global { name: if from_prelude { String::new() } else { self.qualified(owner, written) }, initial: None };
        let constant = Constant {
            global: self.program.globals.push(global),
            guard: (!is_settled).then(|| self.program.hidden_global(Some(Member::False))),
            module,
            initialiser: None,
            place: self.program.sites[self.b.site].span.filter(|_| !from_prelude).map(|span| {
                let file = &self.sources[span.file];
                self.program.names.intern(&format!("{}:{}", file.name, file.line(span.start)))
            }),
            private: false,
            from_prelude,
        };
        self.program.index.modules[owner].constants.insert(name, constant);
        constant
    }

    /// The scope is as written, and its value.
    pub(super) fn write_constant(&mut self, scope: Option<(&Node, Value)>, written: &str, value: Value) {
        if let Some(owner) = self.constant_owner(scope.map(|(node, _)| node)) {
            return self.store_constant(owner, written, value, None);
        }
        let owner = scope.map_or_else(|| self.nesting_value(self.frame.scope.innermost()), |(_, owner)| owner);
        self.assign_constant_later(owner, written, value);
    }

    fn assign_constant_later(&mut self, owner: Value, written: &str, value: Value) {
        let name = self.computed_constant(written);
        self.helper(owner, "__assign_constant", &[name, value]);
    }

    /// The Symbol for a constant that is assigned in the run-time tables.
    fn computed_constant(&mut self, written: &str) -> Value {
        let name = self.name(written);
        self.computed_constants.insert(name);
        self.b.literal(Literal::symbol(name))
    }

    fn store_constant(&mut self, owner: ModuleId, written: &str, value: Value, module: Option<ModuleId>) {
        let (name, receiver) = (self.name(written), self.module_value(owner));
        if !self.unit.is_prelude {
            if self.program.index[owner].constants.get(&name).is_some_and(|constant| constant.from_prelude) {
                return self.assign_constant_later(receiver, written, value);
            }
            self.helper(receiver, "__check_frozen", &[]);
        }
        let may_exist = self.program.index[owner].constants.contains_key(&name) || self.may_repeat();
        let constant = self.declare_constant(owner, written, module);
        if !self.unit.is_prelude && module.is_none() {
            let full_name = self.symbol_value(&self.qualified(owner, written));
            self.helper(value, "__take_name", &[full_name]);
            if may_exist {
                let name = self.b.literal(Literal::symbol(name));
                self.helper(receiver, "__warn_if_assigned", &[name]);
            }
        }
        self.b.emit(Op::GlobalSet(constant.global), &[value]);
        if let Some(guard) = constant.guard {
            self.b.set_global(guard, Literal::bool(true));
        }
        self.note(Change::Constant(owner, name));
        let name = self.b.literal(Literal::symbol(name));
        self.hook(owner, "const_added", &[name], owner);
    }

    pub(super) fn constant_assignment(&mut self, node: &Node, assign: &nodes::Casgn) -> Value {
        let (scope, Some(source)) = (assign.scope.as_deref(), assign.value.as_deref()) else { return self.b.nil() };
        let Some(owner) = self.constant_owner(scope) else { return self.simple_assignment(node, Some(source)) };
        let (call, block) = if let Node::Block(block) = source { (&*block.call, Some(source)) } else { (source, None) };
        let full_name = self.qualified(owner, &assign.name);
        let named = self.static_module(source).filter(|&module| !self.program.index[module].name.is_empty());
        if let Some(module) = named.or_else(|| self.anonymous_module(call, block, Some(full_name))) {
            if named.is_none() && !self.unit.is_prelude && self.is_seen_unnamed(block) {
                let guard = self.program.hidden_global(Some(Member::False));
                self.program.index.modules[module].name_guard = Some(guard);
                self.b.set_global(guard, Literal::bool(true));
            }
            let value = self.module_value(module);
            self.store_constant(owner, &assign.name, value, Some(module));
            return value;
        }
        if self.unit.is_prelude {
            let initialiser = self.function(CodeKind::Body, String::new(), self.frame.scope.clone(), None, |this| {
                this.b.func.cold = true;
                this.expr(source)
            });
            let constant = self.declare_constant(owner, &assign.name, None);
            let guard = Some(self.program.hidden_global(Some(Member::False)));
            let name = self.name(&assign.name);
            self.program.index.modules[owner].constants[&name] =
                Constant { guard, initialiser: Some(initialiser.func), ..constant };
            return self.b.nil();
        }
        self.simple_assignment(node, Some(source))
    }

    /// Whether code may look at a class from `Class.new` or its kin before the class is assigned to its constant.
    fn is_seen_unnamed(&self, block: Option<&Node>) -> bool {
        let statements = match block {
            Some(Node::Block(nodes::Block { body: Some(body), .. })) => match &**body {
                Node::Begin(list) => &list.statements[..],
                only => std::slice::from_ref(only),
            },
            _ => &[],
        };
        !statements.iter().all(|statement| matches!(statement, Node::Def(_) | Node::Defs(_)))
            || ["inherited", "method_added"].into_iter().any(|hook| self.may_have_hook(hook))
    }

    fn may_have_hook(&self, hook: &str) -> bool {
        let is_written = |name: Name| self.user_methods.contains(&name) || self.spelled.contains(&name);
        self.program.names.find(hook).is_some_and(is_written)
    }

    /// Calls a definition hook if the user may have written one of that name. It can then reach `shown`.
    pub(super) fn hook(&mut self, receiver: ModuleId, hook: &str, args: &[Value], shown: ModuleId) {
        if !self.unit.is_prelude && (self.may_repeat() || self.may_have_hook(hook)) {
            [receiver, shown].into_iter().for_each(|module| self.timeline.mention(Mention::Module(module)));
            let receiver = self.module_value(receiver);
            self.send_privately(receiver, hook, args);
        }
    }

    pub(super) fn new_module(&mut self, name: String, superclass: Option<ModuleId>) -> ModuleId {
        let kind = if superclass.is_some() { ModuleKind::Class } else { ModuleKind::Module };
        let module = self.program.index.add_module(name, kind, superclass, self.unit.is_prelude);
        for implied in superclass.into_iter().chain([self.program.index.singleton(module)]) {
            self.timeline.implies(Mention::Module(module), implied);
        }
        if self.unit.is_prelude {
            self.timeline.assume(Mention::Module(module));
        }
        module
    }

    pub(super) fn announce_subclass(&mut self, class: ModuleId) {
        if let Some(superclass) = self.program.index[class].superclass {
            self.note(Change::Subclass(class));
            let value = self.module_value(class);
            self.hook(superclass, "inherited", &[value], class);
        }
    }

    /// `class` if there is a place for a superclass, and otherwise `module`.
    pub(super) fn module_statement(
        &mut self,
        node: &Node,
        path: &Node,
        superclass: Option<Option<&Node>>,
        body: Option<&Node>,
    ) -> Value {
        let Node::Const(constant) = path else { return self.error(path, "a class or module needs a constant name") };
        let (keyword, kind) =
            if superclass.is_some() { ("class", ModuleKind::Class) } else { ("module", ModuleKind::Module) };
        let (name, label) = (self.name(&constant.name), format!("<{keyword}:{}>", constant.name));
        let owner = self.constant_owner(constant.scope.as_deref()).ok_or_else(|| match constant.scope.as_deref() {
            Some(scope) => self.expr(scope),
            None => self.nesting_value(self.frame.scope.innermost()),
        });
        // `Internal` is a constant of itself, which hides it from the user.
        let owner = if self.unit.is_prelude && constant.name == "Internal" { Ok(ModuleId::INTERNAL) } else { owner };
        let parent = superclass.flatten().map(|parent| self.superclass(parent));
        let (Ok(owner), Ok(parent), true) =
            (owner, parent.transpose(), self.is_declarable(owner, constant, kind, parent))
        else {
            let mut value = |module: Result<_, _>| module.map_or_else(|value| value, |it| self.module_value(it));
            let (owner, parent) = (value(owner), parent.map(value));
            let args: Vec<Value> = [self.computed_constant(&constant.name)].into_iter().chain(parent).collect();
            if constant.scope.is_some() {
                self.helper(owner, "__check_reopenable", &args[..1]);
            }
            let module = self.helper(owner, &format!("__open_{keyword}"), &args);
            return self.opened_body(node, label, module, body);
        };
        let existing = self.program.index[owner].constants.get(&name).copied();
        let module = match existing.and_then(|constant| constant.module) {
            Some(module) => module,
            None if !self.unit.is_prelude
                && self.program.index[owner].from_prelude
                && constant.name != RB_CONFIG
                && ir::cruby::has_constant(&self.program.index[owner].name, &constant.name) =>
            {
                return self.refuse(&format!("the built-in `{}`", self.qualified(owner, &constant.name)), None);
            }
            None => {
                let superclass = superclass.map(|_| parent.unwrap_or(ModuleId::OBJECT));
                self.new_module(self.qualified(owner, &constant.name), superclass)
            }
        };
        let guard = existing.unwrap_or_else(|| self.declare_constant(owner, &constant.name, Some(module))).guard;
        self.note(Change::Opening(owner, name));
        if existing.is_none() || guard.is_some() {
            let exists = match guard {
                Some(guard) => self.b.get_global(guard),
                None => self.b.nil(),
            };
            self.choose(
                exists,
                |_| exists,
                |this| {
                    let value = this.module_value(module);
                    this.store_constant(owner, &constant.name, value, Some(module));
                    this.announce_subclass(module);
                    exists
                },
            );
        }
        let receiver = self.module_value(module);
        self.module_body(node, label, self.frame.scope.inside(module), receiver, body)
    }

    /// Whether a `class` or `module` statement is sure to make a new module, or to reopen the index's own.
    fn is_declarable(
        &self,
        owner: Result<ModuleId, Value>,
        path: &nodes::Const,
        kind: ModuleKind,
        parent: Option<Result<ModuleId, Value>>,
    ) -> bool {
        let (index, Ok(owner)) = (&self.program.index, owner) else { return false };
        let fits = |module: ModuleId| {
            index[module].kind == kind && parent.is_none_or(|parent| parent.ok() == index[module].superclass)
        };
        let name = self.program.names.find(&path.name).expect("the statement interns it");
        let existing = index[owner].constants.get(&name);
        if existing.is_some_and(|it| it.private && !it.from_prelude && path.scope.is_some()) {
            return false;
        }
        self.unit.is_prelude
            || !self.computed_constants.contains(&name) && existing.is_none_or(|it| it.module.is_some_and(fits))
    }

    /// The class that the node names, or else its value.
    fn superclass(&mut self, node: &Node) -> Result<ModuleId, Value> {
        let (call, block) = if let Node::Block(block) = node { (&*block.call, Some(node)) } else { (node, None) };
        match self.static_module(node).or_else(|| self.anonymous_module(call, block, None)) {
            Some(class) if self.can_subclass(class) => Ok(class),
            Some(other) => Err(self.module_value(other)),
            None => Err(self.expr(node)),
        }
    }

    fn can_subclass(&self, class: ModuleId) -> bool {
        self.program.index[class].kind == ModuleKind::Class && class != ModuleId::CLASS
    }

    pub(super) fn module_body(
        &mut self,
        node: &Node,
        label: String,
        scope: Scope,
        receiver: Value,
        body: Option<&Node>,
    ) -> Value {
        let body = self.function(CodeKind::Body, label, scope, Some(node.expression()), |this| {
            this.frame.known_self = this.frame.scope.definee;
            this.declare_assigned(&[body]);
            this.body(body)
        });
        self.b.plain_call(Target::Function(body.func), receiver, &[])
    }

    pub(super) fn singleton_class(&mut self, node: &Node, object: &Node, body: Option<&Node>) -> Value {
        let Some(module) = self.static_module(object).and_then(|module| self.program.index[module].singleton) else {
            let object = self.expr(object);
            let singleton = self.helper(object, "__singleton", &[]);
            return self.opened_body(node, "singleton class".into(), singleton, body);
        };
        let receiver = self.module_value(module);
        self.module_body(node, "singleton class".into(), self.frame.scope.inside(module), receiver, body)
    }

    /// Expands `Class.new`, `Module.new`, `Struct.new` or `Data.define` where the arguments are known.
    pub(super) fn anonymous_module(
        &mut self,
        call: &Node,
        block: Option<&Node>,
        name: Option<String>,
    ) -> Option<ModuleId> {
        let Node::Send(send) = call else { return None };
        let maker = self
            .static_module(send.recv.as_deref().filter(|_| matches!(send.method_name.as_str(), "new" | "define"))?)?;
        let runs_once = name.is_some() || !self.may_repeat();
        let module = match (maker, send.method_name.as_str(), &send.args[..]) {
            (ModuleId::MODULE, "new", []) if runs_once => self.new_module(String::new(), None),
            (ModuleId::CLASS, "new", []) if runs_once => self.new_module(String::new(), Some(ModuleId::OBJECT)),
            (ModuleId::CLASS, "new", [parent]) if runs_once => {
                let parent = self.static_module(parent).filter(|&parent| self.can_subclass(parent))?;
                self.new_module(String::new(), Some(parent))
            }
            (ModuleId::STRUCT, "new", args) | (ModuleId::DATA, "define", args) => {
                self.record(maker, args, name.as_deref())?
            }
            _ => return None,
        };
        self.program.index.modules[module].name = name.unwrap_or_default();
        if self.may_repeat() {
            let made = self.program.hidden_global(Some(Member::False));
            let is_made = self.b.get_global(made);
            let again = |this: &mut Self| {
                this.refuse("making a second class or module at the same place", Some(NAME_THE_MODULE))
            };
            self.choose(is_made, again, |_| is_made);
            self.b.set_global(made, Literal::bool(true));
        }
        self.announce_subclass(module);
        if let Some(block) = block {
            self.evaluate_in_module(module, block);
        }
        Some(module)
    }

    /// Runs a block as `class_eval` does.
    pub(super) fn evaluate_in_module(&mut self, module: ModuleId, block: &Node) -> Value {
        let closure = self.closure_function(CodeKind::Block, block, |this| {
            this.frame.scope = this.frame.scope.defining(Some(module));
            this.frame.known_self = Some(module);
            this.block_contents(block)
        });
        if !self.program.code[closure.func].signature.required.is_empty() {
            self.timeline.mention(Mention::Module(module));
        }
        self.breakable(closure.breaks, |this| {
            let (body, receiver) = (this.b.emit(Op::Closure(closure.func), &[]), this.module_value(module));
            let mut args = Arguments::of(&[receiver]);
            args.hidden = vec![(Hidden::SelfValue, receiver), (Hidden::Definee, this.b.nil())];
            this.emit_call(Target::Block, body, args)
        })
    }

    /// `include`, `prepend` or `extend`, with the hook that it calls.
    pub(super) fn mix_in(&mut self, receiver: ModuleId, module: ModuleId, hook: &str) {
        let target = if hook == "extended" { self.program.index.singleton(receiver) } else { receiver };
        if self.program.index.ancestors(module).iter().any(|ancestor| ancestor.module == target) {
            let message = self.b.literal(Literal::utf8(if hook == "prepended" {
                "cyclic prepend detected"
            } else {
                "cyclic include detected"
            }));
            self.kernel_helper("__argument_error", &[message]);
            return;
        }
        let is_settled =
            self.unit.is_prelude || self.direct && self.timeline.mixin_is_unused(&self.program.index, target, module);
        let guard = (!is_settled).then(|| self.program.hidden_global(Some(Member::False)));
        let (prepended, from_prelude) = (hook == "prepended", self.unit.is_prelude);
        self.program.index.modules[target].mixins.push(Mixin { module, prepended, from_prelude, guard });
        if !from_prelude {
            let value = self.module_value(target);
            self.helper(value, "__check_open", &[]);
        }
        self.note(Change::Mixin { target, module, prepended });
        self.timeline.implies(Mention::Module(target), module);
        if let Some(guard) = guard {
            self.b.set_global(guard, Literal::bool(true));
        }
        let value = self.module_value(receiver);
        self.hook(module, hook, &[value], receiver);
    }
}
