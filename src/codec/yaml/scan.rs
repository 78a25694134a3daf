//! The characters of a YAML document: white space, comments and the four styles of scalar.

use std::borrow::Cow;
use std::iter::repeat_n;

use crate::diagnostic::{Error, Result};

/// A place in a document whose line breaks are all `\n`.
pub(super) struct Scanner<'a> {
    text: &'a str,
    pub offset: usize,
    pub line_start: usize,
    /// The column of the innermost block collection, or -1 outside all of them.
    pub indent: isize,
    /// Whether this is inside `[]` or `{}`.
    pub in_flow: bool,
    /// Whether a block collection could begin here. A tab is not white space there.
    pub fresh: bool,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line_start: 0, indent: -1, in_flow: false, fresh: true }
    }

    #[cold]
    pub(super) fn error(&self, reason: &str) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(self.offset)];
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or("").chars().count() + 1;
        Error::new(format!("at line {line}, column {column} of the YAML: {reason}"))
    }

    /// The byte `ahead` of here, or 0 past the end.
    #[inline]
    pub(super) fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.offset + ahead).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek(0) == byte;
        self.offset += usize::from(found);
        found
    }

    #[inline]
    pub(super) fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.text[self.offset..];
        let length = rest.bytes().position(|byte| !wanted(byte)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    pub(super) fn column(&self) -> isize {
        (self.offset - self.line_start) as isize
    }

    #[inline]
    pub(super) fn blank_at(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), b' ' | b'\t' | b'\n' | 0)
    }

    /// Whether `indicator` stands here as a word of its own.
    #[inline]
    pub(super) fn at(&self, indicator: u8) -> bool {
        self.peek(0) == indicator && self.blank_at(1)
    }

    /// Whether `---` or `...`, as `byte` says, stands here.
    pub(super) fn at_marker(&self, byte: u8) -> bool {
        self.column() == 0 && (0..3).all(|ahead| self.peek(ahead) == byte) && self.blank_at(3)
    }

    pub(super) fn at_document_end(&self) -> bool {
        self.peek(0) == 0 || self.at_marker(b'-') || self.at_marker(b'.')
    }

    fn eat_break(&mut self) -> bool {
        let found = self.eat(b'\n');
        if found {
            self.line_start = self.offset;
        }
        found
    }

    /// Skips blanks and a comment, up to the end of the line.
    pub(super) fn skip_in_line(&mut self) {
        let tabs = self.in_flow || !self.fresh;
        self.take_while(|byte| byte == b' ' || (tabs && byte == b'\t'));
        if self.peek(0) == b'#' {
            self.take_while(|byte| byte != b'\n');
        }
    }

    /// Skips to the next thing that means something.
    pub(super) fn skip(&mut self) {
        self.skip_in_line();
        while self.eat_break() {
            self.fresh = true;
            self.skip_in_line();
        }
    }

    /// Skips white space inside a scalar. Gives the blanks before any line break, the number of
    /// breaks, and whether a tab served as indentation.
    fn gap(&mut self) -> (&'a str, usize, bool) {
        let is_blank = |byte| matches!(byte, b' ' | b'\t');
        let (blanks, mut breaks, mut tabbed) = (self.take_while(is_blank), 0, false);
        while self.eat_break() {
            breaks += 1;
            self.take_while(|byte| byte == b' ');
            tabbed |= self.peek(0) == b'\t' && self.column() <= self.indent;
            self.take_while(is_blank);
        }
        (blanks, breaks, tabbed)
    }

    pub(super) fn starts_plain(&self) -> bool {
        match self.peek(0) {
            b'-' => !self.blank_at(1) && !self.at_marker(b'-'),
            b'?' | b':' => !self.in_flow && !self.blank_at(1),
            b'.' => !self.at_marker(b'.'),
            byte => byte.is_ascii_alphanumeric() || !b",[]{}#&*!|>'\"%@`\t\0".contains(&byte),
        }
    }

    /// An unquoted scalar, and the white space after it.
    pub(super) fn plain(&mut self) -> Result<Cow<'a, str>> {
        let start = self.offset;
        let mut text = Cow::Borrowed(self.word());
        loop {
            let (blanks, breaks, tabbed) = self.gap();
            if tabbed {
                return Err(self.error("a tab cannot indent"));
            }
            self.fresh = breaks > 0;
            let dedented = !self.in_flow && self.column() <= self.indent;
            if dedented || self.peek(0) == b'#' || self.at_document_end() {
                return Ok(text);
            }
            match (self.word(), &mut text) {
                ("", _) => return Ok(text),
                (_, Cow::Borrowed(text)) if breaks == 0 => *text = &self.text[start..self.offset],
                (word, text) => {
                    fold(blanks, breaks, text.to_mut());
                    text.to_mut().push_str(word);
                }
            }
        }
    }

    fn word(&mut self) -> &'a str {
        let start = self.offset;
        loop {
            match self.peek(0) {
                b' ' | b'\t' | b'\n' | 0 => break,
                b':' if self.blank_at(1) => break,
                b',' | b'?' | b'[' | b']' | b'{' | b'}' if self.in_flow => break,
                _ => self.offset += 1,
            }
        }
        &self.text[start..self.offset]
    }

    /// A scalar in single or double quotes.
    pub(super) fn quoted(&mut self) -> Result<Cow<'a, str>> {
        let (start, quote) = (self.offset, self.peek(0));
        self.offset += 1;
        let mut text = String::new();
        loop {
            let run =
                self.take_while(|b| b != quote && b != b'\n' && (b != b'\\' || quote != b'"'));
            if self.eat(quote) {
                if quote == b'\'' && self.eat(quote) {
                    text.extend([run, "'"]);
                    continue;
                }
                return Ok(if text.is_empty() { run.into() } else { (text + run).into() });
            } else if !self.eat(b'\\') {
                text.push_str(run.trim_end_matches([' ', '\t']));
                fold("", self.gap().1, &mut text);
            } else if self.peek(0) == b'\n' {
                text.push_str(run);
                text.extend(repeat_n('\n', self.gap().1 - 1));
            } else {
                text.push_str(run);
                text.push(self.escape().ok_or_else(|| self.error("this escape is not valid"))?);
            }
            if self.at_document_end() {
                self.offset = start;
                return Err(self.error("this quote is never closed"));
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = char::from(self.peek(0));
        let digits = match letter {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            _ => 0,
        };
        let hex = self.text.get(self.offset + 1..self.offset + 1 + digits)?;
        let meant = match letter {
            'x' | 'u' | 'U' if !hex.starts_with('+') => {
                char::from_u32(u32::from_str_radix(hex, 16).ok()?)?
            }
            ' ' | '\t' | '\'' => letter,
            _ => super::ESCAPES.iter().find(|(_, name)| *name == letter)?.0,
        };
        self.offset += 1 + digits;
        Some(meant)
    }

    /// A scalar that begins with `|` or `>`.
    pub(super) fn block(&mut self) -> Result<String> {
        let folded = self.peek(0) == b'>';
        self.offset += 1;
        let chomping = |scanner: &mut Self| [b'+', b'-'].into_iter().find(|&b| scanner.eat(b));
        let early = chomping(self);
        let stated = (1..=9).find(|digit| self.eat(b'0' + digit));
        let chomping = early.or_else(|| chomping(self));
        self.fresh = false;
        self.skip_in_line();
        if !self.eat_break() && self.peek(0) != 0 {
            return Err(self.error("a block scalar's text begins on the next line"));
        }
        self.fresh = true;

        let stated = stated.map(|extra| self.indent.max(0) + isize::from(extra));
        let (mut empty_lines, widest) = self.empty_lines(stated.unwrap_or(isize::MAX))?;
        let indent = stated.unwrap_or(widest.max(self.indent + 1).max(1));
        let (mut text, mut line_ended, mut foldable) = (String::new(), false, false);
        while self.column() == indent && self.peek(0) != 0 {
            let flush = !self.blank_at(0);
            if folded && foldable && flush {
                fold("", empty_lines + 1, &mut text);
            } else {
                text.extend(repeat_n('\n', usize::from(line_ended) + empty_lines));
            }
            foldable = flush;
            text.push_str(self.take_while(|byte| byte != b'\n'));
            line_ended = self.eat_break();
            empty_lines = self.empty_lines(indent)?.0;
        }
        let kept = match chomping {
            Some(b'-') => 0,
            Some(_) => usize::from(line_ended) + empty_lines,
            None => usize::from(line_ended),
        };
        text.extend(repeat_n('\n', kept));
        Ok(text)
    }

    /// Skips empty lines and up to `indent` spaces. Gives their number and the widest indentation.
    fn empty_lines(&mut self, indent: isize) -> Result<(usize, isize)> {
        let (mut count, mut widest) = (0, 0);
        loop {
            while self.column() < indent && self.eat(b' ') {}
            widest = widest.max(self.column());
            if self.column() < indent && self.peek(0) == b'\t' {
                return Err(self.error("a tab cannot indent"));
            } else if !self.eat_break() {
                return Ok((count, widest));
            }
            count += 1;
        }
    }
}

/// One line break reads as a space, and each further one as itself.
fn fold(blanks: &str, breaks: usize, text: &mut String) {
    match breaks {
        0 => text.push_str(blanks),
        1 => text.push(' '),
        _ => text.extend(repeat_n('\n', breaks - 1)),
    }
}
