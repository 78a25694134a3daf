//! The rules that HCL and the interpolation language have in common.

use chumsky::pratt::{infix, left};
use chumsky::prelude::*;

use super::ast::{NodeId, NodeKind};
use super::rules::{Input, Matched, Outcome, Rule, before, child, expect, nested, node, token};
use super::token::{Kind, Token};
use crate::value::{BinaryOperator, UnaryOperator, Value};

pub(super) fn conditional<'a>(
    operation: impl Rule<'a, NodeId>,
    expression: impl Rule<'a, NodeId>,
) -> impl Rule<'a, NodeId> {
    let branches = token(Kind::Question)
        .ignore_then(expression.clone())
        .then_ignore(expect(Kind::Colon, "`:` and the result for a false condition"))
        .then(expression);
    operation.then(branches.or_not()).map_with(|(condition, branches), matched| {
        branches.map_or(condition, |(consequent, alternative)| {
            node(NodeKind::Conditional { condition, consequent, alternative }, matched)
        })
    })
}

macro_rules! level {
    ($precedence:literal: $($kind:ident => $operator:ident),+) => {
        infix(
            left($precedence),
            select! { $(Token { kind: Kind::$kind, .. } => BinaryOperator::$operator),+ },
            |left, operator, right, matched: &mut Matched<'_, '_>| {
                node(NodeKind::Binary { operator, left, right }, matched)
            },
        )
    };
}

pub(super) fn operation<'a>(operand: impl Rule<'a, NodeId>) -> impl Rule<'a, NodeId> {
    operand.pratt((
        level!(1: Or => Or),
        level!(2: And => And),
        level!(3: Equal => Equal, NotEqual => NotEqual),
        level!(4: Less => Less, LessOrEqual => LessOrEqual,
            Greater => Greater, GreaterOrEqual => GreaterOrEqual),
        level!(5: Plus => Add, Minus => Subtract),
        level!(6: Star => Multiply, Slash => Divide, Percent => Modulo),
    ))
}

/// Arithmetic from left to right, with no precedence.
pub(super) fn flat_operation<'a>(operand: impl Rule<'a, NodeId>) -> impl Rule<'a, NodeId> {
    operand.pratt(level!(1: Plus => Add, Minus => Subtract,
        Star => Multiply, Slash => Divide, Percent => Modulo))
}

/// The next token, taken as `operator`, and its operand.
pub(super) fn unary<'a>(
    operator: UnaryOperator,
    operand: fn(&mut Input<'_, '_>) -> Outcome<NodeId>,
) -> impl Rule<'a, NodeId> {
    any()
        .ignore_then(custom(move |input| nested(input, operand)))
        .map_with(move |operand, matched| node(NodeKind::Unary { operator, operand }, matched))
}

pub(super) fn parenthesized<'a>(expression: impl Rule<'a, NodeId>) -> impl Rule<'a, NodeId> {
    expression
        .delimited_by(token(Kind::OpenParen), expect(Kind::CloseParen, "an operator or `)`"))
        .map_with(|inner, matched| node(NodeKind::Parenthesized(inner), matched))
}

/// The next token, taken as a literal.
pub(super) fn constant<'a>(value: impl Fn() -> Value + Clone) -> impl Rule<'a, NodeId> {
    any().map_with(move |_, matched| node(NodeKind::Literal(value()), matched))
}

/// Opens the children between commas, up to `close`, and gives their number.
pub(super) fn items<'a>(item: impl Rule<'a, NodeId>, close: Kind) -> impl Rule<'a, usize> {
    before(close, child(item)).separated_by(token(Kind::Comma)).allow_trailing().count()
}
