//! JSON, YAML and CSV. Whatever decodes is encoded again.
#![no_main]

use hcl_eval::Vars;
use hcl_eval_fuzz::{print, split};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((engine, text)) = split(data) else { return };
    let run = |call: &str, value| engine.compile(call)?.eval(&Vars::new().set("a", value));
    for decode in ["jsondecode(a)", "yamldecode(a)", "csvdecode(a)"] {
        let decoded = run(decode, text.into());
        print(&decoded);
        let Ok(value) = decoded else { continue };
        print(&run("jsondecode(jsonencode(a))", value.clone()));
        print(&run("yamldecode(yamlencode(a))", value));
    }
});
