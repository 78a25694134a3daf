//! Asks both sides, and shrinks the expressions on which they differ.

use std::collections::BTreeSet;
use std::path::Path;

use hcl_eval::Dialect;

use crate::harness::subject::{PANIC, Setting, Subject};
use crate::harness::table::escape;
use crate::{Oracle, Tree};

/// How many smaller forms of one disagreement are tried in a round.
const CANDIDATES: usize = 24;
const ROUNDS: usize = 6;

pub struct Comparison {
    dialect: Dialect,
    oracle: Oracle,
    subject: Subject,
}

struct Outcome {
    tree: Tree,
    real: String,
    ours: String,
}

impl Outcome {
    fn differs(&self) -> bool {
        self.real != self.ours
    }
}

impl Comparison {
    pub fn new(oracles: &Path, dialect: Dialect, setting: Setting) -> Self {
        let oracle = Oracle::find(oracles, dialect, setting).expect("this dialect has a binary");
        Self { dialect, oracle, subject: Subject::new(dialect, setting) }
    }

    /// Prints up to `show` disagreements and the totals. True if there were none.
    pub fn report(&self, trees: Vec<Tree>, show: usize) -> bool {
        let asked = trees.len();
        let outcomes: Vec<Outcome> = self.outcomes(trees).into_iter().flatten().collect();
        let count = |test: fn(&Outcome) -> bool| outcomes.iter().filter(|one| test(one)).count();
        let (answered, agreed) = (outcomes.len(), count(|one| !one.differs()));
        let failing = count(|one| one.real.starts_with("error"));
        let panics = count(|one| one.ours == PANIC);

        let mut differing: Vec<Outcome> = outcomes.into_iter().filter(Outcome::differs).collect();
        differing.sort_by_key(|one| one.ours != PANIC);
        differing.truncate(show);
        self.shrink(&mut differing);
        let describe = |Outcome { tree, real, ours }: &Outcome| {
            let (expression, real, ours) = (escape(&tree.to_string()), brief(real), brief(ours));
            format!("{expression}\n    real: {real}\n    ours: {ours}")
        };
        differing
            .iter()
            .map(describe)
            .collect::<BTreeSet<_>>()
            .iter()
            .for_each(|d| println!("{d}"));
        println!(
            "{}: {agreed} of {answered} agree ({:.3}%); {failing} are errors there; \
             {panics} panic here; {} more had no answer there",
            self.dialect,
            100.0 * agreed as f64 / answered as f64,
            asked - answered,
        );
        agreed == answered
    }

    fn outcomes(&self, trees: Vec<Tree>) -> Vec<Option<Outcome>> {
        let texts: Vec<String> = trees.iter().map(Tree::to_string).collect();
        let real = self.oracle.answers(&texts);
        let outcome = |((tree, text), real): ((Tree, &String), Option<String>)| {
            Some(Outcome { tree, real: real?, ours: self.subject.answer(text).0 })
        };
        trees.into_iter().zip(&texts).zip(real).map(outcome).collect()
    }

    /// Each round asks about the smaller forms of all disagreements at once.
    fn shrink(&self, differing: &mut [Outcome]) {
        let mut open: Vec<usize> = (0..differing.len()).collect();
        for _ in 0..ROUNDS {
            let smaller = |&index: &usize| {
                differing[index].tree.smaller(CANDIDATES).into_iter().map(move |tree| (index, tree))
            };
            let (owners, trees): (Vec<usize>, Vec<Tree>) = open.iter().flat_map(smaller).unzip();
            open.clear();
            for (owner, outcome) in owners.into_iter().zip(self.outcomes(trees)) {
                if let Some(outcome) = outcome.filter(Outcome::differs)
                    && open.last() != Some(&owner)
                {
                    differing[owner] = outcome;
                    open.push(owner);
                }
            }
        }
    }
}

/// On one line, without the console's indentation.
fn brief(answer: &str) -> String {
    let lines: Vec<&str> = answer.split(['\n', '\r']).map(str::trim_start).collect();
    lines.join(" ").chars().take(400).collect()
}
