//! The values in a collection.

use std::ops::Deref;

use super::Value;

/// Most collections are tiny, and those need no allocation of their own.
pub(super) enum Elements {
    One([Value; 1]),
    Two([Value; 2]),
    Many(Box<[Value]>),
}

impl FromIterator<Value> for Elements {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values = values.into_iter();
        if values.size_hint().1.is_none_or(|most| most > 2) {
            return Self::Many(values.collect());
        }
        match (values.next(), values.next()) {
            (Some(first), Some(second)) => Self::Two([first, second]),
            (Some(only), None) => Self::One([only]),
            (None, _) => Self::Many(Box::default()),
        }
    }
}

impl From<Vec<Value>> for Elements {
    #[inline]
    fn from(values: Vec<Value>) -> Self {
        if values.len() > 2 { Self::Many(values.into()) } else { values.into_iter().collect() }
    }
}

impl Deref for Elements {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        match self {
            Self::One(values) => values,
            Self::Two(values) => values,
            Self::Many(values) => values,
        }
    }
}
