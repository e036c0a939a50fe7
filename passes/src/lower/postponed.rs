//! The prelude's methods, which are indexed at once but parsed and lowered only when inference reaches them.

use super::Lowerer;
use super::functions::Scope;
use super::outline::{Method, called_names};
use super::parse::{self, Offsets};
use super::requires::Unit;
use crate::timeline::Mention;
use crate::{Files, Request};
use ir::program::{CodeKind, Completer};
use ir::source::{FileId, Sources};
use ir::{FuncId, GlobalId, Name, Program};
use lib_ruby_parser::Node;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// The prelude may call any of these on the user's objects.
const OPERATORS: &str = "! != % & * ** + +@ - -@ / < << <= <=> == === =~ > >= >> [] []= ^ | ~";

pub struct Postponed {
    file: FileId,
    start: usize,
    text: Vec<u8>,
    label: String,
    scope: Scope,
}

/// What lowering leaves behind.
struct Remainder {
    request: Request,
    methods: FxHashMap<FuncId, Postponed>,
    globals: FxHashMap<Name, GlobalId>,
    match_setters: FxHashSet<Name>,
}

impl Lowerer<'_> {
    /// Notes the user's methods that a file of the prelude may call.
    pub(super) fn assume_calls(&mut self, text: &[u8]) {
        for name in called_names(text).chain(OPERATORS.split(' ')) {
            self.timeline.assume(Mention::Name(self.program.names.intern(name)));
        }
    }

    pub(super) fn postpone(&mut self, method: &Method) {
        let Some(definee) = self.frame.scope.definee else { return };
        let owner = match self.frame.known_self {
            Some(module) if method.on_self => self.program.index.singleton(module),
            _ => definee,
        };
        let (file, name) = (self.unit.file, self.name(&method.name));
        let text = self.sources[file].text[method.range.clone()].to_vec();
        let sets_match = ["Primitive.match_cell", "Primitive.send(", "Primitive.public_send("];
        if std::str::from_utf8(&text).is_ok_and(|text| sets_match.iter().any(|call| text.contains(call))) {
            self.match_setters.insert(name);
        }
        let (func, label) = (self.reserve_function(CodeKind::Method), self.method_label(owner, name));
        let scope = self.frame.scope.defining(Some(definee));
        self.postponed.insert(func, Postponed { file, start: method.range.start, text, label, scope });
        self.define_written(owner, name, func, method.on_self);
    }

    pub(super) fn leave_remainder(self) {
        let request = Request { text: Vec::new(), ..self.loader.request.clone() };
        let remainder =
            Remainder { request, methods: self.postponed, globals: self.globals, match_setters: self.match_setters };
        self.program.completer = Some(Box::new(remainder));
    }

    fn lower_postponed(&mut self, id: FuncId, method: Postponed) {
        let mut offsets = Offsets::default();
        offsets.skip(0, method.start as isize);
        let parsed = parse::parse(&method.text, offsets, &Default::default());
        self.unit = Unit { file: method.file, is_prelude: true, offsets: parsed.offsets, ..Unit::default() };
        self.syntax_errors(&parsed.errors);
        let (params, body) = match parsed.tree.as_deref().filter(|_| parsed.errors.is_empty()) {
            Some(Node::Def(def)) => (def.args.as_deref(), def.body.as_deref()),
            Some(Node::Defs(def)) => (def.args.as_deref(), def.body.as_deref()),
            Some(other) => {
                self.error(other, "a method of the prelude must be laid out by itself");
                (None, None)
            }
            None => (None, None),
        };
        self.direct = false;
        self.fill_function(id, method.label, method.scope, None, |this| this.parameters_and_body(params, body));
    }
}

impl Completer for Remainder {
    fn complete(&mut self, program: &mut Program, id: FuncId) {
        let Some(method) = self.methods.remove(&id) else { return };
        let (mut files, mut sources) = (NoFiles, Sources::default());
        let mut lowerer = Lowerer::new(program, &self.request, &mut files, &mut sources);
        lowerer.globals = std::mem::take(&mut self.globals);
        lowerer.match_setters = std::mem::take(&mut self.match_setters);
        lowerer.lower_postponed(id, method);
        (self.globals, self.match_setters) = (lowerer.globals, lowerer.match_setters);
        lowerer.program.errors.extend(lowerer.errors);
    }
}

struct NoFiles;

impl Files for NoFiles {
    fn list(&mut self, _: &Path) -> Vec<(String, bool)> {
        Vec::new()
    }

    fn installation(&mut self) -> Option<std::sync::Arc<crate::Installation>> {
        None
    }

    fn prelude(&mut self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn read(&mut self, _: &Path) -> Option<(PathBuf, Vec<u8>)> {
        None
    }
}
