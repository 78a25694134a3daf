//! Type constraints: a type whose object attributes may be optional and have defaults.

use smol_str::SmolStr;

use super::{Kind, Refinement, Repr, Rules, Type, Value};
use crate::diagnostic::Result;

#[derive(Clone)]
pub(crate) struct Constraint {
    pub ty: Type,
    /// `None` when nothing in the type is optional.
    pub defaults: Option<Defaults>,
}

/// Where a type has optional attributes, and what stands in for each.
#[derive(Clone)]
pub(crate) enum Defaults {
    Elements(Box<Defaults>),
    Tuple(Vec<Option<Defaults>>),
    /// For each attribute in the order of the type: its stand-in if it is optional, and its own defaults.
    Object(Vec<(Option<Value>, Option<Defaults>)>),
}

impl From<Type> for Constraint {
    fn from(ty: Type) -> Self {
        Self { ty, defaults: None }
    }
}

impl Constraint {
    /// Fills in what is optional, then converts.
    pub fn apply(&self, value: &Value, rules: Rules) -> Result<Value> {
        match &self.defaults {
            Some(defaults) => rules.convert(&defaults.fill(value, &self.ty), &self.ty),
            None => rules.convert(value, &self.ty),
        }
    }
}

impl Defaults {
    /// A value of the wrong shape is left for conversion to refuse.
    fn fill(&self, value: &Value, ty: &Type) -> Value {
        let fill = |defaults: &Option<Self>, value: &Value, ty| match defaults {
            Some(defaults) => defaults.fill(value, ty),
            None => value.clone(),
        };
        let is_keyed = ty.kind().map(Kind::has_keys);
        let from = match &value.0 {
            Repr::Marked(marks, inner) => return self.fill(inner, ty).with_marks(*marks),
            Repr::Collection(collection) if Some(collection.kind.has_keys()) == is_keyed => {
                collection
            }
            // Its own type may lack optional attributes, so it takes the wanted one.
            Repr::Null(own) if own.kind().map(Kind::has_keys) == is_keyed => return Value::NULL,
            Repr::Unknown(unknown) if unknown.ty.kind().map(Kind::has_keys) == is_keyed => {
                let refinement =
                    Refinement { not_null: unknown.refinement.not_null, ..Refinement::default() };
                return Value::pending(ty.clone(), refinement, unknown.needs.clone());
            }
            _ => return value.clone(),
        };
        match (self, ty) {
            (Self::Elements(_), Type::List(_)) if !from.has_known_length() => {
                Value::pending(ty.clone(), Refinement::not_null(), super::Needs::of([value]))
            }
            (Self::Elements(defaults), _) => {
                let values = from.values().iter().map(|value| defaults.fill(value, &ty.parts()[0]));
                Value::structure(from.keys().cloned(), values.collect())
            }
            (Self::Tuple(defaults), _)
                if from.kind == Kind::Tuple && from.values().len() == defaults.len() =>
            {
                let members = defaults.iter().zip(from.values()).zip(ty.parts());
                Value::tuple(members.map(|((defaults, value), ty)| fill(defaults, value, ty)))
            }
            (Self::Object(attributes), Type::Object(members)) => {
                let values = attributes.iter().zip(members.attributes()).map(
                    |((stand_in, defaults), (name, ty))| {
                        let value = match (from.get(name), stand_in) {
                            (Some(given), Some(stand_in))
                                if given.is_null() && !stand_in.is_null() =>
                            {
                                stand_in
                            }
                            (given, stand_in) => given.or(stand_in.as_ref())?,
                        };
                        Some(fill(defaults, value, ty))
                    },
                );
                match values.clone().collect() {
                    Some(values) => Value::structure(members.keys.clone(), values),
                    None => {
                        let present = members.names().iter().zip(values);
                        Value::object_of(
                            present
                                .filter_map(|(name, value)| Some((SmolStr::clone(name), value?)))
                                .collect(),
                        )
                    }
                }
            }
            _ => value.clone(),
        }
    }
}
