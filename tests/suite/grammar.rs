//! The examples in `grammar/`, and the places and limits of syntax errors.

use hcl_eval::{Class, Dialect, Engine, Error, ErrorKind, Inputs, Position};

/// The error from reading `text` as the one file of a module.
fn file_error(dialect: Dialect, name: &str, text: &str) -> Option<Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let module = Engine::new(dialect).load_module(folder.path());
    module
        .and_then(|module| module.instantiate(Inputs::new()))
        .map_or_else(Some, |it| it.diagnostics().pop())
}

fn check_examples(grammar: &str, dialect: Dialect) {
    let comments = grammar
        .lines()
        .filter_map(|line| line.strip_prefix("(* ")?.strip_suffix(" *)")?.split_once(": "));
    let examples = Vec::from_iter(comments.filter(|(kind, _)| kind.contains("valid")));
    assert!(examples.len() > 15);
    for (kind, text) in examples {
        let text = text.replace('¶', "\n");
        let error = match kind.ends_with("file") {
            true => file_error(dialect, "main.tf", &text),
            false => Engine::new(dialect).compile(&text).err(),
        };
        let refused =
            error.as_ref().is_some_and(|error| matches!(error.kind(), ErrorKind::Syntax(_)));
        assert_eq!(refused, kind.starts_with("invalid"), "{kind}: {text}\n{error:?}");
    }
}

#[test]
fn the_examples_of_hcl_parse_as_they_say() {
    check_examples(include_str!("../../grammar/hcl.ebnf"), Dialect::V1);
}

#[test]
fn the_examples_of_the_interpolation_language_parse_as_they_say() {
    check_examples(include_str!("../../grammar/hil.ebnf"), Dialect::V0_11);
}

#[test]
fn an_error_inside_a_decoded_string_is_placed_in_its_file() {
    for (dialect, name, text, line, column) in [
        (Dialect::V1, "a.tf.json", r#"{"locals": {"a": "\u00e9\"${var.nope}"}}"#, 1, 29),
        (Dialect::V1, "a.tf.json", "{\"locals\": {\n\"a\": \"\\n${1 +}\"}}", 2, 14),
        (Dialect::V0_11, "a.tf", r#"locals { a = "\t\x41${var.nope}" }"#, 1, 23),
        (Dialect::V0_11, "a.tf", "locals {\r\n a = <<-END\r\n  x\r\n  ${1 +}\r\n  END\r\n}", 4, 8),
    ] {
        let error = file_error(dialect, name, text).unwrap();
        assert_eq!(error.place().unwrap().start(), Position { line, column }, "{text}");
    }
}

#[test]
fn a_byte_order_mark_is_ignored_or_named() {
    assert!(file_error(Dialect::V1, "a.tf", "\u{feff}locals {\r\n  a = 1\r\n}").is_none());
    for (dialect, name, text) in
        [(Dialect::V1, "a.tf.json", "\u{feff}{}"), (Dialect::V0_11, "a.tf", "\u{feff}locals {}")]
    {
        assert!(file_error(dialect, name, text).unwrap().to_string().contains("byte order mark"));
    }
}

#[test]
fn every_way_to_nest_meets_the_limit() {
    let hcl = ["1+2*(", "[", "{a=", "\"${", "-", "f(", "a[", "[for a in ", "1?1:", "\"%{if a}${"];
    let hil = ["1+2*(", "\"${", "-", "f(", "a[", "1?1:"];
    for (dialect, openings) in [(Dialect::V1, &hcl[..]), (Dialect::V0_11, &hil)] {
        for opening in openings {
            let class =
                |depth| Engine::new(dialect).compile(&opening.repeat(depth)).unwrap_err().class();
            assert_eq!((class(100), class(5000)), (Class::Syntax, Class::Limit), "{opening}");
        }
    }
    for (dialect, name, text) in [
        (Dialect::V1, "a.tf", "a {\n".repeat(5000)),
        (Dialect::V1, "a.tf.json", "[".repeat(5000)),
        (Dialect::V0_11, "a.tf", "a {".repeat(5000)),
        (
            Dialect::V0_11,
            "a.tf",
            format!("variable v {{ default {{ {}{{}} }} }}", "a ".repeat(5000)),
        ),
    ] {
        assert_eq!(
            file_error(dialect, name, &text).unwrap().class(),
            Class::Limit,
            "{}",
            &text[..20]
        );
    }
}

#[test]
fn long_lists_and_chains_are_not_deep() {
    let eval =
        |dialect, text: String| Engine::new(dialect).compile(&text).unwrap().eval(&()).unwrap();
    assert_eq!(
        eval(Dialect::V1, format!("length([{}])", "1,".repeat(100_000))).as_i64(),
        Some(100_000)
    );
    assert_eq!(eval(Dialect::V1, "1+".repeat(20_000) + "0").as_i64(), Some(20_000));
    assert_eq!(eval(Dialect::V0_11, "1+".repeat(20_000) + "0").as_str(), Some("20000"));
}
