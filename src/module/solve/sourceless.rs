//! A configuration that has a plan or state, and no source beside it.

use std::sync::Arc;

use super::dependencies::abridge;
use super::list::close;
use super::{Solver, merge};
use crate::diagnostic::{Error, Result};
use crate::eval::{Reference, Run};
use crate::module::Instance;
use crate::module::recording::{Outline, Snapshot, instance_address};
use crate::value::Value;

impl Solver {
    /// The plan or state, if it is all there is.
    pub fn sourceless(&self) -> Option<&Snapshot> {
        self.snapshot().filter(|_| !self.module.0.tree.root().has_files)
    }

    /// The variables and resources of the root module.
    pub fn recorded_addresses(&self) -> impl Iterator<Item = String> {
        self.sourceless().into_iter().flat_map(|snapshot| {
            let blocks = snapshot
                .keys
                .keys()
                .filter(|block| !block.starts_with("module.") || !block[7..].contains('.'));
            blocks
                .map(ToString::to_string)
                .chain(snapshot.variables.iter().map(|(name, _)| format!("var.{name}")))
        })
    }

    /// How many names of a reference make up its address.
    pub fn declare_recorded(&self, reference: &Reference<'_>) -> Result<usize> {
        let names = if reference.root() == "data" { 3 } else { 2 };
        let address = reference.address(names);
        let is_declared = self.sourceless().is_some_and(|snapshot| match reference.root() {
            "var" => snapshot.variables.iter().any(|(name, _)| reference.name(1) == Some(name)),
            _ => snapshot.keys.contains_key(address.as_str()),
        });
        if is_declared {
            return Ok(names);
        }
        let error = reference.undeclared(names).suggesting(
            &address,
            Vec::from_iter(self.recorded_addresses()).iter().map(String::as_str),
        );
        Err(error
            .with_note("with no source, only the variables and resources in the file can be read"))
    }

    pub fn read_recorded(&self, reference: &Reference<'_>) -> Result<Value> {
        let names = self.declare_recorded(reference)?;
        let snapshot = self.sourceless().ok_or_else(|| reference.undeclared(names))?;
        match reference.root() {
            "var" => {
                let found =
                    snapshot.variables.iter().find(|(name, _)| reference.name(1) == Some(name));
                found.map(|(_, value)| value.clone()).ok_or_else(|| reference.undeclared(names))
            }
            "module" => Err(Error::new(format!(
                "a {} does not record the outputs of child modules",
                snapshot.noun
            ))
            .with_hint("run this in the folder that has the source")),
            _ => {
                let environment = &*self.module.0.engine.0;
                let budget = crate::function::Budget::new(&environment.limits);
                self.recorded_resource(
                    snapshot,
                    &reference.address(names),
                    Run::new(environment, &budget),
                )
            }
        }
    }

    fn recorded_resource(&self, snapshot: &Snapshot, block: &str, run: Run<'_>) -> Result<Value> {
        let mut instances = Vec::new();
        for key in snapshot.keys.get(block).into_iter().flatten() {
            if let Some(&position) = snapshot.by_address.get(&instance_address(block, key)) {
                instances.push((key, self.recorded_value(position, run)?));
            }
        }
        instances.sort_by_key(|(key, _)| key.as_i64());
        Ok(match instances.first() {
            Some((key, only)) if key.is_null() => only.clone(),
            Some((key, _)) if key.as_str().is_some() => Value::object(
                instances.into_iter().filter_map(|(key, value)| Some((key.as_str()?, value))),
            ),
            _ => Value::tuple(instances.into_iter().map(|(_, value)| value)),
        })
    }

    fn outlines(&self, run: Run<'_>) -> Result<Arc<[Outline]>> {
        let mut index = self.index.borrow_mut();
        if let (None, Some(recording)) = (&index.outlines, &self.recording) {
            index.outlines = Some(recording.outlines(run.budget)?.into());
        }
        Ok(index.outlines.clone().unwrap_or_default())
    }

    fn records(&self) -> &[crate::module::recording::Record] {
        self.snapshot().map_or(&[], |snapshot| &snapshot.records)
    }

    fn recorded_value(&self, position: usize, run: Run<'_>) -> Result<Value> {
        let (record, outlines) = (&self.records()[position], self.outlines(run)?);
        let attributes = record.attributes.as_ref().map_err(|&reason| Error::new(reason))?;
        let merged =
            merge::instance(attributes, outlines[position].configured.as_ref(), &record.address);
        Ok(self.supplied.complete(merged, &record.address))
    }

    pub(super) fn recorded_instance(&self, position: usize, run: Run<'_>) -> Result<Instance> {
        let (record, outline) = (&self.records()[position], &self.outlines(run)?[position]);
        let block =
            format!("{}{}", record.prefix, record.mode.address(&record.type_name, &record.name));
        let dependents = self
            .snapshot()
            .and_then(|snapshot| snapshot.keys.get(block.as_str()))
            .map_or(1, Vec::len);
        let mut notes = outline.notes.clone();
        let groups = outline.depends_on.iter();
        let dependencies = Vec::from_iter(groups.map(|group| {
            abridge(group.addresses.clone(), dependents, || group.resource.to_string(), &mut notes)
        }));
        run.budget.spend(dependencies.iter().map(|group| group.len() as u64).sum())?;
        Ok(Instance {
            address: record.address.to_string(),
            mode: record.mode,
            type_name: record.type_name.to_string(),
            name: record.name.to_string(),
            values: close(&self.recorded_value(position, run)?, &record.address, true),
            place: None,
            is_recorded: record.is_counted,
            notes,
            dependencies,
        })
    }

    /// Every instance that will exist, dependencies first.
    pub(super) fn recorded_instances(&self, run: Run<'_>) -> Result<Vec<Instance>> {
        let (records, outlines) = (self.records(), self.outlines(run)?);
        let mut is_seen = vec![false; records.len()];
        let mut pending =
            Vec::from_iter((0..records.len()).rev().map(|position| (position, false)));
        let (mut instances, mut seen_groups) = (Vec::new(), foldhash::HashSet::default());
        while let Some((position, is_ready)) = pending.pop() {
            if is_ready {
                instances.push(self.recorded_instance(position, run)?);
            } else if records[position].attributes.is_ok()
                && !std::mem::replace(&mut is_seen[position], true)
            {
                pending.push((position, true));
                let unseen = outlines[position]
                    .depends_on
                    .iter()
                    .filter(|group| seen_groups.insert(Arc::as_ptr(group)));
                pending.extend(
                    unseen.flat_map(|group| &group.positions).rev().map(|&other| (other, false)),
                );
            }
        }
        Ok(instances)
    }
}
