//! The primitives that the runtime implements, declared once.
//!
//! A row makes `Primitive.name(...)` available to the prelude, types it for inference, and tells code
//! generation to call `y2l_name`. It also yields a function-pointer type of the same name, against which
//! the runtime checks its definition. A primitive never raises and never calls Ruby code.

/// How a value crosses into or out of the runtime.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Kind {
    /// An Integer that fits a fixnum, untagged.
    Int,
    /// Any Integer, tagged.
    Integer,
    Float,
    Bool,
    Str,
    Sym,
    /// Any value, tagged. As a result, it has the type of the first argument, which is an object.
    Any,
    /// Only for results: Ruby sees `nil`.
    Nil,
    /// Only for results: the call does not return.
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Effect {
    /// Changes nothing that Ruby code can see, though it may allocate. It is dropped if its result is unused.
    Reads,
    /// Changes only state private to the runtime or the system, such as output or a generator.
    External,
    /// May change the strings passed to it, or anything if it lets another stack run.
    Writes,
    /// Reads the chain of callers, so its call is marked as a [`CallSite`](crate::image::CallSite).
    Traces,
}

#[derive(PartialEq, Eq, Hash, Debug)]
pub struct Signature {
    pub name: &'static str,
    pub params: &'static [Kind],
    pub result: Kind,
    pub effect: Effect,
}

/// The Rust type of each [`Kind`].
pub mod native {
    use crate::word::Word;

    pub type Int = i64;
    pub type Integer = Word;
    pub type Float = f64;
    pub type Bool = bool;
    pub type Str = Word;
    pub type Sym = Word;
    pub type Any = Word;
    pub type Nil = ();
    pub type Never = ();
}

macro_rules! primitives {
    ($($(#[$doc:meta])* $name:ident($($param:ident),*) -> $result:ident, $effect:ident;)*) => {
        pub const TABLE: &[super::Signature] = &[$(super::Signature {
            name: stringify!($name),
            params: &[$(super::Kind::$param),*],
            result: super::Kind::$result,
            effect: super::Effect::$effect,
        }),*];
        $(
            $(#[$doc])*
            #[allow(non_camel_case_types)]
            pub type $name = unsafe extern "C" fn($(super::native::$param),*) -> super::native::$result;
        )*
    };
}

pub mod codecs;
pub mod json;
pub mod network;
pub mod numbers;
pub mod system;
pub mod text;

pub fn all() -> impl Iterator<Item = &'static Signature> {
    [codecs::TABLE, json::TABLE, network::TABLE, numbers::TABLE, system::TABLE, text::TABLE].into_iter().flatten()
}
