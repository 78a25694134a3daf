//! Strings, heredocs and template files.

use std::borrow::Cow;

use chumsky::prelude::*;

use super::collection::{loop_header, loop_node};
use super::expression::expression;
use super::text::unescape;
use crate::diagnostic::Span;
use crate::syntax::ast::{Loop, LoopResult, NodeId, NodeKind};
use crate::syntax::rules::{
    Input, Matched, Outcome, Rule, State, child, expect, located, nested, node, peek, token,
    unexpected,
};
use crate::syntax::syntax_error;
use crate::syntax::token::{Kind, Token};

pub(super) const PART: &str = "text, an interpolation, `%{ if }` or `%{ for }`";

pub(super) fn plain_string<'a>() -> impl Rule<'a, NodeId> {
    token(Kind::PlainString).map_with(|token, matched: &mut Matched<'a, '_>| {
        let state = matched.state();
        let (text, span) = (state.text(token), state.locate(token));
        state.builder.literal(&text[1..text.len() - 1], span)
    })
}

pub(super) fn string(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    input.parse(contents().delimited_by(any(), expect(Kind::CloseTemplate, PART)).map_with(whole))
}

pub(super) fn file<'a>() -> impl Rule<'a, NodeId> {
    contents().map_with(whole)
}

/// The kind of the first token of a template, and its number of parts.
fn contents<'a>() -> impl Rule<'a, (Kind, usize)> {
    custom(|input| Ok((peek(input).kind, parts(input)?)))
}

fn whole((first, count): (Kind, usize), matched: &mut Matched<'_, '_>) -> NodeId {
    let span = located(matched);
    let builder = &mut matched.state().builder;
    match first {
        Kind::If | Kind::For => {
            let parts = builder.children(count);
            builder.node(NodeKind::Template(parts), span)
        }
        Kind::OpenInterpolation => builder.template(count, Some(NodeKind::Interpolation), span),
        _ => builder.template(count, None, span),
    }
}

/// Opens as many parts as follow, and gives their number.
fn parts(input: &mut Input<'_, '_>) -> Outcome<usize> {
    let interpolation =
        token(Kind::OpenInterpolation).ignore_then(expression()).then_ignore(close());
    let unknown = token(Kind::OpenDirective)
        .ignore_then(unexpected("`if`, `else`, `endif`, `for` or `endfor`"));
    let part = choice((interpolation, quoted(), lines(), conditional(), repetition(), unknown));
    input.parse(child(part).repeated().count())
}

fn close<'a>() -> impl Rule<'a, Token> {
    expect(Kind::CloseSequence, "`}`")
}

fn branch<'a>() -> impl Rule<'a, NodeId> {
    custom(|input| nested(input, parts)).map_with(|count, matched| {
        node(NodeKind::Template(matched.state().builder.children(count)), matched)
    })
}

fn conditional<'a>() -> impl Rule<'a, NodeId> {
    let nothing = empty().map_with(|(), matched: &mut Matched<'a, '_>| {
        node(NodeKind::Template(matched.state().builder.children(0)), matched)
    });
    token(Kind::If)
        .ignore_then(expression())
        .then_ignore(close())
        .then(branch())
        .then(token(Kind::Else).ignore_then(close()).ignore_then(branch()).or(nothing))
        .then_ignore(expect(Kind::EndIf, "`%{ endif }`").then(close()))
        .map_with(|((condition, consequent), alternative), matched| {
            node(NodeKind::Conditional { condition, consequent, alternative }, matched)
        })
}

fn repetition<'a>() -> impl Rule<'a, NodeId> {
    token(Kind::For)
        .ignore_then(custom(loop_header))
        .then_ignore(close())
        .then(branch())
        .then_ignore(expect(Kind::EndFor, "`%{ endfor }`").then(close()))
        .map(|(collection, value)| Loop {
            collection,
            result: LoopResult::Text,
            value,
            filter: None,
        })
        .map_with(loop_node)
}

fn quoted<'a>() -> impl Rule<'a, NodeId> {
    token(Kind::QuotedText).try_map_with(|token, matched: &mut Matched<'a, '_>| {
        let state = matched.state();
        let decoded = decode(state, token)?;
        let source = state.fragment.text;
        let mut text = &*decoded;
        if source[..token.span.start as usize].ends_with("~}") {
            text = text.trim_start();
        }
        if let [b'$' | b'%', b'{', b'~', ..] = source.as_bytes()[token.span.end as usize..] {
            text = text.trim_end();
        }
        let span = state.locate(token);
        Ok(state.builder.literal(text, span))
    })
}

fn lines<'a>() -> impl Rule<'a, NodeId> {
    token(Kind::Line).repeated().at_least(1).to_slice().try_map_with(
        |lines: &[Token], matched: &mut Matched<'a, '_>| {
            let span = located(matched);
            let state = matched.state();
            let mut text = String::with_capacity(span.range().len());
            for &line in lines {
                text.push_str(&decode(state, line)?);
            }
            Ok(state.builder.literal(text, span))
        },
    )
}

/// The text of a token, with its escapes decoded.
pub(super) fn decode<'a>(state: &mut State<'a>, token: Token) -> Outcome<Cow<'a, str>> {
    unescape(state.text(token), token.kind == Kind::QuotedText).map_err(|escape| {
        let start = token.span.start;
        let span =
            state.fragment.locate(Span { start: start + escape.start, end: start + escape.end });
        let hint = r#"the escapes are \n, \r, \t, \", \\, \uNNNN and \UNNNNNNNN"#;
        state.fail(syntax_error("this is not a valid escape", span).with_hint(hint))
    })
}
