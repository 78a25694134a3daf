//! Functions that convert a value to a type.

use super::catalogue::{Row, row};
use super::shape::{at_least, common_type};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::{Dialect, Dialects};
use crate::function::{Call, DYNAMIC, Deferred, Function, MARKS, NULL, Raw, Rest, UNKNOWN};
use crate::value::{Kind, Needs, Refinement, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("convert(value, type)", Dialects::of(&[Dialect::V1]), || Function::deferred(convert))
        .doc("Converts to a type constraint.", r#"convert(["1"], list(number))"#),
    row("list(values...)", Dialects::of(&[Dialect::V0_12]), || Function::new(list))
        .doc("A list of the arguments.", r#"list("a", 1)"#),
    row("map(key, value, ...)", Dialects::of(&[Dialect::V0_12]), || Function::new(map))
        .doc("A map of alternating keys and values.", r#"map("a", 1, "b", 2)"#),
    row("tobool(value)", Dialects::TYPED, || converter(Type::Bool))
        .doc("Converts to a bool.", r#"tobool("true")"#),
    row("tolist(value)", Dialects::TYPED, || converter(Type::list(Type::Dynamic)))
        .doc("Converts to a list.", r#"tolist(["a", 1])"#),
    row("tomap(value)", Dialects::TYPED, || converter(Type::map(Type::Dynamic)))
        .doc("Converts to a map.", r#"tomap({ a = "x", b = true })"#),
    row("tonumber(value)", Dialects::TYPED, || converter(Type::Number))
        .doc("Converts to a number.", r#"tonumber("1e3")"#),
    row("toset(value)", Dialects::TYPED, || converter(Type::set(Type::Dynamic)))
        .doc("Converts to a set.", "toset([2, 1, 2])"),
    row("tostring(value)", Dialects::TYPED, || converter(Type::String))
        .doc("Converts to a string.", "tostring(1.50)"),
];

fn converter(ty: Type) -> Function {
    let returns = if ty.is_primitive() { ty.clone() } else { Type::Dynamic };
    let body = move |call: &Call, value: Raw<{ NULL | UNKNOWN | DYNAMIC | MARKS }>| {
        if value.is_dynamic() && !call.profile().functions.converts_untyped_values {
            return Ok(value.0.clone());
        }
        let converted = call.rules().convert(&value, &ty).map_err(|error| error.in_argument(0))?;
        // Nothing that was known of an unknown survives, not even its element type.
        Ok(if value.is_unknown() {
            Value::unknown_of(ty.clone()).with_marks(value.marks())
        } else {
            converted
        })
    };
    Function::new(body).returning(returns).nullable()
}

fn convert(arguments: &mut dyn Deferred) -> Result<Value> {
    if arguments.count() != 2 {
        return Err(ErrorKind::Arity { least: 2, most: Some(2), given: arguments.count() }.into());
    }
    let (value, constraint) = (arguments.evaluate(0)?, arguments.constraint(1)?);
    let marks = value.deep_marks();
    let converted = if value.is_unknown() {
        Value::pending(constraint.ty, Refinement::default(), Needs::of([&value]))
    } else {
        let converted = constraint.apply(&value.unmarked(), arguments.rules());
        arguments.budget().spend_on(&value)?;
        converted.iter().try_for_each(|converted| arguments.budget().spend_on(converted))?;
        converted.map_err(|error| {
            if marks.is_empty() { error } else { error.redacted() }.in_argument(0)
        })?
    };
    Ok(converted.with_marks(marks))
}

type Anything<'a> = Raw<'a, { NULL | UNKNOWN | DYNAMIC }>;

/// The values converted to the type that they have in common, and that type.
fn unified<'a>(
    call: &Call,
    values: impl Iterator<Item = &'a Value> + Clone,
    kind: Kind,
) -> Result<(Type, Vec<Value>)> {
    let ty = common_type(call.rules(), &Vec::from_iter(values.clone().map(Value::ty)))?;
    let mut values: Vec<Value> =
        values.map(|value| call.rules().convert(value, &ty)).collect::<Result<_>>()?;
    Ok((call.rules().element_type_of(&ty, &mut values, kind)?, values))
}

fn list(call: &Call, Rest(arguments): Rest<Anything>) -> Result<Value> {
    at_least(1, arguments.len())?;
    let (element, values) = unified(call, arguments.iter().map(|value| value.0), Kind::List)?;
    Ok(Value::list_of(element, values))
}

fn map(call: &Call, Rest(arguments): Rest<Anything>) -> Result<Value> {
    at_least(2, arguments.len())?;
    let (pairs, []) = arguments.as_chunks::<2>() else {
        return Err(Error::new("the last key has no value"));
    };
    let (element, values) = unified(call, pairs.iter().map(|[_, value]| value.0), Kind::Map)?;
    if !arguments.iter().all(|argument| argument.is_known()) {
        return Ok(Value::unknown_of(Type::map(element)));
    }
    let keys = pairs.iter().map(|[key, _]| key.as_str().map(Into::into));
    let keys: Vec<_> =
        keys.collect::<Option<_>>().ok_or_else(|| Error::new("each key must be a string"))?;
    let map = Value::map_of(element, keys.into_iter().zip(values).collect());
    let distinct = map.entries().is_some_and(|entries| entries.len() == pairs.len());
    if distinct { Ok(map) } else { Err(Error::new("a key is given twice")) }
}
