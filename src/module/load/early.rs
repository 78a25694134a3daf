//! The scope of a module's `source`, which is evaluated while the tree is still being loaded.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;
use smol_str::SmolStr;

use super::tree::Node;
use super::{Context, ItemId, ItemKind, NodeId, Target, Variable, misconfigured};
use crate::diagnostic::{ErrorKind, Result};
use crate::eval::{Declaration, Reference, Run, Scope};
use crate::value::{Type, Value};

#[derive(Default)]
pub(super) struct EarlyValues {
    /// The root module's variables, once there are inputs.
    pub given: HashMap<SmolStr, Value>,
    /// Whether a source has read one of those, so that other inputs may load another tree.
    pub reads_inputs: Cell<bool>,
    /// `None` while an item is being computed.
    computed: RefCell<HashMap<(NodeId, ItemId), Option<Value>>>,
}

/// Variables and locals are computed, and all else is unknown.
#[derive(Clone, Copy)]
pub(super) struct Early<'a> {
    pub run: Run<'a>,
    pub nodes: &'a [Node],
    pub node: NodeId,
    pub values: &'a EarlyValues,
}

impl EarlyValues {
    pub fn new(given: HashMap<SmolStr, Value>) -> Self {
        Self { given, ..Self::default() }
    }
}

impl Early<'_> {
    fn resolve(&self, reference: &Reference<'_>) -> Result<(Target, usize)> {
        let profile = &self.run.environment.dialect.profile().modules;
        self.nodes[self.node as usize].definition.resolve(reference, Context::PLAIN, profile)
    }

    fn variable(&self, name: &str, variable: &Variable) -> Result<Value> {
        let Some((parent, call)) = self.nodes[self.node as usize].parent else {
            self.values.reads_inputs.set(true);
            return Ok(self
                .values
                .given
                .get(name)
                .cloned()
                .unwrap_or_else(|| variable.unknown(name)));
        };
        match (self.nodes[parent as usize].definition.item(call).passed(name), &variable.default) {
            (Some((formula, _)), _) => variable.accept(
                formula.evaluate(self.run, &Self { node: parent, ..*self })?,
                self.run.rules(),
            ),
            (_, default) => Ok(default
                .as_ref()
                .map_or_else(|| variable.unknown(name), |(default, _)| default.clone())),
        }
    }
}

impl Scope for Early<'_> {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        Ok(Declaration::OnDemand { names: self.resolve(reference)?.1 })
    }

    fn value(&self, reference: &Reference<'_>) -> Result<Value> {
        let Target::Item(id) = self.resolve(reference)?.0 else {
            return Ok(Value::unknown_of(Type::String));
        };
        let (item, key) = (self.nodes[self.node as usize].definition.item(id), (self.node, id));
        if let Some(earlier) = self.values.computed.borrow().get(&key) {
            return earlier
                .clone()
                .ok_or_else(|| ErrorKind::Cycle(vec![item.address.to_string(); 2]).into());
        }
        self.values.computed.borrow_mut().insert(key, None);
        let value = match &item.kind {
            ItemKind::Local(formula) => formula.evaluate(self.run, self),
            ItemKind::Variable(variable) if variable.is_early => {
                self.variable(&item.name, variable)
            }
            ItemKind::Variable(_) => {
                let error = misconfigured(
                    format!("a module's source cannot depend on `{}`", item.address),
                    &reference.place(),
                );
                Err(error.with_hint("give the variable `const = true`"))
            }
            _ => Ok(Value::unknown_of(Type::Dynamic)),
        };
        let mut computed = self.values.computed.borrow_mut();
        computed.remove(&key);
        value.inspect(|value| drop(computed.insert(key, Some(value.clone()))))
    }
}
