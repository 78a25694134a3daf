//! Whether two values are equal, which is not always known.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Collection, Kind, Repr, Rules, Unknown, Value};

/// Two values are the same when their types, contents and marks are. Unlike Terraform's `==`,
/// this tells nulls of different types apart, and finds two unknowns alike.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::String(a), Repr::String(b)) => a == b,
            (Repr::Bool(a), Repr::Bool(b)) => a == b,
            (Repr::Number(a), Repr::Number(b)) => a == b,
            (Repr::Null(a), Repr::Null(b)) => a == b,
            (Repr::Collection(a), Repr::Collection(b)) => {
                Arc::ptr_eq(a, b)
                    || a.kind == b.kind
                        && a.keys() == b.keys()
                        && a.values() == b.values()
                        && a.element_type() == b.element_type()
            }
            (Repr::Unknown(a), Repr::Unknown(b)) => {
                (&a.ty, &a.refinement, &a.needs, &a.attributes)
                    == (&b.ty, &b.refinement, &b.needs, &b.attributes)
            }
            (Repr::Marked(a_marks, a), Repr::Marked(b_marks, b)) => a_marks == b_marks && a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::String(text) => text.hash(state),
            Repr::Bool(value) => value.hash(state),
            // Fractions are equal when they print alike, whatever their precision.
            Repr::Number(number) => match number.as_i64() {
                Some(whole) => whole.hash(state),
                None if number.is_integer() => number.to_f64().to_bits().hash(state),
                None => number.to_string().hash(state),
            },
            Repr::Collection(collection) => (collection.names(), collection.values()).hash(state),
            Repr::Marked(_, inner) => inner.hash(state),
            Repr::Null(_) | Repr::Unknown(_) => state.write_u8(0),
        }
    }
}

impl Value {
    /// Terraform's `==`, ignoring marks. `None` when the answer depends on an unknown.
    pub(crate) fn equals(&self, other: &Self) -> Option<bool> {
        let (left, right) = (self.bare(), other.bare());
        match (&left.0, &right.0) {
            (Repr::Unknown(_), Repr::Unknown(_)) => None,
            (Repr::Unknown(unknown), _) => (!unknown.could_be(right)).then_some(false),
            (_, Repr::Unknown(_)) => right.equals(left),
            (Repr::Null(_), Repr::Null(_)) => Some(true),
            (Repr::Collection(a), Repr::Collection(b)) if !a.is_plain() || !b.is_plain() => {
                a.equals(b)
            }
            _ => Some(left == right),
        }
    }

    /// Whether its type could still change, as a part of it becomes known.
    fn has_unknown_type(&self) -> bool {
        match &self.bare().0 {
            Repr::Unknown(unknown) => unknown.ty.has_dynamic(),
            Repr::Collection(collection) => collection.has_unknown_type(),
            _ => false,
        }
    }
}

impl Rules {
    /// [`Value::equals`], with the dialect's rule for two numbers.
    pub fn equal(self, left: &Value, right: &Value) -> Option<bool> {
        match (&left.0, &right.0) {
            (Repr::Number(a), Repr::Number(b)) if !self.0.refined_arithmetic => {
                Some(a.compare(b).is_eq())
            }
            _ => left.equals(right),
        }
    }
}

impl Unknown {
    fn could_be(&self, known: &Value) -> bool {
        if known.is_null() {
            return !self.refinement.not_null;
        }
        known.ty().conforms_to(&self.ty) && self.refinement.admits(known)
    }
}

impl Collection {
    fn is_plain(&self) -> bool {
        !self.summary.has_unknown && self.summary.marks.is_empty()
    }

    fn has_unknown_type(&self) -> bool {
        self.summary.has_unknown && self.values().iter().any(Value::has_unknown_type)
    }

    fn equals(&self, other: &Self) -> Option<bool> {
        let (ours, theirs) = (self.ty(), other.ty());
        if self.has_unknown_type() || other.has_unknown_type() {
            return (!ours.conforms_to(theirs) && !theirs.conforms_to(ours)).then_some(false);
        }
        if ours != theirs {
            return Some(false);
        }
        if self.kind == Kind::Set {
            return None;
        }
        if self.values().len() != other.values().len() || self.keys() != other.keys() {
            return Some(false);
        }
        let mut pairs = self.values().iter().zip(other.values()).map(|(a, b)| a.equals(b));
        pairs.find(|answer| *answer != Some(true)).unwrap_or(Some(true))
    }
}
