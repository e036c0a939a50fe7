//! Constants that are looked up in the run-time tables, and the values that they may have.
//!
//! A value that is assigned under a computed name may answer to any name but that of a declared constant which
//! the program never spells. The prelude refuses such a name.

use super::{Set, Sort};
use crate::callee::Callee;
use crate::engine::{Engine, Reader};
use ir::call::{CalleeId, ConstantPath};
use ir::index::Role;
use ir::{Literal, ModuleId, Name};

impl Engine {
    /// Without a sort, the constant may be removed or hidden.
    pub(super) fn add_constant(&mut self, module: ModuleId, name: Option<Name>, sort: Option<Sort>) {
        if self.dynamic.constants.entry((module, name)).or_default().insert(sort) {
            self.reconsider(vec![name]);
        }
    }

    fn assigned(&self, owners: &Set<ModuleId>, name: Option<Name>) -> Set<Option<Sort>> {
        let is_reserved = |name: Name| {
            let is_declared = self.program.index.modules.values().any(|module| module.constants.contains_key(&name));
            !self.program.spelled.contains(&name)
                && (is_declared || ir::cruby::has_constant("Object", &self.program.names[name]))
        };
        let applies = |(owner, under): &(ModuleId, Option<Name>)| {
            owners.contains(owner) && name.is_none_or(|name| under.map_or_else(|| !is_reserved(name), |it| it == name))
        };
        self.dynamic.constants.iter().filter(|(key, _)| applies(key)).flat_map(|(_, sorts)| sorts).copied().collect()
    }

    /// The modules that one in a nesting can be.
    fn opened(&mut self, at: Reader, module: ModuleId) -> Vec<ModuleId> {
        let Role::Opened { holder, .. } = self.program.index[module].role else { return vec![module] };
        let held = self.globals[holder].read(at);
        self.types[held].iter().filter_map(|&member| self.module_of(member)).collect()
    }

    /// The modules whose constants are visible from one, and those of them that the index does not know of.
    fn constant_reach(&mut self, module: ModuleId, all: &mut Set<ModuleId>, undeclared: &mut Set<ModuleId>) {
        let index = &self.program.index;
        let singleton_of = index[module].superclass.filter(|_| index[module].role == Role::Singletons);
        for start in [module, index.attached(singleton_of.unwrap_or(module)), ModuleId::OBJECT] {
            let reach = self.reachable(start, false);
            all.extend(&reach.all);
            undeclared.extend(&reach.mixed);
        }
    }

    /// What reads the constant from the tables, unless the index has the answer.
    pub fn dynamic_constant(&mut self, at: Reader, scope: ModuleId, path: &ConstantPath) -> Option<CalleeId> {
        if path.from_prelude {
            return None;
        }
        self.watch_name(at, path.name);
        let nesting = path.nesting.as_deref().unwrap_or_default();
        let is_opened = |module: ModuleId| matches!(self.program.index[module].role, Role::Opened { .. });
        if self.dynamic.is_unused() && !nesting.iter().any(|&module| is_opened(module)) {
            return None;
        }
        let (mut owners, mut undeclared) = (Set::default(), Set::default());
        for module in self.opened(at, scope) {
            self.constant_reach(module, &mut owners, &mut undeclared);
        }
        let declared = self.program.index.constant_owners(path.nesting.as_deref(), scope, false);
        nesting.iter().for_each(|&module| owners.extend(self.opened(at, module)));
        let has_it = |&module: &ModuleId| self.declares_constant(module, path.name);
        if nesting.iter().any(|&module| matches!(self.program.index[module].role, Role::Opened { .. })) {
            undeclared.extend(owners.iter().filter(|&&owner| declared.iter().all(|it| it.module != owner)));
        }
        let is_opened = matches!(self.program.index[scope].role, Role::Opened { .. });
        let is_declared = self.assigned(&owners, Some(path.name)).is_empty()
            && !undeclared.iter().any(has_it)
            && (!is_opened || declared.iter().any(|owner| has_it(&owner.module)));
        if is_declared {
            return None;
        }
        let value = (!path.only_test).then(|| self.constant_reader(&owners, Some(path.name)));
        let holder = |&module: &ModuleId| match self.program.index[module].role {
            Role::Opened { holder, .. } => Err(holder),
            _ => Ok(module),
        };
        let nesting = path.nesting.as_ref().map(|nesting| nesting.iter().map(holder).collect());
        Some(self.callees.intern(Callee::Constant { name: path.name, nesting, value }))
    }

    fn declares_constant(&self, module: ModuleId, name: Name) -> bool {
        let module = &self.program.index[module];
        module.constants.contains_key(&name)
            || module.from_prelude && ir::cruby::has_constant(&module.name, &self.program.names[name])
    }

    /// What gives the value of an entry that was found from one of the modules.
    pub(super) fn constant_reader_from(&mut self, modules: &[ModuleId], name: Option<Name>) -> CalleeId {
        let mut owners = Set::default();
        modules.iter().for_each(|&module| self.constant_reach(module, &mut owners, &mut Set::default()));
        self.constant_reader(&owners, name)
    }

    /// A computed name can reach the user's constants, and the built-in ones that the program spells.
    fn constant_reader(&mut self, owners: &Set<ModuleId>, name: Option<Name>) -> CalleeId {
        let mut declared = Vec::new();
        for &owner in owners {
            let constants = self.program.index[owner].constants.iter();
            let wanted = constants.filter(|&(each, constant)| {
                name.map_or(!constant.from_prelude || self.program.spelled.contains(each), |name| name == *each)
            });
            for (name, constant) in wanted.map(|(&name, &constant)| (name, constant)).collect::<Vec<_>>() {
                let written = self.program.names[name].to_owned();
                let row = self.catalogue().constant(owner, &written);
                let value = match constant.module {
                    Some(module) => self.callees.value(Literal::module(module)),
                    None => self.constant_value(constant),
                };
                declared.extend(row.map(|row| (row, value)));
            }
        }
        let sorts: Vec<Sort> = self.assigned(owners, name).into_iter().flatten().collect();
        let assigned = (!sorts.is_empty()).then(|| self.callees.intern(Callee::Only(sorts)));
        self.callees.intern(Callee::ConstantValue { declared, assigned })
    }
}
