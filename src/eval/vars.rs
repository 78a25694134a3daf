//! A scope of values that are all at hand.

use super::{Declaration, Reference, Scope};
use crate::diagnostic::{ErrorKind, Result};
use crate::value::Value;

/// A [`Scope`] of named values.
///
/// `var` and `local` are namespaces, as in Terraform: a name missing from one is undeclared, which
/// `try` does not hide. Under any other root, a missing attribute is an ordinary error.
///
/// ```
/// use hcl_eval::{Engine, Vars};
/// use serde_json::json;
///
/// let vars = Vars::from_json(json!({"var": {"zones": 3}}))?.set("spare", 1);
/// assert_eq!(Engine::default().compile("var.zones + spare")?.eval(&vars)?.as_i64(), Some(4));
/// # Ok::<(), hcl_eval::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Vars(Value);

impl Default for Vars {
    fn default() -> Self {
        Self(Value::object_of(Vec::new()))
    }
}

impl Vars {
    /// A scope with no names.
    pub fn new() -> Self {
        Self::default()
    }

    /// A scope whose root names are the keys of a map or object.
    pub fn from_value(roots: Value) -> Result<Self> {
        if roots.entries().is_none() {
            return Err(ErrorKind::mismatch("an object of root names", roots.noun()).into());
        }
        Ok(Self(roots))
    }

    /// A scope whose root names are the keys of a JSON object.
    pub fn from_json(roots: serde_json::Value) -> Result<Self> {
        Self::from_value(Value::from_json(&roots)?)
    }

    /// Sets a root name such as `user`, or a name under one such as `var.region`.
    #[must_use]
    pub fn set(self, address: &str, value: impl Into<Value>) -> Self {
        fn set(object: &Value, address: &str, value: Value) -> Value {
            let (name, value) = match address.split_once('.') {
                Some((name, rest)) => {
                    (name, set(object.get(name).unwrap_or(&Value::NULL), rest, value))
                }
                None => (address, value),
            };
            let kept =
                object.entries().into_iter().flatten().map(|(name, value)| (name, value.clone()));
            Value::object(kept.chain([(name, value)]))
        }
        Self(set(&self.0, address, value.into()))
    }
}

impl Scope for Vars {
    #[inline]
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        let root = reference.root();
        let value = member(&self.0, root, reference, 1)?;
        match reference.name(1) {
            Some(name) if matches!(root, "var" | "local") && value.as_collection().is_some() => {
                Ok(Declaration::Ready { value: member(value, name, reference, 2)?, names: 2 })
            }
            _ => Ok(Declaration::Ready { value, names: 1 }),
        }
    }
}

#[inline]
fn member<'a>(
    object: &'a Value,
    name: &str,
    reference: &Reference<'_>,
    names: usize,
) -> Result<&'a Value> {
    object.get(name).ok_or_else(|| {
        reference
            .undeclared(names)
            .suggesting(name, object.entries().into_iter().flatten().map(|(name, _)| name))
    })
}

/// The variables of a template, none of which is a namespace.
pub(super) struct TemplateVars<'a>(pub &'a Value);

impl Scope for TemplateVars<'_> {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        Ok(Declaration::Ready { value: member(self.0, reference.root(), reference, 1)?, names: 1 })
    }
}
