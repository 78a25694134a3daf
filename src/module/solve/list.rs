//! Lists the resource instances of a configuration.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::dependencies::{Dependency, Through};
use super::supply::own_attributes;
use super::{Cell, FrameId, InstanceId, ROOT, Solver, is_limit, tolerate};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::eval::Run;
use crate::module::load::{Child, ItemId, ItemKind, Repetition};
use crate::module::recording::Outline;
use crate::module::{Instance, Listing, Mode, Unexpanded};
use crate::value::Value;

/// What holds for as long as no block gains instances.
#[derive(Default)]
pub(super) struct Index {
    pub instances: HashMap<SmolStr, InstanceId>,
    pub addresses: HashMap<Dependency, Arc<[SmolStr]>>,
    pub reached: HashMap<Through, Arc<[Dependency]>>,
    pub outlines: Option<Arc<[Outline]>>,
}

impl Solver {
    pub fn listing(&self, run: Run<'_>) -> Result<Listing> {
        let mut listing = Listing::default();
        if self.sourceless().is_some() {
            listing.instances = self.recorded_instances(run)?;
        } else {
            for instance in self.all_instances(&mut listing.unexpanded, run)? {
                listing.instances.extend(tolerate(self.describe(instance, run))?);
            }
        }
        let listed =
            HashSet::from_iter(listing.instances.iter().map(|instance| instance.address.as_str()));
        let counted = self
            .snapshot()
            .into_iter()
            .flat_map(|snapshot| &snapshot.records)
            .filter(|record| record.is_counted);
        let skipped = counted.filter_map(|record| match record.attributes {
            Ok(_) if listed.contains(record.address.as_str()) => None,
            Ok(_) => Some((record.address.to_string(), "the source has no such instance")),
            Err(reason) => Some((record.address.to_string(), reason)),
        });
        listing.skipped = skipped.collect();
        Ok(listing)
    }

    /// Every resource instance, dependencies first.
    pub(super) fn all_instances(
        &self,
        unexpanded: &mut Vec<Unexpanded>,
        run: Run<'_>,
    ) -> Result<Vec<InstanceId>> {
        let mut instances = Vec::new();
        for frame in self.frames_under(ROOT, run)? {
            for (id, item) in self.definition(frame).enumerate() {
                let is_block = matches!(item.kind, ItemKind::Resource(_) | ItemKind::Call(_));
                let gap = match &item.kind {
                    ItemKind::Broken(error) if item.declares_instances() => {
                        Some((error.to_string(), Vec::new()))
                    }
                    _ if is_block => self.obstacle(frame, id, run)?,
                    _ => continue,
                };
                match gap {
                    Some((reason, needs)) => unexpanded.push(Unexpanded {
                        address: self.address(frame, id),
                        reason,
                        needs,
                    }),
                    None if matches!(item.kind, ItemKind::Call(_)) => {}
                    None => instances.extend(self.expansion(frame, id, run)?.instances(frame, id)),
                }
            }
        }
        instances.sort_by_cached_key(|instance| {
            self.module.0.graph.rank(self.node_of(instance.frame), instance.item)
        });
        Ok(instances)
    }

    /// Why the instances of a block cannot be known, and what that waits for.
    fn obstacle(
        &self,
        frame: FrameId,
        id: ItemId,
        run: Run<'_>,
    ) -> Result<Option<(String, Vec<String>)>> {
        let argument = match self.item(frame, id).repetition() {
            Repetition::ForEach(_) => "for_each",
            Repetition::Enabled(_) => "enabled",
            _ => "count",
        };
        let child = self.module.0.tree.node(self.node_of(frame)).children.get(&id);
        Ok(match (self.expansion(frame, id, run), child) {
            (Err(error), _) if is_limit(&error) => return Err(error),
            (Ok(expansion), _) if expansion.count() == Some(0) => None,
            (_, Some(Child::Absent(reason))) => Some((reason.to_string(), Vec::new())),
            (Err(error), _) => Some((error.to_string(), Vec::new())),
            (_, Some(Child::Failed(error))) => Some((error.to_string(), Vec::new())),
            (Ok(expansion), _) => expansion
                .count()
                .is_none()
                .then(|| (format!("its `{argument}` is not known"), expansion.0.needs())),
        })
    }

    pub fn find_instance(&self, address: &str, run: Run<'_>) -> Result<Instance> {
        let undeclared = || Error::from(ErrorKind::Undeclared { address: address.into() });
        if let Some(snapshot) = self.sourceless() {
            return self
                .recorded_instance(*snapshot.by_address.get(address).ok_or_else(undeclared)?, run);
        }
        if self.index.borrow().instances.is_empty() {
            let all = self.all_instances(&mut Vec::new(), run)?;
            let addressed = all
                .into_iter()
                .map(|instance| Ok((self.instance_address(instance, run)?, instance)));
            self.index.borrow_mut().instances = addressed.collect::<Result<_>>()?;
        }
        let instance = self.index.borrow().instances.get(address).copied();
        self.describe(instance.ok_or_else(undeclared)?, run)
    }

    fn describe(&self, instance: InstanceId, run: Run<'_>) -> Result<Instance> {
        let item = self.item(instance.frame, instance.item);
        let ItemKind::Resource(resource) = &item.kind else {
            return Err(Error::new("this is not a resource"));
        };
        let address = self.instance_address(instance, run)?;
        let values = close(&self.get(Cell::Instance(instance), run)?, &address, true);
        // Whoever lists instances prints them, and they may all share one large value.
        run.budget
            .spend_bytes(values.weight() + 2 * values.printed_length(&run.environment.limits)?)?;
        let record = self
            .snapshot()
            .and_then(|snapshot| Some(&snapshot.records[*snapshot.by_address.get(&address)?]));
        let absence =
            self.snapshot().filter(|_| record.is_none() && resource.mode != Mode::Ephemeral);
        let mut notes = Vec::from_iter(
            absence.map(|snapshot| format!("the {} has no such instance", snapshot.noun)),
        );
        Ok(Instance {
            address: address.into(),
            mode: resource.mode,
            type_name: resource.type_name.to_string(),
            name: item.name.to_string(),
            values,
            place: Some(item.place.clone()),
            is_recorded: record
                .is_some_and(|record| record.is_counted && record.attributes.is_ok()),
            dependencies: self.dependencies(instance, &mut notes, run)?,
            notes,
        })
    }
}

/// The instance or block at `address` as a plain object, without what is null or the provider's to compute.
pub(super) fn close(value: &Value, address: &str, is_block: bool) -> Value {
    let own = own_attributes(value, address);
    let parts = own.unwrap_or(value).bare().as_collection();
    let Some(parts) = parts.filter(|parts| {
        parts.kind.is_structure() && (is_block || own.is_some() || parts.summary.has_unknown)
    }) else {
        return value.clone();
    };
    let is_block = is_block || own.is_some();
    let closed = if parts.kind.has_keys() {
        let entries = parts.entries().filter(|(_, part)| !(is_block && part.is_null())).filter_map(
            |(name, part)| {
                if part.is_known() {
                    return Some((name.clone(), part.clone()));
                }
                let address = format!("{address}.{name}");
                let is_placeholder = part.as_unknown().is_some_and(|it| {
                    it.attributes.is_none() && it.needs.addresses() == [address.as_str()]
                });
                (!is_placeholder || part.marks().is_empty())
                    .then(|| (name.clone(), close(part, &address, false)))
            },
        );
        Value::object_of(entries.collect())
    } else {
        Value::tuple(
            parts
                .values()
                .iter()
                .enumerate()
                .map(|(index, part)| close(part, &format!("{address}[{index}]"), false)),
        )
    };
    closed.with_marks(value.marks())
}
