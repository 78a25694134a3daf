//! Rewrites the answers of a table, and keeps its comments and layout.

use std::path::Path;

use crate::Oracle;
use crate::harness::modules;
use crate::harness::subject::Setting;
use crate::harness::table::{Table, UNRECORDED, escape};

pub fn rewrite(oracles: &Path, path: &Path, only_new: bool) {
    let text = std::fs::read_to_string(path).expect("the table is readable");
    let mut lines: Vec<String> = text.split_terminator('\n').map(String::from).collect();
    if text.starts_with("=== ") {
        rewrite_modules(oracles, path, only_new, &mut lines);
    } else {
        rewrite_expressions(oracles, path, only_new, &mut lines);
    }
    std::fs::write(path, lines.join("\n").trim_end_matches('\n').to_owned() + "\n")
        .expect("the table is writable");
}

fn rewrite_modules(oracles: &Path, path: &Path, only_new: bool, lines: &mut Vec<String>) {
    let mut end = lines.len();
    for case in modules::read(path).iter().rev() {
        let mut groups: Vec<(String, String)> = Vec::new();
        for (dialect, old) in &case.answers {
            let oracle = Oracle::find(oracles, *dialect, Setting::Applied)
                .filter(|_| !only_new || old.is_empty());
            let answer =
                oracle.and_then(|oracle| oracle.module(case)).unwrap_or_else(|| old.clone());
            match groups.iter_mut().find(|(_, shared)| *shared == answer) {
                Some((heading, _)) => *heading += &format!(" {dialect}"),
                None => groups.push((format!(">>> {dialect}"), answer)),
            }
        }
        let start = (case.line..end).find(|&line| lines[line].starts_with(">>> ")).unwrap_or(end);
        let answers = groups.into_iter().flat_map(<[String; 2]>::from);
        lines.splice(start..end, answers.chain([String::new()]));
        end = case.line - 1;
    }
}

fn rewrite_expressions(oracles: &Path, path: &Path, only_new: bool, lines: &mut [String]) {
    let Table { setting, dialects, mut rows } = Table::read(path);
    rows.retain(|row| !only_new || row.answers.is_empty());
    let expressions: Vec<String> = rows.iter().map(|row| row.expression.clone()).collect();
    let mut columns = Vec::new();
    for (column, &dialect) in dialects.iter().enumerate() {
        columns.push(match Oracle::find(oracles, dialect, setting) {
            Some(oracle) => oracle.answers(&expressions),
            None => {
                eprintln!("no binary for {dialect}: its column stays as it is");
                rows.iter().map(|row| row.answers.get(column).cloned()).collect()
            }
        });
    }

    let header = lines.iter().find(|line| line.starts_with("expression")).expect("a header");
    let widths: Vec<usize> = header.split(" | ").map(str::len).collect();
    // A table whose header pads its columns of answers spells out every cell.
    let spelt_out = header.split(" | ").skip(1).any(|name| name.ends_with(' '));
    for (index, row) in rows.iter().enumerate() {
        let answer = |column: usize| columns[column][index].as_deref().unwrap_or(UNRECORDED);
        let mut line = format!("{:1$}", escape(&row.expression), widths[0]);
        let mut end = 0;
        for column in 0..dialects.len() {
            if spelt_out {
                line += &format!(" | {:1$}", escape(answer(column)), widths[column + 1]);
            } else if column == 0 || answer(column) != answer(column - 1) {
                line += &format!(" | {}", escape(answer(column)));
            } else {
                line += " | ";
                continue;
            }
            end = line.trim_end_matches(' ').len();
        }
        lines[row.line - 1] = line[..end].into();
    }
}
