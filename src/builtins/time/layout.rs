//! The layouts of `formatdate`.

use std::fmt::{self, Write};

use crate::codec::timestamp::Timestamp;
use crate::diagnostic::{Error, Result};
use crate::dialect::FunctionProfile;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

pub(super) fn format(
    mut layout: &str,
    time: Timestamp,
    profile: &FunctionProfile,
) -> Result<String> {
    let mut out = String::new();
    while let Some(first) = layout.chars().next() {
        if let Some(rest) = layout.strip_prefix("''") {
            out.push('\'');
            layout = rest;
        } else if let Some(rest) = layout.strip_prefix('\'') {
            layout = quoted(rest, profile, &mut out)?;
        } else {
            let run;
            (run, layout) = layout.split_at(layout.len() - layout.trim_start_matches(first).len());
            if !first.is_ascii_alphabetic() {
                out.push_str(run);
            } else if field(run, time, &mut out).is_err() {
                return Err(Error::new(format!("{run:?} is no part of a date or time"))
                    .with_hint("put literal letters in single quotes, as in 'T'"));
            }
        }
    }
    Ok(out)
}

/// Writes the text that follows an opening quote, and gives what follows the closing one.
fn quoted<'a>(layout: &'a str, profile: &FunctionProfile, out: &mut String) -> Result<&'a str> {
    let start = out.len();
    let mut rest = layout;
    loop {
        let (text, after) =
            rest.split_once('\'').ok_or_else(|| Error::new("a quote is never closed"))?;
        out.push_str(text);
        let Some(after_pair) = after.strip_prefix('\'') else {
            if after.is_empty() && profile.drops_final_quoted_text {
                out.truncate(start);
            }
            return Ok(after);
        };
        out.push('\'');
        rest = after_pair;
        if rest.is_empty() {
            return Ok(rest);
        }
    }
}

/// Fails when `letters` name no field.
fn field(letters: &str, time: Timestamp, out: &mut String) -> fmt::Result {
    let local = time.local;
    let month = MONTHS[local.month() as usize - 1];
    let weekday = || WEEKDAYS[local.weekday().to_monday_zero_offset() as usize];
    let (is_utc, is_morning) = (time.offset_minutes == 0, local.hour() < 12);
    let number = match letters {
        "YY" => time.year() % 100,
        "YYYY" => time.year(),
        "M" | "MM" => local.month().into(),
        "D" | "DD" => local.day().into(),
        "h" | "hh" => local.hour().into(),
        "H" | "HH" => ((local.hour() + 11) % 12 + 1).into(),
        "m" | "mm" => local.minute().into(),
        "s" | "ss" => local.second().into(),
        "MMM" => return out.write_str(&month[..3]),
        "MMMM" => return out.write_str(month),
        "EEE" => return out.write_str(&weekday()[..3]),
        "EEEE" => return out.write_str(weekday()),
        "AA" => return out.write_str(if is_morning { "AM" } else { "PM" }),
        "aa" => return out.write_str(if is_morning { "am" } else { "pm" }),
        "Z" if is_utc => return out.write_str("Z"),
        "ZZZ" if is_utc => return out.write_str("UTC"),
        "ZZZ" | "ZZZZ" => return time.write_offset("", out),
        "Z" | "ZZZZZ" => return time.write_offset(":", out),
        _ => return Err(fmt::Error),
    };
    write!(out, "{number:0width$}", width = letters.len())
}
