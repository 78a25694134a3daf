//! The interpolation language of Terraform 0.7 and 0.11. `grammar/hil.ebnf` describes it.

mod expression;
mod lexer;

use chumsky::prelude::*;

use super::ast::{NodeId, NodeKind};
use super::builder::Builder;
use super::fragment::Fragment;
use super::rules::{node, run};
use super::token::Tokens;
use crate::diagnostic::Result;
use lexer::lex;

/// What stands between `${` and `}`.
pub(super) fn expression(builder: &mut Builder, text: Fragment<'_>) -> Result<NodeId> {
    let mut tokens = Tokens::new();
    let lexed = lex(text, false, &mut tokens);
    let grammar = expression::expression()
        .map_with(|inner, matched| node(NodeKind::Interpolation(inner), matched));
    run(builder, text, &tokens, lexed, grammar, "an operator or the end of the expression")
}

/// Text with interpolations in it.
pub(super) fn template(builder: &mut Builder, text: Fragment<'_>) -> Result<NodeId> {
    let mut tokens = Tokens::new();
    let lexed = lex(text, true, &mut tokens);
    run(builder, text, &tokens, lexed, expression::template(), "the end of the text")
}

/// Whether all of `text` is one dotted name, such as `aws_instance.web`.
pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && lexer::name_length(text) == text.len()
}

/// A dotted name on its own, as a reference.
pub(super) fn name(builder: &mut Builder, text: Fragment<'_>) -> Result<NodeId> {
    let mut tokens = Tokens::new();
    let lexed = lex(text, false, &mut tokens);
    run(builder, text, &tokens, lexed, expression::expression(), "the end of the name")
}
