//! The parts that we read of Terraform's three JSON formats. Values stay as text until they are needed.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;
use serde_json::value::RawValue;

pub(super) type Raw<'a> = Option<&'a RawValue>;

/// A plan, a shown state or a state file. They share no field but the versions.
#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Document<'a> {
    pub format_version: Option<String>,
    pub version: Option<u64>,
    pub encrypted_data: Option<IgnoredAny>,

    pub variables: BTreeMap<String, Output<'a>>,
    pub planned_values: Option<PlannedValues<'a>>,
    pub resource_changes: Vec<Instance<'a>>,
    pub deferred_changes: Vec<Deferred<'a>>,
    pub output_changes: BTreeMap<String, Change<'a>>,
    pub prior_state: Option<PriorState<'a>>,
    pub configuration: Configuration,

    pub values: Values<'a>,

    pub outputs: Raw<'a>,
    pub resources: Vec<StoredResource<'a>>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Output<'a> {
    pub value: Raw<'a>,
    #[serde(rename = "type")]
    pub ty: Option<Json>,
    pub sensitive: bool,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct PlannedValues<'a> {
    pub outputs: BTreeMap<String, Output<'a>>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct PriorState<'a> {
    pub values: Values<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Values<'a> {
    pub outputs: BTreeMap<String, Output<'a>>,
    pub root_module: ShownModule<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct ShownModule<'a> {
    pub address: String,
    pub resources: Vec<Instance<'a>>,
    pub child_modules: Vec<ShownModule<'a>>,
}

/// An instance in a plan's changes, a shown state or a state file.
#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Instance<'a> {
    pub module_address: String,
    pub mode: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
    #[serde(alias = "index_key")]
    pub index: Raw<'a>,
    #[serde(alias = "deposed_key")]
    pub deposed: Option<IgnoredAny>,
    #[serde(alias = "dependencies")]
    pub depends_on: Vec<String>,

    pub change: Change<'a>,

    pub values: Raw<'a>,
    pub sensitive_values: Raw<'a>,

    pub attributes: Raw<'a>,
    pub sensitive_attributes: Raw<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Change<'a> {
    pub actions: Vec<String>,
    pub after: Raw<'a>,
    pub after_unknown: Raw<'a>,
    pub after_sensitive: Raw<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Deferred<'a> {
    pub resource_change: Instance<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct StoredResource<'a> {
    pub module: String,
    pub mode: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
    pub instances: Vec<Instance<'a>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Configuration {
    pub root_module: Module,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Module {
    pub resources: Vec<Block>,
    pub module_calls: BTreeMap<String, Block>,
    pub outputs: BTreeMap<String, Block>,
    pub variables: BTreeMap<String, Block>,
}

/// A resource, module call, output or variable. An expression is an object that may have `references`.
#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Block {
    pub address: String,
    pub expressions: serde_json::Map<String, Json>,
    pub expression: Json,
    #[serde(alias = "count_expression")]
    pub for_each_expression: Json,
    pub depends_on: Vec<String>,
    pub module: Module,
    pub sensitive: bool,
}
