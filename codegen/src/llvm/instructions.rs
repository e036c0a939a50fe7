//! Appends instructions to a unit's current function. Constant operands are folded.

use super::{Callee, Prototype, Ty, Unit};
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{
    BasicMetadataValueEnum, BasicValue, BasicValueEnum, InstructionOpcode, InstructionValue, MetadataValue, PhiValue,
};
use inkwell::{FloatPredicate, IntPredicate};
use smallvec::SmallVec;

pub(super) const WELL_FORMED: &str = "lowering emits only well-formed instructions";

/// Against one, for a branch that is nearly always taken.
const LIKELY_WEIGHT: i64 = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Val(pub(super) BasicValueEnum<'static>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(BasicBlock<'static>);

#[derive(Clone, Copy)]
pub struct Phi(PhiValue<'static>);

/// A kind of memory, and perhaps one part of it. Different kinds never overlap, nor do different parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Alias(pub &'static str, pub Option<(u32, u32)>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// These three must not overflow.
    ExactAdd,
    ExactSub,
    ExactMul,
    Div,
    Rem,
    UnsignedDiv,
    UnsignedRem,
    And,
    Or,
    Xor,
    Shl,
    /// Keeps the sign.
    Shr,
    /// Keeps the sign, and drops only zeros.
    ExactShr,
    UnsignedShr,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compare {
    Eq,
    Ne,
    Lt,
    Le,
    /// Unsigned.
    Below,
}

#[derive(Clone, Copy)]
pub enum Cast {
    Truncate,
    ZeroExtend,
    Bits,
    IntToFloat,
    FloatToInt,
    IntToPointer,
    PointerToInt,
}

impl Val {
    pub fn constant(self) -> Option<i64> {
        if let BasicValueEnum::IntValue(int) = self.0 { int.get_sign_extended_constant() } else { None }
    }
}

impl Phi {
    pub fn value(self) -> Val {
        Val(self.0.as_basic_value())
    }

    pub fn add(self, value: Val, from: Label) {
        self.0.add_incoming(&[(&value.0, from.0)]);
    }
}

impl Unit {
    pub fn int(&self, ty: Ty, value: i64) -> Val {
        let ty = self.ty(ty).into_int_type();
        Val(ty.const_int(value as u64 & u64::MAX >> (64 - ty.get_bit_width()), false).into())
    }

    pub fn word(&self, value: i64) -> Val {
        self.int(Ty::I64, value)
    }

    pub fn flag(&self, value: bool) -> Val {
        self.int(Ty::I1, value.into())
    }

    /// Stands for a value that is never used.
    pub fn unused(&self, ty: Ty) -> Val {
        Val(self.ty(ty).const_zero())
    }

    pub fn binary(&self, op: Binary, Val(a): Val, Val(b): Val) -> Val {
        use InstructionOpcode as Code;
        let code = match op {
            Binary::Add | Binary::ExactAdd => Code::Add,
            Binary::Sub | Binary::ExactSub => Code::Sub,
            Binary::Mul | Binary::ExactMul => Code::Mul,
            Binary::Div => Code::SDiv,
            Binary::Rem => Code::SRem,
            Binary::UnsignedDiv => Code::UDiv,
            Binary::UnsignedRem => Code::URem,
            Binary::And => Code::And,
            Binary::Or => Code::Or,
            Binary::Xor => Code::Xor,
            Binary::Shl => Code::Shl,
            Binary::Shr | Binary::ExactShr => Code::AShr,
            Binary::UnsignedShr => Code::LShr,
            Binary::FloatAdd => Code::FAdd,
            Binary::FloatSub => Code::FSub,
            Binary::FloatMul => Code::FMul,
            Binary::FloatDiv => Code::FDiv,
        };
        let result = self.builder.build_binop(code, a, b, "").expect(WELL_FORMED);
        match (op, result.as_instruction_value()) {
            (Binary::ExactAdd | Binary::ExactSub | Binary::ExactMul, Some(inst)) => {
                inst.set_no_signed_wrap_flag(true).expect(WELL_FORMED)
            }
            (Binary::ExactShr, Some(inst)) => inst.set_exact_flag(true).expect(WELL_FORMED),
            _ => {}
        }
        Val(result)
    }

    /// A constant of the same type as an integer.
    fn like(&self, Val(model): Val, value: i64) -> Val {
        let widths = [(1, Ty::I1), (8, Ty::I8), (32, Ty::I32), (64, Ty::I64)];
        let width = model.into_int_value().get_type().get_bit_width();
        self.int(widths.into_iter().find(|&(bits, _)| bits == width).expect(WELL_FORMED).1, value)
    }

    pub fn binary_with(&self, op: Binary, a: Val, constant: i64) -> Val {
        self.binary(op, a, self.like(a, constant))
    }

    /// Floats compare false if either is NaN.
    pub fn compare(&self, op: Compare, Val(a): Val, Val(b): Val) -> Val {
        let (of_ints, of_floats) = match op {
            Compare::Eq => (IntPredicate::EQ, FloatPredicate::OEQ),
            Compare::Ne => (IntPredicate::NE, FloatPredicate::ONE),
            Compare::Lt => (IntPredicate::SLT, FloatPredicate::OLT),
            Compare::Le => (IntPredicate::SLE, FloatPredicate::OLE),
            Compare::Below => (IntPredicate::ULT, FloatPredicate::OLT),
        };
        let result = match a {
            BasicValueEnum::FloatValue(a) => self.builder.build_float_compare(of_floats, a, b.into_float_value(), ""),
            _ => self.builder.build_int_compare(of_ints, a.into_int_value(), b.into_int_value(), ""),
        };
        Val(result.expect(WELL_FORMED).into())
    }

    pub fn compare_with(&self, op: Compare, a: Val, constant: i64) -> Val {
        self.compare(op, a, self.like(a, constant))
    }

    pub fn not(&self, flag: Val) -> Val {
        self.binary_with(Binary::Xor, flag, 1)
    }

    pub fn negate_float(&self, Val(float): Val) -> Val {
        Val(self.builder.build_float_neg(float.into_float_value(), "").expect(WELL_FORMED).into())
    }

    pub fn cast(&self, cast: Cast, Val(value): Val, to: Ty) -> Val {
        let code = match cast {
            Cast::Truncate => InstructionOpcode::Trunc,
            Cast::ZeroExtend => InstructionOpcode::ZExt,
            Cast::Bits => InstructionOpcode::BitCast,
            Cast::IntToFloat => InstructionOpcode::SIToFP,
            Cast::FloatToInt => InstructionOpcode::FPToSI,
            Cast::IntToPointer => InstructionOpcode::IntToPtr,
            Cast::PointerToInt => InstructionOpcode::PtrToInt,
        };
        Val(self.builder.build_cast(code, value, self.ty(to), "").expect(WELL_FORMED))
    }

    pub fn select(&self, Val(condition): Val, Val(yes): Val, Val(no): Val) -> Val {
        Val(self.builder.build_select(condition.into_int_value(), yes, no, "").expect(WELL_FORMED))
    }

    /// The address so many elements of a type further on.
    pub fn index(&self, Val(pointer): Val, ty: Ty, Val(count): Val) -> Val {
        // SAFETY: a single index is valid for any element type.
        let address =
            unsafe { self.builder.build_gep(self.ty(ty), pointer.into_pointer_value(), &[count.into_int_value()], "") };
        Val(address.expect(WELL_FORMED).into())
    }

    /// Like `index`, within the storage that the pointer is in.
    pub fn element(&self, Val(pointer): Val, ty: Ty, Val(count): Val) -> Val {
        let (pointer, count) = (pointer.into_pointer_value(), count.into_int_value());
        // SAFETY: a single index is valid for any element type.
        Val(unsafe { self.builder.build_in_bounds_gep(self.ty(ty), pointer, &[count], "") }.expect(WELL_FORMED).into())
    }

    pub fn offset(&self, pointer: Val, bytes: i64) -> Val {
        if bytes == 0 { pointer } else { self.index(pointer, Ty::I8, self.word(bytes)) }
    }

    /// Without an alias the access is volatile: for what the runtime changes behind LLVM's back.
    pub fn load(&mut self, ty: Ty, Val(address): Val, alias: Option<Alias>) -> Val {
        let value = self.builder.build_load(self.ty(ty), address.into_pointer_value(), "").expect(WELL_FORMED);
        self.describe_access(value.as_instruction_value().expect(WELL_FORMED), alias);
        Val(value)
    }

    pub fn store(&mut self, Val(value): Val, Val(address): Val, alias: Option<Alias>) {
        let store = self.builder.build_store(address.into_pointer_value(), value).expect(WELL_FORMED);
        self.describe_access(store, alias);
    }

    /// Promises that a value just loaded is at least `low` and below `high`.
    pub fn promise_range(&self, Val(loaded): Val, low: i64, high: i64) {
        let range = self.context.metadata_node(&[self.word(low).0.into(), self.word(high).0.into()]);
        self.hint(loaded.as_instruction_value().expect(WELL_FORMED), "range", range);
    }

    fn describe_access(&mut self, access: InstructionValue<'static>, alias: Option<Alias>) {
        if alias.is_none() {
            access.set_volatile(true).expect(WELL_FORMED);
        }
        if self.takes_hints {
            let ty = self.alias_type(alias.or(Some(Alias("runtime", None)))).into();
            self.hint(access, "tbaa", self.context.metadata_node(&[ty, ty, self.word(0).0.into()]));
        }
    }

    fn alias_type(&mut self, alias: Option<Alias>) -> MetadataValue<'static> {
        if let Some(&known) = self.alias_types.get(&alias) {
            return known;
        }
        let node = match alias {
            None => self.context.metadata_node(&[self.context.metadata_string("memory").into()]),
            Some(Alias(kind, part)) => {
                let name = part.map_or_else(|| kind.into(), |(owner, index)| format!("{kind} {owner}.{index}"));
                let parent = self.alias_type(part.map(|_| Alias(kind, None)));
                self.context.metadata_node(&[
                    self.context.metadata_string(&name).into(),
                    parent.into(),
                    self.word(0).0.into(),
                ])
            }
        };
        self.alias_types.insert(alias, node);
        node
    }

    fn hint(&self, inst: InstructionValue<'static>, kind: &str, node: MetadataValue<'static>) {
        if self.takes_hints {
            inst.set_metadata(node, self.context.get_kind_id(kind)).expect(WELL_FORMED);
        }
    }

    pub fn call(&self, Callee(callee): Callee, args: &[Val]) -> SmallVec<Val, 2> {
        let args: SmallVec<BasicMetadataValueEnum, 8> = args.iter().map(|arg| arg.0.into()).collect();
        let call = self.builder.build_direct_call(callee, &args, "").expect(WELL_FORMED);
        call.set_call_convention(callee.get_call_conventions());
        if self.takes_hints && callee.get_call_conventions() != super::Convention::C as u32 {
            // Each call keeps the mark that says where it is.
            call.add_attribute(AttributeLoc::Function, self.attribute("nomerge", 0));
        }
        match call.try_as_basic_value().basic() {
            Some(BasicValueEnum::StructValue(results)) => (0..results.get_type().count_fields())
                .map(|position| Val(self.builder.build_extract_value(results, position, "").expect(WELL_FORMED)))
                .collect(),
            result => result.into_iter().map(Val).collect(),
        }
    }

    /// Calls one of LLVM's own functions, named without the `llvm.`.
    pub fn intrinsic(&self, name: &str, args: &[(Ty, Val)], results: &[Ty]) -> SmallVec<Val, 2> {
        let (params, args): (Vec<Ty>, Vec<Val>) = args.iter().copied().unzip();
        self.call(
            self.declare(&format!("llvm.{name}"), || Prototype {
                params,
                results: results.into(),
                ..Prototype::default()
            }),
            &args,
        )
    }

    pub fn label(&self) -> Label {
        Label(self.context.append_basic_block(self.function.expect(WELL_FORMED), ""))
    }

    /// Removes a block that was never entered, if nothing leads to it. Says whether it did.
    pub fn discard_if_unused(&self, Label(block): Label) -> bool {
        // SAFETY: nothing refers to the block, and the caller is told not to use its label again.
        block.get_first_use().is_none() && unsafe { block.delete() }.is_ok()
    }

    pub fn enter(&self, Label(block): Label) {
        self.builder.position_at_end(block);
    }

    pub fn here(&self) -> Label {
        Label(self.builder.get_insert_block().expect(WELL_FORMED))
    }

    /// The address of a word in the current function's frame.
    pub fn stack_slot(&self) -> Val {
        let (here, entry) =
            (self.here(), self.function.and_then(|function| function.get_first_basic_block()).expect(WELL_FORMED));
        self.builder.position_at(entry, &entry.get_first_instruction().expect(WELL_FORMED));
        let slot = self.builder.build_alloca(self.ty(Ty::I64), "").expect(WELL_FORMED);
        self.enter(here);
        Val(slot.into())
    }

    /// Adds a phi to a block that holds nothing else yet.
    pub fn phi(&self, label: Label, ty: Ty) -> Phi {
        let here = self.here();
        self.enter(label);
        let phi = self.builder.build_phi(self.ty(ty), "").expect(WELL_FORMED);
        self.enter(here);
        Phi(phi)
    }

    pub fn jump(&self, Label(target): Label) {
        self.builder.build_unconditional_branch(target).expect(WELL_FORMED);
    }

    pub fn branch(&self, Val(condition): Val, [yes, no]: [Label; 2], expected: Option<bool>) {
        let branch = self.builder.build_conditional_branch(condition.into_int_value(), yes.0, no.0).expect(WELL_FORMED);
        if let Some(expected) = expected.filter(|_| self.takes_hints) {
            let [yes, no] = [expected, !expected]
                .map(|is_likely| self.int(Ty::I32, if is_likely { LIKELY_WEIGHT } else { 1 }).0.into());
            self.hint(
                branch,
                "prof",
                self.context.metadata_node(&[self.context.metadata_string("branch_weights").into(), yes, no]),
            );
        }
    }

    pub fn ret(&self, results: &[Val]) {
        match results {
            [] => self.builder.build_return(None),
            [only] => self.builder.build_return(Some(&only.0)),
            _ => self.builder.build_aggregate_return(&results.iter().map(|result| result.0).collect::<Vec<_>>()),
        }
        .expect(WELL_FORMED);
    }

    pub fn unreachable(&self) {
        self.builder.build_unreachable().expect(WELL_FORMED);
    }
}
