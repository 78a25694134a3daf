//! Reads resources, and the bodies that providers define.

use super::block::Block;
use super::declare::{Declarer, check_labels};
use super::item::read_repetition;
use super::{Content, Nested, Repetition, Resource, misconfigured};
use crate::diagnostic::{Result, with_stack};
use crate::module::Mode;

/// These change how a resource is applied, and none of its values.
const LIFECYCLE: [&str; 5] =
    ["action_trigger", "create_before_destroy", "prevent_destroy", "ignore_changes", "destroy"];

impl Declarer<'_> {
    pub fn read_resource(&mut self, mode: Mode, mut block: Block) -> Result<Resource> {
        block.take("provider");
        let mut resource = Resource {
            mode,
            type_name: block.labels[0].clone(),
            repetition: read_repetition(&mut block)?,
            content: Content::default(),
            preconditions: Vec::new(),
            postconditions: Vec::new(),
            ordering: self.read_depends_on(&mut block)?,
            triggers: Vec::new(),
            provisioning: Vec::new(),
        };
        if self.profile.string_values && resource.repetition.formula().is_none() {
            resource.repetition = Repetition::Once;
        }
        for mut lifecycle in block.take_blocks("lifecycle") {
            resource.preconditions.extend(self.read_rules(&mut lifecycle, "precondition"));
            resource.postconditions.extend(self.read_rules(&mut lifecycle, "postcondition"));
            resource.triggers.extend(lifecycle.take("replace_triggered_by"));
            self.read_enabled(&mut lifecycle, &mut resource.repetition)?;
            lifecycle.discard(&LIFECYCLE);
            self.errors.extend(lifecycle.leftovers(&LIFECYCLE));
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

    pub fn read_enabled(&self, lifecycle: &mut Block, repetition: &mut Repetition) -> Result<()> {
        let Some(enabled) =
            self.profile.enabled_argument.then(|| lifecycle.take("enabled")).flatten()
        else {
            return Ok(());
        };
        if repetition.formula().is_some() {
            return Err(misconfigured(
                "`enabled` cannot be used with `count` or `for_each`",
                &enabled.place(),
            ));
        }
        *repetition = Repetition::Enabled(enabled);
        Ok(())
    }

    pub fn read_content(&mut self, block: Block) -> Content {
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
