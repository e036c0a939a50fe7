//! `autoload` with literal arguments: each later mention of the constant first requires the file.

use super::Lowerer;
use super::libraries::RB_CONFIG;
use indexmap::IndexMap;
use ir::{GlobalId, Literal, Member, ModuleId, Name, Value};
use lib_ruby_parser::{Node, nodes};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Default)]
pub struct Autoloads {
    by_name: IndexMap<String, Vec<Autoload>>,
    /// The constants that the code so far mentions, and where it looks for them.
    mentioned: FxHashMap<String, FxHashSet<Lookup>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Lookup {
    /// With the nesting.
    Lexical(Rc<[ModuleId]>),
    Scoped(ModuleId),
    Computed,
}

#[derive(Clone)]
struct Autoload {
    owner: ModuleId,
    name: Name,
    feature: String,
    /// Truthy once the `autoload` call has run.
    is_registered: GlobalId,
}

impl Lowerer<'_> {
    pub(super) fn autoload(&mut self, receiver: Option<&Node>, name: &Node, feature: &Node) -> Option<Value> {
        let owner = match receiver.map(|receiver| self.static_module(receiver)) {
            None | Some(Some(ModuleId::KERNEL | ModuleId::MAIN)) => self.frame.scope.innermost(),
            Some(module) => module?,
        };
        let (name, feature) = (self.literal_names([name])?[0], self.static_text(feature)?);
        let written = self.program.names[name].to_owned();
        if self.program.index[owner].constants.contains_key(&name) {
            return Some(self.b.nil());
        }
        let reaches_it = |lookup: &Lookup| {
            *lookup == Lookup::Computed || self.first_owner(lookup, name, |it| it == owner) == Some(owner)
        };
        if self.autoloads.mentioned.get(&written).is_some_and(|lookups| lookups.iter().any(reaches_it)) {
            let way_round = "move the `autoload` above the code that names the constant";
            return Some(self.refuse("`autoload` of a constant that earlier code names", Some(way_round)));
        }
        let is_registered = self.program.hidden_global(Some(Member::False));
        self.b.set_global(is_registered, Literal::bool(true));
        self.note(ir::reflect::Change::Autoload(owner, name));
        self.autoloads.by_name.entry(written).or_default().push(Autoload { owner, name, feature, is_registered });
        Some(self.b.nil())
    }

    /// Requires the files of the constants that the node names before anything else. It comes first
    /// because a superclass, a mixin or a scope is looked up in the index and never evaluated.
    pub(super) fn autoload_for(&mut self, node: &Node) {
        match node {
            _ if self.unit.is_prelude => {}
            Node::Const(_) => self.autoload_path(node),
            Node::Class(it) => it.superclass.iter().chain([&it.name]).for_each(|path| self.autoload_path(path)),
            Node::Module(it) => self.autoload_path(&it.name),
            Node::Casgn(it) => it.scope.iter().chain(&it.value).for_each(|path| self.autoload_path(path)),
            Node::Send(it) if matches!(it.method_name.as_str(), "include" | "extend" | "prepend") => {
                it.args.iter().for_each(|path| self.autoload_path(path));
            }
            _ => {}
        }
    }

    fn autoload_path(&mut self, path: &Node) {
        let Node::Const(constant) = path else { return };
        constant.scope.iter().for_each(|scope| self.autoload_path(scope));
        if constant.name == RB_CONFIG {
            self.indirectly(|this| this.require_feature(false, "rbconfig"));
        }
        if let Some(autoload) = self.nearest_autoload(constant) {
            let is_registered = self.b.get_global(autoload.is_registered);
            self.require_if(is_registered, &autoload);
        }
    }

    /// For `defined?`, which loads nothing: a value that is truthy if the constant exists or is yet to be loaded.
    pub(super) fn exists_or_autoloads(&mut self, constant: &nodes::Const, exists: Value) -> Value {
        let Some(autoload) = self.nearest_autoload(constant) else { return exists };
        self.choose(exists, |_| exists, |this| this.b.get_global(autoload.is_registered))
    }

    /// Goes before `const_get`, and requires the file of whichever constant it turns out to ask for.
    pub(super) fn autoload_by_name(&mut self, send: &nodes::Send, receiver: Value, name: Value) {
        let literal = self.literal_names(send.args.first()).and_then(|names| names.first().copied());
        let known = send.recv.as_deref().map_or(self.frame.known_self, |receiver| self.static_module(receiver));
        let owners = known.map(|module| self.owners(&Lookup::Lexical(Rc::new([module]))));
        let mut candidates: Vec<Autoload> = self.autoloads.by_name.values().flatten().cloned().collect();
        candidates.retain(|it| literal.is_none_or(|name| name == it.name));
        candidates.retain(|it| owners.as_ref().is_none_or(|owners| owners.contains(&it.owner)));
        for autoload in candidates {
            let args = [name, self.module_value(autoload.owner), self.b.literal(Literal::symbol(autoload.name))];
            let is_wanted = self.helper(receiver, "__awaits_autoload?", &args);
            self.require_if(is_wanted, &autoload);
        }
    }

    fn require_if(&mut self, condition: Value, autoload: &Autoload) {
        let require = |this: &mut Self| this.require_feature(false, &autoload.feature);
        self.indirectly(|this| this.choose(condition, require, |_| condition));
    }

    /// The `autoload` that a mention of the constant reaches before any definition.
    fn nearest_autoload(&mut self, constant: &nodes::Const) -> Option<Autoload> {
        let lookup = match constant.scope.as_deref() {
            Some(scope) => self.static_module(scope).map_or(Lookup::Computed, Lookup::Scoped),
            None => Lookup::Lexical(self.frame.scope.nesting.clone()),
        };
        self.autoloads.mentioned.entry(constant.name.clone()).or_default().insert(lookup.clone());
        let candidates = self.autoloads.by_name.get(&constant.name)?;
        if lookup == Lookup::Computed {
            self.refuse("an autoloaded constant in a computed scope", None);
            return None;
        }
        let owner =
            self.first_owner(&lookup, candidates[0].name, |owner| candidates.iter().any(|it| it.owner == owner))?;
        candidates.iter().find(|it| it.owner == owner).cloned()
    }

    /// The first module on the lookup's way that defines the constant, or is one of those sought.
    fn first_owner(&self, lookup: &Lookup, name: Name, is_sought: impl Fn(ModuleId) -> bool) -> Option<ModuleId> {
        let defines = |owner: ModuleId| self.program.index[owner].constants.contains_key(&name);
        self.owners(lookup).into_iter().find(|&owner| is_sought(owner) || defines(owner))
    }

    fn owners(&self, lookup: &Lookup) -> Vec<ModuleId> {
        let owners = match lookup {
            Lookup::Lexical(nesting) => self.program.index.constant_owners(Some(nesting), ModuleId::OBJECT, false),
            Lookup::Scoped(scope) => self.program.index.constant_owners(None, *scope, false),
            Lookup::Computed => Vec::new(),
        };
        owners.iter().map(|owner| owner.module).collect()
    }
}
