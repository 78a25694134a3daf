//! Values to and from any type that serde knows.

mod deserializer;
mod serializer;

use std::fmt;

use serde::{Deserialize, Serialize, de, ser};

use crate::diagnostic::{Class, Error, Result, with_stack};
use crate::value::{Number, Path, PathStep, Repr, Value};

impl Value {
    /// Builds a value from any `Serialize` type, in the shape that JSON would give it.
    ///
    /// Sequences become tuples, and structs and maps become objects. A float becomes the number
    /// that it prints as, so `0.1` equals the literal `0.1`. An error names the path to its cause.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct Server { port: u16 }
    ///
    /// let server = hcl_eval::Value::from_serde(&Server { port: 80 })?;
    /// assert_eq!(server.to_json_text(), r#"{"port":80}"#);
    /// # Ok::<(), hcl_eval::Error>(())
    /// ```
    pub fn from_serde<T: Serialize + ?Sized>(data: &T) -> Result<Self> {
        data.serialize(serializer::Builder::default()).map_err(Failure::into_error)
    }

    /// Reads the value as any `Deserialize` type. An error names the path to its cause.
    ///
    /// Fails on an unknown, sensitive or ephemeral part that `T` reads, even into an `Option`.
    /// See [`Value::unmarked`]. Strings are not read as numbers or bools; see [`Value::convert`].
    ///
    /// ```
    /// let ports = hcl_eval::eval("[80, 443, 70000]")?;
    /// assert_eq!(ports.to_serde::<Vec<u32>>()?, [80, 443, 70000]);
    /// assert!(ports.to_serde::<Vec<u16>>().unwrap_err().to_string().starts_with("at [2]: "));
    /// # Ok::<(), hcl_eval::Error>(())
    /// ```
    pub fn to_serde<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        T::deserialize(deserializer::Reader(self)).map_err(Failure::into_error)
    }
}

/// Fails on an unknown, sensitive or ephemeral part.
///
/// A number that no 64-bit type holds is written as a `serde_json::Number`, with every digit.
impl Serialize for Value {
    fn serialize<S: ser::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Repr::Null(_) => serializer.serialize_none(),
            Repr::Bool(value) => serializer.serialize_bool(*value),
            Repr::String(text) => serializer.serialize_str(text),
            Repr::Number(number) => match Machine::of(number).map_err(ser::Error::custom)? {
                Machine::Signed(number) => serializer.serialize_i64(number),
                Machine::Unsigned(number) => serializer.serialize_u64(number),
                Machine::Float(number) => serializer.serialize_f64(number),
                Machine::Digits(number) => number.serialize(serializer),
            },
            Repr::Collection(collection) => with_stack(|| match self.entries() {
                Some(entries) => serializer.collect_map(entries),
                None => serializer.collect_seq(collection.values()),
            }),
            Repr::Unknown(_) | Repr::Marked(..) => Err(ser::Error::custom(unreadable(self))),
        }
    }
}

/// Reads what JSON can hold, as [`Value::from_json`] does.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// A number in the first of serde's forms that loses none of its digits.
enum Machine {
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Digits(serde_json::Number),
}

impl Machine {
    fn of(number: &Number) -> Result<Self, Failure> {
        if let Some(whole) = number.as_i64() {
            return Ok(Self::Signed(whole));
        }
        let (text, float) = (number.to_string(), number.to_f64());
        Ok(match text.parse() {
            Ok(whole) => Self::Unsigned(whole),
            _ if number.is_infinite() || !number.is_integer() && float.to_string() == text => {
                Self::Float(float)
            }
            _ => Self::Digits(text.parse().map_err(|_| Failure::new("too long a number"))?),
        })
    }
}

/// Why an unknown or marked value cannot be read.
fn unreadable(value: &Value) -> String {
    match value.0 {
        Repr::Marked(..) => "a sensitive or ephemeral value must be unmarked first".into(),
        _ => format!("this value is unknown: it waits for {}", value.needs().join(", ")),
    }
}

/// An error that gathers its path, innermost step first, on its way out.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
struct Failure {
    error: Error,
    steps: Vec<PathStep>,
}

impl Failure {
    fn new(message: impl fmt::Display) -> Self {
        Error::new(message.to_string()).into()
    }

    fn under(mut self, step: PathStep) -> Self {
        self.steps.push(step);
        self
    }

    fn into_error(mut self) -> Error {
        if self.steps.is_empty() || self.error.class() == Class::Limit {
            return self.error;
        }
        self.steps.reverse();
        Error::new(format!("at {}: {}", Path(self.steps), self.error))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, steps: Vec::new() }
    }
}

impl ser::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}
