//! Conversion of a value to a type.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::{Collection, Kind, Members, Number, Refinement, Repr, Type, Unknown, Value};
use crate::diagnostic::{Error, ErrorKind, Limit, Limits, Result};
use crate::dialect::{Dialect, EvaluationProfile};

/// A dialect's way of converting and unifying.
#[derive(Clone, Copy)]
pub(crate) struct Rules(pub &'static EvaluationProfile);

/// `None` when the value already has the type.
type Converted = Result<Option<Value>>;

impl Value {
    /// Converts it as Terraform 1.x does. A [`Type::Dynamic`] part stands for `any`.
    ///
    /// ```
    /// use hcl_eval::{Type, Value};
    ///
    /// let ports = Value::from(vec!["443", "80", "443"]).convert(&Type::set(Type::Number))?;
    /// assert_eq!(ports.as_slice(), Some(&[Value::from(80), Value::from(443)][..]));
    /// # Ok::<(), hcl_eval::Error>(())
    /// ```
    pub fn convert(&self, ty: &Type) -> Result<Value> {
        Rules::of(Dialect::V1).convert(self, ty)
    }

    /// The text of a known, unmarked string, number or bool.
    pub(crate) fn to_text(&self) -> Result<SmolStr> {
        match &self.0 {
            Repr::String(text) => Ok(text.clone()),
            Repr::Bool(value) => Ok(SmolStr::new_static(if *value { "true" } else { "false" })),
            Repr::Number(number) => {
                Limits::default().check(Limit::ValueSize, number.weight())?;
                Ok(smol_str::ToSmolStr::to_smolstr(number))
            }
            _ => Err(ErrorKind::mismatch("a string", self.noun()).into()),
        }
    }
}

impl Rules {
    pub const fn of(dialect: Dialect) -> Self {
        Self(&dialect.profile().evaluation)
    }

    /// The refinement of a result that cannot be null, in a dialect that keeps track of that.
    pub fn not_null(self) -> Refinement {
        Refinement { not_null: self.0.refines_unknowns, ..Refinement::default() }
    }

    pub fn convert(self, value: &Value, want: &Type) -> Result<Value> {
        Ok(self.converted(value, want)?.unwrap_or_else(|| value.clone()))
    }

    pub fn convert_non_null(self, value: &Value, want: &Type) -> Result<Value> {
        if value.is_null() {
            Err(ErrorKind::mismatch(want.noun(), "null").into())
        } else {
            self.convert(value, want)
        }
    }

    /// Like [`Rules::convert`], but `None` when there is nothing to change.
    #[inline]
    pub fn converted(self, value: &Value, want: &Type) -> Converted {
        match (&value.0, want) {
            (_, Type::Dynamic)
            | (Repr::String(_), Type::String)
            | (Repr::Number(_), Type::Number)
            | (Repr::Bool(_), Type::Bool) => Ok(None),
            _ => self.change(value, want),
        }
    }

    fn change(self, value: &Value, want: &Type) -> Converted {
        let converted = match (&value.0, want) {
            (Repr::Marked(marks, inner), _) => {
                let converted = self.converted(inner, want).map_err(Error::redacted)?;
                return Ok(converted.map(|converted| converted.with_marks(*marks)));
            }
            (Repr::Collection(collection), _) => return self.change_collection(collection, want),
            (Repr::Null(ty), _) if ty == want => return Ok(None),
            (Repr::Null(ty), _) => Value::null(self.converted_type(ty, want)?),
            (Repr::Unknown(unknown), _) if unknown.ty == *want => return Ok(None),
            (Repr::Unknown(unknown), _) => self.change_unknown(unknown, want)?,
            (Repr::Number(_) | Repr::Bool(_), Type::String) => Value::composed(value.to_text()?),
            (Repr::String(text), Type::Number) => match Number::parse(text) {
                Ok(number) => number.into(),
                Err(error) if error.halts() => return Err(error),
                Err(_) => {
                    return Err(ErrorKind::mismatch("a number", "a string that is not one").into());
                }
            },
            (Repr::String(text), Type::Bool) => match text.as_str() {
                "true" | "1" => true.into(),
                "false" | "0" => false.into(),
                _ => {
                    return Err(ErrorKind::mismatch(
                        "a bool",
                        r#"a string other than "true" or "false""#,
                    )
                    .into());
                }
            },
            _ => return Err(ErrorKind::mismatch(want.noun(), value.noun()).into()),
        };
        Ok(Some(converted))
    }

    fn change_unknown(self, unknown: &Unknown, want: &Type) -> Result<Value> {
        if let (Some(_), Type::Object(members)) = (&unknown.attributes, want) {
            // A resource has every attribute that a constraint could ask of it.
            let attributes =
                members.attributes().map(|(name, ty)| self.convert(&unknown.attribute(name)?, ty));
            return Ok(Value::structure(members.keys.clone(), attributes.collect::<Result<_>>()?));
        }
        let ty = self.converted_type(&unknown.ty, want)?;
        let mut refinement =
            Refinement { not_null: unknown.refinement.not_null, ..Refinement::default() };
        if ty.element().is_some() && self.0.refines_unknowns {
            (refinement.shortest, refinement.longest) = match unknown.ty.members() {
                Some(members) => (members.types.len(), Some(members.types.len())),
                None => (unknown.refinement.shortest, unknown.refinement.longest),
            };
            if ty.kind() == Some(Kind::Set) {
                refinement.shortest = refinement.shortest.min(1);
            }
        }
        Ok(Value::pending(ty, refinement, unknown.needs.clone()))
    }

    fn change_collection(self, from: &Collection, want: &Type) -> Converted {
        match (from.kind, want) {
            (Kind::Tuple, Type::Tuple(members)) if members.types.len() == from.values().len() => {
                self.change_members(from, members)
            }
            (Kind::Tuple, Type::Tuple(members)) => {
                let length = |count: usize| format!("a tuple of {count}");
                Err(ErrorKind::mismatch(length(members.types.len()), length(from.values().len()))
                    .into())
            }
            (Kind::Object | Kind::Map, Type::Object(members)) => self.change_members(from, members),
            (Kind::List | Kind::Set | Kind::Tuple, Type::List(element) | Type::Set(element))
            | (Kind::Map | Kind::Object, Type::Map(element)) => {
                self.change_elements(from, want, element)
            }
            _ => Err(ErrorKind::mismatch(want.noun(), from.kind.noun()).into()),
        }
    }

    fn change_members(self, from: &Collection, want: &Members) -> Converted {
        let same_layout = from.kind.is_structure() && from.keys() == want.keys.as_ref();
        if same_layout {
            let values = self.change_each(from, |index| &want.types[index])?;
            return Ok(changed(values).map(|values| converted_structure(want, values)));
        }
        let attributes = want.attributes().map(|(name, ty)| {
            let lacking = || {
                ErrorKind::mismatch(
                    format!("an object with the attribute {name:?}"),
                    "one without it",
                )
            };
            let value = from.get(name).ok_or_else(lacking)?;
            self.convert(value, ty).map_err(|error| error.under(format_args!(".{name}")))
        });
        Ok(Some(converted_structure(want, attributes.collect::<Result<_>>()?)))
    }

    /// Converts each value, and copies none unless one changes.
    fn change_each<'a, 't>(
        self,
        from: &'a Collection,
        want: impl Fn(usize) -> &'t Type,
    ) -> Result<Cow<'a, [Value]>> {
        let mut values = Cow::Borrowed(from.values());
        for (index, value) in from.values().iter().enumerate() {
            let converted = self.converted(value, want(index)).map_err(|error| {
                match from.names().get(index) {
                    Some(name) => error.under(format_args!(".{name}")),
                    None => error.under(format_args!("[{index}]")),
                }
            })?;
            if let Some(converted) = converted {
                values.to_mut()[index] = converted;
            }
        }
        Ok(values)
    }

    fn change_elements(self, from: &Collection, want: &Type, element: &Type) -> Converted {
        let kind = want.kind().unwrap_or(Kind::List);
        let mut element = Cow::Borrowed(element);
        if let Some(own) = from.element_type() {
            if from.values().is_empty() && !self.0.conversion_keeps_types {
                self.converted_type(own, &element)?;
                return Ok(Some(Value::collection(want.clone(), from.keys().cloned(), Vec::new())));
            }
            if kind == from.kind && own.conforms_to(&element) {
                return Ok(None);
            }
            let resolved = self.converted_type(own, &element)?;
            if !from.has_known_length() && kind == Kind::List {
                return Ok(Some(Value::pending(
                    Type::list(resolved),
                    Refinement::default(),
                    super::Needs::of(from.values()),
                )));
            }
            if *element == Type::Dynamic {
                element = Cow::Owned(resolved);
            }
        } else if *element == Type::Dynamic {
            element = Cow::Owned(self.common_element(from.ty(), kind).ok_or_else(|| mixed(kind))?);
        }
        let mut values = self.change_each(from, |_| &element)?.into_owned();
        if element.has_dynamic() && !values.is_empty() {
            element = Cow::Owned(self.settle(&mut values, kind, &element)?);
        }
        if kind == Kind::Set || kind == Kind::List && !from.kind.is_structure() {
            unmark_nulls(&mut values);
        }
        let ty = match element {
            Cow::Borrowed(_) => want.clone(),
            Cow::Owned(element) => Type::collection(kind, element),
        };
        Ok(Some(Value::collection(ty, from.keys().cloned(), values)))
    }

    /// Brings elements that were converted to a type with `any` in it to one type, and returns that.
    fn settle(self, values: &mut [Value], kind: Kind, element: &Type) -> Result<Type> {
        if kind == Kind::List && self.0.unifies_mixed_collections
            || kind == Kind::Map && element.kind().is_some()
        {
            let types = Vec::from_iter(values.iter().map(Value::ty));
            self.convert_all(values, &self.unify(&types).ok_or_else(|| mixed(kind))?)?;
        }
        self.element_type_of(element, values, kind)
    }

    /// The element type of a collection of `values`, which decide what `element` leaves open.
    pub fn element_type_of(self, element: &Type, values: &mut [Value], kind: Kind) -> Result<Type> {
        if !element.has_dynamic() || values.is_empty() {
            return Ok(element.clone());
        }
        let mut types = values.iter().filter(|value| !value.is_dynamic()).map(Value::ty);
        let common = types.next().unwrap_or(Type::Dynamic);
        if types.any(|ty| ty != common) {
            return Err(mixed(kind));
        }
        self.convert_all(values, &common)?;
        Ok(common)
    }

    fn convert_all(self, values: &mut [Value], ty: &Type) -> Result<()> {
        values
            .iter_mut()
            .try_for_each(|value| self.convert(value, ty).map(|converted| *value = converted))
    }

    /// The type that a null or unknown of type `from` takes on.
    fn converted_type(self, from: &Type, want: &Type) -> Result<Type> {
        if !self.can_convert(from, want) {
            let same_sort = from.noun() == want.noun();
            let name =
                |ty: &Type| if same_sort { Cow::Owned(ty.to_string()) } else { ty.noun().into() };
            return Err(ErrorKind::mismatch(name(want), name(from)).into());
        }
        Ok(self.resolve(from, want))
    }

    /// `want`, with each `any` replaced by what `from` has in its place.
    fn resolve(self, from: &Type, want: &Type) -> Type {
        match (want.kind(), want.members()) {
            _ if *want == Type::Dynamic => from.clone(),
            _ if *from == Type::Dynamic
                || !want.has_dynamic()
                || !self.0.conversion_keeps_types =>
            {
                want.clone()
            }
            (_, Some(members)) => {
                let source = |index: usize| match (from.members(), members.names().get(index)) {
                    (Some(own), Some(name)) => own.get(name),
                    (Some(own), None) => own.types.get(index),
                    (None, _) => from.element(),
                };
                let types = members.types.iter().enumerate();
                let types = types
                    .map(|(index, ty)| self.resolve(source(index).unwrap_or(&Type::Dynamic), ty));
                Type::structure(members.keys.clone(), types.collect())
            }
            (kind, None) => {
                let own = self.unify(from.parts()).unwrap_or(Type::Dynamic);
                Type::collection(kind.unwrap_or(Kind::List), self.resolve(&own, &want.parts()[0]))
            }
        }
    }
}

fn changed(values: Cow<'_, [Value]>) -> Option<Vec<Value>> {
    if let Cow::Owned(values) = values { Some(values) } else { None }
}

fn converted_structure(want: &Members, mut values: Vec<Value>) -> Value {
    if want.keys.is_some() {
        unmark_nulls(&mut values);
    }
    Value::structure(want.keys.clone(), values)
}

/// Terraform builds a null part anew in most conversions, which drops its marks.
fn unmark_nulls(values: &mut [Value]) {
    for value in values.iter_mut().filter(|value| !value.marks().is_empty() && value.is_null()) {
        *value = value.bare().clone();
    }
}

fn mixed(kind: Kind) -> Error {
    ErrorKind::mismatch(kind.noun(), "elements that have no type in common").into()
}
