//! A value as YAML, laid out as `yamlencode` lays it out.

use std::fmt::Write;
use std::iter::repeat_n;

use crate::diagnostic::{Limit, Limits, Result, with_stack};
use crate::value::{Repr, Value};

/// A quoted string breaks at the first space past this column.
const WIDTH: usize = 80;
/// A longer key is written after `?`, on lines of its own.
const LONGEST_SIMPLE_KEY: usize = 128;
const STEP: usize = 2;

/// The document for a known value that has no marks.
pub(crate) fn write(value: &Value, limits: &Limits) -> Result<String> {
    let mut writer = Writer { out: String::new(), line_start: 0, limits };
    writer.value(value, 0, STEP)?;
    writer.new_line(0)?;
    if matches!(value.0, Repr::Null(_) | Repr::Bool(_) | Repr::Number(_)) {
        writer.out.push_str("...\n");
    }
    Ok(writer.out)
}

struct Writer<'a> {
    out: String,
    line_start: usize,
    limits: &'a Limits,
}

impl Writer<'_> {
    /// Ends the line unless it is empty, then indents.
    fn new_line(&mut self, indent: usize) -> Result<()> {
        if self.out.len() > self.line_start {
            self.out.push('\n');
            self.line_start = self.out.len();
        }
        self.out.extend(repeat_n(' ', indent));
        self.limits.check(Limit::ValueSize, self.out.len() as u64)
    }

    /// Writes from where the line stands. Later entries begin at `indent`, and later lines of a
    /// string at `text_indent`.
    fn value(&mut self, value: &Value, indent: usize, text_indent: usize) -> Result<()> {
        match &value.0 {
            Repr::Bool(value) => self.out.push_str(if *value { "true" } else { "false" }),
            Repr::Number(number) => number.write_to(&mut self.out),
            Repr::String(text) => self.string(text, text_indent)?,
            Repr::Collection(collection) if collection.values().is_empty() => {
                self.out.push_str(if collection.kind.has_keys() { "{}" } else { "[]" });
            }
            Repr::Collection(collection) => {
                for (index, value) in collection.values().iter().enumerate() {
                    if index > 0 {
                        self.new_line(indent)?;
                    }
                    match collection.names().get(index) {
                        Some(key) => self.entry(key, value, indent)?,
                        None => self.after("- ", value, indent)?,
                    }
                }
            }
            Repr::Null(_) | Repr::Unknown(_) | Repr::Marked(..) => self.out.push_str("null"),
        }
        Ok(())
    }

    fn after(&mut self, indicator: &str, value: &Value, indent: usize) -> Result<()> {
        self.out.push_str(indicator);
        with_stack(|| self.value(value, indent + STEP, indent + STEP))
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) -> Result<()> {
        if key.len() > LONGEST_SIMPLE_KEY || key.contains(is_break) {
            self.out.push_str("? ");
            self.string(key, indent + STEP)?;
            self.new_line(indent)?;
            return self.after(": ", value, indent);
        }
        self.quoted(key, None)?;
        match value.as_collection().filter(|collection| !collection.values().is_empty()) {
            None => self.after(": ", value, indent),
            Some(collection) => {
                let indent = if collection.kind.has_keys() { indent + STEP } else { indent };
                self.out.push(':');
                self.new_line(indent)?;
                with_stack(|| self.value(value, indent, indent))
            }
        }
    }

    fn string(&mut self, text: &str, indent: usize) -> Result<()> {
        let fits_block = text.contains('\n')
            && text.chars().all(is_printable)
            && !text.split(is_break).any(|line| line.ends_with(' '));
        if fits_block { self.block(text, indent) } else { self.quoted(text, Some(indent)) }
    }

    fn block(&mut self, text: &str, indent: usize) -> Result<()> {
        self.out.push_str(if text.starts_with(|c| c == ' ' || is_break(c)) { "|2" } else { "|" });
        self.out.push_str(match text.strip_suffix(is_break) {
            None => "-\n",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+\n",
            Some(_) => "\n",
        });
        self.line_start = self.out.len();
        for line in text.split_inclusive(is_break) {
            if !line.starts_with(is_break) {
                self.new_line(indent)?;
            }
            self.out.push_str(line);
            if line.ends_with(is_break) {
                self.line_start = self.out.len();
            }
        }
        Ok(())
    }

    /// Writes `text` in double quotes, breaking long lines if there is an `indent` to go on at.
    fn quoted(&mut self, text: &str, indent: Option<usize>) -> Result<()> {
        self.out.push('"');
        let short = self.out.len() - self.line_start + text.len() <= WIDTH;
        if short
            && text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\')
        {
            self.out.extend([text, "\""]);
            return Ok(());
        }
        // Terraform escapes every character of a string that begins with a byte order mark.
        let escape_all = text.starts_with('\u{feff}');
        let mut column = self.out[self.line_start..].chars().count();
        for (offset, c) in text.char_indices() {
            let (before, after) = (&text[..offset], &text[offset + c.len_utf8()..]);
            let may_break =
                c == ' ' && !before.is_empty() && !before.ends_with(' ') && !after.is_empty();
            if escape_all || !is_printable(c) || is_break(c) || matches!(c, '"' | '\\') {
                column += self.escape(c);
            } else if let Some(indent) = indent.filter(|_| may_break && column > WIDTH) {
                self.new_line(indent)?;
                self.out.extend(after.starts_with(' ').then_some('\\'));
                column = self.out.len() - self.line_start;
            } else {
                self.out.push(c);
                column += 1;
            }
        }
        self.out.push('"');
        Ok(())
    }

    /// Writes an escape, and gives its length.
    fn escape(&mut self, c: char) -> usize {
        let start = self.out.len();
        let _ = match (super::ESCAPES.iter().find(|(meant, _)| *meant == c), u32::from(c)) {
            (Some((_, name)), _) => write!(self.out, "\\{name}"),
            (None, code @ ..0x100) => write!(self.out, "\\x{code:02X}"),
            (None, code @ ..0x10000) => write!(self.out, "\\u{code:04X}"),
            (None, code) => write!(self.out, "\\U{code:08X}"),
        };
        self.out.len() - start
    }
}

fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fefe}' | '\u{ff00}'..='\u{fffd}')
}
