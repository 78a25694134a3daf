//! The `hcl-eval` command: one file for each subcommand, on the library's public API.

mod answer;
mod compare;
mod completions;
mod console;
mod eval;
mod hints;
mod inputs;
mod options;
mod output;
mod render;
mod session;
mod show;
mod terminal;
mod validate;
mod vars;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use options::Options;
use terminal::Outcome;

/// Evaluates HCL exactly as Terraform does, with no Terraform, providers or network.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  hcl-eval eval 'true ? 1 : \"a\"'
  hcl-eval output -C infra -var-file=prod.tfvars
  hcl-eval console

Terraform's spellings, such as -var, -var-file, -json and -chdir, work too.
Exit status: 0 success, 1 the input has errors, 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    Eval(eval::Eval),
    Console(console::Console),
    Output(output::Output),
    Show(show::Show),
    Vars(vars::Vars),
    Validate(validate::Validate),
    Compare(compare::Compare),
    Render(render::Render),
    Completions(completions::Completions),
}

impl Command {
    fn run(self, options: &Options) -> Outcome {
        options.enter_folder()?;
        match self {
            Self::Eval(command) => command.run(options),
            Self::Console(command) => command.run(options),
            Self::Output(command) => command.run(options),
            Self::Show(command) => command.run(options),
            Self::Vars(command) => command.run(options),
            Self::Validate(command) => command.run(options),
            Self::Compare(command) => command.run(options),
            Self::Render(command) => command.run(options),
            Self::Completions(command) => command.run(),
        }
    }
}

fn main() -> ExitCode {
    let Cli { command, options } = Cli::parse_from(with_two_dashes(std::env::args_os()));
    terminal::finish(command.run(&options), &options)
}

/// Turns Terraform's spellings, such as `-var-file=f`, into the `--` forms.
fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    const FLAGS: [&str; 9] = [
        "-var",
        "-var-file",
        "-json",
        "-raw",
        "-chdir",
        "-no-color",
        "-state",
        "-help",
        "-version",
    ];
    let mut flags_ended = false;
    arguments.map(move |argument| {
        flags_ended |= argument == "--";
        let name = argument.as_encoded_bytes().split(|&byte| byte == b'=').next();
        if flags_ended || !FLAGS.iter().any(|flag| name == Some(flag.as_bytes())) {
            return argument;
        }
        OsString::from_iter(["-".into(), argument])
    })
}
