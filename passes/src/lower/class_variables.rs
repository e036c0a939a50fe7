//! Class variables. Each is a global, unless only a run can tell which class has it: then all of them are kept
//! in the prelude's run-time tables.

use super::Lowerer;
use indexmap::IndexMap;
use ir::index::{Ancestor, Role};
use ir::program::Global;
use ir::{GlobalId, Literal, Member, ModuleId, Name, Op, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
struct ClassVariable {
    value: GlobalId,
    is_set: GlobalId,
    /// For the first assignment in the source: its rank among all, and whether it is sure to run there and then.
    assigned: Option<(usize, bool)>,
}

#[derive(Default)]
pub struct ClassVariables {
    /// By the class that the variable is written in.
    all: IndexMap<(ModuleId, Name), ClassVariable>,
    assignments: usize,
    /// Never assigned; it starts as `true` if the tables are used.
    in_tables: Option<GlobalId>,
}

impl Lowerer<'_> {
    fn class_variables_in_tables(&mut self) -> GlobalId {
        *self.class_variables.in_tables.get_or_insert_with(|| self.program.hidden_global(Some(Member::False)))
    }

    pub(super) fn reflect_class_variables(&mut self) {
        let flag = self.class_variables_in_tables();
        self.program.globals[flag].initial = Some(Member::True);
    }

    /// Calls the helper, with the variable's name and any value, or else lowers what `direct` does with the globals.
    fn class_variable(
        &mut self,
        (written, helper): (&str, &str),
        assigned: Option<Value>,
        direct: impl FnOnce(&mut Self, ModuleId, ClassVariable) -> Value,
    ) -> Value {
        let index = &self.program.index;
        let is_singleton = |module: ModuleId| {
            index.attached(module) != module || matches!(index[module].role, Role::Opened { is_singleton: true, .. })
        };
        let Some(owner) = self.frame.scope.nesting.iter().copied().find(|&module| !is_singleton(module)) else {
            if helper == "__class_variable?" {
                self.reflect_class_variables();
                let args = [self.module_value(ModuleId::OBJECT), self.symbol_value(written)];
                return self.helper(args[0], helper, &args[1..]);
            }
            return self.kernel_helper("__class_variable_at_top_level", &[]);
        };
        if self.is_opened(owner) {
            self.reflect_class_variables();
        }
        let (name, variables) = (self.name(written), &mut self.class_variables);
        let variable = variables.all.entry((owner, name)).or_insert_with(|| {
            let name = format!("{}::{written}", self.program.index[owner].name);
            let value = self.program.globals.push(Global { name, initial: None });
            ClassVariable { value, is_set: self.program.hidden_global(Some(Member::False)), assigned: None }
        });
        variables.assignments += 1;
        variable.assigned = variable.assigned.or(assigned.map(|_| (variables.assignments, self.direct)));
        let (variable, in_tables) = (*variable, self.class_variables_in_tables());
        let in_tables = self.b.get_global(in_tables);
        let from_tables = |this: &mut Self| {
            let args: Vec<Value> = [this.symbol_value(written)].into_iter().chain(assigned).collect();
            let owner = this.nesting_value(owner);
            this.helper(owner, helper, &args)
        };
        self.choose(in_tables, from_tables, |this| direct(this, owner, variable))
    }

    pub(super) fn class_variable_exists(&mut self, name: &str) -> Value {
        self.class_variable((name, "__class_variable?"), None, |this, _, variable| this.b.get_global(variable.is_set))
    }

    pub(super) fn read_class_variable(&mut self, name: &str) -> Value {
        self.class_variable((name, "__class_variable"), None, |this, owner, variable| {
            let exists = this.b.get_global(variable.is_set);
            let missing = |this: &mut Self| {
                let (owner, name) = (this.module_value(owner), this.symbol_value(name));
                this.helper(owner, "__missing_class_variable", &[name])
            };
            this.choose(exists, |this| this.b.get_global(variable.value), missing)
        })
    }

    pub(super) fn write_class_variable(&mut self, name: &str, value: Value) {
        self.class_variable((name, "__set_class_variable"), Some(value), |this, owner, variable| {
            let owner = this.module_value(owner);
            this.helper(owner, "__check_frozen", &[]);
            this.b.emit(Op::GlobalSet(variable.value), &[value]);
            this.b.set_global(variable.is_set, Literal::bool(true));
            value
        });
    }

    /// Makes each class variable the one of the highest ancestor that assigns it, if that is sure to come first.
    pub(super) fn share_class_variables(&mut self) {
        let (all, mut shared, mut is_certain) = (&self.class_variables.all, FxHashMap::default(), true);
        for (&(owner, name), own) in all {
            let inherited = |ancestor: &Ancestor| {
                all.get(&(ancestor.module, name)).filter(|it| it.assigned.is_some()).map(|it| (it, ancestor.clone()))
            };
            let Some((highest, ancestor)) = self.program.index.ancestors(owner).iter().rev().find_map(inherited) else {
                is_certain &= !all.iter().any(|(&(_, other), it)| other == name && it.assigned.is_some());
                continue;
            };
            let comes_first = |(rank, _)| highest.assigned.is_some_and(|(first, is_sure)| is_sure && first < rank);
            is_certain &=
                ancestor.guards.is_empty() && (ancestor.module == owner || own.assigned.is_none_or(comes_first));
            shared.extend([(own.value, highest.value), (own.is_set, highest.is_set)]);
        }
        if !is_certain {
            return self.reflect_class_variables();
        }
        let users = self.program.code.values_mut().filter(|code| !code.from_prelude);
        for inst in users.flat_map(|code| code.func.insts_mut()) {
            if let Op::GlobalGet(global) | Op::GlobalSet(global) = &mut inst.op {
                *global = shared.get(global).copied().unwrap_or(*global);
            }
        }
    }
}
