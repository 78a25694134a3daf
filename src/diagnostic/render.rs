//! Errors as text for people, with the source line and a caret.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Error, Place, Source, Span};

/// An [`Error`] laid out for a terminal: its source line, causes, notes and hints.
///
/// It shows no sensitive value, and no control code from the source.
///
/// ```
/// let error = hcl_eval::eval("1 + true").unwrap_err();
/// assert!(error.report().to_string().contains("1 | 1 + true\n  |     ^^^^"));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Report<'a> {
    error: &'a Error,
    is_warning: bool,
    colored: bool,
}

impl Error {
    /// The whole error, laid out for people.
    pub fn report(&self) -> Report<'_> {
        Report { error: self, is_warning: false, colored: false }
    }
}

impl Report<'_> {
    /// Presents it as a warning.
    pub fn warning(self) -> Self {
        Self { is_warning: true, ..self }
    }

    /// Says whether to use a terminal's colours. The default is not to.
    pub fn colored(self, colored: bool) -> Self {
        Self { colored, ..self }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_CAUSES: usize = 20;
        let message = harmless(&self.error.to_string());
        let title = if self.is_warning {
            Level::WARNING.primary_title(message)
        } else {
            Level::ERROR.primary_title(message).id(self.error.class().to_string())
        };
        let mut groups = vec![describe(Group::with_title(title), self.error)];
        let mut pending = Vec::from_iter(self.error.causes().iter().rev());
        while groups.len() <= MOST_CAUSES
            && let Some(cause) = pending.pop()
        {
            let level = Level::NOTE.with_name("because");
            let title = level.secondary_title(harmless(&cause.to_string()));
            groups.push(describe(Group::with_title(title), cause));
            pending.extend(cause.causes().iter().rev());
        }
        if !pending.is_empty() {
            let title = Level::NOTE.secondary_title(format!("and {} more", pending.len()));
            groups.push(Group::with_title(title));
        }
        let renderer = if self.colored { Renderer::styled() } else { Renderer::plain() };
        f.write_str(&renderer.render(&groups))?;
        self.error
            .others()
            .iter()
            .try_for_each(|error| write!(f, "\n\n{}", Self { error, ..*self }))
    }
}

/// Adds an error's places, notes and hints under its title.
fn describe<'a>(group: Group<'a>, error: &Error) -> Group<'a> {
    let primary = error.place().map(|place| excerpt(&place, AnnotationKind::Primary, None));
    let related =
        error.related().map(|(place, label)| excerpt(place, AnnotationKind::Context, Some(label)));
    group
        .elements(primary.into_iter().chain(related).flatten())
        .elements(error.notes().map(|note| Level::NOTE.message(harmless(note))))
        .elements(error.hints().map(|hint| Level::HELP.message(harmless(hint))))
}

/// The lines around a place, with that place marked.
fn excerpt<'a>(place: &Place, kind: AnnotationKind, label: Option<&str>) -> Vec<Element<'a>> {
    /// A generated file may be one vast line with many errors on it.
    const MOST_AROUND: usize = 500;
    let (source, text) = (place.source(), place.source().text());
    // An error at the very end belongs to the last line that has something on it.
    let last = text.trim_end_matches(['\r', '\n']).len();
    let clamp = |offset: u32| text.floor_char_boundary(last.min(offset as usize));
    let start = clamp(place.span().start);
    let end = start
        + text[start..clamp(place.span().end).max(start)].trim_end_matches(['\r', '\n']).len();
    let from = text.floor_char_boundary(start.saturating_sub(MOST_AROUND));
    let to = text.floor_char_boundary(last.min(end + MOST_AROUND));
    let line_start = text[from..start].rfind('\n').map_or(from, |at| from + at + 1);
    let line_end = text[end..to].find('\n').map_or(to, |at| end + at);
    let [before, marked, after] =
        [line_start..start, start..end, end..line_end].map(|range| masked(source, range));
    let before = before.trim_start_matches('\u{feff}');
    let annotation =
        kind.span(before.len()..before.len() + marked.len()).label(label.map(harmless));
    let (path, position) = (harmless(source.name()), source.place((start..start).into()).start());
    let snippet = Snippet::source(format!("{before}{marked}{}", after.trim_end_matches('\r')))
        .line_start(position.line)
        .annotation(annotation);
    if line_start == 0 || line_start > from {
        return vec![snippet.path(path).into()];
    }
    // A snippet would count its column from where the line was cut.
    vec![Origin::path(path).line(position.line).char_column(position.column).into(), snippet.into()]
}

/// A piece of source on one short line, safe to show.
pub(crate) fn quote(source: &Source, span: Span) -> String {
    const WIDTH: usize = 72;
    let Range { start, end } = span.range();
    let looked_at = source.text().floor_char_boundary(end.min(start + 16 * WIDTH));
    let text = masked(source, start..looked_at);
    let line = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.starts_with("# ")))
        .join(" ");
    match line.char_indices().nth(WIDTH) {
        None if looked_at == end => line,
        cut => format!("{}...", &line[..cut.map_or(line.len(), |(at, _)| at)]),
    }
}

/// Source text in which secrets and control codes are replaced one for one, so that columns hold.
pub(crate) fn masked(source: &Source, range: Range<usize>) -> String {
    let secrets = source.secrets_in(range.clone());
    let is_secret = |at: usize| {
        secrets
            .get(secrets.partition_point(|secret| at < secret.start))
            .is_some_and(|secret| at < secret.end)
    };
    let mask = |(at, character): (usize, char)| match character {
        '\n' => character,
        '\r' if source.text()[range.start + at..].starts_with("\r\n") => character,
        _ if is_secret(range.start + at) => '*',
        _ if is_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    source.text()[range.clone()].char_indices().map(mask).collect()
}

/// Whether a terminal would act on it, or reorder the text around it.
fn is_control(character: char) -> bool {
    character.is_control() && !matches!(character, '\n' | '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each terminal control code written as `\uXXXX`, as both HCL and JSON spell it.
///
/// Tabs and line endings stay.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n')) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        if is_control(character) && !text[at..].starts_with("\r\n") {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

fn harmless(text: &str) -> String {
    escape_controls(&text.trim_end().replace("\r\n", "\n")).into_owned()
}
