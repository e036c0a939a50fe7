//! Writes a character class in PCRE2's syntax.
//!
//! Nesting and intersection become look-aheads. PCRE2's own nested classes do not compile beside a look-behind.

use std::fmt::Write;

use super::syntax::{Class, Kind};
use super::translate::Refusal;

/// The result is one item, which a quantifier can follow.
pub(super) fn class_text(class: &Class, caseless: bool, unicode: bool) -> Result<String, Refusal> {
    let (negated, positive) = if let Class::Not(inner) = class { (true, &**inner) } else { (false, class) };
    let mut members = Members { listed: String::new(), others: Vec::new(), unicode, caseless: false };
    if caseless && folds_by_member(positive) {
        members.caseless = true;
        members.add(positive)?;
        return Ok(format!("(?i:{})", members.text(negated)));
    }
    members.add(positive)?;
    if caseless {
        // Ruby folds the finished class, and PCRE2 each member, which differs once there is a difference of sets.
        for (upper, lower) in ('A'..='Z').zip('a'..='z') {
            if holds(positive, upper)? || holds(positive, lower)? {
                members.listed.extend([upper, lower]);
            }
        }
    }
    Ok(members.text(negated))
}

pub(super) fn push_char(text: &mut String, char: char) {
    if char.is_ascii_alphanumeric() {
        text.push(char);
    } else {
        _ = write!(text, "\\x{{{:x}}}", char as u32);
    }
}

fn folds_by_member(class: &Class) -> bool {
    match class {
        Class::Union(members) => members.iter().all(folds_by_member),
        Class::Not(inner) => matches!(**inner, Class::Kind { kind, .. } if kind != Kind::Upper && kind != Kind::Lower),
        Class::Intersection(_) => false,
        _ => true,
    }
}

/// Whether the class holds an ASCII letter. Refuses if other letters might be affected by ignoring case.
fn holds(class: &Class, letter: char) -> Result<bool, Refusal> {
    let each = |members: &[Class]| members.iter().map(|member| holds(member, letter)).collect::<Result<Vec<_>, _>>();
    match class {
        Class::Range(first, last) if last.is_ascii() => Ok((*first..=*last).contains(&letter)),
        Class::Kind { kind: Kind::Upper, ascii: true } => Ok(letter.is_ascii_uppercase()),
        Class::Kind { kind: Kind::Lower, ascii: true } => Ok(letter.is_ascii_lowercase()),
        Class::Range(..) | Class::Property(_) | Class::Kind { kind: Kind::Upper | Kind::Lower, .. } => {
            Err("a nested class beyond ASCII that ignores case")
        }
        Class::Unknown(refusal) => Err(refusal),
        Class::Kind { kind: Kind::Xdigit, .. } => Ok(letter.is_ascii_hexdigit()),
        Class::Kind { kind, .. } => {
            Ok(!matches!(kind, Kind::Blank | Kind::Cntrl | Kind::Digit | Kind::Punct | Kind::Space))
        }
        Class::Not(inner) => Ok(!holds(inner, letter)?),
        Class::Union(members) => Ok(each(members)?.contains(&true)),
        Class::Intersection(members) => Ok(!each(members)?.contains(&false)),
    }
}

struct Members {
    /// What can go between brackets.
    listed: String,
    /// Patterns for the rest.
    others: Vec<String>,
    unicode: bool,
    caseless: bool,
}

impl Members {
    fn add(&mut self, class: &Class) -> Result<(), Refusal> {
        let nested = |class: &Class| class_text(class, false, self.unicode);
        match class {
            Class::Range(first, last) => {
                push_char(&mut self.listed, *first);
                if first != last {
                    self.listed.push('-');
                    push_char(&mut self.listed, *last);
                }
            }
            // Unless told otherwise, PCRE2 keeps POSIX's classes to ASCII.
            Class::Kind { kind, ascii } if *ascii || !self.unicode => _ = write!(self.listed, "[:{}:]", kind.name()),
            Class::Kind { kind: Kind::Upper | Kind::Lower, .. } if self.caseless => self.listed += r"\p{Cased}",
            Class::Kind { kind, .. } => self.listed += unicode_members(*kind),
            Class::Property(name) => _ = write!(self.listed, "\\p{{{name}}}"),
            Class::Unknown(refusal) => return Err(refusal),
            Class::Union(members) => members.iter().try_for_each(|member| self.add(member))?,
            Class::Not(inner) => match **inner {
                Class::Kind { kind, ascii } if ascii || !self.unicode => {
                    _ = write!(self.listed, "[:^{}:]", kind.name())
                }
                _ => self.others.push(nested(class)?),
            },
            Class::Intersection(operands) => {
                let tests = operands.iter().map(|operand| Ok(format!("(?={})", nested(operand)?)));
                self.others.push(tests.collect::<Result<String, Refusal>>()? + "(?s:.)");
            }
        }
        Ok(())
    }

    fn text(mut self, negated: bool) -> String {
        if !self.listed.is_empty() {
            if self.others.is_empty() {
                return format!("[{}{}]", if negated { "^" } else { "" }, self.listed);
            }
            self.others.push(format!("[{}]", self.listed));
        }
        let any = if self.others.is_empty() { r"[^\d\D]".into() } else { self.others.join("|") };
        if negated { format!("(?:(?!{any})(?s:.))") } else { format!("(?>{any})") }
    }
}

fn unicode_members(kind: Kind) -> &'static str {
    match kind {
        Kind::Alnum => r"\p{Alphabetic}\p{Nd}",
        Kind::Alpha => r"\p{Alphabetic}",
        Kind::Ascii => "[:ascii:]",
        Kind::Blank => r"\p{Zs}\t",
        Kind::Cntrl => r"\p{Cc}",
        Kind::Digit => r"\p{Nd}",
        Kind::Graph => r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}",
        Kind::Lower => r"\p{Lowercase}",
        Kind::Print => r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\p{Zs}",
        Kind::Punct => r"\p{P}[:punct:]",
        Kind::Space => r"\p{White_Space}",
        Kind::Upper => r"\p{Uppercase}",
        Kind::Word => r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}",
        Kind::Xdigit => "[:xdigit:]",
    }
}
