//! Strings and symbols.
