//! The values of the interpolation language, and the conversions it makes between them.

use std::borrow::Cow;

use smol_str::{SmolStr, ToSmolStr};

use super::{Needs, Number, Refinement, Repr, Type, Value};
use crate::diagnostic::{Error, ErrorKind, Result};

/// A value inside an interpolation. What leaves one is a string, a list or a map.
#[derive(Clone)]
pub(crate) enum Datum {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(SmolStr),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
    /// Its elements are read with [`Datum::stored`].
    List(Value),
    Map(Value),
    /// An unknown, or a host function's marked result on its way to being unmarked.
    Unknown(Value),
}

/// The type of a [`Datum`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Bool,
    Int,
    Float,
    Text,
    List,
    Map,
}

impl Sort {
    /// The sort of a stored value, in which every scalar is a string.
    pub fn of(value: &Value) -> Self {
        match value.as_collection() {
            Some(collection) if collection.kind.has_keys() => Self::Map,
            Some(_) => Self::List,
            None => Self::Text,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Bool => "a bool",
            Self::Int => "an integer",
            Self::Float => "a float",
            Self::Text => "a string",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }

    pub fn mismatch(self, found: Self) -> Error {
        unreadable(self, found.noun())
    }
}

fn unreadable(expected: Sort, found: &'static str) -> Error {
    ErrorKind::mismatch(expected.noun(), found).into()
}

impl Datum {
    /// A variable, local or element. A stored bool reads as `"1"` or `"0"`, and a number as text.
    pub fn stored(value: &Value) -> Self {
        match Sort::of(value) {
            Sort::List => Self::List(value.clone()),
            Sort::Map => Self::Map(value.clone()),
            _ if value.is_unknown() => Self::Unknown(value.clone()),
            _ => Self::Text(stored_text(value)),
        }
    }

    /// A literal, or the result of a typed function. Bools and numbers stay what they are.
    pub fn from_typed(value: Value) -> Self {
        match value.0 {
            Repr::String(text) => Self::Text(text),
            Repr::Bool(bool) => Self::Bool(bool),
            Repr::Number(number) => {
                number.as_i64().map_or_else(|| Self::Float(number.to_f64()), Self::Int)
            }
            Repr::Marked(..) => Self::Unknown(value),
            _ => Self::stored(&value),
        }
    }

    /// The value to give a typed function or to show.
    pub fn to_typed(&self) -> Value {
        match *self {
            Self::Bool(bool) => bool.into(),
            Self::Int(int) => int.into(),
            Self::Float(float) => Number::from_f64(float).map_or_else(|| "NaN".into(), Value::from),
            _ => self.clone().into_value().spelled_out(),
        }
    }

    /// An unknown that waits for every unknown part of these, if they have one.
    pub fn waiting_for<'a>(data: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut unknowns =
            data.into_iter().filter_map(Self::value).filter(|value| !value.is_known()).peekable();
        unknowns.peek()?;
        Some(Self::Unknown(Value::waiting_on_all(unknowns)))
    }

    /// Says what an unknown will be when it leaves its interpolation.
    pub fn of_type(self, ty: Type) -> Self {
        Self::Unknown(Value::pending(ty, Refinement::default(), Needs::of(self.value())))
    }

    fn value(&self) -> Option<&Value> {
        match self {
            Self::List(value) | Self::Map(value) | Self::Unknown(value) => Some(value),
            _ => None,
        }
    }

    pub fn weight(&self) -> u64 {
        self.value().map_or(self.bytes().len() as u64, Value::weight)
    }

    /// The elements of a list or the values of a map; none for anything else.
    pub fn elements(&self) -> &[Value] {
        self.value().and_then(Value::as_collection).map_or(&[], |collection| collection.values())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&SmolStr, &Value)> {
        self.value().and_then(Value::as_collection).into_iter().flat_map(|map| map.entries())
    }

    /// The integer that it has been converted to.
    pub fn int(&self) -> i64 {
        if let Self::Int(int) = *self { int } else { 0 }
    }

    /// The float that it has been converted to.
    pub fn float(&self) -> f64 {
        if let Self::Float(float) = *self { float } else { f64::NAN }
    }

    pub fn map(entries: impl IntoIterator<Item = (SmolStr, Value)>) -> Self {
        Self::Map(Value::object_of(Vec::from_iter(entries)))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::from)
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(Value::tuple(items))
    }

    pub fn sort(&self) -> Sort {
        match self {
            Self::Bool(_) => Sort::Bool,
            Self::Int(_) => Sort::Int,
            Self::Float(_) => Sort::Float,
            Self::Text(_) | Self::Bytes(_) | Self::Unknown(_) => Sort::Text,
            Self::List(_) => Sort::List,
            Self::Map(_) => Sort::Map,
        }
    }

    /// The bytes of a string; none for anything else.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
            _ => &[],
        }
    }

    /// The text of a string, with U+FFFD for each byte that is not UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        if let Self::Text(text) = self {
            return Cow::Borrowed(text);
        }
        let chunks = self.bytes().utf8_chunks();
        chunks
            .map(|chunk| chunk.valid().to_owned() + &"\u{fffd}".repeat(chunk.invalid().len()))
            .collect()
    }

    /// The implicit conversion. There is none between a bool and a number.
    pub fn convert(&mut self, sort: Sort) -> Result<()> {
        let not_one = || unreadable(sort, "a string that does not spell one");
        *self = match (&*self, sort) {
            (datum, _) if datum.sort() == sort => return Ok(()),
            (&Self::Int(int), Sort::Float) => Self::Float(int as f64),
            (&Self::Float(float), Sort::Int) => Self::Int(truncate(float)),
            (Self::Int(int), Sort::Text) => Self::Text(int.to_smolstr()),
            (&Self::Float(float), Sort::Text) => float_text(float).into(),
            (Self::Bool(bool), Sort::Text) => Self::Text(bool.to_smolstr()),
            (Self::Text(text), Sort::Int) => Self::Int(parse_integer(text).ok_or_else(not_one)?),
            (Self::Text(text), Sort::Float) => Self::Float(parse_float(text).ok_or_else(not_one)?),
            (Self::Text(text), Sort::Bool) => Self::Bool(parse_bool(text).ok_or_else(not_one)?),
            (datum, _) => return Err(sort.mismatch(datum.sort())),
        };
        Ok(())
    }

    /// The value to store, in which a bool is `"1"` or `"0"` and a float has no exponent.
    pub fn into_value(self) -> Value {
        match self {
            Self::Bool(bool) => Value::composed(stored_text(&bool.into())),
            Self::Int(int) => Value::composed(int.to_smolstr()),
            Self::Float(float) if float.is_finite() => Value::composed(float.to_smolstr()),
            Self::Float(float) => Value::composed(float_text(float)),
            Self::Text(text) => Value::composed(text),
            Self::Bytes(_) => Value::composed(self.text()),
            Self::List(value) | Self::Map(value) | Self::Unknown(value) => value,
        }
    }
}

impl From<String> for Datum {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

/// The string that a stored scalar reads as.
pub(crate) fn stored_text(value: &Value) -> SmolStr {
    match &value.0 {
        Repr::String(text) => text.clone(),
        Repr::Bool(bool) => SmolStr::new_static(if *bool { "1" } else { "0" }),
        Repr::Number(number) => number.to_smolstr(),
        _ => SmolStr::default(),
    }
}

impl Value {
    /// An unknown of no particular type that waits for all that these wait for.
    pub(crate) fn waiting_on_all<'a>(values: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::pending(Type::Dynamic, Refinement::default(), Needs::of(values))
    }

    /// This value as an interpolation gives it back, with every known scalar a string.
    pub(crate) fn spelled_out(&self) -> Self {
        self.respelled().unwrap_or_else(|| self.clone())
    }

    fn respelled(&self) -> Option<Self> {
        match &self.0 {
            Repr::String(_) | Repr::Unknown(_) => None,
            Repr::Marked(marks, inner) => Some(inner.respelled()?.with_marks(*marks)),
            Repr::Collection(collection) => {
                let parts = collection.values();
                let (first, changed) = parts
                    .iter()
                    .enumerate()
                    .find_map(|(at, part)| Some((at, part.respelled()?)))?;
                let rest = parts[first + 1..].iter().map(Self::spelled_out);
                let parts = parts[..first].iter().cloned().chain([changed]).chain(rest).collect();
                Some(Self::structure(collection.keys().cloned(), parts))
            }
            _ => Some(Self::composed(stored_text(self))),
        }
    }
}

/// Drops the fraction. What does not fit becomes the least integer, as on x86-64.
pub(crate) fn truncate(float: f64) -> i64 {
    if float < -(i64::MIN as f64) { float as i64 } else { i64::MIN }
}

/// Reads a signed integer that is hexadecimal after `0x`, octal after `0` and otherwise decimal.
pub(crate) fn parse_integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', ..] => (unsigned, 8),
        _ => (unsigned, 10),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    if text.starts_with('-') {
        0i64.checked_sub_unsigned(magnitude)
    } else {
        magnitude.try_into().ok()
    }
}

/// Infinity must be spelled out, not reached by overflow, and `nan` takes no sign.
pub(crate) fn parse_float(text: &str) -> Option<f64> {
    text.parse().ok().filter(|float: &f64| match float.is_nan() {
        true => text.len() == "nan".len(),
        false => float.is_finite() || text.ends_with(char::is_alphabetic),
    })
}

pub(crate) fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Some(true),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Some(false),
        _ => None,
    }
}

/// The shortest digits that read back, with an exponent from a million up and below 0.0001.
pub(crate) fn float_text(float: f64) -> String {
    if float.is_infinite() {
        return if float > 0.0 { "+Inf" } else { "-Inf" }.into();
    }
    let plain = float.is_nan() || float == 0.0 || (1e-4..1e6).contains(&float.abs());
    if plain { float.to_string() } else { with_signed_exponent(&format!("{float:e}")) }
}

/// Rewrites `1e6` as `1e+06`.
pub(crate) fn with_signed_exponent(scientific: &str) -> String {
    let (digits, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
}
