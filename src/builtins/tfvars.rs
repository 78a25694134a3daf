//! The functions of the provider that is built into Terraform, which read and write HCL.

use std::fmt::Write;
use std::iter::repeat_n;

use super::catalogue::{Row, row};
use super::string::graphemes;
use crate::diagnostic::{Error, ErrorKind, Result, Source, with_stack};
use crate::dialect::{Dialect, Dialects};
use crate::function::{Call, Cost, Function};
use crate::syntax::is_identifier;
use crate::value::{Collection, Kind, Repr, Value, write_string};

const CURRENT: Dialects = Dialects::of(&[Dialect::V1, Dialect::OpenTofu]);

pub(super) const ROWS: &[Row] = &[
    row("provider::terraform::decode_tfvars(text)", CURRENT, || provided(Function::new(decode)))
        .doc(
            "Reads a file of variable values as an object.",
            r#"provider::terraform::decode_tfvars("a = 1")"#,
        ),
    row("provider::terraform::encode_expr(value)", CURRENT, || provided(Function::new(expression)))
        .doc("Writes a value as an expression.", r#"provider::terraform::encode_expr([1, "a"])"#),
    row("provider::terraform::encode_tfvars(object)", CURRENT, || provided(Function::new(encode)))
        .doc(
            "Writes an object as a file of variable values.",
            "provider::terraform::encode_tfvars({ a = 1 })",
        ),
];

fn provided(function: Function) -> Function {
    function.costing(Cost::Thorough).of_provider("terraform")
}

fn decode(call: &Call, text: &str) -> Result<Value> {
    call.renderer.constants(Source::new("tfvars", text))
}

fn expression(call: &Call, value: &Value) -> Result<String> {
    value.check_printable(call.limits())?;
    let mut lines = Lines::default();
    lines.value(value)?;
    lines.finish(call)
}

fn encode(call: &Call, variables: &Value) -> Result<String> {
    let takes = |kind| {
        kind == Kind::Object || kind == Kind::Map && call.profile().functions.encodes_maps_as_tfvars
    };
    let Some(object) = variables.as_collection().filter(|object| takes(object.kind)) else {
        let error = Error::from(ErrorKind::mismatch("an object", variables.noun()));
        return Err(error.in_argument(0));
    };
    if let Some((name, _)) = object.entries().find(|(name, _)| !is_identifier(name)) {
        return Err(Error::new(format!("{name:?} cannot name a variable")).in_argument(0));
    }
    variables.check_printable(call.limits())?;
    let mut lines = Lines::default();
    lines.entries(object)?;
    lines.finish(call)
}

/// Text in which only objects break lines, before it is indented and aligned.
#[derive(Default)]
struct Lines {
    done: Vec<Line>,
    current: Line,
}

#[derive(Default)]
struct Line {
    key: Option<String>,
    text: String,
    /// How many more brackets it opens than closes.
    opens: isize,
}

impl Lines {
    fn value(&mut self, value: &Value) -> Result<()> {
        match &value.0 {
            Repr::String(text) => write_string(&mut self.current.text, text),
            Repr::Null(_) => self.current.text += "null",
            Repr::Collection(collection) => with_stack(|| self.collection(collection))?,
            _ => self.current.text += &value.to_text()?,
        }
        Ok(())
    }

    fn collection(&mut self, collection: &Collection) -> Result<()> {
        let has_keys = collection.kind.has_keys();
        self.current.text.push(if has_keys { '{' } else { '[' });
        self.current.opens += 1;
        if has_keys && !collection.values().is_empty() {
            self.end_line();
            self.entries(collection)?;
        } else {
            for (index, element) in collection.values().iter().enumerate() {
                self.current.text += if index == 0 { "" } else { ", " };
                self.value(element)?;
            }
        }
        self.current.text.push(if has_keys { '}' } else { ']' });
        self.current.opens -= 1;
        Ok(())
    }

    fn entries(&mut self, object: &Collection) -> Result<()> {
        for (name, value) in object.entries() {
            let key = self.current.key.insert(String::new());
            if is_identifier(name) {
                key.push_str(name)
            } else {
                write_string(key, name)
            }
            self.value(value)?;
            self.end_line();
        }
        Ok(())
    }

    fn end_line(&mut self) {
        self.done.push(std::mem::take(&mut self.current));
    }

    /// All the brackets that one line leaves open make one level, until the last of them closes.
    fn finish(mut self, call: &Call) -> Result<String> {
        self.end_line();
        let length = |key: &str| graphemes::count(key, &call.profile().functions);
        let aligns = |line: &Line| line.key.is_some() && line.opens == 0;
        let (mut out, mut open, mut levels) = (String::new(), 0, Vec::new());
        for run in self.done.chunk_by(|line, next| aligns(line) && aligns(next)) {
            let width = run.iter().filter_map(|line| line.key.as_deref().map(length)).max();
            for Line { key, text, opens } in run {
                while levels.pop_if(|outside| *outside >= open + opens).is_some() {}
                out.extend(repeat_n("  ", levels.len()));
                levels.extend((*opens > 0).then_some(open));
                open += opens;
                if let Some((key, width)) = key.as_ref().zip(width) {
                    out.extend([key.as_str(), &" ".repeat(width - length(key)), " = "]);
                }
                let _ = writeln!(out, "{text}");
                call.reserve(out.len() as u64)?;
            }
        }
        out.pop();
        Ok(out)
    }
}
