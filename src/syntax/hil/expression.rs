//! The grammar of interpolations.

use chumsky::prelude::*;

use crate::diagnostic::Span;
use crate::syntax::ast::{NodeId, NodeKind, Step, StepKind};
use crate::syntax::common::{self, constant, items, parenthesized, unary};
use crate::syntax::rules::{
    Input, Matched, Outcome, Rule, child, expect, located, node, peek, peek_second, token,
    unexpected,
};
use crate::syntax::token::{Kind, Token};
use crate::value::legacy::parse_integer;
use crate::value::{UnaryOperator, Value};

pub(super) fn expression<'a>() -> impl Rule<'a, NodeId> {
    common::expression(operand)
}

fn operand(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let first = peek(input);
    let logic = input.state().builder.profile.logic;
    match (first.kind, input.state().text(first)) {
        (Kind::Identifier, word @ ("true" | "false")) if logic => {
            input.parse(constant(|| Value::from(word == "true")))
        }
        (Kind::Identifier, _) if peek_second(input) == Kind::OpenParen => call(input),
        (Kind::Identifier, _) => variable(input),
        (Kind::Number, _) => input.parse(number()),
        (Kind::OpenQuote, _) => string(input),
        (Kind::OpenParen, _) => input.parse(parenthesized(expression())),
        (Kind::Minus, _) => input.parse(unary(UnaryOperator::Negate, operand)),
        (Kind::Bang, _) if logic => input.parse(unary(UnaryOperator::Not, operand)),
        _ => input.parse(unexpected("an expression")),
    }
}

fn number<'a>() -> impl Rule<'a, NodeId> {
    token(Kind::Number).try_map_with(|token, matched: &mut Matched<'a, '_>| {
        let state = matched.state();
        let (text, span) = (state.text(token), state.locate(token));
        let loose = state.builder.profile.loose_literals;
        let kind = if text.contains('.') {
            let valid = |float: &f64| float.is_finite() && (loose || !text.ends_with('.'));
            text.parse().ok().filter(valid).map(NodeKind::Float)
        } else {
            let integer = if loose { parse_integer(text) } else { text.parse().ok() };
            integer.map(|integer| NodeKind::Literal(integer.into()))
        };
        match kind {
            Some(kind) => Ok(state.builder.node(kind, span)),
            None => Err(state.refuse("this is not a valid 64-bit number", span)),
        }
    })
}

fn call(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let close = expect(Kind::CloseParen, "`,` or `)`");
    let arguments =
        items(expression(), Kind::CloseParen).delimited_by(token(Kind::OpenParen), close);
    input.parse(any().then(arguments).try_map_with(
        |(name, count): (Token, _), matched: &mut Matched<'_, '_>| {
            let end = matched.span().end;
            let state = matched.state();
            let last = state.tokens[end - 2];
            if last.kind == Kind::Comma && !state.builder.profile.logic {
                let span = state.locate(last);
                return Err(state.refuse("no comma may follow the last argument", span));
            }
            let (name, arguments) = (state.name(name.span), state.builder.children(count));
            Ok(node(NodeKind::Call { name, arguments, expands_last: false }, matched))
        },
    ))
}

/// A dotted name, and at most one index.
fn variable(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let index = expression()
        .delimited_by(token(Kind::OpenBracket), expect(Kind::CloseBracket, "an operator or `]`"))
        .map_with(|key, matched| Step { kind: StepKind::Index(key), span: located(matched) });
    let (name, index) = input.parse(token(Kind::Identifier).then(index.or_not()))?;
    let state = input.state();
    let mut parts = state.text(name).split('.');
    let mut end = name.span.start + parts.next().map_or(0, str::len) as u32;
    let root = state.name(Span { end, ..name.span });
    let count = parts.clone().count();
    for (position, part) in parts.enumerate() {
        let dot = end;
        end += 1 + part.len() as u32;
        let kind = match part {
            "*" => StepKind::AttributeSplat((count - position - 1) as u32),
            _ => StepKind::Attribute(state.name(Span { start: dot + 1, end })),
        };
        let span = state.fragment.locate(Span { start: dot, end });
        state.builder.open_steps.push(Step { kind, span });
    }
    state.builder.open_steps.extend(index);
    let steps = state.builder.steps(count + usize::from(index.is_some()));
    let start = state.locate(name);
    Ok(state.builder.reference(root, steps, index.map_or(start, |index| start.to(index.span))))
}

fn string(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let loose = input.state().builder.profile.loose_literals;
    // With loose literals, strings side by side are one, and a lone interpolation keeps its type.
    let quoted = parts().delimited_by(token(Kind::OpenQuote), expect(Kind::CloseTemplate, "`\"`"));
    let strings = quoted
        .clone()
        .foldl(quoted.repeated().at_most(if loose { usize::MAX } else { 0 }), Parts::and);
    let lone = if loose { NodeKind::Parenthesized } else { NodeKind::Interpolation };
    input.parse(strings.map_with(|parts, matched| parts.close(lone, matched)))
}

pub(super) fn template<'a>() -> impl Rule<'a, NodeId> {
    parts().map_with(|parts, matched| parts.close(NodeKind::Interpolation, matched))
}

/// The open parts of a string.
#[derive(Clone, Copy, Default)]
struct Parts {
    count: usize,
    interpolated: bool,
}

impl Parts {
    fn and(self, more: Self) -> Self {
        Self {
            count: self.count + more.count,
            interpolated: self.interpolated || more.interpolated,
        }
    }

    fn close(self, lone: fn(NodeId) -> NodeKind, matched: &mut Matched<'_, '_>) -> NodeId {
        let span = located(matched);
        let builder = &mut matched.state().builder;
        builder.template(self.count, self.interpolated.then_some(lone), span)
    }
}

fn parts<'a>() -> impl Rule<'a, Parts> {
    let close = expect(Kind::CloseSequence, "an operator or `}`");
    let interpolation = child(expression())
        .delimited_by(token(Kind::OpenInterpolation), close)
        .map(|()| Parts { count: 1, interpolated: true });
    let text = child(text()).map(|()| Parts { count: 1, interpolated: false });
    empty().to(Parts::default()).foldl(interpolation.or(text).repeated(), Parts::and)
}

fn text<'a>() -> impl Rule<'a, NodeId> {
    token(Kind::QuotedText).or(token(Kind::Line)).try_map_with(
        |token, matched: &mut Matched<'a, '_>| {
            let state = matched.state();
            let (raw, span) = (state.text(token), state.locate(token));
            match unescape(
                raw,
                token.kind == Kind::QuotedText,
                state.builder.profile.loose_literals,
            ) {
                Some(text) => Ok(state.builder.verbatim(&text, span)),
                None => Err(state
                    .refuse(r#"in an interpolation, the only escapes are \n, \" and \\"#, span)),
            }
        },
    )
}

fn unescape(raw: &str, quoted: bool, loose: bool) -> Option<String> {
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(at) = memchr::memchr2(b'$', b'\\', rest.as_bytes()) {
        let (character, length) = match rest.as_bytes()[at..] {
            [b'$', b'$', ..] => ('$', 2),
            [b'\\', b'n', ..] if quoted => ('\n', 2),
            [b'\\', next @ (b'"' | b'\\'), ..] if quoted => (next.into(), 2),
            [b'\\', ..] if quoted && !loose => return None,
            _ => (rest.as_bytes()[at].into(), 1),
        };
        text.push_str(&rest[..at]);
        text.push(character);
        rest = &rest[at + length..];
    }
    Some(text + rest)
}
