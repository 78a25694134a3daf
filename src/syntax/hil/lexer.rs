//! Turns text with interpolations into tokens.

use logos::Logos;

use crate::diagnostic::{Result, Span};
use crate::syntax::fragment::Fragment;
use crate::syntax::syntax_error;
use crate::syntax::token::{Kind, Token, Tokens};

#[derive(Logos)]
#[logos(skip r"[ \t\r\n]+")]
enum Lexeme {
    #[regex(r"[A-Za-z_[^\x00-\x7f]]", name)]
    #[regex(r"[0-9]+(\.[0-9]*)?", |_| Kind::Number)]
    #[token("(", |_| Kind::OpenParen)]
    #[token(")", |_| Kind::CloseParen)]
    #[token("[", |_| Kind::OpenBracket)]
    #[token("]", |_| Kind::CloseBracket)]
    #[token("}", |_| Kind::CloseSequence)]
    #[token("\"", |_| Kind::OpenQuote)]
    #[token(",", |_| Kind::Comma)]
    #[token(".", |_| Kind::Dot)]
    #[token("?", |_| Kind::Question)]
    #[token(":", |_| Kind::Colon)]
    #[token("||", |_| Kind::Or)]
    #[token("&&", |_| Kind::And)]
    #[token("==", |_| Kind::Equal)]
    #[token("!=", |_| Kind::NotEqual)]
    #[token("<", |_| Kind::Less)]
    #[token("<=", |_| Kind::LessOrEqual)]
    #[token(">", |_| Kind::Greater)]
    #[token(">=", |_| Kind::GreaterOrEqual)]
    #[token("+", |_| Kind::Plus)]
    #[token("-", |_| Kind::Minus)]
    #[token("*", |_| Kind::Star)]
    #[token("/", |_| Kind::Slash)]
    #[token("%", |_| Kind::Percent)]
    #[token("!", |_| Kind::Bang)]
    Token(Kind),
}

fn name(lexer: &mut logos::Lexer<'_, Lexeme>) -> Option<Kind> {
    let length = name_length(&lexer.source()[lexer.span().start..]);
    lexer.bump(length.checked_sub(lexer.slice().len())?);
    Some(Kind::Identifier)
}

/// The length of the name that `text` starts with. Its dots and `.*.` are part of it.
pub(super) fn name_length(text: &str) -> usize {
    if !text.starts_with(|first: char| first == '_' || first.is_alphabetic()) {
        return 0;
    }
    let ends = |&(at, next): &(usize, char)| match next {
        '*' => !(text[..at].ends_with('.') && text[at + 1..].starts_with('.')),
        _ => !(matches!(next, '-' | '.') || unicode_ident::is_xid_continue(next)),
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// The length of the text before the next `${`, or in quotes before the closing one.
fn text_length(text: &str, quoted: bool) -> usize {
    let mut rest = text.as_bytes();
    loop {
        rest = match rest {
            [b'"', ..] if quoted => break,
            [] | [b'$', b'{', ..] => break,
            [b'\\', b'"' | b'\\', rest @ ..] if quoted => rest,
            [b'$', b'$', rest @ ..] | [_, rest @ ..] => rest,
        };
    }
    text.len() - rest.len()
}

/// Fills `tokens`, which end with [`Kind::End`] even when there is an error.
pub(super) fn lex(fragment: Fragment<'_>, starts_in_text: bool, tokens: &mut Tokens) -> Result<()> {
    let lexed = scan(fragment.text, starts_in_text, tokens);
    tokens.push(Token {
        kind: Kind::End,
        span: Span::from(fragment.text.len()..fragment.text.len()),
    });
    lexed.map_err(|(message, span)| syntax_error(message, fragment.locate(span)))
}

fn scan(source: &str, mut in_text: bool, tokens: &mut Tokens) -> Result<(), (String, Span)> {
    let mut lexer = Lexeme::lexer(source);
    // The quotes and interpolations that are open, which alternate.
    let mut open: Vec<Token> = Vec::new();
    loop {
        let token = if in_text {
            let (start, quoted) = (lexer.span().end, !open.is_empty());
            let end = start + text_length(lexer.remainder(), quoted);
            if end > start {
                let kind = if quoted { Kind::QuotedText } else { Kind::Line };
                tokens.push(Token { kind, span: Span::from(start..end) });
            }
            let (kind, length) = match source.as_bytes().get(end) {
                Some(b'$') => (Kind::OpenInterpolation, 2),
                Some(_) => (Kind::CloseTemplate, 1),
                None => break,
            };
            lexer.bump(end + length - start);
            Token { kind, span: Span::from(end..end + length) }
        } else {
            match lexer.next() {
                Some(Ok(Lexeme::Token(kind))) => Token { kind, span: lexer.span().into() },
                Some(Err(())) => {
                    let message = format!("{:?} is not allowed in an interpolation", lexer.slice());
                    return Err((message, lexer.span().into()));
                }
                None => break,
            }
        };
        tokens.push(token);
        match token.kind {
            Kind::OpenQuote | Kind::OpenInterpolation => open.push(token),
            Kind::CloseTemplate | Kind::CloseSequence if open.pop().is_some() => {}
            _ => continue,
        }
        in_text = !in_text;
    }
    open.pop().map_or(Ok(()), |Token { span, .. }| {
        Err((format!("this `{}` is never closed", &source[span.range()]), span))
    })
}
