//! Constants, conversions between representations, and tests of a value's class.

use super::{Code, Helper, Operand};
use crate::image::{FIXED_OBJECTS, FROZEN_STRINGS, Image};
use crate::llvm::{Alias, Binary, Cast, Compare, Ty, Val};
use crate::repr::{Repr, WORD, heap_layout};
use abi::word::{FALSE, FLOAT_TAG, NIL, POINTER_TAG, SYMBOL_TAG, TAG_MASK, TRUE};
use ir::{Literal, Member, Type};

/// Adding this to a Float's bits sets the top two bits of each exponent from -255 to 256. Rotating then
/// brings those down to be the tag.
const FLOAT_BIAS: i64 = 768 << 52;
const FLOAT_ROTATION: i64 = 3;

pub(super) const HEADER: Option<Alias> = Some(Alias("header", None));
pub(super) const BOXED_FLOAT: Option<Alias> = Some(Alias("boxed float", None));

impl Code<'_, '_> {
    pub(super) fn literal(&mut self, literal: &Literal, ty: Type) -> Option<Val> {
        match literal {
            Literal::Single(member) => self.constant(*member, self.program.repr(ty)),
            Literal::String(text) => Some(self.string_literal(text)),
            Literal::FrozenString(text) => {
                let offset = self.image.frozen_string(text);
                Some(self.static_object(FROZEN_STRINGS, offset))
            }
            Literal::Raw(bits) => Some(self.unit.word(*bits as i64)),
            Literal::Undefined => None,
        }
    }

    pub(super) fn static_object(&self, symbol: &str, offset: i64) -> Val {
        self.address_of(self.unit.offset(self.unit.symbol(symbol), offset + POINTER_TAG as i64))
    }

    fn constant(&mut self, member: Member, repr: Repr) -> Option<Val> {
        Some(match repr {
            Repr::Void => return None,
            Repr::Bool => self.unit.flag(member == Member::True),
            Repr::Float => self.unit.cast(Cast::Bits, self.unit.word(Image::float_bits(member) as i64), Ty::F64),
            Repr::Word => self.unit.word(self.image.word(member) as i64),
        })
    }

    /// The value as one of another type, to which it is known to belong.
    pub(super) fn convert(&mut self, from: Operand, ty: Type) -> Option<Val> {
        let repr = self.program.repr(ty);
        match (self.program.repr(from.ty), &self.types[from.ty]) {
            (same, _) if same == repr => from.val,
            (Repr::Void, &[member]) => self.constant(member, repr),
            _ if repr == Repr::Word => Some(self.word(from)),
            (Repr::Word, _) => self.unbox(from.get(), ty),
            _ => repr.ty().map(|ty| self.unit.unused(ty)),
        }
    }

    /// The members that unboxed Floats of this type reserve a pattern for.
    fn reserved(&self, ty: Type) -> Vec<Member> {
        self.types[ty].iter().copied().filter(|member| member.is_single_valued()).collect()
    }

    pub(super) fn word(&mut self, operand: Operand) -> Val {
        match (self.program.repr(operand.ty), &self.types[operand.ty]) {
            (Repr::Void, &[member]) => self.unit.word(self.image.word(member) as i64),
            (Repr::Void, _) => self.unit.unused(Ty::I64),
            (Repr::Bool, _) => {
                self.unit.select(operand.get(), self.unit.word(TRUE as i64), self.unit.word(FALSE as i64))
            }
            (Repr::Float, _) if self.is_compact => self.help(Helper::BoxFloat, &[operand.get()])[0],
            (Repr::Float, _) => {
                let fast = |code: &mut Self, slow| code.immediate_float(operand.get(), slow);
                self.with_slow_path(Ty::I64, fast, |code| code.help(Helper::BoxFloat, &[operand.get()])[0])
            }
            (Repr::Word, _) => operand.get(),
        }
    }

    pub(super) fn immediate_float(&mut self, float: Val, otherwise: crate::llvm::Label) -> Val {
        let biased = self.unit.binary_with(Binary::Add, self.unit.cast(Cast::Bits, float, Ty::I64), FLOAT_BIAS);
        let word = self.rotate_left(biased, FLOAT_ROTATION);
        self.guard(self.has_tag(word, FLOAT_TAG, FLOAT_TAG), otherwise);
        word
    }

    pub(super) fn rotate_left(&self, word: Val, count: i64) -> Val {
        self.unit.intrinsic("fshl.i64", &[word, word, self.unit.word(count)].map(|arg| (Ty::I64, arg)), &[Ty::I64])[0]
    }

    /// A word that is known to belong to the type, in that type's representation.
    pub(super) fn unbox(&mut self, word: Val, ty: Type) -> Option<Val> {
        Some(match self.program.repr(ty) {
            Repr::Void => return None,
            Repr::Bool => self.unit.compare_with(Compare::Eq, word, TRUE as i64),
            Repr::Float if self.is_compact => self.help(Helper::UnboxFloat, &[word])[0],
            Repr::Float => self.unbox_float(word, &self.reserved(ty)),
            Repr::Word => word,
        })
    }

    pub(super) fn unbox_float(&mut self, word: Val, reserved: &[Member]) -> Val {
        let immediate = |code: &mut Self, slow| {
            code.guard(code.has_tag(word, FLOAT_TAG, FLOAT_TAG), slow);
            code.unit.binary_with(Binary::Sub, code.rotate_left(word, 64 - FLOAT_ROTATION), FLOAT_BIAS)
        };
        let other = |code: &mut Self| {
            let object = if reserved.is_empty() { word } else { code.object_or_blank(word) };
            let boxed = code.unit.load(Ty::I64, code.field(object, WORD), BOXED_FLOAT);
            reserved.iter().fold(boxed, |bits, &member| {
                let is_it = code.unit.compare_with(Compare::Eq, word, code.image.word(member) as i64);
                code.unit.select(is_it, code.unit.word(Image::float_bits(member) as i64), bits)
            })
        };
        let bits = self.with_slow_path(Ty::I64, immediate, other);
        self.unit.cast(Cast::Bits, bits, Ty::F64)
    }

    pub(super) fn has_tag(&self, word: Val, mask: u64, tag: u64) -> Val {
        self.unit.compare_with(Compare::Eq, self.unit.binary_with(Binary::And, word, mask as i64), tag as i64)
    }

    pub(super) fn is_pointer(&self, word: Val) -> Val {
        self.has_tag(word, TAG_MASK, POINTER_TAG)
    }

    /// The word if it is a pointer, and otherwise an object of no layout that is safe to read.
    fn object_or_blank(&self, word: Val) -> Val {
        self.unit.select(self.is_pointer(word), word, self.static_object(FIXED_OBJECTS, 0))
    }

    /// The address so many bytes into an object.
    pub(super) fn field(&self, object: Val, offset: i64) -> Val {
        self.unit.offset(self.unit.cast(Cast::IntToPointer, object, Ty::Ptr), offset - POINTER_TAG as i64)
    }

    pub(super) fn is_truthy(&mut self, operand: Operand) -> Val {
        let has = |member| self.types.contains(operand.ty, member);
        if self.program.repr(operand.ty) == Repr::Word && has(Member::Nil) && has(Member::False) {
            return self.unit.not(self.has_tag(operand.get(), !(NIL ^ FALSE), NIL));
        }
        self.test(operand, Member::is_truthy)
    }

    /// Whether the value is one of the wanted members.
    pub(super) fn test(&mut self, operand: Operand, is_wanted: impl Fn(Member) -> bool) -> Val {
        let (wanted, others): (Vec<Member>, Vec<Member>) =
            self.types[operand.ty].iter().partition(|&&member| is_wanted(member));
        if wanted.is_empty() || others.is_empty() {
            return self.unit.flag(others.is_empty());
        }
        let cost = |members: &[Member]| {
            members.iter().map(|member| if member.is_single_valued() { 1 } else { 1 << 16 }).sum::<u64>()
        };
        if cost(&others) < cost(&wanted) {
            let is_other = self.is_among(operand, &others, &wanted);
            self.unit.not(is_other)
        } else {
            self.is_among(operand, &wanted, &others)
        }
    }

    pub(super) fn is_among(&mut self, operand: Operand, members: &[Member], others: &[Member]) -> Val {
        let (val, repr) = (operand.get(), self.program.repr(operand.ty));
        let mut tests = Vec::new();
        for &member in members {
            tests.push(match member {
                _ if repr == Repr::Bool => self.unit.compare(Compare::Eq, val, self.unit.flag(member == Member::True)),
                _ if repr == Repr::Float => self.unit.compare_with(
                    Compare::Eq,
                    self.unit.cast(Cast::Bits, val, Ty::I64),
                    Image::float_bits(member) as i64,
                ),
                Member::Integer => self.has_tag(val, 1, 0),
                Member::Float => self.has_tag(val, FLOAT_TAG, FLOAT_TAG),
                Member::Symbol => self.has_tag(val, u8::MAX.into(), SYMBOL_TAG),
                Member::String | Member::Object(_) => continue,
                _ => self.unit.compare_with(Compare::Eq, val, self.image.word(member) as i64),
            });
        }
        let heap_layout =
            |&member: &Member| heap_layout(member).filter(|_| member != Member::Integer || !operand.is_fixnum);
        let layouts: Vec<u32> = members.iter().filter_map(heap_layout).collect();
        if !layouts.is_empty() && others.iter().filter_map(heap_layout).next().is_none() {
            tests.push(self.is_pointer(val));
        } else if !layouts.is_empty() && self.is_always_pointer(operand.ty) {
            tests.push(self.has_layout(val, &layouts));
        } else if !layouts.is_empty() && (self.is_compact || tests.is_empty()) {
            tests.push(self.has_layout(self.object_or_blank(val), &layouts));
        } else if !layouts.is_empty() {
            // Numbers are seldom in the heap, so their tags alone should decide.
            let in_heap = |code: &mut Self| {
                code.either(code.unit.not(code.is_pointer(val)), false, |code| code.has_layout(val, &layouts))
            };
            return self.either(self.any(tests), true, in_heap);
        }
        self.any(tests)
    }

    fn any(&self, flags: impl IntoIterator<Item = Val>) -> Val {
        flags.into_iter().reduce(|a, b| self.unit.binary(Binary::Or, a, b)).expect("there is a flag")
    }

    fn has_layout(&mut self, object: Val, numbers: &[u32]) -> Val {
        let layout = self.unit.load(Ty::I32, self.field(object, 0), HEADER);
        self.any(numbers.iter().map(|&number| self.unit.compare_with(Compare::Eq, layout, number.into())))
    }

    /// The answer if the condition holds, and otherwise a flag that is computed only then.
    fn either(&mut self, condition: Val, answer: bool, otherwise: impl FnOnce(&mut Self) -> Val) -> Val {
        let (rest, join) = (self.unit.label(), self.unit.label());
        let result = self.unit.phi(join, Ty::I1);
        result.add(self.unit.flag(answer), self.unit.here());
        self.unit.branch(condition, [join, rest], None);
        self.unit.enter(rest);
        let flag = otherwise(self);
        result.add(flag, self.unit.here());
        self.unit.jump(join);
        self.unit.enter(join);
        result.value()
    }

    pub(super) fn is_always_pointer(&self, ty: Type) -> bool {
        self.types[ty].iter().all(|member| matches!(member, Member::String | Member::Object(_)))
    }

    pub(super) fn same(&mut self, a: Operand, b: Operand) -> Val {
        for (single, other) in [(a, b), (b, a)] {
            if let (None, Some(member)) = (single.val, self.types.sole(single.ty)) {
                return self.test(other, |each| each == member);
            }
        }
        let are_floats = [a, b].iter().all(|operand| self.program.repr(operand.ty) == Repr::Float);
        let may_be_boxed = !are_floats && [a, b].iter().all(|operand| self.types.contains(operand.ty, Member::Float));
        let [a, b] = [a, b].map(|operand| {
            if are_floats { self.unit.cast(Cast::Bits, operand.get(), Ty::I64) } else { self.word(operand) }
        });
        let mut same = self.unit.compare(Compare::Eq, a, b);
        if may_be_boxed {
            // A Float is boxed afresh each time, so boxes with the same bits are one Float.
            let [a, b] = [a, b].map(|word| self.object_or_blank(word));
            let bits = [a, b].map(|object| self.unit.load(Ty::I64, self.field(object, WORD), BOXED_FLOAT));
            let tests = [a, b].map(|object| self.has_layout(object, &[abi::object::layout::FLOAT]));
            let equal = tests.into_iter().fold(self.unit.compare(Compare::Eq, bits[0], bits[1]), |all, test| {
                self.unit.binary(Binary::And, all, test)
            });
            same = self.unit.binary(Binary::Or, same, equal);
        }
        same
    }

    pub(super) fn tag(&self, int: Val) -> Val {
        self.unit.binary_with(Binary::Shl, int, 1)
    }

    pub(super) fn untag(&self, fixnum: Val) -> Val {
        self.unit.binary_with(Binary::ExactShr, fixnum, 1)
    }
}
