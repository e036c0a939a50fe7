//! Small functions that a unit defines for itself: slow paths, and the long forms of compact code.

use super::Code;
use super::values::BOXED_FLOAT;
use crate::image::{FIXED_OBJECTS, Image, ZERO_OFFSET, header};
use crate::llvm::{Callee, Cast, Compare, Convention, Memory, Prototype, Ty, Val};
use crate::repr::WORD;
use abi::primitives::Signature;
use ir::{Member, Type};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(super) enum Helper {
    /// Calls the runtime, and keeps the caller's registers.
    Preserving(&'static Signature),
    Allocate,
    Remember,
    BoxFloat,
    UnboxFloat,
    NewString,
    /// Takes a word and the name of the function that holds it.
    Check(Type),
}

const RESERVED: [Member; 2] = [Member::Nil, Member::Unset];

impl Helper {
    fn describe(self) -> (String, Prototype) {
        let plain = |params: &[Ty], results: &[Ty]| Prototype {
            params: params.into(),
            results: results.into(),
            memory: Memory::Reads,
            ..Prototype::default()
        };
        let (name, prototype) = match self {
            Helper::Preserving(signature) => (signature.name, super::calls::prototype(signature)),
            Helper::Allocate => ("allocate", plain(&[Ty::I64], &[Ty::I64])),
            Helper::Remember => ("remember", plain(&[Ty::I64], &[])),
            Helper::BoxFloat => ("box_float", plain(&[Ty::F64], &[Ty::I64])),
            Helper::UnboxFloat => ("unbox_float", plain(&[Ty::I64], &[Ty::F64])),
            Helper::NewString => ("new_string", plain(&[Ty::I64, Ty::Ptr, Ty::I64], &[Ty::I64])),
            Helper::Check(ty) => return (format!("helper.check.{ty}"), plain(&[Ty::I64; 2], &[])),
        };
        let is_slow_path = !matches!(self, Helper::UnboxFloat | Helper::NewString);
        (
            format!("helper.{name}"),
            Prototype { convention: if is_slow_path { Convention::PreserveMost } else { Convention::C }, ..prototype },
        )
    }
}

impl Code<'_, '_> {
    fn declare_helper(&mut self, helper: Helper) -> Callee {
        let (name, prototype) = helper.describe();
        self.unit.declare(&name, || {
            self.wanted.push(helper);
            prototype
        })
    }

    pub(super) fn help(&mut self, helper: Helper, args: &[Val]) -> SmallVec<Val, 2> {
        let callee = self.declare_helper(helper);
        self.call(callee, args)
    }

    pub(super) fn define_helper(mut self, helper: Helper) {
        let callee = self.declare_helper(helper);
        self.unit.make_private(callee);
        let args = self.unit.define(callee, false);
        let result = match helper {
            Helper::Preserving(signature) => self.call_native(signature, &args),
            Helper::Allocate => Some(self.allocate_in_runtime(args[0])),
            Helper::Remember => {
                self.remember(args[0]);
                None
            }
            Helper::Check(ty) => {
                self.define_check(ty, args[0], args[1]);
                None
            }
            Helper::BoxFloat => Some(self.box_float(args[0])),
            Helper::UnboxFloat => Some(self.unbox_float(args[0], &RESERVED)),
            Helper::NewString => Some(self.borrowing_string([args[0], args[1], args[2]])),
        };
        self.unit.ret(result.as_slice());
    }

    fn box_float(&mut self, float: Val) -> Val {
        let bits = self.unit.cast(Cast::Bits, float, Ty::I64);
        let reserved =
            RESERVED.map(|member| (Image::float_bits(member), self.unit.word(self.image.word(member) as i64)));
        for (pattern, word) in reserved.into_iter().chain([(0, self.static_object(FIXED_OBJECTS, ZERO_OFFSET))]) {
            let (found, next) = (self.unit.label(), self.unit.label());
            self.unit.branch(self.unit.compare_with(Compare::Eq, bits, pattern as i64), [found, next], None);
            self.unit.enter(found);
            self.unit.ret(&[word]);
            self.unit.enter(next);
        }
        let boxed = |code: &mut Self| {
            let object = code.allocate(2, code.unit.word(header(abi::object::layout::FLOAT)));
            code.unit.store(bits, code.field(object, WORD), BOXED_FLOAT);
            object
        };
        self.with_slow_path(Ty::I64, |code, slow| code.immediate_float(float, slow), boxed)
    }
}
