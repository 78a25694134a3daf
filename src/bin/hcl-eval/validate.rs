//! `hcl-eval validate`: every error and warning of a module.

use clap::Args;
use hcl_eval::{Engine, Error};
use serde_json::json;

use crate::answer::error_json;
use crate::hints::suggest_dialects;
use crate::inputs::{InputOptions, load, loads_cleanly};
use crate::options::Options;
use crate::terminal::{Failure, Outcome, counted, print, report, warn};

/// Report every error and failed validation, and what is certainly a mistake
#[derive(Args)]
#[command(
    after_help = "Variables take their given values and their defaults, as in a plan; any other is unknown.

Examples:
  hcl-eval validate
  hcl-eval validate --strict --json -var-file=prod.tfvars"
)]
pub struct Validate {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    inputs: InputOptions,
}

#[derive(Default)]
struct Findings {
    errors: Vec<Error>,
    warnings: Vec<Error>,
}

impl Validate {
    pub fn run(self, options: &Options) -> Outcome {
        let Findings { errors, warnings } = self.examine(&options.planning_engine()?);
        if self.json {
            print(
                json!({
                    "valid": errors.is_empty(),
                    "error_count": errors.len(),
                    "warning_count": warnings.len(),
                    "errors": Vec::from_iter(errors.iter().map(error_json)),
                    "warnings": Vec::from_iter(warnings.iter().map(error_json)),
                })
                .to_string(),
            )?;
        } else {
            errors.iter().for_each(|error| report(error, options));
            warnings.iter().for_each(|warning| warn(warning, options));
            let verdict = if errors.is_empty() { "valid" } else { "invalid" };
            print(format!(
                "{verdict}: {}, {}",
                counted(&errors, "error"),
                counted(&warnings, "warning")
            ))?;
        }
        if errors.is_empty() && (warnings.is_empty() || !self.strict) {
            Ok(())
        } else {
            Err(Failure::Reported)
        }
    }

    fn examine(&self, engine: &Engine) -> Findings {
        let module = match load(engine) {
            Ok(module) => module,
            Err(error) => return Findings { errors: error.into_all(), ..Findings::default() },
        };
        let mut warnings = module.warnings();
        warnings.extend(self.inputs.emptiness(&module));
        let mut errors = match self.inputs.instantiate(&module) {
            Ok(configuration) => {
                warnings.extend(configuration.warnings());
                configuration.diagnostics()
            }
            Err(error) => [module.diagnostics(), &error.into_all()].concat(),
        };
        if !module.diagnostics().is_empty() {
            errors[0] = suggest_dialects(errors[0].clone(), engine, loads_cleanly);
        }
        Findings { errors, warnings }
    }
}
