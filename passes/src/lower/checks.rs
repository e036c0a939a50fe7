//! The errors and warnings that Ruby 4.0 gives as it parses, and that our parser does not.

use super::conditions::unwrapped;
use super::locals::reads_it;
use lib_ruby_parser::traverse::visitor::{self, Visitor};
use lib_ruby_parser::{Loc, Node, nodes};

#[derive(Default)]
pub struct Findings {
    pub errors: Vec<(String, Loc)>,
    pub warnings: Vec<Warning>,
    /// How many alternative patterns the visit is inside.
    alternatives: u32,
    /// How many methods it is inside.
    methods: u32,
}

pub struct Warning {
    pub loc: Loc,
    pub kind: WarningKind,
}

pub enum WarningKind {
    /// With the key as `inspect` shows it, and the place that overwrites it.
    DuplicateKey(String, Loc),
    /// With the earlier clause.
    DuplicateWhen(Loc),
    HugeGroup(String),
    Always(&'static str),
    Verbose(&'static str),
}

pub fn check(tree: &Node) -> Findings {
    let mut findings = Findings::default();
    findings.visit(tree);
    findings
}

/// The Regexp literals without interpolation.
pub fn fixed_regexps(tree: &Node) -> Vec<Node> {
    struct Finder(Vec<Node>);
    impl Visitor for Finder {
        fn on_regexp(&mut self, node: &nodes::Regexp) {
            if node.parts.iter().all(|part| matches!(part, Node::Str(_))) {
                self.0.push(Node::Regexp(node.clone()));
            }
            visitor::visit_regexp(self, node);
        }
    }
    let mut finder = Finder(Vec::new());
    finder.visit(tree);
    finder.0
}

/// Text that is the same for equal literals.
fn literal_text(node: &Node) -> Option<String> {
    Some(match unwrapped(node) {
        Node::Sym(it) => format!(":{}", it.name.as_str_lossy().ok()?),
        Node::Str(it) => format!("{:?}", it.value.as_str_lossy().ok()?),
        Node::Int(nodes::Int { value, .. }) | Node::Float(nodes::Float { value, .. }) => value.replace('_', ""),
        Node::Nil(_) => "nil".into(),
        Node::True(_) => "true".into(),
        Node::False(_) => "false".into(),
        _ => return None,
    })
}

/// Whether control always leaves the expression before it has a value.
fn is_void(node: &Node) -> bool {
    match node {
        Node::Return(_) | Node::Break(_) | Node::Next(_) | Node::Redo(_) | Node::Retry(_) => true,
        Node::Begin(nodes::Begin { statements, .. }) | Node::KwBegin(nodes::KwBegin { statements, .. }) => {
            statements.last().is_some_and(is_void)
        }
        Node::If(it) => [&it.if_true, &it.if_false].iter().all(|branch| branch.as_deref().is_some_and(is_void)),
        _ => false,
    }
}

impl Findings {
    fn error(&mut self, message: &str, loc: Loc) {
        self.errors.push((message.into(), loc));
    }

    fn warn(&mut self, loc: &Loc, kind: WarningKind) {
        self.warnings.push(Warning { loc: *loc, kind });
    }

    fn assigned_indexes(&mut self, target: &Node) {
        let (Node::Index(nodes::Index { indexes, .. }) | Node::IndexAsgn(nodes::IndexAsgn { indexes, .. })) = target
        else {
            return;
        };
        for index in indexes {
            let what = match index {
                Node::BlockPass(_) => "block",
                Node::Kwargs(_) | Node::Hash(nodes::Hash { begin_l: None, .. }) => "keyword",
                _ => continue,
            };
            self.error(&format!("unexpected {what} arg given in index assignment"), *index.expression());
        }
    }

    fn keys(&mut self, pairs: &[Node], seen: &mut rustc_hash::FxHashMap<String, Loc>) {
        for pair in pairs {
            match pair {
                Node::Pair(pair) if let Some(text) = literal_text(&pair.key) => {
                    let loc = *pair.key.expression();
                    if let Some(earlier) = seen.insert(text.clone(), loc) {
                        self.warn(&earlier, WarningKind::DuplicateKey(text, loc));
                    }
                }
                Node::Kwsplat(splat) if let Node::Hash(inner) = &*splat.value => self.keys(&inner.pairs, seen),
                _ => {}
            }
        }
    }

    fn flip_flop(&mut self, ends: [&Option<Box<Node>>; 2]) {
        for end in ends.into_iter().flatten().filter(|end| matches!(***end, Node::Int(_))) {
            self.warn(end.expression(), WarningKind::Verbose("integer literal in flip-flop"));
        }
    }
}

impl Visitor for Findings {
    fn on_nth_ref(&mut self, node: &nodes::NthRef) {
        if !node.name.parse::<u32>().is_ok_and(|group| group < 1 << 30) {
            self.warn(&node.expression_l, WarningKind::HugeGroup(node.name.clone()));
        }
    }

    fn on_index_asgn(&mut self, node: &nodes::IndexAsgn) {
        if node.indexes.iter().any(|it| matches!(it, Node::BlockPass(_) | Node::Kwargs(_) | Node::Hash(_))) {
            self.assigned_indexes(&Node::IndexAsgn(nodes::IndexAsgn { value: None, ..node.clone() }));
        }
        visitor::visit_index_asgn(self, node);
    }

    fn on_lvasgn(&mut self, node: &nodes::Lvasgn) {
        if let Some(value) = node.value.as_deref().filter(|value| is_void(value)) {
            self.error("void value expression", *value.expression());
        }
        visitor::visit_lvasgn(self, node);
    }

    fn on_block(&mut self, node: &nodes::Block) {
        if node.args.is_some() && node.body.as_deref().is_some_and(reads_it) {
            self.error("'it' is not allowed when an ordinary parameter is defined", node.expression_l);
        }
        visitor::visit_block(self, node);
    }

    fn on_def(&mut self, node: &nodes::Def) {
        self.methods += 1;
        visitor::visit_def(self, node);
        self.methods -= 1;
    }

    fn on_defs(&mut self, node: &nodes::Defs) {
        self.methods += 1;
        visitor::visit_defs(self, node);
        self.methods -= 1;
    }

    fn on_postexe(&mut self, node: &nodes::Postexe) {
        if self.methods > 0 {
            self.warn(&node.keyword_l, WarningKind::Always("END in method; use at_exit"));
        }
        visitor::visit_postexe(self, node);
    }

    fn on_numblock(&mut self, node: &nodes::Numblock) {
        if reads_it(&node.body) {
            let message = "a numbered parameter is already used in this block, and 'it' is already used in it too";
            self.error(message, node.expression_l);
        }
        visitor::visit_numblock(self, node);
    }

    fn on_match_alt(&mut self, node: &nodes::MatchAlt) {
        self.alternatives += 1;
        visitor::visit_match_alt(self, node);
        self.alternatives -= 1;
    }

    fn on_match_var(&mut self, node: &nodes::MatchVar) {
        if self.alternatives > 0 && !node.name.starts_with('_') {
            self.error("variable capture in alternative pattern", node.expression_l);
        }
    }

    fn on_hash(&mut self, node: &nodes::Hash) {
        self.keys(&node.pairs, &mut Default::default());
        visitor::visit_hash(self, node);
    }

    fn on_kwargs(&mut self, node: &nodes::Kwargs) {
        self.keys(&node.pairs, &mut Default::default());
        visitor::visit_kwargs(self, node);
    }

    fn on_case(&mut self, node: &nodes::Case) {
        let mut seen = rustc_hash::FxHashMap::default();
        let clauses =
            node.when_bodies.iter().filter_map(|it| if let Node::When(when) = it { Some(when) } else { None });
        for pattern in clauses.flat_map(|when| &when.patterns) {
            let Some(text) = literal_text(pattern) else { continue };
            let first = *seen.entry(text).or_insert(*pattern.expression());
            if first != *pattern.expression() {
                self.warn(pattern.expression(), WarningKind::DuplicateWhen(first));
            }
        }
        visitor::visit_case(self, node);
    }

    fn on_match_current_line(&mut self, node: &nodes::MatchCurrentLine) {
        self.warn(&node.expression_l, WarningKind::Always("regex literal in condition"));
        visitor::visit_match_current_line(self, node);
    }

    fn on_i_flip_flop(&mut self, node: &nodes::IFlipFlop) {
        self.flip_flop([&node.left, &node.right]);
        visitor::visit_i_flip_flop(self, node);
    }

    fn on_e_flip_flop(&mut self, node: &nodes::EFlipFlop) {
        self.flip_flop([&node.left, &node.right]);
        visitor::visit_e_flip_flop(self, node);
    }

    fn on_begin(&mut self, node: &nodes::Begin) {
        for unused in node.statements.iter().rev().skip(1).filter(|it| matches!(it, Node::Defined(_))) {
            self.warn(unused.expression(), WarningKind::Verbose("possibly useless use of defined? in void context"));
        }
        visitor::visit_begin(self, node);
    }
}
