//! Functions that measure a collection, search it, or pick from it.

use std::cmp::Ordering;

use super::catalogue::{Row, row};
use super::shape::{Shape, any_list, at_least, common_type, first_type, known_index};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Cost, DYNAMIC, Function, MARKS, NULL, Raw, Rest, UNKNOWN};
use crate::value::{Kind, Needs, Number, Refinement, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("alltrue(list)", Dialects::CURRENT, || on_bools(Function::new(alltrue)))
        .doc("Whether every element is true.", r#"alltrue([true, "true"])"#),
    row("anytrue(list)", Dialects::CURRENT, || on_bools(Function::new(anytrue)))
        .doc("Whether some element is true.", "anytrue([false, null])"),
    row("coalesce(values...)", Dialects::TYPED, || Function::new(coalesce).costing(Cost::Shallow))
        .doc(
            "The first argument that is neither null nor an empty string.",
            r#"coalesce(null, "", "b")"#,
        ),
    row("coalescelist(lists...)", Dialects::TYPED, || {
        Function::new(coalescelist).costing(Cost::Constant)
    })
    .doc("The first list that has an element.", "coalescelist([], [1])"),
    row("contains(list, value)", Dialects::TYPED, || {
        Function::new(contains).returning(Type::Bool).costing(Cost::Constant)
    })
    .doc("Whether a list, set or tuple has this element.", r#"contains([1, 2], "1")"#),
    row("element(list, index)", Dialects::TYPED, || {
        Function::new(element).returning_by(element_type).nullable().costing(Cost::Constant)
    })
    .doc("The element at an index, wrapping around at the end.", r#"element(["a", "b"], 3)"#),
    row("index(list, value)", Dialects::TYPED, || Function::new(index).returning(Type::Number))
        .doc("The position of the first element equal to `value`.", r#"index(["a", "b"], "b")"#),
    row("length(value)", Dialects::TYPED, || {
        Function::new(length).returning(Type::Number).costing(Cost::Constant)
    })
    .doc("How many elements a collection has, or characters a string.", r#"length("né")"#),
    row("matchkeys(values, keys, wanted)", Dialects::TYPED, || {
        let lists = (0..3).fold(Function::new(matchkeys), |f, index| f.taking(index, any_list()));
        lists.returning_by(|call, lists| {
            key_type(call, &lists[1], &lists[2]).and(first_type(call, lists))
        })
    })
    .doc(
        "The values whose key, at the same position, is wanted.",
        r#"matchkeys([1, 2], ["a", "b"], ["b"])"#,
    ),
    row("one(list)", Dialects::CURRENT, || {
        Function::new(one).returning_by(one_type).nullable().costing(Cost::Constant)
    })
    .doc("The only element, or null if there is none.", r#"one(["a"])"#),
];

fn on_bools(function: Function) -> Function {
    function.taking(0, Type::list(Type::Bool)).returning(Type::Bool)
}

/// The first element that is not true decides, even if it is unknown.
fn alltrue(list: Raw) -> Value {
    let mut elements = list.as_slice().unwrap_or_default().iter();
    match elements.find(|element| element.as_bool() != Some(true)) {
        Some(element) if element.is_unknown() => Value::unknown_of(Type::Bool),
        untrue => untrue.is_none().into(),
    }
}

fn anytrue(list: Raw) -> Value {
    any(list.as_slice().unwrap_or_default(), |element| element.equals(&true.into()))
}

/// True if `test` holds for some element, and otherwise unknown if it may.
fn any(elements: &[Value], test: impl Fn(&Value) -> Option<bool>) -> Value {
    let mut undecided = false;
    let found = elements
        .iter()
        .map(test)
        .inspect(|answer| undecided |= answer.is_none())
        .any(|a| a == Some(true));
    if undecided && !found { Value::unknown_of(Type::Bool) } else { found.into() }
}

fn coalesce(call: &Call, Rest(values): Rest<Raw<{ NULL | UNKNOWN | DYNAMIC }>>) -> Result<Value> {
    at_least(1, values.len())?;
    let ty = common_type(call.rules(), &Vec::from_iter(values.iter().map(|value| value.ty())))?;
    for (index, value) in values.iter().enumerate().filter(|(_, value)| !value.is_null()) {
        let value = call.rules().convert(value, &ty).map_err(|error| error.in_argument(index))?;
        if value.is_unknown() && !value.is_settled() {
            return Ok(unknown_like(&value, ty));
        }
        if ty != Type::String || value.as_str() != Some("") {
            return Ok(value);
        }
    }
    Err(Error::new("every argument is null or an empty string"))
}

/// The arguments after an unknown one may never matter, so the result waits for that one alone.
fn unknown_like(first: &Value, ty: Type) -> Value {
    Value::pending(ty, Refinement::default(), Needs::of([first]))
}

fn coalescelist(
    call: &Call,
    Rest(lists): Rest<Raw<{ NULL | UNKNOWN | DYNAMIC }>>,
) -> Result<Value> {
    at_least(1, lists.len())?;
    for (index, list) in lists.iter().take_while(|list| !list.is_unknown()).enumerate() {
        Shape::Ordered.check(list, index)?;
    }
    let skips_null = call.profile().functions.passes_over_null_collections;
    let is_empty =
        |list: &Value| list.as_slice().map_or(list.is_null() && skips_null, <[_]>::is_empty);
    match lists.iter().find(|list| !is_empty(list)) {
        Some(list) if list.is_unknown() => Ok(unknown_like(list, Type::Dynamic)),
        Some(list) if list.is_null() => Err(Error::new("a list is null")),
        Some(list) => Ok(list.0.clone()),
        None => Err(Error::new("every list is empty")),
    }
}

fn contains(call: &Call, list: Raw, value: Raw) -> Result<Value> {
    let source = Shape::Elements.known(&list, 0)?;
    let elements = source.values();
    let Some(text) = value.as_str().filter(|_| list.is_known()) else {
        call.budget.spend_bytes(list.weight())?;
        return Ok(any(elements, |element| call.rules().equal(&value, element)));
    };
    if source.kind == Kind::Set {
        // A set of strings is sorted, with any null last.
        let order =
            |element: &Value| element.as_str().map_or(Ordering::Greater, |own| own.cmp(text));
        call.budget.spend_bytes(text.len() as u64)?;
        return Ok(elements.binary_search_by(order).is_ok().into());
    }
    call.budget.spend_bytes(list.weight() / 8)?;
    Ok(elements.iter().any(|element| element.as_str() == Some(text)).into())
}

fn element(call: &Call, list: Raw<MARKS>, index: i64) -> Result<Value> {
    let elements = Shape::Ordered.known(&list, 0)?.values();
    Ok(wrapping(call, elements, index)?.clone().with_marks(list.marks()))
}

fn wrapping<'a, T>(call: &Call, items: &'a [T], index: i64) -> Result<&'a T> {
    match index.checked_rem(items.len() as i64) {
        None => Err(Error::new("an empty list has no element").in_argument(0)),
        Some(..0) if !call.profile().functions.wraps_negative_indexes => {
            Err(Error::new("an index cannot be negative").in_argument(1))
        }
        Some(index) => Ok(&items[index.rem_euclid(items.len() as i64) as usize]),
    }
}

fn element_type(call: &Call, arguments: &[Value]) -> Result<Type> {
    match Shape::Ordered.ty(&arguments[0], 0)? {
        Type::List(element) => Ok((*element).clone()),
        tuple => match known_index(arguments, 1)? {
            Some(index) => wrapping(call, tuple.parts(), index).cloned(),
            None => Ok(Type::Dynamic),
        },
    }
}

fn index(call: &Call, list: Raw, value: Raw) -> Result<Value> {
    let answers = Shape::Ordered
        .known(&list, 0)?
        .values()
        .iter()
        .map(|element| call.rules().equal(element, &value));
    match answers.enumerate().find(|(_, equal)| *equal != Some(false)) {
        Some((position, Some(_))) => Ok(Number::from_length(position).into()),
        Some((_, None)) => Ok(Value::unknown_of(Type::Number)),
        None => Err(Error::new("no element is equal to this value").in_argument(1)),
    }
}

fn length(call: &Call, value: Raw<{ UNKNOWN | DYNAMIC | MARKS }>) -> Result<Value> {
    let exactly = |length| Value::from(Number::from_length(length));
    let between = |least, most: Option<usize>| {
        let (least, most) = (Some(Number::from_length(least)), most.map(Number::from_length));
        call.unknown(Type::Number, Refinement { least, most, ..Refinement::not_null() })
    };
    let characters = |text: &str| {
        call.budget
            .spend_bytes(text.len() as u64 * if text.is_ascii() { 1 } else { 6 })
            .map(|()| super::string::graphemes::count(text, &call.profile().functions))
    };
    let length = match (value.bare().as_collection(), value.bare().as_str()) {
        (Some(known), _) if known.has_known_length() => exactly(known.values().len()),
        (Some(set), _) => between(1, Some(set.values().len())),
        (_, Some(text)) => exactly(characters(text)?),
        _ => match (value.ty(), value.refinement()) {
            (Type::Dynamic, _) => Value::unknown_of(Type::Number),
            (Type::String, known) => between(characters(&known.prefix)?, None),
            (Type::Tuple(members) | Type::Object(members), _) => exactly(members.types().len()),
            (Type::Bool | Type::Number, _) => {
                let mismatch = ErrorKind::mismatch("a string or a collection", value.noun());
                return Err(Error::from(mismatch).in_argument(0));
            }
            (_, known) => between(known.shortest, known.longest.or(Some(i64::MAX as usize))),
        },
    };
    Ok(length.with_marks(value.marks()))
}

fn key_type(call: &Call, keys: &Value, wanted: &Value) -> Result<Type> {
    common_type(call.rules(), &[keys.ty(), wanted.ty()])
}

fn matchkeys(call: &Call, values: Raw, keys: Raw, wanted: Raw) -> Result<Value> {
    let ty = key_type(call, &keys, &wanted)?;
    let (keys, wanted) = (call.rules().convert(&keys, &ty)?, call.rules().convert(&wanted, &ty)?);
    let source = Shape::Ordered.known(&values, 0)?;
    let [key_list, wanted_list] = [&keys, &wanted].map(|list| list.as_slice().unwrap_or_default());
    if key_list.len() != source.values().len() {
        return Err(Error::new("there must be one key for each value").in_argument(1));
    }
    let can_match = !wanted_list.is_empty() && !key_list.is_empty();
    if can_match && ![values.0, &keys, &wanted].into_iter().all(Value::is_known) {
        return Ok(Value::unknown_of(values.ty()));
    }
    let wanted = foldhash::HashSet::from_iter(wanted_list);
    let matching = source.values().iter().zip(key_list).filter(|(_, key)| wanted.contains(key));
    Ok(source.with_values(matching.map(|(value, _)| value.clone()).collect()))
}

fn one(call: &Call, list: Raw) -> Result<Value> {
    let source = Shape::Elements.known(&list, 0)?;
    let ty = || one_type(call, std::slice::from_ref(list.0));
    match source.values() {
        [] => Ok(Value::null(ty()?)),
        [only] => Ok(only.clone()),
        _ if source.has_known_length() => Err(too_many()),
        _ => Ok(Value::unknown_of(ty()?)),
    }
}

fn one_type(_: &Call, arguments: &[Value]) -> Result<Type> {
    match Shape::Elements.ty(&arguments[0], 0)?.parts() {
        [] => Ok(Type::Dynamic),
        [only] => Ok(only.clone()),
        _ => Err(too_many()),
    }
}

fn too_many() -> Error {
    Error::new("there is more than one element").in_argument(0)
}
