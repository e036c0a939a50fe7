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
    let signature = &code.signature;
    let is_written = matches!(code.origin, Origin::Line(..));
    let keywords = |required| signature.keywords.iter().filter(move |it| it.required == required).map(|it| it.name);
    let forwarded = signature.forwards.then(|| names.intern(&HIDDEN.to_string()));
    let mut groups: Vec<(&str, Vec<Name>, &str)> = vec![
        ("req", signature.required.clone(), ""),
        ("opt", signature.optional.clone(), ""),
        ("rest", signature.rest.or(forwarded).into_iter().collect(), "*"),
        ("req", signature.post.clone(), ""),
    ];
    if is_written {
        groups.extend([
            ("keyreq", keywords(true).collect(), ""),
            ("key", keywords(false).collect(), ""),
            ("keyrest", signature.keyword_rest.or(forwarded).into_iter().collect(), "**"),
            ("nokey", signature.rejects_keywords.then(|| names.intern("")).into_iter().collect(), ""),
            ("block", signature.block.or(forwarded).into_iter().collect(), "&"),
        ]);
    }
    let mut list = Vec::new();
    for (kind, members, anonymous) in groups {
        for name in members {
            let is_anonymous = names[name].starts_with(HIDDEN) || names[name].starts_with("__anonymous");
            let name = if is_anonymous { names.intern(anonymous) } else { name };
            let name = if is_written && !names[name].is_empty() { Literal::symbol(name) } else { Literal::NIL };
            list.extend([Literal::symbol(names.intern(kind)), name]);
        }
    }
    list_of(list)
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
