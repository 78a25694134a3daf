//! What each dialect can parse.

use super::Dialect;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SyntaxProfile {
    /// A function name may have `::` in it.
    pub namespaced_functions: bool,
    /// Files are HCL1, and expressions stand only in strings, in the interpolation language.
    pub interpolation_language: bool,
    /// There are bools, comparisons, conditionals and operator precedence.
    pub logic: bool,
    /// In an interpolation, `017` is octal, `6.` is a number and unknown escapes stay as written.
    pub loose_literals: bool,
}

impl SyntaxProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        Self {
            namespaced_functions: dialect.since(Dialect::V1),
            interpolation_language: dialect.is_legacy(),
            logic: dialect.since(Dialect::V0_11),
            loose_literals: !dialect.since(Dialect::V0_11),
        }
    }
}
