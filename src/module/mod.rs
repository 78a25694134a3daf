//! Whole configurations: a folder of files, its child modules, and the values that they compute.
//!
//! `load` turns files into a [`Module`], which is static. `solve` computes the values of one
//! [`Configuration`] of it, on demand.

mod configuration;
mod inputs;
mod legacy_inputs;
mod listing;
pub(crate) mod load;
pub(crate) mod recording;
pub(crate) mod solve;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

pub use configuration::{Configuration, Output, VariableReport};
pub use inputs::{Assignment, Inputs, Origin};
pub use listing::{Instance, Listing, Mode, Unexpanded};

use crate::codec::read_json;
use crate::diagnostic::{Error, Result, Source};
use crate::engine::Engine;
use crate::value::Value;
use load::{Graph, Tree};

/// A root module and all that it calls, parsed and checked. Cheap to clone, `Send` and `Sync`.
///
/// ```
/// use hcl_eval::{Engine, Inputs};
///
/// let module = Engine::default().load_module("examples/web")?;
/// let prod = module.instantiate(Inputs::new().set("environment", "prod"))?;
/// assert_eq!(prod.output("name")?.as_str(), Some("shop-prod"));
/// # Ok::<(), hcl_eval::Error>(())
/// ```
#[derive(Clone)]
pub struct Module(pub(crate) Arc<Loaded>);

pub(crate) struct Loaded {
    /// Its relative paths start at the root module.
    pub engine: Engine,
    pub folder: PathBuf,
    pub working_folder: PathBuf,
    pub tree: Tree,
    pub graph: Graph,
    pub diagnostics: Vec<Error>,
}

impl Engine {
    /// Reads the module in `folder` and the child modules that are on disk. Nothing is downloaded.
    ///
    /// Fails if a file cannot be read or parsed; other such files are the error's
    /// [`others`](Error::others). Any other fault is kept in [`Module::diagnostics`].
    pub fn load_module(&self, folder: impl AsRef<Path>) -> Result<Module> {
        self.load_with(folder.as_ref(), HashMap::default())
    }

    /// Reads a UTF-8 file of at most [`Limit::SourceSize`](crate::Limit::SourceSize) bytes.
    pub fn read_source(&self, path: impl AsRef<Path>) -> Result<Source> {
        let path = path.as_ref();
        load::read_source(path, &path.to_string_lossy(), &self.0.limits)
    }

    /// Reads a JSON file as a value, within the limits.
    pub fn read_json(&self, path: impl AsRef<Path>) -> Result<Value> {
        let source = self.read_source(path)?;
        read_json(source.text().trim_start_matches('\u{feff}'), &self.0.limits)
            .map_err(|error| error.with_note(format!("while reading {:?}", source.name())))
    }

    fn load_with(&self, folder: &Path, variables: HashMap<SmolStr, Value>) -> Result<Module> {
        let absolute =
            std::path::absolute(folder).map_err(|error| load::unreadable(folder, &error))?;
        let working_folder = self.0.host.working_folder().unwrap_or(&absolute).to_owned();
        let mut environment = (*self.0).clone();
        environment.host = environment.host.working_dir(&absolute);
        let mut diagnostics = Vec::new();
        let tree = Tree::load(&environment, folder, variables, &mut diagnostics)?;
        let graph = Graph::of(&tree, &mut diagnostics);
        let engine = Self(Arc::new(environment));
        Ok(Module(Arc::new(Loaded {
            engine,
            folder: folder.into(),
            working_folder,
            tree,
            graph,
            diagnostics,
        })))
    }
}

impl Module {
    /// The engine that loaded it, with relative paths starting at its folder.
    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// Whether its folder has no configuration file at all.
    pub fn is_empty(&self) -> bool {
        !self.0.tree.root().has_files
    }

    /// The errors that hold whatever the inputs are, such as undeclared references and cycles.
    pub fn diagnostics(&self) -> &[Error] {
        &self.0.diagnostics
    }

    /// Gives the module its inputs. Values are computed later, as they are asked for.
    ///
    /// Fails if a source of inputs cannot be read, or names a variable that it must not.
    pub fn instantiate(&self, inputs: Inputs) -> Result<Configuration> {
        if !self.0.tree.depends_on_inputs {
            return Configuration::new(self.clone(), inputs);
        }
        // These inputs may choose other child modules.
        let variables = Configuration::new(self.clone(), inputs.clone())?.variables().into_iter();
        let variables =
            variables.filter_map(|variable| Some((variable.name.into(), variable.value.ok()?)));
        let mut environment = (*self.0.engine.0).clone();
        environment.host = environment.host.working_dir(&self.0.working_folder);
        Configuration::new(
            Engine(Arc::new(environment)).load_with(&self.0.folder, variables.collect())?,
            inputs,
        )
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.0.folder).finish()
    }
}

/// The first of several errors, which carries the others.
fn first_of(mut errors: Vec<Error>) -> Result<()> {
    if errors.is_empty() {
        return Ok(());
    }
    Err(errors.remove(0).with_others(errors))
}
