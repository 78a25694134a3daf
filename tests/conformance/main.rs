//! Runs every table under `conformance/`, as one test for each table and dialect.

mod divergences;
#[path = "../../conformance/harness/mod.rs"]
mod harness;
mod modules;
mod truthiness;

use std::collections::BTreeSet;
use std::fs;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};

use divergences::Divergences;
use harness::subject::Subject;
use harness::table::{Table, UNRECORDED};

/// What one case gave in one dialect.
struct Outcome {
    line: usize,
    case: String,
    recorded: String,
    ours: String,
    /// Our message, where we gave an error.
    message: String,
}

fn main() -> ExitCode {
    let divergences = Arc::new(Divergences::read());
    let mut trials = Vec::new();
    let mut columns = Vec::new();
    let mut add = |name: &str, dialect, run: Box<dyn FnOnce() -> Vec<Outcome> + Send>| {
        let (name, divergences) = (name.to_owned(), divergences.clone());
        columns.push((name.clone(), dialect));
        trials.push(Trial::test(format!("{name} {dialect}"), move || {
            divergences.judge(&name, dialect, &run())
        }));
    };
    for name in ["expressions", "console"].into_iter().flat_map(tables_in) {
        let table = Arc::new(Table::read(&harness::path(&format!("{name}.txt"))));
        for (column, &dialect) in table.dialects.iter().enumerate() {
            let table = table.clone();
            add(&name, dialect, Box::new(move || run_column(&table, column)));
        }
    }
    for name in tables_in("modules") {
        let cases = Arc::new(harness::modules::read(&harness::path(&format!("{name}.txt"))));
        let answers = cases.iter().flat_map(|case| &case.answers);
        for dialect in BTreeSet::from_iter(answers.map(|(dialect, _)| *dialect)) {
            let cases = cases.clone();
            add(
                &name,
                dialect,
                Box::new(move || {
                    cases.iter().filter_map(|case| modules::run(case, dialect)).collect()
                }),
            );
        }
    }
    trials.push(Trial::test("truthiness page", truthiness::page_matches_table));
    trials.push(Trial::test("divergences", move || divergences.belong_to(&columns)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Names such as `expressions/truthiness`.
fn tables_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(harness::path(folder)).expect("the folder is readable").flatten();
    let name = |entry: fs::DirEntry| {
        Some(format!("{folder}/{}", entry.file_name().to_str()?.strip_suffix(".txt")?))
    };
    let mut names: Vec<String> = entries.filter_map(name).collect();
    names.sort();
    names
}

fn run_column(table: &Table, column: usize) -> Vec<Outcome> {
    let subject = Subject::new(table.dialects[column], table.setting);
    let outcomes = table.rows.iter().filter_map(|row| {
        let recorded = row.answers.get(column).map_or("nothing yet", String::as_str);
        (recorded != UNRECORDED).then(|| {
            let (ours, message) = subject.answer(&row.expression);
            Outcome {
                line: row.line,
                case: row.expression.clone(),
                recorded: recorded.into(),
                ours,
                message,
            }
        })
    });
    outcomes.collect()
}
