//! The tokens of every syntax. The patterns here are those of HCL native syntax.

use logos::{FilterResult, Lexer, Logos};

use smallvec::SmallVec;

use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Token {
    pub kind: Kind,
    /// Where it is in its fragment.
    pub span: Span,
}

pub(super) type Tokens = SmallVec<[Token; 32]>;

/// Kinds without a pattern depend on their context, which a lexer keeps track of.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
#[logos(skip(r"#|//", skip_line))]
pub(super) enum Kind {
    #[regex(r"[A-Za-z_][A-Za-z0-9_-]*", priority = 3)]
    #[regex(r"[A-Za-z_[^\x00-\x7f]][A-Za-z0-9_[^\x00-\x7f]-]*", wide_identifier, priority = 1)]
    Identifier,
    #[regex(r"[0-9](\.*([0-9]|[eE][+-]?[0-9]))*")]
    Number,
    /// A whole quoted string with no escape or template sequence in it.
    #[regex(r#""[^"\\$%\r\n]*""#)]
    PlainString,
    #[regex(r"\r?\n[ \n]*")]
    Newline,
    #[token("/*", skip_comment)]
    UnclosedComment,

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token("...")]
    Ellipsis,
    #[token("=")]
    Assign,
    #[token("=>")]
    Arrow,
    #[token("?")]
    Question,
    #[token(":")]
    Colon,
    #[token("::")]
    DoubleColon,

    #[token("||")]
    Or,
    #[token("&&")]
    And,
    #[token("==")]
    Equal,
    #[token("!=")]
    NotEqual,
    #[token("<")]
    Less,
    #[token("<=")]
    LessOrEqual,
    #[token(">")]
    Greater,
    #[token(">=")]
    GreaterOrEqual,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("!")]
    Bang,

    #[token("\"")]
    OpenQuote,
    #[token("<<")]
    OpenHeredoc,
    /// The closing quote, or the closing line of a heredoc.
    CloseTemplate,
    /// Text in quotes, with its escapes and the spaces that strip markers remove.
    QuotedText,
    /// Up to one line of a heredoc or template file, less what is stripped from it.
    Line,
    /// `${`
    OpenInterpolation,
    /// `%{` before anything but a directive's keyword.
    OpenDirective,
    If,
    Else,
    EndIf,
    For,
    EndFor,
    /// What closes an interpolation or directive, with or without the marker.
    #[token("~}")]
    CloseSequence,
    /// Follows the last token, or stands where the lexer gave up.
    End,
}

impl Kind {
    /// What to call a token in a message, if its own text will not do.
    pub fn description(self) -> Option<&'static str> {
        Some(match self {
            Self::Number => "a number",
            Self::PlainString | Self::OpenQuote => "a string",
            Self::OpenHeredoc => "a heredoc",
            Self::QuotedText | Self::Line => "text",
            Self::CloseTemplate => "the end of the string",
            Self::Newline => "the end of the line",
            Self::If => "`%{ if }`",
            Self::Else => "`%{ else }`",
            Self::EndIf => "`%{ endif }`",
            Self::For => "`%{ for }`",
            Self::EndFor => "`%{ endfor }`",
            Self::End => "the end of the text",
            _ => return None,
        })
    }
}

fn skip_line(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
}

fn skip_comment(lexer: &mut Lexer<'_, Kind>) -> FilterResult<(), ()> {
    match lexer.remainder().find("*/") {
        Some(length) => {
            lexer.bump(length + "*/".len());
            FilterResult::Skip
        }
        None => FilterResult::Emit(()),
    }
}

fn wide_identifier(lexer: &mut Lexer<'_, Kind>) -> bool {
    is_identifier(lexer.slice())
}

/// The length of the name that `text` starts with.
pub(super) fn identifier_length(text: &str) -> usize {
    if !text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
        return 0;
    }
    text.find(|next| next != '-' && !unicode_ident::is_xid_continue(next)).unwrap_or(text.len())
}

/// Whether `text` can be written as a name, without quotes.
pub(crate) fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_length(text) == text.len()
}
