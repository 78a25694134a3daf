//! Function calls: finding the function, and evaluating or deferring its arguments.

use smallvec::SmallVec;

use super::{Interpreter, Mode};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::eval::read_constraint;
use crate::function::{Body, Budget, Deferred};
use crate::syntax::ast::{Expr, NodeId, NodeKind};
use crate::value::{Constraint, Needs, Refinement, Rules, Type, Value};

type Arguments = SmallVec<[Value; 4]>;

impl Interpreter<'_> {
    pub(super) fn call(
        &mut self,
        name: &str,
        nodes: &[NodeId],
        expands_last: bool,
    ) -> Result<Value> {
        let function = self.run.environment.functions.get(name).filter(|function| {
            function.provider.is_none_or(|provider| self.bindings.scope.has_provider(provider))
        });
        let Some(function) = function else {
            return self.call_missing(name, nodes);
        };
        if function.takes_reference
            && let Some(&first) = nodes.first()
            && !self.is_reference(first)
        {
            let error = Error::new("expected a reference to a string, such as `local.template`");
            return Err(self.name_culprit(error.in_argument(0), name, nodes, &function.body));
        }
        self.run.budget.spend(nodes.len() as u64)?;
        let errors_before = self.forgiven.count;
        let (written, expanded) = match nodes.split_last() {
            Some((&last, written)) if expands_last => (written, Some((last, self.eval(last)?))),
            _ => (nodes, None),
        };
        let mut spread = Vec::new();
        if let Some((id, list)) = &expanded {
            let Some(elements) = list.bare().as_slice() else {
                return self.expand_unknown(list, *id, written);
            };
            self.run.budget.spend(elements.len() as u64)?;
            spread.extend(elements.iter().map(|element| element.clone().with_marks(list.marks())));
        }
        let result = match function.body {
            Body::Deferred(body) => body(&mut Lazy { interpreter: self, written, spread }),
            Body::Eager(_) | Body::Legacy(_) => {
                let mut arguments = Arguments::new();
                for &node in written {
                    arguments.push(self.eval(node)?);
                }
                if self.forgiven.count != errors_before {
                    return Ok(Value::unknown_of(Type::Dynamic));
                }
                if expands_last {
                    arguments.extend(spread);
                }
                function.call(&self.run.call(), &mut arguments, self.run.speculative)
            }
        };
        result.map_err(|error| self.name_culprit(error, name, nodes, &function.body))
    }

    fn is_reference(&self, id: NodeId) -> bool {
        match self.ast.node(id).kind {
            NodeKind::Traversal { target, .. } => self.is_reference(target),
            ref kind => matches!(kind, NodeKind::Reference(_) | NodeKind::Bound(_)),
        }
    }

    fn name_culprit(&self, error: Error, name: &str, nodes: &[NodeId], body: &Body) -> Error {
        let is_an_arguments_own = matches!(body, Body::Deferred(_)) && error.span().is_some();
        match error.argument().and_then(|index| nodes.get(index).or(nodes.last())) {
            _ if is_an_arguments_own || matches!(error.kind(), ErrorKind::AllFailed) => error,
            Some(&node) => self.blame(error.in_function(name), node),
            None => error.in_function(name),
        }
    }

    fn expand_unknown(&mut self, list: &Value, id: NodeId, written: &[NodeId]) -> Result<Value> {
        let could_be_a_sequence =
            list.is_dynamic() || list.ty().kind().is_some_and(|kind| !kind.has_keys());
        if list.is_null() || !could_be_a_sequence {
            return Err(self.blame(
                ErrorKind::Unsupported { action: "use `...` on", found: list.noun() }.into(),
                id,
            ));
        }
        let mut inputs = vec![list.clone()];
        for &node in written {
            inputs.push(self.eval_forgiving(node, true)?.0);
        }
        Ok(Value::pending(Type::Dynamic, Refinement::default(), Needs::of(&inputs)))
    }

    /// A function of a provider that the scope knows has an unknown result. Any other is an error.
    fn call_missing(&mut self, name: &str, nodes: &[NodeId]) -> Result<Value> {
        let provider = name.strip_prefix("provider::").and_then(|rest| rest.split("::").next());
        let environment = self.run.environment;
        match provider {
            Some(provider) if self.bindings.scope.has_provider(provider) => {
                let mut inputs =
                    nodes.iter().map(|&node| self.eval(node)).collect::<Result<Vec<_>>>()?;
                inputs.push(Value::unknown(Type::Dynamic, name));
                let marks = Value::tuple(inputs.iter().cloned()).deep_marks();
                Ok(Value::pending(Type::Dynamic, Refinement::default(), Needs::of(&inputs))
                    .with_marks(marks))
            }
            Some(_) if self.rules.0.checks_provider_functions => {
                Err(Error::from(ErrorKind::UnknownFunction { name: name.into() }).uncatchable())
            }
            _ if self.mode == Mode::Reporting => {
                Err((environment.functions.explain_missing)(name, environment.dialect))
            }
            _ => Err(ErrorKind::UnknownFunction { name: name.into() }.into()),
        }
    }
}

struct Lazy<'i, 'a> {
    interpreter: &'i mut Interpreter<'a>,
    written: &'i [NodeId],
    /// The elements of a last argument that `...` expanded.
    spread: Vec<Value>,
}

impl Deferred for Lazy<'_, '_> {
    fn count(&self) -> usize {
        self.written.len() + self.spread.len()
    }

    fn evaluate(&mut self, index: usize) -> Result<Value> {
        let Some(&node) = self.written.get(index) else {
            return Ok(self.spread[index - self.written.len()].clone());
        };
        let outer = std::mem::replace(&mut self.interpreter.mode, Mode::Catching);
        let result = self.interpreter.eval(node);
        self.interpreter.mode = outer;
        result.and_then(|value| self.interpreter.run.budget.spend_on_needs(&value).map(|()| value))
    }

    fn constraint(&mut self, index: usize) -> Result<Constraint> {
        let Interpreter { run, ast, expr, .. } = *self.interpreter;
        let &root =
            self.written.get(index).ok_or_else(|| Error::new("a type must be written out"))?;
        read_constraint(run, ast, Expr { root, ..expr })
    }

    fn budget(&self) -> &Budget {
        self.interpreter.run.budget
    }

    fn rules(&self) -> Rules {
        self.interpreter.rules
    }
}
