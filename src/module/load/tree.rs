//! The tree of module calls: one node for each path from the root to a module.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use smol_str::SmolStr;

use super::declare::declare;
use super::early::{Early, EarlyValues};
use super::files::{read_folder, read_source};
use super::link::{MOST_ERRORS, link};
use super::secrets::{conceal, conceal_strings};
use super::{Definition, Item, ItemId, ItemKind, ModuleCall, misconfigured};
use crate::diagnostic::{Error, ErrorKind, Limit, Result, with_stack};
use crate::eval::Run;
use crate::function::{Budget, Environment};
use crate::host::clean;
use crate::module::first_of;
use crate::value::Value;

/// An index into [`Tree::nodes`]. The root is 0.
pub(crate) type NodeId = u32;

pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    /// Whether the source of some module depends on a variable of the root.
    pub depends_on_inputs: bool,
    pub warnings: Vec<Error>,
}

pub(crate) struct Node {
    pub definition: Arc<Definition>,
    /// The calling node, and the call in it.
    pub parent: Option<(NodeId, ItemId)>,
    /// The folder, from the root module.
    pub path: SmolStr,
    /// What comes before the addresses in it, such as `module.a.module.b.`.
    pub prefix: SmolStr,
    pub children: HashMap<ItemId, Child>,
}

pub(crate) enum Child {
    Loaded(NodeId),
    /// It is not on this machine, for this reason.
    Absent(&'static str),
    Failed(Error),
}

/// The record that `terraform init` keeps of the modules it has installed.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Installed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Installed {
    key: String,
    dir: String,
}

struct Loader<'a> {
    run: Run<'a>,
    root: &'a Path,
    installed: HashMap<String, String>,
    definitions: HashMap<SmolStr, Arc<Definition>>,
    nodes: Vec<Node>,
    early: EarlyValues,
    items: u64,
    diagnostics: &'a mut Vec<Error>,
    /// Files that cannot be read or parsed.
    failures: Vec<Error>,
    warnings: Vec<Error>,
}

impl Tree {
    pub fn load(
        environment: &Environment,
        root: &Path,
        variables: HashMap<SmolStr, Value>,
        diagnostics: &mut Vec<Error>,
    ) -> Result<Self> {
        let budget = Budget::new(&environment.limits);
        let mut loader = Loader {
            run: Run::new(environment, &budget),
            root,
            installed: read_manifest(root, environment)?,
            definitions: HashMap::default(),
            nodes: Vec::new(),
            early: EarlyValues::new(variables),
            items: 0,
            diagnostics,
            failures: Vec::new(),
            warnings: Vec::new(),
        };
        loader.add_node(".".into(), None, "", 0)?;
        first_of(loader.failures)?;
        let depends_on_inputs = loader.early.reads_inputs.get();
        Ok(Self { nodes: loader.nodes, depends_on_inputs, warnings: loader.warnings })
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn root(&self) -> &Definition {
        &self.nodes[0].definition
    }

    /// The node that a call in `parent` loads, if it loads one.
    pub fn child(&self, parent: NodeId, call: ItemId) -> Option<NodeId> {
        if let Some(&Child::Loaded(child)) = self.node(parent).children.get(&call) {
            Some(child)
        } else {
            None
        }
    }
}

fn read_manifest(root: &Path, environment: &Environment) -> Result<HashMap<String, String>> {
    let path = root.join(".terraform/modules/modules.json");
    if !path.is_file() {
        return Ok(HashMap::default());
    }
    let manifest: Manifest = serde_json::from_str(
        read_source(&path, "", &environment.limits)?.text(),
    )
    .map_err(|error| {
        ErrorKind::Input(format!("{path:?} is not a record of installed modules: {error}").into())
    })?;
    Ok(manifest.modules.into_iter().map(|module| (module.key, module.dir)).collect())
}

impl Loader<'_> {
    fn definition(&mut self, path: &SmolStr) -> Result<Arc<Definition>> {
        if let Some(definition) = self.definitions.get(path) {
            return Ok(definition.clone());
        }
        let folder: PathBuf =
            if path == "." { self.root.into() } else { self.root.join(path.as_str()) };
        let files = read_folder(&folder, path, self.run, &mut self.failures)?;
        self.warnings.extend(files.iter().filter_map(|file| file.warning.clone()));
        let mut definition = declare(files, self.run, self.diagnostics);
        link(&mut definition, &self.run.environment.dialect.profile().modules, self.diagnostics);
        Ok(self.definitions.entry(path.clone()).or_insert(Arc::new(definition)).clone())
    }

    /// `key` is the path of call names by which the manifest knows the module.
    fn add_node(
        &mut self,
        path: SmolStr,
        parent: Option<(NodeId, ItemId)>,
        key: &str,
        depth: u64,
    ) -> Result<NodeId> {
        /// Modules that each call the next twice multiply, and every copy is checked for cycles.
        const ITEMS_PER_INSTANCE: u64 = 8;
        let limits = &self.run.environment.limits;
        limits.check(Limit::ModuleDepth, depth)?;
        let definition = self.definition(&path)?;
        self.items += definition.items.len() as u64 + ITEMS_PER_INSTANCE;
        limits.check(Limit::Instances, self.items / ITEMS_PER_INSTANCE)?;
        let prefix =
            key.split('.').skip(1).map(|name| format!("module.{name}.")).collect::<String>().into();
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node {
            definition: definition.clone(),
            parent,
            path,
            prefix,
            children: HashMap::default(),
        });
        for (item_id, item) in definition.enumerate() {
            let ItemKind::Call(call) = &item.kind else { continue };
            let key = format!("{key}.{}", item.name);
            let child = match self.locate(id, call, &key[1..]) {
                Ok(Ok(path)) => {
                    with_stack(|| self.add_node(path, Some((id, item_id)), &key, depth + 1))
                        .map(Child::Loaded)
                }
                Ok(Err(reason)) => Ok(Child::Absent(reason)),
                Err(error) => Err(error),
            };
            let child = match child.map_err(|error| error.placed(&call.source.place())) {
                Ok(child) => child,
                Err(error) if error.halts() && !matches!(error.kind(), ErrorKind::Cycle(_)) => {
                    return Err(error);
                }
                Err(error) => Child::Failed(error),
            };
            match &child {
                Child::Loaded(child) => check_call(
                    item,
                    call,
                    &self.nodes[*child as usize].definition,
                    self.diagnostics,
                ),
                Child::Failed(error) => self.diagnostics.push(error.clone()),
                Child::Absent(_) => {}
            }
            self.nodes[id as usize].children.insert(item_id, child);
        }
        Ok(id)
    }

    /// The folder of a called module from the root, or the reason that it is not here.
    fn locate(
        &self,
        caller: NodeId,
        call: &ModuleCall,
        key: &str,
    ) -> Result<Result<SmolStr, &'static str>> {
        let early = Early { run: self.run, nodes: &self.nodes, node: caller, values: &self.early };
        let caller = &self.nodes[caller as usize];
        let source = if self.run.environment.dialect.profile().modules.computed_sources {
            call.source.evaluate(self.run, &early)?
        } else {
            call.source.constant(self.run)?
        };
        let source =
            if source.is_known() { Some(source.to_text()?.replace('\\', "/")) } else { None };
        let relative = |path: &Path| {
            Some(clean(path).to_string_lossy().replace('\\', "/")).filter(|path| !path.is_empty())
        };
        let folder = match (source, self.installed.get(key)) {
            (Some(source), _)
                if source.starts_with("./")
                    || source.starts_with("../")
                    || source == "."
                    || source == ".." =>
            {
                if let Some(version) = &call.version {
                    return Err(misconfigured(
                        "only a module from a registry has a `version`",
                        &version.place(),
                    ));
                }
                Path::new(caller.path.as_str()).join(source)
            }
            (_, Some(folder)) if self.root.join(folder).is_dir() => folder.into(),
            (Some(source), _)
                if is_plain_path(&source)
                    && self.run.environment.dialect.profile().modules.bare_local_sources =>
            {
                Path::new(caller.path.as_str()).join(source)
            }
            (Some(source), _) if is_plain_path(&source) => {
                let error = misconfigured(
                    format!("{source:?} is not the address of a module"),
                    &call.source.place(),
                );
                return Err(error.with_hint("the path of a local module starts with `./` or `../`"));
            }
            (Some(source), _)
                if Path::new(&source).is_absolute() && Path::new(&source).is_dir() =>
            {
                source.into()
            }
            (Some(_), _) => {
                return Ok(Err("the module is not installed; `terraform get` installs it"));
            }
            (None, _) => {
                return Ok(Err("the module's source is not known, and it is not installed"));
            }
        };
        Ok(Ok(relative(&folder).map_or(".".into(), SmolStr::from)))
    }
}

/// Whether a source is too short for a registry's address, and names no host.
fn is_plain_path(source: &str) -> bool {
    !source.contains(':') && !source.starts_with('/') && source.split('/').count() < 3
}

/// Checks the arguments of a call against the variables of the module that it calls.
fn check_call(item: &Item, call: &ModuleCall, child: &Definition, diagnostics: &mut Vec<Error>) {
    for (argument, _) in &call.arguments {
        if child.variable(&argument.name).is_some_and(|variable| !variable.marks.is_empty()) {
            if argument.value.references().len() == 0 {
                conceal(&argument.value);
            } else {
                conceal_strings(&argument.value);
            }
        }
        if !child.variables.contains_key(&argument.name) && diagnostics.len() < MOST_ERRORS {
            let error = misconfigured(
                format!("`{}` has no variable `{}`", item.address, argument.name),
                &argument.place(),
            );
            diagnostics.push(
                error.suggesting(&argument.name, child.variables.keys().map(SmolStr::as_str)),
            );
        }
    }
    for required in &child.items {
        if diagnostics.len() >= MOST_ERRORS {
            return;
        }
        if matches!(&required.kind, ItemKind::Variable(variable) if variable.default.is_none())
            && item.passed(&required.name).is_none()
        {
            let error = misconfigured(
                format!("`{}` needs a value for `{}`", item.address, required.name),
                &item.place,
            );
            diagnostics
                .push(error.with_related(required.place.clone(), "declared here with no default"));
        }
    }
}
