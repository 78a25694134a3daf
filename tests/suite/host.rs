//! What a host grants, and what it does not.

use std::fs;

use hcl_eval::{Class, ErrorKind, Host, Limit, Limits, Result};
use tempfile::TempDir;

/// A granted folder `inside`, beside `inside-not` and `outside`, which are not granted.
fn folders() -> (TempDir, Host) {
    let root = tempfile::tempdir().unwrap();
    for name in ["inside", "inside/sub", "inside-not", "outside"] {
        fs::create_dir(root.path().join(name)).unwrap();
        fs::write(root.path().join(name).join("a.txt"), name).unwrap();
    }
    let inside = root.path().join("inside");
    (root, Host::default().allow_read(&inside).working_dir(&inside))
}

fn read(host: &Host, path: &str) -> Result<String> {
    host.read(path, &Limits::default()).map(|bytes| String::from_utf8(bytes).unwrap())
}

#[track_caller]
fn assert_denied(outcome: Result<String>) {
    let error = outcome.unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Denied(_)), "{error}");
}

#[test]
fn the_default_grants_nothing_and_names_the_remedy() {
    let (root, _) = folders();
    let error = read(&Host::default().working_dir(root.path()), "inside/a.txt").unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Denied(_)));
    assert!(error.to_string().contains("--allow-read DIR"), "{error}");
}

#[test]
fn a_granted_folder_is_read_however_the_path_is_spelled() {
    let (root, host) = folders();
    let absolute = root.path().join("inside/a.txt");
    for path in ["a.txt", "./sub/../a.txt", "../inside/a.txt", absolute.to_str().unwrap()] {
        assert_eq!(read(&host, path).unwrap(), "inside");
    }
}

#[test]
fn a_denial_does_not_tell_whether_the_file_exists() {
    let (_root, host) = folders();
    for path in ["../outside/a.txt", "../outside/none", "../inside-not/a.txt", "sub/../../a.txt"] {
        assert_denied(read(&host, path));
    }
}

#[test]
fn a_missing_file_or_a_folder_is_an_ordinary_error() {
    let (_root, host) = folders();
    for path in ["none.txt", "sub", ""] {
        assert!(matches!(read(&host, path).unwrap_err().kind(), ErrorKind::Invalid(_)), "{path}");
    }
}

#[test]
fn a_file_over_the_size_limit_is_refused() {
    let (_root, host) = folders();
    let limits = |size| Limits::default().with(Limit::SourceSize, size);
    assert_eq!(host.read("a.txt", &limits(6)).unwrap(), b"inside");
    assert_eq!(host.read("a.txt", &limits(5)).unwrap_err().class(), Class::Limit);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_to_a_granted_folder() {
    let (root, host) = folders();
    let link = |target: std::path::PathBuf, name: &str| {
        std::os::unix::fs::symlink(target, root.path().join("inside").join(name)).unwrap();
    };
    link("sub/a.txt".into(), "relative");
    link(root.path().join("inside/sub"), "absolute");
    link("../outside".into(), "up");
    link(root.path().join("outside/a.txt"), "away");
    link("../outside/none".into(), "dangling");

    assert_eq!(read(&host, "relative").unwrap(), "inside/sub");
    assert_eq!(read(&host, "absolute/a.txt").unwrap(), "inside/sub");
    for path in ["up/a.txt", "up/none", "away", "dangling"] {
        assert_denied(read(&host, path));
    }
    let wider = host.allow_read(root.path().join("outside"));
    assert_eq!(read(&wider, "up/a.txt").unwrap(), "outside");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_a_writer() {
    let (root, host) = folders();
    let made = std::process::Command::new("mkfifo").arg(root.path().join("inside/pipe")).status();
    assert!(made.unwrap().success());
    assert_denied(read(&host, "pipe"));
}
