//! Works out the outline of each node of an expression, and checks it on the way.

use super::outline::Outline;
use super::{Iterators, Linter, checks};
use crate::diagnostic::{Error, ErrorKind, with_stack};
use crate::eval::Reference;
use crate::module::load::{Formula, ItemKind};
use crate::syntax::ast::{Loop, LoopResult, NodeId, NodeKind, Step, StepKind};
use crate::value::{BinaryOperator, Type, UnaryOperator, Value};

pub(super) struct Inference<'a, 'l> {
    pub linter: &'a mut Linter<'l>,
    pub formula: &'a Formula,
    pub iterators: &'a Iterators,
    /// The key and value of each open `for`.
    pub bound: Vec<Outline>,
}

impl Inference<'_, '_> {
    pub fn node(&mut self, id: NodeId) -> Outline {
        with_stack(|| self.dispatch(id))
    }

    fn dispatch(&mut self, id: NodeId) -> Outline {
        let ast = &*self.formula.ast;
        match ast.node(id).kind {
            NodeKind::Literal(ref value) => Outline::constant(value),
            NodeKind::Bound(slot) => self.bound.get(slot as usize).cloned().unwrap_or(Outline::ANY),
            NodeKind::Reference(index) => self.reference(Reference::new(ast, ast.reference(index))),
            NodeKind::Traversal { target, steps } => {
                let target = self.node(target);
                self.follow(target, ast.steps(steps))
            }
            NodeKind::Parenthesized(inner) | NodeKind::Interpolation(inner) => self.node(inner),
            NodeKind::Unary { operator: UnaryOperator::Not, operand } => {
                made_of(Type::Bool, [self.condition(operand)])
            }
            NodeKind::Unary { operator, operand } => made_of(operator.ty(), [self.node(operand)]),
            NodeKind::Binary { operator, left, right } => self.binary(id, operator, left, right),
            NodeKind::Conditional { condition, consequent, alternative } => {
                let failure = self.condition(condition).failure;
                Outline {
                    failure,
                    ..Outline::either(self.node(consequent), self.node(alternative))
                }
            }
            NodeKind::Call { name, arguments, expands_last } => {
                self.call(id, ast.name(name), ast.children(arguments), expands_last)
            }
            NodeKind::Tuple(elements) => {
                let elements = self.nodes(ast.children(elements));
                let declared = elements
                    .first()
                    .and_then(|first| first.declared.clone())
                    .filter(|_| elements.len() == 1);
                Outline {
                    declared,
                    ..made_of(
                        Type::tuple(elements.iter().map(|element| element.ty.clone())),
                        elements,
                    )
                }
            }
            NodeKind::Object(pairs) => {
                let parts = self.nodes(ast.children(pairs));
                let attributes =
                    parts.as_chunks().0.iter().map(|[key, value]| {
                        Some((key.constant.as_ref()?.as_str()?, value.ty.clone()))
                    });
                made_of(
                    attributes.collect::<Option<Vec<_>>>().map_or(Type::Dynamic, Type::object),
                    parts,
                )
            }
            NodeKind::Template(parts) => made_of(Type::String, self.nodes(ast.children(parts))),
            NodeKind::For(index) => self.for_loop(ast.for_loop(index)),
            NodeKind::Float(_) | NodeKind::Spliced(_) | NodeKind::AmbiguousKey(_) => Outline::ANY,
        }
    }

    fn nodes(&mut self, ids: &[NodeId]) -> Vec<Outline> {
        ids.iter().map(|&id| self.node(id)).collect()
    }

    fn condition(&mut self, id: NodeId) -> Outline {
        let verdict = self.node(id);
        self.linter.warnings.extend(checks::condition(&verdict, &self.formula.ast.place(id)));
        verdict
    }

    fn binary(
        &mut self,
        id: NodeId,
        operator: BinaryOperator,
        left: NodeId,
        right: NodeId,
    ) -> Outline {
        if let BinaryOperator::And | BinaryOperator::Or = operator {
            // Either side may decide, and so forgive a failure of the other.
            self.condition(left);
            self.condition(right);
            return Outline::present(Type::Bool);
        }
        let operands = [self.node(left), self.node(right)];
        if let BinaryOperator::Equal | BinaryOperator::NotEqual = operator {
            let places = [id, left, right].map(|id| self.formula.ast.place(id));
            self.linter.warnings.extend(checks::comparison(operator, &operands, &places));
        }
        made_of(operator.result_type(), operands)
    }

    fn call(&mut self, id: NodeId, name: &str, nodes: &[NodeId], expands_last: bool) -> Outline {
        let (ast, run) = (&*self.formula.ast, self.linter.run);
        let arguments = self.nodes(nodes);
        let Some(function) = run.environment.functions.get(name) else {
            if name.starts_with("provider::") {
                return Outline::ANY;
            }
            let missing =
                (run.environment.functions.explain_missing)(name, run.environment.dialect);
            return Outline::failing(missing.placed(&ast.place(id)));
        };
        if let catcher @ ("try" | "can") = name.trim_start_matches("core::") {
            let failures = arguments.iter().filter_map(|argument| argument.failure.as_ref());
            self.linter.warnings.extend(failures.map(|failure| checks::attempt(catcher, failure)));
            return Outline {
                never_null: catcher == "can",
                ..Outline::of(function.return_type().clone())
            };
        }
        let outline = Outline::of(function.return_type().clone());
        if !expands_last
            && arguments.iter().all(|argument| argument.constant.is_some())
            && is_pure(name)
        {
            return match run.evaluate(ast, self.formula.expr.part_without_references(id), &()) {
                Ok(value) if value.is_known() => Outline::constant(&value),
                Err(error)
                    if !error.halts() && !matches!(error.kind(), ErrorKind::Undeclared { .. }) =>
                {
                    Outline::failing(error)
                }
                _ => outline,
            };
        }
        let failure = arguments.into_iter().find_map(|argument| argument.failure);
        Outline { failure, never_null: function.never_returns_null(), ..outline }
    }

    fn for_loop(&mut self, spec: &Loop) -> Outline {
        let source = self.node(spec.collection);
        self.bound.extend([Outline::ANY, source.each()]);
        if let Some(filter) = spec.filter {
            self.condition(filter);
        }
        if let LoopResult::Object { key, .. } = spec.result {
            self.node(key);
        }
        let Outline { ty, declared, .. } = self.node(spec.value);
        self.bound.truncate(self.bound.len() - 2);
        match spec.result {
            LoopResult::Text => made_of(Type::String, [source]),
            LoopResult::Object { grouped: true, .. } => made_of(Type::Dynamic, [source]),
            _ => Outline { element: ty, declared, ..made_of(Type::Dynamic, [source]) },
        }
    }

    fn reference(&mut self, reference: Reference<'_>) -> Outline {
        let definition = self.linter.definition;
        if let Some((_, iterator)) =
            self.iterators.iter().rfind(|(name, _)| name == reference.root())
        {
            return self.follow(iterator.clone(), reference.steps());
        }
        let id = match (reference.root(), reference.name(1)) {
            ("var", Some(name)) => definition.variables.get(name),
            ("local", Some(name)) => definition.locals.get(name),
            _ => None,
        };
        let start = match id
            .map(|&id| (id, definition.item(id)))
            .map(|(id, item)| (id, &item.kind, &item.place))
        {
            Some((_, ItemKind::Variable(variable), place)) => Outline {
                never_null: !variable.nullable,
                declared: Some(place.clone()),
                ..Outline::of(variable.constraint.ty.clone())
            },
            Some((id, ItemKind::Local(formula), _)) => self.linter.local(id, formula),
            _ => return self.follow(Outline::ANY, reference.steps()),
        };
        self.follow(start, &reference.steps()[1..])
    }

    fn follow(&mut self, mut outline: Outline, steps: &[Step]) -> Outline {
        let ast = &*self.formula.ast;
        for step in steps {
            // The interpreter's own rules say what a step does to any value of a type.
            let stand_in = Value::unknown_of(outline.ty.clone());
            let (name, part) = match step.kind {
                StepKind::Attribute(name) => {
                    (Some(ast.name(name).into()), stand_in.attribute(ast.name(name)))
                }
                StepKind::Index(key) => {
                    match self.node(key).constant.filter(|key| key.deep_marks().is_empty()) {
                        Some(key) => {
                            (key.to_text().ok(), stand_in.index(&key, self.linter.run.rules()))
                        }
                        None => (None, Ok(Value::unknown_of(outline.each().ty))),
                    }
                }
                StepKind::Splat | StepKind::AttributeSplat(_) => {
                    (None, Ok(Value::unknown_of(Type::Dynamic)))
                }
            };
            outline = match part {
                _ if outline.failure.is_some() => outline,
                Ok(part) => outline.part(&part.ty()),
                Err(error) => Outline::failing(
                    lacking(error, &outline, name.as_deref()).placed(&ast.source.place(step.span)),
                ),
            };
        }
        outline
    }
}

/// A value that is not null, and that fails when any of its parts does.
fn made_of(ty: Type, parts: impl IntoIterator<Item = Outline>) -> Outline {
    Outline { failure: parts.into_iter().find_map(|part| part.failure), ..Outline::present(ty) }
}

/// Whether a call of constants is the same on every machine and at every time, and is quick.
fn is_pure(name: &str) -> bool {
    name.starts_with("to") || name.ends_with("decode") || matches!(name, "regex" | "parseint")
}

/// Adds what helps with a step that a type does not allow.
fn lacking(mut error: Error, container: &Outline, name: Option<&str>) -> Error {
    if let Some((members, name)) = container.ty.members().zip(name) {
        error = error.suggesting(name, members.attributes().map(|(name, _)| name));
    }
    checks::with_declaration(error, container)
}
