//! Which release of the language to follow, and what that changes.
//!
//! This is the only place that tests a version. Everything else reads a behaviour-named field.

mod evaluation;
mod functions;
mod modules;
mod set;
mod syntax;

use std::fmt;
use std::str::FromStr;

pub(crate) use evaluation::EvaluationProfile;
pub(crate) use functions::FunctionProfile;
pub(crate) use modules::ModuleProfile;
pub(crate) use set::Dialects;
pub(crate) use syntax::SyntaxProfile;

/// A release line of Terraform or OpenTofu.
///
/// ```
/// use hcl_eval::Dialect;
///
/// assert_eq!("0.11.14".parse(), Ok(Dialect::V0_11));
/// assert_eq!(Dialect::default().to_string(), "1.x");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// Terraform 0.7: interpolation without bools, comparisons, conditionals or precedence.
    V0_7,
    /// Terraform 0.11: the last release of the interpolation language.
    V0_11,
    /// Terraform 0.12: the first release with typed expressions.
    V0_12,
    /// Terraform 1.x.
    #[default]
    V1,
    /// OpenTofu.
    OpenTofu,
}

impl Dialect {
    /// Every dialect, oldest first.
    pub const ALL: [Self; 5] = [Self::V0_7, Self::V0_11, Self::V0_12, Self::V1, Self::OpenTofu];

    /// The name that [`FromStr`] reads and `--dialect` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::V0_7 => "0.7",
            Self::V0_11 => "0.11",
            Self::V0_12 => "0.12",
            Self::V1 => "1.x",
            Self::OpenTofu => "opentofu",
        }
    }

    /// Whether expressions are written in the interpolation language that came before 0.12.
    pub const fn is_legacy(self) -> bool {
        matches!(self, Self::V0_7 | Self::V0_11)
    }

    pub(crate) const fn profile(self) -> &'static Profile {
        match self {
            Self::V0_7 => &const { Profile::of(Self::V0_7) },
            Self::V0_11 => &const { Profile::of(Self::V0_11) },
            Self::V0_12 => &const { Profile::of(Self::V0_12) },
            Self::V1 => &const { Profile::of(Self::V1) },
            Self::OpenTofu => &const { Profile::of(Self::OpenTofu) },
        }
    }

    const fn since(self, first: Self) -> bool {
        self as u8 >= first as u8
    }
}

/// How a dialect behaves, grouped by the layer that asks.
#[derive(Debug)]
pub(crate) struct Profile {
    pub syntax: SyntaxProfile,
    pub evaluation: EvaluationProfile,
    pub functions: FunctionProfile,
    pub modules: ModuleProfile,
}

impl Profile {
    const fn of(dialect: Dialect) -> Self {
        Self {
            syntax: SyntaxProfile::of(dialect),
            evaluation: EvaluationProfile::of(dialect),
            functions: FunctionProfile::of(dialect),
            modules: ModuleProfile::of(dialect),
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name or version that selects no [`Dialect`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} selects no dialect; use 0.7, 0.11, 0.12, 1.x or opentofu, or a version of one")]
pub struct ParseDialectError(String);

impl FromStr for Dialect {
    type Err = ParseDialectError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_part = |part: &&str| *part == "x" || part.parse::<u32>().is_ok();
        let release = text.split_once('-').map_or(text, |(release, _)| release);
        let parts: Vec<&str> = release.trim_start_matches('v').split('.').collect();
        match parts[..] {
            ["opentofu" | "tofu"] => Ok(Self::OpenTofu),
            _ if parts.len() > 3 || !parts.iter().all(is_part) => {
                Err(ParseDialectError(text.into()))
            }
            ["0", "7", ..] => Ok(Self::V0_7),
            ["0", "11", ..] => Ok(Self::V0_11),
            ["0", "12", ..] => Ok(Self::V0_12),
            ["1", ..] => Ok(Self::V1),
            _ => Err(ParseDialectError(text.into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_version_selects_its_dialect() {
        assert_eq!("0.7.13".parse(), Ok(Dialect::V0_7));
        assert_eq!("v0.12.31".parse(), Ok(Dialect::V0_12));
        assert_eq!("1.15.0-rc1".parse(), Ok(Dialect::V1));
        for dialect in Dialect::ALL {
            assert_eq!(dialect.name().parse(), Ok(dialect));
        }
    }

    #[test]
    fn a_release_without_a_dialect_is_refused() {
        for text in ["0.13", "0.1", "2.0", "1.y", ""] {
            assert!(text.parse::<Dialect>().is_err(), "{text}");
        }
    }
}
