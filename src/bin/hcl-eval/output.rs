//! `hcl-eval output`: the outputs that an apply would leave.

use clap::Args;
use hcl_eval::{Configuration, Error, Type, Value};
use serde_json::Value as Json;

use crate::answer::unknown_json;
use crate::hints::suggest_dialects;
use crate::inputs::{InputOptions, load, loads_cleanly};
use crate::options::Options;
use crate::terminal::{Outcome, print, print_raw, warn};

/// Print the module's outputs, as `terraform output` would after an apply
#[derive(Args)]
#[command(after_help = "Examples:
  hcl-eval output -var-file=prod.tfvars
  hcl-eval output -raw bucket_name
  hcl-eval output -C infra -json")]
pub struct Output {
    /// Print only this output
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print a string, number or bool as it is, with no quotes and no newline
    #[arg(long, requires = "name", conflicts_with = "json")]
    raw: bool,
    #[command(flatten)]
    inputs: InputOptions,
}

impl Output {
    pub fn run(self, options: &Options) -> Outcome {
        let module = load(&options.engine()?)?;
        let configuration = self.inputs.instantiate(&module)?;
        let outputs =
            configuration.apply_outputs().map_err(|error| match module.diagnostics() {
                [] => error,
                _ => suggest_dialects(error, module.engine(), loads_cleanly),
            })?;
        configuration.warnings().iter().for_each(|warning| warn(warning, options));
        match &self.name {
            Some(name) => self.print_one(name, &configuration, options),
            None if self.json => print(all_as_json(&outputs, options)),
            None if outputs.is_empty() => {
                let silence = Error::new("there are no outputs, or all of them are null");
                warn(&self.inputs.emptiness(&module).unwrap_or(silence), options);
                Ok(())
            }
            None => outputs.iter().try_for_each(|output| {
                let value = options.shown(&output.value);
                let text =
                    if value.is_sensitive() { "<sensitive>".into() } else { value.to_string() };
                print(format!("{} = {text}", output.name))
            }),
        }
    }

    fn print_one(&self, name: &str, configuration: &Configuration, options: &Options) -> Outcome {
        let value = options.shown(&configuration.output(name)?);
        let refuse = |what: &str, hint: String| {
            Err(Error::new(format!("the output `{name}` is {what}")).with_hint(hint).into())
        };
        match value {
            _ if value.is_null() => refuse("null", "an apply keeps no output that is null".into()),
            _ if !self.raw && !self.json => print(value.to_string()),
            // A script would take a placeholder for the value.
            _ if value.is_sensitive() => {
                refuse("sensitive", "add `--show-sensitive` to print it".into())
            }
            _ if !value.is_known() => refuse(
                "not known before an apply",
                format!("it waits for {}", value.needs().join(", ")),
            ),
            _ if self.json => print(value.to_json_text()),
            _ => match value.convert(&Type::String).ok().as_ref().and_then(Value::as_str) {
                Some(text) => print_raw(text),
                None => {
                    refuse("not a string, number or bool", "use `-json` in place of `-raw`".into())
                }
            },
        }
    }
}

pub fn all_as_json(outputs: &[hcl_eval::Output], options: &Options) -> String {
    let entries = outputs.iter().map(|output| {
        let shown = options.shown(&output.value);
        let unknown = if shown.is_known() {
            String::new()
        } else {
            format!(r#", "unknown": {}"#, unknown_json(&shown))
        };
        format!(
            r#"  {}: {{"sensitive": {}, "type": {}, "value": {}{unknown}}}"#,
            Json::from(&*output.name),
            output.value.is_sensitive(),
            shown.visible_type().to_json(),
            shown.to_json_text(),
        )
    });
    if outputs.is_empty() {
        "{}".into()
    } else {
        format!("{{\n{}\n}}", Vec::from_iter(entries).join(",\n"))
    }
}
