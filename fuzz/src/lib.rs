//! What the fuzz targets share. A panic, a hang or a broken assertion here is a finding.

use hcl_eval::{Dialect, Engine, Error, Limit, Limits, Result, Value};

/// The text of the sensitive inputs, which nothing may print.
pub const SECRET: &str = "Zq9-kept-secret";

/// The first byte picks the dialect, and the rest is the input.
pub fn split(data: &[u8]) -> Option<(Engine, &str)> {
    let (first, rest) = data.split_first()?;
    let dialect = Dialect::ALL[usize::from(*first) % Dialect::ALL.len()];
    Some((engine(dialect), std::str::from_utf8(rest).ok()?))
}

/// An engine whose limits are low, so that anything slow is work that was not charged for.
pub fn engine(dialect: Dialect) -> Engine {
    let limits = Limits::default()
        .with(Limit::Steps, 30_000)
        .with(Limit::ValueSize, 1 << 20)
        .with(Limit::Instances, 200)
        .with(Limit::ModuleDepth, 3);
    Engine::builder(dialect).limits(limits).build()
}

/// Every printed form of a result.
pub fn print(result: &Result<Value>) -> String {
    match result {
        Ok(value) => {
            let json = value.to_json_text();
            serde_json::from_str::<serde_json::value::Value>(&json)
                .map(drop)
                .unwrap_or_else(|error| assert!(error.to_string().contains("recursion"), "{json}"));
            // As in Terraform, a type may have taken its attribute names from a sensitive value.
            let _ = value.visible_type().to_json();
            format!("{value} {json} {:?}", value.unknowns())
        }
        Err(error) => report(error),
    }
}

pub fn report(error: &Error) -> String {
    if let Some(place) = error.place() {
        assert!(place.source().text().get(place.span().range()).is_some(), "{error:?}");
    }
    error.report().to_string()
}
