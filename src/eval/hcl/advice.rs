//! Remedies for the mistakes that people make most.

use super::Interpreter;
use crate::diagnostic::{Error, ErrorKind, Text};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::value::BinaryOperator;

impl Interpreter<'_> {
    /// Adds a hint to an error that the node `failed` has raised, if one fits.
    pub(super) fn with_advice(&self, error: Error, failed: NodeId) -> Error {
        let is_its_own = error.place().is_none() && error.hints().next().is_none();
        match self.advice(error.kind(), &self.ast.node(failed).kind).filter(|_| is_its_own) {
            Some(hint) => error.with_hint(hint),
            None => error,
        }
    }

    fn advice(&self, error: &ErrorKind, node: &NodeKind) -> Option<Text> {
        use ErrorKind::{Arity, Conversion, OutOfRange, Unsupported};
        let hint = match (error, node) {
            (Arity { .. } | Conversion { .. }, NodeKind::Call { name, .. }) => {
                let usage = self.run.environment.functions.get(self.ast.name(*name))?.usage?;
                return Some(format!("it is called as `{usage}`").into());
            }
            (Conversion { found, .. }, NodeKind::Binary { operator: BinaryOperator::Add, .. }) => {
                match &**found {
                    "a list" | "a tuple" => "`+` only adds numbers; join lists with `concat(a, b)`",
                    "a map" | "an object" => {
                        "`+` only adds numbers; combine maps with `merge(a, b)`"
                    }
                    _ if found.starts_with("a string") => {
                        r#"`+` only adds numbers; join strings as "${a}${b}""#
                    }
                    _ => return None,
                }
            }
            (Conversion { found, .. }, NodeKind::Template(_)) => match &**found {
                "null" => r#"give it a fallback, as in `value == null ? "" : value`"#,
                _ => r#"make text of it with `join(", ", list)` or `jsonencode(value)`"#,
            },
            (Conversion { expected, .. }, NodeKind::Conditional { .. }) if expected == "a bool" => {
                r#"nothing else counts as true or false; compare it, as in `n > 0`, `text != ""` or `value != null`"#
            }
            (OutOfRange { index, length }, _) if *length > 0 && *index == *length as i64 => {
                "the first index is 0"
            }
            (Unsupported { action: "index" | "read an attribute of", found: "null" }, _) => {
                "test it with `!= null` first, or give a fallback with `try(...)`"
            }
            (Unsupported { action: "index", found: "a set" }, _) => {
                "a set has no positions; use `tolist(...)` or a `for`"
            }
            (Unsupported { action: "read an attribute of", found: "a list" | "a tuple" }, _) => {
                "pick one element, as in `[0].name`, or all of them, as in `[*].name`"
            }
            _ => return None,
        };
        Some(hint.into())
    }
}
