//! Modules through the library and `show`. What Terraform computes for them is in `conformance/modules`.

use hcl_eval::{Configuration, Engine, ErrorKind, Inputs, Instance, Origin, Value};
use serde_json::json;

use crate::support::Folder;

fn configure(files: &[(&str, &str)], inputs: Inputs) -> Configuration {
    let folder = Folder::new(files);
    Engine::default().load_module(folder.path()).unwrap().instantiate(inputs).unwrap()
}

fn single(text: &str) -> Configuration {
    configure(&[("main.tf", text)], Inputs::new())
}

fn messages(errors: &[hcl_eval::Error]) -> Vec<String> {
    errors.iter().map(|error| format!("{}: {error}", error.place().unwrap())).collect()
}

fn depends_on(instance: &Instance) -> Vec<&str> {
    instance.depends_on().collect()
}

#[test]
fn one_bad_expression_leaves_the_rest_standing() {
    let configuration = single(
        r#"locals {
  bad  = [1][5]
  good = "ok"
}
resource "thing" "a" {
  broken = local.bad
  typo   = local.goood
  fine   = local.good
}
output "lost" { value = local.bad }
output "kept" { value = thing.a.fine }
"#,
    );
    let outputs = configuration.outputs();
    assert_eq!(
        Vec::from_iter(outputs.iter().map(|it| (&*it.name, it.value.as_str()))),
        [("kept", Some("ok"))]
    );
    let values = configuration.resource("thing.a").unwrap().values;
    assert_eq!(values.get("fine"), Some(&Value::from("ok")));
    assert_eq!(values.needs(), ["thing.a.broken", "thing.a.typo"]);
    assert_eq!(
        messages(&configuration.diagnostics()),
        [
            "main.tf:7:12: `local.goood` is not declared",
            "main.tf:2:13: index 5 is out of range: the length is 1"
        ]
    );
    assert_eq!(configuration.apply_outputs().unwrap_err().others().len(), 1);
}

#[test]
fn a_cycle_is_shown_as_its_path_across_modules() {
    let child = "variable \"v\" {}\noutput \"o\" { value = var.v }\n";
    let root = "locals { a = module.c.o }\nmodule \"c\" {\n  source = \"./c\"\n  v = local.a\n}\noutput \"x\" { value = local.a }\n";
    let configuration = configure(&[("main.tf", root), ("c/main.tf", child)], Inputs::new());
    let error = configuration.output("x").unwrap_err();
    let ErrorKind::Cycle(path) = error.kind() else { panic!("{error}") };
    assert_eq!(path, &["local.a", "module.c.output.o", "module.c.var.v", "local.a"]);
}

#[test]
fn every_file_that_does_not_parse_is_named() {
    let folder = Folder::new(&[("a.tf", "locals {"), ("b.tf", "x = = 1"), ("c.tf", "")]);
    let error = Engine::default().load_module(folder.path()).unwrap_err();
    let files = [&error]
        .into_iter()
        .chain(error.others())
        .map(|error| error.place().unwrap().source().name().to_owned());
    assert_eq!(Vec::from_iter(files), ["a.tf", "b.tf"]);
}

#[test]
fn a_variable_knows_the_sources_that_it_overrode() {
    let files = [
        ("main.tf", "variable \"v\" { default = \"a\" }\nvariable \"w\" { type = list(number) }"),
        ("terraform.tfvars", "v = \"c\""),
    ];
    let environment = [("TF_VAR_v".to_owned(), "b".to_owned())];
    let configuration = configure(&files, Inputs::new().environment(environment).var("v=d"));
    let [v, w] = &configuration.variables()[..] else { panic!() };
    let ladder =
        v.assignments.iter().map(|it| format!("{} from {}", it.value.as_ref().unwrap(), it.origin));
    assert_eq!(
        Vec::from_iter(ladder),
        [
            r#""a" from the default at main.tf:1:26"#,
            r#""b" from TF_VAR_v"#,
            r#""c" from terraform.tfvars:1:5"#,
            r#""d" from -var"#
        ]
    );
    assert!(matches!(v.assignments[3].origin, Origin::Argument));
    let unknown = w.value.as_ref().unwrap();
    assert_eq!(
        (unknown.ty().to_string(), unknown.needs()),
        ("list(number)".into(), vec!["var.w".into()])
    );
    assert!(configuration.diagnostics().is_empty());
    assert!(
        configuration.apply_outputs().unwrap_err().to_string().contains("`var.w` has no default")
    );
}

#[test]
fn a_failed_rule_names_itself_and_the_source_of_the_value() {
    let module = "variable \"n\" {\n  validation {\n    condition     = var.n > 0\n    error_message = \"Got ${var.n}.\"\n  }\n}\n";
    let errors = configure(&[("main.tf", module), ("x.auto.tfvars", "\nn = -1\n")], Inputs::new())
        .diagnostics();
    assert_eq!(messages(&errors), ["main.tf:3:21: Got -1."]);
    assert_eq!(errors[0].related().next().unwrap().0.to_string(), "x.auto.tfvars:2:5");
}

#[test]
fn a_remote_module_is_read_only_if_it_is_installed() {
    let root = r#"module "here" { source = "acme/net/aws" }
module "away" { source = "git::https://example.test/away.git" }
output "here" { value = module.here.o }
output "away" { value = module.away.o }
"#;
    let manifest = r#"{"Modules": [{"Key": "", "Dir": "."}, {"Key": "here", "Dir": ".terraform/modules/here"}]}"#;
    let files = [
        ("main.tf", root),
        (".terraform/modules/modules.json", manifest),
        (".terraform/modules/here/main.tf", "output \"o\" { value = path.module }"),
    ];
    let mut configuration = configure(&files, Inputs::new());
    assert_eq!(configuration.output("here").unwrap().as_str(), Some(".terraform/modules/here"));
    assert_eq!(configuration.output("away").unwrap().needs(), ["module.away.o"]);
    let unexpanded = configuration.resources().unwrap().unexpanded;
    assert_eq!(Vec::from_iter(unexpanded.iter().map(|block| &*block.address)), ["module.away"]);
    configuration.supply("module.away.o", 5);
    assert_eq!(configuration.output("away").unwrap().as_i64(), Some(5));
}

#[test]
fn a_reference_gives_a_configured_argument_and_names_any_other() {
    let configuration = single(
        r#"resource "thing" "a" {
  name  = "first"
  unset = null
  disk { size = 8 }
  dynamic "disk" {
    for_each = { big = 64 }
    iterator = it
    content { size = it.value }
  }
}
output "x" { value = [thing.a.name, thing.a.unset, thing.a.disk[1].size, thing.a.disk[1].id, thing.a == null] }
"#,
    );
    let value = configuration.output("x").unwrap();
    assert_eq!(value.to_json_text(), r#"["first",null,64,null,false]"#);
    assert_eq!(value.needs(), ["thing.a.disk[1].id", "thing.a.unset"]);
    let values = configuration.resource("thing.a").unwrap().values;
    assert_eq!(
        values.to_json().unwrap(),
        json!({"name": "first", "disk": [{"size": 8}, {"size": 64}]})
    );
}

#[test]
fn a_block_is_expanded_once_its_count_is_supplied() {
    let mut configuration = single(
        r#"data "zones" "all" {}
resource "subnet" "a" {
  count = length(data.zones.all.names)
  zone  = data.zones.all.names[count.index]
}
resource "never" "a" {
  count = 0
  bad   = [][count.index]
}
"#,
    );
    let listing = configuration.resources().unwrap();
    assert_eq!(
        (&*listing.unexpanded[0].address, &listing.unexpanded[0].needs[..]),
        ("subnet.a", &["data.zones.all.names".to_owned()][..])
    );
    configuration.supply("data.zones.all.names", vec!["x", "y"]);
    assert!(configuration.resources().unwrap().unexpanded.is_empty());
    assert_eq!(
        configuration.resource("subnet.a[1]").unwrap().values.to_json().unwrap(),
        json!({"zone": "y"})
    );
    assert!(configuration.diagnostics().is_empty());
}

#[test]
fn dependencies_pass_through_locals_and_modules_and_come_first() {
    let root = r#"resource "last" "a" {
  depends_on = [module.c]
}
resource "route" "a" {
  for_each = toset(["p", "q"])
  target   = gate.a[each.key].id
  note     = module.c.name
}
module "c" {
  source = "./c"
  net    = local.net
}
locals { net = net.a.name }
resource "gate" "a" { for_each = toset(["p", "q"]) }
resource "net" "a" { name = "known" }
"#;
    let child = "variable \"net\" {}\nresource \"box\" \"a\" { name = var.net }\nresource \"box\" \"b\" {}\noutput \"name\" { value = box.a.name }\n";
    let configuration = configure(&[("main.tf", root), ("c/main.tf", child)], Inputs::new());
    let instances = configuration.resources().unwrap().instances;
    for (position, instance) in instances.iter().enumerate() {
        assert!(
            instance.depends_on().all(|address| instances[..position]
                .iter()
                .any(|earlier| earlier.address == address))
        );
    }
    let of = |address| configuration.resource(address).unwrap();
    assert_eq!(depends_on(&of("module.c.box.a")), ["net.a"]);
    assert_eq!(depends_on(&of(r#"route.a["q"]"#)), ["module.c.box.a", r#"gate.a["q"]"#]);
    assert_eq!(depends_on(&of("last.a")), ["module.c.box.a", "module.c.box.b"]);
}

#[test]
fn show_lists_instances_and_withholds_secrets() {
    let folder = Folder::new(&[(
        "main.tf",
        r#"variable "key" {
  default   = "hunter2"
  sensitive = true
}
resource "net" "a" { for_each = toset(["x\"$${y}"]) }
resource "box" "a" {
  net = one(values(net.a)).id
  env = { KEY = var.key, MODE = "on" }
}
"#,
    )]);
    let shown = folder.run(&["show", "--json"]).json();
    let net = r#"net.a["x\"$${y}"]"#;
    assert_eq!(shown["resources"][0]["address"], net);
    let second = &shown["resources"][1];
    assert_eq!(second["values"], json!({"net": null, "env": {"KEY": null, "MODE": "on"}}));
    assert_eq!(second["unknown"], json!([{"path": ["net"], "needs": [format!("{net}.id")]}]));
    assert_eq!(
        (&second["sensitive"], &second["depends_on"]),
        (&json!([["env", "KEY"]]), &json!([net]))
    );
    assert!(!folder.run(&["show"]).text().contains("hunter2"));
    assert!(folder.run(&["show", "--show-sensitive"]).text().contains("hunter2"));
}

#[test]
fn blocks_that_read_each_other_take_steps_in_proportion_to_their_instances() {
    let folder = Folder::new(&[(
        "main.tf",
        r#"resource "net" "a" { count = 1001 }
resource "box" "a" {
  count = 1000
  net   = element(net.a[*].id, count.index)
}
resource "key" "a" { for_each = toset([for n in range(1000) : tostring(n)]) }
resource "lock" "a" {
  for_each = key.a
  key      = each.value.id
}
"#,
    )]);
    let limits = hcl_eval::Limits::default().with(hcl_eval::Limit::Steps, 400_000);
    let module = Engine::builder(hcl_eval::Dialect::V1)
        .limits(limits)
        .build()
        .load_module(folder.path())
        .unwrap();
    let instances = module.instantiate(Inputs::new()).unwrap().resources().unwrap().instances;
    let of = |address| instances.iter().find(|instance| instance.address == address).unwrap();
    assert_eq!(of("box.a[7]").values.needs(), ["net.a[7].id"]);
    assert_eq!(depends_on(of("box.a[7]")), ["net.a"]);
    assert_eq!(of("box.a[7]").notes, ["in `depends_on`, `net.a` stands for its 1001 instances"]);
    assert_eq!(depends_on(of(r#"lock.a["7"]"#)), [r#"key.a["7"]"#]);
}
