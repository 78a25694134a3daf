//! Legacy functions on strings.

use super::collection::strings;
use super::format::format;
use super::{ANY, INT, LIST, TEXT, fixed, variadic};
use crate::builtins::catalogue::{Row, row};
use crate::codec::{JsonStyle, write_json};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialects;
use crate::function::Call;
use crate::value::Value;
use crate::value::legacy::{Datum, Sort};

pub(in crate::builtins) const ROWS: &[Row] = &[
    row("chomp(string)", Dialects::V0_11, || fixed(&[TEXT], chomp))
        .doc("Drops line breaks from the end.", r#"chomp("line\n")"#),
    row("coalesce(strings...)", Dialects::LEGACY, || variadic(&[TEXT, TEXT, TEXT], coalesce))
        .doc("The first string that is not empty.", r#"coalesce("", "b")"#),
    row("format(template, values...)", Dialects::LEGACY, || {
        variadic(&[TEXT, ANY], |call, a| format(&a[0].text(), &a[1..], call.limits()))
    })
    .doc("Formats as Go's `printf` does, with no conversions.", r#"format("%03d %d", 7, "7")"#),
    row("formatlist(template, values...)", Dialects::LEGACY, || {
        variadic(&[ANY, ANY, ANY], formatlist)
    })
    .doc(
        "Formats once for each element of the lists given.",
        r#"formatlist("%s:%s", list("a", "b"), "80")"#,
    ),
    row("indent(spaces, string)", Dialects::V0_11, || fixed(&[INT, TEXT], indent))
        .doc("Indents every line but the first.", r#"indent(2, "a\nb")"#),
    row("join(separator, lists...)", Dialects::LEGACY, || variadic(&[TEXT, LIST, LIST], join))
        .doc("Joins the strings of lists.", r#"join("-", list("a", "b"))"#),
    row("jsonencode(value)", Dialects::V0_7, || fixed(&[ANY], flat_jsonencode))
        .doc("JSON for a string, or for a list or map of strings.", r#"jsonencode(list("a"))"#),
    row("jsonencode(value)", Dialects::V0_11, || fixed(&[ANY], jsonencode))
        .doc("JSON for a string, list or map.", r#"jsonencode(map("a", list("1")))"#),
    row("split(separator, string)", Dialects::LEGACY, || fixed(&[TEXT, TEXT], split))
        .doc("Cuts a string at each separator.", r#"split(",", "a,b")"#),
    row("substr(string, offset, length)", Dialects::V0_11, || fixed(&[TEXT, INT, INT], substr))
        .doc("Part of a string, counted in bytes.", r#"substr("lantern", -3, -1)"#),
    row("trimspace(string)", Dialects::LEGACY, || fixed(&[TEXT], trimspace))
        .doc("Drops white space from both ends.", r#"trimspace(" a ")"#),
];

fn chomp(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let bytes = arguments[0].bytes();
    let kept =
        bytes.iter().rposition(|byte| !matches!(byte, b'\r' | b'\n')).map_or(0, |last| last + 1);
    Ok(Datum::from_bytes(bytes[..kept].to_vec()))
}

fn coalesce(_: &Call<'_>, texts: &[Datum]) -> Result<Datum> {
    Ok(texts.iter().find(|text| !text.bytes().is_empty()).unwrap_or(&texts[0]).clone())
}

fn formatlist(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let (template, arguments) = (&arguments[0], &arguments[1..]);
    if template.sort() != Sort::Text {
        return Err(Sort::Text.mismatch(template.sort()).in_argument(0));
    }
    let lists = arguments.iter().filter(|argument| argument.sort() == Sort::List);
    let lists: Vec<_> = lists.map(|list| strings(list.elements())).collect::<Result<_>>()?;
    let length = lists.first().ok_or_else(|| Error::new("one argument must be a list"))?.len();
    if lists.iter().any(|list| list.len() != length) {
        return Err(Error::new("the lists differ in length"));
    }
    let (template, mut row, mut weight) = (template.text(), arguments.to_vec(), 0);
    let texts = (0..length).map(|index| {
        let cells =
            row.iter_mut().zip(arguments).filter(|(_, argument)| argument.sort() == Sort::List);
        cells.zip(&lists).for_each(|((cell, _), list)| *cell = Datum::Text(list[index].clone()));
        let text = format(&template, &row, call.limits())?;
        weight += text.weight();
        call.budget.spend_bytes(template.len() as u64)?;
        call.reserve(weight).map(|()| text.into_value())
    });
    texts.collect::<Result<Vec<_>>>().map(Datum::list)
}

fn indent(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let spaces = u64::try_from(arguments[0].int());
    let spaces =
        spaces.map_err(|_| Error::new("the indentation cannot be negative").in_argument(0))?;
    let lines = Vec::from_iter(arguments[1].bytes().split(|&byte| byte == b'\n'));
    call.limits().check_text(spaces.saturating_mul(lines.len() as u64))?;
    let separator = format!("\n{}", " ".repeat(spaces as usize));
    Ok(Datum::from_bytes(lines.join(separator.as_bytes())))
}

fn join(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let separator = arguments[0].bytes();
    let mut texts = Vec::new();
    for list in &arguments[1..] {
        texts.extend(strings(list.elements())?);
    }
    call.limits()
        .check_text(texts.iter().map(|text| (text.len() + separator.len()) as u64).sum())?;
    Ok(Datum::from_bytes(Vec::from_iter(texts.iter().map(|text| text.as_bytes())).join(separator)))
}

fn flat_jsonencode(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    strings(arguments[0].elements()).and_then(|_| jsonencode(call, arguments))
}

fn jsonencode(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let style = JsonStyle::encoded(&call.profile().functions);
    let mut json = String::new();
    match &arguments[0] {
        Datum::Bool(_) | Datum::Int(_) | Datum::Float(_) => {
            return Err(ErrorKind::Unsupported {
                action: "encode",
                found: arguments[0].sort().noun(),
            }
            .into());
        }
        Datum::Bytes(bytes) => {
            for chunk in bytes.utf8_chunks() {
                let mut quoted = String::new();
                write_json(&mut quoted, &Value::composed(chunk.valid()), style)?;
                json += &quoted[1..quoted.len() - 1];
                json += &r"\ufffd".repeat(chunk.invalid().len());
            }
            json = format!("\"{json}\"");
        }
        datum => write_json(&mut json, &datum.to_typed(), style)?,
    }
    Ok(json.into())
}

fn split(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let (separator, text) = (arguments[0].text(), arguments[1].text());
    let pieces = || -> Box<dyn Iterator<Item = &str>> {
        if separator.is_empty() {
            Box::new(text.matches(|_| true))
        } else {
            Box::new(text.split(&*separator))
        }
    };
    call.reserve((pieces().count() * size_of::<Value>()) as u64)?;
    Ok(Datum::list(pieces().map(Value::composed)))
}

fn substr(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let (bytes, offset, length) = (arguments[0].bytes(), arguments[1].int(), arguments[2].int());
    let start = if offset < 0 { offset + bytes.len() as i64 } else { offset };
    let rest = usize::try_from(start).ok().and_then(|start| bytes.get(start..));
    let part =
        if length == -1 { rest } else { rest.and_then(|rest| rest.get(..length.try_into().ok()?)) };
    let part =
        part.ok_or_else(|| Error::new("the offset and length must stay within the string"))?;
    Ok(Datum::from_bytes(part.to_vec()))
}

fn trimspace(_: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let (bytes, text) = (arguments[0].bytes(), arguments[0].text());
    let trimmed = text.trim_start();
    let rest = &bytes[text.len() - trimmed.len()..];
    Ok(Datum::from_bytes(rest[..rest.len() - (trimmed.len() - trimmed.trim_end().len())].to_vec()))
}
