//! What a newcomer reads after each of the commonest mistakes.

use std::fmt::Write;

use crate::support::Folder;

const VARIABLES: &str = r#"variable "region" { default = "eu-west-1" }
variable "zones" {
  type    = list(string)
  default = ["a", "b"]
}
variable "tags" {
  type    = map(string)
  default = { Team = "core" }
}
variable "db" {
  type    = object({ port = number })
  default = null
}
variable "size" {
  type    = number
  default = 1
  validation {
    condition     = var.size < 10
    error_message = "The size must be under 10."
  }
}
variable "password" {
  default   = "hunter2"
  sensitive = true
}
"#;

/// Each mistake, with an expression that makes it.
const EXPRESSIONS: [(&str, &str); 20] = [
    ("a misspelt variable", "var.regoin"),
    ("a variable without `var.`", "region"),
    ("`locals` for `local`", "locals.name"),
    ("a misspelt function", "lenght(var.zones)"),
    ("a function that was removed", r#"list("a", "b")"#),
    ("single quotes", "upper('a')"),
    ("an interpolation outside a string", "${var.region}"),
    ("a missing comma", r#"["a" "b"]"#),
    ("a bracket left open", "merge(var.tags, { a = 1 }"),
    ("`=` for `==`", r#"var.region = "a" ? 1 : 0"#),
    ("`+` to join strings", r#"var.region + "-a""#),
    ("an index past the end", "var.zones[2]"),
    ("a key in the wrong case", r#"var.tags["team"]"#),
    ("an attribute of null", "var.db.port"),
    ("an index into a set", "toset(var.zones)[0]"),
    ("a list in a string", r#""zones: ${var.zones}""#),
    ("a number as a condition", "length(var.zones) ? 1 : 0"),
    ("branches of different types", r#"true ? var.zones : "none""#),
    ("arguments in the wrong order", r#"join(var.zones, ",")"#),
    ("a `try` that runs out", "try(var.tags.owner, var.zones[5])"),
];

/// Each mistake, with the name and text of a file that makes it.
const FILES: [(&str, &str, &str); 16] = [
    ("a required variable left out", "main.tf", "variable \"name\" {}"),
    ("a value of the wrong type", "terraform.tfvars", "zones = \"a\""),
    ("a value that fails validation", "terraform.tfvars", "size = 12"),
    ("a reference among values", "terraform.tfvars", "region = var.home"),
    ("a misspelt name among values", "terraform.tfvars", "regoin = \"a\""),
    ("locals in a circle", "main.tf", "locals {\n  a = local.b\n  b = local.a\n}"),
    ("a secret in an output", "main.tf", "output \"a\" { value = var.password }"),
    ("`for_each` over a list", "main.tf", "resource \"a_b\" \"c\" { for_each = var.zones }"),
    ("`each` without `for_each`", "main.tf", "resource \"a_b\" \"c\" { name = each.key }"),
    (
        "a counted resource without an index",
        "main.tf",
        "resource \"a_b\" \"c\" { count = 1 }\noutput \"a\" { value = a_b.c.id }",
    ),
    (
        "an error in one instance",
        "main.tf",
        "resource \"a_b\" \"c\" {\n  count = 3\n  zone  = [\"a\", \"b\"][count.index]\n}",
    ),
    ("a space after a heredoc's name", "main.tf", "locals {\n  a = <<EOT \nEOT\n}"),
    ("a last comma in JSON", "main.tf.json", r#"{"locals": {"a": 1,}}"#),
    ("a comment in JSON", "main.tf.json", "// made by a script\n{}"),
    ("a misspelt block", "main.tf", "varaible \"name\" {}"),
    (
        "a quoted type",
        "old/main.tf",
        "variable \"name\" {\n  type    = \"string\"\n  default = \"a\"\n}",
    ),
];

#[test]
fn in_expressions() {
    let folder =
        Folder::new(&[("variables.tf", VARIABLES), ("main.tf", "locals { name = \"a\" }")]);
    let mut page = String::new();
    for (mistake, expression) in EXPRESSIONS {
        let run = folder.run(&["eval", expression]);
        assert_eq!(run.status, 1, "{mistake}");
        writeln!(page, "# {mistake}\n{}\n", run.text()).unwrap();
    }
    insta::assert_snapshot!(page);
}

#[test]
fn in_files() {
    let mut page = String::new();
    for (mistake, name, text) in FILES {
        let folder = Folder::new(&[
            ("variables.tf", VARIABLES),
            ("outputs.tf", "output \"ok\" { value = true }"),
            (name, text),
        ]);
        let module = name.rsplit_once('/').map_or(".", |(module, _)| module);
        writeln!(page, "# {mistake}\n{}\n", folder.run(&["output", "-C", module]).text()).unwrap();
    }
    insta::assert_snapshot!(page);
}

#[test]
fn an_error_names_the_module_instance_that_it_arose_in() {
    let call = "module \"m\" {\n  source = \"./m\"\n  count = 2\n  at = count.index\n}";
    for (body, address) in [
        ("locals { a = [1][var.at] }\noutput \"b\" { value = local.a }", "local.a"),
        ("resource \"a_b\" \"c\" { d = [1][var.at] }", "a_b.c"),
        ("resource \"a_b\" \"c\" { count = -var.at }", "a_b.c"),
    ] {
        let folder = Folder::new(&[
            ("main.tf", &format!("{call}\nlocals {{ all = module.m }}")),
            ("m/main.tf", &format!("variable \"at\" {{}}\n{body}")),
        ]);
        let errors = &folder.run(&["validate", "--json"]).json()["errors"];
        assert_eq!(errors[0]["notes"][0], format!("in module.m[1].{address}"), "{errors}");
    }
}

#[test]
fn a_bad_input_is_a_warning_unless_it_is_the_error() {
    let folder = Folder::new(&[("main.tf", "variable \"n\" { type = number }")]);
    for (expression, start) in [("var.n", "error"), ("1", "warning")] {
        let told = folder.run(&["eval", "-var", "n=a", expression]).stderr;
        assert!(
            told.starts_with(start) && told.matches("expected a number").count() == 1,
            "{told}"
        );
    }
}

#[test]
fn the_wrong_folder_is_pointed_out() {
    for command in ["show", "vars", "output", "validate"] {
        let told = Folder::new(&[]).run(&[command]).stderr;
        assert!(told.contains("this folder has no .tf"), "{command}: {told}");
    }
}
