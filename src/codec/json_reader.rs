//! JSON text straight into values, with no tree in between.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use smol_str::SmolStr;

use crate::diagnostic::{Error, Limit, Limits, Result, with_stack};
use crate::dialect::FunctionProfile;
use crate::value::{Number, Value, compose};

/// Arrays become tuples and objects stay objects. The last value for a key wins.
pub(crate) fn read_json(text: &str, limits: &Limits) -> Result<Value> {
    read(text, None, limits)
}

/// Reads as `jsondecode` does: half a surrogate pair is U+FFFD, the values of a repeated key must
/// agree in type, and all that follows a surplus closing bracket is ignored.
pub(crate) fn decode_json(text: &str, profile: &FunctionProfile, limits: &Limits) -> Result<Value> {
    read(text, Some(profile), limits).or_else(|error| match without_lone_surrogates(text) {
        Cow::Owned(mended) => read(&mended, Some(profile), limits),
        Cow::Borrowed(_) => Err(error),
    })
}

fn read(text: &str, profile: Option<&FunctionProfile>, limits: &Limits) -> Result<Value> {
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.disable_recursion_limit();
    let refusal = Cell::new(None);
    let is_surplus_bracket = |error: &serde_json::Error| {
        let line = text.split('\n').nth(error.line() - 1).unwrap_or_default();
        matches!(line.as_bytes().get(error.column() - 1), Some(b']' | b'}'))
    };
    let read = Reader { text, limits, profile, depth: 0, weight: &Cell::new(0), refusal: &refusal }
        .deserialize(&mut parser);
    read.and_then(|value| match parser.end() {
        Err(error) if profile.is_none() || !is_surplus_bracket(&error) => Err(error),
        _ => Ok(value),
    })
    .map_err(|error| refusal.take().unwrap_or_else(|| Error::new(format!("invalid JSON: {error}"))))
}

fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut next) = (Cow::Borrowed(text), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        match (unit(at), unit(at + 6)) {
            _ if at < next => {}
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next = at + 12,
            (Some(0xd800..0xe000), _) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => next = at + 2,
        }
    }
    mended
}

/// Sorts entries, and refuses a repeated key whose values differ in type.
fn check_repeats(entries: &mut [(SmolStr, Value)], profile: &FunctionProfile) -> Result<()> {
    entries.sort_by(|(a, _), (b, _)| a.cmp(b));
    for repeats in entries.chunk_by(|(a, _), (b, _)| a == b) {
        if let [earlier @ .., (key, last)] = repeats
            && !earlier.iter().all(|(_, value)| {
                value.ty() == last.ty()
                    || (profile.json_repeats_convert && value.convert(&last.ty()).is_ok())
            })
        {
            return Err(Error::new(format!("the key {key:?} is repeated with another type")));
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    limits: &'a Limits,
    /// Given when reading for `jsondecode`.
    profile: Option<&'a FunctionProfile>,
    depth: u64,
    /// Of all that has been read so far.
    weight: &'a Cell<u64>,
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
        let before = self.weight.get();
        let value = if self.depth % 64 == 63 {
            with_stack(|| deserializer.deserialize_any(self))
        } else {
            deserializer.deserialize_any(self)
        }?;
        self.weight.set(before.saturating_add(value.weight()));
        self.pass(self.limits.check(Limit::ValueSize, self.weight.get())).map(|()| value)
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
        if let Some(profile) = self.profile {
            self.pass(check_repeats(&mut entries, profile))?;
        }
        Ok(Value::object_of(entries))
    }
}
