//! What a program may do to its classes as it runs.
//!
//! The prelude keeps method tables and ancestor lists for the modules that are changed or made at run time, and
//! declares each change that it may make. This module gathers those declarations. A call uses the tables only
//! if one of them can affect its class and name; it then tests which of the *candidates* the tables gave.
//!
//! Modules made at run time are heap objects. Those made in one place share a *family*: a module of the index
//! that is the class of their instances. There are finitely many, because a family is named by a place and a
//! declared class, or by the one class whose instances it is the singleton class of.

mod catalogue;
mod constants;
mod methods;
mod reflect;

use crate::engine::{Engine, Reader, Watched};
use crate::heap::Kind;
use indexmap::{IndexMap, IndexSet};
use ir::call::{CalleeId, Shape, Style};
use ir::index::{ModuleKind, Role};
use ir::{Member, ModuleId, Name, Site, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::rc::Rc;

pub use methods::Request;
pub use reflect::FieldAccess;

type Set<T> = IndexSet<T, FxBuildHasher>;
/// By module and name. `None` is any computed name.
type Candidates<T> = IndexMap<(ModuleId, Option<Name>), Set<T>, FxBuildHasher>;

/// A member, without the place where it was made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Plain(Member),
    Heap(Kind),
}

/// What a method table may hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Candidate {
    Body(Sort),
    /// Whatever that module has under that name.
    Copy(ModuleId, Option<Name>),
    /// Another visibility, or `undef`.
    Changed,
    Removed,
}

#[derive(Default)]
pub struct Dynamic {
    families: FxHashMap<(Site, ModuleId, ModuleKind), ModuleId>,
    /// For a class, the family of its instances' singleton classes.
    singletons: FxHashMap<ModuleId, ModuleId>,
    /// The ancestors that a module may gain, and whether each brings declared methods that it lacked.
    edges: FxHashMap<ModuleId, Set<(ModuleId, bool)>>,
    methods: Candidates<Candidate>,
    constants: Candidates<Option<Sort>>,
    /// The bodies that are defined under computed names.
    unnamed: Set<Sort>,
    /// For each function, receiver and hidden arguments, what all its calls pass.
    pooled: FxHashMap<(CalleeId, Shape, SmallVec<Type, 6>), Vec<Watched>>,
    reaches: FxHashMap<(ModuleId, bool), Rc<Reach>>,
    catalogue: Option<catalogue::Catalogue>,
    /// What `send` of a computed name runs, or with `true` what `respond_to?` does, until any lookup changes.
    pub switches: FxHashMap<(ModuleId, Style, bool), CalleeId>,
    /// The steps that depend on all of the above, and not on one name.
    readers: Vec<Reader>,
    /// The declarations, which have nothing to do until there is a catalogue.
    declarations: Vec<Reader>,
}

/// The modules that a lookup may pass.
#[derive(Default)]
struct Reach {
    all: Set<ModuleId>,
    /// Those that may be mixed in at run time.
    mixed: Set<ModuleId>,
}

impl Dynamic {
    fn is_unused(&self) -> bool {
        self.edges.is_empty() && self.methods.is_empty() && self.constants.is_empty() && self.singletons.is_empty()
    }
}

impl Engine {
    pub fn sort(&self, member: Member) -> Sort {
        if let Member::Object(node) = member { Sort::Heap(self.heap[node].kind) } else { Sort::Plain(member.widened()) }
    }

    /// The module that a member is, or else its family.
    pub fn module_of(&self, member: Member) -> Option<ModuleId> {
        match self.sort(member) {
            Sort::Plain(Member::Module(module)) => (module != ModuleId::MAIN).then_some(module),
            Sort::Heap(Kind::Object(class)) => Some(self.program.index.attached(class)).filter(|&it| it != class),
            _ => None,
        }
    }

    pub fn is_family(&self, module: ModuleId) -> bool {
        let index = &self.program.index;
        matches!(index[index.attached(module)].role, Role::Family | Role::Singletons)
    }

    /// Whether the class's instances are plain Procs or Arrays, whose annexes name it.
    pub fn is_adopted(&self, class: ModuleId) -> bool {
        let index = &self.program.index;
        let adopts = |base| base == ModuleId::PROC || base == ModuleId::ARRAY && self.is_family(class);
        !index[class].from_prelude && index.lineage(class).any(adopts)
    }

    pub fn watch_dynamic(&mut self, at: Reader) {
        if self.dynamic.readers.last() != Some(&at) {
            self.dynamic.readers.push(at);
        }
    }

    /// The ancestors that a module may have. With `for_calls`, those of its instances' singleton classes too.
    fn reachable(&mut self, start: ModuleId, for_calls: bool) -> Rc<Reach> {
        if let Some(known) = self.dynamic.reaches.get(&(start, for_calls)) {
            return known.clone();
        }
        let mut reach = Reach::default();
        let own = self.dynamic.singletons.get(&start).filter(|_| for_calls);
        let mut pending: Vec<_> = own.into_iter().chain([&start]).map(|&module| (module, false)).collect();
        let declared = self.ancestors(start);
        while let Some((next, brings_methods)) = pending.pop() {
            let is_class = self.program.index[next].kind != ModuleKind::Module;
            for ancestor in self.ancestors(next).iter().map(|ancestor| ancestor.module) {
                // A module may be mixed in again, at another place. What is above a class stays where it is.
                let is_mixed = brings_methods && !(is_class && declared.iter().any(|it| it.module == ancestor));
                if reach.all.insert(ancestor) | (is_mixed && reach.mixed.insert(ancestor)) {
                    let edges = self.dynamic.edges.get(&ancestor).into_iter().flatten();
                    pending.extend(edges.map(|&(module, mixes)| (module, mixes || is_mixed)));
                    // The singleton class of a class is an ancestor of its subclasses' singleton classes.
                    let is_inherited = self.program.index.attached(ancestor) != ancestor;
                    let singletons = self.dynamic.singletons.get(&ancestor).filter(|_| is_inherited);
                    pending.extend(singletons.map(|&family| (family, false)));
                }
            }
        }
        self.dynamic.reaches.entry((start, for_calls)).or_insert(Rc::new(reach)).clone()
    }

    /// Whether it takes the run-time tables to say if an instance of the class is one of the module.
    pub fn may_gain(&mut self, at: Reader, class: ModuleId, module: ModuleId) -> bool {
        if self.program.index[module].kind != ModuleKind::Module && !self.is_family(module) && !self.is_adopted(module)
        {
            return false;
        }
        self.watch_dynamic(at);
        if self.dynamic.is_unused() && !self.is_family(module) {
            return false;
        }
        let reach = self.reachable(class, true);
        if self.is_family(module) { &reach.all } else { &reach.mixed }.contains(&module)
    }

    pub fn has_declared_ancestors(&mut self, at: Reader, module: ModuleId) -> bool {
        self.watch_dynamic(at);
        let reach = self.reachable(module, false);
        reach.mixed.is_empty() && !reach.all.iter().any(|&ancestor| self.is_family(ancestor))
    }

    fn new_family(&mut self, kind: ModuleKind, superclass: Option<ModuleId>, role: Role) -> ModuleId {
        let family = self.program.index.add_module(String::new(), kind, superclass, false);
        self.program.index.modules[family].role = role;
        family
    }

    /// The family of the classes with this superclass, or the modules of this class, that are made here.
    fn family_at(&mut self, at: Reader, parent: ModuleId, kind: ModuleKind) -> ModuleId {
        let base = self.program.index.lineage(parent).find(|&class| !self.is_family(class)).expect("has a root");
        let key = (self.user_site(at.instance), base, kind);
        let family = self.dynamic.families.get(&key).copied().unwrap_or_else(|| {
            let family = self.new_family(kind, (kind == ModuleKind::Class).then_some(base), Role::Family);
            let singleton = self.program.index.singleton(family);
            // As with a container, each caller then gets its own copy of the methods that make it.
            self.program.index.modules[singleton].is_container = true;
            if kind == ModuleKind::Module {
                self.program.index.modules[singleton].superclass = Some(base);
            }
            self.dynamic.families.insert(key, family);
            self.reconsider(Vec::new());
            family
        });
        if parent != base {
            self.add_edge(family, parent, false);
            self.add_edge(self.program.index.singleton(family), self.program.index.singleton(parent), false);
        }
        family
    }

    fn singleton_family(&mut self, class: ModuleId) -> ModuleId {
        if let Some(&known) = self.dynamic.singletons.get(&class) {
            return known;
        }
        let index = &self.program.index;
        if index.attached(class) != class && index[index.attached(class)].role == Role::Singletons {
            // Singleton classes of singleton classes go on for ever, so they share a family.
            let family = self.singleton_family(index.singleton(ModuleId::CLASS));
            self.add_edge(class, family, false);
            return family;
        }
        let family = self.new_family(ModuleKind::Class, Some(class), Role::Singletons);
        self.dynamic.singletons.insert(class, family);
        self.dynamic.reaches.clear();
        self.reconsider(Vec::new());
        family
    }

    fn add_edge(&mut self, from: ModuleId, to: ModuleId, mixes: bool) {
        if !self.dynamic.edges.entry(from).or_default().insert((to, mixes)) {
            return;
        }
        self.dynamic.reaches.clear();
        let (reach, index) = (self.reachable(to, false), &self.program.index);
        let changed = self.dynamic.methods.keys().chain(self.dynamic.constants.keys());
        let mut names: Vec<_> = changed.filter(|(owner, _)| reach.all.contains(owner)).map(|&(_, name)| name).collect();
        for &module in if mixes { &reach.all } else { &reach.mixed } {
            let module = &index[module];
            names.extend(module.methods.keys().chain(module.constants.keys()).copied().map(Some));
            names.extend(module.from_prelude.then_some(None));
        }
        self.reconsider(names);
    }

    /// Has the lookups of these names made again. `None` is every name.
    pub fn reconsider(&mut self, mut names: Vec<Option<Name>>) {
        self.dynamic.switches.clear();
        let readers = std::mem::take(&mut self.dynamic.readers);
        self.wake(readers);
        if !names.is_empty() {
            let is_copy = |candidate: &Candidate| matches!(candidate, Candidate::Copy(..));
            let copies = self.dynamic.methods.iter().filter(|(_, candidates)| candidates.iter().any(is_copy));
            names.extend(copies.map(|(&(_, name), _)| name));
        }
        let handler = self.program.names.find("method_missing");
        let names: Option<Vec<Name>> = names.into_iter().map(|name| name.filter(|_| name != handler)).collect();
        self.forget_lookups(names);
    }
}
