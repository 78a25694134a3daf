//! Values to and from JSON, YAML, serde and console text.

mod abridged;
pub(crate) mod base64;
mod console;
mod json;
mod json_reader;
mod serde;
pub(crate) mod timestamp;
pub(crate) mod yaml;

pub(crate) use json::{JsonStyle, write_json};
pub(crate) use json_reader::{decode_json, read_json};
