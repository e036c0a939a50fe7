//! Parses Ruby 4.0 with a parser for 3.1, by patching the text where the newer syntax is rejected.

use super::checks::Warning;
use indexmap::IndexSet;
use lib_ruby_parser::source::{Decoder, DecoderResult, MagicCommentKind};
use lib_ruby_parser::{Diagnostic, DiagnosticMessage, Loc, Node, Parser, ParserOptions, ParserResult};

/// Stand in for the operands of a bare `*` and `**`.
pub const ANONYMOUS_REST: &str = "__anonymous_rest";
pub const ANONYMOUS_KEYWORDS: &str = "__anonymous_keywords";

#[derive(Default)]
pub struct Parsed {
    pub tree: Option<Box<Node>>,
    /// Of the text as it was parsed, which patches may have changed.
    pub length: usize,
    pub errors: Vec<(String, Loc)>,
    pub warnings: Vec<Warning>,
    pub offsets: Offsets,
    pub frozen_strings: Option<bool>,
    pub encoding: Option<String>,
}

/// Maps offsets in the patched text back to the file's.
#[derive(Default, Clone)]
pub struct Offsets {
    /// Where the text, after every insertion, has lost indentation, and how much it has lost up to there.
    dedents: Vec<(usize, usize)>,
    insertions: Vec<(usize, usize)>,
    /// Where the text, before any insertion, leaves out so many more bytes of the file.
    gaps: Vec<(usize, isize)>,
}

impl Offsets {
    pub fn skip(&mut self, at: usize, length: isize) {
        self.gaps.push((at, length));
    }

    pub fn insert(&mut self, at: usize, length: usize) {
        self.insertions.push((at, length));
    }

    fn dedent(&mut self, removed: &[std::ops::Range<usize>]) {
        let mut total = 0;
        for range in removed {
            total += range.len();
            self.dedents.push((range.end - total, total));
        }
    }

    pub fn original(&self, offset: usize) -> u32 {
        let before = &self.dedents[..self.dedents.partition_point(|&(at, _)| at <= offset)];
        let offset = offset + before.last().map_or(0, |&(_, total)| total);
        let undo = |offset: usize, &(at, length): &(usize, usize)| offset - offset.saturating_sub(at).min(length);
        let offset = self.insertions.iter().rev().fold(offset, undo);
        let skipped = self.gaps.iter().filter(|&&(at, _)| at <= offset).map(|&(_, length)| length);
        offset.saturating_add_signed(skipped.sum()) as u32
    }
}

/// `locals` are the variables that exist already.
pub fn parse(source: &[u8], mut offsets: Offsets, locals: &IndexSet<String>) -> Parsed {
    let mut text = source.to_vec();
    loop {
        let run = |text: &[u8], record_tokens| {
            let decoder = Some(Decoder::new(Box::new(|_, bytes| DecoderResult::Ok(bytes))));
            let parser = Parser::new(text.to_vec(), ParserOptions { decoder, record_tokens, ..Default::default() });
            locals.iter().for_each(|name| parser.static_env.declare(name));
            parser.do_parse()
        };
        let result = run(&text, false);
        let errors: Vec<&Diagnostic> = result.diagnostics.iter().filter(|each| is_error(each)).collect();
        if let Some(first) = errors.first().filter(|it| matches!(it.message, DiagnosticMessage::UnexpectedToken { .. }))
            && let failure = run(&text, true)
            && super::bridge::patch(&mut text, &mut offsets, first.loc.begin, &failure)
        {
            continue;
        }
        if text.windows(2).any(|pair| matches!(pair, [b'!' | b'~', b'@']))
            && let tokens = run(&text, true).tokens
            && super::bridge::drop_unary_marks(&mut text, &tokens)
        {
            continue;
        }
        let tree = result.ast.as_deref().filter(|_| errors.is_empty());
        if let Some((dedented, removed)) = tree.and_then(|tree| super::dedent::dedent(&text, tree)) {
            offsets.dedent(&removed);
            text = dedented;
            continue;
        }
        return Parsed {
            errors: errors.iter().take(1).map(|error| (describe(error, &text), error.loc)).collect(),
            frozen_strings: frozen_strings(&text, &result),
            encoding: declared_encoding(&text),
            tree: result.ast,
            length: text.len(),
            warnings: Vec::new(),
            offsets,
        };
    }
}

/// What the last such comment before the code says.
fn frozen_strings(text: &[u8], result: &ParserResult) -> Option<bool> {
    let code = result.ast.as_ref().map_or(text.len(), |tree| tree.expression().begin);
    let comments = result.magic_comments.iter().filter(|it| it.kind == MagicCommentKind::FrozenStringLiteral);
    let value = |loc: Loc| String::from_utf8_lossy(&text[loc.begin..loc.end]).to_lowercase().parse().ok();
    comments.map(|it| it.value_l).filter(|loc| loc.end <= code).filter_map(value).next_back()
}

/// The name after `coding:` or `coding=` in a comment that is the first line, or the second after `#!`.
fn declared_encoding(text: &[u8]) -> Option<String> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let line = text.split(|&byte| byte == b'\n').nth(usize::from(text.starts_with(b"#!")))?;
    let comment = String::from_utf8_lossy(line.trim_ascii_start().strip_prefix(b"#")?).to_lowercase();
    let value = comment.split("coding").skip(1).find_map(|rest| rest.trim_start().strip_prefix([':', '=']))?;
    let name = value.trim_start().split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).next()?;
    let without_line_ends = ["-unix", "-dos", "-mac"].iter().find_map(|suffix| name.strip_suffix(suffix));
    (!name.is_empty()).then(|| without_line_ends.unwrap_or(name).into())
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error() && !matches!(diagnostic.message, DiagnosticMessage::CircularArgumentReference { .. })
}

fn describe(error: &Diagnostic, text: &[u8]) -> String {
    match error.message {
        DiagnosticMessage::UnexpectedToken { .. } => {}
        DiagnosticMessage::NumparamUsed { .. } => return "numbered parameter is already used in another block".into(),
        _ => return error.render_message(),
    }
    match String::from_utf8_lossy(text.get(error.loc.begin..error.loc.end).unwrap_or_default()).trim() {
        "" if error.loc.end >= text.len() => "unexpected end of input".into(),
        "" => "unexpected end of line".into(),
        token => format!("unexpected '{token}'"),
    }
}
