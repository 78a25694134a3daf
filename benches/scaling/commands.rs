//! Each command, on modules of several shapes.

use serde_json::{Value as Json, json};

use crate::common::process::{Job, folder};
use crate::common::timing::{duration, header, ratio, row};
use crate::common::workloads;

const SIZES: [usize; 2] = [1_000, 10_000];

type Files = Vec<(String, String)>;

/// What is measured, the files of a given size, and the command. Its input is `input`, if there is one.
type Case = (&'static str, fn(usize) -> Files, &'static str);

const CASES: &[Case] = &[
    ("a chain of locals", chain, "output --json"),
    ("a chain of locals", chain, "eval local.n0"),
    ("a chain of locals", chain, "eval --explain local.n0"),
    ("a chain of locals", chain, "validate"),
    ("a chain of locals", chain, "render main.tf"),
    ("a chain of locals", chain, "compare --from 0.12 --to 1.x"),
    ("variables and outputs", variables, "output"),
    ("variables and outputs", variables, "validate"),
    ("variables and outputs", variables, "vars"),
    ("`count` and `for_each`", instances, "show --json"),
    ("`count` and `for_each`", instances, "show"),
    ("resource blocks", resources, "show --json"),
    ("module instances", modules, "output --json"),
    ("nested modules, a 200th as deep", nested, "output --json"),
    ("a plan", planned, "show --json --plan plan.json"),
    ("a plan to complete", planned, "show --json --plan plan.json --overrides overrides.json"),
    ("expressions", requests, "eval --batch"),
    ("expressions", lines, "console"),
];

pub fn measure(only: &str) {
    header(&["Command", "1,000", "10,000", "Growth", "Memory, 1,000", "Memory, 10,000"]);
    for (input, files, command) in CASES {
        let name = format!("command `{command}`, {input}");
        if !name.contains(only) {
            continue;
        }
        let settings = SIZES.map(|size| {
            let files = files(size);
            let folder = folder(&Vec::from_iter(
                files.iter().map(|(name, text)| (name.as_str(), text.as_str())),
            ));
            let job = Job::new(
                env!("CARGO_BIN_EXE_hcl-eval"),
                folder.path(),
                &Vec::from_iter(command.split(' ')),
            );
            (if files[0].0 == "input" { job.reading("input") } else { job }, folder)
        });
        let [small, large] = Job::compare(settings.each_ref().map(|(job, _)| job));
        let (times, growth) = (
            [small.nanoseconds, large.nanoseconds].map(duration),
            ratio(large.nanoseconds, small.nanoseconds),
        );
        row(&[&name, &times[0], &times[1], &growth, &small.memory(), &large.memory()]);
    }
}

fn repeated(size: usize, item: fn(usize) -> String) -> String {
    (0..size).map(|n| item(n) + "\n").collect()
}

fn root(text: String) -> Files {
    vec![("main.tf".into(), text)]
}

fn chain(size: usize) -> Files {
    let links = repeated(size, |n| format!("n{n} = local.n{} + 1", n + 1));
    root(format!("locals {{\n{links}n{size} = 0\n}}\noutput \"o\" {{ value = local.n0 }}\n"))
}

fn variables(size: usize) -> Files {
    root(repeated(size, |n| {
        format!("variable \"v{n}\" {{ default = [{n}] }}\noutput \"o{n}\" {{ value = var.v{n} }}")
    }))
}

fn instances(size: usize) -> Files {
    root(workloads::module(size))
}

fn resources(size: usize) -> Files {
    root(repeated(size, |n| {
        let input = if n == 0 { "0".into() } else { format!("terraform_data.r{}.id", n / 2) };
        format!("resource \"terraform_data\" \"r{n}\" {{ input = {input} }}")
    }))
}

const CHILD: &str = "variable \"n\" {}\noutput \"o\" { value = var.n + 1 }\n";

fn modules(size: usize) -> Files {
    let call = format!("module \"m\" {{\nsource = \"./m\"\ncount = {size}\nn = count.index\n}}\n");
    [
        root(call + "output \"o\" { value = module.m[*].o }\n"),
        vec![("m/main.tf".into(), CHILD.into())],
    ]
    .concat()
}

fn nested(size: usize) -> Files {
    const CALLER: &str = "variable \"n\" { default = 0 }\nmodule \"m\" {\nsource = \"./m\"\nn = var.n + 1\n}\n\
        output \"o\" { value = module.m.o }\n";
    let deepest = size / 200;
    let level = |depth| {
        ("m/".repeat(depth) + "main.tf", if depth < deepest { CALLER } else { CHILD }.into())
    };
    (0..=deepest).map(level).collect()
}

/// Queues, and as many workers, each of which waits for the URL of its queue.
fn planned(size: usize) -> Files {
    let pairs = size / 2;
    let source = format!(
        "resource \"sim_queue\" \"main\" {{\ncount = {pairs}\nname = \"q${{count.index}}\"\n}}\n\
         resource \"sim_worker\" \"main\" {{\ncount = {pairs}\n\
         environment = {{ LEVEL = \"info\", URL = sim_queue.main[count.index].url }}\n}}\n"
    );
    let change = |kind: &str, index: usize, after: Json, unknown: &str| {
        let change =
            json!({ "actions": ["create"], "after": after, "after_unknown": { unknown: true } });
        json!({ "mode": "managed", "type": kind, "name": "main", "index": index, "change": change })
    };
    let queues =
        (0..pairs).map(|n| change("sim_queue", n, json!({ "name": format!("q{n}") }), "url"));
    let workers = (0..pairs).map(|n| change("sim_worker", n, json!({}), "environment"));
    let changes = Json::from_iter(queues.chain(workers));
    let plan =
        json!({ "format_version": "1.2", "planned_values": {}, "resource_changes": changes });
    let urls = (0..pairs).map(|n| (format!("sim_queue.main[{n}].url"), format!("sim://q{n}")));
    vec![
        ("main.tf".into(), source),
        ("plan.json".into(), plan.to_string()),
        ("overrides.json".into(), Json::from_iter(urls).to_string()),
    ]
}

fn requests(size: usize) -> Files {
    vec![("input".into(), repeated(size, |n| format!(r#"{{"expr": "max({n}, 7) * 2"}}"#)))]
}

fn lines(size: usize) -> Files {
    vec![("input".into(), repeated(size, |n| format!("max({n}, 7) * 2")))]
}
