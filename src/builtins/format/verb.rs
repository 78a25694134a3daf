//! One `%` verb of a format string.

use std::iter::repeat_n;

use crate::diagnostic::{Error, Result};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Verb {
    pub letter: char,
    pub plus: bool,
    pub minus: bool,
    pub space: bool,
    pub zero: bool,
    pub sharp: bool,
    pub width: usize,
    pub precision: Option<usize>,
    /// The argument it names, counted from 0.
    pub argument: Option<usize>,
}

impl Verb {
    /// Reads the verb that follows a `%`, and gives what follows the verb.
    pub fn parse(text: &str) -> Result<(Self, &str)> {
        let (mut verb, mut rest) = (Self::default(), text);
        loop {
            *match rest.bytes().next() {
                Some(b'+') => &mut verb.plus,
                Some(b'-') => &mut verb.minus,
                Some(b' ') => &mut verb.space,
                Some(b'0') => &mut verb.zero,
                Some(b'#') => &mut verb.sharp,
                _ => break,
            } = true;
            rest = &rest[1..];
        }
        verb.width = number(&mut rest);
        if let Some(after) = rest.strip_prefix('.') {
            rest = after;
            verb.precision = Some(number(&mut rest));
        }
        if let Some(after) =
            rest.strip_prefix('[').filter(|after| after.starts_with(|c| matches!(c, '1'..='9')))
        {
            rest = after;
            verb.argument = Some(number(&mut rest) - 1);
            rest = rest.strip_prefix(']').unwrap_or_default();
        }
        let letter = rest.chars().next().filter(char::is_ascii_alphabetic);
        verb.letter = letter.ok_or_else(|| {
            Error::new("a `%` is not followed by a verb such as `%s`")
                .with_hint("write `%%` for a percent sign")
                .in_argument(0)
        })?;
        Ok((verb, &rest[1..]))
    }

    /// Brings what was written from `start`, and counts as `length` characters, to the width.
    pub fn pad(&self, out: &mut String, start: usize, length: usize, fill: char) {
        let padding = repeat_n(fill, self.width.saturating_sub(length));
        if self.minus {
            out.extend(padding);
        } else if padding.len() > 0 {
            out.insert_str(start, &padding.collect::<String>());
        }
    }

    pub fn sign(&self, negative: bool) -> &'static str {
        match (negative, self.plus, self.space) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (.., true) => " ",
            _ => "",
        }
    }
}

fn number(text: &mut &str) -> usize {
    let digits;
    (digits, *text) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    digits.bytes().fold(0usize, |number, digit| {
        number.saturating_mul(10).saturating_add((digit - b'0').into())
    })
}
