//! Reads the blocks that declare no value: `terraform`, `moved`, `import` and `removed`.

use super::block::Block;
use super::declare::Declarer;
use super::version;
use crate::diagnostic::Result;

const SETTINGS: [&str; 10] = [
    "required_version",
    "required_providers",
    "experiments",
    "language",
    "backend",
    "cloud",
    "provider_meta",
    "state_store",
    "encryption",
    "atlas",
];

impl Declarer<'_> {
    pub fn read_settings(&mut self, mut block: Block, is_override: bool) {
        for providers in block.take_blocks("required_providers") {
            self.definition
                .providers
                .extend(providers.arguments.into_iter().map(|argument| argument.name));
        }
        if let Some(required) = block.take("required_version") {
            self.required_versions.retain(|_| !is_override);
            self.required_versions.push(required);
        }
        block.discard(&SETTINGS);
        if !self.profile.string_values {
            self.errors.extend(block.leftovers(&SETTINGS));
        }
    }

    pub fn check_required_versions(&mut self) {
        for required in &self.required_versions {
            let text = required.constant(self.run).and_then(|text| text.to_text());
            let checked = text.and_then(|text| version::check(&text, self.run.environment.dialect));
            self.errors.extend(checked.err().map(|error| error.placed(&required.place())));
        }
    }
}

/// These blocks tell an apply what to do with state, so only their form matters here.
pub(super) fn check_refactoring(mut block: Block) -> Result<()> {
    let required: &[&str] = match block.kind.as_str() {
        "moved" => &["from", "to"],
        "removed" => &["from"],
        _ => &["to"],
    };
    required.iter().try_for_each(|name| block.require(name).map(drop))
}
