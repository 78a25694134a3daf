//! hcl-edit's trees in both directions, and documents folded to their values.

mod fold;
mod from_edit;
mod literal;
mod printer;
mod standalone;
mod to_edit;
