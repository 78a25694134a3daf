//! Checks on the sort of collection that an argument is.

use crate::diagnostic::{Error, ErrorKind, Result};
use crate::function::Call;
use crate::value::{Collection, Kind, Number, Rules, Type, Value};

/// The sorts of collection that a parameter takes.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Ordered,
    Elements,
    Keyed,
}

impl Shape {
    fn admits(self, kind: Kind) -> bool {
        match self {
            Self::Ordered => matches!(kind, Kind::List | Kind::Tuple),
            Self::Elements => !kind.has_keys(),
            Self::Keyed => kind.has_keys(),
        }
    }

    fn refuse(self, value: &Value, argument: usize) -> Error {
        let expected = match self {
            Self::Ordered => "a list or tuple",
            Self::Elements => "a list, set or tuple",
            Self::Keyed => "a map or object",
        };
        Error::from(ErrorKind::mismatch(expected, value.noun())).in_argument(argument)
    }

    /// The contents of a known argument, under its own marks.
    #[inline]
    pub fn known(self, value: &Value, argument: usize) -> Result<&Collection> {
        let collection = value.bare().as_collection().filter(|found| self.admits(found.kind));
        collection.ok_or_else(|| self.refuse(value, argument))
    }

    /// Checks an argument that may be unknown or null.
    pub fn check(self, value: &Value, argument: usize) -> Result<()> {
        let admitted = value.kind().is_some_and(|kind| self.admits(kind));
        if admitted { Ok(()) } else { Err(self.refuse(value, argument)) }
    }

    /// The type of an argument that may be unknown or null.
    pub fn ty(self, value: &Value, argument: usize) -> Result<Type> {
        self.check(value, argument).map(|()| value.ty())
    }
}

/// The type of the first argument, for a function whose result has the same.
pub(super) fn first_type(_: &Call, arguments: &[Value]) -> Result<Type> {
    Ok(arguments[0].ty())
}

pub(super) fn any_list() -> Type {
    Type::list(Type::Dynamic)
}

/// A list of `values` if they came from a list or set, and otherwise a tuple.
pub(super) fn like(source: &Collection, values: Vec<Value>) -> Value {
    match source.element_type() {
        Some(element) => Value::list_of(element.clone(), values),
        None => Value::structure(None, values),
    }
}

/// The type that all of `types` convert to.
pub(super) fn common_type(rules: Rules, types: &[Type]) -> Result<Type> {
    rules.unify(types).ok_or_else(|| Error::new("the values have no type in common"))
}

pub(super) fn at_least(least: usize, given: usize) -> Result<()> {
    if given < least { Err(ErrorKind::Arity { least, most: None, given }.into()) } else { Ok(()) }
}

/// A numeric argument as a whole number, unless it is unknown.
pub(super) fn known_index(arguments: &[Value], argument: usize) -> Result<Option<i64>> {
    let whole = |number: &Number| {
        number
            .as_i64()
            .ok_or_else(|| Error::new("an index must be a whole number").in_argument(argument))
    };
    arguments[argument].as_number().map(whole).transpose()
}
