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
    pub errors: Vec<(String, Loc)>,
    pub warnings: Vec<Warning>,
    pub offsets: Offsets,
    pub frozen_strings: Option<bool>,
    pub encoding: Option<String>,
}

/// Maps offsets in the patched text back to the file's.
#[derive(Default, Clone)]
pub struct Offsets {
    insertions: Vec<(usize, usize)>,
    /// Where the text, before any insertion, leaves out so many more bytes of the file.
    gaps: Vec<(usize, isize)>,
}

impl Offsets {
    pub fn skip(&mut self, at: usize, length: isize) {
        self.gaps.push((at, length));
    }

    pub fn original(&self, offset: usize) -> u32 {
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
        let decoder = Some(Decoder::new(Box::new(|_, bytes| DecoderResult::Ok(bytes))));
        let options = ParserOptions { decoder, record_tokens: false, ..ParserOptions::default() };
        let parser = Parser::new(text.clone(), options);
        locals.iter().for_each(|name| parser.static_env.declare(name));
        let result = parser.do_parse();
        let errors: Vec<&Diagnostic> = result.diagnostics.iter().filter(|each| is_error(each)).collect();
        if errors.first().is_some_and(|first| patch(&mut text, &mut offsets, first, &result)) {
            continue;
        }
        let magic = |kind| {
            let comment = result.magic_comments.iter().find(|comment| comment.kind == kind)?;
            Some(String::from_utf8_lossy(&text[comment.value_l.begin..comment.value_l.end]).to_lowercase())
        };
        return Parsed {
            errors: errors.iter().take(1).map(|error| (describe(error, &text), error.loc)).collect(),
            frozen_strings: magic(MagicCommentKind::FrozenStringLiteral).and_then(|value| value.parse().ok()),
            encoding: magic(MagicCommentKind::Encoding),
            tree: result.ast,
            warnings: Vec::new(),
            offsets,
        };
    }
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

/// Changes the text so that the error goes away, if it is one that Ruby 4.0 does not have.
fn patch(text: &mut Vec<u8>, offsets: &mut Offsets, error: &Diagnostic, result: &ParserResult) -> bool {
    let DiagnosticMessage::UnexpectedToken { .. } = error.message else { return false };
    let (before, after) = text.split_at(error.loc.begin.min(text.len()));
    let mut end = before.trim_ascii_end().len();
    if before[..end].ends_with(b"*") && after.first().is_some_and(|next| b",)]}\n".contains(next)) {
        let name = if before[..end].ends_with(b"**") { ANONYMOUS_KEYWORDS } else { ANONYMOUS_REST };
        text.splice(end..end, name.bytes());
        offsets.insertions.push((end, name.len()));
        return true;
    }
    let is_logical = ["&&", "||", "and", "or"].iter().any(|operator| after.starts_with(operator.as_bytes()));
    if !is_logical || !before[end..].contains(&b'\n') {
        return false;
    }
    while let Some(comment) = result
        .comments
        .iter()
        .find(|comment| (comment.location.begin..comment.location.end).contains(&(end.max(1) - 1)))
    {
        end = before[..comment.location.begin].trim_ascii_end().len();
        if end == 0 {
            return false;
        }
    }
    text[end..error.loc.begin].fill(b' ');
    true
}
