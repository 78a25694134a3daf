//! The small languages in strings: formats, regular expressions, dates, durations and addresses.
//!
//! The input is a pattern, a line break, and the text to apply it to.
#![no_main]

use hcl_eval::Vars;
use hcl_eval_fuzz::{print, split};

const CALLS: &[&str] = &[
    "format(a, b)",
    "format(a, -12.5, b, 7)",
    "formatlist(a, split(\",\", b))",
    "regexall(a, b)",
    "replace(b, \"/${a}/\", b)",
    "formatdate(a, b)",
    "timeadd(b, a)",
    "cidrhost(a, b)",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((engine, text)) = split(data) else { return };
    let (a, b) = text.split_once('\n').unwrap_or((text, "3"));
    let vars = Vars::new().set("a", a).set("b", b);
    for call in CALLS {
        print(&engine.compile(call).unwrap().eval(&vars));
    }
});
