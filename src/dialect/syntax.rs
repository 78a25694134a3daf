//! What each dialect can parse.

use super::Dialect;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SyntaxProfile {
    /// A function name may have `::` in it.
    pub namespaced_functions: bool,
}

impl SyntaxProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        Self { namespaced_functions: dialect.since(Dialect::V1) }
    }
}
