//! Functions in SSA form. A block's parameters are its phis, and each edge carries their inputs.

use crate::call::Call;
use crate::{HeapId, Member, ModuleId, Name, Primitive, Scalar, Site, Type};
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use smallvec::SmallVec;
use std::rc::Rc;

crate::ids! {
    FuncId "f";
    BlockId "b";
    Value "v";
    /// A mutable variable, which exists only until [`crate::ssa::promote`] has run.
    Var "var";
    GlobalId "g";
}

pub type Values = SmallVec<Value, 4>;

#[derive(Clone)]
pub struct Function {
    pub entry: BlockId,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// One entry for each value. All are empty in untyped code.
    pub types: PrimaryMap<Value, Type>,
    /// Empty in untyped code, and when the function never returns.
    pub result: Type,
    pub site: Site,
    /// Calls to it are unlikely, and its speed does not matter.
    pub cold: bool,
    /// Calls to it are unlikely, but a program may depend on its speed.
    pub rare: bool,
    /// A call does not run it, but makes a stack that will, and gives that stack's number. It takes only `self`.
    pub has_own_stack: bool,
    /// It may run often or for long, and so is worth optimising.
    pub hot: bool,
    /// It is never hot, because it is one of very many that a call might reach.
    pub diluted: bool,
    /// The values that are known not to be bignums.
    pub fixnums: EntitySet<Value>,
    /// The values that are known not to be negative Integers.
    pub naturals: EntitySet<Value>,
}

#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub struct Block {
    pub params: Values,
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// Where anything thrown in this block goes; without one it leaves the function. The edge leaves from
    /// the block's start, so it cannot use what the instructions define. Its target takes the thrown
    /// value as a first parameter, ahead of the edge's arguments.
    pub handler: Option<Edge>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Edge {
    pub target: BlockId,
    pub args: Values,
}

#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub enum Exit {
    Jump(Edge),
    /// Takes the first edge if the value is truthy.
    Branch(Value, [Edge; 2]),
    Return(Value),
    /// Throws an exception, or the token of a `break`, `return` or `throw` that crosses frames.
    Throw(Value),
    #[default]
    Unreachable,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Inst {
    pub result: Value,
    pub op: Op,
    pub args: Values,
    pub site: Site,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Literal {
    /// A single-valued member.
    Single(Member),
    /// A new string each time.
    String(Rc<Text>),
    /// One string for the whole program.
    FrozenString(Rc<Text>),
    Raw(u64),
    /// What a variable holds on a path where it is never read.
    Undefined,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Text {
    pub bytes: Vec<u8>,
    /// One of [`abi::object::encoding`].
    pub encoding: u8,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    Const(Literal),
    Primitive(Primitive),
    Runtime(&'static abi::primitives::Signature),
    GlobalGet(GlobalId),
    GlobalSet(GlobalId),
    VarGet(Var),
    VarSet(Var),

    // Only in untyped code.
    Call(Rc<Call>),
    /// Its first argument, with the members that cannot have led here left out.
    Refine(Refinement),
    /// Like `VarSet`, for a refinement of the variable's own value. It is dropped if a block assigns the variable.
    VarRefine(Var),
    /// An array of its arguments.
    Tuple,
    /// A block or lambda, over the values that its function captures.
    Closure(FuncId),
    /// The home of a variable that closures share.
    Cell,
    /// An instance variable, a captured value or a cell's content; `nil` if it is unset.
    Get(Name),
    Has(Name),
    Set(Name),
    /// Stops the program, because it needs something that we lack. The names are that thing and a way round.
    Refuse(Name, Option<Name>),

    // Only in typed code.
    Invoke(FuncId),
    /// Whether its argument belongs to the type.
    Test(Type),
    /// Its argument, which is known to belong to the result's type.
    Cast,
    /// An object with its fields unset, or an array of the arguments.
    New(HeapId),
    Load(HeapId, u32),
    Store(HeapId, u32),
    /// A primitive whose first argument, or else its result, has the layout.
    Specialised(Primitive, HeapId),
    /// Whether the stack has no room for more frames.
    StackIsFull,

    // Only in optimised code.
    /// True only if the primitive gives a fixnum for these fixnums.
    Fits(Primitive),
    /// An Integer primitive that neither takes nor gives a bignum.
    Fitting(Primitive),
    /// `(first * second + third) % fourth`, with no bignum made on the way. The fourth is not zero.
    MultiplyModulo,
    /// The low 64 bits of an Integer.
    ToRaw,
    /// The Integer for an unsigned word, which has at most so many bits.
    FromRaw(u8),
    /// An Integer primitive on unsigned words, wrapping. A shift is by less than 64.
    Raw(Primitive),
    /// The address of a string's bytes or an array's elements. An access to one takes it as a last argument.
    Storage,
    /// True only if the array, whose elements are numbers or `nil`, holds no `nil`.
    IsDense,
    /// Marks its block as one that seldom runs.
    Unlikely,
    /// A test whose two outcomes lead to equivalent code, so that any test may take its place.
    Speculate,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Refinement {
    Truthy(bool),
    /// The second argument is the result of a call on the first, and tested this way.
    Answered(bool),
    /// `second === first` tested this way.
    Matched(bool),
}

impl Literal {
    pub const NIL: Literal = Literal::Single(Member::Nil);

    pub fn bool(value: bool) -> Literal {
        Literal::Single(Member::from_bool(value))
    }

    pub fn integer(value: i64) -> Literal {
        Literal::Single(Member::Scalar(Scalar::Integer(value)))
    }

    pub fn symbol(name: Name) -> Literal {
        Literal::Single(Member::Scalar(Scalar::Symbol(name)))
    }

    pub fn module(id: ModuleId) -> Literal {
        Literal::Single(Member::Module(id))
    }

    pub fn utf8(text: &str) -> Literal {
        Literal::String(Rc::new(Text { bytes: text.into(), encoding: abi::object::encoding::UTF_8 }))
    }

    pub fn member(&self) -> Option<Member> {
        match self {
            Literal::Single(member) => Some(*member),
            Literal::String(_) | Literal::FrozenString(_) => Some(Member::String),
            Literal::Raw(_) => Some(Member::Raw),
            Literal::Undefined => None,
        }
    }
}

impl Op {
    /// The primitive that gives the same result.
    pub fn primitive(&self) -> Option<Primitive> {
        match *self {
            Op::Primitive(primitive) | Op::Specialised(primitive, _) | Op::Fitting(primitive) => Some(primitive),
            _ => None,
        }
    }

    /// Whether it may change something that Ruby code can read. For a call, ask [`crate::Executable::writing`].
    pub fn may_write(&self) -> bool {
        !self.is_removable() && !matches!(self, Op::StackIsFull | Op::Unlikely | Op::Speculate)
    }

    pub fn may_throw(&self) -> bool {
        matches!(self, Op::Call(_) | Op::Invoke(_))
    }

    /// Whether a backtrace can be taken while it runs.
    pub fn may_trace(&self) -> bool {
        self.may_throw()
            || matches!(self, Op::Runtime(signature) if signature.effect == abi::primitives::Effect::Traces)
    }

    /// Whether it can be dropped when its result is unused.
    pub fn is_removable(&self) -> bool {
        use abi::primitives::{Effect, Kind};
        match self {
            Op::Primitive(primitive) | Op::Specialised(primitive, _) => primitive.signature().effect == Effect::Reads,
            Op::Runtime(signature) => signature.effect == Effect::Reads && signature.result != Kind::Never,
            Op::Const(_) | Op::GlobalGet(_) | Op::VarGet(_) | Op::Test(_) | Op::Cast | Op::New(_) | Op::Load(..) => {
                true
            }
            Op::Fits(_) | Op::Fitting(_) | Op::MultiplyModulo | Op::Storage | Op::IsDense => true,
            Op::ToRaw | Op::FromRaw(_) | Op::Raw(_) => true,
            _ => false,
        }
    }
}

impl Edge {
    pub fn to(target: BlockId, args: &[Value]) -> Edge {
        Edge { target, args: args.into() }
    }
}

impl Exit {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Exit::Jump(edge) => std::slice::from_ref(edge),
            Exit::Branch(_, edges) => edges,
            _ => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Exit::Jump(edge) => std::slice::from_mut(edge),
            Exit::Branch(_, edges) => edges,
            _ => &mut [],
        }
    }

    pub fn operand(&self) -> Option<Value> {
        match self {
            Exit::Branch(value, _) | Exit::Return(value) | Exit::Throw(value) => Some(*value),
            _ => None,
        }
    }
}

impl Block {
    /// The exit's edges, then the handler's.
    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.exit.edges().iter().chain(&self.handler)
    }

    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        self.exit.edges_mut().iter_mut().chain(&mut self.handler)
    }

    pub fn may_throw(&self) -> bool {
        matches!(self.exit, Exit::Throw(_)) || self.insts.iter().any(|inst| inst.op.may_throw())
    }

    /// The parameters, then the instructions' results.
    pub fn defined(&self) -> impl Iterator<Item = Value> {
        self.params.iter().copied().chain(self.insts.iter().map(|inst| inst.result))
    }

    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.insts.iter().flat_map(|inst| inst.args.iter().copied()).chain(self.exit_uses())
    }

    /// Every use of a value outside the instructions.
    pub fn exit_uses(&self) -> impl Iterator<Item = Value> {
        self.exit.operand().into_iter().chain(self.edges().flat_map(|edge| edge.args.iter().copied()))
    }

    pub fn rewrite_uses(&mut self, mut rewrite: impl FnMut(Value) -> Value) {
        let mut apply = |value: &mut Value| *value = rewrite(*value);
        self.insts.iter_mut().flat_map(|inst| &mut inst.args).for_each(&mut apply);
        if let Exit::Branch(value, _) | Exit::Return(value) | Exit::Throw(value) = &mut self.exit {
            apply(value);
        }
        self.edges_mut().flat_map(|edge| &mut edge.args).for_each(apply);
    }
}

impl Function {
    pub fn new(site: Site) -> Function {
        let mut blocks = PrimaryMap::new();
        let entry = blocks.push(Block::default());
        Function {
            entry,
            blocks,
            types: PrimaryMap::new(),
            result: Type::EMPTY,
            site,
            cold: false,
            rare: false,
            has_own_stack: false,
            hot: false,
            diluted: false,
            fixnums: EntitySet::new(),
            naturals: EntitySet::new(),
        }
    }

    pub fn params(&self) -> &[Value] {
        &self.blocks[self.entry].params
    }

    pub fn add_param(&mut self, block: BlockId, ty: Type) -> Value {
        let param = self.types.push(ty);
        self.blocks[block].params.push(param);
        param
    }

    /// Makes an instruction with a new result, for the caller to place.
    pub fn inst(&mut self, op: Op, args: &[Value], ty: Type, site: Site) -> Inst {
        Inst { result: self.types.push(ty), op, args: args.into(), site }
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    pub fn insts_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.values_mut().flat_map(|block| &mut block.insts)
    }

    /// The instruction that defines each value; `None` for parameters.
    pub fn definitions(&self) -> SecondaryMap<Value, Option<&Inst>> {
        let mut definitions = SecondaryMap::with_capacity(self.types.len());
        self.insts().for_each(|inst| definitions[inst.result] = Some(inst));
        definitions
    }

    /// The parameters that an edge's arguments fill: all but a handler's thrown value.
    pub fn params_of(&self, edge: &Edge) -> &[Value] {
        let params = &self.blocks[edge.target].params;
        &params[params.len() - edge.args.len()..]
    }

    /// Gives an edge a block of its own that starts with the instructions, and gives that block.
    pub fn split_edge(&mut self, from: BlockId, position: usize, insts: Vec<Inst>) -> BlockId {
        let middle = self.blocks.next_key();
        let edge = std::mem::replace(&mut self.blocks[from].exit.edges_mut()[position], Edge::to(middle, &[]));
        self.blocks.push(Block { insts, exit: Exit::Jump(edge), ..Block::default() })
    }

    /// Moves all but the entry block's parameters and leading constants to a new block, and gives that.
    pub fn split_entry(&mut self) -> BlockId {
        let is_shared = |inst: &&Inst| matches!(&inst.op, Op::Const(literal) if !matches!(literal, Literal::String(_)));
        self.split_block(self.entry, self.blocks[self.entry].insts.iter().take_while(is_shared).count())
    }

    /// Moves the instructions from `at` on, and the exit, to a new block that this one jumps to.
    pub fn split_block(&mut self, block: BlockId, at: usize) -> BlockId {
        let tail = self.blocks.next_key();
        let head = &mut self.blocks[block];
        let exit = std::mem::replace(&mut head.exit, Exit::Jump(Edge::to(tail, &[])));
        let moved =
            Block { params: Values::new(), insts: head.insts.split_off(at), exit, handler: head.handler.clone() };
        self.blocks.push(moved)
    }
}

/// Values to be replaced by others.
#[derive(Default)]
pub struct Substitution {
    replacements: SecondaryMap<Value, Option<Value>>,
}

impl Substitution {
    pub fn replace(&mut self, old: Value, new: Value) {
        self.replacements[old] = Some(self.resolve(new));
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = self.replacements[value] {
            value = next;
        }
        value
    }

    /// Rewrites every use, and says whether there was anything to replace.
    pub fn apply(&self, func: &mut Function) -> bool {
        let any = !self.replacements.is_empty();
        if any {
            func.blocks.values_mut().for_each(|block| block.rewrite_uses(|value| self.resolve(value)));
        }
        any
    }
}
