//! Answers each [`Reflect`] for one member of its receiver.

use super::{Candidate, Request, Set, Sort};
use crate::callee::Callee;
use crate::engine::{Engine, Reader};
use crate::heap::{Kind, Slot};
use crate::lookup::{Found, Search};
use ir::call::{CalleeId, Style};
use ir::index::{ModuleKind, Role};
use ir::reflect::Reflect;
use ir::{Literal, Member, ModuleId, Name, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FieldAccess {
    Get,
    Has,
    Set,
    Remove,
}

impl Engine {
    pub fn reflect(&mut self, at: Reader, reflect: Reflect, receiver: Member, args: &[Type]) -> CalleeId {
        let class = self.class_of(receiver);
        let module = self.module_of(receiver).unwrap_or(class);
        let name = |engine: &Engine, position: usize| engine.symbol(args.get(position));
        let index = &self.program.index;
        let literal = match reflect {
            Reflect::Family => Literal::module(module),
            Reflect::ClassFamily => Literal::module(class),
            Reflect::Number if self.is_family(module) => Literal::NIL,
            Reflect::Number => Literal::integer(module.as_u32().into()),
            Reflect::Attached => match (index[module].kind, index[module].role) {
                (_, Role::Singletons) => return self.prelude_field("attached"),
                (ModuleKind::SingletonOf(object), _) => Literal::module(object),
                _ => Literal::NIL,
            },
            Reflect::DeclaredSingleton => match receiver {
                Member::Module(declared) => index[declared].singleton.map_or(Literal::NIL, Literal::module),
                _ => Literal::NIL,
            },
            Reflect::Catalogue => return self.catalogue_text(),
            Reflect::NewClass | Reflect::NewModule | Reflect::NewSingleton => {
                return self.new_module(at, reflect, if reflect == Reflect::NewSingleton { class } else { module });
            }
            Reflect::Ancestor | Reflect::Subclass => return self.relative(at, module, reflect == Reflect::Ancestor),
            Reflect::ConstantValue => {
                self.watch_dynamic(at);
                return self.constant_reader_from(&self.modules_in(args[0]), name(self, 1));
            }
            Reflect::Invoke => {
                self.watch_dynamic(at);
                let request = Request { class, name: name(self, 2), style: Style::Private, is_super: true };
                let run = self.entry_runner(request, &self.modules_in(args[1]));
                return self.callees.intern(Callee::Invoke(run));
            }
            Reflect::IsFixed => Literal::bool(name(self, 0).is_some_and(|name| self.is_fixed(at, class, name))),
            Reflect::IsInstance => {
                match self.over(args[0], |engine, module| engine.is_instance(at, receiver, module)) {
                    Type::BOOL => return self.forward("__instance_at_run_time?"),
                    answer => Literal::bool(answer == Type::TRUE),
                }
            }
            Reflect::MayBecome => {
                let singletons = self.singleton_family(class);
                self.modules_in(args[0]).into_iter().for_each(|subclass| self.add_edge(singletons, subclass, true));
                Literal::NIL
            }
            Reflect::GetField => return self.field_access(at, receiver, FieldAccess::Get, name(self, 0)),
            Reflect::HasField => return self.field_access(at, receiver, FieldAccess::Has, name(self, 0)),
            Reflect::SetField => return self.field_access(at, receiver, FieldAccess::Set, name(self, 0)),
            Reflect::RemoveField => return self.field_access(at, receiver, FieldAccess::Remove, name(self, 0)),
            Reflect::DeclaredFields => return self.declared_fields(at, receiver, true),
            Reflect::RankedFields | Reflect::FieldRank => {
                let node = self.field_node(receiver);
                let ranked = node.map_or(Vec::new(), |node| self.heap.watch(node, at).ranked.clone());
                if reflect == Reflect::RankedFields {
                    let list = ranked.into_iter().map(|field| (Literal::symbol(field), Vec::new())).collect();
                    return self.callees.intern(Callee::List(list));
                }
                let rank = ranked.into_iter().position(|field| Some(field) == name(self, 0));
                rank.map_or(Literal::NIL, |rank| Literal::integer(rank as i64))
            }
            Reflect::Affixed => {
                let parts = [args[0], self.types.of(receiver), args[1]].map(|part| self.symbol(Some(&part)));
                let text: Option<String> = parts.into_iter().map(|part| Some(&self.program.names[part?])).collect();
                text.map_or(Literal::NIL, |text| Literal::symbol(self.program.names.intern(&text)))
            }
            _ => {
                self.declare(reflect, module, args);
                Literal::NIL
            }
        };
        self.callees.value(literal)
    }

    fn declare(&mut self, reflect: Reflect, module: ModuleId, args: &[Type]) {
        let name = self.symbol(args.first());
        let sorts = |ty: Type| self.types[ty].iter().map(|&member| self.sort(member)).collect::<Vec<_>>();
        let candidates: Vec<Candidate> = match reflect {
            Reflect::MayDefine => sorts(args[1]).into_iter().map(Candidate::Body).collect(),
            Reflect::MayCopy => {
                let original = self.symbol(args.get(2));
                self.modules_in(args[1]).into_iter().map(|source| Candidate::Copy(source, original)).collect()
            }
            Reflect::MayChange => vec![Candidate::Changed],
            Reflect::MayRemove => vec![Candidate::Removed],
            Reflect::MayMix => {
                return self.modules_in(args[0]).into_iter().for_each(|mixin| self.add_edge(module, mixin, true));
            }
            Reflect::MayAssign => {
                return sorts(args[1]).into_iter().for_each(|sort| self.add_constant(module, name, Some(sort)));
            }
            _ => return self.add_constant(module, name, None),
        };
        candidates.into_iter().for_each(|candidate| self.add_method(module, name, candidate));
    }

    fn modules_in(&self, ty: Type) -> Vec<ModuleId> {
        self.types[ty].iter().filter_map(|&member| self.module_of(member)).collect()
    }

    pub fn forward(&mut self, helper: &str) -> CalleeId {
        self.callees.intern(Callee::Forward(self.program.names.intern(helper)))
    }

    /// What reads one of the prelude's instance variables.
    pub fn prelude_field(&mut self, name: &str) -> CalleeId {
        let field = self.program.names.intern(&format!("{}@{name}", ir::names::HIDDEN));
        self.callees.intern(Callee::Field(FieldAccess::Get, field))
    }

    fn new_module(&mut self, at: Reader, reflect: Reflect, parent: ModuleId) -> CalleeId {
        let family = match reflect {
            Reflect::NewSingleton => self.singleton_family(parent),
            Reflect::NewModule if self.is_family(parent) => {
                return self.callees.intern(Callee::Lacking("an instance of a computed subclass of Module".into()));
            }
            Reflect::NewModule => self.family_at(at, parent, ModuleKind::Module),
            _ => self.family_at(at, parent, ModuleKind::Class),
        };
        self.callees.value(Literal::module(self.program.index.singleton(family)))
    }

    /// What gives the module that has a behaviour.
    fn relative(&mut self, at: Reader, module: ModuleId, upwards: bool) -> CalleeId {
        self.watch_dynamic(at);
        let modules: Set<ModuleId> = if upwards {
            self.reachable(module, true).all.clone()
        } else {
            let index = &self.program.index;
            let base = if self.is_family(module) { index[module].superclass } else { Some(module) };
            let classes = index.modules.iter().filter(|(_, it)| it.kind == ModuleKind::Class && it.superclass == base);
            classes.filter(|(_, class)| class.role != Role::Singletons).map(|(id, _)| id).collect()
        };
        let (families, declared): (Vec<_>, Vec<_>) = modules.into_iter().partition(|&each| self.is_family(each));
        let index = &self.program.index;
        let sorts: Vec<_> = families.into_iter().map(|it| Sort::Heap(Kind::Object(index.singleton(it)))).collect();
        let made = (!sorts.is_empty()).then(|| self.callees.intern(Callee::Only(sorts)));
        self.callees.intern(Callee::Module { declared, made })
    }

    fn is_fixed(&mut self, at: Reader, class: ModuleId, name: Name) -> bool {
        self.watch_name(at, name);
        let found = self.find(Search { class, name, after: None, style: Style::Private, has_caller: false });
        !matches!(found, Found::If(..)) && !self.is_dynamic(class, Some(name))
    }

    /// A computed name is a switch over the fields that any code mentions. The prelude keeps the others.
    fn field_access(&mut self, at: Reader, receiver: Member, access: FieldAccess, name: Option<Name>) -> CalleeId {
        let case = |engine: &mut Engine, name| {
            let field = engine.callees.intern(Callee::Field(access, name));
            engine.callees.intern(Callee::WithoutName(field))
        };
        if let Some(name) = name {
            return case(self, name);
        }
        let mut fields = Vec::new();
        if let Some(node) = self.field_node(receiver) {
            let slots = self.heap.watch(node, at).slots.keys();
            fields.extend(slots.filter_map(|slot| if let Slot::Named(name) = *slot { Some(name) } else { None }));
        }
        fields.retain(|&field| self.program.names[field].starts_with('@'));
        let cases = fields.into_iter().map(|field| (field, case(self, field))).collect();
        let otherwise = self.forward(match access {
            FieldAccess::Get => "__loose_field",
            FieldAccess::Has => "__loose_field?",
            FieldAccess::Set => "__set_loose_field",
            FieldAccess::Remove => "__remove_loose_field",
        });
        self.callees.intern(Callee::Switch { cases, builtins: String::new(), builtin: otherwise, otherwise })
    }
}
