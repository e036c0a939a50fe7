//! Reads a format template one directive at a time, and decides which argument each takes.

use super::Spec;
use crate::heap::Str;

/// What the prelude should do next. `Internal::FormatRequest` has the same numbers.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Done,
    Malformed,
    Text,
    Inspection,
    Integer,
    Fixed,
    Float,
    Character,
    Star,
}

/// Added to a request when the argument is a Hash to look the directive's name up in.
const BY_NAME: usize = 16;
const INDEX_SHIFT: usize = 5;

/// How the template has referred to arguments so far. The ways cannot be mixed.
#[derive(Clone, Copy, Default)]
enum Addressing {
    #[default]
    Undecided,
    Unnumbered(usize),
    Numbered,
    Named,
}

/// What has been read of a directive.
#[derive(Clone, Copy, Default)]
struct Progress {
    open: bool,
    has_width: bool,
    has_precision: bool,
    argument: Option<usize>,
    name: Option<(usize, usize)>,
    /// A `*` asked for a width that has no magnitude in 32 bits.
    overflowed: bool,
}

#[derive(Default)]
pub(super) struct Formatter {
    pub(super) spec: Spec,
    position: usize,
    addressing: Addressing,
    progress: Progress,
}

type Outcome<T> = Result<T, String>;

impl Formatter {
    /// Gives a [`Request`] combined with the index of its argument, or the message of an ArgumentError.
    pub(super) fn next(&mut self, template: &[u8], out: Str, argument_count: usize) -> Outcome<usize> {
        loop {
            if !self.progress.open {
                let rest = template.get(self.position..).unwrap_or_default();
                let length = rest.iter().position(|&byte| byte == b'%').unwrap_or(rest.len());
                out.append(&rest[..length]);
                match rest.len() - length {
                    0 => return Ok(Request::Done as usize),
                    1 => return Err("incomplete format specifier; use %% (double %) instead".into()),
                    _ => self.position += length + 1,
                }
                (self.spec, self.progress) = (Spec::default(), Progress { open: true, ..Progress::default() });
            }
            match self.directive(template, argument_count)? {
                Some(request) => return Ok(request),
                None => out.append(b"%"),
            }
        }
    }

    /// How many arguments have been taken in order, unless they are taken by number or by name.
    pub(super) fn taken(&self) -> Option<usize> {
        match self.addressing {
            Addressing::Undecided => Some(0),
            Addressing::Unnumbered(count) => Some(count),
            Addressing::Numbered | Addressing::Named => None,
        }
    }

    pub(super) fn name<'a>(&self, template: &'a [u8]) -> &'a [u8] {
        self.progress.name.and_then(|(start, end)| template.get(start..end)).unwrap_or(b"<>")
    }

    pub(super) fn fill_star(&mut self, value: i32) {
        if self.progress.has_precision {
            self.spec.precision = usize::try_from(value).ok();
        } else {
            self.spec.left |= value < 0;
            self.spec.width = value.unsigned_abs() as usize;
            self.progress.overflowed = value == i32::MIN;
        }
    }

    /// Reads on until something needs an argument. Gives nothing for `%%`.
    fn directive(&mut self, template: &[u8], count: usize) -> Outcome<Option<usize>> {
        if self.progress.overflowed {
            return Err("width too big".into());
        }
        let request = loop {
            let byte = template.get(self.position).copied().unwrap_or(0);
            self.position += 1;
            self.spec.conversion = byte;
            match byte {
                b' ' | b'#' | b'+' | b'-' | b'0' => self.flag(byte)?,
                b'1'..=b'9' => self.width_or_index(template, count)?,
                b'*' => {
                    self.begin_width()?;
                    return self.star(template, count).map(Some);
                }
                b'.' if self.progress.has_precision => return Err("precision given twice".into()),
                b'.' => {
                    self.progress.has_precision = true;
                    if self.accept(template, b'*') {
                        return self.star(template, count).map(Some);
                    }
                    self.spec.precision = Some(self.number(template, "precision")?);
                }
                b'<' => self.reference(template, b'>', count)?,
                b'{' => {
                    self.reference(template, b'}', count)?;
                    break Request::Text;
                }
                b'%' => return self.percent().map(|()| None),
                b's' => break Request::Text,
                b'p' => break Request::Inspection,
                b'c' => break Request::Character,
                b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' | b'B' => break Request::Integer,
                b'f' => break Request::Fixed,
                b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => break Request::Float,
                b'!'..=b'~' => return Err(format!("malformed format string - %{}", char::from(byte))),
                _ => return Err("malformed format string".into()),
            }
        };
        self.progress.open = false;
        let index = match self.progress.argument {
            Some(index) => index,
            None => self.unnumbered(count)?,
        };
        Ok(Some(request as usize | if self.progress.name.is_some() { BY_NAME } else { 0 } | index << INDEX_SHIFT))
    }

    fn flag(&mut self, flag: u8) -> Outcome<()> {
        if self.progress.has_precision || self.progress.has_width {
            return Err(format!("flag after {}", if self.progress.has_width { "width" } else { "precision" }));
        }
        *match flag {
            b' ' => &mut self.spec.space,
            b'#' => &mut self.spec.alternate,
            b'+' => &mut self.spec.plus,
            b'-' => &mut self.spec.left,
            _ => &mut self.spec.zero,
        } = true;
        Ok(())
    }

    fn percent(&mut self) -> Outcome<()> {
        let Spec { space, alternate, plus, left, zero, .. } = self.spec;
        if space || alternate || plus || left || zero || self.progress.has_width || self.progress.has_precision {
            return Err("invalid format character - %".into());
        }
        self.progress.open = false;
        Ok(())
    }

    fn width_or_index(&mut self, template: &[u8], count: usize) -> Outcome<()> {
        self.position -= 1;
        let number = self.number(template, "width")?;
        if !self.accept(template, b'$') {
            self.spec.width = number;
            return self.begin_width();
        }
        if self.progress.argument.is_some() {
            return Err(format!("value given twice - {number}$"));
        }
        self.progress.argument = Some(self.numbered(number, count)?);
        Ok(())
    }

    fn begin_width(&mut self) -> Outcome<()> {
        match self.progress {
            Progress { has_width: true, .. } => return Err("width given twice".into()),
            Progress { has_precision: true, .. } => return Err("width after precision".into()),
            _ => self.progress.has_width = true,
        }
        Ok(())
    }

    fn star(&mut self, template: &[u8], count: usize) -> Outcome<usize> {
        let start = self.position;
        let number = self.number(template, "val")?;
        let index = if self.accept(template, b'$') {
            self.numbered(number, count)?
        } else {
            self.position = start;
            self.unnumbered(count)?
        };
        Ok(Request::Star as usize | index << INDEX_SHIFT)
    }

    fn reference(&mut self, template: &[u8], closer: u8, count: usize) -> Outcome<()> {
        let start = self.position - 1;
        let length = template[start..].iter().position(|&byte| byte == closer);
        self.position = start + 1 + length.ok_or("malformed name - unmatched parenthesis")?;
        let name = || String::from_utf8_lossy(&template[start..self.position]);
        match self.addressing {
            _ if self.progress.name.is_some() => {
                return Err(format!("named{} after {}", name(), String::from_utf8_lossy(self.name(template))));
            }
            Addressing::Unnumbered(taken) => return Err(format!("named{} after unnumbered({taken})", name())),
            Addressing::Numbered => return Err(format!("named{} after numbered", name())),
            _ if count != 1 => return Err("one hash required".into()),
            _ => self.addressing = Addressing::Named,
        }
        self.progress.name = Some((start, self.position));
        self.progress.argument = Some(0);
        Ok(())
    }

    fn unnumbered(&mut self, count: usize) -> Outcome<usize> {
        let index = match self.addressing {
            Addressing::Undecided => 0,
            Addressing::Unnumbered(taken) => taken,
            Addressing::Numbered => return Err("unnumbered(1) mixed with numbered".into()),
            Addressing::Named => return Err("unnumbered(1) mixed with named".into()),
        };
        self.addressing = Addressing::Unnumbered(index + 1);
        present(index, count)
    }

    fn numbered(&mut self, number: usize, count: usize) -> Outcome<usize> {
        match self.addressing {
            Addressing::Unnumbered(taken) => return Err(format!("numbered({number}) after unnumbered({taken})")),
            Addressing::Named => return Err(format!("numbered({number}) after named")),
            _ => self.addressing = Addressing::Numbered,
        }
        present(number.checked_sub(1).ok_or("invalid index - 0$")?, count)
    }

    fn number(&mut self, template: &[u8], role: &str) -> Outcome<usize> {
        let mut number = 0;
        while let Some(&byte) = template.get(self.position) {
            if !byte.is_ascii_digit() {
                return Ok(number);
            }
            number = number * 10 + usize::from(byte - b'0');
            if number > i32::MAX as usize {
                return Err(format!("{role} too big"));
            }
            self.position += 1;
        }
        Err("malformed format string - %*[0-9]".into())
    }

    fn accept(&mut self, template: &[u8], byte: u8) -> bool {
        let found = template.get(self.position) == Some(&byte);
        self.position += usize::from(found);
        found
    }
}

fn present(index: usize, count: usize) -> Outcome<usize> {
    if index < count { Ok(index) } else { Err("too few arguments".into()) }
}
