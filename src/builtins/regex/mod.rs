//! Functions that take regular expressions in Go's syntax.

pub(super) mod classes;
mod pattern;
mod syntax;

use regex_automata::util::captures::Captures;
use smol_str::SmolStr;

use super::catalogue::{Row, row};
use crate::diagnostic::{Error, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Function};
use crate::value::{Keys, Type, Value};
pub(super) use pattern::Pattern;

pub(super) const ROWS: &[Row] = &[
    row("regex(pattern, text)", Dialects::TYPED, || Function::new(regex).returning_by(match_type))
        .doc("The first match, or its groups as a tuple or, if they are named, an object. Fails without a match.", r#"regex("v(\\d+)", "v12")"#),
    row("regexall(pattern, text)", Dialects::TYPED, || {
        Function::new(regexall).returning_by(|call, arguments| match_type(call, arguments).map(Type::list))
    })
    .doc("Every match, each as `regex` gives it.", r#"regexall("\\d+", "a1 b22")"#),
    row("replace(text, search, replacement)", Dialects::TYPED, || Function::new(replace))
        .doc("Replaces each occurrence. A search between slashes is a pattern, and `$1` or `$name` stands for a group.", r#"replace("a1 b22", "/\\d+/", "n")"#),
];

/// What one match of a pattern becomes.
enum Shape {
    Text,
    /// The group for each element or attribute.
    Groups(Option<Keys>, Vec<usize>),
}

impl Shape {
    fn of(pattern: &Pattern) -> Result<Self> {
        let groups = &pattern.groups;
        match groups.iter().filter(|name| !name.is_empty()).count() {
            _ if groups.is_empty() => Ok(Self::Text),
            0 => Ok(Self::Groups(None, (1..=groups.len()).collect())),
            named if named == groups.len() => {
                let (keys, groups) = Keys::split(groups.iter().cloned().zip(1..).collect());
                Ok(Self::Groups(Some(keys), groups))
            }
            _ => {
                Err(Error::new("a pattern cannot have both named and unnamed groups")
                    .in_argument(0))
            }
        }
    }

    fn ty(self) -> Type {
        match self {
            Self::Text => Type::String,
            Self::Groups(keys, groups) => Type::structure(keys, vec![Type::String; groups.len()]),
        }
    }

    fn value(&self, found: &Captures, text: &str) -> Value {
        let group = |&index: &usize| {
            found.get_group(index).map_or(Value::null(Type::String), |span| text[span].into())
        };
        match self {
            Self::Text => group(&0),
            Self::Groups(keys, groups) => {
                Value::structure(keys.clone(), groups.iter().map(group).collect())
            }
        }
    }
}

fn compile(call: &Call, pattern: &str) -> Result<(std::rc::Rc<Pattern>, Shape)> {
    let pattern = Pattern::compile(call, pattern).map_err(|error| error.in_argument(0))?;
    Shape::of(&pattern).map(|shape| (pattern, shape))
}

fn match_type(call: &Call, arguments: &[Value]) -> Result<Type> {
    arguments[0].as_str().map_or(Ok(Type::Dynamic), |pattern| Ok(compile(call, pattern)?.1.ty()))
}

fn regex(call: &Call, pattern: &str, text: &str) -> Result<Value> {
    let (pattern, shape) = compile(call, pattern)?;
    let mut first = None;
    pattern.search(call, text, |found| {
        call.reserve(
            pattern.groups.len() as u64 * found.get_match().map_or(0, |all| all.len() as u64),
        )?;
        first = Some(shape.value(found, text));
        Ok(false)
    })?;
    first.ok_or_else(|| Error::new("the pattern matches no part of the text"))
}

fn regexall(call: &Call, pattern: &str, text: &str) -> Result<Value> {
    let (pattern, shape) = compile(call, pattern)?;
    let (mut matches, mut bytes) = (Vec::new(), 0);
    pattern.search(call, text, |found| {
        let length = found.get_match().map_or(0, |all| all.len());
        bytes += (pattern.groups.len().max(1) * (size_of::<Value>() + length)) as u64;
        call.reserve(bytes)?;
        matches.push(shape.value(found, text));
        Ok(true)
    })?;
    Ok(Value::list_of(shape.ty(), matches))
}

pub(super) fn replace(call: &Call, text: &str, search: &str, replacement: &str) -> Result<String> {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    let append = |out: &mut String, part: &str| {
        call.limits().check_text((out.len() + part.len()) as u64).map(|()| out.push_str(part))
    };
    if let Some(pattern) = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        let pattern = Pattern::compile(call, pattern).map_err(|error| error.in_argument(1))?;
        pattern.search(call, text, |found| {
            let whole = found.get_match().map_or(0..0, |whole| whole.range());
            out.push_str(&text[std::mem::replace(&mut copied, whole.end)..whole.start]);
            let mut rest = replacement;
            while let Some((literal, after)) = rest.split_once('$') {
                call.budget.spend(1 + pattern.groups.len() as u64 / 8)?;
                let meant;
                (meant, rest) =
                    reference(after, &pattern.groups, |index| Some(&text[found.get_group(index)?]));
                out.push_str(literal);
                append(&mut out, meant)?;
            }
            append(&mut out, rest).map(|()| true)
        })?;
    } else {
        for (index, (start, found)) in text.match_indices(search).enumerate() {
            // Four matches take about as long as a step.
            call.budget.spend(u64::from(index % 4 == 3))?;
            out.push_str(&text[std::mem::replace(&mut copied, start + found.len())..start]);
            append(&mut out, replacement)?;
        }
    }
    Ok(out + &text[copied..])
}

/// What the text after a `$` in a replacement stands for, and the text that is left.
fn reference<'a>(
    text: &'a str,
    names: &[SmolStr],
    group: impl Fn(usize) -> Option<&'a str>,
) -> (&'a str, &'a str) {
    let braced = text.strip_prefix('{');
    let word = braced.unwrap_or(text);
    let (name, rest) =
        word.split_at(word.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(word.len()));
    let rest = if braced.is_some() { rest.strip_prefix('}') } else { Some(rest) };
    let Some(rest) = rest.filter(|_| !name.is_empty()) else {
        return ("$", text.strip_prefix('$').unwrap_or(text));
    };
    let meant = match name.parse() {
        Ok(index) if name == "0" || !name.starts_with('0') => {
            (index <= names.len()).then(|| group(index)).flatten()
        }
        _ => names
            .iter()
            .zip(1..)
            .filter(|(known, _)| *known == name)
            .find_map(|(_, index)| group(index)),
    };
    (meant.unwrap_or_default(), rest)
}
