//! What a reference in a module stands for.

use smol_str::SmolStr;

use super::definition::Names;
use super::{Definition, ItemId, ItemKind, Repetition};
use crate::diagnostic::{Error, ErrorKind, Result, Text};
use crate::dialect::ModuleProfile;
use crate::eval::Reference;
use crate::module::Mode;

/// What is available where a reference stands, besides the module's declarations.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub repetition: &'a Repetition,
    pub has_self: bool,
    /// The iterators of the `dynamic` blocks around it, outermost first.
    pub iterators: &'a [SmolStr],
}

impl Context<'_> {
    pub const PLAIN: Self =
        Self { repetition: &Repetition::Single, has_self: false, iterators: &[] };
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    Item(ItemId),
    /// `count.index` or `each.key`.
    Key,
    EachValue,
    Itself,
    Iterator(usize),
    ModulePath,
    RootPath,
    WorkingPath,
    Workspace,
    Applying,
}

impl Definition {
    /// The target of a reference, and how many of its names make up the address.
    pub fn resolve(
        &self,
        reference: &Reference<'_>,
        context: Context<'_>,
        profile: &ModuleProfile,
    ) -> Result<(Target, usize)> {
        let root = reference.root();
        if let Some(position) = context.iterators.iter().rposition(|iterator| iterator == root) {
            return Ok((Target::Iterator(position), 1));
        }
        let is_product = root == "terraform" || root == "tofu" && profile.tofu_object;
        let target = match (root, reference.name(1), context.repetition) {
            ("var", Some(name), _) => Target::Item(find(&self.variables, name, reference)?),
            ("local", Some(name), _) => Target::Item(find(&self.locals, name, reference)?),
            ("module", Some(name), _) => Target::Item(find(&self.calls, name, reference)?),
            ("self", ..) if context.has_self => return Ok((Target::Itself, 1)),
            ("self", ..) => {
                return Err(invalid(
                    "`self` is available only in a provisioner, connection or postcondition",
                ));
            }
            ("count", Some("index"), Repetition::Count(_) | Repetition::Once)
            | ("each", Some("key"), Repetition::ForEach(_)) => Target::Key,
            ("each", Some("value"), Repetition::ForEach(_)) => Target::EachValue,
            ("count", Some("index"), _) => {
                return Err(invalid(
                    "`count.index` is available only inside a block that has `count`",
                ));
            }
            ("each", Some("key" | "value"), _) => {
                return Err(invalid("`each` is available only inside a block that has `for_each`"));
            }
            ("count", ..) => return Err(invalid("`count` has only `count.index`")),
            ("each", ..) => return Err(invalid("`each` has only `each.key` and `each.value`")),
            ("path", Some("module"), _) => Target::ModulePath,
            ("path", Some("root"), _) => Target::RootPath,
            ("path", Some("cwd"), _) => Target::WorkingPath,
            ("path", ..) => {
                return Err(invalid("`path` has only `path.module`, `path.root` and `path.cwd`"));
            }
            (_, Some("workspace"), _) if is_product => Target::Workspace,
            (_, Some("env"), _) if is_product && profile.string_values => Target::Workspace,
            (_, Some("applying"), _) if is_product && profile.conditions_and_marks => {
                Target::Applying
            }
            _ if is_product => {
                return Err(invalid(format!("`{root}` has no such attribute"))
                    .with_hint(format!("use `{root}.workspace`")));
            }
            ("var" | "local" | "module", None, _) => {
                return Err(invalid(format!("`{root}` must be followed by a dot and a name")));
            }
            _ => return self.resolve_resource(reference, profile),
        };
        Ok((target, 2))
    }

    fn resolve_resource(
        &self,
        reference: &Reference<'_>,
        profile: &ModuleProfile,
    ) -> Result<(Target, usize)> {
        let (mode, names) = match Mode::of_block(reference.root()) {
            Some(mode) if mode == Mode::Data || profile.conditions_and_marks => (mode, 3),
            _ => (Mode::Managed, 2),
        };
        let (Some(type_name), Some(name)) = (reference.name(names - 2), reference.name(names - 1))
        else {
            return Err(self.incomplete(reference));
        };
        let types = &self.resources[mode as usize];
        let Some(&id) = types.get(type_name).and_then(|named| named.get(name)) else {
            let near = self.items.iter().map(|item| item.address.as_str());
            return Err(reference.undeclared(names).suggesting(&reference.address(names), near));
        };
        let item = self.item(id);
        let address = &item.address;
        match (item.repetition(), reference.name(names), reference.literal_key(names)) {
            _ if !profile.requires_instance_keys || matches!(item.kind, ItemKind::Broken(_)) => {}
            (repetition @ (Repetition::Count(_) | Repetition::ForEach(_)), Some(attribute), _) => {
                let (argument, key) = if let Repetition::Count(_) = repetition {
                    ("count", "0")
                } else {
                    ("for_each", "key")
                };
                let error =
                    invalid(format!("`{address}` has `{argument}`, so it has several instances"));
                return Err(
                    error.with_hint(format!("pick one, as in `{address}[{key}].{attribute}`"))
                );
            }
            (Repetition::Single, _, Some(_)) => {
                return Err(invalid(format!(
                    "`{address}` has no `count` or `for_each`, so it takes no index"
                )));
            }
            _ => {}
        }
        Ok((Target::Item(id), names))
    }

    fn incomplete(&self, reference: &Reference<'_>) -> Error {
        let name = reference.root();
        let declared = [&self.variables, &self.locals, &self.calls]
            .into_iter()
            .find_map(|names| names.get(name));
        match declared {
            Some(&id) => reference
                .undeclared(3)
                .with_hint(format!("did you mean `{}`?", self.item(id).address)),
            None => reference.undeclared(3).with_hint(
                "a reference looks like `var.name` or `type.name`; put text in double quotes",
            ),
        }
    }
}

#[inline]
fn find(names: &Names, name: &str, reference: &Reference<'_>) -> Result<ItemId> {
    names
        .get(name)
        .copied()
        .ok_or_else(|| reference.undeclared(2).suggesting(name, names.keys().map(SmolStr::as_str)))
}

fn invalid(message: impl Into<Text>) -> Error {
    ErrorKind::InvalidReference(message.into()).into()
}
