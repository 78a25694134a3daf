//! Small differences inside functions that several dialects share.

use super::Dialect;

#[derive(Debug)]
pub(crate) struct FunctionProfile {
    /// An unknown result says what is known of it, such as that it is not null.
    pub refines_results: bool,
    /// `flatten` keeps a null list, and `coalescelist` passes over one.
    pub passes_over_null_collections: bool,
    /// `element` counts a negative index from the end.
    pub wraps_negative_indexes: bool,
    /// `lookup` answers even when another entry is unknown.
    pub reads_partly_known_maps: bool,
    /// In a set operation, an empty set of no particular type takes the type of the others.
    pub ignores_untyped_empty_sets: bool,
    /// `ceil` and `floor` keep every digit, and do not go through a 64-bit float.
    pub rounds_exactly: bool,
    /// `tostring` and its kin give a type to a null or unknown that has none.
    pub converts_untyped_values: bool,
    /// `issensitive` answers for a sensitive value that is not known yet.
    pub knows_sensitivity_early: bool,
}

impl FunctionProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        Self {
            refines_results: dialect.since(Dialect::V1),
            passes_over_null_collections: dialect.since(Dialect::V1),
            wraps_negative_indexes: dialect.since(Dialect::V1),
            reads_partly_known_maps: dialect.since(Dialect::V1),
            ignores_untyped_empty_sets: dialect.since(Dialect::V1),
            rounds_exactly: dialect.since(Dialect::V1),
            converts_untyped_values: dialect.since(Dialect::V1),
            knows_sensitivity_early: !matches!(dialect, Dialect::OpenTofu),
        }
    }
}
