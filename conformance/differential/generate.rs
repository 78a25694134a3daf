//! Expressions drawn from a weighted grammar. `grammar.txt` explains the notation.

use std::collections::HashMap;
use std::fmt;

use fastrand::Rng;
use hcl_eval::Dialect;

/// One slot in this many is filled without regard to its type.
const ILL_TYPED: u32 = 40;

pub struct Grammar {
    rules: HashMap<&'static str, Vec<Choice>>,
    flags: Vec<&'static str>,
}

struct Choice {
    weight: u32,
    flag: Option<&'static str>,
    /// The text around the slots.
    texts: Vec<&'static str>,
    slots: Vec<Slot>,
}

struct Slot {
    rule: &'static str,
    flags: Vec<&'static str>,
}

/// An expression that remembers its parts: `texts[0]`, `parts[0]`, `texts[1]` and so on.
#[derive(Clone)]
pub struct Tree {
    texts: Vec<String>,
    parts: Vec<Tree>,
}

impl Grammar {
    pub fn of(dialect: Dialect) -> Self {
        let text = if dialect.is_legacy() {
            include_str!("legacy-grammar.txt")
        } else {
            include_str!("grammar.txt")
        };
        let flags = match dialect {
            Dialect::OpenTofu => vec!["modern", "opentofu"],
            Dialect::V1 => vec!["modern", "terraform"],
            _ => vec!["old"],
        };
        let mut rules: HashMap<_, Vec<_>> = HashMap::new();
        let mut rule = "";
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.strip_prefix("  ") {
                Some(line) => rules.entry(rule).or_default().extend(Choice::parse(line)),
                None => rule = line.trim_end_matches(':'),
            }
        }
        Self { rules, flags }
    }

    pub fn generate(&self, random: &mut Rng) -> Tree {
        let depth = random.u32(1..=4);
        self.expand("start", depth + 1, &self.flags, random)
    }

    fn expand(&self, rule: &str, depth: u32, flags: &[&'static str], random: &mut Rng) -> Tree {
        let choices = self.rules.get(rule).unwrap_or_else(|| panic!("no rule `{rule}`"));
        let enabled = choices.iter().filter(|c| c.flag.is_none_or(|flag| flags.contains(&flag)));
        let mut open: Vec<&Choice> = enabled.collect();
        let is_leaf = |choice: &&Choice| !choice.slots.iter().any(Slot::is_expression);
        if depth == 0 && open.iter().any(is_leaf) {
            open.retain(is_leaf);
        }
        let mut ticket = random.u32(..open.iter().map(|choice| choice.weight).sum::<u32>());
        let choice = open
            .into_iter()
            .find(|choice| ticket.checked_sub(choice.weight).map(|rest| ticket = rest).is_none())
            .expect("the ticket is below the total weight");
        let alias = choice.texts == ["", ""];
        let fill = |slot: &Slot| {
            let ill_typed = slot.is_expression() && random.u32(..ILL_TYPED) == 0;
            let rule = if ill_typed { "any" } else { slot.rule };
            let step = if alias { 0 } else { random.u32(1..=2) };
            self.expand(rule, depth.saturating_sub(step), &[flags, &slot.flags].concat(), random)
        };
        let mut parts: Vec<Tree> = choice.slots.iter().map(fill).collect();
        if alias {
            return parts.remove(0);
        }
        Tree { texts: choice.texts.iter().map(|text| text.replace('⏎', "\n")).collect(), parts }
    }
}

impl Choice {
    /// Reads `[WEIGHT×] [FLAG:] choice ¦ choice ...`.
    fn parse(line: &'static str) -> impl Iterator<Item = Self> {
        let (weight, line) = line.split_once("× ").unwrap_or(("1", line));
        let flagged = line.split_once(": ").filter(|(flag, _)| flag.chars().all(is_name));
        let (flag, line) = flagged.map_or((None, line), |(flag, line)| (Some(flag), line));
        line.split(" ¦ ").map(move |choice| {
            let mut pieces = choice.split('@');
            let mut texts = vec![pieces.next().unwrap_or_default()];
            let slot = |piece: &'static str| {
                let end = piece.find(|c| !is_name(c) && c != '+').unwrap_or(piece.len());
                texts.push(&piece[end..]);
                let mut names = piece[..end].split('+');
                Slot { rule: names.next().unwrap_or_default(), flags: names.collect() }
            };
            let slots = pieces.map(slot).collect();
            Self { weight: weight.parse().expect("a weight"), flag, texts, slots }
        })
    }
}

fn is_name(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_'
}

impl Slot {
    /// A rule in capitals is a list of literals or fragments.
    fn is_expression(&self) -> bool {
        self.rule.starts_with(char::is_lowercase)
    }
}

impl Tree {
    pub fn leaf(text: &str) -> Self {
        Self { texts: vec![text.into()], parts: Vec::new() }
    }

    /// Up to `count` smaller trees, shortest first: its branches alone, then with one pruned.
    pub fn smaller(&self, count: usize) -> Vec<Self> {
        let by_length = |mut trees: Vec<Self>| {
            trees.sort_by_cached_key(|tree| tree.to_string().len());
            trees
        };
        let mut trees = by_length(self.branches());
        trees.extend(by_length(self.pruned()));
        trees.truncate(count);
        trees
    }

    fn branches(&self) -> Vec<Self> {
        let inner = self.parts.iter().filter(|part| !part.parts.is_empty());
        inner.flat_map(|part| part.branches().into_iter().chain([part.clone()])).collect()
    }

    /// Each way to replace one branch with one of its own parts.
    fn pruned(&self) -> Vec<Self> {
        let mut trees = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            for replacement in part.parts.iter().cloned().chain(part.pruned()) {
                let mut tree = self.clone();
                tree.parts[index] = replacement;
                trees.push(tree);
            }
        }
        trees
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.texts[0])?;
        self.parts
            .iter()
            .zip(&self.texts[1..])
            .try_for_each(|(part, text)| write!(f, "{part}{text}"))
    }
}
