//! Finds, parses and lowers the files of a program, each at the place that first requires it.

use super::Lowerer;
use super::arguments::Arguments;
use super::checks::{Warning, WarningKind, check};
use super::functions::Scope;
use super::libraries::Libraries;
use super::outline::{Method, outline};
use super::parse::{self, Offsets, Parsed};
use super::statics::normalised;
use crate::{Files, Request};
use abi::object::encoding;
use ir::call::Target;
use ir::function::Text;
use ir::program::CodeKind;
use ir::source::{Diagnostic, FileId, SourceFile};
use ir::{FuncId, GlobalId, Literal, Member, ModuleId, Name, Value};
use lib_ruby_parser::{Loc, Node};
use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

const MAIN_LABEL: &str = "<main>";
const REQUIRED_LABEL: &str = "<top (required)>";

/// The file being lowered.
#[derive(Default)]
pub struct Unit {
    pub file: FileId,
    /// Canonical; for the prelude, relative to its root.
    pub path: Option<PathBuf>,
    pub is_prelude: bool,
    pub offsets: Offsets,
    /// What the magic comment says, if there is one.
    pub frozen_strings: Option<bool>,
    pub encoding: u8,
    /// In generated code, the names that stand for the user's.
    pub placeholders: FxHashMap<String, Name>,
    /// In a file of the prelude, the methods that have been cut out.
    pub methods: Vec<Vec<Method>>,
}

pub struct Loader<'a> {
    pub request: &'a Request,
    pub files: &'a mut dyn Files,
    pub load_path: Vec<PathBuf>,
    loaded: FxHashMap<PathBuf, Loaded>,
    requires: DiGraphMap<FileId, ()>,
    /// Whether any method might be protected, so that calls must say who makes them.
    pub mentions_protected: bool,
    /// Whether the code so far assigns `$0`.
    pub renames_program: bool,
    /// The files that `load` has lowered.
    reloadable: FxHashMap<PathBuf, FuncId>,
    pub libraries: Libraries,
}

#[derive(Clone, Copy)]
struct Loaded {
    file: FileId,
    /// With the flag that says it has started, if the first `require` of it might not run.
    deferred: Option<(FuncId, GlobalId)>,
}

/// A file of the program.
struct Found {
    /// What `__FILE__` is.
    shown: PathBuf,
    /// Canonical.
    path: PathBuf,
    text: Vec<u8>,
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
            renames_program: false,
            reloadable: FxHashMap::default(),
            libraries: Libraries::default(),
        }
    }

    fn find(&mut self, place: &Path) -> Option<Found> {
        let shown = normalised(&std::path::absolute(place).ok()?);
        let (path, text) = self.files.read(&shown)?;
        Some(Found { shown, path, text })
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
        self.start_polling();
        request.requires.iter().for_each(|feature| _ = self.require_feature(false, feature));
        let path = request
            .path
            .as_deref()
            .map(|path| self.loader.files.read(path).map_or_else(|| path.into(), |(canonical, _)| canonical));
        let body = self.file_function(Unit { file, path, ..Unit::default() }, MAIN_LABEL, Scope::top_level());
        self.run_file(body)
    }

    fn run_file(&mut self, body: FuncId) -> Value {
        let main = self.module_value(ModuleId::MAIN);
        self.b.plain_call(Target::Function(body), main, &[])
    }

    fn file_function(&mut self, mut unit: Unit, label: &str, scope: Scope) -> FuncId {
        let text = &self.sources[unit.file].text;
        let mut parsed = if unit.is_prelude && unit.path.is_some() {
            let outline = outline(text);
            unit.methods = outline.runs;
            parse::parse(&outline.text, outline.offsets, &Default::default())
        } else {
            parse::parse(text, Offsets::default(), &Default::default())
        };
        let whole = Loc { begin: 0, end: parsed.length };
        let outer = self.enter_unit(unit, &mut parsed);
        self.syntax_errors(&parsed.errors);
        let tree = parsed.tree.as_deref().filter(|_| parsed.errors.is_empty());
        let body = self.function(CodeKind::Body, label.into(), scope, Some(&whole), |this| {
            this.frame.known_self = Some(this.frame.scope.nesting.first().copied().unwrap_or(ModuleId::MAIN));
            this.declare_assigned(&[tree]);
            if label == MAIN_LABEL {
                this.define_data(tree);
            }
            this.file_body(tree, &parsed)
        });
        self.unit = outer;
        body.func
    }

    /// Checks the parsed text and makes it the current unit. Gives the one that it replaces.
    pub(super) fn enter_unit(&mut self, mut unit: Unit, parsed: &mut Parsed) -> Unit {
        if !unit.is_prelude {
            let mentions = |word: &[u8]| self.sources[unit.file].text.windows(word.len()).any(|each| each == word);
            self.loader.mentions_protected |= mentions(b"protected");
            self.program.marks_keywords |= mentions(b"ruby2_keywords");
            let findings = parsed.tree.as_deref().filter(|_| parsed.errors.is_empty()).map(check).unwrap_or_default();
            parsed.errors.extend(findings.errors);
            parsed.warnings = findings.warnings;
            unit.frozen_strings = parsed.frozen_strings;
        }
        unit.encoding = parsed.encoding.as_deref().and_then(source_encoding).unwrap_or(unit.encoding);
        unit.offsets = std::mem::take(&mut parsed.offsets);
        std::mem::replace(&mut self.unit, unit)
    }

    pub(super) fn file_body(&mut self, tree: Option<&Node>, parsed: &Parsed) -> Value {
        if parsed.encoding.as_deref().is_some_and(|name| source_encoding(name).is_none()) {
            self.refuse("this source encoding", Some("save the file as UTF-8"));
        }
        parsed.warnings.iter().for_each(|warning| self.warn(warning));
        self.begin_blocks(tree);
        self.body(tree)
    }

    fn warn(&mut self, warning: &Warning) {
        let line = self.line_of(&warning.loc);
        let (text, is_verbose) = match &warning.kind {
            WarningKind::DuplicateKey(key, later) => {
                (format!("key {key} is duplicated and overwritten on line {}", self.line_of(later)), false)
            }
            WarningKind::DuplicateWhen(first) => {
                let first = self.line_of(first);
                (format!("'when' clause on line {line} duplicates 'when' clause on line {first} and is ignored"), true)
            }
            WarningKind::HugeGroup(name) => (format!("'${name}' is too big for a number variable, always nil"), false),
            WarningKind::Always(text) => ((*text).into(), false),
            WarningKind::Verbose(text) => ((*text).into(), true),
        };
        let text = format!("{}:{line}: warning: {text}\n", self.sources[self.unit.file].name);
        let text = self.b.literal(Literal::utf8(&text));
        self.kernel_helper(if is_verbose { "__verbose_syntax_warning" } else { "__syntax_warning" }, &[text]);
    }

    /// Runs the file's `BEGIN` blocks, which come before all else in it.
    pub(super) fn begin_blocks(&mut self, tree: Option<&Node>) {
        match tree {
            Some(Node::Begin(list)) => list.statements.iter().for_each(|node| self.begin_blocks(Some(node))),
            Some(Node::Preexe(block)) => {
                self.begin_blocks(block.body.as_deref());
                self.body(block.body.as_deref());
            }
            _ => {}
        }
    }

    /// Defines `DATA` as the main file, open at the line after `__END__`.
    fn define_data(&mut self, tree: Option<&Node>) {
        let text = self.sources[self.unit.file].text.clone();
        let code_end = tree.map_or(0, |tree| self.span(tree.expression()).end as usize);
        let mut offset = 0;
        let has_marker = text.split_inclusive(|&byte| byte == b'\n').any(|line| {
            offset += line.len();
            offset > code_end && matches!(line, b"__END__" | b"__END__\n" | b"__END__\r\n")
        });
        if has_marker {
            let text = Literal::String(Text { bytes: text, encoding: self.unit.encoding }.into());
            let args = [self.b.literal(text), self.b.integer(offset)];
            let data = self.kernel_helper("__data_section", &args);
            self.write_constant(None, "DATA", data);
        }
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
    pub(super) fn require_prelude(&mut self, path: &Path) -> Option<bool> {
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
        if !relative {
            self.loader.libraries.wanted.push(name);
            return self.b.nil();
        }
        let path = normalised(&self.unit.path.clone().unwrap_or_default().with_file_name(format!("{name}.rb")));
        match self.require_prelude(&path) {
            Some(_) => self.b.nil(),
            None => self.error(feature, "the prelude has no such file"),
        }
    }

    /// `load`, which runs the file each time.
    pub(super) fn load(&mut self, name: &Node) -> Value {
        let Some(name) = self.static_text(name) else {
            return self.refuse("`load` of a computed name", Some("write the name as a string literal"));
        };
        let in_load_path = if is_path(&name) { None } else { self.search_load_path(&name) };
        let here = || Some(Found { shown: name.clone().into(), ..self.loader.find(Path::new(&name))? });
        let Some(Found { shown, path, text }) = in_load_path.or_else(here) else {
            return self.load_error("cannot load such file", Some(&name));
        };
        let body = match self.loader.reloadable.get(&path) {
            Some(&body) if body == FuncId::default() => return self.refuse("a file that loads itself", None),
            Some(&body) => body,
            None => {
                self.loader.reloadable.insert(path.clone(), FuncId::default());
                let file = self.sources.push(SourceFile::new(shown.to_string_lossy().into(), text, false));
                let unit = Unit { file, path: Some(path.clone()), ..Unit::default() };
                let body = self.indirectly(|this| this.file_function(unit, REQUIRED_LABEL, Scope::top_level()));
                self.loader.reloadable.insert(path, body);
                body
            }
        };
        self.run_file(body);
        self.b.literal(Literal::bool(true))
    }

    pub(super) fn require_feature(&mut self, relative: bool, feature: &str) -> Value {
        let stem = feature.strip_suffix(".rb").unwrap_or(feature);
        let is_path = is_path(feature);
        let folder = match self.unit.path.as_deref().and_then(Path::parent) {
            Some(folder) if relative => folder.to_owned(),
            None if relative => return self.load_error("cannot infer basepath", None),
            _ => PathBuf::new(),
        };
        let file = format!("{stem}.rb");
        let found =
            if relative || is_path { self.loader.find(&folder.join(file)) } else { self.search_load_path(&file) };
        if let Some(Found { shown, path, text }) = found {
            return self.require_file(&shown, path, text);
        }
        if relative {
            let path = normalised(&folder.join(feature));
            return self.load_error("cannot load such file", Some(&path.to_string_lossy()));
        }
        if is_path { self.load_error("cannot load such file", Some(feature)) } else { self.require_library(feature) }
    }

    fn search_load_path(&mut self, file: &str) -> Option<Found> {
        let mut folders = self.loader.load_path.clone().into_iter();
        let (found, folder) = folders.find_map(|folder| Some((self.loader.find(&folder.join(file))?, folder))).unzip();
        self.check_load_path(file, folder.as_deref());
        found
    }

    pub(super) fn load_error(&mut self, message: &str, feature: Option<&str>) -> Value {
        let args = [Literal::utf8(message), feature.map_or(Literal::NIL, Literal::utf8)]
            .map(|literal| self.b.literal(literal));
        self.kernel_helper("__load_error", &args)
    }

    pub(super) fn require_file(&mut self, shown: &Path, path: PathBuf, text: Vec<u8>) -> Value {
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
                    REQUIRED_LABEL,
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
}

fn source_encoding(name: &str) -> Option<u8> {
    match name {
        "utf-8" => Some(encoding::UTF_8),
        "us-ascii" | "ascii" => Some(encoding::US_ASCII),
        "binary" | "ascii-8bit" => Some(encoding::BINARY),
        _ => None,
    }
}

/// Whether the name is taken as it stands, and not looked for in the load path.
fn is_path(name: &str) -> bool {
    ["/", "./", "../"].iter().any(|prefix| name.starts_with(prefix))
}
