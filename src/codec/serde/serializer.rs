//! Any `Serialize` type into a value.

use serde::ser::{self, Serialize};
use smol_str::SmolStr;

use super::Failure;
use crate::codec::read_json;
use crate::diagnostic::{Limit, Limits, with_stack};
use crate::value::{Number, PathStep, Value, compose};

type Built<T = Value> = Result<T, Failure>;

/// serde_json passes a long number, or raw text, as a struct of this name with one string in it.
const JSON_TEXT: [&str; 2] = ["$serde_json::private::Number", "$serde_json::private::RawValue"];

#[derive(Clone, Copy, Default)]
pub(super) struct Builder {
    /// Collections around the value being built.
    depth: u64,
    /// Options and newtypes since the last collection. They recurse, but add no level.
    wrappers: u64,
}

impl Builder {
    fn build<T: Serialize + ?Sized>(self, data: &T) -> Built {
        Limits::default().check(Limit::Nesting, self.depth.max(self.wrappers))?;
        with_stack(|| data.serialize(self))
    }

    fn open(self, name: Name) -> Built<Members> {
        let levels = if let Name::Variant(_) = name { 2 } else { 1 };
        let inner = Self { depth: self.depth + levels, wrappers: 0 };
        Ok(Members { inner, name, keys: Vec::new(), values: Vec::new() })
    }
}

fn tagged(variant: &str, content: Value) -> Value {
    Value::object([(variant, content)])
}

macro_rules! exact {
    ($($method:ident($rust:ty) as $wider:ty;)*) => {$(
        fn $method(self, value: $rust) -> Built {
            Ok(<$wider>::from(value).into())
        }
    )*};
}

macro_rules! as_printed {
    ($($method:ident($rust:ty);)*) => {$(
        fn $method(self, number: $rust) -> Built {
            let parsed = Number::parse(&number.to_string());
            parsed.map(Value::from).map_err(|_| Failure::new("NaN is not a number"))
        }
    )*};
}

impl ser::Serializer for Builder {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = Members;
    type SerializeTuple = Members;
    type SerializeTupleStruct = Members;
    type SerializeTupleVariant = Members;
    type SerializeMap = Members;
    type SerializeStruct = Members;
    type SerializeStructVariant = Members;

    exact! {
        serialize_bool(bool) as bool;
        serialize_i8(i8) as i64;
        serialize_i16(i16) as i64;
        serialize_i32(i32) as i64;
        serialize_i64(i64) as i64;
        serialize_i128(i128) as Number;
        serialize_u8(u8) as i64;
        serialize_u16(u16) as i64;
        serialize_u32(u32) as i64;
        serialize_u64(u64) as Number;
        serialize_char(char) as String;
        serialize_str(&str) as Value;
    }

    as_printed! {
        serialize_u128(u128);
        serialize_f32(f32);
        serialize_f64(f64);
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Built {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Built {
        Ok(Value::NULL)
    }

    fn serialize_unit(self) -> Built {
        Ok(Value::NULL)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Built {
        Ok(Value::NULL)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Built {
        Ok(variant.into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, data: &T) -> Built {
        Self { wrappers: self.wrappers + 1, ..self }.build(data)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, data: &T) -> Built {
        self.serialize_some(data)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        data: &T,
    ) -> Built {
        self.collect_map([(variant, data)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Built<Members> {
        self.open(Name::None)
    }

    fn serialize_tuple(self, _: usize) -> Built<Members> {
        self.open(Name::None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Built<Members> {
        self.open(Name::None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Built<Members> {
        self.open(Name::Variant(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Built<Members> {
        self.open(Name::None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Built<Members> {
        self.open(if JSON_TEXT.contains(&name) { Name::JsonText } else { Name::None })
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Built<Members> {
        self.open(Name::Variant(variant))
    }
}

/// A tuple or object being built.
pub(super) struct Members {
    inner: Builder,
    name: Name,
    keys: Vec<SmolStr>,
    values: Vec<Value>,
}

enum Name {
    None,
    Variant(&'static str),
    JsonText,
}

impl Members {
    fn push<T: Serialize + ?Sized>(&mut self, data: &T) -> Built<()> {
        let index = self.values.len();
        let value = self.inner.build(data).map_err(|failure| {
            let key = self.keys.get(index).map(|key| PathStep::Key(key.to_string()));
            let failure = failure.under(key.unwrap_or(PathStep::Index(index)));
            match self.name {
                Name::Variant(variant) => failure.under(PathStep::Key(variant.into())),
                _ => failure,
            }
        })?;
        self.values.push(value);
        Ok(())
    }

    fn finish(self, has_keys: bool) -> Built {
        let value = match (&self.name, self.values.first().and_then(Value::as_str)) {
            (Name::JsonText, Some(text)) => read_json(text, &Limits::default())?,
            _ if has_keys => Value::object_of(self.keys.into_iter().zip(self.values).collect()),
            _ => Value::structure(None, self.values),
        };
        Ok(if let Name::Variant(variant) = self.name { tagged(variant, value) } else { value })
    }
}

macro_rules! members {
    ($($kind:ident::$method:ident($($key:ident)?), has_keys: $has_keys:literal;)*) => {$(
        impl ser::$kind for Members {
            type Ok = Value;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? data: &T) -> Built<()> {
                $(self.keys.push(compose($key));)?
                self.push(data)
            }

            fn end(self) -> Built {
                self.finish($has_keys)
            }
        }
    )*};
}

members! {
    SerializeSeq::serialize_element(), has_keys: false;
    SerializeTuple::serialize_element(), has_keys: false;
    SerializeTupleStruct::serialize_field(), has_keys: false;
    SerializeTupleVariant::serialize_field(), has_keys: false;
    SerializeStruct::serialize_field(key), has_keys: true;
    SerializeStructVariant::serialize_field(key), has_keys: true;
}

impl ser::SerializeMap for Members {
    type Ok = Value;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Built<()> {
        let key = self.inner.build(key)?;
        let refusal = |_| Failure::new(format_args!("{} cannot be a key", key.noun()));
        self.keys.push(key.to_text().map_err(refusal)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, data: &T) -> Built<()> {
        self.push(data)
    }

    fn end(self) -> Built {
        self.finish(true)
    }
}
