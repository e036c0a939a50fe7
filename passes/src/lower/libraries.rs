//! Finds a required name that is not on the program's own load path: in the prelude, or else in the user's Ruby.

use super::Lowerer;
use crate::LibraryFolder;
use abi::object::encoding;
use ir::call::Style;
use ir::function::Text;
use ir::{Literal, ModuleId, Value};
use lib_ruby_parser::{Node, nodes};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// Features that are part of the core, so that requiring them does nothing.
const BUILT_IN: &[&str] = &["complex", "enumerator", "fiber", "monitor", "rational", "set", "thread"];

/// CRuby has loaded `rbconfig` before a program starts, so naming this module requires it.
pub const RB_CONFIG: &str = "RbConfig";

#[derive(Default)]
pub struct Libraries {
    /// What the carried library being indexed has asked for with `require`.
    pub wanted: Vec<String>,
    /// The same for each that has been. Its file never runs, so whatever requires it requires these.
    needs: FxHashMap<String, Vec<String>>,
    /// The folders of the user's Ruby that files have come from.
    folders: Vec<PathBuf>,
}

impl Lowerer<'_> {
    pub(super) fn require_library(&mut self, feature: &str) -> Value {
        let stem = feature.strip_suffix(".rb").or(feature.strip_suffix(".so")).unwrap_or(feature);
        let is_new = if BUILT_IN.contains(&stem) {
            Some(false)
        } else {
            self.require_prelude(Path::new(&format!("lib/{stem}.rb")))
        };
        if let Some(is_new) = is_new {
            let Libraries { wanted, needs, .. } = &mut self.loader.libraries;
            for need in needs.entry(stem.into()).or_insert_with(|| std::mem::take(wanted)).clone() {
                self.require_feature(false, &need);
            }
            return self.b.literal(Literal::bool(is_new));
        }
        let Some(installation) = self.loader.files.installation() else {
            return match ir::cruby::has_library(stem) {
                true => self.refuse(
                    &format!("the library `{stem}`, with no Ruby 4.0 to compile it from,"),
                    Some("put Ruby 4.0 on PATH, or set YARV2LLVM_RUBY to it"),
                ),
                false => self.load_error("cannot load such file", Some(feature)),
            };
        };
        let is_its_gem = |(gem, _): &&(String, String)| {
            [stem.replace('/', "-"), stem.split('/').next().unwrap_or(stem).into()].contains(gem)
        };
        if let Some((gem, version)) = installation.missing.iter().find(is_its_gem) {
            return self
                .refuse(&format!("a missing gem, `{gem}` {version} from Gemfile.lock,"), Some("run `bundle install`"));
        }
        for LibraryFolder { path: folder, native_gem } in &installation.folders {
            let shown = folder.join(format!("{stem}.rb"));
            match (self.loader.files.read(&shown).filter(|_| !feature.ends_with(".so")), native_gem) {
                (Some(_), Some(gem)) => {
                    return self.refuse(&format!("the gem `{gem}`, which has a C extension,"), None);
                }
                (Some((path, text)), None) => {
                    self.loader.libraries.folders.push(folder.clone());
                    return self.require_file(&shown, path, text);
                }
                (None, _) if self.loader.files.read(&folder.join(format!("{stem}.so"))).is_some() => {
                    return self.refuse(&format!("the library `{stem}`, which is a C extension,"), None);
                }
                (None, _) => {}
            }
        }
        self.load_error("cannot load such file", Some(feature))
    }

    fn in_installed_file(&self) -> bool {
        let file = Path::new(&self.sources[self.unit.file].name);
        self.loader.libraries.folders.iter().any(|folder| file.starts_with(folder))
    }

    /// `File.open(__FILE__)` in a library, which has to work where that Ruby is not installed.
    pub(super) fn open_own_source(&mut self, send: &nodes::Send, block: Option<&Node>) -> Option<Value> {
        let (Some(Node::Const(class)), "open", [Node::File(_)] | [Node::File(_), Node::BlockPass(_)]) =
            (send.recv.as_deref(), send.method_name.as_str(), &send.args[..])
        else {
            return None;
        };
        if class.name != "File" || class.scope.is_some() || !self.in_installed_file() {
            return None;
        }
        let source = Text { bytes: self.sources[self.unit.file].text.clone(), encoding: encoding::UTF_8 };
        let source = self.b.literal(Literal::String(source.into()));
        let mut args = self.arguments_and_block(&send.args, block, "open");
        self.push(&mut args, source);
        let main = self.module_value(ModuleId::MAIN);
        Some(self.invoke_as(Style::Prelude, main, "__open_source", args))
    }
}
