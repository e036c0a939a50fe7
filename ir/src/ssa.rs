//! Turns mutable variables into SSA values.
//!
//! Follows Braun et al., "Simple and Efficient Construction of Static Single Assignment Form" (2013), on
//! a finished graph and with a worklist: a read looks backwards for its definition and leaves a phi at each
//! join, and the phis that merge only one value are then removed.

use crate::cfg::Predecessors;
use crate::function::Substitution;
use crate::{BlockId, Exit, Function, Literal, Op, Site, Type, Value, Var};
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

/// Removes every `VarGet` and `VarSet`. Gives the substitution that it applied.
pub fn promote(func: &mut Function, type_of: impl Fn(Var) -> Type) -> Substitution {
    split_for_handlers(func);
    func.sort_blocks();
    let mut promoter = Promoter {
        predecessors: func.predecessors(),
        func,
        at_start: FxHashMap::default(),
        at_end: FxHashMap::default(),
        unfilled: Vec::new(),
        undefined: None,
    };
    let mut substitution = Substitution::default();
    let mut exposed_reads = Vec::new();
    for (id, block) in promoter.func.blocks.iter_mut() {
        block.insts.retain(|inst| {
            match inst.op {
                Op::VarSet(var) => drop(promoter.at_end.insert((id, var), inst.args[0])),
                Op::VarGet(var) => match promoter.at_end.get(&(id, var)) {
                    Some(&value) => substitution.replace(inst.result, value),
                    None => exposed_reads.push((id, var, inst.result)),
                },
                _ => return true,
            }
            false
        });
    }
    for (block, var, result) in exposed_reads {
        let value = promoter.value_at_start(block, var, type_of(var));
        substitution.replace(result, value);
    }
    // First in, first out, so that arguments are added in the order of their parameters.
    let mut next = 0;
    while let Some(&(block, var)) = promoter.unfilled.get(next) {
        promoter.fill_phi(block, var, type_of(var));
        next += 1;
    }
    substitution.apply(func);
    remove_trivial_phis(func, &mut substitution);
    substitution
}

/// A handler edge carries the values from its block's start, so no assignment may precede a throw in a block.
fn split_for_handlers(func: &mut Function) {
    let mut next = 0;
    while next < func.blocks.len() {
        let id = BlockId::new(next);
        next += 1;
        let block = &func.blocks[id];
        let assignment =
            block.handler.as_ref().and_then(|_| block.insts.iter().position(|i| matches!(i.op, Op::VarSet(_))));
        let Some(assignment) = assignment else { continue };
        let throwing_inst = block.insts[assignment..].iter().position(|inst| inst.op.may_throw());
        let throwing_exit = matches!(block.exit, Exit::Throw(_)).then_some(block.insts.len());
        if let Some(at) = throwing_inst.map(|offset| assignment + offset).or(throwing_exit) {
            func.split_block(id, at);
        }
    }
}

struct Promoter<'a> {
    func: &'a mut Function,
    predecessors: Predecessors,
    at_start: FxHashMap<(BlockId, Var), Value>,
    at_end: FxHashMap<(BlockId, Var), Value>,
    unfilled: Vec<(BlockId, Var)>,
    undefined: Option<Value>,
}

impl Promoter<'_> {
    fn value_at_start(&mut self, mut block: BlockId, var: Var, ty: Type) -> Value {
        let mut passed = Vec::new();
        let value = loop {
            if let Some(&known) = self.at_start.get(&(block, var)) {
                break known;
            }
            passed.push(block);
            match self.predecessors[block][..] {
                [] => break self.undefined(),
                [only] => match self.at_end.get(&(only.from, var)) {
                    Some(&assigned) if !only.is_handler => break assigned,
                    _ => block = only.from,
                },
                _ => {
                    self.unfilled.push((block, var));
                    break self.func.add_param(block, ty);
                }
            }
        };
        self.at_start.extend(passed.into_iter().map(|block| ((block, var), value)));
        value
    }

    fn fill_phi(&mut self, block: BlockId, var: Var, ty: Type) {
        for incoming in self.predecessors[block].clone() {
            let value = match self.at_end.get(&(incoming.from, var)) {
                Some(&assigned) if !incoming.is_handler => assigned,
                _ => self.value_at_start(incoming.from, var, ty),
            };
            let edge = self.func.blocks[incoming.from].edges_mut().nth(incoming.position);
            edge.expect("the edge exists").args.push(value);
        }
    }

    fn undefined(&mut self) -> Value {
        *self.undefined.get_or_insert_with(|| {
            let inst = self.func.inst(Op::Const(Literal::Undefined), &[], Type::EMPTY, Site::HIDDEN);
            let result = inst.result;
            self.func.blocks[self.func.entry].insts.insert(0, inst);
            result
        })
    }
}

/// Replaces each phi that merges only one value by that value, and says whether there was any.
pub fn remove_trivial_phis(func: &mut Function, substitution: &mut Substitution) -> bool {
    let predecessors = func.predecessors();
    let mut removed = SecondaryMap::<Value, bool>::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (id, block) in &func.blocks {
            let Some(&first) = predecessors[id].first() else { continue };
            if block.params.is_empty() {
                continue;
            }
            let edges: Vec<_> = predecessors[id].iter().map(|&incoming| func.edge(incoming)).collect();
            for (position, &param) in func.params_of(func.edge(first)).iter().enumerate() {
                if removed[param] {
                    continue;
                }
                let mut inputs =
                    edges.iter().map(|edge| substitution.resolve(edge.args[position])).filter(|&v| v != param);
                if let Some(only) = inputs.next().filter(|&only| inputs.all(|input| input == only)) {
                    substitution.replace(param, only);
                    removed[param] = true;
                    changed = true;
                }
            }
        }
    }
    let any = !removed.is_empty();
    if any {
        remove_params(func, |param| removed[param]);
        substitution.apply(func);
    }
    any
}

/// Removes phis and their inputs. The function's parameters and handlers' thrown values must be kept.
pub fn remove_params(func: &mut Function, unwanted: impl Fn(Value) -> bool) {
    for id in func.blocks.keys() {
        for position in 0..func.blocks[id].edges().count() {
            let edge = func.blocks[id].edges().nth(position).expect("counted");
            let params = func.params_of(edge);
            if params.iter().any(|&param| unwanted(param)) {
                let kept =
                    edge.args.iter().zip(params).filter(|(_, param)| !unwanted(**param)).map(|(arg, _)| *arg).collect();
                func.blocks[id].edges_mut().nth(position).expect("counted").args = kept;
            }
        }
    }
    func.blocks.values_mut().for_each(|block| block.params.retain(|param| !unwanted(*param)));
}
