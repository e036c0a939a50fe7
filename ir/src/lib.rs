//! The data that every stage shares: sources, SSA, the class and method index, and types.
//!
//! It knows nothing of Ruby's syntax or of LLVM. A [`Program`] is untyped and calls methods by name; an
//! [`Executable`] is typed and calls functions. Both use the same [`Function`].

pub mod builder;
pub mod call;
pub mod cfg;
pub mod cruby;
mod effects;
pub mod executable;
pub mod function;
pub mod index;
pub mod names;
pub mod primitive;
mod print;
pub mod program;
pub mod reflect;
pub mod remarks;
pub mod source;
pub mod ssa;
pub mod types;
pub mod verify;

pub use builder::Builder;
pub use executable::Executable;
pub use function::{Block, BlockId, Edge, Exit, FuncId, Function, GlobalId, Inst, Literal, Op, Value, Var};
pub use index::ModuleId;
pub use names::Name;
pub use primitive::Primitive;
pub use program::Program;
pub use source::Site;
pub use types::{HeapId, Member, Scalar, Type, Types};

/// Declares 32-bit ids that index a `PrimaryMap`, each with the prefix it prints with.
#[macro_export]
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    )*};
}

pub fn set_of<K: cranelift_entity::EntityRef>(items: impl IntoIterator<Item = K>) -> cranelift_entity::EntitySet<K> {
    let mut set = cranelift_entity::EntitySet::new();
    set.extend(items);
    set
}
