//! Finds the innermost parts of an expression at which two dialects part.

use std::cell::RefCell;

use foldhash::HashMap;

use super::sameness::Sameness;
use super::{Answers, Difference, reasons, within_limits};
use crate::diagnostic::{Result, Span};
use crate::dialect::Dialect;
use crate::eval::{Observer, Reference, Run, Scope};
use crate::module::load::Formula;
use crate::syntax::ast::{Ast, NodeId, NodeKind};
use crate::value::{BinaryOperator, Marks, UnaryOperator, Value};

/// How many turns of a `for` are remembered for each node inside it.
const TURNS: usize = 256;

/// A formula, and what each of its nodes gave in one dialect.
pub(super) struct Evaluation<'a> {
    formula: &'a Formula,
    dialect: Dialect,
    pub result: Result<Value>,
    nodes: HashMap<NodeId, Vec<Result<Value>>>,
}

struct Recorder<'a> {
    ast: &'a Ast,
    /// Whether each open node is in a branch not taken.
    open: RefCell<Vec<bool>>,
    nodes: RefCell<HashMap<NodeId, Vec<Result<Value>>>>,
}

impl Observer for Recorder<'_> {
    fn enter(&self, _: &Ast, _: NodeId, speculative: bool) {
        self.open.borrow_mut().push(speculative);
    }

    fn leave(&self, ast: &Ast, node: NodeId, result: &Result<Value>) {
        if self.open.borrow_mut().pop() == Some(false) && std::ptr::eq(ast, self.ast) {
            let mut nodes = self.nodes.borrow_mut();
            let results = nodes.entry(node).or_default();
            if results.len() < TURNS {
                results.push(result.clone().map_err(|error| error.in_source(&ast.source)));
            }
        }
    }
}

impl<'a> Evaluation<'a> {
    pub fn of(formula: &'a Formula, scope: &dyn Scope, run: Run<'_>) -> Result<Self> {
        let recorder =
            Recorder { ast: &formula.ast, open: RefCell::default(), nodes: RefCell::default() };
        let mut watched = run;
        watched.observer = Some(&recorder);
        let result = within_limits(formula.evaluate(watched, scope))?;
        // Comparing walks the whole value, which evaluating may only have passed on.
        result.iter().try_for_each(|value| run.budget.spend_on(value))?;
        Ok(Self {
            formula,
            dialect: run.environment.dialect,
            result,
            nodes: recorder.nodes.into_inner(),
        })
    }

    fn results(&self, id: NodeId) -> Vec<Result<Value>> {
        match &self.formula.ast.node(id).kind {
            NodeKind::Literal(value) => vec![Ok(value.clone())],
            _ => self.nodes.get(&id).cloned().unwrap_or_default(),
        }
    }
}

/// The innermost node of a formula that covers each span.
pub(super) fn nodes_by_span(formula: &Formula) -> HashMap<Span, NodeId> {
    let (mut nodes, mut pending) = (HashMap::default(), vec![formula.expr.root]);
    while let Some(id) = pending.pop() {
        nodes.insert(formula.ast.node(id).span, id);
        formula.ast.for_each_child(id, |child| pending.push(child));
    }
    nodes
}

/// A node whose answers differ although those of its parts do not.
pub(super) struct Parting<'a> {
    evaluations: &'a [Evaluation<'a>; 2],
    nodes: [NodeId; 2],
    answers: [Result<Value>; 2],
}

/// Every parting on the way down from the whole, in source order. None if the whole agrees.
pub(super) fn partings<'a>(evaluations: &'a [Evaluation<'a>; 2]) -> Vec<Parting<'a>> {
    let [from, to] = evaluations;
    let sameness = Sameness::between([from.dialect, to.dialect]);
    if sameness.holds(&from.result, &to.result) {
        return Vec::new();
    }
    let (ast, counterparts) = (&from.formula.ast, nodes_by_span(to.formula));
    let nodes = [from.formula.expr.root, to.formula.expr.root];
    let mut pending =
        vec![Parting { evaluations, nodes, answers: [from.result.clone(), to.result.clone()] }];
    let mut found = Vec::new();
    while let Some(parent) = pending.pop() {
        let before = pending.len();
        ast.for_each_child(parent.nodes[0], |child| {
            let Some(&other) = counterparts.get(&ast.node(child).span) else { return };
            let is_condition = is_condition(&ast.node(parent.nodes[0]).kind, child);
            let sameness = if is_condition { sameness.as_condition() } else { sameness };
            let mut turns = from.results(child).into_iter().zip(to.results(other));
            let differing = turns.find(|(first, second)| !sameness.holds(first, second));
            pending.extend(differing.map(|answers| Parting {
                evaluations,
                nodes: [child, other],
                answers: answers.into(),
            }));
        });
        pending[before..].reverse();
        if pending.len() == before {
            found.push(parent);
        }
    }
    found
}

fn is_condition(parent: &NodeKind, child: NodeId) -> bool {
    match *parent {
        NodeKind::Conditional { condition, .. } => condition == child,
        NodeKind::Binary { operator, .. } => {
            matches!(operator, BinaryOperator::And | BinaryOperator::Or)
        }
        NodeKind::Unary { operator, .. } => operator == UnaryOperator::Not,
        _ => false,
    }
}

impl Parting<'_> {
    /// The reference that it is, if it is one.
    pub fn reference(&self) -> Option<Reference<'_>> {
        let ast = &self.evaluations[0].formula.ast;
        let NodeKind::Reference(index) = ast.node(self.nodes[0]).kind else { return None };
        Some(Reference::new(ast, ast.reference(index)))
    }

    pub fn difference(&self, address: Option<String>) -> Difference {
        let [from, to] = self.evaluations;
        let read = self.evaluations.iter().flat_map(|side| side.nodes.values()).flatten().flatten();
        let marks = read.fold(Marks::NONE, |marks, value| marks | value.deep_marks());
        let sides = [0, 1].map(|side| reasons::Side {
            dialect: self.evaluations[side].dialect,
            ast: &self.evaluations[side].formula.ast,
            node: self.nodes[side],
            answer: &self.answers[side],
        });
        Difference {
            address,
            whole: Answers::of(
                from.formula.place(),
                [from.result.clone(), to.result.clone()],
                marks,
            ),
            cause: Answers::of(from.formula.ast.place(self.nodes[0]), self.answers.clone(), marks),
            reason: reasons::explain(sides),
        }
    }
}
