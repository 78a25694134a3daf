//! Letter case, changed one character for one and without regard to context.

use std::sync::OnceLock;

use regex_syntax::hir::ClassUnicode;

use crate::builtins::regex::classes;
use crate::dialect::FunctionProfile;

pub(crate) fn lower(text: &str, profile: &FunctionProfile) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.chars().map(|c| if_known(c, c.to_lowercase().next().unwrap_or(c), profile)).collect()
}

pub(crate) fn upper(text: &str, profile: &FunctionProfile) -> String {
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    text.chars().map(|c| if_known(c, to_upper(c), profile)).collect()
}

/// Capitalises what follows white space or ASCII punctuation other than `_`.
pub(crate) fn title(text: &str, profile: &FunctionProfile) -> String {
    let mut begins_word = true;
    let capitalise = |c: char| {
        let separates =
            if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() };
        let begins = std::mem::replace(&mut begins_word, separates);
        if begins { if_known(c, to_title(c), profile) } else { c }
    };
    text.chars().map(capitalise).collect()
}

fn to_upper(c: char) -> char {
    let later = |distance| char::from_u32(u32::from(c) + distance).unwrap_or(c);
    let mut full = c.to_uppercase();
    match c {
        // Greek with an iota subscript has a one-character capital as well as the longer one.
        '\u{1f80}'..='\u{1faf}' if u32::from(c) & 8 == 0 => later(8),
        'ᾳ' | 'ῃ' | 'ῳ' => later(9),
        _ if full.len() == 1 => full.next().unwrap_or(c),
        _ => c,
    }
}

fn to_title(c: char) -> char {
    match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        // Georgian has capitals, but does not begin words with them.
        'ა'..='ჿ' => c,
        _ => to_upper(c),
    }
}

/// `changed`, unless the pair is newer than the dialect's Unicode tables.
fn if_known(original: char, changed: char, profile: &FunctionProfile) -> char {
    const FIRST_RECENT_LETTER: char = '\u{1c89}';
    static ASSIGNED: [OnceLock<Option<ClassUnicode>>; 16] = [const { OnceLock::new() }; 16];
    if original == changed || original.max(changed) < FIRST_RECENT_LETTER {
        return changed;
    }
    let version = profile.case_unicode_version;
    let assigned =
        ASSIGNED[version].get_or_init(|| classes::described_by(&format!(r"\p{{Age={version}.0}}")));
    let known = |c| assigned.iter().any(|class| classes::contains(class, c));
    if known(original) && known(changed) { changed } else { original }
}
