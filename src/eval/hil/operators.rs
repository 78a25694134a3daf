//! Operators on 64-bit integers and floats, and the conditional.

use std::cmp::Ordering;

use super::Interpreter;
use crate::diagnostic::{Error, Result};
use crate::syntax::ast::NodeId;
use crate::value::legacy::{Datum, Sort};
use crate::value::{BinaryOperator as Op, Type, UnaryOperator};

impl Interpreter<'_> {
    /// `-x` is `0 - x`, and `!x` is `false == x`.
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: NodeId) -> Result<Datum> {
        let (operator, left) = match operator {
            UnaryOperator::Negate => (Op::Subtract, Datum::Int(0)),
            UnaryOperator::Not => (Op::Equal, Datum::Bool(false)),
        };
        let right = self.eval(operand)?;
        self.binary(operator, [(left, operand), (right, operand)])
    }

    pub(super) fn binary(
        &self,
        operator: Op,
        [left, right]: [(Datum, NodeId); 2],
    ) -> Result<Datum> {
        if let Some(unknown) = Datum::waiting_for([&left.0, &right.0]) {
            return Ok(unknown.of_type(Type::String));
        }
        let promotes = self.run.rules().0.promotes_integers;
        let sort = match (operator, left.0.sort(), right.0.sort()) {
            (Op::And | Op::Or, ..) => Sort::Bool,
            (Op::Equal | Op::NotEqual, Sort::List | Sort::Map, _) => {
                return Err(Error::new("lists and maps cannot be compared"));
            }
            (Op::Equal | Op::NotEqual, left, _) => left,
            (_, Sort::Int, _) if !promotes => Sort::Int,
            (_, Sort::Float, _) | (_, _, Sort::Float) => Sort::Float,
            _ => Sort::Int,
        };
        self.run.budget.spend_bytes(left.0.bytes().len().max(right.0.bytes().len()) as u64)?;
        match (self.converted(left, sort)?, self.converted(right, sort)?) {
            (Datum::Int(left), Datum::Int(right)) => integers(operator, left, right),
            (Datum::Float(left), Datum::Float(right)) => floats(operator, left, right),
            (Datum::Bool(left), Datum::Bool(right)) => Ok(match operator {
                Op::And => Datum::Bool(left && right),
                Op::Or => Datum::Bool(left || right),
                _ => comparison(operator, Some(left.cmp(&right))),
            }),
            (left, right) => Ok(comparison(operator, Some(left.bytes().cmp(right.bytes())))),
        }
    }

    /// Both results take the type of the first, unless that is a string.
    pub(super) fn conditional(
        &mut self,
        condition: NodeId,
        consequent: NodeId,
        alternative: NodeId,
    ) -> Result<Datum> {
        let (test, first, second) =
            (self.eval(condition)?, self.eval(consequent)?, self.eval(alternative)?);
        let is_collection = |datum: &Datum| matches!(datum.sort(), Sort::List | Sort::Map);
        if !matches!(test, Datum::Unknown(_)) && (is_collection(&first) || is_collection(&second)) {
            return Err(Error::new("a conditional cannot give a list or a map in this dialect")
                .with_hint("choose between strings, and `split` the result"));
        }
        if let Some(unknown) = Datum::waiting_for([&test, &first, &second]) {
            return Ok(unknown.of_type(Type::String));
        }
        let sort = if first.sort() == Sort::Text { second.sort() } else { first.sort() };
        let test = self.converted((test, condition), Sort::Bool)?;
        let first = self.converted((first, consequent), sort)?;
        let second = self.converted((second, alternative), sort)?;
        Ok(if matches!(test, Datum::Bool(true)) { first } else { second })
    }
}

fn integers(operator: Op, left: i64, right: i64) -> Result<Datum> {
    Ok(Datum::Int(match operator {
        Op::Divide | Op::Modulo if right == 0 => return Err(Error::new("cannot divide by zero")),
        Op::Add => left.wrapping_add(right),
        Op::Subtract => left.wrapping_sub(right),
        Op::Multiply => left.wrapping_mul(right),
        Op::Divide => left.wrapping_div(right),
        Op::Modulo => left.wrapping_rem(right),
        _ => return Ok(comparison(operator, Some(left.cmp(&right)))),
    }))
}

fn floats(operator: Op, left: f64, right: f64) -> Result<Datum> {
    Ok(Datum::Float(match operator {
        Op::Add => left + right,
        Op::Subtract => left - right,
        Op::Multiply => left * right,
        Op::Divide => left / right,
        Op::Modulo => return Err(Error::new("`%` takes integers, not floats")),
        _ => return Ok(comparison(operator, left.partial_cmp(&right))),
    }))
}

fn comparison(operator: Op, order: Option<Ordering>) -> Datum {
    Datum::Bool(match operator {
        Op::Less => order.is_some_and(Ordering::is_lt),
        Op::LessOrEqual => order.is_some_and(Ordering::is_le),
        Op::Greater => order.is_some_and(Ordering::is_gt),
        Op::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        Op::NotEqual => !order.is_some_and(Ordering::is_eq),
        _ => order.is_some_and(Ordering::is_eq),
    })
}
