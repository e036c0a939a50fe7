//! Arrays and strings, which share the shape of a [`Sequence`].

use super::objects::alias;
use super::values::HEADER;
use super::{Code, Helper, Operand};
use crate::image::{TEXT, header, string_header};
use crate::llvm::{Alias, Binary, Cast, Compare, Ty, Val};
use crate::repr::{Storage, WORD, layout_number, words_for};
use abi::object::{Header, MAX_INLINE_WORDS, Sequence, content, layout};
use ir::executable::Place;
use ir::function::Text;
use ir::{HeapId, Member, Primitive, Type};
use std::mem::offset_of;

const SEQUENCE_BYTES: i64 = size_of::<Sequence>() as i64;
const SEQUENCE_WORDS: i64 = SEQUENCE_BYTES / WORD;
const STRING_BYTES: Option<Alias> = Some(Alias("string bytes", None));
/// The room that an array starts with when it may stay small, so that its first elements need no buffer.
const SPARE_WORDS: i64 = 4;

#[derive(Clone, Copy)]
enum Part {
    Length,
    Data,
    Capacity,
}

/// Whose memory is meant: strings, arrays of one layout, or any array.
#[derive(Clone, Copy)]
enum Owner {
    String,
    Array(Option<HeapId>),
}

impl Owner {
    fn alias(self, part: Part) -> Option<Alias> {
        Some(match self {
            Owner::String => Alias("string", Some((part as u32, 0))),
            Owner::Array(layout) => {
                Alias(["length", "data", "capacity"][part as usize], layout.map(|layout| (layout.as_u32(), 0)))
            }
        })
    }
}

impl Code<'_, '_> {
    fn part_address(&self, sequence: Val, part: Part) -> Val {
        let offsets = [offset_of!(Sequence, length), offset_of!(Sequence, data), offset_of!(Sequence, capacity)];
        self.field(sequence, offsets[part as usize] as i64)
    }

    fn get(&mut self, owner: Owner, sequence: Val, part: Part) -> Val {
        let (address, alias) = (self.part_address(sequence, part), owner.alias(part));
        if let Part::Data = part {
            return self.unit.load(Ty::Ptr, address, alias);
        }
        let count = self.unit.load(Ty::I64, address, alias);
        self.unit.promise_range(count, 0, abi::object::LONGEST_SEQUENCE);
        count
    }

    fn set(&mut self, owner: Owner, sequence: Val, part: Part, value: Val) {
        self.unit.store(value, self.part_address(sequence, part), owner.alias(part));
    }

    /// Fills in a new sequence whose elements follow it in its cell, and gives their address.
    fn start_inline(&mut self, owner: Owner, sequence: Val, length: i64, capacity: Val) -> Val {
        let data = self.field(sequence, SEQUENCE_BYTES);
        let parts = [(Part::Length, self.unit.word(length)), (Part::Data, data), (Part::Capacity, capacity)];
        parts.into_iter().for_each(|(part, value)| self.set(owner, sequence, part, value));
        data
    }

    fn element_type(&self, layout: HeapId) -> (Type, Storage) {
        let ty = self.program.executable.layouts[layout].element().expect("an array's layout");
        (ty, self.program.storage(Place::Element(layout)))
    }

    pub(super) fn array_literal(&mut self, layout: HeapId, elements: &[Operand]) -> Val {
        let ((_, storage), length) = (self.element_type(layout), elements.len() as i64);
        let stored: Vec<Option<Val>> =
            elements.iter().map(|&element| self.stored_form(Place::Element(layout), element)).collect();
        let size = storage.size().max(1);
        let words = if length == 0 { SPARE_WORDS } else { words_for(length * size) };
        let array = self.allocate_layout(layout, words);
        let data = self.start_inline(Owner::Array(Some(layout)), array, length, self.unit.word(words * WORD / size));
        elements.iter().for_each(|&element| self.note_nil(layout, array, element));
        for (value, position) in stored.into_iter().flatten().zip(0..) {
            self.unit.store(value, self.unit.offset(data, position * storage.size()), alias(Place::Element(layout)));
        }
        array
    }

    fn new_array(&mut self, layout: HeapId, capacity: Val) -> Val {
        let per_word = WORD / self.element_type(layout).1.size().max(1);
        let fits_cell =
            self.unit.compare_with(Compare::Le, capacity, (MAX_INLINE_WORDS as i64 - SEQUENCE_WORDS) * per_word);
        let is_empty = self.unit.compare_with(Compare::Le, capacity, 0);
        let words =
            self.unit.binary_with(Binary::Div, self.unit.binary_with(Binary::Add, capacity, per_word - 1), per_word);
        let words = self.unit.select(
            fits_cell,
            self.unit.select(is_empty, self.unit.word(SPARE_WORDS), words),
            self.unit.word(0),
        );
        let size = self.unit.binary_with(Binary::Add, words, SEQUENCE_WORDS);
        let array = self.allocate_sized(size, self.unit.word(header(layout_number(layout))));
        self.start_inline(Owner::Array(Some(layout)), array, 0, self.unit.binary_with(Binary::Mul, words, per_word));
        if fits_cell.constant().is_none_or(|known| known == 0) {
            let (grow, done) = (self.unit.label(), self.unit.label());
            self.unit.branch(fits_cell, [done, grow], None);
            self.unit.enter(grow);
            self.reserve(array, capacity);
            self.unit.jump(done);
            self.unit.enter(done);
        }
        array
    }

    fn owner(&self, sequence: Operand) -> Owner {
        match self.types.sole(sequence.ty) {
            Some(Member::String) => Owner::String,
            Some(Member::Object(layout)) => Owner::Array(Some(layout)),
            _ => Owner::Array(None),
        }
    }

    pub(super) fn storage(&mut self, sequence: Operand) -> Val {
        let data = self.get(self.owner(sequence), sequence.get(), Part::Data);
        self.address_of(data)
    }

    /// `known` is the sequence's storage, if that has been read already.
    fn element_address(&mut self, owner: Owner, sequence: Val, index: Operand, known: Option<&Operand>) -> Val {
        let data = match known {
            Some(storage) => self.unit.cast(Cast::IntToPointer, storage.get(), Ty::Ptr),
            None => self.get(owner, sequence, Part::Data),
        };
        match owner {
            // A tagged index counts half words.
            Owner::Array(Some(layout)) if self.element_type(layout).1.size() == WORD => {
                self.unit.element(data, Ty::I32, index.get())
            }
            _ => self.unit.element(data, Ty::I8, self.unit.binary_with(Binary::UnsignedShr, index.get(), 1)),
        }
    }

    pub(super) fn is_dense(&mut self, array: Val) -> Val {
        let has_held_nil = self.header_byte(array, offset_of!(Header, content));
        self.unit.compare_with(Compare::Eq, has_held_nil, 0)
    }

    /// Keeps `is_dense` true to its word, for an array that gets the element.
    fn note_nil(&mut self, layout: HeapId, array: Val, element: Operand) {
        if self.program.tests_density.contains(layout) && self.types.contains(element.ty, Member::Nil) {
            let is_nil = self.test(element, |member| member == Member::Nil);
            self.note_nil_if(array, is_nil);
        }
    }

    fn note_nil_if(&mut self, array: Val, condition: Val) {
        let address = self.field(array, offset_of!(Header, content) as i64);
        let (old, new) = (self.unit.load(Ty::I8, address, HEADER), self.unit.cast(Cast::ZeroExtend, condition, Ty::I8));
        self.unit.store(self.unit.binary(Binary::Or, old, new), address, HEADER);
    }

    pub(super) fn specialised(
        &mut self,
        primitive: Primitive,
        layout: HeapId,
        args: &[Operand],
        wanted: Type,
    ) -> Option<Val> {
        let (first, owner) = (args[0].get(), Owner::Array(Some(layout)));
        match primitive {
            Primitive::Copy => Some(self.copy_object(layout, first)),
            Primitive::ArrayNew => Some(self.new_array(layout, self.untag(first))),
            Primitive::ArrayLoad => {
                let address = self.element_address(owner, first, args[1], args.get(2));
                self.load(Place::Element(layout), address, wanted)
            }
            Primitive::ArrayStore => {
                let stored = self.stored_form(Place::Element(layout), args[2])?;
                let address = self.element_address(owner, first, args[1], args.get(3));
                self.unit.store(stored, address, alias(Place::Element(layout)));
                self.note_nil(layout, first, args[2]);
                self.barrier_for(Place::Element(layout), first, args[2], stored);
                None
            }
            Primitive::ArrayDropFront => {
                let rest = self.element_address(owner, first, args[1], None);
                self.set(owner, first, Part::Data, rest);
                for part in [Part::Length, Part::Capacity] {
                    let count = self.get(owner, first, part);
                    self.set(owner, first, part, self.unit.binary(Binary::Sub, count, self.untag(args[1].get())));
                }
                None
            }
            Primitive::ArrayCopy => {
                let copied = self.copy_elements(layout, args);
                Some(self.unit.flag(copied))
            }
            Primitive::ArrayShare => {
                let shared = self.share_elements(layout, args);
                Some(self.unit.flag(shared))
            }
            _ => unreachable!("{primitive:?} takes no layout"),
        }
    }

    /// Whether an array of the first layout can hold the bytes of the second's elements as they are.
    fn stores_alike(&self, layout: HeapId, source: HeapId) -> bool {
        let ((ty, storage), (source_type, source_storage)) = (self.element_type(layout), self.element_type(source));
        let are_words = (storage, source_storage) == (Storage::Traced, Storage::Immediate);
        (storage == source_storage || are_words) && self.types.is_subtype(source_type, ty)
    }

    /// Keeps `is_dense` true to its word, for an array that gets some of another's elements.
    fn note_nils_from(&mut self, layout: HeapId, array: Val, source: HeapId, from: Val) {
        if self.program.tests_density.contains(layout) && self.types.contains(self.element_type(source).0, Member::Nil)
        {
            let is_known = self.program.tests_density.contains(source);
            let is_dense = if is_known { self.is_dense(from) } else { self.unit.flag(false) };
            self.note_nil_if(array, self.unit.not(is_dense));
        }
    }

    /// Says whether it could.
    fn share_elements(&mut self, layout: HeapId, args: &[Operand]) -> bool {
        let &[to, count, from, start] = args else { unreachable!("verified") };
        let source = self.types.heap_ids(from.ty).next().expect("an array");
        let can_share = self.stores_alike(layout, source) && self.element_type(layout).1 != Storage::Void;
        if can_share {
            self.share(to.get(), from.get(), self.untag(start.get()), self.untag(count.get()));
            self.note_nils_from(layout, to.get(), source, from.get());
        }
        can_share
    }

    /// Says whether it could.
    fn copy_elements(&mut self, layout: HeapId, args: &[Operand]) -> bool {
        let &[to, at, from, start, count] = args else { unreachable!("verified") };
        let source = self.types.heap_ids(from.ty).next().expect("an array");
        let (storage, is_alike) = (self.element_type(layout).1, self.stores_alike(layout, source));
        if is_alike && storage != Storage::Void {
            let target = self.element_address(Owner::Array(Some(layout)), to.get(), at, None);
            let origin = self.element_address(Owner::Array(Some(source)), from.get(), start, None);
            let bytes = self.unit.binary_with(Binary::ExactMul, self.untag(count.get()), storage.size());
            let args = [(Ty::Ptr, target), (Ty::Ptr, origin), (Ty::I64, bytes), (Ty::I1, self.unit.flag(false))];
            self.unit.intrinsic("memmove.p0.p0.i64", &args, &[]);
            self.note_nils_from(layout, to.get(), source, from.get());
            if self.element_type(source).1 == Storage::Traced {
                self.barrier(to.get(), None);
            }
        }
        is_alike
    }

    pub(super) fn sequence_primitive(&mut self, primitive: Primitive, args: &[Operand]) -> Option<Val> {
        let first = args[0].get();
        let array = self.owner(args[0]);
        let int = match primitive {
            Primitive::ArrayLength => self.get(array, first, Part::Length),
            Primitive::ArrayCapacity => self.get(array, first, Part::Capacity),
            Primitive::StringBytesize => self.get(Owner::String, first, Part::Length),
            Primitive::StringEncoding => self.header_byte(first, offset_of!(Header, encoding)),
            Primitive::StringContent => self.header_byte(first, offset_of!(Header, content)),
            Primitive::StringByte => {
                let address = self.element_address(Owner::String, first, args[1], args.get(2));
                let byte = self.unit.load(Ty::I8, address, STRING_BYTES);
                self.unit.cast(Cast::ZeroExtend, byte, Ty::I64)
            }
            Primitive::StringOfAscii => {
                return Some(self.string_of_ascii(self.untag(first), self.untag(args[1].get())));
            }
            Primitive::ArrayReserve => {
                self.reserve(first, self.untag(args[1].get()));
                return None;
            }
            Primitive::ArrayExtendFront => {
                self.extend_front(first, self.untag(args[1].get()));
                return None;
            }
            Primitive::ArraySetLength => {
                self.set(array, first, Part::Length, self.untag(args[1].get()));
                return None;
            }
            _ => unreachable!("{primitive:?} is not about a sequence"),
        };
        Some(self.tag(int))
    }

    fn string_of_ascii(&mut self, byte: Val, encoding: Val) -> Val {
        let ascii = header(layout::STRING) | i64::from(content::ASCII) << (8 * offset_of!(Header, content));
        let encoding = self.unit.binary_with(Binary::Shl, encoding, 8 * offset_of!(Header, encoding) as i64);
        let string = self.allocate(SEQUENCE_WORDS + 1, self.unit.binary_with(Binary::Or, encoding, ascii));
        let data = self.start_inline(Owner::String, string, 1, self.unit.word(WORD));
        self.unit.store(self.unit.cast(Cast::Truncate, byte, Ty::I8), data, STRING_BYTES);
        string
    }

    pub(super) fn string_literal(&mut self, text: &Text) -> Val {
        let data = self.unit.offset(self.unit.symbol(TEXT), self.image.text_offset(&text.bytes).into());
        let args = [self.unit.word(string_header(text, false)), data, self.unit.word(text.bytes.len() as i64)];
        if self.is_compact { self.help(Helper::NewString, &args)[0] } else { self.borrowing_string(args) }
    }

    /// A new string that reads static bytes until it is first written.
    pub(super) fn borrowing_string(&mut self, [header, data, length]: [Val; 3]) -> Val {
        let string = self.allocate(SEQUENCE_WORDS, header);
        let parts = [(Part::Length, length), (Part::Data, data), (Part::Capacity, self.unit.word(0))];
        parts.into_iter().for_each(|(part, value)| self.set(Owner::String, string, part, value));
        string
    }
}
