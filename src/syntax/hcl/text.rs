//! The literal text of templates: where it ends, its escapes and its indentation.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use crate::diagnostic::Span;
use crate::syntax::token::{Kind, Token};

/// What ends a run of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// `${` or `%{`.
    Sequence,
    /// The closing quote, or the newline of a line.
    Close,
    /// A line break that is not allowed.
    Break,
    End,
}

/// The length of the text at the start of the rest of a quoted string.
pub(super) fn scan_quoted(text: &str) -> (usize, Stop) {
    let mut rest = text.as_bytes();
    let stop = loop {
        rest = match rest {
            [] => break Stop::End,
            [b'"', ..] => break Stop::Close,
            [b'\n' | b'\r', ..] => break Stop::Break,
            [b'$' | b'%', b'{', ..] => break Stop::Sequence,
            [b'$', b'$', b'{', rest @ ..] | [b'%', b'%', b'{', rest @ ..] => rest,
            [b'\\', b'"' | b'\\', rest @ ..] | [_, rest @ ..] => rest,
        };
    };
    (text.len() - rest.len(), stop)
}

/// The length of the text at the start of the rest of a line, with its newline.
pub(super) fn scan_line(text: &str) -> (usize, Stop) {
    let mut rest = text.as_bytes();
    let stop = loop {
        rest = match rest {
            [] => break Stop::End,
            [b'\n', rest @ ..] => return (text.len() - rest.len(), Stop::Close),
            [b'\r', next, ..] if *next != b'\n' => break Stop::Break,
            [b'$' | b'%', b'{', ..] => break Stop::Sequence,
            [b'$', b'$', b'{', rest @ ..] | [b'%', b'%', b'{', rest @ ..] | [_, rest @ ..] => rest,
        };
    };
    (text.len() - rest.len(), stop)
}

/// Decodes `$${` and `%%{`, and in quotes backslash escapes too. Fails with the bad escape's span.
pub(super) fn unescape(text: &str, quoted: bool) -> Result<Cow<'_, str>, Span> {
    let mut decoded = String::new();
    let mut copied = 0;
    for at in memchr::memchr2_iter(b'\\', b'{', text.as_bytes()) {
        if at < copied {
            continue;
        }
        let (before, rest) = (&text[copied..at], &text[at..]);
        if rest.starts_with('{') {
            if before.ends_with("$$") || before.ends_with("%%") {
                decoded.push_str(&before[..before.len() - 1]);
                copied = at;
            }
        } else if quoted {
            let bad = || Span::from(at..text.ceil_char_boundary(at + 2));
            let (character, length) = escape(rest).ok_or_else(bad)?;
            decoded.push_str(before);
            decoded.push(character);
            copied = at + length;
        }
    }
    Ok(if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(decoded + &text[copied..]) })
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let code_point = |length| {
        let mut digits = text.get(2..length)?.chars();
        let code = digits.try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?))?;
        Some((char::from_u32(code)?, length))
    };
    match text.as_bytes().get(1)? {
        b'n' => Some(('\n', 2)),
        b'r' => Some(('\r', 2)),
        b't' => Some(('\t', 2)),
        b'"' => Some(('"', 2)),
        b'\\' => Some(('\\', 2)),
        b'u' => code_point(6),
        b'U' => code_point(10),
        _ => None,
    }
}

/// Takes the common indentation off the lines of a `<<-` heredoc, whose parts are given by index.
///
/// Strip markers have been applied, so a line whose newline was stripped runs on into the next.
pub(super) fn remove_indentation(source: &str, tokens: &mut [Token], parts: &[usize]) {
    let mut indentation = usize::MAX;
    let mut indented = Vec::new();
    let mut starts_line = true;
    for &index in parts {
        let Token { kind, span } = tokens[index];
        let text = if kind == Kind::Line { &source[span.range()] } else { "" };
        let content = text.trim_start();
        let is_blank = content.is_empty() && text.ends_with('\n');
        if starts_line && !is_blank {
            let spaces = &text[..text.len() - content.len()];
            let count =
                if spaces.is_ascii() { spaces.len() } else { spaces.graphemes(true).count() };
            indentation = indentation.min(count);
            indented.push(index);
        }
        starts_line = text.ends_with('\n');
    }
    for index in indented {
        let span = &mut tokens[index].span;
        let text = &source[span.range()];
        span.start += if text.bytes().take(indentation + 1).all(|byte| byte.is_ascii()) {
            indentation
        } else {
            text.graphemes(true).take(indentation).map(str::len).sum()
        } as u32;
    }
}
