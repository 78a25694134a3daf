//! `hcl-eval completions`: a script for a shell.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::terminal::{Outcome, print};

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(hcl-eval completions bash)")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // The generator panics when it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "hcl-eval", &mut script);
        print(String::from_utf8_lossy(&script).into_owned())
    }
}
