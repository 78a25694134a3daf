//! What the tables cannot record of the built-in functions: what an unknown result waits for.

use hcl_eval::{Engine, Inputs, Value};

const MODULE: &str = r#"
variable "name" { type = string }
variable "zones" { type = list(string) }
variable "size" { type = number }
resource "aws_subnet" "a" {
  count = 2
  cidr  = "10.0.${count.index}.0/24"
}
"#;

fn eval(text: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.tf"), MODULE).unwrap();
    let engine = Engine::default();
    let module = engine.load_module(&folder).unwrap().instantiate(Inputs::new()).unwrap();
    engine.compile(text).unwrap().eval(&module).unwrap()
}

#[test]
fn an_unknown_result_waits_for_the_arguments_that_decide_it() {
    let cases: &[(&str, &[&str])] = &[
        ("element(var.zones, var.size)", &["var.size", "var.zones"]),
        ("length(var.zones)", &["var.zones"]),
        (r#"join("-", compact([var.name, "a"]))"#, &["var.name"]),
        (r#"lookup({ a = var.name, b = var.size }, "a", var.zones)"#, &["var.name"]),
        ("element([var.name, var.size], 1)", &["var.size"]),
        ("merge({ a = var.name }, { a = var.size })", &["var.size"]),
        ("try(tonumber(var.name), var.size)", &["var.name"]),
        ("coalesce(var.name, var.size)", &["var.name"]),
        ("coalescelist([], var.zones, [var.name])", &["var.zones"]),
        ("slice(concat([var.name], [var.size]), 0, 1)", &["var.name"]),
    ];
    for (text, needs) in cases {
        assert_eq!(eval(text).needs(), *needs, "{text}");
    }
}

#[test]
fn a_resource_keeps_its_configured_arguments_through_a_function() {
    for text in [
        r#"lookup(aws_subnet.a[1], "cidr", "none")"#,
        "flatten([[aws_subnet.a]])[1].cidr",
        "coalesce(null, aws_subnet.a[1]).cidr",
        "one(slice(aws_subnet.a, 1, 2)).cidr",
        "element(concat(aws_subnet.a, []), 3).cidr",
        "try(aws_subnet.a[1], null).cidr",
    ] {
        assert_eq!(eval(text).as_str(), Some("10.0.1.0/24"), "{text}");
    }
    assert_eq!(eval(r#"lookup(aws_subnet.a[0], "id", "none")"#).needs(), ["aws_subnet.a[0].id"]);
}

#[test]
fn a_module_cannot_call_type() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.tf"), "output \"a\" { value = type(1) }").unwrap();
    let module = Engine::default().load_module(&folder).unwrap().instantiate(Inputs::new());
    assert!(module.unwrap().output("a").unwrap_err().to_string().contains("console"));
    assert_eq!(hcl_eval::eval("type(1)").unwrap().to_string(), "number");
}
