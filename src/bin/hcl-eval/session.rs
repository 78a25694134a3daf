//! What `eval` and `console` evaluate their input in.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use hcl_eval::{Configuration, Engine, Error, Module, Result, Scope, Trace, Value, Vars};

use crate::hints::suggest_dialects;
use crate::inputs::{InputOptions, load};
use crate::options::Options;
use crate::terminal::warn;

/// Where the names in an expression come from.
#[derive(Args)]
pub struct Names {
    /// Take names from a JSON object, such as {"var": {"env": "prod"}}, in place of the module
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["var", "var-file", "workspace", "plan", "state", "overrides"])]
    context: Option<PathBuf>,
    #[command(flatten)]
    inputs: InputOptions,
}

pub struct Session {
    pub engine: Engine,
    scope: Box<dyn Scope>,
    /// What completion starts from.
    pub addresses: Vec<String>,
    doubts: Vec<Error>,
}

impl Session {
    pub fn open(engine: Engine, names: &Names) -> Result<Self> {
        let Some(path) = &names.context else {
            let module = load(&engine)?;
            let configuration = names.inputs.instantiate(&module)?;
            let doubts = doubts(&module, &configuration, &names.inputs);
            let addresses = configuration.addresses();
            return Ok(Self {
                engine: module.engine().clone(),
                scope: Box::new(configuration),
                addresses,
                doubts,
            });
        };
        let roots = engine.read_json(path)?;
        let addresses =
            roots.entries().into_iter().flatten().map(|(name, _)| name.into()).collect();
        Ok(Self {
            engine,
            scope: Box::new(Vars::from_value(roots)?),
            addresses,
            doubts: Vec::new(),
        })
    }

    /// Warns of what is wrong with the module or its inputs, but for an error that is about to be shown.
    pub fn warn(&self, shown: Option<&Error>, options: &Options) {
        let identity =
            |error: &Error| (error.to_string(), error.place().map(|place| place.to_string()));
        let shown = shown.map(identity);
        let others = self.doubts.iter().filter(|doubt| shown != Some(identity(doubt)));
        others.for_each(|doubt| warn(doubt, options));
    }

    pub fn evaluate(&self, text: &str) -> Result<Value> {
        self.engine.compile(text)?.eval(&*self.scope)
    }

    /// Evaluates for a person: with a trace if one is wanted, and with hints that cost too much in a batch.
    pub fn consult(&self, text: &str, explain: bool) -> (Result<Value>, Option<Trace>) {
        let (result, trace) = match self.engine.compile(text) {
            Ok(expression) if explain => {
                let (result, trace) = expression.explain(&*self.scope);
                (result, Some(trace))
            }
            compiled => (compiled.and_then(|expression| expression.eval(&*self.scope)), None),
        };
        let accepts = |other: Engine| {
            other.compile(text).and_then(|expression| expression.eval(&*self.scope)).is_ok()
        };
        (result.map_err(|error| suggest_dialects(error, &self.engine, accepts)), trace)
    }
}

/// What would make Terraform refuse or differ, though an expression may still have an answer.
fn doubts(module: &Module, configuration: &Configuration, inputs: &InputOptions) -> Vec<Error> {
    let mut doubts = configuration.input_faults();
    if inputs.may_mismatch() {
        // The warnings repeat those about undeclared variables.
        let told = HashSet::<String>::from_iter(doubts.iter().map(Error::to_string));
        doubts.extend(
            configuration
                .warnings()
                .into_iter()
                .filter(|warning| !told.contains(&warning.to_string())),
        );
    }
    if let Some(first) = module.diagnostics().first() {
        let place = first.place().map(|place| format!(" at {place}")).unwrap_or_default();
        let doubt = Error::new(format!("the module has an error{place}: {first}"));
        doubts.push(doubt.with_hint("`hcl-eval validate` lists every one"));
    }
    doubts
}
