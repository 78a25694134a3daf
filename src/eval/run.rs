//! What one evaluation shares with those that it starts.

use super::Scope;
use super::vars::TemplateVars;
use crate::diagnostic::{Class, Error, Limit, Result, Source, with_stack};
use crate::function::{Budget, Call, Environment, Renderer};
use crate::syntax::ast::{Ast, Attribute, Expr, NodeId};
use crate::syntax::{parse_body, parse_template};
use crate::value::{Rules, Value};

#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub environment: &'a Environment,
    pub budget: &'a Budget,
    pub observer: Option<&'a dyn Observer>,
    /// Only the type and marks of the result matter, so no host function is called.
    pub speculative: bool,
    /// Whether the expression stands alone, as in a console, and not in a module.
    pub interactive: bool,
    template_depth: u32,
}

/// Watches each node being evaluated. Calls nest.
pub(crate) trait Observer {
    fn enter(&self, ast: &Ast, node: NodeId, speculative: bool);

    fn leave(&self, ast: &Ast, node: NodeId, result: &Result<Value>);
}

impl<'a> Run<'a> {
    pub fn new(environment: &'a Environment, budget: &'a Budget) -> Self {
        Self {
            environment,
            budget,
            observer: None,
            speculative: false,
            interactive: false,
            template_depth: 0,
        }
    }

    pub fn observed_by(self, observer: &'a dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Checks the references of `expr`, then evaluates it.
    #[inline]
    pub fn evaluate(self, ast: &Ast, expr: Expr, scope: &dyn Scope) -> Result<Value> {
        let legacy = self.environment.dialect.profile().syntax.interpolation_language;
        with_stack(|| {
            if legacy {
                super::hil::evaluate(self, ast, expr, scope)
            } else {
                super::hcl::evaluate(self, ast, expr, scope)
            }
        })
        .and_then(|value| value.within(&self.environment.limits))
        .and_then(Value::without_stray_type)
        .or_else(|error| {
            let is_charged = error.class() != Class::Limit;
            self.budget.spend_bytes(if is_charged { error.weight() } else { 0 }).and(Err(error))
        })
        .map_err(|error| error.at(ast.node(expr.root).span).in_source(&ast.source))
    }

    #[inline]
    pub fn rules(&self) -> Rules {
        Rules::of(self.environment.dialect)
    }

    /// A chain of operators is flat in the source but deep in the tree, so it gets far more room.
    pub(super) fn check_depth(&self, depth: u64) -> Result<()> {
        const CHAIN_PER_LEVEL: u64 = 512;
        self.environment.limits.check(Limit::Nesting, depth / CHAIN_PER_LEVEL)
    }

    pub(super) fn call(&self) -> Call<'_> {
        Call {
            environment: self.environment,
            budget: self.budget,
            renderer: self,
            interactive: self.interactive,
        }
    }
}

impl Renderer for Run<'_> {
    fn render(&self, template: Source, variables: &Value) -> Result<Value> {
        let Environment { dialect, limits, .. } = self.environment;
        let inner = Self { template_depth: self.template_depth + 1, observer: None, ..*self };
        limits.check(Limit::Nesting, inner.template_depth.into())?;
        self.budget.spend(template.text().len() as u64 / 4)?;
        let (ast, expr) = parse_template(template, dialect.profile(), limits)?;
        inner.evaluate(&ast, expr, &TemplateVars(variables))
    }

    fn constants(&self, file: Source) -> Result<Value> {
        let Environment { dialect, limits, .. } = self.environment;
        let (ast, body) = parse_body(file, dialect.profile(), limits)?;
        if let Some(block) = body.blocks.first() {
            let error = Error::new("expected only `name = value`, found a block");
            return Err(error.placed(&ast.source.place(block.header_span)));
        }
        let unobserved = Self { observer: None, ..*self };
        let entries = body.attributes.iter().map(|&Attribute { name, value, .. }| {
            Ok((ast.name(name), unobserved.constant(&ast, value, value.root)?))
        });
        entries.collect::<Result<Vec<_>>>().map(Value::object)
    }

    fn template_depth(&self) -> u32 {
        self.template_depth
    }
}
