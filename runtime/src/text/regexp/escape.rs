//! Parses what follows a backslash.

use abi::object::encoding::{BINARY, UTF_8};

use super::parse::{Charset, Parsed, Parser};
use super::properties;
use super::syntax::{Anchor, Class, Kind, Node, Target};

impl Parser<'_> {
    pub fn escape(&mut self) -> Parsed<Node> {
        let caseless = self.caseless();
        if let Some(class) = self.class_escape()? {
            return Ok(Node::Class { class, caseless });
        }
        let start = self.rest;
        let ascii = self.mode.charset == Charset::Ascii;
        let node = match self.next() {
            Some('A') => Some(Node::Anchor(Anchor::Start)),
            Some('z') => Some(Node::Anchor(Anchor::End)),
            Some('Z') => Some(Node::Anchor(Anchor::EndOrLastNewline)),
            Some('K') => Some(Node::Anchor(Anchor::Keep)),
            Some('G') => Some(Node::Anchor(Anchor::SearchStart)),
            Some(letter @ ('b' | 'B')) => Some(Node::Anchor(Anchor::WordBoundary { negated: letter == 'B', ascii })),
            Some('R') => Some(Node::Linebreak),
            Some('X') => Some(Node::Grapheme),
            Some('k') => self.reference(false)?.map(|(target, level)| Node::Backreference { target, level, caseless }),
            Some('g') => self.reference(true)?.map(|(target, _)| Node::Call(target)),
            Some('1'..='9') => {
                self.rest = start;
                let number = self.digits(10, usize::MAX).0 as usize;
                let is_group = number < self.names.len().max(10);
                is_group.then_some(Node::Backreference { target: Target::Number(number), level: None, caseless })
            }
            _ => None,
        };
        node.map_or_else(
            || {
                self.rest = start;
                Ok(Node::Char { char: self.char_escape()?, caseless })
            },
            Ok,
        )
    }

    /// `<name>` or `'name'`, where the name may be a number, and that may be relative. Except in a call, a level
    /// of recursion may follow, as in `<name+1>`.
    pub fn reference(&mut self, is_call: bool) -> Parsed<Option<(Target, Option<i32>)>> {
        let mut name = match (self.eat("<"), self.peek()) {
            (true, _) => self.name('>')?,
            (false, Some('\'')) => self.next().map_or(Ok(String::new()), |close| self.name(close))?,
            _ => return Ok(None),
        };
        let sign = name.match_indices(['+', '-']).map(|(at, _)| at).find(|&at| at > 0 && !is_call);
        let level =
            sign.map(|at| name[at..].parse().map_err(|_| format!("invalid group name <{name}>"))).transpose()?;
        name.truncate(sign.unwrap_or(name.len()));
        let target = match name.parse::<isize>() {
            Ok(number) if name.starts_with('-') => {
                let group = self.names.len().checked_add_signed(number).filter(|&group| group > 0 && number < 0);
                Target::Number(group.ok_or("invalid backref number/name")?)
            }
            Ok(number) if name.starts_with('+') && is_call => Target::Number(self.names.len() + number as usize - 1),
            Ok(number) if !name.starts_with('+') => Target::Number(number as usize),
            _ if !is_call && !self.names.iter().flatten().any(|defined| *defined == name) => {
                return Err(format!("undefined name <{name}> reference"));
            }
            _ => Target::Name(name),
        };
        Ok(Some((target, level)))
    }

    /// An escape that stands for a class, such as `\d` or `\p{Greek}`.
    pub fn class_escape(&mut self) -> Parsed<Option<Class>> {
        let Some(letter) = self.peek() else { return Ok(None) };
        let negated = letter.is_ascii_uppercase();
        let kind = match letter.to_ascii_lowercase() {
            'd' => Kind::Digit,
            'w' => Kind::Word,
            's' => Kind::Space,
            'h' => Kind::Xdigit,
            _ if self.eat("p{") || self.eat("P{") => return self.property(negated).map(Some),
            _ => return Ok(None),
        };
        self.next();
        Ok(Some(Class::Kind { kind, ascii: self.mode.charset != Charset::Unicode }.negated_if(negated)))
    }

    fn property(&mut self, negated: bool) -> Parsed<Class> {
        self.has_property = true;
        let negated = negated != self.eat("^");
        let rest = self.rest;
        let name = self.until('}');
        let unicode = self.fixed_encoding.unwrap_or(self.encoding) == UTF_8;
        let class = name.as_ref().and_then(|name| properties::look_up(name, unicode));
        let name = name.unwrap_or_else(|| String::from_iter(rest));
        Ok(class.ok_or_else(|| format!("invalid character property name {{{name}}}"))?.negated_if(negated))
    }

    /// An escape that stands for a character. Any further characters of a `\u{...}` list are left pending.
    pub fn char_escape(&mut self) -> Parsed<char> {
        if self.eat("u") {
            return self.unicode_escape();
        }
        let Some(first) = self.byte_escape()? else {
            return Ok(self.next().ok_or("too short escape sequence")?);
        };
        if first.is_ascii() {
            return Ok(first.into());
        }
        self.fix_encoding(if self.encoding == UTF_8 { UTF_8 } else { BINARY })?;
        if self.encoding != UTF_8 {
            return Ok(first.into());
        }
        let mut bytes = vec![first];
        loop {
            match str::from_utf8(&bytes) {
                Ok(text) => return Ok(text.chars().next().unwrap_or_default()),
                Err(error) if error.error_len().is_some() => return Err("invalid multibyte escape".into()),
                Err(_) if !self.eat("\\") => return Err("too short escaped multibyte character".into()),
                Err(_) => bytes.push(self.byte_escape()?.ok_or("unexpected escape sequence")?),
            }
        }
    }

    fn byte_escape(&mut self) -> Parsed<Option<u8>> {
        let simple = self.peek().and_then(|letter| "tnvfrae".find(letter));
        Ok(Some(if let Some(index) = simple {
            self.next();
            b"\t\n\x0b\x0c\r\x07\x1b"[index]
        } else if matches!(self.peek(), Some('0'..='7')) {
            u8::try_from(self.digits(8, 3).0).map_err(|_| "invalid escape code")?
        } else if self.eat("x") {
            Some(self.digits(16, 2)).filter(|&(_, count)| count > 0).ok_or("invalid hex escape")?.0 as u8
        } else if self.eat("c") || self.eat("C-") {
            self.nested(|parser| parser.modified_byte("too short control escape"))? & 0x9f
        } else if self.eat("M-") {
            self.nested(|parser| parser.modified_byte("too short meta escape"))? | 0x80
        } else if self.eat("C") {
            return Err("too short control escape".into());
        } else if self.eat("M") {
            return Err("too short meta escape".into());
        } else {
            return Ok(None);
        }))
    }

    /// What `\C-` or `\M-` applies to.
    fn modified_byte(&mut self, too_short: &str) -> Parsed<u8> {
        match self.next().filter(char::is_ascii).ok_or(too_short)? {
            '\\' if !self.eat("\\") => Ok(self.byte_escape()?.ok_or("unexpected escape sequence")?),
            char => Ok(char as u8),
        }
    }

    fn unicode_escape(&mut self) -> Parsed<char> {
        if self.rest.is_empty() {
            return Err("too short escape sequence".into());
        } else if !self.eat("{") {
            let (code, _) =
                Some(self.digits(16, 4)).filter(|&(_, count)| count == 4).ok_or("invalid Unicode escape")?;
            return self.unicode_char(code);
        }
        let mut chars = Vec::new();
        loop {
            while self.peek().is_some_and(|char| char.is_ascii_whitespace()) {
                self.next();
            }
            match self.digits(16, usize::MAX) {
                (_, 0) => break,
                (code, count) => chars.push(self.unicode_char(if count > 6 { u32::MAX } else { code })?),
            }
        }
        chars.reverse();
        let first = chars.pop().filter(|_| self.eat("}")).ok_or("invalid Unicode list")?;
        self.pending = chars;
        Ok(first)
    }

    fn unicode_char(&mut self, code: u32) -> Parsed<char> {
        let char = char::from_u32(code).ok_or("invalid Unicode range")?;
        if !char.is_ascii() {
            self.fix_encoding(UTF_8)?;
        }
        Ok(char)
    }
}
