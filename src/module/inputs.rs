//! The sources of a root module's variables, and the order in which they win.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::legacy_inputs::{self, Group, Layers};
use super::load::{
    ItemId, ItemKind, MOST_ERRORS, VALUES, Variable, kept_line_ending, parse, read_source,
    sorted_names,
};
use super::recording::Recording;
use super::{Loaded, first_of};
use crate::diagnostic::{Error, ErrorKind, Place, Result, Source, Span};
use crate::eval::Run;
use crate::syntax::parse_expression;
use crate::value::Value;

/// What a [`Module`](super::Module) is instantiated with.
///
/// Weakest first, a variable takes its value from: its default; [`environment`](Self::environment);
/// `terraform.tfvars`; `terraform.tfvars.json`; `*.auto.tfvars` and `*.auto.tfvars.json`, by name;
/// [`set`](Self::set), [`var`](Self::var) and [`var_file`](Self::var_file), in the order given; a plan.
#[derive(Clone, Default)]
#[must_use]
pub struct Inputs {
    environment: Vec<(String, String)>,
    explicit: Vec<Explicit>,
    pub(super) workspace: Option<String>,
    pub(crate) recording: Option<Arc<dyn Recording>>,
}

#[derive(Clone)]
enum Explicit {
    Value(String, Value),
    Text(String),
    File(PathBuf),
}

impl Inputs {
    /// No inputs but the defaults and the variable files that load by themselves.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a variable a value.
    pub fn set(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.explicit.push(Explicit::Value(name.into(), value.into()));
        self
    }

    /// Reads `name=value` as `-var` does: as it is for a primitive type, else as an expression.
    pub fn var(mut self, assignment: &str) -> Self {
        self.explicit.push(Explicit::Text(assignment.into()));
        self
    }

    /// Reads a file as `-var-file` does. A relative path starts at the module's folder.
    pub fn var_file(mut self, path: impl AsRef<Path>) -> Self {
        self.explicit.push(Explicit::File(path.as_ref().into()));
        self
    }

    /// Takes the `TF_VAR_` entries of an environment, such as [`std::env::vars`]. No other is read.
    pub fn environment(mut self, entries: impl IntoIterator<Item = (String, String)>) -> Self {
        let named =
            |(key, text): (String, String)| Some((key.strip_prefix("TF_VAR_")?.into(), text));
        self.environment.extend(entries.into_iter().filter_map(named));
        self
    }

    /// Sets `terraform.workspace`, which is otherwise `"default"`.
    pub fn workspace(self, name: &str) -> Self {
        Self { workspace: Some(name.into()), ..self }
    }
}

impl fmt::Debug for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inputs").finish_non_exhaustive()
    }
}

/// Where a value for a variable came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Origin {
    /// The variable's `default`.
    Default(Place),
    /// The environment variable of this name.
    Environment(String),
    /// A file of variable values.
    File(Place),
    /// [`Inputs::var`], or `-var`.
    Argument,
    /// [`Inputs::set`].
    Program,
    /// A plan.
    Plan,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default(place) => write!(f, "the default at {place}"),
            Self::Environment(name) => f.write_str(name),
            Self::File(place) => place.fmt(f),
            Self::Argument => f.write_str("-var"),
            Self::Program => f.write_str("the program"),
            Self::Plan => f.write_str("the plan"),
        }
    }
}

/// One source's value for a variable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assignment {
    /// The source.
    pub origin: Origin,
    /// The value, converted to the variable's type and sensitive if the variable is.
    pub value: Result<Value>,
}

impl Origin {
    /// Adds to an error about a variable's value where that came from.
    pub(super) fn blame(&self, error: Error, address: &str) -> Error {
        match self {
            Self::Default(place) | Self::File(place) if error.span().is_some() => {
                error.with_related(place.clone(), format!("`{address}` got its value here"))
            }
            Self::Default(place) | Self::File(place) => {
                error.placed(place).with_note(format!("this is the value for `{address}`"))
            }
            _ => error.with_note(format!("`{address}` got its value from {self}")),
        }
    }
}

/// Every source's value for each root variable, weakest first.
#[derive(Default)]
pub(crate) struct Ladder {
    pub assignments: HashMap<ItemId, Vec<Assignment>>,
    pub warnings: Vec<Error>,
}

struct Climber<'a> {
    module: &'a Loaded,
    run: Run<'a>,
    ladder: Ladder,
    /// Before 0.12, maps merge in a way that depends on where they come from.
    group: Group,
    /// For each variable, why its strongest value so far is not a constant expression.
    malformed: BTreeMap<ItemId, Error>,
    layers: HashMap<ItemId, Layers>,
}

impl Ladder {
    pub(super) fn build(module: &Loaded, inputs: &Inputs, run: Run<'_>) -> Result<Self> {
        let mut climber = Climber {
            module,
            run,
            ladder: Self::default(),
            group: Group::Environment,
            malformed: BTreeMap::new(),
            layers: HashMap::default(),
        };
        let root = module.tree.root();
        for (id, item) in root.enumerate() {
            if let ItemKind::Variable(Variable { default: Some((value, place)), .. }) = &item.kind {
                let default =
                    Assignment { origin: Origin::Default(place.clone()), value: Ok(value.clone()) };
                climber.ladder.assignments.insert(id, vec![default]);
            }
        }
        let mut errors = Vec::new();
        for (name, text) in &inputs.environment {
            let failure =
                climber.assign_text(name, text, Origin::Environment(format!("TF_VAR_{name}")));
            errors.extend(failure.filter(|_| {
                run.environment.dialect.profile().modules.checks_overridden_environment
            }));
        }
        let is_main = |name: &str| matches!(name, "terraform.tfvars" | "terraform.tfvars.json");
        let is_automatic = |name: &str| {
            is_main(name) || name.strip_suffix(".json").unwrap_or(name).ends_with(".auto.tfvars")
        };
        let mut automatic = sorted_names(&module.folder, is_automatic)?;
        automatic.sort_by_key(|name| !is_main(name));
        climber.group = Group::AutomaticFiles;
        errors.extend(automatic.iter().filter_map(|name| climber.assign_file(name.as_ref()).err()));
        if run.environment.dialect.profile().modules.checks_automatic_inputs
            && !inputs.explicit.is_empty()
        {
            errors.extend(climber.malformed.values().cloned());
        }
        climber.group = Group::Explicit;
        errors.extend(
            inputs.explicit.iter().filter_map(|explicit| climber.assign_explicit(explicit).err()),
        );
        for (name, value) in
            inputs.recording.iter().flat_map(|recording| &recording.snapshot().variables)
        {
            climber.assign_planned(name, value);
        }
        first_of(errors).map(|()| climber.ladder)
    }
}

impl Climber<'_> {
    fn assign(&mut self, name: &str, value: Result<Value>, origin: Origin) {
        let root = self.module.tree.root();
        let (Some(variable), Some(&id)) = (root.variable(name), root.variables.get(name)) else {
            return;
        };
        let item = root.item(id);
        match &value {
            Ok(_) => self.malformed.remove(&id),
            Err(error) => self.malformed.insert(id, error.clone()),
        };
        let value = value.and_then(|value| {
            let mut value = value.within(&self.run.environment.limits);
            if let Some(sort) = variable.legacy_sort {
                let default = || Layers::new(variable.default.as_ref().map(|(value, _)| value));
                value = self.layers.entry(id).or_insert_with(default).add(self.group, value?, sort);
            }
            let accepted = value.and_then(|value| variable.accept(value, self.run.rules()));
            accepted.map_err(|error| origin.blame(error, &item.address).placed(&item.place))
        });
        self.ladder.assignments.entry(id).or_default().push(Assignment { origin, value });
    }

    fn assign_planned(&mut self, name: &str, value: &Value) {
        self.assign(name, Ok(value.clone()), Origin::Plan);
        let assignments = self
            .module
            .tree
            .root()
            .variables
            .get(name)
            .and_then(|id| self.ladder.assignments.get(id));
        if let Some([.., loser, winner]) = assignments.map(Vec::as_slice)
            && matches!(loser.origin, Origin::Argument | Origin::Program)
            && loser.value.as_ref().ok().map(Value::unmarked)
                != winner.value.as_ref().ok().map(Value::unmarked)
        {
            let message = format!(
                "the value for `var.{name}` from {} is ignored: the plan has another",
                loser.origin
            );
            self.ladder.warnings.push(ErrorKind::Input(message.into()).into());
        }
    }

    fn assign_explicit(&mut self, explicit: &Explicit) -> Result<()> {
        match explicit {
            Explicit::File(path) => return self.assign_file(path),
            Explicit::Value(name, value) => {
                self.check_declared(name)?;
                self.assign(name, Ok(value.clone()), Origin::Program);
            }
            Explicit::Text(assignment) => {
                let malformed = || ErrorKind::Input("a `-var` is written as `name=value`".into());
                let (name, text) = assignment.split_once('=').ok_or_else(malformed)?;
                if self.run.environment.dialect.profile().modules.string_values {
                    let value = legacy_inputs::from_argument(name.trim(), text, self.run)?;
                    self.assign(name.trim(), Ok(value), Origin::Argument);
                    return Ok(());
                }
                self.check_declared(name)?;
                self.assign_text(name, text, Origin::Argument);
            }
        }
        Ok(())
    }

    fn check_declared(&self, name: &str) -> Result<()> {
        let declared = &self.module.tree.root().variables;
        if declared.contains_key(name) {
            return Ok(());
        }
        let error = Error::from(ErrorKind::Input(
            format!("a value is given for {name:?}, but no variable has that name").into(),
        ));
        if self.ladder.warnings.len() >= MOST_ERRORS {
            return Err(error);
        }
        Err(error.suggesting(name, declared.keys().map(SmolStr::as_str)))
    }

    /// Returns the error in text that has to be an expression and is not a constant one.
    fn assign_text(&mut self, name: &str, text: &str, origin: Origin) -> Option<Error> {
        let variable = self.module.tree.root().variable(name)?;
        let value = if let Some(sort) = variable.legacy_sort {
            legacy_inputs::from_environment(name, text, sort, self.run)
        } else if variable.parses_text {
            let source = Source::new(format!("<value for var.{name}>"), text);
            if !variable.marks.is_empty() {
                source.conceal(Span::from(0..text.len()));
            }
            let parsed = parse_expression(
                source,
                self.run.environment.dialect.profile(),
                &self.run.environment.limits,
            );
            let value = parsed.and_then(|(ast, expr)| self.run.constant(&ast, expr, expr.root));
            let value = value
                .map_err(|error| if variable.marks.is_empty() { error } else { error.redacted() });
            value.map_err(|error| origin.blame(error, &format!("var.{name}")))
        } else {
            Ok(text.into())
        };
        let failure = value.as_ref().err().cloned();
        self.assign(name, value, origin);
        failure
    }

    fn assign_file(&mut self, path: &Path) -> Result<()> {
        let (environment, root) = (self.run.environment, self.module.tree.root());
        let source = read_source(
            &self.module.folder.join(path),
            &path.to_string_lossy(),
            &environment.limits,
        )?;
        let is_secret =
            |name: &str| root.variable(name).is_none_or(|variable| !variable.marks.is_empty());
        let (ast, body) = parse(source.clone(), self.run, &VALUES).map_err(|error| {
            // There is no telling which part of a file that does not parse is the secret.
            if root.variables.keys().any(|name| is_secret(name)) {
                source.conceal(Span::from(0..source.text().len()));
            }
            let error = error.without_concealed_text();
            let is_misnamed = source.text().starts_with('{') && !source.name().ends_with(".json");
            if is_misnamed {
                error.with_hint("a JSON file needs a name that ends in `.json`")
            } else {
                error
            }
        })?;
        let secrets =
            body.attributes.iter().filter(|attribute| is_secret(ast.name(attribute.name)));
        secrets.for_each(|attribute| source.conceal(ast.node(attribute.value.root).span));
        self.ladder.warnings.extend(kept_line_ending(&ast, &body));
        if let Some(block) = body.blocks.first() {
            let error = Error::from(ErrorKind::Configuration(
                "a file of variable values cannot have blocks".into(),
            ));
            return Err(error
                .placed(&source.place(block.header_span))
                .with_hint("write each as `name = value`"));
        }
        for attribute in &body.attributes {
            let (name, expr) = (ast.name(attribute.name), attribute.value);
            let value = self.run.constant(&ast, expr, expr.root);
            let value = value.map_err(|error| {
                if is_secret(name) { error.redacted().placed(&ast.place(expr.root)) } else { error }
            });
            match self.check_declared(name) {
                Ok(()) => self.assign(name, value, Origin::File(ast.place(expr.root))),
                Err(_)
                    if value.is_err()
                        && environment.dialect.profile().modules.checks_undeclared_inputs =>
                {
                    drop(value?)
                }
                Err(warning) => {
                    self.ladder.warnings.push(warning.placed(&source.place(attribute.name_span)))
                }
            }
        }
        Ok(())
    }
}
