//! HCL1, the file syntax of Terraform 0.7 and 0.11.

use chumsky::prelude::*;
use logos::{Lexer, Logos};

use super::{Data, DataKind, Entry, legacy_number};
use crate::syntax::fragment::{Decoded, Decoder};
use crate::syntax::rules::{
    Input, Matched, Outcome, Rule, before, expect, located, nested, peek, token, unexpected,
};
use crate::syntax::token::{Kind, Token};

#[derive(Logos)]
#[logos(skip r"[ \t\r\n]+")]
#[logos(skip(r"(#|//)[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub(super) enum Lexeme {
    #[regex(r"[A-Za-z_[^\x00-\x7f]][A-Za-z0-9_.[^\x00-\x7f]-]*", word)]
    #[regex(r"-?(0[xX][0-9a-fA-F]+|[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]+)?)", |_| Kind::Number)]
    #[regex(r"\.[0-9]+([eE][+-]?[0-9]+)?", |_| Kind::Number)]
    #[token("\"", string)]
    #[regex(r"<<-?[A-Za-z0-9_[^\x00-\x7f]]+\r?\n", heredoc)]
    #[token("{", |_| Kind::OpenBrace)]
    #[token("}", |_| Kind::CloseBrace)]
    #[token("[", |_| Kind::OpenBracket)]
    #[token("]", |_| Kind::CloseBracket)]
    #[token(",", |_| Kind::Comma)]
    #[token("=", |_| Kind::Assign)]
    Token(Kind),
}

impl From<Lexeme> for Kind {
    fn from(Lexeme::Token(kind): Lexeme) -> Self {
        kind
    }
}

fn word(lexer: &mut Lexer<'_, Lexeme>) -> Option<Kind> {
    let letters = lexer.slice().chars().all(|next| next.is_ascii() || next.is_alphanumeric());
    letters.then_some(Kind::Identifier)
}

fn string(lexer: &mut Lexer<'_, Lexeme>) -> Option<Kind> {
    lexer.bump(scan_string(lexer.remainder(), |_, _| ())? + 1);
    Some(Kind::PlainString)
}

/// Finds the closing quote, and reports each escape outside `${ }` with its range and bytes.
///
/// Only braces are counted inside `${ }`, even those in a nested string.
fn scan_string(
    text: &str,
    mut escaped: impl FnMut(std::ops::Range<usize>, &[u8]),
) -> Option<usize> {
    let (mut at, mut braces) = (0, 0usize);
    loop {
        match (&text.as_bytes()[at..], braces) {
            ([], _) | ([b'\n', ..], 0) => return None,
            ([b'"', ..], 0) => return Some(at),
            ([b'$', b'{', ..], 0) => (at, braces) = (at + 1, 1),
            ([b'{', ..], 1..) => braces += 1,
            ([b'}', ..], 1..) => braces -= 1,
            ([b'\r', b'\n', ..], 1..) => escaped(at..at + 1, &[]),
            ([b'\\', ..], _) => {
                let mut buffer = [0; 4];
                let (bytes, length) = escape(&text[at..], &mut buffer)?;
                if braces == 0 {
                    escaped(at..at + length, bytes);
                }
                at += length - 1;
            }
            _ => {}
        }
        at += 1;
    }
}

/// The bytes that the escape at the start of `text` stands for, and the escape's length.
fn escape<'b>(text: &str, buffer: &'b mut [u8; 4]) -> Option<(&'b [u8], usize)> {
    let number = |start, end, radix| {
        let mut digits = text.get(start..end)?.chars();
        digits.try_fold(0, |code, digit| Some(code * radix + digit.to_digit(radix)?))
    };
    let (byte, length) = match *text.as_bytes().get(1)? {
        letter @ (b'u' | b'U') => {
            let length = if letter == b'u' { 6 } else { 10 };
            let code = number(2, length, 16).filter(|&code| code <= char::MAX.into())?;
            let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character.encode_utf8(buffer).as_bytes(), length));
        }
        b'x' => (number(2, 4, 16)?, 4),
        b'0'..=b'7' => (number(1, 4, 8)?, 4),
        letter @ (b'"' | b'\\') => (letter.into(), 2),
        letter => (0x07 + b"abtnvfr".iter().position(|&known| known == letter)? as u32, 2),
    };
    buffer[0] = byte.try_into().ok()?;
    Some((&buffer[..1], length))
}

fn decode_string(quoted: &str, token: Token) -> Decoded<'_> {
    // Escapes side by side may spell one character between them.
    let mut runs: Vec<(std::ops::Range<usize>, Vec<u8>)> = Vec::new();
    scan_string(&quoted[1..], |range, bytes| match runs.last_mut() {
        Some((run, decoded)) if run.end == range.start => {
            run.end = range.end;
            decoded.extend_from_slice(bytes);
        }
        _ => runs.push((range, bytes.to_vec())),
    });
    let mut decoder = Decoder::new(&quoted[1..quoted.len() - 1], token.span.start + 1);
    for (run, bytes) in runs {
        decoder.replace(run, &String::from_utf8_lossy(&bytes));
    }
    decoder.finish(token.span)
}

/// Any line that ends with the marker closes a heredoc, if it is as long as the marker and its `-`.
fn heredoc(lexer: &mut Lexer<'_, Lexeme>) -> Option<Kind> {
    let anchor = lexer.slice()[2..].trim_end();
    let marker = anchor.trim_start_matches('-');
    let mut start = 0;
    for line in lexer.remainder().split_inclusive('\n') {
        let text = line.strip_suffix("\r\n").or_else(|| line.strip_suffix('\n'))?;
        if text.len() >= anchor.len() && text.ends_with(marker) {
            lexer.bump(start + text.len());
            return Some(Kind::OpenHeredoc);
        }
        start += line.len();
    }
    None
}

/// A `<<-` heredoc loses the margin of its closing line, if every line has that margin.
fn decode_heredoc(whole: &str, token: Token) -> Decoded<'_> {
    let (opening, rest) = whole.split_once('\n').unwrap_or_default();
    let anchor = opening[2..].trim_end();
    let mut raw = &rest[..rest.len() - anchor.trim_start_matches('-').len()];
    let mut margin = "";
    if anchor.starts_with('-') {
        let closing = raw.rsplit('\n').next().unwrap_or_default();
        if raw.split('\n').all(|line| line.starts_with(closing)) {
            margin = closing;
        } else {
            raw = raw.trim_end_matches([' ', '\t']);
        }
    }
    let mut decoder = Decoder::new(raw, token.span.start + opening.len() as u32 + 1);
    let mut start = 0;
    for line in raw.split_inclusive('\n') {
        let end = start + line.len();
        if !margin.is_empty() {
            decoder.replace(start..start + margin.len(), "");
        }
        if line[margin.len()..].ends_with("\r\n") {
            decoder.replace(end - 2..end - 1, "");
        }
        start = end;
    }
    decoder.finish(token.span)
}

pub(super) fn file<'a>() -> impl Rule<'a, Data<'a>> {
    entries(Kind::End).map_with(|kind, matched| Data { kind, span: located(matched) })
}

fn entries<'a>(close: Kind) -> impl Rule<'a, DataKind<'a>> {
    let assigned = token(Kind::Assign).ignore_then(value()).map(|value| (None, value));
    let brace = expect(Kind::OpenBrace, "`=` for an argument or `{` for a block").rewind();
    let block = key().repeated().collect().map(Some).then_ignore(brace).then(value());
    let entry = key()
        .or(unexpected("an argument or a block"))
        .then(assigned.or(block))
        .then_ignore(token(Kind::Comma).or_not())
        .map(|(key, (labels, value))| Entry { key, labels, value });
    before(close, entry).repeated().collect().map(DataKind::Object)
}

fn key<'a>() -> impl Rule<'a, Decoded<'a>> {
    chumsky::primitive::select(|token: Token, matched: &mut Matched<'a, '_>| {
        match (token.kind, matched.state().text(token)) {
            (Kind::Identifier, "true" | "false") => None,
            (Kind::Identifier, word) => {
                Some(Decoder::new(word, token.span.start).finish(token.span))
            }
            (Kind::PlainString, quoted) => Some(decode_string(quoted, token)),
            _ => None,
        }
    })
}

fn value<'a>() -> impl Rule<'a, Data<'a>> {
    custom(|input| nested(input, contents))
        .map_with(|kind, matched| Data { kind, span: located(matched) })
}

fn contents<'a>(input: &mut Input<'a, '_>) -> Outcome<DataKind<'a>> {
    let first = peek(input);
    let scalar = match (first.kind, input.state().text(first)) {
        (Kind::OpenBrace, _) => {
            let close = expect(Kind::CloseBrace, "`}`");
            return input.parse(entries(Kind::CloseBrace).delimited_by(any(), close));
        }
        (Kind::OpenBracket, _) => return list(input),
        (Kind::PlainString, text) => Some(DataKind::Text(decode_string(text, first))),
        (Kind::OpenHeredoc, text) => Some(DataKind::Text(decode_heredoc(text, first))),
        (Kind::Number, text) => legacy_number(text),
        (_, word @ ("true" | "false")) => Some(DataKind::Scalar((word == "true").into())),
        _ => return input.parse(unexpected("a string, number, bool, list or map")),
    };
    input.skip();
    scalar.ok_or_else(|| input.state().refuse("this is not a valid 64-bit number", first.span))
}

/// Spare commas mean nothing, and an inner list needs none after it.
fn list<'a>(input: &mut Input<'a, '_>) -> Outcome<DataKind<'a>> {
    let commas = token(Kind::Comma).repeated();
    let separator = token(Kind::Comma).or(expect(Kind::CloseBracket, "`,` or `]`")).rewind();
    let inner = token(Kind::OpenBracket).rewind().ignore_then(value());
    let item = inner.or(value().then_ignore(separator)).then_ignore(commas.clone());
    let items = before(Kind::CloseBracket, item).repeated().collect().map(DataKind::List);
    input.parse(items.delimited_by(any().then(commas), expect(Kind::CloseBracket, "`]`")))
}
