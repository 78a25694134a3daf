//! Lexers, parsers and the tree that they all build.

pub(crate) mod ast;
mod builder;
mod fragment;
mod hcl;
mod rules;

pub(crate) use hcl::is_identifier;

use crate::diagnostic::{Error, ErrorKind, Limit, Limits, Result, Source, Span, Text};
use crate::dialect::Profile;
use ast::{Ast, Body, Expr};
use builder::Builder;
use fragment::Fragment;

/// Parses what may stand on the right-hand side of an attribute.
pub(crate) fn parse_expression(
    source: Source,
    profile: &Profile,
    limits: &Limits,
) -> Result<(Ast, Expr)> {
    build(source, profile, limits, |builder, text| {
        builder.expression(|builder| hcl::expression(builder, text))
    })
}

/// Parses a whole template file.
pub(crate) fn parse_template(
    source: Source,
    profile: &Profile,
    limits: &Limits,
) -> Result<(Ast, Expr)> {
    build(source, profile, limits, |builder, text| {
        builder.expression(|builder| hcl::template(builder, text))
    })
}

/// Parses a file in the native syntax of 0.12 and later.
pub(crate) fn parse_body(
    source: Source,
    profile: &Profile,
    limits: &Limits,
) -> Result<(Ast, Body)> {
    build(source, profile, limits, hcl::body)
}

fn build<T>(
    source: Source,
    profile: &Profile,
    limits: &Limits,
    parse: impl FnOnce(&mut Builder, Fragment<'_>) -> Result<T>,
) -> Result<(Ast, T)> {
    // Spans are 32 bits wide, and decoded names are addressed after the end of the text.
    let addressable = limits.get(Limit::SourceSize).min(u64::from(u32::MAX / 4));
    limits
        .with(Limit::SourceSize, addressable)
        .check(Limit::SourceSize, source.text().len() as u64)?;
    let mut builder = Builder::new(source.clone(), profile.syntax, limits);
    match parse(&mut builder, Fragment::whole(source.text())) {
        Ok(parsed) => Ok((builder.ast, parsed)),
        Err(error) => Err(error.in_source(&source)),
    }
}

#[cold]
fn syntax_error(message: impl Into<Text>, span: Span) -> Error {
    Error::from(ErrorKind::Syntax(message.into())).at(span)
}
