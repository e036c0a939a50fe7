//! Chooses the code for each instruction that neither calls nor branches.

use super::{Code, Operand};
use crate::image::GLOBALS;
use crate::llvm::{Alias, Binary, Cast, Compare, Ty, Val};
use crate::repr::Repr;
use abi::object::Header;
use ir::executable::Place;
use ir::{GlobalId, Op, Primitive};
use std::mem::offset_of;

impl Code<'_, '_> {
    /// `result` describes the value to be made.
    pub(super) fn operation(&mut self, op: &Op, args: &[Operand], result: Operand) -> Option<Val> {
        let types = self.types;
        let val = match *op {
            Op::Const(ref literal) => return self.literal(literal, result.ty),
            Op::Cast => return self.convert(args[0], result.ty),
            Op::Primitive(primitive) => return self.primitive(primitive, args, result),
            Op::Fitting(primitive) => {
                let fixnum = |&operand: &Operand| Operand { is_fixnum: true, ..operand };
                return self.primitive(primitive, &args.iter().map(fixnum).collect::<Vec<_>>(), fixnum(&result));
            }
            Op::Fits(primitive) => self.fits(primitive, args[0].get(), args[1].get()).0,
            Op::MultiplyModulo => self.multiply_modulo(args),
            Op::ToRaw => self.low_bits(args[0]),
            Op::FromRaw(bits) => self.integer_of_bits(args[0].get(), bits),
            Op::Raw(primitive) => self.raw(primitive, args[0].get(), args[1].get()),
            Op::Storage => self.storage(args[0]),
            Op::IsDense => self.is_dense(args[0].get()),
            Op::Unlikely => return None,
            Op::Specialised(primitive, layout) => return self.specialised(primitive, layout, args, result.ty),
            Op::New(layout) => return Some(self.new_object(layout, args)),
            Op::Load(layout, field) => return self.load_field(layout, field, args[0].get(), result.ty),
            Op::Store(layout, field) => {
                self.store_field(layout, field, args[0].get(), args[1]);
                return None;
            }
            Op::GlobalGet(global) => return self.load(Place::Global(global), self.global(global), result.ty),
            Op::GlobalSet(global) => {
                let stored = self.stored_form(Place::Global(global), args[0])?;
                self.unit.store(stored, self.global(global), super::objects::alias(Place::Global(global)));
                return None;
            }
            Op::Test(wanted) => self.test(args[0], |member| types.contains(wanted, member)),
            Op::StackIsFull => {
                let frame =
                    self.unit.intrinsic("frameaddress.p0", &[(Ty::I32, self.unit.int(Ty::I32, 0))], &[Ty::Ptr])[0];
                let limit =
                    self.unit.load(Ty::I64, self.unit.symbol("y2l_stack_limit"), Some(Alias("stack limit", None)));
                self.unit.compare(Compare::Below, self.address_of(frame), limit)
            }
            _ => unreachable!("{op:?} is not a simple typed instruction"),
        };
        Some(val)
    }

    fn global(&self, global: GlobalId) -> Val {
        self.unit.offset(self.unit.symbol(GLOBALS), self.image.global_offset(global))
    }

    fn primitive(&mut self, primitive: Primitive, args: &[Operand], result: Operand) -> Option<Val> {
        use Primitive::*;
        let arg = |position: usize| args[position].get();
        let float_function = |code: &Self, name| code.unit.intrinsic(name, &[(Ty::F64, arg(0))], &[Ty::F64])[0];
        Some(match primitive {
            IntAdd | IntSub | IntMul | IntDiv | IntMod | IntAnd | IntOr | IntXor | IntShl | IntShr => {
                self.arithmetic(primitive, [args[0], args[1]], result.is_fixnum)
            }
            IntLt => self.compare_integers(Compare::Lt, [args[0], args[1]]),
            IntLe => self.compare_integers(Compare::Le, [args[0], args[1]]),
            IntEq => self.compare_integers(Compare::Eq, [args[0], args[1]]),
            IntToFloat => self.integer_to_float(args[0]),
            IsFixnum => self.are_fixnums(args),
            IndexWithin => self.index_within(args[0], arg(1)),
            FixnumAdd if result.is_natural => self.unit.binary(Binary::ExactAdd, arg(0), arg(1)),
            FixnumAdd => self.unit.binary(Binary::Add, arg(0), arg(1)),
            FixnumSub => self.unit.binary(Binary::Sub, arg(0), arg(1)),
            FixnumMul => self.unit.binary(Binary::Mul, arg(0), self.untag(arg(1))),
            FixnumLt | FloatLt => self.unit.compare(Compare::Lt, arg(0), arg(1)),
            FixnumLe | FloatLe => self.unit.compare(Compare::Le, arg(0), arg(1)),
            FloatEq => self.unit.compare(Compare::Eq, arg(0), arg(1)),
            FloatAdd => self.unit.binary(Binary::FloatAdd, arg(0), arg(1)),
            FloatSub => self.unit.binary(Binary::FloatSub, arg(0), arg(1)),
            FloatMul => self.unit.binary(Binary::FloatMul, arg(0), arg(1)),
            FloatDiv => self.unit.binary(Binary::FloatDiv, arg(0), arg(1)),
            FloatNeg => self.unit.negate_float(arg(0)),
            FloatAbs => float_function(self, "fabs.f64"),
            FloatSqrt => float_function(self, "sqrt.f64"),
            FloatToFixnum => self.tag(self.unit.cast(Cast::FloatToInt, arg(0), Ty::I64)),
            SignalHasArrived => {
                let count = self.unit.load(Ty::I32, self.unit.symbol("y2l_signal_arrivals"), None);
                self.unit.compare_with(Compare::Ne, count, 0)
            }
            Same => self.same(args[0], args[1]),
            Identity if self.program.repr(args[0].ty) == Repr::Float => {
                self.tag(self.unit.cast(Cast::Bits, arg(0), Ty::I64))
            }
            Identity => {
                let word = self.word(args[0]);
                self.tag(word)
            }
            IsFrozen => {
                let frozen = self.header_byte(arg(0), offset_of!(Header, frozen));
                self.unit.compare_with(Compare::Ne, frozen, 0)
            }
            Freeze => {
                self.unit.store(
                    self.unit.int(Ty::I8, 1),
                    self.field(arg(0), offset_of!(Header, frozen) as i64),
                    super::values::HEADER,
                );
                return None;
            }
            ArrayLength | ArrayCapacity | ArrayReserve | ArrayExtendFront | ArraySetLength | StringBytesize
            | StringByte | StringEncoding | StringContent | StringOfAscii => {
                return self.sequence_primitive(primitive, args);
            }
            IsInstance | IsLiteral | Allocate | Copy | ArrayNew | ArrayLoad | ArrayStore | ArrayDropFront
            | ArrayCopy | ArrayShare => {
                unreachable!("{primitive:?} needs a layout")
            }
        })
    }
}
