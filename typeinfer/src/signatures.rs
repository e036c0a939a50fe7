//! What reflection says about a function: its arity, its parameters, and where it was written.

use crate::callee::Callee;
use ir::call::Signature;
use ir::names::{HIDDEN, Names};
use ir::program::{Code, Origin};
use ir::{Literal, Name};

pub fn arity(signature: &Signature, is_strict: bool) -> i64 {
    let needs_keywords = signature.keywords.iter().any(|keyword| keyword.required);
    let fewest = (signature.fewest() + usize::from(needs_keywords)) as i64;
    let has_optional = !signature.optional.is_empty() || signature.takes_keywords() && !needs_keywords;
    if signature.most().is_none() || is_strict && has_optional { -fewest - 1 } else { fewest }
}

/// A flat list with the kind of each parameter, as a method would have it, and then its name or `nil`.
pub fn parameters(code: &Code, names: &mut Names) -> Callee {
    let pairs = parameter_pairs(code, names).into_iter().flat_map(|(kind, name)| [kind.to_owned(), name]);
    list_of(
        pairs.map(|text| if text.is_empty() { Literal::NIL } else { Literal::symbol(names.intern(&text)) }).collect(),
    )
}

/// The kind of each parameter, and its name, which may be empty.
pub fn parameter_pairs(code: &Code, names: &Names) -> Vec<(&'static str, String)> {
    let signature = &code.signature;
    let is_written = matches!(code.origin, Origin::Line(..));
    let all = |list: &[Name]| list.iter().map(|&name| &names[name]).collect();
    let keywords =
        |required| signature.keywords.iter().filter(move |it| it.required == required).map(|it| &names[it.name]);
    let or_forwarded =
        |name: Option<Name>| name.map(|name| &names[name]).or(signature.forwards.then_some("__anonymous"));
    let mut groups: Vec<(&str, Vec<&str>, &str)> = vec![
        ("req", all(&signature.required), ""),
        ("opt", all(&signature.optional), ""),
        ("rest", or_forwarded(signature.rest).into_iter().collect(), "*"),
        ("req", all(&signature.post), ""),
    ];
    if is_written {
        groups.extend([
            ("keyreq", keywords(true).collect(), ""),
            ("key", keywords(false).collect(), ""),
            ("keyrest", or_forwarded(signature.keyword_rest).into_iter().collect(), "**"),
            ("nokey", signature.rejects_keywords.then_some("").into_iter().collect(), ""),
            ("block", or_forwarded(signature.block).into_iter().collect(), "&"),
        ]);
    }
    let mut list = Vec::new();
    for (kind, members, anonymous) in groups {
        for name in members {
            let is_anonymous = name.starts_with(HIDDEN) || name.starts_with("__anonymous");
            let name = if is_anonymous { anonymous } else { name };
            list.push((kind, if is_written { name.into() } else { String::new() }));
        }
    }
    list
}

/// The file and line; or the Symbol of `&:name`; or nothing.
pub fn origin(code: &Code, names: &Names) -> Callee {
    list_of(match code.origin {
        Origin::Line(file, line) => vec![Literal::utf8(&names[file]), Literal::integer(line.into())],
        Origin::Symbol(name) => vec![Literal::symbol(name)],
        Origin::Prelude => Vec::new(),
    })
}

fn list_of(items: Vec<Literal>) -> Callee {
    Callee::List(items.into_iter().map(|item| (item, Vec::new())).collect())
}
