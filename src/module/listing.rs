//! The resource instances of a configuration, as data.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::diagnostic::Place;
use crate::value::Value;

/// The sort of block that declares a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// A `resource` block.
    Managed,
    /// A `data` block.
    Data,
    /// An `ephemeral` block.
    Ephemeral,
}

impl Mode {
    pub(crate) const ALL: [Self; 3] = [Self::Managed, Self::Data, Self::Ephemeral];

    /// The address of a resource within its module.
    pub(crate) fn address(self, type_name: &str, name: &str) -> String {
        if self == Self::Managed {
            format!("{type_name}.{name}")
        } else {
            format!("{self}.{type_name}.{name}")
        }
    }

    pub(crate) fn of_block(kind: &str) -> Option<Self> {
        match kind {
            "resource" => Some(Self::Managed),
            "data" => Some(Self::Data),
            "ephemeral" => Some(Self::Ephemeral),
            _ => None,
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["managed", "data", "ephemeral"][*self as usize])
    }
}

/// Every resource instance of a configuration, and what could not be listed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// Each instance comes after all that it depends on.
    pub instances: Vec<Instance>,
    /// The blocks and modules whose instances cannot be known.
    pub unexpanded: Vec<Unexpanded>,
    /// With a plan or state, each of its instances that is not listed, and why.
    pub skipped: Vec<(String, &'static str)>,
}

/// One instance of a resource or data source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// As in a plan: `module.net.aws_subnet.public["a"]`.
    pub address: String,
    /// Which sort of block declares it.
    pub mode: Mode,
    /// The resource type.
    pub type_name: String,
    /// The block's name.
    pub name: String,
    /// An object of its non-null arguments, and of the attributes that a plan, a state or
    /// [`supply`](super::Configuration::supply) has given. Nested blocks are tuples of objects.
    pub values: Value,
    /// Where its block is. `None` when there is only a plan or state.
    pub place: Option<Place>,
    /// Whether it is one of a plan's changes, or in the state.
    pub is_recorded: bool,
    /// What is in doubt about it.
    pub notes: Vec<String>,
    /// Shared, since many instances often depend on the same many.
    pub(super) dependencies: Vec<Arc<[SmolStr]>>,
}

impl Instance {
    /// The instances that it refers to, directly or through variables, locals and outputs.
    pub fn depends_on(&self) -> impl Iterator<Item = &str> {
        self.dependencies.iter().flat_map(|group| group.iter()).map(SmolStr::as_str)
    }
}

/// A resource or module call whose instances cannot be known.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unexpanded {
    /// The block's address.
    pub address: String,
    /// Why.
    pub reason: String,
    /// The addresses that its `count` or `for_each` waits for.
    pub needs: Vec<String>,
}
