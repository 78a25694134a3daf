//! Values and types as JSON.

use std::fmt::Write;

use serde_json::{Value as Json, json};

use super::console::keyword;
use crate::diagnostic::{Error, Limit, Limits, Result};
use crate::dialect::FunctionProfile;
use crate::value::{Number, Repr, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JsonStyle {
    /// As `jsonencode` writes: safe inside HTML, and refusing what JSON cannot hold.
    Encoded,
    /// The same, with no short escapes for backspace and form feed.
    EncodedEarly,
    /// Unknown and marked parts are null, and an infinity is a string.
    Withholding,
}

impl JsonStyle {
    pub fn encoded(profile: &FunctionProfile) -> Self {
        if profile.short_json_escapes { Self::Encoded } else { Self::EncodedEarly }
    }
}

impl Value {
    /// Arrays become tuples and objects stay objects. No digit of a number is lost.
    pub fn from_json(json: &Json) -> Result<Self> {
        fn build(json: &Json, depth: u64) -> Result<Value> {
            Limits::default().check(Limit::Nesting, depth)?;
            Ok(match json {
                Json::Null => Value::NULL,
                Json::Bool(value) => (*value).into(),
                Json::Number(number) => Number::parse(number.as_str())?.into(),
                Json::String(text) => text.as_str().into(),
                Json::Array(items) => Value::structure(
                    None,
                    items.iter().map(|item| build(item, depth + 1)).collect::<Result<_>>()?,
                ),
                Json::Object(entries) => {
                    let entries =
                        entries.iter().map(|(key, item)| Ok((key, build(item, depth + 1)?)));
                    Value::object(entries.collect::<Result<Vec<_>>>()?)
                }
            })
        }
        build(json, 0)
    }

    /// The value as JSON, with every digit of its numbers.
    ///
    /// Fails on an unknown, sensitive or ephemeral part. See [`Value::unmarked`] and [`Value::to_json_text`].
    pub fn to_json(&self) -> Result<Json> {
        Ok(match &self.0 {
            Repr::Null(_) => Json::Null,
            Repr::Bool(value) => (*value).into(),
            Repr::String(text) => text.as_str().into(),
            Repr::Number(_) => Json::Number(self.to_text()?.parse().map_err(|_| refusal(self))?),
            Repr::Collection(collection) if collection.kind.has_keys() => {
                let entries = collection
                    .entries()
                    .map(|(key, value)| Ok((key.to_string(), value.to_json()?)));
                Json::Object(entries.collect::<Result<_>>()?)
            }
            Repr::Collection(collection) => {
                collection.values().iter().map(Self::to_json).collect::<Result<_>>()?
            }
            Repr::Unknown(_) | Repr::Marked(..) => return Err(refusal(self)),
        })
    }

    /// The value as compact JSON text, with `null` for each unknown, sensitive or ephemeral part.
    ///
    /// [`Value::unknowns`] and [`Value::is_sensitive`] tell those from real nulls.
    /// An infinity is the string `"+Inf"` or `"-Inf"`.
    pub fn to_json_text(&self) -> String {
        let mut out = String::new();
        // This style refuses nothing.
        let _ = write_json(&mut out, self, JsonStyle::Withholding);
        out
    }
}

fn refusal(value: &Value) -> Error {
    if value.as_number().is_some_and(|number| !number.is_infinite()) {
        return Limits::default().exceeded(Limit::ValueSize);
    }
    Error::new(match value.0 {
        Repr::Marked(..) => {
            "a sensitive or ephemeral value does not become JSON unless it is unmarked"
        }
        Repr::Number(_) => "JSON cannot hold this number",
        _ => "an unknown value does not become JSON",
    })
}

pub(crate) fn write_json(out: &mut String, value: &Value, style: JsonStyle) -> Result<()> {
    match &value.0 {
        Repr::String(text) => write_string(out, text, style),
        Repr::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
        Repr::Null(_) => out.push_str("null"),
        Repr::Number(number) if !number.is_infinite() && number.weight() < u64::from(u32::MAX) => {
            number.write_to(out)
        }
        Repr::Collection(collection) => {
            out.push(if collection.kind.has_keys() { '{' } else { '[' });
            for (index, part) in collection.values().iter().enumerate() {
                if index > 0 {
                    out.push(',');
                }
                if let Some(key) = collection.names().get(index) {
                    write_string(out, key, style);
                    out.push(':');
                }
                write_json(out, part, style)?;
            }
            out.push(if collection.kind.has_keys() { '}' } else { ']' });
        }
        _ if style != JsonStyle::Withholding => return Err(refusal(value)),
        Repr::Number(_) => write_string(out, &value.to_string(), style),
        Repr::Unknown(_) | Repr::Marked(..) => out.push_str("null"),
    }
    Ok(())
}

fn write_string(out: &mut String, text: &str, style: JsonStyle) {
    out.push('"');
    let mut written = 0;
    for (at, character) in text.char_indices() {
        let short = match character {
            '"' | '\\' => Some(character),
            '\n' => Some('n'),
            '\r' => Some('r'),
            '\t' => Some('t'),
            '\u{8}' | '\u{c}' if style == JsonStyle::EncodedEarly => None,
            '\u{8}' => Some('b'),
            '\u{c}' => Some('f'),
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' if style != JsonStyle::Withholding => None,
            '\u{7f}'..='\u{9f}' if style == JsonStyle::Withholding => None,
            ..' ' => None,
            _ => continue,
        };
        out.push_str(&text[written..at]);
        written = at + character.len_utf8();
        match short {
            Some(short) => out.extend(['\\', short]),
            None => _ = write!(out, "\\u{:04x}", u32::from(character)),
        }
    }
    out.push_str(&text[written..]);
    out.push('"');
}

impl Type {
    /// The type as `terraform output -json` spells it, such as `["list", "string"]`.
    pub fn to_json(&self) -> Json {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                json!([keyword(self), element.to_json()])
            }
            Self::Tuple(members) => {
                Json::Array(vec!["tuple".into(), members.types.iter().map(Self::to_json).collect()])
            }
            Self::Object(members) => Json::Array(vec![
                "object".into(),
                members.attributes().map(|(name, ty)| (name, ty.to_json())).collect(),
            ]),
            _ => keyword(self).into(),
        }
    }
}
