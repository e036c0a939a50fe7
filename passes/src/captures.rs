//! Decides how blocks reach the variables of the functions around them, then puts every function in SSA form.
//!
//! A variable that cannot change after a closure has captured it is captured by value, with whatever
//! narrowing it had there. Any other captured variable lives in a cell.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use ir::call::{FIRST_HIDDEN, Hidden, RECEIVER};
use ir::program::{CELL_CONTENT, CodeKind};
use ir::{BlockId, FuncId, Function, Inst, Literal, Name, Op, Program, Site, Type, Value, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub struct Variable {
    /// Unique among the variables that one block can see.
    pub field: Name,
    pub owner: FuncId,
    pub start: Start,
}

/// What a variable holds before its first assignment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Nil,
    /// It is never read before then.
    Unused,
    /// A hidden argument. A block's caller may pass another in place of the captured one.
    Passed(Hidden),
}

pub type Variables = PrimaryMap<Var, Variable>;

/// Converts a method or body together with its blocks. Blocks come before the functions that they are in.
pub fn convert(program: &mut Program, variables: &Variables, nest: &[FuncId]) {
    let mut converter = Converter { variables, used: FxHashMap::default(), cells: FxHashSet::default() };
    for &id in nest {
        program.code[id].func.sort_blocks();
        converter.survey(id, &program.code[id].func);
    }
    for &id in nest {
        converter.rewrite(program, id);
    }
}

struct Converter<'a> {
    variables: &'a Variables,
    /// The variables that each function, or a block in it, uses from itself or from outside.
    used: FxHashMap<FuncId, BTreeSet<Var>>,
    cells: FxHashSet<Var>,
}

impl Converter<'_> {
    fn captured_by(&self, block: FuncId) -> impl Iterator<Item = Var> {
        self.used.get(&block).into_iter().flatten().copied().filter(move |&var| self.variables[var].owner != block)
    }

    fn captures(&self, inst: &Inst, var: Var) -> bool {
        matches!(inst.op, Op::Closure(block) if self.used.get(&block).is_some_and(|used| used.contains(&var)))
    }

    fn survey(&mut self, id: FuncId, func: &Function) {
        let mut used = BTreeSet::new();
        let mut capture_points: FxHashMap<Var, Vec<(BlockId, usize)>> = FxHashMap::default();
        for (block_id, block) in &func.blocks {
            for (position, inst) in block.insts.iter().enumerate() {
                match inst.op {
                    Op::VarGet(var) | Op::VarRefine(var) => drop(used.insert(var)),
                    Op::VarSet(var) => {
                        used.insert(var);
                        if self.variables[var].owner != id {
                            self.cells.insert(var);
                        }
                    }
                    Op::Closure(inner) => self.captured_by(inner).for_each(|var| {
                        used.insert(var);
                        capture_points.entry(var).or_default().push((block_id, position));
                    }),
                    _ => {}
                }
            }
        }
        for (var, points) in capture_points {
            let is_own = self.variables[var].owner == id && !self.cells.contains(&var);
            if is_own && reaches(func, points, |inst| (inst.op == Op::VarSet(var)).then_some(true)) {
                self.cells.insert(var);
            }
        }
        self.used.insert(id, used);
    }

    fn may_be_read_unassigned(&self, func: &Function, var: Var) -> bool {
        reaches(func, vec![(func.entry, 0)], |inst| match inst.op {
            Op::VarSet(assigned) if assigned == var => Some(false),
            _ => (inst.op == Op::VarGet(var) || self.captures(inst, var)).then_some(true),
        })
    }

    fn rewrite(&self, program: &mut Program, id: FuncId) {
        let content = program.names.intern(CELL_CONTENT);
        let code = &mut program.code[id];
        let receiver = code.func.params()[RECEIVER];
        let mut prologue = Vec::new();
        for &var in &self.used[&id] {
            let Variable { field, owner, start } = self.variables[var];
            let is_cell = self.cells.contains(&var);
            let needs_nil =
                start == Start::Nil && owner == id && is_cell && self.may_be_read_unassigned(&code.func, var);
            if owner != id {
                code.captures.push(field);
            }
            let mut out = Emitter { func: &mut code.func, insts: &mut prologue };
            let value = match start {
                Start::Passed(Hidden::SelfValue) if owner == id => receiver,
                Start::Passed(hidden) if code.kind != CodeKind::Body => {
                    let param = out.func.types.push(Type::EMPTY);
                    out.func.blocks[out.func.entry].params.insert(FIRST_HIDDEN + code.signature.hidden.len(), param);
                    code.signature.hidden.push(hidden);
                    param
                }
                _ if owner != id => out.emit(Op::Get(field), &[receiver]),
                _ if is_cell => out.emit(Op::Cell, &[]),
                Start::Unused => continue,
                _ => out.emit(Op::Const(Literal::NIL), &[]),
            };
            if needs_nil {
                let nil = out.emit(Op::Const(Literal::NIL), &[]);
                out.emit(Op::Set(content), &[value, nil]);
            }
            out.emit(Op::VarSet(var), &[value]);
        }
        for block in code.func.blocks.keys() {
            let mut insts = if block == code.func.entry { std::mem::take(&mut prologue) } else { Vec::new() };
            for inst in std::mem::take(&mut code.func.blocks[block].insts) {
                self.rewrite_inst(inst, content, Emitter { func: &mut code.func, insts: &mut insts });
            }
            code.func.blocks[block].insts = insts;
        }
        let substitution = ir::ssa::promote(&mut code.func, |_| Type::EMPTY);
        code.assignments.iter_mut().for_each(|assignment| assignment.value = substitution.resolve(assignment.value));
    }

    fn rewrite_inst(&self, mut inst: Inst, content: Name, mut out: Emitter) {
        match inst.op {
            Op::VarRefine(var) if self.cells.contains(&var) => return,
            Op::VarRefine(var) => inst.op = Op::VarSet(var),
            Op::VarGet(var) | Op::VarSet(var) if self.cells.contains(&var) => {
                inst.op = if inst.args.is_empty() { Op::Get(content) } else { Op::Set(content) };
                inst.args.insert(0, out.emit(Op::VarGet(var), &[]));
            }
            Op::Closure(block) => {
                inst.args = self.captured_by(block).map(|var| out.emit(Op::VarGet(var), &[])).collect()
            }
            _ => {}
        }
        out.insts.push(inst);
    }
}

struct Emitter<'a> {
    func: &'a mut Function,
    insts: &'a mut Vec<Inst>,
}

impl Emitter<'_> {
    fn emit(&mut self, op: Op, args: &[Value]) -> Value {
        let inst = self.func.inst(op, args, Type::EMPTY, Site::HIDDEN);
        self.insts.push(inst);
        self.insts[self.insts.len() - 1].result
    }
}

/// Whether some path from the starting points meets an instruction judged `true` before one judged `false`.
fn reaches(func: &Function, mut pending: Vec<(BlockId, usize)>, judge: impl Fn(&Inst) -> Option<bool>) -> bool {
    let mut seen = SecondaryMap::<BlockId, bool>::new();
    while let Some((id, from)) = pending.pop() {
        let block = &func.blocks[id];
        let exits = match block.insts[from..].iter().find_map(&judge) {
            Some(true) => return true,
            Some(false) => &[],
            None => block.exit.edges(),
        };
        for edge in exits.iter().chain(&block.handler) {
            if !std::mem::replace(&mut seen[edge.target], true) {
                pending.push((edge.target, 0));
            }
        }
    }
    false
}
