//! The one spelling of an answer. Two answers agree when their texts are equal.

use hcl_eval::Dialect;
use serde_json::{Value as Json, json};

/// A value as JSON, with its type unless the JSON implies it. Legacy dialects have no types.
pub fn value(dialect: Dialect, value: &Json, ty: &Json, sensitive: bool) -> String {
    let mark = if sensitive { "sensitive " } else { "" };
    if dialect.is_legacy() || *ty == implied_type(value) {
        format!("{mark}{}", spaced(value))
    } else {
        format!("{mark}{} as {}", spaced(value), type_name(ty))
    }
}

/// A failure. Legacy dialects have no classes of error.
pub fn error(dialect: Dialect, class: impl std::fmt::Display) -> String {
    if dialect.is_legacy() { "error".into() } else { format!("error: {class}") }
}

fn spaced(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", list(items.iter().map(spaced))),
        Json::Object(fields) => {
            let field = |(name, value)| format!("{}: {}", json!(name), spaced(value));
            format!("{{{}}}", list(fields.iter().map(field)))
        }
        scalar => scalar.to_string(),
    }
}

fn implied_type(value: &Json) -> Json {
    match value {
        Json::Null => json!("dynamic"),
        Json::Bool(_) => json!("bool"),
        Json::Number(_) => json!("number"),
        Json::String(_) => json!("string"),
        Json::Array(items) => json!(["tuple", items.iter().map(implied_type).collect::<Json>()]),
        Json::Object(fields) => {
            let types = fields.iter().map(|(name, value)| (name.as_str(), implied_type(value)));
            json!(["object", types.collect::<Json>()])
        }
    }
}

fn type_name(ty: &Json) -> String {
    let attribute = |(name, ty): (&String, _)| {
        let plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        format!(
            "{} = {}",
            if plain { name.clone() } else { json!(name).to_string() },
            type_name(ty)
        )
    };
    match (ty.as_str(), ty[0].as_str().unwrap_or_default(), &ty[1]) {
        (Some("dynamic"), ..) => "any".into(),
        (Some(primitive), ..) => primitive.into(),
        (_, "tuple", Json::Array(types)) => {
            format!("tuple([{}])", list(types.iter().map(type_name)))
        }
        (_, _, Json::Object(types)) => format!("object({{{}}})", list(types.iter().map(attribute))),
        (_, collection, element) => format!("{collection}({})", type_name(element)),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
