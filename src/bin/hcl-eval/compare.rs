//! `hcl-eval compare`: what changes between two dialects.

use std::fmt::Write;

use clap::Args;
use hcl_eval::{
    Answers, Comparer, Comparison, Configuration, Declaration, Dialect, Difference, Engine, Error,
    Reference, Result, Scope, Value,
};
use serde_json::{Value as Json, json};

use crate::answer::{answer, error_json, place_json};
use crate::inputs::InputOptions;
use crate::options::Options;
use crate::terminal::{Failure, Outcome, counted, print, warn};

/// Show what an expression, or the whole module, means in another dialect
#[derive(Args)]
#[command(after_help = r#"Examples:
  hcl-eval compare 'true == "true"'
  hcl-eval compare --from 0.11 --to 0.12 -var-file=prod.tfvars"#)]
pub struct Compare {
    /// The expression; with no --from or --to, every dialect's answer is shown
    #[arg(required_unless_present_any = ["from", "to"], allow_hyphen_values = true, value_parser = crate::eval::not_a_flag)]
    expr: Option<String>,
    /// The dialect that the code is written for [default: --dialect]
    #[arg(long, value_name = "DIALECT")]
    from: Option<Dialect>,
    /// The dialect to move to [default: --dialect]
    #[arg(long, value_name = "DIALECT")]
    to: Option<Dialect>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: InputOptions,
}

/// The module as a scope. If a dialect cannot load it, only references fail.
struct Loaded(Result<Configuration>);

impl Scope for Loaded {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        self.0.as_ref().map_err(Error::clone)?.declare(reference)
    }

    fn value(&self, reference: &Reference<'_>) -> Result<Value> {
        self.0.as_ref().map_err(Error::clone)?.value(reference)
    }

    fn has_provider(&self, name: &str) -> bool {
        self.0.as_ref().is_ok_and(|configuration| configuration.has_provider(name))
    }

    fn answers_each_reference(&self) -> bool {
        true
    }
}

impl Compare {
    pub fn run(self, options: &Options) -> Outcome {
        let engine = options.planning_engine()?;
        let dialects = [self.from, self.to].map(|dialect| dialect.unwrap_or(options.dialect));
        let comparer = Comparer::new(&engine.with_dialect(dialects[0]), dialects[1]);
        let comparison = match &self.expr {
            Some(text) if self.from.or(self.to).is_none() => {
                return self.table(text, &engine, options);
            }
            Some(text) => {
                let [from, to] = dialects.map(|dialect| self.scope(&engine.with_dialect(dialect)));
                comparer.expression(text, [&from, &to])?
            }
            None => comparer.module(".", &self.inputs.inputs(&options.planning_engine()?)?)?,
        };
        if self.json {
            print(comparison_json(&comparison, options).to_string())?;
        } else {
            comparison.warnings.iter().for_each(|warning| warn(warning, options));
            print(comparison_text(&comparison, dialects, options))?;
        }
        if comparison.differences.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }

    fn scope(&self, engine: &Engine) -> Loaded {
        Loaded(engine.load_module(".").and_then(|module| self.inputs.instantiate(&module)))
    }

    fn table(&self, text: &str, engine: &Engine, options: &Options) -> Outcome {
        let answers = Dialect::ALL.map(|dialect| {
            let engine = engine.with_dialect(dialect);
            (
                dialect,
                Some(
                    engine
                        .compile(text)
                        .and_then(|expression| expression.eval(&self.scope(&engine))),
                ),
            )
        });
        if self.json {
            let entries = answers
                .iter()
                .map(|(dialect, result)| (dialect.name(), answer_json(result, options)));
            return print(json!({ "expr": text, "answers": Json::from_iter(entries) }).to_string());
        }
        print(answers.map(|(dialect, result)| answer_line(dialect, &result, options)).join("\n"))
    }
}

fn answer_line(dialect: Dialect, result: &Option<Result<Value>>, options: &Options) -> String {
    match result {
        Some(Ok(value)) => format!("{dialect:9} {}", options.shown(value).abridged()),
        Some(Err(error)) => format!("{dialect:9} error: {error}"),
        None => format!("{dialect:9} accepted"),
    }
}

fn comparison_text(comparison: &Comparison, [from, to]: [Dialect; 2], options: &Options) -> String {
    let mut text = String::new();
    for Difference { address, whole, cause, reason, .. } in &comparison.differences {
        let owner = address.as_ref().map(|address| format!(": {address}")).unwrap_or_default();
        let _ = writeln!(text, "{}{owner}", cause.place);
        let is_all = whole.text().trim_matches(['"', '$', '{', '}'])
            == cause.text().trim_matches(['"', '$', '{', '}']);
        for (lead, part) in
            [("", whole), ("because of ", cause)].into_iter().take(2 - usize::from(is_all))
        {
            let (first, second) =
                (answer_line(from, &part.from, options), answer_line(to, &part.to, options));
            let _ = writeln!(text, "  {lead}{}\n    {first}\n    {second}", part.abridged());
        }
        let _ = writeln!(text, "  {reason}\n");
    }
    text += &counted(&comparison.differences, "difference");
    if comparison.downstream > 0 {
        let _ = write!(text, " (and {} more downstream)", comparison.downstream);
    }
    text + ", " + &counted(&comparison.warnings, "warning")
}

fn answer_json(result: &Option<Result<Value>>, options: &Options) -> Json {
    let parsed = result
        .as_ref()
        .and_then(|result| serde_json::from_str(&answer(result, None, options)).ok());
    parsed.unwrap_or_else(|| json!({}))
}

fn comparison_json(comparison: &Comparison, options: &Options) -> Json {
    let part = |answers: &Answers| {
        let mut json = place_json(&answers.place);
        json["expr"] = answers.text().into();
        json["from"] = answer_json(&answers.from, options);
        json["to"] = answer_json(&answers.to, options);
        json
    };
    let differences = comparison.differences.iter().map(|difference| {
        let mut json = part(&difference.whole);
        json["address"] = difference.address.clone().into();
        json["cause"] = part(&difference.cause);
        json["reason"] = difference.reason.clone().into();
        json
    });
    json!({
        "differences": Json::from_iter(differences),
        "downstream": comparison.downstream,
        "warnings": Json::from_iter(comparison.warnings.iter().map(error_json)),
    })
}
