//! `hcl-eval vars`: each variable's value, its source, and the sources that it overrode.

use clap::Args;
use hcl_eval::{Assignment, Result, Value, VariableReport};
use serde_json::Value as Json;

use crate::answer::answer_fields;
use crate::inputs::InputOptions;
use crate::options::Options;
use crate::terminal::{Failure, Outcome, print, report, warn};

/// List each variable's value, its source, and the sources that it overrode
#[derive(Args)]
#[command(after_help = "Examples:
  hcl-eval vars -var-file=prod.tfvars
  hcl-eval vars --json")]
pub struct Vars {
    /// Print JSON, with whole values
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: InputOptions,
}

impl Vars {
    pub fn run(self, options: &Options) -> Outcome {
        let configuration = self.inputs.configure(&options.planning_engine()?, options)?;
        let variables = configuration.variables();
        if self.json {
            let entries =
                Vec::from_iter(variables.iter().map(|variable| as_json(variable, options)));
            print(format!("{{{}}}", entries.join(",")))?;
        } else {
            variables.iter().try_for_each(|variable| print(as_text(variable, options)))?;
        }
        let errors =
            Vec::from_iter(variables.iter().filter_map(|variable| variable.value.as_ref().err()));
        if !errors.is_empty() {
            errors.iter().for_each(|error| report(error, options));
            return Err(Failure::Reported);
        }
        configuration.input_faults().iter().for_each(|fault| warn(fault, options));
        Ok(())
    }
}

fn as_text(variable: &VariableReport, options: &Options) -> String {
    let brief = |value: &Result<Value>| {
        value.as_ref().map_or("(invalid)".into(), |value| options.shown(value).abridged())
    };
    let mut text = format!("{} = {}\n", variable.name, brief(&variable.value));
    let Some((winner, losers)) = variable.assignments.split_last() else {
        return format!("{text}  not set; declared at {}", variable.place);
    };
    text += &format!("  from {}", winner.origin);
    for Assignment { origin, value, .. } in losers.iter().rev() {
        text += &format!("\n  overrides {} from {origin}", brief(value));
    }
    text
}

fn as_json(variable: &VariableReport, options: &Options) -> String {
    let fields = |value, source: Option<&Assignment>| {
        let source = Json::from(source.map(|source| source.origin.to_string()));
        format!(r#"{},"source":{source}"#, answer_fields(value, options))
    };
    let losers = variable.assignments.iter().rev().skip(1);
    format!(
        r#"{}:{{{},"overrides":[{}]}}"#,
        Json::from(&*variable.name),
        fields(&variable.value, variable.assignments.last()),
        Vec::from_iter(losers.map(|loser| format!("{{{}}}", fields(&loser.value, Some(loser)))))
            .join(","),
    )
}
