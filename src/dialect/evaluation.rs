//! How each dialect evaluates operators and constructs.

use super::Dialect;

#[derive(Debug)]
pub(crate) struct EvaluationProfile {
    /// `&&` and `||` forgive an error on the side that does not decide.
    pub short_circuit_logic: bool,
    /// An unknown result says what is certain of it, such as that it is not null.
    pub refines_unknowns: bool,
    /// Tuples unify with lists, and objects with maps, element by element.
    pub unifies_mixed_collections: bool,
    /// An object type may have `optional` attributes.
    pub optional_attributes: bool,
}

impl EvaluationProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        Self {
            short_circuit_logic: dialect.since(Dialect::V1),
            refines_unknowns: dialect.since(Dialect::V1),
            unifies_mixed_collections: dialect.since(Dialect::V1),
            optional_attributes: dialect.since(Dialect::V1),
        }
    }
}
