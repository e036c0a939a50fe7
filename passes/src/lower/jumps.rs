//! Exceptions, `ensure`, and the jumps that leave loops, blocks and methods.
//!
//! A jump within a function is an edge, with a copy of each `ensure` on the way. One that leaves a block
//! throws a token, which its target catches; inlining usually turns that back into an edge.

use super::Lowerer;
use super::conditions::Outcome;
use crate::captures::Start;
use ir::function::Refinement;
use ir::program::CodeKind;
use ir::{BlockId, Edge, Exit, FuncId, Literal, ModuleId, Op, Primitive, Value, Var};
use lib_ruby_parser::{Node, nodes};
use std::rc::Rc;

/// Something that a jump may have to leave.
#[derive(Clone)]
pub enum Unwind {
    Loop {
        header: BlockId,
        start: BlockId,
        exit: BlockId,
    },
    /// With the handler outside it.
    Ensure(Rc<Node>, Option<Edge>),
    /// An exception is being handled; `$!` goes back to this value.
    Handling(Value),
    Retry(BlockId),
}

/// The variables through which a block jumps to a function around it.
#[derive(Clone, Copy)]
pub struct Escape {
    token: Var,
    value: Var,
}

/// Set in a token while its target is still running.
const LIVE: &str = "%live";

impl Lowerer<'_> {
    pub(super) fn return_(&mut self, node: &Node, args: &[Node]) -> Value {
        let value = self.jump_value(args);
        let target = self.visible_frames().find(|frame| frame.kind != CodeKind::Block).expect("blocks have a home");
        let (id, known) = (target.id, target.returns);
        if id == self.frame.id {
            if self.frame.kind == CodeKind::Body && self.frame.known_self != Some(ModuleId::MAIN) {
                return self.error(node, "Invalid return in class/module body");
            }
            if self.frame.kind == CodeKind::Body && !args.is_empty() {
                let file = &self.sources[self.unit.file].name;
                let text = Literal::utf8(&format!("{file}: warning: argument of top-level return is ignored\n"));
                let text = self.b.literal(text);
                self.kernel_helper("__syntax_warning", &[text]);
            }
            return self.leave(0, self.frame.exit, &[value]);
        }
        let escape = known.unwrap_or_else(|| self.new_escape(id));
        self.frame_mut(id).returns = Some(escape);
        let left: Vec<FuncId> = self.visible_frames().map(|frame| frame.id).take_while(|&each| each != id).collect();
        left.into_iter().for_each(|each| self.frame_mut(each).jumps_out = true);
        self.escape(escape, "return", value)
    }

    pub(super) fn break_(&mut self, node: &Node, args: &[Node]) -> Value {
        let value = self.jump_value(args);
        match (self.innermost_loop(), self.frame.kind) {
            (Some((depth, [_, _, exit])), _) => self.leave(depth, exit, &[value]),
            (None, CodeKind::Lambda) => self.leave(0, self.frame.exit, &[value]),
            (None, CodeKind::Block) if !self.frame.is_eval => {
                let parent = self.outer.last().expect("blocks have a parent").1.id;
                let escape = self.frame.breaks.unwrap_or_else(|| self.new_escape(parent));
                (self.frame.breaks, self.frame.jumps_out) = (Some(escape), true);
                self.escape(escape, "break", value)
            }
            _ => self.error(node, "Invalid break, outside any loop or block"),
        }
    }

    pub(super) fn next(&mut self, node: &Node, args: &[Node]) -> Value {
        let value = self.jump_value(args);
        match self.innermost_loop() {
            Some((depth, [header, ..])) => self.leave(depth, header, &[]),
            None if self.frame.is_closure() && !self.frame.is_eval => self.leave(0, self.frame.exit, &[value]),
            None => self.error(node, "Invalid next, outside any loop or block"),
        }
    }

    pub(super) fn redo(&mut self, node: &Node) -> Value {
        match self.innermost_loop() {
            Some((depth, [_, start, _])) => self.leave(depth, start, &[]),
            None if self.frame.is_closure() && !self.frame.is_eval => self.leave(0, self.frame.start, &[]),
            None => self.error(node, "Invalid redo, outside any loop or block"),
        }
    }

    pub(super) fn retry(&mut self, node: &Node) -> Value {
        let mut entries = self.frame.unwinding.iter().enumerate().rev();
        match entries
            .find_map(|(depth, entry)| if let Unwind::Retry(start) = entry { Some((depth, *start)) } else { None })
        {
            Some((depth, start)) => self.leave(depth, start, &[]),
            None => self.error(node, "Invalid retry without rescue"),
        }
    }

    fn jump_value(&mut self, args: &[Node]) -> Value {
        match args {
            [] => self.b.nil(),
            [only] if !matches!(only, Node::Splat(_)) => self.expr(only),
            _ => self.array(args),
        }
    }

    fn innermost_loop(&self) -> Option<(usize, [BlockId; 3])> {
        self.frame.unwinding.iter().enumerate().rev().find_map(|(depth, entry)| match *entry {
            Unwind::Loop { header, start, exit } => Some((depth, [header, start, exit])),
            _ => None,
        })
    }

    /// Jumps out of everything from `depth` inwards.
    fn leave(&mut self, depth: usize, target: BlockId, args: &[Value]) -> Value {
        let (unwinding, handler) = (self.frame.unwinding.clone(), self.b.handler.clone());
        while self.frame.unwinding.len() > depth {
            match self.frame.unwinding.pop() {
                Some(Unwind::Ensure(cleanup, outer)) => {
                    self.b.set_handler(outer);
                    self.expr(&cleanup);
                }
                Some(Unwind::Handling(previous)) => self.set_current_error(previous),
                _ => {}
            }
        }
        (self.frame.unwinding, self.b.handler) = (unwinding, handler);
        self.b.jump(target, args);
        self.b.nil()
    }

    fn new_escape(&mut self, owner: FuncId) -> Escape {
        Escape { token: self.temporary(owner, Start::Nil), value: self.temporary(owner, Start::Unused) }
    }

    fn escape(&mut self, escape: Escape, reason: &str, value: Value) -> Value {
        let (token, live) = (self.get(escape.token), self.name(LIVE));
        let is_live = self.b.emit(Op::Get(live), &[token]);
        let orphaned = self.b.guard(is_live);
        self.b.emit(Op::VarSet(escape.value), &[value]);
        self.b.exit(Exit::Throw(token));
        self.b.enter(orphaned);
        let reason = self.symbol_value(reason);
        self.kernel_helper("__orphaned_jump", &[reason, value])
    }

    /// Makes the token that the escape throws.
    pub(super) fn open_escape(&mut self, escape: Escape) -> Value {
        let class = self.module_value(ModuleId::JUMP);
        let token = self.b.primitive(Primitive::Allocate, &[class]);
        self.mark_token(token, true);
        self.b.emit(Op::VarSet(escape.token), &[token]);
        token
    }

    pub(super) fn close_escape(&mut self, token: Value) {
        self.mark_token(token, false);
    }

    fn mark_token(&mut self, token: Value, is_live: bool) {
        let (live, value) = (self.name(LIVE), self.b.literal(Literal::bool(is_live)));
        self.b.emit(Op::Set(live), &[token, value]);
    }

    /// Fills in the handler that takes the escape's value to `target`, and throws anything else on.
    pub(super) fn land_escape(
        &mut self,
        escape: Escape,
        token: Value,
        (landing, thrown): (BlockId, Value),
        target: BlockId,
    ) {
        self.b.enter(landing);
        let is_ours = self.b.primitive(Primitive::Same, &[thrown, token]);
        let passing = self.b.guard(is_ours);
        let value = self.get(escape.value);
        self.b.jump(target, &[value]);
        self.b.enter(passing);
        self.close_escape(token);
        self.b.exit(Exit::Throw(thrown));
    }

    /// Lowers a call whose block may `break` out of it.
    pub(super) fn breakable(&mut self, escape: Option<Escape>, call: impl FnOnce(&mut Self) -> Value) -> Value {
        let Some(escape) = escape else { return call(self) };
        let token = self.open_escape(escape);
        let (exit, result) = self.b.join();
        let (value, landing) = self.protected(call);
        self.b.jump(exit, &[value]);
        self.land_escape(escape, token, landing, exit);
        self.b.enter(exit);
        self.close_escape(token);
        result
    }

    /// Lowers code under a new handler. Gives its value, and the handler's block and thrown value.
    pub(super) fn protected(&mut self, lower: impl FnOnce(&mut Self) -> Value) -> (Value, (BlockId, Value)) {
        let landing = self.b.join();
        let outer = self.b.set_handler(Some(Edge::to(landing.0, &[])));
        let value = lower(self);
        self.b.set_handler(outer);
        (value, landing)
    }

    fn within<T>(&mut self, entry: Unwind, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.unwinding.push(entry);
        let result = lower(self);
        self.frame.unwinding.pop();
        result
    }

    pub(super) fn ensure(&mut self, ensure: &nodes::Ensure) -> Value {
        let Some(cleanup) = ensure.ensure.as_deref() else { return self.optional(ensure.body.as_deref()) };
        let previous = self.current_error();
        let entry = Unwind::Ensure(Rc::new(cleanup.clone()), self.b.handler.clone());
        let (value, (landing, thrown)) =
            self.within(entry, |this| this.protected(|this| this.optional(ensure.body.as_deref())));
        self.expr(cleanup);
        let finished = self.outcome(value);
        self.b.enter(landing);
        self.within(Unwind::Handling(previous), |this| this.expr(cleanup));
        self.b.exit(Exit::Throw(thrown));
        self.resume(finished)
    }

    /// Goes on where the thrown value is an exception, and gives it. `otherwise` runs before a token is thrown on.
    pub(super) fn only_exceptions(&mut self, thrown: Value, otherwise: impl FnOnce(&mut Self)) -> Value {
        let class = self.module_value(ModuleId::EXCEPTION);
        let is_exception = self.b.primitive(Primitive::IsInstance, &[thrown, class]);
        let [exception, token] = self.branch(is_exception);
        self.resume(token);
        otherwise(self);
        self.b.exit(Exit::Throw(thrown));
        self.resume(exception);
        self.narrow(None, Refinement::Matched(true), &[thrown, class])
    }

    pub(super) fn rescue(&mut self, rescue: &nodes::Rescue) -> Value {
        let previous = self.current_error();
        let start = self.b.block();
        self.b.fall_into(start, &[]);
        let (value, (landing, thrown)) = self.protected(|this| this.optional(rescue.body.as_deref()));
        let value = rescue.else_.as_deref().map_or(value, |otherwise| self.expr(otherwise));
        let mut results = vec![self.outcome(value)];

        self.b.enter(landing);
        let mut error = self.only_exceptions(thrown, |_| {});
        for clause in
            rescue.rescue_bodies.iter().filter_map(|node| if let Node::RescueBody(it) = node { Some(it) } else { None })
        {
            let matched = self.at(&clause.keyword_l, |this| this.rescue_tests(clause.exc_list.as_deref(), &mut error));
            let next = self.b.current;
            let caught = self.rejoin(&matched);
            results.push(self.within(Unwind::Retry(start), |this| this.rescue_body(clause, caught, previous)));
            self.b.enter(next);
        }
        self.b.exit(Exit::Throw(thrown));
        self.rejoin(&results)
    }

    /// Gives the outcomes where a class matches, and goes on where none does.
    fn rescue_tests(&mut self, list: Option<&Node>, error: &mut Value) -> Vec<Outcome> {
        let classes = match list {
            Some(Node::Array(list)) => list.elements.iter().map(Some).collect(),
            _ => vec![None],
        };
        let test = |class: Option<&Node>| {
            let [passed, failed] = if let Some(splat @ Node::Splat(_)) = class {
                let list = self.array(std::slice::from_ref(splat));
                let answer = self.helper(list, "__any_rescues?", &[*error]);
                self.branch(answer).map(|outcome| Outcome { value: *error, ..outcome })
            } else {
                let class = match class {
                    Some(node) if self.static_module(node).is_some() => self.expr(node),
                    Some(node) => {
                        let value = self.expr(node);
                        self.helper(value, "__as_rescue_class", &[])
                    }
                    None => self.prelude_constant("StandardError"),
                };
                self.test_match(class, *error, None, true)
            };
            *error = self.resume(failed);
            passed
        };
        classes.into_iter().map(test).collect()
    }

    fn rescue_body(&mut self, clause: &nodes::RescueBody, caught: Value, previous: Value) -> Outcome {
        self.set_current_error(caught);
        let (value, (landing, thrown)) = self.within(Unwind::Handling(previous), |this| {
            this.protected(|this| {
                if let Some(target) = clause.exc_var.as_deref() {
                    let place = this.place(target);
                    this.write(&place, caught);
                }
                this.optional(clause.body.as_deref())
            })
        });
        self.set_current_error(previous);
        let finished = self.outcome(value);
        self.b.enter(landing);
        self.only_exceptions(thrown, |this| this.set_current_error(previous));
        self.b.exit(Exit::Throw(thrown));
        finished
    }
}
