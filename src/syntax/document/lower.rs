//! Divides the objects of a document into blocks and attributes.

use super::values::{Member, Mode, Part, Reading, grouped, value};
use super::{Data, DataKind, Entry};
use crate::diagnostic::{Result, Span};
use crate::syntax::ast::{Attribute, Block, Body, Name, Repeats, Shape};
use crate::syntax::builder::Builder;
use crate::syntax::fragment::Decoded;
use crate::syntax::syntax_error;

/// A nested block that only its provider knows.
const UNKNOWN_BLOCK: Shape =
    Shape { blocks: &[], verbatim: &[], expressions: &[], open: true, repeats: Repeats::Merge };

pub(super) fn file(
    builder: &mut Builder,
    root: &Data<'_>,
    shape: &Shape,
    json: bool,
) -> Result<Body> {
    match root.kind {
        DataKind::Object(_) => {}
        DataKind::List(_) if !shape.blocks.is_empty() => {}
        _ => return Err(syntax_error("this file must hold one JSON object", root.span)),
    }
    Lowering { json }.body(builder, root, shape)
}

#[derive(Clone, Copy)]
struct Lowering {
    json: bool,
}

impl Lowering {
    fn body(self, builder: &mut Builder, data: &Data<'_>, shape: &Shape) -> Result<Body> {
        let mut body = Body::default();
        let mut plain = Vec::new();
        let legacy = builder.profile.interpolation_language;
        for entry in entries(data)? {
            let key = &entry.key;
            match shape.blocks.iter().find(|(kind, ..)| *kind == key.text) {
                _ if !legacy && key.text == "//" => {}
                Some(&(_, labels, shape)) if self.json => {
                    let mut header = Header { key, labels: Vec::new(), shape };
                    self.json_blocks(builder, &mut header, labels, &entry.value, &mut body.blocks)?;
                }
                Some(&(.., shape)) => {
                    self.legacy_blocks(builder, key, &[Part::of(entry)], shape, &mut body.blocks)?;
                }
                None => plain.push(entry),
            }
        }
        for Member { key, parts } in grouped(plain, legacy, legacy && self.json) {
            let repeated = parts.len() > 1 && parts.iter().all(Part::is_object);
            if shape.open && (repeated || parts.iter().any(|part| part.labels.is_some())) {
                self.legacy_blocks(builder, key, &parts, &UNKNOWN_BLOCK, &mut body.blocks)?;
                continue;
            }
            let labelled =
                parts.iter().any(|part| part.labels.is_some_and(|labels| !labels.is_empty()));
            let refused = match shape.repeats {
                Repeats::Refuse => labelled || parts.len() > 1,
                Repeats::RefuseMaps => repeated && !self.json && !labelled,
                Repeats::Merge | Repeats::MergeShallowly => false,
            };
            if refused {
                let message = format!("`{}` must be set once, with no label", key.text);
                return Err(syntax_error(message, key.span));
            }
            let listed =
                |names: &[&str]| names.iter().any(|name| *name == "*" || *name == key.text);
            let mode = match (listed(shape.expressions), listed(shape.verbatim)) {
                (true, _) => Mode::Expression,
                (false, true) => Mode::Verbatim,
                (false, false) => Mode::Template,
            };
            let reading =
                Reading { mode, json: self.json, merges: shape.repeats != Repeats::MergeShallowly };
            let value = builder.expression(|builder| value(builder, &parts, reading))?;
            body.attributes.push(Attribute {
                name: name(builder, key),
                name_span: key.span,
                value,
            });
        }
        builder.check_distinct(&body.attributes)?;
        Ok(body)
    }

    /// In JSON each label is one more object, and an array at any level stands for its items.
    fn json_blocks<'d>(
        self,
        builder: &mut Builder,
        header: &mut Header<'d>,
        wanted: usize,
        data: &'d Data<'d>,
        blocks: &mut Vec<Block>,
    ) -> Result<()> {
        if header.labels.len() == wanted {
            let bodies = match &data.kind {
                DataKind::Null => &[],
                DataKind::List(bodies) => &bodies[..],
                _ => std::slice::from_ref(data),
            };
            for body in bodies {
                let span = header.labels.last().map_or(header.key.span, |label| label.span);
                blocks.push(self.block(builder, header, span, body)?);
            }
            return Ok(());
        }
        let entries = entries(data)?;
        if entries.is_empty() {
            let message = format!("expected the name of a `{}` block as a key", header.key.text);
            return Err(syntax_error(message, data.span));
        }
        for entry in entries {
            header.labels.push(&entry.key);
            self.json_blocks(builder, header, wanted, &entry.value, blocks)?;
            header.labels.pop();
        }
        Ok(())
    }

    fn legacy_blocks(
        self,
        builder: &mut Builder,
        key: &Decoded<'_>,
        parts: &[Part<'_>],
        shape: &Shape,
        blocks: &mut Vec<Block>,
    ) -> Result<()> {
        for part in parts {
            let labels = part.labels.unwrap_or_default();
            let span = labels.last().map_or(key.span, |last| key.span.to(last.span));
            let header = Header { key, labels: labels.iter().collect(), shape };
            blocks.push(self.block(builder, &header, span, part.data)?);
        }
        Ok(())
    }

    fn block(
        self,
        builder: &mut Builder,
        header: &Header<'_>,
        header_span: Span,
        data: &Data<'_>,
    ) -> Result<Block> {
        let body = builder.nested(header_span, |builder| self.body(builder, data, header.shape))?;
        let labels = header.labels.iter().map(|label| name(builder, label)).collect();
        Ok(Block { kind: name(builder, header.key), labels, header_span, body })
    }
}

struct Header<'d> {
    key: &'d Decoded<'d>,
    labels: Vec<&'d Decoded<'d>>,
    shape: &'d Shape,
}

/// The entries of an object, or of all the objects in an array.
fn entries<'d>(data: &'d Data<'d>) -> Result<Vec<&'d Entry<'d>>> {
    let objects = match &data.kind {
        DataKind::Null => &[],
        DataKind::List(items) => &items[..],
        _ => std::slice::from_ref(data),
    };
    objects.iter().try_fold(Vec::new(), |mut entries, object| match &object.kind {
        DataKind::Object(more) => {
            entries.extend(more);
            Ok(entries)
        }
        _ => Err(syntax_error("expected the `{ }` of a block", object.span)),
    })
}

fn name(builder: &mut Builder, text: &Decoded<'_>) -> Name {
    builder.name(text.fragment(), Span::from(0..text.text.len()))
}
