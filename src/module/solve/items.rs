//! The values of variables, locals, outputs and module calls.

use super::{Cell, FrameId, InstanceId, ROOT, Solver, merge};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::eval::Run;
use crate::module::Mode;
use crate::module::load::{Child, Item, ItemId, ItemKind, OutputBlock, Variable, legacy};
use crate::value::{Marks, Type, Value};

impl Solver {
    pub(super) fn item_value(&self, frame: FrameId, id: ItemId, run: Run<'_>) -> Result<Value> {
        let item = self.item(frame, id);
        match &item.kind {
            ItemKind::Variable(variable) => self.variable_value(frame, id, variable, run),
            ItemKind::Local(formula) => formula.evaluate(run, &self.site(frame)),
            ItemKind::Output(output) => self.output_value(frame, item, output, run),
            ItemKind::Broken(error) => Err(error.clone()),
            ItemKind::Call(_) => self.call_value(frame, id, None, run),
            ItemKind::Resource(resource) if !self.frame(frame).is_hypothetical => {
                let expansion = self.expansion(frame, id, run)?;
                let instances = expansion
                    .instances(frame, id)
                    .map(|instance| self.get(Cell::Instance(instance), run));
                let marks =
                    if resource.mode == Mode::Ephemeral { Marks::EPHEMERAL } else { Marks::NONE };
                Ok(expansion.assemble(
                    instances
                        .map(|instance| Ok(instance?.with_marks(marks)))
                        .collect::<Result<_>>()?,
                ))
            }
            _ => Ok(Value::unknown(Type::Dynamic, &self.address(frame, id))),
        }
    }

    fn variable_value(
        &self,
        frame: FrameId,
        id: ItemId,
        variable: &Variable,
        run: Run<'_>,
    ) -> Result<Value> {
        let item = self.item(frame, id);
        let Some(caller) = self.frame(frame).caller else {
            if frame != ROOT {
                return Ok(variable.unknown(&self.address(frame, id)));
            }
            let winner =
                self.ladder.assignments.get(&id).and_then(|assignments| assignments.last());
            return match (winner, self.supplied.take_whole(&item.address, winner.is_none())) {
                (Some(winner), _) => winner.value.clone(),
                (_, Some(supplied)) => variable
                    .accept(supplied, run.rules())
                    .map_err(|error| error.placed(&item.place)),
                _ => Ok(variable.unknown(&item.address)),
            };
        };
        let Some((formula, _)) = self.item(caller.frame, caller.item).passed(&item.name) else {
            return Ok(variable.default.as_ref().map_or_else(
                || variable.unknown(&self.address(frame, id)),
                |(default, _)| default.clone(),
            ));
        };
        let given = formula.evaluate(run, &self.instance_site(caller, run)?)?;
        if given.is_null()
            && given.is_dynamic()
            && run.environment.dialect.profile().modules.passes_nulls_untyped
        {
            return Ok(given);
        }
        if variable.constraint.ty.kind().is_some() {
            run.budget.spend_bytes(given.weight() / 8)?;
        }
        let before = given.weight();
        let accepted = variable.accept(given, run.rules()).and_then(|value| {
            run.budget.spend_bytes(value.weight().saturating_sub(before)).map(|()| value)
        });
        accepted.map_err(|error| {
            error.placed(&formula.place()).with_related(
                item.place.clone(),
                format!("this is the value for `{}`", item.address),
            )
        })
    }

    /// An error for each variable of the root module that needs a value and has none.
    pub fn missing_variables(&self) -> impl Iterator<Item = Error> {
        let lacks_value = |&(id, item): &(ItemId, &Item)| {
            matches!(item.kind, ItemKind::Variable(_))
                && !self.ladder.assignments.contains_key(&id)
                && !self.supplied.has(&item.address)
        };
        self.definition(ROOT).enumerate().filter(lacks_value).map(|(_, item)| {
            let error = Error::from(ErrorKind::Input(
                format!("`{}` has no default, and no value was given", item.address).into(),
            ));
            error.placed(&item.place).with_hint(format!(
                "give it one with `-var {}=...` or in terraform.tfvars",
                item.name
            ))
        })
    }

    fn output_value(
        &self,
        frame: FrameId,
        item: &Item,
        output: &OutputBlock,
        run: Run<'_>,
    ) -> Result<Value> {
        let mut value = output.value.evaluate(run, &self.site(frame))?;
        if run.environment.dialect.profile().modules.string_values {
            value = legacy::output(&output.value, value, frame == ROOT)?;
        }
        if let Some(constraint) = &output.constraint {
            value = constraint
                .apply(&value, run.rules())
                .map_err(|error| error.placed(&output.value.place()))?;
        }
        if frame == ROOT {
            value
                .printed_length(&run.environment.limits)
                .and_then(|length| run.budget.spend(length.max(value.weight()) / 8))
                .map_err(|error| error.placed(&output.value.place()))?;
        }
        let refusal = match frame == ROOT {
            true if output.ephemeral => Some((
                "an output of the root module cannot be ephemeral",
                "remove `ephemeral = true`",
            )),
            true if output.deprecated
                && !run.environment.dialect.profile().modules.deprecates_root_outputs =>
            {
                Some(("an output of the root module cannot be deprecated", "remove `deprecated`"))
            }
            true if value.has_infinity() => {
                Some(("an output cannot hold an infinite number", "look for a division by zero"))
            }
            _ if value.is_ephemeral() && !output.ephemeral => Some((
                "this output would keep an ephemeral value",
                "`ephemeralasnull(...)` leaves such values out",
            )),
            true if value.is_sensitive() && !output.sensitive && self.recording.is_none() => {
                Some(("this output would show a sensitive value", "add `sensitive = true` to it"))
            }
            _ => None,
        };
        if let Some((message, hint)) = refusal {
            return Err(Error::new(message).placed(&item.place).with_hint(hint));
        }
        if let Some(recorded) = self
            .snapshot()
            .filter(|_| frame == ROOT)
            .and_then(|snapshot| snapshot.outputs.get(&item.name))
        {
            value = merge::output(recorded, value);
        }
        if output.sensitive
            && (frame == ROOT || run.environment.dialect.profile().modules.conditions_and_marks)
        {
            value = value.sensitive();
        }
        Ok(value.with_marks(if output.ephemeral { Marks::EPHEMERAL } else { Marks::NONE }))
    }

    /// A module call, for a reference that reads only the output `name`.
    pub(super) fn one_output(
        &self,
        frame: FrameId,
        call: ItemId,
        name: &str,
        run: Run<'_>,
    ) -> Result<Value> {
        /// Stands for an output that the module lacks.
        const NO_OUTPUT: ItemId = ItemId::MAX;
        let tree = &self.module.0.tree;
        let Some(child) = tree.child(self.node_of(frame), call) else {
            return self.get(Cell::Item(frame, call), run);
        };
        let output = tree.node(child).definition.outputs.get(name).copied();
        if output.is_none() && run.environment.dialect.profile().modules.checks_output_names {
            return Err(ErrorKind::Undeclared {
                address: format!("{}.{name}", self.item(frame, call).address).into(),
            }
            .into());
        }
        self.get(Cell::Projection(frame, call, output.unwrap_or(NO_OUTPUT)), run)
    }

    pub(super) fn call_value(
        &self,
        frame: FrameId,
        call: ItemId,
        only: Option<ItemId>,
        run: Run<'_>,
    ) -> Result<Value> {
        let child = self.module.0.tree.node(self.node_of(frame)).children.get(&call);
        if self.frame(frame).is_hypothetical {
            return Ok(Value::unknown(Type::Dynamic, &self.address(frame, call)));
        }
        let expansion = self.expansion(frame, call, run)?;
        let instances = expansion.instances(frame, call).map(|instance| match child {
            Some(&Child::Loaded(node)) => {
                self.outputs_of(self.called_frame(instance, node, run)?, only, run)
            }
            Some(Child::Failed(error)) => Err(error.clone()),
            _ => self.absent_module(instance, run),
        });
        let instances = instances.collect::<Result<Vec<_>>>()?;
        let (profile, is_repeated) = (
            &run.environment.dialect.profile().modules,
            expansion.0.as_bool().is_none() && !expansion.0.is_null(),
        );
        let Some(&Child::Loaded(node)) = child.filter(|_| is_repeated && !expansion.0.is_unknown())
        else {
            return Ok(expansion.assemble(instances));
        };
        let definition = &self.module.0.tree.node(node).definition;
        if profile.omits_silent_modules && definition.outputs.is_empty() {
            return Ok(if expansion.0.as_number().is_some() {
                Value::tuple([])
            } else {
                Value::object_of(Vec::new())
            });
        }
        let whole = expansion.assemble(instances);
        match (
            definition.declared_outputs(only).filter(|_| profile.typed_outputs),
            whole.as_collection(),
        ) {
            (Some(element), Some(parts)) => {
                run.rules().convert(&whole, &Type::collection(parts.kind, element))
            }
            _ => Ok(whole),
        }
    }

    fn outputs_of(&self, frame: FrameId, only: Option<ItemId>, run: Run<'_>) -> Result<Value> {
        let definition = self.definition(frame);
        let entry =
            |id| Ok((definition.item(id).name.clone(), self.get(Cell::Item(frame, id), run)?));
        let entries = match only {
            Some(id) if (id as usize) < definition.items.len() => vec![entry(id)?],
            // Nothing will read these, but their names let the error suggest one.
            Some(_) => {
                Vec::from_iter(definition.outputs.keys().map(|name| (name.clone(), Value::NULL)))
            }
            None => definition.sorted_outputs.iter().map(|&id| entry(id)).collect::<Result<_>>()?,
        };
        run.budget.spend(entries.len() as u64)?;
        Ok(Value::object_of(entries))
    }

    fn absent_module(&self, instance: InstanceId, run: Run<'_>) -> Result<Value> {
        let address = self.instance_address(instance, run)?;
        Ok(self
            .supplied
            .complete(Value::open_object(&address, Value::object_of(Vec::new())), &address))
    }
}
