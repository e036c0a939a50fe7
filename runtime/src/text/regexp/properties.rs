//! The names that `\p{...}` takes.

use super::engine::Code;
use super::syntax::{Class, Kind};

/// Unicode's general categories, which PCRE2 knows only by their short names.
const CATEGORIES: &str = "l letter lc casedletter lu uppercaseletter ll lowercaseletter lt titlecaseletter \
    lm modifierletter lo otherletter m mark m combiningmark mn nonspacingmark mc spacingmark me enclosingmark \
    n number nd decimalnumber nl letternumber no othernumber p punctuation p punct pc connectorpunctuation \
    pd dashpunctuation ps openpunctuation pe closepunctuation pi initialpunctuation pf finalpunctuation \
    po otherpunctuation s symbol sm mathsymbol sc currencysymbol sk modifiersymbol so othersymbol z separator \
    zs spaceseparator zl lineseparator zp paragraphseparator c other cc control cf format cs surrogate \
    co privateuse cn unassigned";

/// Outside UTF-8, only the names of POSIX's classes are known.
pub(super) fn look_up(name: &str, unicode: bool) -> Option<Class> {
    let name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    let of_kind = |kind| Class::Kind { kind, ascii: false };
    if !unicode {
        return Kind::named(&name).map(of_kind);
    }
    let words: Vec<_> = CATEGORIES.split(' ').collect();
    if let Some(category) = words.chunks(2).find(|names| names.contains(&name.as_str())) {
        return Some(Class::Property(category[0].into()));
    }
    match name.as_str() {
        "xposixpunct" => Some(of_kind(Kind::Punct)),
        "assigned" => Some(Class::Property("cn".into()).negated_if(true)),
        // PCRE2's own inventions.
        "xan" | "xsp" | "xps" | "xwd" | "xuc" => None,
        _ => Kind::named(&name).map(of_kind).or_else(|| engine_property(&name)),
    }
}

fn engine_property(name: &str) -> Option<Class> {
    const BEYOND_THE_ENGINE: [&str; 7] = ["in", "age=", "other", "o", "graphemeclusterbreak=", "hyphen", "bidi"];
    // To PCRE2, a script's bare name also covers the characters that it shares with other scripts.
    let spellings = [format!("sc:{name}"), name.into()];
    let is_known = |spelling: &String| Code::compile(&format!("\\p{{{spelling}}}"), true, false).is_some();
    let known = spellings.into_iter().filter(|_| name.bytes().all(|byte| byte.is_ascii_alphanumeric())).find(is_known);
    (known.is_some() || BEYOND_THE_ENGINE.iter().any(|prefix| name.starts_with(prefix)))
        .then(|| known.map_or(Class::Unknown("this Unicode property"), Class::Property))
}
