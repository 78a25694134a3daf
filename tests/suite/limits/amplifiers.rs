//! Small inputs that ask for vast work, and long or deep ones that ask for little.

use hcl_eval::Dialect;
use hcl_eval::Limit::{self, Instances, ModuleDepth, Nesting, SourceSize, Steps, ValueSize};

/// A module whose output `x` is what is asked for.
pub struct Case {
    pub name: String,
    pub dialect: Dialect,
    pub files: Vec<(&'static str, String)>,
    /// Whether its resources are asked for too.
    pub lists_resources: bool,
}

/// Values to build on. Each is computed only if it is used.
const STOCK: &str = r#"
resource "any_thing" "many" { count = 1000 }
locals {
  k       = range(1000)
  text    = replace(format("%20000s", ""), " ", "a")
  digits  = replace(format("%8000s", ""), " ", "7")
  words   = [for i in local.k : "w${i}"]
  thirds  = [for i in local.k : i + 1 / 3]
  shapes  = [for i in local.k : { "k${i}" = i }]
  later   = any_thing.many[0].arn
  ids     = any_thing.many[*].id
  partial = [for id in local.ids : [id, id, id, id]]
  joined  = join("", local.ids)
}
"#;

fn module(name: &str, text: impl Into<String>) -> Case {
    Case {
        name: name.into(),
        dialect: Dialect::V1,
        files: vec![("main.tf", text.into())],
        lists_resources: false,
    }
}

pub fn expression(name: &str, text: &str) -> Case {
    module(name, format!("{STOCK}output \"x\" {{\n  value = {text}\n}}\n"))
}

fn with_file(mut case: Case, name: &'static str, text: impl Into<String>) -> Case {
    case.files.push((name, text.into()));
    case
}

fn legacy(name: &str, text: &str) -> Case {
    let text = format!("output \"x\" {{\n  value = \"${{{text}}}\"\n}}\n");
    Case { dialect: Dialect::V0_11, ..module(&format!("0.11: {name}"), text) }
}

/// Locals of which each is `step` applied to the one before, which `@` stands for.
pub fn chain(name: &str, first: &str, step: &str, length: usize) -> Case {
    let link =
        |at: usize| format!("l{at} = {}\n", step.replace('@', &format!("local.l{}", at - 1)));
    let links = String::from_iter((1..=length).map(link));
    let output = format!("output \"x\" {{ value = \"${{local.l{length}}}\" }}\n");
    module(name, format!("locals {{\nl0 = {first}\n{links}}}\n{output}"))
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

/// `work`, repeated a thousand times for each level.
pub fn repeated(work: &str, levels: usize) -> Case {
    let loops = nest("length([for i in local.k : ", &format!("can({work})"), "])", levels);
    expression(&format!("repeated {work:.50}"), &loops)
}

/// Each costs over a hundred steps, though it is only a few nodes.
pub const COSTLY: &[&str] = &[
    "local.digits + 1",
    "-local.text",
    "abs(local.text)",
    "tonumber(local.text)",
    "tostring(1e99999)",
    r#""${1e99999}x""#,
    "{ (1e99999) = 1 }",
    "local.words[local.text]",
    r#"true ? 1e99999 : """#,
    r#"join("", local.thirds)"#,
    "jsonencode(local.thirds)",
    "yamlencode(local.thirds)",
    "toset(local.thirds)",
    "local.thirds == local.thirds",
    "alltrue(local.words)",
    "base64decode(\"${local.text}!\")",
    "coalesce(local.shapes, local.text)",
    r#"concat(local.words, "")"#,
    "setproduct(local.shapes, 1)",
    r#"index(local.words, "")"#,
    "bcrypt(\"\", 4)",
    r#"base64gzip("a")"#,
    r#"filesha256("main.tf")"#,
    r#"regex("(a|b)*a(a|b){20}c", local.text)"#,
    r#"replace(local.text, "a", "")"#,
    r#"replace(local.text, "/(a)/", "")"#,
    r#"try(file(local.text), "")"#,
    "{ (local.text) = 1 }",
    "sum([local.digits])",
    "try(local.partial)",
    "local.partial[local.later]",
    r#""${local.joined}${local.later}""#,
];

/// Each with the limit that stops it. Flat data has `width` elements.
pub fn amplifiers(width: usize) -> Vec<(Case, Limit)> {
    let deep = width / 20;
    let laughs = (1..40).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}]\n", m = n - 1));
    let laughs = format!("a0: &a0 [ha]\n{}", String::from_iter(laughs));
    let reading = |name, call: &str, text: String| {
        with_file(expression(name, &format!("{call}(file(\"data\"))")), "data", text)
    };
    let calling = |name, body: &str| Case {
        lists_resources: true,
        ..module(name, format!("{body}\noutput \"x\" {{ value = 1 }}\n"))
    };
    let mut cases = vec![
        (expression("nested for", &nest("[for i in local.k : ", "i", "]", 5)), ValueSize),
        (repeated("1", 5), Steps),
        (
            expression(
                "nested for directives",
                &format!("\"{}\"", nest("%{for i in local.k}", "", "%{endfor}", 5)),
            ),
            Steps,
        ),
        (expression("setproduct", "setproduct(local.k, local.k, local.k, local.k)"), ValueSize),
        (expression("format width", r#"format("%9999999999s", "")"#), ValueSize),
        (expression("format precision", r#"format("%.9999999999f", 1)"#), ValueSize),
        (expression("formatlist width", r#"formatlist("%999999s", local.words)"#), ValueSize),
        (expression("indent", r#"indent(1e12, "a\nb")"#), ValueSize),
        (expression("replace", r#"replace(local.text, "", local.text)"#), ValueSize),
        (expression("regex replace", r#"replace(local.text, "/a/", local.text)"#), ValueSize),
        (expression("join", r#"join(local.text, split("", local.text))"#), ValueSize),
        (expression("huge exponent", "1e99999999"), ValueSize),
        (expression("huge exponent as text", r#""x${1e99999999}""#), ValueSize),
        (expression("tiny exponent", "jsonencode(1e-99999999)"), ValueSize),
        (expression("bcrypt cost", r#"bcrypt("a", 31)"#), Steps),
        (expression("try around a limit", r#"try(indent(1e12, "\n"), 0)"#), ValueSize),
        (
            expression("limit in an untaken branch", r#"true ? [] : [indent(1e12, "\n")]"#),
            ValueSize,
        ),
        (
            expression(
                "indented in print",
                &nest("[", r#"replace(format("%999999s", ""), " ", "\n")"#, "]", 200),
            ),
            ValueSize,
        ),
        (
            expression("unknowns under a long key", r#"{ (format("%999999s", "")) = local.ids }"#),
            ValueSize,
        ),
        (chain("doubling a string", "\"ab\"", "\"${@}${@}\"", 60), ValueSize),
        (chain("doubling a shared list", "[1]", "[@, @]", 60), ValueSize),
        (chain("doubling with concat", "[1]", "concat(@, @)", 60), ValueSize),
        (chain("doubling a type", "[1]", "true ? null : [@, @]", 60), ValueSize),
        (chain("doubling escapes", "\"a\"", "jsonencode(@)", 60), ValueSize),
        (chain("squaring a number", "1e9", "@ * @", 24), ValueSize),
        (chain("deepening a value", "1", "[@]", 1000), Nesting),
        (reading("YAML aliases", "yamldecode", laughs), ValueSize),
        (reading("deep YAML", "yamldecode", nest("[", "", "]", deep)), Nesting),
        (reading("deep block YAML", "yamldecode", "- ".repeat(deep)), Nesting),
        (reading("deep JSON", "jsondecode", nest("[", "", "]", deep)), Nesting),
        (reading("wide JSON", "jsondecode", format!("[{}0", "[],".repeat(width))), ValueSize),
        (reading("wide YAML", "yamldecode", format!("[{}0", "[],".repeat(width))), ValueSize),
        (reading("wide CSV", "csvdecode", ",".repeat(width)), ValueSize),
        (expression("many huge literals", &format!("[{}]", "1e99999,".repeat(width / 4))), Steps),
        (repeated(&format!("max({}1)", "1, ".repeat(10_000)), 2), Steps),
        (repeated(&format!("{{ {} }}", "a = 1, ".repeat(10_000)), 2), Steps),
        (reading("huge file", "length", " ".repeat(33 << 20)), SourceSize),
        (
            with_file(
                Case {
                    dialect: Dialect::OpenTofu,
                    ..expression("recursive template", r#"templatefile("t", {})"#)
                },
                "t",
                r#"${templatefile("t", {})}"#,
            ),
            Nesting,
        ),
        (calling("recursive module", r#"module "again" { source = "./" }"#), ModuleDepth),
        (calling("count", "resource \"a\" \"b\" { count = 1e12 }"), Instances),
        (
            with_file(
                calling("module count", "module \"m\" {\nsource = \"./m\"\ncount = 1000\n}"),
                "m/main.tf",
                "resource \"a\" \"b\" { count = 1000 }",
            ),
            Instances,
        ),
        (
            calling(
                "deep blocks",
                &format!("resource \"a\" \"b\" {{\n{}}}", nest("b {\n", "", "}\n", deep)),
            ),
            Nesting,
        ),
        (
            with_file(
                calling("deep JSON file", ""),
                "more.tf.json",
                nest("{\"locals\":", "1", "}", deep),
            ),
            Nesting,
        ),
        (
            Case {
                dialect: Dialect::V0_11,
                ..chain("0.11: doubling a string", "\"ab\"", "\"${@}${@}\"", 60)
            },
            ValueSize,
        ),
        (
            Case {
                dialect: Dialect::V0_11,
                ..chain("0.11: doubling a list", "[\"a\"]", "\"${list(@, @)}\"", 60)
            },
            ValueSize,
        ),
        (
            legacy(
                "format width",
                r#"replace(format("%999999s", ""), " ", format("%999999s", ""))"#,
            ),
            ValueSize,
        ),
        (legacy("indent", r#"indent(999999999999, "a\nb")"#), ValueSize),
        (legacy("deep parentheses", &nest("(", "1", ")", deep)), Nesting),
    ];
    let long_name = format!("resource \"a\" \"{}\" {{ count = 4000 }}", "b".repeat(1 << 20));
    let nested_defaults =
        nest("list(object({ a = optional(", "list(any)", ", [{}, {}, {}]) }))", 30);
    let dynamic = nest("dynamic \"d\" {\nfor_each = range(1000)\ncontent {\n", "", "}\n}\n", 5);
    let long_error = "locals { a = file(format(\"%200000s\", \"\")) }\nresource \"a\" \"b\" {\ncount = 4000\nc = local.a\n}";
    cases.extend([
        (calling("long addresses", &long_name), Steps),
        (calling("long errors", long_error), Steps),
        (
            calling("nested defaults", &format!("variable \"v\" {{ type = {nested_defaults} }}")),
            Steps,
        ),
        (calling("nested dynamic blocks", &format!("resource \"a\" \"b\" {{\n{dynamic}}}")), Steps),
    ]);
    let dense = |link: &str| link.repeat(width * 3 / link.len());
    cases.extend([
        (calling("dense blocks", &format!("resource \"a\" \"b\" {{\n{}}}", dense("a{}\n"))), Steps),
        (
            with_file(
                calling("dense JSON file", ""),
                "more.tf.json",
                format!(r#"{{"locals":{{"a":[{}1]}}}}"#, dense("1,")),
            ),
            Steps,
        ),
        (
            Case {
                dialect: Dialect::V0_11,
                ..calling("0.11: dense list", &format!("locals {{ a = [{}] }}", dense("1,")))
            },
            Steps,
        ),
    ]);
    cases.extend(nestings(deep).map(|case| (case, Nesting)));
    cases
}

/// Each way for an expression to nest.
pub fn nestings(depth: usize) -> impl Iterator<Item = Case> {
    let forms = [
        ("(", ")"),
        ("[", "]"),
        ("{a=", "}"),
        ("\"${", "}\""),
        ("-", ""),
        ("try(", ")"),
        ("tolist([", "])"),
        ("[0][", " * 0]"),
        ("true ? ", " : 1"),
        ("[for i in [1] : ", "]"),
    ];
    forms.into_iter().map(move |(open, close)| {
        let depth = depth / open.matches(['(', '[']).count().max(1);
        expression(&format!("{depth} of {open}"), &nest(open, "1", close, depth))
    })
}

/// Each with its answer.
pub fn long_inputs() -> Vec<(Case, &'static str)> {
    let flat = |name, open: &str, link: &str, close: &str| {
        expression(name, &[open, &link.repeat(100_000), close].concat())
    };
    let keys = String::from_iter((0..100_000).map(|key| format!("k{key} = 1\n")));
    vec![
        (flat("100,000 items", "length([", "1, ", "])"), "100000"),
        (flat("100,000 operators", "0", " + 1", ""), "100000"),
        (flat("100,000 logical operators", "true", " && true", ""), "true"),
        (flat("100,000 interpolations", "length(\"", "${1}", "\")"), "100000"),
        (flat("100,000 steps", "try({}", ".a", ", 0)"), "0"),
        (flat("100,000 arguments of try", "try(", "{}.a, ", "0)"), "0"),
        (expression("100,000 keys", &format!("length({{\n{keys}}})")), "100000"),
        (chain("10,000 chained locals", "0", "@ + 1", 10_000), "10000"),
        (chain("60 locals that each read the last twice", "0", "max(@, @)", 60), "0"),
        (expression("40 nested try", &nest("try(", "1", ", 0)", 40)), "1"),
        (expression("40 nested conditions", &nest("(", "true", " ? true : false)", 40)), "true"),
        (legacy("100,000 operators", &format!("0{}", " + 1".repeat(100_000))), "\"100000\""),
    ]
}
