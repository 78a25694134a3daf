//! Hashes, UUIDs, `bcrypt` and `rsadecrypt`.

use md5::Md5;
use rsa::pkcs1::DecodeRsaPrivateKey;
use rsa::pkcs8::DecodePrivateKey;
use rsa::traits::PublicKeyParts;
use rsa::{BoxedUint, Pkcs1v15Encrypt, PrivateKey};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use uuid::Uuid;

use super::catalogue::{Row, row};
use super::encoding::utf8;
use super::string::textual;
use crate::codec::base64;
use crate::diagnostic::{Error, Result};
use crate::dialect::Dialects;
use crate::function::{Call, Function};
use crate::value::{Type, Value};

const TYPED: Dialects = Dialects::TYPED;

pub(super) const ROWS: &[Row] = &[
    row("base64sha256(text)", TYPED, || of_text(base64_digest::<Sha256>))
        .doc("The SHA-256 hash, as Base64.", r#"base64sha256("oak")"#),
    row("base64sha512(text)", TYPED, || of_text(base64_digest::<Sha512>))
        .doc("The SHA-512 hash, as Base64.", r#"length(base64sha512("oak"))"#),
    row("bcrypt(text, cost?)", TYPED, || textual(Function::new(bcrypt))).doc(
        "A salted password hash. Unknown unless the host grants randomness.",
        r#"bcrypt("hunter2", 4)"#,
    ),
    row("md5(text)", TYPED, || of_text(hex_digest::<Md5>))
        .doc("The MD5 hash, in hexadecimal.", r#"md5("oak")"#),
    row("rsadecrypt(encoded, private_key)", TYPED, || Function::new(rsadecrypt)).doc(
        "Decrypts Base64 ciphertext with an RSA key in PEM or OpenSSH form.",
        r#"rsadecrypt(file("secret.txt"), file("key.pem"))"#,
    ),
    row("sha1(text)", TYPED, || of_text(hex_digest::<Sha1>))
        .doc("The SHA-1 hash, in hexadecimal.", r#"sha1("oak")"#),
    row("sha256(text)", TYPED, || of_text(hex_digest::<Sha256>))
        .doc("The SHA-256 hash, in hexadecimal.", r#"substr(sha256("oak"), 0, 8)"#),
    row("sha512(text)", TYPED, || of_text(hex_digest::<Sha512>))
        .doc("The SHA-512 hash, in hexadecimal.", r#"substr(sha512("oak"), 0, 8)"#),
    row("uuid()", TYPED, || textual(Function::new(uuid))).doc(
        "Random bytes, written as a UUID. Unknown unless the host grants randomness.",
        "uuid()",
    ),
    row("uuidv5(namespace, name)", TYPED, || Function::new(uuidv5)).doc(
        "The UUID of a name in `dns`, `url`, `oid`, `x500` or a namespace given as a UUID.",
        r#"uuidv5("dns", "example.com")"#,
    ),
];

pub(super) fn of_text(digest: fn(&[u8]) -> String) -> Function {
    Function::new(move |call: &Call, text: &str| {
        call.budget.spend(text.len() as u64 / 16).map(|()| digest(text.as_bytes()))
    })
}

pub(super) fn hex_digest<D: Digest>(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    D::digest(bytes).iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

pub(super) fn base64_digest<D: Digest>(bytes: &[u8]) -> String {
    base64::encode(D::digest(bytes))
}

pub(super) fn bcrypt(call: &Call, text: &str, cost: Option<i64>) -> Result<Value> {
    const LONGEST: usize = 72;
    const STEPS_PER_ROUND: u64 = 600;
    let cost = match cost {
        None | Some(..4) => 10,
        Some(cost @ 4..32) => cost as u32,
        Some(_) => return Err(Error::new("the cost can be at most 31").in_argument(1)),
    };
    if text.len() > LONGEST && call.profile().functions.refuses_long_passwords {
        return Err(Error::new("a password can have at most 72 bytes").in_argument(0));
    }
    let Some(salt) = call.host().random()? else {
        return Ok(Value::unknown(Type::String, "bcrypt()"));
    };
    call.budget.spend(STEPS_PER_ROUND << cost)?;
    let hash =
        bcrypt::hash_with_salt(text, cost, salt).map_err(|error| Error::new(error.to_string()))?;
    Ok(hash.format_for_version(bcrypt::Version::TwoA).into())
}

pub(super) fn rsadecrypt(call: &Call, encoded: &str, private_key: &str) -> Result<String> {
    const LONGEST_KEY: usize = 16 << 10;
    let ciphertext = base64::decode(encoded).map_err(|error| error.in_argument(0))?;
    call.budget.spend((private_key.len().min(LONGEST_KEY) as u64).pow(3) >> 17)?;
    let key = Some(private_key)
        .filter(|pem| pem.len() <= LONGEST_KEY)
        .and_then(|pem| read_key(call, pem));
    let key = key.ok_or_else(|| {
        Error::new("expected an RSA private key without a passphrase").in_argument(1)
    })?;
    let padded = [vec![0; key.size().saturating_sub(ciphertext.len())], ciphertext].concat();
    utf8(
        key.decrypt(Pkcs1v15Encrypt, &padded)
            .map_err(|_| Error::new("this key does not decrypt the ciphertext"))?,
    )
}

/// Text around the PEM block, and the length and indentation of its lines, do not matter.
fn read_key(call: &Call, pem: &str) -> Option<PrivateKey> {
    let (label, rest) = pem.split_once("-----BEGIN ")?.1.split_once("-----")?;
    let bytes =
        base64::decode(&String::from_iter(rest.split_once("-----END ")?.0.split_whitespace()))
            .ok()?;
    match label {
        "RSA PRIVATE KEY" => PrivateKey::from_pkcs1_der(&bytes).ok(),
        _ if call.profile().functions.only_pkcs1_keys => None,
        "PRIVATE KEY" => PrivateKey::from_pkcs8_der(&bytes).ok(),
        "OPENSSH PRIVATE KEY" => read_openssh_key(&bytes),
        _ => None,
    }
}

fn read_openssh_key(bytes: &[u8]) -> Option<PrivateKey> {
    /// No cipher, no key derivation, no options, and one key.
    const HEADER: &[u8] = b"openssh-key-v1\0\0\0\0\x04none\0\0\0\x04none\0\0\0\0\0\0\0\x01";
    const CHECK_BYTES: usize = 8;
    fn fields(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || {
            let length = u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?);
            bytes.split_off(..length as usize)
        })
    }
    let mut private = fields(fields(bytes.strip_prefix(HEADER)?).nth(1)?.get(CHECK_BYTES..)?);
    private.next().filter(|algorithm| algorithm == b"ssh-rsa")?;
    let number =
        |field: &[u8]| BoxedUint::from_be_slice_vartime(field.strip_prefix(&[0]).unwrap_or(field));
    let [n, e, d, _, p, q] = Vec::from_iter(private.take(6).map(number)).try_into().ok()?;
    PrivateKey::from_components(n, e, d, vec![p, q]).ok()
}

/// Terraform sets no version bits.
pub(super) fn uuid(call: &Call) -> Result<Value> {
    let bytes = call.host().random()?;
    Ok(bytes.map_or_else(
        || Value::unknown(Type::String, "uuid()"),
        |bytes| Uuid::from_bytes(bytes).to_string().into(),
    ))
}

fn uuidv5(namespace: &str, name: &str) -> Result<String> {
    let namespace = match namespace {
        "dns" => Uuid::NAMESPACE_DNS,
        "url" => Uuid::NAMESPACE_URL,
        "oid" => Uuid::NAMESPACE_OID,
        "x500" => Uuid::NAMESPACE_X500,
        _ => Uuid::try_parse(&namespace.to_ascii_lowercase()).map_err(|_| {
            Error::new("expected \"dns\", \"url\", \"oid\", \"x500\" or a UUID").in_argument(0)
        })?,
    };
    Ok(Uuid::new_v5(&namespace, name.as_bytes()).to_string())
}
