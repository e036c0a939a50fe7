//! A parsed pattern. Options are resolved, so a node means the same wherever it stands.

use super::translate::Refusal;

pub(super) const IGNORE_CASE: u8 = 1;
pub(super) const EXTENDED: u8 = 2;
pub(super) const MULTILINE: u8 = 4;
pub(super) const FIXED_ENCODING: u8 = 16;
pub(super) const NO_ENCODING: u8 = 32;

pub(super) struct Pattern {
    pub root: Node,
    /// For each group that captures, from group 0 on.
    pub names: Vec<Option<String>>,
    /// The encoding that a subject must have unless it is ASCII.
    pub fixed_encoding: Option<u8>,
    /// What CRuby says of its style, without `-w`.
    pub warnings: Vec<String>,
    called: Vec<usize>,
    referenced: Vec<usize>,
    is_regular: bool,
}

/// In a binary pattern, the characters U+0080 to U+00FF stand for bytes.
pub(super) enum Node {
    Char {
        char: char,
        caseless: bool,
    },
    Any {
        newline: bool,
    },
    Class {
        class: Class,
        caseless: bool,
    },
    Anchor(Anchor),
    Linebreak,
    Grapheme,
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Repeat {
        node: Box<Node>,
        min: u32,
        max: Option<u32>,
        greed: Greed,
    },
    Capture {
        group: usize,
        node: Box<Node>,
    },
    Atomic(Box<Node>),
    Look {
        behind: bool,
        negated: bool,
        node: Box<Node>,
    },
    Absent(Box<Node>),
    /// The level is that of a recursion, relative to the current one.
    Backreference {
        target: Target,
        level: Option<i32>,
        caseless: bool,
    },
    Call(Target),
    Conditional {
        target: Target,
        yes: Box<Node>,
        no: Box<Node>,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    LineStart,
    LineEnd,
    Start,
    End,
    EndOrLastNewline,
    SearchStart,
    /// `\K`.
    Keep,
    WordBoundary {
        negated: bool,
        ascii: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

#[derive(Clone)]
pub(super) enum Target {
    Number(usize),
    Name(String),
}

pub(super) enum Class {
    Range(char, char),
    /// `\d`, `[:alpha:]` and the like, which may be limited to ASCII.
    Kind {
        kind: Kind,
        ascii: bool,
    },
    /// A Unicode property by PCRE2's name for it.
    Property(String),
    /// CRuby takes it, and we do not know its members.
    Unknown(Refusal),
    Not(Box<Class>),
    Union(Vec<Class>),
    Intersection(Vec<Class>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Alnum,
    Alpha,
    Ascii,
    Blank,
    Cntrl,
    Digit,
    Graph,
    Lower,
    Print,
    Punct,
    Space,
    Upper,
    Word,
    Xdigit,
}

impl Kind {
    /// In the order of the declaration.
    const NAMES: [(Kind, &str); 14] = [
        (Kind::Alnum, "alnum"),
        (Kind::Alpha, "alpha"),
        (Kind::Ascii, "ascii"),
        (Kind::Blank, "blank"),
        (Kind::Cntrl, "cntrl"),
        (Kind::Digit, "digit"),
        (Kind::Graph, "graph"),
        (Kind::Lower, "lower"),
        (Kind::Print, "print"),
        (Kind::Punct, "punct"),
        (Kind::Space, "space"),
        (Kind::Upper, "upper"),
        (Kind::Word, "word"),
        (Kind::Xdigit, "xdigit"),
    ];

    pub fn named(name: &str) -> Option<Kind> {
        Kind::NAMES.iter().find(|&&(_, own)| own == name).map(|&(kind, _)| kind)
    }

    pub fn name(self) -> &'static str {
        Kind::NAMES[self as usize].1
    }
}

impl Class {
    pub fn negated_if(self, negated: bool) -> Class {
        if negated { Class::Not(Box::new(self)) } else { self }
    }

    /// The bytes of CRuby's code for it, or more than matter if it lists characters beyond ASCII.
    pub fn size_in_cruby(&self) -> u64 {
        match self {
            Class::Kind { kind: Kind::Word, .. } => 1,
            Class::Not(inner) => inner.size_in_cruby(),
            Class::Range(_, '\0'..='\x7f') | Class::Kind { ascii: true, .. } => 33,
            Class::Union(members) | Class::Intersection(members) => {
                members.iter().map(Class::size_in_cruby).fold(33, u64::max)
            }
            _ => 100,
        }
    }
}

impl Pattern {
    pub fn new(root: Node, names: Vec<Option<String>>, fixed_encoding: Option<u8>, warnings: Vec<String>) -> Pattern {
        let mut pattern =
            Pattern { root, names, fixed_encoding, warnings, called: vec![], referenced: vec![], is_regular: true };
        let (mut called, mut referenced, mut is_regular) = (Vec::new(), Vec::new(), true);
        let mut nodes = vec![&pattern.root];
        while let Some(node) = nodes.pop() {
            nodes.extend(node.children());
            match node {
                Node::Call(target) => called.extend(pattern.groups(target)),
                Node::Backreference { target, .. } => referenced.extend(pattern.groups(target)),
                Node::Conditional { .. } | Node::Absent(_) => {}
                _ => continue,
            }
            is_regular = false;
        }
        (pattern.called, pattern.referenced, pattern.is_regular) = (called, referenced, is_regular);
        pattern
    }

    pub fn is_called(&self, group: usize) -> bool {
        self.called.contains(&group)
    }

    pub fn is_referenced(&self, group: usize) -> bool {
        self.referenced.contains(&group)
    }

    /// Whether it has no call, backreference, condition or absence operator.
    pub fn is_regular(&self) -> bool {
        self.is_regular
    }

    /// Whether CRuby memoises it. For nested constructs that depends on how CRuby lays them out, and is not known.
    pub fn is_linear_in_cruby(&self) -> Option<bool> {
        let commits = |node: &Node| match node {
            Node::Look { behind, negated, .. } => *negated || !behind,
            _ => matches!(node, Node::Atomic(_) | Node::Linebreak | Node::Repeat { greed: Greed::Possessive, .. }),
        };
        let is_counted =
            |node: &Node| matches!(node, Node::Repeat { min: 2.., .. } | Node::Repeat { max: Some(2..), .. });
        let holds =
            |node: &Node, test: &dyn Fn(&Node) -> bool| node.children().iter().any(|it| it.find(&test).is_some());
        let is_nested = |node: &Node| {
            matches!(node, Node::Grapheme)
                || commits(node) && holds(node, &|node| commits(node) || matches!(node, Node::Capture { .. }))
                || matches!(node, Node::Repeat { .. }) && holds(node, &is_counted)
        };
        if self.is_regular { self.root.find(&is_nested).is_none().then_some(true) } else { Some(false) }
    }

    pub fn body_of(&self, group: usize) -> &Node {
        match self.root.find(&|node| matches!(node, Node::Capture { group: own, .. } if *own == group)) {
            Some(Node::Capture { node, .. }) => node,
            _ => &self.root,
        }
    }

    /// How many characters a node matches, if that is fixed.
    pub fn width(&self, node: &Node) -> Option<u64> {
        self.width_inside(node, &mut Vec::new())
    }

    fn width_inside(&self, node: &Node, calls: &mut Vec<usize>) -> Option<u64> {
        let mut width = |node: &Node| self.width_inside(node, calls);
        match node {
            Node::Char { .. } | Node::Any { .. } | Node::Class { .. } => Some(1),
            Node::Anchor(_) | Node::Look { .. } => Some(0),
            Node::Sequence(nodes) => nodes.iter().try_fold(0u64, |sum, node| sum.checked_add(width(node)?)),
            Node::Alternatives(nodes) => {
                let first = width(&nodes[0]);
                first.filter(|_| nodes[1..].iter().all(|node| width(node) == first))
            }
            Node::Repeat { node, min, max, .. } if Some(*min) == *max => width(node)?.checked_mul((*min).into()),
            Node::Capture { node, .. } | Node::Atomic(node) => width(node),
            Node::Call(target) => self.enter(target, calls, Self::width_inside)?,
            _ => None,
        }
    }

    /// As [`Node::can_be_empty`], but it follows references, other than to the groups in `calls`.
    pub fn can_be_empty(&self, node: &Node, calls: &mut Vec<usize>) -> bool {
        node.can_be_empty_if(&mut |target| self.enter(target, calls, Self::can_be_empty).unwrap_or(true))
    }

    /// Asks something of the group that a reference means, unless that is already being done.
    fn enter<T>(
        &self,
        target: &Target,
        calls: &mut Vec<usize>,
        ask: fn(&Self, &Node, &mut Vec<usize>) -> T,
    ) -> Option<T> {
        let group = self.groups(target).first().copied().filter(|group| !calls.contains(group))?;
        calls.push(group);
        let answer = ask(self, self.body_of(group), calls);
        calls.pop();
        Some(answer)
    }

    /// The groups that a reference means, in order.
    pub fn groups(&self, target: &Target) -> Vec<usize> {
        let is_meant = |&group: &usize| match target {
            Target::Number(number) => group == *number,
            Target::Name(name) => self.names[group].as_ref() == Some(name),
        };
        (0..self.names.len()).filter(is_meant).collect()
    }
}

impl Node {
    pub fn children(&self) -> Vec<&Node> {
        match self {
            Node::Sequence(nodes) | Node::Alternatives(nodes) => nodes.iter().collect(),
            Node::Repeat { node, .. } | Node::Capture { node, .. } | Node::Look { node, .. } => vec![node],
            Node::Atomic(node) | Node::Absent(node) => vec![node],
            Node::Conditional { yes, no, .. } => vec![yes, no],
            _ => Vec::new(),
        }
    }

    /// The first node, this one included, that passes a test.
    pub fn find(&self, test: &impl Fn(&Node) -> bool) -> Option<&Node> {
        if test(self) { Some(self) } else { self.children().into_iter().find_map(|child| child.find(test)) }
    }

    pub fn as_slice(&self) -> &[Node] {
        std::slice::from_ref(self)
    }

    pub fn branches(&self) -> &[Node] {
        if let Node::Alternatives(branches) = self { branches } else { self.as_slice() }
    }

    pub fn caseless_char(&self) -> Option<char> {
        if let Node::Char { char, caseless: true } = self { Some(*char) } else { None }
    }

    /// Whether every match starts where the subject or the search does. Errs towards false.
    pub fn starts_anchored(&self) -> bool {
        self.is_anchored(<[Node]>::first, |anchor| matches!(anchor, Anchor::Start | Anchor::SearchStart))
    }

    /// Whether every match ends at `\z` or `\Z`. Errs towards false.
    pub fn ends_anchored(&self) -> bool {
        self.is_anchored(<[Node]>::last, |anchor| matches!(anchor, Anchor::End | Anchor::EndOrLastNewline))
    }

    fn is_anchored(&self, edge: fn(&[Node]) -> Option<&Node>, test: fn(Anchor) -> bool) -> bool {
        match self {
            Node::Anchor(anchor) => test(*anchor),
            Node::Sequence(nodes) => edge(nodes).is_some_and(|node| node.is_anchored(edge, test)),
            Node::Alternatives(nodes) => nodes.iter().all(|node| node.is_anchored(edge, test)),
            Node::Capture { node, .. } | Node::Atomic(node) => node.is_anchored(edge, test),
            _ => false,
        }
    }

    /// A bound on the length of a match.
    pub fn most_bytes(&self) -> Option<usize> {
        match self {
            // When case is ignored, one character can match three.
            Node::Char { .. } | Node::Any { .. } | Node::Class { .. } | Node::Linebreak => Some(3 * char::MAX_LEN_UTF8),
            Node::Anchor(_) | Node::Look { .. } => Some(0),
            Node::Repeat { node, max, .. } => node.most_bytes()?.checked_mul((*max)? as usize),
            Node::Grapheme | Node::Absent(_) | Node::Backreference { .. } | Node::Call(_) => None,
            _ => self.children().into_iter().try_fold(0usize, |sum, node| sum.checked_add(node.most_bytes()?)),
        }
    }

    /// Whether an empty match can be tried before a longer one. Errs towards true.
    pub fn prefers_empty(&self) -> bool {
        let here = match self {
            Node::Alternatives(nodes) => nodes[..nodes.len() - 1].iter().any(Node::can_be_empty),
            Node::Repeat { greed, .. } => *greed == Greed::Lazy,
            _ => false,
        };
        self.can_be_empty() && (here || self.children().into_iter().any(Node::prefers_empty))
    }

    /// Whether it can set a group while it matches nothing.
    pub fn captures_when_empty(&self) -> bool {
        match self {
            Node::Look { node, .. } => node.find(&|node| matches!(node, Node::Capture { .. })).is_some(),
            Node::Capture { .. } => self.can_be_empty(),
            _ => self.can_be_empty() && self.children().into_iter().any(Node::captures_when_empty),
        }
    }

    /// Errs towards true.
    pub fn can_be_empty(&self) -> bool {
        self.can_be_empty_if(&mut |_| true)
    }

    fn can_be_empty_if(&self, reference: &mut dyn FnMut(&Target) -> bool) -> bool {
        match self {
            Node::Char { .. } | Node::Any { .. } | Node::Class { .. } | Node::Linebreak | Node::Grapheme => false,
            Node::Sequence(nodes) => nodes.iter().all(|node| node.can_be_empty_if(reference)),
            Node::Alternatives(nodes) => nodes.iter().any(|node| node.can_be_empty_if(reference)),
            Node::Repeat { node, min, .. } => *min == 0 || node.can_be_empty_if(reference),
            Node::Capture { node, .. } | Node::Atomic(node) => node.can_be_empty_if(reference),
            Node::Conditional { yes, no, .. } => yes.can_be_empty_if(reference) || no.can_be_empty_if(reference),
            Node::Call(target) | Node::Backreference { target, .. } => reference(target),
            Node::Anchor(_) | Node::Look { .. } | Node::Absent(_) => true,
        }
    }
}
