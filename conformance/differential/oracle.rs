//! Asks a real binary about many expressions at once. It needs no provider and no network.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use hcl_eval::Dialect;
use regex::Regex;
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::harness::modules::{self, Case};
use crate::harness::subject::Setting;
use crate::harness::{self, answer};

/// Larger batches are slower, because Terraform's graph work grows faster than linearly.
const BATCH: usize = 250;
/// An element that no expression gives, which parts the answers in one printed tuple.
const SEPARATOR: &str = "{ next-case = true }";

pub struct Oracle {
    binary: PathBuf,
    dialect: Dialect,
    setting: Setting,
}

struct Output {
    succeeded: bool,
    out: String,
    err: String,
}

/// A module with one local value, in a file of its own, for each case that has no answer yet.
struct Batch<'a> {
    oracle: &'a Oracle,
    folder: TempDir,
    answers: Vec<Option<String>>,
}

impl Oracle {
    pub fn find(oracles: &Path, dialect: Dialect, setting: Setting) -> Option<Self> {
        let name = if dialect == Dialect::OpenTofu { "tofu" } else { "terraform" };
        let binary = oracles.join(dialect.name()).join("bin").join(name).canonicalize().ok()?;
        Some(Self { binary, dialect, setting })
    }

    /// `None` where the program crashes, or cannot report the value faithfully.
    pub fn answers(&self, expressions: &[String]) -> Vec<Option<String>> {
        match self.setting {
            _ if self.dialect.is_legacy() => expressions.iter().map(|e| self.legacy(e)).collect(),
            Setting::Console => expressions.iter().map(|e| self.console(e)).collect(),
            _ => expressions.chunks(BATCH).flat_map(|batch| self.bisecting(batch)).collect(),
        }
    }

    /// The outputs after an apply.
    pub fn module(&self, case: &Case) -> Option<String> {
        let folder = case.folder();
        let mut apply = vec!["apply", "-auto-approve", "-input=false"];
        apply.extend(case.arguments.iter().map(String::as_str));
        let mut printed = String::new();
        for arguments in [&["get"][..], &apply, &["output", "-json"]] {
            match Self::finish(self.command(&folder, arguments).envs(case.environment.clone()), "")?
            {
                Output { succeeded: true, out, .. } => printed = out,
                _ => return Some("error".into()),
            }
        }
        let outputs: BTreeMap<String, Json> = serde_json::from_str(&printed).ok()?;
        Some(modules::outputs(outputs.iter().map(|(name, output)| {
            let sensitive = output["sensitive"] == true;
            (
                name.as_str(),
                answer::value(self.dialect, &output["value"], &output["type"], sensitive),
            )
        })))
    }

    fn bisecting(&self, expressions: &[String]) -> Vec<Option<String>> {
        Batch::answer(self, expressions).unwrap_or_else(|| match expressions.len() / 2 {
            0 => vec![None],
            half => {
                [&expressions[..half], &expressions[half..]].map(|e| self.bisecting(e)).concat()
            }
        })
    }

    fn console(&self, expression: &str) -> Option<String> {
        let output = self.run(&self.folder(), &["console"], expression)?;
        match output.err.lines().find_map(|line| line.strip_prefix("Error: ")) {
            Some(summary) => Some(self.error(summary, "evaluation")),
            None => Some(output.out.strip_suffix('\n')?.into()),
        }
    }

    /// The legacy console prints strings bare, so collections are asked for again as JSON.
    fn legacy(&self, expression: &str) -> Option<String> {
        let ask = |line: &str| self.run(&self.folder(), &["console"], line);
        let output = ask(expression).filter(|_| !expression.contains('\n'))?;
        if !output.succeeded {
            return Some(self.error("", "evaluation"));
        }
        let value = if output.out.starts_with(['[', '{']) {
            serde_json::from_str(&ask(&format!("jsonencode({expression})"))?.out).ok()?
        } else {
            output.out.strip_suffix('\n')?.into()
        };
        Some(answer::value(self.dialect, &value, &Json::Null, false))
    }

    fn error(&self, summary: &str, otherwise: &str) -> String {
        static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
            let titles =
                r#"^(Reference to |Invalid (reference|("\w+"|each|count) (reference|attribute)))"#;
            Regex::new(titles).expect("a valid pattern")
        });
        answer::error(
            self.dialect,
            if REFERENCE.is_match(summary) { "reference" } else { otherwise },
        )
    }

    fn folder(&self) -> TempDir {
        let folder = TempDir::new().expect("a temporary folder");
        if self.setting != Setting::Applied {
            fs::copy(harness::path("console/main.tf"), folder.path().join("main.tf"))
                .expect("the console's module can be copied");
        }
        folder
    }

    fn run(&self, folder: &TempDir, arguments: &[&str], line: &str) -> Option<Output> {
        Self::finish(&mut self.command(folder, arguments), line)
    }

    fn command(&self, folder: &TempDir, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments).arg("-no-color").current_dir(folder).env_clear();
        command.envs([("CHECKPOINT_DISABLE", "1"), ("TZ", "UTC"), ("GOGC", "400")]);
        command.env("HOME", folder.path().join("home"));
        command
    }

    /// `None` if the program crashed.
    fn finish(command: &mut Command, line: &str) -> Option<Output> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the binary starts");
        // Only the console reads its input, so the pipe may be closed already.
        let _ = child.stdin.take().map(|mut input| writeln!(input, "{line}"));
        let output = child.wait_with_output().ok()?;
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8_lossy(&b).into());
        let output = Output { succeeded: output.status.success(), out, err };
        (!output.err.contains("CRASH !!!") && !output.out.contains("CRASH !!!")).then_some(output)
    }
}

impl<'a> Batch<'a> {
    /// `None` if one of the cases spoils the run without being named.
    fn answer(oracle: &'a Oracle, expressions: &[String]) -> Option<Vec<Option<String>>> {
        let answers = vec![None; expressions.len()];
        let mut batch = Self { oracle, folder: oracle.folder(), answers };
        for (case, expression) in expressions.iter().enumerate() {
            batch.write(case, &format!("locals {{\n  c{case} = {expression}\n}}\n"));
        }
        while !batch.run(&["providers"], "", "syntax")?.succeeded {}
        if oracle.setting == Setting::Typed { batch.print() } else { batch.apply() }?;
        Some(batch.answers)
    }

    fn file(&self, case: usize) -> PathBuf {
        self.folder.path().join(format!("c{case}.tf"))
    }

    fn write(&self, case: usize, text: &str) {
        fs::write(self.file(case), text).expect("the temporary folder is writable");
    }

    fn open_cases(&self) -> Vec<usize> {
        (0..self.answers.len()).filter(|&case| self.answers[case].is_none()).collect()
    }

    /// Runs a command, and answers and removes each case that its errors name.
    fn run(&mut self, arguments: &[&str], line: &str, class: &str) -> Option<Output> {
        static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^Error: (.*)\n\n  on c(\d+)\.tf line").expect("a valid pattern")
        });
        let output = self.oracle.run(&self.folder, arguments, line)?;
        let mut failures = BTreeMap::new();
        for failure in FAILURE.captures_iter(&output.err) {
            failures.entry(failure[2].parse::<usize>().ok()?).or_insert(failure[1].to_owned());
        }
        if !output.succeeded && failures.is_empty() {
            return None;
        }
        for (case, summary) in failures {
            self.answers[case] = Some(self.oracle.error(&summary, class));
            fs::remove_file(self.file(case)).ok()?;
        }
        Some(output)
    }

    /// Prints all cases as one tuple, and then that tuple's type.
    fn print(&mut self) -> Option<()> {
        let cases = self.open_cases();
        let values = self.printed(&cases, "", "  {\n    \"next-case\" = true\n  },\n")?;
        let typed = self.open_cases();
        let types =
            self.printed(&typed, "type", "    object({\n        next-case: bool,\n    }),\n")?;
        for (case, ty) in typed.into_iter().zip(types) {
            let value = &values[cases.binary_search(&case).ok()?];
            self.answers[case] = Some(format!("[\n{value}]\ntuple([\n{ty}])"));
        }
        Some(())
    }

    fn printed(&mut self, cases: &[usize], function: &str, separator: &str) -> Option<Vec<String>> {
        let items: String = cases.iter().map(|c| format!("local.c{c}, {SEPARATOR}, ")).collect();
        let output =
            self.run(&["console"], &format!("{function}([{SEPARATOR}, {items}])"), "evaluation")?;
        let pieces = output.out.split(separator).skip(1).take(cases.len());
        Some(pieces.map(String::from).collect::<Vec<_>>()).filter(|all| all.len() == cases.len())
    }

    /// Applies the module, with an output for each case, and reads the state.
    fn apply(&mut self) -> Option<()> {
        let state = self.folder.path().join("terraform.tfstate");
        loop {
            let outputs: String =
                self.open_cases().into_iter().map(|case| self.output(case)).collect();
            let anchor = "output \"anchor\" {\n  value = 0\n}\n";
            fs::write(self.folder.path().join("main.tf"), outputs + anchor).ok()?;
            if self.run(&["apply", "-auto-approve", "-input=false"], "", "evaluation")?.succeeded {
                break;
            }
            let _ = fs::remove_file(&state);
        }
        let state: Json = serde_json::from_slice(&fs::read(state).ok()?).ok()?;
        for case in self.open_cases() {
            let output = &state["outputs"][format!("c{case}")];
            let (fields, ty) = (&output["value"], &output["type"][1]["kept"][1][0]);
            // On the way through state, 0.12 turns unknowns into null and 1.x shortens numbers.
            let exact = fields["json"].as_str().and_then(|text| serde_json::from_str(text).ok());
            if exact.is_some_and(|exact: Json| exact == fields["kept"]) {
                let sensitive = fields["sensitive"] == true;
                let answer = answer::value(self.oracle.dialect, &fields["kept"][0], ty, sensitive);
                self.answers[case] = Some(answer);
            }
        }
        Some(())
    }

    /// A value that JSON cannot hold, such as infinity, is left out so that it spoils no other.
    fn output(&self, case: usize) -> String {
        let json = format!("jsonencode([local.c{case}])");
        format!(
            "output \"c{case}\" {{\n  sensitive = true\n  value = {{
                kept = [for v in [local.c{case}] : v if try({json} != \"\", false)]
                json = try({json}, \"\")
                sensitive = try(issensitive({json}), false)\n  }}\n}}\n"
        )
    }
}
