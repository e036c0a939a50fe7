//! Numbers, text, and the literals that build collections.

use super::Lowerer;
use crate::timeline::Mention;
use abi::object::encoding;
use abi::word::{FIXNUM_MAX, FIXNUM_MIN};
use ir::function::Text;
use ir::{Literal, Member, ModuleId, Name, Op, Scalar, Value};
use lib_ruby_parser::{Loc, Node, nodes};
use std::rc::Rc;

/// Longer strings are not taken for possible method names.
const LONGEST_NAME: usize = 64;

impl Lowerer<'_> {
    pub(super) fn literal(&mut self, node: &Node) -> Value {
        match node {
            Node::Nil(_) => self.b.nil(),
            Node::True(_) => self.b.literal(Literal::bool(true)),
            Node::False(_) => self.b.literal(Literal::bool(false)),
            Node::Int(it) => self.integer(&it.value),
            Node::Float(it) => self.float(&it.value),
            Node::Rational(it) => self.rational(&it.value),
            Node::Complex(it) => self.imaginary(&it.value),
            Node::Str(_) => self.string(std::slice::from_ref(node)),
            Node::Dstr(it) => self.string(&it.parts),
            Node::Heredoc(it) => self.string(&it.parts),
            Node::Sym(it) => match it.name.as_str_lossy() {
                Ok(text)
                    if text.is_ascii()
                        || self.unit.encoding == encoding::UTF_8
                        || self.has_wide_escape(&it.expression_l) =>
                {
                    let name = self.symbol_name(text);
                    self.b.literal(Literal::symbol(name))
                }
                _ => self.refuse("a Symbol that is not UTF-8", None),
            },
            Node::Dsym(it) if it.parts.is_empty() => self.symbol_value(""),
            Node::Dsym(it) => {
                if !self.unit.is_prelude {
                    self.timeline.mention(Mention::AnyMethod);
                }
                let text = self.string(&it.parts);
                self.helper(text, "to_sym", &[])
            }
            Node::Xstr(it) => self.command(&it.parts),
            Node::XHeredoc(it) => self.command(&it.parts),
            Node::Regexp(it) => self.regexp(it),
            Node::Array(it) => self.array(&it.elements),
            Node::Splat(_) => self.array(std::slice::from_ref(node)),
            Node::Hash(it) => self.hash(&it.pairs),
            Node::Kwargs(it) => self.hash(&it.pairs),
            Node::Irange(it) => self.range(it.left.as_deref(), it.right.as_deref(), false),
            Node::Erange(it) => self.range(it.left.as_deref(), it.right.as_deref(), true),
            Node::File(_) => self.b.literal(Literal::utf8(&self.sources[self.unit.file].name)),
            Node::Line(_) => self.b.integer(self.line_of(node.expression()) as usize),
            Node::Encoding(_) => {
                let text = self.string(&[]);
                self.helper(text, "encoding", &[])
            }
            _ => self.refuse(&format!("this syntax ({})", node.str_type()), None),
        }
    }

    /// Interns a Symbol, which the program may use to name a method.
    pub(super) fn symbol_name(&mut self, text: &str) -> Name {
        let name = if self.unit.is_prelude { self.name(text) } else { self.mention(text) };
        if !self.unit.is_prelude {
            self.spelled.insert(name);
        }
        name
    }

    fn integer(&mut self, written: &str) -> Value {
        let text = written.replace('_', "").to_lowercase();
        let sign = if text.starts_with('-') { "-" } else { "" };
        let unsigned = text.trim_start_matches(['-', '+']);
        let prefixed = [("0x", 16), ("0b", 2), ("0o", 8), ("0d", 10)]
            .iter()
            .find_map(|&(prefix, base)| Some((unsigned.strip_prefix(prefix)?, base)));
        let (digits, base) = prefixed.unwrap_or((unsigned, if unsigned.starts_with('0') { 8 } else { 10 }));
        self.digits(&format!("{sign}{digits}"), base)
    }

    fn digits(&mut self, digits: &str, base: u32) -> Value {
        match i64::from_str_radix(digits, base) {
            Ok(value @ FIXNUM_MIN..=FIXNUM_MAX) => self.b.literal(Literal::integer(value)),
            _ => self.once(|this| {
                let args = [this.b.literal(Literal::utf8(digits)), this.b.integer(base as usize)];
                this.b.emit(Op::Runtime(ir::primitive::runtime("big_parse").expect("declared")), &args)
            }),
        }
    }

    fn float(&mut self, written: &str) -> Value {
        let value: f64 = written.replace('_', "").parse().expect("the parser accepts only well-formed Floats");
        self.b.literal(Literal::Single(Member::Scalar(Scalar::FloatBits(value.to_bits()))))
    }

    fn rational(&mut self, written: &str) -> Value {
        let text = written.trim_end_matches('r').replace('_', "");
        let parts = match text.split_once('.') {
            Some((whole, fraction)) => {
                let numerator = format!("{}{fraction}", whole.trim_start_matches('+'));
                [self.digits(&numerator, 10), self.digits(&format!("1{}", "0".repeat(fraction.len())), 10)]
            }
            None => [self.integer(&text), self.b.integer(1)],
        };
        let class = self.prelude_constant("Rational");
        self.helper(class, "__literal", &parts)
    }

    fn imaginary(&mut self, written: &str) -> Value {
        let text = written.trim_end_matches('i');
        let coefficient = match text {
            _ if text.ends_with('r') => self.rational(text),
            _ if !text.contains(['x', 'X']) && text.contains(['.', 'e', 'E']) => self.float(text),
            _ => self.integer(text),
        };
        let class = self.prelude_constant("Complex");
        self.helper(class, "__literal", &[coefficient])
    }

    fn text(&mut self, bytes: Vec<u8>, places: &[Loc]) -> Rc<Text> {
        let as_text = std::str::from_utf8(&bytes).ok();
        if let Some(text) =
            as_text.filter(|text| !self.unit.is_prelude && text.len() <= LONGEST_NAME && !text.contains(' '))
        {
            let name = self.name(text);
            self.spelled.insert(name);
        }
        let encoding = match self.unit.encoding {
            own if own == encoding::UTF_8 || bytes.is_ascii() => own,
            _ if places.iter().any(|place| self.has_wide_escape(place)) => encoding::UTF_8,
            _ => encoding::BINARY,
        };
        Rc::new(Text { bytes, encoding })
    }

    /// Whether the source has a `\u` escape beyond ASCII, which makes its literal UTF-8 in any file.
    fn has_wide_escape(&self, place: &Loc) -> bool {
        let span = self.span(place);
        let source = String::from_utf8_lossy(&self.sources[span.file].text[span.start as usize..span.end as usize]);
        let is_wide = |rest: &str| {
            let codes = rest.strip_prefix('{').map_or(rest.get(..4), |list| list.split('}').next());
            codes.unwrap_or("").split(' ').any(|code| u32::from_str_radix(code, 16).is_ok_and(|code| code > 0x7f))
        };
        source.is_ascii() && source.replace(r"\\", "").split(r"\u").skip(1).any(is_wide)
    }

    /// `\u` makes a literal UTF-8, whatever the source's encoding.
    fn string(&mut self, parts: &[Node]) -> Value {
        let has_escape = |part: &Node| {
            let span = self.span(part.expression());
            let written = &self.sources[span.file].text[span.start as usize..span.end as usize];
            let is_wide = matches!(part, Node::Str(it) if !it.value.raw.is_ascii() && it.value.as_str_lossy().is_ok());
            is_wide && written.is_ascii() && written.windows(2).any(|pair| pair == b"\\u")
        };
        let source = self.unit.encoding;
        if source != encoding::UTF_8 && parts.iter().any(has_escape) {
            self.unit.encoding = encoding::UTF_8;
        }
        let string = self.joined(parts);
        self.unit.encoding = source;
        string
    }

    fn joined(&mut self, parts: &[Node]) -> Value {
        let mut pieces = Vec::new();
        flatten(parts, &mut pieces);
        self.join(pieces)
    }

    fn join(&mut self, pieces: Vec<Piece>) -> Value {
        let mut rest = pieces.into_iter().peekable();
        let leading = match rest.next_if(|piece| matches!(piece, Piece::Fixed(..))) {
            Some(Piece::Fixed(bytes, places)) => self.text(bytes, &places),
            // The first of several pieces decides the encoding, if it is not US-ASCII.
            _ if rest.len() > 1 => Rc::new(Text { bytes: Vec::new(), encoding: encoding::US_ASCII }),
            _ => self.text(Vec::new(), &[]),
        };
        match self.unit.frozen_strings.filter(|_| rest.peek().is_none()) {
            Some(true) => return self.b.literal(Literal::FrozenString(leading)),
            // A string that still reads a literal's bytes is chilled, and `+@` copies it.
            Some(false) => {
                let chilled = self.b.literal(Literal::FrozenString(leading));
                return self.helper(chilled, "__copy", &[]);
            }
            None => {}
        }
        let lower = |piece| match piece {
            Piece::Fixed(bytes, places) => {
                let text = self.text(bytes, &places);
                self.b.literal(Literal::FrozenString(text))
            }
            Piece::Code(node) => {
                let value = self.expr(node);
                self.at(node.expression(), |this| this.helper(value, "__to_string", &[]))
            }
        };
        let rest: Vec<Value> = rest.map(lower).collect();
        let string = self.b.literal(Literal::String(leading));
        rest.into_iter().for_each(|piece| _ = self.helper(string, "__interpolate", &[piece]));
        string
    }

    /// Lowers a string literal as if the file had `frozen_string_literal: true`.
    pub(super) fn frozen_if_fixed(&mut self, parts: &[Node]) -> Value {
        if !parts.iter().all(|part| matches!(part, Node::Str(_))) {
            return self.string(parts);
        }
        let frozen = self.unit.frozen_strings.replace(true);
        let value = self.string(parts);
        self.unit.frozen_strings = frozen;
        value
    }

    fn command(&mut self, parts: &[Node]) -> Value {
        let (receiver, command) = (self.self_value(), self.frozen_if_fixed(parts));
        self.send_privately(receiver, "`", &[command])
    }

    fn regexp(&mut self, regexp: &nodes::Regexp) -> Value {
        let letters = if let Some(Node::RegOpt(it)) = regexp.options.as_deref() {
            it.options.as_deref().unwrap_or("")
        } else {
            ""
        };
        if letters.contains(['e', 's']) {
            return self.refuse("a Regexp in EUC-JP or Windows-31J", Some("use UTF-8"));
        }
        let bits = [('i', 1), ('x', 2), ('m', 4), ('u', 16), ('n', 32)];
        let flags = bits.iter().filter(|(letter, _)| letters.contains(*letter)).map(|(_, bit)| bit).sum();
        let compile = |this: &mut Self| {
            let mut pieces = Vec::new();
            flatten(&regexp.parts, &mut pieces);
            pieces.iter_mut().for_each(Piece::mend_control_escapes);
            let (class, args) = (this.prelude_constant("Regexp"), [this.join(pieces), this.b.integer(flags)]);
            this.helper(class, "__literal", &args)
        };
        let is_fixed = letters.contains('o') || regexp.parts.iter().all(|part| matches!(part, Node::Str(_)));
        if is_fixed { self.once(compile) } else { compile(self) }
    }

    pub(super) fn hash(&mut self, pairs: &[Node]) -> Value {
        let class = self.module_value(ModuleId::HASH);
        let hash = self.helper(class, "allocate", &[]);
        for pair in pairs {
            let (helper, args) = match pair {
                Node::Pair(pair) => ("__store", vec![self.expr(&pair.key), self.expr(&pair.value)]),
                Node::Kwsplat(splat) => ("__spread", vec![self.expr(&splat.value)]),
                _ => return self.error(pair, "this cannot be part of a Hash"),
            };
            self.helper(hash, helper, &args);
        }
        hash
    }

    fn range(&mut self, first: Option<&Node>, last: Option<&Node>, exclusive: bool) -> Value {
        let args = [self.optional(first), self.optional(last), self.b.literal(Literal::bool(exclusive))];
        let class = self.module_value(ModuleId::RANGE);
        self.helper(class, "__new", &args)
    }
}

enum Piece<'n> {
    /// With the places that spell it.
    Fixed(Vec<u8>, Vec<Loc>),
    Code(&'n Node),
}

impl Piece<'_> {
    /// In a regexp, the parser respells `\cJ` as `\xA` and a NUL, where CRuby has `\x0A`.
    fn mend_control_escapes(&mut self) {
        let Piece::Fixed(bytes, _) = self else { return };
        for at in 0..bytes.len() {
            if let [b'\\', b'x', digit, 0, ..] = bytes[at..] {
                bytes[at + 2..at + 4].copy_from_slice(&[b'0', digit]);
            }
        }
    }
}

fn flatten<'n>(parts: &'n [Node], pieces: &mut Vec<Piece<'n>>) {
    for part in parts {
        match (part, pieces.last_mut()) {
            (Node::Str(text), Some(Piece::Fixed(earlier, places))) => {
                earlier.extend(&text.value.raw);
                places.push(text.expression_l);
            }
            (Node::Str(text), _) => pieces.push(Piece::Fixed(text.value.raw.clone(), vec![text.expression_l])),
            (Node::Dstr(inner), _) => flatten(&inner.parts, pieces),
            (Node::Heredoc(inner), _) => flatten(&inner.parts, pieces),
            _ => pieces.push(Piece::Code(part)),
        }
    }
}
