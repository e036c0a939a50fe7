//! Calls that go through the run-time tables, and the methods that they may find there.
//!
//! A body that is defined under a computed name may answer to any name but a built-in one that the program never
//! spells. Otherwise it would be a candidate for `class`, `nil?` and `hash`. The prelude refuses such a name.

use super::{Candidate, Set, Sort};
use crate::callee::{Bodies, Callee, Missing};
use crate::engine::{Engine, Reader, Watched};
use crate::heap::Kind;
use crate::lookup::{Found, Search};
use ir::call::{CalleeId, FIRST_HIDDEN, Positional, RECEIVER, Shape, Style};
use ir::index::{DefId, MethodBody, ModuleKind, Visibility};
use ir::{Literal, ModuleId, Name, Type};

/// A call, as far as the tables care.
#[derive(Clone, Copy)]
pub struct Request {
    pub class: ModuleId,
    /// `None` if it is the first argument.
    pub name: Option<Name>,
    pub style: Style,
    pub is_super: bool,
}

impl From<Search> for Request {
    fn from(search: Search) -> Request {
        Request { class: search.class, name: Some(search.name), style: search.style, is_super: search.after.is_some() }
    }
}

/// A declared method: the user's, or the built-in one of a module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Declared {
    Users(DefId),
    Builtin(ModuleId, Name),
}

#[derive(Default)]
struct Gathered {
    declared: Set<Declared>,
    closures: Set<Sort>,
    sources: Set<(ModuleId, Option<Name>)>,
}

impl Engine {
    pub(super) fn add_method(&mut self, module: ModuleId, name: Option<Name>, candidate: Candidate) {
        if let (None, Candidate::Body(closure)) = (name, candidate) {
            self.dynamic.unnamed.insert(closure);
        }
        if self.dynamic.methods.entry((module, name)).or_default().insert(candidate) {
            self.reconsider(vec![name]);
        }
    }

    /// Where a name is computed, every call seems to reach every body. So that those do not multiply, the calls
    /// of one shape then pool their arguments' types, and share an instance.
    pub fn pool_arguments(
        &mut self,
        at: Reader,
        callee: CalleeId,
        shape: &Shape,
        args: &[Type],
    ) -> Option<(Shape, Vec<Type>)> {
        let is_pooled = match self.callees[callee] {
            Callee::Body(func) => self.dynamic.unnamed.contains(&Sort::Heap(Kind::Closure(func))),
            Callee::Entry(ref bodies) => bodies.name.is_none(),
            _ => false,
        };
        if !is_pooled {
            return None;
        }
        let mut shape = shape.clone();
        if let Positional::Spread(_, length) = &mut shape.positional {
            *length = None;
        }
        let hidden = FIRST_HIDDEN..shape.positional_operands().start;
        let is_own = |operand: usize| operand == RECEIVER || hidden.contains(&operand);
        let own = (0..args.len()).filter(|&operand| is_own(operand)).map(|operand| self.types.widened(args[operand]));
        let key = (callee, shape.clone(), own.collect());
        let mut pool = self.dynamic.pooled.remove(&key).unwrap_or_else(|| vec![Watched::default(); args.len()]);
        let mut pooled = args.to_vec();
        for (operand, watched) in pool.iter_mut().enumerate().filter(|(operand, _)| !is_own(*operand)) {
            let ty = self.types.widened(args[operand]);
            let woken = watched.grow(&mut self.types, ty);
            self.wake(woken);
            self.note_sharing(watched.ty);
            pooled[operand] = self.canonical(watched.read(at));
        }
        self.dynamic.pooled.insert(key, pool);
        Some((shape, pooled))
    }

    /// What the module's own table may hold under the name, or under any.
    fn candidates(&mut self, module: ModuleId, name: Option<Name>) -> Vec<Candidate> {
        let Some(name) = name else {
            let own = self.dynamic.methods.iter().filter(|((owner, _), _)| *owner == module);
            return own.flat_map(|(_, candidates)| candidates).copied().collect();
        };
        let under = |name| self.dynamic.methods.get(&(module, name)).into_iter().flatten().copied();
        let (mut found, computed): (Vec<_>, Vec<_>) = (under(Some(name)).collect(), under(None).collect());
        if !computed.is_empty() {
            let is_open = !found.is_empty() || self.may_be_computed(module, name);
            let is_declared = !self.declared_in(module, name).is_empty();
            found.extend(computed.into_iter().filter(|candidate| match candidate {
                Candidate::Body(_) | Candidate::Copy(..) => is_open,
                Candidate::Changed => true,
                Candidate::Removed => is_declared,
            }));
        }
        found
    }

    fn may_be_computed(&mut self, module: ModuleId, name: Name) -> bool {
        let ancestors = [self.ancestors(module), self.ancestors(ModuleId::OBJECT)].concat();
        let is_builtin = |declared: &Declared| matches!(declared, Declared::Builtin(..));
        self.program.spelled.contains(&name)
            || !self.declared_in(module, name).iter().all(is_builtin)
            || !ancestors.iter().any(|ancestor| self.declared_in(ancestor.module, name).iter().any(is_builtin))
    }

    /// The module's own declarations of the name that can run.
    fn declared_in(&mut self, module: ModuleId, name: Name) -> Vec<Declared> {
        self.catalogue();
        let (index, catalogue) = (&self.program.index, self.dynamic.catalogue.as_ref().expect("written above"));
        let builtin = catalogue.builtin(module, &self.program.names[name]).map(|_| Declared::Builtin(module, name));
        let users = index[module].methods.get(&name).into_iter().flat_map(|slot| index.users_definitions(slot));
        builtin.into_iter().chain(users.map(Declared::Users)).collect()
    }

    /// Whether a call of the name, or of any name, needs the tables.
    pub fn is_dynamic(&mut self, class: ModuleId, name: Option<Name>) -> bool {
        if self.dynamic.is_unused() {
            return false;
        }
        let reach = self.reachable(class, true);
        reach.all.iter().any(|&module| !self.candidates(module, name).is_empty())
            || reach.mixed.iter().any(|&module| name.is_none_or(|name| !self.declared_in(module, name).is_empty()))
    }

    /// Adds what a lookup from the class may find. With `past_first`, what a method that it finds may hide too.
    fn gather(&mut self, class: ModuleId, name: Option<Name>, mut past_first: bool, found: &mut Gathered) {
        let reach = self.reachable(class, true);
        let candidates: Set<Candidate> = reach.all.iter().flat_map(|&module| self.candidates(module, name)).collect();
        for candidate in candidates {
            match candidate {
                Candidate::Body(closure) => _ = found.closures.insert(closure),
                Candidate::Copy(source, name) => self.gather_copied(source, name, found),
                Candidate::Changed => {}
                Candidate::Removed => past_first = true,
            }
        }
        for name in name.map_or_else(|| self.reachable_names(&reach.all), |name| Set::from_iter([name])) {
            reach.mixed.iter().for_each(|&module| found.declared.extend(self.declared_in(module, name)));
            for ancestor in self.ancestors(class).iter() {
                let declared = self.declared_in(ancestor.module, name);
                let hides =
                    ancestor.guards.is_empty() && !past_first && self.always_defines(ancestor.module, name, &declared);
                found.declared.extend(declared);
                if hides {
                    break;
                }
            }
        }
    }

    fn gather_copied(&mut self, source: ModuleId, name: Option<Name>, found: &mut Gathered) {
        if found.sources.insert((source, name)) {
            self.gather(source, name, false, found);
            if self.program.index[source].kind == ModuleKind::Module {
                self.gather(ModuleId::OBJECT, name, false, found);
            }
        }
    }

    fn always_defines(&self, module: ModuleId, name: Name, declared: &[Declared]) -> bool {
        let index = &self.program.index;
        let Some(slot) = index[module].methods.get(&name) else { return !declared.is_empty() };
        let passes_on =
            |&def: &DefId| matches!(index.definitions[def].body, MethodBody::Inherited | MethodBody::Removed);
        slot.settled.is_some() && !slot.all.iter().any(passes_on)
    }

    /// What a computed name can reach: the user's methods, and the built-in ones that the program spells.
    fn reachable_names(&self, modules: &Set<ModuleId>) -> Set<Name> {
        let index = &self.program.index;
        let slots = modules.iter().flat_map(|&module| &index[module].methods);
        let users = slots.filter(|(_, slot)| index.users_definitions(slot).next().is_some()).map(|(&name, _)| name);
        users.chain(self.program.spelled.iter().copied()).collect()
    }

    /// What runs a table's entry, which a lookup from any of `sources` gave.
    pub(super) fn entry_runner(&mut self, request: Request, sources: &[ModuleId]) -> CalleeId {
        let mut found = Gathered::default();
        sources.iter().for_each(|&source| self.gather(source, request.name, request.is_super, &mut found));
        let reach = self.reachable(request.class, true);
        let mut declared = Vec::new();
        for &each in &found.declared {
            let (catalogue, index) = (self.dynamic.catalogue.as_ref().expect("it has rows"), &self.program.index);
            let (owner, name, row, method) = match each {
                Declared::Users(def) => {
                    let definition = &index.definitions[def];
                    let is_function = matches!(definition.body, MethodBody::Function { .. });
                    let method = if is_function { Found::Definition(def, Visibility::Public) } else { Found::Nothing };
                    (definition.owner, definition.name, catalogue.definitions[def], method)
                }
                Declared::Builtin(module, name) => {
                    let row = catalogue.builtin(module, &self.program.names[name]).expect("it was found there");
                    (module, name, row, self.builtin_of(module, name))
                }
            };
            let fits = self.program.index[owner].kind == ModuleKind::Module || reach.all.contains(&owner);
            let is_wanted =
                matches!(method, Found::Definition(..)) || method != Found::Nothing && request.name.is_some();
            if fits && is_wanted {
                let search =
                    Search { class: request.class, name, after: None, style: Style::Private, has_caller: false };
                declared.push((row, self.callee_for(&method, search)));
            }
        }
        let closures = found.closures.into_iter().collect::<Vec<_>>();
        let closures = (!closures.is_empty()).then(|| self.callees.intern(Callee::Only(closures)));
        let has_aliases = !found.sources.is_empty();
        self.callees.intern(Callee::Entry(Bodies { declared, closures, name: request.name, has_aliases }))
    }

    pub fn dynamic_call(&mut self, request: Request) -> CalleeId {
        let Request { class, name, style, is_super } = request;
        let run = self.entry_runner(request, &[class]);
        let found = if name.is_some() || is_super { run } else { self.callees.intern(Callee::WithoutName(run)) };
        let absent = match style {
            _ if is_super => Missing::Super,
            Style::Variable => Missing::Variable,
            _ => Missing::Method,
        };
        let [absent, private, protected] =
            [absent, Missing::Private, Missing::Protected].map(|reason| self.missing(class, name, reason));
        let hidden = (style == Style::Public).then_some([private, protected]);
        self.callees.intern(Callee::Lookup { name, is_super, found, absent, hidden })
    }

    /// Whether the call would find a method.
    pub fn dynamic_test(&mut self, request: Request) -> CalleeId {
        let [found, absent] = [true, false].map(|answer| self.callees.value(Literal::bool(answer)));
        let hidden = (request.style == Style::Public).then_some([absent; 2]);
        self.callees.intern(Callee::Lookup { name: request.name, is_super: request.is_super, found, absent, hidden })
    }
}
