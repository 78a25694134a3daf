//! A compiled expression.

use std::fmt;

use triomphe::Arc;

use super::Engine;
use crate::diagnostic::{Place, Result};
use crate::eval::{Reference, Run, Scope, Trace, record};
use crate::function::Budget;
use crate::syntax::ast::{Ast, Expr};
use crate::value::Value;

/// A parsed expression, to evaluate any number of times, on any thread. Cheap to clone.
#[derive(Clone)]
pub struct Expression {
    pub(crate) engine: Engine,
    pub(crate) ast: Arc<Ast>,
    pub(crate) expr: Expr,
}

impl Expression {
    /// Evaluates it, with its references looked up in `scope`. `&()` is the empty scope.
    pub fn eval(&self, scope: &dyn Scope) -> Result<Value> {
        let budget = Budget::new(&self.engine.0.limits);
        let value = self.run(&budget).evaluate(&self.ast, self.expr, scope)?;
        value
            .check_printable(&self.engine.0.limits)
            .map_err(|error| error.placed(&self.place()))?;
        Ok(value)
    }

    /// Evaluates it, and also tells how the result came about.
    pub fn explain(&self, scope: &dyn Scope) -> (Result<Value>, Trace) {
        let budget = Budget::new(&self.engine.0.limits);
        record(self.run(&budget), &self.ast, self.expr, scope)
    }

    #[inline]
    fn run<'a>(&'a self, budget: &'a Budget) -> Run<'a> {
        let mut run = Run::new(&self.engine.0, budget);
        run.interactive = true;
        run
    }

    /// Every reference in it that no `for` binds, in any branch.
    pub fn references(&self) -> impl ExactSizeIterator<Item = Reference<'_>> {
        self.ast.references(self.expr.references).iter().map(|site| Reference::new(&self.ast, site))
    }

    /// Where it stands in its source.
    pub fn place(&self) -> Place {
        self.ast.place(self.expr.root)
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Expression({})", self.place())
    }
}
