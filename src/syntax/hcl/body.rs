//! Files, blocks and attributes.

use chumsky::prelude::*;

use super::expression::expression;
use super::template::decode;
use crate::diagnostic::Span;
use crate::syntax::ast::{Attribute, Block, Body, Name};
use crate::syntax::rules::{
    Input, Matched, Outcome, Rule, expect, located, nested, peek, peek_second, token,
};
use crate::syntax::token::Kind;

pub(super) fn file<'a>() -> impl Rule<'a, Body> {
    token(Kind::Newline).or_not().ignore_then(custom(items))
}

fn items(input: &mut Input<'_, '_>) -> Outcome<Body> {
    let mut body = Body::default();
    while peek(input).kind == Kind::Identifier {
        if peek_second(input) == Kind::Assign {
            body.attributes.push(attribute(input)?);
        } else {
            body.blocks.push(nested(input, block)?);
        }
        if peek(input).kind != Kind::End {
            input.parse(expect(Kind::Newline, "the end of the line"))?;
        }
    }
    let state = input.state();
    state.builder.check_distinct(&body.attributes).map_err(|error| state.fail(error))?;
    Ok(body)
}

fn name<'a>() -> impl Rule<'a, Name> {
    token(Kind::Identifier)
        .map_with(|name, matched: &mut Matched<'a, '_>| matched.state().name(name.span))
}

fn attribute(input: &mut Input<'_, '_>) -> Outcome<Attribute> {
    let before = input.state().builder.ast.references.len();
    let equals = expect(Kind::Assign, "`=`, since a block on one line holds only one argument");
    let named = name().map_with(|name, matched| (name, located(matched)));
    let ((name, name_span), root) = input.parse(named.then_ignore(equals).then(expression()))?;
    Ok(Attribute { name, name_span, value: input.state().builder.expression_since(before, root) })
}

fn block(input: &mut Input<'_, '_>) -> Outcome<Block> {
    let header = name()
        .then(label().repeated().collect())
        .map_with(|(kind, labels), matched| (kind, labels, located(matched)));
    let on_many_lines = token(Kind::Newline)
        .ignore_then(custom(items))
        .then_ignore(expect(Kind::CloseBrace, "an argument, a block or `}`"));
    let on_one_line = custom(attribute)
        .or_not()
        .map(|attribute| Body { attributes: Vec::from_iter(attribute), blocks: Vec::new() })
        .then_ignore(expect(Kind::CloseBrace, "`}` on the same line as its `{`"));
    input.parse(
        header
            .then_ignore(expect(Kind::OpenBrace, "`=` for an argument or `{` for a block"))
            .then(on_many_lines.or(on_one_line))
            .map(|((kind, labels, header_span), body)| Block { kind, labels, header_span, body }),
    )
}

fn label<'a>() -> impl Rule<'a, Name> {
    let plain = token(Kind::PlainString).map_with(|label, matched: &mut Matched<'a, '_>| {
        matched.state().name(Span { start: label.span.start + 1, end: label.span.end - 1 })
    });
    let close = expect(Kind::CloseTemplate, "plain text in a block's label");
    let escaped = expect(Kind::QuotedText, "plain text in a block's label")
        .delimited_by(token(Kind::OpenQuote), close)
        .try_map_with(|text, matched: &mut Matched<'a, '_>| {
            let state = matched.state();
            decode(state, text).map(|label| state.builder.decoded_name(&label))
        });
    choice((plain, name(), escaped))
}
