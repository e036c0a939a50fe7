//! Tells `unpack` and `unpack1` what a literal template gives, so that their results have exact types, and `pack` what
//! one takes, so that it compiles no other conversion.

use super::Lowerer;
use ir::{Literal, Member, Op, Scalar, Value};
use lib_ruby_parser::{Node, nodes};

// `__pack` and `__unpacked` read these bits.
const INTEGER: usize = 1;
const FLOAT: usize = 2;
const STRING: usize = 4;
const NIL: usize = 8;

/// Inference keeps a type for each position of an array up to this long.
const MOST_POSITIONS: usize = 8;

/// The kinds that a directive's values may have, and how many they are if that does not depend on the data.
type Directive = (usize, Option<usize>);

impl Lowerer<'_> {
    /// The kinds of the values as bits. If they are few and their number is fixed, it is instead an array with a
    /// sample of each, for `unpack` to fill.
    pub(super) fn template_kinds(&mut self, send: &nodes::Send) -> Option<Value> {
        let name @ ("pack" | "unpack" | "unpack1") = &*send.method_name else { return None };
        let Node::Str(template) = send.args.first()? else { return None };
        let mut directives = directives(&template.value.raw)?;
        if name == "unpack1" {
            directives.truncate(directives.iter().position(|it| it.1.is_some()).map_or(usize::MAX, |first| first + 1));
        }
        let count = directives.iter().try_fold(0usize, |sum, it| sum.checked_add(it.1?));
        if name != "unpack" || count.is_none_or(|count| count > MOST_POSITIONS) {
            let nothing = if name == "unpack1" && count.is_none_or(|count| count == 0) { NIL } else { 0 };
            return Some(self.b.integer(directives.iter().fold(nothing, |all, it| all | it.0)));
        }
        let kinds = directives.iter().flat_map(|&(kinds, count)| std::iter::repeat_n(kinds, count.unwrap_or(0)));
        let sample = |kinds: usize| match kinds & !NIL {
            INTEGER => Literal::integer(0),
            FLOAT => Literal::Single(Member::Scalar(Scalar::FloatBits(0))),
            _ => Literal::utf8(""),
        };
        let samples: Vec<_> = kinds.map(|kinds| self.b.literal(sample(kinds))).collect();
        Some(self.b.emit(Op::Tuple, &samples))
    }
}

/// Those that have values, or `None` if the template has a pointer or anything unusual.
fn directives(mut template: &[u8]) -> Option<Vec<Directive>> {
    let mut found = Vec::new();
    while let Some((&letter, rest)) = template.trim_ascii_start().split_first() {
        let (suffix, rest) = rest.split_at(rest.iter().take_while(|byte| b"_!<>*0123456789".contains(byte)).count());
        template = rest;
        let count = match str::from_utf8(suffix).ok()?.trim_start_matches(['_', '!', '<', '>']) {
            "" => Some(1),
            "*" => None,
            digits => Some(digits.parse().ok()?),
        };
        let missing = if count.is_some() { NIL } else { 0 };
        found.extend(match letter {
            b'x' | b'X' | b'@' => None,
            _ if b"aAZbBhHmMu".contains(&letter) => Some((STRING, Some(1))),
            _ if b"cCsSiIlLqQjJnNvV".contains(&letter) => Some((INTEGER | missing, count)),
            _ if b"dDfFeEgG".contains(&letter) => Some((FLOAT | missing, count)),
            b'U' | b'w' => Some((INTEGER, None)),
            _ => return None,
        });
    }
    found.retain(|it| it.1 != Some(0));
    Some(found)
}
