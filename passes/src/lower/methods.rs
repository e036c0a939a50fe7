//! `def`, `alias`, `undef` and accessors: what they put in the index, and what they do when they run.

use super::Lowerer;
use super::functions::Scope;
use crate::timeline::Mention;
use ir::call::Target;
use ir::index::{Definition, MethodBody, ModuleKind, Visibility};
use ir::program::{CodeKind, Origin};
use ir::reflect::Change;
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
        let singleton = object.and_then(|object| self.program.index[self.static_module(object)?].singleton);
        let computed_object = object.filter(|_| singleton.is_none()).map(|object| self.expr(object));
        let owner = if object.is_some() { singleton } else { self.frame.scope.definee };
        let name = self.name(written);
        let func =
            self.method_function(owner, name, Some(node.expression()), |this| this.parameters_and_body(params, body));
        if !self.program.code[func].signature.statics.is_empty() {
            self.name_takers.insert(name);
        }
        let symbol = self.b.literal(Literal::symbol(name));
        let declared = |this: &mut Self, owner| {
            this.define_written(owner, name, func, object.is_some());
            symbol
        };
        let computed = |this: &mut Self, module| {
            let scope = &this.frame.scope;
            let visibility = this.default_visibility(object.is_none() && (scope.visibility_is_own || !scope.is_open));
            let body = this.method_body(func, name);
            this.helper(module, "__define", &[symbol, body, visibility])
        };
        match (singleton, computed_object) {
            (Some(singleton), _) => declared(self, singleton),
            (_, Some(object)) => {
                let singleton = self.helper(object, "__singleton", &[]);
                computed(self, singleton)
            }
            _ => self.with_definee(declared, computed),
        };
        symbol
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
        owner: Option<ModuleId>,
        name: Name,
        loc: Option<&Loc>,
        lower: impl FnOnce(&mut Self) -> Value,
    ) -> FuncId {
        let is_open = self.frame.scope.is_open;
        let scope = Scope { is_open, ..self.frame.scope.defining(self.frame.scope.definee) };
        // In a block at the top level, the owner is most likely a class with no name.
        let shown = owner.filter(|&owner| !is_open || owner != ModuleId::OBJECT);
        let label = shown.map_or_else(|| self.program.names[name].into(), |owner| self.method_label(owner, name));
        self.timeline.open_method();
        let func = self.indirectly(|this| this.function(CodeKind::Method, label, scope, loc, lower)).func;
        let owner = owner.filter(|_| !is_open).unwrap_or(ModuleId::OBJECT);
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
            self.helper(receiver, "__check_open", &[]);
            self.b.plain_call(Target::Install(def), receiver, &[]);
            self.note(Change::Method(def));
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
        let func = self.method_function(Some(owner), name, None, |this| {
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
        if let Some(span) = self.program.sites[site].span {
            let file = &self.sources[span.file];
            self.program.code[func].origin = Origin::Line(self.program.names.intern(&file.name), file.line(span.start));
        }
        self.define_function(owner, name, func, visibility);
        name
    }

    /// The definition that `name` has in the module at this point, if the source alone decides that.
    fn existing(&self, module: ModuleId, name: Name) -> Option<Definition> {
        let (index, sites) = (&self.program.index, &self.program.sites);
        let in_object =
            || index.latest_definition(ModuleId::OBJECT, name).filter(|_| index[module].kind == ModuleKind::Module);
        let found = &index.definitions[index.latest_definition(module, name).or_else(in_object)?];
        let all = &index[found.owner].methods[&name].all;
        let is_certain = if all.iter().any(|&def| index.definitions[def].conditional) {
            !self.direct && found.conditional && sites[found.site].method == sites[self.b.site].method
        } else {
            !self.may_repeat()
        };
        let may_have_changed = self.timeline.may_have_changed(index.attached(module), name);
        let change = index.latest_visibility_change(module, name);
        let is_certain = is_certain && !may_have_changed && change.is_none_or(|it| !it.conditional);
        (self.unit.is_prelude || is_certain)
            .then(|| Definition { visibility: change.unwrap_or(found).visibility, ..found.clone() })
    }

    /// Leaves to the run-time tables a change that the index cannot make.
    fn change_later(&mut self, owner: ModuleId, helper: &str, names: &[Name]) {
        let module = self.module_value(owner);
        self.change_method(module, helper, names);
    }

    pub(super) fn alias(&mut self, owner: ModuleId, new: Name, old: Name) {
        let Some(original) = self.existing(owner, old) else {
            self.spelled.insert(old);
            return self.change_later(owner, "__alias", &[new, old]);
        };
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
        let Some(original) = self.existing(owner, name) else {
            let visibility = self.name(&format!("{visibility:?}").to_lowercase());
            return self.change_later(owner, "__set_visibility", &[name, visibility]);
        };
        if original.owner == owner {
            self.define(owner, name, original.body, visibility);
        } else if original.visibility != visibility || self.unit.is_prelude {
            let is_new = self.program.index.latest_visibility_change(owner, name).is_none_or(|it| it.owner != owner);
            self.define(owner, name, MethodBody::Inherited, visibility);
            if is_new {
                self.announce(owner, name, "added");
            }
        }
    }

    pub(super) fn module_function(&mut self, owner: ModuleId, name: Name) {
        let Some(Definition { body: MethodBody::Function { func, .. }, .. }) = self.existing(owner, name) else {
            return self.change_later(owner, "__module_function", &[name]);
        };
        self.set_visibility(owner, name, Visibility::Private);
        self.define_function(self.program.index.singleton(owner), name, func, Visibility::Public);
    }

    /// `undef_method` or `remove_method`.
    pub(super) fn withdraw(&mut self, owner: ModuleId, name: Name, body: MethodBody) {
        let is_removal = body == MethodBody::Removed;
        if !self.unit.is_prelude && self.existing(owner, name).is_none_or(|found| is_removal && found.owner != owner) {
            return self.change_later(owner, if is_removal { "__remove" } else { "__undefine" }, &[name]);
        }
        self.define(owner, name, body, Visibility::Public);
        self.announce(owner, name, if is_removal { "removed" } else { "undefined" });
    }

    pub(super) fn alias_statement(&mut self, new: &Node, old: &Node) -> Value {
        self.change_definee("__alias", &[new, old], |this, owner, names| this.alias(owner, names[0], names[1]))
    }

    pub(super) fn undef_statement(&mut self, names: &[Node]) -> Value {
        let undefine = |this: &mut Self, owner, names: &[Name]| this.withdraw(owner, names[0], MethodBody::Undefined);
        names.iter().for_each(|name| _ = self.change_definee("__undefine", &[name], undefine));
        self.b.nil()
    }

    /// Makes a change in the index if the names and the definee are known, and otherwise calls the helper.
    fn change_definee(
        &mut self,
        helper: &str,
        nodes: &[&Node],
        declare: impl FnOnce(&mut Self, ModuleId, &[Name]),
    ) -> Value {
        if let Some(names) = self.literal_names(nodes.iter().copied()) {
            let declared = |this: &mut Self, owner| {
                declare(this, owner, &names);
                this.b.nil()
            };
            self.with_definee(declared, |this, module| this.change_method(module, helper, &names));
        } else {
            self.timeline.mention(Mention::Changed(None));
            let names: Vec<Value> = nodes.iter().map(|node| self.expr(node)).collect();
            let computed = |this: &mut Self, module| this.helper(module, helper, &names);
            let declared = |this: &mut Self, owner| {
                let module = this.module_value(owner);
                computed(this, module)
            };
            self.with_definee(declared, computed);
        }
        self.b.nil()
    }
}
