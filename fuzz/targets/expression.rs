//! Lexers, parsers, interpreters and functions of every dialect.
#![no_main]

use hcl_eval::{Type, Value, Vars};
use hcl_eval_fuzz::{SECRET, print, report, split};
use serde_json::json;

fn vars() -> Vars {
    let known = json!({"var": {"s": "a b", "n": 2.5, "l": ["a", "b"], "m": {"a": [1, null]}}});
    Vars::from_json(known)
        .unwrap()
        .set("var.u", Value::unknown(Type::Dynamic, "var.u"))
        .set("var.us", Value::unknown(Type::String, "var.us"))
        .set("var.ul", Value::unknown(Type::list(Type::String), "var.ul"))
        .set("var.x", Value::from(SECRET).sensitive())
        .set("var.xm", Value::object([(SECRET, Value::from(SECRET))]).sensitive())
}

thread_local!(static VARS: Vars = vars());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((engine, text)) = split(data) else { return };
    let expression = match engine.compile(text) {
        Ok(expression) => expression,
        Err(error) => return drop(report(&error)),
    };
    let (result, (explained, trace)) =
        VARS.with(|vars| (expression.eval(vars), expression.explain(vars)));
    // Explaining skips no branch, so this also checks that skipping changes nothing.
    if let (Ok(value), Ok(explained)) = (&result, &explained) {
        assert_eq!(value.unmarked().to_string(), explained.unmarked().to_string());
        assert_eq!(value.is_sensitive(), explained.is_sensitive());
    }
    let printed = format!("{} {trace}", print(&result));
    let may_reveal = ["nonsensitive", "type", "Zq9"].iter().any(|word| text.contains(word));
    assert!(may_reveal || !printed.contains(SECRET));
});
