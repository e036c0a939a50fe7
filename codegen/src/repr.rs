//! How a value of each type is held in a register and in memory.

use crate::llvm::Ty;
use abi::image::{Layout, LayoutKind};
use abi::object::layout::FIRST_FREE;
use ir::executable::{Content, Place};
use ir::{Executable, HeapId, Member, Type, Types};

pub const WORD: i64 = size_of::<abi::word::Word>() as i64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repr {
    /// The type has at most one value.
    Void,
    Bool,
    /// With reserved NaNs for `nil` and unset.
    Float,
    /// See [`abi::word`].
    Word,
}

impl Repr {
    pub fn of(types: &Types, ty: Type) -> Repr {
        match &types[ty] {
            [] => Repr::Void,
            [only] if only.is_single_valued() => Repr::Void,
            _ if ty == Type::BOOL => Repr::Bool,
            [Member::Float, others @ ..]
                if others.iter().all(|member| matches!(member, Member::Nil | Member::Unset)) =>
            {
                Repr::Float
            }
            _ => Repr::Word,
        }
    }

    pub fn ty(self) -> Option<Ty> {
        match self {
            Repr::Void => None,
            Repr::Bool => Some(Ty::I1),
            Repr::Float => Some(Ty::F64),
            Repr::Word => Some(Ty::I64),
        }
    }
}

/// The forms that a field, element or global takes, in the order that fields are laid out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    /// A word that the collector must look at.
    Traced,
    Immediate,
    Float,
    /// The low byte of the word.
    Byte,
    Void,
}

impl Storage {
    pub fn of(program: &Executable, place: Place) -> Storage {
        let (types, ty) = (&program.types, program.place_type(place));
        let is_small = program.bignum_places.as_ref().is_some_and(|places| !places.contains(&place));
        let fits_byte = |member: &Member| matches!(member, Member::True | Member::False | Member::Nil | Member::Unset);
        let is_immediate = |member: &Member| {
            member.is_single_valued()
                || matches!(member, Member::Symbol | Member::Raw)
                || *member == Member::Integer && is_small
        };
        match Repr::of(types, ty) {
            Repr::Void => Storage::Void,
            Repr::Float => Storage::Float,
            _ if types[ty].iter().all(fits_byte) => Storage::Byte,
            _ if types[ty].iter().all(is_immediate) => Storage::Immediate,
            _ => Storage::Traced,
        }
    }

    pub fn size(self) -> i64 {
        match self {
            Storage::Void => 0,
            Storage::Byte => 1,
            _ => WORD,
        }
    }
}

/// Where an object keeps its fields.
pub struct Shape {
    pub offsets: Vec<i64>,
    /// The size of the cell, header included.
    pub words: i64,
    /// What the collector needs to know.
    pub description: Layout,
}

impl Shape {
    pub fn of(program: &Executable, layout: HeapId) -> Shape {
        let fields = match &program.layouts[layout].content {
            Content::Fields(fields) => fields,
            Content::Elements(_) => {
                let storage = Storage::of(program, Place::Element(layout));
                let kind =
                    if storage == Storage::Traced { LayoutKind::WordSequence } else { LayoutKind::PlainSequence };
                let words = size_of::<abi::object::Sequence>() as i64 / WORD;
                return Shape { offsets: Vec::new(), words, description: Layout { kind, size: storage.size() as u32 } };
            }
        };
        let mut order: Vec<(Storage, usize)> =
            (0..fields.len()).map(|field| (Storage::of(program, Place::Field(layout, field as u32)), field)).collect();
        order.sort_unstable();
        let (mut offsets, mut end) = (vec![0; fields.len()], WORD);
        for &(storage, field) in &order {
            offsets[field] = end;
            end += storage.size();
        }
        let traced = order.iter().filter(|(storage, _)| *storage == Storage::Traced).count() as u32;
        Shape { offsets, words: words_for(end).max(2), description: Layout { kind: LayoutKind::Fields, size: traced } }
    }
}

pub fn words_for(bytes: i64) -> i64 {
    (bytes + WORD - 1) / WORD
}

/// The number in the header of objects with this layout.
pub fn layout_number(layout: HeapId) -> u32 {
    FIRST_FREE + layout.as_u32()
}

/// The number in the headers of those values of a member that live in the heap.
pub fn heap_layout(member: Member) -> Option<u32> {
    match member {
        Member::Integer => Some(abi::object::layout::BIGNUM),
        Member::Float => Some(abi::object::layout::FLOAT),
        Member::String => Some(abi::object::layout::STRING),
        Member::Object(layout) => Some(layout_number(layout)),
        _ => None,
    }
}
