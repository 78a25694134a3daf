//! Sources, spans, limits and errors. Nothing here holds a value, so nothing here can leak one.

mod error;
mod limits;
mod render;
mod source;
mod suggest;

pub(crate) use error::Text;
pub use error::{Class, Error, ErrorKind, Result};
pub(crate) use limits::with_stack;
pub use limits::{Limit, Limits};
pub use render::{Report, escape_controls};
pub(crate) use render::{masked, quote};
pub use source::{Place, Position, Source, Span};
pub(crate) use suggest::nearest;
