//! What one folder declares.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::block::Argument;
use super::{Formula, Variable};
use crate::diagnostic::Place;
use crate::module::Mode;
use crate::value::{Constraint, Type};

/// An index into [`Definition::items`].
pub(crate) type ItemId = u32;

pub(crate) type Names = HashMap<SmolStr, ItemId>;

#[derive(Default)]
pub(crate) struct Definition {
    pub items: Vec<Item>,
    pub variables: Names,
    pub locals: Names,
    pub outputs: Names,
    /// The outputs, in order of name.
    pub sorted_outputs: Vec<ItemId>,
    pub calls: Names,
    /// By mode, then by type.
    pub resources: [HashMap<SmolStr, Names>; Mode::ALL.len()],
    pub providers: HashSet<SmolStr>,
    pub has_files: bool,
}

pub(crate) struct Item {
    pub name: SmolStr,
    /// As it is referred to, such as `var.region` or `data.aws_ami.base`.
    pub address: SmolStr,
    pub place: Place,
    pub kind: ItemKind,
    /// What it refers to. A module call's arguments are not here: they belong to the child's variables.
    pub edges: Vec<Edge>,
}

pub(crate) enum ItemKind {
    Variable(Variable),
    Local(Formula),
    Output(OutputBlock),
    Call(ModuleCall),
    Resource(Resource),
    Check(Vec<Rule>),
    /// Its references are checked, but nothing reads it.
    Provider(Repetition, Content),
    /// A declaration with an error, which every reference to it gets.
    Broken(crate::diagnostic::Error),
}

/// A reference from one item to another in the same module.
pub(crate) struct Edge {
    pub item: ItemId,
    /// For a module call, the one output that is read.
    pub output: Option<SmolStr>,
    /// The key that picks one instance, where it can be worked out apart from the expression.
    pub key: Option<Formula>,
    /// It is the whole `for_each` of the item, so each instance reads the one with its own key.
    pub shares_keys: bool,
    /// It comes from `depends_on`, so it waits for everything inside a module call.
    pub is_ordering: bool,
}

/// A validation rule, precondition, postcondition or assertion.
pub(crate) struct Rule {
    pub condition: Formula,
    pub message: Formula,
    /// The message must be a string even while the condition holds.
    pub needs_message: bool,
}

pub(crate) struct OutputBlock {
    pub value: Formula,
    pub constraint: Option<Constraint>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub deprecated: bool,
    pub preconditions: Vec<Rule>,
    pub depends_on: Vec<Formula>,
}

pub(crate) enum Repetition {
    Single,
    /// A legacy resource with no `count`, in which `count.index` is still 0.
    Once,
    Count(Formula),
    ForEach(Formula),
    /// One instance or none, which is then null.
    Enabled(Formula),
}

pub(crate) struct ModuleCall {
    pub source: Formula,
    pub version: Option<Formula>,
    pub repetition: Repetition,
    pub depends_on: Vec<Formula>,
    /// Sorted by name.
    pub arguments: Vec<(Argument, Vec<Edge>)>,
}

pub(crate) struct Resource {
    pub mode: Mode,
    pub type_name: SmolStr,
    pub repetition: Repetition,
    pub content: Content,
    pub preconditions: Vec<Rule>,
    pub postconditions: Vec<Rule>,
    /// The references in `depends_on`.
    pub ordering: Vec<Formula>,
    /// `replace_triggered_by`.
    pub triggers: Vec<Formula>,
    /// Provisioners and connections, which only add references.
    pub provisioning: Vec<Content>,
}

/// The body of a block that a provider defines.
#[derive(Default)]
pub(crate) struct Content {
    pub arguments: Vec<Argument>,
    /// Grouped by kind, and in source order within each.
    pub blocks: Vec<Nested>,
}

pub(crate) struct Nested {
    pub kind: SmolStr,
    /// For a `dynamic` block, its iterator's name and its `for_each`.
    pub dynamic: Option<(SmolStr, Formula)>,
    pub content: Content,
}

impl Definition {
    pub fn item(&self, id: ItemId) -> &Item {
        &self.items[id as usize]
    }

    pub fn enumerate(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        (0..).zip(&self.items)
    }

    /// The output of one name, or all of them.
    pub fn outputs_named(&self, name: Option<&str>) -> &[ItemId] {
        name.map_or(&self.sorted_outputs, |name| {
            self.outputs.get(name).map_or(&[], std::slice::from_ref)
        })
    }

    /// The type of an object of the outputs, or of `only` one of them, if every output declares an exact type.
    pub fn declared_outputs(&self, only: Option<ItemId>) -> Option<Type> {
        let types = self.sorted_outputs.iter().map(|&id| match &self.item(id).kind {
            ItemKind::Output(OutputBlock { constraint: Some(declared), .. })
                if !declared.ty.has_dynamic() =>
            {
                Some((id, declared.ty.clone()))
            }
            _ => None,
        });
        let types = types
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .filter(|&(id, _)| only.is_none_or(|only| only == id));
        Some(Type::object(types.map(|(id, ty)| (&self.item(id).name, ty))))
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        if let ItemKind::Variable(variable) = &self.item(*self.variables.get(name)?).kind {
            Some(variable)
        } else {
            None
        }
    }
}

impl Item {
    pub fn repetition(&self) -> &Repetition {
        match &self.kind {
            ItemKind::Call(ModuleCall { repetition, .. })
            | ItemKind::Resource(Resource { repetition, .. })
            | ItemKind::Provider(repetition, _) => repetition,
            _ => &Repetition::Single,
        }
    }

    /// Whether it is a resource or a module call, even a broken one.
    pub fn declares_instances(&self) -> bool {
        !matches!(
            self.address.split('.').next(),
            Some("var" | "local" | "output" | "check" | "provider")
        )
    }

    /// What this module call passes for a variable, and what that refers to.
    pub fn passed(&self, name: &str) -> Option<(&Formula, &[Edge])> {
        let ItemKind::Call(call) = &self.kind else { return None };
        let position = call
            .arguments
            .binary_search_by(|(argument, _)| argument.name.as_str().cmp(name))
            .ok()?;
        let (argument, edges) = &call.arguments[position];
        Some((&argument.value, edges))
    }
}

impl Repetition {
    pub fn formula(&self) -> Option<&Formula> {
        match self {
            Self::Single | Self::Once => None,
            Self::Count(formula) | Self::ForEach(formula) | Self::Enabled(formula) => Some(formula),
        }
    }
}
