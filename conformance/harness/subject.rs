//! This crate's answer to an expression.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hcl_eval::{Dialect, Engine, Host, Result, Type, Value, Vars};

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
    scope: Vars,
    setting: Setting,
}

impl Subject {
    pub fn new(dialect: Dialect, setting: Setting) -> Self {
        let host =
            Host::default().working_dir(".").home_dir("home").allow_clock().allow_randomness();
        let engine = Engine::builder(dialect).host(host).build();
        let e = |t: &str| hcl_eval::eval(t).unwrap();
        let mut scope = Vars::new();
        if setting != Setting::Applied {
            for (n, t) in [
                ("s", "string"),
                ("n", "number"),
                ("b", "bool"),
                ("l", "list(string)"),
                ("st", "set(string)"),
                ("m", "map(number)"),
                ("o", "object({name=string,ports=list(number)})"),
                ("any", "any"),
            ] {
                let a = format!("var.{n}");
                let ty: Type = e(&format!("convert(null, {t})")).ty();
                scope = scope.set(&a, Value::unknown(ty, &a));
            }
            for (n, t) in [
                ("secret", "\"hunter2\""),
                ("secret_number", "42"),
                ("secret_list", "tolist([\"p\",\"q\"])"),
                ("secret_map", "tomap({user=\"admin\",pass=\"hunter2\"})"),
            ] {
                scope = scope.set(&format!("var.{n}"), e(t).sensitive());
            }
        }
        Self { engine, scope, setting }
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
        Ok(match self.setting {
            Setting::Applied => spell_value(self.engine.dialect(), &value),
            Setting::Console => value.to_string(),
            Setting::Typed => {
                format!(
                    "{}\n{}",
                    Value::tuple([value]),
                    evaluate(&format!("type([{expression}])"))?
                )
            }
        })
    }
}

pub fn spell_value(dialect: Dialect, value: &Value) -> String {
    match value.unmarked().to_json() {
        Ok(json) => answer::value(dialect, &json, &value.ty().to_json(), value.is_sensitive()),
        Err(_) => value.to_string(),
    }
}
