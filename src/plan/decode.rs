//! Turns recorded JSON, with its masks and types, into values.

use serde_json::Value as Json;

use super::format::{Output, Raw};
use crate::codec::read_json;
use crate::diagnostic::{Limits, Result};
use crate::value::{Keys, Type, Value};

pub(super) fn plain(raw: Raw<'_>, limits: &Limits) -> Result<Value> {
    raw.map_or(Ok(Value::NULL), |raw| read_json(raw.get(), limits))
}

/// A value whose masks have `true` at each unknown part, and at each sensitive part.
pub(super) fn masked(
    value: Raw<'_>,
    unknown: Raw<'_>,
    sensitive: Raw<'_>,
    limits: &Limits,
) -> Result<Value> {
    let mask = |raw: Raw<'_>| plain(raw.filter(|raw| raw.get().contains("true")), limits);
    let value =
        apply_mask(&plain(value, limits)?, &mask(unknown)?, &|_| Value::unknown_of(Type::Dynamic));
    Ok(apply_mask(&value, &mask(sensitive)?, &|part| part.clone().sensitive()))
}

fn apply_mask(value: &Value, mask: &Value, change: &dyn Fn(&Value) -> Value) -> Value {
    let Some(masks) = mask.as_collection().filter(|masks| !masks.values().is_empty()) else {
        return if mask.as_bool() == Some(true) { change(value) } else { value.clone() };
    };
    match value.as_collection() {
        Some(parts) if parts.kind.has_keys() => {
            let kept = parts.entries().map(|(key, part)| {
                (key.clone(), apply_mask(part, mask.get(key).unwrap_or(&Value::NULL), change))
            });
            // An unknown attribute is left out of the value, and is only in the mask.
            let absent = masks
                .entries()
                .filter(|(key, mask)| mask.as_bool() == Some(true) && parts.get(key).is_none());
            let (keys, values) = Keys::split(
                kept.chain(absent.map(|(key, _)| (key.clone(), change(&Value::NULL)))).collect(),
            );
            Value::structure(Some(keys), values)
        }
        Some(parts) => {
            let masks = masks.values().iter().chain(std::iter::repeat(const { &Value::NULL }));
            Value::tuple(
                parts.values().iter().zip(masks).map(|(part, mask)| apply_mask(part, mask, change)),
            )
        }
        None => value.clone(),
    }
}

pub(super) fn output(output: &Output<'_>, limits: &Limits) -> Result<Value> {
    let value = typed(plain(output.value, limits)?, output.ty.as_ref());
    Ok(if output.sensitive { value.sensitive() } else { value })
}

/// The value as the type that is recorded beside it, if it is of that type.
pub(super) fn typed(value: Value, ty: Option<&Json>) -> Value {
    ty.and_then(read_type).and_then(|ty| value.convert(&ty).ok()).unwrap_or(value)
}

fn read_type(json: &Json) -> Option<Type> {
    Some(match (json.as_str().or(json[0].as_str())?, &json[1]) {
        ("string", Json::Null) => Type::String,
        ("number", Json::Null) => Type::Number,
        ("bool", Json::Null) => Type::Bool,
        ("dynamic", Json::Null) => Type::Dynamic,
        ("list", element) => Type::list(read_type(element)?),
        ("set", element) => Type::set(read_type(element)?),
        ("map", element) => Type::map(read_type(element)?),
        ("tuple", Json::Array(types)) => {
            Type::tuple(types.iter().map(read_type).collect::<Option<Vec<_>>>()?)
        }
        ("object", Json::Object(types)) => Type::object(
            types
                .iter()
                .map(|(name, ty)| Some((name, read_type(ty)?)))
                .collect::<Option<Vec<_>>>()?,
        ),
        _ => return None,
    })
}

/// The attributes of an instance in a state file, which lists the paths of the sensitive ones.
pub(super) fn stored(
    attributes: Raw<'_>,
    sensitive_paths: Raw<'_>,
    limits: &Limits,
) -> Result<Value> {
    let attributes = plain(attributes, limits)?;
    let attributes = Value::object(
        attributes
            .entries()
            .into_iter()
            .flatten()
            .map(|(name, value)| (name, unwrap_dynamic(value))),
    );
    let paths = plain(sensitive_paths, limits)?;
    let paths =
        paths.as_slice().unwrap_or_default().iter().map(|path| path.as_slice().unwrap_or_default());
    Ok(mark_paths(&attributes, Vec::from_iter(paths)))
}

/// An attribute that may have any type is stored as an object of its `value` and its `type`.
fn unwrap_dynamic(attribute: &Value) -> Value {
    let unwrapped = || {
        let ty = read_type(
            &attribute
                .get("type")
                .filter(|_| attribute.entries().is_some_and(|all| all.len() == 2))?
                .to_json()
                .ok()?,
        )?;
        attribute.get("value")?.convert(&ty).ok()
    };
    unwrapped().unwrap_or_else(|| attribute.clone())
}

/// Marks the part at each path, or the nearest part around it that the path can be followed to.
fn mark_paths(value: &Value, paths: Vec<&[Value]>) -> Value {
    let Some(parts) = value.as_collection().filter(|_| !paths.is_empty()) else {
        return if paths.is_empty() { value.clone() } else { value.clone().sensitive() };
    };
    let mut inner = vec![Vec::new(); parts.values().len()];
    for path in paths {
        let Some((step, rest)) = path.split_first() else { return value.clone().sensitive() };
        let key = step.get("value").map(|key| key.get("value").unwrap_or(key));
        let position = match (key.and_then(Value::as_str), parts.keys()) {
            (Some(name), Some(keys)) => keys.position(name),
            _ => match key.and_then(Value::as_i64) {
                Some(index) => usize::try_from(index).ok(),
                None => return value.clone().sensitive(),
            },
        };
        position
            .and_then(|position| inner.get_mut(position))
            .into_iter()
            .for_each(|paths| paths.push(rest));
    }
    parts.with_values(
        parts.values().iter().zip(inner).map(|(part, paths)| mark_paths(part, paths)).collect(),
    )
}

/// The built-in `terraform_data` copies its input to its output, but not which parts are secret.
pub(super) fn mirror_input(attributes: Value) -> Value {
    let (Some(input), Some(output)) = (attributes.get("input"), attributes.get("output")) else {
        return attributes;
    };
    if !input.is_sensitive() || output.is_null() {
        return attributes;
    }
    let output =
        if input.unmarked() == *output { input.clone() } else { output.clone().sensitive() };
    let others =
        attributes.entries().into_iter().flatten().map(|(name, value)| (name, value.clone()));
    Value::object(others.chain([("output", output)]))
}
