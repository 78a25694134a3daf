//! Values to and from Rust types.

use std::collections::BTreeMap;

use hcl_eval::{Class, Engine, Type, Value, Vars, eval};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Service {
    name: String,
    weight: f64,
    owner: Option<Owner>,
    ports: BTreeMap<u16, Protocol>,
    extremes: (i128, u128, u64, f32, char, ()),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Owner(String);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Protocol {
    Tcp,
    Named(String),
    Range(u16, u16),
    Tls { strict: bool },
}

#[test]
fn every_shape_round_trips_and_agrees_with_json() {
    let service = Service {
        name: "${web}".into(),
        weight: 0.1,
        owner: Some(Owner("ops".into())),
        ports: BTreeMap::from([
            (22, Protocol::Tcp),
            (53, Protocol::Named("dns".into())),
            (80, Protocol::Range(1, 2)),
            (443, Protocol::Tls { strict: true }),
        ]),
        extremes: (i128::MIN, u128::MAX, u64::MAX, 0.3, 'é', ()),
    };
    let value = Value::from_serde(&service).unwrap();
    assert_eq!(value.to_serde::<Service>().unwrap(), service);
    assert_eq!(value.to_json().unwrap(), serde_json::to_value(&service).unwrap());
}

#[test]
fn a_float_computes_as_the_literal_that_it_prints_as() {
    let vars = Vars::new().set("x", Value::from_serde(&0.1).unwrap());
    let sum = Engine::default().compile("x + 0.2 == 0.1 + 0.2").unwrap().eval(&vars).unwrap();
    assert_eq!(sum.as_bool(), Some(true));
    let endless = Value::from_serde(&f64::NEG_INFINITY).unwrap();
    assert_eq!(endless.to_serde::<f64>().unwrap(), f64::NEG_INFINITY);
}

#[test]
fn long_numbers_keep_their_digits_on_every_route() {
    let text = "[123456789012345678901234567890123456789012345,0.1234567890123456789012345,1.5]";
    let json: serde_json::Value = serde_json::from_str(text).unwrap();
    let value = Value::from_serde(&json).unwrap();
    assert_eq!(value.to_json_text(), text);
    assert_eq!(value.to_serde::<serde_json::Value>().unwrap(), json);
    assert_eq!(serde_json::to_string(&value).unwrap(), text);
    assert_eq!(serde_json::from_str::<Value>(text).unwrap().to_json_text(), text);
    let raw = serde_json::value::RawValue::from_string(text.into()).unwrap();
    assert_eq!(Value::from_serde(&raw).unwrap().to_json_text(), text);
}

#[test]
fn a_number_that_does_not_fit_is_refused() {
    assert!(eval("1.5").unwrap().to_serde::<i64>().is_err());
    assert!(eval("-1").unwrap().to_serde::<u64>().is_err());
    assert!(eval("1e50").unwrap().to_serde::<u128>().is_err());
    assert!(eval("1e50").unwrap().to_serde::<f32>().is_err());
    assert!(eval("1e400").unwrap().to_serde::<f64>().is_err());
    assert_eq!(eval("1 / 3").unwrap().to_serde::<f64>().unwrap(), 1.0 / 3.0);
}

#[test]
fn errors_name_the_path() {
    let value = eval(r#"{ "a b" = [{ Tls = { strict = 1 } }] }"#).unwrap();
    let error = value.to_serde::<BTreeMap<String, Vec<Protocol>>>().unwrap_err().to_string();
    assert!(error.starts_with(r#"at ["a b"][0].Tls.strict: invalid type"#), "{error}");
    let error = Value::from_serde(&BTreeMap::from([("rates", [1.0, f64::NAN])])).unwrap_err();
    assert_eq!(error.to_string(), "at rates[1]: NaN is not a number");
    let error = Value::from_serde(&[BTreeMap::from([((1, 2), 3)])]).unwrap_err();
    assert_eq!(error.to_string(), "at [0]: a tuple cannot be a key");
}

#[test]
fn no_element_is_dropped() {
    let error = eval("[1, 2, 3]").unwrap().to_serde::<(u8, u8)>().unwrap_err();
    assert_eq!(error.to_string(), "invalid length 3, expected 2");
}

#[test]
fn unknown_and_sensitive_parts_never_pass_silently() {
    #[derive(Debug, Deserialize)]
    struct Login<'a> {
        user: &'a str,
        password: Option<&'a str>,
    }
    #[derive(Deserialize)]
    struct User {
        user: String,
    }
    let login = |password| Value::object([("user", "admin".into()), ("password", password)]);
    for (password, reason) in [
        (Value::from("hunter2").sensitive(), "must be unmarked"),
        (Value::NULL.sensitive(), "must be unmarked"),
        (Value::unknown(Type::String, "var.password"), "waits for var.password"),
    ] {
        let login = login(password);
        for error in [
            login.to_serde::<Login>().unwrap_err().to_string(),
            login.to_serde::<serde_json::Value>().unwrap_err().to_string(),
            Value::from_serde(&login).unwrap_err().to_string(),
        ] {
            assert!(error.starts_with("at password: ") && error.contains(reason), "{error}");
            assert!(!error.contains("hunter2"));
        }
        assert!(serde_json::to_string(&login).is_err());
        assert_eq!(login.to_serde::<User>().unwrap().user, "admin");
    }
    let revealed = login(Value::from("hunter2").sensitive()).unmarked();
    let Login { user, password } = revealed.to_serde().unwrap();
    assert_eq!((user, password), ("admin", Some("hunter2")));
}

#[test]
fn typed_collections_read_as_plain_ones() {
    let value = eval(r#"{ set = toset(["b", "a"]), map = tomap({ k = tostring(null) }) }"#);
    let read = value.unwrap().to_serde::<serde_json::Value>().unwrap();
    assert_eq!(read, json!({"set": ["a", "b"], "map": {"k": null}}));
}

#[test]
fn endless_input_is_refused() {
    struct Endless {
        in_a_list: bool,
    }
    impl Serialize for Endless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            if self.in_a_list {
                [self].serialize(serializer)
            } else {
                serializer.serialize_some(self)
            }
        }
    }
    for in_a_list in [true, false] {
        assert_eq!(Value::from_serde(&Endless { in_a_list }).unwrap_err().class(), Class::Limit);
    }
}
