//! Runs hcl-eval and its peers on the same inputs, checks that they agree, and prints the ratios.
//!
//! See `docs/performance.md`.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod go;
mod rust;
mod threads;

use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;
use hcl_eval::{Engine, Source};
use serde_json::Value as Json;

use common::timing::{duration, header, in_turns, median, ratio, row, time};
use common::workloads::{WORKLOADS, Workload};
use go::Go;

/// Compares hcl-eval with hcl-rs, hcl-edit, Go hcl and Terraform.
#[derive(Parser)]
struct Options {
    /// Runs only the rows whose name contains this.
    #[arg(default_value = "")]
    only: String,
    /// Parses every `.tf` file under this folder.
    #[arg(long)]
    files: Option<PathBuf>,
    /// Compares `output` with `terraform plan` in this folder, which needs no `terraform init`.
    #[arg(long)]
    module: Vec<PathBuf>,
    #[arg(long, default_value = "terraform")]
    terraform: PathBuf,
    /// Where the Go libraries are.
    #[arg(long, default_value = "/usr/share/gocode")]
    gopath: PathBuf,
    #[arg(long, hide = true)]
    bench: bool,
}

/// One implementation's answer, and its time for each phase. It may be unable to run some.
#[derive(Default, serde::Deserialize)]
struct Outcome {
    answer: Option<Json>,
    nanoseconds: Vec<f64>,
}

impl Outcome {
    fn typical(mut rounds: Vec<Self>) -> Self {
        let typical = |phase: usize| median(rounds.iter().map(|round| round.nanoseconds[phase]));
        let nanoseconds = (0..rounds[0].nanoseconds.len()).map(typical).collect();
        Self { nanoseconds, ..rounds.swap_remove(0) }
    }
}

const PEERS: [&str; 3] = ["hcl-edit", "hcl-rs", "Go hcl"];

/// For each row, how many times faster we are than the fastest peer, and than Go hcl.
#[derive(Default)]
struct Table {
    fastest: Vec<f64>,
    go: Vec<f64>,
}

fn main() {
    let options = Options::parse();
    let mut go =
        Go::start(&options.gopath).inspect_err(|reason| println!("Skipped Go hcl: {reason}")).ok();
    let mut table = Table::default();
    header(&[&["Workload", "hcl-eval"][..], &PEERS, &["Lead"]].concat());
    for workload in WORKLOADS.iter().filter(|workload| workload.name.contains(&options.only)) {
        table.add(workload.name, &["parse", "evaluate", "both"], || {
            let go = go.as_mut().map_or_else(Outcome::default, |go| go.expression(workload));
            [expression(workload), rust::edit_expression(workload), rust::expression(workload), go]
        });
    }
    match &options.files {
        _ if !"whole files".contains(&options.only) => {}
        Some(folder) => whole_files(folder, go.as_mut(), &mut table),
        None => println!("\nSkipped whole files: pass --files DIR"),
    }
    table.summarise();
    if "threads".contains(&options.only) {
        threads::compare();
    }
    commands::compare(&options);
}

fn expression(workload: &Workload) -> Outcome {
    let (engine, vars) = workload.prepare();
    let parse = || engine.compile(workload.source).unwrap();
    let parsed = parse();
    let nanoseconds = vec![
        time(parse),
        time(|| parsed.eval(&vars).unwrap()),
        time(|| parse().eval(&vars).unwrap()),
    ];
    Outcome { answer: Some(parsed.eval(&vars).unwrap().to_json().unwrap()), nanoseconds }
}

fn whole_files(folder: &Path, mut go: Option<&mut Go>, table: &mut Table) {
    let mut files = Vec::new();
    gather(folder, &mut files);
    let found = files.len();
    files.retain(|text| rust::can_parse(text));
    let engine = Engine::default();
    let items = |text: &String| {
        let file = engine.parse_file(Source::new("main.tf", text)).unwrap();
        file.root().blocks().len() + file.root().attributes().len()
    };
    let megabytes = files.iter().map(String::len).sum::<usize>() as f64 / 1e6;
    let name = format!("whole files ({} of {found}, {megabytes:.1} MB)", files.len());
    table.add(&name, &["parse"], || {
        let go = go.as_mut().map_or_else(Outcome::default, |go| go.files(&files));
        let [edit, rs] = rust::files(&files);
        [count_items(&files, items), edit, rs, go]
    });
}

/// Times the parsing of every file. The answer is the number of top-level blocks and attributes.
fn count_items(files: &[String], items: impl Fn(&String) -> usize) -> Outcome {
    let total = || files.iter().map(&items).sum::<usize>();
    Outcome { answer: Some(total().into()), nanoseconds: vec![time(total)] }
}

fn gather(folder: &Path, files: &mut Vec<String>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            gather(&entry.path(), files);
        } else if entry.path().extension().is_some_and(|extension| extension == "tf") {
            files.push(fs::read_to_string(entry.path()).unwrap());
        }
    }
}

impl Table {
    /// `measure` gives our outcome, then each peer's.
    fn add(&mut self, name: &str, phases: &[&str], measure: impl FnMut() -> [Outcome; 4]) {
        let [ours, peers @ ..] = in_turns(measure).map(Outcome::typical);
        for (peer, outcome) in PEERS.iter().zip(&peers) {
            if let (Some(theirs), Some(ours)) = (&outcome.answer, &ours.answer) {
                assert!(agree(ours, theirs), "{name}: {peer} gives {theirs}, and hcl-eval {ours}");
            }
        }
        for (index, (phase, &ours)) in phases.iter().zip(&ours.nanoseconds).enumerate() {
            let theirs = peers.each_ref().map(|peer| peer.nanoseconds.get(index).copied());
            let fastest = theirs.into_iter().flatten().reduce(f64::min);
            self.fastest.extend(fastest.map(|fastest| fastest / ours));
            self.go.extend(theirs[2].map(|go| go / ours));
            let [edit, rs, go] = theirs.map(|time| time.map_or("-".into(), duration));
            let lead = fastest.map_or("-".into(), |fastest| ratio(fastest, ours));
            row(&[&format!("{name}: {phase}"), &duration(ours), &edit, &rs, &go, &lead]);
        }
    }

    fn summarise(&self) {
        for (peer, leads) in [("the fastest peer", &self.fastest), ("Go hcl", &self.go)] {
            let Some(least) = leads.iter().copied().reduce(f64::min) else { continue };
            let mean = (leads.iter().map(|lead| lead.ln()).sum::<f64>() / leads.len() as f64).exp();
            println!(
                "\nLead over {peer} in {} rows: geometric mean {mean:.1}x, least {least:.1}x.",
                leads.len()
            );
        }
    }
}

/// Equal, but that numbers need only agree as far as hcl-rs's 64-bit floats can.
fn agree(ours: &Json, theirs: &Json) -> bool {
    match (ours.as_f64(), theirs.as_f64()) {
        (Some(ours), Some(theirs)) => (ours - theirs).abs() <= ours.abs() * 1e-12,
        _ => ours == theirs,
    }
}
