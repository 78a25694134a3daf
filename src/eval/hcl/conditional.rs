//! `?:`, whose branch not taken raises no error yet still shapes the result.

use super::Interpreter;
use crate::diagnostic::{Error, Result, with_stack};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::value::{Kind, Needs, Number, Refinement, Repr, Type, Value};

impl Interpreter<'_> {
    pub(super) fn conditional(
        &mut self,
        condition: NodeId,
        consequent: NodeId,
        alternative: NodeId,
    ) -> Result<Value> {
        let mut verdict = self.eval(condition)?;
        if verdict.as_bool().is_none() && !verdict.is_unknown() {
            verdict = self
                .require(&verdict, &Type::Bool, condition)?
                .unwrap_or_else(|| Value::unknown_of(Type::Bool));
        }
        let Some(holds) = verdict.bare().as_bool() else {
            let branches = [
                self.eval_forgiving(consequent, false)?.0,
                self.eval_forgiving(alternative, false)?.0,
            ];
            return self.undecided(&verdict, &branches);
        };
        let (taken, other) =
            if holds { (consequent, alternative) } else { (alternative, consequent) };
        let value = self.eval(taken)?;
        if self.leaves_alone(other, &value)? {
            return Ok(value.with_marks(verdict.marks()));
        }
        let (other, _) = self.eval_forgiving(other, true)?;
        let ty = if holds {
            self.common_type(&value, &other)
        } else {
            self.common_type(&other, &value)
        }?;
        let marks = verdict.marks() | other.marks();
        let converted = self.run.budget.convert(self.rules, &value, &ty)?;
        match self.check_elements(&value, &other, &ty).and(converted) {
            Ok(None) => Ok(value.with_marks(marks)),
            Ok(Some(converted)) => Ok(converted.with_marks(marks)),
            Err(error) => self.fail(error, taken).map(|()| Value::unknown_of(ty)),
        }
    }

    /// A tuple or object that meets a collection of `any` keeps its elements as they are, so they
    /// must be of one type already.
    fn check_elements(&self, taken: &Value, other: &Value, ty: &Type) -> Result<()> {
        match (taken.bare().as_collection(), other.kind()) {
            (Some(own), Some(kind @ (Kind::List | Kind::Map)))
                if own.kind.is_structure()
                    && ty.element() == Some(&Type::Dynamic)
                    && self.rules.0.unifies_mixed_collections =>
            {
                self.rules
                    .element_type_of(&Type::Dynamic, &mut own.values().to_vec(), kind)
                    .map(drop)
            }
            _ => Ok(()),
        }
    }

    fn common_type(&self, a: &Value, b: &Value) -> Result<Type> {
        let is_plain_null = |value: &Value| matches!(value.0, Repr::Null(Type::Dynamic));
        match (a, b) {
            (null, other) | (other, null) if is_plain_null(null) => Ok(other.ty()),
            _ if a.is_dynamic() || b.is_dynamic() => Ok(Type::Dynamic),
            _ => {
                let types = [a.ty(), b.ty()];
                self.run.budget.spend_bytes(types[0].weight() + types[1].weight())?;
                self.rules.unify(&types).ok_or_else(|| inconsistent(a, b))
            }
        }
    }

    /// The result of a condition that is not known: what is true of both branches.
    fn undecided(&self, verdict: &Value, [a, b]: &[Value; 2]) -> Result<Value> {
        let ty = self.common_type(a, b)?;
        let marks = verdict.marks() | a.marks() | b.marks();
        let (ours, theirs) = (a.refinement(), b.refinement());
        let mut refinement = Refinement::default();
        if self.rules.0.refines_unknowns {
            if a.is_null() && b.is_null() {
                return Ok(Value::null(ty).with_marks(marks));
            }
            refinement.not_null = ours.not_null && theirs.not_null;
            refinement.least =
                ours.least.zip(theirs.least).map(|(a, b)| std::cmp::min_by(a, b, Number::compare));
            refinement.most =
                ours.most.zip(theirs.most).map(|(a, b)| std::cmp::max_by(a, b, Number::compare));
            if ty.element().is_some() && a.ty() == b.ty() {
                refinement.shortest = ours.shortest.min(theirs.shortest);
                refinement.longest = ours.longest.zip(theirs.longest).map(|(a, b)| a.max(b));
            }
        }
        Ok(Value::pending(ty, refinement, Needs::of([verdict, a, b])).with_marks(marks))
    }

    /// Whether the branch `other` provably changes neither the type nor the marks of `taken`.
    #[inline]
    fn leaves_alone(&mut self, other: NodeId, taken: &Value) -> Result<bool> {
        let ty = match taken.0 {
            Repr::String(_) => Type::String,
            Repr::Number(_) => Type::Number,
            Repr::Bool(_) => Type::Bool,
            _ => return Ok(false),
        };
        Ok(self.yields_to(other, &ty) && self.is_unmarked(other)?)
    }

    /// Whether a node's type, if it has one at all, gives way to the primitive type `ty`.
    pub(super) fn yields_to(&self, id: NodeId, ty: &Type) -> bool {
        let own = match &self.ast.node(id).kind {
            NodeKind::Literal(value) => value.ty(),
            NodeKind::Template(_) => Type::String,
            NodeKind::Unary { operator, .. } => operator.ty(),
            NodeKind::Binary { operator, .. } => operator.result_type(),
            NodeKind::Parenthesized(inner) | NodeKind::Interpolation(inner) => {
                return self.yields_to(*inner, ty);
            }
            NodeKind::Conditional { consequent, alternative, .. } => {
                return with_stack(|| {
                    self.yields_to(*consequent, ty) && self.yields_to(*alternative, ty)
                });
            }
            NodeKind::Call { name, .. } => {
                match self.run.environment.functions.get(self.ast.name(*name)) {
                    Some(function) => function.return_type().clone(),
                    None => return false,
                }
            }
            _ => return false,
        };
        own == *ty || *ty == Type::String && own.is_primitive()
    }

    /// Whether nothing that a node draws on is marked. Only references are evaluated to tell.
    pub(super) fn is_unmarked(&mut self, root: NodeId) -> Result<bool> {
        let ast = self.ast;
        if let NodeKind::Literal(_) = ast.node(root).kind {
            return Ok(true);
        }
        let mut pending = smallvec::SmallVec::<[NodeId; 16]>::from_elem(root, 1);
        while let Some(id) = pending.pop() {
            self.run.budget.spend(1)?;
            let is_marked = match ast.node(id).kind {
                NodeKind::Reference(index) => match self.bindings.get(index, true) {
                    Err(error) if error.halts() => return Err(error),
                    found => found.is_ok_and(|(value, _)| value.may_yield_marks()),
                },
                NodeKind::Bound(slot) => self.bound.get(slot).is_some_and(Value::may_yield_marks),
                NodeKind::Call { name, .. } => self
                    .run
                    .environment
                    .functions
                    .get(ast.name(name))
                    .is_some_and(|function| function.adds_marks),
                _ => false,
            };
            if is_marked {
                return Ok(false);
            }
            ast.for_each_child(id, |child| pending.push(child));
        }
        Ok(true)
    }
}

fn inconsistent(a: &Value, b: &Value) -> Error {
    const LONGEST_TYPE: u64 = 2000;
    let describe = |value: &Value| match value.ty() {
        ty if a.noun() == b.noun()
            && ty.weight() < LONGEST_TYPE
            && value.deep_marks().is_empty() =>
        {
            ty.to_string()
        }
        ty => ty.noun().into(),
    };
    Error::new(format!(
        "the two results have no type in common: {} if true, {} if false",
        describe(a),
        describe(b)
    ))
}
