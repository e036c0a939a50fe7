//! What takes Unicode's tables: normal forms, grapheme clusters and classes of characters.

use abi::object::encoding::UTF_8;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use super::chars::{as_utf8, message};
use crate::heap::Str;

export!(
    fn string_normalize(string: Str, composed: bool, compatible: bool) -> Str {
        let text = as_utf8(string).unwrap_or_default();
        message(&match (composed, compatible) {
            (true, false) => text.nfc().collect::<String>(),
            (true, true) => text.nfkc().collect(),
            (false, false) => text.nfd().collect(),
            (false, true) => text.nfkd().collect(),
        })
    }

    fn string_grapheme_end(string: Str, offset: usize) -> usize {
        if string.encoding() != UTF_8 {
            return offset + 1;
        }
        let valid_prefix = || string.bytes()[offset..].utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let rest = as_utf8(string).map_or_else(valid_prefix, |text| &text[offset..]);
        offset + rest.graphemes(true).next().map_or(1, str::len)
    }
);

pub(super) fn is_printable(char: char) -> bool {
    use GeneralCategory::{Control, LineSeparator, ParagraphSeparator, Unassigned};
    if char.is_ascii() {
        return !char.is_ascii_control();
    }
    !matches!(char.general_category(), Control | LineSeparator | ParagraphSeparator | Unassigned)
}

pub(super) fn is_digit(char: char) -> bool {
    char.is_ascii_digit() || (!char.is_ascii() && char.general_category() == GeneralCategory::DecimalNumber)
}
