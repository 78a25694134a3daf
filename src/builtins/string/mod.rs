//! Functions on strings.

pub(super) mod case;
pub(super) mod graphemes;

use super::catalogue::{Row, row};
use crate::diagnostic::{Error, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Cost, Function, Raw, Rest, UNKNOWN};
use crate::value::{Type, Value};

const TYPED: Dialects = Dialects::TYPED;
const CURRENT: Dialects = Dialects::CURRENT;

pub(super) const ROWS: &[Row] = &[
    row("chomp(text)", TYPED, || textual(Function::new(chomp)))
        .doc("Removes line breaks from the end.", r#"chomp("oak\n")"#),
    row("endswith(text, suffix)", CURRENT, || Function::new(|text: &str, suffix: &str| text.ends_with(suffix)))
        .doc("Whether the text ends with the suffix.", r#"endswith("main.tf", ".tf")"#),
    row("indent(spaces, text)", TYPED, || Function::new(indent))
        .doc("Indents every line but the first.", r#"indent(2, "a:\nb")"#),
    row("join(separator, lists...)", TYPED, || Function::new(join))
        .doc("Joins the strings of the lists with a separator.", r#"join("-", ["eu", "west"])"#),
    row("lower(text)", TYPED, || Function::new(|call: &Call, text: &str| case::lower(text, &call.profile().functions)))
        .doc("Changes every letter to lower case.", r#"lower("Oak")"#),
    row("split(separator, text)", TYPED, || Function::new(split).returning(Type::list(Type::String)))
        .doc("Divides the text at each separator.", r#"split(",", "a,b")"#),
    row("startswith(text, prefix)", CURRENT, || Function::new(startswith).taking(0, Type::String).returning(Type::Bool))
        .doc("Whether the text begins with the prefix.", r#"startswith("eu-west-1", "eu-")"#),
    row("strcontains(text, part)", CURRENT, || Function::new(|text: &str, part: &str| text.contains(part)).nullable())
        .doc("Whether the part is somewhere in the text.", r#"strcontains("eu-west-1", "west")"#),
    row("strrev(text)", TYPED, || Function::new(strrev)).doc("Reverses the characters.", r#"strrev("drawer")"#),
    row("substr(text, offset, length)", TYPED, || textual(Function::new(substr)))
        .doc("Some of the characters. A negative offset counts from the end, and a negative length takes the rest.", r#"substr("marigold", 4, -1)"#),
    row("title(text)", TYPED, || Function::new(|call: &Call, text: &str| case::title(text, &call.profile().functions)))
        .doc("Capitalises the first letter of each word.", r#"title("old oak")"#),
    row("trim(text, characters)", TYPED, || textual(Function::new(trim).costing(Cost::Thorough)))
        .doc("Removes any of the characters from both ends.", r#"trim("--oak-", "-")"#),
    row("trimprefix(text, prefix)", TYPED, || textual(Function::new(trimprefix)))
        .doc("Removes the prefix once, if it is there.", r#"trimprefix("v1.2", "v")"#),
    row("trimspace(text)", TYPED, || textual(Function::new(|text: &str| Value::from(text.trim()))))
        .doc("Removes white space from both ends.", r#"trimspace(" oak\n")"#),
    row("trimsuffix(text, suffix)", TYPED, || textual(Function::new(trimsuffix)))
        .doc("Removes the suffix once, if it is there.", r#"trimsuffix("main.tf", ".tf")"#),
    row("upper(text)", TYPED, || Function::new(|call: &Call, text: &str| case::upper(text, &call.profile().functions)))
        .doc("Changes every letter to upper case.", r#"upper("Oak")"#),
];

/// Declares that a function which returns a [`Value`] always returns a string.
pub(super) fn textual(function: Function) -> Function {
    function.returning(Type::String)
}

fn chomp(text: &str) -> Value {
    text.trim_end_matches(['\n', '\r']).into()
}

pub(super) fn indent(call: &Call, spaces: i64, text: &str) -> Result<String> {
    let spaces = u64::try_from(spaces)
        .map_err(|_| Error::new("the indentation cannot be negative").in_argument(0))?;
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
    call.limits().check_text(spaces.saturating_mul(breaks.max(1)))?;
    Ok(if breaks == 0 {
        text.into()
    } else {
        text.replace('\n', &("\n".to_owned() + &" ".repeat(spaces as usize)))
    })
}

fn join(
    call: &Call,
    separator: &str,
    first: Vec<&str>,
    Rest(more): Rest<Vec<&str>>,
) -> Result<String> {
    let mut parts = first;
    parts.extend(more.into_iter().flatten());
    call.limits().check_text(parts.len() as u64 * separator.len() as u64)?;
    Ok(parts.join(separator))
}

pub(super) fn split(call: &Call, separator: &str, text: &str) -> Result<Value> {
    let mut parts = Vec::new();
    let add = |part: &str| {
        parts.push(Value::from(part));
        call.reserve(size_of_val(&*parts) as u64)
    };
    match separator.as_bytes() {
        [] => text.split_inclusive(|_| true).try_for_each(add)?,
        &[byte] => text.split(char::from(byte)).try_for_each(add)?,
        _ => text.split(separator).try_for_each(add)?,
    }
    Ok(Value::list_of(Type::String, parts))
}

/// What is known of the start of an unknown string may settle it.
fn startswith(text: Raw<UNKNOWN>, prefix: &str) -> Value {
    let unknown = text.as_unknown().map(|unknown| unknown.refinement.prefix.as_str());
    match unknown {
        Some(known) if known.len() < prefix.len() => Value::unknown_of(Type::Bool),
        _ => unknown.or(text.as_str()).is_some_and(|text| text.starts_with(prefix)).into(),
    }
}

fn strrev(call: &Call, text: &str) -> String {
    if graphemes::is_simple(text) {
        return text.chars().rev().collect();
    }
    let mut rest = text;
    let starts = Vec::from_iter(graphemes::starts(text, &call.profile().functions));
    let clusters = starts.into_iter().rev().map(|start| {
        let cluster;
        (rest, cluster) = rest.split_at(start);
        cluster
    });
    clusters.collect()
}

fn substr(call: &Call, text: &str, offset: i64, length: i64) -> Value {
    let profile = &call.profile().functions;
    let skipped = match usize::try_from(offset) {
        Ok(_) if length == 0 && profile.empty_substring => return "".into(),
        Ok(offset) => offset,
        Err(_) => graphemes::count(text, profile).saturating_add_signed(offset as isize),
    };
    let rest = graphemes::split_at(text, skipped, profile).1;
    if length > 0 { graphemes::split_at(rest, length as usize, profile).0 } else { rest }.into()
}

fn trim(text: &str, characters: &str) -> Value {
    let mut characters = smallvec::SmallVec::<[char; 16]>::from_iter(characters.chars());
    characters.sort_unstable();
    text.trim_matches(|c| characters.binary_search(&c).is_ok()).into()
}

fn trimprefix(text: &str, prefix: &str) -> Value {
    text.strip_prefix(prefix).unwrap_or(text).into()
}

fn trimsuffix(text: &str, suffix: &str) -> Value {
    text.strip_suffix(suffix).unwrap_or(text).into()
}
