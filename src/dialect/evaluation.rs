//! How each dialect evaluates operators and constructs.

use super::Dialect;

#[derive(Debug)]
pub(crate) struct EvaluationProfile {
    /// `&&` and `||` forgive an error on the side that does not decide.
    pub short_circuit_logic: bool,
}

impl EvaluationProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        Self { short_circuit_logic: dialect.since(Dialect::V1) }
    }
}
