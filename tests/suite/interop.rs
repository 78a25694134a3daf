//! hcl-edit's trees in both directions.

use hcl_eval::edit::expr::{BinaryOp, BinaryOperator, Expression as Tree, Parenthesis};
use hcl_eval::edit::parser::{parse_body, parse_expr};
use hcl_eval::{Class, Dialect, Engine, Source, Type, Value, Vars, eval};
use serde_json::json;

const EVERY_FORM: &[&str] = &[
    "[null, true, -1.5, 1e3, 123456789012345678901234567890.000000000000000000001]",
    r#"{ a = 1, "b c" : 2, (n) = 3, "k${n}" = 4 }"#,
    "1 + 2 * 3 - (4 - n) % 3 - -n",
    "!(n > 1) || n == 2 && true ? n < 0 ? 1 : 2 : 3",
    "max([1, n]...) + core::min(3, 4)",
    "[rows[*].id, rows.*.id, rows.0.id, rows[n - 1][\"id\"], (rows[*].id)[0], [[7]][0].0]",
    "[for i, row in rows : i if row.id != 0]",
    "{ for row in rows : \"k\" => 1 ... }",
    r#""a\n\"$${b} %%{c} ${"x${n}"}\t\\ \u0024${n}""#,
    r#""%{ for i, r in rows ~} ${~ r.id } %{~ if i == 0 }, %{ else }.%{ endif }%{ endfor }""#,
    "<<-EOT\n    one \\n ${n}\n      two \"\n    EOT",
];

#[test]
fn a_parsed_tree_evaluates_as_its_text_does_with_or_without_its_source() {
    let engine = Engine::default();
    let vars = Vars::from_json(json!({"n": 2, "rows": [{"id": 5}, {"id": 6}]})).unwrap();
    for text in EVERY_FORM {
        let expected = engine.compile(&format!("{text}\n")).unwrap().eval(&vars).unwrap();
        let source = Source::new("main.tf", format!("# note\nx = {text}\n"));
        let body = parse_body(source.text()).unwrap();
        for (source, name) in [(Some(&source), "main.tf"), (None, "<expression>")] {
            let compiled = engine.compile_edit(&body.get_attribute("x").unwrap().value, source);
            let compiled = compiled.unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(compiled.place().source().name(), name, "{text}");
            assert_eq!(compiled.eval(&vars).unwrap().to_string(), expected.to_string(), "{text}");
        }
    }
}

#[test]
fn an_error_in_a_part_of_a_tree_is_at_its_span() {
    let source = Source::new("main.tf", "x = [\r\n  \"é\",\r\n  1 +\r\n  true,\r\n]\r\n");
    let body = parse_body(source.text()).unwrap();
    let part = body.get_attribute("x").unwrap().value.as_array().unwrap().get(1).unwrap();
    let compiled = Engine::default().compile_edit(part, Some(&source)).unwrap();
    assert_eq!(compiled.eval(&()).unwrap_err().place().unwrap().to_string(), "main.tf:4:3");
}

#[test]
fn a_changed_tree_is_not_read_from_its_stale_source() {
    let source = Source::new("main.tf", "2 * 3");
    let mut tree = parse_expr(source.text()).unwrap();
    let Tree::BinaryOp(product) = &mut tree else { unreachable!() };
    product.rhs_expr = BinaryOp::new(4, BinaryOperator::Plus, 1).into();
    let value = Engine::default().compile_edit(&tree, Some(&source)).unwrap().eval(&()).unwrap();
    assert_eq!(value.as_i64(), Some(10));
}

#[test]
fn a_tree_that_is_too_deep_or_of_another_language_is_refused() {
    let deep = (0..300).fold(Tree::null(), |inner, _| Parenthesis::new(inner).into());
    assert_eq!(Engine::default().compile_edit(&deep, None).unwrap_err().class(), Class::Limit);
    let error = Engine::new(Dialect::V0_11).compile_edit(&Tree::null(), None).unwrap_err();
    assert_eq!(error.to_string(), "this needs the syntax of 0.12 or later, not 0.11");
}

fn eval_body(text: &str) -> hcl_eval::Result<Value> {
    let (body, source) = (parse_body(text).unwrap(), Source::new("job.hcl", text));
    Engine::default().eval_edit_body(&body, Some(&source), &Vars::new().set("n", 2))
}

#[test]
fn a_body_becomes_an_object() {
    let text = "count = n\ntask a \"b\" {\n  env {}\n  env { k = n + 1 }\n}\ntask a c {}\n";
    let tasks = json!({"a": {"b": [{"env": [{}, {"k": 3}]}], "c": [{}]}});
    assert_eq!(eval_body(text).unwrap().to_json().unwrap(), json!({"count": 2, "task": tasks}));
}

#[test]
fn errors_in_a_body_are_located() {
    for (text, place) in [
        ("a {\n  b = nobody\n}\n", "job.hcl:2:7"),
        ("a = 1\na {}\n", "job.hcl:2:1"),
        ("a {}\na = 1\n", "job.hcl:2:1"),
        ("a x {}\na {}\n", "job.hcl:2:1"),
    ] {
        assert_eq!(eval_body(text).unwrap_err().place().unwrap().to_string(), place, "{text}");
    }
}

#[test]
fn a_value_prints_through_hcl_edit_as_what_evaluates_back_to_it() {
    for text in [
        r#"["$${a} $$${b} %$${c} $%%{d} %%%{e} $", "\"\\\n\u0001"]"#,
        "[1 / 3, -1e40, 0.1, -7, null, true]",
        r#"{ "for" = 1, "a b" = {}, "$${k}%$${k}" = [], ok = tonumber(null) }"#,
        r#"tomap({ a = toset([tolist([1])]) })"#,
    ] {
        let value = eval(text).unwrap();
        let reread = eval(&value.to_edit().unwrap().to_string()).unwrap();
        assert_eq!((reread.to_json_text(), reread.ty()), (value.to_json_text(), value.ty()));
    }
}

#[test]
fn what_no_literal_can_stand_for_has_no_tree() {
    let huge = ["1 / 0", "1e400"].map(|text| eval(text).unwrap());
    let hidden = [Value::unknown(Type::Bool, "var.on"), Value::from("x").sensitive()];
    for part in huge.into_iter().chain(hidden) {
        assert!(Value::tuple([part]).to_edit().is_err());
    }
}
