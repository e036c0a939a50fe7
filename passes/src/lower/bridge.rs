//! Rewrites the syntax that Ruby has gained since 3.1 into text that our parser reads, without moving any line.

use super::parse::{ANONYMOUS_KEYWORDS, ANONYMOUS_REST, Offsets};
use lib_ruby_parser::{Lexer, ParserResult, Token};

/// Changes the text so that the unexpected token at this offset is accepted, if Ruby 4.0 would accept it.
/// `failure` has the tokens of the text.
pub fn patch(text: &mut Vec<u8>, offsets: &mut Offsets, at: usize, failure: &ParserResult) -> bool {
    let at = at.min(text.len());
    if join_logical_line(text, at, failure) {
        return true;
    }
    let tokens = failure.tokens.split_at(failure.tokens.partition_point(|token| token.loc.begin < at));
    let insertions =
        anonymous_splat(text, at).or_else(|| statements_as_argument(tokens)).or_else(|| command_as_body(tokens));
    for &(at, inserted) in insertions.iter().flatten().rev() {
        text.splice(at..at, inserted.bytes());
        offsets.insert(at, inserted.len());
    }
    insertions.is_some()
}

/// Respells the method names `!@` and `~@`, which are `!` and `~`. Gives whether there were any.
pub fn drop_unary_marks(text: &mut [u8], tokens: &[Token]) -> bool {
    let is_marked = |token: &&Token| {
        [Lexer::tBANG, Lexer::tTILDE].contains(&token.token_type) && token.loc.end - token.loc.begin == 2
    };
    let marks: Vec<usize> = tokens.iter().filter(is_marked).map(|token| token.loc.end - 1).collect();
    marks.iter().for_each(|&at| text[at] = b' ');
    !marks.is_empty()
}

/// In the order of their offsets.
type Insertions = Vec<(usize, &'static str)>;

/// Those before the unexpected one, and the rest.
type Tokens<'t> = (&'t [Token], &'t [Token]);

/// `call(*, **)`
fn anonymous_splat(text: &[u8], at: usize) -> Option<Insertions> {
    let before = text[..at].trim_ascii_end();
    let name = if before.ends_with(b"**") { ANONYMOUS_KEYWORDS } else { ANONYMOUS_REST };
    (before.ends_with(b"*") && b",;)]}\n".contains(text.get(at)?)).then(|| vec![(before.len(), name)])
}

/// `call (first; second)`. After an operator, the parentheses are the ordinary kind.
fn statements_as_argument((before, _): Tokens) -> Option<Insertions> {
    let mut depth = 0;
    let open = before.iter().rev().find(|token| {
        depth += nesting(token);
        depth > 0
    })?;
    (open.token_type == Lexer::tLPAREN_ARG).then(|| vec![(open.loc.begin, "nil||")])
}

/// `private def name = command argument`, whose body is put in parentheses.
fn command_as_body((before, after): Tokens) -> Option<Insertions> {
    let is_end = |token: &Token| [Lexer::tNL, Lexer::tSEMI, Lexer::END_OF_INPUT].contains(&token.token_type);
    let statement = before.rsplit(is_end).next()?;
    let def = statement.iter().rposition(|token| token.token_type == Lexer::kDEF).filter(|&def| def > 0)?;
    let mut depth = 0;
    let equals = statement[def..].iter().position(|token| {
        depth += nesting(token);
        depth == 0 && token.token_type == Lexer::tEQL
    })?;
    let first = statement.get(def + equals + 1).filter(|first| nesting(first) == 0)?;
    let length = after.iter().position(|token| {
        depth += nesting(token);
        depth < 0 || depth == 0 && is_end(token)
    });
    let last = after[..length.unwrap_or(after.len())].last()?;
    Some(vec![(first.loc.begin, "("), (last.loc.end, ")")])
}

fn nesting(token: &Token) -> i32 {
    match token.token_type {
        Lexer::tLPAREN | Lexer::tLPAREN2 | Lexer::tLPAREN_ARG => 1,
        Lexer::tRPAREN => -1,
        _ => 0,
    }
}

/// Blanks out the line break and comments before a leading `&&`, `||`, `and` or `or`.
fn join_logical_line(text: &mut [u8], at: usize, failure: &ParserResult) -> bool {
    let mut end = text[..at].trim_ascii_end().len();
    let is_logical = ["&&", "||", "and", "or"].iter().any(|operator| text[at..].starts_with(operator.as_bytes()));
    if !is_logical || !text[end..at].contains(&b'\n') {
        return false;
    }
    let comments = || failure.comments.iter().map(|comment| comment.location);
    while let Some(comment) = comments().find(|comment| (comment.begin..comment.end).contains(&(end.max(1) - 1))) {
        end = text[..comment.begin].trim_ascii_end().len();
        if end == 0 {
            return false;
        }
    }
    text[end..at].fill(b' ');
    true
}
