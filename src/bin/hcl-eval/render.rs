//! `hcl-eval render`: a module's files with their known expressions replaced by values.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use hcl_eval::{Dialect, Engine, Error, Result, Source};

use crate::inputs::InputOptions;
use crate::options::Options;
use crate::terminal::{Failure, Outcome, print_raw, report};

/// Print the module's files with each known expression replaced by its value
#[derive(Args)]
#[command(
    after_help = "Comments and layout stay. So does whatever is unknown or sensitive, or refers to a resource.
No file is changed. A secret that a file spells out, such as a default, is printed as it stands there.

Examples:
  hcl-eval render -var-file=prod.tfvars main.tf
  hcl-eval render -C infra"
)]
pub struct Render {
    /// Files in the module's folder; several are printed under their names [default: all]
    files: Vec<PathBuf>,
    #[command(flatten)]
    inputs: InputOptions,
}

impl Render {
    pub fn run(self, options: &Options) -> Outcome {
        let files = if self.files.is_empty() { all_files(options.dialect)? } else { self.files };
        let engine = options.planning_engine()?;
        let configuration = self.inputs.configure(&engine, options)?;
        for (index, path) in files.iter().enumerate() {
            let folded = configuration.fold(read(path, &engine)?)?;
            if let [_] = files[..] {
                print_raw(&folded)?;
                continue;
            }
            let (gap, name) = (if index == 0 { "" } else { "\n" }, path.to_string_lossy());
            let text = folded.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
            print_raw(&format!("{gap}# {}\n{text}\n", name.escape_debug()))?;
        }
        let errors = configuration.diagnostics();
        errors.iter().for_each(|error| report(error, options));
        if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

/// The module's files in the native syntax, in order of name.
fn all_files(dialect: Dialect) -> Result<Vec<PathBuf>> {
    let is_read = |path: &PathBuf| match path.extension().and_then(|text| text.to_str()) {
        _ if path.to_string_lossy().starts_with('.') || !path.is_file() => false,
        Some("tofu") => dialect == Dialect::OpenTofu,
        Some("tf") => dialect != Dialect::OpenTofu || !path.with_extension("tofu").exists(),
        _ => false,
    };
    let names = fs::read_dir(".").and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name().into())).collect::<io::Result<Vec<_>>>()
    });
    let mut files =
        names.map_err(|error| Error::new(format!("cannot list the folder: {error}")))?;
    files.retain(is_read);
    files.sort();
    if files.is_empty() {
        return Err(Error::new("there is no .tf file here").with_hint("`-C DIR` picks a folder"));
    }
    Ok(files)
}

fn read(path: &Path, engine: &Engine) -> Result<Source> {
    let refuse = |why| Error::new(format!("cannot render {path:?}: {why}"));
    let source = engine.read_source(path)?;
    if fs::canonicalize(Path::new(".").join(path).with_file_name("")).ok()
        != fs::canonicalize(".").ok()
    {
        return Err(refuse("it belongs to another module").with_hint("`-C DIR` picks a module"));
    }
    if path.extension().is_some_and(|extension| extension == "json") {
        return Err(refuse("only the native syntax is folded"));
    }
    Ok(source)
}
