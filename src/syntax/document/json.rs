//! JSON, with the place of every key and value.

use chumsky::prelude::*;
use logos::Logos;

use super::{Data, DataKind, Entry, legacy_number};
use crate::syntax::fragment::{Decoded, Decoder};
use crate::syntax::rules::{
    Input, Matched, Outcome, Rule, before, expect, located, nested, peek, peek_second, token,
    unexpected,
};
use crate::syntax::token::{Kind, Token};

#[derive(Logos)]
#[logos(skip r"[ \t\r\n]+")]
pub(super) enum Lexeme {
    #[regex(r#""([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*""#, |_| Kind::PlainString)]
    #[regex(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?", |_| Kind::Number)]
    #[regex("[A-Za-z_]+", |_| Kind::Identifier)]
    #[token("{", |_| Kind::OpenBrace)]
    #[token("}", |_| Kind::CloseBrace)]
    #[token("[", |_| Kind::OpenBracket)]
    #[token("]", |_| Kind::CloseBracket)]
    #[token(",", |_| Kind::Comma)]
    #[token(":", |_| Kind::Colon)]
    Token(Kind),
}

impl From<Lexeme> for Kind {
    fn from(Lexeme::Token(kind): Lexeme) -> Self {
        kind
    }
}

pub(super) fn value<'a>() -> impl Rule<'a, Data<'a>> {
    custom(|input| nested(input, contents))
        .map_with(|kind, matched| Data { kind, span: located(matched) })
}

fn contents<'a>(input: &mut Input<'a, '_>) -> Outcome<DataKind<'a>> {
    let first = peek(input);
    let state = input.state();
    let legacy = state.builder.profile.interpolation_language;
    let scalar = match (first.kind, state.text(first)) {
        (Kind::OpenBrace, _) => return input.parse(object(legacy)),
        (Kind::OpenBracket, _) => return input.parse(array(legacy)),
        (Kind::PlainString, text) => Some(DataKind::Text(decode(text, first))),
        (Kind::Number, text) if legacy => legacy_number(text),
        (Kind::Number, text) => match state.builder.number(text) {
            Err(error) if error.halts() => return Err(state.fail(error.at(first.span))),
            number => number.ok().map(|number| DataKind::Scalar(number.into())),
        },
        (_, word @ ("true" | "false")) => Some(DataKind::Scalar((word == "true").into())),
        (_, "null") => Some(DataKind::Null),
        _ => return input.parse(unexpected("a JSON value")),
    };
    input.skip();
    scalar.ok_or_else(|| input.state().refuse("this number is out of range", first.span))
}

/// Items between commas. Legacy releases allow a comma after the last.
fn sequence<'a, T>(item: impl Rule<'a, T>, close: Kind, legacy: bool) -> impl Rule<'a, Vec<T>> {
    custom(move |input| {
        let items = before(close, &item).separated_by(token(Kind::Comma));
        let items = input.parse(if legacy { items.allow_trailing() } else { items }.collect())?;
        let next = peek(input);
        if next.kind == Kind::Comma && peek_second(input) == close {
            return Err(input
                .state()
                .refuse("JSON allows no comma after the last item", next.span));
        }
        Ok(items)
    })
}

fn array<'a>(legacy: bool) -> impl Rule<'a, DataKind<'a>> {
    sequence(value(), Kind::CloseBracket, legacy)
        .delimited_by(any(), expect(Kind::CloseBracket, "`,` or `]`"))
        .map(DataKind::List)
}

fn object<'a>(legacy: bool) -> impl Rule<'a, DataKind<'a>> {
    let entry = expect(Kind::PlainString, "a key in double quotes")
        .map_with(|key, matched: &mut Matched<'a, '_>| decode(matched.state().text(key), key))
        .then_ignore(expect(Kind::Colon, "`:` after the key"))
        .then(value())
        .map(|(key, value)| Entry { key, labels: None, value });
    sequence(entry, Kind::CloseBrace, legacy)
        .delimited_by(any(), expect(Kind::CloseBrace, "`,` or `}`"))
        .map(DataKind::Object)
}

/// The lexer has checked the escapes.
fn decode(quoted: &str, token: Token) -> Decoded<'_> {
    let raw = &quoted[1..quoted.len() - 1];
    let mut decoder = Decoder::new(raw, token.span.start + 1);
    let mut end = 0;
    while let Some(start) = raw[end..].find('\\').map(|at| end + at) {
        let mut units = Vec::new();
        end = start;
        while let [b'\\', letter, ..] = raw.as_bytes()[end..] {
            units.push(match letter {
                b'u' => u16::from_str_radix(&raw[end + 2..end + 6], 16).unwrap_or_default(),
                b'b' => 0x08,
                b'f' => 0x0c,
                b'n' => 0x0a,
                b'r' => 0x0d,
                b't' => 0x09,
                itself => itself.into(),
            });
            end += if letter == b'u' { 6 } else { 2 };
        }
        decoder.replace(start..end, &String::from_utf16_lossy(&units));
    }
    decoder.finish(token.span)
}
