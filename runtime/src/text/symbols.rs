//! Symbols. Those that the program spells come first, in its image; new ones follow, and are never freed.

use std::cell::RefCell;

use abi::image::{Table, Text};
use abi::object::Sequence;
use abi::object::content::{ASCII, VALID};
use abi::object::encoding::{BINARY, US_ASCII, UTF_8};
use abi::word::{self, ID_SHIFT, Word};

use super::build::knowing;
use super::chars::is_ascii;
use super::quote::string_inspect;
use super::unicode::is_printable;
use crate::heap::{self, Str};
use crate::system;

/// A name is binary only if it is not ASCII, and then differs from the UTF-8 name with the same bytes.
#[derive(Clone, Copy)]
struct Name {
    bytes: &'static [u8],
    binary: bool,
}

#[derive(Default)]
struct Interned {
    added: Vec<Name>,
    /// For text names and for binary ones. Filled when a string is first interned.
    ids: [foldhash::HashMap<&'static [u8], u32>; 2],
}

thread_local! {
    static INTERNED: RefCell<Interned> = RefCell::default();
    static FROZEN_LITERALS: foldhash::HashMap<(&'static [u8], u8), Str> = frozen_literals();
}

export!(
    fn symbol_name(symbol: Word) -> Str {
        let Name { bytes, binary } = look_up(symbol);
        if bytes.is_ascii() {
            knowing(Str::from_static(bytes, US_ASCII), ASCII)
        } else {
            knowing(Str::from_static(bytes, if binary { BINARY } else { UTF_8 }), VALID)
        }
    }

    fn symbol_intern(string: Str) -> Word {
        intern(string.bytes(), string.encoding() == BINARY && !is_ascii(string))
    }

    fn string_frozen_literal(string: Str) -> Str {
        FROZEN_LITERALS.with(|literals| literals.get(&(string.bytes(), string.encoding())).copied().unwrap_or(string))
    }

    fn symbol_compare(first: Word, second: Word) -> i64 {
        let key = |name: Name| (name.bytes, !name.binary);
        key(look_up(first)).cmp(&key(look_up(second))) as i64
    }

    fn symbol_inspect(symbol: Word) -> Str {
        let name = symbol_name(symbol);
        let shown = if plain_text(symbol).is_some_and(needs_no_quotes) { name } else { string_inspect(name) };
        let result = Str::with_capacity(1 + shown.len(), shown.encoding());
        result.append(b":");
        result.append(shown.bytes());
        result
    }

    fn symbol_is_label(symbol: Word) -> bool {
        plain_text(symbol).is_some_and(|name| is_identifier(name.strip_suffix(['?', '!']).unwrap_or(name)))
    }
);

pub fn name(symbol: Word) -> &'static [u8] {
    look_up(symbol).bytes
}

fn spelt() -> &'static [Text] {
    system::image().map_or(&[], |image| system::rows(&image.symbols))
}

fn frozen_literals() -> foldhash::HashMap<(&'static [u8], u8), Str> {
    let Some(Table { start, end }) = system::image().map(|image| &image.frozen_strings) else {
        return Default::default();
    };
    let addresses = (*start as usize..*end as usize).step_by(size_of::<Sequence>());
    // SAFETY: each row of the table is a String, and lasts as long as the program.
    let strings = addresses.map(|address| unsafe { Str::from_word(heap::tag(address as *mut _)) });
    strings.map(|string| ((string.bytes(), string.encoding()), string)).collect()
}

fn spelling(text: Text) -> &'static [u8] {
    system::image().map_or(&[], |image| system::text(image, text))
}

fn look_up(symbol: Word) -> Name {
    let id = (symbol >> ID_SHIFT) as usize;
    let spelt = spelt();
    match spelt.get(id) {
        Some(&text) => Name { bytes: spelling(text), binary: false },
        None => INTERNED.with_borrow(|interned| interned.added[id - spelt.len()]),
    }
}

pub(super) fn intern(bytes: &[u8], binary: bool) -> Word {
    let spelt = spelt();
    word::symbol(INTERNED.with_borrow_mut(|Interned { added, ids }| {
        if ids[0].is_empty() {
            ids[0].extend(spelt.iter().map(|&text| spelling(text)).zip(0..));
        }
        let ids = &mut ids[usize::from(binary)];
        ids.get(bytes).copied().unwrap_or_else(|| {
            let (id, bytes) = ((spelt.len() + added.len()) as u32, &*bytes.to_vec().leak());
            added.push(Name { bytes, binary });
            ids.insert(bytes, id);
            id
        })
    }))
}

/// The name, if it needs no escapes.
fn plain_text(symbol: Word) -> Option<&'static str> {
    let Name { bytes, binary } = look_up(symbol);
    str::from_utf8(bytes).ok().filter(|name| !binary && name.chars().all(|char| is_printable(char) || char == '\u{85}'))
}

fn needs_no_quotes(name: &str) -> bool {
    const OPERATORS: &str = "+ - +@ -@ * ** / % & | ^ ~ ! != !~ == === =~ < <= << <=> > >= >> [] []= `";
    if let Some(global) = name.strip_prefix('$') {
        is_identifier(global) || is_special_global(global)
    } else if let Some(variable) = name.strip_prefix("@@").or(name.strip_prefix('@')) {
        is_identifier(variable)
    } else {
        is_identifier(name.strip_suffix(['?', '!', '=']).unwrap_or(name)) || OPERATORS.split(' ').any(|op| op == name)
    }
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(is_identifier_char) && name.starts_with(|first: char| !first.is_ascii_digit())
}

fn is_identifier_char(char: char) -> bool {
    char == '_' || char.is_ascii_alphanumeric() || !char.is_ascii()
}

fn is_special_global(name: &str) -> bool {
    let mut chars = name.chars();
    match (chars.next(), chars.next(), chars.next()) {
        (Some('1'..='9'), ..) => name.bytes().all(|byte| byte.is_ascii_digit()),
        (Some('-'), Some(option), None) => is_identifier_char(option),
        (Some(only), None, _) => "~*$?!@/\\;,.=:<>\"&`'+0".contains(only),
        _ => false,
    }
}
