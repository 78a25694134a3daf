//! What the recorded tables cannot show of 0.7 and 0.11: hosts, marks, unknowns and resources.

use hcl_eval::{Class, Configuration, Dialect, Engine, Inputs, Result, Type, Value, Vars};
use serde_json::json;

fn eval_with(text: &str, variables: Value) -> Result<Value> {
    let scope = Vars::from_value(Value::object([("var", variables)]))?;
    Engine::new(Dialect::V0_11).compile(text)?.eval(&scope)
}

fn configure(dialect: Dialect, text: &str) -> Configuration {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.tf"), text).unwrap();
    Engine::new(dialect).load_module(folder.path()).unwrap().instantiate(Inputs::new()).unwrap()
}

fn addresses(configuration: &Configuration) -> Vec<String> {
    configuration
        .resources()
        .unwrap()
        .instances
        .into_iter()
        .map(|instance| instance.address)
        .collect()
}

#[test]
fn a_hosts_bools_and_numbers_read_as_stored_strings() {
    let variables = || Value::from_json(&json!({"on": true, "sizes": [1, 2.5]})).unwrap();
    assert_eq!(eval_with("var.on == true", variables()).unwrap().as_str(), Some("false"));
    assert_eq!(
        eval_with("var.sizes", variables()).unwrap().to_json().unwrap(),
        json!(["1", "2.5"])
    );
}

#[test]
fn a_host_function_takes_and_gives_typed_values() {
    let engine =
        Engine::builder(Dialect::V0_11).function("twice", |number: i64| number * 2).build();
    assert_eq!(engine.compile(r#"twice("4") / 3"#).unwrap().eval(&()).unwrap().as_str(), Some("2"));
}

#[test]
fn a_sensitive_input_marks_the_result_and_stays_out_of_errors() {
    let variables = || {
        Value::object([
            ("key", Value::from("hunter2").sensitive()),
            ("m", Value::object([("a", "1".into())])),
        ])
    };
    assert!(eval_with(r#""x${length(var.key)}""#, variables()).unwrap().is_sensitive());
    for text in ["var.m[var.key]", "lookup(var.m, var.key)", "var.key + 1", "cidrhost(var.key, 1)"]
    {
        let error = eval_with(text, variables()).unwrap_err();
        assert!(!format!("{error:?}").contains("hunter2"), "{text}");
    }
}

#[test]
fn one_unknown_makes_an_interpolation_unknown() {
    let unknown = |name| Value::unknown(Type::String, name);
    let variables = || {
        Value::object([
            ("a", unknown("var.a")),
            ("l", Value::tuple(["x".into(), unknown("var.l")])),
        ])
    };
    assert_eq!(
        eval_with(r#"true ? "x" : "${var.a}${join("", var.l)}""#, variables()).unwrap().needs(),
        ["var.a", "var.l"]
    );
    assert_eq!(eval_with("var.l[0]", variables()).unwrap().as_str(), Some("x"));
}

#[test]
fn the_count_idioms_of_0_7_work() {
    let configuration = configure(
        Dialect::V0_7,
        r#"
        variable "create" { default = true }
        variable "type" { default = "t2.nano" }
        resource "x" "on" { count = "${var.create}" }
        resource "x" "off" { count = "${1 - var.create}" }
        resource "x" "small" { count = "${2 * replace(replace(var.type, "/^[^t].*/", "0"), "/^t.*/", "1")}" }
        "#,
    );
    assert_eq!(addresses(&configuration), ["x.on", "x.small[0]", "x.small[1]"]);
}

#[test]
fn a_resource_is_read_with_or_without_an_index() {
    let configuration = configure(
        Dialect::V0_11,
        r#"
        resource "x" "one" { name = "n${count.index}", on = true, disk { size = 8 } }
        resource "x" "two" { count = 2, name = "m${count.index}", depends_on = ["x.one"] }
        resource "x" "none" { count = 0 }
        output "names" { value = ["${x.one.name}", "${x.one.0.name}", "${x.one.*.name}", "${x.two.1.name}", "${x.two.*.name}", "${x.none.*.name}"] }
        output "parts" { value = "${x.one.on} ${x.one.disk.0.size}" }
        output "id" { value = "${element(x.two.*.id, 0)}" }
        "#,
    );
    let output = |name| configuration.output(name).unwrap();
    assert_eq!(output("names").to_json().unwrap(), json!(["n0", "n0", "n0", "m1", "m0", "m1"]));
    assert_eq!(output("parts").as_str(), Some("true 8"));
    assert_eq!(output("id").needs(), ["x.two[0].id", "x.two[1].id"]);
}

#[test]
fn functions_that_amplify_meet_a_limit() {
    let wide = r#"format("%1000000s", "")"#;
    for text in [
        r#"indent(9000000000000, "a\nb")"#.to_owned(),
        format!(r#"join({wide}, split("", {wide}))"#),
        format!(r#"formatlist("%1000000s", split("", {wide}))"#),
        format!(r#"replace({wide}, "", {wide})"#),
    ] {
        assert_eq!(eval_with(&text, Value::NULL).unwrap_err().class(), Class::Limit, "{text}");
    }
}
