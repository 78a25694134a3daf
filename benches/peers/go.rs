//! HashiCorp's Go libraries, through the driver in `go/`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value as Json, json};

use crate::Outcome;
use crate::common::timing::{BATCH, BUDGET};
use crate::common::workloads::Workload;

pub struct Go {
    driver: Child,
    replies: BufReader<ChildStdout>,
}

impl Go {
    /// Builds and starts the driver, or says why it cannot.
    pub fn start(gopath: &Path) -> Result<Self, String> {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("go-peer");
        let mut build = Command::new("go");
        build.args(["build", "-o"]).arg(&program).env("GO111MODULE", "off").env("GOPATH", gopath);
        let built =
            build.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/go")).output();
        let built = built.map_err(|error| format!("cannot run `go`: {error}"))?;
        if !built.status.success() {
            return Err(String::from_utf8_lossy(&built.stderr).into());
        }
        let mut driver =
            Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Ok(Self { replies: BufReader::new(driver.stdout.take().unwrap()), driver })
    }

    pub fn expression(&mut self, workload: &Workload) -> Outcome {
        let language = if workload.dialect.is_legacy() { "hil" } else { "hcl" };
        self.ask(language, &[workload.source.into()], &(workload.var)())
    }

    pub fn files(&mut self, files: &[String]) -> Outcome {
        self.ask("files", files, &Json::Null)
    }

    fn ask(&mut self, language: &str, sources: &[String], var: &Json) -> Outcome {
        let (batch, budget) = (BATCH.as_nanos(), BUDGET.as_nanos());
        let request = json!({ "language": language, "sources": sources, "var": var, "batchNs": batch, "budgetNs": budget });
        self.driver.stdin.as_ref().unwrap().write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).expect("the Go driver failed")
    }
}

impl Drop for Go {
    /// Waiting closes the driver's input, which ends it.
    fn drop(&mut self) {
        let _ = self.driver.wait();
    }
}
