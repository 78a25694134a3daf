//! `hcl-eval eval`: one expression, or a stream of them.

use std::borrow::Cow;
use std::io::{self, BufRead};

use clap::Args;
use hcl_eval::{ErrorKind, Result, Trace, Value};
use serde::Deserialize;

use crate::answer::answer;
use crate::options::Options;
use crate::session::{Names, Session};
use crate::terminal::{Failure, Outcome, print};

/// Evaluate an expression
#[derive(Args)]
#[command(after_help = r#"Examples:
  hcl-eval eval 'cidrsubnet("10.0.0.0/16", 8, 2)'
  hcl-eval eval -C infra -var env=prod --explain local.instance_type
  hcl-eval eval --dialect 0.11 'true == "1"'
  echo '{"expr": "1 + 2"}' | hcl-eval eval --batch"#)]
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
    /// Show how the value came about
    #[arg(long, conflicts_with = "batch")]
    explain: bool,
    #[command(flatten)]
    names: Names,
}

/// An expression may start with a minus sign, but `--jsno` is a slip.
pub fn not_a_flag(text: &str) -> Result<String, &'static str> {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    match text.strip_prefix("--") {
        Some(name) if is_name(name) => Err("there is no such option"),
        _ => Ok(text.into()),
    }
}

impl Eval {
    pub fn run(self, options: &Options) -> Outcome {
        let session = Session::open(options.engine()?, &self.names);
        let Some(text) = &self.expr else { return batch(&session?, options) };
        let (result, trace) = match session {
            Ok(session) => {
                let (result, trace) = session.consult(text, self.explain);
                session.warn(result.as_ref().err(), options);
                (result, trace)
            }
            Err(error) => (Err(error), None),
        };
        if self.json {
            print(answer(&result, trace.as_ref(), options))?;
            return result.map(drop).map_err(|_| Failure::Reported);
        }
        print_answer(result, trace, options)
    }
}

/// Prints the trace if there is one, then the value as `terraform console` does.
pub fn print_answer(result: Result<Value>, trace: Option<Trace>, options: &Options) -> Outcome {
    if let Some(trace) = trace {
        print(format!("{trace}\n"))?;
    }
    print(options.shown(&result?).to_string())
}

#[derive(Deserialize)]
struct Request<'a> {
    #[serde(borrow)]
    expr: Cow<'a, str>,
}

fn batch(session: &Session, options: &Options) -> Outcome {
    session.warn(None, options);
    let mut outcome = Ok(());
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        let result = read_request(line).and_then(|request| session.evaluate(&request.expr));
        print(answer(&result, None, options))?;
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
