//! Writes a parsed pattern in PCRE2's syntax, or declines if PCRE2 would match differently.
//!
//! PCRE2 forgets what a subroutine call captured, and Ruby does not. So a call is written out in place, as a copy of
//! its group, and only a call from within the group itself stays a call. One of Ruby's groups can therefore have
//! several of PCRE2's, which are called slots here.

use std::fmt::Write;
use std::sync::LazyLock;

use super::syntax::{Anchor, Class, Greed, Kind, Node, Pattern, Target};
use super::translate_class::{class_text, push_char};
use crate::text::case::fold;
use crate::text::matches::Group;

/// Completes "a regexp with".
pub(super) type Refusal = &'static str;

const MAX_TEXT: usize = 1 << 22;
const MAX_OPEN_GROUPS: usize = 250;

/// Which group each slot belongs to.
pub(super) struct Slots(Vec<usize>);

impl Slots {
    /// Of a group's slots, the one that ends last matched last.
    #[inline]
    pub fn fill(&self, groups: &mut [Group], spans: &[[usize; 2]]) {
        for (&group, &[start, end]) in self.0.iter().zip(spans) {
            let (group, start, end) = (&mut groups[group], start as i64, end as i64);
            if (end, start) > (group.end, group.start) {
                (group.start, group.end) = (start, end);
            }
        }
    }
}

pub(super) fn translate(pattern: &Pattern, unicode: bool) -> Result<(String, Slots), Refusal> {
    let mut writer = Writer::new(pattern, unicode);
    writer.node(&pattern.root)?;
    writer.close_group()?;
    let Writer { text, slots, referenced, .. } = writer;
    let has_one_slot = |group: &usize| slots.iter().filter(|&own| own == group).count() == 1;
    if referenced.iter().all(has_one_slot) {
        Ok((text, Slots(slots)))
    } else {
        Err("a backreference to a called group")
    }
}

/// A run of nodes that have no others inside them.
pub(super) fn translate_leaves(pattern: &Pattern, nodes: &[Node], unicode: bool) -> Result<String, Refusal> {
    let mut writer = Writer::new(pattern, unicode);
    writer.sequence(nodes)?;
    Ok(writer.text)
}

struct Open {
    slot: usize,
    is_recursive: bool,
}

struct Writer<'a> {
    pattern: &'a Pattern,
    unicode: bool,
    text: String,
    slots: Vec<usize>,
    open: Vec<Open>,
    referenced: Vec<usize>,
    in_loop: bool,
}

impl<'a> Writer<'a> {
    fn new(pattern: &'a Pattern, unicode: bool) -> Self {
        let open = vec![Open { slot: 0, is_recursive: false }];
        Writer { pattern, unicode, text: String::new(), slots: vec![0], open, referenced: Vec::new(), in_loop: false }
    }

    fn node(&mut self, node: &Node) -> Result<(), Refusal> {
        match node {
            Node::Char { .. } => self.sequence(node.as_slice())?,
            Node::Any { newline } => self.text += if *newline { "(?s:.)" } else { "." },
            Node::Class { class, caseless } => self.class(class, *caseless)?,
            Node::Anchor(anchor) => self.anchor(*anchor)?,
            Node::Linebreak => self.text += if self.unicode { r"\R" } else { r"(?>\r\n|[\n-\r])" },
            Node::Grapheme => self.text += if self.unicode { r"\X" } else { r"(?>\r\n|(?s:.))" },
            Node::Sequence(nodes) => self.sequence(nodes)?,
            Node::Alternatives(_) => self.enclosed("(?:", node)?,
            Node::Repeat { node, min, max, greed } => self.repeat_safely(node, *min, *max, *greed)?,
            Node::Capture { group, node } => self.capture(*group, node)?,
            Node::Atomic(node) => self.enclosed("(?>", node)?,
            Node::Look { behind, negated, node } => {
                self.enclosed(["(?=", "(?!", "(?<=", "(?<!"][usize::from(*behind) * 2 + usize::from(*negated)], node)?;
            }
            Node::Absent(_) => return Err("the absence operator"),
            Node::Backreference { level: Some(_), .. } => return Err("a backreference to a level of recursion"),
            Node::Backreference { target, caseless, .. } => {
                let references: Vec<_> =
                    self.references(target)?.iter().rev().map(|group| format!(r"\k<g{group}>")).collect();
                _ = write!(self.text, "(?>{}{})", if *caseless { "(?i)" } else { "" }, references.join("|"));
            }
            Node::Call(target) => self.call(self.pattern.groups(target)[0])?,
            Node::Conditional { target, yes, no } => {
                let [group] = self.references(target)?[..] else { return Err("a condition on several groups") };
                _ = write!(self.text, "(?(<g{group}>)");
                self.node(yes)?;
                self.text.push('|');
                self.node(no)?;
                self.text.push(')');
            }
        }
        Ok(())
    }

    fn enclosed(&mut self, opening: &str, node: &Node) -> Result<(), Refusal> {
        self.text += opening;
        for (index, branch) in node.branches().iter().enumerate() {
            self.text += if index > 0 { "|" } else { "" };
            self.node(branch)?;
        }
        self.text.push(')');
        Ok(())
    }

    fn sequence(&mut self, nodes: &[Node]) -> Result<(), Refusal> {
        for run in nodes.chunk_by(|a, b| a.caseless_char().and(b.caseless_char()).is_some()) {
            match &run[0] {
                Node::Char { caseless: true, .. } => self.caseless_text(run.iter().filter_map(Node::caseless_char))?,
                Node::Char { char, .. } => push_char(&mut self.text, *char),
                other => self.node(other)?,
            }
        }
        Ok(())
    }

    fn caseless_text(&mut self, chars: impl Iterator<Item = char>) -> Result<(), Refusal> {
        self.text += "(?i:";
        if self.unicode {
            self.folded_text(&chars.flat_map(fold).collect::<Vec<_>>())?;
        } else {
            chars.for_each(|char| push_char(&mut self.text, char));
        }
        self.text.push(')');
        Ok(())
    }

    /// PCRE2 folds one character to one, so each character that folds to several here becomes an alternative.
    fn folded_text(&mut self, mut text: &[char]) -> Result<(), Refusal> {
        while let Some((&first, rest)) = text.split_first() {
            if self.text.len() > MAX_TEXT {
                return Err("too many ways to fold its case");
            }
            // Ligatures can overlap, as in "ffi". The alternatives join again where none does.
            let (mut at, mut end) = (0, 1);
            while at < end {
                end = ligatures(&text[at..]).map(|(_, width)| at + width).fold(end, usize::max);
                at += 1;
            }
            if end == 1 {
                push_char(&mut self.text, first);
            } else {
                self.text += "(?:";
                push_char(&mut self.text, first);
                self.folded_text(&rest[..end - 1])?;
                for (ligature, width) in ligatures(text) {
                    self.text.push('|');
                    push_char(&mut self.text, ligature);
                    self.folded_text(&text[width..end])?;
                }
                self.text.push(')');
            }
            text = &text[end..];
        }
        Ok(())
    }

    fn class(&mut self, class: &Class, caseless: bool) -> Result<(), Refusal> {
        let text = class_text(class, caseless, self.unicode)?;
        let members = if let Class::Union(members) = class { &members[..] } else { &[] };
        let holds =
            |char: char| members.iter().any(|member| matches!(member, Class::Range(a, b) if (*a..=*b).contains(&char)));
        if !(caseless && self.unicode && LIGATURES.iter().any(|(ligature, _)| holds(*ligature))) {
            self.text += &text;
            return Ok(());
        }
        _ = write!(self.text, "(?:{text}|(?i:");
        for (index, (_, folded)) in LIGATURES.iter().filter(|(ligature, _)| holds(*ligature)).enumerate() {
            self.text += if index > 0 { "|" } else { "" };
            folded.iter().for_each(|&char| push_char(&mut self.text, char));
        }
        self.text += "))";
        Ok(())
    }

    fn anchor(&mut self, anchor: Anchor) -> Result<(), Refusal> {
        let text = match anchor {
            Anchor::LineStart => "^",
            Anchor::LineEnd => "$",
            Anchor::Start => r"\A",
            Anchor::End => r"\z",
            Anchor::EndOrLastNewline => r"\Z",
            Anchor::SearchStart => r"\G",
            Anchor::Keep => r"\K",
            Anchor::WordBoundary { negated, ascii: false } if self.unicode => {
                // At a boundary, CRuby also takes Latin-1's superscripts and fractions for word characters.
                let numbers = [('²', '³'), ('¹', '¹'), ('¼', '¾')].map(|(first, last)| Class::Range(first, last));
                let members = numbers.into_iter().chain([Class::Kind { kind: Kind::Word, ascii: false }]);
                let word = class_text(&Class::Union(members.collect()), false, true)?;
                let (after_word, after_other) = if negated { ('=', '!') } else { ('!', '=') };
                _ = write!(self.text, "(?(?<={word})(?{after_word}{word})|(?{after_other}{word}))");
                return Ok(());
            }
            Anchor::WordBoundary { negated: false, .. } => r"\b",
            Anchor::WordBoundary { negated: true, .. } => r"\B",
        };
        self.text += text;
        Ok(())
    }

    /// When the JIT of PCRE2 10.46 scans for a prefix, a count can leak into the next alternative, whose matches it
    /// then misses: `x[a-z]{0,2}|ab` and, in UTF-8, `.{2}|a`. This respells those two counts.
    fn repeat_safely(&mut self, node: &Node, min: u32, max: Option<u32>, greed: Greed) -> Result<(), Refusal> {
        match (node, min, max) {
            (Node::Class { .. }, 0, Some(2..)) => {
                self.text += "(?:";
                self.repeat(node, 1, max, greed)?;
                self.text.push(')');
                self.quantifier(0, Some(1), greed);
                Ok(())
            }
            (Node::Any { .. } | Node::Class { .. }, 2.., _) if self.unicode => {
                self.node(node)?;
                self.repeat(node, min - 1, max.map(|max| max - 1), greed)
            }
            _ => self.repeat(node, min, max, greed),
        }
    }

    fn repeat(&mut self, node: &Node, min: u32, max: Option<u32>, greed: Greed) -> Result<(), Refusal> {
        match node {
            // Such a group is there only to be called.
            _ if max == Some(0) => return Ok(()),
            Node::Char { caseless: false, .. } | Node::Any { newline: false } | Node::Class { caseless: false, .. } => {
                self.node(node)?;
            }
            // PCRE2 repeats a single item far faster than a group, so an option goes outside the quantifier.
            Node::Any { .. } | Node::Class { .. } | Node::Char { .. } => {
                let start = self.text.len();
                self.node(node)?;
                let item = &self.text[start..];
                if (item.starts_with("(?i:") || item.starts_with("(?s:")) && !item[1..].contains('(') {
                    self.text.pop();
                    self.quantifier(min, max, greed);
                    self.text.push(')');
                    return Ok(());
                }
            }
            _ if node.can_be_empty() && (min > 1 || max > Some(1)) => return Err("a counted round that can be empty"),
            _ if max == Some(1) => self.enclosed("(?:", node)?,
            _ => self.loop_body(node)?,
        }
        self.quantifier(min, max, greed);
        Ok(())
    }

    /// PCRE2 stops repeating after an empty round. Ruby may go on, or undo the round, according to what it captured.
    /// They agree if the loop is outermost and its body is one group that is empty only as a last resort.
    fn loop_body(&mut self, body: &Node) -> Result<(), Refusal> {
        let is_one_group = matches!(body, Node::Capture { node, .. } if !node.captures_when_empty());
        if body.captures_when_empty() && (self.in_loop || !is_one_group || body.prefers_empty()) {
            return Err("a loop that captures in an empty round");
        }
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        self.enclosed("(?:", body)?;
        self.in_loop = was_in_loop;
        Ok(())
    }

    fn quantifier(&mut self, min: u32, max: Option<u32>, greed: Greed) {
        let max = max.map(|max| max.to_string()).unwrap_or_default();
        _ = write!(self.text, "{{{min},{max}}}{}", ["", "?", "+"][greed as usize]);
    }

    fn capture(&mut self, group: usize, node: &Node) -> Result<(), Refusal> {
        if self.text.len() > MAX_TEXT || self.open.len() > MAX_OPEN_GROUPS {
            return Err("too many subexpression calls");
        }
        let opening = if self.slots.contains(&group) { "(".into() } else { format!("(?<g{group}>") };
        self.open.push(Open { slot: self.slots.len(), is_recursive: false });
        self.slots.push(group);
        self.enclosed(&opening, node)?;
        self.close_group()
    }

    fn close_group(&mut self) -> Result<(), Refusal> {
        match self.open.pop() {
            Some(Open { slot, is_recursive: true }) if slot + 1 < self.slots.len() => {
                Err("a group in a recursive call")
            }
            _ => Ok(()),
        }
    }

    fn call(&mut self, group: usize) -> Result<(), Refusal> {
        if let Some(open) = self.open.iter_mut().rfind(|open| self.slots[open.slot] == group) {
            open.is_recursive = true;
            _ = write!(self.text, "(?{})", open.slot);
            return Ok(());
        }
        let is_called = |node: &Node| matches!(node, Node::Capture { group: own, .. } if *own == group);
        self.node(self.pattern.root.find(&is_called).expect("the parser has checked the call"))
    }

    fn references(&mut self, target: &Target) -> Result<Vec<usize>, Refusal> {
        let groups = self.pattern.groups(target);
        if self.open.iter().any(|open| groups.contains(&self.slots[open.slot])) {
            return Err("a backreference inside its own group");
        }
        self.referenced.extend(&groups);
        Ok(groups)
    }
}

/// The characters that fold to more than one, such as ß to "ss".
static LIGATURES: LazyLock<Vec<(char, Vec<char>)>> = LazyLock::new(|| {
    let candidates = ('ß'..='\u{587}').chain('\u{1e96}'..='\u{1ffc}').chain('\u{fb00}'..='\u{fb17}');
    candidates.filter(|&char| fold(char).count() > 1).map(|char| (char, fold(char).collect())).collect()
});

/// Those whose folded form starts the text, each with that form's length.
fn ligatures(text: &[char]) -> impl Iterator<Item = (char, usize)> {
    LIGATURES.iter().filter(|(_, folded)| text.starts_with(folded)).map(|(char, folded)| (*char, folded.len()))
}
