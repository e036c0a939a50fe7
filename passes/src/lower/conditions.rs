//! Branches and loops, and the narrowing of the variables that their conditions test.

use super::Lowerer;
use super::arguments::Arguments;
use super::jumps::Unwind;
use crate::captures::Start;
use ir::call::Style;
use ir::function::Refinement;
use ir::{BlockId, Literal, Op, Primitive, Value, Var};
use lib_ruby_parser::{Node, nodes};

/// One way that a test can go: a block to go on in, and the tested value as known there.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub block: BlockId,
    pub value: Value,
}

/// Truthy, then falsy.
pub type Outcomes = [Outcome; 2];

/// The node without parentheses around it.
pub fn unwrapped(node: &Node) -> &Node {
    match node {
        Node::Begin(begin) if begin.statements.len() == 1 => unwrapped(&begin.statements[0]),
        _ => node,
    }
}

impl Lowerer<'_> {
    pub(super) fn branch(&mut self, condition: Value) -> Outcomes {
        let failed = self.b.guard(condition);
        [self.b.current, failed].map(|block| Outcome { block, value: condition })
    }

    /// Gives each outcome the value that `refine` emits in it.
    pub(super) fn refined(&mut self, outcomes: Outcomes, mut refine: impl FnMut(&mut Self, bool) -> Value) -> Outcomes {
        [(outcomes[0], true), (outcomes[1], false)].map(|(outcome, passed)| {
            self.b.enter(outcome.block);
            Outcome { value: refine(self, passed), block: self.b.current }
        })
    }

    /// Branches on a value, which the variable holds too.
    pub(super) fn branch_refining(&mut self, value: Value, var: Option<Var>) -> Outcomes {
        let outcomes = self.branch(value);
        self.refined(outcomes, |this, passed| this.narrow(var, Refinement::Truthy(passed), &[value]))
    }

    pub(super) fn narrow(&mut self, var: Option<Var>, refinement: Refinement, args: &[Value]) -> Value {
        let narrowed = self.b.emit(Op::Refine(refinement), args);
        if let Some(var) = var {
            self.b.emit(Op::VarRefine(var), &[narrowed]);
        }
        narrowed
    }

    pub(super) fn merge(&mut self, outcomes: &[Outcome]) -> Outcome {
        if let [only] = outcomes {
            return *only;
        }
        let (block, value) = self.b.join();
        for outcome in outcomes {
            self.b.enter(outcome.block);
            self.b.jump(block, &[outcome.value]);
        }
        Outcome { block, value }
    }

    pub(super) fn outcome(&self, value: Value) -> Outcome {
        Outcome { block: self.b.current, value }
    }

    pub(super) fn resume(&mut self, outcome: Outcome) -> Value {
        self.b.enter(outcome.block);
        outcome.value
    }

    /// Goes on after all the outcomes, with the value of the one that happened.
    pub(super) fn rejoin(&mut self, outcomes: &[Outcome]) -> Value {
        let merged = self.merge(outcomes);
        self.resume(merged)
    }

    pub(super) fn either(
        &mut self,
        [passed, failed]: Outcomes,
        then: impl FnOnce(&mut Self, Value) -> Value,
        otherwise: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        self.b.enter(passed.block);
        let value = then(self, passed.value);
        let first = self.outcome(value);
        self.b.enter(failed.block);
        let value = otherwise(self, failed.value);
        self.rejoin(&[first, self.outcome(value)])
    }

    /// The local variable that holds the node's value just after it is evaluated.
    pub(super) fn variable_of(&mut self, node: &Node) -> Option<Var> {
        match unwrapped(node) {
            Node::Lvar(local) => Some(self.local(&local.name, node)),
            Node::Lvasgn(local) => Some(self.local(&local.name, node)),
            Node::Send(send) => self.undeclared_local(send),
            _ => None,
        }
    }

    pub(super) fn test(&mut self, node: &Node) -> Outcomes {
        match unwrapped(node) {
            Node::And(and) => {
                let [passed, failed] = self.test(&and.lhs);
                self.resume(passed);
                let [both, second_failed] = self.test(&and.rhs);
                [both, self.merge(&[failed, second_failed])]
            }
            Node::Or(or) => {
                let [passed, failed] = self.test(&or.lhs);
                self.resume(failed);
                let [second_passed, neither] = self.test(&or.rhs);
                [self.merge(&[passed, second_passed]), neither]
            }
            whole @ Node::Send(send) => self.at(&send.expression_l, |this| this.test_call(whole, send)),
            _ => self.test_value(node),
        }
    }

    fn test_value(&mut self, node: &Node) -> Outcomes {
        let value = self.expr(node);
        let var = self.variable_of(node);
        self.branch_refining(value, var)
    }

    fn test_call(&mut self, node: &Node, send: &nodes::Send) -> Outcomes {
        let name = send.method_name.as_str();
        let is_simple = |arg: &Node| {
            matches!(arg, Node::Const(_) | Node::Sym(_) | Node::Nil(_) | Node::True(_) | Node::False(_) | Node::Lvar(_))
        };
        match (send.recv.as_deref(), name, &send.args[..]) {
            (None, "block_given?", []) => {
                let var = self.block_variable();
                let block = self.get(var);
                let outcomes = self.branch_refining(block, Some(var));
                self.refined(outcomes, |this, passed| this.b.literal(Literal::bool(passed)))
            }
            // `!` is a method. Calling it on each outcome keeps what was learnt, and inference drops the impossible paths.
            (Some(operand), "!", []) => {
                let [first, second] = self.test(operand).map(|outcome| {
                    let value = self.resume(outcome);
                    let negated = self.send(value, "!", &[]);
                    self.branch_refining(negated, None)
                });
                [0, 1].map(|side| self.merge(&[first[side], second[side]]))
            }
            (Some(class), "===", [subject]) if self.is_prelude_module(class) => {
                let (class, value, var) = (self.expr(class), self.expr(subject), self.variable_of(subject));
                let answer = self.b.primitive(Primitive::IsInstance, &[value, class]);
                self.branch_on_match(answer, class, value, var, false)
            }
            (Some(pattern), "===", [subject @ Node::Lvar(_)]) => {
                let (pattern, value, var) = (self.expr(pattern), self.expr(subject), self.variable_of(subject));
                self.test_match(pattern, value, var, false)
            }
            (Some(receiver), _, args) if args.iter().all(is_simple) => {
                let subject = match args.first() {
                    Some(first) if self.is_primitive(receiver) => (name == "responds?").then_some(first),
                    Some(Node::Nil(_) | Node::True(_) | Node::False(_)) if matches!(name, "==" | "!=") => {
                        Some(receiver)
                    }
                    _ => name.ends_with('?').then_some(receiver),
                };
                let Some(var) = subject.and_then(|subject| self.variable_of(subject)) else {
                    return self.test_value(node);
                };
                let answer = self.expr(node);
                let value = self.get(var);
                let outcomes = self.branch(answer);
                self.refined(outcomes, |this, passed| {
                    this.narrow(Some(var), Refinement::Answered(passed), &[value, answer]);
                    this.narrow(None, Refinement::Truthy(passed), &[answer])
                })
            }
            _ => self.test_value(node),
        }
    }

    /// Branches on `pattern === subject`. The outcomes carry the narrowed subject if `gives_subject`, else the answer.
    pub(super) fn test_match(
        &mut self,
        pattern: Value,
        subject: Value,
        var: Option<Var>,
        gives_subject: bool,
    ) -> Outcomes {
        let answer = self.send_privately(pattern, "===", &[subject]);
        self.branch_on_match(answer, pattern, subject, var, gives_subject)
    }

    /// Whether this is the prelude naming a module, so that `===` on it needs no call.
    pub(super) fn is_prelude_module(&self, node: &Node) -> bool {
        self.unit.is_prelude && matches!(node, Node::Const(_)) && self.static_module(node).is_some()
    }

    fn branch_on_match(
        &mut self,
        answer: Value,
        pattern: Value,
        subject: Value,
        var: Option<Var>,
        gives_subject: bool,
    ) -> Outcomes {
        let outcomes = self.branch(answer);
        self.refined(outcomes, |this, passed| {
            let narrowed = this.narrow(var, Refinement::Matched(passed), &[subject, pattern]);
            if gives_subject { narrowed } else { this.narrow(None, Refinement::Truthy(passed), &[answer]) }
        })
    }

    pub(super) fn conditional(&mut self, condition: &Node, then: Option<&Node>, otherwise: Option<&Node>) -> Value {
        if let Some(holds) = self.static_condition(condition).filter(|_| !self.loader.renames_program) {
            return self.body(if holds { then } else { otherwise });
        }
        let outcomes = self.test(condition);
        self.either(outcomes, |this, _| this.optional(then), |this, _| this.optional(otherwise))
    }

    pub(super) fn logical(&mut self, node: &Node) -> Value {
        match node {
            Node::And(and) => {
                let outcomes = self.test(&and.lhs);
                self.either(outcomes, |this, _| this.expr(&and.rhs), |_, falsy| falsy)
            }
            Node::Or(or) => {
                let outcomes = self.test(&or.lhs);
                self.either(outcomes, |_, truthy| truthy, |this, _| this.expr(&or.rhs))
            }
            _ => unreachable!("not a logical operator"),
        }
    }

    pub(super) fn case(&mut self, case: &nodes::Case) -> Value {
        let mut subject = case.expr.as_deref().map(|node| self.expr(node));
        let var = case.expr.as_deref().and_then(|node| self.variable_of(node));
        let mut undisturbed = true;
        let mut results = Vec::new();
        for when in
            case.when_bodies.iter().filter_map(|node| if let Node::When(when) = node { Some(when) } else { None })
        {
            let mut matched = Vec::new();
            for pattern in &when.patterns {
                let [passed, failed] = self.at(pattern.expression(), |this| match (pattern, subject) {
                    (Node::Splat(_), _) => {
                        let list = this.array(std::slice::from_ref(pattern));
                        let answer =
                            this.invoke_as(Style::Prelude, list, "__any_case?", Arguments::of(subject.as_slice()));
                        this.branch(answer)
                    }
                    (_, None) => this.test(pattern),
                    (_, Some(value)) => {
                        let assignments = this.frame.assignment_count;
                        let is_module = this.is_prelude_module(pattern);
                        let pattern = this.expr(pattern);
                        undisturbed &= assignments == this.frame.assignment_count;
                        let answer = match is_module {
                            true => this.b.primitive(Primitive::IsInstance, &[value, pattern]),
                            false => this.send_privately(pattern, "===", &[value]),
                        };
                        let outcomes = this.branch_on_match(answer, pattern, value, var.filter(|_| undisturbed), true);
                        subject = Some(outcomes[1].value);
                        outcomes
                    }
                });
                matched.push(passed);
                self.resume(failed);
            }
            let next = self.b.current;
            self.rejoin(&matched);
            let value = self.optional(when.body.as_deref());
            results.push(self.outcome(value));
            self.b.enter(next);
        }
        let value = self.optional(case.else_body.as_deref());
        results.push(self.outcome(value));
        self.rejoin(&results)
    }

    pub(super) fn conditional_loop(
        &mut self,
        condition: &Node,
        runs_while: bool,
        body: Option<&Node>,
        body_first: bool,
    ) -> Value {
        let (header, start, (exit, result)) = (self.b.block(), self.b.block(), self.b.join());
        self.b.jump(if body_first { start } else { header }, &[]);
        self.frame.unwinding.push(Unwind::Loop { header, start, exit });
        self.b.enter(header);
        let outcomes = self.test(condition);
        self.resume(outcomes[usize::from(runs_while)]);
        let nil = self.b.nil();
        self.b.jump(exit, &[nil]);
        self.resume(outcomes[usize::from(!runs_while)]);
        self.b.fall_into(start, &[]);
        self.poll();
        self.optional(body);
        self.b.jump(header, &[]);
        self.frame.unwinding.pop();
        self.b.enter(exit);
        result
    }

    pub(super) fn flip_flop(&mut self, on: Option<&Node>, off: Option<&Node>, checks_off_at_once: bool) -> Value {
        let state = self.temporary(self.home_frame().id, Start::Nil);
        let switch = |this: &mut Self, condition: Option<&Node>, to: bool| {
            let holds = match condition {
                Some(number @ Node::Int(_)) => {
                    let (number, line) = (this.expr(number), this.read_global("$."));
                    this.send(number, "==", &[line])
                }
                _ => this.optional(condition),
            };
            let outcomes = this.branch(holds);
            this.refined(outcomes, |this, passed| {
                let value = this.b.literal(Literal::bool(to == passed));
                this.set(state, value);
                this.b.literal(Literal::bool(passed || !to))
            })
        };
        let is_on = self.get(state);
        let [mut running, idle] = self.branch(is_on);
        self.resume(idle);
        let [started, not_started] = switch(self, on, true);
        let mut results = vec![not_started];
        if checks_off_at_once {
            running = self.merge(&[running, started]);
        } else {
            results.push(started);
        }
        self.resume(running);
        results.extend(switch(self, off, false));
        self.rejoin(&results)
    }
}
