//! Values to and from JSON, YAML, serde and console text.

mod abridged;
mod console;
mod json;
mod json_reader;
mod serde;
pub(crate) mod yaml;

pub(crate) use json::{JsonStyle, write_json};
pub(crate) use json_reader::read_json;
