//! The modules of `src/` import only from those above them in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn imports_follow_the_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let layers =
        Vec::from_iter(page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()));
    for file in files_under(&root.join("src"))
        .into_iter()
        .filter(|file| file.extension().is_some_and(|it| it == "rs"))
    {
        let folder = file.strip_prefix(root.join("src")).unwrap().iter().next().unwrap();
        if folder == "lib.rs" || folder == "bin" {
            continue;
        }
        let own =
            layers.iter().position(|layer| *layer == folder).expect("each module is in the table");
        let text = fs::read_to_string(&file).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            for path in line.split("crate::").skip(1) {
                let is_below =
                    layers[own + 1..].iter().any(|layer| path.starts_with(&format!("{layer}::")));
                assert!(!is_below, "{}: {}", file.display(), line.trim());
            }
        }
    }
}
