//! What each verb of the legacy `format` does with each sort of value.

use std::fmt::Write;

use crate::diagnostic::{Limit, Limits, Result, with_stack};
use crate::value::legacy::{Datum, Sort, float_text, with_signed_exponent};
use crate::value::{Value, is_printable};

/// What stands between `%` and a verb.
#[derive(Clone, Copy, Default)]
pub(super) struct Directive {
    alternate: bool,
    zeros: bool,
    plus: bool,
    left: bool,
    space: bool,
    width: usize,
    pub precision: Option<usize>,
}

impl Directive {
    pub fn with_flags(flags: &str) -> Self {
        let left = flags.contains('-');
        Self {
            alternate: flags.contains('#'),
            zeros: flags.contains('0') && !left,
            plus: flags.contains('+'),
            left,
            space: flags.contains(' '),
            ..Self::default()
        }
    }

    pub fn set_width(&mut self, width: i64) {
        self.width = width.unsigned_abs() as usize;
        if width < 0 {
            (self.left, self.zeros) = (true, false);
        }
    }

    pub fn print(
        self,
        verb: char,
        datum: &Datum,
        out: &mut Vec<u8>,
        limits: &Limits,
    ) -> Result<()> {
        // With `%v`, `#` asks for source syntax and `+` means nothing.
        let plain = Self { alternate: false, plus: false, ..self };
        match (verb, datum) {
            ('T', _) => self.string(type_name(datum.sort()).as_bytes(), out),
            (_, Datum::List(value) | Datum::Map(value)) => {
                with_stack(|| self.collection(verb, value, out, limits))?;
            }
            ('t' | 'v', Datum::Bool(bool)) => self.pad(bool.to_string().as_bytes(), out),
            ('v', &Datum::Int(int)) => plain.integer('d', int, out),
            ('d' | 'b' | 'o' | 'x' | 'X', &Datum::Int(int)) => self.integer(verb, int, out),
            ('c', &Datum::Int(int)) => self.pad(character(int).to_string().as_bytes(), out),
            ('q', &Datum::Int(int @ 0..=0x10_ffff)) => {
                self.pad(self.quote(character(int).to_string().as_bytes(), '\'').as_bytes(), out);
            }
            ('U', &Datum::Int(int)) => self.code_point(int, out),
            ('v', &Datum::Float(float)) => plain.float('g', float, out),
            ('b' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G', &Datum::Float(float)) => {
                self.float(verb, float, out)
            }
            ('v', Datum::Text(_) | Datum::Bytes(_)) if self.alternate => {
                plain.quoted(datum.bytes(), out)
            }
            ('s' | 'v', Datum::Text(_) | Datum::Bytes(_)) => self.string(datum.bytes(), out),
            ('q', Datum::Text(_) | Datum::Bytes(_)) => self.quoted(datum.bytes(), out),
            ('x' | 'X', Datum::Text(_) | Datum::Bytes(_)) => {
                self.hexadecimal(verb, datum.bytes(), out)
            }
            _ => {
                out.extend(format!("%!{verb}(").bytes());
                self.describe(datum, out, limits)?;
                out.push(b')');
            }
        }
        limits.check(Limit::ValueSize, out.len() as u64)
    }

    /// Writes `type=value`.
    pub fn describe(self, datum: &Datum, out: &mut Vec<u8>, limits: &Limits) -> Result<()> {
        out.extend(type_name(datum.sort()).bytes().chain(*b"="));
        match *datum {
            Datum::Int(_) => self.print('d', datum, out, limits),
            Datum::Float(_) => self.print('g', datum, out, limits),
            _ => Self { alternate: false, ..self }.print('v', datum, out, limits),
        }
    }

    /// Each element shows the record that Terraform keeps it in.
    fn collection(
        self,
        verb: char,
        value: &Value,
        out: &mut Vec<u8>,
        limits: &Limits,
    ) -> Result<()> {
        let Some(collection) = value.as_collection() else { return Ok(()) };
        out.extend(if collection.kind.has_keys() { "map[" } else { "[" }.bytes());
        for (position, element) in collection.values().iter().map(Datum::stored).enumerate() {
            out.extend((position > 0).then_some(b' '));
            if let Some(key) = collection.names().get(position) {
                self.print(verb, &Datum::Text(key.clone()), out, limits)?;
                out.push(b':');
            }
            let (name, code) = match element.sort() {
                Sort::List => ("List", 64),
                Sort::Map => ("Map", 128),
                _ => ("String", 8),
            };
            if matches!(verb, 's' | 'v' | 'q' | 'x' | 'X') {
                let mut record = format!("{{Variable (Type{name}): ").into_bytes();
                Self::default().print('v', &element, &mut record, limits)?;
                record.push(b'}');
                self.print(verb, &Datum::from_bytes(record), out, limits)?;
            } else {
                out.push(b'{');
                self.print(verb, &element, out, limits)?;
                out.push(b' ');
                if matches!(verb, 'd' | 'b' | 'o' | 'c' | 'U') {
                    self.print(verb, &Datum::Int(code), out, limits)?;
                } else {
                    out.extend(format!("%!{verb}(ast.Type=").bytes());
                    self.integer('d', code, out);
                    out.push(b')');
                }
                out.push(b'}');
            }
        }
        out.push(b']');
        Ok(())
    }

    fn pad(self, text: &[u8], out: &mut Vec<u8>) {
        let missing =
            if self.width == 0 { 0 } else { self.width.saturating_sub(starts(text).count()) };
        let padding = std::iter::repeat_n(if self.zeros { b'0' } else { b' ' }, missing);
        if self.left {
            out.extend(text.iter().copied().chain(padding));
        } else {
            out.extend(padding.chain(text.iter().copied()));
        }
    }

    fn pad_with_spaces(self, text: &str, out: &mut Vec<u8>) {
        Self { zeros: false, ..self }.pad(text.as_bytes(), out);
    }

    fn cut(self, text: &[u8]) -> &[u8] {
        let end = self.precision.and_then(|precision| starts(text).nth(precision));
        &text[..end.unwrap_or(text.len())]
    }

    fn string(self, text: &[u8], out: &mut Vec<u8>) {
        self.pad(self.cut(text), out);
    }

    fn quoted(self, text: &[u8], out: &mut Vec<u8>) {
        let text = self.cut(text);
        let is_raw = |next: char| {
            next == '\t' || !(next.is_ascii_control() || matches!(next, '`' | '\u{feff}'))
        };
        let quoted = match str::from_utf8(text) {
            Ok(text) if self.alternate && text.chars().all(is_raw) => format!("`{text}`"),
            _ => self.quote(text, '"'),
        };
        self.pad(quoted.as_bytes(), out);
    }

    fn quote(self, text: &[u8], quote: char) -> String {
        let mut out = String::from(quote);
        for chunk in text.utf8_chunks() {
            for next in chunk.valid().chars() {
                let _ = match u32::from(next) {
                    _ if next == quote || next == '\\' => write!(out, "\\{next}"),
                    _ if is_printable(next) && (next.is_ascii() || !self.plus) => {
                        write!(out, "{next}")
                    }
                    code @ 0x07..=0x0d => {
                        write!(out, "\\{}", b"abtnvfr"[code as usize - 0x07] as char)
                    }
                    code @ ..0x20 => write!(out, "\\x{code:02x}"),
                    code @ ..0x1_0000 => write!(out, "\\u{code:04x}"),
                    code => write!(out, "\\U{code:08x}"),
                };
            }
            out.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
        }
        out.push(quote);
        out
    }

    fn hexadecimal(self, verb: char, bytes: &[u8], out: &mut Vec<u8>) {
        let mut text = String::new();
        for (position, byte) in bytes.iter().take(self.precision.unwrap_or(usize::MAX)).enumerate()
        {
            let gap = if self.space && position > 0 { " " } else { "" };
            let prefix = if self.alternate && (self.space || position == 0) { "0x" } else { "" };
            let _ = write!(text, "{gap}{prefix}{byte:02x}");
        }
        self.pad(in_case_of(verb, text).as_bytes(), out);
    }

    fn sign(self, negative: bool) -> &'static str {
        match (negative, self.plus, self.space) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (.., true) => " ",
            _ => "",
        }
    }

    fn integer(self, verb: char, int: i64, out: &mut Vec<u8>) {
        if int == 0 && self.precision == Some(0) {
            return self.pad_with_spaces("", out);
        }
        let (sign, magnitude) = (self.sign(int < 0), int.unsigned_abs());
        let filled = if self.zeros { self.width.saturating_sub(sign.len()) } else { 0 };
        let digits = match verb {
            'b' => format!("{magnitude:b}"),
            'o' => format!("{magnitude:o}"),
            'd' => magnitude.to_string(),
            _ => format!("{magnitude:x}"),
        };
        let digits = zero_filled(&digits, self.precision.unwrap_or(filled));
        let prefix = match verb {
            'o' if self.alternate && !digits.starts_with('0') => "0",
            'x' | 'X' if self.alternate => "0x",
            _ => "",
        };
        self.pad_with_spaces(&in_case_of(verb, format!("{sign}{prefix}{digits}")), out);
    }

    fn code_point(self, int: i64, out: &mut Vec<u8>) {
        let digits = zero_filled(&format!("{int:X}"), self.precision.unwrap_or(0).max(4));
        let shown = u32::try_from(int).ok().and_then(char::from_u32);
        let text = match shown.filter(|&shown| self.alternate && is_printable(shown)) {
            Some(shown) => format!("U+{digits} '{shown}'"),
            None => format!("U+{digits}"),
        };
        self.pad_with_spaces(&text, out);
    }

    fn float(self, verb: char, float: f64, out: &mut Vec<u8>) {
        let sign = self.sign(float.is_sign_negative() && !float.is_nan());
        if !float.is_finite() {
            let sign = if sign.is_empty() && float.is_infinite() { "+" } else { sign };
            return self.pad_with_spaces(
                &format!("{sign}{}", if float.is_nan() { "NaN" } else { "Inf" }),
                out,
            );
        }
        let mut digits = match (verb.to_ascii_lowercase(), self.precision) {
            ('b', _) => binary(float.abs()),
            ('e', precision) => scientific(float.abs(), precision.unwrap_or(6)),
            ('f', precision) => fixed(float.abs(), precision.unwrap_or(6)),
            (_, None) => float_text(float.abs()),
            (_, Some(precision)) => significant(float.abs(), precision.max(1)),
        };
        if self.alternate && verb != 'b' {
            let (number, exponent) = digits.split_at(digits.find('e').unwrap_or(digits.len()));
            let wanted = if matches!(verb, 'g' | 'G') { self.precision.unwrap_or(6) } else { 0 };
            let zeros = "0".repeat(wanted.saturating_sub(number.replace('.', "").len()));
            digits =
                format!("{number}{}{zeros}{exponent}", if number.contains('.') { "" } else { "." });
        }
        let filled = if self.zeros { self.width.saturating_sub(sign.len()) } else { 0 };
        self.pad_with_spaces(
            &in_case_of(verb, format!("{sign}{}", zero_filled(&digits, filled))),
            out,
        );
    }
}

/// No float has more digits than this that are not zero.
const MOST_DIGITS: usize = 1100;

fn fixed(float: f64, precision: usize) -> String {
    let exact = precision.min(MOST_DIGITS);
    format!("{float:.exact$}") + &"0".repeat(precision - exact)
}

fn scientific(float: f64, precision: usize) -> String {
    let exact = precision.min(MOST_DIGITS);
    let zeros = "0".repeat(precision - exact) + "e";
    with_signed_exponent(&format!("{float:.exact$e}").replace('e', &zeros))
}

/// At most `count` digits, with an exponent when they do not reach the point.
fn significant(float: f64, count: usize) -> String {
    let rounded = scientific(float, count.min(MOST_DIGITS) - 1);
    let (digits, exponent) = rounded.split_once('e').unwrap_or_default();
    let power: i64 = exponent.parse().unwrap_or_default();
    let trim = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    if (-4..count as i64).contains(&power) {
        trim(&fixed(float, (count as i64 - 1 - power) as usize))
    } else {
        format!("{}e{exponent}", trim(digits))
    }
}

/// The mantissa and the power of two, in decimal.
fn binary(float: f64) -> String {
    let (exponent, fraction) = (float.to_bits() >> 52, float.to_bits() & ((1 << 52) - 1));
    let mantissa = if exponent == 0 { fraction } else { fraction | 1 << 52 };
    format!("{mantissa}p{:+}", exponent.max(1) as i64 - 1075)
}

fn zero_filled(digits: &str, length: usize) -> String {
    "0".repeat(length.saturating_sub(digits.len())) + digits
}

fn in_case_of(verb: char, text: String) -> String {
    if verb.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
}

fn character(int: i64) -> char {
    u32::try_from(int).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Where each character starts. A byte that is not UTF-8 counts as one.
fn starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let lengths = text.utf8_chunks().flat_map(|chunk| {
        chunk.valid().chars().map(char::len_utf8).chain(chunk.invalid().iter().map(|_| 1))
    });
    lengths.scan(0, |next, length| Some(std::mem::replace(next, *next + length)))
}

fn type_name(sort: Sort) -> &'static str {
    match sort {
        Sort::Bool => "bool",
        Sort::Int => "int",
        Sort::Float => "float64",
        Sort::Text => "string",
        Sort::List => "[]ast.Variable",
        Sort::Map => "map[string]ast.Variable",
    }
}
