//! When two answers count as the same.

use crate::diagnostic::{Result, with_stack};
use crate::dialect::Dialect;
use crate::value::Value;
use crate::value::legacy::parse_bool;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sameness {
    /// Equal values of equal types.
    Exact,
    /// Scalars need only have the same text, as `"3"` and `3` do.
    Spelling,
    /// A bool also matches any string that a legacy condition reads as it, such as `"1"`.
    Truth,
}

impl Sameness {
    pub fn between(dialects: [Dialect; 2]) -> Self {
        if dialects.iter().any(|dialect| dialect.is_legacy()) {
            Self::Spelling
        } else {
            Self::Exact
        }
    }

    /// For a value that is used as a bool.
    pub fn as_condition(self) -> Self {
        if self == Self::Exact { self } else { Self::Truth }
    }

    /// Any two errors are the same, and an unknown is the same as any value.
    pub fn holds(self, first: &Result<Value>, second: &Result<Value>) -> bool {
        match (first, second) {
            (Ok(first), Ok(second)) => self.values(first, second),
            _ => first.is_err() && second.is_err(),
        }
    }

    fn values(self, first: &Value, second: &Value) -> bool {
        let (first, second) = (first.bare(), second.bare());
        if first.is_unknown() || second.is_unknown() {
            return true;
        }
        if let (Some(first), Some(second)) = (first.as_collection(), second.as_collection()) {
            let mut parts = first.values().iter().zip(second.values());
            return (first.kind == second.kind
                || self != Self::Exact && first.kind.has_keys() == second.kind.has_keys())
                && first.values().len() == second.values().len()
                && first.names() == second.names()
                && with_stack(|| parts.all(|(first, second)| self.values(first, second)));
        }
        match (self, first.to_text(), second.to_text()) {
            (Self::Exact, ..) if first.ty() != second.ty() => false,
            (Self::Truth, Ok(first), Ok(second)) if parse_bool(&first).is_some() => {
                parse_bool(&first) == parse_bool(&second)
            }
            (_, Ok(first), Ok(second)) => first == second,
            _ => first.is_null() && second.is_null(),
        }
    }
}
