//! A planted secret shows in nothing that is printed: no value, error, excerpt, trace or `Debug` text.

use std::fmt::Write;

use hcl_eval::{Engine, Error, Inputs};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Folder, Run};

/// The variables of every module here. `SECRET` stands for the secret.
const VARIABLES: &str = r#"
variable "text" {
  default   = "SECRET"
  sensitive = true
  validation {
    condition     = length(var.text) < 3
    error_message = "Too long: ${var.text}."
  }
}
variable "list" {
  type      = list(string)
  default   = ["SECRET"]
  ephemeral = true
}
variable "keyed" {
  default   = { SECRET = { inner = "SECRET" } }
  sensitive = true
}
variable "count_of" {
  type      = number
  default   = 1
  sensitive = true
}
locals { marked = sensitive("SECRET") }
module "child" {
  source = "./child"
  token  = "SECRET"
}
"#;

const CHILD: &str = r#"
variable "token" { sensitive = true }
output "token" {
  value     = var.token
  sensitive = true
}
"#;

const SOURCES: [&str; 6] =
    ["var.text", "var.list", "var.keyed", "var.list[0]", "local.marked", "module.child.token"];

/// Ways to use a value, `@`, many of which fail on some values.
const USES: &[&str] = &[
    "upper(@)",
    "tonumber(@)",
    "tobool(@)",
    "jsondecode(@)",
    "yamldecode(@)",
    "jsonencode(@)",
    "keys(@)",
    "values(@)",
    "toset([@])",
    "tomap({ a = @ })",
    "file(@)",
    "regex(@, \"a\")",
    "regex(\"^$\", @)",
    "format(\"%d\", @)",
    "cidrhost(@, 1)",
    "lookup({ a = 1 }, @)",
    "zipmap([@], [1])",
    "merge(@, {})",
    "templatestring(local.template, { a = @ })",
    "concat(@, [1])",
    "coalesce(@...)",
    "one([@, @])",
    "try(@.missing, @)",
    "try(tonumber(@), @[5])",
    "can(@ + 1)",
    "@ + 1",
    "!@",
    "@ == 1",
    "true && @",
    "@.missing",
    "@[0]",
    "@[*].missing",
    "{ a = 1 }[@]",
    "[1][@]",
    "{ (@) = 1 }",
    "{ a = @ }",
    "[@, 1]",
    "\"a${@}\"",
    "\"%{ for a in @ }${a}%{ endfor }\"",
    "@ ? 1 : 2",
    "true ? @ : [[]]",
    "false ? @ : 1",
    "[for a in @ : a]",
    "[for a in @ : a + 1]",
    "[for k, v in @ : { a = 1 }[k]]",
    "[for k, v in @ : v.missing]",
    "{ for a in [@, @] : a => 1 }",
    "{ for k, v in @ : k => v }",
    "[for a in [1] : a if @]",
    "[for a in @ : file(a)]",
    "[for k, v in @ : try(tonumber(k))]",
    "true && [for a in @ : tonumber(a)][0]",
];

/// Files that give the secret to a variable, or fail to.
const FILES: &[(&str, &str)] = &[
    ("terraform.tfvars", "text = \"SECRET\""),
    ("terraform.tfvars", "count_of = \"SECRET\""),
    ("terraform.tfvars", "txet = \"SECRET\""),
    ("terraform.tfvars", "text = SECRET"),
    ("terraform.tfvars", "text = SECRET(1)"),
    ("terraform.tfvars", "text = \"a\"SECRET\""),
    ("terraform.tfvars", "text = \"SECRET"),
    ("terraform.tfvars", "text = \"${SECRET}\""),
    ("terraform.tfvars", "text = <<SECRET\n"),
    ("terraform.tfvars", "text = \"a\"\ntext = \"SECRET\""),
    ("terraform.tfvars", "list = { SECRET = 1 }"),
    ("terraform.tfvars", "list = <<EOT\nSECRET\nEOT\n"),
    ("terraform.tfvars.json", r#"{"text": "SECRET", "list": 1}"#),
    ("terraform.tfvars.json", r#"{"text": SECRET}"#),
    ("more.tf", "variable \"a\" {\n  type = bool\n  default = \"SECRET\"\n  sensitive = true\n}"),
    ("more.tf", "variable \"a\" {\n  default = SECRET\n  sensitive = true\n}"),
    ("more.tf", "variable \"a\" {\n  default = \"a\"SECRET\"\n  sensitive = true\n}"),
    ("more.tf", "variable \"a\" {\n  sensitive = true\n  default = \"SECRET\",\n}"),
    ("more.tf.json", r#"{"variable": {"a": {"default": "SECRET", "sensitive": true, "typo": 1}}}"#),
    ("more.tf.json", r#"{"variable": {"a": {"default": "SECRET", "sensitive": true,}}}"#),
    ("override.tf.json", r#"{"variable": {"count_of": {"default": "SECRET"}}}"#),
    ("more.tf", "resource \"a_b\" \"c\" { for_each = toset([var.text]) }"),
    ("more.tf", "resource \"a_b\" \"c\" {\n  name = var.text\n  tags = var.keyed\n}"),
    ("more.tf", "output \"a\" {\n  value = var.keyed\n  sensitive = true\n}"),
    ("more.tf", "output \"a\" {\n  value = \"SECRET${[]}\"\n  sensitive = true\n}"),
    (
        "more.tf",
        "module \"m\" {\n  source = \"./child\"\n  token = { a = \"SECRET\", b = var.typo }\n}",
    ),
    (
        "more.tf",
        "variable \"a\" {\n  type = object({ b = optional(bool, \"SECRET\") })\n  sensitive = true\n}",
    ),
    ("more.tf", "locals { a = [sensitive(\"SECRET\"), 1 + true] }"),
];

fn secret() -> impl Strategy<Value = String> {
    "zq[a-z0-9]{10}"
}

fn expression() -> impl Strategy<Value = String> {
    let uses = prop::collection::vec(select(USES), 1..4);
    (select(&SOURCES), uses).prop_map(|(source, uses)| {
        uses.iter()
            .fold(source.into(), |inner: String, outer| outer.replace('@', &format!("({inner})")))
    })
}

fn module(secret: &str, (name, text): (&str, &str)) -> Folder {
    let [variables, text] = [VARIABLES, text].map(|text| text.replace("SECRET", secret));
    let template = r#"locals { template = "$${a.missing}" }"#;
    Folder::new(&[
        ("main.tf", &variables),
        ("template.tf", template),
        ("child/main.tf", CHILD),
        (name, &text),
    ])
}

fn describe(error: &Error) -> String {
    format!("{error} {error:?} {}", error.report())
}

#[track_caller]
fn assert_hidden(secret: &str, shown: &str) {
    assert!(!shown.is_empty() && !shown.to_lowercase().contains(secret), "{shown}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_library_shows_it_for_no_expression(secret in secret(), texts in prop::collection::vec(expression(), 50)) {
        let (folder, engine) = (module(&secret, FILES[0]), Engine::default());
        let inputs = Inputs::new().var(&format!("text={secret}"));
        let mut shown = format!("{inputs:?}");
        let configuration = engine.load_module(folder.path()).unwrap().instantiate(inputs).unwrap();
        write!(shown, "{configuration:?} {:?} {:?}", configuration.variables(), configuration.addresses()).unwrap();
        assert_hidden(&secret, &shown);
        for text in texts {
            let (result, trace) = engine.compile(&text).unwrap().explain(&configuration);
            let shown = match result {
                Ok(value) => format!("{value} {value:?} {} {} {:?}", value.to_json_text(), value.visible_type(), value.unknowns()),
                Err(error) => describe(&error),
            };
            assert_hidden(&secret, &format!("{text}\n{shown}\n{trace}\n{trace:?}"));
        }
    }

    #[test]
    fn the_console_and_a_batch_show_it_for_no_expression(secret in secret(), texts in prop::collection::vec(expression(), 20)) {
        let folder = module(&secret, FILES[0]);
        assert_hidden(&secret, &folder.pipe(&texts.join("\n"), &["console", "--explain"]).text());
        let requests = texts.iter().map(|text| format!("{}\n", serde_json::json!({"expr": text})));
        assert_hidden(&secret, &folder.pipe(&String::from_iter(requests), &["eval", "--batch"]).text());
    }
}

#[test]
fn no_command_shows_it_for_any_file() {
    const SECRET: &str = "zqplanted7";
    let mut leaks = String::new();
    for &file in FILES {
        let folder = module(SECRET, file);
        for command in ["output", "vars", "validate", "show"] {
            for flags in [&[][..], &["--json"]] {
                let shown = folder.run(&[&[command], flags].concat()).text();
                if shown.contains(SECRET) {
                    writeln!(leaks, "{file:?} in {command} {flags:?}:\n{shown}").unwrap();
                }
            }
        }
    }
    assert!(leaks.is_empty(), "{leaks}");
}

#[test]
fn no_command_shows_it_from_an_argument_or_the_environment() {
    const SECRET: &str = "zqplanted7";
    let folder = module("other", FILES[0]);
    for (name, text) in [
        ("count_of", "@"),
        ("list", "@"),
        ("list", "[\"a\" @]"),
        ("list", "{ @ = 1 }"),
        ("text", "@"),
    ] {
        let text = text.replace('@', SECRET);
        for command in ["output", "vars", "validate"] {
            assert_hidden(
                SECRET,
                &folder.run(&[command, "-var", &format!("{name}={text}")]).text(),
            );
            assert_hidden(
                SECRET,
                &Run::of(folder.command(&[command]).env(format!("TF_VAR_{name}"), &text), "")
                    .text(),
            );
        }
    }
}

#[test]
fn it_is_there_for_whoever_asks() {
    let folder = module("zqplanted7", FILES[0]);
    for source in SOURCES {
        assert!(
            folder.run(&["eval", "--show-sensitive", source]).stdout.contains("zqplanted7"),
            "{source}"
        );
    }
}
