//! This crate's answer to an expression.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use hcl_eval::{Configuration, Dialect, Engine, Host, Inputs, Result, Value};

use super::answer;

/// The answer when evaluation panics.
pub const PANIC: &str = "PANIC";

/// Where an expression is evaluated, and how its answer is spelt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// In an empty module after an apply, as JSON with its type.
    Applied,
    /// In `console/main.tf`, as the console prints it.
    Console,
    /// In `console/main.tf`, as the console prints a tuple of it and then that tuple's type.
    #[allow(dead_code, reason = "only the differential tester asks for this")]
    Typed,
}

pub struct Subject {
    engine: Engine,
    scope: Configuration,
    setting: Setting,
}

impl Subject {
    pub fn new(dialect: Dialect, setting: Setting) -> Self {
        let folder =
            super::path(if setting == Setting::Applied { "expressions" } else { "console" });
        let engine = Engine::builder(dialect).host(host(&folder)).build();
        let scope = engine.load_module(folder).and_then(|module| module.instantiate(Inputs::new()));
        Self { engine, scope: scope.expect("the module is valid"), setting }
    }

    /// The answer, and the message if it is an error.
    pub fn answer(&self, expression: &str) -> (String, String) {
        match catch_unwind(AssertUnwindSafe(|| self.spell(expression))) {
            Ok(Ok(answer)) => (answer, String::new()),
            Ok(Err(error)) => {
                (answer::error(self.engine.dialect(), error.class()), error.to_string())
            }
            Err(_) => (PANIC.into(), String::new()),
        }
    }

    fn spell(&self, expression: &str) -> Result<String> {
        let evaluate = |text: &str| self.engine.compile(text)?.eval(&self.scope);
        let value = evaluate(expression)?;
        if value.unknowns().iter().any(|(_, needs)| needs.is_empty()) {
            return Ok("an unknown that does not say what it waits for".into());
        }
        Ok(match self.setting {
            Setting::Applied => spell_value(self.engine.dialect(), &value),
            Setting::Console => value.to_string(),
            Setting::Typed => {
                format!(
                    "{}\n{}",
                    Value::tuple([value]),
                    evaluate(&format!("type([{expression}\n])"))?
                )
            }
        })
    }
}

/// All that the real program has when it runs in `folder`.
pub fn host(folder: &Path) -> Host {
    let files =
        Host::default().allow_read(folder).working_dir(folder).home_dir(folder.join("home"));
    files.allow_clock().allow_randomness()
}

pub fn spell_value(dialect: Dialect, value: &Value) -> String {
    match value.unmarked().to_json() {
        Ok(json) => answer::value(dialect, &json, &value.ty().to_json(), value.is_sensitive()),
        Err(_) => value.to_string(),
    }
}
