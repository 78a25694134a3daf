//! Times a job, and writes times.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// A job is repeated until one batch of runs takes this long.
pub const BATCH: Duration = Duration::from_millis(10);
/// Batches are run for this long.
pub const BUDGET: Duration = Duration::from_millis(50);
/// Jobs that are compared take turns this often, since a shared machine's speed drifts.
const ROUNDS: usize = 7;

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

/// The best of each result that `measure` gives, over all rounds.
pub fn in_turns<T, const N: usize>(
    mut measure: impl FnMut() -> [T; N],
    faster: fn(T, T) -> T,
) -> [T; N] {
    (1..ROUNDS).fold(measure(), |best, _| {
        let mut next = measure().into_iter();
        best.map(|best| faster(best, next.next().unwrap()))
    })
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
