//! What reaches the terminal, and how a command ends.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use hcl_eval::{Error, ErrorKind, Report, escape_controls};

use crate::options::Options;

pub type Outcome = Result<(), Failure>;

/// Why a command does not end with status 0.
pub enum Failure {
    /// An error that is still to be printed.
    Error(Error),
    /// The command has already printed what is wrong.
    Reported,
    /// Standard input or output failed.
    Stream(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Stream(error)
    }
}

pub fn finish(outcome: Outcome, options: &Options) -> ExitCode {
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Stream(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Stream(error)) => {
            report(&Error::new(format!("standard input or output failed: {error}")), options);
        }
        Err(Failure::Error(error)) => report(&error, options),
        Err(Failure::Reported) => {}
    }
    ExitCode::FAILURE
}

/// Prints an error on standard error.
pub fn report(error: &Error, options: &Options) {
    let mut error = error.clone();
    if let ErrorKind::Limit { limit, .. } = *error.kind() {
        error =
            error.with_hint(format!("if the input is trusted, raise it with `--limit {limit}=N`"));
    }
    eprint(error.report(), options);
}

/// Prints a warning on standard error.
pub fn warn(warning: &Error, options: &Options) {
    eprint(warning.report().warning(), options);
}

fn eprint(report: Report<'_>, options: &Options) {
    let refused = options.no_color
        || std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let text = format!("{}\n\n", report.colored(!refused && io::stderr().is_terminal()));
    // If standard error is closed, there is nowhere left to say so.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Prints text or JSON as a line, with any terminal control codes escaped.
pub fn print(mut text: String) -> Outcome {
    text.push('\n');
    Ok(io::stdout().write_all(escape_controls(&text).as_bytes())?)
}

/// Such as "1 error" or "2 errors".
pub fn counted<T>(items: &[T], noun: &str) -> String {
    format!("{} {noun}{}", items.len(), if items.len() == 1 { "" } else { "s" })
}

/// A file or pipe gets the exact bytes; a terminal gets no control codes.
pub fn print_raw(text: &str) -> Outcome {
    let mut stdout = io::stdout();
    let text = if stdout.is_terminal() { escape_controls(text) } else { text.into() };
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}
