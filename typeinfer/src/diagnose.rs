//! Reports what the final links reach that we cannot compile, or that is sure to raise.

use crate::callee::{Callee, Missing};
use crate::engine::{Engine, InstanceId};
use ir::source::{Diagnostic, Severity, Span};
use ir::{Exit, Inst, Member, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// What is lacking, and a way round.
type Refusal<'a> = (&'a str, Option<&'a str>);

pub fn refusals(engine: &Engine) -> Vec<Diagnostic> {
    let mut certainty = Certainty { engine, known: FxHashMap::default() };
    let certain = certainty.of_instance(engine.entry);
    let mut found = BTreeMap::new();
    // The user's line that first led to each instance.
    let mut origins: FxHashMap<InstanceId, Option<Span>> = FxHashMap::default();
    for id in engine.live_instances() {
        let origin = origins.get(&id).copied().flatten();
        for inst in engine.live_blocks(id).flat_map(|block| block.insts) {
            let span = engine.program.sites[inst.site].span.or(origin);
            for link in engine.links(id, inst) {
                origins.entry(link.instance).or_insert(engine.program.sites[link.origin].span.or(origin));
            }
            // A case that the prelude leaves out is reported only if it happens: most calls never get near it.
            let is_prelude_case = engine.body(id).code.is_some() && !engine.body(id).is_users;
            let is_shown = |&(what, _): &Refusal| !is_prelude_case && !what.contains("(the prelude's `");
            if let Some(refusal) = refusal(engine, inst).filter(is_shown) {
                found.insert((span, refusal), Severity::Warning);
            }
        }
    }
    if let Some((span, refusal)) = certain {
        found.retain(|(_, other), _| *other != refusal);
        found.insert((span, refusal), Severity::Error);
    }
    let describe = |((span, (what, way_round)), severity): ((Option<Span>, Refusal), Severity)| {
        let consequence = if severity == Severity::Error { "" } else { "; the program stops if it gets here" };
        Diagnostic {
            severity,
            message: format!("{what} is not supported{consequence}"),
            span,
            help: way_round.map(String::from),
        }
    };
    found.into_iter().map(describe).collect()
}

fn refusal<'a>(engine: &'a Engine, inst: &Inst) -> Option<Refusal<'a>> {
    let names = &engine.program.names;
    let Op::Refuse(what, way_round) = inst.op else { return None };
    Some((&names[what], way_round.map(|text| &names[text])))
}

/// Finds a refusal that every run reaches, unless it ends in an exception first.
struct Certainty<'a> {
    engine: &'a Engine,
    known: FxHashMap<InstanceId, Option<(Option<Span>, Refusal<'a>)>>,
}

impl<'a> Certainty<'a> {
    fn of_instance(&mut self, id: InstanceId) -> Option<(Option<Span>, Refusal<'a>)> {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        self.known.insert(id, None);
        let found = self.on_every_path(id);
        self.known.insert(id, found);
        found
    }

    fn on_every_path(&mut self, id: InstanceId) -> Option<(Option<Span>, Refusal<'a>)> {
        let engine = self.engine;
        let mut entered = FxHashSet::from_iter([engine.body(id).func.entry]);
        let mut first = None;
        for block in engine.live_blocks(id) {
            if !entered.contains(&block.id) {
                continue;
            }
            match (block.insts.iter().find_map(|inst| self.of_inst(id, inst)), block.exit) {
                (Some(found), _) => first = first.or(Some(found)),
                (None, None | Some(Exit::Return(_) | Exit::Throw(_))) => return None,
                (None, _) => entered.extend(block.edges.iter().map(|edge| edge.target)),
            }
        }
        first
    }

    fn of_inst(&mut self, id: InstanceId, inst: &Inst) -> Option<(Option<Span>, Refusal<'a>)> {
        let span = self.engine.program.sites[inst.site].span;
        if let Some(refusal) = refusal(self.engine, inst) {
            return Some((span, refusal));
        }
        let found: Vec<_> =
            self.engine.links(id, inst).iter().map(|link| self.of_instance(link.instance)).collect::<Option<_>>()?;
        found.first().map(|&(inner, refusal)| (inner.or(span), refusal))
    }
}

pub fn certain_errors(engine: &Engine) -> Vec<Diagnostic> {
    // `None` once any instance gets through the call.
    let mut verdicts: BTreeMap<Span, Option<String>> = BTreeMap::new();
    for id in engine.live_instances() {
        for inst in engine.live_blocks(id).flat_map(|block| block.insts) {
            let Some(span) = engine.program.sites[inst.site].span else { continue };
            let Op::Call(call) = &inst.op else { continue };
            if matches!(call.target, ir::call::Target::Method(_, ir::call::Style::Prelude)) {
                continue;
            }
            for link in engine.links(id, inst) {
                let problem = link_problem(engine, link);
                verdicts
                    .entry(span)
                    .and_modify(|known| *known = known.take().filter(|_| problem.is_some()))
                    .or_insert(problem);
            }
        }
    }
    let warning = |(span, message): (Span, Option<String>)| {
        Some(Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message?, Some(span)) })
    };
    verdicts.into_iter().filter_map(warning).collect()
}

fn link_problem(engine: &Engine, link: &crate::link::Link) -> Option<String> {
    let names = &engine.program.names;
    let class = || engine.program.index.display_name(engine.class_of(link.receiver));
    if let Some((name, reason)) = engine.missing_method(link) {
        return Some(match reason {
            Missing::Variable => format!("undefined local variable or method `{}`", &names[name]),
            Missing::Private | Missing::Protected => {
                format!("`{}` of {} cannot be called from here", &names[name], class())
            }
            Missing::Method | Missing::Super => format!("undefined method `{}` for {}", &names[name], class()),
        });
    }
    let body = engine.body(link.instance);
    if let Callee::Helper(helper, args) = &engine.callees[body.callee]
        && let ("__missing_constant", [ir::Literal::Single(Member::Scalar(ir::Scalar::Symbol(name)))]) =
            (&names[*helper], &args[..])
    {
        return (engine.instances[link.instance].result.ty == ir::Type::EMPTY)
            .then(|| format!("uninitialized constant {}", &names[*name]));
    }
    // Binding that cannot succeed leaves a function of one block, which calls the helper that raises.
    let last = body.func.blocks[body.func.entry]
        .insts
        .last()
        .filter(|_| body.func.blocks.len() == 1 && body.code.is_some())?;
    let Op::Call(call) = &last.op else { return None };
    let ir::call::Target::Method(helper, _) = call.target else { return None };
    let problems = [
        ("__arity_error", "wrong number of arguments"),
        ("__missing_keywords", "missing keyword"),
        ("__unknown_keywords", "unknown keyword"),
    ];
    problems.iter().find(|(name, _)| *name == &names[helper]).map(|(_, problem)| (*problem).into())
}
