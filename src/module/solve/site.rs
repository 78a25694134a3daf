//! The scope of one place in a module instance.

use smol_str::SmolStr;

use super::{Cell, FrameId, InstanceId, Solver};
use crate::diagnostic::{Error, Result};
use crate::eval::{Declaration, Provenance, Reference, Run, Scope};
use crate::function::Budget;
use crate::module::load::{Context, Definition, ItemId, Repetition, Target};
use crate::value::{Marks, Type, Value};

#[derive(Clone)]
pub(crate) struct Site<'a> {
    pub solver: &'a Solver,
    pub frame: FrameId,
    pub definition: &'a Definition,
    pub repetition: &'a Repetition,
    /// `count.index` or `each.key`; null for a block that is not repeated.
    pub key: Value,
    pub each_value: Value,
    pub itself: Option<Value>,
    /// A variable that has this value here, whatever it has in the frame.
    pub given: Option<(ItemId, Value)>,
    /// The names and values of the iterators of the `dynamic` blocks around it.
    pub iterators: (Vec<SmolStr>, Vec<Value>),
}

impl Solver {
    /// The scope of a module instance outside any repeated block.
    pub fn site(&self, frame: FrameId) -> Site<'_> {
        Site {
            solver: self,
            frame,
            definition: self.definition(frame),
            repetition: &Repetition::Single,
            key: Value::NULL,
            each_value: Value::NULL,
            itself: None,
            given: None,
            iterators: Default::default(),
        }
    }

    /// The scope inside one instance of a block.
    pub fn instance_site(&self, instance: InstanceId, run: Run<'_>) -> Result<Site<'_>> {
        let (key, each_value) =
            self.expansion(instance.frame, instance.item, run)?.entry(instance.position);
        Ok(Site {
            key,
            each_value,
            repetition: self.item(instance.frame, instance.item).repetition(),
            ..self.site(instance.frame)
        })
    }

    /// The scope inside a block, for whichever instance it may have.
    pub fn any_instance_site(&self, frame: FrameId, item: ItemId) -> Site<'_> {
        let repetition = self.item(frame, item).repetition();
        let key = match repetition {
            Repetition::Count(_) | Repetition::Once => Value::unknown(Type::Number, "count.index"),
            _ => Value::unknown(Type::String, "each.key"),
        };
        Site {
            key,
            each_value: Value::unknown(Type::Dynamic, "each.value"),
            repetition,
            ..self.site(frame)
        }
    }
}

impl Site<'_> {
    pub fn resolve(&self, reference: &Reference<'_>) -> Result<(Target, usize)> {
        let context = Context {
            repetition: self.repetition,
            has_self: self.itself.is_some(),
            iterators: &self.iterators.0,
        };
        self.definition.resolve(
            reference,
            context,
            &self.solver.module.0.engine.0.dialect.profile().modules,
        )
    }

    fn read_item(&self, id: ItemId, reference: &Reference<'_>) -> Result<Value> {
        if let Some((_, value)) = self.given.as_ref().filter(|(variable, _)| *variable == id) {
            return Ok(value.clone());
        }
        let environment = &*self.solver.module.0.engine.0;
        let own_budget = Budget::new(&environment.limits);
        let mut run = Run::new(environment, reference.budget.unwrap_or(&own_budget));
        // Without host functions, the real value costs no more than a stand-in.
        run.speculative = reference.is_speculative() && !environment.functions.hosts.is_empty();
        match self.definition.item(id).output_read_by(reference) {
            Some(output) => self.solver.one_output(self.frame, id, output, run),
            None => self.solver.get(Cell::Item(self.frame, id), run),
        }
    }
}

impl Scope for Site<'_> {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        let (target, names) = self.resolve(reference)?;
        let value = match (target, &self.itself) {
            (Target::Key, _) if !self.key.is_null() => &self.key,
            (Target::EachValue, _) => &self.each_value,
            (Target::Iterator(position), _) => &self.iterators.1[position],
            (Target::Workspace, _) => &self.solver.workspace,
            (Target::Itself, Some(itself)) => itself,
            _ => return Ok(Declaration::OnDemand { names }),
        };
        Ok(Declaration::Ready { value, names })
    }

    fn value(&self, reference: &Reference<'_>) -> Result<Value> {
        let module = &self.solver.module.0;
        Ok(match self.resolve(reference)?.0 {
            Target::Item(id) => return self.read_item(id, reference),
            // A legacy resource with one instance has no key.
            Target::Key => 0.into(),
            target @ (Target::ModulePath | Target::RootPath)
                if module.engine.0.dialect.profile().modules.string_values =>
            {
                let node = if matches!(target, Target::RootPath) {
                    0
                } else {
                    self.solver.node_of(self.frame)
                };
                let path =
                    module.engine.0.host.resolve(module.tree.node(node).path.as_str().as_ref());
                path.to_string_lossy().replace('\\', "/").into()
            }
            Target::ModulePath => {
                module.tree.node(self.solver.node_of(self.frame)).path.as_str().into()
            }
            Target::RootPath => ".".into(),
            Target::WorkingPath => {
                module.working_folder.to_string_lossy().replace('\\', "/").into()
            }
            Target::Workspace => self.solver.workspace.clone(),
            Target::Applying => Value::from(false).with_marks(Marks::EPHEMERAL),
            _ => return Err(Error::new("this reference has no value here")),
        })
    }

    fn provenance(&self, reference: &Reference<'_>) -> Option<Provenance<'_>> {
        self.provenance_of(reference)
    }

    fn has_provider(&self, name: &str) -> bool {
        self.definition.providers.contains(name)
    }

    fn answers_each_reference(&self) -> bool {
        true
    }
}
