//! `&&` and `||` where the side that decides forgives an error on the other.

use super::Interpreter;
use crate::diagnostic::Result;
use crate::syntax::ast::NodeId;
use crate::value::{BinaryOperator, Needs, Type, Value};

impl Interpreter<'_> {
    pub(super) fn logic(
        &mut self,
        operator: BinaryOperator,
        left: NodeId,
        right: NodeId,
    ) -> Result<Value> {
        let deciding = operator == BinaryOperator::Or;
        let (left_value, left_error) = self.eval_forgiving(left, false)?;
        let left_decides = left_value.bare().as_bool() == Some(deciding) && left_error.is_none();
        if left_decides && self.is_plain_bool(right)? {
            return Ok(left_value);
        }
        let (right_value, right_error) = self.eval_forgiving(right, left_decides)?;
        if let (Some(a), Some(b), None, None) =
            (left_value.as_bool(), right_value.as_bool(), &left_error, &right_error)
        {
            return Ok(if a == deciding { a } else { b }.into());
        }
        let a = self.truth(&left_value, left)?;
        let b = self.truth(&right_value, right)?;
        let (answer, error) = match (a, b) {
            (Some(a), _) if a == deciding => (Some(deciding), left_error),
            (_, Some(b)) if b == deciding => (Some(deciding), right_error),
            (None, _) => (None, left_error),
            (_, None) => (None, right_error),
            (Some(_), Some(_)) => {
                return match left_error.or(right_error) {
                    Some(error) => Err(error),
                    None => self.operate(operator, (left, &left_value), (right, &right_value)),
                };
            }
        };
        if let Some(error) = error {
            self.fail(error, left)?;
        }
        let unknown = || {
            Value::pending(
                Type::Bool,
                self.rules.not_null(),
                Needs::of([&left_value, &right_value]),
            )
        };
        Ok(answer
            .map_or_else(unknown, Value::from)
            .with_marks(left_value.marks() | right_value.marks()))
    }

    fn is_plain_bool(&mut self, id: NodeId) -> Result<bool> {
        Ok(self.yields_to(id, &Type::Bool) && self.is_unmarked(id)?)
    }

    /// An operand as a bool, where null counts as false; `None` when it is unknown.
    fn truth(&self, value: &Value, id: NodeId) -> Result<Option<bool>> {
        let value =
            self.rules.convert(value, &Type::Bool).map_err(|error| self.blame(error, id))?;
        Ok(if value.is_null() { Some(false) } else { value.bare().as_bool() })
    }
}
