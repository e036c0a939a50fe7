//! What the prelude's run-time method tables ask of inference, and tell it. `docs/dynamic.md` has the model.

use crate::index::DefId;
use crate::{ModuleId, Name};

macro_rules! reflections {
    ($($(#[$doc:meta])* $variant:ident $name:literal;)*) => {
        /// A *family* is a module of the index that stands for those made at run time in one place. A module
        /// that the source declares is its own family.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Reflect { $($(#[$doc])* $variant),* }

        impl Reflect {
            pub fn named(name: &str) -> Option<Reflect> {
                match name {
                    $($name => Some(Reflect::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

reflections! {
    /// `(mod)`
    Family "family";
    /// `(object)`: the family in which lookup starts.
    ClassFamily "class_family";
    /// `(mod)`: its number in the catalogue, or `nil` if it is made at run time.
    Number "module_number";
    /// `(mod)`: the object of a singleton class, or `nil`.
    Attached "attached";
    /// `(object)`: the singleton class of a declared module, or `nil`.
    DeclaredSingleton "declared_singleton";
    /// `(any)`: the index, as text.
    Catalogue "catalogue";

    /// `(superclass)`: what to allocate for a new class.
    NewClass "new_class";
    /// `(class)`: what to allocate for a new module.
    NewModule "new_module";
    /// `(object)`: what to allocate for its singleton class.
    NewSingleton "new_singleton";

    /// `(family, behaviour)`: the module that has the behaviour, which is among the family's ancestors.
    Ancestor "ancestor";
    /// `(family, behaviour)`: the same, among its subclasses.
    Subclass "subclass";
    /// `(entry, family, name)`: the value of a constant that was found from the family.
    ConstantValue "constant_value";
    /// `(object, entry, family, name, args...)`: calls a method that was found from the family.
    Invoke "invoke";
    /// `(object, name)`: whether the name always finds the same method.
    IsFixed "fixed?";
    /// `(object, mod)`
    IsInstance "instance_at_run_time?";

    /// `(mod, name, body)`
    MayDefine "may_define";
    /// `(mod, name, family, its name)`
    MayCopy "may_copy";
    /// `(mod, name)`: its visibility, or by `undef`.
    MayChange "may_change";
    /// `(mod, name)`
    MayRemove "may_remove";
    /// `(mod, other)`: give it the other's methods and constants.
    MayMix "may_mix";
    /// `(object, class)`: make an Array or Proc an instance of that subclass.
    MayBecome "may_become";
    /// `(mod, name, value)`
    MayAssign "may_assign";
    /// `(mod, name)`: remove or hide a constant.
    MayWithdraw "may_withdraw";

    /// `(object, name)`
    GetField "get_field";
    /// `(object, name)`
    HasField "has_field";
    /// `(object, name, value)`
    SetField "set_field";
    /// `(object, name)`
    RemoveField "remove_field";
    /// `(object)`: the instance variables that are set and have a place in its layout.
    DeclaredFields "declared_fields";
    /// `(object)`: the instance variables whose order of assignment it records.
    RankedFields "ranked_fields";
    /// `(object, name)`: the position of the name among those, or `nil`.
    FieldRank "field_rank";

    /// `(name, prefix, suffix)`: a literal Symbol made of three.
    Affixed "affixed";
}

/// A declaration that has just run, which the run-time tables must hear of if the program has any.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Change {
    Method(DefId),
    Mixin {
        target: ModuleId,
        module: ModuleId,
        prepended: bool,
    },
    Constant(ModuleId, Name),
    Subclass(ModuleId),
    /// A `class` or `module` statement that takes the constant to be what the index says.
    Opening(ModuleId, Name),
    Autoload(ModuleId, Name),
}
