//! The values that an error involves, as notes on it.

use super::Interpreter;
use crate::diagnostic::{Error, Span, quote};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::value::Value;

impl Interpreter<'_> {
    /// Notes the value of each reference and `for` variable that lies where `failed` went wrong.
    pub(super) fn with_values(&self, mut error: Error, failed: NodeId) -> Error {
        const MOST_NOTES: usize = 6;
        let Some(blamed) = error.span().filter(|_| error.place().is_none() && !error.halts())
        else {
            return error;
        };
        let mut noted = Vec::new();
        let mut pending = vec![failed];
        while noted.len() < MOST_NOTES
            && let Some(id) = pending.pop()
        {
            let span = self.ast.node(id).span;
            if span.end <= blamed.start || blamed.end <= span.start {
                continue;
            }
            if let Some((span, value)) = self.reached(id) {
                let name = quote(&self.ast.source, span);
                if !noted.contains(&name) {
                    error = error.with_note(format!("{name} is {}", value.abridged()));
                    noted.push(name);
                }
            }
            let first = pending.len();
            self.ast.for_each_child(id, |child| pending.push(child));
            pending[first..].reverse();
        }
        error
    }

    /// The longest start of a reference whose value is at hand, and that value.
    fn reached(&self, id: NodeId) -> Option<(Span, &Value)> {
        let node = self.ast.node(id);
        let (start, steps) = match node.kind {
            NodeKind::Reference(index) => self.bindings.peek(index)?,
            NodeKind::Bound(slot) => (self.bound.get(slot)?, &[][..]),
            _ => return None,
        };
        let (value, rest) = self.walk(start, steps);
        let end = rest.first().map_or(node.span.end, |step| step.span.start);
        Some((Span { end, ..node.span }, value))
    }
}
