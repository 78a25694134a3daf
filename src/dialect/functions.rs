//! Small differences inside functions that several dialects share.

use super::Dialect;

#[derive(Debug)]
pub(crate) struct FunctionProfile {
    /// An unknown result says what is known of it, such as that it is not null.
    pub refines_results: bool,
}

impl FunctionProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        Self { refines_results: dialect.since(Dialect::V1) }
    }
}
