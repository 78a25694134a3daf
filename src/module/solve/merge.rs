//! Joins what a plan or state recorded with what the source gives.
//!
//! The record wins wherever it has a value. The source fills in what the record left unknown, says
//! what that waits for, and lends its types, which JSON does not keep.

use crate::value::{Collection, Needs, Refinement, Type, Value};

/// A resource instance. It is an open object if the provider has yet to compute some of it.
pub(super) fn instance(recorded: &Value, configured: Option<&Value>, address: &str) -> Value {
    merge(recorded, configured, address)
        .unwrap_or_else(|| Value::open_object(address, Value::object_of(Vec::new())))
}

/// An output of the root module, which the source may have changed since.
pub(super) fn output(recorded: &Value, computed: Value) -> Value {
    if !computed.is_known() {
        return merge(recorded, Some(&computed), "").unwrap_or(computed);
    }
    if recorded.is_known() && agree(recorded, &computed, true) {
        recorded.clone().with_marks(computed.deep_marks())
    } else {
        computed
    }
}

/// `None` for an unknown that is not configured, which is the provider's to compute.
fn merge(recorded: &Value, configured: Option<&Value>, address: &str) -> Option<Value> {
    let mut marks = recorded.marks() | configured.map(Value::marks).unwrap_or_default();
    let (recorded, configured) =
        (recorded.bare(), configured.map(Value::bare).filter(|value| !value.is_null()));
    let is_plain = |value: &Value| value.is_known() && value.deep_marks().is_empty();
    let merged = match (recorded.as_collection(), configured) {
        // It has to stay, so that what is supplied for it later is sensitive too.
        (_, None) if recorded.is_unknown() && !marks.is_empty() => {
            Value::unknown(Type::Dynamic, address)
        }
        _ if recorded.is_unknown() => configured?.clone(),
        (_, Some(configured))
            if is_plain(recorded) && configured.is_known() && agree(recorded, configured, true) =>
        {
            configured.clone()
        }
        (Some(_), None) if recorded.is_known() => recorded.clone(),
        (Some(parts), _) if parts.kind.has_keys() => merge_entries(parts, configured, address),
        (Some(parts), _) => merge_elements(parts, configured, address),
        (None, _) => {
            marks |= configured.map(Value::deep_marks).unwrap_or_default();
            recorded.clone()
        }
    };
    Some(merged.with_marks(marks))
}

/// The attributes of an object or an open object.
fn attributes(value: &Value) -> &Value {
    value.as_unknown().and_then(|unknown| unknown.attributes.as_ref()).unwrap_or(value.bare())
}

/// Any part of a value that is unknown as a whole waits for the same things.
fn part_of_unknown(configured: Option<&Value>) -> Option<Value> {
    let unknown = configured.map(attributes).filter(|value| value.is_unknown())?;
    Some(Value::pending(Type::Dynamic, Refinement::default(), Needs::of([unknown])))
}

fn merge_entries(recorded: &Collection, configured: Option<&Value>, address: &str) -> Value {
    let stand_in = part_of_unknown(configured);
    let entries = recorded.entries().filter_map(|(key, part)| {
        let counterpart = stand_in.as_ref().or_else(|| attributes(configured?).get(key));
        let address = if part.is_known() { String::new() } else { format!("{address}.{key}") };
        Some((key.clone(), merge(part, counterpart, &address)?))
    });
    let entries = Vec::from_iter(entries);
    let is_computed = |(key, _): (&smol_str::SmolStr, &Value)| {
        stand_in.is_none() && configured.and_then(|it| attributes(it).get(key)).is_none()
    };
    let is_open = recorded.entries().filter(|(_, part)| part.is_unknown()).any(is_computed);
    let object = Value::object_of(entries);
    if is_open { Value::open_object(address, object) } else { object }
}

/// Providers reorder sets, so each element is paired with the first unpaired one that agrees with it.
fn merge_elements(recorded: &Collection, configured: Option<&Value>, address: &str) -> Value {
    /// Pairing is quadratic, so a long list is searched only this far from its first unpaired element.
    const FARTHEST: usize = 256;
    let stand_in = part_of_unknown(configured);
    let mut unpaired = std::collections::VecDeque::from_iter(
        configured.and_then(Value::as_slice).unwrap_or_default(),
    );
    let mut pair = |part: &Value, exactly: bool| {
        let position = unpaired.iter().take(FARTHEST).position(|candidate| {
            (!exactly
                || candidate.is_unknown() == part.is_unknown()
                || attributes(candidate).as_collection().is_some())
                && agree(part, candidate, false)
        });
        unpaired.remove(position?)
    };
    let mut pairs = Vec::from_iter(recorded.values().iter().map(|part| pair(part, true)));
    for (part, paired) in recorded.values().iter().zip(&mut pairs) {
        *paired = paired.or_else(|| pair(part, false));
    }
    let stray_marks = unpaired.iter().fold(Default::default(), |marks, stray| {
        attributes(stray).deep_marks() | stray.marks() | marks
    });
    let merged = recorded.values().iter().zip(pairs).enumerate().map(|(index, (part, paired))| {
        let address = format!("{address}[{index}]");
        let value = merge(part, paired.or(stand_in.as_ref()), &address)
            .unwrap_or_else(|| Value::unknown(Type::Dynamic, &address));
        if paired.is_some() { value } else { value.with_marks(stray_marks) }
    });
    Value::tuple(merged)
}

/// Whether two values hold the same data, whatever their types.
///
/// Unless `exactly`, an unknown agrees with anything, `a` may have more attributes, nested lists
/// may be in any order, and primitives compare as text, all as a provider may leave them.
fn agree(a: &Value, b: &Value, exactly: bool) -> bool {
    let (a, b) = (attributes(a), attributes(b));
    match (a.as_collection(), b.as_collection()) {
        _ if a.is_unknown() || b.is_unknown() => !exactly,
        (Some(a), Some(b)) if a.kind.has_keys() != b.kind.has_keys() => !exactly,
        (Some(a), Some(b)) if exactly => {
            a.keys() == b.keys()
                && a.values().len() == b.values().len()
                && a.values().iter().zip(b.values()).all(|(a, b)| agree(a, b, true))
        }
        (Some(a), Some(b)) if b.kind.has_keys() => {
            b.entries().all(|(key, b)| a.get(key).is_none_or(|a| agree(a, b, false)))
        }
        (Some(a), Some(b)) => {
            const SAMPLED: usize = 16;
            a.values().len() > SAMPLED
                || b.values().iter().all(|b| a.values().iter().any(|a| agree(a, b, false)))
        }
        _ if a.is_null() || b.is_null() => !exactly || a.is_null() == b.is_null(),
        _ => {
            a == b
                || !exactly && a.to_text().ok().is_some_and(|text| Some(text) == b.to_text().ok())
        }
    }
}
