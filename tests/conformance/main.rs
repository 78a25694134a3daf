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

use hcl_eval::Dialect;
use libtest_mimic::{Arguments, Failed, Trial};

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

/// The cases of one table in one dialect.
struct Column {
    table: String,
    dialect: Dialect,
    run: Box<dyn Fn() -> Vec<Outcome> + Send>,
}

fn main() -> ExitCode {
    let divergences = Arc::new(Divergences::read());
    let mut trials = Vec::new();
    let mut names = Vec::new();
    for Column { table, dialect, run } in columns() {
        let divergences = divergences.clone();
        names.push((table.clone(), dialect));
        trials.push(Trial::test(format!("{table} {dialect}"), move || {
            divergences.judge(&table, dialect, &run())
        }));
    }
    trials.push(Trial::test("truthiness page", truthiness::page_matches_table));
    trials.push(Trial::test("divergences", move || divergences.belong_to(&names)));
    trials.push(Trial::test("totals", print_totals).with_ignored_flag(true));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn columns() -> Vec<Column> {
    let mut columns = Vec::new();
    for name in ["expressions", "console"].into_iter().flat_map(tables_in) {
        let table = Arc::new(Table::read(&harness::path(&format!("{name}.txt"))));
        for (index, &dialect) in table.dialects.iter().enumerate() {
            let table = table.clone();
            let run = Box::new(move || run_column(&table, index));
            columns.push(Column { table: name.clone(), dialect, run });
        }
    }
    for name in tables_in("modules") {
        let cases = Arc::new(harness::modules::read(&harness::path(&format!("{name}.txt"))));
        let answers = cases.iter().flat_map(|case| &case.answers);
        for dialect in BTreeSet::from_iter(answers.map(|(dialect, _)| *dialect)) {
            let cases = cases.clone();
            let run = move || cases.iter().filter_map(|case| modules::run(case, dialect)).collect();
            columns.push(Column { table: name.clone(), dialect, run: Box::new(run) });
        }
    }
    columns
}

/// Prints the rows of the first table in `docs/conformance.md`.
fn print_totals() -> Result<(), Failed> {
    let columns = columns();
    for dialect in Dialect::ALL {
        let share = |modules: bool| {
            let own = columns.iter().filter(|column| column.dialect == dialect);
            let own = own.filter(|column| column.table.starts_with("modules") == modules);
            let outcomes = Vec::from_iter(own.flat_map(|column| (column.run)()));
            let agreeing = outcomes.iter().filter(|one| one.ours == one.recorded).count();
            format!("{agreeing} of {}", outcomes.len())
        };
        println!("| {dialect} | {} | {} |", share(false), share(true));
    }
    Ok(())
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
