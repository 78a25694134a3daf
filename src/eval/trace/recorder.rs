//! Builds a trace while the interpreter runs.

use std::cell::RefCell;

use foldhash::HashSet;

use super::remarks::{annotate, summarize};
use super::{Provenance, Remark, Role, Trace};
use crate::diagnostic::Result;
use crate::eval::{Observer, Reference, Run, Scope};
use crate::function::{Budget, Environment};
use crate::syntax::ast::{Ast, Expr, NodeId, NodeKind};
use crate::value::Value;

/// The most steps that are kept straight under one step, not counting those that fail.
const WIDEST: usize = 16;
/// Once a step has this many below it, further ones are kept without their own.
const LARGEST: usize = 400;
const DEEPEST: usize = 48;

/// Evaluates `expr` as `run` would, and records how.
pub(crate) fn record(
    run: Run<'_>,
    ast: &Ast,
    expr: Expr,
    scope: &dyn Scope,
) -> (Result<Value>, Trace) {
    let recorder = Recorder {
        environment: run.environment,
        following: Budget::new(&run.environment.limits),
        frames: RefCell::new(vec![Frame::default()]),
        followed: RefCell::default(),
    };
    let result =
        run.observed_by(&Watcher { recorder: &recorder, scope }).evaluate(ast, expr, scope);
    let recorded = recorder.frames.take().pop().and_then(|mut frame| frame.steps.pop());
    let mut trace = recorded
        .map_or_else(|| Trace::new(ast.place(expr.root), Role::Part, None), |step| step.trace);
    trace.result = Some(result.clone());
    summarize(&mut trace);
    (result, trace)
}

struct Recorder<'a> {
    environment: &'a Environment,
    /// Pays for following definitions, so that explaining never changes the result.
    following: Budget,
    /// The nodes being evaluated, outermost first.
    frames: RefCell<Vec<Frame>>,
    followed: RefCell<HashSet<String>>,
}

#[derive(Default)]
struct Frame {
    steps: Vec<Step>,
    size: usize,
    omitted: usize,
    /// Whether only the type and marks of this node matter.
    speculative: bool,
    /// Whether it is too deep, or inside a part whose steps are not shown.
    muted: bool,
}

/// A finished node, until its parent has given it a role.
pub(super) struct Step {
    pub node: NodeId,
    pub trace: Trace,
    pub speculative: bool,
    /// Whether its source says all there is to say.
    pub is_literal: bool,
}

/// Records the evaluation of one expression, whose scope knows the origins of its references.
struct Watcher<'a> {
    recorder: &'a Recorder<'a>,
    scope: &'a dyn Scope,
}

impl Observer for Watcher<'_> {
    fn enter(&self, _: &Ast, _: NodeId, speculative: bool) {
        self.recorder.enter(speculative);
    }

    fn leave(&self, ast: &Ast, node: NodeId, result: &Result<Value>) {
        self.recorder.leave(ast, node, self.scope, result);
    }
}

impl Recorder<'_> {
    fn enter(&self, speculative: bool) {
        let mut frames = self.frames.borrow_mut();
        let muted = frames.len() > DEEPEST
            || frames.last().is_some_and(|parent| parent.muted || parent.speculative);
        frames.push(Frame { speculative, muted, ..Frame::default() });
    }

    fn leave(&self, ast: &Ast, node: NodeId, scope: &dyn Scope, result: &Result<Value>) {
        let Some(frame) = self.frames.borrow_mut().pop() else { return };
        if frame.muted {
            return self.with_parent(|parent| parent.omitted += 1);
        }
        let located = result.clone().map_err(|error| error.placed(&ast.place(node)));
        let mut trace = Trace::new(ast.place(node), Role::Part, Some(located));
        trace.omitted = if frame.speculative { 0 } else { frame.omitted };
        let is_literal = annotate(self.environment, ast, node, &mut trace, frame.steps);
        let mut size = frame.size;
        if let NodeKind::Reference(index) = ast.node(node).kind
            && !frame.speculative
            && let reference = Reference::new(ast, ast.reference(index))
            && let Some(provenance) = scope.provenance(&reference)
        {
            size += self.follow(provenance, &reference, &mut trace);
        }
        let step = Step { node, trace, speculative: frame.speculative, is_literal };
        self.with_parent(|parent| parent.keep(step, size));
    }

    fn with_parent(&self, change: impl FnOnce(&mut Frame)) {
        if let Some(parent) = self.frames.borrow_mut().last_mut() {
            change(parent);
        }
    }

    /// Adds where a reference has its value from, and returns how many steps that took.
    ///
    /// A definition is evaluated afresh, because its scope may have computed it long ago.
    fn follow(
        &self,
        provenance: Provenance<'_>,
        reference: &Reference<'_>,
        trace: &mut Trace,
    ) -> usize {
        let Provenance { mut description, place, definition, names } = provenance;
        let Some((ast, mut expr, scope)) = definition else {
            trace.remarks.push(Remark::Origin(description, place));
            return 0;
        };
        // A failure may lie in any attribute; a value comes only from the one that is read.
        for name in
            (names..).map_while(|position| reference.name(position)).filter(|_| !trace.has_failed())
        {
            let Some(root) = attribute(ast, expr.root, name) else { break };
            expr.root = root;
            description.extend([".", name]);
        }
        if !self.followed.borrow_mut().insert(description) {
            trace.remarks.push(Remark::Repeated);
            return 0;
        }
        self.enter(false);
        let watcher = Watcher { recorder: self, scope: &*scope };
        let run = Run::new(self.environment, &self.following).observed_by(&watcher);
        let result = run.evaluate(ast, expr, &*scope);
        let mut frame = self.frames.borrow_mut().pop().unwrap_or_default();
        let unrecorded = || Trace::new(ast.place(expr.root), Role::Part, Some(result));
        let definition = frame.steps.pop().map_or_else(unrecorded, |step| step.trace);
        trace.steps.push(Trace { role: Role::Definition, ..definition });
        frame.size
    }
}

/// What gives an object its attribute `name`, if the object and all its keys are written out.
fn attribute(ast: &Ast, object: NodeId, name: &str) -> Option<NodeId> {
    let NodeKind::Object(pairs) = ast.node(object).kind else { return None };
    let mut found = None;
    for &[key, value] in ast.children(pairs).as_chunks().0 {
        let NodeKind::Literal(key) = &ast.node(key).kind else { return None };
        found = if key.as_str() == Some(name) { Some(value) } else { found };
    }
    found
}

impl Frame {
    fn keep(&mut self, mut step: Step, mut size: usize) {
        let shown = || self.steps.iter().filter(|step| !step.is_literal).count();
        let is_full =
            self.steps.len() >= 4 * WIDEST || self.steps.len() >= WIDEST && shown() >= WIDEST;
        if is_full && !(step.trace.has_failed() && self.steps.len() < 8 * WIDEST) {
            self.omitted += usize::from(!step.is_literal);
            return;
        }
        if self.size > LARGEST && !step.trace.has_failed() {
            step.trace.omitted += std::mem::take(&mut step.trace.steps).len();
            size = 0;
        }
        self.size += size + 1;
        self.steps.push(step);
    }
}
