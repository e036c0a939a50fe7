//! Times as text, by the directives of C's `strftime` with CRuby's additions.
//!
//! A directive is a percent sign, flags, a width, colons or a modifier, and a letter. One that means nothing is copied.

use std::cell::Cell;
use std::{io, mem};

use dashu_int::IBig;

use super::{Outcome, done};
use crate::heap::Str;
use crate::numbers::Integer;

const DAY: i64 = 86_400;
const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];
const MAX_WIDTH: usize = 1 << 20;

thread_local! {
    /// Most times that a program formats are on the same day as the one before.
    static LAST_DATE: Cell<Option<(i64, libc::tm)>> = const { Cell::new(None) };
}

export!(
    #[expect(clippy::too_many_arguments)]
    fn time_format(
        template: Str,
        second: i64,
        shown: i64,
        numerator: Integer,
        denominator: Integer,
        offset: i64,
        is_utc: bool,
        zone: Str,
        into: Str,
    ) -> Outcome {
        let fields = fields(shown);
        let time = Time { second, shown, fields, numerator, denominator, offset, is_utc, zone, date_week: None };
        done(time.expand(template.bytes(), into))
    }

    #[expect(clippy::too_many_arguments)]
    fn date_format(
        template: Str,
        second: i64,
        shown: i64,
        numerator: Integer,
        denominator: Integer,
        offset: i64,
        calendar: Str,
        zone: Str,
        into: Str,
    ) -> Outcome {
        let [year, month, tm_mday, day, week_year, week]: [i32; 6] = bytemuck::pod_read_unaligned(calendar.bytes());
        let fields = libc::tm { tm_year: year - 1900, tm_mon: month - 1, tm_mday, tm_yday: day - 1, ..fields(shown) };
        let date_week = Some((week_year, week));
        let date = Time { second, shown, fields, numerator, denominator, offset, is_utc: false, zone, date_week };
        done(date.expand(template.bytes(), into))
    }
);

struct Time {
    second: i64,
    /// The second at which a clock in UTC shows what the zone's does now.
    shown: i64,
    fields: libc::tm,
    /// The nanosecond of the epoch.
    numerator: Integer,
    denominator: Integer,
    offset: i64,
    is_utc: bool,
    zone: Str,
    /// The ISO year and week, if this is a Date. Those have two more directives, and read a few flags differently.
    date_week: Option<(i32, i32)>,
}

#[derive(Clone, Copy, Default)]
struct Options {
    padding: Option<u8>,
    unpadded: bool,
    upcase: bool,
    swapcase: bool,
    width: usize,
    colons: usize,
}

enum Field<'a> {
    /// With its usual width and padding.
    Number(i64, usize, u8),
    /// With the case that `#` gives it.
    Name(&'a [u8], fn(&mut [u8])),
    Template(&'static str),
    /// With its usual number of digits.
    Fraction(usize),
    Offset,
}

impl Time {
    fn expand(&self, template: &[u8], into: Str) -> io::Result<()> {
        let mut rest = template;
        while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
            into.append(&rest[..percent]);
            let (options, from_letter) = read_options(&rest[percent + 1..]);
            let Some(&letter) = from_letter.first() else {
                into.append(&rest[percent..]);
                return if self.is_date() { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::EINVAL)) };
            };
            match self.field(letter) {
                Some(_) if options.width > MAX_WIDTH => {
                    return Err(io::Error::from_raw_os_error(libc::ERANGE));
                }
                Some(field) => self.write(field, options, into)?,
                None => into.append(&rest[percent..=rest.len() - from_letter.len()]),
            }
            rest = &from_letter[1..];
        }
        into.append(rest);
        Ok(())
    }

    fn is_date(&self) -> bool {
        self.date_week.is_some()
    }

    fn field(&self, letter: u8) -> Option<Field<'_>> {
        let libc::tm { tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_wday, tm_yday, .. } = self.fields;
        let zeroes = |value: i32, width| Field::Number(value.into(), width, b'0');
        let spaces = |value: i32| Field::Number(value.into(), 2, b' ');
        let name = |text: &'static str| Field::Name(text.as_bytes(), <[u8]>::make_ascii_uppercase);
        let full_year = |year: i32| zeroes(year, if year < 0 { 5 } else { 4 });
        let (year, since_monday, clock_hour) = (self.fields.tm_year + 1900, (tm_wday + 6) % 7, (tm_hour + 11) % 12 + 1);
        // An ISO week belongs to the year of its Thursday.
        let iso_week = || {
            self.date_week.unwrap_or_else(|| {
                let thursday = fields(self.shown + i64::from(3 - since_monday) * DAY);
                (thursday.tm_year + 1900, thursday.tm_yday / 7 + 1)
            })
        };
        Some(match letter {
            b'Y' => full_year(year),
            b'C' => zeroes(year.div_euclid(100), 2),
            b'y' => zeroes(year.rem_euclid(100), 2),
            b'm' => zeroes(tm_mon + 1, 2),
            b'd' => zeroes(tm_mday, 2),
            b'e' => spaces(tm_mday),
            b'j' => zeroes(tm_yday + 1, 3),
            b'u' => zeroes(since_monday + 1, 1),
            b'w' => zeroes(tm_wday, 1),
            b'U' => zeroes((tm_yday + 7 - tm_wday) / 7, 2),
            b'W' => zeroes((tm_yday + 7 - since_monday) / 7, 2),
            b'G' => full_year(iso_week().0),
            b'g' => zeroes(iso_week().0.rem_euclid(100), 2),
            b'V' => zeroes(iso_week().1, 2),
            b'H' => zeroes(tm_hour, 2),
            b'k' => spaces(tm_hour),
            b'I' => zeroes(clock_hour, 2),
            b'l' => spaces(clock_hour),
            b'M' => zeroes(tm_min, 2),
            b'S' => zeroes(tm_sec, 2),
            b's' => Field::Number(self.second, 1, b'0'),
            b'L' => Field::Fraction(3),
            b'N' => Field::Fraction(9),
            b'z' => Field::Offset,
            b'A' => name(WEEKDAYS[tm_wday as usize]),
            b'a' => name(&WEEKDAYS[tm_wday as usize][..3]),
            b'B' => name(MONTHS[tm_mon as usize]),
            b'b' | b'h' => name(&MONTHS[tm_mon as usize][..3]),
            b'P' => name(if tm_hour < 12 { "am" } else { "pm" }),
            b'p' => Field::Name(if tm_hour < 12 { b"AM" } else { b"PM" }, <[u8]>::make_ascii_lowercase),
            b'Z' => Field::Name(self.zone.bytes(), <[u8]>::make_ascii_lowercase),
            b'n' => name("\n"),
            b't' => name("\t"),
            b'%' => name("%"),
            b'c' => Field::Template("%a %b %e %H:%M:%S %Y"),
            b'D' | b'x' => Field::Template("%m/%d/%y"),
            b'F' => Field::Template("%Y-%m-%d"),
            b'T' | b'X' => Field::Template("%H:%M:%S"),
            b'R' => Field::Template("%H:%M"),
            b'r' => Field::Template("%I:%M:%S %p"),
            b'Q' if self.is_date() => Field::Number(self.second * 1000 + self.millisecond(), 1, b'0'),
            b'+' if self.is_date() => Field::Template("%a %b %e %H:%M:%S %Z %Y"),
            b'v' if self.is_date() => Field::Template("%e-%^b-%Y"),
            b'v' => Field::Template("%e-%^b-%4Y"),
            _ => return None,
        })
    }

    fn write(&self, field: Field, options: Options, into: Str) -> io::Result<()> {
        let start = into.len();
        let width_or = |usual| if options.width == 0 { usual } else { options.width };
        match field {
            Field::Number(value, width, padding) => {
                let width = if options.unpadded { 0 } else { width_or(width) };
                let sign = if value < 0 { "-" } else { "" };
                write_number(sign, value.unsigned_abs(), width, options.padding.unwrap_or(padding), into);
            }
            Field::Name([], _) => {}
            Field::Name(text, swap) => {
                into.append(text);
                let written = &mut into.bytes_mut()[start..];
                if options.swapcase {
                    swap(written);
                } else if options.upcase {
                    written.make_ascii_uppercase();
                }
                pad(into, start, if options.unpadded { 0 } else { options.width }, options.padding.unwrap_or(b' '));
            }
            Field::Template(template) => {
                self.expand(template.as_bytes(), into)?;
                if options.upcase {
                    into.bytes_mut()[start..].make_ascii_uppercase();
                }
                let width = if options.unpadded && self.is_date() { 0 } else { options.width };
                pad(into, start, width, options.padding.unwrap_or(b' '));
            }
            Field::Fraction(digits) => self.write_fraction(width_or(digits), into),
            Field::Offset => self.write_offset(options, into),
        }
        Ok(())
    }

    fn millisecond(&self) -> i64 {
        let second = &*self.denominator.view() * 1_000_000_000_u32;
        let fraction = (&*self.numerator.view() - &second * self.second) * 1000_u32 / second;
        fraction.try_into().expect("below 1000")
    }

    fn write_fraction(&self, digits: usize, into: Str) {
        let start = into.len();
        if let (Some(numerator), Some(denominator), ..=9) =
            (self.numerator.as_i128(), self.denominator.as_i128(), digits)
        {
            let nanoseconds = numerator.div_euclid(denominator) - i128::from(self.second) * 1_000_000_000;
            into.append(itoa::Buffer::new().format(nanoseconds as u32 / 10_u32.pow(9 - digits as u32)).as_bytes());
        } else {
            let second = &*self.denominator.view() * 1_000_000_000_u32;
            let scaled = (&*self.numerator.view() - &second * self.second) * IBig::from(10).pow(digits) / second;
            into.append(scaled.to_string().as_bytes());
        }
        pad(into, start, digits, b'0');
    }

    fn write_offset(&self, options: Options, into: Str) {
        let seconds = self.offset.unsigned_abs();
        let smaller = [seconds / 60 % 60, seconds % 60];
        // Three colons ask for only as many fields as are not zero.
        let (count, separator) = match options.colons {
            0 => (1, ""),
            3 => (smaller.iter().rposition(|&field| field != 0).map_or(0, |last| last + 1), ":"),
            colons => (colons, ":"),
        };
        let sign = if self.offset < 0 || self.is_utc && options.unpadded { "-" } else { "+" };
        let least = if options.unpadded && self.is_date() { 2 } else { 3 };
        let width = options.width.saturating_sub(count * (2 + separator.len())).max(least);
        write_number(sign, seconds / 3600, width, options.padding.unwrap_or(b'0'), into);
        for &field in &smaller[..count] {
            write_number(separator, field, separator.len() + 2, b'0', into);
        }
    }
}

/// Also gives the rest of the text, from where the letter should be.
fn read_options(mut text: &[u8]) -> (Options, &[u8]) {
    let mut options = Options::default();
    loop {
        match *text {
            [b'_' | b'-' | b'^' | b'#', ..] if options.width > 0 => break,
            [b'_', ..] => options.padding = Some(b' '),
            [b'-', ..] => options.unpadded = true,
            [b'^', ..] => options.upcase = true,
            [b'#', ..] => options.swapcase = true,
            [b'0', ..] if options.width == 0 => options.padding = Some(b'0'),
            [digit @ b'0'..=b'9', ..] if options.width < i32::MAX as usize / 10 => {
                options.width = options.width * 10 + usize::from(digit - b'0');
            }
            [b':', b'z', ..] | [b':', b':', b'z', ..] | [b':', b':', b':', b'z', ..] => options.colons += 1,
            [b'E', letter, ..] if b"cCxXyY".contains(&letter) => {}
            [b'O', letter, ..] if b"deHkIlmMSuUVwWy".contains(&letter) => {}
            _ => break,
        }
        text = &text[1..];
    }
    (options, text)
}

/// Zeroes go after the prefix, and spaces before it.
fn write_number(prefix: &str, magnitude: u64, width: usize, padding: u8, into: Str) {
    if let ("", ..100, 2, b'0') = (prefix, magnitude, width, padding) {
        return into.append(&[b'0' + magnitude as u8 / 10, b'0' + magnitude as u8 % 10]);
    }
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(magnitude);
    let fill = || into.resize(into.len() + width.saturating_sub(prefix.len() + digits.len()), padding);
    if padding == b' ' {
        fill();
    }
    into.append(prefix.as_bytes());
    if padding == b'0' {
        fill();
    }
    into.append(digits.as_bytes());
}

/// Widens the text from `start` on, at its left.
fn pad(text: Str, start: usize, width: usize, padding: u8) {
    let missing = width.saturating_sub(text.len() - start);
    if missing > 0 {
        text.resize(text.len() + missing, padding);
        text.bytes_mut()[start..].rotate_right(missing);
    }
}

fn fields(second: i64) -> libc::tm {
    let time = second.rem_euclid(DAY) as i32;
    let midnight = second - i64::from(time);
    // SAFETY: zeroes are a valid `tm`, and both pointers are to locals.
    let (_, date) = LAST_DATE.get().filter(|&(last, _)| last == midnight).unwrap_or_else(|| unsafe {
        let mut date = mem::zeroed();
        libc::gmtime_r(&midnight, &mut date);
        LAST_DATE.set(Some((midnight, date)));
        (midnight, date)
    });
    libc::tm { tm_hour: time / 3600, tm_min: time / 60 % 60, tm_sec: time % 60, ..date }
}
