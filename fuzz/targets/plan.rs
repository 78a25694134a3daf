//! The reader of plans and state, and a configuration that draws on them.
#![no_main]

use hcl_eval::{Dialect, Inputs, Module};
use hcl_eval_fuzz::{engine, print, report};

thread_local! {
    static MODULES: [Module; 2] = ["src", "../examples/orders"].map(|folder| {
        engine(Dialect::V1).load_module(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    });
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let plan = match engine(Dialect::V1).parse_plan(data) {
        Ok(plan) => plan,
        Err(error) => return drop(report(&error)),
    };
    // The first folder has no configuration, so there the plan stands alone.
    for module in MODULES.with(Clone::clone) {
        let Ok(configuration) = module.instantiate(Inputs::new().plan(plan.clone())) else {
            continue;
        };
        let _ = (configuration.resources(), configuration.warnings());
        for output in configuration.outputs() {
            print(&Ok(output.value));
        }
    }
});
