//! Finds a required name that is not on the program's own load path: in the prelude, or else in the user's Ruby.

use super::Lowerer;
use crate::LibraryFolder;
use ir::{Literal, Value};
use std::path::Path;

/// Features that are part of the core, so that requiring them does nothing.
const BUILT_IN: &[&str] = &["complex", "enumerator", "fiber", "monitor", "rational", "set", "thread"];

impl Lowerer<'_> {
    pub(super) fn require_library(&mut self, feature: &str) -> Value {
        let stem = feature.strip_suffix(".rb").or(feature.strip_suffix(".so")).unwrap_or(feature);
        let is_new = if BUILT_IN.contains(&stem) {
            Some(false)
        } else {
            self.require_prelude(Path::new(&format!("lib/{stem}.rb")))
        };
        if let Some(is_new) = is_new {
            return self.b.literal(Literal::bool(is_new));
        }
        if matches!(stem, "optparse" | "optionparser") {
            // CRuby has loaded these before a program starts, and the parser's messages use them.
            self.require_library("did_you_mean/formatter");
            self.require_library("did_you_mean/spell_checker");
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
                (Some((path, text)), None) => return self.require_file(&shown, path, text),
                (None, _) if self.loader.files.read(&folder.join(format!("{stem}.so"))).is_some() => {
                    return self.refuse(&format!("the library `{stem}`, which is a C extension,"), None);
                }
                (None, _) => {}
            }
        }
        self.load_error("cannot load such file", Some(feature))
    }
}
