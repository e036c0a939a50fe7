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
    rows_starting(format!("method\t{module}\t{name}\t")).next().map(|rest| rest.starts_with("public"))
}

pub struct Method {
    pub name: &'static str,
    pub visibility: &'static str,
    /// As `kind:name` between spaces.
    pub parameters: &'static str,
    /// The first name of the same module whose method is `==` to this.
    pub identity: &'static str,
    pub original: &'static str,
}

/// A module's own methods.
pub fn methods(module: &str) -> impl Iterator<Item = Method> + use<> {
    rows_starting(format!("method\t{module}\t")).map(|row| {
        let mut fields = row.split('\t');
        let [name, visibility, parameters] = std::array::from_fn(|_| fields.next().unwrap_or_default());
        let [identity, original] = std::array::from_fn(|_| fields.next().unwrap_or(name));
        Method { name, visibility, parameters, identity, original }
    })
}

pub fn constants(module: &str) -> impl Iterator<Item = &'static str> + use<> {
    rows_starting(format!("constant\t{module}\t"))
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
