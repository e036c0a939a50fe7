//! Expands Forwardable's macros, when their arguments are literal, into the `def`s that CRuby would evaluate.
//! `prelude/lib/forwardable.rb` takes the other calls.

use super::Lowerer;
use super::parse::{self, Offsets};
use super::requires::Unit;
use ir::index::Visibility;
use ir::source::SourceFile;
use ir::{ModuleId, Value};
use lib_ruby_parser::{Node, nodes};

/// A name in an accessor that is one of the receiver's methods, though it would parse as something else.
const KEYWORD_METHODS: &[&str] = &["class", "then"];

struct Delegator {
    /// Ruby's text for the target.
    accessor: String,
    method: String,
    alias: String,
}

enum Form {
    One,
    List,
    Table,
}

/// Whether a call of this name may be one of Forwardable's, which define methods.
pub(super) fn is_delegation(method: &str) -> bool {
    form(method).is_some()
}

fn form(method: &str) -> Option<Form> {
    match method {
        "def_delegator" | "def_instance_delegator" | "def_single_delegator" => Some(Form::One),
        "def_delegators" | "def_instance_delegators" | "def_single_delegators" => Some(Form::List),
        "delegate" | "instance_delegate" | "single_delegate" => Some(Form::Table),
        _ => None,
    }
}

impl Lowerer<'_> {
    pub(super) fn delegation_macro(&mut self, module: ModuleId, send: &nodes::Send) -> Option<Value> {
        let form = form(&send.method_name).filter(|_| self.frame.scope.definee == Some(module))?;
        let receiver = match self.delegating_library(module, &send.method_name)?.as_str() {
            "Forwardable" => "",
            "SingleForwardable" => "self.",
            _ => return None,
        };
        let delegators = self.delegators(&form, &send.args)?;
        let place = format!("{}:{}", self.sources[self.unit.file].name, self.line_of(&send.expression_l));
        let owner = self.program.index.display_name(module);
        let text: String = delegators.iter().map(|each| each.definition(receiver, &owner, &place)).collect();
        self.define_publicly(text)?;
        Some(match (form, &send.args[..]) {
            (Form::One, _) => self.symbol_value(&delegators[0].alias),
            (Form::Table, [table]) => self.literal_table(table),
            _ => {
                let names: Vec<Value> = send.args[1..].iter().map(|name| self.expr(name)).collect();
                self.b.emit(ir::Op::Tuple, &names)
            }
        })
    }

    /// The name of the prelude's module from which the call would take its method.
    fn delegating_library(&self, module: ModuleId, method: &str) -> Option<String> {
        let (index, name) = (&self.program.index, self.program.names.find(method)?);
        let singleton = index.singleton(module);
        let found = index.latest_definition(singleton, name)?;
        let mut owners = index.ancestors(singleton).into_iter().map(|each| each.module);
        let owner = owners.find(|&owner| index[owner].methods.contains_key(&name))?;
        index.definitions[found].from_prelude.then(|| index.display_name(owner))
    }

    fn delegators(&mut self, form: &Form, args: &[Node]) -> Option<Vec<Delegator>> {
        let delegator = |accessor: &String, method: &String, alias: &String| Delegator {
            accessor: accessor.clone(),
            method: method.clone(),
            alias: alias.clone(),
        };
        let mut delegators = Vec::new();
        match (form, args) {
            (Form::One, _) => match &self.literal_words(args)?[..] {
                [accessor, method] => delegators.push(delegator(accessor, method, method)),
                [accessor, method, alias] => delegators.push(delegator(accessor, method, alias)),
                _ => return None,
            },
            (Form::List, _) => {
                let words = self.literal_words(args)?;
                let (accessor, methods) = words.split_first()?;
                let methods = methods.iter().filter(|method| !["__send__", "__id__"].contains(&method.as_str()));
                delegators.extend(methods.map(|method| delegator(accessor, method, method)));
            }
            (Form::Table, [Node::Kwargs(nodes::Kwargs { pairs, .. }) | Node::Hash(nodes::Hash { pairs, .. })]) => {
                for pair in pairs {
                    let Node::Pair(nodes::Pair { key, value, .. }) = pair else { return None };
                    let methods =
                        if let Node::Array(list) = &**key { &list.elements } else { std::slice::from_ref(&**key) };
                    let accessor = self.literal_words(std::slice::from_ref(value))?.pop()?;
                    delegators
                        .extend(self.literal_words(methods)?.iter().map(|method| delegator(&accessor, method, method)));
                }
            }
            _ => return None,
        }
        Some(delegators)
    }

    fn literal_words(&mut self, nodes: &[Node]) -> Option<Vec<String>> {
        Some(self.literal_names(nodes)?.into_iter().map(|name| self.program.names[name].into()).collect())
    }

    fn literal_table(&mut self, table: &Node) -> Value {
        let Node::Kwargs(nodes::Kwargs { pairs, expression_l }) = table.clone() else { return self.expr(table) };
        self.expr(&Node::Hash(nodes::Hash { pairs, begin_l: None, end_l: None, expression_l }))
    }

    /// Lowers `def`s as if they stood here, unless they do not parse.
    fn define_publicly(&mut self, text: String) -> Option<()> {
        let mut parsed = parse::parse(text.as_bytes(), Offsets::default(), &Default::default());
        parsed.errors.is_empty().then_some(())?;
        let file = self.sources.push(SourceFile::new("forwardable.rb".into(), text.into(), false));
        let (unit, scope) = (self.enter_unit(Unit { file, ..Unit::default() }, &mut parsed), self.frame.scope.clone());
        (self.frame.scope.visibility, self.frame.scope.module_function) = (Visibility::Public, false);
        self.body(parsed.tree.as_deref());
        (self.unit, self.frame.scope) = (unit, scope);
        Some(())
    }
}

impl Delegator {
    fn definition(&self, receiver: &str, owner: &str, place: &str) -> String {
        let Delegator { accessor, method, alias } = self;
        let target =
            if KEYWORD_METHODS.contains(&accessor.as_str()) { format!("self.{accessor}") } else { accessor.clone() };
        let send = format!("_.__send__(:{method}, ...)");
        let stem = method.strip_suffix(['?', '!']).unwrap_or(method);
        let call = if stem.chars().all(|char| char == '_' || char.is_ascii_alphanumeric()) {
            let warning = format!("{owner}#{alias} at {place} forwarding to private method ").replace('\\', "\\\\");
            let warning = format!("'{}' \"#{{_.class}}\" '#{method}'", warning.replace('\'', "\\'"));
            format!(
                "if defined?(_.{method}) then _.{method}(...) else ::Kernel.warn({warning}, uplevel: 1); {send} end"
            )
        } else {
            send
        };
        format!("def {receiver}{alias}(...); _ = ({target}); {call}; end\n")
    }
}
