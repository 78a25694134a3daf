//! The bounds that keep untrusted input from taking a host down.

use std::fmt;

use super::{Error, ErrorKind, Result};

/// One of the bounds in [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes in one expression, or in one file that is read.
    SourceSize,
    /// How deeply source text, templates and values nest.
    Nesting,
    /// How deeply modules call each other.
    ModuleDepth,
    /// Resource and module instances in one configuration.
    Instances,
    /// Work done for one expression or one configuration.
    Steps,
    /// Approximate bytes in one value, with shared parts counted each time they appear.
    ValueSize,
}

impl Limit {
    /// Every limit.
    pub const ALL: [Self; 6] = [
        Self::SourceSize,
        Self::Nesting,
        Self::ModuleDepth,
        Self::Instances,
        Self::Steps,
        Self::ValueSize,
    ];

    /// The name that messages and the command line use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::SourceSize => "source-size",
            Self::Nesting => "nesting",
            Self::ModuleDepth => "module-depth",
            Self::Instances => "instances",
            Self::Steps => "steps",
            Self::ValueSize => "value-size",
        }
    }

    const fn default_maximum(self) -> u64 {
        match self {
            Self::SourceSize => 32 << 20,
            Self::Nesting => 256,
            Self::ModuleDepth => 64,
            Self::Instances => 200_000,
            Self::Steps => 20_000_000,
            Self::ValueSize => 128 << 20,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The maximum for each [`Limit`]. The defaults are far above real use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits([u64; Limit::ALL.len()]);

impl Default for Limits {
    fn default() -> Self {
        Self(Limit::ALL.map(Limit::default_maximum))
    }
}

impl Limits {
    /// The maximum allowed for `limit`.
    pub const fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    /// These limits with one maximum changed.
    #[must_use]
    pub const fn with(mut self, limit: Limit, maximum: u64) -> Self {
        self.0[limit as usize] = maximum;
        self
    }

    #[inline]
    pub(crate) fn check(&self, limit: Limit, amount: u64) -> Result<()> {
        if amount > self.get(limit) { Err(self.exceeded(limit)) } else { Ok(()) }
    }

    /// Text may grow several times over when it is escaped or decoded, so it gets a part of the room.
    #[inline]
    pub(crate) fn check_text(&self, bytes: u64) -> Result<()> {
        self.check(Limit::ValueSize, bytes.saturating_mul(4))
    }

    #[cold]
    pub(crate) fn exceeded(&self, limit: Limit) -> Error {
        ErrorKind::Limit { limit, maximum: self.get(limit) }.into()
    }
}

/// Runs `work` with room on the stack for it, whatever the thread's own stack size.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const HEADROOM: usize = 1 << 20;
    stacker::maybe_grow(HEADROOM, 8 * HEADROOM, work)
}
