//! Input variables: their declaration, and what a given value becomes.

use super::block::Block;
use super::declare::Declarer;
use super::secrets::{conceal, conceal_strings};
use super::{Formula, Rule, misconfigured};
use crate::diagnostic::{Error, Place, Result};
use crate::eval::read_constraint;
use crate::syntax::ast::NodeKind;
use crate::value::legacy::Sort;
use crate::value::{Constraint, Marks, Rules, Type, Value};

/// These are arguments of a module block, so no variable could be given a value under them.
const RESERVED: [&str; 9] = [
    "provider",
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "lifecycle",
    "depends_on",
    "locals",
];

pub(crate) struct Variable {
    pub constraint: Constraint,
    /// Before 0.12, what it must be given, in place of the constraint.
    pub legacy_sort: Option<Sort>,
    /// Text from the command line or the environment is an expression, and not a string as it is.
    pub parses_text: bool,
    /// Already converted and marked.
    pub default: Option<(Value, Place)>,
    pub nullable: bool,
    /// A module's source may depend on it.
    pub is_early: bool,
    pub marks: Marks,
    pub rules: Vec<Rule>,
}

impl Variable {
    /// What the variable is when it is given `value`.
    pub fn accept(&self, value: Value, rules: Rules) -> Result<Value> {
        if let Some(sort) = self.legacy_sort {
            return super::legacy::accept(&value, sort).map(|value| value.with_marks(self.marks));
        }
        let value = value.with_marks(self.marks);
        if value.is_ephemeral() && !self.marks.has(Marks::EPHEMERAL) {
            return Err(Error::new(
                "an ephemeral value can go only to a variable that has `ephemeral = true`",
            ));
        }
        let value = self.constraint.apply(&value, rules)?;
        match &self.default {
            _ if self.nullable || !value.is_null() => Ok(value),
            Some((default, _)) => Ok(default.clone()),
            None => Err(Error::new(
                "the variable cannot be null, as it has `nullable = false` and no default",
            )),
        }
    }

    /// What the variable is while it has no value.
    pub fn unknown(&self, address: &str) -> Value {
        Value::unknown(self.constraint.ty.clone(), address).with_marks(self.marks)
    }
}

impl Declarer<'_> {
    pub(super) fn read_variable(&mut self, mut block: Block) -> Result<Variable> {
        let name = block.labels[0].clone();
        if RESERVED.contains(&name.as_str()) {
            return Err(misconfigured(
                format!("`{name}` is an argument of module blocks, so it cannot name a variable"),
                &block.place,
            ));
        }
        self.read_constant(&mut block, "description", &Type::String)?;
        let is_early =
            !self.profile.constant_variables || self.read_flag(&mut block, "const")? == Some(true);
        let (mut marks, mut nullable) = (self.refused_marks(&block), true);
        if self.profile.conditions_and_marks {
            block.take("deprecated");
            nullable = self.read_flag(&mut block, "nullable")?.unwrap_or(true);
            for (flag, mark) in [("sensitive", Marks::SENSITIVE), ("ephemeral", Marks::EPHEMERAL)] {
                marks |= if self.read_flag(&mut block, flag)? == Some(true) {
                    mark
                } else {
                    Marks::NONE
                };
            }
        }
        let (ty, default) = (block.take("type"), block.take("default"));
        if !marks.is_empty() {
            ty.iter().for_each(conceal_strings);
            default.iter().for_each(conceal);
        }
        let rules = self.read_rules(&mut block, "validation");
        for Rule { condition, .. } in &rules {
            if !condition
                .references()
                .any(|reference| reference.root() == "var" && reference.name(1) == Some(&name))
            {
                self.errors.push(misconfigured(
                    format!("a validation rule of `var.{name}` must refer to it"),
                    &condition.place(),
                ));
            }
        }
        self.errors.extend(block.leftovers(&[
            "type",
            "default",
            "description",
            "sensitive",
            "ephemeral",
            "nullable",
            "validation",
        ]));
        let constraint = ty.as_ref().map_or(Ok(Type::Dynamic.into()), |ty| self.read_type(ty))?;
        let parses_text = ty.is_some() && !constraint.ty.is_primitive();
        let mut variable = Variable {
            constraint,
            legacy_sort: None,
            parses_text,
            default: None,
            nullable,
            is_early,
            marks,
            rules,
        };
        if let Some(default) = default {
            let value = block
                .earlier_default
                .map_or_else(|| default.constant(self.run), |(earlier, _)| Ok(earlier))?;
            let value = variable.accept(value, self.run.rules());
            let note = || format!("this is the default of `var.{name}`");
            variable.default = Some((
                value.map_err(|error| error.placed(&default.place()).with_note(note()))?,
                default.place(),
            ));
        }
        Ok(variable)
    }

    /// A dialect that refuses `sensitive` must still not show the value.
    pub(super) fn refused_marks(&self, block: &Block) -> Marks {
        let mut names = block.arguments.iter().map(|argument| argument.name.as_str());
        let is_secret = names.any(|name| matches!(name, "sensitive" | "ephemeral"));
        if is_secret && !self.profile.conditions_and_marks { Marks::SENSITIVE } else { Marks::NONE }
    }

    fn read_type(&self, ty: &Formula) -> Result<Constraint> {
        let quoted = if let NodeKind::Literal(text) = ty.kind() { text.as_str() } else { None };
        match quoted.filter(|_| self.profile.quoted_types).or(ty.keyword()) {
            Some("string") => Ok(Type::String.into()),
            Some("list") => Ok(Type::list(Type::Dynamic).into()),
            Some("map") => Ok(Type::map(Type::Dynamic).into()),
            _ => read_constraint(self.run, &ty.ast, ty.expr),
        }
    }
}
