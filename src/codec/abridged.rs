//! Values on one short line, for notes, traces and tables.

use std::fmt::Write;

use crate::value::{Collection, Marks, Repr, Type, Value, write_quoted};

/// Roughly where a line is cut short.
const WIDTH: usize = 60;

impl Value {
    /// The value on one short line, with `...` for what does not fit. Sensitive parts are withheld.
    ///
    /// ```
    /// let value = hcl_eval::eval(r#"{name = "web", ports = [80, 443]}"#)?;
    /// assert_eq!(value.abridged(), r#"{name = "web", ports = [80, 443]}"#);
    /// # Ok::<(), hcl_eval::Error>(())
    /// ```
    pub fn abridged(&self) -> String {
        let mut out = String::new();
        write_value(&mut out, self);
        out
    }
}

fn write_value(out: &mut String, value: &Value) {
    match &value.0 {
        Repr::String(text) => write_text(out, text),
        Repr::Collection(collection) => write_collection(out, collection),
        Repr::Null(_) => out.push_str("null"),
        Repr::Unknown(unknown) if unknown.ty == Type::Dynamic => out.push_str("(unknown)"),
        Repr::Unknown(unknown) => {
            let _ = write!(out, "(unknown {})", super::console::keyword(&unknown.ty));
        }
        Repr::Marked(Marks::TYPE, inner) => out.push_str(&inner.ty().abridged()),
        Repr::Number(number) if number.weight() > 10_000 => out.push_str("(a very long number)"),
        Repr::Number(_) | Repr::Bool(_) | Repr::Marked(..) => {
            let text = value.to_string();
            out.push_str(&text[..text.len().min(WIDTH)]);
            out.push_str(if text.len() > WIDTH { "..." } else { "" });
        }
    }
}

fn write_text(out: &mut String, text: &str) {
    let shown = text.floor_char_boundary(WIDTH);
    write_quoted(out, &text[..shown]);
    out.push_str(if shown < text.len() { "..." } else { "" });
}

fn write_collection(out: &mut String, collection: &Collection) {
    let (open, close) = super::console::brackets(collection.kind);
    out.push_str(open);
    for (index, value) in collection.values().iter().enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        if out.len() > WIDTH {
            let _ = write!(out, "... {} more", collection.values().len() - index);
            break;
        }
        if let Some(key) = collection.names().get(index) {
            let is_name = key.len() < WIDTH
                && key.starts_with(|first: char| first.is_ascii_alphabetic())
                && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            if is_name {
                out.push_str(key)
            } else {
                write_text(out, key)
            }
            out.push_str(" = ");
        }
        write_value(out, value);
    }
    out.push_str(close);
}

impl Type {
    /// The type as it is written, or only its sort when that would be long.
    pub(crate) fn abridged(&self) -> String {
        let written = (self.weight() < 1000).then(|| self.to_string());
        written
            .filter(|text| text.len() <= WIDTH)
            .unwrap_or_else(|| format!("{}(...)", super::console::keyword(self)))
    }
}
