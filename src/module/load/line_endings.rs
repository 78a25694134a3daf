//! Notices where a file's CRLF line endings reach a value.

use crate::diagnostic::{Error, ErrorKind, Span};
use crate::syntax::ast::{Ast, Body, Node, NodeKind};

/// A warning about the first heredoc that would have another value if its file were saved with LF.
pub(crate) fn kept_line_ending(ast: &Ast, body: &Body) -> Option<Error> {
    let text = ast.source.text();
    memchr::memchr(b'\r', text.as_bytes())?;
    let descriptions = description_spans(ast, body);
    let is_description = |span: Span| {
        let before = descriptions.partition_point(|description| description.start <= span.start);
        descriptions[..before].last().is_some_and(|description| span.end <= description.end)
    };
    let keeps_one = |Node { kind, span }: &&Node| {
        matches!(kind, NodeKind::Literal(line) if line.as_str().is_some_and(|line| line.contains("\r\n")))
            && text[span.range()].contains('\r')
            && !is_description(*span)
    };
    let start = ast.nodes().iter().find(keeps_one)?.span.start;
    let message = "this file has CRLF line endings, and as in Terraform its heredocs keep them";
    let warning = Error::from(ErrorKind::Input(message.into()))
        .placed(&ast.source.place(Span { start, end: start }));
    Some(warning.with_hint("to get `\\n` in place of `\\r\\n`, save the file with LF"))
}

/// The descriptions of variables and outputs, which reach no value.
fn description_spans(ast: &Ast, body: &Body) -> Vec<Span> {
    let described =
        body.blocks.iter().filter(|block| matches!(ast.name(block.kind), "variable" | "output"));
    let attributes = described.flat_map(|block| &block.body.attributes);
    let descriptions = attributes.filter(|attribute| ast.name(attribute.name) == "description");
    descriptions.map(|description| ast.node(description.value.root).span).collect()
}
