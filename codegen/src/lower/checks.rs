//! Checks values against their inferred types at run time, to find faults in inference.

use super::{Code, Helper, Lowerer, Operand};
use crate::image::FROZEN_STRINGS;
use crate::llvm::Val;
use crate::repr::Repr;
use ir::function::Text;
use ir::{Member, Type, Value};
use std::rc::Rc;

impl Lowerer<'_, '_> {
    /// Stops the program unless the value belongs to the type.
    pub(super) fn check(&mut self, value: Value, ty: Type) {
        let operand = self.operand(value);
        let is_certain = matches!(self.code.program.repr(operand.ty), Repr::Void | Repr::Bool) && operand.ty == ty;
        if self.code.program.checks_types && !is_certain && operand.ty != Type::RAW && operand.ty != Type::EMPTY {
            let word = self.code.word(operand);
            self.check_word(word, ty);
        }
    }

    /// Stops the program where inference says that it never comes.
    pub(super) fn check_unreachable(&mut self) {
        if self.code.program.checks_types {
            self.check_word(self.code.unit.word(abi::word::NIL as i64), Type::EMPTY);
        }
    }

    fn check_word(&mut self, word: Val, ty: Type) {
        let place = self.code.message(self.code.program.symbol(self.id));
        self.code.help(Helper::Check(ty), &[word, place]);
    }
}

impl Code<'_, '_> {
    fn message(&mut self, text: String) -> Val {
        let offset =
            self.image.frozen_string(&Rc::new(Text { bytes: text.into(), encoding: abi::object::encoding::UTF_8 }));
        self.static_object(FROZEN_STRINGS, offset)
    }

    pub(super) fn define_check(&mut self, ty: Type, word: Val, place: Val) {
        let (passed, failed) = (self.unit.label(), self.unit.label());
        let belongs = match &self.types[ty] {
            [] => self.unit.flag(false),
            // The word is taken for an Integer, and a String for another possibility, so that nothing is assumed of it.
            members => self.is_among(Operand::new(Some(word), Type::INTEGER), members, &[Member::String]),
        };
        self.unit.branch(belongs, [passed, failed], None);
        self.unit.enter(failed);
        let expected = self.message(self.program.executable.display_type(ty));
        self.call_runtime(ir::primitive::runtime("type_mismatch").expect("declared"), &[place, expected, word]);
        self.unit.unreachable();
        self.unit.enter(passed);
    }
}
