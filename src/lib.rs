//! Evaluates HCL expressions and modules exactly as Terraform does (0.7, 0.11, 0.12, 1.x and
//! OpenTofu), with no Terraform, providers or network.
//!
//! ```
//! use hcl_eval::{Engine, Inputs, Vars};
//!
//! let engine = Engine::default();
//!
//! // An expression, with values that you supply.
//! let port = engine.compile("try(tonumber(var.port), 443)")?;
//! assert_eq!(port.eval(&Vars::new().set("var.port", "https"))?.as_i64(), Some(443));
//!
//! // A module, with no `terraform init`.
//! let module = engine.load_module("examples/web")?;
//! let prod = module.instantiate(Inputs::new().set("environment", "prod"))?;
//! assert_eq!(prod.output("name")?.as_str(), Some("shop-prod"));
//! # Ok::<(), hcl_eval::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Choose a [`Dialect`], [`Limits`], a [`Host`] and functions of your own | [`Engine::builder`] |
//! | Evaluate an expression in [`Vars`] or any other [`Scope`] | [`Engine::compile`] |
//! | Read a result, which may be unknown or sensitive in part | [`Value`] |
//! | Evaluate a folder, with a [`Plan`] or without | [`Engine::load_module`] |
//! | Learn why a value is what it is | [`Expression::explain`] |
//! | See what an upgrade changes | [`Comparer`] |
//!
//! The `edit` feature adds evaluating and rewriting hcl-edit trees, and `cli` adds the command.
//! Both are on by default.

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

pub use builtins::Builtin;
pub use compare::{Answers, Comparer, Comparison, Difference};
pub use diagnostic::{
    Class, Error, ErrorKind, Limit, Limits, Place, Position, Report, Result, Source, Span,
    escape_controls,
};
pub use dialect::{Dialect, ParseDialectError};
pub use engine::{Block, Document, Engine, EngineBuilder, Expression, eval};
pub use eval::{Declaration, Provenance, Reference, Remark, Role, Scope, Trace, Vars};
pub use function::{Argument, Callable, Nullable, Outcome, Rest};
/// The version of hcl-edit whose trees this crate takes and gives.
#[cfg(feature = "edit")]
pub use hcl_edit as edit;
pub use host::Host;
pub use module::{
    Assignment, Configuration, Inputs, Instance, Listing, Mode, Module, Origin, Output, Unexpanded,
    VariableReport,
};
pub use plan::Plan;
pub use value::{Members, Number, Path, PathStep, Type, Value};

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
    #[doc = include_str!("../docs/limits.md")]
    struct Limits;
    #[doc = include_str!("../docs/modules.md")]
    struct Modules;
    #[doc = include_str!("../docs/plans.md")]
    struct Plans;
    #[doc = include_str!("../README.md")]
    struct Readme;
}
