//! The file functions, where the recorded tables cannot reach: grants, links and the clock.

use std::fs;
use std::time::{Duration, SystemTime};

use hcl_eval::{Class, Dialect, Engine, ErrorKind, Host, Result, Value, Vars};
use tempfile::TempDir;

fn eval(host: &Host, text: &str) -> Result<Value> {
    Engine::builder(Dialect::OpenTofu).host(host.clone()).build().compile(text)?.eval(&Vars::new())
}

/// A granted folder `module` beside `secret.txt`, which is not granted.
fn module(files: &[(&str, &str)]) -> (TempDir, Host) {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("module");
    fs::create_dir_all(folder.join("sub")).unwrap();
    fs::write(root.path().join("secret.txt"), "hunter2").unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    (root, Host::default().allow_read(&folder).working_dir(&folder))
}

#[test]
fn try_does_not_swallow_a_denial() {
    let (_root, host) = module(&[]);
    for call in [
        r#"file("../secret.txt")"#,
        r#"filesha256("../secret.txt")"#,
        r#"fileexists("../secret.txt")"#,
        r#"fileset("..", "*")"#,
        r#"fileset(".", "../secret.txt")"#,
        r#"templatefile("../secret.txt", {})"#,
        r#"file("~/secret.txt")"#,
    ] {
        let error = eval(&host, &format!("try({call}, null)")).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Denied(_)), "{call}: {error}");
    }
}

#[test]
fn what_is_not_granted_is_unknown_and_says_what_it_needs() {
    for (call, need) in [
        ("timestamp()", "timestamp()"),
        ("plantimestamp()", "plantimestamp()"),
        ("uuid()", "uuid()"),
        (r#"bcrypt("a")"#, "bcrypt()"),
        (r#"abspath("a")"#, "path.cwd"),
        (r#"pathexpand("~/a")"#, "pathexpand()"),
    ] {
        assert_eq!(eval(&Host::default(), call).unwrap().needs(), [need]);
    }
}

#[test]
fn a_fixed_clock_shows_its_time() {
    let host = Host::default().fixed_clock(SystemTime::UNIX_EPOCH + Duration::from_secs(86_461));
    for call in ["timestamp()", "plantimestamp()"] {
        assert_eq!(eval(&host, call).unwrap().as_str(), Some("1970-01-02T00:01:01Z"));
    }
}

#[test]
fn a_template_that_never_stops_calling_itself_meets_a_limit() {
    let (_root, host) = module(&[("loop.tftpl", r#"${templatefile("loop.tftpl", {})}"#)]);
    let error = eval(&host, r#"try(templatefile("loop.tftpl", {}), "")"#).unwrap_err();
    assert_eq!(error.class(), Class::Limit);
}

#[cfg(unix)]
#[test]
fn fileset_follows_links_and_minds_only_those_that_could_match() {
    let (root, host) = module(&[("sub/a.txt", "")]);
    let link = |target, name| {
        std::os::unix::fs::symlink(target, root.path().join("module").join(name)).unwrap()
    };
    link("sub", "alias");
    link("../../secret.txt", "sub/away.key");
    let found = eval(&host, r#"fileset(".", "*/*.txt")"#).unwrap();
    assert_eq!(found.to_json_text(), r#"["alias/a.txt","sub/a.txt"]"#);
    let error = eval(&host, r#"fileset(".", "*/*.key")"#).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Denied(_)), "{error}");
}
