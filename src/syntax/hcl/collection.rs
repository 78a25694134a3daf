//! Tuples, objects and `for`.

use chumsky::prelude::*;

use super::expression::{expression, keyword};
use crate::syntax::ast::{Ast, Loop, LoopResult, NodeId, NodeKind, StepKind};
use crate::syntax::common::items;
use crate::syntax::rules::{
    Input, Matched, Outcome, Rule, State, before, child, expect, located, node, peek, peek_second,
    token, unexpected,
};
use crate::syntax::token::Kind;

pub(super) fn tuple(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let comprehension = for_expression(expression().map(|value| (LoopResult::Tuple, value)))
        .delimited_by(token(Kind::OpenBracket), expect(Kind::CloseBracket, "`if` or `]`"))
        .map_with(loop_node);
    let items = items(expression(), Kind::CloseBracket)
        .delimited_by(token(Kind::OpenBracket), expect(Kind::CloseBracket, "`,` or `]`"))
        .map_with(|count, matched| {
            node(NodeKind::Tuple(matched.state().builder.children(count)), matched)
        });
    input.parse(comprehension.or(items))
}

pub(super) fn object(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let entry = expression()
        .then_ignore(expect(Kind::Arrow, "`=>` between the key and the value"))
        .then(expression())
        .then(token(Kind::Ellipsis).or_not())
        .map(|((key, value), dots)| (LoopResult::Object { key, grouped: dots.is_some() }, value));
    let comprehension = for_expression(entry)
        .delimited_by(token(Kind::OpenBrace), expect(Kind::CloseBrace, "`if` or `}`"))
        .map_with(loop_node);
    let item = child(custom(key))
        .then(token(Kind::Colon).or(expect(Kind::Assign, "`=` after the key")))
        .then(child(expression()));
    let items = before(Kind::CloseBrace, item)
        .separated_by(token(Kind::Newline).or(token(Kind::Comma)))
        .allow_trailing()
        .count()
        .delimited_by(token(Kind::OpenBrace), expect(Kind::CloseBrace, "`,`, a new line or `}`"))
        .map_with(|count, matched| {
            node(NodeKind::Object(matched.state().builder.children(2 * count)), matched)
        });
    input.parse(comprehension.or(items))
}

fn key(input: &mut Input<'_, '_>) -> Outcome<NodeId> {
    let first = peek(input);
    if first.kind == Kind::Identifier && matches!(peek_second(input), Kind::Assign | Kind::Colon) {
        input.skip();
        let state = input.state();
        let (name, span) = (state.text(first), state.locate(first));
        return Ok(state.builder.literal(name, span));
    }
    let key = input.parse(expression())?;
    let builder = &mut input.state().builder;
    Ok(if is_fixed_traversal(&builder.ast, key) {
        builder.node(NodeKind::AmbiguousKey(key), builder.span(key))
    } else {
        key
    })
}

/// Whether a node is a variable followed only by attributes and literal indices.
fn is_fixed_traversal(ast: &Ast, id: NodeId) -> bool {
    let steps = match ast.node(id).kind {
        NodeKind::Reference(index) => ast.reference(index).steps,
        NodeKind::Traversal { target, steps }
            if matches!(ast.node(target).kind, NodeKind::Bound(_)) =>
        {
            steps
        }
        _ => return false,
    };
    ast.steps(steps).iter().all(|step| match step.kind {
        StepKind::Attribute(_) => true,
        StepKind::Index(key) => matches!(ast.node(key).kind, NodeKind::Literal(_)),
        StepKind::Splat | StepKind::AttributeSplat(_) => false,
    })
}

fn for_expression<'a>(result: impl Rule<'a, (LoopResult, NodeId)>) -> impl Rule<'a, Loop> {
    keyword("for")
        .ignore_then(custom(loop_header))
        .then_ignore(expect(Kind::Colon, "`:` after the collection"))
        .then(result)
        .then(keyword("if").ignore_then(expression()).or_not())
        .map(|((collection, (result, value)), filter)| Loop { collection, result, value, filter })
}

/// What follows `for`: gives the collection, and binds the variables until [`loop_node`].
pub(super) fn loop_header<'a>(input: &mut Input<'a, '_>) -> Outcome<NodeId> {
    let name = expect(Kind::Identifier, "a variable name after `for`")
        .map_with(|name, matched: &mut Matched<'a, '_>| matched.state().text(name));
    let ((first, second), collection) = input.parse(
        (&name)
            .then(token(Kind::Comma).ignore_then(&name).or_not())
            .then_ignore(keyword("in").or(unexpected("`in` after the variables")))
            .then(expression()),
    )?;
    input.state().bound.extend(second.map_or(["", first], |value| [first, value]));
    Ok(collection)
}

pub(super) fn loop_node(parts: Loop, matched: &mut Matched<'_, '_>) -> NodeId {
    let span = located(matched);
    let state: &mut State<'_> = matched.state();
    state.bound.truncate(state.bound.len() - 2);
    state.builder.for_loop(parts, span)
}
