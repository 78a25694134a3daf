//! `count` and `for_each`: which instances a block has.

use foldhash::HashMap;
use smol_str::{SmolStr, format_smolstr};

use super::{Cell, Frame, FrameId, Frames, InstanceId, Solver};
use crate::diagnostic::{Error, ErrorKind, Limit, Result};
use crate::dialect::ModuleProfile;
use crate::eval::Run;
use crate::module::load::{ItemId, NodeId, Repetition};
use crate::module::recording::instance_address;
use crate::value::legacy::{Datum, Sort};
use crate::value::{Kind, Marks, Needs, Number, Refinement, Repr, Rules, Type, Value};

/// The instances of a block: null for a single one, a bool for one or none, a count, a map or set
/// of keys, or an unknown.
pub(crate) struct Expansion(pub Value);

/// How many instances each block has, so that expanding one again does not count it twice.
#[derive(Default)]
pub(super) struct Census {
    blocks: HashMap<(FrameId, ItemId), u64>,
    total: u64,
}

impl Expansion {
    /// `None` when the instances are not known.
    pub fn count(&self) -> Option<u32> {
        match &self.0.0 {
            Repr::Null(_) => Some(1),
            Repr::Bool(enabled) => Some((*enabled).into()),
            Repr::Collection(collection) => u32::try_from(collection.values().len()).ok(),
            _ => u32::try_from(self.0.as_i64()?).ok(),
        }
    }

    pub fn instances(
        &self,
        frame: FrameId,
        item: ItemId,
    ) -> impl Iterator<Item = InstanceId> + use<> {
        (0..self.count().unwrap_or(0)).map(move |position| InstanceId { frame, item, position })
    }

    /// The key and `each.value` of an instance.
    pub fn entry(&self, position: u32) -> (Value, Value) {
        let position = position as usize;
        match &self.0.0 {
            Repr::Number(_) => (Number::from_length(position).into(), Value::NULL),
            Repr::Collection(collection) => {
                let value = collection.values().get(position).cloned().unwrap_or(Value::NULL);
                (
                    collection
                        .names()
                        .get(position)
                        .map_or_else(|| value.clone(), |key| Value::composed(key.clone())),
                    value,
                )
            }
            _ => (Value::NULL, Value::NULL),
        }
    }

    /// The position of the instance that has this key.
    pub fn position(&self, key: &Value) -> Option<u32> {
        let key = key.bare().to_text().ok()?;
        let position = match self.0.as_collection() {
            Some(keyed) if keyed.kind.has_keys() => keyed.keys()?.position(&key)?,
            Some(set) => {
                set.values().binary_search_by(|element| element.as_str().cmp(&Some(&key))).ok()?
            }
            None => key.parse().ok()?,
        };
        u32::try_from(position).ok().filter(|&position| Some(position) < self.count())
    }

    /// What a reference to the whole block gives, from the value of each instance.
    pub fn assemble(&self, mut instances: Vec<Value>) -> Value {
        match &self.0.0 {
            Repr::Null(_) | Repr::Bool(_) => instances.pop().unwrap_or(Value::NULL),
            Repr::Number(_) => Value::tuple(instances),
            Repr::Collection(keyed) if keyed.kind.has_keys() => {
                Value::structure(keyed.keys().cloned(), instances)
            }
            Repr::Collection(set) => {
                Value::object(set.values().iter().filter_map(Value::as_str).zip(instances))
            }
            _ => Value::pending(Type::Dynamic, Refinement::default(), Needs::of([&self.0])),
        }
    }
}

impl Solver {
    pub fn expansion(&self, frame: FrameId, item: ItemId, run: Run<'_>) -> Result<Expansion> {
        self.get(Cell::Expansion(frame, item), run).map(Expansion)
    }

    pub(super) fn expand(&self, frame: FrameId, id: ItemId, run: Run<'_>) -> Result<Value> {
        let item = self.item(frame, id);
        let mut expansion = Value::NULL;
        if let Some(formula) = item.repetition().formula() {
            let value = formula.evaluate(run, &self.site(frame))?;
            let profile = &run.environment.dialect.profile().modules;
            let checked = match item.repetition() {
                Repetition::Count(_) if profile.ephemeral_counts => {
                    check_count(value.bare(), run.rules())
                }
                _ if value.marks().has(Marks::EPHEMERAL) => {
                    Err(Error::new("the instances of a block cannot depend on an ephemeral value"))
                }
                Repetition::Count(_) if profile.string_values => {
                    legacy_count(value.bare(), run.rules())
                }
                Repetition::Count(_) => check_count(value.bare(), run.rules()),
                Repetition::ForEach(_) => {
                    check_for_each(&self.restore_set(value, run.rules()), profile)
                }
                _ => run.rules().convert_non_null(value.bare(), &Type::Bool),
            };
            expansion = checked.map_err(|error| error.placed(&formula.place()))?;
        }
        if expansion.is_unknown() {
            expansion = self.recorded_expansion(frame, id, &expansion).unwrap_or(expansion);
        }
        let count = expansion
            .as_number()
            .map(|count| count.as_i64().map_or(u64::MAX / 2, i64::unsigned_abs));
        let count = count.or(Expansion(expansion.clone()).count().map(u64::from)).unwrap_or(0);
        let census = &mut *self.census.borrow_mut();
        let total = census.total + count - census.blocks.get(&(frame, id)).copied().unwrap_or(0);
        run.environment
            .limits
            .check(Limit::Instances, total)
            .map_err(|error| error.placed(&item.place))?;
        census.total = total;
        census.blocks.insert((frame, id), count);
        Ok(expansion)
    }

    /// A plan writes a set as an array, so what Terraform took for `for_each` may reach us as a tuple.
    fn restore_set(&self, value: Value, rules: Rules) -> Value {
        let is_tuple =
            value.as_collection().is_some_and(|collection| collection.kind == Kind::Tuple);
        if is_tuple && self.recording.is_some() {
            rules.convert(&value, &Type::set(Type::String)).unwrap_or(value)
        } else {
            value
        }
    }

    /// The instances that a plan or state has for a block whose own are not known.
    fn recorded_expansion(&self, frame: FrameId, item: ItemId, unknown: &Value) -> Option<Value> {
        let keys = self.snapshot()?.keys.get(self.address(frame, item).as_str())?;
        let each_value = Value::pending(Type::Dynamic, Refinement::default(), Needs::of([unknown]));
        Some(match self.item(frame, item).repetition() {
            Repetition::Count(_) => {
                keys.iter().filter_map(Value::as_i64).max()?.saturating_add(1).into()
            }
            Repetition::ForEach(_) => Value::object(
                keys.iter().filter_map(Value::as_str).map(|key| (key, each_value.clone())),
            ),
            _ => true.into(),
        })
    }

    pub fn instance_address(&self, instance: InstanceId, run: Run<'_>) -> Result<SmolStr> {
        let (key, _) = self.expansion(instance.frame, instance.item, run)?.entry(instance.position);
        let address = instance_address(&self.address(instance.frame, instance.item), &key);
        run.budget.spend_bytes(address.len() as u64).map(|()| address)
    }

    /// The frame that an instance of a module call makes of the node `node`.
    pub(super) fn called_frame(
        &self,
        call: InstanceId,
        node: NodeId,
        run: Run<'_>,
    ) -> Result<FrameId> {
        if let Some(&frame) = self.frames.borrow().called.get(&call) {
            return Ok(frame);
        }
        let prefix = format_smolstr!("{}.", self.instance_address(call, run)?);
        let Frames { all, called, .. } = &mut *self.frames.borrow_mut();
        all.push(Frame { node, prefix, caller: Some(call), is_hypothetical: false });
        Ok(*called.entry(call).or_insert(all.len() as FrameId - 1))
    }

    /// The frames that a module call makes. None if it is not loaded, or its instances are not known.
    pub fn called_frames(
        &self,
        frame: FrameId,
        call: ItemId,
        run: Run<'_>,
    ) -> Result<Vec<FrameId>> {
        let Some(node) = self.module.0.tree.child(self.node_of(frame), call) else {
            return Ok(Vec::new());
        };
        let instances = super::tolerate(self.expansion(frame, call, run))?
            .into_iter()
            .flat_map(|it| it.instances(frame, call));
        instances.map(|instance| self.called_frame(instance, node, run)).collect()
    }

    /// `top` and every module instance under it.
    pub fn frames_under(&self, top: FrameId, run: Run<'_>) -> Result<Vec<FrameId>> {
        let (mut frames, mut next) = (vec![top], 0);
        while let Some(&frame) = frames.get(next) {
            let definition = self.definition(frame);
            run.budget.spend(definition.items.len() as u64)?;
            let mut calls = Vec::from_iter(definition.calls.values().copied());
            calls.sort_unstable();
            for call in calls {
                frames.extend(self.called_frames(frame, call, run)?);
            }
            next += 1;
        }
        Ok(frames)
    }
}

fn check_count(value: &Value, rules: Rules) -> Result<Value> {
    let count = rules.convert_non_null(value, &Type::Number)?;
    match count.as_number() {
        Some(number) if !number.is_integer() || number.compare(&0i64.into()).is_lt() => {
            Err(Error::new("`count` must be a whole number, zero or more"))
        }
        _ => Ok(count),
    }
}

/// Text is read as an integer is in an interpolation, and a single instance has no index.
fn legacy_count(value: &Value, rules: Rules) -> Result<Value> {
    let mut count = Datum::from_typed(value.clone());
    if let Datum::Text(_) = count {
        count.convert(Sort::Int)?;
    }
    if let Datum::Int(1) = count { Ok(Value::NULL) } else { check_count(&count.to_typed(), rules) }
}

fn check_for_each(value: &Value, profile: &ModuleProfile) -> Result<Value> {
    let refusal =
        |found: &'static str| Error::from(ErrorKind::mismatch("a map, or a set of strings", found));
    if !value.marks().is_empty() {
        return Err(Error::new(
            "`for_each` cannot be sensitive, because its keys show in addresses",
        ));
    }
    let ty = value
        .as_collection()
        .filter(|known| known.kind.has_keys())
        .map_or_else(|| Some(value.ty()), |_| None);
    match (ty, value.as_slice()) {
        _ if value.is_null() => Err(refusal("null")),
        (Some(Type::Set(_)), Some(_)) if !value.is_known() => {
            Ok(Value::pending(Type::Dynamic, Refinement::default(), Needs::of([value])))
        }
        (Some(Type::Set(_)), Some(keys)) if keys.iter().any(Value::is_null) => {
            Err(refusal("a set with null in it"))
        }
        (Some(Type::Set(element)), Some(keys))
            if *element != Type::String
                && (!keys.is_empty()
                    || profile.checks_empty_for_each && *element != Type::Dynamic) =>
        {
            Err(refusal("a set of something else"))
        }
        (None | Some(Type::Set(_) | Type::Map(_) | Type::Object(_) | Type::Dynamic), _) => {
            Ok(value.clone())
        }
        (Some(Type::List(_) | Type::Tuple(_)), _) => {
            Err(refusal(value.noun()).with_hint("`toset(...)` makes a set of a list"))
        }
        _ => Err(refusal(value.noun())),
    }
}
