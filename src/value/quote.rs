//! Quoted strings as Terraform's console shows them.

use std::fmt::Write;

/// Whether a character shows as itself: not a control, format, separator or unassigned one.
pub(crate) fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    // The standard library has this table, but applies it alone only after a first character.
    String::from_iter(['a', character]).escape_debug().nth(1) == Some(character)
}

/// Appends `text` in double quotes, with anything unprintable escaped.
pub(crate) fn write_quoted(out: &mut String, text: &str) {
    out.push('"');
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
        out.push_str(text);
    } else {
        text.chars().for_each(|character| write_escaped(out, character));
    }
    out.push('"');
}

fn write_escaped(out: &mut String, character: char) {
    let _ = match u32::from(character) {
        0x22 | 0x5c => write!(out, "\\{character}"),
        code @ 7..=13 => write!(out, "\\{}", char::from(b"abtnvfr"[code as usize - 7])),
        _ if is_printable(character) => out.write_char(character),
        code @ ..0x80 => write!(out, "\\x{code:02x}"),
        code @ ..0x10000 => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}
