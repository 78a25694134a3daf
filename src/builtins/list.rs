//! Functions that make one list from others.

use super::catalogue::{Row, row};
use super::shape::{Shape, any_list, at_least, first_type, known_index, like};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Cost, Function, MARKS, Nullable, Raw, Rest, UNKNOWN};
use crate::value::{Collection, Kind, Marks, Number, Refinement, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("chunklist(list, size)", Dialects::TYPED, || {
        let chunks = |_: &Call, arguments: &[Value]| Ok(Type::list(arguments[0].ty()));
        Function::new(chunklist).taking(0, any_list()).returning_by(chunks).costing(Cost::Shallow)
    })
    .doc("Splits a list into lists of at most `size` elements.", "chunklist([1, 2, 3], 2)"),
    row("compact(list)", Dialects::TYPED, || on_strings(Function::new(compact)))
        .doc("Drops null and empty strings.", r#"compact(["a", "", null, "b"])"#),
    row("concat(lists...)", Dialects::TYPED, || {
        Function::new(concat).returning_by(concat_type).costing(Cost::Shallow)
    })
    .doc("Joins lists end to end.", "concat([1], [2, 3])"),
    row("distinct(list)", Dialects::TYPED, || {
        Function::new(distinct).taking(0, any_list()).returning_by(first_type)
    })
    .doc("Keeps the first of each group of equal elements.", "distinct([2, 1, 2])"),
    row("flatten(list)", Dialects::TYPED, || Function::new(flatten))
        .doc("Replaces nested lists and sets with their elements.", "flatten([[1], [2, [3]]])"),
    row("range(start, limit, step)", Dialects::TYPED, || Function::new(range)).doc(
        "Counts from `start`, or 0, up to but not including `limit`; at most 1,024 numbers.",
        "range(1, 10, 4)",
    ),
    row("reverse(list)", Dialects::TYPED, || {
        Function::new(reverse).returning_by(reverse_type).costing(Cost::Shallow)
    })
    .doc("The elements in the opposite order.", "reverse([1, 2, 3])"),
    row("slice(list, start, end)", Dialects::TYPED, || {
        Function::new(slice).returning_by(slice_type).costing(Cost::Shallow)
    })
    .doc("The elements from `start` up to but not including `end`.", "slice([1, 2, 3], 1, 3)"),
    row("sort(list)", Dialects::TYPED, || on_strings(Function::new(sort)))
        .doc("Sorts strings by code point.", r#"sort(["b", "10", "9"])"#),
];

fn on_strings(function: Function) -> Function {
    function.taking(0, Type::list(Type::String)).returning(Type::list(Type::String))
}

fn chunklist(list: Raw<MARKS>, size: i64) -> Result<Value> {
    let source = Shape::Ordered.known(&list, 0)?;
    let size = match usize::try_from(size) {
        Ok(0) => usize::MAX,
        Ok(size) => size,
        Err(_) => return Err(Error::new("a size cannot be negative").in_argument(1)),
    };
    let chunks = source.values().chunks(size).map(|chunk| source.with_values(chunk.to_vec()));
    Ok(Value::list_of(list.ty(), chunks.collect()).with_marks(list.marks()))
}

fn compact(list: Vec<Nullable<&Value>>) -> Value {
    let kept = list.into_iter().filter_map(|text| text.0).filter(|text| text.as_str() != Some(""));
    Value::list_of(Type::String, kept.cloned().collect())
}

/// The type that the arguments share, if all are lists.
fn common_list(call: &Call, lists: &[&Value]) -> Option<Type> {
    let is_list = |list: &&Value| list.kind() == Some(Kind::List);
    let types = lists.iter().all(is_list).then(|| Vec::from_iter(lists.iter().map(|l| l.ty())))?;
    call.rules().unify(&types)
}

fn concat(call: &Call, Rest(lists): Rest<Raw<MARKS>>) -> Result<Value> {
    at_least(1, lists.len())?;
    let lists = Vec::from_iter(lists.into_iter().map(|list| list.0));
    call.reserve(lists.iter().fold(0, |sum, list| list.weight().saturating_add(sum)))?;
    let common = common_list(call, &lists);
    let length = |list: &&Value| list.bare().as_slice().map_or(0, <[_]>::len);
    let (mut values, mut marks) = (Vec::with_capacity(lists.iter().map(length).sum()), Marks::NONE);
    for (index, list) in lists.into_iter().enumerate() {
        let converted = call.rules().converted(list, common.as_ref().unwrap_or(&Type::Dynamic));
        let converted = converted.map_err(|error| error.in_argument(index))?;
        let source = Shape::Ordered.known(converted.as_ref().unwrap_or(list), index)?;
        values.extend_from_slice(source.values());
        marks |= list.marks();
    }
    let joined = match common {
        Some(Type::List(element)) => {
            Value::list_of(call.rules().element_type_of(&element, &mut values, Kind::List)?, values)
        }
        _ => Value::structure(None, values),
    };
    Ok(joined.with_marks(marks))
}

fn concat_type(call: &Call, lists: &[Value]) -> Result<Type> {
    if let Some(common) = common_list(call, &Vec::from_iter(lists)) {
        return Ok(common);
    }
    let mut types = Vec::new();
    for (index, list) in lists.iter().enumerate() {
        match (Shape::Ordered.ty(list, index)?, list.bare().as_slice()) {
            (Type::Tuple(members), _) => types.extend_from_slice(members.types()),
            (_, Some(values)) => types.extend(values.iter().map(Value::ty)),
            (_, None) => return Ok(Type::Dynamic),
        }
    }
    Ok(Type::tuple(types))
}

fn distinct(list: &Value) -> Result<Value> {
    let source = Shape::Ordered.known(list, 0)?;
    let mut seen = foldhash::HashSet::default();
    seen.reserve(source.values().len());
    Ok(source.with_values(source.values().iter().filter(|v| seen.insert(*v)).cloned().collect()))
}

fn flatten(call: &Call, list: Raw<MARKS>) -> Result<Value> {
    let source = Shape::Elements.known(&list, 0)?;
    let values = Vec::with_capacity(source.values().len());
    let mut flat = Flat { values, marks: list.marks(), complete: true, has_null_list: false };
    flat.extend(source);
    if flat.has_null_list && !call.profile().functions.passes_over_null_collections {
        return Err(Error::new("a null list cannot be flattened"));
    }
    let result = if flat.complete {
        Value::structure(None, flat.values)
    } else {
        Value::unknown_of(Type::Dynamic)
    };
    Ok(result.with_marks(flat.marks))
}

struct Flat {
    values: Vec<Value>,
    marks: Marks,
    /// False once a part of unknown length has been met.
    complete: bool,
    has_null_list: bool,
}

impl Flat {
    fn extend(&mut self, source: &Collection) {
        self.complete &= source.has_known_length();
        for value in source.values() {
            let nests = value.kind().is_some_and(|kind| !kind.has_keys());
            if nests && !value.is_null() {
                self.marks |= value.marks();
                match value.bare().as_collection() {
                    Some(inner) => self.extend(inner),
                    None => self.complete = false,
                }
            } else {
                // An unknown of no particular type may be a list, unless it is a resource.
                let may_nest = value.is_dynamic() && !value.is_settled();
                self.complete &= !may_nest;
                self.has_null_list |= nests;
                self.values.push(value.clone());
            }
        }
    }
}

fn range(first: &Number, limit: Option<&Number>, step: Option<&Number>) -> Result<Vec<Number>> {
    const LONGEST: usize = 1024;
    let zero = Number::from_count(0);
    let (start, limit) = limit.map_or((&zero, first), |limit| (first, limit));
    let direction = limit.compare(start);
    let unit = Number::from_count(if direction.is_lt() { -1 } else { 1 });
    let step = step.unwrap_or(&unit);
    if direction.is_ne() && direction.is_lt() != step.is_negative() {
        return Err(Error::new("this step leads away from the limit").in_argument(2));
    }
    let (mut numbers, mut next) = (Vec::new(), start.clone());
    while limit.compare(&next) == direction && next != *limit {
        if numbers.len() == LONGEST {
            return Err(Error::new("a range can have at most 1024 numbers"));
        }
        let after = next.add(step)?;
        numbers.push(std::mem::replace(&mut next, after));
    }
    Ok(numbers)
}

fn reverse(list: Raw<MARKS>) -> Result<Value> {
    let source = Shape::Elements.known(&list, 0)?;
    Ok(like(source, source.values().iter().rev().cloned().collect()).with_marks(list.marks()))
}

fn reverse_type(_: &Call, arguments: &[Value]) -> Result<Type> {
    Ok(match Shape::Elements.ty(&arguments[0], 0)? {
        Type::Tuple(members) => Type::tuple(members.types().iter().rev().cloned()),
        Type::Set(element) => Type::List(element),
        list => list,
    })
}

fn slice(list: Raw<MARKS>, start: i64, end: i64) -> Result<Value> {
    let source = Shape::Ordered.known(&list, 0)?;
    let range = slice_range(start, end, source.values().len())?;
    Ok(source.with_values(source.values()[range].to_vec()).with_marks(list.marks()))
}

fn slice_range(start: i64, end: i64, length: usize) -> Result<std::ops::Range<usize>> {
    let bound = |index: i64, argument| {
        let within = usize::try_from(index).ok().filter(|&index| index <= length);
        within.ok_or_else(|| {
            Error::from(ErrorKind::OutOfRange { index, length }).in_argument(argument)
        })
    };
    let range = bound(start, 1)?..bound(end, 2)?;
    if start > end {
        Err(Error::new("the start lies after the end").in_argument(1))
    } else {
        Ok(range)
    }
}

/// Whichever bounds are known are checked already.
fn slice_type(_: &Call, arguments: &[Value]) -> Result<Type> {
    let ty = Shape::Ordered.ty(&arguments[0], 0)?;
    let length = match (ty.members(), arguments[0].bare().as_slice()) {
        (Some(members), _) => members.types().len(),
        (None, values) => values.map_or(usize::MAX, <[_]>::len),
    };
    let (start, end) = (known_index(arguments, 1)?, known_index(arguments, 2)?);
    let range = slice_range(start.unwrap_or(0), end.or(start).unwrap_or(0), length)?;
    Ok(match ty.members() {
        None => ty,
        Some(members) if start.and(end).is_some() => Type::tuple(members.types()[range].to_vec()),
        Some(_) => Type::Dynamic,
    })
}

fn sort(call: &Call, list: Raw<UNKNOWN>) -> Result<Value> {
    let Some(strings) = list.as_slice().filter(|_| list.is_known()) else {
        let same_length = Refinement { not_null: true, ..list.refinement() };
        return Ok(call.unknown(Type::list(Type::String), same_length));
    };
    if strings.iter().any(Value::is_null) {
        return Err(Error::new("a null string cannot be sorted").in_argument(0));
    }
    let mut strings = strings.to_vec();
    strings.sort_unstable_by(|a, b| a.as_str().cmp(&b.as_str()));
    Ok(Value::list_of(Type::String, strings))
}
