//! The one error type, kept as data until someone reads it.

use std::borrow::Cow;
use std::fmt;

use smol_str::SmolStr;

use super::{Limit, Place, Source, Span};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) type Text = Cow<'static, str>;

/// The broad sort of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// The text is not in the language.
    Syntax,
    /// A reference names nothing that is declared.
    Reference,
    /// Evaluation failed.
    Evaluation,
    /// A [`Limit`] was passed.
    Limit,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Syntax => "syntax",
            Self::Reference => "reference",
            Self::Evaluation => "evaluation",
            Self::Limit => "limit",
        })
    }
}

/// What went wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum ErrorKind {
    /// The text is not in the language.
    #[error("{0}")]
    Syntax(Text),
    /// A block or argument is not allowed where it stands.
    #[error("{0}")]
    Configuration(Text),
    /// A reference names nothing that is declared.
    #[error("`{address}` is not declared")]
    Undeclared { address: SmolStr },
    /// A reference is malformed, or not available where it stands.
    #[error("{0}")]
    InvalidReference(Text),
    /// An object or map lacks an attribute or key.
    #[error("this {container} has no {} {name:?}", if *container == "map" { "key" } else { "attribute" })]
    Missing { container: &'static str, name: SmolStr },
    /// An index lies outside a list or tuple.
    #[error("index {index} is out of range: the length is {length}")]
    OutOfRange { index: i64, length: usize },
    /// A value of this sort does not allow what was asked of it.
    #[error("cannot {action} {found}")]
    Unsupported { action: &'static str, found: &'static str },
    /// A value cannot be converted to the type that is needed.
    #[error("{}expected {expected}, found {found}", if path.is_empty() { String::new() } else { format!("at {path}: ") })]
    Conversion { path: String, expected: Text, found: Text },
    /// No function has this name.
    #[error("there is no function named `{name}`")]
    UnknownFunction { name: SmolStr },
    /// A function was given too few or too many arguments.
    #[error("expected {}, found {given}", arity(*least, *most))]
    Arity { least: usize, most: Option<usize>, given: usize },
    /// Every argument of `try` failed. [`Error::causes`] has each one's reason.
    #[error("no argument of `try` succeeded")]
    AllFailed,
    /// An operation or function refused its input.
    #[error("{0}")]
    Invalid(Text),
    /// A validation rule, precondition or assertion does not hold. The text is its own message.
    #[error("{0}")]
    Validation(String),
    /// Values depend on each other. The path starts and ends at the same address.
    #[error("these values depend on each other: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    /// The host has not granted something that evaluation needs.
    #[error("{0}")]
    Denied(Text),
    /// An input file or folder cannot be read or understood.
    #[error("{0}")]
    Input(Text),
    /// A limit was passed.
    #[error("the {limit} limit of {maximum} was passed")]
    Limit { limit: Limit, maximum: u64 },
}

impl ErrorKind {
    pub(crate) fn mismatch(expected: impl Into<Text>, found: impl Into<Text>) -> Self {
        Self::Conversion { path: String::new(), expected: expected.into(), found: found.into() }
    }
}

fn arity(least: usize, most: Option<usize>) -> String {
    let noun = if most.unwrap_or(least) == 1 { "argument" } else { "arguments" };
    match most {
        None => format!("at least {least} {noun}"),
        Some(most) if most == least => format!("{least} {noun}"),
        Some(most) => format!("{least} to {most} {noun}"),
    }
}

/// An error, with its place in the source when it has one.
///
/// `Display` gives the message alone. No part of an error shows a sensitive value.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    span: Option<Span>,
    source: Option<Source>,
    function: Option<SmolStr>,
    argument: Option<u32>,
    uncatchable: bool,
    has_instance: bool,
    remarks: Option<Box<Remarks>>,
}

#[derive(Clone, Debug, Default)]
struct Remarks {
    causes: Vec<Error>,
    others: Vec<Error>,
    related: Vec<(Place, Text)>,
    notes: Vec<Text>,
    hints: Vec<Text>,
}

impl Error {
    /// A dynamic error with a message, such as a host function returns. `try` can catch it.
    pub fn new(message: impl Into<Cow<'static, str>>) -> Self {
        ErrorKind::Invalid(message.into()).into()
    }

    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The broad sort of this error.
    pub fn class(&self) -> Class {
        match self.0.kind {
            // Text that a function parses is data, not the program.
            ErrorKind::Syntax(_) if self.0.function.is_some() => Class::Evaluation,
            ErrorKind::Undeclared { .. } if self.0.function.is_some() => Class::Evaluation,
            ErrorKind::Syntax(_) | ErrorKind::Configuration(_) => Class::Syntax,
            ErrorKind::Undeclared { .. } | ErrorKind::InvalidReference(_) => Class::Reference,
            ErrorKind::Limit { .. } => Class::Limit,
            _ => Class::Evaluation,
        }
    }

    /// Whether the text ends inside a bracket, heredoc or comment, so that more lines could mend it.
    pub fn is_incomplete(&self) -> bool {
        self.class() == Class::Syntax && self.0.kind.to_string().ends_with("is never closed")
    }

    /// Where it went wrong.
    pub fn place(&self) -> Option<Place> {
        Some(self.0.source.as_ref()?.place(self.0.span?))
    }

    /// The errors behind this one, such as each failed argument of a `try`.
    pub fn causes(&self) -> &[Error] {
        self.0.remarks.as_ref().map_or(&[], |remarks| &remarks.causes)
    }

    /// Errors that were found along with this one, such as those of other files.
    pub fn others(&self) -> &[Error] {
        self.0.remarks.as_ref().map_or(&[], |remarks| &remarks.others)
    }

    /// This error, then its [`others`](Self::others), each on its own.
    pub fn into_all(mut self) -> Vec<Error> {
        let others = std::mem::take(&mut self.remarks().others);
        [self].into_iter().chain(others).collect()
    }

    /// Other places that matter, each with a label.
    pub fn related(&self) -> impl Iterator<Item = (&Place, &str)> {
        self.0
            .remarks
            .iter()
            .flat_map(|remarks| &remarks.related)
            .map(|(place, label)| (place, &**label))
    }

    /// Facts that help to understand it, such as the values involved.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.0.remarks.iter().flat_map(|remarks| &remarks.notes).map(|note| &**note)
    }

    /// Ways to put it right.
    pub fn hints(&self) -> impl Iterator<Item = &str> {
        self.0.remarks.iter().flat_map(|remarks| &remarks.hints).map(|hint| &**hint)
    }

    /// Adds a way to put it right.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<Cow<'static, str>>) -> Self {
        self.remarks().hints.push(hint.into());
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<Text>) -> Self {
        self.remarks().notes.push(note.into());
        self
    }

    pub(crate) fn with_related(mut self, place: Place, label: impl Into<Text>) -> Self {
        self.remarks().related.push((place, label.into()));
        self
    }

    pub(crate) fn with_causes(mut self, causes: Vec<Error>) -> Self {
        self.remarks().causes = causes;
        self
    }

    pub(crate) fn with_others(mut self, others: Vec<Error>) -> Self {
        self.remarks().others.extend(others.into_iter().flat_map(Self::into_all));
        self
    }

    /// Hints at the candidate nearest to a misspelt `name`, if there is one.
    pub(crate) fn suggesting<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match super::nearest(name, candidates) {
            Some(near) => self.with_hint(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    fn remarks(&mut self) -> &mut Remarks {
        self.0.remarks.get_or_insert_default()
    }

    /// Gives it a span, unless it has one.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// Says which source its span is in, unless that is known or it has no span.
    pub(crate) fn in_source(mut self, source: &Source) -> Self {
        if self.0.source.is_none() && self.0.span.is_some() {
            self.0.source = Some(source.clone());
            if let Some(remarks) = &mut self.0.remarks {
                let causes = std::mem::take(&mut remarks.causes);
                remarks.causes = causes.into_iter().map(|cause| cause.in_source(source)).collect();
            }
        }
        self
    }

    /// Gives it a place, unless it has one.
    pub(crate) fn placed(self, place: &Place) -> Self {
        self.at(place.span()).in_source(place.source())
    }

    /// Blames one argument of the function being called, counted from 0.
    pub(crate) fn in_argument(mut self, index: usize) -> Self {
        self.0.argument.get_or_insert(index as u32);
        self
    }

    pub(crate) fn argument(&self) -> Option<usize> {
        self.0.argument.map(|index| index as usize)
    }

    /// Names the function that raised it, unless one is named.
    pub(crate) fn in_function(mut self, name: &str) -> Self {
        self.0.function.get_or_insert_with(|| name.into());
        self
    }

    /// Notes the instance that it arose in, unless that is settled. Only an address with a module
    /// or a key in it says more than the place does.
    pub(crate) fn in_instance(mut self, address: &str) -> Self {
        const LONGEST: usize = 400;
        let is_telling = address.starts_with("module.") || address.contains('[');
        if std::mem::replace(&mut self.0.has_instance, true) || !is_telling {
            return self;
        }
        let (shown, rest) = address.split_at(address.floor_char_boundary(LONGEST));
        let note = format!("in {shown}{}", if rest.is_empty() { "" } else { "..." });
        self.remarks().notes.insert(0, note.into());
        self
    }

    /// Keeps `try` and `can` from catching it.
    pub(crate) fn uncatchable(mut self) -> Self {
        self.0.uncatchable = true;
        self
    }

    pub(crate) fn is_uncatchable(&self) -> bool {
        self.0.uncatchable
    }

    /// Whether it must reach the caller through `try`, `can` and untaken branches.
    pub(crate) fn halts(&self) -> bool {
        self.0.uncatchable
            || matches!(
                self.0.kind,
                ErrorKind::Limit { .. } | ErrorKind::Denied(_) | ErrorKind::Cycle(_)
            )
    }

    /// About how many bytes a copy of it takes.
    pub(crate) fn weight(&self) -> u64 {
        let quoted = match &self.0.kind {
            ErrorKind::Invalid(text) | ErrorKind::Denied(text) => text.len(),
            ErrorKind::Validation(text) | ErrorKind::Conversion { path: text, .. } => text.len(),
            ErrorKind::Missing { name, .. } => name.len(),
            _ => 0,
        };
        (size_of::<Details>() + quoted) as u64 + self.causes().iter().map(Self::weight).sum::<u64>()
    }

    /// Drops whatever may quote a sensitive input.
    pub(crate) fn redacted(mut self) -> Self {
        const WITHHELD: &str = "the reason is withheld, because it involves a sensitive value";
        match &mut self.0.kind {
            ErrorKind::UnknownFunction { .. } if self.0.source.is_none() => return self,
            ErrorKind::Limit { .. }
            | ErrorKind::Arity { .. }
            | ErrorKind::Unsupported { .. }
            | ErrorKind::AllFailed
            | ErrorKind::Invalid(Cow::Borrowed(_))
            | ErrorKind::Denied(Cow::Borrowed(_)) => {}
            ErrorKind::Conversion { path, expected: Cow::Borrowed(_), found: Cow::Borrowed(_) } => {
                path.clear()
            }
            ErrorKind::Denied(message) => {
                *message = "access was denied to a path that is sensitive".into()
            }
            kind => *kind = ErrorKind::Invalid(WITHHELD.into()),
        }
        self.0.remarks = None;
        if self.0.source.take().is_some() {
            self.0.span = None;
        }
        self
    }

    /// Drops a word that a syntax error quotes from a concealed part of its source.
    pub(crate) fn without_concealed_text(mut self) -> Self {
        if let (ErrorKind::Syntax(message), Some(source), Some(span)) =
            (&mut self.0.kind, &self.0.source, self.0.span)
            && !source.secrets_in(span.range()).is_empty()
            && let Some(word) =
                source.text().get(span.range()).filter(|text| text.contains(char::is_alphanumeric))
        {
            *message = message.replace(&format!("`{word}`"), "`***`").into();
        }
        self
    }

    /// Puts a step such as `.name` or `[0]` before the path of a conversion error.
    pub(crate) fn under(mut self, step: fmt::Arguments<'_>) -> Self {
        if let ErrorKind::Conversion { path, .. } = &mut self.0.kind {
            path.insert_str(0, &step.to_string());
        }
        self
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Details {
            kind,
            span: None,
            source: None,
            function: None,
            argument: None,
            uncatchable: false,
            has_instance: false,
            remarks: None,
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.function, self.0.argument) {
            (Some(name), Some(index)) => write!(f, "argument {} of `{name}`: ", index + 1)?,
            (Some(name), None) => write!(f, "in `{name}`: ")?,
            (None, _) => {}
        }
        self.0.kind.fmt(f)
    }
}

impl std::error::Error for Error {}
