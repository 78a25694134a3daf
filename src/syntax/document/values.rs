//! Turns the values of a document into expressions.

use foldhash::{HashMap, HashSet};

use super::{Data, DataKind, Entry};
use crate::diagnostic::Result;
use crate::syntax::ast::{NodeId, NodeKind};
use crate::syntax::builder::Builder;
use crate::syntax::fragment::Decoded;
use crate::syntax::{hcl, hil, syntax_error};
use crate::value::Value;

/// What the strings in a value are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Template,
    Verbatim,
    Expression,
}

/// A key with all that is given for it. Only legacy files give it more than one part.
pub(super) struct Member<'d> {
    pub key: &'d Decoded<'d>,
    pub parts: Vec<Part<'d>>,
}

#[derive(Clone, Copy)]
pub(super) struct Part<'d> {
    pub labels: Option<&'d [Decoded<'d>]>,
    pub data: &'d Data<'d>,
}

impl<'d> Part<'d> {
    pub fn of(entry: &'d Entry<'d>) -> Self {
        Self { labels: entry.labels.as_deref(), data: &entry.value }
    }

    fn plain(data: &'d Data<'d>) -> Self {
        Self { labels: None, data }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.data.kind, DataKind::Object(_))
    }
}

/// How the value of an attribute is read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub mode: Mode,
    pub json: bool,
    /// Whether a key that is repeated in the outermost map merges with its earlier values.
    pub merges: bool,
}

/// The members of an object. Legacy JSON `unpacks` an array of objects as a repeated key.
pub(super) fn grouped<'d>(
    entries: impl IntoIterator<Item = &'d Entry<'d>>,
    merges: bool,
    unpacks: bool,
) -> Vec<Member<'d>> {
    let mut members: Vec<Member<'d>> = Vec::new();
    let mut positions = HashMap::default();
    for entry in entries {
        let next = members.len();
        let position =
            if merges { *positions.entry(&*entry.key.text).or_insert(next) } else { next };
        if position == next {
            members.push(Member { key: &entry.key, parts: Vec::new() });
        }
        let parts = &mut members[position].parts;
        match &entry.value.kind {
            DataKind::List(items)
                if unpacks
                    && !items.is_empty()
                    && items.iter().all(|item| Part::plain(item).is_object()) =>
            {
                parts.extend(items.iter().map(Part::plain));
            }
            _ => parts.push(Part::of(entry)),
        }
    }
    members
}

/// The value of a member: repeated maps merge, repeated lists join, and of scalars the last counts.
pub(super) fn value(builder: &mut Builder, parts: &[Part<'_>], reading: Reading) -> Result<NodeId> {
    let splices = builder.profile.interpolation_language && reading.mode == Mode::Template;
    Values { builder, reading }.value(parts, splices)
}

struct Values<'b> {
    builder: &'b mut Builder,
    reading: Reading,
}

impl Values<'_> {
    fn value(&mut self, parts: &[Part<'_>], splices: bool) -> Result<NodeId> {
        let (first, last) = (parts[0].data, parts[parts.len() - 1].data);
        let sort = |data: &Data<'_>| {
            (Part::plain(data).is_object(), matches!(data.kind, DataKind::List(_)))
        };
        if let Some(other) = parts.iter().find(|part| sort(part.data) != sort(first)) {
            return Err(syntax_error(
                "this key already has another kind of value",
                other.data.span,
            ));
        }
        let legacy = self.builder.profile.interpolation_language;
        let kind = match &last.kind {
            DataKind::Text(text) => return self.string(text),
            DataKind::Null if legacy => NodeKind::Literal("".into()),
            DataKind::Null => NodeKind::Literal(Value::NULL),
            DataKind::Scalar(value) => NodeKind::Literal(value.clone()),
            DataKind::Float(float) => NodeKind::Float(*float),
            DataKind::List(_) | DataKind::Object(_) => {
                let before = self.builder.open_children.len();
                let reading = self.reading;
                self.builder.nested(last.span, |builder| {
                    parts
                        .iter()
                        .try_for_each(|part| Values { builder, reading }.open(*part, splices))
                })?;
                let items = self.builder.children(self.builder.open_children.len() - before);
                match last.kind {
                    DataKind::Object(_) => NodeKind::Object(items),
                    _ if splices => NodeKind::Spliced(items),
                    _ => NodeKind::Tuple(items),
                }
            }
        };
        Ok(self.builder.node(kind, first.span.to(last.span)))
    }

    /// Opens the items of a list, or the keys and values of a map.
    fn open(&mut self, Part { labels, data }: Part<'_>, splices: bool) -> Result<()> {
        match (labels, &data.kind) {
            (Some([key, labels @ ..]), _) => {
                self.member(key, &[Part { labels: Some(labels), data }])
            }
            (_, DataKind::Object(entries)) => {
                let legacy = self.builder.profile.interpolation_language;
                let mut seen = HashSet::default();
                grouped(entries, legacy && self.reading.merges, legacy && self.reading.json)
                    .iter()
                    .try_for_each(|Member { key, parts }| {
                        if !legacy && !seen.insert(&key.text) {
                            return Err(syntax_error(
                                "this key is already in the object",
                                key.span,
                            ));
                        }
                        self.member(key, parts)
                    })
            }
            (_, DataKind::List(items)) => items.iter().try_for_each(|item| {
                // Brackets written directly inside go first, so their own items are spliced too.
                if splices && matches!(item.kind, DataKind::List(_)) {
                    return self.open(Part::plain(item), false);
                }
                let item = self.value(&[Part::plain(item)], false)?;
                self.builder.open_children.push(item);
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    fn member(&mut self, key: &Decoded<'_>, parts: &[Part<'_>]) -> Result<()> {
        let key = match self.reading.mode {
            Mode::Expression => self.builder.literal(&*key.text, key.span),
            _ => self.string(key)?,
        };
        let value = value(self.builder, parts, Reading { merges: true, ..self.reading })?;
        self.builder.open_children.extend([key, value]);
        Ok(())
    }

    fn string(&mut self, string: &Decoded<'_>) -> Result<NodeId> {
        let (text, builder) = (string.fragment(), &mut *self.builder);
        let id = match (self.reading.mode, builder.profile.interpolation_language) {
            (Mode::Template, true) if text.text.contains('$') => hil::template(builder, text)?,
            (Mode::Expression, true) if hil::is_name(text.text) => return hil::name(builder, text),
            (_, true) => builder.verbatim(text.text, string.span),
            (Mode::Template, false)
                if text.text.contains('{') || text.text.starts_with('\u{feff}') =>
            {
                hcl::template(builder, text)?
            }
            (Mode::Expression, false) => return hcl::embedded_expression(builder, text),
            (_, false) => builder.literal(text.text, string.span),
        };
        Ok(builder.respan(id, string.span))
    }
}
