//! `for` expressions and directives.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::Interpreter;
use super::construct::Text;
use crate::diagnostic::{Error, ErrorKind, Limit, Result};
use crate::syntax::ast::{Loop, LoopResult, NodeId};
use crate::value::{Marks, Needs, Refinement, Type, Value};

/// What a loop has gathered so far.
#[derive(Default)]
struct Harvest {
    keys: Vec<SmolStr>,
    values: Vec<Value>,
    text: Text,
    weight: u64,
    marks: Marks,
    /// The collection, filters and keys whose being unknown leaves the whole result unknown.
    unknown: Vec<Value>,
}

impl Interpreter<'_> {
    pub(super) fn for_loop(&mut self, spec: &Loop) -> Result<Value> {
        let source = self.eval(spec.collection)?;
        let mut harvest = Harvest::default();
        let is_iterable = source.bare().as_collection().is_some()
            || source.is_unknown() && !source.ty().is_primitive();
        if !is_iterable {
            let error = ErrorKind::Unsupported { action: "loop over", found: source.noun() };
            return Err(self.blame(error.into(), spec.collection));
        }
        if source.is_unknown() {
            harvest.unknown.push(source.clone());
        }
        if !source.is_dynamic() {
            harvest.marks = source.marks();
            let outer = self.handles_secrets;
            self.handles_secrets |= !source.marks().is_empty();
            let outcome = self.run_loop(spec, source.bare(), &mut harvest);
            self.handles_secrets = outer;
            outcome?;
        }
        self.reap(spec, harvest)
    }

    fn run_loop(&mut self, spec: &Loop, source: &Value, harvest: &mut Harvest) -> Result<()> {
        if let Some(filter) = spec.filter {
            // Terraform tries the filter on unknowns first, so a bad one fails with no elements too.
            self.bound.open(Value::unknown_of(Type::Dynamic));
            let tried = self.eval_forgiving(filter, true);
            self.bound.close();
            let (trial, error) = tried?;
            if let Some(error) =
                error.or_else(|| self.rules.convert_non_null(&trial, &Type::Bool).err())
            {
                return Err(self.blame(error, filter));
            }
            if source.is_unknown() {
                harvest.marks |= trial.marks();
            }
        }
        let Some(count) = source.as_collection().map(|source| source.values().len()) else {
            return Ok(());
        };
        self.run.budget.spend(count as u64)?;
        self.bound.open(source.clone());
        let outcome = (0..count).try_for_each(|index| {
            self.bound.visit(index);
            let passes = spec.filter.map_or(Ok(true), |filter| self.passes(filter, harvest))?;
            if passes { self.gather(spec, harvest) } else { Ok(()) }
        });
        self.bound.close();
        outcome
    }

    #[inline]
    fn passes(&mut self, filter: NodeId, harvest: &mut Harvest) -> Result<bool> {
        let verdict = self.eval(filter)?;
        if let Some(verdict) = verdict.as_bool() {
            return Ok(verdict);
        }
        harvest.marks |= verdict.marks();
        let known = self
            .require(&verdict, &Type::Bool, filter)?
            .and_then(|verdict| verdict.bare().as_bool());
        if known.is_none() {
            harvest.unknown.push(verdict);
        }
        Ok(known == Some(true))
    }

    #[inline]
    fn gather(&mut self, spec: &Loop, harvest: &mut Harvest) -> Result<()> {
        match spec.result {
            LoopResult::Text => return self.append(&mut harvest.text, spec.value),
            LoopResult::Tuple => {}
            LoopResult::Object { key, .. } => {
                match self.key(key, &mut harvest.marks, &mut harvest.unknown)? {
                    Some(key) => harvest.keys.push(key),
                    None => return Ok(()),
                }
            }
        }
        let value = self.eval(spec.value)?;
        harvest.weight += value.weight();
        harvest.values.push(value);
        self.run.environment.limits.check(Limit::ValueSize, harvest.weight)
    }

    fn reap(&mut self, spec: &Loop, harvest: Harvest) -> Result<Value> {
        let Harvest { keys, values, text, marks, unknown, .. } = harvest;
        let pending = |ty| {
            Value::pending(ty, Refinement::default(), Needs::of(unknown.iter().chain(&values)))
        };
        let value = match spec.result {
            LoopResult::Text if !unknown.is_empty() => return Ok(pending(Type::String)),
            LoopResult::Text => self.finish(text)?,
            LoopResult::Object { key, grouped: false } => {
                let pending = (!unknown.is_empty()).then(|| pending(Type::Dynamic));
                let object = self.ungrouped(keys, values, key, marks)?;
                pending.map_or_else(|| self.built(object), Ok)?
            }
            _ if !unknown.is_empty() => pending(Type::Dynamic),
            LoopResult::Object { .. } => self.built(grouped(keys, values))?,
            LoopResult::Tuple => self.built(Value::structure(None, values))?,
        };
        Ok(value.with_marks(marks))
    }

    fn ungrouped(
        &mut self,
        keys: Vec<SmolStr>,
        values: Vec<Value>,
        key: NodeId,
        marks: Marks,
    ) -> Result<Value> {
        let mut entries = Vec::from_iter(keys.into_iter().zip(values));
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        if let Some([(repeated, _), _]) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let error = Error::new(format!("two elements give the key {repeated:?}"));
            let error = if marks.is_empty() { error } else { error.redacted() };
            self.fail(
                error.with_hint("put `...` after the value to gather those with the same key"),
                key,
            )?;
        }
        Ok(Value::object_of(entries))
    }
}

fn grouped(keys: Vec<SmolStr>, values: Vec<Value>) -> Value {
    let mut groups = HashMap::<SmolStr, Vec<Value>>::default();
    for (key, value) in keys.into_iter().zip(values) {
        groups.entry(key).or_default().push(value);
    }
    Value::object_of(
        groups.into_iter().map(|(key, group)| (key, Value::structure(None, group))).collect(),
    )
}
