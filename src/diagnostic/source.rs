//! Source text, and places in it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use smol_str::SmolStr;
use triomphe::Arc;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// The span as a range to slice text with.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// Named source text. Cheap to clone.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: SmolStr,
    text: String,
    /// Most sources are never quoted, so they pay for none of this.
    quoting: OnceLock<Box<Quoting>>,
}

#[derive(Default)]
struct Quoting {
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters precede each block, so that columns in a long line are quick to find.
    block_starts: OnceLock<Vec<usize>>,
    /// The end of each secret, by its start. None overlaps another.
    concealed: Mutex<BTreeMap<usize, usize>>,
}

impl Source {
    /// Text under the name that errors will show for it.
    pub fn new(name: impl AsRef<str>, text: impl Into<String>) -> Self {
        Self::named(SmolStr::new(name), text.into())
    }

    /// An expression that stands in no file.
    #[inline]
    pub(crate) fn expression(text: impl Into<String>) -> Self {
        Self::named(SmolStr::new_static("<expression>"), text.into())
    }

    #[inline]
    fn named(name: SmolStr, text: String) -> Self {
        Self(Arc::new(Contents { name, text, quoting: OnceLock::new() }))
    }

    /// The file name, or a description such as `<expression>`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole text, secrets included.
    #[inline]
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The place that `span` covers in this source.
    pub fn place(&self, span: Span) -> Place {
        Place { source: self.clone(), span }
    }

    /// Names a part that holds a secret, which excerpts must not show.
    pub(crate) fn conceal(&self, span: Span) {
        let mut merged = span.range();
        let overlapped = self.secrets_in(span.range());
        let mut concealed = self.concealed();
        for secret in overlapped {
            concealed.remove(&secret.start);
            merged = merged.start.min(secret.start)..merged.end.max(secret.end);
        }
        let end = concealed.entry(merged.start).or_default();
        *end = merged.end.max(*end);
    }

    /// The concealed parts that overlap `range`, last first.
    pub(crate) fn secrets_in(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let concealed = self.concealed();
        let earlier = concealed.range(..range.end).rev().map(|(&start, &end)| start..end);
        earlier.take_while(|secret| range.start < secret.end).collect()
    }

    fn concealed(&self) -> MutexGuard<'_, BTreeMap<usize, usize>> {
        self.quoting().concealed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn quoting(&self) -> &Quoting {
        self.0.quoting.get_or_init(Box::default)
    }

    fn position(&self, offset: u32) -> Position {
        let text = self.text();
        let offset = text.floor_char_boundary(offset as usize);
        let starts = self.quoting().line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(after_newlines).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let start = starts[line - 1];
        let has_mark = text[start..offset].starts_with('\u{feff}');
        Position { line, column: self.characters(start..offset) + usize::from(!has_mark) }
    }

    fn characters(&self, range: Range<usize>) -> usize {
        const BLOCK: usize = 512;
        let bytes = self.text().as_bytes();
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        if range.len() <= BLOCK {
            return count(&bytes[range]);
        }
        let starts = self.quoting().block_starts.get_or_init(|| {
            let ends = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += count(block);
                Some(*total)
            });
            std::iter::once(0).chain(ends).collect()
        });
        let before = |at: usize| starts[at / BLOCK] + count(&bytes[at - at % BLOCK..at]);
        before(range.end) - before(range.start)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

/// A span in a source. Displays as `name:line:column`.
#[derive(Clone, Debug)]
pub struct Place {
    source: Source,
    span: Span,
}

impl Place {
    /// The source that this place is in.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The bytes that it covers.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Where it starts.
    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    /// Where it ends.
    pub fn end(&self) -> Position {
        self.source.position(self.span.end)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.start();
        write!(f, "{}:{line}:{column}", self.source.name())
    }
}
