//! Starts and finishes functions, and lowers their parameter lists.

use super::Lowerer;
use super::jumps::{Escape, Unwind};
use super::locals::{self, Local};
use super::parse::{ANONYMOUS_KEYWORDS, ANONYMOUS_REST};
use crate::captures::{self, Start};
use ir::call::{BLOCK, Hidden, Keyword, Signature};
use ir::index::Visibility;
use ir::program::{Assignment, Code, CodeKind, Origin};
use ir::source::SiteData;
use ir::{BlockId, Builder, Exit, FuncId, Function, ModuleId, Name, Op, Site, Value, Var};
use lib_ruby_parser::{Loc, Node, nodes};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub const ANONYMOUS_BLOCK: &str = "%&";

/// Where definitions go and constants are found.
#[derive(Clone)]
pub struct Scope {
    /// Innermost first.
    pub nesting: Rc<[ModuleId]>,
    /// `None` where it is only known at run time.
    pub definee: Option<ModuleId>,
    pub visibility: Visibility,
    pub module_function: bool,
    /// A bare `private`, or one of its kin, has set the two above.
    pub visibility_is_set: bool,
    /// It did so inside a block, so that it holds whatever module the block is evaluated in.
    pub visibility_is_own: bool,
    /// The code is in a block, whose caller may pass another definee.
    pub is_open: bool,
}

impl Scope {
    pub fn top_level() -> Scope {
        Scope {
            nesting: Rc::new([]),
            definee: Some(ModuleId::OBJECT),
            visibility: Visibility::Private,
            module_function: false,
            visibility_is_set: false,
            visibility_is_own: false,
            is_open: false,
        }
    }

    pub fn defining(&self, definee: Option<ModuleId>) -> Scope {
        Scope { nesting: self.nesting.clone(), definee, visibility: Visibility::Public, ..Scope::top_level() }
    }

    pub fn inside(&self, module: ModuleId) -> Scope {
        Scope { nesting: [&[module], &*self.nesting].concat().into(), ..self.defining(Some(module)) }
    }

    pub fn innermost(&self) -> ModuleId {
        self.nesting.first().copied().unwrap_or(ModuleId::OBJECT)
    }
}

/// A parameter, as a bare `super` passes it on.
#[derive(Clone, Copy)]
pub enum Passed {
    Single(Var),
    Rest(Var),
    Keyword(Name, Var),
    KeywordRest(Var),
}

/// The function being lowered.
pub struct Frame {
    pub id: FuncId,
    pub kind: CodeKind,
    pub label: String,
    pub scope: Scope,
    /// `self`, in a class body or at the top level.
    pub known_self: Option<ModuleId>,
    pub signature: Signature,
    pub passed: Vec<Passed>,
    pub locals: FxHashMap<String, Local>,
    pub assignments: Vec<Assignment>,
    pub assignment_count: u32,
    pub unwinding: Vec<Unwind>,
    /// Takes the function's result.
    pub exit: BlockId,
    /// Where `redo` goes in a block.
    pub start: BlockId,
    /// How blocks inside `return` from this function.
    pub returns: Option<Escape>,
    /// How this block breaks out of the call that it is given to.
    pub breaks: Option<Escape>,
    pub jumps_out: bool,
    /// It is the text of an `eval`, which has a block's scope but cannot be left as one.
    pub is_eval: bool,
    pub reads_match: bool,
    /// What it calls sets the `$~` of its own caller.
    pub passes_match: bool,
    /// The finished blocks inside this method or body.
    blocks: Vec<FuncId>,
}

impl Frame {
    pub fn outermost(scope: Scope) -> Frame {
        Frame::new(FuncId::default(), CodeKind::Body, String::new(), scope)
    }

    fn new(id: FuncId, kind: CodeKind, label: String, scope: Scope) -> Frame {
        Frame {
            id,
            kind,
            label,
            scope,
            known_self: None,
            signature: Signature::default(),
            passed: Vec::new(),
            locals: FxHashMap::default(),
            assignments: Vec::new(),
            assignment_count: 0,
            unwinding: Vec::new(),
            exit: BlockId::default(),
            start: BlockId::default(),
            returns: None,
            breaks: None,
            jumps_out: false,
            is_eval: false,
            reads_match: false,
            passes_match: false,
            blocks: Vec::new(),
        }
    }

    pub fn is_closure(&self) -> bool {
        matches!(self.kind, CodeKind::Block | CodeKind::Lambda)
    }
}

/// A finished block.
pub struct Closure {
    pub func: FuncId,
    pub breaks: Option<Escape>,
}

impl Lowerer<'_> {
    /// Lowers a new function whose result is what `lower` gives.
    pub(super) fn function(
        &mut self,
        kind: CodeKind,
        label: String,
        scope: Scope,
        loc: Option<&Loc>,
        lower: impl FnOnce(&mut Self) -> Value,
    ) -> Closure {
        let id = self.reserve_function(kind);
        self.fill_function(id, label, scope, loc, lower)
    }

    pub(super) fn reserve_function(&mut self, kind: CodeKind) -> FuncId {
        self.program.code.push(Code {
            func: Function::new(Site::HIDDEN),
            kind,
            signature: Signature::default(),
            captures: Vec::new(),
            assignments: Vec::new(),
            parent: None,
            from_prelude: self.unit.is_prelude,
            origin: Origin::Prelude,
            jumps_out: false,
        })
    }

    pub(super) fn fill_function(
        &mut self,
        id: FuncId,
        label: String,
        scope: Scope,
        loc: Option<&Loc>,
        lower: impl FnOnce(&mut Self) -> Value,
    ) -> Closure {
        let kind = self.program.code[id].kind;
        let span = loc.filter(|_| !self.unit.is_prelude).map(|loc| self.span(loc));
        self.set_origin(id, loc);
        let method = if label.is_empty() { self.program.sites[self.b.func.site].method } else { self.name(&label) };
        let is_helper = self.unit.is_prelude && label.rsplit(['#', '.']).next().is_some_and(ir::names::is_helper);
        let shown = self.name(if is_helper { "" } else { &label });
        let site = self.program.sites.push(SiteData { span, label: shown, method, dispatches: false, caller: None });
        let suspended = (
            std::mem::replace(&mut self.b, Builder::new(site)),
            std::mem::replace(&mut self.frame, Frame::new(id, kind, label, scope)),
        );
        self.outer.push(suspended);

        let (_receiver, _block) = (self.b.param(), self.b.param());
        let (body, (exit, result)) = (self.b.block(), self.b.join());
        self.frame.exit = exit;
        self.frame.reads_match = !self.frame.is_closure() && span.is_some_and(|span| self.may_read_match(span));
        self.b.enter(body);
        let value = lower(self);
        self.b.jump(exit, &[value]);
        self.finish_function(body, result);

        let (builder, frame) = self.outer.pop().expect("pushed above");
        let (builder, mut frame) = (std::mem::replace(&mut self.b, builder), std::mem::replace(&mut self.frame, frame));
        let is_closure = frame.is_closure();
        let code = &mut self.program.code[id];
        (code.func, code.signature, code.assignments, code.jumps_out) =
            (builder.func, frame.signature, frame.assignments, frame.jumps_out);
        frame.blocks.push(id);
        if is_closure {
            code.parent = Some(self.frame.id);
            self.frame.blocks.append(&mut frame.blocks);
        } else {
            captures::convert(self.program, &self.variables, &frame.blocks);
        }
        Closure { func: id, breaks: frame.breaks }
    }

    fn set_origin(&mut self, id: FuncId, loc: Option<&Loc>) {
        if let Some(loc) = loc.filter(|_| !self.unit.is_prelude) {
            let file = self.program.names.intern(&self.sources[self.unit.file].name);
            self.program.code[id].origin = Origin::Line(file, self.line_of(loc));
        }
    }

    /// Fills in the entry and exit, now that it is known what the body needs.
    fn finish_function(&mut self, body: BlockId, result: Value) {
        let entry = self.b.func.entry;
        let landing = self.frame.returns.map(|_| self.b.join());
        if let Some((landing, _)) = landing {
            let uncovered = |id| id != entry && id != landing && id != self.frame.exit;
            for (_, block) in self.b.func.blocks.iter_mut().filter(|(id, _)| uncovered(*id)) {
                block.handler.get_or_insert_with(|| ir::Edge::to(landing, &[]));
            }
        }
        self.b.enter(entry);
        if self.frame.kind == CodeKind::Method
            && let Some(local) = self.frame.locals.get(locals::BLOCK).copied()
        {
            self.set(local.var, self.b.func.params()[BLOCK]);
        }
        if self.frame.reads_match {
            let var = self.home_variable(Hidden::MatchCell.variable(), Start::Nil);
            let cell = self.kernel_helper("__new_match_cell", &[]);
            self.set(var, cell);
        }
        let escape = self.frame.returns.map(|escape| (escape, self.open_escape(escape)));
        self.b.jump(body, &[]);
        if let Some(((escape, token), landing)) = escape.zip(landing) {
            self.land_escape(escape, token, landing, self.frame.exit);
        }
        self.b.enter(self.frame.exit);
        if let Some((_, token)) = escape {
            self.close_escape(token);
        }
        self.b.exit(Exit::Return(result));
    }

    /// Lowers a block or lambda whose result is what `lower` gives.
    pub(super) fn closure_function(
        &mut self,
        kind: CodeKind,
        node: &Node,
        lower: impl FnOnce(&mut Self) -> Value,
    ) -> Closure {
        let home = &self.home_frame().label;
        let label = match self.visible_frames().filter(|frame| !frame.is_eval).count() {
            _ if self.unit.is_prelude => String::new(),
            1 => format!("block in {home}"),
            levels => format!("block ({levels} levels) in {home}"),
        };
        let start = match node {
            Node::Block(nodes::Block { call, begin_l, .. }) | Node::Numblock(nodes::Numblock { call, begin_l, .. })
                if !matches!(**call, Node::Lambda(_)) =>
            {
                Loc { begin: begin_l.begin, end: node.expression().end }
            }
            _ => *node.expression(),
        };
        let scope = Scope { is_open: !self.unit.is_prelude, ..self.frame.scope.clone() };
        self.function(kind, label, scope, Some(&start), lower)
    }

    /// Lowers the parameters and body of a `Block` or `Numblock` into the current function.
    pub(super) fn block_contents(&mut self, node: &Node) -> Value {
        let (params, body) = match node {
            Node::Block(block) => (block.args.as_deref(), block.body.as_deref()),
            Node::Numblock(block) => {
                (1..=block.numargs).for_each(|number| self.implicit_parameter(&format!("_{number}")));
                self.frame.signature.spreads_lone_array = block.numargs > 1;
                (None, Some(&*block.body))
            }
            _ => unreachable!("not a block"),
        };
        if params.is_none() && body.is_some_and(locals::reads_it) {
            self.implicit_parameter("it");
        }
        self.parameters_and_body(params, body)
    }

    pub(super) fn implicit_parameter(&mut self, name: &str) {
        let value = self.required_parameter(if name == "it" { "" } else { name });
        let var = self.declare(name, 0);
        self.frame.locals.entry(name.into()).and_modify(|local| local.is_implicit = true);
        self.set(var, value);
    }

    pub(super) fn required_parameter(&mut self, name: &str) -> Value {
        let name = self.name(name);
        let signature = &mut self.frame.signature;
        let is_leading = signature.optional.is_empty() && signature.rest.is_none();
        if is_leading { &mut signature.required } else { &mut signature.post }.push(name);
        self.b.param()
    }

    pub(super) fn parameters_and_body(&mut self, list: Option<&Node>, body: Option<&Node>) -> Value {
        let params = if let Some(Node::Args(list)) = list { &list.args[..] } else { &[] };
        let deferred: Vec<_> = params.iter().filter_map(|param| self.parameter(param, body)).collect();
        self.declare_assigned(&[list, body]);
        for work in deferred {
            match work {
                Deferred::Destructure(items, value) => {
                    let places = items.iter().map(|item| self.place(item)).collect::<Vec<_>>();
                    self.destructure(&places, value);
                }
                Deferred::Default { var, value, given, default } => {
                    let value = self.choose(given, |_| value, |this| this.expr(default));
                    self.set(var, value);
                }
            }
        }
        let signature = &mut self.frame.signature;
        let named = signature.fewest() + signature.optional.len();
        let has_trailing_comma = matches!(params, [Node::Arg(_)]);
        signature.spreads_lone_array |= named > 1 || named == 1 && signature.rest.is_some() || has_trailing_comma;
        self.start_body();
        self.body(body)
    }

    pub(super) fn start_body(&mut self) {
        self.frame.start = self.b.block();
        self.b.fall_into(self.frame.start, &[]);
        self.poll();
    }

    /// Declares one parameter. What may run code waits until all are declared.
    fn parameter<'n>(&mut self, param: &'n Node, body: Option<&Node>) -> Option<Deferred<'n>> {
        match param {
            Node::Arg(arg) => {
                let value = self.required_parameter(&arg.name);
                self.bind_parameter(&arg.name, value, Passed::Single);
            }
            Node::Procarg0(arg) => match &arg.args[..] {
                [only @ Node::Arg(_)] if arg.begin_l.is_none() => return self.parameter(only, body),
                items => return Some(self.destructured_parameter(items)),
            },
            Node::Mlhs(list) => return Some(self.destructured_parameter(&list.items)),
            Node::Optarg(arg) => {
                let name = self.name(&arg.name);
                self.frame.signature.optional.push(name);
                return Some(self.defaulted_parameter(&arg.name, &arg.default, Passed::Single));
            }
            Node::Restarg(arg) => self.rest_parameter(arg.name.as_deref().unwrap_or(ANONYMOUS_REST)),
            Node::Kwarg(arg) => {
                let name = self.name(&arg.name);
                self.frame.signature.keywords.push(Keyword { name, required: true });
                let (value, _given) = (self.b.param(), self.b.param());
                self.bind_parameter(&arg.name, value, |var| Passed::Keyword(name, var));
            }
            Node::Kwoptarg(arg) => {
                let name = self.name(&arg.name);
                self.frame.signature.keywords.push(Keyword { name, required: false });
                return Some(self.defaulted_parameter(&arg.name, &arg.default, |var| Passed::Keyword(name, var)));
            }
            Node::Kwrestarg(arg) => self.keyword_rest_parameter(arg.name.as_deref().unwrap_or(ANONYMOUS_KEYWORDS)),
            Node::Kwnilarg(_) => self.frame.signature.rejects_keywords = true,
            Node::Blockarg(arg) => {
                let name = arg.name.as_deref().unwrap_or(ANONYMOUS_BLOCK);
                self.frame.signature.block = Some(self.name(name));
                let var = self.parameter_variable(name);
                self.set(var, self.b.func.params()[BLOCK]);
            }
            Node::ForwardArg(_)
                if !self.frame.signature.optional.is_empty() || body.is_some_and(locals::forwards_indirectly) =>
            {
                self.rest_parameter(ANONYMOUS_REST);
                self.keyword_rest_parameter(ANONYMOUS_KEYWORDS);
                self.frame.signature.block = Some(self.name(ANONYMOUS_BLOCK));
            }
            Node::ForwardArg(_) => self.frame.signature.forwards = true,
            Node::Shadowarg(arg) => drop(self.declare(&arg.name, 0)),
            _ => drop(self.error(param, "this is not a parameter")),
        }
        None
    }

    /// Of several parameters named `_`, the first counts.
    fn parameter_variable(&mut self, name: &str) -> Var {
        if self.frame.locals.contains_key(name) {
            self.temporary(self.frame.id, Start::Nil)
        } else {
            self.declare(name, 0)
        }
    }

    fn bind_parameter(&mut self, name: &str, value: Value, passed: impl FnOnce(Var) -> Passed) {
        let var = self.parameter_variable(name);
        self.set(var, value);
        self.frame.passed.push(passed(var));
    }

    pub(super) fn rest_parameter(&mut self, name: &str) {
        self.frame.signature.rest = Some(self.name(name));
        let value = self.b.param();
        self.bind_parameter(name, value, Passed::Rest);
    }

    fn keyword_rest_parameter(&mut self, name: &str) {
        self.frame.signature.keyword_rest = Some(self.name(name));
        let value = self.b.param();
        self.bind_parameter(name, value, Passed::KeywordRest);
    }

    fn defaulted_parameter<'n>(
        &mut self,
        name: &str,
        default: &'n Node,
        passed: impl FnOnce(Var) -> Passed,
    ) -> Deferred<'n> {
        let var = self.parameter_variable(name);
        self.frame.passed.push(passed(var));
        Deferred::Default { var, value: self.b.param(), given: self.b.param(), default }
    }

    fn destructured_parameter<'n>(&mut self, items: &'n [Node]) -> Deferred<'n> {
        let value = self.required_parameter("");
        let whole = self.temporary(self.frame.id, Start::Nil);
        self.b.emit(Op::VarSet(whole), &[value]);
        self.frame.passed.push(Passed::Single(whole));
        let mut pending: Vec<&Node> = items.iter().collect();
        while let Some(item) = pending.pop() {
            match item {
                Node::Arg(arg) => drop(self.declare(&arg.name, 0)),
                Node::Restarg(arg) => arg.name.iter().for_each(|name| _ = self.declare(name, 0)),
                Node::Mlhs(list) => pending.extend(&list.items),
                _ => {}
            }
        }
        Deferred::Destructure(items, value)
    }
}

enum Deferred<'n> {
    Destructure(&'n [Node], Value),
    Default { var: Var, value: Value, given: Value, default: &'n Node },
}
