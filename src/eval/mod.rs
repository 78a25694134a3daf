//! The interpreters, and the scope that they find references in.

mod bindings;
mod constraint;
mod hcl;
mod hil;
mod run;
mod scope;
mod trace;
mod vars;

pub(crate) use constraint::read_constraint;
pub(crate) use run::{Observer, Run};
pub use scope::{Declaration, Reference, Scope};
pub(crate) use trace::record;
pub use trace::{Provenance, Remark, Role, Trace};
pub use vars::Vars;
