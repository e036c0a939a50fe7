//! The calls in a class body that expand into the index when their arguments are literal.

use super::Lowerer;
use super::delegators::is_delegation;
use ir::index::{MethodBody, ModuleKind, Visibility};
use ir::program::CodeKind;
use ir::{Literal, ModuleId, Name, Op, Value};
use lib_ruby_parser::{Node, nodes};

impl Lowerer<'_> {
    /// The names, if every node is a Symbol or String literal.
    pub(super) fn literal_names<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Option<Vec<Name>> {
        let name = |node: &Node| match node {
            Node::Sym(symbol) => Some(self.name(symbol.name.as_str_lossy().ok()?)),
            Node::Str(text) => Some(self.name(text.value.as_str_lossy().ok()?)),
            _ => None,
        };
        nodes.into_iter().map(name).collect()
    }

    pub(super) fn class_macro(&mut self, send: &nodes::Send, block: Option<&Node>) -> Option<Value> {
        let (written, args) = (send.method_name.as_str(), &send.args[..]);
        if send.recv.is_none() && args.is_empty() && block.is_none() && self.set_default_visibility(written) {
            return Some(self.b.nil());
        }
        let module = match (send.recv.as_deref(), written) {
            (None, _) => self.frame.known_self?,
            (Some(receiver), "nesting") if self.static_module(receiver) == Some(ModuleId::MODULE) => {
                let nesting: Vec<Value> =
                    self.frame.scope.nesting.clone().iter().map(|&it| self.nesting_value(it)).collect();
                return Some(self.b.emit(Op::Tuple, &nesting));
            }
            (Some(receiver), "include" | "prepend" | "extend" | "alias_method" | "class_eval" | "module_eval") => {
                self.static_module(receiver).filter(|_| !self.may_repeat())?
            }
            _ => return None,
        };
        let index = &self.program.index;
        let own =
            self.program.names.find(written).and_then(|name| index.latest_definition(index.singleton(module), name));
        if own.is_some_and(|def| !index.definitions[def].from_prelude) {
            return None;
        }
        if let Some(block) = block {
            let evaluates =
                matches!(written, "class_eval" | "module_eval") && args.is_empty() && module != ModuleId::MAIN;
            return evaluates.then(|| self.evaluate_in_module(module, block));
        }
        let owner = if module == ModuleId::MAIN { ModuleId::OBJECT } else { module };
        match written {
            "include" => self.mixin_macro(owner, args, "included"),
            "extend" => self.mixin_macro(module, args, "extended"),
            "public" => self.visibility_macro(owner, args, Visibility::Public),
            "private" => self.visibility_macro(owner, args, Visibility::Private),
            _ if module == ModuleId::MAIN => None,
            "prepend" => self.mixin_macro(owner, args, "prepended"),
            "protected" => self.visibility_macro(owner, args, Visibility::Protected),
            "public_class_method" | "private_class_method" => {
                let visibility =
                    if written == "public_class_method" { Visibility::Public } else { Visibility::Private };
                self.visibility_macro(self.program.index[owner].singleton?, args, visibility)?;
                Some(self.module_value(owner))
            }
            "module_function" if self.program.index[owner].kind != ModuleKind::Module => None,
            "module_function" => self.for_each_name(args, |this, name| this.module_function(owner, name)),
            "undef_method" | "remove_method" => {
                let body = if written == "undef_method" { MethodBody::Undefined } else { MethodBody::Removed };
                self.literal_names(args)?.into_iter().for_each(|name| self.withdraw(owner, name, body));
                Some(self.module_value(owner))
            }
            "private_constant" => {
                let names = self.literal_names(args).filter(|_| self.direct)?;
                let constants = &mut self.program.index.modules[owner].constants;
                let is_ready = |name: &Name| {
                    constants.contains_key(name)
                        && !self.computed_constants.contains(name)
                        && self.timeline.privacy_is_unused(*name)
                };
                names.iter().all(is_ready).then_some(())?;
                names.iter().for_each(|name| constants[name].private = true);
                Some(self.module_value(owner))
            }
            "alias_method" => {
                let [new, old] = self.literal_names(args)?[..] else { return None };
                self.alias(owner, new, old);
                Some(self.b.literal(Literal::symbol(new)))
            }
            _ if is_delegation(written) => self.delegation_macro(owner, send),
            _ => {
                let names = self.attribute_macro(owner, send)?;
                Some(self.symbols(&names))
            }
        }
    }

    fn symbols(&mut self, names: &[Name]) -> Value {
        let symbols: Vec<Value> = names.iter().map(|&name| self.b.literal(Literal::symbol(name))).collect();
        self.b.emit(Op::Tuple, &symbols)
    }

    fn mixin_macro(&mut self, receiver: ModuleId, args: &[Node], hook: &str) -> Option<Value> {
        if ["append_features", "prepend_features", "extend_object"].into_iter().any(|name| self.user_defines(name)) {
            return None;
        }
        let as_module =
            |arg| self.static_module(arg).filter(|&module| self.program.index[module].kind == ModuleKind::Module);
        let modules: Vec<ModuleId> = args.iter().map(as_module).collect::<Option<_>>().filter(|_| !args.is_empty())?;
        modules.into_iter().rev().for_each(|module| self.mix_in(receiver, module, hook));
        Some(self.module_value(receiver))
    }

    fn visibility_macro(&mut self, owner: ModuleId, args: &[Node], visibility: Visibility) -> Option<Value> {
        self.for_each_name(args, |this, name| this.set_visibility(owner, name, visibility))
    }

    /// Acts on a bare `private` or one of its kin, and says whether the call is one.
    fn set_default_visibility(&mut self, written: &str) -> bool {
        let may_be_module = self.frame.known_self.is_none_or(|it| self.program.index[it].kind == ModuleKind::Module);
        let setting = match written {
            "public" => (Visibility::Public, false),
            "protected" => (Visibility::Protected, false),
            "private" => (Visibility::Private, false),
            "module_function" if may_be_module => (Visibility::Public, true),
            _ => return false,
        };
        if self.frame.known_self.is_none() && (self.user_defines(written) || self.frame.kind == CodeKind::Method) {
            return false;
        }
        let scope = &mut self.frame.scope;
        (scope.visibility, scope.module_function) = setting;
        (scope.visibility_is_set, scope.visibility_is_own) = (true, scope.is_open);
        true
    }

    /// Acts on the names that the arguments give, which may come from a `def` or an `attr_reader` written there.
    /// The result is the arguments.
    fn for_each_name(&mut self, args: &[Node], mut act: impl FnMut(&mut Self, Name)) -> Option<Value> {
        let names = match args {
            [def @ (Node::Def(nodes::Def { name, .. }) | Node::Defs(nodes::Defs { name, .. }))] => {
                self.statement(def);
                vec![self.name(name)]
            }
            [Node::Send(send)] if send.recv.is_none() => self.attribute_macro(self.frame.known_self?, send)?,
            [Node::Array(list)] => self.literal_names(&list.elements)?,
            _ => self.literal_names(args)?,
        };
        names.iter().for_each(|&name| act(self, name));
        // Lowering a name as an expression would count it as used.
        let mut value = |node: &Node, name: Name| {
            let text = &self.program.names[name];
            self.b.literal(if matches!(node, Node::Str(_)) { Literal::utf8(text) } else { Literal::symbol(name) })
        };
        let written = match args {
            [Node::Send(_)] => return Some(self.symbols(&names)),
            [Node::Array(list)] => &list.elements[..],
            [only] => return Some(value(only, names[0])),
            _ => args,
        };
        let values: Vec<Value> = written.iter().zip(names).map(|(node, name)| value(node, name)).collect();
        Some(self.b.emit(Op::Tuple, &values))
    }

    fn attribute_macro(&mut self, owner: ModuleId, send: &nodes::Send) -> Option<Vec<Name>> {
        let suffixes: &[&str] = match send.method_name.as_str() {
            "attr" | "attr_reader" => &[""],
            "attr_writer" => &["="],
            "attr_accessor" => &["", "="],
            _ => return None,
        };
        let attributes: Vec<String> =
            self.literal_names(&send.args)?.into_iter().map(|name| self.program.names[name].into()).collect();
        let is_word = |name: &String| name.chars().all(|c| c == '_' || c.is_alphanumeric());
        if !attributes.iter().all(|name| is_word(name) && name.starts_with(|c: char| !c.is_numeric())) {
            return None;
        }
        let mut defined = Vec::new();
        for attribute in attributes {
            let field = self.field_name(&format!("@{attribute}"));
            for suffix in suffixes {
                defined.push(self.accessor(owner, &format!("{attribute}{suffix}"), field, self.frame.scope.visibility));
            }
        }
        Some(defined)
    }
}
