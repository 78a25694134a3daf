//! Lexers, parsers and the tree that they all build.

pub(crate) mod ast;
mod builder;
mod common;
mod document;
mod fragment;
mod hcl;
mod hil;
mod rules;
mod token;

use triomphe::Arc;

pub(crate) use token::is_identifier;

use crate::diagnostic::{Error, ErrorKind, Limit, Limits, Result, Source, Span, Text};
use crate::dialect::Profile;
use ast::{Ast, Body, Expr, Shape};
use builder::Builder;
use fragment::Fragment;

/// Parses the right-hand side of an attribute, or in a legacy dialect the inside of `${ }`.
pub(crate) fn parse_expression(
    source: Source,
    profile: &Profile,
    limits: &Limits,
) -> Result<(Arc<Ast>, Expr)> {
    build_whole(source, profile, limits, expression)
}

/// Parses the text where it stands, which spares a short parse the cost of sharing its source.
#[inline]
pub(crate) fn parse_bare_expression(
    text: &str,
    profile: &Profile,
    limits: &Limits,
) -> Result<(Arc<Ast>, Expr)> {
    let parse = |builder: &mut Builder| expression(builder, Fragment::whole(text));
    build(Source::expression(text), profile, limits, parse)
}

#[inline]
fn expression(builder: &mut Builder, text: Fragment<'_>) -> Result<Expr> {
    let parse =
        if builder.profile.interpolation_language { hil::expression } else { hcl::expression };
    builder.expression(|builder| parse(builder, text))
}

/// Parses an expression of the native syntax that stands at `span` in a larger source.
#[cfg(feature = "edit")]
pub(crate) fn parse_expression_at(
    source: Source,
    span: Span,
    profile: &Profile,
    limits: &Limits,
) -> Result<(Arc<Ast>, Expr)> {
    build(source.clone(), profile, limits, |builder| {
        let text = Fragment::part(source.text(), span);
        builder.expression(|builder| hcl::embedded_expression(builder, text))
    })
}

/// Parses a whole template file.
pub(crate) fn parse_template(
    source: Source,
    profile: &Profile,
    limits: &Limits,
) -> Result<(Arc<Ast>, Expr)> {
    let parse = if profile.syntax.interpolation_language { hil::template } else { hcl::template };
    build_whole(source, profile, limits, |builder, text| {
        builder.expression(|builder| parse(builder, text))
    })
}

/// Parses a file in the native syntax of 0.12 and later.
pub(crate) fn parse_body(
    source: Source,
    profile: &Profile,
    limits: &Limits,
) -> Result<(Arc<Ast>, Body)> {
    build_whole(source, profile, limits, hcl::body)
}

/// Parses a `.tf` or `.tfvars` file as its dialect reads it.
pub(crate) fn parse_file(
    source: Source,
    profile: &Profile,
    limits: &Limits,
    shape: &Shape,
) -> Result<(Arc<Ast>, Body)> {
    if !profile.syntax.interpolation_language {
        return parse_body(source, profile, limits);
    }
    build_whole(source, profile, limits, |builder, text| {
        document::legacy_file(builder, text, shape)
    })
}

/// Parses a `.tf.json` or `.tfvars.json` file.
pub(crate) fn parse_json_body(
    source: Source,
    profile: &Profile,
    limits: &Limits,
    shape: &Shape,
) -> Result<(Arc<Ast>, Body)> {
    let legacy = profile.syntax.interpolation_language;
    let parse = if legacy { document::legacy_file } else { document::json_file };
    build_whole(source, profile, limits, |builder, text| parse(builder, text, shape))
}

fn build_whole<T>(
    source: Source,
    profile: &Profile,
    limits: &Limits,
    parse: impl FnOnce(&mut Builder, Fragment<'_>) -> Result<T>,
) -> Result<(Arc<Ast>, T)> {
    build(source.clone(), profile, limits, |builder| parse(builder, Fragment::whole(source.text())))
}

#[inline]
fn build<T>(
    source: Source,
    profile: &Profile,
    limits: &Limits,
    parse: impl FnOnce(&mut Builder) -> Result<T>,
) -> Result<(Arc<Ast>, T)> {
    // Spans are 32 bits wide, and decoded names are addressed after the end of the text.
    let addressable = limits.get(Limit::SourceSize).min(u64::from(u32::MAX / 4));
    limits
        .with(Limit::SourceSize, addressable)
        .check(Limit::SourceSize, source.text().len() as u64)?;
    let mut builder = Builder::new(source, profile.syntax, limits);
    match parse(&mut builder) {
        Ok(parsed) => Ok((builder.ast.shareable(), parsed)),
        Err(error) => Err(error.in_source(&builder.ast.source)),
    }
}

#[cold]
fn syntax_error(message: impl Into<Text>, span: Span) -> Error {
    Error::from(ErrorKind::Syntax(message.into())).at(span)
}
