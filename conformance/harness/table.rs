//! Tables of expressions, with a column of answers for each dialect.

use std::path::Path;

use hcl_eval::Dialect;

use super::subject::Setting;

/// Characters that a cell cannot hold, and what stands for each.
pub const STAND_INS: [(&str, &str); 3] = [("\n", "⏎"), ("\r", "␍"), ("\t", "␉")];
/// The cell of an answer that the real program could not give.
pub const UNRECORDED: &str = "?";

pub struct Table {
    pub setting: Setting,
    pub dialects: Vec<Dialect>,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Counted from 1.
    pub line: usize,
    pub expression: String,
    /// One for each dialect, or none in a row that is yet to be recorded.
    pub answers: Vec<String>,
}

impl Table {
    pub fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(path).expect("the table is readable");
        let mut lines = rows(&text);
        let (_, header) = lines.next().expect("a table starts with a header");
        let dialects: Vec<Dialect> =
            header[1..].iter().map(|name| name.parse().expect("a dialect")).collect();
        let rows = lines.map(|(line, cells)| {
            let mut answers: Vec<String> = Vec::new();
            for column in 1..=dialects.len() {
                let own = cells.get(column).filter(|cell| !cell.is_empty());
                answers.extend(own.or(answers.last()).cloned());
            }
            Row { line, expression: cells[0].clone(), answers }
        });
        let console = path.parent().is_some_and(|folder| folder.ends_with("console"));
        let setting = if console { Setting::Console } else { Setting::Applied };
        Self { setting, rows: rows.collect(), dialects }
    }
}

/// The number and cells of each line that is neither blank nor a comment.
pub fn rows(text: &str) -> impl Iterator<Item = (usize, Vec<String>)> {
    let cells = |line: &str| {
        format!("{line} ").split(" | ").map(|cell| unescape(cell.trim_matches(' '))).collect()
    };
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .map(move |(number, line)| (number, cells(line)))
}

pub fn unescape(cell: &str) -> String {
    STAND_INS.iter().fold(cell.replace('¦', "|"), |text, (real, shown)| text.replace(shown, real))
}

pub fn escape(text: &str) -> String {
    let words: Vec<&str> =
        text.split(' ').map(|word| if word == "|" { "¦" } else { word }).collect();
    STAND_INS.iter().fold(words.join(" "), |text, (real, shown)| text.replace(real, shown))
}
