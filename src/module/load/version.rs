//! `required_version`, which a dialect meets if some release of its line does.

use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::Dialect;

type Version = [u64; 3];

struct Bound<'a> {
    operator: &'a str,
    version: Version,
    parts: usize,
}

pub(super) fn check(text: &str, dialect: Dialect) -> Result<()> {
    let refusal = |message: String| Error::from(ErrorKind::Configuration(message.into()));
    let bounds: Option<Vec<_>> = text.split(',').map(Bound::parse).collect();
    let bounds = bounds.ok_or_else(|| refusal(format!("{text:?} is not a version constraint")))?;
    let [first, last] = dialect.profile().modules.releases;
    // If any release meets them all, one at or just after a bound does.
    let edges = bounds.iter().flat_map(|&Bound { version: [major, minor, patch], .. }| {
        [[major, minor, patch], [major, minor, patch.saturating_add(1)]]
    });
    let mut candidates =
        edges.chain([first, last]).filter(|version| (first..=last).contains(version)).take(64);
    if candidates.any(|version| bounds.iter().all(|bound| bound.admits(version))) {
        return Ok(());
    }
    Err(refusal(format!("no release of the {dialect} dialect meets {text:?}"))
        .with_hint("choose another dialect"))
}

impl<'a> Bound<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (operator, number) =
            text.split_at(text.find(|next: char| next.is_ascii_alphanumeric())?);
        let operator = Some(operator.trim())
            .filter(|it| ["", "=", "!=", "<", "<=", ">", ">=", "~>"].contains(it))?;
        let release = number.trim().trim_start_matches('v').split(['-', '+']).next()?;
        let parts: Vec<u64> =
            release.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        Some(Self {
            operator,
            version: std::array::from_fn(|at| parts.get(at).copied().unwrap_or(0)),
            parts: parts.len().min(3),
        })
    }

    fn admits(&self, version: Version) -> bool {
        let order = version.cmp(&self.version);
        match self.operator {
            "!=" => order.is_ne(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            "~>" => order.is_ge() && version[..self.parts - 1] == self.version[..self.parts - 1],
            _ => order.is_eq(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dialect_meets_what_some_release_of_its_line_does() {
        for text in [">= 0.12", "~> 1.5.0", "1.3.7", "> 1.2, < 1.3, != 1.2.2"] {
            assert!(check(text, Dialect::V1).is_ok(), "{text}");
        }
        for text in ["< 0.13", "~> 0.12.0", ">= 2", "newest", ""] {
            assert!(check(text, Dialect::V1).is_err(), "{text}");
        }
    }
}
