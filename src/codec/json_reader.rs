//! JSON text straight into values, with no tree in between.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::{Error, Limit, Limits, Result, with_stack};
use crate::value::{Number, Value, compose};

/// Arrays become tuples and objects stay objects.
pub(crate) fn read_json(text: &str, limits: &Limits) -> Result<Value> {
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.disable_recursion_limit();
    let refusal = Cell::new(None);
    let read = Reader { text, limits, depth: 0, refusal: &refusal }.deserialize(&mut parser);
    read.and_then(|value| parser.end().map(|()| value)).map_err(|error| {
        refusal.take().unwrap_or_else(|| Error::new(format!("invalid JSON: {error}")))
    })
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    limits: &'a Limits,
    depth: u64,
    /// Carries our own error past serde's, which holds only text.
    refusal: &'a Cell<Option<Error>>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl Reader<'_> {
    fn pass<T, E: de::Error>(self, result: Result<T>) -> Result<T, E> {
        result.map_err(|error| {
            self.refusal.set(Some(error));
            E::custom("refused")
        })
    }

    fn nested<E: de::Error>(self) -> Result<Self, E> {
        self.pass(self.limits.check(Limit::Nesting, self.depth + 1))?;
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// serde_json hands over a long number as a map whose one key is not in the text.
    fn announces_number(self, key: &Key<'_>) -> bool {
        matches!(key.0, Cow::Borrowed(key) if !self.text.as_bytes().as_ptr_range().contains(&key.as_ptr()))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if self.depth % 64 == 63 {
            with_stack(|| deserializer.deserialize_any(self))
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::NULL)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Number::from(number).into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let inner = self.nested()?;
        let mut values = Vec::new();
        while let Some(value) = items.next_element_seed(inner)? {
            values.push(value);
        }
        Ok(Value::structure(None, values))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<Key<'de>>()? {
            if self.announces_number(&key) {
                return self.pass(Number::parse(&map.next_value::<String>()?).map(Value::from));
            }
            entries.push((compose(&key.0), map.next_value_seed(self.nested()?)?));
        }
        Ok(Value::object_of(entries))
    }
}
