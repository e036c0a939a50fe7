//! Unrolls `each` over a list of files, when its block only requires each one.

use super::Lowerer;
use super::conditions::unwrapped;
use ir::{Literal, Op, Value};
use lib_ruby_parser::{Node, nodes};

impl Lowerer<'_> {
    pub(super) fn require_each(&mut self, send: &nodes::Send, block: Option<&Node>) -> Option<Value> {
        let (variable, body) = match block? {
            Node::Block(block) => (sole_parameter(block.args.as_deref())?, block.body.as_deref()?),
            Node::Numblock(block) if block.numargs == 1 => ("_1", &*block.body),
            _ => return None,
        };
        let Node::Send(nodes::Send { recv: None, method_name, args, .. }) = unwrapped(body) else { return None };
        let ("each", "require" | "require_relative", [feature]) =
            (send.method_name.as_str(), method_name.as_str(), &args[..])
        else {
            return None;
        };
        if self.unit.is_prelude || self.user_defines(method_name) {
            return None;
        }
        let names = self.static_list(send.recv.as_deref()?)?;
        let features: Vec<String> =
            names.iter().map(|name| self.static_text_with(feature, Some((variable, name)))).collect::<Option<_>>()?;
        features.iter().for_each(|feature| _ = self.require_feature(method_name == "require_relative", feature));
        let names: Vec<Value> = names.iter().map(|name| self.b.literal(Literal::utf8(name))).collect();
        Some(self.b.emit(Op::Tuple, &names))
    }

    fn static_list(&mut self, node: &Node) -> Option<Vec<String>> {
        let send = match unwrapped(node) {
            Node::Array(list) => return list.elements.iter().map(|element| self.static_text(element)).collect(),
            Node::Index(index) if is_dir(&index.recv) => return self.static_glob(&index.indexes),
            Node::Send(send) => send,
            _ => return None,
        };
        match (send.recv.as_deref()?, send.method_name.as_str()) {
            (receiver, "glob") if is_dir(receiver) => self.static_glob(&send.args),
            (list, "sort") if send.args.is_empty() => self.static_list(list).map(|mut names| {
                names.sort();
                names
            }),
            _ => None,
        }
    }

    /// Only `FOLDER/*SUFFIX` and `FOLDER/**/*SUFFIX`.
    fn static_glob(&mut self, args: &[Node]) -> Option<Vec<String>> {
        let [pattern] = args else { return None };
        let pattern = self.static_text(pattern)?;
        let (folder, suffix) = pattern.rsplit_once("/*")?;
        let (folder, is_deep) = folder.strip_suffix("/**").map_or((folder, false), |folder| (folder, true));
        let is_plain = |text: &str| !text.contains(['*', '?', '[', '{', '\\']);
        (is_plain(folder) && is_plain(suffix) && !suffix.contains('/')).then(|| self.files_in(folder, suffix, is_deep))
    }

    /// In CRuby's order, which puts the content of a folder where its name sorts.
    fn files_in(&mut self, folder: &str, suffix: &str, is_deep: bool) -> Vec<String> {
        let mut found = Vec::new();
        for (name, is_folder) in
            self.loader.files.list(folder.as_ref()).into_iter().filter(|(name, _)| !name.starts_with('.'))
        {
            let path = format!("{folder}/{name}");
            found.extend(name.ends_with(suffix).then(|| path.clone()));
            if is_deep && is_folder {
                found.extend(self.files_in(&path, suffix, true));
            }
        }
        found
    }
}

fn is_dir(node: &Node) -> bool {
    matches!(node, Node::Const(it) if it.name == "Dir" && it.scope.is_none())
}

fn sole_parameter(params: Option<&Node>) -> Option<&str> {
    let Some(Node::Args(params)) = params else { return Some("it") };
    let [Node::Procarg0(param)] = &params.args[..] else { return None };
    if let [Node::Arg(param)] = &param.args[..] { Some(&param.name) } else { None }
}
