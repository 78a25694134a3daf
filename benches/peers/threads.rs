//! Two threads that share one compiled expression and one scope.

use std::hint::black_box;
use std::thread;
use std::time::Instant;

use hcl_eval::{Expression, Vars};

use crate::common::timing::{BUDGET, duration, header, in_turns, median, row};
use crate::common::workloads::{WORKLOADS, Workload};

const NAMES: [&str; 3] = ["conditional", "validation with `regex`", "`for`, 1,000 objects"];

pub fn compare() {
    header(&["Workload", "One thread", "Two, sharing", "Two, with a copy each"]);
    for workload in WORKLOADS.iter().filter(|workload| NAMES.contains(&workload.name)) {
        let (job, copy) = (prepare(workload), prepare(workload));
        // The copies show how much a second core gives when nothing can be contended.
        let teams = [&[&job][..], &[&job, &job], &[&job, &copy]];
        let [one, sharing, apart] = in_turns(|| teams.map(throughput));
        let gain =
            |two: Vec<f64>| format!("{:.2}x", median(two.iter().zip(&one).map(|(a, b)| a / b)));
        row(&[workload.name, &duration(1.0 / median(one.clone())), &gain(sharing), &gain(apart)]);
    }
}

fn prepare(workload: &Workload) -> (Expression, Vars) {
    let (engine, vars) = workload.prepare();
    (engine.compile(workload.source).unwrap(), vars)
}

/// Evaluations a nanosecond, with a thread for each job.
fn throughput(jobs: &[&(Expression, Vars)]) -> f64 {
    let work = |(expression, vars): &(Expression, Vars)| {
        let (start, mut runs) = (Instant::now(), 0.0);
        while start.elapsed() < BUDGET * 5 {
            (0..32).for_each(|_| drop(black_box(expression.eval(vars).unwrap())));
            runs += 32.0;
        }
        runs / start.elapsed().as_nanos() as f64
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter(jobs.iter().map(|job| scope.spawn(move || work(job))));
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    })
}
