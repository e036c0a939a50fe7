//! The index of classes, modules, methods and constants, with every redefinition.
//!
//! Definitions take effect when they run. One that is in force before anything can look for it is
//! *settled*, and costs nothing. Any other has a *guard*: a global that says whether it has run.

use crate::{FuncId, GlobalId, Name, Site};
use cranelift_entity::PrimaryMap;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

crate::ids! {
    ModuleId "m";
    DefId "def";
}

pub type NameMap<T> = IndexMap<Name, T, FxBuildHasher>;

#[derive(Default)]
pub struct Index {
    pub modules: PrimaryMap<ModuleId, Module>,
    pub definitions: PrimaryMap<DefId, Definition>,
}

pub struct Module {
    /// The full name; empty if it has none.
    pub name: String,
    /// Truthy once it has that name, if code can see it before then.
    pub name_guard: Option<GlobalId>,
    pub kind: ModuleKind,
    pub superclass: Option<ModuleId>,
    /// Absent only for singleton classes.
    pub singleton: Option<ModuleId>,
    /// In the order that they were mixed in.
    pub mixins: Vec<Mixin>,
    pub methods: NameMap<MethodSlot>,
    pub constants: NameMap<Constant>,
    pub from_prelude: bool,
    /// Its instance variables are typed for each allocation site.
    pub is_container: bool,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Declared,
    /// It stands for the classes or modules that one place makes at run time.
    Family,
    /// It stands for the singleton classes of its superclass's instances.
    Singletons,
    /// It stands, in a nesting, for the computed module that a `class`, `module` or `class <<` statement opens.
    Opened {
        /// Holds that module, or `false` if it has not always been the same one.
        holder: GlobalId,
        is_singleton: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ModuleKind {
    Class,
    Module,
    SingletonOf(ModuleId),
    /// Not a module, but like one it is a single object with a singleton class.
    MainObject,
}

#[derive(Clone, Copy)]
pub struct Mixin {
    pub module: ModuleId,
    pub prepended: bool,
    pub from_prelude: bool,
    /// Truthy once mixed in.
    pub guard: Option<GlobalId>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Ancestor {
    pub module: ModuleId,
    /// It is an ancestor once all of these are truthy.
    pub guards: SmallVec<GlobalId, 2>,
}

#[derive(Default)]
pub struct MethodSlot {
    /// Every definition, in source order.
    pub all: Vec<DefId>,
    /// The one in force until a guarded one runs.
    pub settled: Option<DefId>,
    /// The guarded definitions that can run. Inference finds them.
    pub guarded: Vec<DefId>,
    /// Holds the number of the guarded definition that ran last.
    pub guard: Option<GlobalId>,
}

#[derive(Clone)]
pub struct Definition {
    pub owner: ModuleId,
    pub name: Name,
    pub body: MethodBody,
    pub visibility: Visibility,
    pub from_prelude: bool,
    /// It may run at any time, or never.
    pub conditional: bool,
    pub site: Site,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MethodBody {
    /// A function, with the module and name from which its `super` continues; an alias keeps the original's.
    Function { func: FuncId, home: ModuleId, name: Name },
    /// Whatever an ancestor has, under another visibility.
    Inherited,
    /// `remove_method`: lookup goes on.
    Removed,
    /// `undef`: lookup stops.
    Undefined,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Copy)]
pub struct Constant {
    pub global: GlobalId,
    /// Truthy once the constant is assigned; `None` if it is settled.
    pub guard: Option<GlobalId>,
    /// The module that it names, if that is known without running anything.
    pub module: Option<ModuleId>,
    /// Computes a prelude constant on first use.
    pub initialiser: Option<FuncId>,
    /// Where it is first assigned, as `file:line`.
    pub place: Option<Name>,
    pub private: bool,
    pub from_prelude: bool,
}

macro_rules! builtins {
    ($($constant:ident $name:literal $kind:ident $($superclass:ident)?;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Builtin { $($constant),* }

        // Each module is followed by its singleton class.
        impl ModuleId {
            $(pub const $constant: ModuleId = ModuleId(Builtin::$constant as u32 * 2);)*
        }

        const BUILTINS: &[(&str, ModuleKind, &[ModuleId])] =
            &[$(($name, ModuleKind::$kind, &[$(ModuleId::$superclass)?])),*];
    };
}

builtins! {
    BASIC_OBJECT "BasicObject" Class;
    OBJECT "Object" Class BASIC_OBJECT;
    MODULE "Module" Class OBJECT;
    CLASS "Class" Class MODULE;
    KERNEL "Kernel" Module;
    INTERNAL "Internal" Module;
    NIL "NilClass" Class OBJECT;
    TRUE "TrueClass" Class OBJECT;
    FALSE "FalseClass" Class OBJECT;
    NUMERIC "Numeric" Class OBJECT;
    INTEGER "Integer" Class NUMERIC;
    FLOAT "Float" Class NUMERIC;
    STRING "String" Class OBJECT;
    SYMBOL "Symbol" Class OBJECT;
    ARRAY "Array" Class OBJECT;
    HASH "Hash" Class OBJECT;
    RANGE "Range" Class OBJECT;
    PROC "Proc" Class OBJECT;
    STRUCT "Struct" Class OBJECT;
    DATA "Data" Class OBJECT;
    EXCEPTION "Exception" Class OBJECT;
    JUMP "Internal::Jump" Class BASIC_OBJECT;
    ANNEX "Internal::Annex" Class BASIC_OBJECT;
    MAIN "main" MainObject;
}

impl std::ops::Index<ModuleId> for Index {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.modules[id]
    }
}

impl Index {
    /// The modules that the compiler itself refers to, not yet bound to constants.
    pub fn with_builtins() -> Index {
        let mut index = Index::default();
        for &(name, kind, superclass) in BUILTINS {
            index.add_module(name.into(), kind, superclass.first().copied(), true);
        }
        index
    }

    pub fn add_module(
        &mut self,
        name: String,
        kind: ModuleKind,
        superclass: Option<ModuleId>,
        from_prelude: bool,
    ) -> ModuleId {
        let is_container = superclass.is_some_and(|parent| self[parent].is_container);
        let blank = |name, kind, superclass| Module {
            name,
            name_guard: None,
            kind,
            superclass,
            singleton: None,
            mixins: Vec::new(),
            methods: NameMap::default(),
            constants: NameMap::default(),
            from_prelude,
            is_container,
            role: Role::Declared,
        };
        let above_singleton = match kind {
            ModuleKind::Module => ModuleId::MODULE,
            ModuleKind::MainObject => ModuleId::OBJECT,
            _ => superclass.map_or(ModuleId::CLASS, |parent| self.singleton(parent)),
        };
        let id = self.modules.push(blank(name, kind, superclass));
        let singleton = self.modules.push(blank(String::new(), ModuleKind::SingletonOf(id), Some(above_singleton)));
        self.modules[id].singleton = Some(singleton);
        id
    }

    /// The class in which lookup starts for a call on the module itself.
    pub fn singleton(&self, module: ModuleId) -> ModuleId {
        self[module].singleton.unwrap_or(ModuleId(ModuleId::CLASS.0 + 1))
    }

    /// The module that a singleton class belongs to, or else the module itself.
    pub fn attached(&self, module: ModuleId) -> ModuleId {
        if let ModuleKind::SingletonOf(attached) = self[module].kind { attached } else { module }
    }

    /// The class and its superclasses.
    pub fn lineage(&self, class: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(class), |&class| self[class].superclass)
    }

    pub fn inherits(&self, class: ModuleId, ancestor: ModuleId) -> bool {
        self.lineage(class).any(|each| each == ancestor)
    }

    /// The method resolution order.
    pub fn ancestors(&self, module: ModuleId) -> Vec<Ancestor> {
        let inherited = self[module].superclass.map(|parent| self.ancestors(parent)).unwrap_or_default();
        let mut prepended = Vec::new();
        let mut included = Vec::new();
        for mixin in &self[module].mixins {
            let has = |list: &[Ancestor], wanted| list.iter().position(|a| a.module == wanted && a.guards.is_empty());
            let mut at = 0;
            for mut ancestor in self.ancestors(mixin.module) {
                let elsewhere = has(&inherited, ancestor.module).or(has(&prepended, ancestor.module));
                let list: &mut Vec<Ancestor> = if mixin.prepended { &mut prepended } else { &mut included };
                if let Some(present) = has(list, ancestor.module) {
                    at = at.max(present + 1);
                } else if mixin.prepended || elsewhere.is_none() {
                    ancestor.guards.extend(mixin.guard);
                    list.insert(at, ancestor);
                    at += 1;
                }
            }
        }
        [prepended, vec![Ancestor { module, guards: SmallVec::new() }], included, inherited].concat()
    }

    /// The user's definitions in the slot, but for the conditional ones that inference has not reached.
    pub fn users_definitions(&self, slot: &MethodSlot) -> impl Iterator<Item = DefId> {
        let can_run = |def: &DefId| !self.definitions[*def].conditional || slot.guarded.contains(def);
        slot.all.iter().copied().filter(|&def| !self.definitions[def].from_prelude).filter(can_run)
    }

    /// The latest definition in the source so far that a call would find, guarded or not.
    pub fn latest_definition(&self, module: ModuleId, name: Name) -> Option<DefId> {
        let latest = |ancestor: Ancestor| self[ancestor.module].methods.get(&name)?.all.last().copied();
        let passes_on =
            |def: &DefId| matches!(self.definitions[*def].body, MethodBody::Inherited | MethodBody::Removed);
        let found = self.ancestors(module).into_iter().filter_map(latest).find(|def| !passes_on(def))?;
        (self.definitions[found].body != MethodBody::Undefined).then_some(found)
    }

    /// The latest change to the visibility of an inherited method, if no definition so far hides it.
    pub fn latest_visibility_change(&self, module: ModuleId, name: Name) -> Option<&Definition> {
        let latest =
            |ancestor: Ancestor| Some(&self.definitions[*self[ancestor.module].methods.get(&name)?.all.last()?]);
        let nearest = self.ancestors(module).into_iter().filter_map(latest).find(|it| it.body != MethodBody::Removed);
        nearest.filter(|it| it.body == MethodBody::Inherited)
    }

    /// The modules in which a constant is looked for, in order.
    pub fn constant_owners(&self, nesting: Option<&[ModuleId]>, scope: ModuleId, from_prelude: bool) -> Vec<Ancestor> {
        let unguarded = |&module: &ModuleId| Ancestor { module, guards: SmallVec::new() };
        let Some(nesting) = nesting else {
            let mut owners = self.ancestors(scope);
            owners.retain(|owner| owner.module != ModuleId::OBJECT || scope == ModuleId::OBJECT);
            owners.extend((from_prelude && scope == ModuleId::OBJECT).then(|| unguarded(&ModuleId::INTERNAL)));
            return owners;
        };
        let innermost = nesting.first().copied().unwrap_or(ModuleId::OBJECT);
        let mut owners: Vec<Ancestor> = nesting.iter().map(unguarded).collect();
        owners.extend(self.ancestors(innermost));
        let attached = self.attached(innermost);
        if attached != innermost {
            owners.retain(|owner| nesting.contains(&owner.module) || !self.inherits(ModuleId::OBJECT, owner.module));
            owners.extend(self.ancestors(attached));
        }
        if self[attached].kind != ModuleKind::Class || from_prelude {
            owners.extend(self.ancestors(ModuleId::OBJECT));
        }
        if from_prelude {
            owners.push(unguarded(&ModuleId::INTERNAL));
        }
        owners
    }

    /// The name as `inspect` shows it, apart from the address of an anonymous module.
    pub fn display_name(&self, module: ModuleId) -> String {
        match self[module].kind {
            ModuleKind::SingletonOf(attached) => format!("#<Class:{}>", self.display_name(attached)),
            kind if self[module].name.is_empty() => format!("#<{kind:?}>"),
            _ => self[module].name.clone(),
        }
    }
}
