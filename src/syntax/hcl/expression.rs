//! Operators, operands, calls and traversals.

use chumsky::prelude::*;
use chumsky::primitive::select;

use super::{collection, template};
use crate::diagnostic::Span;
use crate::syntax::ast::{Name, NodeId, NodeKind, Step, StepKind};
use crate::syntax::common::{self, constant, items, parenthesized, unary};
use crate::syntax::rules::{
    Input, Matched, Outcome, Rule, State, accept, expect, peek, peek_second, token, unexpected,
};
use crate::syntax::token::{Kind, Token};
use crate::value::{UnaryOperator, Value};

pub(super) fn expression<'a>() -> impl Rule<'a, NodeId> {
    common::expression(operand)
}

fn operand(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let first = peek(input);
    let target = match first.kind {
        Kind::Identifier => match (peek_second(input), input.state().text(first)) {
            (Kind::OpenParen | Kind::DoubleColon, _) => call(input, first),
            (_, "true") => input.parse(constant(|| Value::from(true))),
            (_, "false") => input.parse(constant(|| Value::from(false))),
            (_, "null") => input.parse(constant(|| Value::NULL)),
            _ => return variable(input, first),
        },
        Kind::PlainString => input.parse(template::plain_string()),
        Kind::Number => input.parse(number()),
        Kind::OpenQuote | Kind::OpenHeredoc => template::string(input),
        Kind::OpenBracket => collection::tuple(input),
        Kind::OpenBrace => collection::object(input),
        Kind::OpenParen => input.parse(parenthesized(expression())),
        Kind::Minus => return input.parse(unary(UnaryOperator::Negate, operand)),
        Kind::Bang => return input.parse(unary(UnaryOperator::Not, operand)),
        _ => input.parse(unexpected("an expression")),
    }?;
    traversal(input, target)
}

fn number<'a>() -> impl Rule<'a, NodeId> {
    token(Kind::Number).try_map_with(|token, matched: &mut Matched<'a, '_>| {
        let state = matched.state();
        let span = state.locate(token);
        let text = state.text(token);
        match state.builder.number(text) {
            Ok(number) => Ok(state.builder.literal(number, span)),
            Err(error) if error.halts() => Err(state.fail(error.at(span))),
            Err(_) => Err(state.refuse("this is not a valid number", span)),
        }
    })
}

/// A name that is a keyword where it stands.
pub(super) fn keyword<'a>(word: &'static str) -> impl Rule<'a, ()> {
    select(move |token: Token, matched: &mut Matched<'a, '_>| {
        (token.kind == Kind::Identifier && matched.state().text(token) == word).then_some(())
    })
}

fn call(input: &mut Input<'_, '_>, first: Token) -> Outcome<NodeId> {
    let name = if peek_second(input) == Kind::OpenParen {
        input.skip();
        input.state().name(first.span)
    } else {
        input.parse(namespaced_name())?
    };
    let open = expect(Kind::OpenParen, "`(` after the function's name");
    let count = input.parse(open.ignore_then(items(expression(), Kind::CloseParen)))?;
    let expands_last = accept(input, Kind::Ellipsis);
    let close = input.parse(expect(Kind::CloseParen, "`,` or `)`"))?;
    let state = input.state();
    let (arguments, span) =
        (state.builder.children(count), state.fragment.locate(first.span.to(close.span)));
    Ok(state.builder.node(NodeKind::Call { name, arguments, expands_last }, span))
}

fn namespaced_name<'a>() -> impl Rule<'a, Name> {
    let segment = token(Kind::DoubleColon).then(expect(Kind::Identifier, "a name after `::`"));
    any().then(segment.repeated()).try_map_with(|_, matched: &mut Matched<'a, '_>| {
        let run = matched.span();
        let state = matched.state();
        if !state.builder.profile.namespaced_functions {
            let span = state.span(run);
            return Err(state.refuse("this dialect has no `::` in function names", span));
        }
        let tokens = &state.tokens[run.into_range()];
        let name: String = tokens.iter().map(|&token| state.text(token)).collect();
        Ok(state.builder.decoded_name(&name))
    })
}

fn variable(input: &mut Input<'_, '_>, root: Token) -> Outcome<NodeId> {
    input.skip();
    let state = input.state();
    let (name, start) = (state.text(root), state.locate(root));
    if let Some(slot) = state.bound.iter().rposition(|bound| *bound == name) {
        let target = state.builder.node(NodeKind::Bound(slot as u32), start);
        return traversal(input, target);
    }
    let (count, span) = steps(input, start)?;
    let state = input.state();
    let (root, steps) = (state.name(root.span), state.builder.steps(count));
    Ok(state.builder.reference(root, steps, span))
}

/// Any steps that follow `target`.
#[inline]
fn traversal(input: &mut Input<'_, '_>, target: NodeId) -> Outcome<NodeId> {
    if !matches!(peek(input).kind, Kind::Dot | Kind::OpenBracket) {
        return Ok(target);
    }
    let start = input.state().builder.span(target);
    let (count, span) = steps(input, start)?;
    let builder = &mut input.state().builder;
    let steps = builder.steps(count);
    Ok(builder.node(NodeKind::Traversal { target, steps }, span))
}

/// Opens as many steps as follow. Gives their number, and `start` extended over them.
fn steps(input: &mut Input<'_, '_>, start: Span) -> Outcome<(usize, Span)> {
    let mut splat = None;
    let (mut count, mut span) = (0, start);
    while let opening @ (Kind::Dot | Kind::OpenBracket) = peek(input).kind {
        let step = step(input)?;
        splat = splat.filter(|_| opening == Kind::Dot);
        open_step(input.state(), step, &mut splat)?;
        (count, span) = (count + 1, start.to(step.span));
    }
    Ok((count, span))
}

#[inline]
fn step(input: &mut Input<'_, '_>) -> Outcome<Step> {
    let opening = input.parse(any())?;
    let next = peek(input);
    let (kind, last) = match (opening.kind, next.kind) {
        (Kind::Dot, Kind::Identifier) => {
            input.skip();
            (StepKind::Attribute(input.state().name(next.span)), next)
        }
        (Kind::Dot, Kind::Star) => (input.parse(any().to(StepKind::AttributeSplat(0)))?, next),
        (Kind::Dot, Kind::Number) => (StepKind::Index(input.parse(dotted_index())?), next),
        (Kind::Dot, _) => return input.parse(unexpected("an attribute name after `.`")),
        _ => {
            let key = token(Kind::Star).to(StepKind::Splat).or(expression().map(StepKind::Index));
            input.parse(key.then(expect(Kind::CloseBracket, "an operator or `]`")))?
        }
    };
    Ok(Step { kind, span: input.state().fragment.locate(opening.span.to(last.span)) })
}

/// Adds a step, and counts it in the `.*` that it belongs to, whose position `splat` tracks.
#[inline]
fn open_step(state: &mut State<'_>, step: Step, splat: &mut Option<usize>) -> Outcome<()> {
    let open = &mut state.builder.open_steps;
    match (step.kind, *splat) {
        (StepKind::AttributeSplat(_), Some(_)) => {
            return Err(state.refuse("`.*` cannot follow another `.*`; use `[*]`", step.span));
        }
        (StepKind::AttributeSplat(_), None) => *splat = Some(open.len()),
        (_, Some(at)) => open[at].kind = StepKind::AttributeSplat((open.len() - at) as u32),
        (_, None) => {}
    }
    open.push(step);
    Ok(())
}

/// The `0` of `list.0`.
fn dotted_index<'a>() -> impl Rule<'a, NodeId> {
    number().try_map_with(|index, matched: &mut Matched<'a, '_>| {
        let first = matched.span().start;
        let state = matched.state();
        if state.text(state.tokens[first]).contains('.') {
            let span = state.builder.span(index);
            return Err(
                state.refuse("this reads as one number; write the indices as `[0][1]`", span)
            );
        }
        Ok(index)
    })
}
