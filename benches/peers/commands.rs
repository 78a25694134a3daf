//! Whole commands, beside the Terraform binary.

use std::path::Path;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::Options;
use crate::common::process::{Job, folder};
use crate::common::timing::{duration, header, ratio, row};
use crate::common::workloads;

const HCL_EVAL: &str = env!("CARGO_BIN_EXE_hcl-eval");

pub fn compare(options: &Options) {
    if !"commands".contains(&options.only) {
        return;
    }
    let terraform = options.terraform.as_path();
    let Ok(version) =
        Command::new(terraform).arg("version").env("CHECKPOINT_DISABLE", "1").output()
    else {
        return println!("\nSkipped Terraform: pass --terraform PATH");
    };
    let version = String::from_utf8_lossy(&version.stdout);
    header(&[
        "Command",
        "hcl-eval",
        "Memory",
        version.lines().next().unwrap_or_default(),
        "Memory",
        "Lead",
    ]);
    console(terraform, "`eval 1+1`", &["1+1".into()]);
    let line = |n| {
        format!(r#"{n} % 2 == 0 ? format("web-%03d", {n}) : cidrsubnet("10.0.0.0/8", 16, {n})"#)
    };
    console(terraform, "`eval --batch`, 2,000 expressions", &Vec::from_iter((0..2000).map(line)));
    show(terraform);
    options.module.iter().for_each(|module| output(terraform, module));
}

fn report(name: &str, ours: &Job, theirs: &Job) {
    let [ours, theirs] = Job::compare([ours, theirs]);
    let lead = ratio(theirs.nanoseconds, ours.nanoseconds);
    row(&[
        name,
        &duration(ours.nanoseconds),
        &ours.memory(),
        &duration(theirs.nanoseconds),
        &theirs.memory(),
        &lead,
    ]);
}

/// `terraform console` evaluates every line that is piped in, and prints the last answer.
fn console(terraform: &Path, name: &str, lines: &[String]) {
    let requests =
        String::from_iter(lines.iter().map(|line| format!("{}\n", json!({ "expr": line }))));
    let folder = folder(&[("lines", &lines.join("\n")), ("requests", &requests)]);
    let theirs = Job::new(terraform, folder.path(), &["console"]).reading("lines");
    let batch = Job::new(HCL_EVAL, folder.path(), &["eval", "--batch"]).reading("requests");
    let last = parse(batch.output().lines().last().unwrap());
    assert_eq!(last["text"], theirs.output().trim_end(), "{name}");
    let ours =
        if let [line] = lines { Job::new(HCL_EVAL, folder.path(), &["eval", line]) } else { batch };
    report(name, &ours, &theirs);
}

fn show(terraform: &Path) {
    let folder = folder(&[("main.tf", &workloads::module(100))]);
    let ours = Job::new(HCL_EVAL, folder.path(), &["show", "--json"]);
    let inputs =
        |listing: &Json| {
            let resources = listing["resources"].as_array().unwrap().iter();
            Json::from_iter(resources.map(|resource| {
                (resource["address"].to_string(), resource["values"]["input"].clone())
            }))
        };
    assert_eq!(
        inputs(&parse(&ours.output())),
        inputs(&planned(terraform, folder.path())["root_module"])
    );
    report("`show`, 200 instances", &ours, &plan(terraform, folder.path(), &[]));
}

fn output(terraform: &Path, module: &Path) {
    let ours = Job::new(HCL_EVAL, module, &["output", "--json"]);
    let outputs = parse(&ours.output());
    for (name, theirs) in planned(terraform, module)["outputs"].as_object().unwrap() {
        assert_eq!(outputs[name]["value"], theirs["value"], "output {name}");
    }
    report(
        &format!("`output`, {}", module.file_name().unwrap().display()),
        &ours,
        &plan(terraform, module, &[]),
    );
}

fn plan(terraform: &Path, module: &Path, more: &[&str]) -> Job {
    Job::new(terraform, module, &[&["plan", "-input=false", "-lock=false"], more].concat())
}

/// The values in Terraform's plan for a module.
fn planned(terraform: &Path, module: &Path) -> Json {
    let scratch = folder(&[]);
    let file = scratch.path().join("plan").display().to_string();
    plan(terraform, module, &["-out", &file]).output();
    parse(&Job::new(terraform, module, &["show", "-json", &file]).output())["planned_values"].take()
}

fn parse(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}
