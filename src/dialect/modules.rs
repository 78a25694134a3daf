//! How each dialect loads a module and treats its variables and outputs.

use super::Dialect;

#[derive(Debug)]
pub(crate) struct ModuleProfile {
    /// Files ending in `.tofu` are read, and hide the `.tf` file of the same name.
    pub tofu_files: bool,
}

impl ModuleProfile {
    pub(super) const fn of(dialect: Dialect) -> Self {
        Self { tofu_files: matches!(dialect, Dialect::OpenTofu) }
    }
}
