//! Functions on sets.

use super::catalogue::{Row, row};
use super::shape::{Shape, at_least, common_type};
use crate::diagnostic::{Error, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Function, MARKS, Raw, Rest, UNKNOWN};
use crate::value::{Kind, Marks, Refinement, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("setintersection(sets...)", Dialects::TYPED, || on_sets(Function::new(intersection)))
        .doc("The elements that every set has.", "setintersection([1, 2], [2, 3])"),
    row("setproduct(sets...)", Dialects::TYPED, || Function::new(product)).doc(
        "Every way to take one element from each; a list if no argument is a set.",
        r#"setproduct(["a"], [1, 2])"#,
    ),
    row("setsubtract(set, unwanted)", Dialects::TYPED, || on_sets(Function::new(difference)))
        .doc("The elements of the first set that the second lacks.", "setsubtract([1, 2], [2, 3])"),
    row("setunion(sets...)", Dialects::TYPED, || on_sets(Function::new(union)))
        .doc("The elements that any set has.", "setunion([1, 2], [2, 3])"),
];

fn on_sets(function: Function) -> Function {
    let any_set = Type::set(Type::Dynamic);
    let returns = |call: &Call, sets: &[Value]| element_type(call, sets.iter()).map(Type::set);
    function.taking(0, any_set.clone()).taking(1, any_set).returning_by(returns)
}

/// An empty set of no particular type has no say.
fn element_type<'a>(call: &Call, sets: impl Iterator<Item = &'a Value>) -> Result<Type> {
    let ignores_empty = call.profile().functions.ignores_untyped_empty_sets;
    let types = Vec::from_iter(sets.filter_map(|set| {
        let element = set.ty().element()?.clone();
        let is_untyped = element == Type::Dynamic && set.as_slice().is_some_and(<[_]>::is_empty);
        (!(ignores_empty && is_untyped)).then_some(element)
    }));
    if types.is_empty() { Ok(Type::Dynamic) } else { common_type(call.rules(), &types) }
}

/// The sets, all converted to one type.
fn unified(call: &Call, sets: &[&Value]) -> Result<Vec<Value>> {
    let ty = Type::set(element_type(call, sets.iter().copied())?);
    if sets.len() > 1
        && !call.profile().functions.combines_sets_of_structures
        && std::iter::successors(Some(&ty), |ty| ty.element()).any(|ty| ty.members().is_some())
    {
        return Err(Error::new("this dialect cannot combine sets of tuples or objects"));
    }
    let convert = |(index, set): (usize, &&Value)| {
        call.rules().convert(set, &ty).map_err(|e| e.in_argument(index))
    };
    let sets: Vec<Value> = sets.iter().enumerate().map(convert).collect::<Result<_>>()?;
    let first = sets[0].ty();
    if sets.iter().any(|set| set.ty() != first) {
        return Err(Error::new("the sets have no element type in common"));
    }
    Ok(sets)
}

fn elements(set: &Value) -> &[Value] {
    set.as_slice().unwrap_or_default()
}

fn union(call: &Call, first: Raw, Rest(others): Rest<Raw>) -> Result<Value> {
    let sets = unified(call, &Vec::from_iter([first].iter().chain(&others).map(|set| set.0)))?;
    call.reserve(sets.iter().fold(0, |sum, set| set.weight().saturating_add(sum)))?;
    Ok(Value::collection(sets[0].ty(), None, sets.iter().flat_map(elements).cloned().collect()))
}

fn intersection(call: &Call, first: &Value, Rest(mut others): Rest<&Value>) -> Result<Value> {
    others.insert(0, first);
    sift(call, &others, true)
}

fn difference(call: &Call, set: &Value, unwanted: &Value) -> Result<Value> {
    sift(call, &[set, unwanted], false)
}

/// Keeps the elements of the first set that all others have, or that all lack.
fn sift(call: &Call, sets: &[&Value], present: bool) -> Result<Value> {
    let sets = unified(call, sets)?;
    let mut kept = elements(&sets[0]).to_vec();
    for other in &sets[1..] {
        let other = foldhash::HashSet::from_iter(elements(other));
        kept.retain(|element| other.contains(element) == present);
    }
    Ok(Value::collection(sets[0].ty(), None, kept))
}

fn product(call: &Call, Rest(arguments): Rest<Raw<{ UNKNOWN | MARKS }>>) -> Result<Value> {
    at_least(2, arguments.len())?;
    let factor_type =
        |(index, factor): (usize, &Raw<_>)| match Shape::Elements.ty(factor, index)?.parts() {
            [] => Ok(Type::Dynamic),
            types => common_type(call.rules(), types).map_err(|error| error.in_argument(index)),
        };
    let types: Vec<Type> = arguments.iter().enumerate().map(factor_type).collect::<Result<_>>()?;
    let is_set = arguments.iter().any(|factor| factor.kind() == Some(Kind::Set));
    let kind = if is_set { Kind::Set } else { Kind::List };
    let marks = arguments.iter().fold(Marks::NONE, |marks, factor| marks | factor.marks());

    let countable = |factor: &Raw<_>| {
        factor.bare().as_collection().is_some_and(|known| known.has_known_length())
    };
    if !arguments.iter().all(countable) {
        let ty = Type::collection(kind, Type::tuple(types));
        return Ok(call
            .unknown(ty, product_length(arguments.iter().map(|factor| factor.0)))
            .with_marks(marks));
    }
    if arguments.iter().any(|factor| elements(factor.bare()).is_empty()) {
        let ty = Type::collection(kind, Type::tuple(types));
        return Ok(Value::collection(ty, None, Vec::new()).with_marks(marks));
    }
    let mut factors = Vec::new();
    for (factor, ty) in arguments.iter().zip(&types) {
        let converted =
            elements(factor.bare()).iter().map(|element| call.rules().convert(element, ty));
        factors.push(converted.collect::<Result<Vec<Value>>>()?);
    }
    let mut rows = combinations(call, &factors)?;
    let row = call.rules().element_type_of(&Type::tuple(types), &mut rows, kind)?;
    Ok(Value::collection(Type::collection(kind, row), None, rows).with_marks(marks))
}

/// The last factor varies fastest.
fn combinations(call: &Call, factors: &[Vec<Value>]) -> Result<Vec<Value>> {
    let count = factors.iter().fold(1, |count: usize, factor| count.saturating_mul(factor.len()));
    call.reserve((count as u64).saturating_mul((factors.len() * size_of::<Value>()) as u64 + 64))?;
    let mut positions = vec![0; factors.len()];
    let next_row = || {
        let row =
            Value::tuple(factors.iter().zip(&positions).map(|(factor, &at)| factor[at].clone()));
        for (at, factor) in positions.iter_mut().zip(factors).rev() {
            *at = if *at + 1 < factor.len() { *at + 1 } else { 0 };
            if *at > 0 {
                break;
            }
        }
        row
    };
    Ok(std::iter::repeat_with(next_row).take(count).collect())
}

/// Terraform bounds the length only while the bounds are small.
fn product_length<'a>(mut factors: impl Iterator<Item = &'a Value>) -> Refinement {
    let longest = factors.try_fold(1, |product: usize, factor| {
        let longest = factor
            .ty()
            .members()
            .map(|members| members.types().len())
            .or(factor.refinement().longest);
        Some(product * longest.filter(|&longest| longest <= 1024)?)
            .filter(|&product| product <= 2048)
    });
    Refinement {
        shortest: longest.map_or(0, |longest| longest.min(1)),
        longest,
        ..Refinement::not_null()
    }
}
