//! A module with its inputs: the public face of the solver.

use std::fmt;

use super::load::ItemKind;
use super::solve::{Cell, ROOT, Solver};
use super::{Assignment, Inputs, Instance, Listing, Module, first_of};
use crate::diagnostic::{Error, ErrorKind, Place, Result};
use crate::eval::{Declaration, Provenance, Reference, Run, Scope};
use crate::function::Budget;
use crate::value::Value;

/// A [`Module`] with its inputs. Each value is computed when it is first asked for, and kept.
///
/// It is the [`Scope`] of the root module. One bad expression spoils only what depends on it, and a
/// variable that fails validation keeps its value: [`Configuration::diagnostics`] has every error.
pub struct Configuration(pub(crate) Solver);

/// An output of the root module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// Its name.
    pub name: String,
    /// Its value, which is sensitive if the output is.
    pub value: Value,
}

/// A variable of the root module, and all the sources that gave it a value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VariableReport {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub place: Place,
    /// Its value, which is an unknown of its type when no source gives one.
    pub value: Result<Value>,
    /// Weakest first, so the last one won and overrode the others.
    pub assignments: Vec<Assignment>,
}

impl Configuration {
    pub(super) fn new(module: Module, inputs: Inputs) -> Result<Self> {
        Solver::new(module, inputs).map(Self)
    }

    /// Runs one request, with a full budget.
    pub(crate) fn ask<T>(&self, request: impl FnOnce(Run<'_>) -> T) -> T {
        let environment = &*self.0.module.0.engine.0;
        request(Run::new(environment, &Budget::new(&environment.limits)))
    }

    /// The value of an output, which is sensitive if the output is.
    pub fn output(&self, name: &str) -> Result<Value> {
        let outputs = &self.0.module.0.tree.root().outputs;
        if let Some(&id) = outputs.get(name) {
            return self.ask(|run| self.0.get(Cell::Item(ROOT, id), run));
        }
        let recorded = self.0.sourceless().and_then(|snapshot| snapshot.outputs.get(name)).cloned();
        let undeclared =
            || Error::from(ErrorKind::Undeclared { address: format!("output.{name}").into() });
        recorded
            .ok_or_else(|| undeclared().suggesting(name, outputs.keys().map(|name| name.as_str())))
    }

    /// The outputs that can be computed, in order of name.
    pub fn outputs(&self) -> Vec<Output> {
        let root = self.0.module.0.tree.root();
        let recorded = self.0.sourceless().into_iter().flat_map(|snapshot| &snapshot.outputs);
        let mut outputs = Vec::from_iter(
            recorded.map(|(name, value)| Output { name: name.to_string(), value: value.clone() }),
        );
        outputs.sort_by(|a, b| a.name.cmp(&b.name));
        self.ask(|run| {
            for &id in &root.sorted_outputs {
                let name = root.item(id).name.to_string();
                outputs.extend(
                    self.0.get(Cell::Item(ROOT, id), run).map(|value| Output { name, value }),
                );
            }
        });
        outputs
    }

    /// The outputs that an apply would leave, which are those that are not null.
    ///
    /// Fails wherever an apply would: on a required variable with no value, or any of
    /// [`Configuration::diagnostics`]. Further errors are the first one's [`others`](Error::others).
    pub fn apply_outputs(&self) -> Result<Vec<Output>> {
        first_of(self.0.missing_variables().chain(self.diagnostics()).collect())?;
        Ok(self.outputs().into_iter().filter(|output| !output.value.is_null()).collect())
    }

    /// Each variable of the root module, in order of name.
    pub fn variables(&self) -> Vec<VariableReport> {
        let root = self.0.module.0.tree.root();
        let mut reports = self.ask(|run| {
            Vec::from_iter(root.variables.values().map(|&id| VariableReport {
                name: root.item(id).name.to_string(),
                place: root.item(id).place.clone(),
                value: self.0.get(Cell::Item(ROOT, id), run),
                assignments: self.0.ladder.assignments.get(&id).cloned().unwrap_or_default(),
            }))
        });
        reports.sort_by(|a, b| a.name.cmp(&b.name));
        reports
    }

    /// What an expression can refer to in the root module, such as `var.region` and `module.net`.
    pub fn addresses(&self) -> Vec<String> {
        let items = self.0.module.0.tree.root().items.iter();
        let named = items.filter(|item| {
            !matches!(item.kind, ItemKind::Output(_) | ItemKind::Check(_) | ItemKind::Provider(..))
        });
        let mut addresses = Vec::from_iter(
            named.map(|item| item.address.to_string()).chain(self.0.recorded_addresses()),
        );
        addresses.sort();
        addresses
    }

    /// Every resource instance, at any depth. Fails only when a limit is passed.
    pub fn resources(&self) -> Result<Listing> {
        self.ask(|run| self.0.listing(run))
    }

    /// One resource instance as it stands now, such as after [`Configuration::supply`].
    pub fn resource(&self, address: &str) -> Result<Instance> {
        self.ask(|run| self.0.find_instance(address, run))
    }

    /// Gives a value to an address that something waits for, as [`Value::needs`] names it.
    ///
    /// It fills a gap only: [`Configuration::warnings`] reports one that is unused or already known.
    /// Only the values that wait for it are computed again.
    pub fn supply(&mut self, address: &str, value: impl Into<Value>) {
        self.0.supply(address, value.into());
    }

    /// Every error: those of the module, and those from computing and checking all of it.
    pub fn diagnostics(&self) -> Vec<Error> {
        self.ask(|run| self.0.audit(run).errors.clone())
    }

    /// What is wrong with the inputs alone: values that a variable's type or validation refuses,
    /// values for undeclared variables, and heredocs that keep CRLF. It computes only what the
    /// validation rules refer to.
    pub fn input_faults(&self) -> Vec<Error> {
        let audit = self.ask(|run| self.0.audit_inputs(run));
        [audit.errors, audit.warnings].concat()
    }

    /// What would not stop an apply: failed `check` blocks, values for undeclared variables,
    /// heredocs that keep CRLF, differences from the plan, and supplied values that had no effect.
    pub fn warnings(&self) -> Vec<Error> {
        self.ask(|run| self.0.audit(run).warnings.clone())
    }
}

impl Scope for Configuration {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        let names = match self.0.sourceless() {
            Some(_) => self.0.declare_recorded(reference),
            None => self.0.site(ROOT).resolve(reference).map(|(_, names)| names),
        };
        Ok(Declaration::OnDemand { names: names? })
    }

    fn value(&self, reference: &Reference<'_>) -> Result<Value> {
        match self.0.sourceless() {
            Some(_) => self.0.read_recorded(reference),
            None => self.0.site(ROOT).value(reference),
        }
    }

    fn provenance(&self, reference: &Reference<'_>) -> Option<Provenance<'_>> {
        self.0.site(ROOT).provenance_of(reference)
    }

    fn has_provider(&self, name: &str) -> bool {
        self.0.site(ROOT).has_provider(name)
    }

    fn answers_each_reference(&self) -> bool {
        true
    }
}

impl fmt::Debug for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Configuration").field(&self.0.module).finish()
    }
}
