//! Says in plain words why two dialects part at a node. No reason quotes a value.

use crate::diagnostic::{ErrorKind, Result};
use crate::dialect::Dialect;
use crate::syntax::ast::{Ast, NodeId, NodeKind};
use crate::value::{BinaryOperator as Op, Value};

#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub dialect: Dialect,
    pub ast: &'a Ast,
    pub node: NodeId,
    pub answer: &'a Result<Value>,
}

impl Side<'_> {
    /// What the node is, looking through `${ }`.
    fn kind(&self) -> &NodeKind {
        let mut node = self.ast.node(self.node);
        while let NodeKind::Interpolation(inner) = node.kind {
            node = self.ast.node(inner);
        }
        &node.kind
    }
}

pub(super) fn refused(dialect: Dialect) -> String {
    format!("{dialect} does not accept this")
}

pub(super) fn explain(mut sides: [Side<'_>; 2]) -> String {
    sides.sort_by_key(|side| side.dialect);
    let [older, newer] = sides;
    let failure = sides.iter().find_map(|side| Some((side.dialect, side.answer.as_ref().err()?)));
    let particular = match failure.map(|(dialect, error)| (dialect, error.kind())) {
        Some((dialect, ErrorKind::UnknownFunction { name })) => {
            Some(format!("{dialect} has no function `{name}`"))
        }
        _ => match (older.dialect.is_legacy(), newer.dialect.is_legacy()) {
            (true, false) => leaving_strings(older, newer),
            (true, true) => gaining_precedence(older, newer),
            _ => gaining_short_circuits(older, newer),
        },
    };
    particular.unwrap_or_else(|| match (older.kind(), failure) {
        (NodeKind::Call { name, .. }, Some((dialect, _))) => {
            format!("`{}` does not accept these arguments in {dialect}", older.ast.name(*name))
        }
        (NodeKind::Call { name, .. }, None) => {
            format!("`{}` gives another result for the same arguments", older.ast.name(*name))
        }
        (_, Some((dialect, _))) => refused(dialect),
        _ => format!("{} and {} convert or read this differently", older.dialect, newer.dialect),
    })
}

/// From the interpolation language to typed values.
fn leaving_strings(older: Side<'_>, newer: Side<'_>) -> Option<String> {
    let (old, new) = (older.dialect, newer.dialect);
    let both_answer = older.answer.is_ok() && newer.answer.is_ok();
    Some(match *older.kind() {
        NodeKind::Reference(index) if older.ast.name(older.ast.reference(index).root) == "path" => {
            format!("{old} gives an absolute path; {new} gives one from the root module")
        }
        NodeKind::Reference(_) if both_answer && newer.answer.as_ref().is_ok_and(has_bool) => {
            format!(
                r#"{old} stores an unquoted `true` as "1" and `false` as "0"; {new} keeps the bool"#
            )
        }
        NodeKind::Binary { operator: Op::Equal | Op::NotEqual, .. } => format!(
            "{old} converts the right side of a comparison to the type of the left; in {new} values of different types are never equal"
        ),
        NodeKind::Binary { operator: Op::And | Op::Or, .. } if newer.answer.is_ok() => {
            format!("{old} fails if either side does; {new} lets one side decide")
        }
        NodeKind::Binary { .. } if !old.profile().syntax.logic && has_operation_inside(older) => {
            format!("{old} works from left to right, in integers if the first number is one")
        }
        NodeKind::Binary { operator: Op::Divide, .. }
            if older.answer.as_ref().is_ok_and(is_whole) =>
        {
            format!("{old} drops the remainder when it divides integers; {new} keeps the fraction")
        }
        NodeKind::Binary { .. } | NodeKind::Unary { .. } if both_answer => {
            format!(
                "{old} computes in 64 bits, and reads text such as \"010\" as octal; {new} computes in 512 bits, and reads decimals"
            )
        }
        NodeKind::Conditional { .. } if older.answer.is_err() => {
            format!(
                "{old} evaluates both results of a conditional, and they must be scalars that convert to one type"
            )
        }
        NodeKind::Conditional { .. } if both_answer => {
            format!(
                "{old} converts a string result to the type of the other; {new} converts the other to a string"
            )
        }
        NodeKind::Spliced(_) if both_answer => {
            format!("{old} splices a list into the brackets around it; {new} nests it")
        }
        NodeKind::Literal(_) | NodeKind::Template(_) if both_answer => {
            format!(
                "{old} reads `$$` as `$`, has no `%{{ }}`, and treats heredoc margins and long numbers otherwise"
            )
        }
        _ => return None,
    })
}

fn gaining_precedence(older: Side<'_>, newer: Side<'_>) -> Option<String> {
    matches!(older.kind(), NodeKind::Binary { .. } | NodeKind::Unary { .. }).then(|| {
        format!(
            "{} works from left to right, in integers if the first number is one; {} has precedence, and uses floats if either number is one",
            older.dialect, newer.dialect
        )
    })
}

fn gaining_short_circuits(older: Side<'_>, newer: Side<'_>) -> Option<String> {
    let is_logic = matches!(older.kind(), NodeKind::Binary { operator: Op::And | Op::Or, .. });
    (is_logic && older.answer.is_err()).then(|| {
        format!(
            "{} fails if either side does; {} lets one side decide",
            older.dialect, newer.dialect
        )
    })
}

fn has_operation_inside(side: Side<'_>) -> bool {
    matches!(*side.kind(), NodeKind::Binary { left, .. } if matches!(side.ast.node(left).kind, NodeKind::Binary { .. }))
}

fn is_whole(value: &Value) -> bool {
    value.bare().to_text().is_ok_and(|text| text.parse::<i64>().is_ok())
}

fn has_bool(value: &Value) -> bool {
    let parts = value.bare().as_collection().map_or(&[][..], |collection| collection.values());
    value.bare().as_bool().is_some() || parts.iter().any(has_bool)
}
