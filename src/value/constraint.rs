//! Type constraints: a type whose object attributes may be optional and have defaults.

use smol_str::SmolStr;

use super::{Kind, Refinement, Repr, Rules, Type, Value};
use crate::diagnostic::{Limit, Limits, Result};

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
            Some(defaults) => {
                let mut added = 0;
                let filled = defaults.fill(value, &self.ty, &mut added);
                Limits::default().check(Limit::ValueSize, added)?;
                rules.convert(&filled, &self.ty)
            }
            None => rules.convert(value, &self.ty),
        }
    }
}

impl Defaults {
    /// The type `own`, with each optional attribute of `want` that it lacks.
    fn fill_type(&self, own: &Type, want: &Type) -> Type {
        let fill = |defaults: &Option<Self>, own: &Type, want| match defaults {
            Some(defaults) => defaults.fill_type(own, want),
            None => own.clone(),
        };
        match (self, own, want) {
            _ if own == want => own.clone(),
            (Self::Object(attributes), Type::Object(_) | Type::Map(_), Type::Object(members)) => {
                let types = attributes.iter().zip(members.attributes());
                Type::object(types.filter_map(|((stand_in, defaults), (name, want))| {
                    // A map need not have an optional key, whatever the type of its elements.
                    let element = own.element().filter(|_| stand_in.is_none());
                    match own.members().and_then(|own| own.get(name)).or(element) {
                        Some(own) => Some((name, fill(defaults, own, want))),
                        None => stand_in.as_ref().map(|_| (name, want.clone())),
                    }
                }))
            }
            (Self::Elements(defaults), ..) => {
                let mut parts =
                    own.parts().iter().map(|part| defaults.fill_type(part, &want.parts()[0]));
                match (own.members(), own.kind()) {
                    (Some(members), _) => Type::structure(members.keys.clone(), parts.collect()),
                    (None, kind) => kind
                        .zip(parts.next())
                        .map_or(own.clone(), |(kind, element)| Type::collection(kind, element)),
                }
            }
            (Self::Tuple(defaults), Type::Tuple(_), _) if own.has_layout_of(want) => {
                let members = defaults.iter().zip(own.parts()).zip(want.parts());
                Type::tuple(members.map(|((defaults, own), want)| fill(defaults, own, want)))
            }
            _ => own.clone(),
        }
    }

    /// A value of the wrong shape is left for conversion to refuse.
    ///
    /// `added` sums the weight of the stand-ins, and filling stops once that is too much.
    fn fill(&self, value: &Value, ty: &Type, added: &mut u64) -> Value {
        let fill = |defaults: &Option<Self>, value: &Value, ty, added: &mut u64| match defaults {
            Some(defaults) => defaults.fill(value, ty, added),
            None => value.clone(),
        };
        let is_keyed = ty.kind().map(Kind::has_keys);
        let from = match &value.0 {
            _ if *added > Limits::default().get(Limit::ValueSize) => return value.clone(),
            Repr::Marked(marks, inner) => return self.fill(inner, ty, added).with_marks(*marks),
            Repr::Collection(collection) if Some(collection.kind.has_keys()) == is_keyed => {
                collection
            }
            Repr::Null(own) => return Value::null(self.fill_type(own, ty)),
            Repr::Unknown(unknown) if unknown.attributes.is_none() => {
                let filled = self.fill_type(&unknown.ty, ty);
                return Value::pending(filled, unknown.refinement.clone(), unknown.needs.clone());
            }
            _ => return value.clone(),
        };
        match (self, ty) {
            (Self::Elements(_), Type::List(_)) if !from.has_known_length() => Value::pending(
                self.fill_type(from.ty(), ty),
                Refinement::not_null(),
                super::Needs::of([value]),
            ),
            // With no element to refuse, conversion has to see the element type.
            (Self::Elements(_), _) if from.element_type().is_some_and(|own| own.is_primitive()) => {
                value.clone()
            }
            (Self::Elements(defaults), _) => {
                let values =
                    from.values().iter().map(|value| defaults.fill(value, &ty.parts()[0], added));
                Value::structure(from.keys().cloned(), values.collect())
            }
            (Self::Tuple(defaults), _)
                if from.kind == Kind::Tuple && from.values().len() == defaults.len() =>
            {
                let members = defaults.iter().zip(from.values()).zip(ty.parts());
                Value::tuple(
                    members.map(|((defaults, value), ty)| fill(defaults, value, ty, added)),
                )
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
                        if stand_in.as_ref().is_some_and(|stand_in| std::ptr::eq(stand_in, value)) {
                            *added = added.saturating_add(value.weight());
                        }
                        Some(filled_by(stand_in.as_ref(), fill(defaults, value, ty, added)))
                    },
                );
                let values = Vec::from_iter(values);
                match values.iter().cloned().collect() {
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

/// An unknown attribute cannot turn out null if a default would then stand in for it.
fn filled_by(stand_in: Option<&Value>, value: Value) -> Value {
    match value.as_unknown() {
        Some(unknown)
            if unknown.ty != Type::Dynamic && stand_in.is_some_and(|given| !given.is_null()) =>
        {
            let refinement = Refinement { not_null: true, ..unknown.refinement.clone() };
            Value::pending(unknown.ty.clone(), refinement, unknown.needs.clone())
                .with_marks(value.marks())
        }
        _ => value,
    }
}
