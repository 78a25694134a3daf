//! The built-in functions: one file for each family, and a catalogue of which dialects have each.

mod catalogue;
mod control;
mod legacy;

pub(crate) use catalogue::registry;
