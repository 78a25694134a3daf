//! The page on truthiness must say what the table says.

use libtest_mimic::Failed;

use crate::harness::table::{Table, UNRECORDED};

pub fn page_matches_table() -> Result<(), Failed> {
    let table = Table::read(&crate::harness::path("expressions/truthiness.txt"));
    let cell = |text: &String| match text.as_str() {
        UNRECORDED => "not recorded".into(),
        error if error.starts_with("error") => error.into(),
        code => format!("`{code}`"),
    };
    let recorded = Vec::from_iter(table.rows.iter().map(|row| {
        let cells = Vec::from_iter([&row.expression].into_iter().chain(&row.answers).map(cell));
        format!("| {} |", cells.join(" | "))
    }));
    let page = include_str!("../../docs/truthiness.md").lines();
    let shown = Vec::from_iter(page.filter(|line| line.starts_with("| `")).map(String::from));
    let absent = recorded.iter().find(|row| !shown.contains(row));
    match absent.or(shown.iter().find(|row| !recorded.contains(row))) {
        Some(row) => Err(format!("only one of the page and the table has this row:\n{row}").into()),
        None => Ok(()),
    }
}
