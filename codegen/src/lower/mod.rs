//! Translates typed functions into the emitter's instructions.
//!
//! A function that can throw returns a word beside its result: what was thrown, or zero. Code that is not
//! optimised is *compact*: it calls the runtime or a helper wherever optimised code has a fast path.

mod arrays;
mod calls;
mod checks;
mod control;
mod helpers;
mod integers;
mod objects;
mod primitives;
mod temporaries;
mod values;

use crate::image::{self, Image};
use crate::llvm::{Callee, Cast, Convention, Label, Memory, Phi, Prototype, Ty, Unit, Val};
use crate::repr::{Repr, Shape, Storage};
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use helpers::Helper;
use ir::executable::Place;
use ir::{BlockId, Executable, FuncId, Function, HeapId, Type, Types, Value};
use std::collections::BTreeSet;
use temporaries::Temporaries;

/// What is decided for the whole program before any of it is lowered.
pub struct Program<'a> {
    executable: &'a Executable,
    pub shapes: PrimaryMap<HeapId, Shape>,
    throwing: EntitySet<FuncId>,
    tracing: EntitySet<FuncId>,
    writing: EntitySet<FuncId>,
    /// The layouts of the arrays that must remember whether they have held `nil`.
    tests_density: EntitySet<HeapId>,
    optimize: bool,
    checks_types: bool,
}

impl<'a> Program<'a> {
    pub fn new(executable: &'a Executable, options: &crate::Options) -> Program<'a> {
        let shapes = executable.layouts.keys().map(|layout| Shape::of(executable, layout)).collect();
        let tested = executable.functions.values().flat_map(|func| {
            let tests = func.insts().filter(|inst| inst.op == ir::Op::IsDense);
            tests.flat_map(|inst| executable.types.heap_ids(func.types[inst.args[0]]))
        });
        Program {
            tests_density: ir::set_of(tested),
            executable,
            shapes,
            throwing: executable.throwing(),
            tracing: executable.tracing(),
            writing: executable.writing(),
            optimize: options.optimize,
            checks_types: options.check_types,
        }
    }

    pub fn is_optimised(&self, id: FuncId) -> bool {
        self.optimize && self.executable.functions[id].hot
    }

    fn storage(&self, place: Place) -> Storage {
        Storage::of(self.executable, place)
    }

    fn repr(&self, ty: Type) -> Repr {
        Repr::of(&self.executable.types, ty)
    }

    /// The label helps whoever reads a profile. It loses any character that could mean something to the assembler.
    fn symbol(&self, id: FuncId) -> String {
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "#.:_?!=<>+-*/[]".contains(character);
        format!("{id}.{}", self.executable.function_label(id).replace(|character| !is_plain(character), "_"))
    }

    fn declare(&self, unit: &Unit, id: FuncId) -> Callee {
        let func = &self.executable.functions[id];
        unit.declare(&self.symbol(id), || Prototype {
            params: func.params().iter().filter_map(|&param| self.repr(func.types[param]).ty()).collect(),
            results: self
                .repr(func.result)
                .ty()
                .into_iter()
                .chain(self.throwing.contains(id).then_some(Ty::I64))
                .collect(),
            convention: match func {
                Function { has_own_stack: true, .. } => Convention::C,
                Function { rare: true, .. } if self.optimize => Convention::PreserveMost,
                _ => Convention::Fast,
            },
            memory: if self.writing.contains(id) { Memory::Writes } else { Memory::Reads },
        })
    }
}

pub fn functions(program: &Program, image: &mut Image, unit: &mut Unit, functions: &[FuncId]) {
    let mut wanted = Vec::new();
    for &id in functions {
        let code = Code::new(program, image, unit, &mut wanted, !program.is_optimised(id));
        Lowerer::new(code, id).function();
    }
    while let Some(helper) = wanted.pop() {
        Code::new(program, image, unit, &mut wanted, false).define_helper(helper);
    }
}

/// Defines `main`, and the function that the runtime calls back to run the program.
pub fn entry(program: &Program, image: &mut Image, unit: &mut Unit) {
    let entry = unit.declare(image::ENTRY, || Prototype { results: vec![Ty::I64], ..Prototype::default() });
    unit.define(entry, false);
    unit.mark_function(image::ENTRY, image::CALL_SITES, abi::image::Frame::OUTERMOST);
    let ty = program.executable.functions[program.executable.entry].result;
    let results = unit.call(program.declare(unit, program.executable.entry), &[]);
    let status = if ty == Type::EMPTY {
        unit.word(1)
    } else {
        Code::new(program, image, unit, &mut Vec::new(), true).untag(results[0])
    };
    unit.ret(&[status]);

    let prototype = |params: &[Ty]| Prototype { params: params.into(), results: vec![Ty::I32], ..Prototype::default() };
    let main = unit.declare("main", || prototype(&[Ty::I32, Ty::Ptr]));
    unit.make_public(main);
    let arguments = unit.define(main, false);
    let start = unit.declare("y2l_start", || prototype(&[Ty::Ptr, Ty::I32, Ty::Ptr]));
    unit.ret(&unit.call(start, &[unit.symbol(image::IMAGE), arguments[0], arguments[1]]));
}

/// A value with its type. It has no register if its representation is void.
#[derive(Clone, Copy)]
struct Operand {
    val: Option<Val>,
    ty: Type,
    is_fixnum: bool,
    is_natural: bool,
}

impl Operand {
    fn new(val: Option<Val>, ty: Type) -> Operand {
        Operand { val, ty, is_fixnum: false, is_natural: false }
    }

    /// The register, of an operand whose type has more than one value.
    #[track_caller]
    fn get(self) -> Val {
        self.val.expect("the operand is not void")
    }
}

/// Emits operations on values, in a function or a helper.
struct Code<'a, 'p> {
    program: &'a Program<'a>,
    types: &'a Types,
    image: &'a mut Image<'p>,
    unit: &'a mut Unit,
    /// Helpers that are declared in the unit and not yet defined.
    wanted: &'a mut Vec<Helper>,
    is_compact: bool,
    /// The last object allocated, while no collection can have happened since. It needs no write barrier.
    youngest: Option<Val>,
}

impl<'a, 'p> Code<'a, 'p> {
    fn new(
        program: &'a Program,
        image: &'a mut Image<'p>,
        unit: &'a mut Unit,
        wanted: &'a mut Vec<Helper>,
        is_compact: bool,
    ) -> Self {
        Code { program, types: &program.executable.types, image, unit, wanted, is_compact, youngest: None }
    }

    /// Goes on where the condition holds, which it nearly always does. Goes to `otherwise` if not.
    fn guard(&mut self, condition: Val, otherwise: Label) {
        if condition.constant().is_none_or(|known| known == 0) {
            let passed = self.unit.label();
            self.unit.branch(condition, [passed, otherwise], Some(true));
            self.unit.enter(passed);
        }
    }

    /// The value of a fast path, or else of the slow one to which it passes control at the label.
    fn with_slow_path(
        &mut self,
        ty: Ty,
        fast: impl FnOnce(&mut Self, Label) -> Val,
        slow: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let slow_start = self.unit.label();
        let value = fast(self, slow_start);
        if self.unit.discard_if_unused(slow_start) {
            return value;
        }
        let join = self.unit.label();
        let result = self.unit.phi(join, ty);
        result.add(value, self.unit.here());
        self.unit.jump(join);
        self.unit.enter(slow_start);
        result.add(slow(self), self.unit.here());
        self.unit.jump(join);
        self.unit.enter(join);
        result.value()
    }

    fn address_of(&self, pointer: Val) -> Val {
        self.unit.cast(Cast::PointerToInt, pointer, Ty::I64)
    }
}

/// A block of the emitted function, with a phi for each parameter that is not void.
#[derive(Clone)]
struct Target {
    label: Label,
    phis: Vec<Option<Phi>>,
}

/// Walks one function.
struct Lowerer<'a, 'p> {
    code: Code<'a, 'p>,
    id: FuncId,
    func: &'a Function,
    values: SecondaryMap<Value, Option<Val>>,
    targets: SecondaryMap<BlockId, Option<Target>>,
    /// The blocks that an emitted edge leads to, and that are not yet lowered.
    pending: BTreeSet<BlockId>,
    /// Takes the result and what is thrown, and returns them.
    exit: Option<Target>,
    unlikely: EntitySet<BlockId>,
    /// The frame of all the function's calls, unless they differ and each needs a mark.
    only_frame: Option<u32>,
    temporaries: Temporaries,
}

impl<'a, 'p> Lowerer<'a, 'p> {
    fn new(code: Code<'a, 'p>, id: FuncId) -> Self {
        let func = &code.program.executable.functions[id];
        let unlikely = if code.is_compact { EntitySet::new() } else { code.program.executable.unlikely_blocks(func) };
        let (values, targets) = (SecondaryMap::with_capacity(func.types.len()), SecondaryMap::new());
        let has_temporaries = code.is_compact && code.program.executable.is_users(func);
        let temporaries =
            if has_temporaries { Temporaries::of(code.program.executable, func) } else { Temporaries::default() };
        Lowerer {
            temporaries,
            code,
            id,
            func,
            values,
            targets,
            pending: BTreeSet::new(),
            exit: None,
            unlikely,
            only_frame: None,
        }
    }

    fn operand(&self, value: Value) -> Operand {
        Operand {
            val: self.values[value],
            ty: self.func.types[value],
            is_fixnum: self.func.fixnums.contains(value),
            is_natural: self.func.naturals.contains(value),
        }
    }
}
