//! Whole files in every syntax, the module loader and solver, and folding.
#![no_main]

use hcl_eval::{Inputs, Source};
use hcl_eval_fuzz::{print, report, split};
use tempfile::TempDir;

thread_local!(static FOLDER: TempDir = TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((engine, text)) = split(data) else { return };
    // The input may call modules only by paths that stay in its own folder.
    if text.contains("..") && text.contains("source") {
        return;
    }
    let name = if text.starts_with('{') { "main.tf.json" } else { "main.tf" };
    let loaded = FOLDER.with(|folder| {
        std::fs::write(folder.path().join(name), text).unwrap();
        let loaded = engine.load_module(folder);
        std::fs::remove_file(folder.path().join(name)).unwrap();
        loaded
    });
    let configuration = match loaded.and_then(|module| module.instantiate(Inputs::new())) {
        Ok(configuration) => configuration,
        Err(error) => return drop(report(&error)),
    };
    for error in configuration.diagnostics().iter().chain(&configuration.warnings()) {
        report(error);
    }
    for output in configuration.outputs() {
        print(&Ok(output.value));
    }
    let _ = configuration.resources();
    if let Ok(folded) = configuration.fold(Source::new(name, text)) {
        let again = configuration.fold(Source::new(name, folded));
        assert!(!again.is_err_and(|error| error.class() == hcl_eval::Class::Syntax));
    }
});
