//! Lists, sets, maps, tuples and objects, which all share one representation.

use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::elements::Elements;
use super::{Keys, Marks, Repr, Type, Value, compose};
use crate::diagnostic::{Limit, Limits, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    List,
    Set,
    Map,
    Tuple,
    Object,
}

impl Kind {
    pub fn has_keys(self) -> bool {
        matches!(self, Self::Map | Self::Object)
    }

    /// Whether each member has a type of its own.
    pub fn is_structure(self) -> bool {
        matches!(self, Self::Tuple | Self::Object)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::List => "a list",
            Self::Set => "a set",
            Self::Map => "a map",
            Self::Tuple => "a tuple",
            Self::Object => "an object",
        }
    }
}

pub(crate) struct Collection {
    pub kind: Kind,
    pub summary: Summary,
    keys: Option<Keys>,
    values: Elements,
    /// Given for a list, set or map. Most tuples and objects are never asked for theirs.
    ty: OnceLock<Type>,
}

/// Facts about all the parts of a value, gathered as it is built so that nothing has to walk it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    /// Approximate bytes, with shared parts counted each time they appear.
    pub weight: u64,
    pub depth: u32,
    /// Steps that printing its fractions and huge numbers takes, beyond what their bytes suggest.
    pub effort: u32,
    pub marks: Marks,
    pub has_unknown: bool,
}

impl Summary {
    fn of_type(ty: &Type) -> Self {
        let measure = ty.measure();
        Self {
            weight: measure.weight.saturating_add(SLOT),
            depth: measure.depth,
            ..Self::default()
        }
    }

    #[inline]
    fn include(&mut self, part: Summary) {
        self.weight = self.weight.saturating_add(part.weight);
        self.depth = self.depth.max(part.depth + 1);
        self.effort = self.effort.saturating_add(part.effort);
        self.marks |= part.marks;
        self.has_unknown |= part.has_unknown;
    }
}

const SLOT: u64 = size_of::<Value>() as u64;

impl Collection {
    #[inline]
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn keys(&self) -> Option<&Keys> {
        self.keys.as_ref()
    }

    /// The keys; none for a list, set or tuple.
    pub fn names(&self) -> &[SmolStr] {
        self.keys.as_deref().unwrap_or_default()
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&SmolStr, &Value)> + Clone {
        self.names().iter().zip(self.values())
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(&self.values[self.keys.as_ref()?.position(key)?])
    }

    pub fn ty(&self) -> &Type {
        self.ty.get_or_init(|| {
            Type::structure(self.keys.clone(), self.values.iter().map(Value::ty).collect())
        })
    }

    /// The element type of a list, set or map.
    pub fn element_type(&self) -> Option<&Type> {
        self.ty.get()?.element()
    }

    /// Unknown elements of a set may turn out to be equal to others.
    pub fn has_known_length(&self) -> bool {
        !(self.kind == Kind::Set && self.summary.has_unknown && self.values.len() > 1)
    }

    /// The same sort of collection with other values. In a list, set or map they keep its element type.
    pub fn with_values(&self, values: Vec<Value>) -> Value {
        if self.kind.is_structure() {
            Value::structure(self.keys.clone(), values)
        } else {
            Value::collection(self.ty().clone(), self.keys.clone(), values)
        }
    }
}

impl Value {
    /// A tuple. [`Value::convert`] makes a list or set of it.
    pub fn tuple(elements: impl IntoIterator<Item = Value>) -> Self {
        Self::assemble(Kind::Tuple, None, elements.into_iter().collect(), OnceLock::new())
    }

    /// An object; the last value for a name wins. [`Value::convert`] makes a map of it.
    pub fn object<K: AsRef<str>>(attributes: impl IntoIterator<Item = (K, Value)>) -> Self {
        Self::object_of(
            attributes.into_iter().map(|(key, value)| (compose(key.as_ref()), value)).collect(),
        )
    }

    /// An object from composed keys in any order; the last value for a key wins.
    pub(crate) fn object_of(mut entries: Vec<(SmolStr, Value)>) -> Self {
        let keys = Keys::take(&mut entries);
        let values = entries.drain(..).map(|(_, value)| value).collect();
        Self::assemble(Kind::Object, Some(keys), values, OnceLock::new())
    }

    /// A list of values that all have the type `element`.
    pub(crate) fn list_of(element: Type, values: Vec<Value>) -> Self {
        Self::collection(Type::list(element), None, values)
    }

    /// A set of values that all have the type `element`, in any order and with any repeats.
    pub(crate) fn set_of(element: Type, values: Vec<Value>) -> Self {
        Self::collection(Type::set(element), None, values)
    }

    /// A map of values that all have the type `element`; the last value for a key wins.
    pub(crate) fn map_of(element: Type, entries: Vec<(SmolStr, Value)>) -> Self {
        let (keys, values) = Keys::split(entries);
        Self::collection(Type::map(element), Some(keys), values)
    }

    /// An object when there are keys, else a tuple.
    pub(crate) fn structure(keys: Option<Keys>, values: Vec<Value>) -> Self {
        let kind = if keys.is_some() { Kind::Object } else { Kind::Tuple };
        Self::assemble(kind, keys, values.into(), OnceLock::new())
    }

    /// A value of the list, set or map type `ty`, whose element type the values have.
    pub(crate) fn collection(ty: Type, keys: Option<Keys>, mut values: Vec<Value>) -> Self {
        let kind = ty.kind().unwrap_or(Kind::List);
        let marks = if kind == Kind::Set { super::set::arrange(&mut values) } else { Marks::NONE };
        Self::assemble(kind, keys, values.into(), OnceLock::from(ty)).with_marks(marks)
    }

    fn assemble(kind: Kind, keys: Option<Keys>, values: Elements, ty: OnceLock<Type>) -> Self {
        let mut summary = match ty.get() {
            Some(ty) if values.is_empty() => Summary::of_type(ty),
            _ => Summary { weight: SLOT, depth: 1, ..Summary::default() },
        };
        let overhead = size_of::<Collection>() as u64 + keys.as_ref().map_or(0, Keys::weight);
        summary.weight = summary.weight.saturating_add(overhead);
        values.iter().for_each(|value| summary.include(value.summary()));
        Self(Repr::Collection(Arc::new(Collection { kind, summary, keys, values, ty })))
    }

    #[inline(always)]
    pub(crate) fn summary(&self) -> Summary {
        let leaf = |bytes| Summary { weight: SLOT + bytes, ..Summary::default() };
        match &self.0 {
            Repr::Bool(_) => leaf(0),
            Repr::Number(number) => Summary { effort: number.effort(), ..leaf(number.weight()) },
            Repr::String(text) => leaf(text.len() as u64),
            Repr::Collection(collection) => collection.summary,
            _ => self.rare_summary(),
        }
    }

    fn rare_summary(&self) -> Summary {
        match &self.0 {
            Repr::Marked(marks, inner) => {
                let summary = inner.summary();
                Summary { marks: summary.marks | *marks, ..summary }
            }
            Repr::Unknown(unknown) => {
                let known = unknown
                    .attributes
                    .as_ref()
                    .map_or_else(|| Summary::of_type(&unknown.ty), Self::summary);
                Summary { has_unknown: true, marks: Marks::NONE, ..known }
            }
            _ => Summary::of_type(&self.ty()),
        }
    }

    /// Approximate bytes, with shared parts counted each time they appear.
    #[inline]
    pub(crate) fn weight(&self) -> u64 {
        self.summary().weight
    }

    /// Refuses a value that is too large or too deep to print or to build on.
    #[inline]
    pub(crate) fn within(self, limits: &Limits) -> Result<Self> {
        let summary = self.summary();
        limits.check(Limit::ValueSize, summary.weight)?;
        limits.check(Limit::Nesting, summary.depth.into())?;
        Ok(self)
    }
}
