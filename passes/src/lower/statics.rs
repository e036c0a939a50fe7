//! Evaluates the few expressions that decide which code is part of the program.

use super::Lowerer;
use super::conditions::unwrapped;
use lib_ruby_parser::{Node, nodes};
use std::path::{Component, Path, PathBuf};

const CONSTANTS: &[(&str, &str)] = &[("RUBY_VERSION", "4.0.6"), ("RUBY_ENGINE", "ruby")];

impl Lowerer<'_> {
    pub(super) fn static_condition(&self, node: &Node) -> Option<bool> {
        match unwrapped(node) {
            Node::True(_) => Some(true),
            Node::False(_) | Node::Nil(_) => Some(false),
            Node::And(it) => Some(self.static_condition(&it.lhs)? && self.static_condition(&it.rhs)?),
            Node::Or(it) => Some(self.static_condition(&it.lhs)? || self.static_condition(&it.rhs)?),
            Node::Send(send)
                if self
                    .program
                    .names
                    .find(&send.method_name)
                    .is_none_or(|name| !self.user_methods.contains(&name) || !self.reopens_string(name)) =>
            {
                let [other] = &send.args[..] else { return None };
                let order = self.static_text(send.recv.as_deref()?)?.cmp(&self.static_text(other)?);
                match send.method_name.as_str() {
                    "==" => Some(order.is_eq()),
                    "!=" => Some(order.is_ne()),
                    "<" => Some(order.is_lt()),
                    "<=" => Some(order.is_le()),
                    ">" => Some(order.is_gt()),
                    ">=" => Some(order.is_ge()),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn reopens_string(&self, name: ir::Name) -> bool {
        let index = &self.program.index;
        index.latest_definition(ir::ModuleId::STRING, name).is_some_and(|def| !index.definitions[def].from_prelude)
    }

    /// The text of a string that depends only on where the file is.
    pub(super) fn static_text(&self, node: &Node) -> Option<String> {
        self.static_text_with(node, None)
    }

    /// `variable` is the name and the text of a local that is known.
    pub(super) fn static_text_with(&self, node: &Node, variable: Option<(&str, &str)>) -> Option<String> {
        let value_of = |name: &str| variable.filter(|(known, _)| *known == name).map(|(_, text)| text.into());
        match unwrapped(node) {
            Node::Lvar(local) => value_of(&local.name),
            Node::Send(nodes::Send { recv: None, method_name, args, .. }) if method_name == "it" && args.is_empty() => {
                value_of("it")
            }
            Node::Str(text) => text.value.to_string().ok(),
            Node::Dstr(nodes::Dstr { parts, .. }) | Node::Heredoc(nodes::Heredoc { parts, .. }) => {
                parts.iter().map(|part| self.static_text_with(part, variable)).collect()
            }
            Node::File(_) => Some(self.sources[self.unit.file].name.clone()),
            Node::Gvar(global) if matches!(global.name.as_str(), "$0" | "$PROGRAM_NAME") => {
                Some(self.loader.request.name.clone())
            }
            Node::Const(it) if it.scope.is_none() => {
                CONSTANTS.iter().find(|(name, _)| *name == it.name).map(|(_, text)| (*text).into())
            }
            Node::Send(send) => {
                let is_file = |node: &Node| matches!(node, Node::Const(it) if it.name == "File");
                let texts = || {
                    send.args.iter().map(|arg| self.static_text_with(arg, variable)).collect::<Option<Vec<String>>>()
                };
                let path = match (send.recv.as_deref(), send.method_name.as_str()) {
                    (None, "__dir__") => self.unit.path.as_deref()?.parent()?.to_owned(),
                    (Some(left), "+") => return Some(self.static_text_with(left, variable)? + &texts()?.concat()),
                    (Some(file), "join") if is_file(file) => return texts()?.into_iter().reduce(joined),
                    (Some(file), "dirname") if is_file(file) => {
                        let parent = Path::new(texts()?.first().filter(|_| send.args.len() == 1)?).parent()?.to_owned();
                        if parent.as_os_str().is_empty() { ".".into() } else { parent }
                    }
                    (Some(file), "expand_path") if is_file(file) => {
                        let parts = texts().filter(|parts| !parts.iter().any(|part| part.starts_with('~')))?;
                        normalised(&std::path::absolute(parts.iter().rev().collect::<PathBuf>()).ok()?)
                    }
                    _ => return None,
                };
                path.into_os_string().into_string().ok()
            }
            _ => None,
        }
    }
}

/// `File.join`.
fn joined(left: String, right: String) -> String {
    match (left.ends_with('/'), right.starts_with('/')) {
        (_, true) => format!("{}{right}", left.trim_end_matches('/')),
        (true, false) => left + &right,
        (false, false) => format!("{left}/{right}"),
    }
}

/// Resolves `.` and `..` without looking at the file system, as Ruby does.
pub fn normalised(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir if resolved.file_name().is_some() => _ = resolved.pop(),
            Component::CurDir => {}
            other => resolved.push(other),
        }
    }
    resolved
}
