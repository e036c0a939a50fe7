//! Writes a character class in PCRE2's syntax for extended classes, which can nest and intersect.

use std::fmt::Write;

use super::syntax::{Class, Kind};
use super::translate::Refusal;

/// Without `caseless` the result is a single bracketed class.
pub(super) fn class_text(class: &Class, caseless: bool, unicode: bool) -> Result<String, Refusal> {
    let mut writer = Writer { text: String::new(), unicode, caseless: false };
    let (negated, positive) = if let Class::Not(inner) = class { (true, &**inner) } else { (false, class) };
    if !caseless {
        writer.bracketed(class)?;
    } else if folds_by_member(positive) {
        writer.caseless = true;
        writer.text += "(?i:";
        writer.bracketed(class)?;
        writer.text += ")";
    } else {
        // Ruby folds the finished class, and PCRE2 each member, which differs once there is a difference of sets.
        writer.text += if negated { "[^" } else { "[" };
        writer.bracketed(positive)?;
        for (upper, lower) in ('A'..='Z').zip('a'..='z') {
            if holds(positive, upper)? || holds(positive, lower)? {
                writer.text.extend([upper, lower]);
            }
        }
        writer.text += "]";
    }
    Ok(writer.text)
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
        Class::Kind { kind: Kind::Xdigit, .. } => Ok(letter.is_ascii_hexdigit()),
        Class::Kind { kind, .. } => {
            Ok(!matches!(kind, Kind::Blank | Kind::Cntrl | Kind::Digit | Kind::Punct | Kind::Space))
        }
        Class::Not(inner) => Ok(!holds(inner, letter)?),
        Class::Union(members) => Ok(each(members)?.contains(&true)),
        Class::Intersection(members) => Ok(!each(members)?.contains(&false)),
    }
}

struct Writer {
    text: String,
    unicode: bool,
    caseless: bool,
}

impl Writer {
    fn bracketed(&mut self, class: &Class) -> Result<(), Refusal> {
        let (opening, inner) = if let Class::Not(inner) = class { ("[^", &**inner) } else { ("[", class) };
        self.text += opening;
        if let Class::Intersection(operands) = inner {
            for (index, operand) in operands.iter().enumerate() {
                self.text += if index > 0 { "&&" } else { "" };
                self.bracketed(operand)?;
            }
        } else {
            self.members(inner)?;
        }
        self.text += "]";
        Ok(())
    }

    fn members(&mut self, class: &Class) -> Result<(), Refusal> {
        match class {
            Class::Range(first, last) => {
                push_char(&mut self.text, *first);
                if first != last {
                    self.text.push('-');
                    push_char(&mut self.text, *last);
                }
            }
            Class::Kind { kind, ascii } if *ascii || !self.unicode => self.text += ascii_members(*kind),
            Class::Kind { kind: Kind::Upper | Kind::Lower, .. } if self.caseless => self.text += r"\p{Cased}",
            Class::Kind { kind, .. } => self.text += unicode_members(*kind),
            Class::Property(name) => _ = write!(self.text, "\\p{{{}}}", name.as_ref().ok_or("this Unicode property")?),
            Class::Union(members) if members.is_empty() => self.text += r"[^\d\D]",
            Class::Union(members) => members.iter().try_for_each(|member| self.members(member))?,
            Class::Not(_) | Class::Intersection(_) => self.bracketed(class)?,
        }
        Ok(())
    }
}

/// Unless told otherwise, PCRE2 keeps these to ASCII.
fn ascii_members(kind: Kind) -> &'static str {
    match kind {
        Kind::Alnum => "[:alnum:]",
        Kind::Alpha => "[:alpha:]",
        Kind::Ascii => "[:ascii:]",
        Kind::Blank => "[:blank:]",
        Kind::Cntrl => "[:cntrl:]",
        Kind::Digit => "[:digit:]",
        Kind::Graph => "[:graph:]",
        Kind::Lower => "[:lower:]",
        Kind::Print => "[:print:]",
        Kind::Punct => "[:punct:]",
        Kind::Space => "[:space:]",
        Kind::Upper => "[:upper:]",
        Kind::Word => "[:word:]",
        Kind::Xdigit => "[:xdigit:]",
    }
}

fn unicode_members(kind: Kind) -> &'static str {
    match kind {
        Kind::Alnum => r"\p{Alphabetic}\p{Nd}",
        Kind::Alpha => r"\p{Alphabetic}",
        Kind::Blank => r"\p{Zs}\t",
        Kind::Cntrl => r"\p{Cc}",
        Kind::Digit => r"\p{Nd}",
        Kind::Graph => r"[^\p{White_Space}\p{Cc}\p{Cn}]",
        Kind::Lower => r"\p{Lowercase}",
        Kind::Print => r"[^\p{Zl}\p{Zp}\p{Cc}\p{Cn}]",
        Kind::Punct => r"\p{P}[:punct:]",
        Kind::Space => r"\p{White_Space}",
        Kind::Upper => r"\p{Uppercase}",
        Kind::Word => r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}",
        Kind::Ascii | Kind::Xdigit => ascii_members(kind),
    }
}
