//! How each dialect loads a module and treats its variables and outputs.

use super::Dialect;

#[derive(Debug)]
pub(crate) struct ModuleProfile {
    /// The first and last release of the line, for `required_version`.
    pub releases: [[u64; 3]; 2],
    /// Values are strings, lists and maps, by the rules in `module/load/legacy.rs`.
    pub string_values: bool,
    /// There are `locals` blocks.
    pub local_values: bool,
    /// Files ending in `.tofu` are read, and hide the `.tf` file of the same name.
    pub tofu_files: bool,
    /// `tofu.workspace` means `terraform.workspace`.
    pub tofu_object: bool,
    /// A resource may have `enabled` in its `lifecycle` block.
    pub enabled_argument: bool,
    /// A variable's type may be written in quotes.
    pub quoted_types: bool,
    /// Variables, outputs and resources may have conditions, and be sensitive or ephemeral.
    pub conditions_and_marks: bool,
    /// A module block may have `count`, `for_each` and `depends_on`.
    pub repeated_modules: bool,
    /// A module's `source` may be computed from locals.
    pub computed_sources: bool,
    /// Only a variable with `const = true` can be used in a module's `source`.
    pub constant_variables: bool,
    /// A `source` such as `modules/net` is a local path.
    pub bare_local_sources: bool,
    /// An output may have a `type`, and modules whose outputs all do make a list or map.
    pub typed_outputs: bool,
    /// The instances of a module that has no outputs are left out of its value.
    pub omits_silent_modules: bool,
    /// An output of the root module may be `deprecated`.
    pub deprecates_root_outputs: bool,
    /// What the `depends_on` of an output names must be declared.
    pub checks_output_ordering: bool,
    /// `count` may be ephemeral.
    pub ephemeral_counts: bool,
    /// An empty set for `for_each` must still be one of strings.
    pub checks_empty_for_each: bool,
    /// Every module is first evaluated with its variables unknown, and an error there counts.
    pub validates_without_inputs: bool,
    /// A null of no type stays so when it is passed to a child's variable.
    pub passes_nulls_untyped: bool,
    /// The strongest value from the environment and automatic files must parse, even if a flag overrides it.
    pub checks_automatic_inputs: bool,
    /// A reference to an output that a child lacks is a static error.
    pub checks_output_names: bool,
    /// An attribute of a resource with `count` or `for_each` needs an instance key first.
    pub requires_instance_keys: bool,
    /// A bad value for a variable that is not declared is an error.
    pub checks_undeclared_inputs: bool,
    /// A bad value in the environment is an error even when another source overrides it.
    pub checks_overridden_environment: bool,
}

impl ModuleProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        let (is_tofu, is_current) =
            (matches!(dialect, Dialect::OpenTofu), dialect.since(Dialect::V1));
        let is_terraform = matches!(dialect, Dialect::V1);
        Self {
            releases: match dialect {
                Dialect::V0_7 => [[0, 7, 0], [0, 7, 13]],
                Dialect::V0_11 => [[0, 11, 0], [0, 11, 15]],
                Dialect::V0_12 => [[0, 12, 0], [0, 12, 31]],
                Dialect::V1 | Dialect::OpenTofu => [[1, 0, 0], [1, u64::MAX, 0]],
            },
            string_values: dialect.is_legacy(),
            local_values: dialect.since(Dialect::V0_11),
            tofu_files: is_tofu,
            tofu_object: is_tofu,
            enabled_argument: is_tofu,
            quoted_types: !is_current,
            conditions_and_marks: is_current,
            repeated_modules: is_current,
            computed_sources: is_current,
            constant_variables: is_terraform,
            bare_local_sources: dialect.is_legacy(),
            typed_outputs: is_terraform,
            omits_silent_modules: is_tofu,
            ephemeral_counts: is_tofu,
            deprecates_root_outputs: is_tofu,
            checks_output_ordering: is_current,
            checks_empty_for_each: is_tofu,
            validates_without_inputs: !dialect.is_legacy(),
            passes_nulls_untyped: !is_current,
            checks_automatic_inputs: is_terraform,
            checks_output_names: !is_current,
            requires_instance_keys: !dialect.is_legacy(),
            checks_undeclared_inputs: !is_current,
            checks_overridden_environment: dialect.is_legacy(),
        }
    }
}
