//! Tables of whole modules, each with its inputs and its outputs in each dialect.

use std::fs;
use std::path::Path;

use hcl_eval::Dialect;
use tempfile::TempDir;

use super::table::unescape;

#[derive(Default)]
pub struct Case {
    /// Counted from 1.
    pub line: usize,
    pub name: String,
    pub environment: Vec<(String, String)>,
    pub arguments: Vec<String>,
    files: Vec<(String, String)>,
    pub answers: Vec<(Dialect, String)>,
}

/// The lines that follow a heading, up to the next.
struct Section<'a> {
    line: usize,
    mark: &'a str,
    title: &'a str,
    body: Vec<&'a str>,
}

pub fn read(path: &Path) -> Vec<Case> {
    let text = fs::read_to_string(path).expect("the table is readable");
    let mut sections: Vec<Section> = Vec::new();
    for (line, text) in (1..).zip(text.split_terminator('\n')) {
        match text.split_once(' ') {
            Some((mark @ ("===" | "---" | ">>>"), title)) => {
                sections.push(Section { line, mark, title, body: Vec::new() });
            }
            _ => sections.last_mut().expect("a table starts with ===").body.push(text),
        }
    }
    sections.chunk_by(|_, next| next.mark != "===").map(Case::of).collect()
}

/// How the outputs of an apply are spelt, given the spelling of each value.
pub fn outputs<'a>(outputs: impl Iterator<Item = (&'a str, String)>) -> String {
    let lines = Vec::from_iter(outputs.map(|(name, value)| format!("{name} = {value}")));
    if lines.is_empty() { "no outputs".into() } else { lines.join("\n") }
}

impl Case {
    fn of(sections: &[Section]) -> Self {
        let mut case = Self::default();
        for Section { line, mark, title, body } in sections {
            match *mark {
                "===" => {
                    (case.line, case.name) = (*line, title.to_string());
                    body.iter().for_each(|input| case.add_input(input));
                }
                "---" => {
                    let cut = title.strip_suffix(" (no final newline)");
                    let end = if cut.is_some() || body.is_empty() { "" } else { "\n" };
                    let text = body.join("\n").replace('␍', "\r") + end;
                    case.files.push((cut.unwrap_or(title).into(), text));
                }
                _ => case.answers.extend(title.split(' ').map(|name| {
                    (name.parse().expect("a dialect"), body.join("\n").trim_end().into())
                })),
            }
        }
        case
    }

    fn add_input(&mut self, line: &str) {
        match line.split_once(' ') {
            Some(("args", list)) => self.arguments = serde_json::from_str(list).expect("a list"),
            Some(("env", entry)) => {
                let (name, value) = entry.split_once('=').expect("NAME=value");
                self.environment.push((name.into(), unescape(value)));
            }
            _ => panic!("expected `env` or `args`: {line}"),
        }
    }

    pub fn folder(&self) -> TempDir {
        let folder = TempDir::new().expect("a temporary folder");
        for (name, text) in &self.files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().expect("a parent")).expect("the folder is writable");
            fs::write(path, text).expect("the folder is writable");
        }
        folder
    }
}
