//! Global variables, and the special variables that look global.

use super::Lowerer;
use crate::captures::Start;
use ir::call::Hidden;
use ir::names::HIDDEN;
use ir::program::Global;
use ir::source::Span;
use ir::{GlobalId, Literal, Member, ModuleId, Op, Value};
use lib_ruby_parser::Node;

/// The prelude's global that holds `$!`.
const CURRENT_ERROR: &str = "$current_error";

/// The special variables that have no name of their own to give their helper.
const PUNCTUATION: &[(&str, &str)] = &[
    ("$!", "error"),
    ("$@", "error_position"),
    ("$,", "field_separator"),
    ("$;", "split_separator"),
    ("$/", "record_separator"),
    ("$\\", "output_record_separator"),
    ("$-0", "record_separator"),
    ("$-F", "split_separator"),
    ("$0", "PROGRAM_NAME"),
    ("$-d", "DEBUG"),
    ("$-v", "VERBOSE"),
    ("$-w", "VERBOSE"),
    ("$-W", "warning_level"),
    ("$-a", "switch"),
    ("$-l", "switch"),
    ("$-p", "switch"),
    ("$=", "ignore_case"),
    ("$.", "line_number"),
    ("$?", "child_status"),
    ("$*", "argv"),
    ("$$", "pid"),
    ("$>", "stdout"),
    ("$<", "argf"),
];

const READ_ONLY: &str = "$! $\" $$ $& $' $* $+ $-I $-W $-a $-l $-p $: $< $? $` $FILENAME $LOADED_FEATURES $LOAD_PATH";

/// The prelude's global through which `$_` goes to and from the methods that use it.
const LAST_LINE: &str = "$last_line";
const LAST_LINE_VARIABLE: &str = "%last_line";

impl Lowerer<'_> {
    pub(super) fn global(&mut self, written: &str, hidden: bool) -> GlobalId {
        let key = if hidden { self.name(&format!("{HIDDEN}{written}")) } else { self.name(written) };
        let name = if hidden { String::new() } else { written.into() };
        *self
            .globals
            .entry(key)
            .or_insert_with(|| self.program.globals.push(Global { name, initial: Some(Member::Nil) }))
    }

    /// The helper behind a variable that CRuby gives a meaning.
    fn special_helper(name: &str) -> Option<String> {
        let word = PUNCTUATION.iter().find(|(written, _)| *written == name).map_or(&name[1..], |(_, word)| word);
        ir::cruby::has_global(name).then(|| format!("__global_{word}"))
    }

    fn special(&mut self, variable: &str, helper: &str, args: &[Value]) -> Value {
        let name = self.name(helper);
        if self.unit.is_prelude || self.program.index.latest_definition(ModuleId::KERNEL, name).is_some() {
            return self.kernel_helper(helper, args);
        }
        self.refuse(&format!("{} `{variable}`", if args.is_empty() { "reading" } else { "assigning" }), None)
    }

    /// Whether the source in the span might read `$~`. Only such code keeps one.
    pub(super) fn may_read_match(&self, span: Span) -> bool {
        let text = &self.sources[span.file].text;
        // A heredoc's body can lie beyond the end of a one-line method.
        let text = if text[span.start as usize..span.end as usize].contains(&b'\n') {
            &text[..span.end as usize]
        } else {
            text
        };
        let text = &text[span.start as usize..];
        if self.global_aliases.values().any(|old| ["$~", "$&", "$`", "$'", "$+"].contains(&old.as_str())) {
            return text.contains(&b'$');
        }
        (0..text.len()).any(|at| match text[at..] {
            [b'$', b'~' | b'&' | b'`' | b'\'' | b'+' | b'1'..=b'9', ..] | [b'(', b'?', b'<' | b'\'', ..] => true,
            [b'l', ..] => text[at..].starts_with(b"last_match"),
            _ => false,
        })
    }

    pub(super) fn match_cell(&mut self) -> Value {
        let var = self.home_variable(Hidden::MatchCell.variable(), Start::Nil);
        self.get(var)
    }

    /// Whether `~receiver` needs `$_`. It is mostly an Integer's, and should then cost nothing.
    pub(super) fn may_match_last_line(&self, receiver: Option<&Node>) -> bool {
        matches!(receiver, Some(Node::Regexp(_))) || self.mentions_last_line()
    }

    pub(super) fn mentions_last_line(&self) -> bool {
        !self.unit.is_prelude && self.sources[self.unit.file].text.windows(2).any(|pair| pair == b"$_")
    }

    /// Lowers a call that may read or assign its caller's `$_`.
    pub(super) fn sharing_last_line(&mut self, call: impl FnOnce(&mut Self) -> Value) -> Value {
        let (shared, own) = (self.global(LAST_LINE, true), self.home_variable(LAST_LINE_VARIABLE, Start::Nil));
        let (outer, line) = (self.b.get_global(shared), self.get(own));
        self.b.emit(Op::GlobalSet(shared), &[line]);
        let result = call(self);
        let line = self.b.get_global(shared);
        self.b.emit(Op::VarSet(own), &[line]);
        self.b.emit(Op::GlobalSet(shared), &[outer]);
        result
    }

    pub(super) fn alias_global(&mut self, new: &Node, old: &Node) -> Value {
        let written = |node: &Node| match node {
            Node::Gvar(it) => it.name.clone(),
            Node::BackRef(it) => it.name.clone(),
            _ => String::new(),
        };
        let (new, old) = (written(new), self.unaliased(&written(old)));
        let is_used = self.program.names.find(&new).is_some_and(|name| self.globals.contains_key(&name));
        if is_used || ir::cruby::has_global(&new) || self.global_aliases.get(&new).is_some_and(|it| *it != old) {
            return self.refuse("`alias` of a global variable that is already in use", Some("choose a new name"));
        }
        self.global_aliases.insert(new, old);
        self.b.nil()
    }

    pub(super) fn unaliased(&self, name: &str) -> String {
        self.global_aliases.get(name).filter(|_| !self.unit.is_prelude).map_or(name, String::as_str).into()
    }

    pub(super) fn read_global(&mut self, written: &str) -> Value {
        let name = &*self.unaliased(written);
        let group = name[1..].parse::<u32>().ok().filter(|&group| group > 0).or((name == "$&").then_some(0));
        let of_match = match name {
            "$~" => {
                let cell = self.match_cell();
                return self.helper(cell, "value", &[]);
            }
            "$_" => {
                let var = self.home_variable(LAST_LINE_VARIABLE, Start::Nil);
                return self.get(var);
            }
            _ if super::load_path::NAMES.contains(&name) => return self.load_path(),
            "$`" => "pre_match",
            "$'" => "post_match",
            "$+" => "__last_group",
            _ if group.is_some() => "[]",
            _ => {
                if let Some(helper) = Self::special_helper(name) {
                    return self.special(name, &helper, &[]);
                }
                let global = self.global(name, self.unit.is_prelude);
                return self.b.get_global(global);
            }
        };
        let found = self.read_global("$~");
        let group = group.map(|group| self.b.integer(group as usize));
        self.unless_nil(found, None, |this, found| this.helper(found, of_match, group.as_slice()))
    }

    pub(super) fn write_global(&mut self, written: &str, value: Value) {
        let name = &*self.unaliased(written);
        if name == "$~" {
            let cell = self.match_cell();
            self.helper(cell, "assign", &[value]);
        } else if name == "$_" {
            let var = self.home_variable(LAST_LINE_VARIABLE, Start::Nil);
            self.b.emit(Op::VarSet(var), &[value]);
        } else if READ_ONLY.split(' ').any(|each| each == name) {
            let name = self.symbol_value(written);
            self.kernel_helper("__read_only_global", &[name]);
        } else if let Some(helper) = Self::special_helper(name) {
            self.loader.renames_program |= matches!(name, "$0" | "$PROGRAM_NAME");
            let helper = if name == "$-0" { "__global_dash_zero=".into() } else { format!("{helper}=") };
            self.special(name, &helper, &[value]);
        } else {
            let (global, is_set) = (self.global(name, self.unit.is_prelude), self.global_flag(name));
            self.b.emit(Op::GlobalSet(global), &[value]);
            self.b.set_global(is_set, Literal::bool(true));
        }
    }

    /// Truthy once the variable is assigned.
    pub(super) fn global_flag(&mut self, name: &str) -> GlobalId {
        self.global(&format!("{name}?{}", self.unit.is_prelude), true)
    }

    pub(super) fn current_error(&mut self) -> Value {
        let global = self.global(CURRENT_ERROR, true);
        self.b.get_global(global)
    }

    pub(super) fn set_current_error(&mut self, error: Value) {
        let global = self.global(CURRENT_ERROR, true);
        self.b.emit(Op::GlobalSet(global), &[error]);
    }

    /// The value that `compute` gave the first time that this code ran.
    pub(super) fn once(&mut self, compute: impl FnOnce(&mut Self) -> Value) -> Value {
        let (done, kept) = (self.program.hidden_global(Some(Member::False)), self.program.hidden_global(None));
        let is_done = self.b.get_global(done);
        self.choose(
            is_done,
            |this| this.b.nil(),
            |this| {
                let value = compute(this);
                this.b.set_global(done, Literal::bool(true));
                this.b.emit(Op::GlobalSet(kept), &[value])
            },
        );
        self.b.get_global(kept)
    }
}
