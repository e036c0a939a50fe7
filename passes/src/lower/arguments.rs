//! Evaluates the arguments of a call, and emits the call.

use super::Lowerer;
use super::functions::{ANONYMOUS_BLOCK, Closure, Passed};
use super::parse::{ANONYMOUS_KEYWORDS, ANONYMOUS_REST};
use ir::call::{BLOCK, Hidden, Keywords, Positional, Shape, Target};
use ir::program::{CodeKind, Origin};
use ir::{Literal, Name, Op, Value};
use lib_ruby_parser::Node;

#[derive(Clone, Default)]
pub struct Arguments {
    pub hidden: Vec<(Hidden, Value)>,
    singles: Vec<Value>,
    /// An array of the positional arguments from the first splat on, and whether it is ours to change.
    spread: Option<(Value, bool)>,
    keywords: Vec<(Name, Value)>,
    /// All the keywords, when their names are not all known.
    keyword_hash: Option<Value>,
    pub block: Option<BlockArgument>,
    forwards: bool,
}

#[derive(Clone, Copy)]
pub enum BlockArgument {
    Value(Value),
    Literal(ir::FuncId, Option<super::jumps::Escape>),
}

impl From<Closure> for BlockArgument {
    fn from(closure: Closure) -> Self {
        BlockArgument::Literal(closure.func, closure.breaks)
    }
}

impl Arguments {
    pub fn of(values: &[Value]) -> Arguments {
        Arguments { singles: values.to_vec(), ..Arguments::default() }
    }

    pub fn first(&self) -> Option<Value> {
        self.singles.first().copied()
    }
}

/// Whether evaluating the argument runs no code.
fn is_inert(node: &Node) -> bool {
    match node {
        Node::BlockPass(pass) => pass.value.as_deref().is_none_or(is_inert),
        Node::Kwargs(list) => list.pairs.iter().all(is_inert),
        Node::Pair(pair) => is_inert(&pair.key) && is_inert(&pair.value),
        Node::Kwsplat(splat) => is_inert(&splat.value),
        Node::Send(send) => send.method_name == ANONYMOUS_KEYWORDS,
        _ => matches!(node, Node::Lvar(_) | Node::Ivar(_) | Node::Sym(_) | Node::Int(_) | Node::Nil(_)),
    }
}

impl Lowerer<'_> {
    pub(super) fn arguments(&mut self, nodes: &[Node]) -> Arguments {
        let mut args = Arguments::default();
        for node in nodes {
            // What follows may change the array that was splatted.
            if !is_inert(node) {
                self.own_spread(&mut args);
            }
            match node {
                Node::Splat(splat) => {
                    let value = self.optional(splat.value.as_deref());
                    let array = self.at(node.expression(), |this| this.helper(value, "__splat", &[]));
                    self.spread(&mut args, array);
                }
                Node::Kwargs(list) => self.keywords(&mut args, &list.pairs),
                Node::BlockPass(pass) => args.block = Some(self.block_pass(node, pass.value.as_deref())),
                Node::ForwardedArgs(_) => self.forward(&mut args, node),
                Node::Send(it) if it.method_name == "forwarded" && it.recv.iter().any(|it| self.is_primitive(it)) => {
                    self.forward_from_closure(&mut args);
                }
                _ => {
                    let value = self.expr(node);
                    self.push(&mut args, value);
                }
            }
        }
        args
    }

    /// An array literal.
    pub(super) fn array(&mut self, elements: &[Node]) -> Value {
        let mut args = self.arguments(elements);
        if let Some(hash) = self.keywords_as_hash(&mut args) {
            self.push(&mut args, hash);
        }
        let array = self.b.emit(Op::Tuple, &args.singles);
        if let Some((rest, _)) = args.spread {
            self.helper(array, "__concat", &[rest]);
        }
        array
    }

    pub(super) fn push(&mut self, args: &mut Arguments, value: Value) {
        match self.own_spread(args) {
            Some(array) => _ = self.helper(array, "__push", &[value]),
            None => args.singles.push(value),
        }
    }

    fn spread(&mut self, args: &mut Arguments, array: Value) {
        match self.own_spread(args) {
            Some(earlier) => _ = self.helper(earlier, "__concat", &[array]),
            None => args.spread = Some((array, false)),
        }
    }

    fn own_spread(&mut self, args: &mut Arguments) -> Option<Value> {
        if let Some((borrowed, false)) = args.spread {
            let copy = self.b.emit(Op::Tuple, &[]);
            self.helper(copy, "__concat", &[borrowed]);
            args.spread = Some((copy, true));
        }
        args.spread.map(|(array, _)| array)
    }

    fn keywords(&mut self, args: &mut Arguments, pairs: &[Node]) {
        let mut named: Vec<(Name, &Node)> = Vec::new();
        for pair in pairs {
            if let Node::Pair(pair) = pair
                && let Node::Sym(key) = &*pair.key
                && let name = self.symbol_name(&key.name.to_string_lossy())
                && named.iter().all(|&(earlier, _)| earlier != name)
            {
                named.push((name, &pair.value));
            } else {
                args.keyword_hash = Some(self.hash(pairs));
                return;
            }
        }
        args.keywords = named.into_iter().map(|(name, value)| (name, self.expr(value))).collect();
    }

    pub(super) fn keywords_as_hash(&mut self, args: &mut Arguments) -> Option<Value> {
        if args.keywords.is_empty() {
            return args.keyword_hash.take();
        }
        let hash = self.hash(&[]);
        for (name, value) in std::mem::take(&mut args.keywords) {
            let key = self.b.literal(Literal::symbol(name));
            self.helper(hash, "__store", &[key, value]);
        }
        Some(hash)
    }

    fn spread_keywords(&mut self, args: &mut Arguments, more: Value) {
        let hash = self.keywords_as_hash(args).unwrap_or_else(|| self.hash(&[]));
        self.helper(hash, "__spread", &[more]);
        args.keyword_hash = Some(hash);
    }

    fn forward(&mut self, args: &mut Arguments, node: &Node) {
        if self.frame.signature.forwards {
            args.forwards = true;
        } else {
            let (rest, keywords) = (self.read_local(ANONYMOUS_REST, node), self.read_local(ANONYMOUS_KEYWORDS, node));
            self.spread(args, rest);
            self.spread_keywords(args, keywords);
        }
        args.block = Some(self.own_block());
    }

    /// Passes on the closure's block, and the arguments that it does not name, as `...` does in a method.
    fn forward_from_closure(&mut self, args: &mut Arguments) {
        (self.frame.signature.forwards, args.forwards) = (true, true);
        args.block = Some(BlockArgument::Value(self.b.func.params()[BLOCK]));
    }

    pub(super) fn own_block(&mut self) -> BlockArgument {
        let var = self.block_variable();
        BlockArgument::Value(self.get(var))
    }

    /// The arguments of a bare `super`: the method's parameters, as they are now.
    pub(super) fn implicit_arguments(&mut self) -> Arguments {
        let mut args = Arguments { forwards: self.frame.signature.forwards, ..Arguments::default() };
        for passed in self.home_frame().passed.clone() {
            let (Passed::Single(var) | Passed::Rest(var) | Passed::Keyword(_, var) | Passed::KeywordRest(var)) = passed;
            let value = self.get(var);
            match passed {
                Passed::Single(_) => self.push(&mut args, value),
                Passed::Rest(_) => {
                    let array = self.helper(value, "__splat", &[]);
                    self.spread(&mut args, array);
                }
                Passed::Keyword(name, _) => args.keywords.push((name, value)),
                Passed::KeywordRest(_) => self.spread_keywords(&mut args, value),
            }
        }
        args
    }

    /// The method's own `*`, `**` or `&`.
    pub(super) fn anonymous_parameter(&mut self, name: &str, node: &Node) -> Value {
        let what = match name {
            ANONYMOUS_REST => "rest",
            ANONYMOUS_KEYWORDS => "keyword rest",
            _ => "block",
        };
        match self.find_local(name, usize::MAX) {
            Some(var) if self.variables[var].owner == self.home_frame().id => self.get(var),
            Some(_) => self.error(node, format!("anonymous {what} parameter is also used within block")),
            None if name == ANONYMOUS_BLOCK && self.frame.signature.forwards => {
                let var = self.block_variable();
                self.get(var)
            }
            None => self.error(node, format!("no anonymous {what} parameter")),
        }
    }

    fn block_pass(&mut self, node: &Node, operand: Option<&Node>) -> BlockArgument {
        match operand {
            Some(Node::Sym(symbol)) => {
                let name = symbol.name.to_string_lossy();
                let origin = Origin::Symbol(self.symbol_name(&name));
                let lower = |this: &mut Self| {
                    let (receiver, mut args) = (this.required_parameter(""), Arguments::default());
                    this.forward_from_closure(&mut args);
                    this.invoke_without_caller(this.style(false, false), receiver, &name, args)
                };
                // The block has no frame of its own in a backtrace.
                let closure = self.function(
                    CodeKind::Lambda,
                    String::new(),
                    self.frame.scope.clone(),
                    Some(node.expression()),
                    lower,
                );
                self.program.code[closure.func].origin = origin;
                closure.into()
            }
            // The prelude never assigns anything else to its block parameters.
            Some(own @ Node::Lvar(local))
                if self.unit.is_prelude
                    && self.home_frame().signature.block == self.program.names.find(&local.name) =>
            {
                BlockArgument::Value(self.expr(own))
            }
            Some(operand) => {
                let value = self.expr(operand);
                BlockArgument::Value(self.helper(value, "__to_block", &[]))
            }
            None => BlockArgument::Value(self.anonymous_parameter(ANONYMOUS_BLOCK, node)),
        }
    }

    pub(super) fn emit_call(&mut self, target: Target, receiver: Value, args: Arguments) -> Value {
        let count = args.singles.len();
        let shape = Shape {
            hidden: args.hidden.iter().map(|&(hidden, _)| hidden).collect(),
            positional: if args.spread.is_some() { Positional::Spread(count, None) } else { Positional::Each(count) },
            keywords: match args.keyword_hash {
                Some(_) => Keywords::Spread,
                None => Keywords::Each(args.keywords.iter().map(|&(name, _)| name).collect()),
            },
            forwards: args.forwards,
        };
        let escape = if let Some(BlockArgument::Literal(_, escape)) = args.block { escape } else { None };
        self.breakable(escape, |this| {
            let block = match args.block {
                Some(BlockArgument::Literal(func, _)) => this.b.emit(Op::Closure(func), &[]),
                Some(BlockArgument::Value(value)) => value,
                None => this.b.nil(),
            };
            let mut operands = vec![receiver, block];
            operands.extend(args.hidden.iter().map(|&(_, value)| value));
            operands.extend(args.singles.iter().copied().chain(args.spread.map(|(array, _)| array)));
            operands.extend(args.keywords.iter().map(|&(_, value)| value).chain(args.keyword_hash));
            this.b.call(target, shape, &operands)
        })
    }
}
