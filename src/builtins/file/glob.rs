//! `fileset`, which looks into no folder that its pattern rules out.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::to_text;
use crate::builtins::regex::Pattern;
use crate::diagnostic::{Error, Result};
use crate::function::Call;
use crate::host::{FileKind, clean};
use crate::value::{Type, Value};

pub(super) const STEPS_PER_VISIT: u64 = 80;

/// What one part of a path must be.
enum Step {
    Name(String),
    /// A regular expression for the whole name.
    Matching(String),
    AnyFolders,
}

pub(super) fn fileset(call: &Call, folder: &str, pattern: &str) -> Result<Value> {
    let whole = if folder.is_empty() { pattern.into() } else { format!("{folder}/{pattern}") };
    let (base, mut files) = (call.host().resolve(folder.as_ref()), Vec::new());
    let mut patterns = vec![to_text(&clean(whole.as_ref()))];
    while let Some(pattern) = patterns.pop() {
        if let Some((before, choices, after)) = first_choice(&pattern)? {
            if !call.profile().functions.extended_globs
                && choices.iter().any(|choice| choice.contains('/'))
            {
                return Err(Error::new("a choice in braces cannot contain `/`").in_argument(1));
            }
            call.budget.spend((pattern.len() * choices.len()) as u64)?;
            patterns.extend(choices.iter().map(|choice| [before, choice, after].concat()));
        } else {
            let found = search(call, &pattern)?;
            files.extend(
                found.iter().map(|path| Value::from(relative(&call.host().resolve(path), &base))),
            );
        }
    }
    Ok(Value::set_of(Type::String, files))
}

fn malformed() -> Error {
    Error::new("the pattern has an unclosed or empty `[` or `{`").in_argument(1)
}

/// The text before the first `{a,b}`, its choices, and the text after it.
fn first_choice(pattern: &str) -> Result<Option<(&str, Vec<&str>, &str)>> {
    let (mut depth, mut in_class, mut marks) = (0, false, Vec::new());
    let mut bytes = pattern.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' | b']' => in_class = byte == b'[',
            _ if in_class => {}
            b'{' => {
                depth += 1;
                marks.extend((depth == 1).then_some(offset));
            }
            b',' if depth == 1 => marks.push(offset),
            b'}' if depth == 1 => {
                marks.push(offset);
                let choices = marks.windows(2).map(|pair| &pattern[pair[0] + 1..pair[1]]).collect();
                return Ok(Some((&pattern[..marks[0]], choices, &pattern[offset + 1..])));
            }
            b'}' if depth > 1 => depth -= 1,
            _ => {}
        }
    }
    if depth > 0 { Err(malformed()) } else { Ok(None) }
}

fn step(part: &str, bang_negates: bool) -> Result<Step> {
    if part == "**" {
        return Ok(Step::AnyFolders);
    } else if !part.contains(['*', '?', '[', '\\']) {
        return Ok(Step::Name(part.into()));
    }
    let (mut regex, mut in_class) = (String::from("(?s)^"), false);
    let mut chars = part.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, in_class) {
            ('*', false) => regex.push_str(".*"),
            ('?', false) => regex.push('.'),
            ('[', false) => {
                let negated = chars.next_if(|&c| c == '^' || (c == '!' && bang_negates)).is_some();
                regex.push_str(if negated { "[^" } else { "[" });
                in_class = chars
                    .peek()
                    .is_some_and(|&c| c != ']')
                    .then_some(true)
                    .ok_or_else(malformed)?;
            }
            (']' | '-', true) => {
                regex.push(c);
                in_class = c == '-';
            }
            _ => {
                let literal = if c == '\\' { chars.next().unwrap_or(c) } else { c };
                let _ = write!(regex, r"\x{{{:x}}}", u32::from(literal));
            }
        }
    }
    if in_class { Err(malformed()) } else { Ok(Step::Matching(regex + "$")) }
}

/// The regular files that match a pattern without choices.
fn search(call: &Call, pattern: &str) -> Result<Vec<PathBuf>> {
    let (host, bang_negates) = (call.host(), call.profile().functions.extended_globs);
    let mut steps =
        pattern.split('/').map(|part| step(part, bang_negates)).collect::<Result<Vec<_>>>()?;
    if let Some(Step::AnyFolders) = steps.last() {
        steps.push(step("*", false)?);
    }
    let start = PathBuf::from(if pattern.starts_with('/') { "/" } else { "." });
    let (mut found, mut pending) = (Vec::new(), vec![(start, FileKind::Link, &steps[..])]);
    while let Some((path, listed_as, steps)) = pending.pop() {
        call.budget.spend(STEPS_PER_VISIT + path.as_os_str().len() as u64)?;
        // What no listing has described is looked up, like a link, only when its kind matters.
        let kind = || match listed_as {
            FileKind::Link => {
                host.kind(&path).or_else(|error| if error.halts() { Err(error) } else { Ok(None) })
            }
            kind => Ok(Some(kind)),
        };
        match steps {
            [] if kind()? == Some(FileKind::File) => found.push(path),
            [Step::Name(name), rest @ ..] => pending.push((path.join(name), FileKind::Link, rest)),
            [Step::Matching(regex), rest @ ..] if kind()? == Some(FileKind::Folder) => {
                let regex = Pattern::compile(call, regex).map_err(|error| error.in_argument(1))?;
                for (name, kind) in host.list(&path)? {
                    call.budget.spend(STEPS_PER_VISIT / 4)?;
                    regex.search(call, &name, |_| {
                        pending.push((path.join(&name), kind, rest));
                        Ok(false)
                    })?;
                }
            }
            [Step::AnyFolders, rest @ ..] if kind()? == Some(FileKind::Folder) => {
                let inside = host.list(&path)?;
                call.budget.spend(inside.len() as u64 * STEPS_PER_VISIT / 4)?;
                let folders = inside.into_iter().filter(|(_, kind)| *kind != FileKind::File);
                pending.extend(folders.map(|(name, kind)| (path.join(name), kind, steps)));
                pending.push((path, FileKind::Folder, rest));
            }
            _ => {}
        }
    }
    Ok(found)
}

/// The way from `base` to `path`, both absolute.
fn relative(path: &Path, base: &Path) -> String {
    let shared = path.iter().zip(base).take_while(|(ours, theirs)| ours == theirs).count();
    let up = base.iter().skip(shared).map(|_| "..".as_ref());
    to_text(&clean(&PathBuf::from_iter(up.chain(path.iter().skip(shared)))))
}
