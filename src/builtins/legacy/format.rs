//! `format` in the legacy dialects: Go's `printf`, which writes its complaints into the result.

use super::verbs::Directive;
use crate::diagnostic::{Limit, Limits, Result};
use crate::value::legacy::Datum;

/// The largest width or precision.
const WIDEST: usize = 1_000_000;

pub(super) fn format(template: &str, arguments: &[Datum], limits: &Limits) -> Result<Datum> {
    let mut printer =
        Printer { rest: template, arguments, next: 0, reordered: false, out: Vec::new(), limits };
    while let Some((text, rest)) = printer.rest.split_once('%') {
        printer.write(text);
        printer.rest = rest;
        printer.directive()?;
    }
    printer.write(printer.rest);
    printer.extras()?;
    Ok(Datum::from_bytes(printer.out))
}

struct Printer<'a> {
    rest: &'a str,
    arguments: &'a [Datum],
    next: usize,
    /// Whether a directive has chosen an argument by its number.
    reordered: bool,
    out: Vec<u8>,
    limits: &'a Limits,
}

impl Printer<'_> {
    fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn take(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn directive(&mut self) -> Result<()> {
        let modifiers = self.rest.trim_start_matches(['#', '0', '+', '-', ' ']);
        let flags = &self.rest[..self.rest.len() - modifiers.len()];
        let mut directive = Directive::with_flags(flags);
        self.rest = modifiers;

        let mut valid = true;
        let mut indexed = self.index(&mut valid);
        if self.take('*') {
            match self.star() {
                Some(width) => directive.set_width(width),
                None => self.write("%!(BADWIDTH)"),
            }
            indexed = false;
        } else if let Some(width) = self.digits() {
            directive.set_width(width as i64);
            valid &= !indexed;
        }
        if self.rest.len() > 1 && self.take('.') {
            valid &= !indexed;
            indexed = self.index(&mut valid);
            if self.take('*') {
                directive.precision = self.star().and_then(|precision| precision.try_into().ok());
                if directive.precision.is_none() {
                    self.write("%!(BADPREC)");
                }
                indexed = false;
            } else {
                directive.precision = Some(self.digits().unwrap_or(0));
            }
        }
        if !indexed {
            self.index(&mut valid);
        }

        let mut characters = self.rest.chars();
        let verb = characters.next();
        self.rest = characters.as_str();
        match (verb, self.arguments.get(self.next)) {
            (None, _) => self.write("%!(NOVERB)"),
            (Some('%'), _) => self.write("%"),
            (Some(verb), _) if !valid => self.write(&format!("%!{verb}(BADINDEX)")),
            (Some(verb), None) => self.write(&format!("%!{verb}(MISSING)")),
            (Some(verb), Some(argument)) => {
                self.next += 1;
                directive.print(verb, argument, &mut self.out, self.limits)?;
            }
        }
        self.limits.check(Limit::ValueSize, self.out.len() as u64)
    }

    /// Reads `[n]`, which chooses the next argument. Says whether one was well formed.
    fn index(&mut self, valid: &mut bool) -> bool {
        if !self.take('[') {
            return false;
        }
        self.reordered = true;
        let Some((inside, rest)) = self.rest.split_once(']').filter(|_| self.rest.len() > 1) else {
            *valid = false;
            return false;
        };
        self.rest = rest;
        let number = inside.parse::<usize>().ok().filter(|_| !inside.starts_with('+'));
        match number {
            Some(number) if (1..=self.arguments.len()).contains(&number) => self.next = number - 1,
            _ => *valid = false,
        }
        number.is_some()
    }

    /// A width or precision that an argument gives.
    fn star(&mut self) -> Option<i64> {
        let argument = self.arguments.get(self.next)?;
        self.next += 1;
        match *argument {
            Datum::Int(size) if size.unsigned_abs() <= WIDEST as u64 => Some(size),
            _ => None,
        }
    }

    /// An absurdly long number swallows the rest of the template.
    fn digits(&mut self) -> Option<usize> {
        let rest = self.rest.trim_start_matches(|next: char| next.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        let number = digits.parse().ok().filter(|number: &usize| number / 10 <= WIDEST);
        self.rest = if number.is_none() && !digits.is_empty() { "" } else { rest };
        number
    }

    fn extras(&mut self) -> Result<()> {
        if self.reordered || self.next >= self.arguments.len() {
            return Ok(());
        }
        for (position, argument) in self.arguments[self.next..].iter().enumerate() {
            self.write(if position == 0 { "%!(EXTRA " } else { ", " });
            Directive::default().describe(argument, &mut self.out, self.limits)?;
        }
        self.write(")");
        Ok(())
    }
}
