//! `def`, `alias`, `undef` and accessors: what they put in the index, and what they do when they run.

use super::Lowerer;
use crate::timeline::Mention;
use ir::call::Target;
use ir::index::{Definition, MethodBody, ModuleKind, Visibility};
use ir::program::CodeKind;
use ir::{FuncId, Literal, Member, ModuleId, Name, Op, Value};
use lib_ruby_parser::{Loc, Node};

const ALWAYS_PRIVATE: &[&str] =
    &["initialize", "initialize_copy", "initialize_dup", "initialize_clone", "respond_to_missing?"];

impl Lowerer<'_> {
    pub(super) fn def(
        &mut self,
        node: &Node,
        object: Option<&Node>,
        written: &str,
        params: Option<&Node>,
        body: Option<&Node>,
    ) -> Value {
        let owner = match object {
            Some(object) => self.static_module(object).and_then(|module| self.program.index[module].singleton),
            None => self.frame.scope.definee,
        };
        let Some(owner) = owner else {
            self.optional(object);
            return self.refuse("defining a method on one object", Some("define it in a class or module"));
        };
        let name = self.name(written);
        let func =
            self.method_function(owner, name, Some(node.expression()), |this| this.parameters_and_body(params, body));
        self.define_written(owner, name, func, object.is_some());
        self.b.literal(Literal::symbol(name))
    }

    /// Defines a method with the visibility that a `def` here gives it.
    pub(super) fn define_written(&mut self, owner: ModuleId, name: Name, func: FuncId, on_object: bool) {
        let scope = &self.frame.scope;
        let is_module_function = scope.module_function && !on_object;
        let is_always_private =
            ALWAYS_PRIVATE.contains(&&self.program.names[name]) && self.program.index.attached(owner) == owner;
        let visibility = match on_object {
            _ if is_always_private || is_module_function => Visibility::Private,
            true => Visibility::Public,
            false => scope.visibility,
        };
        self.define_function(owner, name, func, visibility);
        if is_module_function {
            self.define_function(self.program.index.singleton(owner), name, func, Visibility::Public);
        }
    }

    pub(super) fn method_label(&self, owner: ModuleId, name: Name) -> String {
        let (attached, written) = (self.program.index.attached(owner), &self.program.names[name]);
        match &self.program.index[attached].name {
            module if module.is_empty() || attached == ModuleId::MAIN => written.into(),
            module => format!("{module}{}{written}", if attached == owner { '#' } else { '.' }),
        }
    }

    fn method_function(
        &mut self,
        owner: ModuleId,
        name: Name,
        loc: Option<&Loc>,
        lower: impl FnOnce(&mut Self) -> Value,
    ) -> FuncId {
        let (label, scope) = (self.method_label(owner, name), self.frame.scope.defining(self.frame.scope.definee));
        self.timeline.open_method();
        let func = self.indirectly(|this| this.function(CodeKind::Method, label, scope, loc, lower)).func;
        self.timeline.close_method(self.program.index.attached(owner), name);
        func
    }

    fn define_function(&mut self, owner: ModuleId, name: Name, func: FuncId, visibility: Visibility) {
        self.define(owner, name, MethodBody::Function { func, home: owner, name }, visibility);
        self.announce(owner, name, "added");
    }

    /// Adds a definition to the index, and emits the code that puts it in force.
    fn define(&mut self, owner: ModuleId, name: Name, body: MethodBody, visibility: Visibility) {
        let (from_prelude, conditional) = (self.unit.is_prelude, !self.direct && !self.unit.is_prelude);
        let is_settled = from_prelude || self.direct && self.timeline.method_is_unused(owner, name);
        let definition = Definition { owner, name, body, visibility, from_prelude, conditional, site: self.b.site };
        let def = self.program.index.definitions.push(definition);
        let mut slot = std::mem::take(self.program.index.modules[owner].methods.entry(name).or_default());
        slot.all.push(def);
        if is_settled {
            slot.settled = Some(def);
        } else {
            slot.guard.get_or_insert_with(|| self.program.hidden_global(Some(Member::Nil)));
        }
        self.program.index.modules[owner].methods[&name] = slot;
        if !from_prelude {
            self.user_methods.insert(name);
            let receiver = self.module_value(owner);
            self.b.plain_call(Target::Install(def), receiver, &[]);
        }
    }

    /// Calls `method_added` or one of its kin.
    fn announce(&mut self, owner: ModuleId, name: Name, event: &str) {
        let receiver = self.program.index.attached(owner);
        let name = self.b.literal(Literal::symbol(name));
        self.hook(
            receiver,
            &format!("{}method_{event}", if receiver == owner { "" } else { "singleton_" }),
            &[name],
            receiver,
        );
    }

    /// Defines the reader or writer of a field.
    pub(super) fn accessor(&mut self, owner: ModuleId, written: &str, field: Name, visibility: Visibility) -> Name {
        let (name, site) = (self.name(written), self.b.site);
        let func = self.method_function(owner, name, None, |this| {
            // An accessor has no frame in a backtrace.
            let (span, label) = (this.program.sites[site].span, this.name(""));
            let own = &mut this.program.sites[this.b.func.site];
            (own.span, own.label) = (span, label);
            let object = this.self_value();
            if !written.ends_with('=') {
                return this.b.emit(Op::Get(field), &[object]);
            }
            let value = this.required_parameter("");
            this.write_field(field, value);
            value
        });
        self.define_function(owner, name, func, visibility);
        name
    }

    /// The definition that `name` has in the module at this point, or else code that stops the program.
    fn existing(&mut self, module: ModuleId, name: Name) -> Option<Definition> {
        let index = &self.program.index;
        let in_object =
            || index.latest_definition(ModuleId::OBJECT, name).filter(|_| index[module].kind == ModuleKind::Module);
        let found = index.latest_definition(module, name).or_else(in_object).map(|def| index.definitions[def].clone());
        let is_uncertain = |found: &Definition| {
            let all = &index[found.owner].methods[&name].all;
            all.len() > 1 && all.iter().any(|&def| index.definitions[def].conditional) && self.direct
        };
        if found.as_ref().is_some_and(is_uncertain) {
            self.refuse("copying a method that is defined conditionally", Some("do it next to each definition"));
        } else if found.is_none() {
            let (module, name) = (self.module_value(module), self.b.literal(Literal::symbol(name)));
            self.helper(module, "__missing_method", &[name]);
        }
        found
    }

    pub(super) fn alias(&mut self, owner: ModuleId, new: Name, old: Name) {
        let Some(original) = self.existing(owner, old) else { return };
        self.timeline.add_body(self.program.index.attached(owner), new, vec![Mention::Name(old)]);
        if self.match_setters.contains(&old) {
            self.match_setters.insert(new);
        }
        let body = match original.body {
            // A builtin goes by its alias in backtraces and `__method__`, and has no `super` to keep.
            MethodBody::Function { func, home, .. } if self.unit.is_prelude => {
                MethodBody::Function { func, home, name: new }
            }
            body => body,
        };
        self.define(owner, new, body, original.visibility);
        self.announce(owner, new, "added");
    }

    pub(super) fn set_visibility(&mut self, owner: ModuleId, name: Name, visibility: Visibility) {
        if let Some(original) = self.existing(owner, name) {
            self.define(
                owner,
                name,
                if original.owner == owner { original.body } else { MethodBody::Inherited },
                visibility,
            );
        }
    }

    pub(super) fn module_function(&mut self, owner: ModuleId, name: Name) {
        if let Some(Definition { body: MethodBody::Function { func, .. }, .. }) = self.existing(owner, name) {
            self.set_visibility(owner, name, Visibility::Private);
            self.define_function(self.program.index.singleton(owner), name, func, Visibility::Public);
        }
    }

    /// `undef_method` or `remove_method`.
    pub(super) fn withdraw(&mut self, owner: ModuleId, name: Name, body: MethodBody) {
        if self.unit.is_prelude || self.existing(owner, name).is_some() {
            self.define(owner, name, body, Visibility::Public);
            self.announce(owner, name, if body == MethodBody::Removed { "removed" } else { "undefined" });
        }
    }

    pub(super) fn alias_statement(&mut self, new: &Node, old: &Node) -> Value {
        match (self.frame.scope.definee, self.literal_names([new, old]).as_deref()) {
            (Some(owner), Some(&[new, old])) => self.alias(owner, new, old),
            _ => return self.refuse("`alias` of a global variable or a computed name", None),
        }
        self.b.nil()
    }

    pub(super) fn undef_statement(&mut self, names: &[Node]) -> Value {
        let (Some(owner), Some(names)) = (self.frame.scope.definee, self.literal_names(names)) else {
            return self.refuse("`undef` of a computed name", None);
        };
        names.into_iter().for_each(|name| self.withdraw(owner, name, MethodBody::Undefined));
        self.b.nil()
    }
}
