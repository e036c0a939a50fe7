//! Pattern matching.

use super::Lowerer;
use super::conditions::{Outcomes, unwrapped};
use crate::captures::Start;
use ir::{BlockId, Literal, Op, Primitive, Value, Var};
use lib_ruby_parser::{Node, nodes};

/// What happens when a pattern does not match.
#[derive(Clone, Copy)]
enum Mismatch {
    Jump(BlockId),
    /// There is nothing else to try for this value, so the error says why.
    Raise(Value),
}

/// A value to deconstruct, and the variable that keeps the result.
type Source = (Value, Option<Var>);

impl Lowerer<'_> {
    pub(super) fn case_in(&mut self, case: &nodes::CaseMatch) -> Value {
        let subject = self.expr(&case.expr);
        let var = self.variable_of(&case.expr);
        let is_only_chance = case.in_bodies.len() == 1 && case.else_body.is_none();
        let mut undisturbed = true;
        let mut results = Vec::new();
        let cache = self.deconstruction_cache();
        for clause in
            case.in_bodies.iter().filter_map(|node| if let Node::InPattern(it) = node { Some(it) } else { None })
        {
            let next = self.b.block();
            let mismatch = if is_only_chance { Mismatch::Raise(subject) } else { Mismatch::Jump(next) };
            let assignments = self.frame.assignment_count;
            let narrowed = self.cached_pattern(&clause.pattern, subject, mismatch, cache);
            undisturbed &= assignments == self.frame.assignment_count;
            if let Some(var) = var.filter(|_| undisturbed) {
                self.b.emit(Op::VarRefine(var), &[narrowed]);
            }
            if let Some(guard) = clause.guard.as_deref() {
                undisturbed = false;
                let outcomes = match guard {
                    Node::IfGuard(it) => self.test(&it.cond),
                    Node::UnlessGuard(it) => {
                        let [passed, failed] = self.test(&it.cond);
                        [failed, passed]
                    }
                    other => self.test(other),
                };
                self.insist(outcomes, mismatch, "guard", &[]);
            }
            let value = self.optional(clause.body.as_deref());
            results.push(self.outcome(value));
            self.b.enter(next);
        }
        let value = match case.else_body.as_deref() {
            Some(Node::EmptyElse(_)) => self.b.nil(),
            Some(otherwise) => self.expr(otherwise),
            None => self.helper(subject, "__no_pattern_matches", &[]),
        };
        results.push(self.outcome(value));
        self.rejoin(&results)
    }

    pub(super) fn require_pattern(&mut self, subject: &Node, pattern: &Node) -> Value {
        let subject = self.expr(subject);
        self.pattern(pattern, subject, Mismatch::Raise(subject));
        self.b.nil()
    }

    pub(super) fn test_pattern(&mut self, subject: &Node, pattern: &Node) -> Value {
        let (subject, failed) = (self.expr(subject), self.b.block());
        self.pattern(pattern, subject, Mismatch::Jump(failed));
        let outcomes = [self.b.current, failed].map(|block| super::conditions::Outcome { block, value: subject });
        let outcomes = self.refined(outcomes, |this, passed| this.b.literal(Literal::bool(passed)));
        self.rejoin(&outcomes)
    }

    /// Goes on where the test passed. `reason` picks the helper that explains a failure.
    fn insist(&mut self, [passed, failed]: Outcomes, mismatch: Mismatch, reason: &str, details: &[Value]) -> Value {
        self.resume(failed);
        match mismatch {
            Mismatch::Jump(next) => self.b.jump(next, &[]),
            Mismatch::Raise(subject) => _ = self.helper(subject, &format!("__mismatched_{reason}"), details),
        }
        self.resume(passed)
    }

    fn insist_on(&mut self, condition: Value, mismatch: Mismatch, reason: &str, details: &[Value]) -> Value {
        let outcomes = self.branch_refining(condition, None);
        self.insist(outcomes, mismatch, reason, details)
    }

    /// Where a `case` keeps what `deconstruct` gave. That blurs types, so it is only done where the user could tell.
    fn deconstruction_cache(&mut self) -> Option<Var> {
        let name = self.name("deconstruct");
        let is_spelled = || self.sources[self.unit.file].text.windows(11).any(|word| word == b"deconstruct");
        (!self.unit.is_prelude && (self.user_methods.contains(&name) || is_spelled())).then(|| {
            let (cache, nil) = (self.temporary(self.frame.id, Start::Nil), self.b.nil());
            self.b.emit(Op::VarSet(cache), &[nil]);
            cache
        })
    }

    /// Goes on where the value matches, and gives it as narrowed.
    fn pattern(&mut self, pattern: &Node, value: Value, mismatch: Mismatch) -> Value {
        self.cached_pattern(pattern, value, mismatch, None)
    }

    fn cached_pattern(&mut self, pattern: &Node, value: Value, mismatch: Mismatch, cache: Option<Var>) -> Value {
        match unwrapped(pattern) {
            Node::MatchVar(target) => {
                let var = self.local(&target.name, pattern);
                self.set(var, value);
            }
            Node::MatchAs(it) => {
                let narrowed = self.cached_pattern(&it.value, value, mismatch, cache);
                return self.pattern(&it.as_, narrowed, mismatch);
            }
            Node::MatchAlt(it) => {
                let second = self.b.block();
                let narrowed = self.cached_pattern(&it.lhs, value, Mismatch::Jump(second), cache);
                let first = self.outcome(narrowed);
                self.b.enter(second);
                let narrowed = self.cached_pattern(&it.rhs, value, mismatch, cache);
                return self.rejoin(&[first, self.outcome(narrowed)]);
            }
            Node::ConstPattern(it) => {
                let narrowed = self.pattern(&it.const_, value, mismatch);
                return self.cached_pattern(&it.pattern, narrowed, mismatch, cache);
            }
            Node::ArrayPattern(it) => self.array_pattern(&it.elements, false, (value, cache), mismatch),
            Node::ArrayPatternWithTail(it) => self.array_pattern(&it.elements, true, (value, cache), mismatch),
            Node::FindPattern(it) => self.find_pattern(&it.elements, (value, cache), mismatch),
            Node::HashPattern(it) => self.hash_pattern(&it.elements, value, mismatch),
            Node::MatchRest(it) => it.name.iter().for_each(|target| _ = self.pattern(target, value, mismatch)),
            other => {
                let expected = self.expr(if let Node::Pin(pin) = other { &pin.var } else { other });
                let outcomes = self.test_match(expected, value, None, true);
                return self.insist(outcomes, mismatch, "value", &[expected, value]);
            }
        }
        value
    }

    /// Deconstructs the value into an array of `count` elements, or of at least that many.
    fn elements(&mut self, (value, cache): Source, count: usize, or_more: bool, mismatch: Mismatch) -> Value {
        let deconstruct = |this: &mut Self| this.helper(value, "__deconstruct", &[]);
        let list = match cache {
            Some(cache) => {
                let known = self.get(cache);
                let list = self.choose(known, |_| known, deconstruct);
                self.b.emit(Op::VarSet(cache), &[list]);
                list
            }
            None => deconstruct(self),
        };
        let method = self.symbol_value("deconstruct");
        let list = self.insist_on(list, mismatch, "protocol", &[value, method]);
        let (wanted, length) = (self.b.integer(count), self.b.primitive(Primitive::ArrayLength, &[list]));
        let fits = self.b.primitive(if or_more { Primitive::IntLe } else { Primitive::IntEq }, &[wanted, length]);
        let or_more = self.b.literal(Literal::bool(or_more));
        self.insist_on(fits, mismatch, "length", &[list, wanted, or_more]);
        list
    }

    fn array_pattern(&mut self, elements: &[Node], has_tail: bool, value: Source, mismatch: Mismatch) {
        let rest = elements.iter().position(|element| matches!(element, Node::MatchRest(_)));
        let list =
            self.elements(value, elements.len() - usize::from(rest.is_some()), has_tail || rest.is_some(), mismatch);
        for (position, element) in elements.iter().enumerate() {
            if !matches!(element, Node::MatchRest(it) if it.name.is_none()) {
                let item = self.list_element(list, position, rest, elements.len());
                self.pattern(element, item, mismatch);
            }
        }
    }

    fn find_pattern(&mut self, elements: &[Node], value: Source, mismatch: Mismatch) {
        let [before, wanted @ .., after] = elements else { return };
        let list = self.elements(value, wanted.len(), true, mismatch);
        let (cursor, zero) = (self.temporary(self.frame.id, Start::Nil), self.b.integer(0));
        self.b.emit(Op::VarSet(cursor), &[zero]);
        let (attempt, advance) = (self.b.block(), self.b.block());
        self.b.fall_into(attempt, &[]);
        let start = self.get(cursor);
        let offset = |this: &mut Self, distance| {
            let distance = this.b.integer(distance);
            this.b.primitive(Primitive::FixnumAdd, &[start, distance])
        };
        let (end, length) = (offset(self, wanted.len()), self.b.primitive(Primitive::ArrayLength, &[list]));
        let fits = self.b.primitive(Primitive::FixnumLe, &[end, length]);
        self.insist_on(fits, mismatch, "search", &[list]);
        for (distance, element) in wanted.iter().enumerate() {
            let index = offset(self, distance);
            let item = self.helper(list, "__at", &[index]);
            self.pattern(element, item, Mismatch::Jump(advance));
        }
        let found = self.b.current;
        self.b.enter(advance);
        let next = offset(self, 1);
        self.b.emit(Op::VarSet(cursor), &[next]);
        self.b.jump(attempt, &[]);
        self.b.enter(found);
        for (rest, helper, bounds) in [(before, "__subseq", [zero, start]), (after, "__middle", [end, zero])] {
            let part = self.helper(list, helper, &bounds);
            self.pattern(rest, part, mismatch);
        }
    }

    fn hash_pattern<'n>(&mut self, elements: &'n [Node], value: Value, mismatch: Mismatch) {
        let entry = |element: &'n Node| match element {
            Node::MatchVar(target) => Some((self.symbol_value(&target.name), element)),
            Node::Pair(pair) => Some((self.expr(&pair.key), &*pair.value)),
            _ => None,
        };
        let entries: Vec<(Value, &Node)> = elements.iter().filter_map(entry).collect();
        let keys: Vec<Value> = entries.iter().map(|&(key, _)| key).collect();
        let rest = elements.last().filter(|last| matches!(last, Node::MatchRest(it) if it.name.is_some()));
        let asked = if rest.is_some() || elements.is_empty() { self.b.nil() } else { self.b.emit(Op::Tuple, &keys) };
        let hash = self.helper(value, "__deconstruct_keys", &[asked]);
        let method = self.symbol_value("deconstruct_keys");
        let hash = self.insist_on(hash, mismatch, "protocol", &[value, method]);
        for (key, pattern) in entries {
            let is_present = self.helper(hash, "__pattern_key?", &[key]);
            self.insist_on(is_present, mismatch, "key", &[hash, key]);
            let item = self.helper(hash, "__pattern_value", &[key]);
            self.pattern(pattern, item, mismatch);
        }
        let must_be_all = matches!(elements.last(), None | Some(Node::MatchNilPattern(_)));
        if rest.is_some() || must_be_all {
            let others = self.helper(hash, "except", &keys);
            if let Some(rest) = rest {
                self.pattern(rest, others, mismatch);
            } else {
                let is_empty = self.helper(others, "empty?", &[]);
                let has_keys = self.b.literal(Literal::bool(!keys.is_empty()));
                self.insist_on(is_empty, mismatch, "rest", &[others, has_keys]);
            }
        }
    }
}
