//! `hcl-eval show`: every resource instance, with its values and what they wait for.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};

use clap::Args;
use hcl_eval::{Error, Instance, Listing, Output, Value, escape_controls};
use serde_json::{Value as Json, json};

use crate::answer::{error_json, path_json, place_json, unknown_json};
use crate::inputs::InputOptions;
use crate::options::Options;
use crate::output::all_as_json;
use crate::terminal::{Failure, Outcome, report, warn};

/// List every resource instance with its values, dependencies first
#[derive(Args)]
#[command(after_help = "Examples:
  hcl-eval show -var-file=prod.tfvars
  hcl-eval show --plan plan.json --overrides ids.json --json")]
pub struct Show {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: InputOptions,
}

/// How the instances of a plan or state fared. The three add up to its count.
struct Tally<'a> {
    complete: usize,
    incomplete: Vec<&'a Instance>,
    skipped: &'a [(String, &'static str)],
}

struct View<'a> {
    listing: &'a Listing,
    outputs: &'a [Output],
    tally: Option<Tally<'a>>,
    options: &'a Options,
}

impl Show {
    pub fn run(self, options: &Options) -> Outcome {
        let configuration = self.inputs.configure(&options.planning_engine()?, options)?;
        let (listing, outputs) = (configuration.resources()?, configuration.outputs());
        let (errors, warnings) = (configuration.diagnostics(), configuration.warnings());
        let tally = self.inputs.has_recording().then(|| Tally::of(&listing));
        let view = View { listing: &listing, outputs: &outputs, tally, options };
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let mut print = |text: &str| out.write_all(escape_controls(text).as_bytes());
        if self.json {
            view.print_json(&errors, &warnings, &mut print)
        } else {
            view.print_text(&mut print)
        }?;
        out.flush()?;
        warnings.iter().for_each(|warning| warn(warning, options));
        errors.iter().for_each(|error| report(error, options));
        if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

impl<'a> Tally<'a> {
    fn of(listing: &'a Listing) -> Self {
        let recorded = listing.instances.iter().filter(|instance| instance.is_recorded);
        let (complete, incomplete): (Vec<_>, _) =
            recorded.partition(|instance| instance.values.is_known());
        Self { complete: complete.len(), incomplete, skipped: &listing.skipped }
    }

    fn total(&self) -> usize {
        self.complete + self.incomplete.len() + self.skipped.len()
    }
}

type Print<'a> = dyn FnMut(&str) -> io::Result<()> + 'a;

impl View<'_> {
    fn print_json(
        &self,
        errors: &[Error],
        warnings: &[Error],
        print: &mut Print<'_>,
    ) -> io::Result<()> {
        print("{\"resources\": [")?;
        for (index, instance) in self.listing.instances.iter().enumerate() {
            print(if index == 0 { "\n  " } else { ",\n  " })?;
            print(&self.instance_json(instance))?;
        }
        let unexpanded = self.listing.unexpanded.iter();
        let unexpanded = unexpanded.map(
            |block| json!({"address": block.address, "reason": block.reason, "needs": block.needs}),
        );
        print(&format!("\n],\n\"unexpanded\": {},\n", Json::from_iter(unexpanded)))?;
        if let Some(tally) = &self.tally {
            print(&format!("\"report\": {},\n", self.tally_json(tally)))?;
        }
        for (name, list) in [("errors", errors), ("warnings", warnings)] {
            print(&format!("\"{name}\": {},\n", Json::from_iter(list.iter().map(error_json))))?;
        }
        print(&format!("\"outputs\": {}}}\n", all_as_json(self.outputs, self.options)))
    }

    fn instance_json(&self, instance: &Instance) -> String {
        let shown = self.options.shown(&instance.values);
        let quoted = |text: &str| Json::from(text);
        let mut json = format!(
            r#"{{"address":{},"mode":"{}","type":{},"name":{},"values":{},"unknown":{},"sensitive":{},"depends_on":{}"#,
            quoted(&instance.address),
            instance.mode,
            quoted(&instance.type_name),
            quoted(&instance.name),
            shown.to_json_text(),
            unknown_json(&shown),
            Json::from_iter(instance.values.withheld().into_iter().map(path_json)),
            Json::from_iter(instance.depends_on()),
        );
        if let Some(place) = &instance.place {
            let _ = write!(json, r#","place":{}"#, place_json(place));
        }
        if !instance.notes.is_empty() {
            let _ = write!(json, r#","notes":{}"#, json!(instance.notes));
        }
        json + "}"
    }

    fn tally_json(&self, tally: &Tally<'_>) -> Json {
        let lost = tally.incomplete.iter().flat_map(|instance| {
            let unknowns = self.options.shown(&instance.values).unknowns().into_iter();
            unknowns.map(|(path, needs)| json!({"address": instance.address, "argument": path.to_string(), "needs": needs}))
        });
        let skipped = tally
            .skipped
            .iter()
            .map(|(address, reason)| json!({"address": address, "reason": reason}));
        json!({
            "total": tally.total(),
            "complete": tally.complete,
            "incomplete": tally.incomplete.len(),
            "skipped": tally.skipped.len(),
            "skipped_instances": Json::from_iter(skipped),
            "lost": Json::from_iter(lost),
        })
    }

    fn print_text(&self, print: &mut Print<'_>) -> io::Result<()> {
        for instance in &self.listing.instances {
            let mut text = format!("{}\n", instance.address);
            let shown = self.options.shown(&instance.values);
            for (name, value) in shown.entries().into_iter().flatten() {
                text += &entry(name, value);
            }
            let unknowns = shown.unknowns().into_iter().filter(|(_, needs)| !needs.is_empty());
            let needs = unknowns.map(|(path, needs)| format!("{path} needs {}", needs.join(", ")));
            text.extend(
                needs.chain(instance.notes.iter().cloned()).map(|remark| format!("  # {remark}\n")),
            );
            print(&(text + "\n"))?;
        }
        if !self.outputs.is_empty() {
            let entries = self
                .outputs
                .iter()
                .map(|output| entry(&output.name, &self.options.shown(&output.value)));
            print(&format!("Outputs\n{}\n", String::from_iter(entries)))?;
        }
        for block in &self.listing.unexpanded {
            let needs = if block.needs.is_empty() {
                String::new()
            } else {
                format!("; it needs {}", block.needs.join(", "))
            };
            print(&format!("Not expanded: {}: {}{needs}\n", block.address, block.reason))?;
        }
        let Some(tally) = &self.tally else {
            let incomplete = self
                .listing
                .instances
                .iter()
                .filter(|instance| !instance.values.is_known())
                .count();
            return print(&format!(
                "Instances: {} ({incomplete} with unknown arguments)\n",
                self.listing.instances.len()
            ));
        };
        for (address, reason) in tally.skipped {
            print(&format!("Skipped: {address}: {reason}\n"))?;
        }
        let (total, complete, incomplete, skipped) =
            (tally.total(), tally.complete, tally.incomplete.len(), tally.skipped.len());
        print(&format!(
            "Recorded instances: {total} ({complete} complete, {incomplete} incomplete, {skipped} skipped)\n"
        ))
    }
}

fn entry(name: &str, value: &Value) -> String {
    format!("  {name} = {}\n", value.to_string().replace('\n', "\n  "))
}
