//! The expressions that are measured, with their inputs.

use hcl_eval::{Dialect, Engine, Vars};
use serde_json::{Value as Json, json};

pub struct Workload {
    pub name: &'static str,
    pub dialect: Dialect,
    pub source: &'static str,
    /// Makes the object that `var` stands for.
    pub var: fn() -> Json,
}

impl Workload {
    pub fn prepare(&self) -> (Engine, Vars) {
        (Engine::new(self.dialect), Vars::from_json(json!({ "var": (self.var)() })).unwrap())
    }
}

const fn current(name: &'static str, source: &'static str, var: fn() -> Json) -> Workload {
    Workload { name, dialect: Dialect::V1, source, var }
}

const FILTER: &str = "[for s in var.servers : s.name if s.enabled && s.port > 1024]";

pub const WORKLOADS: &[Workload] = &[
    current("one reference", "var.name", settings),
    current(
        "conditional",
        r#"var.env == "prod" && var.replicas > 2 ? "large" : "small""#,
        settings,
    ),
    current(
        "template",
        r#""${var.name}-${var.env}:${var.replicas}%{ if var.public }-public%{ endif }""#,
        settings,
    ),
    current(
        "deep traversal",
        r#"var.network.zones["eu"].subnets[1].routes[0].target.id"#,
        settings,
    ),
    current("`try`, first fails", r#"try(var.network.vpn.id, var.name, "none")"#, settings),
    current("`can`, fails", "can(var.network.zones.us.subnets[0])", settings),
    current(
        "validation with `regex`",
        r#"can(regex("^[a-z][a-z0-9-]{2,62}$", var.name))"#,
        settings,
    ),
    current("`for`, 1,000 objects", FILTER, || json!({ "servers": servers(1_000) })),
    current("`for`, 100,000 objects", FILTER, || json!({ "servers": servers(100_000) })),
    current(
        "`for` into an object, 1,000",
        "{ for s in var.servers : s.name => { port = s.port + 1, zone = s.zone } }",
        || json!({ "servers": servers(1_000) }),
    ),
    current(
        "`merge`",
        "merge(var.common, var.extra, { Name = var.name })",
        || json!({ "common": tags(0, 20), "extra": tags(15, 25), "name": "billing-api" }),
    ),
    current(
        "`flatten`",
        "flatten([for s in var.servers : s.groups])",
        || json!({ "servers": servers(100) }),
    ),
    current(
        "`distinct`",
        "distinct(var.names)",
        || json!({ "names": names((0..100).map(|n| n * 7 % 40)) }),
    ),
    current(
        "set operations",
        "setsubtract(setunion(var.a, var.b), setintersection(var.a, var.b))",
        || json!({ "a": names(0..100), "b": names(50..150) }),
    ),
    current(
        "`setproduct`",
        "setproduct(var.a, var.b)",
        || json!({ "a": names(0..30), "b": names(30..40) }),
    ),
    current("`format`", r#"format("%s-%s-%03d", var.name, var.env, var.replicas)"#, settings),
    current("`jsonencode`", "jsonencode(var.servers)", || json!({ "servers": servers(100) })),
    current("`jsondecode`", "jsondecode(var.text)", || json!({ "text": servers(100).to_string() })),
    current("`yamldecode`", "yamldecode(var.text)", || json!({ "text": servers_yaml(100) })),
    current("`cidrsubnet`", "cidrsubnet(var.network.cidr, 8, var.replicas)", settings),
    current(
        "fractional arithmetic",
        "(var.price * 730 * var.replicas + 12.5) * (1 - 0.15) / 3",
        settings,
    ),
    current("conversion with `optional()`", CONVERSION, || json!({ "servers": servers(100) })),
    Workload {
        name: "0.11 template",
        dialect: Dialect::V0_11,
        source: r#""${var.name}-${upper(var.env)}-${var.replicas}""#,
        var: || json!({ "name": "billing-api", "env": "prod", "replicas": "3" }),
    },
];

const CONVERSION: &str = r#"convert(var.servers, list(object({
  name = string, port = string, enabled = bool, zone = string, groups = list(string), labels = map(string),
  image = optional(string), cpu = optional(number), memory = optional(number), public = optional(bool),
  ports = optional(list(number)), disk = optional(object({ size = number, kind = optional(string) })),
})))"#;

fn settings() -> Json {
    let subnet = |id| json!({ "routes": [{ "target": { "id": id, "kind": "gateway" } }] });
    let zones = json!({ "eu": { "subnets": [subnet("gw-1"), subnet("gw-2")] } });
    json!({
        "name": "billing-api", "env": "prod", "replicas": 3, "public": true, "price": 0.0416,
        "network": { "cidr": "10.20.0.0/16", "zones": zones },
    })
}

pub fn servers(count: usize) -> Json {
    let server = |n: usize| {
        json!({
            "name": format!("server-{n}"), "port": 80 + n * 37 % 4000, "enabled": !n.is_multiple_of(3),
            "zone": format!("eu-west-{}", n % 3), "groups": ["web", format!("team-{}", n % 7)],
            "labels": { "owner": "platform", "tier": format!("t{}", n % 4) },
        })
    };
    (0..count).map(server).collect()
}

pub fn servers_yaml(count: usize) -> String {
    let server = |n| {
        format!(
            "- name: server-{n}\n  port: {n}\n  enabled: true\n  groups: [web, \"team {n}\"]\n  labels:\n    owner: platform\n"
        )
    };
    (0..count).map(server).collect()
}

pub fn names(numbers: impl Iterator<Item = usize>) -> Json {
    numbers.map(|n| format!("name-{n}")).collect()
}

pub fn tags(from: usize, to: usize) -> Json {
    (from..to).map(|n| (format!("Tag{n}"), format!("value-{n}"))).collect()
}

/// A module with variables, locals, outputs and twice `count` instances that need no provider.
pub fn module(count: usize) -> String {
    format!(
        r#"
variable "env" {{
  type    = string
  default = "prod"
}}
locals {{
  names = [for high in range({count} / 10) : [for low in range(10) : format("%s-%d-%d", var.env, high, low)]]
  flat  = flatten(local.names)
  tags  = {{ Environment = var.env, Owner = "platform" }}
}}
resource "terraform_data" "subnet" {{
  count = {count}
  input = {{ cidr = cidrsubnet("10.0.0.0/8", 16, count.index), tags = merge(local.tags, {{ Name = local.flat[count.index] }}) }}
}}
resource "terraform_data" "server" {{
  for_each = {{ for index, name in local.flat : name => index }}
  input    = {{ name = upper(each.key), subnet = terraform_data.subnet[each.value].input.cidr }}
}}
output "names" {{
  value = local.flat
}}
"#
    )
}
