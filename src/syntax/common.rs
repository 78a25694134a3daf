//! The rules that HCL and the interpolation language have in common.

use chumsky::prelude::*;

use super::ast::{NodeId, NodeKind};
use super::rules::{Input, Outcome, Rule, accept, child, expect, nested, node, peek, token};
use super::token::Kind;
use crate::value::{BinaryOperator, UnaryOperator, Value};

/// The rule for what stands between operators.
pub(super) trait Operand: Fn(&mut Input<'_, '_>) -> Outcome<NodeId> + Copy {}

impl<F: Fn(&mut Input<'_, '_>) -> Outcome<NodeId> + Copy> Operand for F {}

/// Operands with any operators between them, and perhaps `? :`.
#[inline]
pub(super) fn expression<'a>(operand: impl Operand) -> impl Rule<'a, NodeId> {
    custom(move |input| nested(input, move |input| conditional(input, operand)))
}

fn conditional(input: &mut Input<'_, '_>, operand: impl Operand) -> Outcome<NodeId> {
    let condition = operation(input, operand, 0)?;
    if peek(input).kind != Kind::Question || !input.state().builder.profile.logic {
        return Ok(condition);
    }
    let colon = expect(Kind::Colon, "`:` and the result for a false condition");
    let (consequent, alternative) =
        input.parse(expression(operand).delimited_by(any(), colon).then(expression(operand)))?;
    let kind = NodeKind::Conditional { condition, consequent, alternative };
    Ok(input.state().builder.spanning(kind, condition, alternative))
}

/// Operands joined by operators that bind more tightly than `looser`.
///
/// One look at the next token decides, where chumsky's `pratt` would try each level in turn.
fn operation(input: &mut Input<'_, '_>, operand: impl Operand, looser: u8) -> Outcome<NodeId> {
    let mut left = operand(input)?;
    while let Some((operator, precedence)) = binary_operator(peek(input).kind) {
        // Without logic there is only arithmetic, done from left to right.
        let precedence = if input.state().builder.profile.logic {
            precedence
        } else {
            u8::from(precedence >= SUM)
        };
        if precedence <= looser {
            break;
        }
        input.skip();
        let right = operation(input, operand, precedence)?;
        left =
            input.state().builder.spanning(NodeKind::Binary { operator, left, right }, left, right);
    }
    Ok(left)
}

const SUM: u8 = 5;

#[inline]
fn binary_operator(kind: Kind) -> Option<(BinaryOperator, u8)> {
    Some(match kind {
        Kind::Or => (BinaryOperator::Or, 1),
        Kind::And => (BinaryOperator::And, 2),
        Kind::Equal => (BinaryOperator::Equal, 3),
        Kind::NotEqual => (BinaryOperator::NotEqual, 3),
        Kind::Less => (BinaryOperator::Less, 4),
        Kind::LessOrEqual => (BinaryOperator::LessOrEqual, 4),
        Kind::Greater => (BinaryOperator::Greater, 4),
        Kind::GreaterOrEqual => (BinaryOperator::GreaterOrEqual, 4),
        Kind::Plus => (BinaryOperator::Add, SUM),
        Kind::Minus => (BinaryOperator::Subtract, SUM),
        Kind::Star => (BinaryOperator::Multiply, 6),
        Kind::Slash => (BinaryOperator::Divide, 6),
        Kind::Percent => (BinaryOperator::Modulo, 6),
        _ => return None,
    })
}

/// The next token, taken as `operator`, and its operand.
pub(super) fn unary<'a>(operator: UnaryOperator, operand: impl Operand) -> impl Rule<'a, NodeId> {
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
    custom(move |input| {
        let mut count = 0;
        while peek(input).kind != close {
            input.parse(child(&item))?;
            count += 1;
            if !accept(input, Kind::Comma) {
                break;
            }
        }
        Ok(count)
    })
}
