//! Reads the blocks of a folder into its definition.

use foldhash::HashMap;
use smol_str::{SmolStr, format_smolstr};

use super::block::Block;

use super::files::File;
use super::{Definition, Formula, Item, ItemKind, misconfigured, settings};
use crate::diagnostic::{Error, Result};
use crate::dialect::ModuleProfile;
use crate::eval::Run;
use crate::module::Mode;
use crate::syntax::is_identifier;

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
    pub definition: Definition,
    pub required_versions: Vec<Formula>,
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
        required_versions: Vec::new(),
        blocks: Vec::new(),
        positions: HashMap::default(),
    };
    files.sort_by_key(|file| file.is_override);
    files.into_iter().for_each(|file| declarer.collect_file(file));
    declarer.check_required_versions();
    for (address, block) in std::mem::take(&mut declarer.blocks) {
        declarer.add_item(address, block);
    }
    let mut outputs = Vec::from_iter(declarer.definition.outputs.values().copied());
    outputs.sort_by_key(|&output| &declarer.definition.item(output).name);
    Definition { sorted_outputs: outputs, ..declarer.definition }
}

impl Declarer<'_> {
    fn collect_file(&mut self, File { mut contents, is_override, .. }: File) {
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
            ("terraform", _) => {
                self.read_settings(block, is_override);
                return Ok(());
            }
            ("locals", _) => {
                for argument in std::mem::take(&mut block.arguments) {
                    let (labels, place) = (vec![argument.name.clone()], argument.place());
                    let local = Block {
                        kind: "local".into(),
                        labels,
                        place,
                        arguments: vec![argument],
                        blocks: Vec::new(),
                        earlier_default: None,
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
            ("action", _) => return Ok(()),
            ("moved" | "import" | "removed", _) => return settings::check_refactoring(block),
            (kind, labels) => format_smolstr!("{kind}.{}", labels.join(".")),
        };
        if block.kind == "check" {
            for data in block.take_blocks("data") {
                check_labels(&data, 2, self.profile)
                    .and_then(|()| self.collect(data, is_override))?;
            }
        }
        match (self.positions.get(&address), is_override) {
            (Some(&position), true) => self.apply_override(position, block),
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

    /// Terraform reads a block before it applies an override, so the block must stand on its own.
    fn apply_override(&mut self, position: usize, mut over: Block) {
        let base = self.blocks[position].1.clone();
        if matches!(base.kind.as_str(), "variable" | "output") && !self.profile.string_values {
            let reported = self.errors.len();
            let read = self.read_item(base);
            self.errors.truncate(reported);
            match read {
                Ok(ItemKind::Variable(variable)) if !over.has("default") => {
                    over.earlier_default = variable.default
                }
                Ok(_) => {}
                Err(error) => self.errors.push(error),
            }
        }
        self.blocks[position].1.apply_override(over, self.errors);
    }
}

pub(super) fn check_labels(block: &Block, count: usize, profile: &ModuleProfile) -> Result<()> {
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
