//! Strings and symbols.

primitives! {
    /// A new string with the symbol's name.
    symbol_name(Sym) -> Str, Reads;
    symbol_intern(Str) -> Sym, External;
}
