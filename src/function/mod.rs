//! Signatures, typed arguments, and the one pipeline that every call goes through.

mod arguments;
mod call;
mod legacy;
mod outcome;
mod pipeline;
mod registry;
mod signature;
mod splats;

pub use arguments::{Argument, Nullable, Rest};
pub(crate) use arguments::{DYNAMIC, MARKS, NULL, Raw, UNKNOWN};
pub(crate) use call::{Budget, Call, Deferred, Environment, Renderer};
pub(crate) use legacy::{Legacy, LegacyBody};
pub use outcome::Outcome;
pub(crate) use pipeline::{Body, Cost, Function};
pub(crate) use registry::Registry;
pub use signature::Callable;
pub(crate) use splats::RecentSplats;
