//! Cuts the methods out of a prelude file, so that only those that a program reaches are ever parsed.
//!
//! This goes by layout: a method starts at a line that starts with `def`, and takes in the lines that are
//! indented further, with the `rescue`, `ensure`, `else` and `end` among them.

use super::parse::Offsets;
use std::ops::Range;

pub struct Outline {
    /// The file without its comment lines, and with `Primitive.methods(n)` in place of each run of methods.
    pub text: Vec<u8>,
    pub offsets: Offsets,
    pub runs: Vec<Vec<Method>>,
}

#[derive(Clone)]
pub struct Method {
    pub name: String,
    pub on_self: bool,
    pub range: Range<usize>,
}

pub fn outline(source: &[u8]) -> Outline {
    let mut outline = Outline { text: Vec::new(), offsets: Offsets::default(), runs: Vec::new() };
    let (mut at, mut kept_until, mut in_run) = (0, 0, false);
    while at < source.len() {
        let line = line_at(source, at);
        let mut end = at + line.len();
        let mut keep = |text: &[u8]| {
            outline.offsets.skip(outline.text.len(), at as isize - kept_until as isize);
            outline.text.extend(text);
            kept_until = at + text.len();
        };
        if let Some((name, on_self)) = header(line.trim_ascii_start()) {
            end = method_end(source, end, indentation(line));
            if !std::mem::replace(&mut in_run, true) {
                keep(format!("Primitive.methods({})\n", outline.runs.len()).as_bytes());
                outline.runs.push(Vec::new());
            }
            outline.runs.last_mut().expect("pushed above").push(Method { name, on_self, range: at..end });
        } else if !is_blank(line) {
            keep(line);
            in_run = false;
        }
        at = end;
    }
    outline
}

/// The names that the text may call on a value, or spells as Symbols.
pub fn called_names(source: &[u8]) -> impl Iterator<Item = &str> {
    let starts = (1..source.len().saturating_sub(1))
        .filter(|&at| matches!(source[at], b'.' | b':') && source[at + 1].is_ascii_lowercase())
        .filter(|&at| !source[..at].ends_with(b"Primitive"));
    starts.filter_map(|at| {
        let rest = &source[at + 1..];
        let word = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        std::str::from_utf8(&rest[..word + usize::from(matches!(rest.get(word), Some(b'?' | b'!')))]).ok()
    })
}

fn line_at(source: &[u8], at: usize) -> &[u8] {
    source[at..].split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default()
}

fn indentation(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

fn is_blank(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start().first(), None | Some(b'#'))
}

fn header(line: &[u8]) -> Option<(String, bool)> {
    let rest = line.strip_prefix(b"def ")?;
    let name = rest.strip_prefix(b"self.").unwrap_or(rest);
    let length = name.iter().take_while(|byte| !b"( ;\n".contains(byte)).count();
    let written = std::str::from_utf8(&name[..length]).ok().filter(|written| !written.contains('.'))?;
    Some((written.into(), name.len() < rest.len()))
}

fn method_end(source: &[u8], mut at: usize, depth: usize) -> usize {
    while at < source.len() {
        let line = line_at(source, at);
        if !is_blank(line) && indentation(line) <= depth {
            let word = line[indentation(line)..].split(|byte| !byte.is_ascii_alphabetic()).next();
            match word.filter(|_| indentation(line) == depth) {
                Some(b"end") => return at + line.len(),
                Some(b"rescue" | b"ensure" | b"else") => {}
                _ => break,
            }
        }
        at += line.len();
    }
    at
}

#[cfg(test)]
mod tests {
    use super::outline;

    #[test]
    fn methods_are_cut_out_and_the_rest_keeps_its_place() {
        let source =
            "class A\n  # Note.\n  def a = 1\n\n  def self.[]=(x)\n    x\n  ensure\n    y\n  end\n  alias b a\nend\n";
        let outline = outline(source.as_bytes());
        let text = String::from_utf8(outline.text).unwrap();
        assert_eq!(text, "class A\nPrimitive.methods(0)\n  alias b a\nend\n");
        assert_eq!(outline.offsets.original(text.find("alias").unwrap()) as usize, source.find("alias").unwrap());
        let [first, second] = &outline.runs[0][..] else { panic!("there are two methods") };
        assert_eq!(
            (first.name.as_str(), first.on_self, second.name.as_str(), second.on_self),
            ("a", false, "[]=", true)
        );
        assert!(source[second.range.clone()].ends_with("    y\n  end\n"));
    }
}
