//! `hcl-eval eval`: one expression, or a stream of them.

use std::borrow::Cow;
use std::io::{self, BufRead};
use std::path::PathBuf;

use clap::Args;
use hcl_eval::{ErrorKind, Result, Value, Vars};
use serde::Deserialize;

use crate::answer::answer;
use crate::options::{Options, read_json};
use crate::terminal::{Failure, Outcome, print};

/// Evaluate an expression
#[derive(Args)]
pub struct Eval {
    /// The expression; in 0.7 and 0.11, what stands between `${` and `}`
    #[arg(required_unless_present = "batch", allow_hyphen_values = true, value_parser = not_a_flag)]
    expr: Option<String>,
    /// Print the answer as a JSON object
    #[arg(long)]
    json: bool,
    /// Answer each {"expr": "..."} line of standard input with a line of JSON
    #[arg(long, conflicts_with = "expr")]
    batch: bool,
    /// A JSON object of names for the expression, such as {"var": {"env": "prod"}}
    #[arg(long, value_name = "FILE.json")]
    context: Option<PathBuf>,
}

/// An expression may start with a minus sign, but `--jsno` is a slip.
fn not_a_flag(text: &str) -> Result<String, &'static str> {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    match text.strip_prefix("--") {
        Some(name) if is_name(name) => Err("there is no such option"),
        _ => Ok(text.into()),
    }
}

impl Eval {
    pub fn run(self, options: &Options) -> Outcome {
        let engine = options.engine()?;
        let vars = match &self.context {
            Some(path) => Vars::from_value(read_json(path)?)?,
            None => Vars::new(),
        };
        let evaluate = |text: &str| engine.compile(text)?.eval(&vars);
        let Some(text) = &self.expr else { return batch(evaluate, options) };
        let result = evaluate(text);
        if self.json {
            print(answer(&result, options))?;
            return result.map(drop).map_err(|_| Failure::Reported);
        }
        print(options.shown(&result?).to_string())
    }
}

#[derive(Deserialize)]
struct Request<'a> {
    #[serde(borrow)]
    expr: Cow<'a, str>,
}

fn batch(evaluate: impl Fn(&str) -> Result<Value>, options: &Options) -> Outcome {
    let mut outcome = Ok(());
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        let result = read_request(line).and_then(|request| evaluate(&request.expr));
        print(answer(&result, options))?;
        if result.is_err() {
            outcome = Err(Failure::Reported);
        }
    }
    outcome
}

fn read_request(line: &[u8]) -> Result<Request<'_>> {
    serde_json::from_slice(line).map_err(|error| {
        let message = format!(r#"a request must be one line such as {{"expr": "1 + 2"}}: {error}"#);
        ErrorKind::Syntax(message.into()).into()
    })
}
