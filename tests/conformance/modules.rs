//! Applies a module case in-process.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hcl_eval::{Dialect, Engine, Inputs, Result};

use crate::Outcome;
use crate::harness::modules::{Case, outputs};
use crate::harness::subject::{PANIC, host, spell_value};

pub fn run(case: &Case, dialect: Dialect) -> Option<Outcome> {
    let (_, recorded) = case.answers.iter().find(|(of, _)| *of == dialect)?;
    let (ours, message) = match catch_unwind(AssertUnwindSafe(|| apply(case, dialect))) {
        Ok(Ok(outputs)) => (outputs, String::new()),
        Ok(Err(error)) => ("error".into(), error.to_string()),
        Err(_) => (PANIC.into(), String::new()),
    };
    Some(Outcome {
        line: case.line,
        case: case.name.clone(),
        recorded: recorded.clone(),
        ours,
        message,
    })
}

fn apply(case: &Case, dialect: Dialect) -> Result<String> {
    let folder = case.folder();
    let engine = Engine::builder(dialect).host(host(folder.path())).build();
    let applied = engine.load_module(&folder)?.instantiate(inputs(case))?.apply_outputs()?;
    Ok(outputs(applied.iter().map(|output| (&*output.name, spell_value(dialect, &output.value)))))
}

fn inputs(case: &Case) -> Inputs {
    let mut inputs = Inputs::new().environment(case.environment.clone());
    let mut arguments = case.arguments.iter();
    while let Some(argument) = arguments.next() {
        let separate = || (argument.as_str(), arguments.next().expect("a value").as_str());
        inputs = match argument.split_once('=').unwrap_or_else(separate) {
            ("-var" | "--var", assignment) => inputs.var(assignment),
            ("-var-file", path) => inputs.var_file(path),
            (flag, _) => panic!("{flag} is not an input"),
        };
    }
    inputs
}
