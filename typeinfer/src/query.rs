//! Reflection that the index can answer, and calls whose method name is a value.

use crate::callee::{Callee, Missing};
use crate::dynamic::Request;
use crate::engine::{Engine, Reader};
use crate::heap::{Kind, Slot};
use crate::lookup::{Found, Search};
use crate::signatures::{self, arity};
use indexmap::IndexSet;
use ir::call::{CalleeId, Query, Style};
use ir::function::Text;
use ir::index::{ModuleKind, Role};
use ir::program::CodeKind;
use ir::{Literal, Member, ModuleId, Name};

impl Engine {
    /// `name` is the first argument, if that is a literal Symbol.
    pub fn query(&mut self, at: Reader, query: Query, receiver: Member, name: Option<Name>) -> CalleeId {
        if query == Query::ClassOf && self.may_be_adopted(at, receiver) {
            return self.forward("__adopted_class");
        }
        let class = self.class_of(receiver);
        let index = &self.program.index;
        let module = self.module_of(receiver).unwrap_or(class);
        let code = match receiver {
            Member::Object(node) => match self.heap[node].kind {
                Kind::Closure(func) => Some(&self.program.code[func]),
                _ => None,
            },
            _ => None,
        };
        let literal = match query {
            Query::Responds => return self.responds(at, class, name, Style::Public),
            Query::RespondsPrivately => return self.responds(at, class, name, Style::Private),
            Query::Overrides => Literal::bool(name.is_none_or(|name| {
                self.watch_name(at, name);
                self.user_defines(class, name)
            })),
            Query::FieldNames | Query::FieldValues => return self.field_list(at, receiver, query == Query::FieldNames),
            Query::Ancestors => {
                if !self.has_declared_ancestors(at, module) {
                    return self.forward("__ancestors_at_run_time");
                }
                let list = self
                    .ancestors(module)
                    .iter()
                    .map(|each| (Literal::module(each.module), each.guards.to_vec()))
                    .collect();
                return self.callees.intern(Callee::List(list));
            }
            Query::ClassOf if index[class].role == Role::Family => return self.prelude_field("made_class"),
            Query::ClassOf => index
                .lineage(class)
                .find(|&class| index[class].kind == ModuleKind::Class)
                .map_or(Literal::NIL, Literal::module),
            Query::ModuleName if index[module].name.is_empty() => return self.prelude_field("maybe_name"),
            Query::ModuleName => {
                let (name, encodings) =
                    (&index[module].name, [abi::object::encoding::UTF_8, abi::object::encoding::US_ASCII]);
                let text = Text { bytes: name.clone().into(), encoding: encodings[usize::from(name.is_ascii())] };
                let guard = index[module].name_guard;
                let [named, unnamed] =
                    [Literal::FrozenString(text.into()), Literal::NIL].map(|it| self.callees.value(it));
                return self.callees.when_all(guard.as_slice(), named, unnamed);
            }
            Query::Superclass if self.is_family(module) => return self.prelude_field("superclass"),
            Query::Superclass => index[module].superclass.map_or(Literal::NIL, Literal::module),
            Query::BuiltinClass => index
                .lineage(module)
                .find(|&class| index[class].from_prelude && index[class].role == Role::Declared)
                .map_or(Literal::NIL, Literal::module),
            Query::IsLambda => Literal::bool(code.is_some_and(|code| code.kind != CodeKind::Block)),
            Query::Arity => {
                code.map_or(Literal::NIL, |code| Literal::integer(arity(&code.signature, code.kind != CodeKind::Block)))
            }
            Query::Parameters | Query::Origin if let Some(code) = code => {
                let list = match query {
                    Query::Origin => signatures::origin(code, &self.program.names),
                    _ => signatures::parameters(code, &mut self.program.names),
                };
                return self.callees.intern(list);
            }
            Query::Parameters | Query::Origin => Literal::NIL,
            Query::SuperExists => Literal::bool(false),
        };
        self.callees.value(literal)
    }

    fn may_be_adopted(&mut self, at: Reader, member: Member) -> bool {
        let class = self.class_of(member);
        let field = match class {
            ModuleId::ARRAY => "%@maybe_array_class",
            ModuleId::PROC => "%@maybe_proc_class",
            _ => return false,
        };
        let (annex, field) = (self.annex(), self.program.names.intern(field));
        self.mention_field(annex, field);
        self.heap.read(annex, Slot::Named(field), at) != ir::Type::EMPTY
    }

    fn field_list(&mut self, at: Reader, receiver: Member, names: bool) -> CalleeId {
        let (node, is_annexed) = (self.field_node(receiver), self.is_annexed(receiver));
        let node = if is_annexed { Some(self.annex()) } else { node };
        let order = Slot::Named(self.program.names.intern("%@maybe_order"));
        if let Some(node) = node {
            self.rank_fields(node);
        }
        let is_listed = node.map(|node| self.heap.watch(node, at)).is_some_and(|node| {
            node.slot(order) != ir::Type::EMPTY
                || !node.ranked.is_empty()
                || is_annexed && node.fields().next().is_some()
        });
        if is_listed {
            return self.forward(if names { "__listed_field_names" } else { "__listed_field_values" });
        }
        self.declared_fields(at, receiver, names)
    }

    /// Has the objects of a class record the order in which they get the variables that may be unset.
    fn rank_fields(&mut self, id: ir::HeapId) {
        let node = &self.heap[id];
        let is_late = |&field: &Name| self.program.names[field].starts_with('@') && node.may_be_unset(field);
        let late: Vec<Name> = node.fields().map(|(field, _)| field).filter(is_late).collect();
        if late.len() > 1 && node.context.is_none() {
            self.reshape(id, |node| {
                let new: Vec<Name> = late.into_iter().filter(|field| !node.ranked.contains(field)).collect();
                node.ranked.extend(&new);
                !new.is_empty()
            });
        }
    }

    pub fn declared_fields(&mut self, at: Reader, receiver: Member, names: bool) -> CalleeId {
        let Some(node) = self.field_node(receiver) else { return self.callees.intern(Callee::List(Vec::new())) };
        let node = self.heap.watch(node, at);
        let visible = node.fields().filter(|&(name, _)| self.program.names[name].starts_with('@'));
        let fields = visible.map(|(name, _)| (name, node.may_be_unset(name))).collect();
        self.callees.intern(Callee::Fields { fields, names })
    }

    fn responds(&mut self, at: Reader, class: ModuleId, name: Option<Name>, style: Style) -> CalleeId {
        let Some(name) = name else { return self.computed_name(at, class, style, true) };
        self.watch_name(at, name);
        self.exists(Search { class, name, after: None, style, has_caller: false })
    }

    pub fn send(&mut self, at: Reader, class: ModuleId, name: Option<Name>, style: Style) -> CalleeId {
        let Some(name) = name else { return self.computed_name(at, class, style, false) };
        self.watch_name(at, name);
        self.sent(Search { class, name, after: None, style, has_caller: false })
    }

    fn sent(&mut self, search: Search) -> CalleeId {
        let callee = self.resolve(search);
        self.callees.intern(Callee::WithoutName(callee))
    }

    fn computed_name(&mut self, at: Reader, class: ModuleId, style: Style, only_test: bool) -> CalleeId {
        self.watch_dynamic(at);
        if let Some(&known) = self.dynamic.switches.get(&(class, style, only_test)) {
            return known;
        }
        let request = Request { class, name: None, style, is_super: false };
        let callee = match (self.is_dynamic(class, None), only_test) {
            (true, true) => self.dynamic_test(request),
            (true, false) => self.dynamic_call(request),
            (false, true) => self.test_switch(class, style),
            (false, false) => self.send_switch(class, style),
        };
        self.dynamic.switches.insert((class, style, only_test), callee);
        callee
    }

    fn test_switch(&mut self, class: ModuleId, style: Style) -> CalleeId {
        let search = |name| Search { class, name, after: None, style, has_caller: false };
        let cases = self.user_method_names(class).into_iter().map(|name| (name, self.exists(search(name)))).collect();
        let [builtin, otherwise] = [true, false].map(|found| self.callees.value(Literal::bool(found)));
        let builtins = self.builtin_names(class, style);
        self.callees.intern(Callee::Switch { cases, builtins, builtin, otherwise })
    }

    /// A computed name can reach the user's methods, and those of the prelude that the program spells.
    fn send_switch(&mut self, class: ModuleId, style: Style) -> CalleeId {
        let search = |name| Search { class, name, after: None, style, has_caller: false };
        let mut names = self.user_method_names(class);
        let (ancestors, index) = (self.ancestors(class), &self.program.index);
        let is_defined = |name: &Name| ancestors.iter().any(|each| index[each.module].methods.contains_key(name));
        for name in self.program.spelled.iter().copied().filter(is_defined).collect::<Vec<_>>() {
            if matches!(self.find(search(name)), Found::Definition(..)) {
                names.insert(name);
            }
        }
        let cases = names.into_iter().map(|name| (name, self.sent(search(name)))).collect();
        let builtin = self.callees.intern(Callee::Helper(self.program.names.intern("__unspelled_method"), Vec::new()));
        let (builtins, otherwise) =
            (self.builtin_names(class, Style::Private), self.missing(class, None, Missing::Method));
        self.callees.intern(Callee::Switch { cases, builtins, builtin, otherwise })
    }

    fn user_method_names(&mut self, class: ModuleId) -> IndexSet<Name> {
        let ancestors = self.ancestors(class);
        let index = &self.program.index;
        let slots = ancestors.iter().flat_map(|ancestor| &index[ancestor.module].methods);
        slots.filter(|(_, slot)| index.users_definitions(slot).next().is_some()).map(|(&name, _)| name).collect()
    }

    /// CRuby's methods for the class, each between spaces.
    fn builtin_names(&mut self, class: ModuleId, style: Style) -> String {
        let mut list = String::from(" ");
        for module in self.ancestors(class).iter().filter_map(|ancestor| self.cruby_name(ancestor.module)) {
            let visible = ir::cruby::methods(&module).filter(|it| it.visibility == "public" || style != Style::Public);
            visible.for_each(|method| list.extend([method.name, " "]));
        }
        list
    }
}
