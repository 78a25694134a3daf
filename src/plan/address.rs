//! Takes apart the addresses and references that a plan writes as text.

use smol_str::SmolStr;

use crate::diagnostic::{Limits, Source};
use crate::dialect::Dialect;
use crate::eval::Reference;
use crate::syntax::parse_expression;
use crate::value::Value;

/// A name, and the key in brackets after it; null if there is none.
pub(super) type Segment = (SmolStr, Value);

/// The segments of `module.a["x"].aws_subnet.b[0].id`, as far as they are plain.
pub(super) fn segments(address: &str) -> Vec<Segment> {
    let mut segments: Vec<Segment> = Vec::new();
    let Ok((ast, expr)) =
        parse_expression(Source::new("", address), Dialect::V1.profile(), &Limits::default())
    else {
        return segments;
    };
    let Some(reference) =
        ast.references(expr.references).first().map(|site| Reference::new(&ast, site))
    else {
        return segments;
    };
    for position in 0.. {
        match (reference.name(position), reference.literal_key(position), segments.last_mut()) {
            (Some(name), ..) => segments.push((name.into(), Value::NULL)),
            (_, Some(key), Some((_, last))) if last.is_null() => *last = key.clone(),
            _ => break,
        }
    }
    segments
}

/// The name and key of each module call in a prefix such as `module.a["x"].module.b.`.
pub(super) fn calls(prefix: &str) -> Vec<Segment> {
    segments(prefix.trim_end_matches('.')).into_iter().skip(1).step_by(2).collect()
}
