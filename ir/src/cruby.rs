//! The names that CRuby defines, which tell a mistake in a program from a gap in this compiler.

use std::sync::LazyLock;

/// Sorted lines of tab-separated fields.
static ROWS: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("cruby_names.txt").lines().collect());

fn rows_starting(prefix: String) -> impl Iterator<Item = &'static str> {
    let first = ROWS.partition_point(|row| **row < *prefix);
    ROWS[first..].iter().map_while(move |row| row.strip_prefix(&prefix))
}

fn has_row(row: &str) -> bool {
    ROWS.binary_search(&row).is_ok()
}

/// Whether a module's own method is public, if it has one. A singleton class is named `#Module`.
pub fn method_is_public(module: &str, name: &str) -> Option<bool> {
    rows_starting(format!("method\t{module}\t{name}\t")).next().map(|visibility| visibility == "public")
}

/// A module's own methods, and whether each is public.
pub fn methods(module: &str) -> impl Iterator<Item = (&'static str, bool)> {
    let rows = rows_starting(format!("method\t{module}\t"));
    rows.filter_map(|row| row.split_once('\t')).map(|(name, visibility)| (name, visibility == "public"))
}

pub fn has_constant(module: &str, name: &str) -> bool {
    has_row(&format!("constant\t{module}\t{name}"))
}

pub fn has_global(name: &str) -> bool {
    has_row(&format!("global\t{name}"))
}

pub fn has_library(feature: &str) -> bool {
    has_row(&format!("library\t{feature}"))
}
