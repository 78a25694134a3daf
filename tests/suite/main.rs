//! The integration tests, as one binary so that they link once.

mod catalogue;
#[cfg(feature = "cli")]
mod cli;
mod compare;
#[cfg(feature = "cli")]
mod console;
#[cfg(feature = "cli")]
mod docs;
mod evaluation;
#[cfg(feature = "cli")]
mod explain;
mod files;
#[cfg(feature = "edit")]
mod folding;
mod functions;
mod grammar;
mod host;
#[cfg(feature = "edit")]
mod interop;
mod layers;
mod legacy;
mod limits;
#[cfg(feature = "cli")]
mod mistakes;
mod modules;
mod plans;
mod properties;
#[cfg(feature = "cli")]
mod secrets;
mod serde_values;
#[cfg(feature = "cli")]
mod support;
#[cfg(feature = "cli")]
mod warnings;
