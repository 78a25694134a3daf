//! How a value is spelled as HCL that evaluates back to it.

use std::fmt::Write;

use crate::value::{Type, Value, is_printable};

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

pub(super) fn write_string(out: &mut String, text: &str) {
    out.push('"');
    write_text(out, text);
    out.push('"');
}

/// Appends `text` as it must stand between quotes, where it starts no interpolation or directive.
pub(super) fn write_text(out: &mut String, text: &str) {
    for (at, character) in text.char_indices() {
        let _ = match character {
            '"' | '\\' => write!(out, "\\{character}"),
            '\n' | '\r' | '\t' => write!(out, "{}", character.escape_default()),
            '$' | '%' if text[at + 1..].starts_with('{') => write!(out, "{character}{character}"),
            _ if is_printable(character) => out.write_char(character),
            ..='\u{ffff}' => write!(out, "\\u{:04x}", u32::from(character)),
            _ => write!(out, "\\U{:08x}", u32::from(character)),
        };
    }
}
