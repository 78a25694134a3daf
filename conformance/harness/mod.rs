//! What the table runner and the differential tester share: the tables and our own answers.

pub mod answer;
pub mod modules;
pub mod subject;
pub mod table;

use std::path::{Path, PathBuf};

/// A path under `conformance/`.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance").join(relative)
}
