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
    /// Emoji join into characters as in Unicode 9.
    pub early_emoji_clusters: bool,
    /// The version of Unicode whose letters can change case.
    pub case_unicode_version: usize,
    /// `substr` with a length of 0 gives nothing, not the rest.
    pub empty_substring: bool,
    /// `%-08f` fills with zeros on the left, not spaces on the right.
    pub zeros_beat_minus: bool,
    /// A pattern may say `(?<name>` and use any name of a Unicode category.
    pub regex_aliases: bool,
    /// JSON has `\b` and `\f`, not `\u0008` and `\u000c`.
    pub short_json_escapes: bool,
    /// A repeated JSON key's values need only convert to the type of the last.
    pub json_repeats_convert: bool,
    /// YAML has `0x` and `0o` numbers, and not `0b` or `_`.
    pub yaml_core_numbers: bool,
    /// Timestamps are read loosely, but no finer than nanoseconds.
    pub early_timestamps: bool,
    /// `formatdate` loses quoted text that ends the layout.
    pub drops_final_quoted_text: bool,
    /// Host and subnet numbers can be of any size, and a subnet's can be negative.
    pub wide_networks: bool,
    /// `cidrhost` counts a negative number from the end.
    pub hosts_from_the_end: bool,
    /// `cidrnetmask` takes IPv6.
    pub ipv6_netmasks: bool,
    /// `bcrypt` fails on more than 72 bytes, where it once ignored them.
    pub refuses_long_passwords: bool,
    /// `rsadecrypt` reads neither PKCS #8 nor OpenSSH keys.
    pub only_pkcs1_keys: bool,
    /// A template's variables must have names that it could refer to.
    pub checks_template_names: bool,
    /// A template can render another.
    pub nested_templates: bool,
    /// A template can give null.
    pub null_templates: bool,
    /// To `fileset`, `[!a]` means `[^a]`, and a choice in braces may contain `/`.
    pub extended_globs: bool,
    /// Set operations take elements that are tuples or objects.
    pub combines_sets_of_structures: bool,
    /// `encode_tfvars` takes a map as well as an object.
    pub encodes_maps_as_tfvars: bool,
}

impl FunctionProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        let current = dialect.since(Dialect::V1);
        let opentofu = matches!(dialect, Dialect::OpenTofu);
        Self {
            refines_results: current,
            passes_over_null_collections: current,
            wraps_negative_indexes: current,
            reads_partly_known_maps: current,
            ignores_untyped_empty_sets: current,
            rounds_exactly: current,
            converts_untyped_values: current,
            knows_sensitivity_early: !opentofu,
            early_emoji_clusters: !current,
            case_unicode_version: if current { 15 } else { 13 },
            empty_substring: current,
            zeros_beat_minus: current,
            regex_aliases: current,
            short_json_escapes: current,
            json_repeats_convert: !current,
            yaml_core_numbers: current,
            early_timestamps: !current,
            drops_final_quoted_text: !current,
            wide_networks: current,
            hosts_from_the_end: dialect.since(Dialect::V0_11),
            ipv6_netmasks: !current,
            refuses_long_passwords: current,
            only_pkcs1_keys: !current,
            checks_template_names: current,
            nested_templates: opentofu,
            null_templates: !matches!(dialect, Dialect::V1),
            extended_globs: opentofu,
            combines_sets_of_structures: current,
            encodes_maps_as_tfvars: !opentofu,
        }
    }
}
