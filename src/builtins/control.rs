//! Functions that catch errors or work with marks.

use super::catalogue::{Row, row};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialects;
use crate::function::{Cost, DYNAMIC, Deferred, Function, MARKS, NULL, Raw, UNKNOWN};
use crate::value::{Needs, Refinement, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("try(expressions...)", Dialects::TYPED, || Function::deferred(first_success))
        .doc("The first argument that evaluates without an error.", r#"try(tonumber("many"), 0)"#),
    row("can(expression)", Dialects::TYPED, || Function::deferred(can).returning(Type::Bool))
        .doc("Whether the argument evaluates without an error.", r#"can(tonumber("many"))"#),
    row("sensitive(value)", Dialects::CURRENT, || {
        Function::new(sensitive).nullable().adding_marks().costing(Cost::Constant)
    })
    .doc("Marks a value as sensitive.", r#"sensitive("hunter2")"#),
];

fn first_success(arguments: &mut dyn Deferred) -> Result<Value> {
    if arguments.count() == 0 {
        return Err(ErrorKind::Arity { least: 1, most: None, given: 0 }.into());
    }
    let mut failures = smallvec::SmallVec::<[Error; 2]>::new();
    for index in 0..arguments.count() {
        match arguments.evaluate(index) {
            Ok(value) if is_settled(&value) => return Ok(value),
            Ok(value) => return Ok(undecided(Type::Dynamic, &value).with_marks(value.deep_marks())),
            Err(error) if error.halts() => return Err(error),
            Err(error) => failures.push(error),
        }
    }
    Err(Error::from(ErrorKind::AllFailed).with_causes(failures.into_vec()))
}

fn can(arguments: &mut dyn Deferred) -> Result<Value> {
    if arguments.count() != 1 {
        return Err(ErrorKind::Arity { least: 1, most: Some(1), given: arguments.count() }.into());
    }
    match arguments.evaluate(0) {
        Ok(value) if is_settled(&value) => Ok(true.into()),
        Ok(value) => Ok(undecided(Type::Bool, &value)),
        Err(error) if error.halts() => Err(error),
        Err(_) => Ok(false.into()),
    }
}

/// An unknown part may yet turn out to be an error. A declared resource will not.
fn is_settled(value: &Value) -> bool {
    value.is_known() || value.as_unknown().is_some_and(|unknown| unknown.attributes.is_some())
}

fn undecided(ty: Type, value: &Value) -> Value {
    Value::pending(ty, Refinement::default(), Needs::of([value]))
}

fn sensitive(value: Raw<{ NULL | UNKNOWN | DYNAMIC | MARKS }>) -> Value {
    value.0.clone().sensitive()
}
