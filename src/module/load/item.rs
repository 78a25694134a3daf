//! Reads outputs, module calls and checks, and the parts that several kinds of block share.

use super::block::Block;
use super::declare::{Declarer, check_labels};
use super::secrets::conceal_strings;
use super::{Formula, ItemKind, ModuleCall, OutputBlock, Repetition, Rule, misconfigured};
use crate::diagnostic::{Error, Result, Source};
use crate::eval::read_constraint;
use crate::module::Mode;
use crate::syntax::ast::{Expr, NodeKind};
use crate::syntax::parse_expression;
use crate::value::{Type, Value};

impl Declarer<'_> {
    pub fn read_item(&mut self, mut block: Block) -> Result<ItemKind> {
        Ok(match (block.kind.as_str(), Mode::of_block(&block.kind)) {
            (_, Some(mode)) => ItemKind::Resource(self.read_resource(mode, block)?),
            ("variable", _) if self.profile.string_values => {
                ItemKind::Variable(self.read_legacy_variable(block)?)
            }
            ("variable", _) => ItemKind::Variable(self.read_variable(block)?),
            ("output", _) => ItemKind::Output(self.read_output(block)?),
            ("module", _) => ItemKind::Call(self.read_call(block)?),
            ("provider", _) => {
                ItemKind::Provider(read_repetition(&mut block)?, self.read_content(block))
            }
            ("check", _) => {
                if !block.blocks.iter().any(|nested| nested.kind == "assert") {
                    return Err(misconfigured(
                        "a `check` block needs at least one `assert` block",
                        &block.place,
                    ));
                }
                let assertions = self.read_rules(&mut block, "assert");
                self.errors.extend(block.leftovers(&["assert"]));
                ItemKind::Check(assertions)
            }
            _ => ItemKind::Local(block.require(&block.labels[0].clone())?),
        })
    }

    /// Takes out an argument that is a constant bool.
    pub fn read_flag(&self, block: &mut Block, name: &str) -> Result<Option<bool>> {
        Ok(self.read_constant(block, name, &Type::Bool)?.and_then(|flag| flag.as_bool()))
    }

    /// Takes out the blocks of one kind that each hold a condition and a message.
    pub fn read_rules(&mut self, block: &mut Block, kind: &str) -> Vec<Rule> {
        let blocks =
            if self.profile.conditions_and_marks { block.take_blocks(kind) } else { Vec::new() };
        let rules = blocks.into_iter().filter_map(|mut block| {
            let (condition, message) = (block.require("condition"), block.require("error_message"));
            self.errors.extend(check_labels(&block, 0, self.profile).err());
            self.errors.extend(block.leftovers(&["condition", "error_message"]));
            let rule =
                condition.and_then(|condition| match condition.expr.references.range().len() {
                    0 => Err(misconfigured(
                        "a condition must refer to something, or it could never change",
                        &condition.place(),
                    )),
                    _ => Ok(Rule {
                        condition,
                        message: message?,
                        needs_message: kind != "validation",
                    }),
                });
            rule.map_err(|error| self.errors.push(error)).ok()
        });
        rules.collect()
    }

    fn read_output(&mut self, mut block: Block) -> Result<OutputBlock> {
        self.read_constant(&mut block, "description", &Type::String)?;
        let sensitive = self.read_flag(&mut block, "sensitive")?.unwrap_or(false);
        let (mut constraint, mut ephemeral, mut deprecated) = (None, false, false);
        if self.profile.conditions_and_marks {
            deprecated = self.read_constant(&mut block, "deprecated", &Type::String)?.is_some();
            ephemeral = self.read_flag(&mut block, "ephemeral")?.unwrap_or(false);
        }
        if self.profile.typed_outputs {
            constraint = block
                .take("type")
                .map(|ty| read_constraint(self.run, &ty.ast, ty.expr))
                .transpose()?;
        }
        let (value, depends_on) = (block.require("value"), self.read_depends_on(&mut block)?);
        value.iter().filter(|_| sensitive || ephemeral).for_each(conceal_strings);
        let preconditions = self.read_rules(&mut block, "precondition");
        self.errors.extend(block.leftovers(&[
            "value",
            "description",
            "sensitive",
            "ephemeral",
            "depends_on",
            "precondition",
        ]));
        Ok(OutputBlock {
            value: value?,
            constraint,
            sensitive,
            ephemeral,
            deprecated,
            preconditions,
            depends_on,
        })
    }

    fn read_call(&mut self, mut block: Block) -> Result<ModuleCall> {
        let version = block.take("version");
        block.take("providers");
        let source = block.require("source")?;
        let (mut repetition, depends_on) = match self.profile.string_values {
            true => (Repetition::Single, Vec::new()),
            false => (read_repetition(&mut block)?, self.read_depends_on(&mut block)?),
        };
        for mut lifecycle in
            if self.profile.enabled_argument { block.take_blocks("lifecycle") } else { Vec::new() }
        {
            self.read_enabled(&mut lifecycle, &mut repetition)?;
            self.errors.extend(lifecycle.leftovers(&["enabled"]));
        }
        if let Some(refused) =
            repetition.formula().or(depends_on.first()).filter(|_| !self.profile.repeated_modules)
        {
            return Err(misconfigured(
                "in this dialect a module has no `count`, `for_each` or `depends_on`",
                &refused.place(),
            ));
        }
        let mut arguments =
            Vec::from_iter(block.arguments.drain(..).map(|argument| (argument, Vec::new())));
        arguments.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
        self.errors.extend(block.leftovers(&[]));
        Ok(ModuleCall { source, version, repetition, depends_on, arguments })
    }

    /// Takes out an argument that is a constant of a primitive type.
    pub fn read_constant(&self, block: &mut Block, name: &str, ty: &Type) -> Result<Option<Value>> {
        let Some(formula) = block.take(name) else { return Ok(None) };
        let value = formula.constant(self.run)?;
        let value = match value.as_bool() {
            None if self.profile.string_values && *ty == Type::Bool => {
                Err(Error::new("expected `true` or `false`, without quotes"))
            }
            _ => self.run.rules().convert_non_null(&value, ty),
        };
        value.map(Some).map_err(|error| error.placed(&formula.place()))
    }

    /// Takes out `depends_on`, as one formula for each reference in it.
    pub fn read_depends_on(&mut self, block: &mut Block) -> Result<Vec<Formula>> {
        let Some(list) = block.take("depends_on") else { return Ok(Vec::new()) };
        let (NodeKind::Tuple(elements) | NodeKind::Spliced(elements)) = *list.kind() else {
            return Err(misconfigured(
                "`depends_on` takes a list of references, written out",
                &list.place(),
            ));
        };
        let read = |&root| {
            let formula = Formula { ast: list.ast.clone(), expr: Expr { root, ..list.expr } };
            let place = formula.place();
            let reference = match formula.kind() {
                NodeKind::Literal(text) => {
                    let source = Source::new(
                        format!("<depends_on at {place}>"),
                        text.as_str().unwrap_or_default(),
                    );
                    let parsed = parse_expression(
                        source,
                        self.run.environment.dialect.profile(),
                        &self.run.environment.limits,
                    );
                    parsed.ok().map(|(ast, expr)| Formula { ast, expr })
                }
                _ => Some(formula),
            };
            let reference = reference.and_then(Formula::narrowed_to_reference);
            reference.ok_or_else(|| {
                misconfigured("`depends_on` takes only references, such as `aws_vpc.main`", &place)
            })
        };
        list.ast.children(elements).iter().map(read).collect()
    }
}

pub(super) fn read_repetition(block: &mut Block) -> Result<Repetition> {
    match (block.take("count"), block.take("for_each")) {
        (Some(_), Some(for_each)) => {
            Err(misconfigured("a block cannot have both `count` and `for_each`", &for_each.place()))
        }
        (Some(count), None) => Ok(Repetition::Count(count)),
        (None, for_each) => Ok(for_each.map_or(Repetition::Single, Repetition::ForEach)),
    }
}
