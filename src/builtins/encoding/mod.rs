//! Functions that encode and decode: JSON, YAML, CSV, Base64, gzip, character sets and URLs.

mod charset;
mod csv;

use std::io::{self, Read, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

use super::catalogue::{Row, row};
use super::format::unknown_text;
use super::string::textual;
use crate::codec::{JsonStyle, base64, decode_json, write_json, yaml};
use crate::diagnostic::{Error, Limit, Result};
use crate::dialect::{Dialect, Dialects};
use crate::function::{Call, Cost, DYNAMIC, Function, NULL, Raw, UNKNOWN};
use crate::value::{Type, Value};
use charset::Charset;

const TYPED: Dialects = Dialects::TYPED;
const CURRENT: Dialects = Dialects::CURRENT;
const OPENTOFU: Dialects = Dialects::of(&[Dialect::OpenTofu]);

pub(super) const ROWS: &[Row] = &[
    row("base64decode(encoded)", TYPED, || Function::new(base64decode))
        .doc("The UTF-8 text that some Base64 stands for.", r#"base64decode("b2Fr")"#),
    row("base64encode(text)", TYPED, || Function::new(|text: &str| base64::encode(text)))
        .doc("The text's UTF-8 bytes as Base64.", r#"base64encode("oak")"#),
    row("base64gunzip(encoded)", OPENTOFU, || Function::new(base64gunzip))
        .doc("Undoes `base64gzip`.", r#"base64gunzip(base64gzip("oak"))"#),
    row("base64gzip(text)", TYPED, || {
        Function::new(|call: &Call, text: &str| base64gzip(call, text.as_bytes()))
    })
    .doc("The text compressed with gzip, as Base64.", r#"base64gzip("oak")"#),
    row("csvdecode(text)", TYPED, || {
        Function::new(|call: &Call, text: &str| csv::read(text, call.limits())).nullable()
    })
    .doc(
        "A list with an object for each CSV row, named by the header.",
        r#"csvdecode("tree\noak")[0].tree"#,
    ),
    row("jsondecode(text)", TYPED, || Function::new(jsondecode).returning_by(json_type).nullable())
        .doc("The value that some JSON stands for.", r#"jsondecode("{\"port\": 80}").port"#),
    row("jsonencode(value)", CURRENT, || {
        textual(Function::new(|call: &Call, value: Raw<{ NULL | UNKNOWN | DYNAMIC }>| {
            jsonencode(call, &value)
        }))
    })
    .doc("A value as compact JSON.", "jsonencode({ port = 80 })"),
    row("jsonencode(value)", Dialects::of(&[Dialect::V0_12]), || {
        textual(Function::new(|call: &Call, value: Raw<DYNAMIC>| jsonencode(call, &value)))
    })
    .doc("A value other than null as compact JSON.", "jsonencode({ port = 80 })"),
    row("textdecodebase64(encoded, encoding)", CURRENT, || {
        Function::new(textdecodebase64).costing(Cost::Thorough)
    })
    .doc(
        "The text that some Base64 stands for in an IANA encoding.",
        r#"textdecodebase64("bwBrAA==", "UTF-16LE")"#,
    ),
    row("textencodebase64(text, encoding)", CURRENT, || {
        Function::new(textencodebase64).costing(Cost::Thorough)
    })
    .doc(
        "The text's bytes in an IANA encoding, as Base64.",
        r#"textencodebase64("ok", "UTF-16LE")"#,
    ),
    row("urldecode(encoded)", OPENTOFU, || Function::new(urldecode))
        .doc("Undoes `urlencode`.", r#"urldecode("a+b%2Fc")"#),
    row("urlencode(text)", TYPED, || Function::new(|text: &str| urlencode(text.as_bytes())))
        .doc("Escapes the text for the query of a URL.", r#"urlencode("a b/c")"#),
    row("yamldecode(text)", TYPED, || Function::new(yamldecode).nullable())
        .doc("The value that one YAML document stands for.", r#"yamldecode("port: 80").port"#),
    row("yamlencode(value)", TYPED, || textual(Function::new(yamlencode)).nullable())
        .doc("A value as a YAML document.", "yamlencode({ port = 80 })"),
];

fn base64decode(encoded: &str) -> Result<String> {
    utf8(base64::decode(encoded)?)
}

pub(super) fn utf8(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|_| Error::new("the decoded bytes are not UTF-8 text"))
}

/// The stream is framed as Terraform frames it: flushed, then ended by an empty block.
pub(super) fn base64gzip(call: &Call, bytes: &[u8]) -> Result<String> {
    const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
    const LAST_BLOCK: [u8; 5] = [1, 0, 0, 0xff, 0xff];
    call.budget.spend(1000 + bytes.len() as u64 / 2)?;
    let mut encoder =
        flate2::write::DeflateEncoder::new(HEADER.to_vec(), flate2::Compression::default());
    let written = encoder.write_all(bytes).and_then(|()| encoder.flush());
    written.map_err(|error| Error::new(error.to_string()))?;
    let mut check = flate2::Crc::new();
    check.update(bytes);
    let trailer = [check.sum().to_le_bytes(), check.amount().to_le_bytes()];
    Ok(base64::encode([encoder.get_ref(), &LAST_BLOCK[..], trailer.as_flattened()].concat()))
}

fn base64gunzip(call: &Call, encoded: &str) -> Result<String> {
    let (compressed, mut bytes) = (base64::decode(encoded)?, Vec::new());
    let most = call.limits().get(Limit::ValueSize).saturating_add(1);
    let read =
        flate2::bufread::MultiGzDecoder::new(&compressed[..]).take(most).read_to_end(&mut bytes);
    call.budget.spend_bytes(bytes.len() as u64)?;
    call.reserve(
        read.map_err(|_: io::Error| Error::new("the decoded bytes are not gzip data"))? as u64
    )?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn jsondecode(call: &Call, text: &str) -> Result<Value> {
    call.budget.spend(text.len() as u64 / 8)?;
    decode_json(text, &call.profile().functions, call.limits())
}

/// The known start of unknown JSON may give away its type.
fn json_type(_: &Call, arguments: &[Value]) -> Result<Type> {
    match arguments[0].refinement().prefix.trim_start().chars().next() {
        None | Some('{' | '[' | 'n') => Ok(Type::Dynamic),
        Some('"') => Ok(Type::String),
        Some('t' | 'f') => Ok(Type::Bool),
        Some('-' | '.' | '0'..='9') => Ok(Type::Number),
        Some(_) => Err(Error::new("no JSON begins as this text does").in_argument(0)),
    }
}

fn jsonencode(call: &Call, value: &Value) -> Result<Value> {
    if value.is_known() {
        value.check_printable(call.limits())?;
        let mut out = String::new();
        write_json(&mut out, value, JsonStyle::encoded(&call.profile().functions))?;
        return Ok(out.into());
    }
    let opening = match value.ty() {
        _ if !value.refinement().not_null => "",
        Type::String => "\"",
        ty => ty.kind().map_or("", |kind| if kind.has_keys() { "{" } else { "[" }),
    };
    Ok(unknown_text(call, opening))
}

fn textdecodebase64(encoded: &str, encoding: &str) -> Result<String> {
    let charset = Charset::named(encoding).map_err(|error| error.in_argument(1))?;
    let text = charset.decode(&base64::decode(encoded)?);
    text.ok_or_else(|| Error::new("the decoded bytes are not text in that encoding").in_argument(0))
}

fn textencodebase64(text: &str, encoding: &str) -> Result<String> {
    let bytes = Charset::named(encoding).map_err(|error| error.in_argument(1))?.encode(text);
    bytes
        .map(base64::encode)
        .ok_or_else(|| Error::new("that encoding lacks one of these characters").in_argument(0))
}

pub(super) fn urlencode(bytes: &[u8]) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    percent_encoding::percent_encode(bytes, ESCAPED)
        .map(|part| if part == "%20" { "+" } else { part })
        .collect()
}

fn urldecode(encoded: &str) -> Result<String> {
    let is_escape = |after: &str| {
        after.get(..2).is_some_and(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    if !encoded.split('%').skip(1).all(is_escape) {
        return Err(Error::new("a `%` must be followed by two hexadecimal digits"));
    }
    Ok(percent_encoding::percent_decode_str(&encoded.replace('+', " "))
        .decode_utf8_lossy()
        .into_owned())
}

fn yamldecode(call: &Call, text: &str) -> Result<Value> {
    call.budget.spend(text.len() as u64 / 4)?;
    yaml::read(text, &call.profile().functions, call.limits())
}

fn yamlencode(call: &Call, value: Raw<{ NULL | DYNAMIC }>) -> Result<Value> {
    if value.is_known() {
        yaml::write(&value, call.limits()).map(Value::from)
    } else {
        Ok(Value::unknown_of(Type::String))
    }
}
