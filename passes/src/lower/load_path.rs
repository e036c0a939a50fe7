//! `$LOAD_PATH`. Files are found as the program is compiled, so the changes to it that can be read from the source
//! are followed then. It is also an ordinary Array, and each `require` checks that it leads to the same file.

use super::Lowerer;
use ir::{Literal, Op, Value};
use lib_ruby_parser::{Node, nodes};
use std::path::{Path, PathBuf};

pub const NAMES: &[&str] = &["$:", "$LOAD_PATH", "$-I"];

impl Lowerer<'_> {
    pub(super) fn load_path(&mut self) -> Value {
        let request = self.loader.request;
        let folders: Vec<Value> = request.load_path.iter().map(|folder| self.folder_name(folder)).collect();
        let initial = self.b.emit(Op::Tuple, &folders);
        self.kernel_helper("__load_path", &[initial])
    }

    /// Follows `$LOAD_PATH.unshift(folder)` and its kin, whether or not the call is sure to run.
    pub(super) fn load_path_change(&mut self, send: &nodes::Send) -> Option<Value> {
        let Some(Node::Gvar(global)) = send.recv.as_deref() else { return None };
        let at = match send.method_name.as_str() {
            _ if !NAMES.contains(&global.name.as_str()) => return None,
            "unshift" | "prepend" => 0,
            "<<" | "push" | "append" => self.loader.load_path.len(),
            "resolve_feature_path" => return Some(self.refuse("`$LOAD_PATH.resolve_feature_path`", None)),
            _ => return None,
        };
        let folders: Vec<PathBuf> =
            send.args.iter().map(|arg| self.expected_text(arg).map(PathBuf::from)).collect::<Option<_>>()?;
        // What is certain stays as it was compiled, wherever the executable runs.
        let values: Vec<Value> = (send.args.iter().zip(&folders))
            .map(
                |(arg, folder)| if self.static_text(arg).is_some() { self.folder_name(folder) } else { self.expr(arg) },
            )
            .collect();
        self.loader.load_path.splice(at..at, folders);
        let list = self.load_path();
        Some(self.send(list, &send.method_name, &values))
    }

    /// `folder` is where the file was found, if it was.
    pub(super) fn check_load_path(&mut self, file: &str, folder: Option<&Path>) {
        let folder = match folder {
            Some(folder) => self.folder_name(folder),
            None => self.b.nil(),
        };
        let file = self.b.literal(Literal::utf8(file));
        self.kernel_helper("__check_load_path", &[file, folder]);
    }

    fn folder_name(&mut self, folder: &Path) -> Value {
        self.b.literal(Literal::utf8(&folder.to_string_lossy()))
    }
}
