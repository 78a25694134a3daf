//! The Rust types that a function can return.

use crate::diagnostic::{Error, Result};
use crate::value::{Number, Type, Value};

/// A type that a host function can return: `String`, `&'static str`, `bool`, `i64`, `usize`, `f64`,
/// [`Number`], [`Value`], or a `Vec`, `Option` or [`Result`] of one.
///
/// It gives the type of a result that is not computed: one that is unknown, or in a branch not taken.
pub trait Outcome {
    #[doc(hidden)]
    fn ty() -> Type;

    #[doc(hidden)]
    fn into_value(self) -> Result<Value>;
}

macro_rules! outcome {
    ($($rust:ty => $ty:expr, $convert:expr;)*) => {$(
        impl Outcome for $rust {
            fn ty() -> Type {
                $ty
            }

            #[inline]
            fn into_value(self) -> Result<Value> {
                $convert(self).map(Value::from)
            }
        }
    )*};
}

outcome! {
    String => Type::String, Ok;
    &'static str => Type::String, Ok;
    bool => Type::Bool, Ok;
    i64 => Type::Number, Ok;
    Number => Type::Number, Ok;
    usize => Type::Number, |length| Ok(Number::from_length(length));
    f64 => Type::Number, |float| Number::from_f64(float).ok_or_else(|| Error::new("the result is not a number"));
    Value => Type::Dynamic, Ok;
}

impl<T: Outcome> Outcome for Vec<T> {
    fn ty() -> Type {
        if T::ty().has_dynamic() { Type::Dynamic } else { Type::list(T::ty()) }
    }

    fn into_value(self) -> Result<Value> {
        let values = self.into_iter().map(T::into_value).collect::<Result<Vec<_>>>()?;
        Ok(if T::ty().has_dynamic() {
            Value::tuple(values)
        } else {
            Value::list_of(T::ty(), values)
        })
    }
}

impl<T: Outcome> Outcome for Option<T> {
    fn ty() -> Type {
        T::ty()
    }

    fn into_value(self) -> Result<Value> {
        self.map_or_else(|| Ok(Value::null(T::ty())), T::into_value)
    }
}

impl<T: Outcome> Outcome for Result<T> {
    fn ty() -> Type {
        T::ty()
    }

    #[inline]
    fn into_value(self) -> Result<Value> {
        self?.into_value()
    }
}
