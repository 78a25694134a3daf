//! The cases in which we knowingly differ, and the verdict on a table.

use std::fmt::Write;

use hcl_eval::Dialect;
use libtest_mimic::Failed;

use crate::Outcome;
use crate::harness::table::{escape, rows};

pub struct Divergences(Vec<(String, Dialect, String)>);

impl Divergences {
    pub fn read() -> Self {
        let text =
            std::fs::read_to_string(crate::harness::path("divergences.txt")).expect("a list");
        for group in text.split("\n\n") {
            assert!(group.starts_with("# "), "this divergence gives no reason:\n{group}");
        }
        let mut listed = Vec::new();
        for (_, cells) in rows(&text) {
            let [table, dialects, case] = &cells[..] else { panic!("three cells: {cells:?}") };
            let dialects = dialects.split(' ').map(|name| name.parse().expect("a dialect"));
            listed.extend(dialects.map(|dialect| (table.clone(), dialect, case.clone())));
        }
        Self(listed)
    }

    /// Fails on a disagreement that is not listed, and on a listed case that does not disagree.
    pub fn judge(&self, table: &str, dialect: Dialect, outcomes: &[Outcome]) -> Result<(), Failed> {
        let listed = self.0.iter().filter(|(name, of, _)| name == table && *of == dialect);
        let listed = Vec::from_iter(listed.map(|(_, _, case)| case));
        let differing = Vec::from_iter(outcomes.iter().filter(|one| one.ours != one.recorded));
        let mut report = String::new();
        for Outcome { line, case, recorded, ours, message } in &differing {
            if !listed.contains(&case) {
                let [case, recorded, ours] = [case, recorded, ours].map(|text| escape(text));
                writeln!(report, "conformance/{table}.txt:{line} [{dialect}] {case}")?;
                writeln!(report, "    recorded: {recorded}\n    ours:     {ours}  {message}")?;
            }
        }
        for case in listed.iter().filter(|case| !differing.iter().any(|one| one.case == ***case)) {
            writeln!(
                report,
                "{table} [{dialect}] is listed, but does not differ: {}",
                escape(case)
            )?;
        }
        if report.is_empty() { Ok(()) } else { Err(report.into()) }
    }

    pub fn belong_to(&self, columns: &[(String, Dialect)]) -> Result<(), Failed> {
        match self
            .0
            .iter()
            .find(|(table, dialect, _)| !columns.contains(&(table.clone(), *dialect)))
        {
            Some((table, dialect, _)) => Err(format!("no table {table} has {dialect}").into()),
            None => Ok(()),
        }
    }
}
