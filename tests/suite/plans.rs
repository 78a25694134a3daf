//! Plans and state. The files in `examples/orders` and `tests/plans` were written by Terraform 1.15.5.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hcl_eval::{Configuration, Dialect, Engine, Inputs, Value};
use serde_json::{Value as Json, json};

use crate::support::Folder;

const ORDERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/orders");
const APPLIED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/plans/applied");

fn configure(source: impl AsRef<std::path::Path>, file: &str) -> Configuration {
    let engine = Engine::default();
    engine
        .load_module(source)
        .unwrap()
        .instantiate(Inputs::new().plan(engine.read_plan(file).unwrap()))
        .unwrap()
}

fn orders() -> Configuration {
    configure(ORDERS, &format!("{ORDERS}/plan.json"))
}

fn unknowns(configuration: &Configuration, address: &str) -> Vec<String> {
    let unknowns = configuration.resource(address).unwrap().values.unknowns();
    unknowns.iter().map(|(path, needs)| format!("{path} needs {}", needs.join(", "))).collect()
}

fn evaluate(text: &str, configuration: &Configuration) -> Value {
    Engine::default().compile(text).unwrap().eval(configuration).unwrap()
}

fn change(name: &str, actions: &[&str], after: Json) -> Json {
    json!({"mode": "managed", "type": "box", "name": name, "change": {"actions": actions, "after": after, "after_unknown": {"id": true}}})
}

#[test]
fn the_source_fills_in_a_map_that_the_plan_collapsed() {
    let (orders, intake) = (orders(), "module.intake.aws_lambda_function.this");
    let values: Json =
        serde_json::from_str(&orders.resource(intake).unwrap().values.to_json_text()).unwrap();
    assert_eq!(
        values["environment"][0]["variables"],
        json!({"LOG_LEVEL": "debug", "QUEUE_URL": null, "SERVICE_NAME": "orders-dev-intake", "TABLE_NAME": "orders-dev"})
    );
    assert_eq!(values["package_type"], "Zip");
    assert_eq!(
        unknowns(&orders, intake),
        [
            "environment[0].variables.QUEUE_URL needs aws_sqs_queue.work.url",
            "role needs module.intake.module.role.aws_iam_role.this.arn"
        ]
    );
    assert!(orders.diagnostics().is_empty() && orders.warnings().is_empty());
}

#[test]
fn each_unknown_names_exactly_what_it_waits_for() {
    let orders = orders();
    for (route, function) in [("POST /orders", "intake"), ("GET /orders/{id}", "fulfil")] {
        let found =
            unknowns(&orders, &format!("module.api.aws_apigatewayv2_integration.this[{route:?}]"));
        assert_eq!(
            found[1],
            format!("integration_uri needs module.{function}.aws_lambda_function.this.invoke_arn")
        );
    }
    assert_eq!(
        unknowns(&orders, "aws_lambda_event_source_mapping.work")[0],
        "event_source_arn needs aws_sqs_queue.work.arn"
    );
}

#[test]
fn supplying_every_need_completes_every_policy() {
    let mut orders = orders();
    let planned = orders.resources().unwrap().instances;
    let needs = std::collections::BTreeSet::from_iter(
        planned.iter().flat_map(|instance| instance.values.needs()),
    );
    needs.iter().for_each(|need| orders.supply(need, format!("<{need}>")));
    let instances = orders.resources().unwrap().instances;
    assert!(instances.iter().all(|instance| instance.values.is_known()));
    assert!(orders.warnings().is_empty());
    let policies = instances.iter().filter(|instance| instance.type_name == "aws_iam_role_policy");
    let policies = Vec::from_iter(policies.map(|it| {
        serde_json::from_str::<Json>(it.values.get("policy").unwrap().as_str().unwrap()).unwrap()
    }));
    assert_eq!(policies.len(), 4);
    assert!(
        policies.iter().any(|policy| policy["Statement"][1]["Resource"][1]
            == "<aws_dynamodb_table.orders.arn>/index/*")
    );
}

#[test]
fn an_override_fills_only_a_gap() {
    let mut orders = orders();
    orders.supply("aws_sqs_queue.work.name", "other");
    orders.supply("aws_sqs_queue.wrok.url", "lost");
    orders.supply("aws_sqs_queue.work.url", "first");
    assert_eq!(orders.output("queue_url").unwrap().as_str(), Some("first"));
    orders.supply("aws_sqs_queue.work.url", "second");
    assert_eq!(orders.output("queue_url").unwrap().as_str(), Some("second"));
    assert_eq!(evaluate("aws_sqs_queue.work.name", &orders).as_str(), Some("orders-dev-work"));
    assert_eq!(
        Vec::from_iter(orders.warnings().iter().map(ToString::to_string)),
        [
            "the override of `aws_sqs_queue.work.name` is ignored: that value is already known",
            "the override of `aws_sqs_queue.wrok.url` is unused: nothing waits for that address",
        ]
    );
}

#[test]
fn supplying_a_value_recomputes_only_what_waits_for_it() {
    let folder = Folder::new(&[(
        "main.tf",
        "resource \"net\" \"a\" {\n  count = 3\n  n = counted()\n}\nresource \"box\" \"a\" {\n  count = 3\n  net = \"${counted()}${net.a[count.index].id}\"\n}\n",
    )]);
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let engine = Engine::builder(Dialect::V1)
        .function("counted", move || counter.fetch_add(1, Ordering::Relaxed))
        .build();
    let mut configuration =
        engine.load_module(folder.path()).unwrap().instantiate(Inputs::new()).unwrap();
    configuration.resources().unwrap();
    assert_eq!(calls.load(Ordering::Relaxed), 6);
    configuration.supply("net.a[1].id", "-id");
    let instances = configuration.resources().unwrap().instances;
    assert_eq!(calls.load(Ordering::Relaxed), 7);
    assert_eq!(instances[4].values.get("net"), Some(&Value::from("6-id")));
}

#[test]
fn either_state_file_gives_the_outputs_of_the_apply() {
    let expected: Json =
        serde_json::from_str(&std::fs::read_to_string(format!("{APPLIED}/outputs.json")).unwrap())
            .unwrap();
    let empty = Folder::new(&[]);
    for file in ["state.json", "terraform.tfstate"].map(|name| format!("{APPLIED}/{name}")) {
        for source in [APPLIED, "."] {
            let run = empty.run(&[
                "output",
                "-C",
                source,
                "--state",
                &file,
                "--json",
                "--show-sensitive",
            ]);
            assert_eq!((run.json(), &*run.stderr), (expected.clone(), ""), "{file} in {source}");
        }
    }
}

#[test]
fn secrets_in_a_plan_or_state_stay_marked() {
    let empty = Folder::new(&[]);
    for (folder, file) in [
        (ORDERS, "plan.json"),
        (APPLIED, "plan.json"),
        (APPLIED, "state.json"),
        (APPLIED, "terraform.tfstate"),
    ] {
        for source in [folder, "."] {
            let show = ["show", "-C", source, "--plan", &format!("{folder}/{file}")];
            assert!(!empty.run(&show).text().contains("not-a-secret"), "{file} in {source}");
            assert!(
                empty
                    .run(&[&show[..], &["--show-sensitive"]].concat())
                    .text()
                    .contains("not-a-secret")
            );
        }
    }
}

#[test]
fn a_plan_alone_is_followed_as_far_as_it_goes() {
    let empty = Folder::new(&[]);
    let alone = configure(empty.path(), &format!("{ORDERS}/plan.json"));
    assert_eq!(
        evaluate(r#""${var.environment} ${aws_sns_topic_subscription.email[1].endpoint}""#, &alone)
            .as_str(),
        Some("dev orders-team@example.com")
    );
    assert!(evaluate("var.payment_api_key", &alone).is_sensitive());

    let logs = "module.intake.module.role.aws_iam_role_policy.logs";
    assert_eq!(
        unknowns(&alone, logs)[0],
        "policy needs module.intake.aws_cloudwatch_log_group.this.arn"
    );
    let mapping = alone.resource("aws_lambda_event_source_mapping.work").unwrap();
    assert_eq!(
        mapping.values.needs(),
        ["local.work_queue_arn", "module.fulfil.aws_lambda_function.this.arn"]
    );
    assert_eq!(Vec::from_iter(mapping.depends_on()), ["module.fulfil.aws_lambda_function.this"]);
    assert!(mapping.notes[0].starts_with("references end at `local.work_queue_arn`"));
    let integration =
        alone.resource(r#"module.api.aws_apigatewayv2_integration.this["POST /orders"]"#).unwrap();
    assert!(integration.notes[0].starts_with("`integration_uri` is ambiguous"));
}

#[test]
fn the_report_accounts_for_every_change() {
    let mut deposed = change("replaced", &["delete"], Json::Null);
    deposed["deposed"] = "00000001".into();
    let plan = json!({
        "format_version": "1.2",
        "planned_values": {},
        "resource_changes": [
            change("replaced", &["delete", "create"], json!({"size": "2"})),
            deposed,
            change("waiting", &["create"], json!({})),
            change("gone", &["delete"], Json::Null),
            change("stray", &["no-op"], json!({})),
        ],
        "deferred_changes": [{"reason": "provider_config_unknown", "resource_change": change("later", &["create"], json!({}))}],
    });
    let source = "resource \"box\" \"replaced\" { size = 2 }\nresource \"box\" \"waiting\" { id = box.replaced.id }\n\
                  resource \"box\" \"later\" {}\nresource \"box\" \"new\" {}\n";
    let run = Folder::new(&[("main.tf", source), ("plan.json", &plan.to_string())]).run(&[
        "show",
        "--plan",
        "plan.json",
        "--json",
    ]);
    let shown = run.json();
    assert_eq!(shown["resources"][0]["values"], json!({"size": "2"}));
    assert_eq!(
        shown["report"],
        json!({
            "total": 6, "complete": 1, "incomplete": 1, "skipped": 4,
            "lost": [{"address": "box.waiting", "argument": "id", "needs": ["box.replaced.id"]}],
            "skipped_instances": [
                {"address": "box.replaced", "reason": "it is an earlier object that a replacement left behind"},
                {"address": "box.gone", "reason": "the plan deletes it"},
                {"address": "box.stray", "reason": "the source has no such instance"},
                {"address": "box.later", "reason": "the plan defers it"},
            ],
        })
    );
    assert!(run.stderr.contains("`box.new` is in the source but not in the plan"));
    assert!(run.stderr.contains("`box.stray` is in the plan but not in the source"));
}

#[test]
fn a_file_that_cannot_be_read_says_what_to_do() {
    let plan = std::fs::read(format!("{ORDERS}/plan.json")).unwrap();
    let cases: [(&[u8], &str); 6] = [
        (b"PK\x03\x04", "binary plan"),
        (&plan[..999], "cut short"),
        (br#"{"format_version": "2.0"}"#, "format version \"2.0\""),
        (br#"{"version": 3}"#, "state version 3"),
        (br#"{"resources": "hunter2"}"#, "not a plan or state"),
        (b"\xff\xfe{\0", "not UTF-8"),
    ];
    for (bytes, cause) in cases {
        let error = Engine::default().parse_plan(bytes).unwrap_err();
        assert!(error.to_string().contains(cause) && error.hints().next().is_some(), "{error}");
        assert!(!error.to_string().contains("hunter2"));
    }
    assert!(Engine::default().parse_plan(&[b"\xef\xbb\xbf", &plan[..]].concat()).is_ok());
}
