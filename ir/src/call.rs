//! Calls in untyped code, and the parameter lists that they bind to.
//!
//! A call's arguments are laid out as receiver, block (`nil` if none), hidden arguments, positional
//! arguments, keyword arguments.

use crate::index::DefId;
use crate::reflect::{Change, Reflect};
use crate::{FuncId, ModuleId, Name};
use smallvec::SmallVec;
use std::ops::Range;
use std::rc::Rc;

crate::ids! { CalleeId "callee"; }

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Call {
    pub target: Target,
    pub shape: Shape,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Target {
    Method(Name, Style),
    /// Continues lookup after the hidden `Home`, under the hidden `MethodName`.
    Super,
    /// The first positional argument names the method.
    Send(Style),
    /// The receiver is the block to run.
    Block,
    /// The receiver is a block or a `def`, to run as a method.
    Body,
    /// Runs the function, with no lookup.
    Function(FuncId),
    /// Runs what inference has already looked up.
    Resolved(CalleeId),
    /// Does at run time what a `def` statement does.
    Install(DefId),
    Constant(ConstantPath),
    Query(Query),
    Reflect(Reflect),
    Note(Change),
}

/// How a method is named at the call, which decides what the call may see and how it fails.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Style {
    /// `x.name`. A protected method needs the hidden `Caller`.
    Public,
    /// `name()`, `self.name` and `send`.
    Private,
    /// A bare `name`, which could have been a variable.
    Variable,
    /// From the prelude or from lowering: sees helpers, and prefers the prelude's method.
    Prelude,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct ConstantPath {
    pub name: Name,
    /// The enclosing modules, innermost first; `None` to look in the receiver, as `A::B` does.
    pub nesting: Option<Rc<[ModuleId]>>,
    pub from_prelude: bool,
    /// Gives whether the constant exists instead of its value.
    pub only_test: bool,
}

/// A question that the index answers for each class of receiver.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Query {
    Responds,
    RespondsPrivately,
    /// Whether the method of the literal name may be the user's.
    Overrides,
    SuperExists,
    ClassOf,
    ModuleName,
    Superclass,
    /// The nearest of a class and its superclasses that the prelude declares.
    BuiltinClass,
    Ancestors,
    FieldNames,
    FieldValues,
    IsLambda,
    Arity,
    Parameters,
    Origin,
}

/// An argument that Ruby code does not write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Hidden {
    /// A block's `self`.
    SelfValue,
    /// Where `def` puts methods, when that is not the module that the code is written in.
    Definee,
    /// The module that the running method was found in.
    Home,
    MethodName,
    /// The name that it was called by, which differs for an alias.
    CalledName,
    /// Where the caller keeps `$~`.
    MatchCell,
    /// The caller's `self`, for the check on protected methods.
    Caller,
    /// What the literal template passed to `pack` takes, or the one passed to `unpack` gives.
    TemplateKinds,
    /// What a lookup in the run-time tables found.
    Entry,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Shape {
    pub hidden: SmallVec<Hidden, 4>,
    pub positional: Positional,
    pub keywords: Keywords,
    /// The enclosing function's `...` follows, and is spliced in when that function is bound.
    pub forwards: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Positional {
    Each(usize),
    /// So many single arguments, then one array that holds the rest. Inference fills in the array's
    /// length where it is fixed.
    Spread(usize, Option<usize>),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Keywords {
    Each(SmallVec<Name, 2>),
    /// One Hash, which the callee may keep. It may be empty.
    Spread,
}

impl Default for Positional {
    fn default() -> Self {
        Positional::Each(0)
    }
}

impl Default for Keywords {
    fn default() -> Self {
        Keywords::Each(SmallVec::new())
    }
}

impl Keywords {
    pub fn operand_count(&self) -> usize {
        match self {
            Keywords::Each(names) => names.len(),
            Keywords::Spread => 1,
        }
    }
}

pub const RECEIVER: usize = 0;
pub const BLOCK: usize = 1;
pub const FIRST_HIDDEN: usize = 2;

impl Shape {
    pub fn plain(count: usize) -> Shape {
        Shape { positional: Positional::Each(count), ..Shape::default() }
    }

    pub fn hidden_operand(&self, wanted: Hidden) -> Option<usize> {
        self.hidden.iter().position(|&hidden| hidden == wanted).map(|index| FIRST_HIDDEN + index)
    }

    pub fn positional_operands(&self) -> Range<usize> {
        let start = FIRST_HIDDEN + self.hidden.len();
        match self.positional {
            Positional::Each(count) => start..start + count,
            Positional::Spread(count, _) => start..start + count + 1,
        }
    }

    pub fn operand_count(&self) -> usize {
        self.positional_operands().end + self.keywords.operand_count()
    }
}

/// What a function takes. Its entry block's parameters are: the receiver (for a block, its closure), the
/// block, `hidden`, `required`, `optional`, `rest`, `post`, `keywords`, `keyword_rest`. Each optional
/// parameter and each keyword is followed by whether it was given.
#[derive(Clone, Default)]
pub struct Signature {
    pub hidden: Vec<Hidden>,
    pub required: Vec<Name>,
    pub optional: Vec<Name>,
    pub rest: Option<Name>,
    pub post: Vec<Name>,
    pub keywords: Vec<Keyword>,
    pub keyword_rest: Option<Name>,
    pub block: Option<Name>,
    /// `**nil`.
    pub rejects_keywords: bool,
    /// `...`: the arguments after `required` go, as they came, to the calls that forward.
    pub forwards: bool,
    /// Its own instructions write to arrays only beyond their length.
    pub appends: bool,
    /// `keyword_rest` is `nil`, not an empty Hash, when the call's shape has nothing for it.
    pub optional_keywords: bool,
    /// As a block, it spreads a lone array over its parameters.
    pub spreads_lone_array: bool,
    /// The parameters, `self` among them, for which a literal argument is kept.
    pub statics: Vec<Name>,
}

#[derive(Clone, Copy)]
pub struct Keyword {
    pub name: Name,
    pub required: bool,
}

impl Signature {
    pub fn takes_keywords(&self) -> bool {
        !self.keywords.is_empty() || self.keyword_rest.is_some()
    }

    pub fn fewest(&self) -> usize {
        self.required.len() + self.post.len()
    }

    pub fn most(&self) -> Option<usize> {
        (self.rest.is_none() && !self.forwards).then(|| self.fewest() + self.optional.len())
    }
}
