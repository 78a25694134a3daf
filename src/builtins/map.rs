//! Functions on maps and objects.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::catalogue::{Row, row};
use super::shape::{Shape, like};
use crate::diagnostic::{Error, Result};
use crate::dialect::{Dialect, Dialects};
use crate::function::{Call, Cost, DYNAMIC, Function, MARKS, NULL, Raw, Rest, UNKNOWN};
use crate::value::{Kind, Marks, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("keys(map)", Dialects::TYPED, || Function::new(keys).costing(Cost::Shallow))
        .doc("The keys, in order.", "keys({ b = 1, a = 2 })"),
    row("lookup(map, key, default)", Dialects::TYPED, || {
        Function::new(lookup).taking(1, Type::String).nullable().costing(Cost::Constant)
    })
    .doc(
        "The value under a key, or else the default if one is given.",
        r#"lookup({ a = 1 }, "b", 0)"#,
    ),
    row("merge(maps...)", Dialects::CURRENT, || {
        Function::new(merge).returning_by(merge_type).costing(Cost::Shallow)
    })
    .doc(
        "All the entries; a later key wins, and null is passed over.",
        "merge({ a = 1 }, null, { a = 2, b = 3 })",
    ),
    row("merge(maps...)", Dialects::of(&[Dialect::V0_12]), || {
        Function::new(merge_as_object).costing(Cost::Shallow)
    })
    .doc(
        "All the entries, always as an object; a later key wins.",
        "merge({ a = 1 }, { a = 2, b = 3 })",
    ),
    row("transpose(map)", Dialects::TYPED, || {
        let ty = Type::map(Type::list(Type::String));
        Function::new(transpose).taking(0, ty.clone()).returning(ty)
    })
    .doc(
        "Swaps the keys and the elements of a map of lists.",
        r#"transpose({ a = ["x"], b = ["x", "y"] })"#,
    ),
    row("values(map)", Dialects::TYPED, || {
        Function::new(values).returning_by(values_type).costing(Cost::Shallow)
    })
    .doc("The values, in the order of their keys.", "values({ b = 1, a = 2 })"),
    row("zipmap(keys, values)", Dialects::TYPED, || {
        Function::new(zipmap)
            .taking(0, Type::list(Type::String))
            .returning_by(zipmap_type)
            .costing(Cost::Shallow)
    })
    .doc("Pairs each key with the value at the same position.", r#"zipmap(["a", "b"], [1, 2])"#),
];

fn keys(map: Raw<{ UNKNOWN | MARKS }>) -> Result<Value> {
    let strings = |names: &[SmolStr]| names.iter().cloned().map(Value::composed).collect();
    let keys = match map.bare().as_collection() {
        Some(known) if known.kind == Kind::Map => {
            Value::list_of(Type::String, strings(known.names()))
        }
        Some(known) if known.kind == Kind::Object => Value::structure(None, strings(known.names())),
        _ => match Shape::Keyed.ty(&map, 0)?.members() {
            Some(members) => Value::structure(None, strings(members.names())),
            None => Value::unknown_of(Type::list(Type::String)),
        },
    };
    Ok(keys.with_marks(map.marks()))
}

fn lookup(
    call: &Call,
    map: Raw<{ UNKNOWN | DYNAMIC | MARKS }>,
    key: Raw<{ UNKNOWN | MARKS }>,
    default: Option<Raw<{ NULL | UNKNOWN | DYNAMIC | MARKS }>>,
) -> Result<Value> {
    let (name, default) = (key.bare().as_str(), default.map(|default| default.0));
    let found = match (map.bare().as_collection(), name) {
        (Some(known), Some(name))
            if map.is_known() || call.profile().functions.reads_partly_known_maps =>
        {
            Shape::Keyed.check(&map, 0)?;
            let default = element_default(call, known.element_type(), default)?;
            match (known.get(name), default) {
                (Some(found), _) => found.clone(),
                (None, Some(default)) => default,
                (None, None) => map.bare().attribute(name)?,
            }
        }
        (_, Some(name)) if map.is_dynamic() => map.bare().attribute(name)?,
        _ if map.is_dynamic() => Value::unknown_of(Type::Dynamic),
        _ => {
            let ty = Shape::Keyed.ty(&map, 0)?;
            element_default(call, ty.element(), default)?;
            Value::unknown_of(match (ty.members(), name, default) {
                (None, ..) => ty.parts()[0].clone(),
                (_, None, _) => Type::Dynamic,
                (Some(members), Some(name), Some(default)) if members.get(name).is_none() => {
                    default.ty()
                }
                (_, Some(name), _) => map.bare().attribute(name)?.ty(),
            })
        }
    };
    Ok(found.with_marks(map.marks() | key.marks()))
}

/// A default for a map must have its element type, even if it goes unused.
fn element_default(
    call: &Call,
    element: Option<&Type>,
    default: Option<&Value>,
) -> Result<Option<Value>> {
    let convert = |default| call.rules().convert(default, element.unwrap_or(&Type::Dynamic));
    default.map(convert).transpose().map_err(|error| error.in_argument(2))
}

fn merge(Rest(maps): Rest<Raw<{ NULL | DYNAMIC | MARKS }>>) -> Result<Value> {
    let maps = maps.iter().map(|map| map.0);
    let merged = entries(checked(maps.clone())?);
    let marks = maps
        .clone()
        .filter(|map| !map.is_null())
        .fold(Marks::NONE, |marks, map| marks | map.marks());
    let merged = match shared_map_type(maps) {
        Some(Type::Map(element)) => Value::map_of((*element).clone(), merged),
        _ => Value::object_of(merged),
    };
    Ok(merged.with_marks(marks))
}

/// Terraform stops checking types at the first argument that has none, and from there on lets
/// through a null or empty value of any type.
fn checked<'a, I: Iterator<Item = &'a Value> + Clone>(maps: I) -> Result<I> {
    let mut lenient = false;
    for (index, map) in maps.clone().enumerate() {
        lenient |= map.is_dynamic();
        let is_void =
            map.is_null() || map.is_unknown() || map.bare().as_slice().is_some_and(<[_]>::is_empty);
        if !(lenient && is_void) {
            Shape::Keyed.check(map, index)?;
        }
    }
    Ok(maps)
}

fn entries<'a>(maps: impl Iterator<Item = &'a Value> + Clone) -> Vec<(SmolStr, Value)> {
    let sources = maps.filter_map(|map| map.bare().as_collection());
    let mut entries = Vec::with_capacity(sources.clone().map(|source| source.values().len()).sum());
    for source in sources {
        entries.extend(source.entries().map(|(key, value)| (key.clone(), value.clone())));
    }
    entries
}

fn shared_map_type<'a>(mut maps: impl Iterator<Item = &'a Value>) -> Option<Type> {
    let ty = maps.next().filter(|first| first.kind() == Some(Kind::Map))?.ty();
    maps.all(|map| map.kind() == Some(Kind::Map) && map.ty() == ty).then_some(ty)
}

fn merge_type(_: &Call, maps: &[Value]) -> Result<Type> {
    if let Some(dynamic) = maps.iter().position(Value::is_dynamic) {
        return checked(maps[..dynamic].iter()).map(|_| Type::Dynamic);
    }
    if let Some(ty) = shared_map_type(checked(maps.iter())?) {
        return Ok(ty);
    }
    let mut attributes = Vec::new();
    for map in maps.iter().filter(|map| !map.is_null()) {
        match (map.bare().as_collection(), map.ty().members()) {
            (Some(known), _) => {
                attributes.extend(known.entries().map(|(key, value)| (key.clone(), value.ty())))
            }
            (None, Some(members)) => {
                attributes.extend(members.names().iter().cloned().zip(members.types().to_vec()))
            }
            (None, None) => return Ok(Type::Dynamic),
        }
    }
    Ok(Type::object(attributes))
}

fn merge_as_object(Rest(maps): Rest<&Value>) -> Result<Value> {
    Ok(Value::object_of(entries(checked(maps.into_iter())?)))
}

fn transpose(call: &Call, map: &Value) -> Result<Value> {
    let null = || Error::new("neither a list nor an element can be null").in_argument(0);
    let mut groups: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for (key, list) in Shape::Keyed.known(map, 0)?.entries() {
        let elements = list.as_slice().ok_or_else(null)?;
        call.budget.spend(elements.len() as u64)?;
        for element in elements {
            groups
                .entry(element.as_str().ok_or_else(null)?)
                .or_default()
                .push(Value::composed(key.clone()));
        }
    }
    let entries =
        groups.into_iter().map(|(key, group)| (key.into(), Value::list_of(Type::String, group)));
    Ok(Value::map_of(Type::list(Type::String), entries.collect()))
}

fn values(map: Raw<MARKS>) -> Result<Value> {
    let source = Shape::Keyed.known(&map, 0)?;
    Ok(like(source, source.values().to_vec()).with_marks(map.marks()))
}

fn values_type(_: &Call, arguments: &[Value]) -> Result<Type> {
    Ok(match Shape::Keyed.ty(&arguments[0], 0)? {
        Type::Map(element) => Type::List(element),
        object => Type::tuple(object.parts().to_vec()),
    })
}

fn zipmap(call: &Call, keys: Raw<MARKS>, values: Raw<MARKS>) -> Result<Value> {
    let source = Shape::Ordered.known(&values, 1)?;
    let map = if keys.is_known() {
        let entries = zip(&keys, source.values())?;
        match source.element_type() {
            Some(element) => Value::map_of(element.clone(), entries),
            None => Value::object_of(entries),
        }
    } else {
        Value::unknown_of(zipmap_type(call, &[keys.0.clone(), values.0.clone()])?)
    };
    Ok(map.with_marks(keys.deep_marks() | values.marks()))
}

fn zip<T: Clone>(keys: &Value, values: &[T]) -> Result<Vec<(SmolStr, T)>> {
    let keys = Shape::Ordered.known(keys, 0)?.values();
    if keys.len() != values.len() {
        return Err(Error::new(format!(
            "there are {} keys and {} values",
            keys.len(),
            values.len()
        )));
    }
    let entry = |(key, value): (&Value, &T)| {
        Ok((key.bare().to_text().map_err(|e| e.in_argument(0))?, value.clone()))
    };
    keys.iter().zip(values).map(entry).collect()
}

fn zipmap_type(_: &Call, arguments: &[Value]) -> Result<Type> {
    Ok(match Shape::Ordered.ty(&arguments[1], 1)? {
        Type::List(element) => Type::Map(element),
        tuple if arguments[0].is_known() => Type::object(zip(&arguments[0], tuple.parts())?),
        _ => Type::Dynamic,
    })
}
