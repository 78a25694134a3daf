//! Compiled patterns, which each thread keeps for reuse.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use foldhash::HashMap;
use regex_automata::meta::Regex;
use regex_automata::util::captures::Captures;
use regex_syntax::hir::ClassUnicode;
use smol_str::SmolStr;

use super::{classes, syntax};
use crate::diagnostic::{Limit, Result, with_stack};
use crate::function::Call;

/// How many patterns a thread keeps, and how large each may be.
const KEPT: usize = 128;
const KEPT_BYTES: usize = 256 << 10;

thread_local! {
    /// Patterns by their text, apart for the two syntaxes.
    static CACHE: [RefCell<HashMap<SmolStr, Rc<Pattern>>>; 2] = Default::default();
}

/// A valid regular expression.
///
/// A counted Unicode class, as in `\pL{1,256}`, compiles to megabytes. So a pattern is compiled
/// for ASCII text first, and for other text only on demand.
pub(crate) struct Pattern {
    text: SmolStr,
    /// The name of each group; an unnamed one has an empty name.
    pub groups: Vec<SmolStr>,
    ascii: Regex,
    /// `None` when it would be too large to keep.
    unicode: OnceCell<Option<Regex>>,
}

impl Pattern {
    pub fn compile(call: &Call, text: &str) -> Result<Rc<Self>> {
        let shelf = usize::from(call.profile().functions.regex_aliases);
        if let Some(pattern) = CACHE.with(|cache| cache[shelf].borrow().get(text).cloned()) {
            return Ok(pattern);
        }
        let (ascii, groups) = build(call, text, &classes::range(0, 0x7f), usize::MAX)?;
        let pattern = Rc::new(Self { text: text.into(), groups, ascii, unicode: OnceCell::new() });
        if pattern.ascii.memory_usage() + text.len() <= KEPT_BYTES {
            CACHE.with(|cache| {
                let mut cache = cache[shelf].borrow_mut();
                if cache.len() == KEPT {
                    cache.clear();
                }
                cache.insert(pattern.text.clone(), Rc::clone(&pattern));
            });
        }
        Ok(pattern)
    }

    /// Calls `each` with every match in `text`, for as long as it answers `true`.
    pub fn search(
        &self,
        call: &Call,
        text: &str,
        mut each: impl FnMut(&Captures) -> Result<bool>,
    ) -> Result<()> {
        /// On shorter text, even a search that rereads it for each match is quick.
        const TIMED_LENGTH: usize = 4096;
        const STEPS_PER_MATCH: u64 = 2;
        let everything =
            || build(call, &self.text, &classes::range(0, char::MAX.into()), KEPT_BYTES);
        let regex = if text.is_ascii() {
            &self.ascii
        } else if let Some(regex) =
            self.unicode.get_or_init(|| everything().ok().map(|(regex, _)| regex))
        {
            regex
        } else {
            let alphabet = classes::of(foldhash::HashSet::from_iter(text.chars()));
            &build(call, &self.text, &alphabet, usize::MAX)?.0
        };
        call.budget.spend(
            (text.len() as u64 + 1).saturating_mul(self.ascii.memory_usage() as u64 + 2048) >> 16,
        )?;

        // The engine does not say how much it reread, so long searches are charged by the clock.
        let mut clock = (text.len() > TIMED_LENGTH).then(Instant::now);
        let mut searcher = regex_automata::util::iter::Searcher::new(text.into());
        let mut captures = regex.create_captures();
        for count in 1u32.. {
            searcher.advance(|input| {
                regex.search_captures(input, &mut captures);
                Ok(captures.get_match())
            });
            if !captures.is_match() || !each(&captures)? {
                break;
            }
            call.budget.spend(STEPS_PER_MATCH)?;
            if count % 16 == 0
                && let Some(clock) = &mut clock
            {
                let elapsed = std::mem::replace(clock, Instant::now()).elapsed();
                call.budget.spend((elapsed.as_micros() as u64).saturating_sub(100) * 10)?;
            }
        }
        Ok(())
    }
}

fn build(
    call: &Call,
    text: &str,
    alphabet: &ClassUnicode,
    most_bytes: usize,
) -> Result<(Regex, Vec<SmolStr>)> {
    const BYTES_PER_STEP: usize = 8;
    let limits = call.limits();
    let parsed = syntax::parse(call, text, alphabet)?;
    let most_bytes =
        most_bytes.min((limits.get(Limit::ValueSize) / 8).try_into().unwrap_or(usize::MAX));
    let config = Regex::config()
        .nfa_size_limit(Some(most_bytes))
        .hybrid_cache_capacity(KEPT_BYTES)
        .pool_capacity(1);
    let built = with_stack(|| Regex::builder().configure(config).build_from_hir(&parsed.tree).ok());
    let regex = built.ok_or_else(|| limits.exceeded(Limit::ValueSize))?;
    call.budget.spend((regex.memory_usage() / BYTES_PER_STEP) as u64)?;
    Ok((regex, parsed.groups))
}
