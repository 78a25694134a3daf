//! The built-in functions: one file for each family, and a catalogue of which dialects have each.

mod catalogue;
mod control;
mod conversion;
mod legacy;
mod list;
mod map;
mod numeric;
mod query;
mod set;
mod shape;
mod crypto;
mod encoding;
mod file;
mod format;
mod network;
mod regex;
mod string;
mod time;

pub(crate) use catalogue::registry;
