//! How a value is spelled as HCL that evaluates back to it.

use std::fmt::Write;
use std::iter::repeat_n;

use smol_str::SmolStr;

use crate::diagnostic::{Limit, Limits, Result, with_stack};
use crate::value::{Collection, Repr, Type, Value, write_string};

/// The function that gives a bare literal the type of `value`, where it needs one.
pub(super) fn conversion(value: &Value) -> Option<&'static str> {
    let kind = value.as_collection().map(|collection| collection.kind);
    if kind.is_some_and(|kind| kind.is_structure()) {
        return None;
    }
    match value.ty() {
        Type::List(_) => Some("tolist"),
        Type::Set(_) => Some("toset"),
        Type::Map(_) => Some("tomap"),
        _ if !value.is_null() => None,
        Type::String => Some("tostring"),
        Type::Number => Some("tonumber"),
        Type::Bool => Some("tobool"),
        _ => None,
    }
}

/// Whether an object's key needs no quotes.
pub(super) fn is_bare_key(key: &str) -> bool {
    key.is_ascii()
        && crate::syntax::is_identifier(key)
        && !matches!(key, "for" | "null" | "true" | "false")
}

/// Writes known, unmarked values as `terraform fmt` would leave them.
pub(super) struct Layout<'a> {
    /// Whether lists, sets, maps and nulls keep their sort.
    pub typed: bool,
    /// What starts the line that the value starts on.
    pub indent: &'a str,
    pub newline: &'a str,
    pub limits: &'a Limits,
}

impl Layout<'_> {
    pub fn write(&self, out: &mut String, value: &Value, depth: usize) -> Result<()> {
        let conversion = conversion(value).filter(|_| self.typed);
        out.extend(conversion.into_iter().flat_map(|name| [name, "("]));
        match &value.0 {
            Repr::String(text) => write_string(out, text),
            Repr::Collection(collection) => with_stack(|| self.collection(out, collection, depth))?,
            Repr::Null(_) => out.push_str("null"),
            _ => out.push_str(&value.to_text()?),
        }
        out.extend(conversion.map(|_| ')'));
        // What is folded must still be a file that can be read.
        self.limits.check(Limit::SourceSize, out.len() as u64)
    }

    fn collection(&self, out: &mut String, collection: &Collection, depth: usize) -> Result<()> {
        let (has_keys, values) = (collection.kind.has_keys(), collection.values());
        let is_inline = !spans_lines(collection);
        let keys = aligned_keys(collection);
        out.push(if has_keys { '{' } else { '[' });
        for (index, value) in values.iter().enumerate() {
            match is_inline {
                true => out.push_str(if index == 0 { "" } else { ", " }),
                false => self.start_line(out, depth + 1),
            }
            if let Some((key, width)) = keys.get(index) {
                let _ = write!(out, "{key:width$} = ");
            }
            self.write(out, value, depth + 1)?;
            out.push_str(if is_inline || has_keys { "" } else { "," });
        }
        if !is_inline {
            self.start_line(out, depth);
        }
        out.push(if has_keys { '}' } else { ']' });
        Ok(())
    }

    fn start_line(&self, out: &mut String, depth: usize) {
        out.extend([self.newline, self.indent].into_iter().chain(repeat_n("  ", depth)));
    }
}

/// Only an empty collection, or a short sequence of scalars, stays on one line.
fn spans_lines(collection: &Collection) -> bool {
    const WIDTH: usize = 60;
    let width = |value: &Value| match value.as_collection() {
        Some(_) => WIDTH + 1,
        None => value.as_str().map_or(6, |text| text.len() + 4),
    };
    let values = collection.values();
    !values.is_empty()
        && (collection.kind.has_keys() || values.iter().map(width).sum::<usize>() > WIDTH)
}

/// Each key as it is written, with the width that lines it up with its one-line neighbours.
fn aligned_keys(collection: &Collection) -> Vec<(String, usize)> {
    const WIDEST: usize = 100;
    let spell = |(key, value): (&SmolStr, &Value)| {
        let mut text = String::new();
        if is_bare_key(key) {
            text.push_str(key)
        } else {
            write_string(&mut text, key)
        }
        (text, value.as_collection().is_some_and(spans_lines))
    };
    let keys = Vec::from_iter(collection.entries().map(spell));
    let runs = keys.chunk_by(|(_, is_tall), (_, next_is_tall)| !is_tall && !next_is_tall);
    runs.flat_map(|run| {
        let width = run.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
        run.iter().map(move |(key, _)| (key.clone(), width.min(WIDEST)))
    })
    .collect()
}
