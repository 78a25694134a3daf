//! The tree of module calls: one node for each path from the root to a module.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use smol_str::SmolStr;

use super::declare::declare;
use super::files::{read_folder, read_source};
use super::link::link;
use super::{Context, Definition, Item, ItemId, ItemKind, ModuleCall, Target, misconfigured};
use crate::diagnostic::{Error, ErrorKind, Limit, Result, with_stack};
use crate::eval::{Declaration, Reference, Run, Scope};
use crate::function::{Budget, Environment};
use crate::host::clean;
use crate::module::first_of;
use crate::value::{Type, Value};

/// An index into [`Tree::nodes`]. The root is 0.
pub(crate) type NodeId = u32;

pub(crate) struct Tree {
    pub nodes: Vec<Node>,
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
    items: u64,
    diagnostics: &'a mut Vec<Error>,
    /// Files that cannot be read or parsed.
    failures: Vec<Error>,
}

impl Tree {
    pub fn load(
        environment: &Environment,
        root: &Path,
        diagnostics: &mut Vec<Error>,
    ) -> Result<Self> {
        let budget = Budget::new(&environment.limits);
        let mut loader = Loader {
            run: Run::new(environment, &budget),
            root,
            installed: read_manifest(root, environment)?,
            definitions: HashMap::default(),
            nodes: Vec::new(),
            items: 0,
            diagnostics,
            failures: Vec::new(),
        };
        loader.add_node(".".into(), None, "", 0)?;
        first_of(loader.failures)?;
        Ok(Self { nodes: loader.nodes })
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
        let files = read_folder(&folder, path, self.run.environment, &mut self.failures)?;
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
        let caller = &self.nodes[caller as usize];
        let source = if self.run.environment.dialect.profile().modules.computed_sources {
            let early =
                Early { run: self.run, definition: &caller.definition, locals: RefCell::default() };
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
                Path::new(caller.path.as_str()).join(source)
            }
            (_, Some(folder)) if self.root.join(folder).is_dir() => folder.into(),
            (Some(_), _) => {
                return Ok(Err("the module is not installed; `terraform get` installs it"));
            }
            (None, _) => {
                return Ok(Err(
                    "the module's source depends on a variable, and it is not installed",
                ));
            }
        };
        Ok(Ok(relative(&folder).map_or(".".into(), SmolStr::from)))
    }
}

/// Checks the arguments of a call against the variables of the module that it calls.
fn check_call(item: &Item, call: &ModuleCall, child: &Definition, diagnostics: &mut Vec<Error>) {
    for (argument, _) in &call.arguments {
        if child.variable(&argument.name).is_some_and(|variable| !variable.marks.is_empty())
            && argument.value.references().len() == 0
        {
            argument.value.ast.source.conceal(argument.value.place().span());
        }
        if !child.variables.contains_key(&argument.name) {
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

/// The scope of a module's `source`, before there are inputs: locals are computed, and all else is unknown.
struct Early<'a> {
    run: Run<'a>,
    definition: &'a Definition,
    /// `None` while a local is being computed.
    locals: RefCell<HashMap<ItemId, Option<Value>>>,
}

impl Early<'_> {
    fn resolve(&self, reference: &Reference<'_>) -> Result<(Target, usize)> {
        self.definition.resolve(
            reference,
            Context::PLAIN,
            &self.run.environment.dialect.profile().modules,
        )
    }
}

impl Scope for Early<'_> {
    fn declare(&self, reference: &Reference<'_>) -> Result<Declaration<'_>> {
        Ok(Declaration::OnDemand { names: self.resolve(reference)?.1 })
    }

    fn value(&self, reference: &Reference<'_>) -> Result<Value> {
        let Target::Item(id) = self.resolve(reference)?.0 else {
            return Ok(Value::unknown_of(Type::String));
        };
        let Item { kind: ItemKind::Local(formula), address, .. } = self.definition.item(id) else {
            return Ok(Value::unknown_of(Type::Dynamic));
        };
        if let Some(earlier) = self.locals.borrow().get(&id) {
            return earlier
                .clone()
                .ok_or_else(|| ErrorKind::Cycle(vec![address.to_string(); 2]).into());
        }
        self.locals.borrow_mut().insert(id, None);
        let value = formula.evaluate(self.run, self)?;
        self.locals.borrow_mut().insert(id, Some(value.clone()));
        Ok(value)
    }
}
