//! The front door: an engine, and the expressions that it compiles.

mod document;
mod expression;

use std::fmt;
use std::sync::Arc;

pub use document::{Block, Document};
pub use expression::Expression;

use crate::builtins;
use crate::diagnostic::{Limits, Result, Source};
use crate::dialect::Dialect;
use crate::function::{Callable, Environment, Function};
use crate::host::Host;
use crate::syntax::{parse_bare_expression, parse_expression};
use crate::value::Value;

/// Evaluates an expression that has no references, as Terraform 1.x does.
///
/// ```
/// assert_eq!(hcl_eval::eval(r#"try(tobool("yes"), false)"#)?.as_bool(), Some(false));
/// # Ok::<(), hcl_eval::Error>(())
/// ```
pub fn eval(text: &str) -> Result<Value> {
    Engine::default().compile(text)?.eval(&())
}

/// A dialect with its functions, limits and host. Immutable, cheap to clone, `Send` and `Sync`.
#[derive(Clone)]
pub struct Engine(pub(crate) Arc<Environment>);

impl Default for Engine {
    fn default() -> Self {
        Self::new(Dialect::default())
    }
}

impl Engine {
    /// An engine with the default limits, and no access to files, the clock or randomness.
    pub fn new(dialect: Dialect) -> Self {
        Self::builder(dialect).build()
    }

    /// Starts an engine that has other limits, a host or functions of your own.
    pub fn builder(dialect: Dialect) -> EngineBuilder {
        EngineBuilder(Environment {
            dialect,
            limits: Limits::default(),
            host: Host::default(),
            functions: builtins::registry(dialect),
        })
    }

    /// An engine with the same limits, host and host functions, for another dialect.
    #[must_use]
    pub fn with_dialect(&self, dialect: Dialect) -> Self {
        let mut builder = Self::builder(dialect).limits(self.0.limits).host(self.0.host.clone());
        builder.0.functions.hosts = self.0.functions.hosts.clone();
        builder.build()
    }

    /// The dialect that it follows.
    pub fn dialect(&self) -> Dialect {
        self.0.dialect
    }

    /// The name of every function that it can call, in no order.
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let functions = &self.0.functions;
        let builtins =
            functions.builtins.keys().filter(|name| !functions.hosts.contains_key(*name));
        builtins.chain(functions.hosts.keys()).map(|name| name.as_str())
    }

    /// Parses an expression: the right-hand side of an attribute, or for 0.7 and 0.11 what stands
    /// between `${` and `}`.
    pub fn compile(&self, text: &str) -> Result<Expression> {
        let (ast, expr) = parse_bare_expression(text, self.0.dialect.profile(), &self.0.limits)?;
        Ok(Expression { engine: self.clone(), ast, expr })
    }

    /// Like [`Engine::compile`], under a name of your own for errors to show.
    pub fn compile_source(&self, source: Source) -> Result<Expression> {
        let (ast, expr) = parse_expression(source, self.0.dialect.profile(), &self.0.limits)?;
        Ok(Expression { engine: self.clone(), ast, expr })
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("dialect", &self.0.dialect).finish_non_exhaustive()
    }
}

/// Builds an [`Engine`].
#[must_use]
pub struct EngineBuilder(Environment);

impl EngineBuilder {
    /// Sets the limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.0.limits = limits;
        self
    }

    /// Sets what functions may reach: files, the clock and randomness.
    pub fn host(mut self, host: Host) -> Self {
        self.0.host = host;
        self
    }

    /// Adds a function, or replaces a built-in one. Its signature says how arguments are converted;
    /// see [`Argument`](crate::Argument) and [`Outcome`](crate::Outcome).
    ///
    /// ```
    /// use hcl_eval::{Dialect, Engine};
    ///
    /// let engine = Engine::builder(Dialect::V1).function("slug", |text: &str| text.replace(' ', "-")).build();
    /// assert_eq!(engine.compile(r#"slug("a b")"#)?.eval(&())?.as_str(), Some("a-b"));
    /// # Ok::<(), hcl_eval::Error>(())
    /// ```
    pub fn function<Marker>(mut self, name: &str, body: impl Callable<Marker>) -> Self {
        let mut function = Function::new(body).nullable();
        function.is_hosts = true;
        self.0.functions.hosts.insert(name.into(), function);
        self
    }

    /// Finishes the engine.
    pub fn build(self) -> Engine {
        Engine(Arc::new(self.0))
    }
}
