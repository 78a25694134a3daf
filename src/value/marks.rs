//! Marks, which follow a sensitive or ephemeral value into everything made from it.

use std::ops::{BitOr, BitOrAssign};
use std::sync::Arc;

use super::{Path, Repr, Type, Value};
use crate::diagnostic::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u8);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const SENSITIVE: Self = Self(1);
    pub const EPHEMERAL: Self = Self(2);
    /// On a null that stands for its type, as the console's `type` function gives.
    pub const TYPE: Self = Self(4);

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn has(self, mark: Self) -> bool {
        self.0 & mark.0 != 0
    }

    pub fn without(self, marks: Self) -> Self {
        Self(self.0 & !marks.0)
    }
}

impl BitOr for Marks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Value {
    /// This value, marked as sensitive.
    #[must_use]
    pub fn sensitive(self) -> Self {
        self.with_marks(Marks::SENSITIVE)
    }

    /// Whether any part of it is sensitive.
    pub fn is_sensitive(&self) -> bool {
        self.deep_marks().has(Marks::SENSITIVE)
    }

    /// Whether any part of it is ephemeral.
    pub fn is_ephemeral(&self) -> bool {
        self.deep_marks().has(Marks::EPHEMERAL)
    }

    /// This value with every sensitive and ephemeral part in the clear.
    #[must_use]
    pub fn unmarked(&self) -> Self {
        match &self.bare().0 {
            Repr::Collection(collection) if !collection.summary.marks.is_empty() => {
                collection.with_values(collection.values().iter().map(Self::unmarked).collect())
            }
            _ => self.bare().clone(),
        }
    }

    /// The type, with `any` for each object in a sensitive or ephemeral part: its names may be secrets too.
    pub fn visible_type(&self) -> Type {
        match (self.ty(), self.as_collection()) {
            (ty, _) if self.deep_marks().without(Marks::TYPE).is_empty() => ty,
            (_, Some(parts)) if parts.kind.is_structure() => Type::structure(
                parts.keys().cloned(),
                parts.values().iter().map(Self::visible_type).collect(),
            ),
            (ty, _) => without_names(&ty),
        }
    }

    /// Where the sensitive and ephemeral parts are.
    pub fn withheld(&self) -> Vec<Path> {
        self.outermost(|value| !value.deep_marks().is_empty())
            .into_iter()
            .map(|(path, _)| path)
            .collect()
    }

    #[inline]
    pub(crate) fn with_marks(self, marks: Marks) -> Self {
        match self.0 {
            _ if marks.is_empty() => self,
            Repr::Marked(own, inner) => Self(Repr::Marked(own | marks, inner)),
            _ => Self(Repr::Marked(marks, Arc::new(self))),
        }
    }

    /// Refuses anything that was computed from a type, which can only be shown.
    #[inline]
    pub(crate) fn without_stray_type(self) -> Result<Self> {
        if self.deep_marks().has(Marks::TYPE) && !self.is_null() {
            return Err(Error::new("a call of `type` must be the whole expression"));
        }
        Ok(self)
    }

    /// The marks on the value itself, leaving out those on its parts.
    #[inline]
    pub(crate) fn marks(&self) -> Marks {
        if let Repr::Marked(marks, _) = self.0 { marks } else { Marks::NONE }
    }

    /// The marks on the value and on any of its parts.
    #[inline]
    pub(crate) fn deep_marks(&self) -> Marks {
        self.marks()
            | self.bare().as_collection().map_or(Marks::NONE, |collection| collection.summary.marks)
    }

    /// Whether something read from it could be marked. An unknown part may be a resource with a secret.
    #[inline]
    pub(crate) fn may_yield_marks(&self) -> bool {
        !self.deep_marks().is_empty() || !self.is_known()
    }

    /// The value without its own marks. Its parts keep theirs.
    #[inline]
    pub(crate) fn bare(&self) -> &Self {
        if let Repr::Marked(_, inner) = &self.0 { inner } else { self }
    }
}

fn without_names(ty: &Type) -> Type {
    match (ty, ty.kind().zip(ty.element())) {
        (Type::Object(_), _) => Type::Dynamic,
        (Type::Tuple(members), _) => Type::tuple(members.types().iter().map(without_names)),
        (_, Some((kind, element))) => Type::collection(kind, without_names(element)),
        _ => ty.clone(),
    }
}
