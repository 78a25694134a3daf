//! Times a job, and writes times.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// A job is repeated until one batch of runs takes this long.
pub const BATCH: Duration = Duration::from_millis(10);
/// Batches are run for this long.
pub const BUDGET: Duration = Duration::from_millis(30);
/// Jobs that are compared take turns this often, since a shared machine's speed drifts.
const ROUNDS: usize = 11;

/// Nanoseconds a run, in the fastest batch. Dropping the result counts.
pub fn time<T>(mut job: impl FnMut() -> T) -> f64 {
    let (mut best, mut runs, began) = (f64::INFINITY, 1u32, Instant::now());
    while best.is_infinite() || began.elapsed() < BUDGET {
        let start = Instant::now();
        (0..runs).for_each(|_| drop(black_box(job())));
        match start.elapsed() {
            elapsed if elapsed < BATCH => runs *= 2,
            elapsed => best = best.min(elapsed.as_nanos() as f64 / f64::from(runs)),
        }
    }
    best
}

/// Each of the results that `measure` gives, from every round.
pub fn in_turns<T, const N: usize>(mut measure: impl FnMut() -> [T; N]) -> [Vec<T>; N] {
    let mut results = [(); N].map(|()| Vec::new());
    for _ in 0..ROUNDS {
        results.iter_mut().zip(measure()).for_each(|(all, result)| all.push(result));
    }
    results
}

/// Unlike the least time, this is not set by one lucky moment that only one job had.
pub fn median(times: impl IntoIterator<Item = f64>) -> f64 {
    let mut times = Vec::from_iter(times);
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| nanoseconds >= *scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", rounded(nanoseconds / scale))
}

pub fn ratio(larger: f64, smaller: f64) -> String {
    format!("{}x", rounded(larger / smaller))
}

fn rounded(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 99.95))
}

/// Prints a row of a Markdown table.
pub fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

pub fn header(cells: &[&str]) {
    println!();
    row(cells);
    println!("|---|{}", "--:|".repeat(cells.len() - 1));
}
