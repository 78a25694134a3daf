//! What each construct says about its steps: their roles, their conversions and what stays secret.

use super::recorder::Step;
use super::{Remark, Role, Trace};
use crate::function::Environment;
use crate::syntax::ast::{Ast, NodeId, NodeKind};
use crate::value::{BinaryOperator, Rules, Type, Value};

/// Puts the steps that are worth showing under `trace`. Returns whether its source says it all.
pub(super) fn annotate(
    environment: &Environment,
    ast: &Ast,
    node: NodeId,
    trace: &mut Trace,
    steps: Vec<Step>,
) -> bool {
    let mut parts = Parts { environment, rules: Rules::of(environment.dialect), ast, trace, steps };
    let kind = &ast.node(node).kind;
    match *kind {
        NodeKind::Parenthesized(_) | NodeKind::Interpolation(_) => {
            if let Some(inner) = parts.steps.pop() {
                *parts.trace = inner.trace;
                return inner.is_literal;
            }
        }
        NodeKind::Conditional { consequent, alternative, .. } => {
            parts.conditional(consequent, alternative)
        }
        NodeKind::Unary { operator, .. } => parts.convert_all(&operator.ty()),
        NodeKind::Binary { operator, right, .. } => parts.binary(operator, right),
        NodeKind::Call { name, arguments, expands_last } => {
            let written = ast.children(arguments);
            parts.call(ast.name(name), &written[..written.len() - usize::from(expands_last)]);
        }
        NodeKind::For(index) => parts.for_loop(ast.for_loop(index).filter),
        NodeKind::Traversal { target, .. } if !parts.trace.has_failed() => {
            let is_bound = matches!(ast.node(target).kind, NodeKind::Bound(_));
            parts.steps.retain(|step| !(is_bound && step.node == target));
        }
        _ => {}
    }
    let Parts { steps, .. } = parts;
    let explains = |step: &Step| {
        step.trace.role != Role::Part || !step.trace.remarks.is_empty() || !step.is_literal
    };
    trace.steps.extend(steps.into_iter().filter(explains).map(|step| step.trace));
    let is_written_out = matches!(
        kind,
        NodeKind::Literal(_)
            | NodeKind::Float(_)
            | NodeKind::Tuple(_)
            | NodeKind::Object(_)
            | NodeKind::Template(_)
    );
    is_written_out && trace.steps.is_empty() && trace.omitted == 0 && !trace.has_failed()
}

/// A node and its finished steps.
struct Parts<'a> {
    environment: &'a Environment,
    rules: Rules,
    ast: &'a Ast,
    trace: &'a mut Trace,
    steps: Vec<Step>,
}

impl Parts<'_> {
    fn conditional(&mut self, consequent: NodeId, alternative: NodeId) {
        let Some(condition) = self.steps.first_mut() else { return };
        condition.trace.role = Role::Condition;
        note_conversion(self.rules, &mut condition.trace, &Type::Bool);
        let verdict =
            condition.trace.value().and_then(|value| self.rules.convert(value, &Type::Bool).ok());
        match verdict.as_ref().and_then(Value::as_bool) {
            _ if condition.trace.is_marked() => self.withhold_after(1),
            Some(holds) => self.decided(if holds {
                (consequent, alternative)
            } else {
                (alternative, consequent)
            }),
            None => self.steps[1..].iter_mut().for_each(|step| step.trace.role = Role::Possible),
        }
    }

    fn decided(&mut self, (taken, other): (NodeId, NodeId)) {
        // The common type could name the attributes of a secret in the other branch.
        let has_secret = self.steps.iter().any(|step| step.trace.is_marked());
        if let Some(step) = self.steps.iter_mut().find(|step| step.node == taken) {
            step.trace.role = Role::Taken;
            if let Some(result) = self.trace.value().filter(|_| !has_secret) {
                note_conversion(self.rules, &mut step.trace, &result.ty());
            }
        }
        self.set_aside(other, Role::NotTaken);
    }

    /// Shows a part whose value is not the result, with that value only if it made a difference.
    fn set_aside(&mut self, node: NodeId, role: Role) {
        let evaluated =
            self.steps.iter().position(|step| step.node == node).map(|at| self.steps.remove(at));
        let disturbed = self.steps.last().is_some_and(|step| {
            step.trace.role == Role::Taken
                && step.trace.remarks.iter().any(|remark| matches!(remark, Remark::Converted(_)))
                || self.trace.has_failed() && !step.trace.has_failed()
        });
        let trace = match evaluated {
            Some(step) if disturbed || step.trace.is_marked() => Trace { role, ..step.trace },
            _ => Trace::new(self.ast.place(node), role, None),
        };
        self.steps.push(Step { node, trace, speculative: true, is_literal: false });
    }

    fn binary(&mut self, operator: BinaryOperator, right: NodeId) {
        self.convert_all(&operator.operand_type());
        match (operator, &mut self.steps[..]) {
            (BinaryOperator::And | BinaryOperator::Or, [left, rest @ ..]) => {
                let was_skipped =
                    rest.first().map_or(left.trace.value().is_some(), |right| right.speculative);
                if left.trace.is_marked() {
                    self.withhold_after(1);
                } else if was_skipped && self.trace.value().is_some() {
                    self.set_aside(right, Role::NotNeeded);
                }
            }
            (BinaryOperator::Equal | BinaryOperator::NotEqual, [left, right]) => {
                let ty = |step: &Step| {
                    let value = step
                        .trace
                        .value()
                        .filter(|value| !value.is_null() && !step.trace.is_marked());
                    value.map(Value::ty).filter(|ty| *ty != Type::Dynamic)
                };
                match (ty(left), ty(right)) {
                    (Some(ours), Some(_)) if self.environment.dialect.is_legacy() => {
                        note_conversion(self.rules, &mut right.trace, &ours);
                    }
                    (Some(ours), Some(theirs))
                        if ours != theirs && self.trace.value().is_some_and(Value::is_known) =>
                    {
                        self.trace.remarks.push(Remark::DifferentTypes(ours, theirs));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn call(&mut self, name: &str, written: &[NodeId]) {
        let Some(function) = self.environment.functions.get(name) else { return };
        if function.adds_marks && (self.trace.is_marked() || self.trace.has_failed()) {
            return self.withhold_after(0);
        }
        for step in &mut self.steps {
            let position = written.iter().position(|&node| node == step.node);
            match position.and_then(|position| function.parameter_type(position)) {
                _ if matches!(name.trim_start_matches("core::"), "try" | "can") => {
                    step.trace.role = Role::Attempt
                }
                Some(ty) if ty.is_primitive() => note_conversion(self.rules, &mut step.trace, ty),
                _ => {}
            }
        }
    }

    fn for_loop(&mut self, filter: Option<NodeId>) {
        // The elements of a marked collection are bound without their marks.
        let source = self.steps.first().and_then(|step| step.trace.value());
        if source.is_some_and(|source| !source.marks().is_empty()) {
            return self.withhold_after(1);
        }
        self.steps.retain(|step| !step.speculative);
        for step in self.steps.iter_mut().filter(|step| Some(step.node) == filter) {
            step.trace.role = Role::Condition;
        }
        // Which elements follow would tell what a marked filter said.
        if self
            .steps
            .iter()
            .any(|step| step.trace.role == Role::Condition && step.trace.is_marked())
        {
            self.steps.retain(|step| step.trace.role == Role::Condition && step.trace.is_marked());
            self.withhold_after(1);
        }
    }

    fn convert_all(&mut self, ty: &Type) {
        self.steps.iter_mut().for_each(|step| note_conversion(self.rules, &mut step.trace, ty));
    }

    fn withhold_after(&mut self, kept: usize) {
        if self.steps.drain(kept.min(self.steps.len())..).any(|step| !step.is_literal) || kept > 0 {
            self.trace.remarks.push(Remark::Withheld);
        }
        self.trace.omitted = 0;
    }
}

fn note_conversion(rules: Rules, trace: &mut Trace, ty: &Type) {
    let value = trace.value().filter(|value| !value.is_null() && !value.is_dynamic());
    if !trace.is_marked()
        && value.is_some_and(|value| matches!(rules.converted(value, ty), Ok(Some(_))))
    {
        trace.remarks.push(Remark::Converted(ty.clone()));
    }
}

/// Says of a whole trace what its result waits for, and why it is marked.
pub(super) fn summarize(trace: &mut Trace) {
    let needs = trace.value().map(Value::needs).unwrap_or_default();
    if !needs.is_empty() {
        trace.remarks.push(Remark::WaitsFor(needs));
    }
    let mut sources = Vec::new();
    if trace.is_marked() {
        trace.steps.iter().for_each(|step| gather_marked(step, &mut sources));
    }
    if !sources.is_empty() {
        trace.remarks.push(Remark::MarkedBy(sources));
    }
}

fn gather_marked(trace: &Trace, sources: &mut Vec<String>) {
    if !trace.is_marked() || trace.remarks.iter().any(|remark| matches!(remark, Remark::Repeated)) {
        return;
    }
    if trace.steps.iter().any(Trace::is_marked) {
        trace.steps.iter().for_each(|step| gather_marked(step, sources));
    } else if !sources.contains(&trace.text()) {
        sources.push(trace.text());
    }
}
