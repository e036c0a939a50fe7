//! Allocation, fields and the write barrier.

use super::values::HEADER;
use super::{Code, Helper, Operand};
use crate::image::header;
use crate::llvm::{Alias, Binary, Cast, Compare, Ty, Val};
use crate::repr::{Repr, Storage, WORD, layout_number};
use abi::object::{Header, MAX_INLINE_WORDS, Run};
use abi::word::{FALSE, POINTER_TAG, TRUE};
use ir::{HeapId, Member, Type};
use std::mem::offset_of;

/// No object lies in the first page of memory, so a pointer is never equal to an immediate.
const LOWEST_ADDRESS: i64 = 4096;

fn field_alias(layout: HeapId, field: u32) -> Option<Alias> {
    Some(Alias("field", Some((layout.as_u32(), field))))
}

impl Code<'_, '_> {
    /// A new object. The caller fills in its traced words before anything else allocates.
    pub(super) fn allocate(&mut self, words: i64, header: Val) -> Val {
        let size = self.unit.word(words);
        let slow = |code: &mut Self| code.help(Helper::Allocate, &[size])[0];
        let bump = |code: &mut Self, slow| {
            let run = code.unit.offset(code.unit.symbol("y2l_runs"), words * size_of::<Run>() as i64);
            let [cursor, limit] =
                [offset_of!(Run, cursor), offset_of!(Run, limit)].map(|offset| code.unit.offset(run, offset as i64));
            let cell = code.unit.load(Ty::I64, cursor, None);
            let (end, limit) =
                (code.unit.binary_with(Binary::Add, cell, words * WORD), code.unit.load(Ty::I64, limit, None));
            code.guard(code.unit.not(code.unit.compare(Compare::Below, limit, end)), slow);
            code.unit.store(end, cursor, None);
            cell
        };
        let cell = match words {
            _ if self.is_compact => self.allocate_in_runtime(size),
            _ if words > MAX_INLINE_WORDS as i64 => slow(self),
            _ => self.with_slow_path(Ty::I64, bump, slow),
        };
        let object = self.unit.binary_with(Binary::Add, cell, POINTER_TAG as i64);
        self.unit.store(header, self.field(object, 0), HEADER);
        self.youngest = Some(object);
        object
    }

    pub(super) fn allocate_layout(&mut self, layout: HeapId, extra_words: i64) -> Val {
        self.allocate(self.program.shapes[layout].words + extra_words, self.unit.word(header(layout_number(layout))))
    }

    pub(super) fn new_object(&mut self, layout: HeapId, elements: &[Operand]) -> Val {
        let description = &self.program.executable.layouts[layout];
        if description.element().is_some() {
            return self.array_literal(layout, elements);
        }
        let object = self.allocate_layout(layout, 0);
        for (&(_, ty), field) in description.fields().iter().zip(0..) {
            let initial = match Storage::of(self.types, ty) {
                _ if self.types.contains(ty, Member::Unset) => self.stored_form(Operand::new(None, Type::UNSET), ty),
                Storage::Traced => Some(self.unit.word(0)),
                _ => None,
            };
            initial.into_iter().for_each(|initial| {
                self.unit.store(initial, self.field_address(layout, field, object), field_alias(layout, field))
            });
        }
        object
    }

    pub(super) fn copy_object(&mut self, layout: HeapId, original: Val) -> Val {
        let copy = self.allocate_layout(layout, 0);
        for (&(_, ty), field) in self.program.executable.layouts[layout].fields().iter().zip(0..) {
            let value = self.load_field(layout, field, original, ty);
            self.store_field(layout, field, copy, Operand::new(value, ty));
        }
        copy
    }

    fn field_address(&self, layout: HeapId, field: u32, object: Val) -> Val {
        self.field(object, self.program.shapes[layout].offsets[field as usize])
    }

    pub(super) fn load_field(&mut self, layout: HeapId, field: u32, object: Val, wanted: Type) -> Option<Val> {
        let (_, ty) = self.program.executable.layouts[layout].fields()[field as usize];
        self.load(self.field_address(layout, field, object), field_alias(layout, field), ty, wanted)
    }

    pub(super) fn store_field(&mut self, layout: HeapId, field: u32, object: Val, value: Operand) {
        let (_, ty) = self.program.executable.layouts[layout].fields()[field as usize];
        if let Some(stored) = self.stored_form(value, ty) {
            self.unit.store(stored, self.field_address(layout, field, object), field_alias(layout, field));
            self.barrier_for(object, value, ty, stored);
        }
    }

    /// Reads a place of one type, whose content is known to be of the wanted one.
    pub(super) fn load(&mut self, address: Val, alias: Option<Alias>, ty: Type, wanted: Type) -> Option<Val> {
        let val = match Storage::of(self.types, ty) {
            Storage::Void => None,
            Storage::Float => Some(self.unit.load(Ty::F64, address, alias)),
            Storage::Byte => {
                let byte = self.unit.load(Ty::I8, address, alias);
                self.unbox(self.unit.cast(Cast::ZeroExtend, byte, Ty::I64), ty)
            }
            Storage::Traced | Storage::Immediate => {
                let word = self.unit.load(Ty::I64, address, alias);
                if self.is_always_pointer(ty) {
                    self.unit.promise_range(word, LOWEST_ADDRESS, i64::MAX);
                }
                Some(word)
            }
        };
        self.convert(Operand::new(val, ty), wanted)
    }

    /// What a place of the type holds for the value. Making it may allocate.
    pub(super) fn stored_form(&mut self, value: Operand, ty: Type) -> Option<Val> {
        let val = self.convert(value, ty)?;
        Some(match (Storage::of(self.types, ty), self.program.repr(ty)) {
            (Storage::Byte, Repr::Bool) => {
                self.unit.select(val, self.unit.int(Ty::I8, TRUE as i64), self.unit.int(Ty::I8, FALSE as i64))
            }
            (Storage::Byte, _) => self.unit.cast(Cast::Truncate, val, Ty::I8),
            _ => val,
        })
    }

    /// Follows the store of a value in a place of the type within the object.
    pub(super) fn barrier_for(&mut self, object: Val, value: Operand, ty: Type, stored: Val) {
        let may_point = self.types[value.ty].iter().any(|&member| crate::repr::heap_layout(member).is_some());
        if Storage::of(self.types, ty) == Storage::Traced
            && may_point
            && !value.is_fixnum
            && stored.constant().is_none()
        {
            let is_mostly_immediate =
                self.types[value.ty].iter().all(|member| !matches!(member, Member::String | Member::Object(_)));
            self.barrier(object, is_mostly_immediate.then_some(stored));
        }
    }

    /// Tells the collector that the object may now hold a young one. It skips that if `stored` is no pointer.
    pub(super) fn barrier(&mut self, object: Val, stored: Option<Val>) {
        if self.youngest == Some(object) {
            return;
        }
        let (youngest, done, remember) = (self.youngest, self.unit.label(), self.unit.label());
        if let Some(stored) = stored.filter(|_| !self.is_compact) {
            let is_odd = self.unit.label();
            self.unit.branch(self.has_tag(stored, 1, 0), [done, is_odd], Some(true));
            self.unit.enter(is_odd);
        }
        let is_armed = self.unit.load(Ty::I8, self.field(object, offset_of!(Header, barrier) as i64), None);
        self.unit.branch(self.unit.compare_with(Compare::Eq, is_armed, 0), [done, remember], Some(true));
        self.unit.enter(remember);
        self.help(Helper::Remember, &[object]);
        self.unit.jump(done);
        self.unit.enter(done);
        self.youngest = youngest;
    }

    pub(super) fn header_byte(&mut self, object: Val, offset: usize) -> Val {
        let byte = self.unit.load(Ty::I8, self.field(object, offset as i64), HEADER);
        self.unit.cast(Cast::ZeroExtend, byte, Ty::I64)
    }
}
