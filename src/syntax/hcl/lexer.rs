//! Turns text into tokens, keeping track of what is open.
//!
//! What is open decides whether a newline counts and whether text is a template, so the grammar
//! needs no modes.

use logos::Logos;
use smallvec::SmallVec;

use super::text::{self, Stop};
use crate::diagnostic::{Error, Result, Span, Text};
use crate::syntax::fragment::Fragment;
use crate::syntax::syntax_error;
use crate::syntax::token::{Kind, Token, Tokens, identifier_length};

/// What the text at some point is inside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// A file or a block.
    Body,
    /// The right-hand side of an attribute, on its own.
    Attribute,
    Object,
    /// Anything in which a newline is only a space.
    Brackets,
    /// An interpolation or a directive.
    Sequence,
    Quotes,
    Heredoc,
    TemplateFile,
}

struct Heredoc<'a> {
    marker: &'a str,
    indented: bool,
    /// The indices of the tokens that start its own parts.
    parts: Vec<usize>,
}

struct Lexer<'a, 't> {
    fragment: Fragment<'a>,
    inner: logos::Lexer<'a, Kind>,
    tokens: &'t mut Tokens,
    last: Kind,
    context: Context,
    /// The contexts to go back to, each with the token that left it.
    outer: SmallVec<[(Context, Span); 8]>,
    heredocs: Vec<Heredoc<'a>>,
    is_file: bool,
}

/// Fills `tokens`, which end with [`Kind::End`] even when there is an error.
pub(super) fn lex(fragment: Fragment<'_>, context: Context, tokens: &mut Tokens) -> Result<()> {
    if context == Context::Body {
        tokens.reserve(fragment.text.len() / 8);
    }
    let mut lexer = Lexer {
        fragment,
        inner: Kind::lexer(fragment.text),
        tokens,
        last: Kind::End,
        context,
        outer: SmallVec::new(),
        heredocs: Vec::new(),
        is_file: context == Context::Body,
    };
    let result = lexer.run();
    lexer.push(Kind::End, Span::from(fragment.text.len()..fragment.text.len()));
    result
}

impl Lexer<'_, '_> {
    fn run(&mut self) -> Result<()> {
        if self.context == Context::TemplateFile {
            let text = self.fragment.text;
            self.take(text.len() - text.trim_start_matches('\u{feff}').len());
            self.lines()?;
        }
        while let Some(kind) = self.inner.next() {
            let span = Span::from(self.inner.span());
            let Ok(kind) = kind else { return Err(self.stray(span)) };
            match kind {
                Kind::Newline if !self.newline_counts() => {}
                Kind::Newline => self.push(kind, Span { end: span.start + 1, ..span }),
                Kind::Identifier if matches!(self.last, Kind::OpenBrace | Kind::OpenDirective) => {
                    self.first_word(span);
                }
                Kind::OpenParen | Kind::OpenBracket => self.open(kind, span, Context::Brackets),
                Kind::OpenBrace => {
                    let labelled = [Kind::Identifier, Kind::PlainString, Kind::CloseTemplate];
                    let block = self.context == Context::Body && labelled.contains(&self.last);
                    self.open(kind, span, if block { Context::Body } else { Context::Object });
                }
                Kind::CloseBrace | Kind::CloseSequence if self.context == Context::Sequence => {
                    self.close(Kind::CloseSequence, span);
                    if self.context == Context::Quotes { self.quoted()? } else { self.lines()? }
                }
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => self.close(kind, span),
                Kind::Star if self.last == Kind::OpenBracket => self.splat(span),
                Kind::OpenQuote => {
                    self.open(kind, span, Context::Quotes);
                    self.quoted()?;
                }
                Kind::OpenHeredoc => self.heredoc(span)?,
                Kind::UnclosedComment => {
                    return Err(self.error("this comment is never closed", span));
                }
                _ => self.push(kind, span),
            }
        }
        if self.outer.is_empty() { Ok(()) } else { Err(self.unclosed()) }
    }

    #[inline]
    fn push(&mut self, kind: Kind, span: Span) {
        self.last = kind;
        self.tokens.push(Token { kind, span });
    }

    fn open(&mut self, kind: Kind, span: Span, context: Context) {
        self.push(kind, span);
        self.outer.push((std::mem::replace(&mut self.context, context), span));
    }

    /// The grammar checks that it is the right closing token.
    fn close(&mut self, kind: Kind, span: Span) {
        self.push(kind, span);
        if let Some((context, _)) = self.outer.pop() {
            self.context = context;
        }
    }

    fn newline_counts(&self) -> bool {
        match self.context {
            Context::Object => !matches!(self.last, Kind::Newline | Kind::Comma | Kind::OpenBrace),
            Context::Body | Context::Attribute => self.last != Kind::Newline,
            _ => false,
        }
    }

    /// The brackets of `[*]` hide no newlines.
    fn splat(&mut self, star: Span) {
        if let Some(&(outside, opening)) = self.outer.last() {
            self.context = outside;
            let gap = Span { start: opening.end, end: star.start };
            if self.newline_counts() && self.fragment.text[gap.range()].contains('\n') {
                self.push(Kind::Newline, gap);
            }
        }
        self.push(Kind::Star, star);
    }

    /// A name straight after `{` or `%{`, where some are keywords.
    fn first_word(&mut self, span: Span) {
        let directive = match (self.last, self.inner.slice()) {
            (Kind::OpenDirective, "if") => Kind::If,
            (Kind::OpenDirective, "else") => Kind::Else,
            (Kind::OpenDirective, "endif") => Kind::EndIf,
            (Kind::OpenDirective, "for") => Kind::For,
            (Kind::OpenDirective, "endfor") => Kind::EndFor,
            (_, word) => {
                if word == "for" && self.context == Context::Object {
                    self.context = Context::Brackets;
                }
                return self.push(Kind::Identifier, span);
            }
        };
        let opening = self.tokens.pop().map_or(span, |token| token.span);
        self.push(directive, opening.to(span));
    }

    fn take(&mut self, length: usize) -> Span {
        let start = self.inner.span().end;
        self.inner.bump(length);
        Span::from(start..start + length)
    }

    /// Reads on in a quoted string, up to its end or its next sequence.
    fn quoted(&mut self) -> Result<()> {
        let (length, stop) = text::scan_quoted(self.inner.remainder());
        if length > 0 {
            let span = self.take(length);
            self.push(Kind::QuotedText, span);
        }
        match stop {
            Stop::Sequence => self.sequence(),
            Stop::Close => {
                let span = self.take(1);
                self.close(Kind::CloseTemplate, span);
            }
            Stop::End => return Err(self.unclosed()),
            Stop::Break => {
                let hint = "write a line break as `\\n`, or use a heredoc";
                return Err(self.unclosed().with_hint(hint));
            }
        }
        Ok(())
    }

    fn sequence(&mut self) {
        let rest = self.inner.remainder();
        let kind =
            if rest.starts_with('$') { Kind::OpenInterpolation } else { Kind::OpenDirective };
        let span = self.take(if rest[2..].starts_with('~') { 3 } else { 2 });
        self.open(kind, span, Context::Sequence);
    }

    fn heredoc(&mut self, opening: Span) -> Result<()> {
        let rest = self.inner.remainder();
        let indented = rest.starts_with('-');
        let named = &rest[usize::from(indented)..];
        let (marker, after) = named.split_at(identifier_length(named));
        let body = after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n'));
        let Some(body) = body.filter(|_| !marker.is_empty()) else {
            let message = if !marker.is_empty() && after.starts_with([' ', '\t']) {
                "nothing may follow a heredoc's name on its line, not even a space"
            } else {
                "a heredoc starts with `<<`, a name and the end of the line"
            };
            return Err(self.error(message, opening));
        };
        let span = opening.to(self.take(rest.len() - after.len()));
        self.take(after.len() - body.len());
        self.open(Kind::OpenHeredoc, span, Context::Heredoc);
        self.heredocs.push(Heredoc { marker, indented, parts: Vec::new() });
        self.lines()
    }

    /// Reads on in a heredoc or template file, up to its end or its next sequence.
    fn lines(&mut self) -> Result<()> {
        let source = self.fragment.text;
        loop {
            let rest = self.inner.remainder();
            let (length, stop) = match text::scan_line(rest) {
                // Terraform takes all of a template file after a lone CR as text.
                (_, Stop::Break) if self.context == Context::TemplateFile => {
                    (rest.len(), Stop::End)
                }
                scanned => scanned,
            };
            let mut span = self.take(length);
            let before = &source[..span.start as usize];
            let mut line = &rest[..length];
            if stop == Stop::Break {
                let span = self.take(1);
                return Err(self.stray(span));
            }
            if stop != Stop::Sequence
                && self.last != Kind::CloseSequence
                && let Some(heredoc) = self.heredocs.pop_if(|open| open.marker == line.trim())
            {
                return self.close_heredoc(&heredoc, span, stop);
            }
            if before.ends_with("~}") {
                line = line.trim_start();
                span.start = span.end - line.len() as u32;
            }
            if length > 0 {
                self.note_part();
                self.push(Kind::Line, span);
            }
            match stop {
                Stop::Sequence => {
                    if rest[length + 2..].starts_with('~')
                        && let Some(Token { kind: Kind::Line, span }) = self.tokens.last_mut()
                    {
                        span.end = span.start + source[span.range()].trim_end().len() as u32;
                    }
                    self.note_part();
                    self.sequence();
                    return Ok(());
                }
                Stop::End => return Ok(()),
                Stop::Close | Stop::Break => {}
            }
        }
    }

    fn note_part(&mut self) {
        if let Some(heredoc) = self.heredocs.last_mut().filter(|heredoc| heredoc.indented) {
            heredoc.parts.push(self.tokens.len());
        }
    }

    fn close_heredoc(&mut self, heredoc: &Heredoc<'_>, line: Span, stop: Stop) -> Result<()> {
        if stop == Stop::End && self.is_file {
            return Err(self.error("the line that closes a heredoc must end with a newline", line));
        }
        text::remove_indentation(self.fragment.text, self.tokens, &heredoc.parts);
        let end = line.start + self.fragment.text[line.range()].trim_end().len() as u32;
        self.close(Kind::CloseTemplate, Span { end, ..line });
        if self.newline_counts() {
            self.push(Kind::Newline, Span { start: end, ..line });
        }
        Ok(())
    }

    fn error(&self, message: impl Into<Text>, span: Span) -> Error {
        syntax_error(message, self.fragment.locate(span))
    }

    #[cold]
    fn unclosed(&self) -> Error {
        let opening = self.outer.last().map_or(Span::default(), |&(_, span)| span);
        let message = match self.context {
            Context::Quotes => "this string is not closed on its line".into(),
            _ => format!("this `{}` is never closed", &self.fragment.text[opening.range()]),
        };
        self.error(message, opening)
    }

    #[cold]
    fn stray(&self, span: Span) -> Error {
        let text = self.fragment.text;
        let start = span.start as usize + identifier_length(&text[span.start as usize..]);
        let character = text[start..].chars().next().unwrap_or_default();
        let span = Span::from(start..start + character.len_utf8());
        let error = self.error(format!("the character {character:?} is not allowed here"), span);
        error.with_hint(match character {
            '\'' | '`' | '“' | '”' | '‘' | '’' => {
                "strings are written in straight double quotes"
            }
            ';' => "separate arguments with newlines, and items with commas",
            '&' | '|' => "the logical operators are `&&` and `||`",
            '$' => "`${ }` belongs inside a string; elsewhere, write the expression alone",
            '\r' => "lines end with LF or CRLF",
            _ => "outside a string, only names, numbers, operators and brackets may stand",
        })
    }
}
