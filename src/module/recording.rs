//! What a plan or state says of a configuration, in the form that the solver reads.

use std::fmt::Write;
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::Mode;
use crate::diagnostic::Result;
use crate::function::Budget;
use crate::value::{Value, is_printable};

pub(crate) trait Recording: Send + Sync {
    fn snapshot(&self) -> &Snapshot;

    /// What the file itself knows of each record's configuration, for when there is no source.
    fn outlines(&self, budget: &Budget) -> Result<Vec<Outline>>;
}

#[derive(Default)]
pub(crate) struct Snapshot {
    /// "plan" or "state".
    pub noun: &'static str,
    pub records: Vec<Record>,
    /// The positions of the records that will exist, by address.
    pub by_address: HashMap<SmolStr, usize>,
    /// The instance keys of each resource and module call, by its address. Null stands for no key.
    pub keys: HashMap<SmolStr, Vec<Value>>,
    pub variables: Vec<(SmolStr, Value)>,
    pub outputs: HashMap<SmolStr, Value>,
}

/// One resource instance.
pub(crate) struct Record {
    pub address: SmolStr,
    /// What comes before the resource's own address, such as `module.a["x"].`.
    pub prefix: SmolStr,
    pub mode: Mode,
    pub type_name: SmolStr,
    pub name: SmolStr,
    /// Its attributes, with an unknown for each that is not resolved; or why it has none.
    pub attributes: Result<Value, &'static str>,
    /// A data source that was read while planning is not one of the plan's changes.
    pub is_counted: bool,
}

#[derive(Default)]
pub(crate) struct Outline {
    /// An object of the arguments that have references, each an unknown that waits for those.
    pub configured: Option<Value>,
    pub depends_on: Vec<Arc<Group>>,
    /// Where the file leaves a doubt.
    pub notes: Vec<String>,
}

/// Some instances of one resource, shared by all that depend on them.
pub(crate) struct Group {
    pub resource: SmolStr,
    /// Positions of records.
    pub positions: Vec<usize>,
    pub addresses: Arc<[SmolStr]>,
}

impl Snapshot {
    pub fn group(&self, resource: &str, positions: Vec<usize>) -> Arc<Group> {
        let addresses =
            positions.iter().map(|&position| self.records[position].address.clone()).collect();
        Arc::new(Group { resource: resource.into(), positions, addresses })
    }
}

/// `block` followed by an instance key, spelled as in a plan. A null key adds nothing.
pub(crate) fn instance_address(block: &str, key: &Value) -> SmolStr {
    let mut address = String::from(block);
    if let Some(text) = key.as_str() {
        address.push_str("[\"");
        for (at, character) in text.char_indices() {
            let _ = match character {
                '\n' | '\r' | '\t' | '"' | '\\' => {
                    write!(address, "{}", character.escape_default())
                }
                '$' | '%' if text[at + 1..].starts_with('{') => {
                    write!(address, "{character}{character}")
                }
                _ if is_printable(character) => address.write_char(character),
                ..='\u{ffff}' => write!(address, "\\u{:04x}", u32::from(character)),
                _ => write!(address, "\\U{:08x}", u32::from(character)),
            };
        }
        address.push_str("\"]");
    } else if let Some(index) = key.as_i64() {
        let _ = write!(address, "[{index}]");
    }
    address.into()
}
