//! Compares this crate with the real programs. See `conformance/README.md`.

mod compare;
mod generate;
#[path = "../harness/mod.rs"]
mod harness;
mod oracle;
mod record;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use hcl_eval::Dialect;

use compare::Comparison;
use generate::{Grammar, Tree};
use harness::subject::Setting;
use oracle::Oracle;

/// Compares hcl-eval with the real Terraform and OpenTofu.
#[derive(Parser)]
struct Options {
    /// The folder that holds DIALECT/bin/terraform and opentofu/bin/tofu.
    #[arg(long, default_value = "target/oracles")]
    oracles: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Generates expressions, and prints each disagreement in its smallest form.
    Generate {
        #[command(flatten)]
        target: Target,
        #[arg(long)]
        seed: u64,
        #[arg(long, default_value_t = 2000)]
        count: usize,
        /// How many disagreements to shrink and print.
        #[arg(long, default_value_t = 40)]
        show: usize,
    },
    /// Prints the disagreements among the expressions on standard input, one a line.
    Check(Target),
    /// Rewrites the answers in tables with what the real programs say.
    Record {
        tables: Vec<PathBuf>,
        /// Records only the rows that have no answer yet.
        #[arg(long)]
        new: bool,
    },
}

#[derive(Args)]
struct Target {
    #[arg(long, default_value_t)]
    dialect: Dialect,
}

fn main() -> ExitCode {
    let Options { oracles, command } = Options::parse();
    let comparison = |Target { dialect }| {
        // Only these consoles show types, and only their modules can have marked variables.
        let setting = if dialect >= Dialect::V1 { Setting::Typed } else { Setting::Applied };
        Comparison::new(&oracles, dialect, setting)
    };
    let agreed = match command {
        Command::Generate { target, seed, count, show } => {
            let grammar = Grammar::of(target.dialect);
            let mut random = fastrand::Rng::with_seed(seed);
            let mut seen = std::collections::HashSet::new();
            let trees = std::iter::repeat_with(|| grammar.generate(&mut random))
                .filter(|tree| seen.insert(tree.to_string()));
            comparison(target).report(trees.take(count).collect(), show)
        }
        Command::Check(target) => {
            let text = std::io::read_to_string(std::io::stdin()).expect("the input is text");
            let rows = harness::table::rows(&text).map(|(_, cells)| Tree::leaf(&cells[0]));
            comparison(target).report(rows.collect(), usize::MAX)
        }
        Command::Record { tables, new } => {
            tables.iter().for_each(|table| record::rewrite(&oracles, table, new));
            true
        }
    };
    if agreed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
