//! Case mapping. Like CRuby's, it looks at one character at a time, so there is no final sigma.

use abi::object::encoding::UTF_8;

use super::build::knowing;
use super::chars::{as_utf8, content_of, is_ascii};
use crate::heap::Str;

const UPPER: u8 = 0;
const LOWER: u8 = 1;
const TITLE: u8 = 2;

const ASCII_RULES: u8 = 1;
const TURKIC_RULES: u8 = 2;
const FOLDING_RULES: u8 = 3;

export!(
    fn string_map_case(string: Str, mapping: u8, rules: u8) -> Str {
        let by_unicode = rules == TURKIC_RULES || (rules != ASCII_RULES && !is_ascii(string));
        match as_utf8(string).filter(|_| by_unicode && string.encoding() == UTF_8) {
            Some(text) => Str::new(map_unicode(text, mapping, rules).as_bytes(), UTF_8),
            None => map_ascii(string, mapping),
        }
    }
);

fn map_ascii(string: Str, mapping: u8) -> Str {
    let result = Str::new(string.bytes(), string.encoding());
    let bytes = result.bytes_mut();
    match mapping {
        UPPER => bytes.make_ascii_uppercase(),
        LOWER => bytes.make_ascii_lowercase(),
        TITLE => {
            bytes.make_ascii_lowercase();
            bytes.iter_mut().take(1).for_each(u8::make_ascii_uppercase);
        }
        _ => bytes.iter_mut().for_each(|byte| *byte ^= if byte.is_ascii_alphabetic() { 0x20 } else { 0 }),
    }
    knowing(result, content_of(string))
}

fn map_unicode(text: &str, mapping: u8, rules: u8) -> String {
    let mut result = String::with_capacity(text.len());
    for (offset, char) in text.char_indices() {
        let raise = match mapping {
            UPPER => true,
            LOWER => false,
            TITLE => offset == 0,
            _ => char.is_lowercase(),
        };
        match char {
            'i' if rules == TURKIC_RULES && raise => result.push('İ'),
            'I' if rules == TURKIC_RULES && !raise => result.push('ı'),
            'İ' if rules == TURKIC_RULES && !raise => result.push('i'),
            _ if char.is_ascii() => {
                result.push(if raise { char.to_ascii_uppercase() } else { char.to_ascii_lowercase() })
            }
            _ if rules == FOLDING_RULES => result.extend(fold(char)),
            _ if mapping == TITLE && raise => push_title(&mut result, char),
            _ if raise => result.extend(char.to_uppercase()),
            _ if mapping > TITLE && !char.is_uppercase() => push_swapped_title(&mut result, char),
            _ => result.extend(char.to_lowercase()),
        }
    }
    result
}

/// Unicode's full case folding.
pub(super) fn fold(char: char) -> impl Iterator<Item = char> {
    let is_cherokee = matches!(char, '\u{13a0}'..='\u{13fd}' | '\u{ab70}'..='\u{abbf}');
    let settled = if is_cherokee { char.to_uppercase().next() } else { (char == 'ı').then_some(char) };
    let round_trip = char.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    settled.into_iter().chain(round_trip.filter(move |_| settled.is_none()))
}

fn push_title(result: &mut String, char: char) {
    const IOTA_SUBSCRIPT: char = '\u{345}';
    match char {
        'Ǆ'..='ǆ' => result.push('ǅ'),
        'Ǉ'..='ǉ' => result.push('ǈ'),
        'Ǌ'..='ǌ' => result.push('ǋ'),
        'Ǳ'..='ǳ' => result.push('ǲ'),
        // Georgian has no title case.
        '\u{10d0}'..='\u{10ff}' | '\u{1c90}'..='\u{1cbf}' => result.extend(char.to_lowercase()),
        '\u{1f80}'..='\u{1faf}' => result.extend(char::from_u32(char as u32 | 8)),
        'ᾳ' | 'ᾼ' => result.push('ᾼ'),
        'ῃ' | 'ῌ' => result.push('ῌ'),
        'ῳ' | 'ῼ' => result.push('ῼ'),
        'ŉ' => result.extend(char.to_uppercase()),
        _ => {
            let mut upper = char.to_uppercase();
            result.extend(upper.next());
            result.extend(upper.flat_map(|rest| if rest == 'Ι' { IOTA_SUBSCRIPT } else { rest }.to_lowercase()));
        }
    }
}

/// A title-case character stands for a capital and a small letter, and each of those is swapped.
fn push_swapped_title(result: &mut String, char: char) {
    match char {
        'ǅ' => result.push_str("dŽ"),
        'ǈ' => result.push_str("lJ"),
        'ǋ' => result.push_str("nJ"),
        'ǲ' => result.push_str("dZ"),
        _ => {
            let mut upper = char.to_uppercase();
            result.extend(upper.next().into_iter().flat_map(char::to_lowercase).chain(upper));
        }
    }
}
