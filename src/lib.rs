//! Evaluates HCL expressions and modules exactly as Terraform does.
#![allow(dead_code, unused_imports)]

mod builtins;
mod codec;
mod compare;
mod diagnostic;
mod dialect;
mod engine;
mod eval;
mod function;
mod host;
#[cfg(feature = "edit")]
mod interop;
mod lint;
mod module;
mod plan;
mod syntax;
mod value;

pub use builtins::*;
pub use codec::*;
pub use compare::*;
pub use diagnostic::*;
pub use dialect::*;
pub use engine::*;
pub use eval::*;
pub use function::*;
pub use host::*;
#[cfg(feature = "edit")]
pub use interop::*;
pub use lint::*;
pub use module::*;
pub use plan::*;
pub use syntax::*;
pub use value::*;

/// The Rust examples of the README and the docs, as doctests.
#[cfg(doctest)]
mod pages {
    #[doc = include_str!("../docs/cli.md")]
    struct Cli;
    #[doc = include_str!("../docs/dialects.md")]
    struct Dialects;
    #[cfg(feature = "edit")]
    #[doc = include_str!("../docs/embedding.md")]
    struct Embedding;
    #[doc = include_str!("../docs/modules.md")]
    struct Modules;
    #[doc = include_str!("../docs/plans.md")]
    struct Plans;
    #[doc = include_str!("../README.md")]
    struct Readme;
}
