//! Operators, operands, calls and traversals.

use chumsky::pratt::{infix, left};
use chumsky::prelude::*;
use chumsky::primitive::select;

use super::token::Kind;
use super::{Input, Matched, State, Token, collection, template};
use crate::diagnostic::Span;
use crate::syntax::ast::{Name, NodeId, NodeKind, Step, StepKind};
use crate::syntax::rules::{
    Outcome, Rule, before, binary, child, expect, located, nested, node, peek, peek_second, token,
    unexpected,
};
use crate::value::{BinaryOperator, Number, UnaryOperator, Value};

pub(super) fn expression<'a>() -> impl Rule<'a, Kind, NodeId> {
    custom(|input| nested(input, conditional))
}

fn conditional(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let branches = token(Kind::Question)
        .ignore_then(expression())
        .then_ignore(expect(Kind::Colon, "`:` and the result for a false condition"))
        .then(expression());
    input.parse(operation().then(branches.or_not()).map_with(|(condition, branches), matched| {
        branches.map_or(condition, |(consequent, alternative)| {
            node(NodeKind::Conditional { condition, consequent, alternative }, matched)
        })
    }))
}

fn operation<'a>() -> impl Rule<'a, Kind, NodeId> {
    use BinaryOperator as Op;
    macro_rules! level {
        ($precedence:literal: $($kind:ident => $operator:ident),+) => {
            infix(
                left($precedence),
                select! { $(Token { kind: Kind::$kind, .. } => Op::$operator),+ },
                binary,
            )
        };
    }
    custom(operand).pratt((
        level!(1: Or => Or),
        level!(2: And => And),
        level!(3: Equal => Equal, NotEqual => NotEqual),
        level!(4: Less => Less, LessOrEqual => LessOrEqual, Greater => Greater, GreaterOrEqual => GreaterOrEqual),
        level!(5: Plus => Add, Minus => Subtract),
        level!(6: Star => Multiply, Slash => Divide, Percent => Modulo),
    ))
}

fn operand(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let first = peek(input);
    let target = match first.kind {
        Kind::Identifier => match (peek_second(input), input.state().text(first)) {
            (Kind::OpenParen | Kind::DoubleColon, _) => input.parse(call()),
            (_, "true") => input.parse(constant(|| Value::from(true))),
            (_, "false") => input.parse(constant(|| Value::from(false))),
            (_, "null") => input.parse(constant(|| Value::NULL)),
            _ => return input.parse(variable()),
        },
        Kind::PlainString => input.parse(template::plain_string()),
        Kind::Number => input.parse(number()),
        Kind::OpenQuote | Kind::OpenHeredoc => template::string(input),
        Kind::OpenBracket => collection::tuple(input),
        Kind::OpenBrace => collection::object(input),
        Kind::OpenParen => input.parse(parenthesized()),
        Kind::Minus => return input.parse(unary(UnaryOperator::Negate)),
        Kind::Bang => return input.parse(unary(UnaryOperator::Not)),
        _ => input.parse(unexpected("an expression")),
    }?;
    traversal(input, target)
}

fn unary<'a>(operator: UnaryOperator) -> impl Rule<'a, Kind, NodeId> {
    any()
        .ignore_then(custom(|input| nested(input, operand)))
        .map_with(move |operand, matched| node(NodeKind::Unary { operator, operand }, matched))
}

fn parenthesized<'a>() -> impl Rule<'a, Kind, NodeId> {
    expression()
        .delimited_by(token(Kind::OpenParen), expect(Kind::CloseParen, "an operator or `)`"))
        .map_with(|inner, matched| node(NodeKind::Parenthesized(inner), matched))
}

fn constant<'a>(value: impl Fn() -> Value + Clone) -> impl Rule<'a, Kind, NodeId> {
    any().map_with(move |_, matched| node(NodeKind::Literal(value()), matched))
}

fn number<'a>() -> impl Rule<'a, Kind, NodeId> {
    token(Kind::Number).try_map_with(|token, matched: &mut Matched<'a, '_>| {
        let state = matched.state();
        let span = state.locate(token);
        match Number::parse(state.text(token)) {
            Ok(number) => Ok(state.builder.literal(number, span)),
            Err(error) if error.halts() => Err(state.fail(error.at(span))),
            Err(_) => Err(state.refuse("this is not a valid number", span)),
        }
    })
}

/// A name that is a keyword where it stands.
pub(super) fn keyword<'a>(word: &'static str) -> impl Rule<'a, Kind, ()> {
    select(move |token: Token, matched: &mut Matched<'a, '_>| {
        (token.kind == Kind::Identifier && matched.state().text(token) == word).then_some(())
    })
}

fn call<'a>() -> impl Rule<'a, Kind, NodeId> {
    let arguments =
        before(Kind::CloseParen, child(expression())).separated_by(token(Kind::Comma)).allow_trailing();
    function_name()
        .then_ignore(expect(Kind::OpenParen, "`(` after the function's name"))
        .then(arguments.count())
        .then(token(Kind::Ellipsis).or_not())
        .then_ignore(expect(Kind::CloseParen, "`,` or `)`"))
        .map_with(|((name, count), ellipsis), matched| {
            let arguments = matched.state().builder.children(count);
            node(NodeKind::Call { name, arguments, expands_last: ellipsis.is_some() }, matched)
        })
}

fn function_name<'a>() -> impl Rule<'a, Kind, Name> {
    let segment = token(Kind::DoubleColon).then(expect(Kind::Identifier, "a name after `::`"));
    token(Kind::Identifier).then(segment.repeated().count()).try_map_with(
        |(first, segments), matched: &mut Matched<'a, '_>| {
            let run = matched.span();
            let state = matched.state();
            if segments == 0 {
                return Ok(state.name(first.span));
            }
            if !state.builder.profile.namespaced_functions {
                let span = state.span(run);
                return Err(state.refuse("this dialect has no `::` in function names", span));
            }
            let tokens = &state.tokens[run.into_range()];
            let name: String = tokens.iter().map(|&token| state.text(token)).collect();
            Ok(state.builder.decoded_name(&name))
        },
    )
}

fn variable<'a>() -> impl Rule<'a, Kind, NodeId> {
    custom(|input: &mut Input<'a, '_>| {
        let root = input.parse(token(Kind::Identifier))?;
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
    })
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
    let after_dot = choice((
        token(Kind::Identifier).map_with(|name, matched: &mut Matched<'_, '_>| {
            StepKind::Attribute(matched.state().name(name.span))
        }),
        token(Kind::Star).to(StepKind::AttributeSplat(0)),
        dotted_index().map(StepKind::Index),
        unexpected("an attribute name after `.`"),
    ));
    let in_brackets = token(Kind::Star).to(StepKind::Splat).or(expression().map(StepKind::Index));
    let step = token(Kind::Dot).ignore_then(after_dot).or(in_brackets
        .delimited_by(token(Kind::OpenBracket), expect(Kind::CloseBracket, "an operator or `]`")));
    let mut splat = None;
    let (mut count, mut span) = (0, start);
    while let opening @ (Kind::Dot | Kind::OpenBracket) = peek(input).kind {
        let step = input.parse((&step).map_with(|kind, matched| Step { kind, span: located(matched) }))?;
        splat = splat.filter(|_| opening == Kind::Dot);
        open_step(input.state(), step, &mut splat)?;
        (count, span) = (count + 1, start.to(step.span));
    }
    Ok((count, span))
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
fn dotted_index<'a>() -> impl Rule<'a, Kind, NodeId> {
    number().try_map_with(|index, matched: &mut Matched<'a, '_>| {
        let first = matched.span().start;
        let state = matched.state();
        if state.text(state.tokens[first]).contains('.') {
            let span = state.builder.span(index);
            return Err(state.refuse("this reads as one number; write the indices as `[0][1]`", span));
        }
        Ok(index)
    })
}
