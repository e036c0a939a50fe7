//! Allocation, fields and the write barrier.

use super::values::HEADER;
use super::{Code, Helper, Operand};
use crate::image::header;
use crate::llvm::{Alias, Binary, Cast, Compare, Ty, Val};
use crate::repr::{Repr, Storage, WORD, layout_number};
use abi::object::{Header, MAX_INLINE_WORDS, Run};
use abi::word::{FALSE, POINTER_TAG, TRUE};
use ir::executable::Place;
use ir::{HeapId, Member, Type};
use std::mem::offset_of;

/// No object lies in the first page of memory, so a pointer is never equal to an immediate.
const LOWEST_ADDRESS: i64 = 4096;

pub(super) fn alias(place: Place) -> Option<Alias> {
    Some(match place {
        Place::Field(layout, field) => Alias("field", Some((layout.as_u32(), field))),
        Place::Element(layout) => Alias("element", Some((layout.as_u32(), 0))),
        Place::Global(global) => Alias("global", Some((global.as_u32(), 0))),
    })
}

impl Code<'_, '_> {
    /// A new object. The caller fills in its traced words before anything else allocates.
    pub(super) fn allocate(&mut self, words: i64, header: Val) -> Val {
        self.allocate_sized(self.unit.word(words), header)
    }

    /// A size that is not constant must be one that has a class of its own.
    pub(super) fn allocate_sized(&mut self, size: Val, header: Val) -> Val {
        let slow = |code: &mut Self| code.help(Helper::Allocate, &[size])[0];
        let bump = |code: &mut Self, slow| {
            let run = code.unit.binary_with(Binary::ExactMul, size, size_of::<Run>() as i64);
            let run = code.unit.index(code.unit.symbol("y2l_runs"), Ty::I8, run);
            let [cursor, limit] =
                [offset_of!(Run, cursor), offset_of!(Run, limit)].map(|offset| code.unit.offset(run, offset as i64));
            let cell = code.unit.load(Ty::I64, cursor, None);
            let end = code.unit.binary(Binary::Add, cell, code.unit.binary_with(Binary::ExactMul, size, WORD));
            let limit = code.unit.load(Ty::I64, limit, None);
            code.guard(code.unit.not(code.unit.compare(Compare::Below, limit, end)), slow);
            code.unit.store(end, cursor, None);
            cell
        };
        let cell = match size.constant() {
            _ if self.is_compact => self.allocate_in_runtime(size),
            Some(words) if words > MAX_INLINE_WORDS as i64 => slow(self),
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
            let place = Place::Field(layout, field);
            let initial = match self.program.storage(place) {
                _ if self.types.contains(ty, Member::Unset) => self.stored_form(place, Operand::new(None, Type::UNSET)),
                Storage::Traced => Some(self.unit.word(0)),
                _ => None,
            };
            if let Some(initial) = initial {
                self.unit.store(initial, self.field_address(layout, field, object), alias(place));
            }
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
        self.load(Place::Field(layout, field), self.field_address(layout, field, object), wanted)
    }

    pub(super) fn store_field(&mut self, layout: HeapId, field: u32, object: Val, value: Operand) {
        let place = Place::Field(layout, field);
        if let Some(stored) = self.stored_form(place, value) {
            self.unit.store(stored, self.field_address(layout, field, object), alias(place));
            self.barrier_for(place, object, value, stored);
        }
    }

    /// Reads a place whose content is known to be of the wanted type.
    pub(super) fn load(&mut self, place: Place, address: Val, wanted: Type) -> Option<Val> {
        let ty = self.program.executable.place_type(place);
        let val = match self.program.storage(place) {
            Storage::Void => None,
            Storage::Float => Some(self.unit.load(Ty::F64, address, alias(place))),
            Storage::Byte => {
                let byte = self.unit.load(Ty::I8, address, alias(place));
                self.unbox(self.unit.cast(Cast::ZeroExtend, byte, Ty::I64), ty)
            }
            Storage::Traced | Storage::Immediate => {
                let word = self.unit.load(Ty::I64, address, alias(place));
                if self.is_always_pointer(ty) {
                    self.unit.promise_range(word, LOWEST_ADDRESS, i64::MAX);
                }
                Some(word)
            }
        };
        self.convert(Operand::new(val, ty), wanted)
    }

    /// What the place holds for the value. Making it may allocate.
    pub(super) fn stored_form(&mut self, place: Place, value: Operand) -> Option<Val> {
        let ty = self.program.executable.place_type(place);
        let val = self.convert(value, ty)?;
        Some(match (self.program.storage(place), self.program.repr(ty)) {
            (Storage::Byte, Repr::Bool) => {
                self.unit.select(val, self.unit.int(Ty::I8, TRUE as i64), self.unit.int(Ty::I8, FALSE as i64))
            }
            (Storage::Byte, _) => self.unit.cast(Cast::Truncate, val, Ty::I8),
            _ => val,
        })
    }

    /// Follows the store of a value in a place within the object.
    pub(super) fn barrier_for(&mut self, place: Place, object: Val, value: Operand, stored: Val) {
        let has = |test: &dyn Fn(Member) -> bool| self.types[value.ty].iter().any(|&member| test(member));
        let is_object = has(&|member| matches!(member, Member::String | Member::Object(_)));
        let may_be_boxed = has(&|member| member == Member::Float || member == Member::Integer && !value.is_fixnum);
        if self.program.storage(place) == Storage::Traced && (is_object || may_be_boxed) && stored.constant().is_none()
        {
            self.barrier(object, (!is_object).then_some(stored));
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
