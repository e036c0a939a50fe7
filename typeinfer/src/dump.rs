//! Lists the types inferred for the user's code, in the style of RBS.

use crate::engine::{Engine, InstanceId};
use crate::heap::{Kind, Slot};
use indexmap::{IndexMap, IndexSet};
use ir::call::FIRST_HIDDEN;
use ir::index::{MethodBody, ModuleKind};
use ir::names::HIDDEN;
use ir::program::CodeKind;
use ir::{FuncId, HeapId, Member, ModuleId, Name, Type};
use rustc_hash::FxHashMap;

/// The prelude's fields that hold what a container's type parameters stand for.
const TYPE_PARAMETERS: &[(ModuleId, &[&str])] =
    &[(ModuleId::HASH, &["%@keys", "%@values"]), (ModuleId::RANGE, &["%@begin"])];

pub fn types(engine: &Engine) -> String {
    let mut dump = Dump { engine, instances: FxHashMap::default(), lines: Vec::new() };
    for id in engine.live_instances() {
        engine
            .body(id)
            .code
            .filter(|_| engine.body(id).is_users)
            .into_iter()
            .for_each(|code| dump.instances.entry(code).or_default().push(id));
    }
    let index = &engine.program.index;
    for (id, module) in index
        .modules
        .iter()
        .filter(|(id, _)| index.attached(*id) == *id && !matches!(*id, ModuleId::OBJECT | ModuleId::MAIN))
    {
        let members = dump.module(id, true);
        if !members.is_empty() {
            dump.lines.push(format!(
                "{} {}",
                if module.kind == ModuleKind::Class { "class" } else { "module" },
                index.display_name(id)
            ));
            dump.lines.extend(members.into_iter().map(|line| format!("  {line}")).chain(["end".into(), String::new()]));
        }
    }
    let top_level = [dump.module(ModuleId::OBJECT, false), dump.module(ModuleId::MAIN, false)].concat();
    dump.lines.extend(top_level);
    for (id, global) in
        engine.program.globals.iter().filter(|(_, global)| global.name.starts_with('$') || global.name.contains("@@"))
    {
        if engine.globals[id].ty != Type::EMPTY {
            dump.lines.push(format!("{}: {}", global.name, dump.ty(&[engine.globals[id].ty])));
        }
    }
    let bodies = engine
        .program
        .code
        .iter()
        .filter(|(_, code)| code.kind == CodeKind::Body)
        .filter_map(|(id, _)| dump.instances.get(&id));
    let locals: Vec<String> = bodies.flat_map(|instances| dump.locals(instances, 0)).collect();
    dump.lines.into_iter().chain(locals).map(|line| line + "\n").collect()
}

struct Dump<'a> {
    engine: &'a Engine,
    instances: FxHashMap<FuncId, Vec<InstanceId>>,
    lines: Vec<String>,
}

impl Dump<'_> {
    fn module(&self, id: ModuleId, has_instances: bool) -> Vec<String> {
        let (engine, index, names) = (self.engine, &self.engine.program.index, &self.engine.program.names);
        let mut lines = Vec::new();
        for (&name, constant) in
            index[id].constants.iter().filter(|(_, constant)| !constant.from_prelude && constant.module.is_none())
        {
            lines.push(format!("{}: {}", &names[name], self.ty(&[engine.globals[constant.global].ty])));
        }
        for (kind, prefix) in [(Kind::Statics(id), if has_instances { "self." } else { "" }), (Kind::Object(id), "")] {
            let mut fields: IndexMap<Name, Vec<Type>> = IndexMap::new();
            for node in engine.heap.representatives().map(|node| &engine.heap[node]).filter(|node| node.kind == kind) {
                for (field, ty) in node.fields().filter(|&(field, _)| {
                    !names[field].starts_with("%@") && names[field].starts_with('@') | !index[id].from_prelude
                }) {
                    fields
                        .entry(field)
                        .or_default()
                        .extend([ty].into_iter().chain(node.may_be_unset(field).then_some(Type::NIL)));
                }
            }
            lines.extend(
                fields.iter().map(|(&field, types)| {
                    format!("{prefix}{}: {}", names[field].replace(HIDDEN, "@"), self.ty(types))
                }),
            );
        }
        for (owner, prefix) in [(index.singleton(id), "self."), (id, "")] {
            for definition in
                index.definitions.values().filter(|definition| definition.owner == owner && !definition.from_prelude)
            {
                let MethodBody::Function { func, name, .. } = definition.body else { continue };
                let instances = self.instances.get(&func).filter(|_| name == definition.name);
                let described = instances
                    .into_iter()
                    .flatten()
                    .filter_map(|&instance| self.method(&format!("{prefix}{}", &names[name]), func, instance));
                for method in described.collect::<IndexSet<_>>() {
                    if !lines.windows(method.len()).any(|earlier| earlier == method) {
                        lines.extend(method);
                    }
                }
            }
        }
        lines
    }

    /// The signature of an instance, then its locals; `None` if its arguments do not bind.
    fn method(&self, name: &str, func: FuncId, id: InstanceId) -> Option<Vec<String>> {
        let (code, instance, names) =
            (&self.engine.program.code[func], &self.engine.instances[id], &self.engine.program.names);
        let mut formals = code.func.params().iter().map(|&param| instance.types[param]);
        let takes_block = formals.nth(ir::call::BLOCK).filter(|&block| block != Type::EMPTY)? != Type::NIL;
        let mut formals = formals.skip(FIRST_HIDDEN - 2 + code.signature.hidden.len());
        let mut next = || formals.next().unwrap_or_default();
        let signature = &code.signature;
        let mut params: Vec<String> = signature.required.iter().map(|_| self.ty(&[next()])).collect();
        let optional = |params: &mut Vec<String>, prefix: String, next: &mut dyn FnMut() -> Type| {
            let (ty, given) = (next(), next());
            params.extend((given != Type::FALSE).then(|| format!("{prefix}{}", self.ty(&[ty]))));
        };
        signature.optional.iter().for_each(|_| optional(&mut params, "?".into(), &mut next));
        params.extend(signature.rest.map(|_| format!("*{}", self.ty(&self.elements(next())))));
        params.extend(signature.post.iter().map(|_| self.ty(&[next()])));
        for keyword in &signature.keywords {
            optional(
                &mut params,
                format!("{}{}: ", if keyword.required { "" } else { "?" }, &names[keyword.name]),
                &mut next,
            );
        }
        params.extend(signature.keyword_rest.map(|_| format!("**{}", self.ty(&[next()]))));
        params.extend(signature.forwards.then(|| "...".into()));
        let block = if takes_block { " { ... }" } else { "" };
        let result = if name == "initialize" { "void".into() } else { self.ty(&[instance.result.ty]) };
        let header = format!("def {name}: ({}){block} -> {result}", params.join(", "));
        let locals = self.locals(&[id], signature.fewest() + signature.optional.len());
        Some(std::iter::once(header).chain(locals.into_iter().map(|line| format!("  {line}"))).collect())
    }

    /// The variables that these instances and their blocks assign. A parameter is listed only if it is assigned again.
    fn locals(&self, roots: &[InstanceId], parameter_count: usize) -> Vec<String> {
        let engine = self.engine;
        let mut variables: IndexMap<Name, Vec<Type>> = IndexMap::new();
        let mut pending: IndexSet<InstanceId> = roots.iter().copied().collect();
        let mut next = 0;
        while let Some(&id) = pending.get_index(next) {
            let (instance, code) = (
                &engine.instances[id],
                &engine.program.code[engine.body(id).code.expect("the user's code has source")],
            );
            let is_parameter = |value| next < roots.len() && parameter_count > 0 && code.func.params().contains(&value);
            for assignment in code
                .assignments
                .iter()
                .filter(|assignment| instance.types[assignment.value] != Type::EMPTY && !is_parameter(assignment.value))
            {
                variables.entry(assignment.name).or_default().push(instance.types[assignment.value]);
            }
            for inst in engine.live_blocks(id).flat_map(|block| block.insts) {
                let ir::Op::Closure(block) = inst.op else { continue };
                let closure = |ty: Type| engine.types.heap_ids(ty).next().map(|node| engine.heap.find(node));
                let runs_it = |&&callee: &&InstanceId| {
                    closure(engine.instances[callee].types[engine.body(callee).func.params()[0]])
                        == closure(instance.types[inst.result])
                };
                pending.extend(self.instances.get(&block).into_iter().flatten().filter(runs_it));
            }
            next += 1;
        }
        variables.iter().map(|(&name, types)| format!("{}: {}", &engine.program.names[name], self.ty(types))).collect()
    }

    fn elements(&self, arrays: Type) -> Vec<Type> {
        self.engine.types.heap_ids(arrays).map(|node| self.engine.heap[node].slot(Slot::Element)).collect()
    }

    fn ty(&self, types: &[Type]) -> String {
        self.union(types, &mut Vec::new())
    }

    /// `open` holds the nodes being described, so that a recursive type ends.
    fn union(&self, types: &[Type], open: &mut Vec<HeapId>) -> String {
        let mut members: Vec<Member> =
            types.iter().flat_map(|&ty| self.engine.types[ty].iter().map(|member| member.widened())).collect();
        members.sort_unstable();
        let mut parts: IndexSet<String> = members.iter().map(|&member| self.member(member, open)).collect();
        if parts.contains("true") && parts.shift_remove("false") {
            parts = parts.into_iter().map(|part| if part == "true" { "bool".into() } else { part }).collect();
        }
        match Vec::from_iter(parts).as_slice() {
            [] => "bot".into(),
            [only, nil] if nil == "nil" => format!("{only}?"),
            parts => parts.join(" | "),
        }
    }

    fn member(&self, member: Member, open: &mut Vec<HeapId>) -> String {
        let (engine, index) = (self.engine, &self.engine.program.index);
        let class = engine.class_of(member);
        let name = index.display_name(class);
        match member {
            Member::Nil | Member::True | Member::False => format!("{member:?}").to_lowercase(),
            Member::Module(ModuleId::MAIN) => "Object".into(),
            Member::Module(module) => format!("singleton({})", index.display_name(module)),
            Member::Object(id) if open.contains(&engine.heap.find(id)) => format!("{name}[...]"),
            Member::Object(id) => {
                open.push(engine.heap.find(id));
                let text = self.container(id, name, class, open);
                open.pop();
                text
            }
            _ => name,
        }
    }

    fn container(&self, id: HeapId, name: String, class: ModuleId, open: &mut Vec<HeapId>) -> String {
        let node = &self.engine.heap[id];
        let positions: Vec<Type> =
            (0..node.length.unwrap_or(0)).map(|position| node.slot(Slot::Position(position))).collect();
        let positions: Vec<String> = positions.into_iter().map(|ty| self.union(&[ty], open)).collect();
        if positions.iter().any(|position| *position != positions[0]) {
            return format!("[{}]", positions.join(", "));
        }
        let parameters: Vec<Vec<Type>> = match TYPE_PARAMETERS.iter().find(|(container, _)| *container == class) {
            Some((_, fields)) => {
                let held = fields
                    .iter()
                    .filter_map(|field| self.engine.program.names.find(field))
                    .map(|field| node.slot(Slot::Named(field)));
                held.map(|ty| if class == ModuleId::HASH { self.elements(ty) } else { vec![ty] }).collect()
            }
            None if node.kind == Kind::Array(ModuleId::ARRAY) => vec![vec![node.slot(Slot::Element)]],
            None => return name,
        };
        format!("{name}[{}]", parameters.iter().map(|types| self.union(types, open)).collect::<Vec<_>>().join(", "))
    }
}
