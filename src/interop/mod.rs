//! hcl-edit's trees in both directions, and documents folded to their values.

mod fold;
mod from_edit;
mod literal;
mod printer;
mod standalone;
mod to_edit;

/// The version of hcl-edit whose trees this crate takes and gives.
pub use hcl_edit as edit;
