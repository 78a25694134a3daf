//! Functions on paths, and on the files that the host grants.

mod glob;
mod template;

use std::path::{Path, PathBuf};

use md5::Md5;
use sha1::Sha1;
use sha2::{Sha256, Sha512};

use super::catalogue::{Row, row};
use super::crypto::{base64_digest, hex_digest};
use super::string::textual;
use crate::codec::base64;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::dialect::{Dialect, Dialects};
use crate::function::{Call, Cost, Function};
use crate::host::{FileKind, clean};
use crate::value::{Type, Value};

const TYPED: Dialects = Dialects::TYPED;

pub(super) const ROWS: &[Row] = &[
    row("abspath(path)", TYPED, || textual(Function::new(abspath).costing(Cost::Thorough)))
        .doc("The path from the root. For a relative one, unknown unless the host sets a working folder.", r#"abspath("/srv/www/../log")"#),
    row("basename(path)", TYPED, || textual(Function::new(basename))).doc("The last part of a path.", r#"basename("srv/index.html")"#),
    row("dirname(path)", TYPED, || Function::new(dirname).costing(Cost::Thorough)).doc("All but the last part of a path.", r#"dirname("srv/index.html")"#),
    row("file(path)", TYPED, || Function::new(file)).doc("The contents of a UTF-8 file.", r#"file("motd.txt")"#),
    row("filebase64(path)", TYPED, || of_file(|bytes| base64::encode(bytes)))
        .doc("The bytes of a file, as Base64.", r#"filebase64("motd.txt")"#),
    row("filebase64sha256(path)", TYPED, || of_file(base64_digest::<Sha256>))
        .doc("The SHA-256 hash of a file, as Base64.", r#"filebase64sha256("motd.txt")"#),
    row("filebase64sha512(path)", TYPED, || of_file(base64_digest::<Sha512>))
        .doc("The SHA-512 hash of a file, as Base64.", r#"length(filebase64sha512("motd.txt"))"#),
    row("fileexists(path)", TYPED, || Function::new(fileexists))
        .doc("Whether a file is there. Fails on a folder.", r#"fileexists("motd.txt")"#),
    row("filemd5(path)", TYPED, || of_file(hex_digest::<Md5>))
        .doc("The MD5 hash of a file, in hexadecimal.", r#"filemd5("motd.txt")"#),
    row("fileset(folder, pattern)", TYPED, || Function::new(glob::fileset).costing(Cost::Thorough).returning(Type::set(Type::String)))
        .doc("The files that match a pattern with `*`, `**`, `?`, `[a-z]` and `{a,b}`.", r#"fileset(".", "*.txt")"#),
    row("filesha1(path)", TYPED, || of_file(hex_digest::<Sha1>))
        .doc("The SHA-1 hash of a file, in hexadecimal.", r#"filesha1("motd.txt")"#),
    row("filesha256(path)", TYPED, || of_file(hex_digest::<Sha256>))
        .doc("The SHA-256 hash of a file, in hexadecimal.", r#"substr(filesha256("motd.txt"), 0, 8)"#),
    row("filesha512(path)", TYPED, || of_file(hex_digest::<Sha512>))
        .doc("The SHA-512 hash of a file, in hexadecimal.", r#"substr(filesha512("motd.txt"), 0, 8)"#),
    row("pathexpand(path)", TYPED, || textual(Function::new(pathexpand)))
        .doc("Replaces a leading `~` with the home folder, which is unknown unless the host sets it.", r#"pathexpand("/etc/motd")"#),
    row("templatefile(path, variables)", TYPED, || Function::new(template::from_file).nullable())
        .doc("Renders the template in a file.", r#"templatefile("motd.txt", {})"#),
    row("templatestring(reference, variables)", Dialects::of(&[Dialect::V1]), || {
        textual(Function::new(template::from_reference)).taking_reference()
    })
    .doc("Renders the template in a string that is declared elsewhere.", r#"[for t in ["$${n}!"] : templatestring(t, { n = 1 })][0]"#),
    row("templatestring(template, variables)", Dialects::of(&[Dialect::OpenTofu]), || Function::new(template::from_string).nullable())
        .doc("Renders the template in any string. A lone interpolation keeps its type.", r#"templatestring("$${n}!", { n = 1 })"#),
];

fn to_text(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn abspath(call: &Call, path: &str) -> Value {
    if Path::new(path).is_relative() && call.host().working_folder().is_none() {
        return Value::unknown(Type::String, "path.cwd");
    }
    to_text(&call.host().resolve(path.as_ref())).into()
}

pub(super) fn basename(path: &str) -> Value {
    let last = path.rsplit('/').find(|part| !part.is_empty());
    last.unwrap_or(if path.is_empty() { "." } else { "/" }).into()
}

pub(super) fn dirname(path: &str) -> String {
    to_text(&clean(path[..path.rfind('/').map_or(0, |slash| slash + 1)].as_ref()))
}

pub(super) fn pathexpand(call: &Call, path: &str) -> Result<Value> {
    Ok(match with_home(call, path)? {
        Some(expanded) => to_text(&expanded).into(),
        None => Value::unknown(Type::String, "pathexpand()"),
    })
}

/// `path` with any leading `~` expanded, or `None` if the host keeps the home folder to itself.
fn with_home(call: &Call, path: &str) -> Result<Option<PathBuf>> {
    match path.strip_prefix('~') {
        None => Ok(Some(path.into())),
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => Ok(call
            .host()
            .home_folder()
            .map(|home| clean(&home.join(rest.trim_start_matches('/'))))),
        Some(_) => {
            Err(Error::new("only the current user's home folder, `~/`, can be expanded")
                .in_argument(0))
        }
    }
}

/// Where `path` leads, charged as one visit to the file system.
fn locate(call: &Call, path: &str) -> Result<PathBuf> {
    const UNSET: &str = "`~` stands for no folder; set one with `Host::home_dir`, and grant it with `Host::allow_read`";
    call.budget.spend(glob::STEPS_PER_VISIT * (1 + path.matches('/').count() as u64))?;
    call.budget.spend(path.len() as u64 / 2)?;
    with_home(call, path)?.ok_or_else(|| ErrorKind::Denied(UNSET.into()).into())
}

pub(super) fn read(call: &Call, path: &str) -> Result<Vec<u8>> {
    let bytes = call
        .host()
        .read(locate(call, path)?, call.limits())
        .map_err(|error| error.in_argument(0))?;
    call.budget.spend(bytes.len() as u64 / 16).map(|()| bytes)
}

fn of_file(encode: fn(&[u8]) -> String) -> Function {
    Function::new(move |call: &Call, path: &str| read(call, path).map(|bytes| encode(&bytes)))
}

pub(super) fn file(call: &Call, path: &str) -> Result<String> {
    String::from_utf8(read(call, path)?).map_err(|_| {
        Error::new(format!("{path:?} is not UTF-8 text"))
            .with_hint("`filebase64` reads any bytes")
            .in_argument(0)
    })
}

fn fileexists(call: &Call, path: &str) -> Result<bool> {
    match call.host().kind(&locate(call, path)?)? {
        None => Ok(false),
        Some(FileKind::File) => Ok(true),
        Some(_) => {
            Err(Error::new(format!("{path:?} is there, but is not a regular file")).in_argument(0))
        }
    }
}
