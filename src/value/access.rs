//! Attributes and elements of a value, and paths to them.

use std::fmt;

use smol_str::{SmolStr, format_smolstr};

use super::{Collection, Kind, Needs, Refinement, Repr, Rules, Type, Unknown, Value};
use crate::diagnostic::{Error, ErrorKind, Result};

/// The way from a value to one of its parts. Displays as `a[0].b`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<PathStep>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PathStep {
    /// Into a map or object.
    Key(String),
    /// Into a list, set or tuple.
    Index(usize),
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_name = |key: &str| {
            key.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
                && key
                    .chars()
                    .all(|next| next.is_ascii_alphanumeric() || next == '_' || next == '-')
        };
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            PathStep::Key(key) if is_name(key) => {
                write!(f, "{}{key}", if position == 0 { "" } else { "." })
            }
            PathStep::Key(key) => write!(f, "[{key:?}]"),
            PathStep::Index(index) => write!(f, "[{index}]"),
        })
    }
}

impl Value {
    /// The parts that `holds` is true of and that cannot be looked into: leaves, unknowns and marked parts.
    pub(super) fn outermost(&self, holds: fn(&Value) -> bool) -> Vec<(Path, &Value)> {
        fn gather<'a>(
            value: &'a Value,
            holds: fn(&Value) -> bool,
            path: &mut Path,
            found: &mut Vec<(Path, &'a Value)>,
        ) {
            let Some(collection) = value.as_collection() else {
                return found.push((path.clone(), value));
            };
            for (index, part) in
                collection.values().iter().enumerate().filter(|(_, part)| holds(part))
            {
                let key = collection.names().get(index);
                path.0
                    .push(key.map_or(PathStep::Index(index), |key| PathStep::Key(key.to_string())));
                gather(part, holds, path, found);
                path.0.pop();
            }
        }
        let mut found = Vec::new();
        if holds(self) {
            gather(self, holds, &mut Path::default(), &mut found);
        }
        found
    }

    /// `self.name`.
    pub(crate) fn attribute(&self, name: &str) -> Result<Value> {
        let found = match &self.bare().0 {
            Repr::Collection(collection) if collection.kind.has_keys() => {
                collection.require(name).cloned()
            }
            Repr::Unknown(unknown) => unknown.attribute(name),
            _ => Err(unsupported("read an attribute of", self)),
        };
        Ok(found?.with_marks(self.marks()))
    }

    /// `self[key]`.
    pub(crate) fn index(&self, key: &Value, rules: Rules) -> Result<Value> {
        let found = self.bare().index_bare(key, rules);
        let reveals_a_secret = !key.marks().is_empty() || !self.marks().is_empty();
        Ok(found
            .map_err(|error| if reveals_a_secret { error.redacted() } else { error })?
            .with_marks(self.marks()))
    }

    fn index_bare(&self, key: &Value, rules: Rules) -> Result<Value> {
        let kind = match &self.0 {
            Repr::Null(_) => return Err(unsupported("index", self)),
            _ if key.is_null() => return Err(unsupported("index with", key)),
            Repr::Unknown(unknown)
                if unknown.attributes.is_some() && key.bare().as_str().is_some() =>
            {
                Some(Kind::Object)
            }
            _ if self.is_dynamic() => return Ok(self.waiting_on(key, Type::Dynamic)),
            Repr::Collection(collection) => Some(collection.kind),
            _ => self.ty().kind(),
        };
        let kind = match kind {
            _ if key.is_dynamic() => return Ok(self.waiting_on(key, Type::Dynamic)),
            Some(Kind::Set) | None => return Err(unsupported("index", self)),
            Some(kind) => kind,
        };
        let key =
            rules.convert(key, if kind.has_keys() { &Type::String } else { &Type::Number })?;
        let found = match (&self.0, &key.bare().0) {
            (Repr::Unknown(unknown), _)
                if kind == Kind::Object
                    && unknown.attributes.is_none()
                    && !rules.0.indexes_unknown_objects =>
            {
                return Ok(self.waiting_on(&key, Type::Dynamic));
            }
            // An object's attribute does not take on the marks of the name it is found by.
            (_, Repr::String(name)) if kind == Kind::Object => return self.attribute(name),
            (Repr::Collection(collection), Repr::String(name)) => collection.require(name)?.clone(),
            (Repr::Collection(collection), Repr::Number(_)) => {
                pick(collection.values(), &key)?.clone()
            }
            (Repr::Unknown(unknown), Repr::Number(_)) if kind == Kind::Tuple => {
                self.waiting_on(&key, pick(unknown.ty.parts(), &key)?.clone())
            }
            _ => {
                let element = if kind.is_structure() { None } else { self.ty().element().cloned() };
                return Ok(self.waiting_on(&key, element.unwrap_or(Type::Dynamic)));
            }
        };
        Ok(found.with_marks(key.marks()))
    }

    /// The element that an unknown key, or an unknown collection, keeps us from choosing.
    fn waiting_on(&self, key: &Value, ty: Type) -> Value {
        Self::pending(ty, Refinement::default(), Needs::of([self, key]))
    }
}

impl Collection {
    fn require(&self, name: &str) -> Result<&Value> {
        // A name in the source, unlike a string, may not be in composed form.
        let composed = || if name.is_ascii() { None } else { self.get(&super::compose(name)) };
        self.get(name).or_else(composed).ok_or_else(|| missing(self.kind, name))
    }
}

impl Unknown {
    pub(super) fn attribute(&self, name: &str) -> Result<Value> {
        let ty = match (&self.attributes, &self.ty) {
            (Some(attributes), _) => {
                let address = self.needs.addresses().first().map_or("", SmolStr::as_str);
                let computed =
                    || Value::unknown(Type::Dynamic, &format_smolstr!("{address}.{name}"));
                return Ok(attributes.get(name).cloned().unwrap_or_else(computed));
            }
            (_, Type::Dynamic) => &Type::Dynamic,
            (_, Type::Map(element)) => element,
            (_, Type::Object(members)) => {
                members.get(name).ok_or_else(|| missing(Kind::Object, name))?
            }
            (_, ty) => {
                return Err(ErrorKind::Unsupported {
                    action: "read an attribute of",
                    found: ty.noun(),
                }
                .into());
            }
        };
        Ok(Value::pending(ty.clone(), Refinement::default(), self.needs.clone()))
    }
}

fn pick<'a, T>(items: &'a [T], key: &Value) -> Result<&'a T> {
    let index = key
        .bare()
        .as_i64()
        .ok_or_else(|| Error::new("an index must be a whole number within the length"))?;
    let item = usize::try_from(index).ok().and_then(|index| items.get(index));
    item.ok_or_else(|| ErrorKind::OutOfRange { index, length: items.len() }.into())
}

fn missing(kind: Kind, name: &str) -> Error {
    ErrorKind::Missing {
        container: if kind == Kind::Map { "map" } else { "object" },
        name: name.into(),
    }
    .into()
}

fn unsupported(action: &'static str, value: &Value) -> Error {
    ErrorKind::Unsupported { action, found: value.noun() }.into()
}
