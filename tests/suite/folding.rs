//! Documents with their known expressions replaced by values.

use hcl_eval::{Class, Dialect, Engine, Host, Inputs, Source};

const CONTEXT: &str = r#"
variable "env" { default = "prod" }
variable "later" {}
variable "token" {
  default   = "hunter2"
  sensitive = true
}
resource "net" "main" { name = "core" }
locals {
  net_name = net.main.name
  via_net  = upper(local.net_name)
  zones    = toset(["b", "a"])
  now      = timestamp()
}
"#;

fn fold(text: &str) -> String {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("context.tf"), CONTEXT).unwrap();
    let module = Engine::default().load_module(&folder).unwrap();
    module.instantiate(Inputs::new()).unwrap().fold(Source::new("main.tf", text)).unwrap()
}

#[test]
fn comments_and_layout_stay() {
    let before = r#"# Header.
locals {
  name  = "app-${var.env}" // Why.
  mixed = [
    1 + 1,     # Two.
    var.later, /* Not yet. */
  ]
  tags = { (var.env) : 1e3, plain = upper("a") }
  text = <<-EOT
    in ${var.env}
  EOT
  merged = merge({ a = [1, 2], long_key = null }, { "x y" = { z = [{}] } })
}"#;
    let after = r#"# Header.
locals {
  name  = "app-prod" // Why.
  mixed = [
    2,     # Two.
    var.later, /* Not yet. */
  ]
  tags = { "prod" : 1e3, plain = "A" }
  text = "in prod\n"
  merged = {
    a        = [1, 2]
    long_key = null
    "x y" = {
      z = [
        {},
      ]
    }
  }
}"#;
    assert_eq!(fold(before), after);
    assert_eq!(fold(after), after);
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(fold(&as_on_windows(before)), as_on_windows(after).replace("prod\\n", "prod\\r\\n"));
}

#[test]
fn text_stays_text() {
    let folded = fold(r#"a = join("", ["$", "{b} %", "{c} $$", "{d}"])"#);
    assert_eq!(folded, r#"a = "$${b} %%{c} $$${d}""#);
}

#[test]
fn types_are_kept_where_no_schema_restores_them() {
    let text = |typed: &str, plain: &str| {
        format!(
            r#"
            module "m" {{ zones = {typed} }}
            resource "terraform_data" "d" {{ input = {typed} }}
            resource "disk" "d" {{
              for_each = {typed}
              zones    = {plain}
              dynamic "rule" {{
                for_each = {typed}
                content {{ zones = {plain} }}
              }}
            }}"#
        )
    };
    let folded = fold(&text("local.zones", "local.zones"));
    assert_eq!(folded, text(r#"toset(["a", "b"])"#, r#"["a", "b"]"#));
}

#[test]
fn what_must_stay_as_written_does() {
    let text = r#"
        variable "v" {
          type = object({ a = optional(number, 1 + 1) })
          validation { condition = var.env != "" }
        }
        locals {
          unknown  = "${var.later}-${var.env}"
          secret   = "x-${var.token}"
          by_key   = { (var.token) = 1 }
          resource = [net.main.name, local.net_name, local.via_net, try(net.main.name, "")]
          volatile = [timestamp(), uuid(), local.now, bcrypt("a")]
          fails    = var.env + 1
          endless  = 1 / 0
          heredoc  = <<-EOT
            plain
            text
          EOT
        }
        resource "disk" "d" {
          name       = "${var.env}-${count.index}"
          depends_on = [var.env]
          lifecycle {
            precondition { condition = var.env != "" }
          }
          dynamic "rule" {
            for_each = var.later
            iterator = var
            content { env = var.env }
          }
        }
        output "hidden" {
          value     = var.env
          sensitive = true
        }
    "#;
    assert_eq!(fold(text), text);
}

#[test]
fn files_that_hcl_edit_refuses_are_folded_too() {
    let text = "a = { k = 1, k = 1 + 1 }\nb = { for x in [1] :\n  x\n  => x if false }\n";
    assert!(hcl_eval::edit::parser::parse_body(text).is_err());
    assert_eq!(fold(text), "a = { k = 1, k = 2 }\nb = {}\n");
}

#[test]
fn folding_is_refused_rather_than_wrong() {
    let fold = |engine: Engine, text| engine.fold(Source::new("a.tf", text), &()).unwrap_err();
    assert_eq!(fold(Engine::default(), "a = (").class(), Class::Syntax);
    assert_eq!(fold(Engine::default(), r#"a = indent(1e12, "\n")"#).class(), Class::Limit);
    let with_clock = Engine::builder(Dialect::V1).host(Host::default().allow_clock()).build();
    assert!(fold(with_clock, "a = timestamp()").to_string().contains("would freeze"));
}

#[test]
#[cfg(feature = "cli")]
fn the_render_command_prints_and_changes_nothing() {
    let main = "locals {\r\n  a = [upper(var.env), timestamp()] # Why.\r\n}";
    let folder = crate::support::Folder::new(&[
        ("main.tf", main),
        ("vars.tf", "variable \"env\" { type = string }\n"),
        ("child/main.tf", "locals { a = var.env }\n"),
    ]);
    let folded = main.replace("upper(var.env)", "\"DEV\"");
    assert_eq!(folder.run(&["render", "-var", "env=dev", "./main.tf"]).stdout, folded);
    let all = folder.run(&["render"]);
    let vars = "# vars.tf\nvariable \"env\" { type = string }\n";
    assert_eq!((all.status, all.stdout), (0, format!("# main.tf\n{main}\n\n{vars}")));
    assert_eq!(std::fs::read_to_string(folder.path().join("main.tf")).unwrap(), main);
    assert!(folder.run(&["render", "child/main.tf"]).stderr.contains("another module"));

    folder.write("main.tf", "locals { a = [1 + 1, 1 + true] }\n");
    let broken = folder.run(&["render", "main.tf"]);
    assert_eq!((broken.status, &*broken.stdout), (1, "locals { a = [2, 1 + true] }\n"));
    assert!(broken.stderr.contains("main.tf:1:26"), "{broken:?}");
}
