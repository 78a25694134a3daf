//! Laws that hold for any value or expression, checked on seeded random ones.
//!
//! `PROPTEST_CASES=100000 cargo test --test suite properties` searches further.

use hcl_eval::{Engine, Number, Result, Type, Value, Vars};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn text() -> impl Strategy<Value = String> {
    let awkward = select(&[
        "$", "%", "{", "}", "${", "\"", "\\", "\n", "\r", " ", "\u{301}", "a", "1", "-", ": ", "#",
        "for", "null", "true", "EOT",
    ]);
    let piece =
        prop_oneof![4 => awkward.prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

fn ty() -> impl Strategy<Value = Type> {
    let leaf = select(&[Type::Dynamic, Type::Bool, Type::Number, Type::String, Type::String]);
    leaf.prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(Type::list),
            inner.clone().prop_map(Type::set),
            inner.clone().prop_map(Type::map),
            vec(inner.clone(), 0..3).prop_map(Type::tuple),
            vec((select(&["a", "b"]), inner), 0..3).prop_map(Type::object),
        ]
    })
}

/// Values such as JSON holds.
fn plain_value() -> impl Strategy<Value = Value> {
    let decimal = |(digits, exponent)| Number::parse(&format!("{digits}e{exponent}")).unwrap();
    let leaf = prop_oneof![
        Just(Value::NULL),
        any::<bool>().prop_map(Value::from),
        (-3..3).prop_map(Value::from),
        (any::<i128>(), -60..20).prop_map(decimal).prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let key = prop_oneof![select(&["a", "b"]).prop_map(String::from), text()];
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::tuple),
            vec((key, inner), 0..3).prop_map(Value::object),
        ]
    })
}

/// All are typed as strings. Where branches differ in type, an unknown can change Terraform's own answer.
const STRINGS: &[&str] = &[
    "upper(S)",
    "\"${S}-${N}\"",
    "(B ? S : S)",
    "tostring(try(L[N], S))",
    "join(S, L)",
    "tostring(lookup(M, S, S))",
    "tostring(M[S])",
    "format(\"%s%v\", S, N)",
    "coalesce(S, S)",
    "jsonencode(L)",
    "\"%{ for x in L }${x}${S}%{ endfor }\"",
    "substr(S, N, N)",
    "tostring(element(L, N))",
];
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N * N)",
    "(N % N)",
    "-N",
    "length(L)",
    "length(S)",
    "max(N, N)",
    "tonumber(S)",
    "(B ? N : N)",
];
const BOOLS: &[&str] = &[
    "(N < N)",
    "(S == S)",
    "(L == L)",
    "(S != null)",
    "(B && B)",
    "(B || B)",
    "!B",
    "can(L[N])",
    "contains(L, S)",
    "startswith(S, S)",
    "alltrue([B, B])",
];
const LISTS: &[&str] = &[
    "[S, S]",
    "concat(L, L)",
    "[for x in L : S if B]",
    "keys(M)",
    "distinct(L)",
    "(B ? L : L)",
    "tolist(toset(L))",
    "split(S, S)",
    "compact(L)",
    "values(M)",
    "flatten([L, S])",
];
const MAPS: &[&str] = &["{ (S) = S }", "merge(M, M)", "{ for x in L : x => S }", "zipmap(L, L)"];

/// Expands each of the letters S, N, B, L and M into an expression of that type.
fn expand(form: &str, depth: u32, choices: &mut impl Iterator<Item = usize>) -> String {
    let mut out = String::new();
    for letter in form.chars() {
        let (leaves, branches): (&[&str], _) = match letter {
            'S' => (&["s", "t", "\"a\"", "\"1\"", "\"\"", "secret"], STRINGS),
            'N' => (&["n", "0", "1", "2.5"], NUMBERS),
            'B' => (&["b", "true", "false"], BOOLS),
            'L' => (&["l", "[]", "[\"a\"]"], LISTS),
            'M' => (&["m", "{}"], MAPS),
            _ => {
                out.push(letter);
                continue;
            }
        };
        let choice = choices.next().unwrap_or(0);
        let forms = if depth == 0 || choice.is_multiple_of(4) { leaves } else { branches };
        out += &expand(forms[choice / 4 % forms.len()], depth.saturating_sub(1), choices);
    }
    out
}

fn expression(forms: &'static [&str]) -> impl Strategy<Value = String> {
    (select(forms), vec(0..4096usize, 30))
        .prop_map(|(form, choices)| expand(form, 3, &mut choices.into_iter()))
}

const ANY: &[&str] = &["S", "N", "B", "L", "M"];

fn inputs() -> [(&'static str, Value); 7] {
    let strings = |value: Value, ty: fn(Type) -> Type| value.convert(&ty(Type::String)).unwrap();
    [
        ("s", "a".into()),
        ("t", "ab-".into()),
        ("n", 1.into()),
        ("b", true.into()),
        ("l", strings(vec!["a", "b", "a"].into(), Type::list)),
        ("m", strings(Value::object([("a", "1".into())]), Type::map)),
        ("secret", Value::from("a").sensitive()),
    ]
}

fn run_with(text: &str, name: &str, value: Value) -> Result<Value> {
    let vars = Vars::from_value(Value::object(inputs()))?.set(name, value);
    Engine::default().compile(text).unwrap_or_else(|error| panic!("{text}: {error}")).eval(&vars)
}

fn run(text: &str) -> Result<Value> {
    run_with(text, "unused", Value::NULL)
}

/// All that tells one outcome from another.
fn outcome(result: Result<Value>) -> Option<(String, Type, bool)> {
    result.ok().map(|value| (value.unmarked().to_json_text(), value.ty(), value.is_sensitive()))
}

/// Whether each known part of `partial` is the same in `whole`.
fn foretells(partial: &Value, whole: &Value) -> bool {
    if partial.is_known() {
        return partial.to_json_text() == whole.to_json_text();
    }
    match (partial.as_slice(), partial.entries()) {
        (Some(parts), _) => whole.as_slice().is_some_and(|all| {
            parts.len() == all.len() && parts.iter().zip(all).all(|(a, b)| foretells(a, b))
        }),
        (_, Some(mut parts)) => {
            parts.all(|(key, part)| whole.get(key).is_some_and(|all| foretells(part, all)))
        }
        _ => true,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn json_and_serde_round_trip(value in plain_value()) {
        // As in Terraform, the last letter of an escape merges with an accent after it.
        let json = value.to_json_text();
        prop_assume!(json.is_ascii() || !json.contains(['\\', '<', '>', '&', '\u{2028}', '\u{2029}']));
        for reread in [
            run_with("jsondecode(jsonencode(v))", "v", value.clone()),
            Value::from_json(&value.to_json()?),
            Value::from_serde(&value),
            value.to_serde(),
        ] {
            prop_assert_eq!(outcome(reread), outcome(Ok(value.clone())));
        }
    }

    #[test]
    #[cfg(feature = "edit")]
    fn printing_then_parsing_round_trips(value in plain_value(), ty in ty()) {
        let value = value.convert(&ty).unwrap_or(value);
        let tree = value.to_edit()?;
        for reread in [run(&tree.to_string()), Engine::default().compile_edit(&tree, None)?.eval(&())] {
            prop_assert_eq!(outcome(reread?.convert(&value.ty())), outcome(Ok(value.clone())));
        }
    }

    #[test]
    fn conversion_is_idempotent(value in plain_value(), types in vec(ty(), 8)) {
        for ty in types {
            if let Ok(once) = value.convert(&ty) {
                prop_assert_eq!(outcome(once.convert(&ty)), outcome(Ok(once)), "to {}", ty);
            }
        }
    }

    #[test]
    fn can_and_try_agree_with_whether_an_expression_fails(text in expression(ANY)) {
        let result = run(&text);
        prop_assert_eq!(run(&format!("can({text})"))?.as_bool(), Some(result.is_ok()));
        let fallback = result.or_else(|_| run("[0]"));
        prop_assert_eq!(outcome(run(&format!("try({text}, [0])"))), outcome(fallback));
    }

    #[test]
    fn making_an_input_unknown_changes_no_known_result(text in expression(ANY)) {
        let Ok(whole) = run(&text) else { return Ok(()) };
        for (name, input) in inputs() {
            // An unknown side of `||` no longer forgives an error on the other.
            let Ok(partial) = run_with(&text, name, Value::unknown(input.ty(), name)) else {
                prop_assert!(text.contains(['|', '&']), "fails without {name}");
                continue;
            };
            let partial = partial.unmarked();
            prop_assert!(foretells(&partial, &whole.unmarked()), "without {name}: {partial}");
            prop_assert!(partial.is_known() || partial.needs() == [name], "without {name}");
        }
    }

    /// `[x][0]` is `x`, in a form that is never skipped.
    #[test]
    fn skipping_an_untaken_branch_changes_no_result(a in expression(ANY), b in expression(ANY)) {
        for form in ["true ? @a : @b", "false ? @b : @a", "true || @b", "false && @b"] {
            let with = |b: &str| outcome(run(&form.replace("@a", &a).replace("@b", b)));
            prop_assert_eq!(with(&b), with(&format!("[{b}][0]")), "{}", form);
        }
    }
}
