//! The JSON object for one answer: a value or an error.

use std::fmt::Write;

use hcl_eval::{Error, Path, PathStep, Place, Position, Result, Trace, Value};
use serde_json::{Value as Json, json};

use crate::options::Options;

/// One answer, as a line of JSON.
pub fn answer(result: &Result<Value>, trace: Option<&Trace>, options: &Options) -> String {
    let mut line = format!("{{{}", answer_fields(result, options));
    if let Some(trace) = trace {
        let _ = write!(line, r#","explanation":{}"#, trace_json(trace));
    }
    line + "}"
}

/// The fields of an answer, without the braces.
pub fn answer_fields(result: &Result<Value>, options: &Options) -> String {
    let value = match result {
        Ok(value) => value,
        Err(error) => return format!(r#""error":{}"#, error_json(error)),
    };
    let shown = options.shown(value);
    let mut fields = format!(
        r#""value":{},"type":{},"text":{},"sensitive":{}"#,
        shown.to_json_text(),
        shown.visible_type().to_json(),
        Json::String(shown.to_string()),
        value.is_sensitive(),
    );
    if value.is_ephemeral() {
        fields.push_str(r#","ephemeral":true"#);
    }
    if !shown.is_known() {
        let _ = write!(fields, r#","unknown":{}"#, unknown_json(&shown));
    }
    fields
}

/// Each unknown part of a value, with the addresses that it waits for.
pub fn unknown_json(value: &Value) -> Json {
    let parts = value.unknowns().into_iter();
    parts.map(|(path, needs)| json!({"path": path_json(path), "needs": needs})).collect()
}

pub fn path_json(path: Path) -> Json {
    let step = |step| match step {
        PathStep::Key(key) => Json::from(key),
        PathStep::Index(index) => Json::from(index),
    };
    path.0.into_iter().map(step).collect()
}

pub fn error_json(error: &Error) -> Json {
    let mut json = error.place().as_ref().map_or_else(|| json!({}), place_json);
    json["class"] = error.class().to_string().into();
    json["message"] = error.to_string().into();
    let related = error.related().map(|(place, label)| {
        let mut json = place_json(place);
        json["message"] = label.into();
        json
    });
    let lists: [(&str, Vec<Json>); 5] = [
        ("others", error.others().iter().map(error_json).collect()),
        ("causes", error.causes().iter().map(error_json).collect()),
        ("related", related.collect()),
        ("notes", error.notes().map(Json::from).collect()),
        ("hints", error.hints().map(Json::from).collect()),
    ];
    for (name, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        json[name] = list.into();
    }
    json
}

pub fn place_json(place: &Place) -> Json {
    let position = |Position { line, column }| json!({"line": line, "column": column});
    json!({"file": place.source().name(), "start": position(place.start()), "end": position(place.end())})
}

fn trace_json(trace: &Trace) -> Json {
    let mut json = place_json(&trace.place);
    json["expr"] = trace.text().into();
    json["role"] = trace.role.to_string().into();
    match &trace.result {
        Some(Ok(value)) => json["text"] = value.abridged().into(),
        Some(Err(error)) => json["error"] = error.to_string().into(),
        None => {}
    }
    json["remarks"] = trace.remarks.iter().map(ToString::to_string).collect();
    json["steps"] = trace.steps.iter().map(trace_json).collect();
    json["omitted"] = trace.omitted.into();
    json
}
