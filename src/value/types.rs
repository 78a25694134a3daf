//! Terraform's types.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

use super::{Keys, Kind, compose};

/// The type of a [`Value`](super::Value). Displays as a type constraint is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Not decided: the type of `null`, and `any` in a constraint.
    Dynamic,
    /// `true` or `false`.
    Bool,
    /// A number.
    Number,
    /// Text.
    String,
    /// A sequence of one type.
    List(Arc<Type>),
    /// Distinct values of one type.
    Set(Arc<Type>),
    /// Values of one type under string keys.
    Map(Arc<Type>),
    /// A fixed number of elements, each with its own type.
    Tuple(Arc<Members>),
    /// Named attributes, each with its own type.
    Object(Arc<Members>),
}

/// The element types of a tuple, or the attribute types of an object.
#[derive(Debug, PartialEq, Eq)]
pub struct Members {
    measure: Measure,
    pub(crate) keys: Option<Keys>,
    pub(crate) types: Vec<Type>,
}

/// Kept with each type, because shared parts can make a walk exponential.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Measure {
    pub weight: u64,
    pub depth: u32,
    has_dynamic: bool,
}

impl Members {
    /// The types, in order of position or name.
    pub fn types(&self) -> &[Type] {
        &self.types
    }

    /// The attributes in order of name. A tuple has none.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &Type)> + Clone {
        self.names().iter().map(SmolStr::as_str).zip(&self.types)
    }

    pub(crate) fn names(&self) -> &[SmolStr] {
        self.keys.as_deref().unwrap_or_default()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Type> {
        Some(&self.types[self.keys.as_ref()?.position(name)?])
    }
}

impl Hash for Members {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.names(), &self.types).hash(state);
    }
}

impl Type {
    /// A list of `element`.
    pub fn list(element: Type) -> Self {
        Self::List(Arc::new(element))
    }

    /// A set of `element`.
    pub fn set(element: Type) -> Self {
        Self::Set(Arc::new(element))
    }

    /// A map of `element`.
    pub fn map(element: Type) -> Self {
        Self::Map(Arc::new(element))
    }

    /// A tuple of these elements.
    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Self {
        Self::structure(None, elements.into_iter().collect())
    }

    /// An object of these attributes.
    pub fn object<K: AsRef<str>>(attributes: impl IntoIterator<Item = (K, Type)>) -> Self {
        let (keys, types) = Keys::split(
            attributes.into_iter().map(|(key, ty)| (compose(key.as_ref()), ty)).collect(),
        );
        Self::structure(Some(keys), types)
    }

    /// An object when there are keys, else a tuple.
    pub(crate) fn structure(keys: Option<Keys>, types: Vec<Type>) -> Self {
        let mut measure =
            Measure { weight: keys.as_ref().map_or(0, Keys::weight), depth: 1, has_dynamic: false };
        for member in types.iter().map(Self::measure) {
            measure.weight = measure
                .weight
                .saturating_add(member.weight)
                .saturating_add(size_of::<Self>() as u64);
            measure.depth = measure.depth.max(member.depth + 1);
            measure.has_dynamic |= member.has_dynamic;
        }
        let variant = if keys.is_some() { Self::Object } else { Self::Tuple };
        variant(Arc::new(Members { measure, keys, types }))
    }

    /// The list, set or map of `element`. A tuple stands for a list, and an object for a map.
    pub(crate) fn collection(kind: Kind, element: Type) -> Self {
        match kind {
            Kind::List | Kind::Tuple => Self::list(element),
            Kind::Set => Self::set(element),
            Kind::Map | Kind::Object => Self::map(element),
        }
    }

    pub(super) fn measure(&self) -> Measure {
        match self {
            Self::Dynamic => Measure { has_dynamic: true, ..Measure::default() },
            Self::Bool | Self::Number | Self::String => Measure::default(),
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                let inner = element.measure();
                Measure { depth: inner.depth + 1, ..inner }
            }
            Self::Tuple(members) | Self::Object(members) => members.measure,
        }
    }

    /// Approximate bytes, with shared parts counted each time they appear.
    pub(crate) fn weight(&self) -> u64 {
        self.measure().weight
    }

    pub(crate) fn has_dynamic(&self) -> bool {
        self.measure().has_dynamic
    }

    pub(crate) fn is_primitive(&self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::String)
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        Some(match self {
            Self::List(_) => Kind::List,
            Self::Set(_) => Kind::Set,
            Self::Map(_) => Kind::Map,
            Self::Tuple(_) => Kind::Tuple,
            Self::Object(_) => Kind::Object,
            _ => return None,
        })
    }

    /// The element type of a list, set or map.
    pub(crate) fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    pub(crate) fn members(&self) -> Option<&Members> {
        match self {
            Self::Tuple(members) | Self::Object(members) => Some(members),
            _ => None,
        }
    }

    /// The types directly inside it.
    pub(crate) fn parts(&self) -> &[Type] {
        match self.element() {
            Some(element) => std::slice::from_ref(element),
            None => self.members().map_or(&[], Members::types),
        }
    }

    /// Whether it is `pattern`, with anything in place of each dynamic part.
    pub(crate) fn conforms_to(&self, pattern: &Type) -> bool {
        if !pattern.has_dynamic() {
            return self == pattern;
        }
        *pattern == Self::Dynamic
            || self.has_layout_of(pattern)
                && self.parts().iter().zip(pattern.parts()).all(|(a, b)| a.conforms_to(b))
    }

    /// Whether both are the same sort of collection, with the same length or attribute names.
    pub(crate) fn has_layout_of(&self, other: &Type) -> bool {
        self.kind() == other.kind()
            && self.parts().len() == other.parts().len()
            && self.members().map(|members| &members.keys)
                == other.members().map(|members| &members.keys)
    }

    /// What to call a value of this type in a message.
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Bool => "a bool",
            Self::Number => "a number",
            Self::String => "a string",
            _ => self.kind().map_or("a value of any type", Kind::noun),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dynamic => f.write_str("any"),
            Self::Bool => f.write_str("bool"),
            Self::Number => f.write_str("number"),
            Self::String => f.write_str("string"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            Self::Tuple(members) | Self::Object(members) => {
                let (open, close) =
                    if members.keys.is_some() { ("object({", "})") } else { ("tuple([", "])") };
                f.write_str(open)?;
                for (index, ty) in members.types.iter().enumerate() {
                    f.write_str(if index == 0 { "" } else { ", " })?;
                    if let Some(name) = members.names().get(index) {
                        write!(f, "{} = ", name.escape_debug())?;
                    }
                    ty.fmt(f)?;
                }
                f.write_str(close)
            }
        }
    }
}
