//! Gathers the instances, variables and outputs of a plan or state.

use std::collections::BTreeMap;

use foldhash::HashSet;
use smol_str::{SmolStr, format_smolstr};

use super::format::{Change, Document, Instance, Output, ShownModule};
use super::{Contents, Links, address, decode, unreadable};
use crate::diagnostic::{Limit, Limits, Result};
use crate::module::Mode;
use crate::module::recording::{Record, Snapshot, instance_address};
use crate::value::Value;

struct Gatherer<'a> {
    limits: &'a Limits,
    snapshot: Snapshot,
    dependencies: Vec<Vec<String>>,
    modules: HashSet<SmolStr>,
}

pub(super) fn read(document: Document<'_>, limits: &Limits) -> Result<Contents> {
    let snapshot = Snapshot {
        noun: if document.planned_values.is_some() { "plan" } else { "state" },
        ..Snapshot::default()
    };
    let mut gatherer =
        Gatherer { limits, snapshot, dependencies: Vec::new(), modules: HashSet::default() };
    let major = document
        .format_version
        .as_deref()
        .map(|version| version.split('.').next().and_then(|major| major.parse().ok()));
    match (major, document.version) {
        _ if document.encrypted_data.is_some() => {
            return Err(unreadable("this file is encrypted")
                .with_hint("`tofu show -json` writes what can be read"));
        }
        (Some(Some(0..=1)), _) if document.planned_values.is_some() => {
            return gatherer.plan(document);
        }
        (Some(Some(0..=1)), _) if document.resource_changes.is_empty() => {
            gatherer.shown_module(document.values.root_module, false)?;
            gatherer.outputs(&document.values.outputs)?;
        }
        (Some(Some(0..=1)), _) => {
            gatherer.snapshot.noun = "plan";
            return gatherer.plan(document);
        }
        (Some(_), _) => {
            let error = unreadable(format!(
                "format version {:?} is not supported",
                document.format_version.unwrap_or_default()
            ));
            return Err(error.with_hint(
                "versions 0.x and 1.x are; write the file with a release that gives one of those",
            ));
        }
        (_, Some(4)) => gatherer.state_file(document)?,
        (_, Some(version)) => {
            let error = unreadable(format!("state version {version} is not supported"));
            return Err(error.with_hint("version 4 is; `terraform show -json` of 0.12 or later also writes what can be read"));
        }
        _ => {
            return Err(unreadable("this is not a plan or state: it has no version")
                .with_hint("`terraform show -json` writes one"));
        }
    }
    Ok(Contents { snapshot: gatherer.snapshot, links: Links::Dependencies(gatherer.dependencies) })
}

impl Gatherer<'_> {
    fn plan(mut self, document: Document<'_>) -> Result<Contents> {
        for instance in document.resource_changes {
            let attributes = match is_kept(&instance.change) {
                true => Ok(self.after(&instance.change)?),
                false if instance.change.actions == ["forget"] => Err("the plan forgets it"),
                false => Err("the plan deletes it"),
            };
            self.add(instance, attributes, true)?;
        }
        for deferred in document.deferred_changes {
            let position = self.add(deferred.resource_change, Err("the plan defers it"), true)?;
            self.snapshot
                .by_address
                .insert(self.snapshot.records[position].address.clone(), position);
        }
        self.shown_module(document.prior_state.unwrap_or_default().values.root_module, true)?;
        let root = document.configuration.root_module;
        for (name, variable) in &document.variables {
            let sensitive = root.variables.get(name).is_some_and(|declared| declared.sensitive);
            let value = decode::output(
                &Output { value: variable.value, ty: None, sensitive },
                self.limits,
            )?;
            self.snapshot.variables.push((name.into(), value));
        }
        let planned = document.planned_values.unwrap_or_default().outputs;
        for (name, change) in document.output_changes.iter().filter(|(_, change)| is_kept(change)) {
            let value = decode::typed(
                self.after(change)?,
                planned.get(name).and_then(|output| output.ty.as_ref()),
            );
            let is_sensitive = planned.get(name).is_some_and(|output| output.sensitive);
            self.snapshot
                .outputs
                .insert(name.into(), if is_sensitive { value.sensitive() } else { value });
        }
        Ok(Contents { snapshot: self.snapshot, links: Links::References(root) })
    }

    fn after(&self, change: &Change<'_>) -> Result<Value> {
        decode::masked(change.after, change.after_unknown, change.after_sensitive, self.limits)
    }

    /// From the state before a plan, only the data sources that were read while planning still hold.
    fn shown_module(&mut self, module: ShownModule<'_>, is_prior: bool) -> Result<()> {
        for instance in
            module.resources.into_iter().filter(|instance| !is_prior || instance.mode == "data")
        {
            let attributes =
                decode::masked(instance.values, None, instance.sensitive_values, self.limits)?;
            self.add(
                Instance { module_address: module.address.clone(), ..instance },
                Ok(attributes),
                !is_prior,
            )?;
        }
        module.child_modules.into_iter().try_for_each(|child| self.shown_module(child, is_prior))
    }

    fn state_file(&mut self, document: Document<'_>) -> Result<()> {
        for resource in document.resources {
            for instance in resource.instances {
                let attributes = match instance.attributes {
                    Some(_) => Ok(decode::stored(
                        instance.attributes,
                        instance.sensitive_attributes,
                        self.limits,
                    )?),
                    None => Err("it is stored in the flat form of 0.11, which a refresh upgrades"),
                };
                let (module_address, mode) = (resource.module.clone(), resource.mode.clone());
                let (type_name, name) = (resource.type_name.clone(), resource.name.clone());
                self.add(
                    Instance { module_address, mode, type_name, name, ..instance },
                    attributes,
                    true,
                )?;
            }
        }
        let outputs = document
            .outputs
            .map_or(Ok(BTreeMap::new()), |outputs| serde_json::from_str(outputs.get()));
        self.outputs(&outputs.map_err(|_| unreadable("the outputs of this state are malformed"))?)
    }

    fn outputs(&mut self, outputs: &BTreeMap<String, Output<'_>>) -> Result<()> {
        for (name, output) in outputs {
            self.snapshot.outputs.insert(name.into(), decode::output(output, self.limits)?);
        }
        Ok(())
    }

    /// Returns the position of the instance's record.
    fn add(
        &mut self,
        instance: Instance<'_>,
        attributes: Result<Value, &'static str>,
        is_counted: bool,
    ) -> Result<usize> {
        let Instance { module_address, type_name, name, .. } = &instance;
        let prefix = if module_address.is_empty() {
            SmolStr::default()
        } else {
            format_smolstr!("{module_address}.")
        };
        let mode = Mode::of_block(&instance.mode).unwrap_or(Mode::Managed);
        let block = format_smolstr!("{prefix}{}", mode.address(type_name, name));
        let key = decode::plain(instance.index, self.limits)?;
        let address = instance_address(&block, &key);
        let attributes = match attributes {
            _ if instance.deposed.is_some() => {
                Err("it is an earlier object that a replacement left behind")
            }
            Ok(attributes) if type_name == "terraform_data" => Ok(decode::mirror_input(attributes)),
            attributes => attributes,
        };
        let position = self.snapshot.records.len();
        self.limits.check(Limit::Instances, position as u64 + 1)?;
        if attributes.is_ok() {
            if let Some(&earlier) = self.snapshot.by_address.get(&address) {
                return Ok(earlier);
            }
            self.snapshot.by_address.insert(address.clone(), position);
            self.snapshot.keys.entry(block).or_default().push(key);
            self.add_module(&prefix)?;
        }
        let (type_name, name) = (type_name.into(), name.into());
        self.snapshot.records.push(Record {
            address,
            prefix,
            mode,
            type_name,
            name,
            attributes,
            is_counted,
        });
        self.dependencies.push(instance.depends_on);
        Ok(position)
    }

    /// Notes the key of each module call on the way to an instance.
    fn add_module(&mut self, prefix: &SmolStr) -> Result<()> {
        if prefix.is_empty() || self.modules.contains(prefix) {
            return Ok(());
        }
        let calls = address::calls(prefix);
        self.limits.check(Limit::ModuleDepth, calls.len() as u64)?;
        let mut reached = SmolStr::default();
        for (name, key) in calls {
            let block = format_smolstr!("{reached}module.{name}");
            reached = format_smolstr!("{}.", instance_address(&block, &key));
            if self.modules.insert(reached.clone()) {
                self.snapshot.keys.entry(block).or_default().push(key);
            }
        }
        Ok(())
    }
}

/// Whether there is an object after the change. A replacement has `create` beside its `delete`.
fn is_kept(change: &Change<'_>) -> bool {
    change.actions.iter().any(|action| action != "delete" && action != "forget")
}
