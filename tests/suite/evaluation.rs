//! What the engine promises an embedder: laziness, errors as data, and use across threads.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use hcl_eval::{
    Class, Declaration, Dialect, Engine, Error, ErrorKind, Expression, Inputs, Module, Nullable,
    Reference, Rest, Result, Scope, Type, Value, Vars, eval,
};
use serde_json::json;

/// An engine whose host functions note each argument that they are called with.
struct Spy {
    engine: Engine,
    calls: Arc<Mutex<Vec<String>>>,
}

impl Spy {
    fn new(dialect: Dialect) -> Self {
        let calls = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&calls);
        let text = move |label: &str| {
            log.lock().unwrap().push(label.to_owned());
            label.to_owned()
        };
        let (for_flag, for_any, for_fail) = (text.clone(), text.clone(), text.clone());
        let engine = Engine::builder(dialect)
            .function("text", text)
            .function("flag", move |label: &str| for_flag(label) == "yes")
            .function("any", move |label: &str| Value::from(for_any(label)))
            .function("fail", move |label: &str| Err::<bool, _>(Error::new(for_fail(label))))
            .build();
        Self { engine, calls }
    }

    fn take_calls(&self) -> Vec<String> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }

    #[track_caller]
    fn check(&self, text: &str, value: &str, calls: &[&str]) {
        let found = self.engine.compile(text).unwrap().eval(&()).unwrap();
        assert_eq!(found.to_json_text(), value, "{text}");
        assert_eq!(self.take_calls(), calls, "{text}");
    }
}

#[test]
fn an_untaken_branch_calls_no_host_function() {
    for dialect in [Dialect::V0_12, Dialect::V1, Dialect::OpenTofu] {
        let spy = Spy::new(dialect);
        spy.check(r#"true ? text("a") : text("b")"#, r#""a""#, &["a"]);
        spy.check(r#"false ? text("a") : text("b")"#, r#""b""#, &["b"]);
        spy.check(r#"true ? "a" : any("b")"#, r#""a""#, &[]);
        spy.check(r#"true ? [] : [for x in ["b", "c"] : text(x)]"#, "[]", &[]);
        spy.check(r#"true ? { k = "a" } : { k = try(text("b"), "c") }"#, r#"{"k":"a"}"#, &[]);
        spy.check(r#""%{ if false }${text("a")}%{ else }b%{ endif }""#, r#""b""#, &[]);
        spy.check(r#"[for x in ["a", "b"] : text(x) if x == "b"]"#, r#"["b"]"#, &["b"]);
    }
}

#[test]
fn an_uncalled_host_function_still_shapes_the_result() {
    Spy::new(Dialect::V1).check(r#"true ? 1 : text("b")"#, r#""1""#, &[]);
}

#[test]
fn the_side_of_a_logical_operator_that_cannot_matter_calls_nothing() {
    let spy = Spy::new(Dialect::V1);
    spy.check(r#"flag("yes") || flag("b")"#, "true", &["yes"]);
    spy.check(r#"flag("no") && any("b") == "b""#, "false", &["no"]);
    spy.check(r#"flag("no") || flag("yes")"#, "true", &["no", "yes"]);
}

#[test]
fn a_local_is_computed_once_and_only_when_something_needs_it() {
    let folder = tempfile::TempDir::new().unwrap();
    let text = r#"
        locals {
          used    = text("used")
          idle    = text("idle")
          untaken = "${text("untaken")}!"
        }
        output "twice" { value = [local.used, local.used] }
        output "chosen" { value = true ? local.used : local.untaken }
        output "tried" { value = try(local.used, local.idle) }
        output "later" { value = local.untaken }
    "#;
    std::fs::write(folder.path().join("main.tf"), text).unwrap();
    let spy = Spy::new(Dialect::V1);
    let module = spy.engine.load_module(&folder).unwrap().instantiate(Inputs::new()).unwrap();
    assert!(spy.take_calls().is_empty());
    for (output, value, calls) in [
        ("twice", r#"["used","used"]"#, &["used"][..]),
        ("chosen", r#""used""#, &[]),
        ("tried", r#""used""#, &[]),
        ("later", r#""untaken!""#, &["untaken"]),
    ] {
        assert_eq!(module.output(output).unwrap().to_json_text(), value);
        assert_eq!(spy.take_calls(), calls, "{output}");
    }
}

#[test]
fn try_stops_at_its_first_success() {
    let spy = Spy::new(Dialect::V1);
    spy.check(r#"try(text("a"), text("b"))"#, r#""a""#, &["a"]);
    spy.check(r#"try(fail("a"), text("b"), fail("c"))"#, r#""b""#, &["a", "b"]);
}

#[test]
fn nested_try_evaluates_its_core_once() {
    let nested = format!(r#"{}text("a"){}"#, "try(".repeat(40), ", 0)".repeat(40));
    Spy::new(Dialect::V1).check(&nested, r#""a""#, &["a"]);
}

#[test]
fn try_lists_the_reason_and_place_of_each_failure() {
    let text = r#"try({}.a, [][0], fail("mine"))"#;
    let error = Spy::new(Dialect::V1).engine.compile(text).unwrap().eval(&()).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::AllFailed));
    let [missing, range, own] = error.causes() else { panic!("{error:?}") };
    assert!(matches!(missing.kind(), ErrorKind::Missing { name, .. } if name == "a"));
    assert!(matches!(range.kind(), ErrorKind::OutOfRange { index: 0, length: 0 }));
    assert_eq!(own.to_string(), "in `fail`: mine");
    assert_eq!(&text[own.place().unwrap().span().range()], r#"fail("mine")"#);
}

#[test]
fn nothing_hides_an_undeclared_reference() {
    let vars = Vars::new().set("var.region", "eu");
    for text in [
        "try(var.regoin, 1)",
        "try(1, var.regoin)",
        "can(var.regoin)",
        "true ? 1 : var.regoin",
        "true || var.regoin",
        "[for x in [] : var.regoin]",
    ] {
        let error = Engine::default().compile(text).unwrap().eval(&vars).unwrap_err();
        assert_eq!(error.class(), Class::Reference, "{text}");
        assert_eq!(&text[error.place().unwrap().span().range()], "var.regoin");
        assert_eq!(Vec::from_iter(error.hints()), ["did you mean `region`?"]);
    }
}

/// Declares any `host.NAME`, and notes each time that it is asked for a value.
#[derive(Default)]
struct Hosts(RefCell<Vec<String>>);

impl Scope for Hosts {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        match (reference.root(), reference.name(1)) {
            ("host", Some(_)) => Ok(Declaration::OnDemand { names: 2 }),
            _ => Err(reference.undeclared(1)),
        }
    }

    fn value(&self, reference: &Reference<'_>) -> Result<Value> {
        let name = reference.name(1).unwrap();
        let suffix = if reference.is_speculative() { "?" } else { "" };
        self.0.borrow_mut().push(format!("{name}{suffix}"));
        match name {
            "down" => Err(Error::new("no answer")),
            _ => Ok(Value::object([("name", name.into()), ("port", 80.into())])),
        }
    }
}

#[test]
fn a_scope_is_asked_once_and_only_on_demand() {
    let cases: [(&str, &[&str]); 5] = [
        ("[host.a.name, host.a.port, host.a]", &["a"]),
        ("[for i in [1, 2, 3] : host.a.port + host.b.port]", &["a", "b"]),
        ("try(host.a.name, host.b.name)", &["a"]),
        ("[for i in [] : host.a]", &[]),
        ("true ? host.a.name : host.b.name", &["a", "b?"]),
    ];
    for (text, asked) in cases {
        let hosts = Hosts::default();
        Engine::default().compile(text).unwrap().eval(&hosts).unwrap();
        assert_eq!(hosts.0.take(), asked, "{text}");
    }
}

#[test]
fn a_scope_is_asked_for_nothing_when_a_reference_is_undeclared() {
    let hosts = Hosts::default();
    let error = Engine::default().compile("[host.a, guest]").unwrap().eval(&hosts).unwrap_err();
    assert_eq!(error.class(), Class::Reference);
    assert!(hosts.0.take().is_empty());
}

#[test]
fn try_does_not_catch_the_failure_of_a_scope() {
    let expression = Engine::default().compile("try(host.down, 1)").unwrap();
    assert_eq!(expression.eval(&Hosts::default()).unwrap_err().to_string(), "no answer");
}

#[test]
fn references_cover_every_branch_and_leave_out_loop_variables() {
    let text = r#"var.on ? [for x in var.rules[0].ports : x + local.base] : m["k"][var.i].z"#;
    let expression = Engine::default().compile(text).unwrap();
    let mut found = Vec::from_iter(expression.references().map(|found| found.to_string()));
    found.sort();
    assert_eq!(found, ["local.base", r#"m["k"]"#, "var.i", "var.on", "var.rules[0].ports"]);
}

#[test]
fn a_host_functions_signature_drives_conversion() {
    let engine = Engine::builder(Dialect::V1)
        .function("sum_of", |first: i64, Rest(rest): Rest<i64>| first + rest.iter().sum::<i64>())
        .function("or_dash", |Nullable(text): Nullable<String>| text.unwrap_or("-".into()))
        .function("glue", |parts: Vec<String>, by: Option<String>| {
            parts.join(by.as_deref().unwrap_or(""))
        })
        .build();
    let vars = Vars::new()
        .set("later", Value::unknown(Type::Number, "later"))
        .set("secret", Value::from(7).sensitive());
    let run = |text| engine.compile(text).unwrap().eval(&vars);
    let all = run(r#"[sum_of("1", [2, 3]...), or_dash(null), glue([1, true]), glue([1, 2], 0)]"#);
    assert_eq!(all.unwrap().to_json().unwrap(), json!([6, "-", "1true", "102"]));
    let unknown = run("sum_of(1, later)").unwrap();
    assert_eq!((unknown.ty(), unknown.needs()), (Type::Number, vec!["later".into()]));
    assert!(run("sum_of(secret)").unwrap().is_sensitive());
    assert!(matches!(run("sum_of()").unwrap_err().kind(), ErrorKind::Arity { .. }));
    assert!(run("sum_of(1, 1.5)").unwrap_err().to_string().starts_with("argument 2 of `sum_of`"));
}

#[test]
fn each_error_has_a_class_and_a_place() {
    for (text, class, column) in [
        ("1 + * 2", Class::Syntax, 5),
        ("1 + nobody", Class::Reference, 5),
        (r#"1 + "é" + 2"#, Class::Evaluation, 5),
    ] {
        let error = eval(text).unwrap_err();
        assert_eq!((error.class(), error.place().unwrap().start().column), (class, column));
    }
}

#[test]
fn one_expression_runs_on_many_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Engine, Expression, Module, Value, Vars, Error)>();
    let expression = Engine::default().compile("n * n").unwrap();
    let squares = std::thread::scope(|threads| {
        let square = |n| expression.eval(&Vars::new().set("n", n)).unwrap().as_i64();
        [2, 3, 4].map(|n| threads.spawn(move || square(n))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(squares, [Some(4), Some(9), Some(16)]);
}
