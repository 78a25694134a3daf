//! The console on a terminal: line editing, history and completion.

use std::io;

use hcl_eval::{Type, Value};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::State;
use crate::session::Session;
use crate::terminal::Outcome;

pub(super) fn run(state: State<'_>) -> Outcome {
    let config =
        Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
    let mut editor = Editor::with_history(config, MemHistory::new()).map_err(io::Error::other)?;
    editor.set_helper(Some(state));
    loop {
        let input = match editor.readline("> ") {
            Ok(input) => input,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(io::Error::other(error).into()),
        };
        if let Some(state) = editor.helper_mut()
            && state.respond(&input)?.is_break()
        {
            return Ok(());
        }
    }
}

impl Helper for State<'_> {}

impl Highlighter for State<'_> {}

impl Hinter for State<'_> {
    type Hint = String;
}

impl Validator for State<'_> {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        Ok(if self.is_incomplete(context.input()) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

impl Completer for State<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = word_start(&line[..cursor]);
        let word = &line[start..cursor];
        let mut candidates = match word {
            _ if start == 0 && word.starts_with(':') => {
                [":dialect", ":explain", ":reload"].map(String::from).into()
            }
            _ => names(&self.session, word),
        };
        candidates.retain(|candidate| candidate.starts_with(word));
        candidates.sort();
        candidates.dedup();
        Ok((start, candidates))
    }
}

/// Where the reference or function name that `text` ends in starts. It may hold closed brackets.
fn word_start(text: &str) -> usize {
    let mut depth = 0;
    let ends_word = |&(_, character): &(usize, char)| {
        depth += i32::from(character == ']') - i32::from(character == '[');
        depth < 0 || depth == 0 && !is_in_name(character) && !".:[".contains(character)
    };
    text.char_indices().rev().find(ends_word).map_or(0, |(at, character)| at + character.len_utf8())
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "_-".contains(character)
}

/// The addresses, attributes and functions that could continue `word`, each up to its next dot.
fn names(session: &Session, word: &str) -> Vec<String> {
    let addresses = session.addresses.iter().filter_map(|address| {
        let next_dot = address.strip_prefix(word)?.find('.');
        Some(next_dot.map_or(&**address, |at| &address[..=word.len() + at]).to_owned())
    });
    let functions =
        session.engine.function_names().filter(|name| word.contains(':') || !name.contains(':'));
    let mut names = Vec::from_iter(addresses.chain(functions.map(|name| format!("{name}("))));
    if let Some((owner, _)) = word.rsplit_once('.')
        && let Ok(value) = session.evaluate(owner)
    {
        let plain = attributes(&value).into_iter().filter(|name| name.chars().all(is_in_name));
        names.extend(plain.map(|name| format!("{owner}.{name}")));
    }
    names
}

/// The keys of a value, or the attributes that it will have. A sensitive value shows none.
fn attributes(value: &Value) -> Vec<String> {
    match (value.entries(), value.visible_type()) {
        (Some(entries), _) => entries.map(|(name, _)| name.into()).collect(),
        (_, Type::Object(members)) => members.attributes().map(|(name, _)| name.into()).collect(),
        _ => Vec::new(),
    }
}
