//! Finds the errors that need the whole pattern: in references, in recursion and in look-behinds.

use super::parse::Parsed;
use super::syntax::{Anchor, Greed, Node, Pattern, Target};

pub(super) fn check(pattern: &Pattern, named: bool) -> Parsed<()> {
    each_node(&pattern.root, &|node| check_reference(pattern, node, named))?;
    for group in (0..pattern.names.len()).filter(|&group| pattern.is_called(group)) {
        if recursion(pattern, pattern.body_of(group), true, &mut vec![group]) != Recursion::Avoidable {
            return Err("never ending recursion".into());
        }
    }
    each_node(&pattern.root, &|node| match node {
        Node::Look { behind: true, negated, node } if !can_look_behind(pattern, node, *negated) => {
            Err("invalid pattern in look-behind".into())
        }
        _ => Ok(()),
    })
}

fn each_node(node: &Node, check: &impl Fn(&Node) -> Parsed<()>) -> Parsed<()> {
    check(node)?;
    node.children().into_iter().try_for_each(|child| each_node(child, check))
}

fn check_reference(pattern: &Pattern, node: &Node, named: bool) -> Parsed<()> {
    let (Node::Backreference { target, .. } | Node::Conditional { target, .. } | Node::Call(target)) = node else {
        return Ok(());
    };
    let is_call = matches!(node, Node::Call(_));
    match (target, pattern.groups(target).len()) {
        (Target::Number(1..), _) if named => Err("numbered backref/call is not allowed. (use name)".into()),
        (Target::Number(number), 0) if is_call => Err(format!("undefined group <{number}> reference")),
        (Target::Number(0), _) | (Target::Number(_), 0) if !is_call => Err("invalid backref number/name".into()),
        (Target::Name(name), 0) => Err(format!("undefined name <{name}> reference")),
        (Target::Name(name), 2..) if is_call => Err(format!("multiplex definition name <{name}> call")),
        _ => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Recursion {
    Avoidable,
    OnEveryPath,
    /// On some path, before anything has been matched.
    AtOnce,
}

/// How a node comes back to the first of the groups that it is inside.
fn recursion(pattern: &Pattern, node: &Node, mut at_start: bool, inside: &mut Vec<usize>) -> Recursion {
    let group = match node {
        Node::Capture { group, .. } => *group,
        Node::Call(target) => pattern.groups(target)[0],
        _ => {
            let is_choice = matches!(node, Node::Alternatives(_) | Node::Conditional { .. });
            let of_child = |child: &Node| {
                let found = recursion(pattern, child, at_start, inside);
                at_start &= is_choice || pattern.can_be_empty(child, &mut Vec::new());
                found
            };
            let found: Vec<_> = node.children().into_iter().map(of_child).collect();
            return match found.iter().copied().max().unwrap_or(Recursion::Avoidable) {
                Recursion::OnEveryPath if matches!(node, Node::Repeat { min: 0, .. }) => Recursion::Avoidable,
                Recursion::OnEveryPath if is_choice && found.contains(&Recursion::Avoidable) => Recursion::Avoidable,
                worst => worst,
            };
        }
    };
    match inside.iter().position(|&open| open == group) {
        Some(0) if at_start => Recursion::AtOnce,
        Some(0) => Recursion::OnEveryPath,
        Some(_) => Recursion::Avoidable,
        None => {
            inside.push(group);
            let found = recursion(pattern, pattern.body_of(group), at_start, inside);
            inside.pop();
            found
        }
    }
}

fn can_look_behind(pattern: &Pattern, node: &Node, negated: bool) -> bool {
    let is_banned = |node: &Node| match node {
        Node::Capture { .. } => negated,
        Node::Look { behind, .. } => !behind,
        Node::Anchor(anchor) => matches!(anchor, Anchor::End | Anchor::EndOrLastNewline),
        Node::Atomic(_) | Node::Repeat { greed: Greed::Possessive, .. } => true,
        _ => false,
    };
    node.find(&is_banned).is_none() && node.branches().iter().all(|branch| pattern.width(branch).is_some())
}
