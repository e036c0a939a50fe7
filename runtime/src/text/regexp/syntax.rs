//! A parsed pattern. Options are resolved, so a node means the same wherever it stands.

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
    pub has_search_start: bool,
}

/// In a binary pattern, the characters U+0080 to U+00FF stand for bytes.
pub(super) enum Node {
    Char { char: char, caseless: bool },
    Any { newline: bool },
    Class { class: Class, caseless: bool },
    Anchor(Anchor),
    Linebreak,
    Grapheme,
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Repeat { node: Box<Node>, min: u32, max: Option<u32>, greed: Greed },
    Capture { group: usize, node: Box<Node> },
    Atomic(Box<Node>),
    Look { behind: bool, negated: bool, node: Box<Node> },
    Absent,
    Backreference { target: Target, caseless: bool },
    Call(Target),
    Conditional { target: Target, yes: Box<Node>, no: Box<Node> },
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
    /// A group at some level of recursion, as in `\k<name+1>`.
    Level,
}

pub(super) enum Class {
    Range(char, char),
    /// `\d`, `[:alpha:]` and the like, which may be limited to ASCII.
    Kind {
        kind: Kind,
        ascii: bool,
    },
    /// A Unicode property by PCRE2's name for it, or `None` if PCRE2 lacks it.
    Property(Option<String>),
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
}

impl Pattern {
    /// The groups that a reference means, in order.
    pub fn groups(&self, target: &Target) -> Vec<usize> {
        let is_meant = |&group: &usize| match target {
            Target::Number(number) => group == *number,
            Target::Name(name) => self.names[group].as_ref() == Some(name),
            Target::Level => false,
        };
        (0..self.names.len()).filter(is_meant).collect()
    }
}

impl Node {
    pub fn children(&self) -> Vec<&Node> {
        match self {
            Node::Sequence(nodes) | Node::Alternatives(nodes) => nodes.iter().collect(),
            Node::Repeat { node, .. } | Node::Capture { node, .. } | Node::Atomic(node) | Node::Look { node, .. } => {
                vec![node]
            }
            Node::Conditional { yes, no, .. } => vec![yes, no],
            _ => Vec::new(),
        }
    }

    /// The first node, this one included, that passes a test.
    pub fn find(&self, test: &impl Fn(&Node) -> bool) -> Option<&Node> {
        if test(self) { Some(self) } else { self.children().into_iter().find_map(|child| child.find(test)) }
    }

    /// How many characters it matches, if that is fixed.
    pub fn width(&self) -> Option<u64> {
        match self {
            Node::Char { .. } | Node::Any { .. } | Node::Class { .. } => Some(1),
            Node::Anchor(_) | Node::Look { .. } => Some(0),
            Node::Sequence(nodes) => nodes.iter().try_fold(0u64, |sum, node| sum.checked_add(node.width()?)),
            Node::Alternatives(nodes) => {
                let width = nodes[0].width();
                width.filter(|_| nodes[1..].iter().all(|node| node.width() == width))
            }
            Node::Repeat { node, min, max, .. } if Some(*min) == *max => node.width()?.checked_mul((*min).into()),
            Node::Capture { node, .. } | Node::Atomic(node) => node.width(),
            _ => None,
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
        match self {
            Node::Char { .. } | Node::Any { .. } | Node::Class { .. } | Node::Linebreak | Node::Grapheme => false,
            Node::Sequence(nodes) => nodes.iter().all(Node::can_be_empty),
            Node::Alternatives(nodes) => nodes.iter().any(Node::can_be_empty),
            Node::Repeat { node, min, .. } => *min == 0 || node.can_be_empty(),
            Node::Capture { node, .. } | Node::Atomic(node) => node.can_be_empty(),
            _ => true,
        }
    }
}
