//! HCL native syntax, as Terraform 0.12 and later read it. `grammar/hcl.ebnf` describes it.

mod body;
mod collection;
mod expression;
mod lexer;
mod template;
mod text;

use chumsky::prelude::*;

use super::ast::{Body, NodeId};
use super::builder::Builder;
use super::fragment::Fragment;
use super::rules::{run, token};
use super::token::{Kind, Tokens};
use crate::diagnostic::Result;
use lexer::{Context, lex};

pub(super) fn expression(builder: &mut Builder, text: Fragment<'_>) -> Result<NodeId> {
    expression_in(Context::Attribute, builder, text)
}

/// An expression in a JSON string, where newlines do not count.
pub(super) fn embedded_expression(builder: &mut Builder, text: Fragment<'_>) -> Result<NodeId> {
    expression_in(Context::Brackets, builder, text)
}

fn expression_in(context: Context, builder: &mut Builder, text: Fragment<'_>) -> Result<NodeId> {
    let mut tokens = Tokens::new();
    let lexed = lex(text, context, &mut tokens);
    let grammar = expression::expression().then_ignore(token(Kind::Newline).or_not());
    run(builder, text, &tokens, lexed, grammar, "an operator or the end of the expression")
}

pub(super) fn template(builder: &mut Builder, text: Fragment<'_>) -> Result<NodeId> {
    let mut tokens = Tokens::new();
    let lexed = lex(text, Context::TemplateFile, &mut tokens);
    run(builder, text, &tokens, lexed, template::file(), template::PART)
}

pub(super) fn body(builder: &mut Builder, text: Fragment<'_>) -> Result<Body> {
    let mut tokens = Tokens::new();
    let lexed = lex(text, Context::Body, &mut tokens);
    builder.ast.nodes.reserve(tokens.len() / 3);
    run(builder, text, &tokens, lexed, body::file(), "an argument or a block")
}
