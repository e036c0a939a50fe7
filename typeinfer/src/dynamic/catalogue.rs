//! The index as one string, from which the prelude fills its tables on demand.
//!
//! A row starts with `ROW`, and each of its fields ends with `FIELD`. The prelude finds a built-in row by
//! searching for its first fields; it is told the offset of the user's when the declaration runs. That offset
//! also says which definition an entry of a table stands for.
//!
//! | Tag | Other fields |
//! |---|---|
//! | `c` | module, superclass or -1, then the built-in mixins |
//! | `m`, `M` (the user's) | module, name, visibility, kind, identity, original name, parameters, home module, file, line |
//! | `k`, `K` (the user's) | module, constant, visibility, `file:line` |
//! | `s` | a name that the program spells |
//! | `r` | a constant that it declares and does not spell |

use crate::callee::Callee;
use crate::engine::{Engine, Reader};
use cranelift_entity::SecondaryMap;
use ir::call::CalleeId;
use ir::index::{DefId, Definition, MethodBody};
use ir::names::{Names, is_helper};
use ir::program::{Code, Origin};
use ir::reflect::Change;
use ir::{Literal, ModuleId};
use rustc_hash::FxHashMap;
use std::fmt::{Display, Write};

const ROW: char = '\x1e';
const FIELD: char = '\x1f';

#[derive(Default)]
pub struct Catalogue {
    text: String,
    pub definitions: SecondaryMap<DefId, u32>,
    builtins: FxHashMap<(ModuleId, Box<str>), u32>,
    constants: FxHashMap<(ModuleId, Box<str>), u32>,
    callee: Option<CalleeId>,
}

impl Catalogue {
    pub fn builtin(&self, module: ModuleId, name: &str) -> Option<u32> {
        self.builtins.get(&(module, name.into())).copied()
    }

    pub fn constant(&self, module: ModuleId, name: &str) -> Option<u32> {
        self.constants.get(&(module, name.into())).copied()
    }

    fn row(&mut self, fields: &[&dyn Display]) -> u32 {
        let offset = self.text.len() as u32;
        self.text.push(ROW);
        fields.iter().for_each(|field| _ = write!(self.text, "{field}{FIELD}"));
        offset
    }
}

impl Engine {
    pub(super) fn catalogue(&mut self) -> &Catalogue {
        if self.dynamic.catalogue.is_none() {
            self.dynamic.catalogue = Some(self.write_catalogue());
            let declarations = std::mem::take(&mut self.dynamic.declarations);
            self.wake(declarations);
        }
        self.dynamic.catalogue.as_ref().expect("written above")
    }

    pub(super) fn catalogue_text(&mut self) -> CalleeId {
        self.catalogue();
        let catalogue = self.dynamic.catalogue.as_mut().expect("written above");
        *catalogue.callee.get_or_insert_with(|| {
            let bytes = std::mem::take(&mut catalogue.text).into();
            let text = ir::function::Text { bytes, encoding: abi::object::encoding::UTF_8 };
            self.callees.value(Literal::FrozenString(text.into()))
        })
    }

    /// What tells the tables of a declaration.
    pub fn note(&mut self, at: Reader, change: Change) -> CalleeId {
        let Some(catalogue) = &self.dynamic.catalogue else {
            self.dynamic.declarations.push(at);
            return self.callees.value(Literal::NIL);
        };
        let constant = |owner, name| catalogue.constant(owner, &self.program.names[name]).expect("it is declared");
        let (helper, numbers) = match change {
            Change::Method(def) => ("__note_method", vec![catalogue.definitions[def]]),
            Change::Mixin { target, module, prepended } => {
                ("__note_mixin", vec![target.as_u32(), module.as_u32(), prepended.into()])
            }
            Change::Constant(owner, name) => ("__note_constant", vec![constant(owner, name)]),
            Change::Subclass(class) => ("__note_subclass", vec![class.as_u32()]),
            Change::Opening(owner, name) => ("__note_opening", vec![constant(owner, name)]),
            Change::Autoload(owner, name) => {
                let args = vec![Literal::module(owner), Literal::symbol(name)];
                return self.callees.intern(Callee::Helper(self.program.names.intern("__note_autoload"), args));
            }
        };
        let numbers = numbers.into_iter().map(|number| Literal::integer(number.into())).collect();
        self.callees.intern(Callee::Helper(self.program.names.intern(helper), numbers))
    }

    fn write_catalogue(&self) -> Catalogue {
        let (index, names) = (&self.program.index, &self.program.names);
        let mut catalogue = Catalogue::default();
        for (id, module) in index.modules.iter().filter(|&(id, _)| !self.is_family(id)) {
            let mixins = module.mixins.iter().filter(|mixin| mixin.from_prelude);
            let mixins: String = mixins.map(|mixin| format!("{}{FIELD}", mixin.module.as_u32())).collect();
            let superclass = module.superclass.map_or(-1, |class| i64::from(class.as_u32()));
            catalogue.row(&[&'c', &id.as_u32(), &superclass, &mixins]);
            self.list_builtin_methods(&mut catalogue, id);
            self.list_constants(&mut catalogue, id);
        }
        for (def, definition) in index.definitions.iter().filter(|(_, definition)| !definition.from_prelude) {
            catalogue.definitions[def] = self.list_definition(&mut catalogue, 'M', definition, "method");
        }
        self.program.spelled.iter().for_each(|&name| _ = catalogue.row(&[&'s', &&names[name]]));
        let reserved: Vec<_> = catalogue.constants.keys().map(|(_, name)| name.clone()).collect();
        for name in reserved.into_iter().filter(|name| !self.is_spelled(name)) {
            catalogue.row(&[&'r', &name]);
        }
        catalogue
    }

    pub(super) fn is_spelled(&self, name: &str) -> bool {
        self.program.names.find(name).is_some_and(|name| self.program.spelled.contains(&name))
    }

    fn list_definition(&self, catalogue: &mut Catalogue, tag: char, definition: &Definition, kind: &str) -> u32 {
        let names = &self.program.names;
        let mut place = ("", 0);
        let (kind, identity, original, parameters, home) = match definition.body {
            MethodBody::Function { func, home, name } => {
                let code = &self.program.code[func];
                if let Origin::Line(file, line) = code.origin {
                    place = (&names[file], line);
                }
                // An alias of a built-in method is described as CRuby describes the original.
                let module = self.cruby_name(home).filter(|_| code.from_prelude && !definition.from_prelude);
                match module.and_then(|module| ir::cruby::methods(&module).find(|it| it.name == &names[name])) {
                    Some(it) => (kind, builtin_identity(home, it.identity), name, it.parameters.into(), home),
                    None => (kind, func.to_string(), name, parameter_list(code, names), home),
                }
            }
            body => {
                let kind = match body {
                    MethodBody::Inherited => "inherited",
                    MethodBody::Removed => "removed",
                    _ => "undefined",
                };
                (kind, String::new(), definition.name, String::new(), definition.owner)
            }
        };
        let (owner, name) = (definition.owner.as_u32(), &names[definition.name]);
        let visibility = format!("{:?}", definition.visibility).to_lowercase();
        let original = &names[original];
        catalogue.row(&[
            &tag,
            &owner,
            &name,
            &visibility,
            &kind,
            &identity,
            &original,
            &parameters,
            &home.as_u32(),
            &place.0,
            &place.1,
        ])
    }

    /// CRuby's methods, then those that the prelude has here and CRuby elsewhere, which no list shows.
    fn list_builtin_methods(&self, catalogue: &mut Catalogue, module: ModuleId) {
        let (index, owner) = (&self.program.index, module.as_u32());
        for method in self.cruby_name(module).iter().flat_map(|name| ir::cruby::methods(name)) {
            let ir::cruby::Method { name, visibility, identity, original, parameters } = method;
            let identity = builtin_identity(module, identity);
            let row = catalogue.row(&[
                &'m',
                &owner,
                &name,
                &visibility,
                &"method",
                &identity,
                &original,
                &parameters,
                &owner,
            ]);
            catalogue.builtins.insert((module, name.into()), row);
        }
        for (&name, slot) in &index[module].methods {
            let name = &self.program.names[name];
            let builtin = slot.all.iter().rev().map(|&def| &index.definitions[def]).find(|it| it.from_prelude);
            if let Some(definition) = builtin.filter(|_| !is_helper(name) && catalogue.builtin(module, name).is_none())
            {
                let row = self.list_definition(catalogue, 'm', definition, "unlisted");
                catalogue.builtins.insert((module, name.into()), row);
            }
        }
    }

    fn list_constants(&self, catalogue: &mut Catalogue, id: ModuleId) {
        let (module, names) = (&self.program.index[id], &self.program.names);
        let own = module.constants.iter().map(|(&name, constant)| (&names[name], Some(constant)));
        let lacking = ir::cruby::constants(&module.name).filter(|_| module.from_prelude).map(|name| (name, None));
        for (name, constant) in own.chain(lacking).filter(|_| id != ModuleId::INTERNAL) {
            if catalogue.constant(id, name).is_none() {
                let tag = if constant.is_none_or(|it| it.from_prelude) { 'k' } else { 'K' };
                let visibility = if constant.is_some_and(|it| it.private) { "private" } else { "public" };
                let place = constant.and_then(|it| it.place).map_or("", |place| &names[place]);
                let row = catalogue.row(&[&tag, &id.as_u32(), &name, &visibility, &place]);
                catalogue.constants.insert((id, name.into()), row);
            }
        }
    }
}

fn builtin_identity(module: ModuleId, first_name: &str) -> String {
    format!("{}.{first_name}", module.as_u32())
}

/// As `kind:name` between spaces.
fn parameter_list(code: &Code, names: &Names) -> String {
    let pairs = crate::signatures::parameter_pairs(code, names).into_iter();
    let list: Vec<_> =
        pairs.map(|(kind, name)| if name.is_empty() { kind.into() } else { format!("{kind}:{name}") }).collect();
    if code.from_prelude { "rest".into() } else { list.join(" ") }
}
