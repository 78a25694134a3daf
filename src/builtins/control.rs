//! Functions that catch errors or work with marks.

use super::catalogue::{Row, row};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Cost, DYNAMIC, Deferred, Function, MARKS, NULL, Raw, UNKNOWN};
use crate::value::{Marks, Needs, Refinement, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("try(expressions...)", Dialects::TYPED, || Function::deferred(first_success))
        .doc("The first argument that evaluates without an error.", r#"try(tonumber("many"), 0)"#),
    row("can(expression)", Dialects::TYPED, || Function::deferred(can).returning(Type::Bool))
        .doc("Whether the argument evaluates without an error.", r#"can(tonumber("many"))"#),
    row("sensitive(value)", Dialects::CURRENT, || {
        Function::new(sensitive).nullable().adding_marks().costing(Cost::Constant)
    })
    .doc("Marks a value as sensitive.", r#"sensitive("hunter2")"#),
    row("nonsensitive(value)", Dialects::CURRENT, || {
        Function::new(nonsensitive).nullable().costing(Cost::Constant)
    })
    .doc(
        "Removes the sensitive mark from a value, but not from its parts.",
        r#"nonsensitive(sensitive("x"))"#,
    ),
    row("issensitive(value)", Dialects::CURRENT, || {
        Function::new(issensitive).returning(Type::Bool).nullable().costing(Cost::Constant)
    })
    .doc("Whether the value as a whole is sensitive.", r#"issensitive([sensitive("x")])"#),
    row("ephemeralasnull(value)", Dialects::CURRENT, || {
        Function::new(|value: Anything| without_ephemeral(&value)).nullable()
    })
    .doc("Replaces each ephemeral part with null.", r#"ephemeralasnull(["kept"])"#),
    row("type(value)", Dialects::CURRENT, || {
        Function::new(type_of).adding_marks().costing(Cost::Constant)
    })
    .doc(
        "Shows the type. Only as the whole of an expression, and not in a module.",
        "type(tolist([1]))",
    ),
];

type Anything<'a> = Raw<'a, { NULL | UNKNOWN | DYNAMIC | MARKS }>;

fn first_success(arguments: &mut dyn Deferred) -> Result<Value> {
    const MOST_REASONS: usize = 100;
    if arguments.count() == 0 {
        return Err(ErrorKind::Arity { least: 1, most: None, given: 0 }.into());
    }
    let mut failures = smallvec::SmallVec::<[Error; 2]>::new();
    for index in 0..arguments.count() {
        match arguments.evaluate(index) {
            Ok(value) if value.is_settled() => return Ok(value),
            Ok(value) => return Ok(undecided(Type::Dynamic, &value)),
            Err(error) if error.halts() => return Err(error),
            Err(error) if failures.len() < MOST_REASONS => failures.push(error),
            Err(_) => {}
        }
    }
    Err(Error::from(ErrorKind::AllFailed).with_causes(failures.into_vec()))
}

fn can(arguments: &mut dyn Deferred) -> Result<Value> {
    if arguments.count() != 1 {
        return Err(ErrorKind::Arity { least: 1, most: Some(1), given: arguments.count() }.into());
    }
    match arguments.evaluate(0) {
        Ok(value) if value.is_settled() => Ok(true.into()),
        Ok(value) => Ok(undecided(Type::Bool, &value)),
        Err(error) if error.halts() => Err(error),
        Err(_) => Ok(false.into()),
    }
}

fn undecided(ty: Type, value: &Value) -> Value {
    Value::pending(ty, Refinement::default(), Needs::of([value]))
}

fn sensitive(value: Anything) -> Value {
    value.0.clone().sensitive()
}

fn nonsensitive(value: Anything) -> Value {
    value.bare().clone().with_marks(value.marks().without(Marks::SENSITIVE))
}

fn issensitive(call: &Call, value: Anything) -> Value {
    let is_marked = value.marks().has(Marks::SENSITIVE);
    let early = call.profile().functions.knows_sensitivity_early;
    let is_certain = !value.is_unknown() || is_marked && early;
    let refinement = Refinement { not_null: !early, ..Refinement::default() };
    if is_certain { is_marked.into() } else { call.unknown(Type::Bool, refinement) }
}

fn without_ephemeral(value: &Value) -> Value {
    let cleaned = match value.bare().as_collection() {
        _ if !value.is_ephemeral() => return value.clone(),
        Some(collection) if !value.marks().has(Marks::EPHEMERAL) => {
            collection.with_values(collection.values().iter().map(without_ephemeral).collect())
        }
        _ if value.is_unknown() => undecided(value.ty(), value),
        _ => Value::null(value.ty()),
    };
    cleaned.with_marks(value.marks().without(Marks::EPHEMERAL))
}

fn type_of(call: &Call, value: Anything) -> Result<Value> {
    if !call.interactive {
        return Err(Error::new("this function is for the console; a module cannot call it"));
    }
    Ok(Value::null(value.ty()).with_marks(Marks::TYPE))
}
