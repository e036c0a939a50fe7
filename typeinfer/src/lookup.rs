//! Method and constant lookup. Where a definition is guarded, the result tests the guard.

use crate::callee::{Callee, Guard, Missing, definition_number};
use crate::engine::{Engine, Reader};
use ir::call::{CalleeId, ConstantPath, Style};
use ir::index::{Ancestor, DefId, MethodBody, Visibility};
use ir::{GlobalId, Literal, Member, ModuleId, Name};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// Where CRuby's class has its own method of one of these names, Object's is no substitute.
const NOT_INHERITED: &[&str] = &["to_s", "inspect", "==", "===", "eql?", "hash", "<=>", "initialize"];

#[derive(Clone, PartialEq)]
pub enum Found {
    Nothing,
    Definition(DefId, Visibility),
    /// CRuby has it in this module and we do not.
    Lacking(ModuleId, Visibility),
    If(Guard, Rc<Found>, Rc<Found>),
}

impl Found {
    fn guarded(guard: Guard, then: Found, otherwise: Found) -> Found {
        if then == otherwise { then } else { Found::If(guard, Rc::new(then), Rc::new(otherwise)) }
    }

    fn map(&self, change: &impl Fn(&Found) -> Found) -> Found {
        match self {
            Found::If(guard, then, otherwise) => Found::guarded(*guard, then.map(change), otherwise.map(change)),
            leaf => change(leaf),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Search {
    pub class: ModuleId,
    pub name: Name,
    /// For `super`: start after this module.
    pub after: Option<ModuleId>,
    pub style: Style,
    /// Whether the call says who makes it.
    pub has_caller: bool,
}

#[derive(Default)]
pub struct Lookups {
    ancestors: FxHashMap<ModuleId, Rc<[Ancestor]>>,
    by_name: FxHashMap<Name, Resolved>,
}

#[derive(Default)]
struct Resolved {
    callees: FxHashMap<Search, CalleeId>,
    /// What gives whether there is such a method.
    tests: FxHashMap<Search, CalleeId>,
    /// To tell when another definition of the name turns out to run.
    readers: Vec<Reader>,
}

impl Engine {
    pub fn ancestors(&mut self, class: ModuleId) -> Rc<[Ancestor]> {
        self.lookups.ancestors.entry(class).or_insert_with(|| self.program.index.ancestors(class).into()).clone()
    }

    /// The ways in which a member can be an instance of a module: for each, the guards that must hold.
    pub fn membership(&mut self, member: Member, module: ModuleId) -> SmallVec<SmallVec<GlobalId, 2>, 1> {
        let ancestors = self.ancestors(self.class_of(member));
        ancestors.iter().filter(|ancestor| ancestor.module == module).map(|ancestor| ancestor.guards.clone()).collect()
    }

    /// The name under which the table of CRuby's names lists a module.
    pub fn cruby_name(&self, module: ModuleId) -> Option<String> {
        let attached = self.program.index.attached(module);
        let data = &self.program.index[attached];
        data.from_prelude.then(|| match data.name.as_str() {
            "Internal::Environment" if attached == module => "#ENV".into(),
            "Internal::ArgumentFiles" if attached == module => "ARGF.class".into(),
            name => format!("{}{name}", if attached == module { "" } else { "#" }),
        })
    }

    pub fn watch_name(&mut self, at: Reader, name: Name) {
        let readers = &mut self.lookups.by_name.entry(name).or_default().readers;
        if readers.last() != Some(&at) {
            readers.push(at);
        }
    }

    /// Has the lookups of these names, or else of all, made again.
    pub fn forget_lookups(&mut self, names: Option<Vec<Name>>) {
        for name in names.unwrap_or_else(|| self.lookups.by_name.keys().copied().collect()) {
            let stale = self.lookups.by_name.remove(&name).unwrap_or_default();
            self.wake(stale.readers);
        }
    }

    /// Whether the call takes the prelude's method, if there is one.
    fn binds_early(&self, search: Search) -> bool {
        let is_arithmetic = matches!(search.class, ModuleId::INTEGER | ModuleId::FLOAT)
            && !self.program.names[search.name].starts_with(char::is_alphabetic);
        search.style == Style::Prelude && (is_arithmetic || !self.program.dispatched.contains(&search.name))
    }

    pub fn find(&mut self, search: Search) -> Found {
        let ancestors = self.ancestors(search.class);
        let start = search.after.map_or(0, |after| {
            ancestors.iter().position(|each| each.module == after).map_or(ancestors.len(), |at| at + 1)
        });
        let ancestors = &ancestors[start..];
        if self.binds_early(search)
            && let Some(def) = self.builtin(ancestors, search.name)
        {
            return Found::Definition(def, Visibility::Public);
        }
        let mut found = Found::Nothing;
        for ancestor in ancestors.iter().rev() {
            let here = self.find_in(ancestor.module, search, &found);
            found = ancestor
                .guards
                .iter()
                .fold(here, |then, &flag| Found::guarded(Guard::IsTruthy(flag), then, found.clone()));
        }
        found
    }

    /// The prelude's own method, whatever the user has defined.
    fn builtin(&self, ancestors: &[Ancestor], name: Name) -> Option<DefId> {
        let index = &self.program.index;
        let own = ancestors
            .iter()
            .filter_map(|ancestor| index[ancestor.module].methods.get(&name))
            .flat_map(|slot| slot.all.iter().rev());
        let mut own = own
            .copied()
            .filter(|&def| index.definitions[def].from_prelude && index.definitions[def].body != MethodBody::Inherited);
        own.next().filter(|&def| matches!(index.definitions[def].body, MethodBody::Function { .. }))
    }

    /// What does the work of the built-in method that a module has.
    pub fn builtin_of(&mut self, module: ModuleId, name: Name) -> Found {
        let ancestors = [self.ancestors(module), self.ancestors(ModuleId::OBJECT)].concat();
        let Some(def) = self.builtin(&ancestors, name) else {
            return self.unless_lacking(module, &self.program.names[name], &Found::Nothing);
        };
        let definition = &self.program.index.definitions[def];
        let found = Found::Definition(def, definition.visibility);
        if definition.owner == module { found } else { self.unless_lacking(module, &self.program.names[name], &found) }
    }

    fn find_in(&self, module: ModuleId, search: Search, inherited: &Found) -> Found {
        let (index, written) = (&self.program.index, &self.program.names[search.name]);
        let outcome = |def: DefId| {
            let definition = &index.definitions[def];
            match definition.body {
                _ if definition.from_prelude && search.style != Style::Prelude && ir::names::is_helper(written) => {
                    inherited.clone()
                }
                MethodBody::Function { .. } => Found::Definition(def, definition.visibility),
                MethodBody::Inherited => inherited.map(&|found| match *found {
                    Found::Definition(def, _) => Found::Definition(def, definition.visibility),
                    ref other => other.clone(),
                }),
                MethodBody::Removed => inherited.clone(),
                MethodBody::Undefined => Found::Nothing,
            }
        };
        let slot = index[module].methods.get(&search.name);
        let settled =
            slot.and_then(|slot| slot.settled).map_or_else(|| self.unless_lacking(module, written, inherited), outcome);
        let guarded = slot
            .into_iter()
            .flat_map(|slot| slot.guarded.iter().map(|&def| (Guard::InForce(slot.guard.expect("guarded"), def), def)));
        guarded.fold(settled, |otherwise, (guard, def)| Found::guarded(guard, outcome(def), otherwise))
    }

    /// What a module without the method gives: the inherited one, if that does what CRuby's own would.
    fn unless_lacking(&self, module: ModuleId, name: &str, inherited: &Found) -> Found {
        let Some(is_public) = self.cruby_name(module).and_then(|module| ir::cruby::method_is_public(&module, name))
        else {
            return inherited.clone();
        };
        inherited.map(&|found| {
            let will_do = matches!(*found, Found::Definition(def, visibility) if {
                let definition = &self.program.index.definitions[def];
                let is_objects = matches!(definition.owner, ModuleId::KERNEL | ModuleId::BASIC_OBJECT);
                definition.from_prelude && (!is_objects || visibility == Visibility::Public && !NOT_INHERITED.contains(&name))
            });
            if will_do { found.clone() } else { Found::Lacking(module, if is_public { Visibility::Public } else { Visibility::Private }) }
        })
    }

    pub fn resolve_helper(&mut self, receiver: Member, name: Name) -> CalleeId {
        self.resolve(Search {
            class: self.class_of(receiver),
            name,
            after: None,
            style: Style::Prelude,
            has_caller: false,
        })
    }

    pub fn resolve(&mut self, search: Search) -> CalleeId {
        if let Some(&known) = self.lookups.by_name.get(&search.name).and_then(|resolved| resolved.callees.get(&search))
        {
            return known;
        }
        let found = self.find(search);
        let is_builtin = matches!(found, Found::Definition(def, _) if self.program.index.definitions[def].from_prelude);
        let is_bound =
            self.binds_early(search) && (is_builtin || ir::names::is_helper(&self.program.names[search.name]));
        let callee = if !is_bound && self.is_dynamic(search.class, Some(search.name)) {
            self.dynamic_call(search.into())
        } else {
            self.map_found(&found, &mut |engine, leaf| engine.callee_for(leaf, search))
        };
        self.lookups.by_name.entry(search.name).or_default().callees.insert(search, callee);
        callee
    }

    /// Whether the search finds a method that the call may see.
    pub fn exists(&mut self, search: Search) -> CalleeId {
        if let Some(&known) = self.lookups.by_name.get(&search.name).and_then(|resolved| resolved.tests.get(&search)) {
            return known;
        }
        let test = if self.is_dynamic(search.class, Some(search.name)) {
            self.dynamic_test(search.into())
        } else {
            let found = self.find(search);
            self.map_found(&found, &mut |engine, leaf| {
                let is_visible = matches!(*leaf, Found::Definition(_, visibility) | Found::Lacking(_, visibility)
                    if visibility == Visibility::Public || search.style != Style::Public);
                engine.callees.value(Literal::bool(is_visible))
            })
        };
        self.lookups.by_name.entry(search.name).or_default().tests.insert(search, test);
        test
    }

    fn map_found(&mut self, found: &Found, leaf: &mut impl FnMut(&mut Engine, &Found) -> CalleeId) -> CalleeId {
        let Found::If(guard, then, otherwise) = found else { return leaf(self, found) };
        let (then, otherwise) = (self.map_found(then, leaf), self.map_found(otherwise, leaf));
        self.callees.guarded(*guard, then, otherwise)
    }

    pub fn callee_for(&mut self, found: &Found, search: Search) -> CalleeId {
        let written = self.program.names[search.name].to_owned();
        let (callee, owner, visibility) = match *found {
            Found::Definition(def, visibility) => {
                let definition = &self.program.index.definitions[def];
                let MethodBody::Function { func, home, name } = definition.body else {
                    unreachable!("lookup gives functions")
                };
                let owner = definition.owner;
                self.complete(func);
                let code = Callee::Code(func, Some((home, name)));
                let asks = self.program.code[func].signature.hidden.contains(&ir::call::Hidden::CalledName);
                (if asks { Callee::Named(search.name, self.callees.intern(code)) } else { code }, owner, visibility)
            }
            Found::Lacking(module, visibility) => {
                let attached = self.program.index.attached(module);
                let label = format!(
                    "`{}{}{written}`",
                    self.program.index[attached].name,
                    if attached == module { '#' } else { '.' }
                );
                (Callee::Lacking(label), module, visibility)
            }
            _ if search.style == Style::Prelude && ir::names::is_helper(&written) => {
                let class = self.program.index.display_name(search.class);
                return self
                    .callees
                    .intern(Callee::Lacking(format!("this use of a {class} (the prelude's `{written}`)")));
            }
            _ if search.after.is_some() => return self.missing(search.class, Some(search.name), Missing::Super),
            _ => {
                return self.missing(
                    search.class,
                    Some(search.name),
                    if search.style == Style::Variable { Missing::Variable } else { Missing::Method },
                );
            }
        };
        let callee = self.callees.intern(callee);
        match visibility {
            Visibility::Private if search.style == Style::Public => {
                self.missing(search.class, Some(search.name), Missing::Private)
            }
            Visibility::Protected if search.style == Style::Public => {
                let refused = self.missing(search.class, Some(search.name), Missing::Protected);
                if search.has_caller { self.callees.guarded(Guard::CallerIs(owner), callee, refused) } else { refused }
            }
            _ => callee,
        }
    }

    pub fn missing(&mut self, class: ModuleId, name: Option<Name>, reason: Missing) -> CalleeId {
        let handler = self.program.names.intern("method_missing");
        let (ancestors, index) = (self.ancestors(class), &self.program.index);
        let mut owners = ancestors.iter().map(|each| each.module).filter(|&owner| owner != ModuleId::BASIC_OBJECT);
        let is_declared = owners.any(|owner| index[owner].methods.contains_key(&handler));
        let has_handler = (is_declared || self.user_defines(class, handler)) && name != Some(handler);
        self.callees.intern(Callee::Missing { name, reason, has_handler })
    }

    /// Whether the user's code has a definition of the name anywhere among the class's ancestors.
    pub fn user_defines(&mut self, class: ModuleId, name: Name) -> bool {
        let (ancestors, index) = (self.ancestors(class), &self.program.index);
        let mut slots = ancestors.iter().filter_map(|ancestor| index[ancestor.module].methods.get(&name));
        slots.any(|slot| index.users_definitions(slot).next().is_some()) || self.is_dynamic(class, Some(name))
    }

    /// Whether `===` on a module, `nil`, `true` or `false` is the one that inference knows the meaning of.
    pub fn has_builtin_case_equality(&mut self, at: Reader, pattern: Member) -> bool {
        let name = self.program.names.intern("===");
        self.watch_name(at, name);
        let callee = self.resolve(Search {
            class: self.class_of(pattern),
            name,
            after: None,
            style: Style::Private,
            has_caller: false,
        });
        matches!(self.callees[callee], Callee::Code(func, Some((home, _)))
            if self.program.code[func].from_prelude && self.program.index.attached(home) == home)
    }

    /// Notes that a definition can run, and gives what puts it in force.
    pub fn install(&mut self, def: DefId) -> CalleeId {
        let definition = &self.program.index.definitions[def];
        let (owner, name) = (definition.owner, definition.name);
        let slot = &mut self.program.index.modules[owner].methods[&name];
        let Some(guard) = slot.guard else { return self.callees.value(Literal::NIL) };
        // Anything up to the settled definition runs before the first lookup.
        let is_superseded = Some(def) <= slot.settled && !self.program.index.definitions[def].conditional;
        if !is_superseded && !slot.guarded.contains(&def) {
            slot.guarded.push(def);
            self.reconsider(vec![Some(name)]);
        }
        self.callees.intern(Callee::SetGlobal(guard, if is_superseded { Literal::NIL } else { definition_number(def) }))
    }

    pub fn resolve_constant(&mut self, at: Reader, receiver: Member, path: &ConstantPath) -> CalleeId {
        let helper = |engine: &mut Engine, name: &str| {
            let callee = Callee::Helper(engine.program.names.intern(name), vec![Literal::symbol(path.name)]);
            engine.callees.intern(if path.only_test { Callee::Value(Literal::bool(false)) } else { callee })
        };
        let Some(scope) = self.module_of(receiver) else { return helper(self, "__not_a_module") };
        if let Some(callee) = self.dynamic_constant(at, scope, path) {
            return callee;
        }
        let owners = self.program.index.constant_owners(path.nesting.as_deref(), scope, path.from_prelude);
        let mut found = None;
        let mut guarded = Vec::new();
        for owner in owners {
            let constant = self.program.index[owner.module].constants.get(&path.name).copied();
            let constant =
                constant.filter(|constant| constant.from_prelude || !path.from_prelude || path.nesting.is_none());
            let Some(constant) = constant else {
                let module = &self.program.index[owner.module];
                let written = &self.program.names[path.name];
                if module.from_prelude && ir::cruby::has_constant(&module.name, written) {
                    let scope =
                        if owner.module == ModuleId::OBJECT { String::new() } else { format!("{}::", module.name) };
                    let lacking = Callee::Lacking(format!("`{scope}{written}`"));
                    found = Some(self.callees.intern(if path.only_test {
                        Callee::Value(Literal::bool(true))
                    } else {
                        lacking
                    }));
                    break;
                }
                continue;
            };
            let value = match constant.module {
                _ if constant.private && path.nesting.is_none() && !path.from_prelude => {
                    let args = vec![Literal::symbol(path.name), Literal::module(owner.module)];
                    let hidden = Callee::Helper(self.program.names.intern("__private_constant"), args);
                    self.callees.intern(if path.only_test { Callee::Value(Literal::bool(false)) } else { hidden })
                }
                _ if path.only_test => self.callees.value(Literal::bool(true)),
                Some(module) => self.callees.value(Literal::module(module)),
                None => self.constant_value(constant),
            };
            let flags: Vec<GlobalId> =
                owner.guards.iter().copied().chain(constant.guard.filter(|_| constant.initialiser.is_none())).collect();
            if flags.is_empty() {
                found = Some(value);
                break;
            }
            guarded.push((flags, value));
        }
        let last = found.unwrap_or_else(|| helper(self, "__missing_constant"));
        guarded
            .into_iter()
            .rev()
            .fold(last, |otherwise, (flags, value)| self.callees.when_all(&flags, value, otherwise))
    }

    pub fn constant_value(&mut self, constant: ir::index::Constant) -> CalleeId {
        let read = self.callees.intern(Callee::Global(constant.global));
        let (Some(initialiser), Some(guard)) = (constant.initialiser, constant.guard) else { return read };
        let mut insts = self.program.code[initialiser].func.insts();
        if let (Some(ir::Op::Const(literal @ Literal::Single(_))), None) =
            (insts.next().map(|inst| &inst.op), insts.next())
        {
            return self.callees.value(literal.clone());
        }
        let compute = self.callees.intern(Callee::Initialise { initialiser, global: constant.global, guard });
        self.callees.guarded(Guard::IsTruthy(guard), read, compute)
    }
}
