//! `eval` of text that is known when the program is compiled, and the uses of `binding` that need no object.
//!
//! The text becomes a block that is called at once: it sees the variables around it, and its own stay inside.

use super::Lowerer;
use super::arguments::Arguments;
use super::conditions::unwrapped;
use super::functions::{Closure, Scope};
use super::parse::{self, Offsets};
use super::requires::Unit;
use ir::function::Text;
use ir::program::CodeKind;
use ir::source::{Diagnostic, SourceFile};
use ir::{Literal, ModuleId, Value, Var};
use lib_ruby_parser::{Node, nodes};
use std::path::PathBuf;

/// The text is given its first line's number by padding it with empty lines.
const LAST_FIRST_LINE: i64 = 1_000_000;

/// Text to evaluate, and the place that it claims to come from.
struct Snippet {
    text: String,
    file: String,
    /// Whether the caller named the file.
    is_named: bool,
    first_line: usize,
}

impl Lowerer<'_> {
    pub(super) fn eval(&mut self, call: &Node, args: &[Node]) -> Option<Value> {
        let (code, rest) = args.split_first()?;
        let (binding, place) = rest.split_at(rest.len().min(1));
        if !binding.iter().all(|it| matches!(it, Node::Nil(_)) || self.is_binding(it)) {
            return None;
        }
        let snippet = self.snippet(call, code, place)?;
        self.insist_on_text(code, &snippet);
        let mut args = Arguments::of(&[self.module_value(ModuleId::INTERNAL)]);
        args.block = Some(self.compile_snippet(snippet, self.frame.scope.clone(), self.frame.known_self).into());
        let main = self.module_value(ModuleId::MAIN);
        Some(self.invoke(main, "eval", true, args))
    }

    /// `class_eval` or `instance_eval` of text. It differs from the form with a block in where constants are found.
    pub(super) fn eval_inside(&mut self, call: &Node, send: &nodes::Send) -> Option<Value> {
        let (name, (code, place)) = (send.method_name.as_str(), send.args.split_first()?);
        let snippet = self.snippet(call, code, place)?;
        let known = send.recv.as_deref().map_or(self.frame.known_self, |receiver| self.static_module(receiver));
        let receiver = match send.recv.as_deref() {
            Some(receiver) => self.expr(receiver),
            None => self.self_value(),
        };
        self.insist_on_text(code, &snippet);
        let may_name_constant = snippet.text.contains(char::is_uppercase);
        let run = |this: &mut Self, scope: Scope, known_self: Option<ModuleId>| {
            let mut args = Arguments::default();
            let scope = Scope { is_open: known_self.is_none(), ..scope };
            args.block = Some(this.compile_snippet(snippet, scope, known_self).into());
            this.invoke(receiver, name, false, args)
        };
        let outer = self.frame.scope.clone();
        Some(match known.filter(|&module| module != ModuleId::MAIN) {
            _ if name == "instance_eval" && !may_name_constant => run(self, outer.defining(outer.definee), None),
            _ if name == "instance_eval" => {
                let [class, singleton] = ["__evaluation_class", "__evaluation_singleton"];
                let (class, singleton) = (self.helper(receiver, class, &[]), self.helper(receiver, singleton, &[]));
                self.opening(&outer, class, true, |this, outer| {
                    this.opening(&outer, singleton, true, |this, scope| run(this, scope, None))
                })
            }
            Some(module) => run(self, outer.inside(module), Some(module)),
            None => self.opening(&outer, receiver, false, |this, scope| run(this, scope, None)),
        })
    }

    /// `binding.local_variable_get(:name)` and its kin.
    pub(super) fn ask_binding(&mut self, send: &nodes::Send) -> Option<Value> {
        send.recv.as_deref().filter(|receiver| self.is_binding(receiver))?;
        let variable = |this: &mut Self, name: &Node| {
            let name = this.literal_names([name])?[0];
            let name = &this.program.names[name];
            let is_numbered = matches!(name.as_bytes(), [b'_', b'1'..=b'9']);
            (!is_numbered).then(|| this.written_local(name))
        };
        Some(match (send.method_name.as_str(), &send.args[..]) {
            ("receiver", []) => self.self_value(),
            ("local_variables", []) => self.local_variables(),
            ("local_variable_defined?", [name]) => {
                let is_defined = variable(self, name)?.is_some();
                self.b.literal(Literal::bool(is_defined))
            }
            ("local_variable_get", [name]) => {
                let var = variable(self, name)??;
                self.get(var)
            }
            ("local_variable_set", [name, value]) => {
                let (var, value) = (variable(self, name)??, self.expr(value));
                self.set(var, value);
                value
            }
            _ => return None,
        })
    }

    fn is_binding(&self, node: &Node) -> bool {
        matches!(node, Node::Send(send) if send.method_name == "binding"
            && send.recv.is_none()
            && send.args.is_empty()
            && self.undeclared_local(send).is_none()
            && !self.user_defines("binding"))
    }

    /// Remembers the text that a variable is given, in case the variable is then evaluated or added to `$LOAD_PATH`.
    pub(super) fn note_text(&mut self, var: Var, value: &Node) {
        if !self.unit.is_prelude {
            self.static_text(value).into_iter().for_each(|text| _ = self.texts.insert(var, text));
        }
    }

    /// The node's text, or that which the variable was last given. Only the first is certain.
    pub(super) fn expected_text(&mut self, node: &Node) -> Option<String> {
        let var = self.variable_of(node);
        self.static_text(node).or_else(|| self.texts.get(&var?).cloned())
    }

    fn snippet(&mut self, call: &Node, code: &Node, place: &[Node]) -> Option<Snippet> {
        let text = self.expected_text(code)?;
        let (file, first_line) = match place {
            [] => (None, 1),
            [file] => (Some(self.static_text(file)?), 1),
            [file, line] => (Some(self.static_text(file)?), self.static_integer(line)?),
            _ => return None,
        };
        let caller = || format!("(eval at {}:{})", self.sources[self.unit.file].name, self.line_of(call.expression()));
        let first_line = (1..=LAST_FIRST_LINE).contains(&first_line).then_some(first_line as usize)?;
        Some(Snippet { text, is_named: file.is_some(), file: file.unwrap_or_else(caller), first_line })
    }

    /// A variable is only expected to hold the text, so that is checked as the program runs.
    fn insist_on_text(&mut self, code: &Node, snippet: &Snippet) {
        if self.static_text(code).is_none() {
            let expected = Text { bytes: snippet.text.clone().into(), encoding: self.unit.encoding };
            let args = [self.expr(code), self.b.literal(Literal::FrozenString(expected.into()))];
            self.kernel_helper("__check_evaluated", &args);
        }
    }

    /// A block that runs the text, or raises its `SyntaxError`.
    fn compile_snippet(&mut self, snippet: Snippet, scope: Scope, known_self: Option<ModuleId>) -> Closure {
        let mut offsets = Offsets::default();
        offsets.skip(0, snippet.first_line as isize - 1);
        let mut parsed = parse::parse(snippet.text.as_bytes(), offsets, &self.local_names());
        let padded = "\n".repeat(snippet.first_line - 1) + &snippet.text;
        let file = self.sources.push(SourceFile::new(snippet.file.clone(), padded.into(), false));
        let path = snippet.is_named.then(|| PathBuf::from(&snippet.file));
        let unit = Unit { file, path, encoding: self.unit.encoding, ..Unit::default() };
        let (outer, known_errors) = (self.enter_unit(unit, &mut parsed), self.errors.len());
        self.syntax_errors(&parsed.errors);
        let tree = parsed.tree.as_deref().filter(|_| parsed.errors.is_empty());
        let label = self.frame.label.clone();
        let whole = lib_ruby_parser::Loc { begin: 0, end: parsed.length };
        let mut closure = self.indirectly(|this| {
            this.function(CodeKind::Block, label, scope.clone(), Some(&whole), |this| {
                (this.frame.is_eval, this.frame.known_self) = (true, known_self);
                this.declare_assigned(&[tree]);
                this.check_regexps(tree);
                this.file_body(tree, &parsed)
            })
        });
        self.unit = outer;
        if let Some(error) = self.errors.split_off(known_errors).first() {
            let args = [Literal::utf8(&self.syntax_message(error)), Literal::utf8(&snippet.file)];
            closure = self.function(CodeKind::Block, String::new(), scope, None, |this| {
                let args = args.map(|literal| this.b.literal(literal));
                this.kernel_helper("__syntax_error", &args)
            });
        }
        closure
    }

    fn syntax_message(&self, error: &Diagnostic) -> String {
        let place = error.span.map(|span| (&self.sources[span.file], span.start));
        let place = place.map(|(file, start)| format!("{}:{}: ", file.name, file.line(start))).unwrap_or_default();
        format!("{place}{}\n", error.message)
    }

    /// A Regexp literal is compiled when it is reached, but a bad one must stop the text before any of it runs.
    fn check_regexps(&mut self, tree: Option<&Node>) {
        for regexp in tree.map(super::checks::fixed_regexps).unwrap_or_default() {
            let (value, (landing, thrown)) = self.protected(|this| this.expr(&regexp));
            let checked = self.outcome(value);
            self.b.enter(landing);
            let error = self.only_exceptions(thrown, |_| {});
            let args = [error, self.b.literal(Literal::utf8(&self.sources[self.unit.file].name))];
            self.kernel_helper("__bad_regexp_literal", &args);
            self.b.exit(ir::Exit::Unreachable);
            self.resume(checked);
        }
    }

    fn static_integer(&self, node: &Node) -> Option<i64> {
        match unwrapped(node) {
            Node::Int(it) if !it.value.starts_with('0') => it.value.parse().ok(),
            Node::Line(it) => Some(self.line_of(&it.expression_l).into()),
            Node::Send(send) if let (Some(left), "+", [right]) = (&send.recv, &*send.method_name, &send.args[..]) => {
                self.static_integer(left)?.checked_add(self.static_integer(right)?)
            }
            _ => None,
        }
    }
}
