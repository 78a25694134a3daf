//! Times every function and command at a usual size and at ten times that.
//!
//! `cargo bench --bench scaling -- [TEXT]` runs the rows that contain `TEXT`.

mod commands;
#[path = "../common/mod.rs"]
mod common;

use hcl_eval::{Dialect, Engine, Host, Type, Vars};
use serde_json::json;
use tempfile::TempDir;

use common::process::folder;
use common::timing::{duration, header, in_turns, median, ratio, row, time};
use common::workloads::{names, servers, servers_yaml, tags};

const SIZES: [usize; 2] = [100, 1000];

fn main() {
    let only = std::env::args().skip(1).find(|argument| argument != "--bench").unwrap_or_default();
    let settings = SIZES.map(setting);
    header(&["Expression", "100 items", "1,000 items", "Growth"]);
    let lines = include_str!("expressions.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    for line in lines.filter(|line| line.contains(&only)) {
        let (dialect, text) = line
            .strip_prefix("opentofu: ")
            .map_or((Dialect::V1, line), |text| (Dialect::OpenTofu, text));
        let measure = |(engine, vars, _): &(Engine, Vars, _)| {
            let expression = engine.with_dialect(dialect).compile(text).unwrap();
            time(|| expression.eval(vars).unwrap_or_else(|error| panic!("{text}: {error}")))
        };
        let [small, large] = in_turns(|| settings.each_ref().map(measure)).map(median);
        row(&[&format!("`{text}`"), &duration(small), &duration(large), &ratio(large, small)]);
    }
    commands::measure(&only);
}

/// Inputs that each have `size` items or lines.
fn setting(size: usize) -> (Engine, Vars, TempDir) {
    let text = String::from_iter((0..size).map(|n| format!("line {n}, with some words\n")));
    let template = "%{ for s in servers }${s.name} listens on ${s.port}\n%{ endfor }";
    let paths = Vec::from_iter((0..size).map(|n| format!("tree/{}/{n}.txt", n % 10)));
    let mut files = vec![("lines.txt", text.as_str()), ("servers.tftpl", template)];
    files.extend(paths.iter().map(|path| (path.as_str(), "")));
    let folder = folder(&files);
    let host = Host::default()
        .allow_read(folder.path())
        .working_dir(folder.path())
        .allow_clock()
        .allow_randomness();
    let engine = Engine::builder(Dialect::V1).host(host).build();

    let shuffled = || (0..size).map(|n| n * 7919 % size);
    let mut vars = Vars::from_json(json!({
        "accented": text.replace('o', "ö"),
        "csv": format!("name,note\n{text}"),
        "groups": serde_json::Value::from_iter((0..size).map(|n| (format!("team-{n}"), names(n..n + 3)))),
        "json": servers(size).to_string(),
        "names": names(shuffled()),
        "numbers": Vec::from_iter(shuffled()),
        "servers": servers(size),
        "size": size,
        "tags": tags(0, size),
        "template": template,
        "text": text,
        "yaml": servers_yaml(size),
    }))
    .unwrap()
    .set("unknown", hcl_eval::Value::unknown(Type::String, "var.unknown"));
    for (name, text) in [
        ("list", "tolist(names)"),
        ("set", "toset(names)"),
        ("map", "tomap(tags)"),
        ("base64", "base64encode(text)"),
        ("gzip", "base64gzip(text)"),
        ("flags", "[for n in numbers : n >= 0]"),
        ("fractions", "[for n in numbers : n / 7]"),
    ] {
        let value = engine.compile(text).unwrap().eval(&vars).unwrap();
        vars = vars.set(name, value);
    }
    (engine, vars, folder)
}
