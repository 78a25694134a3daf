//! What a plan or state alone can tell of how its instances depend on each other.
//!
//! A plan lists the references of each expression, but has no locals and no structure. So a trail
//! can end early or take in too much, and then says so.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value as Json;
use smol_str::{SmolStr, format_smolstr};

use super::address::{self, Segment};
use super::format::{Block, Module};
use crate::diagnostic::{Result, with_stack};
use crate::function::Budget;
use crate::module::recording::{Group, Outline, Record, Snapshot, instance_address};
use crate::value::{Refinement, Type, Value};

/// Where some references lead.
#[derive(Default)]
struct Trail {
    needs: BTreeSet<SmolStr>,
    /// By the address of a resource, or of one instance.
    groups: BTreeMap<SmolStr, Arc<Group>>,
    locals: BTreeSet<SmolStr>,
    is_ambiguous: bool,
}

/// An instance of a module, and the calls that lead to it.
struct Frame<'a> {
    prefix: SmolStr,
    module: &'a Module,
    caller: Option<(Rc<Frame<'a>>, &'a Block)>,
}

struct Tracker<'a> {
    snapshot: &'a Snapshot,
    budget: &'a Budget,
    /// By the frame's prefix and the reference. An empty trail stands in while one is followed.
    trails: HashMap<(SmolStr, &'a str), Rc<Trail>>,
}

pub(super) fn from_dependencies(snapshot: &Snapshot, lists: &[Vec<String>]) -> Vec<Outline> {
    let mut by_resource = HashMap::<String, Vec<usize>>::default();
    for (position, record) in
        snapshot.records.iter().enumerate().filter(|(_, record)| record.attributes.is_ok())
    {
        let modules = String::from_iter(
            address::calls(&record.prefix).iter().map(|(name, _)| format!("module.{name}.")),
        );
        by_resource
            .entry(modules + &record.mode.address(&record.type_name, &record.name))
            .or_default()
            .push(position);
    }
    let groups = by_resource
        .into_iter()
        .map(|(resource, positions)| (snapshot.group(&resource, positions), resource));
    let groups = HashMap::from_iter(groups.map(|(group, resource)| (resource, group)));
    let outline = |list: &Vec<String>| Outline {
        depends_on: list.iter().filter_map(|resource| groups.get(resource)).cloned().collect(),
        ..Outline::default()
    };
    lists.iter().map(outline).collect()
}

pub(super) fn from_references(
    snapshot: &Snapshot,
    root: &Module,
    budget: &Budget,
) -> Result<Vec<Outline>> {
    let mut tracker = Tracker { snapshot, budget, trails: HashMap::default() };
    let root = Rc::new(Frame { prefix: SmolStr::default(), module: root, caller: None });
    let mut blocks = HashMap::<*const Module, HashMap<&str, &Block>>::default();
    let outline = |record: &Record| {
        let frame = address::calls(&record.prefix)
            .iter()
            .try_fold(root.clone(), |frame, (name, key)| enter(&frame, name, key));
        let block = frame.as_ref().and_then(|frame| {
            let by_address = || {
                frame.module.resources.iter().map(|block| (block.address.as_str(), block)).collect()
            };
            blocks
                .entry(frame.module)
                .or_insert_with(by_address)
                .get(record.mode.address(&record.type_name, &record.name).as_str())
                .copied()
        });
        match (frame.zip(block), &record.attributes) {
            (Some((frame, block)), Ok(attributes)) => tracker.outline(&frame, block, attributes),
            _ => Ok(Outline {
                notes: vec!["the plan does not have its configuration".into()],
                ..Outline::default()
            }),
        }
    };
    snapshot.records.iter().map(outline).collect()
}

fn enter<'a>(frame: &Rc<Frame<'a>>, name: &str, key: &Value) -> Option<Rc<Frame<'a>>> {
    let call = frame.module.module_calls.get(name)?;
    let prefix =
        format_smolstr!("{}.", instance_address(&format!("{}module.{name}", frame.prefix), key));
    Some(Rc::new(Frame { prefix, module: &call.module, caller: Some((frame.clone(), call)) }))
}

impl<'a> Tracker<'a> {
    fn outline(
        &mut self,
        frame: &Rc<Frame<'a>>,
        block: &'a Block,
        attributes: &Value,
    ) -> Result<Outline> {
        let (mut whole, mut notes, mut configured) = (Trail::default(), Vec::new(), Vec::new());
        for (name, expression) in &block.expressions {
            let mut trail = Trail::default();
            configured.push((name, self.sketch(frame, block, expression, &mut trail)?));
            if trail.is_ambiguous && attributes.get(name).is_some_and(|value| !value.is_known()) {
                notes.push(format!("`{name}` is ambiguous: the plan does not say which part of its `needs` it reads"));
            }
            self.absorb(&mut whole, &trail)?;
        }
        let mut next = Some((frame, block));
        while let Some((frame, block)) = next {
            self.follow_expression(frame, None, &block.for_each_expression, &mut whole)?;
            block
                .depends_on
                .iter()
                .try_for_each(|reference| self.follow(frame, None, reference, &mut whole))?;
            next = frame.caller.as_ref().map(|(parent, call)| (parent, *call));
        }
        if !whole.locals.is_empty() {
            let locals =
                Vec::from_iter(whole.locals.iter().map(|local| format!("`{local}`"))).join(", ");
            notes.push(format!("references end at {locals}: a plan has no locals, so `needs` and `depends_on` may be incomplete"));
        }
        let is_covered = |address: &SmolStr, group: &Group| {
            *address != group.resource && whole.groups.contains_key(&group.resource)
        };
        let depends_on = whole
            .groups
            .iter()
            .filter(|(address, group)| !is_covered(address, group))
            .map(|(_, group)| group.clone());
        Ok(Outline {
            configured: Some(Value::object(configured)),
            depends_on: depends_on.collect(),
            notes,
        })
    }

    /// An expression as an unknown that waits for its references, or nested blocks of those.
    fn sketch(
        &mut self,
        frame: &Rc<Frame<'a>>,
        block: &'a Block,
        json: &'a Json,
        whole: &mut Trail,
    ) -> Result<Value> {
        let mut sketch = |json| self.sketch(frame, block, json, whole);
        match json {
            Json::Array(blocks) => {
                Ok(Value::tuple(blocks.iter().map(sketch).collect::<Result<Vec<_>>>()?))
            }
            _ if !json["constant_value"].is_null() => Value::from_json(&json["constant_value"]),
            Json::Object(body)
                if !json["references"].is_array()
                    && !body.is_empty()
                    && !body.contains_key("constant_value") =>
            {
                Ok(Value::object(
                    body.iter()
                        .map(|(name, json)| Ok((name, sketch(json)?)))
                        .collect::<Result<Vec<_>>>()?,
                ))
            }
            _ => {
                let mut trail = Trail::default();
                self.follow_expression(frame, Some(block), json, &mut trail)?;
                self.absorb(whole, &trail)?;
                Ok(Value::pending(
                    Type::Dynamic,
                    Refinement::default(),
                    trail.needs.into_iter().collect(),
                ))
            }
        }
    }

    fn absorb(&self, trail: &mut Trail, other: &Trail) -> Result<()> {
        const STEPS_PER_ENTRY: u64 = 3;
        self.budget.spend(
            1 + STEPS_PER_ENTRY
                * (other.needs.len() + other.groups.len() + other.locals.len()) as u64,
        )?;
        trail.needs.extend(other.needs.iter().cloned());
        trail.groups.extend(other.groups.clone());
        trail.locals.extend(other.locals.iter().cloned());
        trail.is_ambiguous |= other.is_ambiguous;
        Ok(())
    }

    /// `block` is the one whose `each.value` the expression may read.
    fn follow_expression(
        &mut self,
        frame: &Rc<Frame<'a>>,
        block: Option<&'a Block>,
        expression: &'a Json,
        trail: &mut Trail,
    ) -> Result<()> {
        let mut previous = "";
        for reference in
            expression["references"].as_array().into_iter().flatten().filter_map(Json::as_str)
        {
            // Each reference is followed by its own prefixes, which add nothing.
            if !previous.strip_prefix(reference).is_some_and(|rest| rest.starts_with(['.', '['])) {
                self.follow(frame, block, reference, trail)?;
            }
            previous = reference;
        }
        Ok(())
    }

    fn follow(
        &mut self,
        frame: &Rc<Frame<'a>>,
        block: Option<&'a Block>,
        reference: &'a str,
        trail: &mut Trail,
    ) -> Result<()> {
        if reference.starts_with("each.value") {
            let mut entries = Trail::default();
            self.follow_expression(
                frame,
                None,
                block.map_or(&Json::Null, |block| &block.for_each_expression),
                &mut entries,
            )?;
            entries.is_ambiguous |= entries.needs.len() > 1;
            return self.absorb(trail, &entries);
        }
        let key = (frame.prefix.clone(), reference);
        if !self.trails.contains_key(&key) {
            self.trails.insert(key.clone(), Rc::default());
            let found = with_stack(|| self.trace(frame, &address::segments(reference)))?;
            self.trails.insert(key.clone(), Rc::new(found));
        }
        self.absorb(trail, &self.trails[&key])
    }

    fn trace(&mut self, frame: &Rc<Frame<'a>>, segments: &[Segment]) -> Result<Trail> {
        let mut trail = Trail::default();
        let [(root, _), (name, key), rest @ ..] = segments else { return Ok(trail) };
        match (root.as_str(), rest) {
            ("count" | "each" | "path" | "terraform" | "self", _) => {}
            ("local", _) => {
                trail.locals.insert(format_smolstr!("{}local.{name}", frame.prefix));
                trail.needs = trail.locals.clone();
            }
            ("var", _) => {
                if let Some((parent, call)) = &frame.caller
                    && let Some(expression) = call.expressions.get(name.as_str())
                {
                    self.follow_expression(parent, Some(call), expression, &mut trail)?;
                }
                trail.is_ambiguous |= trail.needs.len() > 1 && !(rest.is_empty() && key.is_null());
            }
            ("module", _) => self.trace_outputs(frame, (name, key), rest, &mut trail)?,
            ("data", [(last, key), rest @ ..]) => self.trace_resource(
                &format!("{}data.{name}.{last}", frame.prefix),
                key,
                rest,
                &mut trail,
            )?,
            _ => self.trace_resource(
                &format!("{}{root}.{name}", frame.prefix),
                key,
                rest,
                &mut trail,
            )?,
        }
        Ok(trail)
    }

    fn trace_outputs(
        &mut self,
        frame: &Rc<Frame<'a>>,
        (name, key): (&str, &Value),
        rest: &[Segment],
        trail: &mut Trail,
    ) -> Result<()> {
        let recorded = self
            .snapshot
            .keys
            .get(format!("{}module.{name}", frame.prefix).as_str())
            .filter(|_| key.is_null());
        for child in recorded
            .map_or(std::slice::from_ref(key), Vec::as_slice)
            .iter()
            .filter_map(|key| enter(frame, name, key))
        {
            for (_, output) in child
                .module
                .outputs
                .iter()
                .filter(|(name, _)| rest.first().is_none_or(|(read, _)| read == *name))
            {
                self.follow_expression(&child, None, &output.expression, trail)?;
            }
        }
        trail.is_ambiguous |= trail.needs.len() > 1 && rest.len() != 1;
        Ok(())
    }

    fn trace_resource(
        &self,
        block: &str,
        key: &Value,
        rest: &[Segment],
        trail: &mut Trail,
    ) -> Result<()> {
        let recorded = self.snapshot.keys.get(block).filter(|_| key.is_null());
        let keys = recorded.map_or(std::slice::from_ref(key), Vec::as_slice);
        self.budget.spend(keys.len() as u64)?;
        let positions = keys
            .iter()
            .filter_map(|key| self.snapshot.by_address.get(&instance_address(block, key)));
        let (group, instance) = (
            self.snapshot.group(block, positions.copied().collect()),
            instance_address(block, key),
        );
        let is_known = |&position: &usize| {
            let attributes = self.snapshot.records[position].attributes.as_ref();
            attributes.is_ok_and(|all| {
                rest.first().and_then(|(name, _)| all.get(name)).unwrap_or(all).is_known()
            })
        };
        if !group.positions.iter().all(is_known) {
            trail.needs.insert(
                rest.first()
                    .map_or(instance.clone(), |(name, _)| format_smolstr!("{instance}.{name}")),
            );
            trail.is_ambiguous = rest.is_empty();
        }
        trail.groups.insert(instance, group);
        Ok(())
    }
}
