//! Takes the indentation out of `<<~` heredocs, in the text, and makes them `<<-`.
//!
//! The parser's own dedenting cannot be used: it also strips the spaces that follow an interpolation, and it
//! miscounts after a line of only spaces.

use lib_ruby_parser::traverse::visitor::{self, Visitor};
use lib_ruby_parser::{Loc, Node, nodes};
use std::ops::Range;

const TAB_WIDTH: usize = 8;

struct Heredoc {
    opener: usize,
    /// Without the line that ends it.
    body: Range<usize>,
    /// After that line.
    end: usize,
    interpolations: Vec<Loc>,
}

/// The new text, and the ranges of the old one that it leaves out, in order. `None` if there is no such heredoc.
pub fn dedent(text: &[u8], tree: &Node) -> Option<(Vec<u8>, Vec<Range<usize>>)> {
    text.windows(3).any(|word| word == b"<<~").then_some(())?;
    let all = heredocs(text, tree);
    let squiggly: Vec<&Heredoc> = all.iter().filter(|it| text[it.opener..].starts_with(b"<<~")).collect();
    squiggly.first()?;
    let mut removed: Vec<_> = squiggly.iter().flat_map(|it| it.indentation(text, &all)).collect();
    removed.sort_by_key(|range| range.start);
    let mut plain = text.to_vec();
    squiggly.iter().for_each(|it| plain[it.opener + 2] = b'-');
    let starts = std::iter::once(0).chain(removed.iter().map(|range| range.end));
    let ends = removed.iter().map(|range| range.start).chain([text.len()]);
    Some((starts.zip(ends).flat_map(|(start, end)| &plain[start..end]).copied().collect(), removed))
}

impl Heredoc {
    /// What to remove from the start of each line.
    fn indentation(&self, text: &[u8], all: &[Heredoc]) -> Vec<Range<usize>> {
        let lines = self.lines(text, all);
        let has_text = |line: &&Range<usize>| !text[(*line).clone()].iter().all(|byte| b" \t\r\n".contains(byte));
        let width = |line: &Range<usize>| columns(&text[line.clone()]).last().unwrap_or(0);
        let least = lines.iter().filter(has_text).map(width).min().unwrap_or(0);
        let length = |line: &Range<usize>| columns(&text[line.clone()]).take_while(|&column| column <= least).count();
        lines.iter().map(|line| line.start..line.start + length(line)).collect()
    }

    /// The lines that start as its own text: not in code, or in an inner heredoc.
    fn lines(&self, text: &[u8], all: &[Heredoc]) -> Vec<Range<usize>> {
        let inner: Vec<&Heredoc> = all.iter().filter(|other| self.body.contains(&other.opener)).collect();
        let is_code = |start: usize| self.interpolations.iter().any(|code| code.begin < start && start < code.end);
        let is_inner = |start: usize| inner.iter().any(|other| (other.body.start..other.end).contains(&start));
        let lines = text[self.body.clone()].split_inclusive(|&byte| byte == b'\n');
        let ranges = lines.scan(self.body.start, |end, line| {
            *end += line.len();
            Some(*end - line.len()..*end)
        });
        ranges.filter(|line| !is_code(line.start) && !is_inner(line.start)).collect()
    }
}

/// The column after each character of the line's indentation.
fn columns(line: &[u8]) -> impl Iterator<Item = usize> {
    line.iter().take_while(|byte| b" \t".contains(byte)).scan(0, |column, &byte| {
        *column = if byte == b'\t' { (*column / TAB_WIDTH + 1) * TAB_WIDTH } else { *column + 1 };
        Some(*column)
    })
}

/// The parser's place for a body is wrong when a line opens several, so each is found from the lines around it.
fn heredocs(text: &[u8], tree: &Node) -> Vec<Heredoc> {
    let mut found = Heredocs(Vec::new());
    found.visit(tree);
    let mut all = found.0;
    all.sort_by_key(|it| it.opener);
    let line_start = |at: usize| text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let next_line =
        |at: usize| text[at..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |end| at + end + 1);
    let mut previous = None;
    for heredoc in &mut all {
        let (line, last) = (next_line(heredoc.opener), heredoc.end);
        let start = previous.filter(|&(its_line, _)| its_line == line).map_or(line, |(_, end)| end);
        (heredoc.body, heredoc.end) = (start..line_start(last).max(start), next_line(last));
        previous = Some((line, heredoc.end));
    }
    all
}

struct Heredocs(Vec<Heredoc>);

impl Heredocs {
    fn add(&mut self, parts: &[Node], opener: Loc, end: Loc) {
        let interpolations = parts.iter().filter(|part| matches!(part, Node::Begin(_))).map(|part| *part.expression());
        self.0.push(Heredoc {
            opener: opener.begin,
            body: 0..0,
            end: end.begin,
            interpolations: interpolations.collect(),
        });
    }
}

impl Visitor for Heredocs {
    fn on_heredoc(&mut self, node: &nodes::Heredoc) {
        self.add(&node.parts, node.expression_l, node.heredoc_end_l);
        visitor::visit_heredoc(self, node);
    }

    fn on_x_heredoc(&mut self, node: &nodes::XHeredoc) {
        self.add(&node.parts, node.expression_l, node.heredoc_end_l);
        visitor::visit_x_heredoc(self, node);
    }
}
