//! Walks a plan as a simulator would: it makes up what each resource's provider computes, feeds
//! that back, and ends with every argument known.
//!
//!     cargo run --example deployer -- examples/orders examples/orders/plan.json

use std::collections::HashMap;

use hcl_eval::{Engine, Error, Inputs, Result};

fn main() -> Result<()> {
    let argument =
        |position, default: &str| std::env::args().nth(position).unwrap_or(default.into());
    let engine = Engine::default();
    let plan = engine.read_plan(argument(2, "examples/orders/plan.json"))?;
    let module = engine.load_module(argument(1, "examples/orders"))?;
    let mut configuration = module.instantiate(Inputs::new().plan(plan))?;
    let planned = configuration.resources()?.instances;

    // The attributes of each instance that something waits for.
    let mut wanted = HashMap::<String, Vec<String>>::new();
    for need in planned.iter().flat_map(|instance| instance.values.needs()) {
        if let Some((instance, attribute)) = need.rsplit_once('.') {
            wanted.entry(instance.into()).or_default().push(attribute.into());
        }
    }

    for (serial, address) in planned.iter().map(|instance| &instance.address).enumerate() {
        // All that it depends on has been created, so by now its arguments are known.
        let instance = configuration.resource(address)?;
        if !instance.values.is_known() {
            return Err(Error::new(format!("{address} still needs {:?}", instance.values.needs())));
        }
        let mut attributes = wanted.remove(address).unwrap_or_default();
        attributes.extend(["id".into(), "arn".into()]);
        attributes.sort();
        attributes.dedup();
        for name in attributes.iter().filter(|name| instance.values.get(name).is_none()) {
            let made_up = match name.ends_with("arn") {
                true => format!("arn:sim:{}:{name}:{serial}", instance.type_name),
                false => format!("{}-{name}-{serial}", instance.name),
            };
            configuration.supply(&format!("{address}.{name}"), made_up);
        }
        println!("created {address}");
    }

    let deployed = configuration.resources()?.instances;
    let complete = deployed.iter().filter(|instance| instance.values.is_known()).count();
    println!("{complete} of {} instances have every argument known", deployed.len());
    Ok(())
}
