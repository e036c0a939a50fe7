//! `Primitive.name(...)`, which only the prelude can write.

use super::Lowerer;
use ir::call::{Hidden, Query, Style, Target};
use ir::{Exit, Op, Primitive, Value};
use lib_ruby_parser::Node;

const QUERIES: &[(&str, Query)] = &[
    ("responds?", Query::Responds),
    ("responds_privately?", Query::RespondsPrivately),
    ("overrides?", Query::Overrides),
    ("class_of", Query::ClassOf),
    ("module_name", Query::ModuleName),
    ("superclass", Query::Superclass),
    ("builtin_class", Query::BuiltinClass),
    ("ancestors", Query::Ancestors),
    ("field_names", Query::FieldNames),
    ("field_values", Query::FieldValues),
    ("lambda?", Query::IsLambda),
    ("arity", Query::Arity),
    ("parameters", Query::Parameters),
    ("origin", Query::Origin),
];

impl Lowerer<'_> {
    pub(super) fn is_primitive(&self, receiver: &Node) -> bool {
        self.unit.is_prelude && matches!(receiver, Node::Const(it) if it.name == "Primitive" && it.scope.is_none())
    }

    pub(super) fn primitive(&mut self, node: &Node, name: &str, args: &[Node]) -> Value {
        if self.declaration(name, args) {
            return self.b.nil();
        }
        let target = match name {
            "call" | "call_with_self" => Some(Target::Block),
            "send" => Some(Target::Send(Style::Private)),
            "public_send" => Some(Target::Send(Style::Public)),
            _ => QUERIES.iter().find(|(known, _)| *known == name).map(|&(_, query)| Target::Query(query)),
        };
        let target = target.or(ir::reflect::Reflect::named(name).map(Target::Reflect));
        if let (Some(target), [receiver, rest @ ..]) = (target, args) {
            let hidden: &[Hidden] = if name == "call_with_self" { &[Hidden::SelfValue, Hidden::Definee] } else { &[] };
            let receiver = self.expr(receiver);
            let passed = hidden.iter().zip(rest).map(|(&hidden, node)| (hidden, self.expr(node))).collect();
            let mut args = self.arguments(rest.get(hidden.len()..).unwrap_or_default());
            args.hidden = passed;
            if matches!(target, Target::Send(_)) {
                args.hidden.push((Hidden::MatchCell, self.hidden(Hidden::MatchCell)));
                return self.emit_dispatch(target, receiver, args);
            }
            return self.emit_call(target, receiver, args);
        }
        match (name, args) {
            ("unsupported", [what, way_round @ ..]) => {
                let way_round = way_round.first().and_then(|text| self.static_text(text));
                match self.static_text(what) {
                    Some(what) => self.refuse(&what, way_round.as_deref()),
                    None => self.error(node, "the reason must be a string literal"),
                }
            }
            ("template_kinds", []) => self.hidden(Hidden::TemplateKinds),
            ("methods", [Node::Int(run)]) => {
                let run = run.value.parse().ok().and_then(|run: usize| self.unit.methods.get_mut(run));
                run.map(std::mem::take).iter().flatten().for_each(|method| self.postpone(method));
                self.b.nil()
            }
            ("program_name", []) => self.b.literal(ir::Literal::utf8(&self.loader.request.name)),
            ("platform", []) => self.b.literal(ir::Literal::utf8(&format!("{}-linux", std::env::consts::ARCH))),
            ("main?", [object]) => {
                let args = [self.expr(object), self.module_value(ir::ModuleId::MAIN)];
                self.b.primitive(Primitive::Same, &args)
            }
            ("throw", [thrown]) => {
                let thrown = self.expr(thrown);
                self.b.exit(Exit::Throw(thrown));
                self.b.nil()
            }
            ("captured", [closure, Node::Sym(variable)]) => {
                let (closure, field) = (self.expr(closure), self.name(&variable.name.to_string_lossy()));
                self.b.emit(Op::Get(field), &[closure])
            }
            ("match_cell", []) => self.hidden(Hidden::MatchCell),
            _ => self.machine_primitive(node, name, args),
        }
    }

    fn machine_primitive(&mut self, node: &Node, name: &str, args: &[Node]) -> Value {
        let inline = Primitive::named(name).map(|primitive| (Op::Primitive(primitive), primitive.signature()));
        match inline.or_else(|| ir::primitive::runtime(name).map(|signature| (Op::Runtime(signature), signature))) {
            Some((op, signature)) if signature.params.len() == args.len() => {
                let args: Vec<Value> = args.iter().map(|arg| self.expr(arg)).collect();
                self.b.emit(op, &args)
            }
            _ => self.error(node, format!("there is no primitive `{name}` with {} arguments", args.len())),
        }
    }

    /// Handles the primitives that describe the code around them.
    fn declaration(&mut self, name: &str, args: &[Node]) -> bool {
        match name {
            "cold" => self.b.func.cold = true,
            "own_stack" => self.b.func.has_own_stack = true,
            "rare" => self.b.func.rare = true,
            "appends" => self.frame.signature.appends = true,
            "optional_keywords" => self.frame.signature.optional_keywords = true,
            "match_cell_passes_on" => self.frame.passes_match = true,
            "silent" => self.program.sites[self.b.func.site].label = self.name(""),
            "container" => self.program.index.modules[self.frame.scope.innermost()].is_container = true,
            "named" => {
                let name = args.first().and_then(|name| self.static_text(name)).unwrap_or_default();
                self.program.index.modules[self.frame.scope.innermost()].name = name;
            }
            "static" => {
                let names = self.literal_names(args).unwrap_or_default();
                self.frame.signature.statics.extend(names);
            }
            "dispatches" => {
                let names = self.literal_names(args).unwrap_or_default();
                self.program.dispatched.extend(names);
            }
            _ => return false,
        }
        true
    }
}
