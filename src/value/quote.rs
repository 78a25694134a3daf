//! Quoted strings, as Terraform's console shows them and as HCL spells them.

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

/// Appends `text` as a string literal of HCL.
pub(crate) fn write_string(out: &mut String, text: &str) {
    out.push('"');
    write_text(out, text);
    out.push('"');
}

/// Appends `text` as it must stand between quotes, where it starts no interpolation or directive.
pub(crate) fn write_text(out: &mut String, text: &str) {
    for (at, character) in text.char_indices() {
        let _ = match character {
            '"' | '\\' => write!(out, "\\{character}"),
            '\n' | '\r' | '\t' => write!(out, "{}", character.escape_default()),
            '$' | '%' if text[at + 1..].starts_with('{') => write!(out, "{character}{character}"),
            _ if is_printable(character) => out.write_char(character),
            ..='\u{ffff}' => write!(out, "\\u{:04x}", u32::from(character)),
            _ => write!(out, "\\U{:08x}", u32::from(character)),
        };
    }
}
