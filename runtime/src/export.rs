//! Turns ordinary functions into the symbols that generated code calls.

/// Defines each function as written, exports it as `y2l_<name>`, and checks it against its row in
/// [`abi::primitives`]. Parameters and results may be of any [`Native`] type.
///
/// Call it with parentheses, so that rustfmt formats the functions.
macro_rules! export {
    ($($(#[$meta:meta])* $vis:vis fn $name:ident($($param:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$meta])*
        $vis fn $name($($param: $type),*) $(-> $result)? $body

        const _: $crate::export::signatures::$name = {
            use $crate::export::Native;

            #[unsafe(export_name = concat!("y2l_", stringify!($name)))]
            unsafe extern "C" fn exported($($param: <$type as Native>::Raw),*) $(-> <$result as Native>::Raw)? {
                // SAFETY: generated code passes values of the kinds that the primitive's row declares.
                $name($(unsafe { <$type as Native>::from_raw($param) }),*).into_raw()
            }
            exported
        };
    )*};
}

pub(crate) mod signatures {
    pub(crate) use abi::primitives::{codecs::*, json::*, network::*, numbers::*, system::*, text::*};
}

/// A type that crosses between generated code and the runtime as one of [`abi::primitives::native`].
pub(crate) trait Native {
    type Raw;

    /// # Safety
    /// `raw` must be a live value of the kind that this type stands for.
    unsafe fn from_raw(raw: Self::Raw) -> Self;

    fn into_raw(self) -> Self::Raw;
}

macro_rules! native_by_cast {
    ($($type:ty => $raw:ty),*) => {$(
        impl Native for $type {
            type Raw = $raw;

            unsafe fn from_raw(raw: $raw) -> Self {
                raw as Self
            }

            fn into_raw(self) -> $raw {
                self as $raw
            }
        }
    )*};
}

// The prelude checks ranges, so an `Int` may arrive as whichever integer type suits the function.
native_by_cast!(i64 => i64, i32 => i64, u32 => i64, u8 => i64, usize => i64, u64 => u64, f64 => f64, bool => bool);

impl Native for () {
    type Raw = ();

    unsafe fn from_raw((): ()) {}

    fn into_raw(self) {}
}
