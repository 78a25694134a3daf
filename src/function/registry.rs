//! The functions that an engine can call, by name.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::Function;
use crate::diagnostic::Error;
use crate::dialect::Dialect;

#[derive(Clone)]
pub(crate) struct Registry {
    /// Shared by every engine of a dialect.
    pub builtins: &'static HashMap<SmolStr, Function>,
    pub hosts: HashMap<SmolStr, Function>,
    /// The error for a name that is not here, with whatever hint the catalogue can give.
    pub explain_missing: fn(&str, Dialect) -> Error,
}

impl Registry {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Function> {
        if !self.hosts.is_empty()
            && let Some(function) = self.hosts.get(name)
        {
            return Some(function);
        }
        self.builtins.get(name)
    }
}
