//! The catalogue against the real programs' lists, and the reference that is made from it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use hcl_eval::{Builtin, Declaration, Dialect, Engine, Host, Reference, Result, Scope};

const INTRODUCTION: &str = "\
# Functions

Every built-in function, with the dialects that have it. In 1.x and opentofu a plain name is also
`core::NAME`. Calling one that the dialect lacks is an error that says where it exists.
An example shows its result, as JSON, in the last dialect of its row.

File functions read only what the host grants; the examples read a `motd.txt` that holds `hello`.
`timestamp`, `uuid` and `bcrypt` are unknown unless the host grants a clock and randomness.
A `provider::` function can be called in a module that requires its provider. Those of `terraform`
are built in; any other is unknown unless the host supplies it.

This page is made from the catalogue in `src/builtins`. `UPDATE_DOCS=1 cargo test --test suite catalogue`
rewrites it.
";

struct EveryProvider;

impl Scope for EveryProvider {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        Err(reference.undeclared(2))
    }

    fn has_provider(&self, _: &str) -> bool {
        true
    }
}

fn hints(dialect: Dialect, text: &str) -> Vec<String> {
    let error = Engine::new(dialect).compile(text).and_then(|call| call.eval(&())).unwrap_err();
    error.hints().map(String::from).collect()
}

#[test]
fn each_dialect_has_the_functions_of_its_real_program() {
    let recorded = include_str!("../../conformance/functions.txt").lines();
    let recorded = recorded.filter_map(|line| line.split_once(" | "));
    let recorded = BTreeSet::from_iter(recorded.flat_map(|(name, dialects)| {
        dialects.split(' ').map(|dialect| (name.trim(), dialect.parse::<Dialect>().unwrap()))
    }));
    let mut ours = BTreeSet::new();
    // The real programs list neither `type`, which only the console has, nor what providers have.
    let is_listed = |builtin: &Builtin| builtin.name != "type" && !builtin.name.contains("::");
    for builtin in Builtin::all().filter(is_listed) {
        for dialect in builtin.dialects {
            assert!(ours.insert((builtin.name, dialect)), "{dialect} has {} twice", builtin.name);
        }
    }
    assert_eq!(
        Vec::from_iter(ours.symmetric_difference(&recorded)),
        Vec::<&(&str, Dialect)>::new()
    );
}

#[test]
fn a_missing_function_comes_with_a_hint() {
    let elsewhere = "the 0.12 dialect lacks it; it exists in 1.x, opentofu";
    assert_eq!(hints(Dialect::V0_12, "one([])"), [elsewhere]);
    assert!(hints(Dialect::V1, "core::urldecode(1)")[0].ends_with("it exists in opentofu"));
    assert_eq!(hints(Dialect::V1, "lenght([])"), ["did you mean `length`?"]);
    assert!(hints(Dialect::V1, "provider::aws::arn_parse(1)")[0].contains("required_providers"));
}

#[test]
fn the_reference_shows_each_function_and_what_its_example_gives() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("motd.txt"), "hello").unwrap();
    for (name, text) in
        ["secret.txt", "key.pem"].iter().zip(ciphertext_and_key().as_slice().unwrap())
    {
        std::fs::write(folder.path().join(name), text.as_str().unwrap()).unwrap();
    }
    let host = Host::default().allow_read(&folder).working_dir(&folder);
    let engine = Engine::builder(Dialect::V1)
        .host(host.fixed_clock(std::time::UNIX_EPOCH).allow_randomness())
        .build();

    let mut page = String::from(INTRODUCTION);
    let builtins = Vec::from_iter(Builtin::all());
    for family in builtins.chunk_by(|a, b| a.family == b.family) {
        writeln!(page, "\n## {}\n", family[0].family).unwrap();
        page += "| Function | Dialects | What it gives | Example |\n|---|---|---|---|\n";
        for Builtin { signature, dialects, summary, example, .. } in family {
            assert!(!summary.is_empty(), "{signature} has no summary");
            let newest = engine.with_dialect(*dialects.last().unwrap());
            let run = || {
                let result =
                    newest.compile(example).and_then(|example| example.eval(&EveryProvider));
                one_line(&result.unwrap_or_else(|error| panic!("{example} fails: {error}")))
            };
            let result = Some(run()).filter(|result| *result == run());
            let dialects = Vec::from_iter(dialects.iter().map(|dialect| dialect.name())).join(", ");
            let result =
                result.map_or("differs each time".into(), |result| format!("is `{result}`"));
            let shown = format!("`{example}` {result}");
            let cells = [&format!("`{signature}`"), &dialects, *summary, &shown];
            writeln!(page, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
                .unwrap();
        }
    }

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/functions.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "set UPDATE_DOCS=1 to rewrite the page"
    );
}

/// As JSON where there is any, which is shorter than the console's text.
fn one_line(value: &hcl_eval::Value) -> String {
    value.to_json().map_or_else(|_| value.to_string(), |json| json.to_string())
}

/// The arguments of the first recorded call of `rsadecrypt`.
fn ciphertext_and_key() -> hcl_eval::Value {
    let mut rows = include_str!("../../conformance/expressions/fn-crypto.txt").lines();
    let (arguments, _) =
        rows.find_map(|row| row.strip_prefix("rsadecrypt(")?.split_once(") | ")).unwrap();
    hcl_eval::eval(&format!("[{arguments}]")).unwrap()
}
