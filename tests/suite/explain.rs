//! Traces: how a value came about.

use hcl_eval::{Dialect, Engine, Inputs, Remark, Role, Trace, Type, Vars};

use crate::support::Folder;

const MAIN: &str = r#"variable "env" { default = "dev" }
variable "replicas" { type = string }
variable "owner" { type = string }
variable "settings" { default = { size = "small" } }
variable "password" {
  default   = "hunter2"
  sensitive = true
}
locals {
  is_prod = var.env == "prod"
  size    = local.is_prod ? "large" : try(var.settings.sise, var.settings.size)
  broken  = var.settings.tier
  url     = "db://admin:${var.password}@${aws_db_instance.main.identifier}"
}
resource "aws_db_instance" "main" { identifier = "${var.env}-db" }
module "pool" {
  source   = "./pool"
  for_each = toset(["a"])
  count_of = var.replicas
}
locals { labels = { stage = upper(var.env), size = local.size } }
"#;

fn module() -> Folder {
    let pool = "variable \"count_of\" {}\noutput \"total\" { value = var.count_of * 2 }";
    Folder::new(&[("main.tf", MAIN), ("pool/main.tf", pool), ("terraform.tfvars", "replicas = 3")])
}

#[test]
fn traces_read_well() {
    let folder = module();
    let cases: [(&str, &[&str]); 15] = [
        ("branches_and_failed_tries", &["local.size"]),
        ("variable_from_an_argument", &["-var", "env=prod", "local.size"]),
        ("comparison_across_types", &["var.replicas == 3"]),
        ("conversions", &[r#""true" ? var.replicas + 1 : "none""#]),
        ("child_module", &[r#"module.pool["a"].total"#]),
        ("one_attribute_of_a_local", &["local.labels.stage"]),
        ("repeated_local", &["[local.is_prod, !local.is_prod]"]),
        ("short_circuit", &["local.is_prod && var.settings.tier > 1"]),
        ("unknown", &[r#"var.owner == "" ? aws_db_instance.main.arn : "none""#]),
        ("sensitive", &["upper(local.url)"]),
        ("sensitive_branch_not_taken", &[r#"true ? "public" : var.password"#]),
        ("failure", &["upper(local.broken)"]),
        ("filtered_loop", &[r#"[for name in ["api", "db"] : upper(name) if name != "db"]"#]),
        ("long_loop", &["length([for n in range(1000) : n])"]),
        ("legacy", &["--dialect", "0.11", "-C", "empty", r#"true == "1" ? 1 + "2" : 0"#]),
    ];
    folder.write("empty/main.tf", "");
    for (name, arguments) in cases {
        insta::assert_snapshot!(
            name,
            folder.run(&[&["eval", "--explain"], arguments].concat()).text()
        );
    }
}

#[test]
fn a_trace_is_data() {
    let vars = Vars::new().set("var.on", "true");
    let (result, trace) = Engine::default().compile(r#"var.on ? 1 : "a""#).unwrap().explain(&vars);
    assert_eq!(result.unwrap().as_str(), Some("1"));
    let steps = Vec::from_iter(trace.steps.iter().map(|step| (step.role, step.text())));
    assert_eq!(
        steps,
        [
            (Role::Condition, "var.on".into()),
            (Role::Taken, "1".into()),
            (Role::NotTaken, "\"a\"".into())
        ]
    );
    assert!(matches!(trace.steps[0].remarks[..], [Remark::Converted(Type::Bool)]));
    let json = module().run(&["eval", "--json", "--explain", "local.is_prod"]).json();
    assert_eq!(json["explanation"]["steps"][0]["expr"], r#"var.env == "prod""#);
}

#[test]
fn a_local_is_followed_even_after_it_was_computed() {
    let (folder, engine) = (module(), Engine::default());
    let configuration =
        engine.load_module(folder.path()).unwrap().instantiate(Inputs::new()).unwrap();
    let expression = engine.compile("local.size").unwrap();
    let first = expression.explain(&configuration).1.to_string();
    assert!(first.contains("tried: var.settings.sise fails"));
    assert_eq!(expression.explain(&configuration).1.to_string(), first);
}

#[test]
fn explaining_evaluates_no_more_than_evaluating_does() {
    // Reading the file would be denied, and nothing catches that.
    for text in [r#"true ? "" : file("secret")"#, r#"true || fileexists("secret")"#] {
        let expression = Engine::default().compile(text).unwrap();
        assert_eq!(expression.explain(&()).0.unwrap(), expression.eval(&()).unwrap());
    }
}

#[test]
fn a_trace_stays_small_and_keeps_the_step_that_failed() {
    fn size(trace: &Trace) -> usize {
        1 + trace.steps.iter().map(size).sum::<usize>()
    }
    let explain = |text: &str| Engine::new(Dialect::V1).compile(text).unwrap().explain(&()).1;
    let nested = "[for a in range(30) : [for b in range(30) : [for c in range(30) : a + b + c]]]";
    assert!(size(&explain(nested)) < 2000);
    assert!(size(&explain(&format!("1{}", " + 1".repeat(20_000)))) < 100);
    assert!(explain("[for n in range(900) : range(899)[n]]").to_string().contains("n → 899"));
}
