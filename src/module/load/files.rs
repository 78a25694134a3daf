//! Finds, reads and parses the files of a folder.

use std::path::Path;
use std::{fs, io};

use triomphe::Arc;

use super::block::Block;
use super::{kept_line_ending, secrets};
use crate::diagnostic::{Error, ErrorKind, Limit, Limits, Result, Source, with_stack};
use crate::eval::Run;
use crate::syntax::ast::{Ast, Body, Repeats, Shape};
use crate::syntax::{parse_file, parse_json_body};

const PLAIN: Shape =
    Shape { blocks: &[], verbatim: &[], expressions: &[], open: false, repeats: Repeats::Merge };
/// A file of variable values.
pub(crate) const VALUES: Shape = Shape { verbatim: &["*"], repeats: Repeats::RefuseMaps, ..PLAIN };

const PROVIDED: Shape = Shape { open: true, ..PLAIN };
static DYNAMIC: Shape =
    Shape { blocks: &[("content", 0, &NESTED)], expressions: &["iterator"], ..PLAIN };
static NESTED: Shape = Shape { blocks: &[("dynamic", 1, &DYNAMIC)], ..PROVIDED };
const CONDITIONS: &[(&str, usize, &Shape)] =
    &[("precondition", 0, &PLAIN), ("postcondition", 0, &PLAIN)];
static RESOURCE: Shape = Shape {
    blocks: &[
        ("dynamic", 1, &DYNAMIC),
        (
            "lifecycle",
            0,
            &Shape {
                blocks: CONDITIONS,
                expressions: &["ignore_changes", "replace_triggered_by"],
                ..PLAIN
            },
        ),
        (
            "provisioner",
            1,
            &Shape {
                blocks: &[("connection", 0, &PROVIDED)],
                expressions: &["when", "on_failure"],
                ..PROVIDED
            },
        ),
        ("connection", 0, &PROVIDED),
    ],
    expressions: &["depends_on", "provider"],
    ..PROVIDED
};
static VARIABLE: Shape = Shape {
    blocks: &[("validation", 0, &PLAIN)],
    verbatim: &["default", "description"],
    expressions: &["type"],
    repeats: Repeats::MergeShallowly,
    ..PLAIN
};
static CONFIGURATION: Shape = Shape {
    blocks: &[
        (
            "terraform",
            0,
            &Shape {
                blocks: &[("required_providers", 0, &VALUES), ("backend", 1, &VALUES)],
                ..VALUES
            },
        ),
        ("variable", 1, &VARIABLE),
        ("locals", 0, &Shape { repeats: Repeats::Refuse, ..PLAIN }),
        ("atlas", 0, &VALUES),
        (
            "output",
            1,
            &Shape {
                blocks: CONDITIONS,
                verbatim: &["description"],
                expressions: &["depends_on", "type"],
                repeats: Repeats::RefuseMaps,
                ..PLAIN
            },
        ),
        ("module", 1, &Shape { expressions: &["depends_on"], ..PLAIN }),
        ("provider", 1, &NESTED),
        ("resource", 2, &RESOURCE),
        ("data", 2, &RESOURCE),
        ("ephemeral", 2, &RESOURCE),
        ("action", 2, &VALUES),
        ("check", 1, &Shape { blocks: &[("assert", 0, &PLAIN), ("data", 2, &RESOURCE)], ..PLAIN }),
        ("moved", 0, &VALUES),
        ("import", 0, &VALUES),
        ("removed", 0, &VALUES),
    ],
    ..PLAIN
};

/// A parsed file, as a block with no kind.
pub(super) struct File {
    pub contents: Block,
    pub is_override: bool,
    pub warning: Option<Error>,
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    ErrorKind::Input(format!("cannot read {path:?}: {error}").into()).into()
}

pub(crate) fn read_bytes(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let read = || {
        let mut bytes = Vec::new();
        let mut file =
            io::Read::take(fs::File::open(path)?, limits.get(Limit::SourceSize).saturating_add(1));
        io::Read::read_to_end(&mut file, &mut bytes).map(|_| bytes)
    };
    let bytes = read().map_err(|error| unreadable(path, &error))?;
    limits
        .check(Limit::SourceSize, bytes.len() as u64)
        .map_err(|error| error.with_note(format!("while reading {path:?}")))?;
    Ok(bytes)
}

/// Reads a text file, which errors will call `name`.
pub(crate) fn read_source(path: &Path, name: &str, limits: &Limits) -> Result<Source> {
    let text = String::from_utf8(read_bytes(path, limits)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count();
        Error::from(ErrorKind::Input(format!("{path:?} is not UTF-8 text: see line {line}").into()))
            .with_hint("save it as UTF-8")
    })?;
    Ok(Source::new(name, text))
}

/// The names of the regular files in a folder that `wanted` accepts, in order.
pub(crate) fn sorted_names(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| unreadable(folder, &error))? {
        let entry = entry.map_err(|error| unreadable(folder, &error))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // A link that leads nowhere is kept, so that reading it says so.
        if wanted(&name)
            && fs::metadata(entry.path()).ok().is_none_or(|metadata| metadata.is_file())
        {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}

/// Parses a file in the syntax that its name calls for.
pub(crate) fn parse(
    source: Source,
    Run { environment, budget, .. }: Run<'_>,
    shape: &Shape,
) -> Result<(Arc<Ast>, Body)> {
    let parse = if source.name().ends_with(".json") { parse_json_body } else { parse_file };
    let size = source.text().len() as u64;
    let parsed = parse(source, environment.dialect.profile(), &environment.limits, shape);
    // Each file has its own size limit, and this bounds them all together.
    match &parsed {
        Ok((ast, body)) => budget.spend(size / 16 + 4 * (ast.node_count() + header_words(body)))?,
        Err(error) if error.halts() => {}
        Err(_) => budget.spend(size / 2)?,
    }
    parsed
}

/// How many kinds and labels the blocks of a body have, at any depth.
fn header_words(body: &Body) -> u64 {
    let blocks = body.blocks.iter();
    with_stack(|| {
        blocks.map(|block| 1 + block.labels.len() as u64 + header_words(&block.body)).sum()
    })
}

fn parse_configuration(source: &Source, run: Run<'_>) -> Result<(Arc<Ast>, Body)> {
    let parsed = parse(source.clone(), run, &CONFIGURATION);
    match &parsed {
        Ok((ast, _)) => secrets::conceal_marked_literals(ast),
        Err(_) => secrets::conceal_unparsed(source),
    }
    parsed.map_err(Error::without_concealed_text)
}

/// Parses the configuration files of `folder`, which is at `relative` from the root module.
pub(super) fn read_folder(
    folder: &Path,
    relative: &str,
    run: Run<'_>,
    failures: &mut Vec<Error>,
) -> Result<Vec<File>> {
    let environment = run.environment;
    let reads_tofu = environment.dialect.profile().modules.tofu_files;
    let stem = |name: &'_ str| {
        let name = name.strip_suffix(".json").unwrap_or(name);
        name.strip_suffix(".tf")
            .or_else(|| name.strip_suffix(".tofu").filter(|_| reads_tofu))
            .map(str::len)
    };
    let names = sorted_names(folder, |name| !name.starts_with('.') && stem(name).is_some())?;
    let mut files = Vec::new();
    for name in &names {
        let (stem, extension) = name.split_at(stem(name).unwrap_or_default());
        let is_hidden = extension
            .strip_prefix(".tf")
            .is_some_and(|json| names.binary_search(&format!("{stem}.tofu{json}")).is_ok());
        if is_hidden {
            continue;
        }
        let shown = if relative == "." { name.clone() } else { format!("{relative}/{name}") };
        let source = read_source(&folder.join(name), &shown, &environment.limits);
        match source.and_then(|source| parse_configuration(&source, run)) {
            Ok((ast, body)) => {
                files.push(File {
                    warning: kept_line_ending(&ast, &body),
                    contents: Block::file(&ast, body),
                    is_override: stem == "override" || stem.ends_with("_override"),
                });
            }
            Err(error) if error.halts() => return Err(error),
            Err(error) => failures.push(error),
        }
    }
    Ok(files)
}
