//! The interpreter for 0.12 and later.
//!
//! It normally stops at the first error. Where Terraform drops errors but keeps what came of the
//! evaluation, as in a branch not taken, it is *forgiving*: a failing node gives an unknown of the
//! type that it would have had, and evaluation goes on.

mod advice;
mod bound;
mod call;
mod conditional;
mod construct;
mod logic;
mod loops;
mod notes;
mod traversal;

use super::bindings::Bindings;
use super::{Run, Scope};
use crate::diagnostic::{Error, Result, with_stack};
use crate::syntax::ast::{Ast, Expr, NodeId, NodeKind};
use crate::value::{BinaryOperator, Rules, Type, Value};

struct Interpreter<'a> {
    run: Run<'a>,
    rules: Rules,
    ast: &'a Ast,
    expr: Expr,
    bindings: Bindings<'a>,
    bound: bound::Bound,
    depth: u64,
    mode: Mode,
    forgiven: Forgiven,
    /// Whether the error on its way to the caller has its notes.
    has_noted: bool,
    /// Inside a `for` over a marked collection, whose elements are bound without their marks.
    handles_secrets: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// An error reaches the caller, so it is worth explaining well.
    Reporting,
    /// An error goes to `try` or `can`, so it must be cheap.
    Catching,
    Forgiving,
}

#[derive(Default)]
struct Forgiven {
    count: u32,
    first: Option<Error>,
}

#[inline]
pub(super) fn evaluate(run: Run<'_>, ast: &Ast, expr: Expr, scope: &dyn Scope) -> Result<Value> {
    let mut interpreter = Interpreter {
        run,
        rules: run.rules(),
        ast,
        expr,
        bindings: Bindings::new(ast, scope, run.budget),
        bound: bound::Bound::default(),
        depth: 0,
        mode: Mode::Reporting,
        forgiven: Forgiven::default(),
        has_noted: false,
        handles_secrets: false,
    };
    interpreter.bindings.reserves_type_keywords = interpreter.rules.0.reserves_type_keywords;
    interpreter.bindings.declare(expr)?;
    interpreter.eval(expr.root)
}

impl Interpreter<'_> {
    #[inline]
    fn eval(&mut self, id: NodeId) -> Result<Value> {
        match self.peek(id) {
            Some(value) => Ok(value.clone()),
            None => self.compute(id),
        }
    }

    fn compute(&mut self, id: NodeId) -> Result<Value> {
        self.depth += 1;
        let result = if self.depth.is_multiple_of(32) || self.run.observer.is_some() {
            self.compute_carefully(id)
        } else {
            self.dispatch(id)
        };
        self.depth -= 1;
        if let Some(unknown) = result.as_ref().ok().and_then(Value::as_unknown) {
            self.run.budget.spend(2 * unknown.needs.unshared())?;
        }
        result.or_else(|error| self.recover(error, id))
    }

    #[cold]
    fn compute_carefully(&mut self, id: NodeId) -> Result<Value> {
        self.run.check_depth(self.depth)?;
        let Some(observer) = self.run.observer else { return with_stack(|| self.dispatch(id)) };
        observer.enter(self.ast, id, self.run.speculative);
        let result = with_stack(|| self.dispatch(id));
        observer.leave(self.ast, id, &result);
        result
    }

    fn dispatch(&mut self, id: NodeId) -> Result<Value> {
        self.run.budget.spend(1)?;
        let ast = self.ast;
        match ast.node(id).kind {
            NodeKind::Literal(ref value) => Ok(value.clone()),
            NodeKind::Reference(index) => self.reference(index),
            NodeKind::Bound(slot) => self
                .bound
                .get(slot)
                .cloned()
                .ok_or_else(|| Error::new("this variable belongs to a `for` around it")),
            NodeKind::Traversal { target, steps } => self.traversal(target, ast.steps(steps)),
            NodeKind::Parenthesized(inner) | NodeKind::Interpolation(inner) => self.eval(inner),
            NodeKind::Unary { operator, operand } => {
                let operand = self.eval(operand)?;
                self.run.budget.spend_on_operand(&operand)?;
                operator.apply(&operand, self.rules)
            }
            NodeKind::Binary {
                operator: operator @ (BinaryOperator::And | BinaryOperator::Or),
                left,
                right,
            } if self.rules.0.short_circuit_logic => self.logic(operator, left, right),
            NodeKind::Binary { operator, left, right } => self.binary(operator, left, right),
            NodeKind::Conditional { condition, consequent, alternative } => {
                self.conditional(condition, consequent, alternative)
            }
            NodeKind::Call { name, arguments, expands_last } => {
                self.call(ast.name(name), ast.children(arguments), expands_last)
            }
            NodeKind::Tuple(elements) => self.tuple(ast.children(elements)),
            NodeKind::Object(pairs) => self.object(ast.children(pairs)),
            NodeKind::AmbiguousKey(_) => Err(Error::new(
                "this key could be a reference or a name with dots in it",
            )
            .with_hint(
                "put it in parentheses to use its value, or in quotes to use it as it is written",
            )),
            NodeKind::Template(parts) => self.template(ast.children(parts)),
            NodeKind::Float(_) | NodeKind::Spliced(_) => {
                Err(Error::new("this belongs to the interpolation language"))
            }
            NodeKind::For(index) => self.for_loop(ast.for_loop(index)),
        }
    }

    fn binary(&mut self, operator: BinaryOperator, left: NodeId, right: NodeId) -> Result<Value> {
        if let Some(right_value) = self.peek(right)
            && let Some(left_value) = self.peek(left)
        {
            return self.operate(operator, (left, left_value), (right, right_value));
        }
        let (left_value, right_value) = (self.eval(left)?, self.eval(right)?);
        self.operate(operator, (left, &left_value), (right, &right_value))
    }

    #[inline]
    fn operate(
        &self,
        operator: BinaryOperator,
        left: (NodeId, &Value),
        right: (NodeId, &Value),
    ) -> Result<Value> {
        let budget = self.run.budget;
        if matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual) {
            budget.spend_on(std::cmp::min_by_key(left.1, right.1, |side| side.weight()))?;
        } else {
            budget.spend_on_operand(left.1)?;
            budget.spend_on_operand(right.1)?;
        }
        operator.apply(left.1, right.1, self.rules).map_err(|error| match error.argument() {
            Some(side) => self.blame(error, if side == 0 { left.0 } else { right.0 }),
            None => error,
        })
    }

    fn blame(&self, error: Error, id: NodeId) -> Error {
        error.at(self.ast.node(id).span)
    }

    #[cold]
    fn recover(&mut self, mut error: Error, id: NodeId) -> Result<Value> {
        if self.mode == Mode::Reporting && !std::mem::replace(&mut self.has_noted, true) {
            error = self.with_advice(self.with_values(self.blame(error, id), id), id);
        }
        self.fail(error, id)?;
        Ok(Value::unknown_of(match self.ast.node(id).kind {
            NodeKind::Unary { operator, .. } => operator.ty(),
            NodeKind::Binary { operator, .. } => operator.result_type(),
            _ => Type::Dynamic,
        }))
    }

    /// Raises an error at a node, or notes it and goes on when forgiving.
    fn fail(&mut self, error: Error, id: NodeId) -> Result<()> {
        let may_quote_a_secret = self.handles_secrets && !error.is_uncatchable();
        let error = self.blame(if may_quote_a_secret { error.redacted() } else { error }, id);
        if self.mode != Mode::Forgiving || error.halts() {
            return Err(error);
        }
        self.forgiven.count += 1;
        self.forgiven.first.get_or_insert(error);
        Ok(())
    }

    /// Evaluates a node to the end, and hands back its first error in place of raising it.
    #[inline]
    fn eval_forgiving(&mut self, id: NodeId, speculative: bool) -> Result<(Value, Option<Error>)> {
        match self.peek(id) {
            Some(value) => Ok((value.clone(), None)),
            None => self.compute_forgiving(id, speculative),
        }
    }

    fn compute_forgiving(
        &mut self,
        id: NodeId,
        speculative: bool,
    ) -> Result<(Value, Option<Error>)> {
        let outer = (self.mode, self.run.speculative, std::mem::take(&mut self.forgiven));
        self.mode = Mode::Forgiving;
        self.run.speculative |= speculative;
        let value = self.compute(id);
        let error = self.forgiven.first.take();
        (self.mode, self.run.speculative, self.forgiven) = outer;
        Ok((value?, error))
    }

    /// Converts the value of a node that must not be null. `None` when that fails and is forgiven.
    fn require(&mut self, value: &Value, ty: &Type, id: NodeId) -> Result<Option<Value>> {
        if value.bare().as_collection().is_none() {
            self.run.budget.spend_on(value)?;
        }
        match self.rules.convert_non_null(value, ty) {
            Ok(value) => Ok(Some(value)),
            Err(error) => self.fail(error, id).map(|()| None),
        }
    }
}
