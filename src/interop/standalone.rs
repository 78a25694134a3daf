//! Folds the files of a module without cutting any of its dependencies.

use foldhash::HashSet;

use crate::diagnostic::{Result, Source};
use crate::eval::{Declaration, Reference, Scope};
use crate::module::Configuration;
use crate::module::load::{Definition, ItemId};
use crate::value::Value;

impl Configuration {
    /// Folds a file of the root module, as [`Engine::fold`](crate::Engine::fold) does.
    ///
    /// A reference to a resource or module stays even when its value is known, and so does one to
    /// a local that leads to either: Terraform orders its work by them.
    pub fn fold(&self, source: Source) -> Result<String> {
        let module = &self.0.module.0;
        let root = module.tree.root();
        module.engine.fold(source, &Standalone { all: self, root, entangled: entangled(root) })
    }
}

/// The part of a root module's scope that leads to no resource or module.
struct Standalone<'a> {
    all: &'a Configuration,
    root: &'a Definition,
    entangled: HashSet<ItemId>,
}

/// Resources and module calls, and all that refers to one at any remove.
fn entangled(root: &Definition) -> HashSet<ItemId> {
    let mut readers = vec![Vec::new(); root.items.len()];
    for (id, item) in root.enumerate() {
        item.edges.iter().for_each(|edge| readers[edge.item as usize].push(id));
    }
    let blocks = root.enumerate().filter(|(_, item)| item.declares_instances());
    let (mut pending, mut found) = (Vec::from_iter(blocks.map(|(id, _)| id)), HashSet::default());
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.append(&mut readers[id as usize]);
        }
    }
    found
}

impl Scope for Standalone<'_> {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        let stands_alone = match (reference.root(), reference.name(1)) {
            ("local", Some(name)) => {
                self.root.locals.get(name).is_some_and(|id| !self.entangled.contains(id))
            }
            (root, _) => matches!(root, "var" | "path" | "terraform" | "tofu"),
        };
        if stands_alone { self.all.declare(reference) } else { Err(reference.undeclared(2)) }
    }

    fn value(&self, reference: &Reference<'_>) -> Result<Value> {
        self.all.value(reference)
    }

    /// Without this, `try` would take a provider's function for a missing one.
    fn has_provider(&self, name: &str) -> bool {
        self.all.has_provider(name)
    }
}
