//! From files to a checked tree of module definitions.

mod block;
mod declare;
mod definition;
mod early;
mod files;
mod graph;
mod item;
pub(crate) mod legacy;
mod line_endings;
mod link;
mod resource;
mod secrets;
mod settings;
mod target;
mod tree;
mod variable;
mod version;

pub(crate) use block::Formula;
pub(crate) use definition::{
    Content, Definition, Edge, Item, ItemId, ItemKind, ModuleCall, Nested, OutputBlock, Repetition,
    Resource, Rule,
};
pub(crate) use files::{VALUES, parse, read_bytes, read_source, sorted_names, unreadable};
pub(crate) use graph::Graph;
pub(crate) use line_endings::kept_line_ending;
pub(crate) use link::MOST_ERRORS;
pub(crate) use link::Purpose;
pub(crate) use target::{Context, Target};
pub(crate) use tree::{Child, NodeId, Tree};
pub(crate) use variable::Variable;

use crate::diagnostic::{Error, ErrorKind, Place, Text};

fn misconfigured(message: impl Into<Text>, place: &Place) -> Error {
    Error::from(ErrorKind::Configuration(message.into())).placed(place)
}
