//! Hints that take a second attempt to find.

use hcl_eval::{Dialect, Engine, Error, ErrorKind};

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
