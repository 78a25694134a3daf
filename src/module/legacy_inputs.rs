//! How values for variables are read and merged before 0.12.

use super::load::VALUES;
use crate::diagnostic::{Error, Result, Source};
use crate::eval::Run;
use crate::syntax::parse_file;
use crate::value::Value;
use crate::value::legacy::{Sort, parse_bool, parse_float, parse_integer};

/// The groups of sources, weakest first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Environment,
    AutomaticFiles,
    Explicit,
}

/// What one variable has been given so far.
///
/// Maps merge by their top-level keys. Explicit values hide those of the automatic files, and
/// what is left is merged over the default and the environment.
pub(super) struct Layers {
    base: Option<Value>,
    top: Option<(Group, Value)>,
}

impl Layers {
    pub fn new(default: Option<&Value>) -> Self {
        Self { base: default.map(Value::unmarked), top: None }
    }

    /// Adds a value, and gives what the variable now is.
    pub fn add(&mut self, group: Group, value: Value, sort: Sort) -> Result<Value> {
        if Sort::of(value.bare()) != sort && !value.is_unknown() {
            self.top = None;
            return Err(sort.mismatch(Sort::of(value.bare())));
        }
        if group == Group::Environment {
            return Ok(self.base.insert(merged(self.base.as_ref(), value)).clone());
        }
        let earlier = self.top.take().filter(|(earlier, _)| *earlier == group);
        let top = merged(earlier.as_ref().map(|(_, value)| value), value);
        self.top = Some((group, top.clone()));
        Ok(merged(self.base.as_ref(), top))
    }
}

fn merged(under: Option<&Value>, over: Value) -> Value {
    let maps = under.and_then(Value::entries).zip(over.entries());
    let both = maps.map(|(under, over)| {
        under.chain(over).map(|(key, value)| (key.into(), value.clone())).collect()
    });
    both.map_or(over, Value::object_of)
}

/// The value of a `TF_VAR_` entry, which is read by the variable's type.
pub(super) fn from_environment(name: &str, text: &str, sort: Sort, run: Run<'_>) -> Result<Value> {
    match (sort, text.trim()) {
        (Sort::List, "") => Ok(Value::tuple([])),
        (Sort::Map, "") => Ok(Value::object_of(Vec::new())),
        (Sort::List | Sort::Map, _) => {
            only_value(parse_assignments(name, &format!("value = {text}"), run)?)
        }
        _ => Ok(Value::composed(text.trim_matches('"'))),
    }
}

/// The value of a `-var`, which is read by how it looks.
pub(super) fn from_argument(name: &str, text: &str, run: Run<'_>) -> Result<Value> {
    let trimmed = text.trim();
    if parse_float(trimmed).is_some()
        || parse_integer(trimmed).is_some()
        || parse_bool(trimmed).is_some()
    {
        return Ok(Value::composed(text));
    }
    match parse_assignments(name, &format!("value = {trimmed}"), run) {
        Ok(values) => only_value(values),
        Err(error) if error.halts() || trimmed.starts_with(['"', '[', '{']) => Err(error),
        Err(_) if parse_assignments(name, trimmed, run).is_ok_and(|values| values.is_empty()) => {
            Ok("".into())
        }
        Err(_) => Ok(Value::composed(text)),
    }
}

fn parse_assignments(name: &str, text: &str, run: Run<'_>) -> Result<Vec<Value>> {
    let source = Source::new(format!("<value for var.{name}>"), text);
    let (ast, body) =
        parse_file(source, run.environment.dialect.profile(), &run.environment.limits, &VALUES)?;
    body.attributes
        .iter()
        .map(|attribute| run.constant(&ast, attribute.value, attribute.value.root))
        .collect()
}

fn only_value(values: Vec<Value>) -> Result<Value> {
    let only = <[Value; 1]>::try_from(values).map(|[only]| only);
    only.map_err(|_| Error::new("only one value can be given for a variable"))
}
