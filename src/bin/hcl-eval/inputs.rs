//! The options that give a module its inputs.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use hcl_eval::{Configuration, Engine, Error, Inputs, Module, Result};

use crate::hints::suggest_dialects;
use crate::options::Options;
use crate::terminal::warn;

#[derive(Args)]
#[command(next_help_heading = "Inputs")]
pub struct InputOptions {
    #[command(flatten)]
    assignments: Assignments,
    /// The value of terraform.workspace [default: TF_WORKSPACE, else "default"]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// Take variables and resource attributes from `terraform show -json PLAN`
    #[arg(long, value_name = "FILE", conflicts_with = "state")]
    plan: Option<PathBuf>,
    /// Take resource attributes from `terraform show -json` or terraform.tfstate
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Fill in unknowns from a JSON object, such as {"aws_vpc.main.id": "vpc-1"}
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
}

impl InputOptions {
    /// Loads the module in the current folder, and gives it these inputs.
    pub fn configure(&self, engine: &Engine, options: &Options) -> Result<Configuration> {
        let module = load(engine)?;
        self.emptiness(&module).iter().for_each(|warning| warn(warning, options));
        self.instantiate(&module)
    }

    /// The warning for a folder with nothing to evaluate, which is most often the wrong one.
    pub fn emptiness(&self, module: &Module) -> Option<Error> {
        (module.is_empty() && !self.has_recording()).then(|| {
            Error::new("this folder has no .tf or .tf.json file")
                .with_hint("name the module's folder with `-C DIR`")
        })
    }

    pub fn instantiate(&self, module: &Module) -> Result<Configuration> {
        let mut configuration = module.instantiate(self.inputs(module.engine())?)?;
        if let Some(path) = &self.overrides {
            let overrides = module.engine().read_json(path)?;
            let malformed =
                || Error::new(format!("{path:?} must be a JSON object from addresses to values"));
            overrides
                .entries()
                .ok_or_else(malformed)?
                .for_each(|(address, value)| configuration.supply(address, value.clone()));
        }
        Ok(configuration)
    }

    pub fn inputs(&self, engine: &Engine) -> Result<Inputs> {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.to_string_lossy().into_owned()))
        };
        let mut inputs =
            self.assignments.0.clone().environment(std::env::vars_os().filter_map(text));
        let selected = || std::env::var("TF_WORKSPACE").ok().filter(|name| !name.is_empty());
        if let Some(name) = self.workspace.clone().or_else(selected) {
            inputs = inputs.workspace(&name);
        }
        if let Some(path) = self.plan.as_ref().or(self.state.as_ref()) {
            inputs = inputs.plan(engine.read_plan(path)?);
        }
        Ok(inputs)
    }

    pub fn has_recording(&self) -> bool {
        self.plan.is_some() || self.state.is_some()
    }

    /// Whether values come from a file that may not match the source.
    pub fn may_mismatch(&self) -> bool {
        self.has_recording() || self.overrides.is_some()
    }
}

/// Loads the module in the current folder.
pub fn load(engine: &Engine) -> Result<Module> {
    engine.load_module(".").map_err(|error| suggest_dialects(error, engine, loads_cleanly))
}

pub fn loads_cleanly(engine: Engine) -> bool {
    engine.load_module(".").is_ok_and(|module| module.diagnostics().is_empty())
}

/// `-var` and `-var-file` together, because the later one wins whichever it is.
struct Assignments(Inputs);

impl Args for Assignments {
    fn augment_args(command: Command) -> Command {
        let repeated = |name| Arg::new(name).long(name).action(ArgAction::Append);
        command.args([
            repeated("var").value_name("NAME=VALUE").help("Set a variable"),
            repeated("var-file")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .help("Set variables from a .tfvars or .tfvars.json file"),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Assignments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for flag in ["var", "var-file"] {
            let positions = matches.indices_of(flag).into_iter().flatten();
            let values = matches.get_raw(flag).into_iter().flatten();
            given.extend(positions.zip(values).map(|(position, value)| (position, flag, value)));
        }
        given.sort();
        Ok(Self(given.into_iter().fold(Inputs::new(), |inputs, (_, flag, value)| {
            if flag == "var" {
                inputs.var(&value.to_string_lossy())
            } else {
                inputs.var_file(value)
            }
        })))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
