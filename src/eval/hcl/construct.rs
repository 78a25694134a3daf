//! Tuples, objects and templates.

use smol_str::SmolStr;

use super::Interpreter;
use crate::diagnostic::Result;
use crate::syntax::ast::NodeId;
use crate::value::{Marks, Needs, Number, Refinement, Repr, Type, Value};

/// Text being joined from parts, any of which may be unknown or marked.
#[derive(Default)]
pub(super) struct Text {
    /// What comes before the first unknown part.
    known: String,
    unknown: Vec<Value>,
    marks: Marks,
}

impl Interpreter<'_> {
    /// Charges for a new collection, and refuses one that is too large.
    #[inline]
    pub(super) fn built(&self, value: Value) -> Result<Value> {
        const ALLOCATION_STEPS: u64 = 3;
        let members = value.as_collection().map_or(0, |collection| collection.values().len());
        self.run.budget.spend(ALLOCATION_STEPS + members as u64)?;
        value.within(&self.run.environment.limits)
    }

    pub(super) fn tuple(&mut self, elements: &[NodeId]) -> Result<Value> {
        let mut values = Vec::with_capacity(elements.len());
        for &element in elements {
            values.push(self.eval(element)?);
        }
        self.built(Value::structure(None, values))
    }

    pub(super) fn object(&mut self, pairs: &[NodeId]) -> Result<Value> {
        let mut entries = Vec::with_capacity(pairs.len() / 2);
        let (mut marks, mut unknown) = (Marks::NONE, Vec::new());
        for &[key, value] in pairs.as_chunks().0 {
            let key = self.key(key, &mut marks, &mut unknown)?;
            let value = self.eval(value)?;
            match key {
                Some(key) => entries.push((key, value)),
                None => unknown.push(value),
            }
        }
        if !unknown.is_empty() {
            let needs = Needs::of(unknown.iter().chain(entries.iter().map(|(_, value)| value)));
            return Ok(Value::pending(Type::Dynamic, Refinement::default(), needs));
        }
        Ok(self.built(Value::object_of(entries))?.with_marks(marks))
    }

    /// Evaluates an object's key. One that is unknown, or fails and is forgiven, goes to `unknown`.
    #[inline]
    pub(super) fn key(
        &mut self,
        id: NodeId,
        marks: &mut Marks,
        unknown: &mut Vec<Value>,
    ) -> Result<Option<SmolStr>> {
        let key = match self.eval(id)? {
            Value(Repr::String(key)) => {
                return self.run.budget.spend(1 + key.len() as u64 / 32).map(|()| Some(key));
            }
            other => self
                .require(&other, &Type::String, id)?
                .unwrap_or_else(|| Value::unknown_of(Type::String)),
        };
        *marks |= key.marks();
        if let Repr::String(key) = &key.bare().0 {
            return Ok(Some(key.clone()));
        }
        unknown.push(key);
        Ok(None)
    }

    pub(super) fn template(&mut self, parts: &[NodeId]) -> Result<Value> {
        self.run.budget.spend(parts.len() as u64 / 2)?;
        let mut text = Text { known: String::with_capacity(64), ..Text::default() };
        for &part in parts {
            self.append(&mut text, part)?;
        }
        self.finish(text)
    }

    #[inline]
    pub(super) fn append(&mut self, text: &mut Text, part: NodeId) -> Result<()> {
        match self.peek(part).and_then(Value::as_str) {
            Some(plain) if text.unknown.is_empty() => text.known.push_str(plain),
            _ => self.append_computed(text, part)?,
        }
        self.run.environment.limits.check_text(text.known.len() as u64)
    }

    fn append_computed(&mut self, text: &mut Text, part: NodeId) -> Result<()> {
        let value = self.eval(part)?;
        text.marks |= value.marks();
        self.run.budget.spend(value.bare().as_number().map_or(0, Number::effort).into())?;
        let piece = match &value.bare().0 {
            Repr::Unknown(_) => None,
            _ => value
                .bare()
                .to_text()
                .map(Some)
                .or_else(|error| self.fail(error, part).map(|()| None))?,
        };
        match piece {
            Some(piece) if text.unknown.is_empty() => text.known.push_str(&piece),
            Some(_) => {}
            None => text.unknown.push(value),
        }
        Ok(())
    }

    pub(super) fn finish(&self, text: Text) -> Result<Value> {
        self.run.budget.spend_bytes(text.known.len() as u64)?;
        let value = if text.unknown.is_empty() {
            text.known.into()
        } else {
            let refines = self.rules.0.refines_unknowns;
            let refinement = if refines {
                Refinement::starting_with(&text.known)
            } else {
                Refinement::default()
            };
            Value::pending(Type::String, refinement, Needs::of(&text.unknown))
        };
        Ok(value.with_marks(text.marks))
    }
}
