//! `hcl-eval console`: expressions one after another, typed or piped.

mod editor;

use std::io::{self, BufRead, IsTerminal};
use std::ops::ControlFlow;

use clap::Args;
use hcl_eval::{Dialect, Engine, Error, Result};

use crate::eval::print_answer;
use crate::options::Options;
use crate::session::{Names, Session};
use crate::terminal::{Failure, Outcome, print, report};

const HELP: &str = "\
Type an expression to see its value. An open bracket or heredoc continues on the next line.
Tab completes names, and the arrow keys recall earlier input, which is never saved.

  type(EXPR)        show the type of a value
  :explain EXPR     show how a value comes about
  :explain          do so for every input, or stop
  :dialect [NAME]   show or change the dialect: 0.7, 0.11, 0.12, 1.x or opentofu
  :reload           read the files again
  help              show this
  exit              leave; so does Ctrl-D";

/// Evaluate expressions interactively, or each line of standard input
#[derive(Args)]
#[command(after_help = "Examples:
  hcl-eval console -C infra -var-file=prod.tfvars
  echo 'local.name' | hcl-eval console")]
pub struct Console {
    /// Show how each value came about
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    names: Names,
}

/// A running console.
struct State<'a> {
    session: Session,
    names: &'a Names,
    options: &'a Options,
    explains: bool,
    has_failed: bool,
}

impl Console {
    pub fn run(self, options: &Options) -> Outcome {
        let session = Session::open(options.engine()?, &self.names)?;
        session.warn(None, options);
        let state = State {
            session,
            names: &self.names,
            options,
            explains: self.explain,
            has_failed: false,
        };
        if io::stdin().is_terminal() { editor::run(state) } else { read_piped(state) }
    }
}

fn read_piped(mut state: State<'_>) -> Outcome {
    let mut lines = io::stdin().lock().lines();
    while let Some(line) = lines.next() {
        let mut input = match line {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                state.fail(&Error::new("a line of the input is not UTF-8 text"));
                continue;
            }
            line => line?,
        };
        while state.is_incomplete(&input)
            && let Some(next) = lines.next()
        {
            input.extend(["\n", &next?]);
        }
        if state.respond(&input)?.is_break() {
            break;
        }
    }
    if state.has_failed { Err(Failure::Reported) } else { Ok(()) }
}

/// The command that an input starts with, if any, and the rest of it.
fn split_command(input: &str) -> (&str, &str) {
    let input = input.trim_start_matches('\u{feff}').trim();
    match input.split_once(char::is_whitespace) {
        Some((command, rest)) if command.starts_with(':') => (command, rest.trim_start()),
        None if input.starts_with(':') || matches!(input, "help" | "exit") => (input, ""),
        _ => ("", input),
    }
}

impl State<'_> {
    fn is_incomplete(&self, input: &str) -> bool {
        let text = format!("{}\n", split_command(input).1);
        self.session.engine.compile(&text).is_err_and(|error| error.is_incomplete())
    }

    /// Answers one input. An error in it is printed, and the console goes on.
    fn respond(&mut self, input: &str) -> Result<ControlFlow<()>, Failure> {
        let outcome = match split_command(input) {
            ("exit" | ":exit" | ":quit" | ":q", _) => return Ok(ControlFlow::Break(())),
            ("help" | ":help", _) => print(HELP.into()),
            ("", text) if text.is_empty() || is_comment(text) => Ok(()),
            ("", text) => self.evaluate(text, self.explains),
            (":explain", "") => {
                self.explains = !self.explains;
                print(format!("explaining is {}", if self.explains { "on" } else { "off" }))
            }
            (":explain", text) => self.evaluate(text, true),
            (":dialect", "") => print(self.session.engine.dialect().to_string()),
            (":dialect", name) => self.change_dialect(name),
            (":reload", _) => self.reopen(self.session.engine.clone()),
            (command, _) => Err(Error::new(format!("there is no command `{command}`"))
                .with_hint("`help` lists them")
                .into()),
        };
        match outcome {
            Err(Failure::Error(error)) => self.fail(&error),
            other => other?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn fail(&mut self, error: &Error) {
        report(error, self.options);
        self.has_failed = true;
    }

    fn evaluate(&self, text: &str, explain: bool) -> Outcome {
        let (result, trace) = self.session.consult(text, explain);
        print_answer(result, trace, self.options)
    }

    fn change_dialect(&mut self, name: &str) -> Outcome {
        let dialect = name.parse::<Dialect>().map_err(|error| Error::new(error.to_string()))?;
        self.reopen(self.session.engine.with_dialect(dialect))
    }

    /// If the files cannot be loaded, the console keeps what it had.
    fn reopen(&mut self, engine: Engine) -> Outcome {
        self.session = Session::open(engine, self.names)?;
        self.session.warn(None, self.options);
        Ok(())
    }
}

fn is_comment(text: &str) -> bool {
    (text.starts_with('#') || text.starts_with("//")) && !text.contains('\n')
}
