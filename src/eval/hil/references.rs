//! Dotted names, and the one index that may follow.

use super::Interpreter;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::syntax::ast::{Ast, NodeId, ReferenceSite, Step, StepKind};
use crate::value::Value;
use crate::value::legacy::{Datum, Sort};

/// How many names make up a reference to what a module stores, as opposed to a resource.
fn stored_names(root: &str) -> Option<usize> {
    match root {
        "var" | "local" => Some(2),
        "module" => Some(3),
        _ => None,
    }
}

/// Refuses a name that goes on, or stops short, where only a whole value can be read.
pub(super) fn check_form(ast: &Ast, site: &ReferenceSite) -> Result<()> {
    let names = 1 + split_index(ast.steps(site.steps)).0.len();
    let message = match stored_names(ast.name(site.root)) {
        Some(wanted) if names > wanted => {
            r#"a key or index is written in brackets in this dialect, as in `var.m["k"]`"#
        }
        Some(3) if names < 3 => "a reference to a module must name one of its outputs",
        _ => return Ok(()),
    };
    Err(Error::from(ErrorKind::InvalidReference(message.into())).at(site.span))
}

fn split_index(steps: &[Step]) -> (&[Step], Option<NodeId>) {
    match steps {
        [names @ .., Step { kind: StepKind::Index(key), .. }] => (names, Some(*key)),
        _ => (steps, None),
    }
}

impl Interpreter<'_> {
    pub(super) fn reference(&mut self, index: u32) -> Result<Datum> {
        let (value, rest) = self.bindings.get(index, self.run.speculative)?;
        let value = value.clone();
        let (names, key) = split_index(rest);
        let value = self.follow(value, names)?;
        self.marks |= value.deep_marks();
        let is_stored = stored_names(self.ast.name(self.ast.reference(index).root)).is_some();
        let datum = match value.bare().as_bool() {
            // State spells a resource's bool as a word.
            Some(bool) if !is_stored => Datum::from(bool.to_string()),
            _ => self.unmarked(Datum::stored(value.bare())),
        };
        match key {
            Some(key) => self.index(&datum, key),
            None => Ok(datum),
        }
    }

    fn follow(&self, mut value: Value, mut names: &[Step]) -> Result<Value> {
        while let [step, rest @ ..] = names {
            let StepKind::Attribute(name) = step.kind else { return self.splat(&value, rest) };
            let name = self.ast.name(name);
            let found = match (value.bare().as_slice(), name.parse::<i64>()) {
                (Some(_), Ok(position)) => value.index(&position.into(), self.run.rules()),
                // One instance, or one nested block, may be named with or without its index.
                (Some([only]), Err(_)) => only.clone().with_marks(value.marks()).attribute(name),
                (None, Ok(0)) if is_resource(&value) => Ok(value.clone()),
                _ => value.attribute(name),
            };
            value = found.map_err(|error| error.at(step.span))?;
            names = rest;
        }
        Ok(value)
    }

    fn splat(&self, value: &Value, names: &[Step]) -> Result<Value> {
        if value.is_unknown() && !is_resource(value) {
            return Ok(super::unknown_like(value));
        }
        let instances = value.bare().as_slice().unwrap_or(std::slice::from_ref(value.bare()));
        self.run.budget.spend(instances.len() as u64)?;
        let parts = instances.iter().map(|instance| {
            let part = crate::diagnostic::with_stack(|| self.follow(instance.clone(), names))?;
            Ok(part.as_bool().map_or(part, |bool| bool.to_string().into()))
        });
        Ok(Value::tuple(parts.collect::<Result<Vec<_>>>()?).with_marks(value.marks()))
    }

    fn index(&mut self, target: &Datum, id: NodeId) -> Result<Datum> {
        let key = self.eval(id)?;
        if matches!(target, Datum::Unknown(_)) || matches!(key, Datum::Unknown(_)) {
            return Ok(Datum::waiting_for([target, &key]).unwrap_or(key));
        }
        let (Datum::List(collection) | Datum::Map(collection)) = target else {
            return Err(
                ErrorKind::Unsupported { action: "index", found: target.sort().noun() }.into()
            );
        };
        self.run.budget.spend_bytes(target.elements().len() as u64)?;
        let mut sorts =
            target.elements().iter().filter(|element| !element.is_unknown()).map(Sort::of);
        if sorts.next().is_some_and(|first| sorts.any(|sort| sort != first)) {
            return Err(Error::new(
                "cannot index a list or map whose elements have different types",
            ));
        }
        let key = self.converted(
            (key, id),
            if target.sort() == Sort::List { Sort::Int } else { Sort::Text },
        )?;
        let element = collection.index(&key.to_typed(), self.run.rules());
        element.map(|element| Datum::stored(&element)).map_err(|error| self.discreet(error))
    }
}

fn is_resource(value: &Value) -> bool {
    value.as_unknown().is_some_and(|unknown| unknown.attributes.is_some())
}
