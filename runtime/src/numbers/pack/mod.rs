//! The templates of `Array#pack` and `String#unpack`.
//!
//! The prelude drives both loops, one value at a time, because it alone can convert values and build arrays.

mod packing;
mod template;
mod transfer;
mod unpacking;

use abi::object::encoding;
use smallvec::SmallVec;

use crate::heap::Str;
use crate::state::State;
use template::Directive;

/// What the prelude should do next. `Internal::PackRequest` has the same numbers.
#[derive(Clone, Copy)]
enum Request {
    Done = 0,
    Integer = 1,
    Float = 2,
    String = 3,
    Optional = 4,
    Text = 5,
    Pointer = 6,
    ArgumentError = -1,
    RangeError = -2,
}

/// Why a template cannot go on.
#[derive(Clone, Copy)]
enum Failure {
    Argument(&'static str),
    Range(&'static str),
    UnknownDirective(&'static str, u8),
    MisplacedModifier(u8),
    Outside(u8),
    ShortCharacter { expected: u8, given: u8 },
    ShortBuffer { expected: usize, given: usize },
}

/// How far a template has got.
#[derive(Default)]
struct Cursor {
    /// In the template.
    position: usize,
    directive: Directive,
    /// How many more values the directive takes or gives.
    repeats: usize,
    /// When unpacking, the bytes of the current value. The next one starts at `end`.
    start: usize,
    end: usize,
    /// When packing, the encoding that the directives so far imply.
    encoding: u8,
    failure: Option<Failure>,
}

impl Cursor {
    fn report(&mut self, outcome: Result<Request, Failure>) -> i64 {
        outcome.unwrap_or_else(|failure| {
            self.failure = Some(failure);
            match failure {
                Failure::Range(_) => Request::RangeError,
                _ => Request::ArgumentError,
            }
        }) as i64
    }
}

export!(
    fn pack_start(offset: usize) -> State<Cursor> {
        State::new(Cursor { end: offset, encoding: encoding::US_ASCII, ..Cursor::default() })
    }

    fn pack_complaint(cursor: State<Cursor>, template: Str) -> Str {
        let message = match cursor.failure {
            Some(Failure::Argument(message) | Failure::Range(message)) => message.into(),
            Some(Failure::UnknownDirective(method, letter)) => unknown_directive(method, letter, template.bytes()),
            Some(Failure::MisplacedModifier(mark)) => format!("'{}' allowed only after types sSiIlLqQjJ", mark as char),
            Some(Failure::Outside(letter)) => format!("{} outside of string", letter as char),
            Some(Failure::ShortCharacter { expected, given }) => {
                format!("malformed UTF-8 character (expected {expected} bytes, given {given} bytes)")
            }
            Some(Failure::ShortBuffer { expected, given }) => format!("too short buffer for P({given} for {expected})"),
            None => String::new(),
        };
        Str::new(message.as_bytes(), encoding::UTF_8)
    }
);

fn unknown_directive(method: &str, letter: u8, template: &[u8]) -> String {
    let letter = if letter.is_ascii_graphic() { char::from(letter).into() } else { format!("\\x{letter:02X}") };
    let escape = |character: char| match character {
        '\0' => "\\0".into(),
        '\t' | '\n' | '\r' => character.escape_default().to_string(),
        _ if character.is_control() => format!("\\u{:04X}", u32::from(character)),
        _ => character.to_string(),
    };
    let template: String = String::from_utf8_lossy(template).chars().map(escape).collect();
    format!("unknown {method} directive '{letter}' in '{template}'")
}

/// UTF-8 as first defined: surrogates are allowed, and so is any code below 2^31.
pub(super) fn encode_utf8(code: u32) -> SmallVec<u8, 6> {
    let length = utf8_length(code);
    let lead = if length == 1 { 0 } else { !(0xff_u8 >> length) };
    let group = |index: usize| (code >> (6 * (length - 1 - index))) as u8;
    (0..length).map(|index| if index == 0 { lead | group(0) } else { 0x80 | group(index) & 0x3f }).collect()
}

fn utf8_length(code: u32) -> usize {
    if code < 0x80 { 1 } else { (code.ilog2() as usize).div_ceil(5) }
}
