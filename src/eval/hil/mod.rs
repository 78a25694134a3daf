//! The interpreter for 0.7 and 0.11.
//!
//! It is eager: every operand and both branches are evaluated, and their types decide each
//! conversion. One unknown operand makes a whole interpolation unknown.

mod operators;
mod references;

use smallvec::SmallVec;

use super::bindings::Bindings;
use super::{Run, Scope};
use crate::diagnostic::{Error, Result, with_stack};
use crate::syntax::ast::{Ast, Expr, NodeId, NodeKind};
use crate::value::legacy::{Datum, Sort};
use crate::value::{Marks, Type, Value};

struct Interpreter<'a> {
    run: Run<'a>,
    ast: &'a Ast,
    bindings: Bindings<'a>,
    /// The marks of all that the current string has read.
    marks: Marks,
    depth: u64,
}

pub(super) fn evaluate(run: Run<'_>, ast: &Ast, expr: Expr, scope: &dyn Scope) -> Result<Value> {
    for site in ast.references(expr.references) {
        references::check_form(ast, site)?;
    }
    let mut bindings = Bindings::new(ast, scope, run.budget);
    bindings.declare(expr)?;
    Interpreter { run, ast, bindings, marks: Marks::NONE, depth: 0 }.stored(expr.root)
}

impl Interpreter<'_> {
    /// A value as a file writes it: data whose strings may hold interpolations.
    fn stored(&mut self, id: NodeId) -> Result<Value> {
        let ast = self.ast;
        match ast.node(id).kind {
            NodeKind::Literal(ref value) => Ok(value.clone()),
            NodeKind::Float(float) => Ok(Datum::Float(float).to_typed()),
            NodeKind::Tuple(items) => {
                self.visit(id, Value::clone, |this| this.list(ast.children(items), false))
            }
            NodeKind::Spliced(items) => {
                self.visit(id, Value::clone, |this| this.list(ast.children(items), true))
            }
            NodeKind::Object(pairs) => {
                self.visit(id, Value::clone, |this| this.map(ast.children(pairs)))
            }
            _ => {
                self.marks = Marks::NONE;
                let datum = self.eval(id)?;
                self.run.budget.spend_bytes(datum.weight())?;
                Ok(datum.into_value().spelled_out().with_marks(std::mem::take(&mut self.marks)))
            }
        }
    }

    fn list(&mut self, items: &[NodeId], splices: bool) -> Result<Value> {
        let (mut values, mut marks, mut weight) = (Vec::new(), Marks::NONE, 0);
        for &item in items {
            let value = self.stored(item)?;
            weight += value.weight();
            self.run.call().reserve(weight)?;
            match value.bare().as_slice().filter(|_| splices) {
                Some(elements) => {
                    marks |= value.marks();
                    values.extend_from_slice(elements);
                }
                None => values.push(value),
            }
        }
        // An unknown may be a list, and then the length is not known either.
        let is_open =
            splices && values.iter().any(|value| value.is_unknown() && value.ty() != Type::String);
        let list = Value::tuple(values).with_marks(marks);
        Ok(if is_open { unknown_like(&list) } else { list })
    }

    fn map(&mut self, pairs: &[NodeId]) -> Result<Value> {
        let (mut entries, mut keys, mut weight) = (Vec::new(), Vec::new(), 0);
        for pair in pairs.chunks_exact(2) {
            let (key, value) = (self.stored(pair[0])?, self.stored(pair[1])?);
            weight += key.weight() + value.weight();
            self.run.call().reserve(weight)?;
            match key.bare().as_str() {
                Some(name) => entries.push((name.into(), value)),
                None if key.is_unknown() => keys.push(value),
                None => return Err(self.blame(Sort::Text.mismatch(Sort::of(key.bare())), pair[0])),
            }
            keys.push(key);
        }
        let keys = Value::tuple(keys);
        Ok(if keys.is_known() {
            Value::object_of(entries).with_marks(keys.deep_marks())
        } else {
            unknown_like(&keys)
        })
    }

    fn eval(&mut self, id: NodeId) -> Result<Datum> {
        self.visit(id, Datum::to_typed, |this| this.dispatch(id))
    }

    /// Evaluates a node within the limits, and shows the observer what came of it.
    fn visit<T>(
        &mut self,
        id: NodeId,
        show: fn(&T) -> Value,
        compute: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.run.budget.spend(1)?;
        self.run.check_depth(self.depth)?;
        if let Some(observer) = self.run.observer {
            observer.enter(self.ast, id, self.run.speculative);
        }
        self.depth += 1;
        let result = if self.depth.is_multiple_of(16) {
            with_stack(|| compute(self))
        } else {
            compute(self)
        };
        self.depth -= 1;
        let result = result.map_err(|error| self.blame(error, id));
        if let Some(observer) = self.run.observer {
            let shown = result.as_ref().map(|value| show(value).with_marks(self.marks));
            observer.leave(self.ast, id, &shown.map_err(Error::clone));
        }
        result
    }

    fn dispatch(&mut self, id: NodeId) -> Result<Datum> {
        let ast = self.ast;
        match ast.node(id).kind {
            NodeKind::Literal(ref value) => Ok(Datum::from_typed(value.clone())),
            NodeKind::Float(float) => Ok(Datum::Float(float)),
            NodeKind::Reference(index) => self.reference(index),
            NodeKind::Parenthesized(inner) => self.eval(inner),
            NodeKind::Unary { operator, operand } => self.unary(operator, operand),
            NodeKind::Binary { operator, left, right } => {
                let operands = [(self.eval(left)?, left), (self.eval(right)?, right)];
                self.binary(operator, operands)
            }
            NodeKind::Conditional { condition, consequent, alternative } => {
                self.conditional(condition, consequent, alternative)
            }
            NodeKind::Call { name, arguments, .. } => {
                self.call(ast.name(name), ast.children(arguments))
            }
            NodeKind::Interpolation(inner) => match self.eval(inner)? {
                Datum::List(value) | Datum::Map(value) if !value.is_known() => {
                    Ok(Datum::Unknown(unknown_like(&value)))
                }
                datum @ (Datum::List(_) | Datum::Map(_) | Datum::Unknown(_)) => Ok(datum),
                datum => self.converted((datum, inner), Sort::Text),
            },
            NodeKind::Template(parts) => self.template(ast.children(parts)),
            _ => Err(Error::new("the interpolation language has nothing like this")),
        }
    }

    fn template(&mut self, parts: &[NodeId]) -> Result<Datum> {
        let (mut text, mut unknowns) = (Vec::new(), Vec::new());
        for &part in parts {
            match self.eval(part)? {
                unknown @ Datum::Unknown(_) => unknowns.push(unknown),
                datum => {
                    let datum = self.converted((datum, part), Sort::Text)?;
                    self.run.call().reserve(text.len() as u64 + datum.weight())?;
                    self.run.budget.spend_bytes(datum.weight())?;
                    text.extend_from_slice(datum.bytes());
                }
            }
        }
        Ok(Datum::waiting_for(&unknowns)
            .map_or_else(|| Datum::from_bytes(text), |unknown| unknown.of_type(Type::String)))
    }

    fn call(&mut self, name: &str, nodes: &[NodeId]) -> Result<Datum> {
        let environment = self.run.environment;
        let Some(function) = environment.functions.get(name) else {
            return Err((environment.functions.explain_missing)(name, environment.dialect));
        };
        let mut arguments: SmallVec<[Datum; 4]> =
            nodes.iter().map(|&node| self.eval(node)).collect::<Result<_>>()?;
        let result = function.call_legacy(&self.run.call(), &mut arguments, self.run.speculative);
        let result = result.map_err(|error| {
            let error = self.discreet(error).in_function(name);
            match error.argument().and_then(|index| nodes.get(index)) {
                Some(&node) => self.blame(error, node),
                None => error,
            }
        })?;
        Ok(self.unmarked(result))
    }

    /// Moves the marks of what was read to the string being evaluated.
    fn unmarked(&mut self, datum: Datum) -> Datum {
        match &datum {
            Datum::List(value) | Datum::Map(value) | Datum::Unknown(value)
                if !value.deep_marks().is_empty() =>
            {
                self.marks |= value.deep_marks();
                Datum::from_typed(value.unmarked())
            }
            _ => datum,
        }
    }

    fn converted(&self, (mut datum, id): (Datum, NodeId), sort: Sort) -> Result<Datum> {
        datum.convert(sort).map_err(|error| self.blame(error, id))?;
        Ok(datum)
    }

    fn blame(&self, error: Error, id: NodeId) -> Error {
        error.at(self.ast.node(id).span)
    }

    /// Keeps an error from quoting a marked value.
    fn discreet(&self, error: Error) -> Error {
        if self.marks.is_empty() { error } else { error.redacted() }
    }
}

/// An unknown that waits for all that the parts of `value` wait for.
fn unknown_like(value: &Value) -> Value {
    Value::waiting_on_all([value]).with_marks(value.deep_marks())
}
