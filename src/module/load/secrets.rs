//! Finds the secrets in a configuration file, so that excerpts leave them out.

use super::Formula;
use crate::diagnostic::{Source, Span};
use crate::syntax::ast::{Ast, NodeKind};

/// Conceals what is written out inside each call of `sensitive`.
pub(super) fn conceal_marked_literals(ast: &Ast) {
    let mut marked = Span::default();
    // Parents come after their children, so going backwards meets each call before its arguments.
    for node in ast.nodes().iter().rev() {
        let is_inside = marked.start <= node.span.start && node.span.end <= marked.end;
        match node.kind {
            NodeKind::Literal(_) if is_inside => ast.source.conceal(node.span),
            NodeKind::Call { name, .. }
                if !is_inside && matches!(ast.name(name), "sensitive" | "core::sensitive") =>
            {
                marked = node.span;
            }
            _ => {}
        }
    }
}

pub(super) fn conceal(formula: &Formula) {
    formula.ast.source.conceal(formula.place().span());
}

/// Conceals the strings that are written out in a formula whose value is secret. Its keys and
/// references stay, so that an error in it can still be read.
pub(super) fn conceal_strings(Formula { ast, expr }: &Formula) {
    let mut pending = vec![expr.root];
    while let Some(id) = pending.pop() {
        match ast.node(id).kind {
            NodeKind::Literal(ref text) if text.as_str().is_some() => {
                ast.source.conceal(ast.node(id).span)
            }
            NodeKind::Object(pairs) => {
                pending.extend(ast.children(pairs).iter().skip(1).step_by(2))
            }
            NodeKind::Reference(_) => {}
            _ => ast.for_each_child(id, |child| pending.push(child)),
        }
    }
}

/// Conceals whatever could be the default of a sensitive variable, in a file that does not parse.
pub(super) fn conceal_unparsed(source: &Source) {
    let mut start = 0;
    for block in source.text().split_inclusive("\n}") {
        let packed = block.replace([' ', '\t', '"'], "").replace(':', "=");
        if (packed.contains("sensitive=true") || packed.contains("ephemeral=true"))
            && let Some((_, rest)) = block.split_once("default")
        {
            let value = rest.trim_start_matches([' ', '\t', '=']);
            source.conceal(Span::from(start + block.len() - value.len()..start + block.len()));
        }
        start += block.len();
    }
}
