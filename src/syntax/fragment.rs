//! Text to parse, and where in its source each byte of it came from.

use std::borrow::Cow;
use std::ops::Range;

use crate::diagnostic::Span;

/// A whole source, or a string inside one that holds more syntax, as in a JSON file.
#[derive(Clone, Copy)]
pub(super) struct Fragment<'a> {
    pub text: &'a str,
    start: u32,
    /// Where decoding changed the length: pairs of an offset in `text` and its source offset.
    /// Empty when the text stands in the source as it is.
    anchors: &'a [(u32, u32)],
}

impl<'a> Fragment<'a> {
    /// A whole source, but for its byte order mark.
    pub fn whole(source: &'a str) -> Self {
        let text = source.strip_prefix('\u{feff}').unwrap_or(source);
        Self { text, start: (source.len() - text.len()) as u32, anchors: &[] }
    }

    /// A span of a source, with the line break after it, which a heredoc needs in order to end.
    #[cfg(feature = "edit")]
    pub fn part(source: &'a str, span: Span) -> Self {
        let (start, end) = (span.start as usize, span.end as usize);
        let line_break =
            ["\n", "\r\n"].into_iter().find(|ending| source[end..].starts_with(ending));
        let text = &source[start..end + line_break.map_or(0, str::len)];
        Self { text, start: span.start, anchors: &[] }
    }

    /// Whether the source spells the text exactly.
    pub fn is_verbatim(&self) -> bool {
        self.anchors.is_empty()
    }

    /// The part of the source that a span of this text came from.
    #[inline]
    pub fn locate(&self, span: Span) -> Span {
        if self.is_verbatim() {
            return Span { start: span.start + self.start, end: span.end + self.start };
        }
        Span { start: self.source_offset(span.start), end: self.source_offset(span.end) }
    }

    #[cold]
    fn source_offset(&self, offset: u32) -> u32 {
        let passed = self.anchors.partition_point(|&(anchor, _)| anchor <= offset);
        let (anchor, source) = self.anchors[..passed].last().copied().unwrap_or((0, self.start));
        source + offset - anchor
    }
}

/// A string of a JSON or legacy file, with its escapes decoded.
pub(super) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// The whole token.
    pub span: Span,
    start: u32,
    anchors: Vec<(u32, u32)>,
}

impl Decoded<'_> {
    pub fn fragment(&self) -> Fragment<'_> {
        Fragment { text: &self.text, start: self.start, anchors: &self.anchors }
    }
}

/// Makes a [`Decoded`] by replacing parts of some source text, from left to right.
pub(super) struct Decoder<'a> {
    raw: &'a str,
    start: u32,
    copied: usize,
    text: String,
    anchors: Vec<(u32, u32)>,
}

impl<'a> Decoder<'a> {
    /// For text that stands at `start` in the source.
    pub fn new(raw: &'a str, start: u32) -> Self {
        Self { raw, start, copied: 0, text: String::new(), anchors: Vec::new() }
    }

    pub fn replace(&mut self, part: Range<usize>, replacement: &str) {
        self.text.push_str(&self.raw[self.copied..part.start]);
        self.text.push_str(replacement);
        self.copied = part.end;
        self.anchors.push((self.text.len() as u32, self.start + part.end as u32));
    }

    pub fn finish(self, span: Span) -> Decoded<'a> {
        let rest = &self.raw[self.copied..];
        let text = if self.anchors.is_empty() { rest.into() } else { (self.text + rest).into() };
        Decoded { text, span, start: self.start, anchors: self.anchors }
    }
}
