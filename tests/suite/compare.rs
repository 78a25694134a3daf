//! Comparing two dialects.

use hcl_eval::Dialect::{OpenTofu, V0_7, V0_11, V0_12, V1};
use hcl_eval::{Comparer, Comparison, Dialect, Engine, Inputs};

fn modules(from: Dialect, to: Dialect, files: &[(&str, &str)]) -> Comparison {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    Comparer::new(&Engine::new(from), to).module(folder.path(), &Inputs::new()).unwrap()
}

fn upgrade(text: &str) -> Comparison {
    modules(V0_11, V0_12, &[("main.tf", text)])
}

/// Each difference as `address: cause`.
fn causes(comparison: &Comparison) -> Vec<String> {
    let differences = comparison.differences.iter();
    differences
        .map(|it| format!("{}: {}", it.address.as_deref().unwrap_or("-"), it.cause.abridged()))
        .collect()
}

#[test]
fn the_innermost_part_is_named_with_its_reason() {
    for (from, to, text, cause, reason) in [
        (V0_11, V0_12, r#"upper(true == "true" ? "a" : "b")"#, r#"true == "true""#, "never equal"),
        (V0_12, V0_11, r#""n=${7 / 2}""#, "7 / 2", "0.11 drops the remainder"),
        (
            V0_11,
            V0_12,
            "true ? 1 : element(list(), 0)",
            "true ? 1 : element(list(), 0)",
            "both results",
        ),
        (V0_11, V0_12, r#"1 + length("é")"#, r#"length("é")"#, "`length` gives another result"),
        (V0_7, V0_11, "1 + 2 * 3", "1 + 2 * 3", "left to right"),
        (V0_12, V1, r#"[list("a")]"#, r#"list("a")"#, "1.x has no function `list`"),
        (V0_12, V1, "false && [][0]", "false && [][0]", "one side decide"),
        (V1, OpenTofu, r#"urldecode("a")"#, r#"urldecode("a")"#, "1.x has no function"),
        (V0_11, V0_12, "[1]", "[1]", "0.11 does not accept"),
    ] {
        let comparison =
            Comparer::new(&Engine::new(from), to).expression(text, [&(), &()]).unwrap();
        let [difference] = &comparison.differences[..] else { panic!("{text}: {comparison:?}") };
        assert_eq!(difference.cause.text(), cause);
        assert!(difference.reason.contains(reason), "{text}: {}", difference.reason);
    }
}

#[test]
fn a_module_that_differs_only_in_spelling_has_no_difference() {
    let comparison = upgrade(
        r#"
        variable "on" { default = true }
        variable "size" { default = 3 }
        variable "env" { default = "prod" }
        locals { big = "${var.size > 2 && var.on}" }
        resource "x" "y" {
          count = "${var.on ? var.size : 0}"
          name  = "${var.env == "prod" ? "p" : "d"}-${count.index}"
        }
        output "all" { value = ["${local.big}", "${var.size * 2}", "${x.y.0.id}"] }
        "#,
    );
    assert_eq!(causes(&comparison), [""; 0]);
    assert!(comparison.warnings.is_empty());
}

#[test]
fn a_root_cause_is_reported_once() {
    let main = r#"
        locals {
          half = "${7 / 2}"
          next = "${local.half + 1}"
          both = "${local.half}-${9 / 2}"
        }
        module "c" {
          source = "./c"
          n      = "${local.next}"
        }
        output "o" { value = "${module.c.twice}" }
        "#;
    let child = "variable \"n\" {}\noutput \"twice\" { value = \"${var.n * 2}\" }";
    let comparison = modules(V0_11, V0_12, &[("main.tf", main), ("c/main.tf", child)]);
    assert_eq!(causes(&comparison), ["local.half: 7 / 2", "local.both: 9 / 2"]);
    assert_eq!(comparison.downstream, 4);
    assert_eq!(comparison.differences[0].cause.place.to_string(), "main.tf:3:21");
}

#[test]
fn an_unquoted_bool_is_reported_where_it_matters() {
    let comparison = upgrade(
        r#"
        variable "on" { default = true }
        output "equal" { value = "${var.on == true}" }
        output "text" { value = "${var.on}" }
        output "condition" { value = "${var.on ? 7 / 2 : 0}" }
        resource "x" "y" { count = "${var.on}" }
        "#,
    );
    assert_eq!(
        causes(&comparison),
        ["output.equal: var.on", "output.text: var.on", "output.condition: 7 / 2", "x.y: var.on"]
    );
    assert!(comparison.differences[3].whole.to.as_ref().unwrap().is_err());
}

#[test]
fn an_argument_is_reported_once_for_all_its_instances() {
    let comparison =
        upgrade("resource \"x\" \"y\" {\n  count = 9\n  zone = \"${count.index / 2}\"\n}");
    assert_eq!(causes(&comparison), ["x.y: count.index / 2"]);
}

#[test]
fn a_merged_map_is_reported_at_its_variable() {
    let main =
        "variable \"m\" { default = { a = \"1\" } }\noutput \"o\" { value = \"${keys(var.m)}\" }";
    let comparison =
        modules(V0_11, V0_12, &[("main.tf", main), ("terraform.tfvars", "m = { b = \"2\" }")]);
    assert_eq!(causes(&comparison), [r#"var.m: variable "m""#]);
    assert!(comparison.differences[0].reason.contains("merges"));
}

#[test]
fn text_that_only_one_dialect_accepts_is_a_difference() {
    let block = upgrade("variable \"m\" {\n  default {\n    a = 1\n  }\n}");
    assert_eq!(causes(&block), ["-: default"]);
    let commas = upgrade("locals { a = 1, b = 2 }");
    assert!(commas.differences[0].whole.from.is_none());
    assert_eq!(commas.differences[0].reason, "0.12 does not accept this");
}

#[test]
fn a_comparison_that_other_inputs_would_flip_is_a_warning() {
    let comparison = upgrade(
        "variable \"on\" { default = \"no\" }\noutput \"o\" { value = \"${var.on == true}\" }",
    );
    assert!(comparison.differences.is_empty());
    let warnings = Vec::from_iter(comparison.warnings.iter().map(ToString::to_string));
    assert_eq!(warnings, ["with `on = true`, this would be false in 0.11 and true in 0.12"]);
}

#[test]
fn a_comparison_with_the_word_true_is_a_warning() {
    let comparison =
        upgrade("variable \"on\" {}\noutput \"o\" { value = \"${var.on == \"true\"}\" }");
    assert!(comparison.differences.is_empty());
    assert_eq!(comparison.warnings[0].place().unwrap().to_string(), "main.tf:2:25");
}

#[test]
fn what_is_sensitive_in_one_dialect_is_withheld_in_both() {
    let main = "variable \"key\" {\n  sensitive = true\n}\nlocals {\n  a = list(var.key)\n}";
    let comparison =
        modules(V0_12, V1, &[("main.tf", main), ("terraform.tfvars", "key = \"hunter2\"")]);
    assert_eq!(comparison.differences.len(), 2);
    assert!(!format!("{comparison:?}").contains("hunter2"));
}
