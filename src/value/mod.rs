//! Types, values, and what conversion and the operators do to them.

mod access;
mod collection;
mod constraint;
mod convert;
mod elements;
mod equality;
mod keys;
pub(crate) mod legacy;
mod marks;
mod number;
mod operators;
mod printed;
mod quote;
mod set;
mod types;
mod unify;
mod unknown;

use std::sync::Arc;

use smol_str::SmolStr;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use access::{Path, PathStep};
pub(crate) use collection::{Collection, Kind};
pub(crate) use constraint::{Constraint, Defaults};
pub(crate) use convert::Rules;
pub(crate) use keys::Keys;
pub(crate) use marks::Marks;
pub(crate) use number::Decimal;
pub use number::Number;
pub(crate) use operators::{BinaryOperator, UnaryOperator};
#[cfg(feature = "edit")]
pub(crate) use quote::write_text;
pub(crate) use quote::{is_printable, write_quoted, write_string};
pub use types::{Members, Type};
pub(crate) use unknown::{Needs, Refinement, Unknown};

/// A value of Terraform's type system. Cheap to clone.
///
/// Any part may be null, unknown or sensitive. The accessors answer `None` for such a part, and
/// `Display` and `Debug` never show a sensitive one; [`Value::unmarked`] is the way to read it.
///
/// ```
/// use hcl_eval::Value;
///
/// let login = Value::object([("user", Value::from("admin")), ("password", Value::from("x").sensitive())]);
/// assert_eq!(login.get("user").and_then(Value::as_str), Some("admin"));
/// assert_eq!(login.get("password").and_then(Value::as_str), None);
/// ```
#[derive(Clone)]
pub struct Value(pub(crate) Repr);

#[derive(Clone)]
pub(crate) enum Repr {
    Null(Type),
    Bool(bool),
    Number(Number),
    /// Always in Unicode's composed form.
    String(SmolStr),
    Collection(Arc<Collection>),
    Unknown(Arc<Unknown>),
    /// Never directly around another `Marked`, and never inside a set.
    Marked(Marks, Arc<Value>),
}

impl Value {
    /// The `null` literal, which has no particular type.
    pub const NULL: Self = Self(Repr::Null(Type::Dynamic));

    /// A null of the given type.
    pub fn null(ty: Type) -> Self {
        Self(Repr::Null(ty))
    }

    /// A string that is known to be in composed form, as anything ASCII is.
    pub(crate) fn composed(text: impl Into<SmolStr>) -> Self {
        Self(Repr::String(text.into()))
    }

    /// The type.
    pub fn ty(&self) -> Type {
        match &self.0 {
            Repr::Null(ty) => ty.clone(),
            Repr::Bool(_) => Type::Bool,
            Repr::Number(_) => Type::Number,
            Repr::String(_) => Type::String,
            Repr::Collection(collection) => collection.ty().clone(),
            Repr::Unknown(unknown) => unknown.ty.clone(),
            Repr::Marked(_, inner) => inner.ty(),
        }
    }

    /// Its sort of collection, even if it is null or unknown. Cheaper than asking for its type.
    #[inline]
    pub(crate) fn kind(&self) -> Option<Kind> {
        match &self.bare().0 {
            Repr::Collection(collection) => Some(collection.kind),
            Repr::Null(ty) => ty.kind(),
            Repr::Unknown(unknown) => unknown.ty.kind(),
            _ => None,
        }
    }

    /// Whether it is a null or an unknown that could be of any type.
    pub(crate) fn is_dynamic(&self) -> bool {
        match &self.bare().0 {
            Repr::Null(ty) => matches!(ty, Type::Dynamic),
            Repr::Unknown(unknown) => matches!(unknown.ty, Type::Dynamic),
            _ => false,
        }
    }

    /// Whether it is known to be null.
    pub fn is_null(&self) -> bool {
        matches!(self.bare().0, Repr::Null(_))
    }

    /// Whether every part of it is known.
    pub fn is_known(&self) -> bool {
        match &self.bare().0 {
            Repr::Unknown(_) => false,
            Repr::Collection(collection) => !collection.summary.has_unknown,
            _ => true,
        }
    }

    pub(crate) fn has_infinity(&self) -> bool {
        let value = self.bare();
        value.as_number().is_some_and(Number::is_infinite)
            || value
                .as_collection()
                .is_some_and(|parts| parts.values().iter().any(Self::has_infinity))
    }

    /// The bool, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Repr::Bool(value) = self.0 { Some(value) } else { None }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<&Number> {
        if let Repr::Number(number) = &self.0 { Some(number) } else { None }
    }

    /// The number, if it is a whole one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.as_i64()
    }

    /// The text, if it is a string.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Repr::String(text) = &self.0 { Some(text) } else { None }
    }

    #[inline]
    pub(crate) fn as_collection(&self) -> Option<&Collection> {
        if let Repr::Collection(collection) = &self.0 { Some(collection) } else { None }
    }

    /// The elements, if it is a list, set or tuple.
    pub fn as_slice(&self) -> Option<&[Value]> {
        self.as_collection()
            .filter(|collection| !collection.kind.has_keys())
            .map(Collection::values)
    }

    /// The keys and values in key order, if it is a map or object.
    pub fn entries(&self) -> Option<impl ExactSizeIterator<Item = (&str, &Value)>> {
        let collection = self.as_collection().filter(|collection| collection.kind.has_keys())?;
        Some(collection.entries().map(|(key, value)| (key.as_str(), value)))
    }

    /// The value under `key`, if it is a map or object that has one.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_collection()?.get(key)
    }

    /// What to call it in a message, such as "a string". Reveals nothing but its sort.
    pub(crate) fn noun(&self) -> &'static str {
        match &self.bare().0 {
            Repr::Null(_) => "null",
            Repr::Collection(collection) => collection.kind.noun(),
            _ => self.ty().noun(),
        }
    }
}

/// `text` in Unicode's composed form, which all strings and keys are kept in.
pub(crate) fn compose(text: &str) -> SmolStr {
    if text.is_ascii() || is_nfc(text) { SmolStr::new(text) } else { text.nfc().collect() }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::composed(compose(text))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::from(text.as_str())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self(Repr::Bool(value))
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self(Repr::Number(number))
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Number::from(number).into()
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        i64::from(number).into()
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::tuple(items.into_iter().map(Into::into))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::NULL, Into::into)
    }
}
