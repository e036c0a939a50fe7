//! Compiles a parsed pattern for [`super::backtrack`].
//!
//! What CRuby does with a round of a loop that matches nothing depends on how it has laid the loop out, so the layouts
//! here are chosen by the same rules. Single characters and anchors are left to PCRE2.

use super::engine::Code;
use super::syntax::{Anchor, Greed, Node, Pattern, Target};
use super::translate::{Refusal, translate_leaves};

/// CRuby writes a loop's rounds out one after another while they fit in this many bytes of its own code.
const UNROLLED_SIZE: u64 = 50;

/// Indexes the registers of the current call.
pub(super) type Register = usize;
/// Indexes the steps.
pub(super) type Label = usize;

pub(super) enum Step {
    Char(char),
    /// Indexes [`Steps::leaves`].
    Leaf(usize),
    SearchStart,
    Keep,
    /// Moves back so many characters.
    Back(u64),
    Jump(Label),
    /// Goes to `first`, and to `second` if that fails.
    Fork {
        first: Label,
        second: Label,
        memo: Memo,
    },
    /// Notes the position, and in the next register the length of the log.
    Mark(Register),
    /// Drops the choices made since a mark, and may return to its position.
    Commit {
        mark: Register,
        rewind: bool,
    },
    /// Undoes everything since a mark, and fails.
    Refute(Register),
    /// Ends a round that began at a mark, and leaves the loop if it was empty and changed no group.
    EndRound {
        mark: Register,
        exit: Label,
        captures: bool,
    },
    ResetCount(Register),
    /// Starts another round, which is the next step, or leaves the loop.
    Count {
        counter: Register,
        min: u32,
        max: Option<u32>,
        lazy: bool,
        exit: Label,
    },
    Open {
        group: usize,
        start: Register,
        undoable: bool,
    },
    Close {
        group: usize,
        start: Register,
    },
    Backreference {
        groups: Vec<usize>,
        level: Option<i32>,
        caseless: bool,
    },
    UnlessSet {
        group: usize,
        otherwise: Label,
    },
    Call {
        group: usize,
    },
    Return,
    /// What must be absent runs from the next step to a [`Step::Accept`].
    Absent {
        exit: Label,
    },
    Accept,
}

/// When failing at a fork means that it would fail again at the same position.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Memo {
    Always,
    /// If the round that began at this mark has matched something.
    Advanced(Register),
    Never,
}

pub(super) struct Leaf {
    pub code: Code,
    /// Whether it takes one character, and looks at no other.
    pub is_single: bool,
}

#[derive(Default)]
pub(super) struct Steps {
    pub steps: Vec<Step>,
    pub leaves: Vec<Leaf>,
    /// For each group that is called, where it starts.
    pub entries: Vec<Label>,
    pub registers: usize,
    pub unicode: bool,
    pub has_levels: bool,
}

pub(super) fn compile(pattern: &Pattern, unicode: bool) -> Result<Steps, Refusal> {
    let out = Steps { entries: vec![0; pattern.names.len()], unicode, ..Steps::default() };
    let memo = if pattern.is_regular() { Memo::Always } else { Memo::Never };
    let mut compiler = Compiler { pattern, out, memo, is_optional: false };
    compiler.emit(Step::Call { group: 0 });
    compiler.emit(Step::Accept);
    for group in (0..pattern.names.len()).filter(|&group| group == 0 || pattern.is_called(group)) {
        compiler.out.entries[group] = compiler.here();
        compiler.is_optional = pattern.is_called(group);
        match group {
            0 => compiler.node(&pattern.root)?,
            _ => compiler.capture(group, pattern.body_of(group))?,
        }
        compiler.emit(Step::Return);
    }
    Ok(compiler.out)
}

struct Compiler<'a> {
    pattern: &'a Pattern,
    out: Steps,
    memo: Memo,
    /// Whether a match can do without the current node. Only then is the opening of a group undone.
    is_optional: bool,
}

impl Compiler<'_> {
    fn here(&self) -> Label {
        self.out.steps.len()
    }

    fn emit(&mut self, step: Step) -> Label {
        self.out.steps.push(step);
        self.here() - 1
    }

    /// Keeps a place for a step whose labels are not known yet.
    fn reserve(&mut self) -> Label {
        self.emit(Step::Accept)
    }

    fn registers(&mut self, count: usize) -> Register {
        self.out.registers += count;
        self.out.registers - count
    }

    fn mark(&mut self) -> Register {
        let mark = self.registers(2);
        self.emit(Step::Mark(mark));
        mark
    }

    /// Makes a reserved step choose between the one after it and the next to be emitted.
    fn fork_to_here(&mut self, at: Label, lazy: bool) {
        let (first, second) = if lazy { (self.here(), at + 1) } else { (at + 1, self.here()) };
        self.out.steps[at] = Step::Fork { first, second, memo: self.memo };
    }

    fn optionally(&mut self, compile: impl FnOnce(&mut Self) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let was_optional = std::mem::replace(&mut self.is_optional, true);
        compile(self)?;
        self.is_optional = was_optional;
        Ok(())
    }

    fn node(&mut self, node: &Node) -> Result<(), Refusal> {
        match node {
            Node::Char { char, caseless: false } => _ = self.emit(Step::Char(*char)),
            Node::Anchor(Anchor::SearchStart) => _ = self.emit(Step::SearchStart),
            Node::Anchor(Anchor::Keep) => _ = self.emit(Step::Keep),
            Node::Char { .. } | Node::Any { .. } | Node::Class { .. } | Node::Anchor(_) => {
                self.leaf(node.as_slice())?
            }
            Node::Linebreak | Node::Grapheme => self.leaf(node.as_slice())?,
            Node::Sequence(nodes) => {
                for run in nodes.chunk_by(|a, b| a.caseless_char().and(b.caseless_char()).is_some()) {
                    if let [only] = run { self.node(only)? } else { self.leaf(run)? }
                }
            }
            Node::Alternatives(branches) => self.alternatives(branches, Self::node)?,
            Node::Repeat { node, min, max, greed: Greed::Possessive } => {
                self.committed(false, |this| this.repeat(node, *min, *max, false))?;
            }
            Node::Repeat { node, min, max, greed } => self.repeat(node, *min, *max, *greed == Greed::Lazy)?,
            Node::Capture { group, .. } if self.pattern.is_called(*group) => {
                _ = self.emit(Step::Call { group: *group })
            }
            Node::Capture { group, node } => self.capture(*group, node)?,
            Node::Atomic(node) => self.committed(false, |this| this.node(node))?,
            Node::Look { behind, negated, node } => self.look(*behind, *negated, node)?,
            Node::Absent(node) => self.absent(node)?,
            &Node::Backreference { ref target, level, caseless } => {
                self.out.has_levels |= level.is_some();
                self.emit(Step::Backreference { groups: self.pattern.groups(target), level, caseless });
            }
            Node::Call(target) => _ = self.emit(Step::Call { group: self.pattern.groups(target)[0] }),
            Node::Conditional { target, yes, no } => self.optionally(|this| this.conditional(target, yes, no))?,
        }
        Ok(())
    }

    fn leaf(&mut self, nodes: &[Node]) -> Result<(), Refusal> {
        let text = translate_leaves(self.pattern, nodes, self.out.unicode)?;
        let code = Code::compile(&text, self.out.unicode, true).ok_or("more than the engine can compile")?;
        let is_single = matches!(nodes, [Node::Any { .. } | Node::Class { caseless: false, .. }]);
        self.emit(Step::Leaf(self.out.leaves.len()));
        self.out.leaves.push(Leaf { code, is_single });
        Ok(())
    }

    fn alternatives(
        &mut self,
        branches: &[Node],
        compile: fn(&mut Self, &Node) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let [others @ .., last] = branches else { return Ok(()) };
        if others.is_empty() {
            return compile(self, last);
        }
        self.optionally(|this| {
            let mut jumps = Vec::new();
            for branch in others {
                let fork = this.reserve();
                compile(this, branch)?;
                jumps.push(this.reserve());
                this.fork_to_here(fork, false);
            }
            compile(this, last)?;
            jumps.into_iter().for_each(|jump| this.out.steps[jump] = Step::Jump(this.here()));
            Ok(())
        })
    }

    fn committed(
        &mut self,
        rewind: bool,
        compile: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mark = self.mark();
        compile(self)?;
        self.emit(Step::Commit { mark, rewind });
        Ok(())
    }

    fn look(&mut self, behind: bool, negated: bool, node: &Node) -> Result<(), Refusal> {
        let body =
            |this: &mut Self| if behind { this.alternatives(node.branches(), Self::behind) } else { this.node(node) };
        if !negated {
            return if behind { body(self) } else { self.committed(true, body) };
        }
        let (mark, fork) = (self.mark(), self.reserve());
        self.optionally(body)?;
        self.emit(Step::Refute(mark));
        self.fork_to_here(fork, false);
        Ok(())
    }

    fn behind(&mut self, branch: &Node) -> Result<(), Refusal> {
        // The match could then start before the search does.
        if branch.find(&|node| matches!(node, Node::Anchor(Anchor::Keep))).is_some() {
            return Err("\\K in a look-behind");
        }
        self.emit(Step::Back(self.pattern.width(branch).expect("the parser has checked the width")));
        self.node(branch)
    }

    fn absent(&mut self, node: &Node) -> Result<(), Refusal> {
        // What CRuby does with these follows from no rule that we know.
        let looks_around =
            |node: &Node| matches!(node, Node::Anchor(_) | Node::Look { .. } | Node::Absent(_) | Node::Call(_));
        if node.can_be_empty() || node.find(&looks_around).is_some() {
            return Err("the absence of something that can be empty, or that has an anchor or a call");
        }
        let at = self.reserve();
        self.node(node)?;
        self.emit(Step::Accept);
        self.out.steps[at] = Step::Absent { exit: self.here() };
        Ok(())
    }

    fn capture(&mut self, group: usize, node: &Node) -> Result<(), Refusal> {
        let start = self.registers(1);
        self.emit(Step::Open { group, start, undoable: self.is_optional || self.pattern.is_referenced(group) });
        self.node(node)?;
        self.emit(Step::Close { group, start });
        Ok(())
    }

    fn conditional(&mut self, target: &Target, yes: &Node, no: &Node) -> Result<(), Refusal> {
        let test = self.reserve();
        self.node(yes)?;
        let jump = self.reserve();
        self.out.steps[test] = Step::UnlessSet { group: self.pattern.groups(target)[0], otherwise: self.here() };
        self.node(no)?;
        self.out.steps[jump] = Step::Jump(self.here());
        Ok(())
    }

    fn repeat(&mut self, node: &Node, min: u32, max: Option<u32>, lazy: bool) -> Result<(), Refusal> {
        let was_optional = self.is_optional;
        self.is_optional |= max != Some(min);
        match (layout(size(self.pattern, node), min, max, lazy), max) {
            (Layout::Counted, _) => self.counted(node, min, max, lazy)?,
            (Layout::Entered, _) => {
                let jump = self.reserve();
                self.out.steps[jump] = Step::Jump(jump + 2);
                self.endless(node, lazy)?;
            }
            (Layout::Unrolled, None) => {
                (0..min).try_for_each(|_| self.node(node))?;
                self.endless(node, lazy)?;
            }
            (Layout::Unrolled, Some(max)) => {
                (0..min).try_for_each(|_| self.node(node))?;
                let mut forks = Vec::new();
                for _ in min..max {
                    forks.push(self.reserve());
                    self.node(node)?;
                }
                forks.into_iter().for_each(|fork| self.fork_to_here(fork, lazy));
            }
        }
        self.is_optional = was_optional;
        Ok(())
    }

    fn endless(&mut self, node: &Node, lazy: bool) -> Result<(), Refusal> {
        let fork = self.reserve();
        self.round(node, fork)?;
        self.fork_to_here(fork, lazy);
        Ok(())
    }

    fn counted(&mut self, node: &Node, min: u32, max: Option<u32>, lazy: bool) -> Result<(), Refusal> {
        let (counter, memo) = (self.registers(1), std::mem::replace(&mut self.memo, Memo::Never));
        self.emit(Step::ResetCount(counter));
        let head = self.reserve();
        self.round(node, head)?;
        self.out.steps[head] = Step::Count { counter, min, max, lazy, exit: self.here() };
        self.memo = memo;
        Ok(())
    }

    fn round(&mut self, node: &Node, head: Label) -> Result<(), Refusal> {
        if node.can_be_empty() {
            let (mark, memo) = (self.mark(), self.memo);
            self.memo = if memo == Memo::Never { memo } else { Memo::Advanced(mark) };
            self.node(node)?;
            self.memo = memo;
            self.emit(Step::EndRound { mark, exit: self.here() + 2, captures: consumes_in_group(node) });
        } else {
            self.node(node)?;
        }
        self.emit(Step::Jump(head));
        Ok(())
    }
}

/// Whether it has a group outside any look-around.
fn consumes_in_group(node: &Node) -> bool {
    match node {
        Node::Capture { .. } | Node::Call(_) => true,
        Node::Look { .. } | Node::Repeat { max: Some(0), .. } => false,
        _ => node.children().into_iter().any(consumes_in_group),
    }
}

#[derive(PartialEq)]
enum Layout {
    /// The rounds that are counted are written out, and none of them is checked for being empty.
    Unrolled,
    /// An endless loop, entered at its body.
    Entered,
    Counted,
}

fn layout(size: u64, min: u32, max: Option<u32>, lazy: bool) -> Layout {
    let fits = |size: u64, count: u32| size.max(1) * u64::from(count) <= UNROLLED_SIZE;
    match max {
        None if fits(size, min) => Layout::Unrolled,
        None if min == 1 => Layout::Entered,
        Some(0 | 1) => Layout::Unrolled,
        Some(max) if !lazy && fits(size + 5, max) => Layout::Unrolled,
        _ => Layout::Counted,
    }
}

/// The bytes of CRuby's code for a node: an operation takes one, a group's number two, and a jump five.
fn size(pattern: &Pattern, node: &Node) -> u64 {
    let inner = || node.children().into_iter().map(|child| size(pattern, child)).sum::<u64>();
    match node {
        Node::Char { .. } => text_size(node.as_slice()),
        Node::Class { class, .. } => class.size_in_cruby(),
        Node::Any { .. } | Node::Anchor(_) => 1,
        Node::Linebreak | Node::Grapheme => UNROLLED_SIZE + 1,
        Node::Sequence(nodes) => {
            let runs = nodes.chunk_by(|a, b| matches!((a, b), (Node::Char { .. }, Node::Char { .. })));
            runs.map(|run| if let [only] = run { size(pattern, only) } else { text_size(run) }).sum()
        }
        Node::Alternatives(branches) => inner() + 10 * (branches.len() as u64 - 1),
        &Node::Repeat { ref node, min, max, greed } => {
            let (once, least, lazy) = (inner(), u64::from(min), greed == Greed::Lazy);
            let round = once + if node.can_be_empty() { 6 } else { 0 };
            let size = match (layout(once, min, max, lazy), max) {
                (_, None) if matches!(**node, Node::Any { .. }) && !lazy => least + 1,
                (Layout::Counted, _) => round + 10,
                (Layout::Entered, _) => round + 15,
                (Layout::Unrolled, None) => once * least + round + 10,
                (Layout::Unrolled, Some(max)) => {
                    once * least + (once + if lazy { 10 } else { 5 }) * u64::from(max - min)
                }
            };
            size + if greed == Greed::Possessive { 2 } else { 0 }
        }
        Node::Capture { group, .. } => inner() + if pattern.is_called(*group) { 17 } else { 6 },
        Node::Atomic(_) | Node::Look { behind: false, negated: false, .. } => inner() + 2,
        Node::Look { behind, negated, .. } => inner() + if !negated { 5 } else { 6 + 4 * u64::from(*behind) },
        Node::Absent(_) => inner() + 7,
        Node::Backreference { level: Some(_), .. } => 15,
        Node::Backreference { target, caseless, .. } => match pattern.groups(target)[..] {
            [1 | 2] if !caseless => 1,
            [_] => 3,
            ref groups => 5 + 2 * groups.len() as u64,
        },
        Node::Call(_) => 5,
        Node::Conditional { .. } => inner() + 12,
    }
}

fn text_size(chars: &[Node]) -> u64 {
    let bytes = |node: &Node| if let Node::Char { char, .. } = node { char.len_utf8() as u64 } else { 0 };
    let (bytes, short) = (chars.iter().map(bytes).sum::<u64>(), if chars[0].caseless_char().is_some() { 1 } else { 5 });
    bytes + if bytes <= short { 1 } else { 5 }
}
