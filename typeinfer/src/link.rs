//! Links each call to an instance for each member of its receiver.

use crate::callee::{Callee, Missing};
use crate::dynamic::{Request, Sort};
use crate::engine::{Body, BodyId, Engine, InstanceId, Reader};
use crate::heap::Kind;
use crate::lookup::Search;
use crate::schedule::Linking;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use ir::call::{Call, CalleeId, FIRST_HIDDEN, Hidden, Keywords, Positional, Query, RECEIVER, Shape, Style, Target};
use ir::program::CodeKind;
use ir::{Inst, Literal, Member, ModuleId, Name, Scalar, Site, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

ir::ids! {
    /// A path of calls from the program's start. It names the containers and closures made at its end.
    Context "context";
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    /// The nearest call in the user's code, which tells nested uses of a prelude method from recursion.
    user_site: Site,
    call: Value,
    callee: BodyId,
    receiver_class: ModuleId,
    /// The first literal Symbol among the arguments, so that Enumerators for different methods stay apart.
    symbol: Option<Name>,
}

/// How many contexts the prelude gets below one call in the user's code. Methods that call each other through
/// Enumerators or `coerce` have exponentially many paths; past this, a step has one context whatever led to it.
const CONTEXTS_PER_USER_CALL: u32 = 100;

#[derive(Default)]
pub struct Contexts {
    /// The context of the nearest call in the user's code.
    user_calls: SecondaryMap<Context, Context>,
    /// For each of those, how many contexts it has below it.
    spent: SecondaryMap<Context, u32>,
    steps: PrimaryMap<Context, (Option<Context>, Step)>,
    children: FxHashMap<(Option<Context>, Step), Context>,
}

impl Contexts {
    /// The context, then those that it is inside.
    pub fn path(&self, context: Context) -> impl Iterator<Item = Context> {
        std::iter::successors(Some(context), |&context| self.steps[context].0)
    }

    /// The call in the user's code that led to the context.
    pub fn user_site(&self, context: Context) -> Site {
        self.steps[context].1.user_site
    }

    fn child(&mut self, parent: Option<Context>, step: Step) -> Context {
        if let Some(&known) = self.children.get(&(parent, step)) {
            return known;
        }
        let recurring = parent.and_then(|parent| self.path(parent).find(|&earlier| self.steps[earlier].1 == step));
        let child = recurring.unwrap_or_else(|| self.fresh_child(parent, step));
        self.children.insert((parent, step), child);
        child
    }

    fn fresh_child(&mut self, parent: Option<Context>, step: Step) -> Context {
        let within = parent.filter(|&parent| self.steps[parent].1.user_site == step.user_site);
        let Some(user_call) = within.map(|parent| self.user_calls[parent]) else {
            let child = self.steps.push((parent, step));
            self.user_calls[child] = child;
            return child;
        };
        if self.spent[user_call] >= CONTEXTS_PER_USER_CALL && parent != Some(user_call) {
            return self.child(Some(user_call), step);
        }
        self.spent[user_call] += 1;
        let child = self.steps.push((parent, step));
        self.user_calls[child] = user_call;
        child
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub body: BodyId,
    pub args: SmallVec<Type, 6>,
    context: Option<Context>,
}

#[derive(Clone)]
pub struct Link {
    pub receiver: Member,
    pub instance: InstanceId,
    /// The call's hidden operands that the callee has no use for.
    pub unused: SmallVec<usize, 2>,
    /// Where the link was made, so that any type can be traced to its source.
    pub origin: Site,
    /// The instance's result when the call last read it.
    result: Type,
}

impl Engine {
    pub fn root(&mut self, callee: CalleeId, receiver: Member) -> InstanceId {
        let body = self.bound(callee, &Shape::plain(0));
        let step = Step {
            user_site: Site::HIDDEN,
            call: Value::default(),
            callee: body,
            receiver_class: self.class_of(receiver),
            symbol: None,
        };
        let context = self.contexts.child(None, step);
        let args = [self.types.of(receiver), Type::NIL].into_iter().collect();
        self.new_instance(Key { body, args, context: None }, context)
    }

    /// Links the call for the types that it has now, and gives its result.
    pub fn link(&mut self, at: Reader, inst: &Inst, call: &Call, operands: &[Type]) -> Type {
        let mut args: SmallVec<Type, 6> = operands.iter().map(|&ty| self.canonical(ty)).collect();
        let mut shape = call.shape.clone();
        if let Positional::Spread(singles, _) = shape.positional {
            shape.positional =
                Positional::Spread(singles, self.fixed_length(at, args[shape.positional_operands().end - 1]));
        }
        let mut links = Vec::with_capacity(self.types[args[RECEIVER]].len());
        let mut result = Type::EMPTY;
        let receivers = self.types.members(args[RECEIVER]);
        let links_hold = match self.plan_linking(at, inst, &args) {
            Linking::Later => return Type::EMPTY,
            plan => plan == Linking::NewReceivers,
        };
        self.schedule.steps += receivers.len();
        for &receiver in receivers.iter() {
            let known = if links_hold { self.links(at.instance, inst) } else { &[] };
            if let Ok(position) = known.binary_search_by_key(&receiver, |link| link.receiver) {
                let mut link = known[position].clone();
                if self.instances[link.instance].result.ty != link.result {
                    link.result = self.instances[link.instance].result.read(at);
                }
                result = self.types.union(result, link.result);
                links.push(link);
                continue;
            }
            args[RECEIVER] = self.types.of(receiver);
            let callee = self.callee(at, &call.target, &shape, receiver, &args);
            if matches!(&self.callees[callee], Callee::Only(sorts) if !sorts.contains(&self.sort(receiver))) {
                continue;
            }
            let (key, unused) = if let Callee::Missing { name: Some(_), has_handler: false, .. } = self.callees[callee]
            {
                // The error is the same whatever the arguments.
                let (key, _) = self.key(callee, &call.target, &Shape::plain(0), &args[..FIRST_HIDDEN]);
                (key, (FIRST_HIDDEN..args.len()).collect())
            } else if let Some((shape, pooled)) = self.pool_arguments(at, callee, &shape, &args) {
                self.key(callee, &call.target, &shape, &pooled)
            } else {
                self.key(callee, &call.target, &shape, &args)
            };
            let instance = self.instance(at, inst, key, receiver);
            self.rouse(instance);
            let given = self.instances[instance].result.read(at);
            result = self.types.union(result, given);
            links.push(Link { receiver: receiver.widened(), instance, unused, origin: inst.site, result: given });
        }
        let target = |link: &Link| (link.receiver, link.instance);
        let known = self.instances[at.instance].links.get(&inst.result);
        let is_same = known.is_some_and(|known| known.iter().map(target).eq(links.iter().map(target)));
        self.instances[at.instance].links.insert(inst.result, links);
        if !is_same {
            self.revisit_users(&self.body(at.instance).clone(), at.instance, inst.result);
        }
        result
    }

    fn fixed_length(&mut self, at: Reader, arrays: Type) -> Option<usize> {
        let nodes: Vec<_> = self.types.heap_ids(arrays).collect();
        let lengths: Vec<_> = nodes.into_iter().map(|node| self.heap.watch(node, at).length).collect();
        lengths.first().copied().flatten().filter(|&first| lengths.iter().all(|&length| length == Some(first)))
    }

    pub fn symbol(&self, ty: Option<&Type>) -> Option<Name> {
        if let Some(Scalar::Symbol(name)) = self.types.scalar(*ty?) { Some(name) } else { None }
    }

    fn callee(&mut self, at: Reader, target: &Target, shape: &Shape, receiver: Member, args: &[Type]) -> CalleeId {
        let class = self.class_of(receiver);
        let first = self.symbol(args[shape.positional_operands()].first());
        match *target {
            Target::Method(name, style) => {
                self.watch_name(at, name);
                self.resolve(Search {
                    class,
                    name,
                    after: None,
                    style,
                    has_caller: shape.hidden.contains(&Hidden::Caller),
                })
            }
            Target::Super | Target::Query(Query::SuperExists) => {
                let hidden = |wanted| shape.hidden_operand(wanted).map(|operand| &args[operand]);
                let home = hidden(Hidden::Home).and_then(|&home| self.types.sole(home));
                match (home, self.symbol(hidden(Hidden::MethodName))) {
                    (Some(Member::Module(home)), Some(name)) => {
                        let search =
                            Search { class, name, after: Some(home), style: Style::Private, has_caller: false };
                        self.watch_name(at, name);
                        if *target == Target::Super { self.resolve(search) } else { self.exists(search) }
                    }
                    (Some(Member::Nil), _) if *target == Target::Super => self.helper_callee("__super_outside_method"),
                    (Some(Member::Nil), _) => self.callees.value(Literal::bool(false)),
                    (_, name) => {
                        self.watch_dynamic(at);
                        let request = Request { class, name, style: Style::Private, is_super: true };
                        if *target == Target::Super { self.dynamic_call(request) } else { self.dynamic_test(request) }
                    }
                }
            }
            Target::Send(style) => self.send(at, class, first, style),
            Target::Block => match receiver {
                Member::Object(node) if let Kind::Closure(func) = self.heap[node].kind => {
                    self.callees.intern(Callee::Closure(func))
                }
                _ => self.helper_callee("__no_block"),
            },
            Target::Body => match self.sort(receiver) {
                Sort::Heap(Kind::Closure(func)) if !self.program.code[func].jumps_out => {
                    self.callees.intern(Callee::Body(func))
                }
                _ => self.callees.intern(Callee::Lacking("`return` or `break` in a proc that is made a method".into())),
            },
            Target::Reflect(reflect) => self.reflect(at, reflect, receiver, &args[shape.positional_operands()]),
            Target::Note(change) => self.note(at, change),
            Target::Function(func) => self.callees.intern(Callee::Code(func, None)),
            Target::Resolved(callee) => callee,
            Target::Install(def) => self.install(def),
            Target::Constant(ref path) => self.resolve_constant(at, receiver, path),
            Target::Query(query) => self.query(at, query, receiver, first),
        }
    }

    fn helper_callee(&mut self, name: &str) -> CalleeId {
        self.callees.intern(Callee::Helper(self.program.names.intern(name), Vec::new()))
    }

    /// The instance's name, and the operands that it leaves out.
    fn key(&mut self, callee: CalleeId, target: &Target, shape: &Shape, args: &[Type]) -> (Key, SmallVec<usize, 2>) {
        let code = match self.callees[callee] {
            Callee::Code(func, _) | Callee::Closure(func) | Callee::Body(func) => Some(&self.program.code[func]),
            _ => None,
        };
        let passes_on = self.callees[callee].passes_on();
        let is_wanted = |hidden: Hidden| {
            // These say where `super` starts. The method that it finds has its own.
            if *target == Target::Super && matches!(hidden, Hidden::Home | Hidden::MethodName) {
                return matches!(self.callees[callee], Callee::Lookup { .. });
            }
            let gives_self = |code: &ir::program::Code| hidden == Hidden::SelfValue && code.kind == CodeKind::Method;
            code.map_or(passes_on, |code| code.signature.hidden.contains(&hidden) || gives_self(code))
        };
        let positional = shape.positional_operands();
        let keeps_literal = |operand: usize, scalar: Scalar| {
            let Some(signature) = code.map(|code| &code.signature) else { return passes_on };
            let param = match (operand.checked_sub(positional.start), &shape.keywords) {
                _ if operand == RECEIVER => self.program.names.find("self"),
                (None, _) => return true,
                (Some(position), _) if positional.contains(&operand) => {
                    signature.required.iter().chain(&signature.optional).nth(position).copied()
                }
                (_, Keywords::Each(names)) => Some(names[operand - positional.end]),
                (_, Keywords::Spread) => None,
            };
            let is_forwarded = signature.forwards && operand != RECEIVER && matches!(scalar, Scalar::Symbol(_));
            is_forwarded || param.is_some_and(|param| signature.statics.contains(&param))
        };
        let unused: SmallVec<usize, 2> = (FIRST_HIDDEN..positional.start)
            .filter(|operand| !is_wanted(shape.hidden[operand - FIRST_HIDDEN]))
            .collect();
        let used = args.iter().enumerate().filter(|(operand, _)| !unused.contains(operand));
        let kept: SmallVec<(Type, bool), 6> = used
            .map(|(operand, &ty)| (ty, self.types.scalar(ty).is_none_or(|scalar| keeps_literal(operand, scalar))))
            .collect();
        let shape = Shape {
            hidden: shape.hidden.iter().copied().filter(|&hidden| is_wanted(hidden)).collect(),
            ..shape.clone()
        };
        let args = kept.into_iter().map(|(ty, is_kept)| if is_kept { ty } else { self.types.widened(ty) }).collect();
        (Key { body: self.bound(callee, &shape), args, context: None }, unused)
    }

    fn bound(&mut self, callee: CalleeId, shape: &Shape) -> BodyId {
        let name = (callee, shape.clone());
        if let Some(&known) = self.body_ids.get(&name) {
            return known;
        }
        let (func, code) = match self.callees[callee].clone() {
            ref callee @ (Callee::Code(code, _) | Callee::Closure(code) | Callee::Body(code)) => {
                (crate::bind::bind(&mut self.program, code, shape, callee), Some(code))
            }
            generated => (crate::synthesise::function(&mut self.program.names, generated, shape), None),
        };
        let is_users = code.is_some_and(|code| !self.program.code[code].from_prelude);
        let id = self.bodies.push(Rc::new(Body::new(func, callee, code, is_users)));
        self.budget.allow_for(&self.bodies[id]);
        self.body_ids.insert(name, id);
        id
    }

    /// Instances are shared among callers, except those of the prelude that return a new container.
    fn instance(&mut self, at: Reader, inst: &Inst, mut key: Key, receiver: Member) -> InstanceId {
        let shared = self.instance_ids.get(&key).copied();
        if let Some(shared) = shared.filter(|&shared| !self.instances[shared].returns_fresh) {
            return shared;
        }
        let parent = self.instances[at.instance].context;
        let user_site =
            if self.program.sites[inst.site].span.is_some() { inst.site } else { self.user_site(at.instance) };
        let symbol = key.args.iter().find_map(|ty| self.symbol(Some(ty)));
        let receiver_class = self.class_of(receiver);
        let step = Step { user_site, call: inst.result, callee: key.body, receiver_class, symbol };
        // The bodies in a run-time table may all seem to call each other, in every order. So a path starts afresh there.
        let context = match self.callees[self.bodies[key.body].callee] {
            Callee::Body(_) => {
                self.contexts.child(None, Step { user_site: Site::HIDDEN, call: Value::default(), ..step })
            }
            Callee::Entry(_) => self.contexts.child(None, step),
            _ => self.contexts.child(Some(parent), step),
        };
        match shared {
            Some(shared) if self.instances[shared].context == context => return shared,
            Some(_) => key.context = Some(context),
            None => {}
        }
        self.instance_ids.get(&key).copied().unwrap_or_else(|| self.new_instance(key, context))
    }

    /// The nearest call in the user's code that led to the instance.
    pub fn user_site(&self, instance: InstanceId) -> Site {
        self.contexts.steps[self.instances[instance].context].1.user_site
    }

    /// Links an instruction that is not a call as if it were one, on its first argument and with the others.
    pub fn link_instead(&mut self, at: Reader, inst: &Inst, target: Target, args: &[Type]) -> Type {
        let operands = [&[args[0], Type::NIL], &args[1..]].concat();
        self.link(at, inst, &Call { target, shape: Shape::plain(args.len() - 1) }, &operands)
    }

    /// Why the link can only raise `NoMethodError` or `NameError`, if that is so.
    pub fn missing_method(&self, link: &Link) -> Option<(Name, Missing)> {
        match self.callees[self.body(link.instance).callee] {
            Callee::Missing { name: Some(name), reason, has_handler: false } => Some((name, reason)),
            _ => None,
        }
    }
}
