//! Each workload under Criterion, to see what a change does: `cargo bench --bench criterion`.

#[path = "../common/mod.rs"]
mod common;

use std::time::Duration;

use criterion::{Criterion, Throughput};
use hcl_eval::{Engine, Source};

use common::workloads::{self, WORKLOADS};

fn main() {
    let quick = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = quick.sample_size(20).configure_from_args();
    expressions(&mut criterion);
    module(&mut criterion);
    criterion.final_summary();
}

fn expressions(criterion: &mut Criterion) {
    for workload in WORKLOADS {
        let (engine, vars) = workload.prepare();
        let parse = || engine.compile(workload.source).unwrap();
        let parsed = parse();
        let mut group = criterion.benchmark_group(workload.name.replace('`', ""));
        group.bench_function("parse", |bencher| bencher.iter(parse));
        group.bench_function("evaluate", |bencher| bencher.iter(|| parsed.eval(&vars).unwrap()));
        group.bench_function("both", |bencher| bencher.iter(|| parse().eval(&vars).unwrap()));
    }
}

fn module(criterion: &mut Criterion) {
    let (engine, text) = (Engine::default(), workloads::module(100));
    let mut group = criterion.benchmark_group("module");
    group.throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("parse", |bencher| {
        bencher.iter(|| engine.parse_file(Source::new("main.tf", &text)).unwrap())
    });
}
