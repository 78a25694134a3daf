//! Reads the blocks of a folder into its definition.

use foldhash::HashMap;
use smol_str::{SmolStr, format_smolstr};

use super::block::Block;
use super::definition::Nested;
use super::files::File;
use super::{
    Content, Definition, Item, ItemKind, ModuleCall, OutputBlock, Repetition, Resource, Rule,
    misconfigured, version,
};
use crate::diagnostic::{Error, Result, with_stack};
use crate::dialect::ModuleProfile;
use crate::eval::{Run, read_constraint};
use crate::module::Mode;
use crate::syntax::is_identifier;
use crate::value::Type;

/// Each kind of top-level block, with its number of labels. Older dialects have only the first eight.
const KINDS: [(&str, usize); 14] = [
    ("terraform", 0),
    ("provider", 1),
    ("variable", 1),
    ("locals", 0),
    ("output", 1),
    ("module", 1),
    ("resource", 2),
    ("data", 2),
    ("ephemeral", 2),
    ("action", 2),
    ("check", 1),
    ("moved", 0),
    ("import", 0),
    ("removed", 0),
];

pub(super) struct Declarer<'a> {
    pub run: Run<'a>,
    pub profile: &'static ModuleProfile,
    pub errors: &'a mut Vec<Error>,
    definition: Definition,
    blocks: Vec<(SmolStr, Block)>,
    positions: HashMap<SmolStr, usize>,
}

pub(super) fn declare(mut files: Vec<File>, run: Run<'_>, errors: &mut Vec<Error>) -> Definition {
    let definition = Definition { has_files: !files.is_empty(), ..Definition::default() };
    let profile = &run.environment.dialect.profile().modules;
    let mut declarer = Declarer {
        run,
        profile,
        errors,
        definition,
        blocks: Vec::new(),
        positions: HashMap::default(),
    };
    files.sort_by_key(|file| file.is_override);
    files.into_iter().for_each(|file| declarer.collect_file(file));
    for (address, block) in std::mem::take(&mut declarer.blocks) {
        declarer.add_item(address, block);
    }
    let mut outputs = Vec::from_iter(declarer.definition.outputs.values().copied());
    outputs.sort_by_key(|&output| &declarer.definition.item(output).name);
    Definition { sorted_outputs: outputs, ..declarer.definition }
}

impl Declarer<'_> {
    fn collect_file(&mut self, File { mut contents, is_override }: File) {
        let has_locals = self.profile.local_values;
        let kinds = &KINDS[..if self.profile.conditions_and_marks { KINDS.len() } else { 8 }];
        if self.profile.string_values {
            contents.take_blocks("atlas");
        }
        let labels_of = |block: &Block| {
            kinds
                .iter()
                .find(|(kind, _)| *kind == block.kind && (*kind != "locals" || has_locals))
                .map(|&(_, labels)| labels)
        };
        for block in
            Vec::from_iter(contents.blocks.extract_if(.., |block| labels_of(block).is_some()))
        {
            let labels = labels_of(&block).unwrap_or_default();
            let collected = check_labels(&block, labels, self.profile)
                .and_then(|()| self.collect(block, is_override));
            self.errors.extend(collected.err());
        }
        self.errors.extend(contents.leftovers(&KINDS.map(|(kind, _)| kind)));
    }

    fn collect(&mut self, mut block: Block, is_override: bool) -> Result<()> {
        let address = match (block.kind.as_str(), &block.labels[..]) {
            ("terraform", _) => return self.read_settings(block),
            ("locals", _) => {
                for argument in std::mem::take(&mut block.arguments) {
                    let (labels, place) = (vec![argument.name.clone()], argument.place());
                    let local = Block {
                        kind: "local".into(),
                        labels,
                        place,
                        arguments: vec![argument],
                        blocks: Vec::new(),
                    };
                    let collected = self.collect(local, is_override && !self.profile.string_values);
                    self.errors.extend(collected.err());
                }
                self.errors.extend(block.leftovers(&[]));
                return Ok(());
            }
            ("provider", [name]) => {
                self.definition.providers.insert(name.clone());
                let address = format_smolstr!("provider.{name}");
                match block.take("alias").map(|alias| alias.constant(self.run)?.to_text()) {
                    Some(alias) => format_smolstr!("{address}.{}", alias?),
                    None => address,
                }
            }
            ("variable", [name]) => format_smolstr!("var.{name}"),
            ("resource", [type_name, name]) => format_smolstr!("{type_name}.{name}"),
            ("action" | "moved" | "import" | "removed", _) => return Ok(()),
            (kind, labels) => format_smolstr!("{kind}.{}", labels.join(".")),
        };
        if block.kind == "check" {
            for data in block.take_blocks("data") {
                check_labels(&data, 2, self.profile)
                    .and_then(|()| self.collect(data, is_override))?;
            }
        }
        match (self.positions.get(&address), is_override) {
            (Some(&position), true) => self.blocks[position].1.apply_override(block, self.errors),
            (Some(&position), false) => {
                let error = misconfigured(format!("`{address}` is declared twice"), &block.place);
                return Err(error
                    .with_related(self.blocks[position].1.place.clone(), "first declared here"));
            }
            (None, true) if block.kind != "provider" && !self.profile.string_values => {
                return Err(misconfigured(
                    format!("there is no `{address}` for this to override"),
                    &block.place,
                ));
            }
            (None, _) => {
                self.positions.insert(address.clone(), self.blocks.len());
                self.blocks.push((address, block));
            }
        }
        Ok(())
    }

    fn read_settings(&mut self, mut block: Block) -> Result<()> {
        for providers in block.take_blocks("required_providers") {
            self.definition
                .providers
                .extend(providers.arguments.into_iter().map(|argument| argument.name));
        }
        let Some(required) = block.take("required_version") else { return Ok(()) };
        let checked = required
            .constant(self.run)?
            .to_text()
            .and_then(|text| version::check(&text, self.run.environment.dialect));
        checked.map_err(|error| error.placed(&required.place()))
    }

    fn add_item(&mut self, address: SmolStr, block: Block) {
        let (name, place) = (block.labels.last().cloned().unwrap_or_default(), block.place.clone());
        let id = self.definition.items.len() as u32;
        let names = match block.kind.as_str() {
            "variable" => Some(&mut self.definition.variables),
            "local" => Some(&mut self.definition.locals),
            "output" => Some(&mut self.definition.outputs),
            "module" => Some(&mut self.definition.calls),
            kind => Mode::of_block(kind).map(|mode| {
                self.definition.resources[mode as usize].entry(block.labels[0].clone()).or_default()
            }),
        };
        if let Some(names) = names {
            names.insert(name.clone(), id);
        }
        let kind = self.read_item(block).unwrap_or_else(|error| {
            self.errors.push(error.clone());
            ItemKind::Broken(error)
        });
        self.definition.items.push(Item { name, address, place, kind, edges: Vec::new() });
    }

    fn read_item(&mut self, mut block: Block) -> Result<ItemKind> {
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
        let Some(formula) = block.take(name) else { return Ok(None) };
        let flag = formula.constant(self.run)?;
        let flag = match flag.as_bool() {
            None if self.profile.string_values => {
                Err(Error::new("expected `true` or `false`, without quotes"))
            }
            _ => self.run.rules().convert_non_null(&flag, &Type::Bool),
        };
        Ok(flag.map_err(|error| error.placed(&formula.place()))?.as_bool())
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
                    _ => Ok(Rule { condition, message: message? }),
                });
            rule.map_err(|error| self.errors.push(error)).ok()
        });
        rules.collect()
    }

    fn read_output(&mut self, mut block: Block) -> Result<OutputBlock> {
        block.take("description");
        let sensitive = self.read_flag(&mut block, "sensitive")?.unwrap_or(false);
        let (mut constraint, mut ephemeral) = (None, false);
        if self.profile.conditions_and_marks {
            block.take("deprecated");
            ephemeral = self.read_flag(&mut block, "ephemeral")?.unwrap_or(false);
            constraint = block
                .take("type")
                .map(|ty| read_constraint(self.run, &ty.ast, ty.expr))
                .transpose()?;
        }
        let (value, depends_on) = (block.require("value"), block.take("depends_on"));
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
            preconditions,
            depends_on,
        })
    }

    fn read_call(&mut self, mut block: Block) -> Result<ModuleCall> {
        block.take("version");
        block.take("providers");
        let source = block.require("source")?;
        let (repetition, depends_on) = match self.profile.string_values {
            true => (Repetition::Single, None),
            false => (read_repetition(&mut block)?, block.take("depends_on")),
        };
        if let Some(refused) =
            repetition.formula().or(depends_on.as_ref()).filter(|_| !self.profile.repeated_modules)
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
        Ok(ModuleCall { source, repetition, depends_on, arguments })
    }

    fn read_resource(&mut self, mode: Mode, mut block: Block) -> Result<Resource> {
        block.take("provider");
        let mut resource = Resource {
            mode,
            type_name: block.labels[0].clone(),
            repetition: read_repetition(&mut block)?,
            content: Content::default(),
            preconditions: Vec::new(),
            postconditions: Vec::new(),
            ordering: Vec::from_iter(block.take("depends_on")),
            provisioning: Vec::new(),
        };
        if self.profile.string_values && resource.repetition.formula().is_none() {
            resource.repetition = Repetition::Once;
        }
        for mut lifecycle in block.take_blocks("lifecycle") {
            resource.preconditions.extend(self.read_rules(&mut lifecycle, "precondition"));
            resource.postconditions.extend(self.read_rules(&mut lifecycle, "postcondition"));
            resource.ordering.extend(lifecycle.take("replace_triggered_by"));
            if let Some(enabled) = lifecycle.take("enabled") {
                resource.repetition = self.read_enabled(enabled, &resource.repetition)?;
            }
        }
        for mut step in
            block.take_blocks("provisioner").into_iter().chain(block.take_blocks("connection"))
        {
            step.take("when");
            step.take("on_failure");
            resource.provisioning.push(self.read_content(step));
        }
        Ok(Resource { content: self.read_content(block), ..resource })
    }

    fn read_enabled(&self, enabled: super::Formula, repetition: &Repetition) -> Result<Repetition> {
        match repetition {
            _ if !self.profile.enabled_argument => Err(misconfigured(
                "a `lifecycle` block has no argument `enabled`",
                &enabled.place(),
            )),
            Repetition::Single => Ok(Repetition::Enabled(enabled)),
            _ => Err(misconfigured(
                "`enabled` cannot be used with `count` or `for_each`",
                &enabled.place(),
            )),
        }
    }

    fn read_content(&mut self, block: Block) -> Content {
        let nested = block.blocks.into_iter().filter_map(|nested| {
            with_stack(|| self.read_nested(nested)).map_err(|error| self.errors.push(error)).ok()
        });
        let mut blocks = Vec::from_iter(nested);
        blocks.sort_by(|a, b| a.kind.cmp(&b.kind));
        Content { arguments: block.arguments, blocks }
    }

    fn read_nested(&mut self, mut block: Block) -> Result<Nested> {
        let kind = block.produced_kind().clone();
        if block.kind != "dynamic" {
            return Ok(Nested { kind, dynamic: None, content: self.read_content(block) });
        }
        check_labels(&block, 1, self.profile)?;
        block.take("labels");
        let iterator = match block.take("iterator") {
            Some(name) => name
                .keyword()
                .ok_or_else(|| misconfigured("`iterator` takes a bare name", &name.place()))?
                .into(),
            None => kind.clone(),
        };
        let for_each = block.require("for_each")?;
        let Ok([content]) = <[Block; 1]>::try_from(block.take_blocks("content")) else {
            return Err(misconfigured(
                "a `dynamic` block needs exactly one `content` block",
                &block.place,
            ));
        };
        self.errors.extend(block.leftovers(&["for_each", "iterator", "content"]));
        Ok(Nested {
            kind,
            dynamic: Some((iterator, for_each)),
            content: self.read_content(content),
        })
    }
}

fn check_labels(block: &Block, count: usize, profile: &ModuleProfile) -> Result<()> {
    if block.labels.len() != count {
        let wanted =
            ["no label", "one label, its name", "two labels, its type and its name"][count];
        return Err(misconfigured(format!("a `{}` block has {wanted}", block.kind), &block.place));
    }
    let is_name = if profile.string_values { super::legacy::is_name } else { is_identifier };
    let Some(label) = block.labels.iter().find(|label| !is_name(label)) else {
        return Ok(());
    };
    let error = misconfigured(format!("{label:?} cannot be a name"), &block.place);
    Err(error
        .with_hint("start it with a letter or underscore, and go on with those, digits and dashes"))
}

fn read_repetition(block: &mut Block) -> Result<Repetition> {
    match (block.take("count"), block.take("for_each")) {
        (Some(_), Some(for_each)) => {
            Err(misconfigured("a block cannot have both `count` and `for_each`", &for_each.place()))
        }
        (Some(count), None) => Ok(Repetition::Count(count)),
        (None, for_each) => Ok(for_each.map_or(Repetition::Single, Repetition::ForEach)),
    }
}
