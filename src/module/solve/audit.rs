//! Computes and checks everything, as an apply would, and gathers what goes wrong.

use foldhash::HashSet;

use super::{Cell, FrameId, InstanceId, ROOT, Site, Solver};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::eval::Run;
use crate::module::Mode;
use crate::module::load::{Item, ItemId, ItemKind, ModuleCall, NodeId, Resource, Rule, Variable};
use crate::value::{Type, Value};

pub(crate) struct Audit {
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

struct Auditor<'a> {
    solver: &'a Solver,
    run: Run<'a>,
    audit: Audit,
    /// An error reaches everything that depends on it, but is reported once.
    seen: HashSet<String>,
}

impl Solver {
    pub fn audit(&self, run: Run<'_>) -> &Audit {
        self.audit.get_or_init(|| self.run_audit(run))
    }

    /// Checks only the values that the root module's variables were given.
    pub fn audit_inputs(&self, run: Run<'_>) -> Audit {
        let mut auditor = self.auditor(run);
        let mut given = self
            .definition(ROOT)
            .enumerate()
            .filter(|(id, _)| self.ladder.assignments.contains_key(id));
        if let Err(limit) = given.try_for_each(|(id, item)| auditor.check_item(ROOT, id, item)) {
            auditor.report(limit);
        }
        auditor.audit
    }

    fn auditor<'a>(&'a self, run: Run<'a>) -> Auditor<'a> {
        let warnings = [&self.module.0.tree.warnings[..], &self.ladder.warnings].concat();
        let audit = Audit { errors: Vec::new(), warnings };
        Auditor { solver: self, run, audit, seen: HashSet::default() }
    }

    fn run_audit(&self, run: Run<'_>) -> Audit {
        let mut auditor = self.auditor(run);
        self.module.diagnostics().iter().for_each(|error| auditor.report(error.clone()));
        if let Err(limit) = auditor.check_all() {
            auditor.report(limit);
        }
        auditor.audit.warnings.extend(self.supplied.unheeded());
        auditor.audit
    }
}

impl Auditor<'_> {
    fn report(&mut self, error: Error) {
        let place = error.place().map(|place| place.to_string()).unwrap_or_default();
        if self.seen.insert(format!("{place} {error}")) {
            self.audit.errors.push(error);
        }
    }

    /// Reports an error and goes on, unless it is a limit.
    fn attempt<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        if let Err(error) = &result {
            self.report(error.clone());
        }
        super::tolerate(result)
    }

    fn check_all(&mut self) -> Result<()> {
        let solver = self.solver;
        let frames = solver.frames_under(ROOT, self.run)?;
        for &frame in &frames {
            solver
                .definition(frame)
                .enumerate()
                .try_for_each(|(id, item)| self.check_item(frame, id, item))?;
        }
        if self.run.environment.dialect.profile().modules.validates_without_inputs {
            let mut folders = HashSet::default();
            for (id, node) in (0..).zip(&solver.module.0.tree.nodes) {
                if folders.insert(&node.path) {
                    self.check_without_inputs(id)?;
                }
            }
        }
        self.compare_with_recording()
    }

    fn check_item(&mut self, frame: FrameId, id: ItemId, item: &Item) -> Result<()> {
        let (solver, run) = (self.solver, self.run);
        match &item.kind {
            ItemKind::Check(assertions) => {
                let failures = self.failures(assertions, &solver.site(frame))?;
                let attribute = |failure| solver.attribute(failure, frame, id);
                self.audit.warnings.extend(failures.into_iter().map(attribute));
            }
            ItemKind::Call(_) | ItemKind::Resource(_) => {
                let instances = self
                    .attempt(solver.expansion(frame, id, run))?
                    .into_iter()
                    .flat_map(|it| it.instances(frame, id));
                for instance in instances {
                    self.check_instance(instance, item)?;
                }
            }
            ItemKind::Provider(..) => {}
            kind => {
                let mut failures = Vec::new();
                if let ItemKind::Output(output) = kind {
                    let unmet = self.failures(&output.preconditions, &solver.site(frame))?;
                    failures.extend(unmet.into_iter().map(|it| solver.attribute(it, frame, id)));
                }
                if failures.is_empty()
                    && self.attempt(solver.get(Cell::Item(frame, id), run))?.is_some()
                    && let ItemKind::Variable(variable) = kind
                {
                    failures = self.validate(frame, id, variable)?;
                }
                failures.into_iter().for_each(|failure| self.report(failure));
            }
        }
        Ok(())
    }

    fn validate(&mut self, frame: FrameId, id: ItemId, variable: &Variable) -> Result<Vec<Error>> {
        let solver = self.solver;
        let failures =
            self.failures(&variable.rules, &solver.site(frame))?.into_iter().map(|failure| {
                let (address, caller) = (solver.address(frame, id), solver.frame(frame).caller);
                let passed = caller.and_then(|call| {
                    solver.item(call.frame, call.item).passed(&solver.item(frame, id).name)
                });
                let place = passed
                    .map(|(formula, _)| formula.place())
                    .or(variable.default.as_ref().map(|(_, place)| place.clone()));
                match (
                    solver
                        .ladder
                        .assignments
                        .get(&id)
                        .and_then(|all| all.last())
                        .filter(|_| frame == ROOT),
                    place,
                ) {
                    (Some(winner), _) => winner.origin.blame(failure, &address),
                    (_, Some(place)) => {
                        failure.with_related(place, format!("`{address}` got its value here"))
                    }
                    _ => failure,
                }
            });
        Ok(failures.collect())
    }

    fn check_instance(&mut self, instance: InstanceId, item: &Item) -> Result<()> {
        let (solver, run) = (self.solver, self.run);
        match &item.kind {
            ItemKind::Resource(resource) => self.check_resource(instance, resource),
            // The arguments of a module that is loaded are checked as its variables.
            ItemKind::Call(call)
                if solver
                    .module
                    .0
                    .tree
                    .child(solver.node_of(instance.frame), instance.item)
                    .is_none() =>
            {
                let site = solver.instance_site(instance, run)?;
                call.arguments.iter().try_for_each(|(argument, _)| {
                    self.attempt(argument.value.evaluate(run, &site)).map(drop)
                })
            }
            _ => Ok(()),
        }
    }

    fn check_resource(&mut self, instance: InstanceId, resource: &Resource) -> Result<()> {
        let (solver, run) = (self.solver, self.run);
        let mut site = solver.instance_site(instance, run)?;
        let mut failures = self.failures(&resource.preconditions, &site)?;
        if failures.is_empty() {
            site.itself = self.attempt(solver.get(Cell::Instance(instance), run))?;
            failures = solver.faults.borrow().get(&instance).cloned().unwrap_or_default();
        }
        // Other resources may have write-only arguments, which only their schemas tell apart.
        if resource.type_name == "terraform_data"
            && solver
                .get(Cell::Arguments(instance), run)
                .is_ok_and(|arguments| arguments.is_ephemeral())
        {
            let error = Error::new("an argument of this resource would keep an ephemeral value");
            failures.push(error.placed(&solver.item(instance.frame, instance.item).place));
        }
        if site.itself.is_some() {
            failures.extend(self.failures(&resource.postconditions, &site)?);
        }
        for failure in failures {
            self.report(failure.in_instance(&solver.instance_address(instance, run)?));
        }
        Ok(())
    }

    /// The rules that do not hold. A rule that cannot be evaluated is an error of its own.
    fn failures(&mut self, rules: &[Rule], site: &Site<'_>) -> Result<Vec<Error>> {
        let mut failures = Vec::new();
        for rule in rules {
            failures.extend(self.attempt(verdict(rule, site, self.run))?.flatten());
        }
        Ok(failures)
    }

    /// Terraform first evaluates each module with every variable unknown, even one with no instances.
    fn check_without_inputs(&mut self, node: NodeId) -> Result<()> {
        let (solver, run) = (self.solver, self.run);
        let frame = solver.hypothetical_frame(node);
        for (id, item) in solver.definition(frame).enumerate() {
            match &item.kind {
                ItemKind::Call(call) => self.check_call_without_inputs(frame, id, call)?,
                ItemKind::Local(_) => drop(self.attempt(solver.get(Cell::Item(frame, id), run))?),
                ItemKind::Output(output) => {
                    self.failures(&output.preconditions, &solver.site(frame))?;
                    self.attempt(solver.get(Cell::Item(frame, id), run))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_call_without_inputs(
        &mut self,
        frame: FrameId,
        id: ItemId,
        call: &ModuleCall,
    ) -> Result<()> {
        let (solver, run) = (self.solver, self.run);
        let site = solver.any_instance_site(frame, id);
        let child = solver
            .module
            .0
            .tree
            .child(solver.node_of(frame), id)
            .map(|node| solver.site(solver.hypothetical_frame(node)));
        for (argument, _) in &call.arguments {
            let Some(given) = self.attempt(argument.value.evaluate(run, &site))? else { continue };
            let Some((child, variable)) = child
                .as_ref()
                .and_then(|child| Some((child, child.definition.variable(&argument.name)?)))
            else {
                continue;
            };
            let blame = |error: Error| error.placed(&argument.value.place());
            let Some(value) = self.attempt(variable.accept(given, run.rules()).map_err(blame))?
            else {
                continue;
            };
            if value.is_known() && !variable.rules.is_empty() {
                let given = Some((child.definition.variables[&argument.name], value));
                for failure in self.failures(&variable.rules, &Site { given, ..child.clone() })? {
                    self.report(
                        failure.with_related(argument.value.place(), "the value is given here"),
                    );
                }
            }
        }
        Ok(())
    }

    fn compare_with_recording(&mut self) -> Result<()> {
        let solver = self.solver;
        let Some(snapshot) = solver.snapshot() else { return Ok(()) };
        if solver.sourceless().is_some() {
            // Reading each instance tells which overrides it takes.
            return solver.recorded_instances(self.run).map(drop);
        }
        let mismatch = |message: String| Error::from(ErrorKind::Input(message.into()));
        let mut in_source = HashSet::default();
        for instance in solver.all_instances(&mut Vec::new(), self.run)? {
            let (item, address) = (
                solver.item(instance.frame, instance.item),
                solver.instance_address(instance, self.run)?,
            );
            let is_ephemeral =
                matches!(item.kind, ItemKind::Resource(Resource { mode: Mode::Ephemeral, .. }));
            if !is_ephemeral && !snapshot.by_address.contains_key(&address) {
                self.audit.warnings.push(
                    mismatch(format!(
                        "`{address}` is in the source but not in the {}",
                        snapshot.noun
                    ))
                    .placed(&item.place),
                );
            }
            in_source.insert(address);
        }
        let strays = snapshot
            .records
            .iter()
            .filter(|record| record.attributes.is_ok() && !in_source.contains(&record.address));
        self.audit.warnings.extend(strays.map(|stray| {
            mismatch(format!(
                "`{}` is in the {} but not in the source",
                stray.address, snapshot.noun
            ))
        }));
        Ok(())
    }
}

/// The failure of a rule, if it is known to fail.
fn verdict(rule: &Rule, site: &Site<'_>, run: Run<'_>) -> Result<Option<Error>> {
    let condition = rule.condition.evaluate(run, site)?;
    let condition = run
        .rules()
        .convert_non_null(&condition, &Type::Bool)
        .map_err(|error| error.placed(&rule.condition.place()))?;
    let message = rule.message.evaluate(run, site)?;
    if rule.needs_message {
        run.rules()
            .convert_non_null(&message, &Type::String)
            .map_err(|error| error.placed(&rule.message.place()))?;
    }
    if condition.bare().as_bool() != Some(false) {
        return Ok(None);
    }
    let text = match message {
        _ if !message.deep_marks().is_empty() => {
            "the condition does not hold; its message is withheld, because it is sensitive".into()
        }
        message => Value::to_text(&message).unwrap_or("the condition does not hold".into()),
    };
    Ok(Some(Error::from(ErrorKind::Validation(text.trim().into())).placed(&rule.condition.place())))
}
