//! Every built-in function, with the dialects that have it and its line in the reference.

use std::sync::OnceLock;

use foldhash::HashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::diagnostic::{Error, ErrorKind};
use crate::dialect::{Dialect, Dialects};
use crate::function::{Function, Registry};

const FAMILIES: &[(&str, &[Row])] = &[
    ("Numbers", super::numeric::ROWS),
    ("Lists", super::list::ROWS),
    ("Searching and choosing", super::query::ROWS),
    ("Maps", super::map::ROWS),
    ("Sets", super::set::ROWS),
    ("Conversion", super::conversion::ROWS),
    ("Control", super::control::ROWS),
    ("Strings", super::string::ROWS),
    ("Formatting", super::format::ROWS),
    ("Regular expressions", super::regex::ROWS),
    ("Encodings", super::encoding::ROWS),
    ("Hashes and keys", super::crypto::ROWS),
    ("Time", super::time::ROWS),
    ("Networks", super::network::ROWS),
    ("Files and templates", super::file::ROWS),
    ("The built-in provider", super::tfvars::ROWS),
    ("Numbers before 0.12", super::legacy::numeric::ROWS),
    ("Lists and maps before 0.12", super::legacy::collection::ROWS),
    ("Strings before 0.12", super::legacy::string::ROWS),
    ("Other functions before 0.12", super::legacy::shared::ROWS),
];

/// One function as some dialects have it. Changed behaviour is a second row of the same name.
pub(super) struct Row {
    signature: &'static str,
    dialects: Dialects,
    build: fn() -> Function,
    summary: &'static str,
    example: &'static str,
}

/// A row for a signature such as `join(separator, lists...)`.
pub(super) const fn row(
    signature: &'static str,
    dialects: Dialects,
    build: fn() -> Function,
) -> Row {
    Row { signature, dialects, build, summary: "", example: "" }
}

impl Row {
    /// One line on what it does, and an expression that shows it.
    pub const fn doc(self, summary: &'static str, example: &'static str) -> Self {
        Self { summary, example, ..self }
    }

    fn name(&self) -> &'static str {
        self.signature.split_once('(').map_or(self.signature, |(name, _)| name)
    }
}

/// A built-in function as some dialects have it, for an editor or a reference to show.
///
/// ```
/// use hcl_eval::{Builtin, Dialect};
///
/// let sum = Builtin::all().find(|builtin| builtin.name == "sum").unwrap();
/// assert_eq!((sum.signature, sum.dialects), ("sum(list)", vec![Dialect::V1, Dialect::OpenTofu]));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Builtin {
    /// The name that calls it.
    pub name: &'static str,
    /// The name with its parameters, such as `join(separator, lists...)`.
    pub signature: &'static str,
    /// The heading that it stands under in the reference.
    pub family: &'static str,
    /// The dialects in which it is as described, oldest first.
    pub dialects: Vec<Dialect>,
    /// One line on what it does.
    pub summary: &'static str,
    /// An expression that shows it.
    pub example: &'static str,
}

impl Builtin {
    /// Every built-in function, family by family. A name recurs where dialects differ on it.
    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().flat_map(|&(family, rows)| {
            rows.iter().map(move |row @ &Row { signature, dialects, summary, example, .. }| {
                let dialects =
                    Dialect::ALL.into_iter().filter(|&one| dialects.contains(one)).collect();
                Self { name: row.name(), signature, family, dialects, summary, example }
            })
        })
    }
}

fn rows() -> impl Iterator<Item = &'static Row> {
    FAMILIES.iter().flat_map(|(_, rows)| *rows)
}

/// The built-in functions of a dialect, and none of the host's.
pub(crate) fn registry(dialect: Dialect) -> Registry {
    static BUILT: [OnceLock<HashMap<SmolStr, Function>>; Dialect::ALL.len()] =
        [const { OnceLock::new() }; _];
    let builtins = BUILT[dialect as usize].get_or_init(|| {
        let mut functions = HashMap::default();
        for row in rows().filter(|row| row.dialects.contains(dialect)) {
            let mut function = (row.build)();
            function.usage = Some(row.signature);
            if dialect.profile().syntax.namespaced_functions && function.provider.is_none() {
                functions.insert(format_smolstr!("core::{}", row.name()), function.clone());
            }
            functions.insert(SmolStr::new_static(row.name()), function);
        }
        functions
    });
    Registry { builtins, hosts: HashMap::default(), explain_missing }
}

fn explain_missing(name: &str, dialect: Dialect) -> Error {
    let error = Error::from(ErrorKind::UnknownFunction { name: name.into() });
    if name.starts_with("provider::") {
        return error.with_hint(
            "name the provider in `required_providers`, or supply the function as the host",
        );
    }
    let name = name.strip_prefix("core::").unwrap_or(name);
    let has_it =
        |other: &Dialect| rows().any(|row| row.name() == name && row.dialects.contains(*other));
    let elsewhere = Vec::from_iter(Dialect::ALL.into_iter().filter(has_it).map(Dialect::name));
    let error = match name {
        "list" => error.with_hint("write `[a, b]`, or `tolist([a, b])`"),
        "map" => error.with_hint("write `{ key = value }`, or `tomap({ key = value })`"),
        _ => error,
    };
    if elsewhere.is_empty() {
        error.suggesting(name, rows().filter(|row| row.dialects.contains(dialect)).map(Row::name))
    } else {
        error.with_hint(format!(
            "the {dialect} dialect lacks it; it exists in {}",
            elsewhere.join(", ")
        ))
    }
}
