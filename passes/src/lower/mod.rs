//! Lowers syntax trees to untyped code, and fills the index on the way.
//!
//! Every expression gives a value. Code after a jump goes into a block that nothing reaches. What we
//! cannot compile becomes a `Refuse` instruction, so that it only matters if the program can get there.

mod arguments;
mod assign;
mod autoload;
mod bridge;
mod calls;
mod checks;
mod class_variables;
mod classes;
mod conditions;
mod dedent;
mod defined;
mod delegators;
mod dynamic;
mod eval;
mod functions;
mod globals;
mod jumps;
mod libraries;
mod literals;
mod load_path;
mod locals;
mod macros;
mod methods;
mod outline;
mod parse;
mod patterns;
mod postponed;
mod primitives;
mod records;
mod require_lists;
mod requires;
mod signals;
mod statics;
mod templates;

use crate::captures::Variables;
use crate::timeline::{Mention, Timeline};
use crate::{Files, Request};
use functions::{Frame, Scope};
use indexmap::IndexSet;
use ir::index::Index;
use ir::source::{Diagnostic, SiteData, Sources, Span};
use ir::{Builder, FuncId, GlobalId, Literal, ModuleId, Name, Op, Program, Site, Value};
use lib_ruby_parser::{Loc, Node};
use requires::{Loader, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use signals::Signals;

/// Far above real code, and far below what would exhaust the compiler's stack.
const MAX_NESTING: u32 = 5_000;

struct Lowerer<'a> {
    program: &'a mut Program,
    sources: &'a mut Sources,
    loader: Loader<'a>,
    timeline: Timeline,
    errors: Vec<Diagnostic>,

    unit: Unit,
    b: Builder,
    frame: Frame,
    /// The functions whose lowering is suspended, outermost first.
    outer: Vec<(Builder, Frame)>,
    variables: Variables,
    /// Whether the statement being lowered runs exactly once, in source order.
    direct: bool,
    depth: u32,
    signals: Signals,

    globals: FxHashMap<Name, GlobalId>,
    autoloads: autoload::Autoloads,
    global_aliases: FxHashMap<String, String>,
    class_variables: class_variables::ClassVariables,
    /// The literal text that each variable was last given.
    texts: FxHashMap<ir::Var, String>,
    /// The prelude's methods that can set their caller's `$~`.
    match_setters: FxHashSet<Name>,
    /// The names that the user's code has given to methods so far.
    user_methods: FxHashSet<Name>,
    /// Those of them that pass a parameter on as the name of a method, constant or variable.
    name_takers: FxHashSet<Name>,
    /// The constants that the code so far may assign or remove behind the index's back.
    computed_constants: FxHashSet<Name>,
    spelled: IndexSet<Name>,
    spelling: dynamic::Spelling,
    postponed: FxHashMap<FuncId, postponed::Postponed>,
}

pub fn program(request: &Request, files: &mut dyn Files, sources: &mut Sources) -> Result<Program, Vec<Diagnostic>> {
    program_with(Signals::Unmentioned, request, files, sources)
}

fn program_with(
    signals: Signals,
    request: &Request,
    files: &mut dyn Files,
    sources: &mut Sources,
) -> Result<Program, Vec<Diagnostic>> {
    let mut program = Program {
        names: Default::default(),
        sites: Default::default(),
        index: Index::with_builtins(),
        code: Default::default(),
        globals: Default::default(),
        entry: FuncId::default(),
        dispatched: Default::default(),
        spelled: IndexSet::new(),
        marks_keywords: false,
        completer: None,
        errors: Vec::new(),
    };
    let blank = program.names.intern("");
    program.sites.push(SiteData { span: None, label: blank, method: blank, dispatches: false, caller: None });
    let mut lowerer = Lowerer::new(&mut program, request, files, sources);
    lowerer.signals = signals;
    lowerer.bind_builtins();
    lowerer.program.entry = lowerer.entry();
    if lowerer.signals == Signals::Mentioned {
        *sources = Sources::default();
        return program_with(Signals::Polled, request, files, sources);
    }
    lowerer.share_class_variables();
    lowerer.spell_affixed_names();
    lowerer.program.spelled = std::mem::take(&mut lowerer.spelled);
    if !lowerer.errors.is_empty() {
        return Err(lowerer.errors);
    }
    lowerer.leave_remainder();
    Ok(program)
}

impl<'a> Lowerer<'a> {
    fn new(program: &'a mut Program, request: &'a Request, files: &'a mut dyn Files, sources: &'a mut Sources) -> Self {
        Lowerer {
            program,
            sources,
            loader: Loader::new(request, files),
            timeline: Timeline::default(),
            errors: Vec::new(),
            unit: Unit::default(),
            b: Builder::new(Site::HIDDEN),
            frame: Frame::outermost(Scope::top_level()),
            outer: Vec::new(),
            variables: Variables::new(),
            direct: true,
            depth: 0,
            signals: Signals::default(),
            globals: FxHashMap::default(),
            autoloads: Default::default(),
            global_aliases: FxHashMap::default(),
            class_variables: Default::default(),
            texts: FxHashMap::default(),
            match_setters: FxHashSet::default(),
            user_methods: FxHashSet::default(),
            name_takers: FxHashSet::default(),
            computed_constants: FxHashSet::default(),
            spelling: Default::default(),
            spelled: IndexSet::new(),
            postponed: FxHashMap::default(),
        }
    }

    /// Lowers a part of a larger expression.
    fn expr(&mut self, node: &Node) -> Value {
        self.indirectly(|this| this.statement(node))
    }

    fn indirectly<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let direct = std::mem::replace(&mut self.direct, false);
        let result = lower(self);
        self.direct = direct;
        result
    }

    fn optional(&mut self, node: Option<&Node>) -> Value {
        match node {
            Some(node) => self.expr(node),
            None => self.b.nil(),
        }
    }

    fn body(&mut self, node: Option<&Node>) -> Value {
        self.statements(node.map_or(&[], std::slice::from_ref))
    }

    fn statements(&mut self, nodes: &[Node]) -> Value {
        let Some((last, others)) = nodes.split_last() else { return self.b.nil() };
        others.iter().filter(|node| !matches!(node, Node::Defined(_))).for_each(|node| _ = self.statement(node));
        self.statement(last)
    }

    /// Lowers a node that runs whenever, and as often as, the one that contains it.
    fn statement(&mut self, node: &Node) -> Value {
        if self.depth >= MAX_NESTING {
            if self.errors.is_empty() {
                self.error(node, format!("expressions are nested more than {MAX_NESTING} deep"));
            }
            return self.b.nil();
        }
        self.depth += 1;
        let value = self.at(node.expression(), |this| this.lower(node));
        self.depth -= 1;
        value
    }

    fn lower(&mut self, node: &Node) -> Value {
        self.autoload_for(node);
        match node {
            Node::Begin(begin) => self.statements(&begin.statements),
            Node::KwBegin(begin) => self.statements(&begin.statements),
            Node::Self_(_) => self.self_value(),
            Node::Lvar(local) => self.read_local(&local.name, node),
            Node::Const(_)
                if self.unit.is_prelude
                    && let Some(module) = self.static_module(node) =>
            {
                self.module_value(module)
            }
            Node::Ivar(_) | Node::Gvar(_) | Node::Cvar(_) | Node::Const(_) => {
                let place = self.place(node);
                self.read(&place)
            }
            Node::BackRef(reference) => self.read_global(&reference.name),
            Node::NthRef(reference) => self.read_global(&format!("${}", reference.name)),
            Node::Cbase(_) => self.module_value(ModuleId::OBJECT),

            Node::Lvasgn(assign) => self.simple_assignment(node, assign.value.as_deref()),
            Node::Ivasgn(assign) => self.simple_assignment(node, assign.value.as_deref()),
            Node::Gvasgn(assign) => self.simple_assignment(node, assign.value.as_deref()),
            Node::Cvasgn(assign) => self.simple_assignment(node, assign.value.as_deref()),
            Node::IndexAsgn(assign) => self.simple_assignment(node, assign.value.as_deref()),
            Node::Casgn(assign) => self.constant_assignment(node, assign),
            Node::Masgn(assign) => self.multiple_assignment(&assign.lhs, &assign.rhs),
            Node::OpAsgn(assign) => self.operator_assignment(&assign.recv, &assign.operator, &assign.value),
            Node::OrAsgn(assign) => self.logical_assignment(&assign.recv, false, &assign.value),
            Node::AndAsgn(assign) => self.logical_assignment(&assign.recv, true, &assign.value),

            Node::Send(_) | Node::CSend(_) | Node::Index(_) | Node::Super(_) | Node::ZSuper(_) | Node::Yield(_) => {
                self.call(node, None)
            }
            Node::Block(_) | Node::Numblock(_) => self.call_with_block(node),
            Node::Defined(defined) => self.defined(&defined.value),

            Node::If(it) => self.conditional(&it.cond, it.if_true.as_deref(), it.if_false.as_deref()),
            Node::IfMod(it) => self.conditional(&it.cond, it.if_true.as_deref(), it.if_false.as_deref()),
            Node::IfTernary(it) => self.conditional(&it.cond, Some(&it.if_true), Some(&it.if_false)),
            Node::And(_) | Node::Or(_) => self.logical(node),
            Node::IFlipFlop(it) => self.flip_flop(it.left.as_deref(), it.right.as_deref(), true),
            Node::EFlipFlop(it) => self.flip_flop(it.left.as_deref(), it.right.as_deref(), false),
            Node::Case(case) => self.case(case),
            Node::CaseMatch(case) => self.case_in(case),
            Node::MatchPattern(it) => self.require_pattern(&it.value, &it.pattern),
            Node::MatchPatternP(it) => self.test_pattern(&it.value, &it.pattern),
            Node::While(it) => self.conditional_loop(&it.cond, true, it.body.as_deref(), false),
            Node::Until(it) => self.conditional_loop(&it.cond, false, it.body.as_deref(), false),
            Node::WhilePost(it) => self.conditional_loop(&it.cond, true, Some(&it.body), true),
            Node::UntilPost(it) => self.conditional_loop(&it.cond, false, Some(&it.body), true),
            Node::For(it) => self.for_loop(it),

            Node::Rescue(rescue) => self.rescue(rescue),
            Node::Ensure(ensure) => self.ensure(ensure),
            Node::Return(jump) => self.return_(node, &jump.args),
            Node::Break(jump) => self.break_(node, &jump.args),
            Node::Next(jump) => self.next(node, &jump.args),
            Node::Redo(_) => self.redo(node),
            Node::Retry(_) => self.retry(node),
            Node::Postexe(end) => self.end_block(node, end.body.as_deref()),
            Node::Preexe(_) => self.b.nil(),
            Node::MatchCurrentLine(it) => {
                let (pattern, line) = (self.expr(&it.re), self.read_global("$_"));
                self.send(pattern, "=~", &[line])
            }

            Node::Class(class) => {
                self.module_statement(node, &class.name, Some(class.superclass.as_deref()), class.body.as_deref())
            }
            Node::Module(module) => self.module_statement(node, &module.name, None, module.body.as_deref()),
            Node::SClass(class) => self.singleton_class(node, &class.expr, class.body.as_deref()),
            Node::Def(def) => self.def(node, None, &def.name, def.args.as_deref(), def.body.as_deref()),
            Node::Defs(def) => self.def(node, Some(&def.definee), &def.name, def.args.as_deref(), def.body.as_deref()),
            Node::Alias(alias) if matches!(*alias.to, Node::Gvar(_)) => self.alias_global(&alias.to, &alias.from),
            Node::Alias(alias) => self.alias_statement(&alias.to, &alias.from),
            Node::Undef(undef) => self.undef_statement(&undef.names),
            _ => self.literal(node),
        }
    }

    fn span(&self, loc: &Loc) -> Span {
        Span {
            file: self.unit.file,
            start: self.unit.offsets.original(loc.begin),
            end: self.unit.offsets.original(loc.end),
        }
    }

    fn line_of(&self, loc: &Loc) -> u32 {
        self.sources[self.unit.file].line(self.span(loc).start)
    }

    /// Gives what `lower` emits this place in the source.
    fn at<T>(&mut self, loc: &Loc, lower: impl FnOnce(&mut Self) -> T) -> T {
        if self.unit.is_prelude {
            return lower(self);
        }
        self.at_site(SiteData { span: Some(self.span(loc)), ..self.program.sites[self.b.func.site] }, lower)
    }

    fn at_site<T>(&mut self, site: SiteData, lower: impl FnOnce(&mut Self) -> T) -> T {
        let site = self.program.sites.push(site);
        let outer = std::mem::replace(&mut self.b.site, site);
        let result = lower(self);
        self.b.site = outer;
        result
    }

    fn error(&mut self, node: &Node, message: impl Into<String>) -> Value {
        self.errors.push(Diagnostic::error(message, Some(self.span(node.expression()))));
        self.b.nil()
    }

    fn refuse(&mut self, what: &str, way_round: Option<&str>) -> Value {
        let refusal = Op::Refuse(self.name(what), way_round.map(|text| self.name(text)));
        self.b.emit(refusal, &[])
    }

    fn name(&mut self, text: &str) -> Name {
        self.unit.placeholders.get(text).copied().unwrap_or_else(|| self.program.names.intern(text))
    }

    /// Interns a name, and notes that running this code may look it up.
    fn mention(&mut self, text: &str) -> Name {
        let name = self.name(text);
        if self.unit.is_prelude {
            self.timeline.assume(Mention::Name(name));
        } else {
            self.timeline.mention(Mention::Name(name));
            self.signals.note(text);
        }
        name
    }

    fn helper(&mut self, receiver: Value, name: &str, args: &[Value]) -> Value {
        let name = self.name(name);
        self.b.helper(receiver, name, args)
    }

    /// Calls a helper that does not care about its receiver.
    fn kernel_helper(&mut self, name: &str, args: &[Value]) -> Value {
        let main = self.module_value(ModuleId::MAIN);
        self.helper(main, name, args)
    }

    fn module_value(&mut self, module: ModuleId) -> Value {
        self.b.literal(Literal::module(module))
    }

    fn symbol_value(&mut self, text: &str) -> Value {
        let name = self.name(text);
        self.b.literal(Literal::symbol(name))
    }

    /// The value of `if condition then .. else .. end`.
    fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let outcomes = self.branch(condition);
        self.either(outcomes, |this, _| then(this), |this, _| otherwise(this))
    }
}
