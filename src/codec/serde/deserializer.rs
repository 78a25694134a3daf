//! A value into any `Deserialize` type.

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde::forward_to_deserialize_any;

use super::{Failure, Machine, unreadable};
use crate::diagnostic::with_stack;
use crate::value::{Collection, PathStep, Repr, Value};

type Read<T> = Result<T, Failure>;

pub(super) struct Reader<'de>(pub &'de Value);

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            let Some(number) = self.0.as_number().filter(|number| number.as_i64().is_none()) else {
                return self.deserialize_any(visitor);
            };
            let text = number.to_string();
            match (text.parse(), text.parse(), text.parse()) {
                (Ok(whole), ..) => visitor.visit_u64(whole),
                (_, Ok(whole), _) => visitor.visit_i128(whole),
                (.., Ok(whole)) => visitor.visit_u128(whole),
                _ => visitor.visit_f64(number.to_f64()),
            }
        }
    )*};
}

macro_rules! floats {
    ($($method:ident as $float:ty;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            match self.0.as_number() {
                Some(number) if (number.to_f64() as $float).is_infinite() && !number.is_infinite() => {
                    Err(Failure::new(concat!("this number is too large for an ", stringify!($float))))
                }
                Some(number) => visitor.visit_f64(number.to_f64()),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match &self.0.0 {
            Repr::Null(_) => visitor.visit_unit(),
            Repr::Bool(value) => visitor.visit_bool(*value),
            Repr::String(text) => visitor.visit_borrowed_str(text),
            Repr::Number(number) => match Machine::of(number)? {
                Machine::Signed(number) => visitor.visit_i64(number),
                Machine::Unsigned(number) => visitor.visit_u64(number),
                Machine::Float(number) => visitor.visit_f64(number),
                Machine::Digits(number) => number.deserialize_any(visitor).map_err(Failure::new),
            },
            Repr::Collection(collection) => with_stack(|| visit_members(collection, visitor)),
            Repr::Unknown(_) | Repr::Marked(..) => Err(Failure::new(unreadable(self.0))),
        }
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    floats! {
        deserialize_f32 as f32;
        deserialize_f64 as f64;
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.0.0 {
            Repr::Null(_) => visitor.visit_none(),
            Repr::Unknown(_) | Repr::Marked(..) => self.deserialize_any(visitor),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        match &self.0.0 {
            Repr::String(variant) => visitor.visit_enum(BorrowedStrDeserializer::new(variant)),
            Repr::Collection(collection) if collection.names().len() == 1 => with_stack(|| {
                visitor.visit_enum(MapAccessDeserializer::new(Members { collection, next: 0 }))
            }),
            _ => self.deserialize_any(visitor),
        }
    }

    /// What is not read cannot leak or mislead, so it may be unknown or marked.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier
    }
}

fn visit_members<'de, V: Visitor<'de>>(collection: &'de Collection, visitor: V) -> Read<V::Value> {
    let mut members = Members { collection, next: 0 };
    let read = if collection.kind.has_keys() {
        visitor.visit_map(&mut members)?
    } else {
        visitor.visit_seq(&mut members)?
    };
    match collection.values().len() {
        length if length == members.next => Ok(read),
        length => Err(Failure::invalid_length(length, &format!("{}", members.next).as_str())),
    }
}

struct Members<'de> {
    collection: &'de Collection,
    next: usize,
}

impl<'de> de::SeqAccess<'de> for Members<'de> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let index = self.next;
        let Some(value) = self.collection.values().get(index) else { return Ok(None) };
        self.next += 1;
        seed.deserialize(Reader(value)).map(Some).map_err(|failure| {
            let key = self.collection.names().get(index).map(|key| PathStep::Key(key.to_string()));
            failure.under(key.unwrap_or(PathStep::Index(index)))
        })
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.collection.values().len() - self.next)
    }
}

impl<'de> de::MapAccess<'de> for Members<'de> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.collection.names().get(self.next).map(|key| seed.deserialize(Key(key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        de::SeqAccess::next_element_seed(self, seed)?
            .ok_or_else(|| Failure::new("a value was asked for after the last key"))
    }
}

/// Keys are strings, so one that is wanted as a number or bool is parsed.
struct Key<'de>(&'de str);

macro_rules! parsed {
    ($($method:ident => $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            match self.0.parse() {
                Ok(key) => visitor.$visit(key),
                Err(_) => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_borrowed_str(self.0)
    }

    parsed! {
        deserialize_bool => visit_bool
        deserialize_i8 => visit_i64 deserialize_i16 => visit_i64 deserialize_i32 => visit_i64
        deserialize_u8 => visit_u64 deserialize_u16 => visit_u64 deserialize_u32 => visit_u64
        deserialize_i64 => visit_i64 deserialize_i128 => visit_i128 deserialize_f32 => visit_f32
        deserialize_u64 => visit_u64 deserialize_u128 => visit_u128 deserialize_f64 => visit_f64
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
