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
    /// `string`, `number`, `bool` and `any` alone are not references, so that a call can take a type.
    pub reserves_type_keywords: bool,
    /// A call to a missing provider function is an error that `try` cannot catch.
    pub checks_provider_functions: bool,
    /// Products widen to stay exact, remainders keep their precision, and fractions that print alike are equal.
    pub refined_arithmetic: bool,
    /// A null, an unknown or an empty collection keeps its own type where `any` is wanted.
    pub conversion_keeps_types: bool,
    /// Arithmetic on an integer and then a float is done on floats.
    pub promotes_integers: bool,
    /// Indexing an unknown object gives the type of the attribute, or fails if there is none.
    pub indexes_unknown_objects: bool,
}

impl EvaluationProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        Self {
            short_circuit_logic: dialect.since(Dialect::V1),
            refines_unknowns: dialect.since(Dialect::V1),
            unifies_mixed_collections: dialect.since(Dialect::V1),
            promotes_integers: dialect.since(Dialect::V0_11),
            optional_attributes: dialect.since(Dialect::V1),
            reserves_type_keywords: matches!(dialect, Dialect::V1),
            checks_provider_functions: matches!(dialect, Dialect::OpenTofu),
            refined_arithmetic: dialect.since(Dialect::V1),
            conversion_keeps_types: dialect.since(Dialect::V1),
            indexes_unknown_objects: matches!(dialect, Dialect::V1),
        }
    }
}
