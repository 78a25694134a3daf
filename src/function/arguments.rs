//! The Rust types that a function's parameters can have.

use std::ops::Deref;

use super::Call;
use super::signature::{Parameter, Signature};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::value::{Number, Type, Value};

/// Takes null, which is otherwise an error.
pub(crate) const NULL: u8 = 1;
/// Takes an unknown, which otherwise makes the result unknown.
pub(crate) const UNKNOWN: u8 = 2;
/// Takes a null or unknown of no particular type, which otherwise makes the result one.
pub(crate) const DYNAMIC: u8 = 4;
/// Takes marks, which are otherwise moved to the result.
pub(crate) const MARKS: u8 = 8;
/// Takes a collection with unknown parts, which otherwise makes the result unknown.
pub(super) const UNKNOWN_PARTS: u8 = 16;

/// Hands a call's converted arguments to its parameters.
pub struct Cursor<'a> {
    pub(super) call: &'a Call<'a>,
    pub(super) values: &'a [Value],
    pub(super) next: usize,
}

/// A type that a host function's parameter can have.
///
/// | Rust | Takes |
/// |---|---|
/// | `&str`, `String` | a string |
/// | `bool` | a bool |
/// | `i64`, `f64`, `&Number` | a number |
/// | `&Value`, `Value` | anything |
/// | `Vec<T>` | a list |
/// | [`Nullable<T>`] | null too |
/// | `Option<T>` | a last argument that may be left out |
/// | [`Rest<T>`] | any number of last arguments |
///
/// Arguments are converted first. The function is not called with anything unknown, and the
/// result of a call with a sensitive argument is sensitive.
pub trait Argument {
    #[doc(hidden)]
    type Item<'a>;

    #[doc(hidden)]
    fn describe(signature: Signature) -> Signature;

    #[doc(hidden)]
    fn take<'a>(cursor: &mut Cursor<'a>) -> Result<Self::Item<'a>>;
}

/// A parameter that stands for exactly one value.
pub trait Single {
    type Item<'a>;

    fn parameter() -> Parameter;

    fn read(value: &Value) -> Result<Self::Item<'_>>;
}

impl<T: Single> Argument for T {
    type Item<'a> = <T as Single>::Item<'a>;

    fn describe(mut signature: Signature) -> Signature {
        signature.parameters.push(T::parameter());
        signature.required = signature.parameters.len();
        signature
    }

    #[inline]
    fn take<'a>(cursor: &mut Cursor<'a>) -> Result<Self::Item<'a>> {
        let index = cursor.next;
        cursor.next += 1;
        let value = cursor.values.get(index).ok_or_else(|| Error::new("an argument is missing"))?;
        T::read(value).map_err(|error| error.in_argument(index))
    }
}

macro_rules! single {
    ($($rust:ty => $item:ty, $ty:expr, $noun:literal, $read:expr;)*) => {$(
        impl Single for $rust {
            type Item<'a> = $item;

            fn parameter() -> Parameter {
                Parameter { ty: $ty, accepts: 0 }
            }

            #[inline]
            fn read<'a>(value: &'a Value) -> Result<$item> {
                let read: fn(&'a Value) -> Option<$item> = $read;
                read(value).ok_or_else(|| {
                    let found = if value.as_number().is_some() { "a fraction or too large a number" } else { value.noun() };
                    ErrorKind::mismatch($noun, found).into()
                })
            }
        }
    )*};
}

single! {
    &str => &'a str, Type::String, "a string", Value::as_str;
    String => String, Type::String, "a string", |value| value.as_str().map(String::from);
    bool => bool, Type::Bool, "a bool", Value::as_bool;
    i64 => i64, Type::Number, "a whole number", Value::as_i64;
    f64 => f64, Type::Number, "a number", |value| value.as_number().map(Number::to_f64);
    &Number => &'a Number, Type::Number, "a number", Value::as_number;
    &Value => &'a Value, Type::Dynamic, "a value", Some;
    Value => Value, Type::Dynamic, "a value", |value| Some(value.clone());
}

impl<T: Single> Single for Vec<T> {
    type Item<'a> = Vec<T::Item<'a>>;

    fn parameter() -> Parameter {
        Parameter { ty: Type::list(T::parameter().ty), accepts: 0 }
    }

    fn read(value: &Value) -> Result<Self::Item<'_>> {
        let elements = value.as_slice().unwrap_or_default();
        let mut items = Vec::with_capacity(elements.len());
        for (index, element) in elements.iter().enumerate() {
            items.push(T::read(element).map_err(|error| error.under(format_args!("[{index}]")))?);
        }
        Ok(items)
    }
}

/// A parameter that takes null, as `None`.
#[derive(Clone, Copy, Debug)]
pub struct Nullable<T>(pub Option<T>);

impl<T: Single> Single for Nullable<T> {
    type Item<'a> = Nullable<T::Item<'a>>;

    fn parameter() -> Parameter {
        let inner = T::parameter();
        Parameter { accepts: inner.accepts | NULL | DYNAMIC, ..inner }
    }

    fn read(value: &Value) -> Result<Self::Item<'_>> {
        Ok(Nullable(if value.is_null() { None } else { Some(T::read(value)?) }))
    }
}

/// A value of any type, perhaps with unknown parts, that opts out of the steps in `ACCEPTS`.
///
/// [`Function::taking`](super::Function::taking) gives it a type to be converted to.
#[derive(Clone, Copy)]
pub(crate) struct Raw<'a, const ACCEPTS: u8 = 0>(pub &'a Value);

impl<const ACCEPTS: u8> Deref for Raw<'_, ACCEPTS> {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.0
    }
}

impl<const ACCEPTS: u8> Single for Raw<'_, ACCEPTS> {
    type Item<'a> = Raw<'a, ACCEPTS>;

    fn parameter() -> Parameter {
        Parameter { ty: Type::Dynamic, accepts: ACCEPTS | UNKNOWN_PARTS }
    }

    fn read(value: &Value) -> Result<Self::Item<'_>> {
        Ok(Raw(value))
    }
}

impl<T: Single> Argument for Option<T> {
    type Item<'a> = Option<T::Item<'a>>;

    fn describe(mut signature: Signature) -> Signature {
        signature.parameters.push(T::parameter());
        signature
    }

    fn take<'a>(cursor: &mut Cursor<'a>) -> Result<Self::Item<'a>> {
        (cursor.next < cursor.values.len()).then(|| <T as Argument>::take(cursor)).transpose()
    }
}

/// A last parameter that takes all the remaining arguments.
#[derive(Clone, Debug)]
pub struct Rest<T>(pub Vec<T>);

impl<T: Single> Argument for Rest<T> {
    type Item<'a> = Rest<T::Item<'a>>;

    fn describe(signature: Signature) -> Signature {
        Signature { variadic: true, ..Option::<T>::describe(signature) }
    }

    fn take<'a>(cursor: &mut Cursor<'a>) -> Result<Self::Item<'a>> {
        (cursor.next..cursor.values.len())
            .map(|_| <T as Argument>::take(cursor))
            .collect::<Result<_>>()
            .map(Rest)
    }
}

impl Argument for &Call<'_> {
    type Item<'a> = &'a Call<'a>;

    fn describe(signature: Signature) -> Signature {
        signature
    }

    fn take<'a>(cursor: &mut Cursor<'a>) -> Result<Self::Item<'a>> {
        Ok(cursor.call)
    }
}
