//! The arithmetic, comparison and logic operators.

use std::cmp::Ordering;

use super::{Needs, Number, Refinement, Repr, Rules, Type, Value};
use crate::diagnostic::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOperator {
    Not,
    Negate,
}

impl UnaryOperator {
    /// The type of the operand, and of the result.
    pub fn ty(self) -> Type {
        match self {
            Self::Not => Type::Bool,
            Self::Negate => Type::Number,
        }
    }

    pub fn apply(self, operand: &Value, rules: Rules) -> Result<Value> {
        let operand = rules.convert_non_null(operand, &self.ty())?;
        let result: Value = match &operand.bare().0 {
            Repr::Bool(value) => (!value).into(),
            Repr::Number(number) => number.negate().into(),
            // Terraform drops the marks of an unknown here. They return once it is known.
            _ => return Ok(Value::pending(self.ty(), rules.not_null(), Needs::of([&operand]))),
        };
        Ok(result.with_marks(operand.marks()))
    }
}

impl BinaryOperator {
    pub fn operand_type(self) -> Type {
        match self {
            Self::Or | Self::And => Type::Bool,
            Self::Equal | Self::NotEqual => Type::Dynamic,
            _ => Type::Number,
        }
    }

    pub fn result_type(self) -> Type {
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Modulo => {
                Type::Number
            }
            _ => Type::Bool,
        }
    }

    /// An error about one operand says which with [`Error::in_argument`](crate::Error::in_argument).
    #[inline]
    pub fn apply(self, left: &Value, right: &Value, rules: Rules) -> Result<Value> {
        match (self, &left.0, &right.0) {
            (Self::Equal, Repr::String(a), Repr::String(b)) => Ok((a == b).into()),
            (Self::NotEqual, Repr::String(a), Repr::String(b)) => Ok((a != b).into()),
            (Self::Or | Self::And, ..) => self.apply_in_general(left, right, rules),
            (_, Repr::Number(a), Repr::Number(b)) => self.on_numbers(a, b, rules),
            _ => self.apply_in_general(left, right, rules),
        }
    }

    fn apply_in_general(self, left: &Value, right: &Value, rules: Rules) -> Result<Value> {
        let known = if let Self::Equal | Self::NotEqual = self {
            rules.equal(left, right).map(|equal| (equal == (self == Self::Equal)).into())
        } else {
            let ty = self.operand_type();
            let left = rules.convert_non_null(left, &ty).map_err(|error| error.in_argument(0))?;
            let right = rules.convert_non_null(right, &ty).map_err(|error| error.in_argument(1))?;
            match (&left.bare().0, &right.bare().0) {
                (Repr::Number(a), Repr::Number(b)) => Some(self.on_numbers(a, b, rules)?),
                (Repr::Bool(a), Repr::Bool(b)) => {
                    Some(if self == Self::Or { *a || *b } else { *a && *b }.into())
                }
                _ => self.on_bounds(&left.refinement(), &right.refinement()).map(Value::from),
            }
        };
        let unknown =
            || Value::pending(self.result_type(), rules.not_null(), Needs::of([left, right]));
        Ok(known.unwrap_or_else(unknown).with_marks(left.deep_marks() | right.deep_marks()))
    }

    #[inline]
    fn on_numbers(self, a: &Number, b: &Number, rules: Rules) -> Result<Value> {
        let refined = rules.0.refined_arithmetic;
        let equal = || if refined { a == b } else { a.compare(b).is_eq() };
        Ok(match self {
            Self::Multiply if !refined => a.multiply_narrowly(b)?.into(),
            Self::Modulo if !refined => a.modulo_narrowly(b)?.into(),
            Self::Add => a.add(b)?.into(),
            Self::Subtract => a.subtract(b)?.into(),
            Self::Multiply => a.multiply(b)?.into(),
            Self::Divide => a.divide(b)?.into(),
            Self::Modulo => a.modulo(b)?.into(),
            Self::Less => a.compare(b).is_lt().into(),
            Self::Greater => a.compare(b).is_gt().into(),
            Self::LessOrEqual => (a.compare(b).is_lt() || equal()).into(),
            Self::GreaterOrEqual => (a.compare(b).is_gt() || equal()).into(),
            Self::NotEqual => (!equal()).into(),
            Self::Equal | Self::Or | Self::And => equal().into(),
        })
    }

    /// Answers a comparison of unknown numbers where their ranges lie apart.
    fn on_bounds(self, left: &Refinement, right: &Refinement) -> Option<bool> {
        let lies_below = |a: &Refinement, b: &Refinement| {
            a.most
                .as_ref()
                .zip(b.least.as_ref())
                .is_some_and(|(most, least)| most.compare(least).is_lt())
        };
        let order = match (lies_below(left, right), lies_below(right, left)) {
            (true, _) => Ordering::Less,
            (_, true) => Ordering::Greater,
            _ => return None,
        };
        match self {
            Self::Less | Self::LessOrEqual => Some(order.is_lt()),
            Self::Greater | Self::GreaterOrEqual => Some(order.is_gt()),
            _ => None,
        }
    }
}
