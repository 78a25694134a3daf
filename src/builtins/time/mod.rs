//! Functions on timestamps.

mod duration;
mod layout;

use std::time::SystemTime;

use super::catalogue::{Row, row};
use super::string::textual;
use crate::codec::timestamp::{TimeSyntax, Timestamp};
use crate::diagnostic::{Error, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Function};
use crate::value::{Number, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("formatdate(layout, timestamp)", Dialects::TYPED, || Function::new(formatdate)).doc(
        "Writes a timestamp in another layout.",
        r#"formatdate("D MMM YYYY", "2031-03-09T04:05:06Z")"#,
    ),
    row("plantimestamp()", Dialects::CURRENT, || {
        textual(Function::new(|call: &Call| reading(call.host().started(), "plantimestamp()")))
    })
    .doc("The time at which the host granted a clock, and unknown without one.", "plantimestamp()"),
    row("timeadd(timestamp, duration)", Dialects::TYPED, || Function::new(timeadd).nullable()).doc(
        "A timestamp moved by a duration such as `1h30m` or `-10s`.",
        r#"timeadd("2031-03-09T04:05:06Z", "1h30m")"#,
    ),
    row("timecmp(first, second)", Dialects::CURRENT, || Function::new(timecmp)).doc(
        "-1, 0 or 1, as the first instant is before, at or after the second.",
        r#"timecmp("2031-03-09T04:00:00Z", "2031-03-09T05:00:00+01:00")"#,
    ),
    row("timestamp()", Dialects::TYPED, || textual(Function::new(timestamp)))
        .doc("The current time in UTC. Unknown unless the host grants a clock.", "timestamp()"),
];

fn parse(text: &str, syntax: TimeSyntax, argument: usize) -> Result<Timestamp> {
    Timestamp::parse(text, syntax).ok_or_else(|| {
        Error::new("expected a timestamp such as \"2031-03-09T04:05:06Z\"").in_argument(argument)
    })
}

fn syntax(call: &Call) -> TimeSyntax {
    if call.profile().functions.early_timestamps { TimeSyntax::Early } else { TimeSyntax::Strict }
}

fn formatdate(call: &Call, layout: &str, timestamp: &str) -> Result<String> {
    let timestamp = parse(timestamp, syntax(call), 1)?;
    layout::format(layout, timestamp, &call.profile().functions)
        .map_err(|error| error.in_argument(0))
}

pub(super) fn timeadd(call: &Call, timestamp: &str, duration: &str) -> Result<String> {
    let timestamp = parse(timestamp, syntax(call), 0)?;
    let nanoseconds = duration::parse(duration).ok_or_else(|| {
        Error::new(
            "expected a duration such as \"1h30m\", in ns, us, ms, s, m and h, of under 292 years",
        )
        .in_argument(1)
    })?;
    Ok(timestamp.plus_nanoseconds(nanoseconds).to_string())
}

fn timecmp(first: &str, second: &str) -> Result<Number> {
    let (first, second) =
        (parse(first, TimeSyntax::Lenient, 0)?, parse(second, TimeSyntax::Lenient, 1)?);
    Ok(Number::from_count(first.instant().cmp(&second.instant()) as i64))
}

pub(super) fn timestamp(call: &Call) -> Result<Value> {
    reading(call.host().now(), "timestamp()")
}

fn reading(time: Option<SystemTime>, need: &str) -> Result<Value> {
    let Some(time) = time else { return Ok(Value::unknown(Type::String, need)) };
    let time = Timestamp::from_system(time)
        .ok_or_else(|| Error::new("the host's clock is out of range").uncatchable())?;
    Ok(time.to_string().into())
}
