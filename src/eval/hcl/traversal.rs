//! References, attributes, indexes and splats.

use super::{Interpreter, Mode};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::function::RecentSplats;
use crate::syntax::ast::{NodeId, NodeKind, Step, StepKind};
use crate::value::{Kind, Needs, Refinement, Type, Value};

/// A key of this length or more is looked up the way that charges for it.
const SHORT_KEY: usize = 256;

impl<'a> Interpreter<'a> {
    /// The value of a node that is already somewhere in memory, found with no work and no copy.
    #[inline]
    pub(super) fn peek(&self, id: NodeId) -> Option<&Value> {
        let (start, steps) = match &self.ast.node(id).kind {
            _ if self.run.observer.is_some() => return None,
            NodeKind::Literal(value) => return Some(value),
            NodeKind::Bound(slot) => return self.bound.get(*slot),
            NodeKind::Reference(index) => self.bindings.peek(*index)?,
            NodeKind::Traversal { target, steps } => match self.ast.node(*target).kind {
                NodeKind::Bound(slot) => (self.bound.get(slot)?, self.ast.steps(*steps)),
                _ => return None,
            },
            _ => return None,
        };
        if steps.is_empty() {
            return Some(start);
        }
        let (value, rest) = self.walk(start, steps);
        rest.is_empty().then_some(value)
    }

    /// Follows steps as far as they plainly lead, and returns those that are left.
    pub(super) fn walk<'v>(
        &self,
        mut value: &'v Value,
        mut steps: &'a [Step],
    ) -> (&'v Value, &'a [Step]) {
        while let (Some(collection), [step, rest @ ..]) = (value.as_collection(), steps) {
            let next = match step.kind {
                StepKind::Attribute(name) => collection.get(self.ast.name(name)),
                StepKind::Index(key) => self.peek(key).and_then(|key| match collection.kind {
                    Kind::Map | Kind::Object => {
                        collection.get(key.as_str().filter(|key| key.len() < SHORT_KEY)?)
                    }
                    Kind::List | Kind::Tuple => {
                        collection.values().get(usize::try_from(key.as_i64()?).ok()?)
                    }
                    Kind::Set => None,
                }),
                StepKind::Splat | StepKind::AttributeSplat(_) => None,
            };
            // Once the budget is spent, `follow` reports it.
            let Some(next) = next.filter(|_| self.run.budget.spend(1).is_ok()) else { break };
            (value, steps) = (next, rest);
        }
        (value, steps)
    }

    pub(super) fn reference(&mut self, index: u32) -> Result<Value> {
        let (value, steps) = self.bindings.get(index, self.run.speculative)?;
        let value = value.clone();
        if steps.is_empty() { Ok(value) } else { self.follow(value, steps) }
    }

    pub(super) fn traversal(&mut self, target: NodeId, steps: &'a [Step]) -> Result<Value> {
        let target = self.eval(target)?;
        self.follow(target, steps)
    }

    fn follow(&mut self, mut value: Value, mut steps: &'a [Step]) -> Result<Value> {
        loop {
            let (reached, left) = self.walk(&value, steps);
            let [step, rest @ ..] = left else { return Ok(reached.clone()) };
            self.run.budget.spend(1)?;
            let (each, after) = rest.split_at(match step.kind {
                StepKind::Splat => rest.len(),
                StepKind::AttributeSplat(count) => count as usize,
                StepKind::Attribute(_) | StepKind::Index(_) => 0,
            });
            let next = match step.kind {
                StepKind::Attribute(name) => reached.attribute(self.ast.name(name)),
                StepKind::Index(key) => {
                    let key = self.eval(key)?;
                    self.run.budget.spend_on(&key)?;
                    if key.is_unknown() {
                        self.run.budget.spend_on_needs(reached)?;
                    }
                    reached.index(&key, self.rules)
                }
                StepKind::Splat | StepKind::AttributeSplat(_) => self.splat(reached, each),
            };
            (value, steps) = (next.map_err(|error| self.explain(error, reached, step))?, after);
        }
    }

    fn explain(&self, error: Error, container: &Value, step: &Step) -> Error {
        let error = match error.kind() {
            ErrorKind::Missing { name, .. }
                if self.mode == Mode::Reporting && error.span().is_none() =>
            {
                let name = name.clone();
                error.suggesting(
                    &name,
                    container.entries().into_iter().flatten().map(|(key, _)| key),
                )
            }
            _ => error,
        };
        error.at(step.span)
    }

    fn splat(&mut self, source: &Value, each: &'a [Step]) -> Result<Value> {
        let kind = source
            .bare()
            .as_collection()
            .map_or_else(|| source.ty().kind(), |collection| Some(collection.kind));
        let is_sequence = kind.is_some_and(|kind| !kind.has_keys());
        let undecided =
            || Value::pending(Type::Dynamic, Refinement::default(), Needs::of([source]));
        self.depth += 1;
        let result = self.run.check_depth(self.depth).and_then(|()| {
            crate::diagnostic::with_stack(|| match source.bare().as_slice() {
                Some(elements) if elements.len() < RecentSplats::SHORTEST => {
                    self.splat_elements(source.bare(), elements, each)
                }
                Some(elements) => self.splat_long(source.bare(), elements, each),
                None if source.is_null() && is_sequence => Err(ErrorKind::Unsupported {
                    action: "splat",
                    found: "a null list, set or tuple",
                }
                .into()),
                None if source.is_null() => Ok(Value::tuple([])),
                None if is_sequence => self.splat_unknown(source.bare(), each),
                None => {
                    let only = self.follow_element(source.clone(), each)?;
                    // An unknown that may be null may have no element at all.
                    Ok(if source.is_unknown() && !source.refinement().not_null {
                        undecided()
                    } else {
                        Value::tuple([only])
                    })
                }
            })
        });
        self.depth -= 1;
        Ok(result?.with_marks(source.marks()))
    }

    /// Follows the steps from one element of a splat, whose failure does not hide the others' types.
    fn follow_element(&mut self, element: Value, each: &'a [Step]) -> Result<Value> {
        self.follow(element, each).or_else(|error| {
            self.fail(error, self.expr.root).map(|()| Value::unknown_of(Type::Dynamic))
        })
    }

    fn splat_long(
        &mut self,
        source: &Value,
        elements: &[Value],
        each: &'a [Step],
    ) -> Result<Value> {
        let name = |step: &Step| {
            if let StepKind::Attribute(name) = step.kind {
                Some(self.ast.name(name).into())
            } else {
                None
            }
        };
        let (Some(collection), Some(attributes)) =
            (source.as_collection(), each.iter().map(name).collect::<Option<Vec<_>>>())
        else {
            return self.splat_elements(source, elements, each);
        };
        if let Some(result) = self.run.budget.splats.find(collection, &attributes) {
            return Ok(result);
        }
        let errors_before = self.forgiven.count;
        let result = self.splat_elements(source, elements, each)?;
        if self.forgiven.count == errors_before {
            self.run.budget.splats.keep(source.clone(), attributes, result.clone());
        }
        Ok(result)
    }

    fn splat_elements(
        &mut self,
        source: &Value,
        elements: &[Value],
        each: &'a [Step],
    ) -> Result<Value> {
        self.run.budget.spend(elements.len() as u64)?;
        let mut values = Vec::with_capacity(elements.len());
        for element in elements {
            values.push(match self.walk(element, each) {
                (value, []) => value.clone(),
                _ => self.follow_element(element.clone(), each)?,
            });
        }
        let Some(element) = source.as_collection().and_then(|source| source.element_type()) else {
            return self.built(Value::structure(None, values));
        };
        let ty = match values.iter().find(|value| !value.is_dynamic()) {
            Some(value) => value.ty(),
            None if values.is_empty() => {
                self.follow_element(Value::unknown_of(element.clone()), each)?.ty()
            }
            None => Type::Dynamic,
        };
        for value in &mut values {
            if value.is_dynamic() {
                *value = self.rules.convert(value, &ty)?;
            } else if value.ty() != ty {
                return Err(Error::new("a splat of a list or set must give elements of one type"));
            }
        }
        self.built(Value::list_of(ty, values))
    }

    fn splat_unknown(&mut self, source: &Value, each: &'a [Step]) -> Result<Value> {
        let ty = source.ty();
        let types = ty
            .parts()
            .iter()
            .map(|part| Ok(self.follow_element(Value::unknown_of(part.clone()), each)?.ty()));
        let mut types = types.collect::<Result<Vec<_>>>()?;
        let ty =
            if ty.members().is_some() { Type::tuple(types) } else { Type::list(types.remove(0)) };
        let refinement =
            Refinement { not_null: self.rules.0.refines_unknowns, ..source.refinement() };
        Ok(Value::pending(ty, refinement, Needs::of([source])))
    }
}
