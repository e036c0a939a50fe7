//! Finds, parses and lowers the files of a program, each at the place that first requires it.

use super::Lowerer;
use super::arguments::Arguments;
use super::functions::Scope;
use super::outline::{Method, outline};
use super::parse::{self, Offsets};
use super::statics::normalised;
use crate::{Files, Request};
use abi::object::encoding;
use ir::call::Target;
use ir::program::CodeKind;
use ir::source::{Diagnostic, FileId, SourceFile};
use ir::{FuncId, GlobalId, Literal, Member, ModuleId, Name, Value};
use lib_ruby_parser::{Loc, Node, nodes};
use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// Features that are part of the core, so that requiring them does nothing.
const BUILT_IN: &[&str] = &["complex", "enumerator", "fiber", "rational", "set", "thread"];

/// The file being lowered.
#[derive(Default)]
pub struct Unit {
    pub file: FileId,
    /// Canonical; for the prelude, relative to its root.
    pub path: Option<PathBuf>,
    pub is_prelude: bool,
    pub offsets: Offsets,
    pub frozen_strings: bool,
    pub encoding: u8,
    /// In generated code, the names that stand for the user's.
    pub placeholders: FxHashMap<String, Name>,
    /// In a file of the prelude, the methods that have been cut out.
    pub methods: Vec<Vec<Method>>,
}

pub struct Loader<'a> {
    pub request: &'a Request,
    files: &'a mut dyn Files,
    load_path: Vec<PathBuf>,
    loaded: FxHashMap<PathBuf, Loaded>,
    requires: DiGraphMap<FileId, ()>,
    /// Whether any method might be protected, so that calls must say who makes them.
    pub mentions_protected: bool,
}

#[derive(Clone, Copy)]
struct Loaded {
    file: FileId,
    /// With the flag that says it has started, if the first `require` of it might not run.
    deferred: Option<(FuncId, GlobalId)>,
}

impl<'a> Loader<'a> {
    pub fn new(request: &'a Request, files: &'a mut dyn Files) -> Loader<'a> {
        let load_path = request.load_path.clone();
        Loader {
            request,
            files,
            load_path,
            loaded: FxHashMap::default(),
            requires: DiGraphMap::new(),
            mentions_protected: false,
        }
    }
}

impl Lowerer<'_> {
    /// Indexes the prelude, and lowers the function that runs the program under its supervision.
    pub(super) fn entry(&mut self) -> FuncId {
        let entry = self.function(CodeKind::Body, String::new(), Scope::top_level(), None, |this| {
            if this.require_prelude(Path::new("core.rb")).is_none() {
                this.errors.push(Diagnostic::error("the prelude has no core.rb", None));
            }
            let program = this.function(CodeKind::Lambda, String::new(), Scope::top_level(), None, Self::main);
            let mut args = Arguments::default();
            args.block = Some(program.into());
            let main = this.module_value(ModuleId::MAIN);
            this.invoke(main, "__run_program", true, args)
        });
        entry.func
    }

    fn main(&mut self) -> Value {
        let request = self.loader.request;
        let file = self.sources.push(SourceFile::new(request.name.clone(), request.text.clone(), false));
        self.unit.file = file;
        request.requires.iter().for_each(|feature| _ = self.require_feature(false, feature));
        let path = request
            .path
            .as_deref()
            .map(|path| self.loader.files.read(path).map_or_else(|| path.into(), |(canonical, _)| canonical));
        let body = self.file_function(Unit { file, path, ..Unit::default() }, "<main>", Scope::top_level());
        self.run_file(body)
    }

    fn run_file(&mut self, body: FuncId) -> Value {
        let main = self.module_value(ModuleId::MAIN);
        self.b.plain_call(Target::Function(body), main, &[])
    }

    fn file_function(&mut self, mut unit: Unit, label: &str, scope: Scope) -> FuncId {
        let text = &self.sources[unit.file].text;
        let whole = Loc { begin: 0, end: text.len() };
        let parsed = if unit.is_prelude && unit.path.is_some() {
            let outline = outline(text);
            unit.methods = outline.runs;
            parse::parse(&outline.text, outline.offsets)
        } else {
            parse::parse(text, Offsets::default())
        };
        self.loader.mentions_protected |= !unit.is_prelude && text.windows(9).any(|word| word == b"protected");
        let encoding = match parsed.encoding.as_deref() {
            None | Some("utf-8") => Some(encoding::UTF_8),
            Some("us-ascii" | "ascii") => Some(encoding::US_ASCII),
            Some("binary" | "ascii-8bit") => Some(encoding::BINARY),
            Some(_) => None,
        };
        let frozen_strings = parsed.frozen_strings && !unit.is_prelude;
        let unit = Unit { offsets: parsed.offsets, frozen_strings, encoding: encoding.unwrap_or_default(), ..unit };
        let outer = std::mem::replace(&mut self.unit, unit);
        self.syntax_errors(&parsed.errors);
        let tree = parsed.tree.as_deref().filter(|_| parsed.errors.is_empty());
        let body = self.function(CodeKind::Body, label.into(), scope, Some(&whole), |this| {
            this.frame.known_self = Some(this.frame.scope.nesting.first().copied().unwrap_or(ModuleId::MAIN));
            if encoding.is_none() {
                this.refuse("this source encoding", Some("save the file as UTF-8"));
            }
            this.declare_assigned(&[tree]);
            this.body(tree)
        });
        self.unit = outer;
        body.func
    }

    pub(super) fn syntax_errors(&mut self, errors: &[(String, Loc)]) {
        for (message, loc) in errors {
            self.errors.push(Diagnostic::error(format!("syntax error: {message}"), Some(self.span(loc))));
        }
    }

    /// Indexes generated Ruby as the prelude's code in the body of the module.
    pub(super) fn generated_body(&mut self, module: ModuleId, text: String, placeholders: FxHashMap<String, Name>) {
        let file = self.sources.push(SourceFile::new("(generated)".into(), text.into(), true));
        self.file_function(
            Unit { file, is_prelude: true, placeholders, ..Unit::default() },
            "",
            Scope::top_level().inside(module),
        );
    }

    /// Indexes a file of the prelude, which has nothing to run. Gives whether it is new.
    fn require_prelude(&mut self, path: &Path) -> Option<bool> {
        if self.loader.loaded.contains_key(path) {
            return Some(false);
        }
        let text = self.loader.files.prelude(path.to_str()?)?;
        self.assume_calls(&text);
        let file = self.sources.push(SourceFile::new(format!("prelude/{}", path.display()), text, true));
        self.loader.loaded.insert(path.into(), Loaded { file, deferred: None });
        self.file_function(
            Unit { file, path: Some(path.into()), is_prelude: true, ..Unit::default() },
            "",
            Scope::top_level(),
        );
        Some(true)
    }

    pub(super) fn require(&mut self, relative: bool, feature: &Node) -> Value {
        let Some(name) = self.static_text(feature) else {
            return self.refuse("`require` of a computed name", Some("write the name as a string literal"));
        };
        if !self.unit.is_prelude {
            return self.require_feature(relative, &name);
        }
        let path = normalised(&self.unit.path.clone().unwrap_or_default().with_file_name(format!("{name}.rb")));
        match self.require_prelude(&path) {
            Some(_) => self.b.nil(),
            None => self.error(feature, "the prelude has no such file"),
        }
    }

    fn require_feature(&mut self, relative: bool, feature: &str) -> Value {
        let stem = feature.strip_suffix(".rb").unwrap_or(feature);
        let is_path = ["/", "./", "../"].iter().any(|prefix| feature.starts_with(prefix));
        let folders = match self.unit.path.as_deref().and_then(Path::parent) {
            Some(folder) if relative => vec![folder.to_owned()],
            None if relative => return self.load_error("cannot infer basepath", None),
            _ if is_path => vec![PathBuf::new()],
            _ => self.loader.load_path.clone(),
        };
        let locate =
            |folder: &PathBuf| normalised(&std::path::absolute(folder.join(format!("{stem}.rb"))).unwrap_or_default());
        if let Some((shown, (path, text))) =
            folders.iter().map(locate).find_map(|shown| Some((shown.clone(), self.loader.files.read(&shown)?)))
        {
            return self.require_file(&shown, path, text);
        }
        if relative {
            let path = normalised(&folders[0].join(feature));
            return self.load_error("cannot load such file", Some(&path.to_string_lossy()));
        }
        let is_new = if BUILT_IN.contains(&stem) {
            Some(false)
        } else {
            self.require_prelude(Path::new(&format!("lib/{stem}.rb"))).filter(|_| !is_path)
        };
        match is_new {
            Some(is_new) => self.b.literal(Literal::bool(is_new)),
            None if ir::cruby::has_library(stem) => self.refuse(&format!("the library `{stem}`"), None),
            None => self.load_error("cannot load such file", Some(feature)),
        }
    }

    fn load_error(&mut self, message: &str, feature: Option<&str>) -> Value {
        let args = [Literal::utf8(message), feature.map_or(Literal::NIL, Literal::utf8)]
            .map(|literal| self.b.literal(literal));
        self.kernel_helper("__load_error", &args)
    }

    fn require_file(&mut self, shown: &Path, path: PathBuf, text: Vec<u8>) -> Value {
        let requirer = self.unit.file;
        let loaded = match self.loader.loaded.get(&path).copied() {
            Some(loaded) if has_path_connecting(&self.loader.requires, loaded.file, requirer, None) && self.direct => {
                None
            }
            Some(loaded) => loaded.deferred,
            None => {
                let file = self.sources.push(SourceFile::new(shown.to_string_lossy().into(), text, false));
                self.loader.requires.add_edge(requirer, file, ());
                self.loader.loaded.insert(path.clone(), Loaded { file, deferred: None });
                let body = self.file_function(
                    Unit { file, path: Some(path.clone()), ..Unit::default() },
                    "<top (required)>",
                    Scope::top_level(),
                );
                let deferred = Some((body, self.program.hidden_global(Some(Member::False))));
                self.loader.loaded.insert(path, Loaded { file, deferred: deferred.filter(|_| !self.direct) });
                deferred
            }
        };
        let Some((body, started)) = loaded else { return self.b.literal(Literal::bool(false)) };
        let has_started = self.b.get_global(started);
        self.choose(
            has_started,
            |this| this.b.literal(Literal::bool(false)),
            |this| {
                this.b.set_global(started, Literal::bool(true));
                this.run_file(body);
                this.b.literal(Literal::bool(true))
            },
        )
    }

    /// Follows `$LOAD_PATH.unshift(folder)` and its kin.
    pub(super) fn load_path_change(&mut self, send: &nodes::Send) -> Option<Value> {
        let Some(Node::Gvar(global)) = send.recv.as_deref() else { return None };
        if !matches!(global.name.as_str(), "$:" | "$LOAD_PATH") || !self.direct {
            return None;
        }
        let folders: Vec<PathBuf> =
            send.args.iter().map(|arg| self.static_text(arg).map(PathBuf::from)).collect::<Option<_>>()?;
        let at = match send.method_name.as_str() {
            "unshift" | "prepend" => 0,
            "<<" | "push" | "append" => self.loader.load_path.len(),
            _ => return None,
        };
        self.loader.load_path.splice(at..at, folders);
        Some(self.b.nil())
    }
}
