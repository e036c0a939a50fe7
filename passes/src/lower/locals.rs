//! Local variables: which scope owns each, and the hidden ones that hold `self` and the block.

use super::Lowerer;
use super::functions::Frame;
use crate::captures::{Start, Variable};
use crate::timeline::Mention;
use indexmap::IndexSet;
use ir::call::Hidden;
use ir::names::HIDDEN;
use ir::program::Assignment;
use ir::{FuncId, Op, Value, Var};
use lib_ruby_parser::traverse::visitor::{self, Visitor};
use lib_ruby_parser::{Node, nodes};

pub const BLOCK: &str = "%block";

#[derive(Clone, Copy)]
pub struct Local {
    pub var: Var,
    /// Code before this offset does not see it.
    from: usize,
    /// `it` or a numbered parameter.
    pub is_implicit: bool,
}

impl Lowerer<'_> {
    /// The current function, then those whose variables it can see.
    pub(super) fn visible_frames(&self) -> impl Iterator<Item = &Frame> {
        let mut open = true;
        let frames = std::iter::once(&self.frame).chain(self.outer.iter().rev().map(|(_, frame)| frame));
        frames.take_while(move |frame| std::mem::replace(&mut open, frame.is_closure()))
    }

    /// The method or body that the current code is written in.
    pub(super) fn home_frame(&self) -> &Frame {
        self.visible_frames().last().expect("there is a current frame")
    }

    pub(super) fn frame_mut(&mut self, id: FuncId) -> &mut Frame {
        let mut frames = std::iter::once(&mut self.frame).chain(self.outer.iter_mut().rev().map(|(_, frame)| frame));
        frames.find(|frame| frame.id == id).expect("the function is being lowered")
    }

    pub(super) fn find_local(&self, name: &str, offset: usize) -> Option<Var> {
        // The text of an `eval` sees every named variable around it, even those that are assigned later.
        let mut is_outside_eval = false;
        self.visible_frames().find_map(|frame| {
            let is_visible = |local: &&Local| if is_outside_eval { !local.is_implicit } else { local.from <= offset };
            let found = frame.locals.get(name).filter(is_visible);
            is_outside_eval |= frame.is_eval;
            Some(found?.var)
        })
    }

    /// The variable that a `Binding` would know by this name.
    pub(super) fn written_local(&self, name: &str) -> Option<Var> {
        self.find_local(name, usize::MAX).filter(|_| self.local_names().contains(name))
    }

    pub(super) fn declare(&mut self, name: &str, from: usize) -> Var {
        let var = self.new_variable(name, self.frame.id, Start::Nil);
        self.frame.locals.insert(name.into(), Local { var, from, is_implicit: false });
        var
    }

    /// A variable that no name refers to.
    pub(super) fn temporary(&mut self, owner: FuncId, start: Start) -> Var {
        self.new_variable(&format!("{HIDDEN}{}", self.variables.len()), owner, start)
    }

    fn new_variable(&mut self, name: &str, owner: FuncId, start: Start) -> Var {
        // A block can capture two variables of one name: an outer one, and one declared after an inner block.
        let is_shadowing = !name.starts_with(HIDDEN) && self.find_local(name, usize::MAX).is_some();
        let field = if is_shadowing { format!("{name}{HIDDEN}{}", self.variables.len()) } else { name.into() };
        let field = self.program.names.intern(&field);
        self.variables.push(Variable { field, owner, start })
    }

    /// Declares the variables that a scope's own code assigns, unless they belong to a scope around it.
    pub(super) fn declare_assigned(&mut self, code: &[Option<&Node>]) {
        let mut scan = Assigned::default();
        code.iter().flatten().for_each(|node| scan.visit(node));
        scan.names.sort_by_key(|&(_, offset)| offset);
        for (name, offset) in scan.names {
            if self.find_local(&name, offset).is_none() {
                self.declare(&name, offset);
            }
        }
    }

    pub(super) fn local(&mut self, name: &str, node: &Node) -> Var {
        let offset = node.expression().begin;
        // A heredoc's body comes later in the text than code that runs after it, and the other way round.
        let found = self.find_local(name, offset).or_else(|| self.find_local(name, usize::MAX));
        found.unwrap_or_else(|| self.declare(name, offset))
    }

    /// The names that are in scope, innermost first.
    pub(super) fn local_names(&self) -> IndexSet<String> {
        let is_written = |name: &str| !name.is_empty() && !name.starts_with(HIDDEN) && !name.starts_with("__anonymous");
        let mut names = IndexSet::new();
        for frame in self.visible_frames() {
            let mut locals: Vec<_> =
                frame.locals.iter().filter(|(name, it)| is_written(name) && !it.is_implicit).collect();
            locals.sort_by_key(|(_, local)| local.var);
            names.extend(locals.into_iter().map(|(name, _)| name.clone()));
        }
        names
    }

    pub(super) fn local_variables(&mut self) -> Value {
        let symbols: Vec<Value> = self.local_names().iter().map(|name| self.symbol_value(name)).collect();
        self.b.emit(Op::Tuple, &symbols)
    }

    pub(super) fn read_local(&mut self, name: &str, node: &Node) -> Value {
        let var = self.local(name, node);
        self.get(var)
    }

    pub(super) fn get(&mut self, var: Var) -> Value {
        self.b.emit(Op::VarGet(var), &[])
    }

    pub(super) fn set(&mut self, var: Var, value: Value) {
        self.b.emit(Op::VarSet(var), &[value]);
        self.frame.assignment_count += 1;
        let field = &self.program.names[self.variables[var].field];
        let written = field.split(HIDDEN).next().unwrap_or_default().to_owned();
        if !self.unit.is_prelude && !written.is_empty() {
            let name = self.name(&written);
            self.frame.assignments.push(Assignment { name, value });
        }
    }

    /// A variable of the enclosing method or body, made on first use.
    pub(super) fn home_variable(&mut self, name: &str, start: Start) -> Var {
        let home = self.home_frame();
        if let Some(local) = home.locals.get(name) {
            return local.var;
        }
        let owner = home.id;
        let var = self.new_variable(name, owner, start);
        self.frame_mut(owner).locals.insert(name.into(), Local { var, from: 0, is_implicit: false });
        var
    }

    pub(super) fn hidden(&mut self, hidden: Hidden) -> Value {
        let var = self.home_variable(hidden.variable(), Start::Passed(hidden));
        self.get(var)
    }

    pub(super) fn self_value(&mut self) -> Value {
        let known = self.visible_frames().find_map(|frame| frame.known_self);
        if let Some(module) = known {
            self.timeline.mention(Mention::Module(module));
        }
        self.hidden(Hidden::SelfValue)
    }

    pub(super) fn block_variable(&mut self) -> Var {
        self.home_variable(BLOCK, Start::Nil)
    }
}

/// The names of the groups in a regexp literal without interpolation that can be local variables.
pub fn named_groups(node: &Node) -> Vec<String> {
    let Node::Regexp(regexp) = super::conditions::unwrapped(node) else { return Vec::new() };
    let text = |part: &Node| if let Node::Str(text) = part { Some(text.value.to_string_lossy()) } else { None };
    let source: String = regexp.parts.iter().map(text).collect::<Option<_>>().unwrap_or_default();
    let unescaped = source.replace("\\\\", "").replace("\\(", "");
    let names = unescaped
        .split("(?")
        .skip(1)
        .filter_map(|rest| Some(rest.strip_prefix(['<', '\''])?.split_once(['>', '\''])?.0));
    let is_local = |name: &&str| {
        name.starts_with(|first: char| first == '_' || first.is_lowercase())
            && name.chars().all(|c| c == '_' || c.is_alphanumeric())
    };
    names.filter(is_local).map(String::from).collect()
}

/// Finds the assignments of one scope.
#[derive(Default)]
struct Assigned {
    names: Vec<(String, usize)>,
}

impl Visitor for Assigned {
    fn on_lvasgn(&mut self, node: &nodes::Lvasgn) {
        self.names.push((node.name.clone(), node.expression_l.begin));
        visitor::visit_lvasgn(self, node);
    }

    fn on_match_var(&mut self, node: &nodes::MatchVar) {
        self.names.push((node.name.clone(), node.expression_l.begin));
    }

    fn on_send(&mut self, node: &nodes::Send) {
        if let Some(pattern) = node.recv.as_deref().filter(|_| node.method_name == "=~") {
            self.names.extend(named_groups(pattern).into_iter().map(|name| (name, node.expression_l.end)));
        }
        visitor::visit_send(self, node);
    }

    fn on_block(&mut self, node: &nodes::Block) {
        self.visit(&node.call);
    }

    fn on_numblock(&mut self, node: &nodes::Numblock) {
        self.visit(&node.call);
    }

    fn on_class(&mut self, node: &nodes::Class) {
        node.superclass.iter().for_each(|superclass| self.visit(superclass));
    }

    fn on_s_class(&mut self, node: &nodes::SClass) {
        self.visit(&node.expr);
    }

    fn on_defs(&mut self, node: &nodes::Defs) {
        self.visit(&node.definee);
    }

    fn on_def(&mut self, _: &nodes::Def) {}

    fn on_module(&mut self, _: &nodes::Module) {}
}

/// Whether a block's own code reads the implicit parameter `it`.
pub fn reads_it(body: &Node) -> bool {
    struct Finder(bool);
    impl Visitor for Finder {
        fn on_send(&mut self, node: &nodes::Send) {
            self.0 |= node.method_name == "it" && node.recv.is_none() && node.args.is_empty() && node.begin_l.is_none();
            visitor::visit_send(self, node);
        }

        fn on_block(&mut self, node: &nodes::Block) {
            match &*node.call {
                Node::Send(send) => visitor::visit_send(self, send),
                other => self.visit(other),
            }
        }

        fn on_numblock(&mut self, node: &nodes::Numblock) {
            self.visit(&node.call);
        }

        fn on_def(&mut self, _: &nodes::Def) {}

        fn on_defs(&mut self, _: &nodes::Defs) {}

        fn on_class(&mut self, _: &nodes::Class) {}

        fn on_s_class(&mut self, _: &nodes::SClass) {}

        fn on_module(&mut self, _: &nodes::Module) {}
    }
    let mut finder = Finder(false);
    finder.visit(body);
    finder.0
}

/// Whether a method passes its `...` on from where the arguments themselves are out of reach, or after a splat.
pub fn forwards_indirectly(body: &Node) -> bool {
    #[derive(Default)]
    struct Finder {
        depth: u32,
        found: bool,
    }
    impl Finder {
        fn inside(&mut self, body: Option<&Node>) {
            self.depth += 1;
            body.into_iter().for_each(|body| self.visit(body));
            self.depth -= 1;
        }
    }
    impl Visitor for Finder {
        fn on_forwarded_args(&mut self, _: &nodes::ForwardedArgs) {
            self.found |= self.depth > 0;
        }

        fn on_send(&mut self, node: &nodes::Send) {
            let has_splat = node.args.iter().any(|arg| matches!(arg, Node::Splat(_)));
            self.found |= node.method_name == "eval";
            self.depth += u32::from(has_splat);
            visitor::visit_send(self, node);
            self.depth -= u32::from(has_splat);
        }

        fn on_z_super(&mut self, _: &nodes::ZSuper) {
            self.found |= self.depth > 0;
        }

        fn on_block(&mut self, node: &nodes::Block) {
            self.visit(&node.call);
            self.inside(node.body.as_deref());
        }

        fn on_numblock(&mut self, node: &nodes::Numblock) {
            self.visit(&node.call);
            self.inside(Some(&node.body));
        }

        fn on_for(&mut self, node: &nodes::For) {
            self.visit(&node.iteratee);
            self.inside(node.body.as_deref());
        }
    }
    let mut finder = Finder::default();
    finder.visit(body);
    finder.found
}
