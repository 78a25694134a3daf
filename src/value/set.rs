//! The order of a set's elements, which shows in every loop over one.

use std::cmp::Ordering;
use std::fmt::Write;

use super::{Kind, Marks, Number, Repr, Value, write_quoted};

/// Sorts values and drops repeats. Their marks, which it returns, move to the set as a whole.
pub(super) fn arrange(values: &mut Vec<Value>) -> Marks {
    let marks = values.iter().fold(Marks::NONE, |marks, value| marks | value.deep_marks());
    if !marks.is_empty() {
        values.iter_mut().for_each(|value| *value = value.unmarked());
    }
    if values.iter().any(|value| value.as_collection().is_some()) {
        arrange_collections(values);
    } else {
        values.sort_by(primitive_order);
        values.dedup_by(|a, b| is_repeat(a, b));
    }
    marks
}

fn is_repeat(a: &Value, b: &Value) -> bool {
    let signs_agree = a.as_number().map(has_minus_sign) == b.as_number().map(has_minus_sign);
    a.is_known() && signs_agree && a == b
}

/// Zero and minus zero are equal, yet a set keeps both.
fn has_minus_sign(number: &Number) -> bool {
    number.as_i64() == Some(0) && number.to_f64().is_sign_negative()
}

/// Known values come first, then unknowns, then null.
fn rank(value: &Value) -> u8 {
    u8::from(value.is_unknown()) + 2 * u8::from(value.is_null())
}

fn primitive_order(a: &Value, b: &Value) -> Ordering {
    match (&a.0, &b.0) {
        (Repr::String(a), Repr::String(b)) => a.cmp(b),
        (Repr::Number(a), Repr::Number(b)) => {
            a.compare(b).then_with(|| has_minus_sign(b).cmp(&has_minus_sign(a)))
        }
        (Repr::Bool(a), Repr::Bool(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)),
    }
}

/// Collections are ordered by a sketch of their contents, and otherwise stay as they came.
fn arrange_collections(values: &mut Vec<Value>) {
    let sketched = values.drain(..).map(|value| {
        let mut text = String::new();
        sketch(&value, &mut text);
        ((rank(&value), text), value)
    });
    let mut sketched = Vec::from_iter(sketched);
    sketched.sort_by(|(a, _), (b, _)| a.cmp(b));
    for alike in sketched.chunk_by(|(a, _), (b, _)| a == b) {
        let mut seen = foldhash::HashSet::default();
        let alike = alike.iter().map(|(_, value)| value);
        let alone = alike.len() == 1;
        values.extend(
            alike.filter(|value| alone || !value.is_known() || seen.insert(*value)).cloned(),
        );
    }
}

fn sketch(value: &Value, out: &mut String) {
    match &value.bare().0 {
        Repr::Null(_) => out.push('~'),
        Repr::Bool(value) => out.push(if *value { 'T' } else { 'F' }),
        Repr::String(text) => write_quoted(out, text),
        Repr::Number(number) => sketch_number(number, out),
        Repr::Collection(collection) => {
            let (open, close) = match collection.kind {
                Kind::Map => ('{', '}'),
                Kind::List | Kind::Set => ('[', ']'),
                Kind::Tuple | Kind::Object => ('<', '>'),
            };
            out.push(open);
            for (index, part) in collection.values().iter().enumerate() {
                if collection.kind == Kind::Map {
                    write_quoted(out, &collection.names()[index]);
                    out.push(':');
                }
                sketch(part, out);
                out.push(';');
            }
            out.push(close);
        }
        Repr::Unknown(_) | Repr::Marked(..) => out.push('?'),
    }
}

/// Ten significant digits, with an exponent only where the number is very large or small.
fn sketch_number(number: &Number, out: &mut String) {
    if number.is_infinite()
        || number.as_i64().is_some_and(|whole| whole.unsigned_abs() < 10_000_000_000)
    {
        return number.write_to(out);
    }
    let scientific = format!("{:.9e}", number.to_f64());
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let _ = match exponent.parse::<i32>().unwrap_or_default() {
        -4..10 => write!(out, "{}", scientific.parse::<f64>().unwrap_or_default()),
        exponent => {
            write!(out, "{}e{exponent:+03}", digits.trim_end_matches('0').trim_end_matches('.'))
        }
    };
}
