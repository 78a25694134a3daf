//! CSV as RFC 4180 has it. A stray quote is an error, where CSV libraries would guess.

use std::borrow::Cow;

use crate::diagnostic::{Error, Limit, Limits, Result};
use crate::value::{Keys, Type, Value, compose};

/// A list with one object of strings for each row after the header.
pub(super) fn read(text: &str, limits: &Limits) -> Result<Value> {
    let text = text.strip_suffix('\r').unwrap_or(text).replace("\r\n", "\n");
    let mut reader = Reader { text: &text, rest: &text };
    let mut fields = Vec::new();
    let commas = memchr::memchr_iter(b',', text.as_bytes()).count();
    limits.check(Limit::ValueSize, (commas * size_of::<Value>()) as u64)?;
    if !reader.row(&mut fields)? {
        return Err(Error::new("the CSV has no header line"));
    }
    let (keys, columns) = Keys::split(fields.iter().map(|name| compose(name)).zip(0..).collect());
    if columns.len() < fields.len() {
        return Err(reader.error("two columns have the same name"));
    }
    let (mut rows, mut weight) = (Vec::new(), 0);
    while reader.row(&mut fields)? {
        if fields.len() != columns.len() {
            return Err(reader.error(&format!(
                "expected {} fields, found {}",
                columns.len(),
                fields.len()
            )));
        }
        let values = columns.iter().map(|&column: &usize| Value::from(&*fields[column]));
        let row = Value::structure(Some(keys.clone()), values.collect());
        weight += row.weight();
        limits.check(Limit::ValueSize, weight)?;
        rows.push(row);
    }
    Ok(Value::list_of(Type::structure(Some(keys), vec![Type::String; columns.len()]), rows))
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn error(&self, reason: &str) -> Error {
        let line = self.text[..self.text.len() - self.rest.len()].matches('\n').count() + 1;
        Error::new(format!("at line {line} of the CSV: {reason}"))
    }

    /// Replaces `fields` with the next row that is not empty, if there is one.
    fn row(&mut self, fields: &mut Vec<Cow<'a, str>>) -> Result<bool> {
        self.rest = self.rest.trim_start_matches('\n');
        if self.rest.is_empty() {
            return Ok(false);
        }
        fields.clear();
        loop {
            fields.push(self.field()?);
            match self.rest.bytes().next() {
                Some(b',') => self.rest = &self.rest[1..],
                Some(b'\n') | None => return Ok(true),
                Some(_) => return Err(self.error("quotes must enclose a whole field")),
            }
        }
    }

    fn field(&mut self) -> Result<Cow<'a, str>> {
        let Some(inside) = self.rest.strip_prefix('"') else {
            let end = self.rest.bytes().position(|byte| matches!(byte, b',' | b'\n' | b'"'));
            let field;
            (field, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            return Ok(field.into());
        };
        let mut rest = self.rest;
        while let Some(more) = rest.strip_prefix('"') {
            rest = more.split_once('"').ok_or_else(|| self.error("a quote is never closed"))?.1;
        }
        self.rest = rest;
        Ok(inside[..inside.len() - rest.len() - 1].replace("\"\"", "\"").into())
    }
}
