//! Where a reference has its value from, for a trace to show or follow.

use super::{FrameId, InstanceId, Site};
use crate::eval::{Provenance, Reference, Run};
use crate::function::Budget;
use crate::module::Origin;
use crate::module::load::{Formula, ItemId, ItemKind, Repetition, Target, Variable};
use crate::value::Marks;

impl<'a> Site<'a> {
    pub fn provenance_of(&self, reference: &Reference<'_>) -> Option<Provenance<'a>> {
        let (solver, frame) = (self.solver, self.frame);
        let (Target::Item(id), names) = self.resolve(reference).ok()? else { return None };
        let environment = &*solver.module.0.engine.0;
        let budget = Budget::new(&environment.limits);
        let run = Run::new(environment, &budget);
        let (mut provenance, names) = match &solver.item(frame, id).kind {
            ItemKind::Local(formula) => {
                (defined(solver.address(frame, id), formula, solver.site(frame)), names)
            }
            ItemKind::Variable(variable) => (self.variable_provenance(id, variable, run)?, names),
            ItemKind::Call(_) => {
                let (instance, at) = self.pick(id, reference, names, run)?;
                let node = solver.module.0.tree.child(solver.node_of(frame), id)?;
                let called = solver.called_frame(instance, node, run).ok()?;
                (self.output_provenance(called, reference.name(at)?)?, at + 1)
            }
            // A plan may replace the value, or mark it.
            ItemKind::Resource(resource) if solver.recording.is_none() => {
                let (instance, at) = self.pick(id, reference, names, run)?;
                let name = reference.name(at)?;
                let argument =
                    resource.content.arguments.iter().find(|argument| argument.name == name)?;
                let address = format!("{}.{name}", solver.instance_address(instance, run).ok()?);
                (
                    defined(address, &argument.value, solver.instance_site(instance, run).ok()?),
                    at + 1,
                )
            }
            _ => return None,
        };
        provenance.names = names;
        Some(provenance)
    }

    fn variable_provenance(
        &self,
        id: ItemId,
        variable: &Variable,
        run: Run<'_>,
    ) -> Option<Provenance<'a>> {
        let (solver, item) = (self.solver, self.definition.item(id));
        let secrecy = match variable.marks {
            Marks::NONE => "",
            Marks::EPHEMERAL => " is ephemeral, and",
            _ => " is sensitive, and",
        };
        let described = |what: &str, place| {
            Some(Provenance::new(format!("{}{secrecy} {what}", item.address), place))
        };
        let default = || match &variable.default {
            Some((_, place)) => described("has the default", Some(place.clone())),
            None => described("has no value; it is declared", Some(item.place.clone())),
        };
        let Some(caller) = solver.frame(self.frame).caller else {
            return match solver
                .ladder
                .assignments
                .get(&id)
                .and_then(|all| all.last())
                .map(|winner| &winner.origin)
            {
                None if solver.supplied.has(&item.address) => {
                    described("is set by an override", None)
                }
                None | Some(Origin::Default(_)) => default(),
                Some(Origin::File(place)) => described("is set", Some(place.clone())),
                Some(origin) => described(&format!("is set by {origin}"), None),
            };
        };
        match solver.item(caller.frame, caller.item).passed(&item.name) {
            None => default(),
            Some((formula, _)) if !variable.marks.is_empty() => {
                described("is set", Some(formula.place()))
            }
            Some((formula, _)) => Some(defined(
                solver.address(self.frame, id),
                formula,
                solver.instance_site(caller, run).ok()?,
            )),
        }
    }

    fn output_provenance(&self, frame: FrameId, name: &str) -> Option<Provenance<'a>> {
        let solver = self.solver;
        let id = *solver.definition(frame).outputs.get(name)?;
        let item = solver.item(frame, id);
        let ItemKind::Output(output) = &item.kind else { return None };
        Some(if output.sensitive || output.ephemeral {
            Provenance::new(
                format!(
                    "the output is declared {}",
                    if output.sensitive { "sensitive" } else { "ephemeral" }
                ),
                Some(item.place.clone()),
            )
        } else {
            defined(solver.address(frame, id), &output.value, solver.site(frame))
        })
    }

    /// The instance of a block that a reference names outright, and where it names the attribute.
    fn pick(
        &self,
        id: ItemId,
        reference: &Reference<'_>,
        names: usize,
        run: Run<'_>,
    ) -> Option<(InstanceId, usize)> {
        let expansion = self.solver.expansion(self.frame, id, run).ok()?;
        let (position, attribute) = match self.definition.item(id).repetition() {
            Repetition::Single | Repetition::Enabled(_) => {
                (expansion.count()?.checked_sub(1)?, names)
            }
            _ => (expansion.position(reference.literal_key(names)?)?, names + 1),
        };
        Some((InstanceId { frame: self.frame, item: id, position }, attribute))
    }
}

fn defined<'a>(address: String, formula: &'a Formula, site: Site<'a>) -> Provenance<'a> {
    Provenance::defined(address, &formula.ast, formula.expr, site)
}
