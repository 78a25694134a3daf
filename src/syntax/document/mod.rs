//! JSON and HCL1 files: plain data, whose strings hold the expressions.
//!
//! Each is parsed into [`Data`], which a [`Shape`] then divides into blocks and attributes.

mod hcl1;
mod json;
mod lower;
mod values;

use logos::Logos;

use super::ast::{Body, Shape};
use super::builder::Builder;
use super::fragment::{Decoded, Fragment};
use super::rules::run;
use super::syntax_error;
use super::token::{Kind, Token, Tokens};
use crate::diagnostic::{Result, Span};
use crate::value::Value;
use crate::value::legacy::parse_integer;

struct Data<'a> {
    kind: DataKind<'a>,
    span: Span,
}

enum DataKind<'a> {
    Null,
    /// A bool or a number.
    Scalar(Value),
    Float(f64),
    Text(Decoded<'a>),
    List(Vec<Data<'a>>),
    Object(Vec<Entry<'a>>),
}

struct Entry<'a> {
    key: Decoded<'a>,
    /// In HCL1, the words between the key and `{`. `None` after `=`, and in JSON.
    labels: Option<Vec<Decoded<'a>>>,
    value: Data<'a>,
}

pub(super) fn json_file(builder: &mut Builder, text: Fragment<'_>, shape: &Shape) -> Result<Body> {
    refuse_byte_order_mark(builder)?;
    let (tokens, lexed) = lex::<json::Lexeme>(text.text);
    let mut scratch = builder.scratch();
    let root = run(&mut scratch, text, &tokens, lexed, json::value(), "the end of the file")?;
    lower::file(builder, &root, shape, true)
}

/// A file in HCL1 or JSON, which legacy releases tell apart by its first character.
pub(super) fn legacy_file(
    builder: &mut Builder,
    text: Fragment<'_>,
    shape: &Shape,
) -> Result<Body> {
    if text.text.trim_start().starts_with('{') {
        return json_file(builder, text, shape);
    }
    refuse_byte_order_mark(builder)?;
    let (tokens, lexed) = lex::<hcl1::Lexeme>(text.text);
    let mut scratch = builder.scratch();
    let root = run(&mut scratch, text, &tokens, lexed, hcl1::file(), "an argument or a block")?;
    lower::file(builder, &root, shape, false)
}

fn refuse_byte_order_mark(builder: &Builder) -> Result<()> {
    if !builder.ast.source.text().starts_with('\u{feff}') {
        return Ok(());
    }
    let message = "this kind of file may not start with a byte order mark";
    Err(syntax_error(message, Span::from(0..3)).with_hint("save it as UTF-8 without one"))
}

fn lex<'a, L>(text: &'a str) -> (Tokens, Result<()>)
where
    L: Logos<'a, Source = str, Extras = ()> + Into<Kind>,
{
    let mut tokens = Tokens::new();
    let lexed = L::lexer(text).spanned().try_for_each(|(lexeme, range)| {
        let Ok(lexeme) = lexeme else { return Err(unreadable(text, range.start)) };
        tokens.push(Token { kind: lexeme.into(), span: range.into() });
        Ok(())
    });
    tokens.push(Token { kind: Kind::End, span: Span::from(text.len()..text.len()) });
    (tokens, lexed)
}

#[cold]
fn unreadable(text: &str, at: usize) -> crate::Error {
    let first = text[at..].chars().next().unwrap_or_default();
    let message = match first {
        '"' => "this string is not closed on its line, or holds an invalid escape".into(),
        '<' => "a heredoc needs a name, and a closing line that ends with a newline".into(),
        _ if first == '#' || text[at..].starts_with("//") => "JSON has no comments".into(),
        _ if text[at..].starts_with("/*") => "this comment is never closed, or not allowed".into(),
        _ => format!("the character {first:?} is not allowed here"),
    };
    syntax_error(message, Span::from(at..at + first.len_utf8()))
}

/// An integer or float of a legacy file.
fn legacy_number<'a>(text: &str) -> Option<DataKind<'a>> {
    if text.contains(['.', 'e', 'E']) && !text.contains(['x', 'X']) {
        text.parse().ok().filter(|float: &f64| float.is_finite()).map(DataKind::Float)
    } else {
        parse_integer(text).map(|integer| DataKind::Scalar(integer.into()))
    }
}
