//! The examples in the README and the docs do what they show.
//!
//! Each `console` block runs as one shell script from the project root. A `$ ` line is a command, a
//! trailing backslash continues it, and a line of only `...` stands for any lines of output.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::without_terraform_settings;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each page's path from the root, with its text.
fn pages() -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let docs = entries.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let paths = docs.chain(["README.md".into()]).filter(|path| path.ends_with(".md"));
    paths
        .filter_map(|path| {
            Some((path.clone(), fs::read_to_string(Path::new(ROOT).join(path)).ok()?))
        })
        .collect()
}

/// Runs the commands of a block, and returns what a terminal would then show.
fn transcript(block: &str) -> String {
    let mut script = String::from("exec 2>&1\n");
    let mut lines = block.lines();
    while let Some(line) = lines.next() {
        let Some(mut command) = line.strip_prefix("$ ").map(String::from) else { continue };
        while command.ends_with('\\') {
            command = format!("{command}\n{}", lines.next().unwrap_or_default());
        }
        let quoted = command.replace('\'', r"'\''");
        script += &format!("last=$?; printf '\\n$ %s\\n' '{quoted}'; (exit $last)\n{command}\n");
    }
    let folder = Path::new(env!("CARGO_BIN_EXE_hcl-eval")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap_or_default());
    let mut shell = without_terraform_settings(Command::new("sh"));
    let output = shell.args(["-c", &script]).current_dir(ROOT).env("PATH", path).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn filled_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

fn agrees(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [gap, rest @ ..] if gap.trim() == "..." => {
            (0..=printed.len()).any(|skipped| agrees(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && agrees(rest, &printed[1..]),
    }
}

#[test]
#[cfg(unix)]
fn console_blocks_show_what_their_commands_print() {
    let (mut blocks, mut faults) = (0, String::new());
    for (path, text) in pages() {
        for after_fence in text.split("```console\n").skip(1) {
            let (block, _) = after_fence.split_once("```").unwrap();
            let printed = transcript(block);
            blocks += 1;
            if !agrees(&filled_lines(block), &filled_lines(&printed)) {
                faults +=
                    &format!("--- {path} shows:\n{block}--- but the commands print:{printed}\n");
            }
        }
    }
    assert!(blocks > 0, "no console block was found");
    assert!(faults.is_empty(), "\n{faults}");
}

#[test]
fn pages_with_rust_blocks_are_doctests() {
    let library = fs::read_to_string(Path::new(ROOT).join("src/lib.rs")).unwrap();
    for (path, _) in pages().iter().filter(|(_, text)| text.contains("```rust")) {
        let inclusion = format!("include_str!(\"../{path}\")");
        assert!(library.contains(&inclusion), "src/lib.rs lacks `#[doc = {inclusion}]`");
    }
}
