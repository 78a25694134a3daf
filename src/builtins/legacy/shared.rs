//! Legacy functions whose bodies later dialects have too.

use md5::Md5;
use sha1::Sha1;
use sha2::{Sha256, Sha512};

use super::{INT, TEXT, fixed, optional};
use crate::builtins::catalogue::{Row, row};
use crate::builtins::crypto::{self, base64_digest, hex_digest};
use crate::builtins::string::case;
use crate::builtins::{encoding, file, network, regex, time};
use crate::codec::base64;
use crate::diagnostic::{Error, Result};
use crate::dialect::Dialects;
use crate::function::Call;
use crate::value::legacy::Datum;

const BOTH: Dialects = Dialects::LEGACY;
const LATER: Dialects = Dialects::V0_11;

/// A function that encodes the bytes of a string, or of the file that it names.
macro_rules! encoding {
    (text, $encode:expr) => {
        || fixed(&[TEXT], |_, a| Ok($encode(a[0].bytes()).into()))
    };
    (file, $encode:expr) => {
        || fixed(&[TEXT], |call, a| Ok($encode(&file::read(call, &a[0].text())?).into()))
    };
}

/// A function that changes the case of a string.
macro_rules! casing {
    ($change:expr) => {
        || fixed(&[TEXT], |call, a| Ok($change(&a[0].text(), &call.profile().functions).into()))
    };
}

pub(in crate::builtins) const ROWS: &[Row] = &[
    row("base64decode(encoded)", BOTH, || {
        fixed(&[TEXT], |_, a| base64::decode(&a[0].text()).map(Datum::from_bytes))
    })
    .doc("Decodes Base64, to any bytes.", r#"base64decode("aGVyb24=")"#),
    row("base64encode(string)", BOTH, encoding!(text, base64::encode))
        .doc("Encodes as Base64.", r#"base64encode("heron")"#),
    row("base64gzip(string)", LATER, || {
        fixed(&[TEXT], |call, a| encoding::base64gzip(call, a[0].bytes()).map(Datum::from))
    })
    .doc("Compresses, then encodes as Base64.", r#"base64gzip("heron")"#),
    row("base64sha256(string)", BOTH, encoding!(text, base64_digest::<Sha256>))
        .doc("The SHA-256 hash, in Base64.", r#"base64sha256("heron")"#),
    row("base64sha512(string)", LATER, encoding!(text, base64_digest::<Sha512>))
        .doc("The SHA-512 hash, in Base64.", r#"length(base64sha512("heron"))"#),
    row("basename(path)", LATER, || {
        fixed(&[TEXT], |_, a| Ok(Datum::from_typed(file::basename(&a[0].text()))))
    })
    .doc("The last part of a path.", r#"basename("srv/index.html")"#),
    row("bcrypt(string, cost?)", LATER, || optional(&[TEXT, TEXT], bcrypt))
        .doc("A salted password hash.", r#"bcrypt("heron", 4)"#),
    row("cidrhost(network, number)", BOTH, || fixed(&[TEXT, INT], cidrhost))
        .doc("The address of a host in a network.", r#"cidrhost("10.0.0.0/24", 5)"#),
    row("cidrnetmask(network)", BOTH, || {
        fixed(&[TEXT], |call, a| network::cidrnetmask(call, &a[0].text()).map(Datum::from))
    })
    .doc("The mask of a network.", r#"cidrnetmask("10.0.0.0/21")"#),
    row("cidrsubnet(network, bits, number)", BOTH, || fixed(&[TEXT, INT, INT], cidrsubnet))
        .doc("A numbered subnet with a longer prefix.", r#"cidrsubnet("10.0.0.0/16", 8, 2)"#),
    row("dirname(path)", LATER, || fixed(&[TEXT], |_, a| Ok(file::dirname(&a[0].text()).into())))
        .doc("A path without its last part.", r#"dirname("srv/index.html")"#),
    row("file(path)", BOTH, || {
        fixed(&[TEXT], |call, a| file::read(call, &a[0].text()).map(Datum::from_bytes))
    })
    .doc("The bytes of a file.", r#"file("motd.txt")"#),
    row("filebase64sha256(path)", LATER, encoding!(file, base64_digest::<Sha256>))
        .doc("The SHA-256 hash of a file, in Base64.", r#"filebase64sha256("motd.txt")"#),
    row("filebase64sha512(path)", LATER, encoding!(file, base64_digest::<Sha512>))
        .doc("The SHA-512 hash of a file, in Base64.", r#"length(filebase64sha512("motd.txt"))"#),
    row("filemd5(path)", LATER, encoding!(file, hex_digest::<Md5>))
        .doc("The MD5 hash of a file.", r#"filemd5("motd.txt")"#),
    row("filesha1(path)", LATER, encoding!(file, hex_digest::<Sha1>))
        .doc("The SHA-1 hash of a file.", r#"filesha1("motd.txt")"#),
    row("filesha256(path)", LATER, encoding!(file, hex_digest::<Sha256>))
        .doc("The SHA-256 hash of a file.", r#"filesha256("motd.txt")"#),
    row("filesha512(path)", LATER, encoding!(file, hex_digest::<Sha512>))
        .doc("The SHA-512 hash of a file.", r#"length(filesha512("motd.txt"))"#),
    row("lower(string)", BOTH, casing!(case::lower)).doc("In lower case.", r#"lower("Oak")"#),
    row("md5(string)", BOTH, encoding!(text, hex_digest::<Md5>))
        .doc("The MD5 hash.", r#"md5("heron")"#),
    row("pathexpand(path)", LATER, || {
        fixed(&[TEXT], |call, a| file::pathexpand(call, &a[0].text()).map(Datum::from_typed))
    })
    .doc("Replaces a leading `~` by the home folder.", r#"pathexpand("a/b")"#),
    row("replace(string, search, replacement)", BOTH, || fixed(&[TEXT, TEXT, TEXT], replace))
        .doc("Replaces a substring, or a `/pattern/`.", r#"replace("t2.nano", "/^t.*/", "1")"#),
    row("rsadecrypt(encoded, private_key)", LATER, || fixed(&[TEXT, TEXT], rsadecrypt))
        .doc("Decrypts with an RSA key.", r#"rsadecrypt(file("secret.txt"), file("key.pem"))"#),
    row("sha1(string)", BOTH, encoding!(text, hex_digest::<Sha1>))
        .doc("The SHA-1 hash.", r#"sha1("heron")"#),
    row("sha256(string)", BOTH, encoding!(text, hex_digest::<Sha256>))
        .doc("The SHA-256 hash.", r#"sha256("heron")"#),
    row("sha512(string)", LATER, encoding!(text, hex_digest::<Sha512>))
        .doc("The SHA-512 hash.", r#"length(sha512("heron"))"#),
    row("timeadd(timestamp, duration)", LATER, || fixed(&[TEXT, TEXT], timeadd))
        .doc("Adds a duration to a time.", r#"timeadd("2031-01-01T00:00:00Z", "1.5h")"#),
    row("timestamp()", LATER, || {
        fixed(&[], |call, _| time::timestamp(call).map(Datum::from_typed))
    })
    .doc("The present time.", "timestamp()"),
    row("title(string)", BOTH, casing!(case::title))
        .doc("Starts each word with a capital.", r#"title("the fox")"#),
    row("upper(string)", BOTH, casing!(case::upper)).doc("In upper case.", r#"upper("Oak")"#),
    row("urlencode(string)", LATER, encoding!(text, encoding::urlencode))
        .doc("Escapes for a URL's query.", r#"urlencode("a b&c")"#),
    row("uuid()", BOTH, || fixed(&[], |call, _| crypto::uuid(call).map(Datum::from_typed)))
        .doc("A random identifier.", "uuid()"),
];

fn bcrypt(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let cost = arguments.get(1).map(|cost| cost.text().parse()).transpose();
    let cost = cost.map_err(|_| Error::new("the cost must be a decimal integer").in_argument(1))?;
    crypto::bcrypt(call, &arguments[0].text(), cost).map(Datum::from_typed)
}

fn cidrhost(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    if arguments[1].int() < 0 && !call.profile().functions.hosts_from_the_end {
        return Err(Error::new("the number cannot be negative").in_argument(1));
    }
    network::cidrhost(call, &arguments[0].text(), &arguments[1].int().into()).map(Datum::from)
}

fn cidrsubnet(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let (bits, number) = (arguments[1].int(), arguments[2].int());
    network::cidrsubnet(call, &arguments[0].text(), bits, &number.into()).map(Datum::from)
}

fn replace(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    let [text, search, replacement] = [0, 1, 2].map(|index| arguments[index].text());
    regex::replace(call, &text, &search, &replacement).map(Datum::from)
}

fn rsadecrypt(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    crypto::rsadecrypt(call, &arguments[0].text(), &arguments[1].text()).map(Datum::from)
}

fn timeadd(call: &Call<'_>, arguments: &[Datum]) -> Result<Datum> {
    time::timeadd(call, &arguments[0].text(), &arguments[1].text()).map(Datum::from)
}
