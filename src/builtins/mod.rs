//! The built-in functions: one file for each family, and a catalogue of which dialects have each.

mod catalogue;
mod control;
mod conversion;
mod crypto;
mod encoding;
mod file;
mod format;
mod legacy;
mod list;
mod map;
mod network;
mod numeric;
mod query;
mod regex;
mod set;
mod shape;
mod string;
mod tfvars;
mod time;

pub use catalogue::Builtin;
pub(crate) use catalogue::registry;
