//! What the bytes of a string mean: characters, searching, editing, symbols and regular expressions.
//!
//! In UTF-8, a byte that starts no valid character counts as a character by itself, as it does in CRuby.

mod build;
mod case;
mod chars;
mod compare;
mod index;
mod matches;
mod quote;
mod regexp;
mod search;
mod selector;
mod successor;
pub mod symbols;
mod unicode;

pub use chars::content_of;
pub use index::{string_advance as advance, string_length as char_count};

/// An offset or an index as the prelude takes it.
fn or_minus_one(found: Option<usize>) -> i64 {
    found.map_or(-1, |at| at as i64)
}
