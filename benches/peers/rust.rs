//! The Rust peers, with their `perf` features on. hcl-edit only parses; hcl-rs has no functions.

use hcl::eval::{Context, ErrorKind, Evaluate};
use serde_json::Value as Json;

use crate::common::timing::time;
use crate::common::workloads::Workload;
use crate::{Outcome, count_items};

pub fn edit_expression(workload: &Workload) -> Outcome {
    if workload.dialect.is_legacy() {
        return Outcome::default();
    }
    Outcome {
        answer: None,
        nanoseconds: vec![time(|| hcl_edit::parser::parse_expr(workload.source).unwrap())],
    }
}

pub fn expression(workload: &Workload) -> Outcome {
    if workload.dialect.is_legacy() {
        return Outcome::default();
    }
    let mut scope = Context::new();
    scope.declare_var("var", value(&(workload.var)()));
    let parse = || workload.source.parse::<hcl::Expression>().unwrap();
    let parsed = parse();
    match parsed.evaluate(&scope) {
        Ok(answer) => {
            let evaluate = |expression: &hcl::Expression| expression.evaluate(&scope).unwrap();
            let nanoseconds =
                vec![time(parse), time(|| evaluate(&parsed)), time(|| evaluate(&parse()))];
            Outcome { answer: Some(serde_json::to_value(answer).unwrap()), nanoseconds }
        }
        Err(error) if matches!(error.kind(), ErrorKind::UndefinedFunc(_)) => {
            Outcome { answer: None, nanoseconds: vec![time(parse)] }
        }
        Err(error) => panic!("{}: {error}", workload.name),
    }
}

fn value(json: &Json) -> hcl::Value {
    match json {
        Json::Null => hcl::Value::Null,
        Json::Bool(bool) => (*bool).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap().into(), Into::into)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(value).collect(),
        Json::Object(entries) => {
            entries.iter().map(|(key, item)| (key.as_str(), value(item))).collect()
        }
    }
}

/// hcl-edit refuses some valid files, which are then left out for everyone.
pub fn can_parse(text: &str) -> bool {
    hcl_edit::parser::parse_body(text).is_ok()
}

pub fn files(files: &[String]) -> [Outcome; 2] {
    [
        count_items(files, |text| hcl_edit::parser::parse_body(text).unwrap().len()),
        count_items(files, |text| hcl::parse(text).unwrap().0.len()),
    ]
}
