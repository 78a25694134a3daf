//! Finds comparisons of a variable that would differ if it had another value.

use super::cause::nodes_by_span;
use super::{Difference, within_limits};
use crate::diagnostic::{Error, Result};
use crate::eval::{Declaration, Reference, Run, Scope};
use crate::module::load::Formula;
use crate::syntax::ast::{Expr, NodeId, NodeKind};
use crate::value::legacy::parse_bool;
use crate::value::{BinaryOperator, Number, Value};

/// What the variable of some name becomes, on one side, when it is given a value.
pub(super) type Accept<'a> = dyn Fn(usize, &str, Value) -> Result<Value> + 'a;

/// A scope in which the one reference has this value.
struct Supposing(Value);

impl Scope for Supposing {
    fn declare(&self, _: &Reference<'_>) -> Result<Declaration<'_>> {
        Ok(Declaration::Ready { value: &self.0, names: 2 })
    }
}

/// `==` or `!=` between a whole variable and a literal.
struct Suspect<'a> {
    expr: Expr,
    name: &'a str,
    literal: &'a Value,
}

impl<'a> Suspect<'a> {
    fn at(Formula { ast, expr }: &'a Formula, id: NodeId) -> Option<Self> {
        let NodeKind::Binary {
            operator: BinaryOperator::Equal | BinaryOperator::NotEqual,
            left,
            right,
        } = ast.node(id).kind
        else {
            return None;
        };
        let ((&NodeKind::Reference(index), NodeKind::Literal(literal))
        | (NodeKind::Literal(literal), &NodeKind::Reference(index))) =
            (&ast.node(left).kind, &ast.node(right).kind)
        else {
            return None;
        };
        let reference = Reference::new(ast, ast.reference(index));
        let name = reference
            .name(1)
            .filter(|_| reference.root() == "var" && reference.steps().len() == 1)?;
        Some(Self { expr: Expr { root: id, ..expr.with_only_reference(index) }, name, literal })
    }

    /// The ways in which someone might write the literal, or a bool, as an input.
    fn inputs(&self) -> Vec<Value> {
        let text = self.literal.to_text().ok();
        let number = text.as_ref().and_then(|text| Number::parse(text).ok());
        let spellings = [text.map(|text| Value::from(&*text)), number.map(Value::from)];
        [Value::from(true), Value::from(false)]
            .into_iter()
            .chain(spellings.into_iter().flatten())
            .collect()
    }
}

/// A warning for each such comparison that is not already a part of one of the differences.
pub(super) fn find(
    formulas: [&Formula; 2],
    runs: [Run<'_>; 2],
    known: &[Difference],
    accept: &Accept<'_>,
) -> Result<Vec<Error>> {
    let [old, new] = runs.map(|run| run.environment.dialect);
    let [from, to] = formulas.map(nodes_by_span);
    let mut shared = Vec::from_iter(
        from.into_iter().filter_map(|(span, id)| Some((span, [id, *to.get(&span)?]))),
    );
    shared.sort_unstable();
    let mut warnings = Vec::new();
    for (span, nodes) in shared {
        let [Some(from), Some(to)] = [0, 1].map(|side| Suspect::at(formulas[side], nodes[side]))
        else {
            continue;
        };
        if known.iter().any(|known| span.range().contains(&known.cause.place.span().range().start))
        {
            continue;
        }
        let name = from.name;
        let message = match first_flip([&from, &to], formulas, runs, accept)? {
            Some((input, first)) => {
                format!(
                    "with `{name} = {input}`, this would be {first} in {old} and {} in {new}",
                    !first
                )
            }
            None if old.is_legacy() != new.is_legacy()
                && matches!(from.literal.as_str(), Some("true" | "false")) =>
            {
                format!(
                    "an unquoted bool for `{name}` never matches this in {}, but does in {} once the variable is typed as a string",
                    old.min(new),
                    old.max(new)
                )
            }
            None => continue,
        };
        warnings.push(Error::new(message).placed(&formulas[0].ast.place(from.expr.root)));
    }
    Ok(warnings)
}

/// The first input on which the sides disagree, and what the first side then says.
fn first_flip(
    suspects: [&Suspect<'_>; 2],
    formulas: [&Formula; 2],
    runs: [Run<'_>; 2],
    accept: &Accept<'_>,
) -> Result<Option<(Value, bool)>> {
    for input in suspects[0].inputs() {
        let truth = |side: usize| {
            let Suspect { expr, name, .. } = *suspects[side];
            let given = accept(side, name, input.clone());
            let answer = given.and_then(|value| {
                runs[side].evaluate(&formulas[side].ast, expr, &Supposing(value))
            });
            within_limits(answer).map(|answer| parse_bool(&answer.ok()?.to_text().ok()?))
        };
        if let Some((first, _)) = truth(0)?.zip(truth(1)?).filter(|(first, second)| first != second)
        {
            return Ok(Some((input, first)));
        }
    }
    Ok(None)
}
