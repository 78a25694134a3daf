//! Timestamps to and from text.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::DateTime;

/// The calendar repeats after this many years, which lets us pass the year 9999.
const CYCLE: i32 = 400;

/// What is accepted as a timestamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeSyntax {
    /// RFC 3339, with capital `T` and `Z` and no leap second.
    Strict,
    /// Also a one-digit hour, a decimal comma, and offsets up to `24:60`.
    Lenient,
    /// Also a one-digit hour and any offset, but a fraction no finer than nanoseconds.
    Early,
}

/// A time of day on a date, at an offset from UTC.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timestamp {
    /// The local time, moved by whole calendar cycles.
    pub local: DateTime,
    cycles: i32,
    pub offset_minutes: i32,
}

impl Timestamp {
    pub(crate) fn parse(text: &str, syntax: TimeSyntax) -> Option<Self> {
        let mut reader = Reader { rest: text.as_bytes(), syntax, shortest: 2 };
        let day = reader.date()?;
        reader.eat(b"T")?;
        let timestamp = reader.time(day)?;
        let offset_minutes = reader.offset()?;
        reader.rest.is_empty().then_some(Self { offset_minutes, ..timestamp })
    }

    /// YAML also has short fields, a bare date, and a time in UTC after a space.
    pub(crate) fn parse_yaml(text: &str, syntax: TimeSyntax) -> Option<Self> {
        let mut reader = Reader { rest: text.as_bytes(), syntax, shortest: 1 };
        let mut timestamp = reader.date()?;
        if let Some(separator) = reader.eat(b"Tt ") {
            while separator == b' ' && reader.eat(b" ").is_some() {}
            timestamp = reader.time(timestamp)?;
            if separator != b' ' {
                timestamp.offset_minutes = reader.offset()?;
            }
        }
        reader.rest.is_empty().then_some(timestamp)
    }

    pub(crate) fn from_system(time: std::time::SystemTime) -> Option<Self> {
        let local = jiff::tz::Offset::UTC.to_datetime(time.try_into().ok()?);
        Some(Self { local, cycles: 0, offset_minutes: 0 })
    }

    pub(crate) fn year(self) -> i32 {
        i32::from(self.local.year()) + self.cycles * CYCLE
    }

    pub(crate) fn plus_nanoseconds(self, nanoseconds: i64) -> Self {
        Self { local: self.local.saturating_add(SignedDuration::from_nanos(nanoseconds)), ..self }
    }

    /// Nanoseconds since a fixed moment, for comparing.
    pub(crate) fn instant(self) -> i128 {
        const DAYS_IN_CYCLE: i64 = 146_097;
        let minutes =
            i64::from(self.cycles) * DAYS_IN_CYCLE * 1440 - i64::from(self.offset_minutes);
        (self.local.duration_since(DateTime::ZERO) + SignedDuration::from_mins(minutes)).as_nanos()
    }

    /// Writes the offset as `+hh`, `separator` and `mm`.
    pub(crate) fn write_offset(self, separator: &str, out: &mut impl Write) -> fmt::Result {
        let sign = if self.offset_minutes < 0 { '-' } else { '+' };
        let minutes = self.offset_minutes.abs();
        write!(out, "{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60)
    }
}

/// RFC 3339, in whole seconds.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, time) = (self.year(), self.local);
        let sign = if year < 0 { "-" } else { "" };
        write!(f, "{sign}{:04}-{:02}-{:02}", year.abs(), time.month(), time.day())?;
        write!(f, "T{:02}:{:02}:{:02}", time.hour(), time.minute(), time.second())?;
        if self.offset_minutes == 0 { f.write_char('Z') } else { self.write_offset(":", f) }
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    syntax: TimeSyntax,
    /// The fewest digits in a month, day, minute or second.
    shortest: usize,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, choices: &[u8]) -> Option<u8> {
        let (&first, rest) =
            self.rest.split_first().filter(|(first, _)| choices.contains(first))?;
        self.rest = rest;
        Some(first)
    }

    fn digits(&mut self, lengths: RangeInclusive<usize>) -> Option<&'a [u8]> {
        let length = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.rest.split_off(..length).filter(|_| lengths.contains(&length))
    }

    fn field(&mut self, before: &[u8], shortest: usize) -> Option<i8> {
        self.rest = self.rest.strip_prefix(before)?;
        Some(decimal(self.digits(shortest..=2)?) as i8)
    }

    fn date(&mut self) -> Option<Timestamp> {
        let year = decimal(self.digits(4..=4)?);
        let (month, day) = (self.field(b"-", self.shortest)?, self.field(b"-", self.shortest)?);
        let local = DateTime::new((year % CYCLE) as i16, month, day, 0, 0, 0, 0).ok()?;
        Some(Timestamp { local, cycles: year / CYCLE, offset_minutes: 0 })
    }

    fn time(&mut self, day: Timestamp) -> Option<Timestamp> {
        let hour = self.field(b"", if self.syntax == TimeSyntax::Strict { 2 } else { 1 })?;
        let (minute, second) = (self.field(b":", self.shortest)?, self.field(b":", self.shortest)?);
        let points: &[u8] = if self.syntax == TimeSyntax::Lenient { b".," } else { b"." };
        let fraction = if self.eat(points).is_some() { self.digits(1..=usize::MAX)? } else { b"" };
        if self.syntax == TimeSyntax::Early && fraction.iter().rev().skip(9).any(|&b| b != b'0') {
            return None;
        }
        let kept = &fraction[..fraction.len().min(9)];
        let nanosecond = decimal(kept) * 10i32.pow(9 - kept.len() as u32);
        let time = jiff::civil::Time::new(hour, minute, second, nanosecond).ok()?;
        Some(Timestamp { local: day.local.date().to_datetime(time), ..day })
    }

    fn offset(&mut self) -> Option<i32> {
        let sign = match self.eat(b"Z+-")? {
            b'Z' => return Some(0),
            b'+' => 1,
            _ => -1,
        };
        let (hours, minutes) = (self.field(b"", 2)?, self.field(b":", 2)?);
        let in_range = match self.syntax {
            TimeSyntax::Strict => hours < 24 && minutes < 60,
            TimeSyntax::Lenient => hours <= 24 && minutes <= 60,
            TimeSyntax::Early => true,
        };
        in_range.then_some(sign * (i32::from(hours) * 60 + i32::from(minutes)))
    }
}

fn decimal(digits: &[u8]) -> i32 {
    digits.iter().fold(0, |number, digit| number * 10 + i32::from(digit - b'0'))
}
