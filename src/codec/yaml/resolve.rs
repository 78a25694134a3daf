//! What a YAML scalar means: null, a bool, a number, a timestamp or text.

use crate::codec::base64;
use crate::codec::timestamp::{TimeSyntax, Timestamp};
use crate::dialect::FunctionProfile;
use crate::value::{Number, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Quoted,
    Block,
}

type Resolved<T> = Result<T, &'static str>;

const UNREADABLE_NUMBER: &str = "this cannot be read as a number";

/// The value of a scalar. `tag` is the name of a core tag, such as `int`.
pub(super) fn resolve(
    text: &str,
    style: Style,
    tag: Option<&str>,
    profile: &FunctionProfile,
) -> Resolved<Value> {
    let Some(tag) = tag else {
        let value = if style == Style::Quoted { None } else { implicit(text, true, profile)? };
        return Ok(value.unwrap_or_else(|| text.into()));
    };
    match tag {
        "str" => return Ok(text.into()),
        "binary" => {
            return base64::decode(text)
                .map(|_| text.into())
                .map_err(|_| "`!!binary` needs Base64");
        }
        "bool" | "int" | "float" | "null" | "timestamp" => {}
        _ => return Err("a scalar cannot have this tag"),
    }
    // A tag decides only what the text leaves open.
    if style == Style::Quoted {
        if text.bytes().next().is_none_or(|byte| b"+-.0123456789yYnNtTfFoO~".contains(&byte)) {
            return Ok(text.into());
        }
    } else if let Some(value) = implicit(text, tag == "timestamp", profile)? {
        return Ok(value);
    }
    match tag {
        "null" => Ok(Value::NULL),
        "int" | "float" => number(&text.replace('_', "")).ok_or(UNREADABLE_NUMBER),
        _ => Err("this scalar does not fit its tag"),
    }
}

/// The value that unquoted `text` has, unless it is just text.
fn implicit(text: &str, timestamps: bool, profile: &FunctionProfile) -> Resolved<Option<Value>> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::NULL),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Some(true.into())
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(false.into())
        }
        _ if !matches!(text.as_bytes()[0], b'+' | b'-' | b'.' | b'0'..=b'9') => None,
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => number("+Inf"),
        "-.inf" | "-.Inf" | "-.INF" => number("-Inf"),
        ".nan" | ".NaN" | ".NAN" => return Err("NaN is not a number that Terraform has"),
        _ if text.starts_with('.') => number(text),
        _ => {
            let syntax =
                if profile.early_timestamps { TimeSyntax::Early } else { TimeSyntax::Lenient };
            match Timestamp::parse_yaml(text, syntax).filter(|_| timestamps) {
                Some(timestamp) => Some(timestamp.to_string().into()),
                None if profile.yaml_core_numbers => core_number(text)?,
                None => early_number(&text.replace('_', ""))?,
            }
        }
    })
}

/// A decimal, or an unsigned `0o` or `0x` integer.
fn core_number(text: &str) -> Resolved<Option<Value>> {
    let all = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    let is_number = match text.split_at_checked(2) {
        Some(("0o", digits)) => all(digits, 8),
        Some(("0x", digits)) => all(digits, 16),
        _ => {
            text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte))
                && text.parse::<f64>().is_ok()
        }
    };
    is_number.then(|| number(text).ok_or(UNREADABLE_NUMBER)).transpose()
}

/// Whatever converts to a number, or a `0b` integer.
fn early_number(text: &str) -> Resolved<Option<Value>> {
    if text.starts_with("0b") || text.starts_with("-0b") {
        return number(text).map(Some).ok_or(UNREADABLE_NUMBER);
    }
    Ok(Number::parse(text).ok().map(Value::from))
}

/// A number in any notation. One that is not decimal has at most 64 bits.
fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let radix = match unsigned.as_bytes() {
        [b'0', b'b' | b'B', ..] => 2,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'x' | b'X', ..] => 16,
        _ => return Number::parse(text).ok().map(Value::from),
    };
    let magnitude = i128::from(u64::from_str_radix(&unsigned[2..], radix).ok()?);
    Some(
        Number::from_bigint(if text.starts_with('-') { -magnitude } else { magnitude }.into())
            .into(),
    )
}
