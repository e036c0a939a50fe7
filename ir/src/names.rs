//! Interned names of methods, variables, constants and symbols.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

crate::ids! { Name "name"; }

#[derive(Default)]
pub struct Names(IndexSet<Box<str>, FxBuildHasher>);

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| Name(self.0.insert_full(text.into()).0 as u32))
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.0.get_index_of(text).map(|index| Name(index as u32))
    }
}

impl std::ops::Index<Name> for Names {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.0[name.0 as usize]
    }
}

/// Whether a method name has the form that the prelude keeps for helpers, which user code cannot see.
pub fn is_helper(name: &str) -> bool {
    name.starts_with("__") && !name.ends_with("__")
}

/// Starts the names of variables that user code cannot spell.
pub const HIDDEN: char = '%';
