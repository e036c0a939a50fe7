//! Arrays and strings, which share the shape of a [`Sequence`].

use super::objects::alias;
use super::{Code, Helper, Operand};
use crate::image::{TEXT, header, string_header};
use crate::llvm::{Alias, Binary, Cast, Ty, Val};
use crate::repr::{Storage, WORD, words_for};
use abi::object::{Header, MAX_INLINE_WORDS, Sequence, content, layout};
use ir::executable::Place;
use ir::function::Text;
use ir::{HeapId, Primitive, Type};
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
    fn start_inline(&mut self, owner: Owner, sequence: Val, length: i64, capacity: i64) -> Val {
        let data = self.field(sequence, SEQUENCE_BYTES);
        let parts =
            [(Part::Length, self.unit.word(length)), (Part::Data, data), (Part::Capacity, self.unit.word(capacity))];
        parts.into_iter().for_each(|(part, value)| self.set(owner, sequence, part, value));
        data
    }

    fn element_type(&self, layout: HeapId) -> (Type, Storage) {
        let ty = self.program.executable.layouts[layout].element().expect("an array's layout");
        (ty, self.program.storage(Place::Element(layout)))
    }

    /// A new array with room in its own cell for at least so many elements, and their address.
    fn inline_array(&mut self, layout: HeapId, length: i64, wanted: i64) -> (Val, Val, i64) {
        let size = self.element_type(layout).1.size().max(1);
        let words = words_for(wanted * size);
        let (array, capacity) = (self.allocate_layout(layout, words), words * WORD / size);
        (array, self.start_inline(Owner::Array(Some(layout)), array, length, capacity), capacity)
    }

    pub(super) fn array_literal(&mut self, layout: HeapId, elements: &[Operand]) -> Val {
        let ((_, storage), length) = (self.element_type(layout), elements.len() as i64);
        let stored: Vec<Option<Val>> =
            elements.iter().map(|&element| self.stored_form(Place::Element(layout), element)).collect();
        let (array, data, _) = self.inline_array(layout, length, if length == 0 { SPARE_WORDS } else { length });
        for (value, position) in stored.into_iter().flatten().zip(0..) {
            self.unit.store(value, self.unit.offset(data, position * storage.size()), alias(Place::Element(layout)));
        }
        array
    }

    fn new_array(&mut self, layout: HeapId, capacity: Val) -> Val {
        let fits_cell = |&wanted: &i64| wanted <= MAX_INLINE_WORDS as i64 - SEQUENCE_WORDS;
        let known = capacity.constant().filter(fits_cell);
        let (array, _, room) = self.inline_array(layout, 0, known.filter(|&wanted| wanted > 0).unwrap_or(SPARE_WORDS));
        if known.is_none() {
            let (grow, done) = (self.unit.label(), self.unit.label());
            self.unit.branch(self.unit.compare_with(crate::llvm::Compare::Le, capacity, room), [done, grow], None);
            self.unit.enter(grow);
            self.reserve(array, capacity);
            self.unit.jump(done);
            self.unit.enter(done);
        }
        array
    }

    fn element_address(&mut self, layout: HeapId, array: Val, index: Operand) -> Val {
        let (data, index) = (self.get(Owner::Array(Some(layout)), array, Part::Data), self.untag(index.get()));
        self.unit.index(data, if self.element_type(layout).1.size() == WORD { Ty::I64 } else { Ty::I8 }, index)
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
                let address = self.element_address(layout, first, args[1]);
                self.load(Place::Element(layout), address, wanted)
            }
            Primitive::ArrayStore => {
                let stored = self.stored_form(Place::Element(layout), args[2])?;
                let address = self.element_address(layout, first, args[1]);
                self.unit.store(stored, address, alias(Place::Element(layout)));
                self.barrier_for(Place::Element(layout), first, args[2], stored);
                None
            }
            Primitive::ArrayDropFront => {
                let rest = self.element_address(layout, first, args[1]);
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
            _ => unreachable!("{primitive:?} takes no layout"),
        }
    }

    /// Says whether the two arrays store their elements alike, so that it could.
    fn copy_elements(&mut self, layout: HeapId, args: &[Operand]) -> bool {
        let &[to, at, from, start, count] = args else { unreachable!("verified") };
        let source = self.types.heap_ids(from.ty).next().expect("an array");
        let ((ty, storage), (source_type, source_storage)) = (self.element_type(layout), self.element_type(source));
        let are_words = (storage, source_storage) == (Storage::Traced, Storage::Immediate);
        let is_alike = (storage == source_storage || are_words) && self.types.is_subtype(source_type, ty);
        if is_alike && storage != Storage::Void {
            let (target, origin) =
                (self.element_address(layout, to.get(), at), self.element_address(source, from.get(), start));
            let bytes = self.unit.binary_with(Binary::ExactMul, self.untag(count.get()), storage.size());
            let args = [(Ty::Ptr, target), (Ty::Ptr, origin), (Ty::I64, bytes), (Ty::I1, self.unit.flag(false))];
            self.unit.intrinsic("memmove.p0.p0.i64", &args, &[]);
            if source_storage == Storage::Traced {
                self.barrier(to.get(), None);
            }
        }
        is_alike
    }

    pub(super) fn sequence_primitive(&mut self, primitive: Primitive, args: &[Operand]) -> Option<Val> {
        let first = args[0].get();
        let array = Owner::Array(self.types.sole(args[0].ty).and(self.types.heap_ids(args[0].ty).next()));
        let int = match primitive {
            Primitive::ArrayLength => self.get(array, first, Part::Length),
            Primitive::ArrayCapacity => self.get(array, first, Part::Capacity),
            Primitive::StringBytesize => self.get(Owner::String, first, Part::Length),
            Primitive::StringEncoding => self.header_byte(first, offset_of!(Header, encoding)),
            Primitive::StringContent => self.header_byte(first, offset_of!(Header, content)),
            Primitive::StringByte => {
                let data = self.get(Owner::String, first, Part::Data);
                let byte =
                    self.unit.load(Ty::I8, self.unit.index(data, Ty::I8, self.untag(args[1].get())), STRING_BYTES);
                self.unit.cast(Cast::ZeroExtend, byte, Ty::I64)
            }
            Primitive::StringOfAscii => {
                return Some(self.string_of_ascii(self.untag(first), self.untag(args[1].get())));
            }
            Primitive::ArrayReserve => {
                self.reserve(first, self.untag(args[1].get()));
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
        let data = self.start_inline(Owner::String, string, 1, WORD);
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
