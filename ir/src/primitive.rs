//! The primitives that compile to instructions, declared once. `docs/prelude.md` says what each does;
//! those that call the runtime are in [`abi::primitives`].

use abi::primitives::{Effect, Kind, Signature};

macro_rules! primitives {
    ($($variant:ident $name:literal ($($param:ident),*) -> $result:ident, $effect:ident;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Primitive { $($variant),* }

        impl Primitive {
            pub fn named(name: &str) -> Option<Primitive> {
                match name {
                    $($name => Some(Primitive::$variant),)*
                    _ => None,
                }
            }

            /// A result of `Any` depends on the arguments.
            pub fn signature(self) -> &'static Signature {
                match self {
                    $(Primitive::$variant => &Signature {
                        name: $name,
                        params: &[$(Kind::$param),*],
                        result: Kind::$result,
                        effect: Effect::$effect,
                    }),*
                }
            }
        }
    };
}

primitives! {
    IntAdd "int_add" (Integer, Integer) -> Integer, Reads;
    IntSub "int_sub" (Integer, Integer) -> Integer, Reads;
    IntMul "int_mul" (Integer, Integer) -> Integer, Reads;
    IntDiv "int_div" (Integer, Integer) -> Integer, Reads;
    IntMod "int_mod" (Integer, Integer) -> Integer, Reads;
    IntAnd "int_and" (Integer, Integer) -> Integer, Reads;
    IntOr "int_or" (Integer, Integer) -> Integer, Reads;
    IntXor "int_xor" (Integer, Integer) -> Integer, Reads;
    IntShl "int_shl" (Integer, Integer) -> Integer, Reads;
    IntShr "int_shr" (Integer, Integer) -> Integer, Reads;
    IntLt "int_lt" (Integer, Integer) -> Bool, Reads;
    IntLe "int_le" (Integer, Integer) -> Bool, Reads;
    IntEq "int_eq" (Integer, Integer) -> Bool, Reads;
    IntToFloat "int_to_float" (Integer) -> Float, Reads;
    IsFixnum "fixnum?" (Integer) -> Bool, Reads;
    FixnumAdd "fixnum_add" (Int, Int) -> Int, Reads;
    FixnumSub "fixnum_sub" (Int, Int) -> Int, Reads;
    FixnumMul "fixnum_mul" (Int, Int) -> Int, Reads;
    FixnumLt "fixnum_lt" (Int, Int) -> Bool, Reads;
    FixnumLe "fixnum_le" (Int, Int) -> Bool, Reads;
    IndexWithin "index_within?" (Integer, Int) -> Bool, Reads;

    FloatAdd "float_add" (Float, Float) -> Float, Reads;
    FloatSub "float_sub" (Float, Float) -> Float, Reads;
    FloatMul "float_mul" (Float, Float) -> Float, Reads;
    FloatDiv "float_div" (Float, Float) -> Float, Reads;
    FloatLt "float_lt" (Float, Float) -> Bool, Reads;
    FloatLe "float_le" (Float, Float) -> Bool, Reads;
    FloatEq "float_eq" (Float, Float) -> Bool, Reads;
    FloatNeg "float_neg" (Float) -> Float, Reads;
    FloatAbs "float_abs" (Float) -> Float, Reads;
    FloatSqrt "float_sqrt" (Float) -> Float, Reads;
    FloatToFixnum "float_to_fixnum" (Float) -> Int, Reads;

    Same "same?" (Any, Any) -> Bool, Reads;
    Identity "identity" (Any) -> Int, Reads;
    IsFrozen "frozen?" (Any) -> Bool, Reads;
    Freeze "freeze" (Any) -> Nil, Writes;
    IsInstance "instance?" (Any, Any) -> Bool, Reads;
    IsLiteral "literal?" (Any) -> Bool, Reads;
    Allocate "allocate" (Any) -> Any, Reads;
    Copy "copy" (Any) -> Any, Reads;

    SignalHasArrived "signal_arrived?" () -> Bool, External;

    ArrayNew "array_new" (Int) -> Any, Reads;
    ArrayLength "array_length" (Any) -> Int, Reads;
    ArrayCapacity "array_capacity" (Any) -> Int, Reads;
    ArrayReserve "array_reserve" (Any, Int) -> Nil, Writes;
    ArrayLoad "array_load" (Any, Int) -> Any, Reads;
    ArrayStore "array_store" (Any, Int, Any) -> Nil, Writes;
    ArraySetLength "array_set_length" (Any, Int) -> Nil, Writes;
    ArrayDropFront "array_drop_front" (Any, Int) -> Nil, Writes;
    ArrayExtendFront "array_extend_front" (Any, Int) -> Nil, Writes;
    ArrayCopy "array_copy" (Any, Int, Any, Int, Int) -> Bool, Writes;
    ArrayShare "array_share" (Any, Int, Any, Int) -> Bool, Writes;

    StringBytesize "string_bytesize" (Str) -> Int, Reads;
    StringByte "string_byte" (Str, Int) -> Int, Reads;
    StringEncoding "string_encoding" (Str) -> Int, Reads;
    StringContent "string_content" (Str) -> Int, Reads;
    StringOfAscii "string_of_ascii" (Int, Int) -> Str, Reads;
}

impl Primitive {
    /// Whether it can give a bignum for fixnums.
    pub fn may_overflow(self) -> bool {
        use Primitive::*;
        matches!(self, IntAdd | IntSub | IntMul | IntDiv | IntShl)
    }

    /// Whether it works one way on fixnums and another on bignums.
    pub fn has_slow_path(self) -> bool {
        use Primitive::*;
        self.may_overflow()
            || matches!(self, IntMod | IntAnd | IntOr | IntXor | IntShr | IntLt | IntLe | IntEq | IntToFloat)
    }

    /// The outcome of a test on fixnums, or `None` for any other primitive.
    pub fn test(self, args: &[i64]) -> Option<bool> {
        use Primitive::*;
        match (self, args) {
            (IntLt | FixnumLt, [a, b]) => Some(a < b),
            (IntLe | FixnumLe, [a, b]) => Some(a <= b),
            (IntEq, [a, b]) => Some(a == b),
            (IndexWithin, [index, length]) => Some((0..*length).contains(index)),
            (IsFixnum, [_]) => Some(true),
            _ => None,
        }
    }

    /// The result of arithmetic on fixnums, if it is a fixnum too.
    pub fn calculate(self, args: &[i64]) -> Option<i64> {
        use Primitive::*;
        let &[a, b] = args else { return None };
        let exact = match self {
            IntAdd | FixnumAdd => Some(a + b),
            IntSub | FixnumSub => Some(a - b),
            IntMul | FixnumMul => a.checked_mul(b),
            IntAnd => Some(a & b),
            IntOr => Some(a | b),
            IntXor => Some(a ^ b),
            IntShr if b >= 0 => Some(a >> b.min(63)),
            IntDiv if b > 0 => Some(a.div_euclid(b)),
            IntMod if b > 0 => Some(a.rem_euclid(b)),
            IntShl if (0..62).contains(&b) => a.checked_mul(1 << b),
            _ => None,
        };
        exact.filter(|result| (abi::word::FIXNUM_MIN..=abi::word::FIXNUM_MAX).contains(result))
    }
}

/// The type of the values of a kind, or `None` for `Any`.
pub fn type_of(kind: Kind) -> Option<crate::Type> {
    use crate::Type;
    Some(match kind {
        Kind::Int | Kind::Integer => Type::INTEGER,
        Kind::Float => Type::FLOAT,
        Kind::Bool => Type::BOOL,
        Kind::Str => Type::STRING,
        Kind::Sym => Type::SYMBOL,
        Kind::Nil => Type::NIL,
        Kind::Never => Type::EMPTY,
        Kind::Any => return None,
    })
}

pub fn runtime(name: &str) -> Option<&'static Signature> {
    abi::primitives::all().find(|signature| signature.name == name)
}
