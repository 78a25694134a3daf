//! Values as `terraform console` prints them.

use std::fmt;

use crate::diagnostic::{Limit, Limits};
use crate::value::{Collection, Kind, Marks, Repr, Type, Value, write_quoted};

/// Prints as `terraform console` does, with sensitive and ephemeral parts withheld.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        write_value(&mut out, self, 0);
        f.write_str(&out)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn write_value(out: &mut String, value: &Value, indent: usize) {
    match &value.0 {
        Repr::Marked(Marks::TYPE, inner) => write_type(out, &inner.ty(), indent),
        Repr::Marked(marks, inner) if !inner.is_unknown() => {
            out.push_str(if marks.has(Marks::SENSITIVE) {
                "(sensitive value)"
            } else {
                "(ephemeral value)"
            });
        }
        Repr::Marked(..) | Repr::Unknown(_) => out.push_str("(known after apply)"),
        Repr::Null(ty) => out.push_str(&null_text(ty)),
        Repr::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
        Repr::Number(number) if number.weight() > Limits::default().get(Limit::ValueSize) => {
            out.push_str("(a number too long to print)");
        }
        Repr::Number(number) => number.write_to(out),
        Repr::String(text) => write_string(out, text, indent),
        Repr::Collection(collection) => write_collection(out, collection, indent),
    }
}

fn write_type(out: &mut String, ty: &Type, indent: usize) {
    out.push_str(keyword(ty));
    if let Some(element) = ty.element() {
        out.push('(');
        if element.members().is_some() {
            start_line(out, indent + 4);
            write_type(out, element, indent + 4);
            out.push(',');
            start_line(out, indent);
        } else {
            write_type(out, element, indent);
        }
        out.push(')');
    } else if let Some(members) = ty.members() {
        let (open, close) = if members.keys.is_some() { ("({", "})") } else { ("([", "])") };
        out.push_str(open);
        for (index, member) in members.types().iter().enumerate() {
            start_line(out, indent + 4);
            if let Some(name) = members.names().get(index) {
                out.extend([name, ": "]);
            }
            write_type(out, member, indent + 4);
            out.push(',');
        }
        if !members.types().is_empty() {
            start_line(out, indent);
        }
        out.push_str(close);
    }
}

fn null_text(ty: &Type) -> String {
    match (ty, ty.element()) {
        (Type::Dynamic, _) => "null".into(),
        (_, Some(element)) => format!("to{}(null) /* of {} */", keyword(ty), phrase(element)),
        _ if ty.is_primitive() => format!("to{}(null)", keyword(ty)),
        _ => format!("null /* {} */", keyword(ty)),
    }
}

/// The word for a type's sort, as the console and JSON spell it.
pub(super) fn keyword(ty: &Type) -> &'static str {
    match ty {
        Type::Dynamic => "dynamic",
        _ => ty.noun().split_once(' ').map_or("", |(_, word)| word),
    }
}

fn phrase(ty: &Type) -> String {
    match ty.element() {
        Some(element) => format!("{} of {}", keyword(ty), phrase(element)),
        None => keyword(ty).into(),
    }
}

fn write_string(out: &mut String, text: &str, indent: usize) {
    if text.contains('\n') { write_heredoc(out, text, indent) } else { write_quoted(out, text) }
}

fn write_heredoc(out: &mut String, text: &str, indent: usize) {
    let underscores = |line: &str| {
        line.trim()
            .strip_prefix("EOT")
            .filter(|rest| rest.bytes().all(|byte| byte == b'_'))
            .map(str::len)
    };
    let taken = foldhash::HashSet::from_iter(text.split('\n').filter_map(underscores));
    let marker =
        format!("EOT{}", "_".repeat((0..).take_while(|count| taken.contains(count)).count()));
    out.push_str(if indent > 0 { "<<-" } else { "<<" });
    out.push_str(&marker);
    for line in text.split('\n').chain([marker.as_str()]) {
        start_line(out, indent);
        out.push_str(line);
    }
}

pub(super) fn brackets(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::List => ("tolist([", "])"),
        Kind::Set => ("toset([", "])"),
        Kind::Map => ("tomap({", "})"),
        Kind::Tuple => ("[", "]"),
        Kind::Object => ("{", "}"),
    }
}

fn write_collection(out: &mut String, collection: &Collection, indent: usize) {
    let (open, close) = brackets(collection.kind);
    out.push_str(open);
    for (index, value) in collection.values().iter().enumerate() {
        start_line(out, indent + 2);
        let key = collection.names().get(index);
        if let Some(key) = key {
            write_string(out, key, indent + 2);
            out.push_str(" = ");
        }
        write_value(out, value, indent + 2);
        out.push_str(if key.is_some() { "" } else { "," });
    }
    if !collection.values().is_empty() {
        start_line(out, indent);
    }
    out.push_str(close);
}

fn start_line(out: &mut String, indent: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', indent));
}
