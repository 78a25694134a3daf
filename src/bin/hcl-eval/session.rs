//! What `eval` and `console` evaluate their input in.

use std::path::PathBuf;

use clap::Args;
use hcl_eval::{Dialect, Engine, Error, ErrorKind, Result, Scope, Value, Vars};

use crate::options::{Options, read_json};
use crate::types::{shown_type, type_text};

#[derive(Args)]
pub struct Names {
    /// Take names from a JSON object, such as {"var": {"env": "prod"}}, in place of the module
    #[arg(long, value_name = "FILE.json")]
    context: Option<PathBuf>,
}

pub struct Session<'a> {
    pub engine: Engine,
    pub options: &'a Options,
    vars: Vars,
}

/// What an input gives.
pub enum Reply {
    Value(Value),
    /// The text that `type(...)` prints, which is not a value.
    Type(String),
}

impl<'a> Session<'a> {
    pub fn open(engine: Engine, names: &Names, options: &'a Options) -> Result<Self> {
        let vars = match &names.context {
            Some(path) => Vars::from_value(read_json(path)?)?,
            None => Vars::new(),
        };
        Ok(Self { engine, options, vars })
    }

    fn scope(&self) -> &dyn Scope {
        &self.vars
    }

    pub fn evaluate(&self, text: &str) -> Result<Reply> {
        let expression = self.engine.compile(text)?;
        let Some(argument) = expression.sole_argument_of("type") else {
            return expression.eval(self.scope()).map(Reply::Value);
        };
        if let Some(inner) = argument.sole_argument_of("type") {
            return inner.eval(self.scope()).map(|_| Reply::Type("type".into()));
        }
        let value = self.options.shown(&argument.eval(self.scope())?);
        Ok(Reply::Type(type_text(&shown_type(&value))))
    }

    /// Adds a hint for people, which costs too much for a batch.
    pub fn advise(&self, error: Error, text: &str) -> Error {
        match error.kind() {
            ErrorKind::UnknownFunction { name } if name == "type" => {
                error.with_hint("`type(...)` takes one argument, and must be the whole input")
            }
            ErrorKind::UnknownFunction { .. } | ErrorKind::Limit { .. } | ErrorKind::Denied(_) => {
                error
            }
            _ => suggest_dialects(error, &self.engine, |other| {
                other.compile(text).and_then(|expression| expression.eval(self.scope())).is_ok()
            }),
        }
    }
}

/// Hints at the other dialects that accept what `engine` has refused.
pub fn suggest_dialects(error: Error, engine: &Engine, accepts: impl Fn(Engine) -> bool) -> Error {
    let others = Dialect::ALL.into_iter().filter(|&other| other != engine.dialect());
    let names = Vec::from_iter(
        others.filter(|&other| accepts(engine.with_dialect(other))).map(Dialect::name),
    );
    match names[..] {
        [] => error,
        [name] => error.with_hint(format!("this works with `--dialect {name}`")),
        [ref first @ .., last] => {
            error.with_hint(format!("this works with `--dialect` {} or {last}", first.join(", ")))
        }
    }
}

impl Reply {
    /// As `terraform console` prints it.
    pub fn text(&self, options: &Options) -> String {
        match self {
            Self::Value(value) => options.shown(value).to_string(),
            Self::Type(text) => text.clone(),
        }
    }
}
