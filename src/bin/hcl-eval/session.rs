//! What `eval` and `console` evaluate their input in.

use std::path::PathBuf;

use clap::Args;
use hcl_eval::{Dialect, Engine, Error, ErrorKind, Result, Scope, Trace, Value, Vars};

use crate::options::{Options, read_json};

/// Where the names in an expression come from.
#[derive(Args)]
pub struct Names {
    /// Take names from a JSON object, such as {"var": {"env": "prod"}}, in place of the module
    #[arg(long, value_name = "FILE.json")]
    context: Option<PathBuf>,
}

pub struct Session {
    pub engine: Engine,
    scope: Box<dyn Scope>,
    /// What completion starts from.
    pub addresses: Vec<String>,
}

impl Session {
    pub fn open(engine: Engine, names: &Names, options: &Options) -> Result<Self> {
        let Some(path) = &names.context else {
            let _ = options;
            return Ok(Self { engine, scope: Box::new(()), addresses: Vec::new() });
        };
        let roots = read_json(path)?;
        let addresses =
            roots.entries().into_iter().flatten().map(|(name, _)| name.into()).collect();
        Ok(Self { engine, scope: Box::new(Vars::from_value(roots)?), addresses })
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

/// Hints at the other dialects that accept what `engine` has refused.
pub fn suggest_dialects(error: Error, engine: &Engine, accepts: impl Fn(Engine) -> bool) -> Error {
    if let ErrorKind::UnknownFunction { .. } | ErrorKind::Limit { .. } | ErrorKind::Denied(_) =
        error.kind()
    {
        return error;
    }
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
