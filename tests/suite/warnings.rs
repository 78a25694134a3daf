//! The warnings of `validate`, which must hold for every input.

use hcl_eval::{Dialect, Engine};

use crate::support::Folder;

const VARIABLES: &str = r#"variable "on" { type = bool }
variable "size" { type = number }
variable "name" { type = string }
variable "zones" { type = list(string) }
variable "tags" { type = map(string) }
variable "db" { type = object({ engine = string, port = optional(number) }) }
variable "rules" { type = map(object({ port = number })) }
variable "anything" { default = { a = 1 } }
"#;

fn module(main: &str) -> Folder {
    Folder::new(&[("variables.tf", VARIABLES), ("main.tf", main)])
}

fn count(main: &str) -> usize {
    let folder = module(main);
    let module = Engine::default().load_module(folder.path()).unwrap();
    assert!(module.diagnostics().is_empty(), "{:?}", module.diagnostics());
    module.warnings().len()
}

fn local(expression: &str) -> String {
    format!("locals {{\n  checked = {expression}\n  db = var.db\n}}")
}

#[test]
fn each_warning_has_a_place_and_a_remedy() {
    for (name, expression) in [
        ("bool_and_string", r#"var.on == "true""#),
        ("list_and_empty_tuple", "var.zones != []"),
        ("misspelt_attribute", "try(var.db.prot, 5432)"),
        ("undeclared_attribute", "can(var.db.storage)"),
        ("misspelt_function", "try(lenght(var.zones), 0)"),
        ("number_as_condition", "length(var.zones) ? 1 : 0"),
    ] {
        insta::assert_snapshot!(name, module(&local(expression)).run(&["validate"]).text());
    }
}

#[test]
fn certain_mistakes_are_found_through_locals_loops_and_calls() {
    for expression in [
        r#"1 != var.name"#,
        r#"length(var.zones) == "0""#,
        r#"var.tags == {}"#,
        r#"local.db.port == "5432""#,
        r#"try(upper(local.db["name"]), "")"#,
        r#"try("${var.name.first}!", "")"#,
        r#"[for rule in var.rules : try(rule.protocol, "tcp")]"#,
        r#"try(var.rules[var.name].protocol, "tcp")"#,
        r#"try(tonumber("many"), 0)"#,
        r#""yes" ? 1 : 0"#,
        r#"!var.zones"#,
        r#"var.on && var.size"#,
        r#"[for zone in var.zones : zone if length(zone)]"#,
        r#""%{ if var.db }a%{ endif }""#,
    ] {
        assert_eq!(count(&local(expression)), 1, "{expression}");
    }
}

#[test]
fn what_some_input_could_satisfy_is_left_alone() {
    for expression in [
        // Two nulls are equal, whatever their types.
        "var.on == var.name",
        "var.on == null",
        "var.anything == 1",
        r#"(var.on ? 1 : var.zones[0]) == 1"#,
        "try(var.anything.b, 0)",
        "try(var.tags.team, var.zones[9], var.db.port, 0)",
        "try(var.on ? var.db.nothing : 1, 0)",
        "can(var.on || var.db.nothing)",
        "can([for zone in var.zones : zone.nothing])",
        r#"[for item in [var.db, var.anything] : try(item.b, 0)]"#,
        r#"try(file("absent"), "")"#,
        "var.name ? 1 : 0",
        r#""true" ? 1 : 0"#,
    ] {
        assert_eq!(count(&local(expression)), 0, "{expression}");
    }
}

#[test]
fn each_and_dynamic_iterators_have_the_type_of_their_collection() {
    let resource = r#"resource "a_b" "c" {
      for_each = { for name, rule in var.rules : name => rule if var.on }
      protocol = try(each.value.protocol, each.value.port)
      dynamic "store" {
        for_each = var.db != null ? [var.db] : []
        content { size = try(store.value.size, store.value.port) }
      }
      lifecycle {
        precondition {
          condition     = var.size
          error_message = "Too small."
        }
      }
    }"#;
    assert_eq!(count(resource), 3);
}

#[test]
fn warnings_fail_only_a_strict_run() {
    let folder = module(&local(r#"var.on == "true""#));
    assert_eq!(folder.run(&["validate"]).status, 0);
    let strict = folder.run(&["validate", "--strict", "--json"]);
    assert_eq!((strict.status, strict.json()["warning_count"].as_u64()), (1, Some(1)));
}

#[test]
fn a_dialect_that_converts_gets_no_warning() {
    let folder = Folder::new(&[("main.tf", r#"output "a" { value = "${true == "1"}" }"#)]);
    let count = |dialect| Engine::new(dialect).load_module(folder.path()).unwrap().warnings().len();
    assert_eq!((count(Dialect::V0_11), count(Dialect::V0_12)), (0, 1));
}
