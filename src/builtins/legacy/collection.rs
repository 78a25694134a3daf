//! Legacy functions on lists and maps.

use std::collections::BTreeMap;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::{ANY, INT, LIST, MAP, TEXT, fixed, optional, variadic};
use crate::builtins::catalogue::{Row, row};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialects;
use crate::function::Call;
use crate::value::Value;
use crate::value::legacy::{Datum, Sort, stored_text};

pub(in crate::builtins) const ROWS: &[Row] = &[
    row("chunklist(list, size)", Dialects::V0_11, || fixed(&[LIST, INT], chunklist))
        .doc("Cuts a list into lists of a size.", r#"chunklist(list("a", "b", "c"), 2)"#),
    row("coalescelist(lists...)", Dialects::V0_11, || variadic(&[LIST, LIST, LIST], coalescelist))
        .doc("The first list that is not empty.", r#"coalescelist(list(), list("a"))"#),
    row("compact(list)", Dialects::LEGACY, || fixed(&[LIST], compact))
        .doc("Drops the empty strings.", r#"compact(list("a", ""))"#),
    row("concat(lists...)", Dialects::LEGACY, || variadic(&[LIST, LIST], concat))
        .doc("Joins lists whose elements have one type.", r#"concat(list("a"), list("b"))"#),
    row("contains(list, string)", Dialects::V0_11, || {
        fixed(&[LIST, TEXT], |_, a| Ok(Datum::Bool(position(a).is_some())))
    })
    .doc("Whether a list has a string.", r#"contains(list("1"), 1)"#),
    row("distinct(list)", Dialects::LEGACY, || fixed(&[LIST], distinct))
        .doc("Drops repeated strings.", r#"distinct(list("a", "b", "a"))"#),
    row("element(list, index)", Dialects::LEGACY, || fixed(&[LIST, TEXT], element))
        .doc("The string at an index, which wraps around.", r#"element(list("a", "b"), 3)"#),
    row("flatten(list)", Dialects::V0_11, || fixed(&[LIST], flatten)).doc(
        "Replaces lists by their elements, at any depth.",
        r#"flatten(list(list("a"), list("b")))"#,
    ),
    row("index(list, string)", Dialects::LEGACY, || fixed(&[LIST, TEXT], index))
        .doc("Where a string first is in a list.", r#"index(list("a", "b"), "b")"#),
    row("keys(map)", Dialects::LEGACY, || fixed(&[MAP], keys))
        .doc("The keys in order.", r#"keys(map("b", "1", "a", "2"))"#),
    row("length(value)", Dialects::LEGACY, || fixed(&[ANY], length))
        .doc("The number of elements, or of bytes in a string.", r#"length("żółw")"#),
    row("list(values...)", Dialects::LEGACY, || variadic(&[ANY], list))
        .doc("A list of strings, of lists or of maps.", r#"list("a", "b")"#),
    row("lookup(map, key, default?)", Dialects::LEGACY, || optional(&[MAP, TEXT, TEXT], lookup))
        .doc("The string under a key.", r#"lookup(map("a", "1"), "b", "none")"#),
    row("map(keys_and_values...)", Dialects::LEGACY, || variadic(&[ANY], map))
        .doc("A map whose values have one type.", r#"map("on", true)"#),
    row("matchkeys(values, keys, wanted)", Dialects::V0_11, || {
        fixed(&[LIST, LIST, LIST], matchkeys)
    })
    .doc(
        "The values whose keys are wanted.",
        r#"matchkeys(list("a", "b"), list("x", "y"), list("y"))"#,
    ),
    row("merge(maps...)", Dialects::LEGACY, || variadic(&[MAP, MAP], merge)).doc(
        "Joins maps; the last value for a key wins.",
        r#"merge(map("a", "1"), map("a", "2"))"#,
    ),
    row("slice(list, from, to)", Dialects::V0_11, || fixed(&[LIST, INT, INT], slice))
        .doc("The elements from one index up to another.", r#"slice(list("a", "b", "c"), 1, 2)"#),
    row("sort(list)", Dialects::LEGACY, || fixed(&[LIST], sort))
        .doc("Sorts strings by their bytes.", r#"sort(list("b", "10", "9"))"#),
    row("transpose(map)", Dialects::V0_11, || fixed(&[MAP], transpose)).doc(
        "Swaps the keys and strings in a map of lists.",
        r#"transpose(map("a", list("x", "y")))"#,
    ),
    row("values(map)", Dialects::LEGACY, || {
        fixed(&[MAP], |_, a| Ok(list_of(strings(a[0].elements())?)))
    })
    .doc("The strings of a map, in the order of their keys.", r#"values(map("b", "1", "a", "2"))"#),
    row("zipmap(keys, values)", Dialects::LEGACY, || fixed(&[LIST, LIST], zipmap))
        .doc("A map from two lists of one length.", r#"zipmap(list("a"), list("1"))"#),
];

fn string(element: &Value) -> Result<SmolStr> {
    match Sort::of(element) {
        Sort::Text => Ok(stored_text(element)),
        _ => Err(Error::new("this works only on strings, not on nested lists or maps")),
    }
}

pub(super) fn strings(elements: &[Value]) -> Result<Vec<SmolStr>> {
    elements.iter().map(string).collect()
}

fn list_of(strings: impl IntoIterator<Item = SmolStr>) -> Datum {
    Datum::list(strings.into_iter().map(Value::composed))
}

fn of_one_sort<'a>(values: impl IntoIterator<Item = &'a Value>) -> Result<()> {
    let mut sorts = values.into_iter().map(Sort::of);
    let Some(first) = sorts.next() else { return Ok(()) };
    sorts.find(|&sort| sort != first).map_or(Ok(()), |other| Err(first.mismatch(other)))
}

fn reserve_for(call: &Call<'_>, arguments: &[Datum]) -> Result<()> {
    call.reserve(arguments.iter().map(Datum::weight).sum())
}

fn chunklist(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let elements = arguments[0].elements();
    let chunk = |chunk: &[Value]| Value::tuple(chunk.iter().cloned());
    match usize::try_from(arguments[1].int()) {
        Ok(0) => Ok(Datum::list([chunk(elements)])),
        Ok(size) => Ok(Datum::list(elements.chunks(size).map(chunk))),
        Err(_) => Err(Error::new("the size cannot be negative").in_argument(1)),
    }
}

fn coalescelist(_: &Call<'_>, lists: &[Datum]) -> Result<Datum> {
    Ok(lists.iter().find(|list| !list.elements().is_empty()).unwrap_or(&lists[0]).clone())
}

fn compact(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    Ok(list_of(strings(arguments[0].elements())?.into_iter().filter(|text| !text.is_empty())))
}

fn concat(call: &Call<'_>, lists: &[Datum]) -> Result<Datum> {
    reserve_for(call, lists)?;
    let elements = lists.iter().flat_map(Datum::elements);
    of_one_sort(elements.clone())?;
    Ok(Datum::list(elements.cloned()))
}

fn position(arguments: &[Datum]) -> Option<usize> {
    let wanted = arguments[1].bytes();
    arguments[0]
        .elements()
        .iter()
        .position(|element| string(element).is_ok_and(|text| text.as_bytes() == wanted))
}

fn index(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let found =
        position(arguments).ok_or_else(|| Error::new("the list does not have this string"))?;
    Ok(Datum::Int(found as i64))
}

fn distinct(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let mut seen = HashSet::default();
    Ok(list_of(
        strings(arguments[0].elements())?.into_iter().filter(|text| seen.insert(text.clone())),
    ))
}

fn element(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let elements = arguments[0].elements();
    let index =
        arguments[1].text().parse::<i64>().ok().and_then(|index| usize::try_from(index).ok());
    let index = index.ok_or_else(|| {
        Error::new("the index must be a decimal integer, and not negative").in_argument(1)
    })?;
    let index = index
        .checked_rem(elements.len())
        .ok_or_else(|| Error::new("the list is empty").in_argument(0))?;
    string(&elements[index]).map(Datum::Text)
}

fn flatten(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let (mut flat, mut open) = (Vec::new(), vec![arguments[0].elements().iter()]);
    while let Some(elements) = open.last_mut() {
        match elements.next().map(|element| (element, element.as_slice())) {
            Some((_, Some(inner))) => open.push(inner.iter()),
            Some((element, None)) => flat.push(element.clone()),
            None => drop(open.pop()),
        }
    }
    Ok(Datum::list(flat))
}

fn keys(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    Ok(list_of(arguments[0].entries().map(|(key, _)| key.clone())))
}

fn length(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    match arguments[0].sort() {
        Sort::Text => Ok(Datum::Int(arguments[0].bytes().len() as i64)),
        Sort::List | Sort::Map => Ok(Datum::Int(arguments[0].elements().len() as i64)),
        sort => Err(ErrorKind::Unsupported { action: "measure", found: sort.noun() }.into()),
    }
}

fn list(_: &Call<'_>, items: &[Datum]) -> Result<Datum> {
    if let Some(index) = items
        .iter()
        .position(|item| matches!(item, Datum::Bool(_) | Datum::Int(_) | Datum::Float(_)))
    {
        return Err(Sort::Text.mismatch(items[index].sort()).in_argument(index));
    }
    let values = Vec::from_iter(items.iter().cloned().map(Datum::into_value));
    of_one_sort(&values)?;
    Ok(Datum::list(values))
}

fn lookup(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let key = arguments[1].text();
    let found = if let Datum::Map(map) = &arguments[0] { map.get(&key) } else { None };
    match (found, arguments.get(2)) {
        (Some(value), _) => string(value).map(Datum::Text),
        (None, Some(default)) => Ok(default.clone()),
        (None, None) => Err(ErrorKind::Missing { container: "map", name: key.into() }.into()),
    }
}

fn map(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let (pairs, []) = arguments.as_chunks() else {
        return Err(Error::new("each key needs a value after it"));
    };
    let mut entries = BTreeMap::new();
    for (pair, [key, value]) in pairs.iter().enumerate() {
        if key.sort() != Sort::Text {
            return Err(Sort::Text.mismatch(key.sort()).in_argument(2 * pair));
        }
        let value = match value {
            // Terraform cannot tell an empty list from an empty map here.
            Datum::List(_) if value.elements().is_empty() => Value::object_of(Vec::new()),
            _ => value.clone().into_value(),
        };
        if entries.insert(SmolStr::from(key.text()), value).is_some() {
            return Err(Error::new("this key is given twice").in_argument(2 * pair));
        }
    }
    of_one_sort(entries.values())?;
    Ok(Datum::map(entries))
}

fn same_length(arguments: &[Datum]) -> Result<(&[Value], &[Value])> {
    let (first, second) = (arguments[0].elements(), arguments[1].elements());
    if first.len() == second.len() {
        Ok((first, second))
    } else {
        Err(Error::new("the keys and the values differ in number"))
    }
}

fn matchkeys(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let ((values, keys), wanted) = (same_length(arguments)?, arguments[2].elements());
    // The search for a key fails only if it gets as far as something that is not a string.
    let searched: Vec<SmolStr> = wanted.iter().map_while(|key| string(key).ok()).collect();
    let (beyond, found) = (wanted.get(searched.len()), HashSet::from_iter(searched));
    let mut matched = Vec::new();
    for (key, value) in keys.iter().zip(values).filter(|_| !wanted.is_empty()) {
        if found.contains(&string(key)?) {
            matched.push(value.clone());
        } else {
            beyond.map(string).transpose()?;
        }
    }
    Ok(Datum::list(matched))
}

fn merge(call: &Call<'_>, maps: &[Datum]) -> Result<Datum> {
    reserve_for(call, maps)?;
    Ok(Datum::map(
        maps.iter().flat_map(Datum::entries).map(|(key, value)| (key.clone(), value.clone())),
    ))
}

fn slice(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let bound = |index: usize| usize::try_from(arguments[index].int()).ok();
    let part = bound(1).zip(bound(2)).and_then(|(from, to)| arguments[0].elements().get(from..to));
    let part =
        part.ok_or_else(|| Error::new("the indices must be in order, and within the list"))?;
    Ok(Datum::list(part.iter().cloned()))
}

fn sort(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let mut texts = strings(arguments[0].elements())?;
    texts.sort_unstable();
    Ok(list_of(texts))
}

fn transpose(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let mut swapped = BTreeMap::<SmolStr, Vec<Value>>::new();
    for (key, list) in arguments[0].entries() {
        let elements = list.as_slice().ok_or_else(|| Sort::List.mismatch(Sort::of(list)))?;
        for text in strings(elements)? {
            swapped.entry(text).or_default().push(Value::composed(key.clone()));
        }
    }
    Ok(Datum::map(swapped.into_iter().map(|(key, keys)| (key, Value::tuple(keys)))))
}

fn zipmap(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let (keys, values) = same_length(arguments)?;
    Ok(Datum::map(strings(keys)?.into_iter().zip(values.iter().cloned())))
}
