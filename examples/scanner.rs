//! Finds security groups that leave SSH open to the world, through variables, locals and modules.
//!
//!     cargo run --example scanner -- examples/web

use hcl_eval::{Engine, Inputs, Result, Value};

/// `None` when the answer waits for something that is not known yet.
fn opens_ssh(rule: &Value) -> Option<bool> {
    let port = |name| rule.get(name).and_then(Value::as_i64);
    if !(port("from_port")?..=port("to_port")?).contains(&22) {
        return Some(false);
    }
    let Some(ranges) = rule.get("cidr_blocks") else { return Some(false) };
    let is_open = ranges.as_slice()?.iter().any(|range| range.as_str() == Some("0.0.0.0/0"));
    (is_open || ranges.is_known()).then_some(is_open)
}

fn main() -> Result<()> {
    let folder = std::env::args().nth(1).unwrap_or_else(|| "examples/web".into());
    let configuration = Engine::default().load_module(folder)?.instantiate(Inputs::new())?;
    let listing = configuration.resources()?;

    for group in listing.instances.iter().filter(|it| it.type_name == "aws_security_group") {
        let Some(ingress) = group.values.get("ingress") else { continue };
        for rule in ingress.as_slice().unwrap_or(std::slice::from_ref(ingress)) {
            match opens_ssh(rule) {
                Some(true) => println!("{}: SSH is open to the world", group.address),
                Some(false) => {}
                None => println!("{}: cannot tell; it needs {:?}", group.address, rule.needs()),
            }
        }
    }
    for block in &listing.unexpanded {
        println!("{}: not scanned, because {}", block.address, block.reason);
    }
    for error in configuration.diagnostics() {
        eprintln!("{}", error.report());
    }
    Ok(())
}
