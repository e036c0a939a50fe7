//! Parses Ruby's regexp syntax, with CRuby's messages for what is invalid. This file has groups and repetition.

use abi::object::encoding::{BINARY, UTF_8};

use super::check::check;
use super::syntax::{
    Anchor, EXTENDED, FIXED_ENCODING, Greed, IGNORE_CASE, MULTILINE, NO_ENCODING, Node, Pattern, Target,
};
use crate::text::chars::characters;

pub(super) type Parsed<T> = Result<T, String>;

const MAX_DEPTH: usize = 250;
const MAX_REPEAT: u32 = 100_000;

pub(super) fn parse(source: &[u8], mut encoding: u8, options: u8) -> Parsed<Pattern> {
    if options & NO_ENCODING != 0 && encoding != BINARY {
        if !source.is_ascii() {
            return Err("/.../n has a non escaped non ASCII character in non ASCII-8BIT script".into());
        }
        encoding = BINARY;
    }
    let text: Option<Vec<char>> = characters(source, encoding).map(|(char, _)| char).collect();
    let text = text.ok_or("invalid multibyte character")?;
    // A name anywhere stops the groups without one from capturing, so it takes a first pass to number them.
    let mut pattern = Parser::new(&text, encoding, options, true).pattern(options)?;
    let named = pattern.names.iter().any(Option::is_some);
    if named {
        let warnings = pattern.warnings;
        pattern = Parser::new(&text, encoding, options, false).pattern(options)?;
        pattern.warnings = warnings;
    }
    check(&pattern, named)?;
    Ok(pattern)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Charset {
    /// `\w` is ASCII, but `\b` and `[:alpha:]` are not.
    Default,
    Ascii,
    Unicode,
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub options: u8,
    pub charset: Charset,
}

pub(super) struct Parser<'a> {
    pub rest: &'a [char],
    pub mode: Mode,
    pub encoding: u8,
    pub fixed_encoding: Option<u8>,
    pub has_property: bool,
    pub names: Vec<Option<String>>,
    /// The characters of a `\u{...}` list that are still to come, last first.
    pub pending: Vec<char>,
    pub warnings: Vec<String>,
    length: usize,
    plain_groups_capture: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [char], encoding: u8, options: u8, plain_groups_capture: bool) -> Self {
        Parser {
            rest: text,
            mode: Mode { options, charset: Charset::Default },
            encoding,
            fixed_encoding: text.iter().any(|char| !char.is_ascii()).then_some(encoding),
            has_property: false,
            names: vec![None],
            pending: Vec::new(),
            warnings: Vec::new(),
            length: text.len(),
            plain_groups_capture,
            depth: 0,
        }
    }

    fn pattern(mut self, options: u8) -> Parsed<Pattern> {
        let root = self.alternatives()?;
        if !self.rest.is_empty() {
            return Err("unmatched close parenthesis".into());
        }
        let demanded = options & (FIXED_ENCODING | NO_ENCODING) != 0;
        if demanded && self.fixed_encoding.is_some_and(|fixed| fixed != self.encoding) {
            return Err("incompatible character encoding".into());
        }
        let own = (self.has_property || options & FIXED_ENCODING != 0).then_some(self.encoding);
        let fixed_encoding = self.fixed_encoding.or(own);
        Ok(Pattern::new(root, self.names, fixed_encoding, self.warnings))
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.first().copied()
    }

    pub fn next(&mut self) -> Option<char> {
        self.rest.split_off_first().copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest.iter().copied().take(text.len()).eq(text.chars());
        if found {
            self.rest = &self.rest[text.len()..];
        }
        found
    }

    /// Takes the text before a closing character, and that character.
    pub fn until(&mut self, close: char) -> Option<String> {
        let end = self.rest.iter().position(|&char| char == close)?;
        let text = self.rest[..end].iter().collect();
        self.rest = &self.rest[end + 1..];
        Some(text)
    }

    /// Takes up to `most` digits, and gives their value and how many they were.
    pub fn digits(&mut self, radix: u32, most: usize) -> (u32, usize) {
        let digits = self.rest.iter().take(most).map_while(|char| char.to_digit(radix));
        let (value, count) = digits
            .fold((0u32, 0), |(value, count), digit| (value.saturating_mul(radix).saturating_add(digit), count + 1));
        self.rest = &self.rest[count..];
        (value, count)
    }

    pub fn caseless(&self) -> bool {
        self.mode.options & IGNORE_CASE != 0
    }

    /// Notes that the pattern has a character that only one encoding can hold.
    pub fn fix_encoding(&mut self, encoding: u8) -> Parsed<()> {
        match self.fixed_encoding.replace(encoding) {
            Some(earlier) if earlier != encoding && encoding == UTF_8 => {
                Err("UTF-8 mixed within ASCII-8BIT source".into())
            }
            Some(earlier) if earlier != encoding => Err("escaped non ASCII character in UTF-8 regexp".into()),
            _ => Ok(()),
        }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.deepen()?;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err("parse depth limit over".into()) } else { Ok(()) }
    }

    fn alternatives(&mut self) -> Parsed<Node> {
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { Node::Alternatives(branches) })
    }

    fn sequence(&mut self) -> Parsed<Node> {
        let mut nodes = Vec::new();
        loop {
            self.skip_comments()?;
            if matches!(self.peek(), None | Some('|' | ')')) {
                return Ok(if nodes.len() == 1 { nodes.remove(0) } else { Node::Sequence(nodes) });
            }
            let mut node = self.atom()?;
            while let Some(char) = self.pending.pop() {
                nodes.push(std::mem::replace(&mut node, Node::Char { char, caseless: self.caseless() }));
            }
            nodes.push(self.repeated(node)?);
        }
    }

    fn skip_comments(&mut self) -> Parsed<()> {
        loop {
            let extended = self.mode.options & EXTENDED != 0;
            if self.eat("(?#") {
                while !self.eat(")") {
                    self.eat("\\");
                    self.next().ok_or("end pattern in group")?;
                }
            } else if extended && self.eat("#") {
                while self.next().is_some_and(|char| char != '\n') {}
            } else if extended && matches!(self.peek(), Some(' ' | '\t' | '\n' | '\r' | '\x0c')) {
                self.next();
            } else {
                return Ok(());
            }
        }
    }

    fn atom(&mut self) -> Parsed<Node> {
        if self.quantifier()?.is_some() {
            return Err("target of repeat operator is not specified".into());
        }
        Ok(match self.next().unwrap_or_default() {
            '(' => self.nested(Self::group)?,
            '[' => Node::Class { class: self.class()?, caseless: self.caseless() },
            '\\' => self.escape()?,
            '.' => Node::Any { newline: self.mode.options & MULTILINE != 0 },
            '^' => Node::Anchor(Anchor::LineStart),
            '$' => Node::Anchor(Anchor::LineEnd),
            ']' if self.rest.len() + 1 < self.length => {
                self.warnings.push("regular expression has ']' without escape".into());
                Node::Char { char: ']', caseless: self.caseless() }
            }
            char => Node::Char { char, caseless: self.caseless() },
        })
    }

    fn repeated(&mut self, mut node: Node) -> Parsed<Node> {
        let depth = self.depth;
        loop {
            self.skip_comments()?;
            let Some((min, max, greed)) = self.quantifier()? else { break };
            self.deepen()?;
            self.warnings.extend(nesting_warning(&node, min, max, greed));
            node = Node::Repeat { node: Box::new(node), min, max, greed };
        }
        self.depth = depth;
        Ok(node)
    }

    fn quantifier(&mut self) -> Parsed<Option<(u32, Option<u32>, Greed)>> {
        let (min, max) = match self.peek() {
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('?') => (0, Some(1)),
            Some('{') => return self.interval(),
            _ => return Ok(None),
        };
        self.next();
        let greed = if self.eat("?") {
            Greed::Lazy
        } else if self.eat("+") {
            Greed::Possessive
        } else {
            Greed::Greedy
        };
        Ok(Some((min, max, greed)))
    }

    /// A brace that starts no interval is left, to stand for itself.
    fn interval(&mut self) -> Parsed<Option<(u32, Option<u32>, Greed)>> {
        let start = self.rest;
        self.next();
        let (low, low_digits) = self.digits(10, usize::MAX);
        let is_range = self.eat(",");
        let (high, high_digits) = if is_range { self.digits(10, usize::MAX) } else { (low, low_digits) };
        if low.max(high) > MAX_REPEAT {
            return Err("too big number for repeat range".into());
        }
        if low_digits + high_digits == 0 || !self.eat("}") {
            self.rest = start;
            return Ok(None);
        }
        if high_digits > 0 && low > high {
            return Err("upper is smaller than lower in repeat range".into());
        }
        // After `{n}` a question mark is another quantifier.
        let greed = if is_range && self.eat("?") { Greed::Lazy } else { Greed::Greedy };
        Ok(Some((low, (high_digits > 0).then_some(high), greed)))
    }

    fn group(&mut self) -> Parsed<Node> {
        if !self.eat("?") {
            return if self.plain_groups_capture { self.capture(None) } else { self.body() };
        }
        for (opening, behind, negated) in
            [("=", false, false), ("!", false, true), ("<=", true, false), ("<!", true, true)]
        {
            if self.eat(opening) {
                return Ok(Node::Look { behind, negated, node: Box::new(self.body()?) });
            }
        }
        match self.peek().ok_or("end pattern in group")? {
            '-' | 'i' | 'm' | 'x' | 'a' | 'd' | 'u' => return self.options(),
            '<' if self.rest.len() == 1 => return Err("end pattern with unmatched parenthesis".into()),
            _ => {}
        }
        match self.next() {
            Some(':') => self.body(),
            Some('>') => Ok(Node::Atomic(Box::new(self.body()?))),
            Some('~') => Ok(Node::Absent(Box::new(self.body()?))),
            Some('<') => self.named_capture('>'),
            Some('\'') => self.named_capture('\''),
            Some('(') => self.conditional(),
            _ => Err("undefined group option".into()),
        }
    }

    /// The rest of a group, with its closing parenthesis.
    fn body(&mut self) -> Parsed<Node> {
        let node = self.alternatives()?;
        self.close().map(|()| node)
    }

    fn close(&mut self) -> Parsed<()> {
        if self.eat(")") { Ok(()) } else { Err("end pattern with unmatched parenthesis".into()) }
    }

    fn capture(&mut self, name: Option<String>) -> Parsed<Node> {
        let group = self.names.len();
        self.names.push(name);
        Ok(Node::Capture { group, node: Box::new(self.body()?) })
    }

    fn named_capture(&mut self, close: char) -> Parsed<Node> {
        let name = self.name(close)?;
        if name.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            return Err(format!("invalid group name <{name}>"));
        }
        self.capture(Some(name))
    }

    pub fn name(&mut self, close: char) -> Parsed<String> {
        let rest = self.rest;
        let name = self.until(close).filter(|name| !name.chars().skip(1).any(|char| char == ')'));
        let name = name.ok_or_else(|| format!("invalid group name <{}>", String::from_iter(rest)))?;
        if name.is_empty() { Err("group name is empty".into()) } else { Ok(name) }
    }

    fn conditional(&mut self) -> Parsed<Node> {
        let target = match self.peek() {
            Some('0'..='9') => Some(Target::Number(self.digits(10, usize::MAX).0 as usize)),
            _ => self.reference(false)?.map(|(target, _)| target),
        };
        let target = target.ok_or("invalid conditional pattern")?;
        if !self.eat(")") {
            return Err("undefined group option".into());
        }
        let mut branches = match self.body()? {
            Node::Alternatives(branches) => branches.into_iter().map(Box::new),
            only => vec![only].into_iter().map(Box::new),
        };
        let mut branch = || branches.next().unwrap_or_else(|| Box::new(Node::Sequence(Vec::new())));
        let node = Node::Conditional { target, yes: branch(), no: branch() };
        if branches.next().is_some() { Err("invalid condition pattern".into()) } else { Ok(node) }
    }

    /// `(?i:...)`, or `(?i)`, which covers the rest of the enclosing group, later alternatives included.
    fn options(&mut self) -> Parsed<Node> {
        let outer = self.mode;
        let mut on = true;
        let node = loop {
            let letter = self.next().ok_or("end pattern in group")?;
            match (letter, on) {
                (':', _) => break self.body()?,
                (')', _) => break self.alternatives()?,
                ('-', _) => on = false,
                ('a', true) => self.mode.charset = Charset::Ascii,
                ('d', true) => self.mode.charset = Charset::Default,
                ('u', true) => self.mode.charset = Charset::Unicode,
                _ => {
                    let bit = option_bit(letter).ok_or("undefined group option")?;
                    self.mode.options = if on { self.mode.options | bit } else { self.mode.options & !bit };
                }
            }
        };
        self.mode = outer;
        // A quantifier that follows is not nested directly on one inside.
        Ok(if matches!(node, Node::Repeat { .. }) { Node::Sequence(vec![node]) } else { node })
    }
}

/// CRuby merges a plain quantifier with one that it applies to, and says so.
fn nesting_warning(inner: &Node, min: u32, max: Option<u32>, greed: Greed) -> Option<String> {
    const NAMES: [&str; 6] = ["?", "*", "+", "??", "*?", "+?"];
    /// By the inner quantifier and then the outer. Empty if they stay apart.
    const MERGED: [[&str; 6]; 6] = [
        ["=", "*", "*", "??", "*?", ""],
        ["=", "=", "=", "+ and ??", "+ and ??", "="],
        ["*", "*", "=", "", "+ and ??", "="],
        ["=", "*?", "*?", "=", "*?", "*?"],
        ["="; 6],
        ["", "", "", "*?", "*?", "="],
    ];
    let index = |min: u32, max: Option<u32>, greed: Greed| {
        let count = [(0, Some(1)), (0, None), (1, None)].iter().position(|&count| count == (min, max))?;
        Some(count + if greed == Greed::Lazy { 3 } else { 0 })
    };
    let outer = index(min, max, greed)?;
    let &Node::Repeat { min, max, greed: greed @ (Greed::Greedy | Greed::Lazy), .. } = inner else { return None };
    let inner = index(min, max, greed)?;
    let (merged, inner, outer) = (MERGED[inner][outer], NAMES[inner], NAMES[outer]);
    match merged {
        "" => None,
        "=" => Some(format!("regular expression has redundant nested repeat operator '{inner}'")),
        _ => Some(format!(
            "nested repeat operator '{inner}' and '{outer}' was replaced with '{merged}' in regular expression"
        )),
    }
}

pub(super) const OPTION_LETTERS: [(char, u8); 3] = [('m', MULTILINE), ('i', IGNORE_CASE), ('x', EXTENDED)];

pub(super) fn option_bit(letter: char) -> Option<u8> {
    OPTION_LETTERS.iter().find(|&&(name, _)| name == letter).map(|&(_, bit)| bit)
}
