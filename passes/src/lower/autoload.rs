//! `autoload` with literal arguments: each later mention of the constant first requires the file.

use super::Lowerer;
use ir::{GlobalId, Literal, Member, ModuleId, Value};
use lib_ruby_parser::Node;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Autoloads {
    by_name: FxHashMap<String, Vec<Autoload>>,
    /// The constants that the code so far mentions.
    mentioned: FxHashSet<String>,
}

#[derive(Clone)]
struct Autoload {
    owner: ModuleId,
    feature: String,
    /// Truthy once the `autoload` call has run.
    is_registered: GlobalId,
}

impl Lowerer<'_> {
    pub(super) fn autoload(&mut self, name: &Node, feature: &Node) -> Option<Value> {
        let (name, feature) = (self.literal_names([name])?[0], self.static_text(feature)?);
        let (written, owner) = (self.program.names[name].to_owned(), self.frame.scope.innermost());
        if self.program.index[owner].constants.contains_key(&name) {
            return Some(self.b.nil());
        }
        if self.autoloads.mentioned.contains(&written) {
            let way_round = "move the `autoload` above the code that names the constant";
            return Some(self.refuse("`autoload` of a constant that earlier code names", Some(way_round)));
        }
        let is_registered = self.program.hidden_global(Some(Member::False));
        self.b.set_global(is_registered, Literal::bool(true));
        self.note(ir::reflect::Change::Autoload(owner, name));
        self.autoloads.by_name.entry(written).or_default().push(Autoload { owner, feature, is_registered });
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
        let Some(candidates) = self.autoloads.by_name.get(&constant.name) else {
            self.autoloads.mentioned.insert(constant.name.clone());
            return;
        };
        let index = &self.program.index;
        let owners = match constant.scope.as_deref().map(|scope| self.static_module(scope)) {
            Some(Some(scope)) => index.constant_owners(None, scope, false),
            Some(None) => {
                self.refuse("an autoloaded constant in a computed scope", None);
                return;
            }
            None => index.constant_owners(Some(&self.frame.scope.nesting), ModuleId::OBJECT, false),
        };
        let name = self.program.names.find(&constant.name);
        let nearest = owners.iter().find_map(|owner| match candidates.iter().find(|it| it.owner == owner.module) {
            Some(autoload) => Some(Some(autoload.clone())),
            None => name.is_some_and(|name| index[owner.module].constants.contains_key(&name)).then_some(None),
        });
        if let Some(autoload) = nearest.flatten() {
            let is_registered = self.b.get_global(autoload.is_registered);
            let require = |this: &mut Self| this.require_feature(false, &autoload.feature);
            self.indirectly(|this| this.choose(is_registered, require, |_| is_registered));
        }
    }
}
