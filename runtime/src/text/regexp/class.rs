//! Parses bracketed character classes.

use super::parse::{Charset, Parsed, Parser};
use super::syntax::{Class, Kind};

enum Member {
    Char(char),
    Class(Class),
}

impl Parser<'_> {
    /// What follows an opening bracket.
    pub fn class(&mut self) -> Parsed<Class> {
        let negated = self.eat("^");
        let mut operands = Vec::new();
        let mut members = Vec::new();
        if self.peek() == Some(']') {
            if !self.rest[1..].contains(&']') {
                return Err("empty char-class".into());
            }
            self.warn_of_unescaped(']');
            members.push(self.member_or_range()?);
        }
        loop {
            if !self.pending.is_empty() {
                members.push(self.member_or_range()?);
            } else if self.eat("]") {
                break;
            } else if self.eat("&&") {
                operands.push(Class::Union(std::mem::take(&mut members)));
            } else {
                let is_first = members.is_empty() && operands.is_empty();
                if matches!(self.rest, ['-', next, ..] if *next != ']' && !is_first) && !follows_nested(&members) {
                    self.warn_of_unescaped('-');
                }
                members.push(self.member_or_range()?);
            }
        }
        let last = Class::Union(members);
        let class =
            if operands.is_empty() { last } else { Class::Intersection(operands.into_iter().chain([last]).collect()) };
        Ok(class.negated_if(negated))
    }

    fn warn_of_unescaped(&mut self, char: char) {
        self.warnings.push(format!("character class has '{char}' without escape"));
    }

    fn member_or_range(&mut self) -> Parsed<Class> {
        let is_nested = matches!(self.rest, ['[', next, ..] if *next != ':');
        if matches!(self.rest, ['-', '-', ..] | [_, '-', '-', ..]) && self.peek() != Some('\\') {
            self.warn_of_unescaped('-');
        }
        let first = self.member()?;
        let starts_range = self.pending.is_empty() && !matches!(self.rest, [_, ']', ..] | [_, '&', '&', ..] | [_]);
        let ends_nested = matches!(self.rest, [_, '[', next, ..] if *next != ':');
        match first {
            Member::Class(_) if starts_range && !is_nested && self.peek() == Some('-') => {
                Err("unmatched range specifier in char-class".into())
            }
            Member::Class(class) => Ok(class),
            Member::Char(first) if starts_range && self.eat("-") => match self.member()? {
                Member::Char(last) if first <= last => Ok(Class::Range(first, last)),
                Member::Char(_) => Err("empty range in char class".into()),
                Member::Class(_) if ends_nested => Ok(Class::Unknown("a range that ends in a class")),
                Member::Class(_) => Err("char-class value at end of range".into()),
            },
            Member::Char(char) => Ok(Class::Range(char, char)),
        }
    }

    fn member(&mut self) -> Parsed<Member> {
        if let Some(char) = self.pending.pop() {
            return Ok(Member::Char(char));
        }
        Ok(match self.next().ok_or("premature end of char-class")? {
            '[' if self.is_posix_bracket() => self.posix_bracket()?.map_or(Member::Char('['), Member::Class),
            '[' => Member::Class(self.nested(Self::class)?),
            '\\' if self.eat("b") => Member::Char('\x08'),
            '\\' => match self.class_escape()? {
                Some(class) => Member::Class(class),
                None => Member::Char(self.char_escape()?),
            },
            char => Member::Char(char),
        })
    }

    fn is_posix_bracket(&self) -> bool {
        let close = self.rest.iter().position(|&char| char == ']');
        self.peek() == Some(':') && close.is_some_and(|close| close > 1 && self.rest[close - 1] == ':')
    }

    /// If what follows could not be a name, the bracket stands for itself.
    fn posix_bracket(&mut self) -> Parsed<Option<Class>> {
        const LONGEST_NAME: usize = 20;
        let start = self.rest;
        self.next();
        let negated = self.eat("^");
        let text = self.until(']').unwrap_or_default();
        let Some(name) = text.strip_suffix(':').filter(|name| !name.contains(':') && name.len() <= LONGEST_NAME) else {
            self.rest = start;
            self.warn_of_unescaped('[');
            return Ok(None);
        };
        let kind = Kind::named(name).ok_or("invalid POSIX bracket type")?;
        Ok(Some(Class::Kind { kind, ascii: self.mode.charset == Charset::Ascii }.negated_if(negated)))
    }
}

fn follows_nested(members: &[Class]) -> bool {
    !matches!(members.last(), None | Some(Class::Range(..)))
}
