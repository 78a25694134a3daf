//! The character classes that a pattern can name.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// The characters from `first` to `last`, which leaves out surrogates.
pub(super) fn range(first: u32, last: u32) -> ClassUnicode {
    let first = char::from_u32(first).unwrap_or('\u{e000}');
    let last = char::from_u32(last).unwrap_or('\u{d7ff}');
    ClassUnicode::new((first <= last).then(|| ClassUnicodeRange::new(first, last)))
}

pub(super) fn of(chars: impl IntoIterator<Item = char>) -> ClassUnicode {
    ClassUnicode::new(chars.into_iter().map(|c| ClassUnicodeRange::new(c, c)))
}

/// `\s`, which lacks the vertical tab.
pub(super) fn perl_space() -> ClassUnicode {
    of(['\t', '\n', '\x0c', '\r', ' '])
}

pub(super) fn posix(name: &str) -> Option<ClassUnicode> {
    const NAMES: [&str; 14] = [
        "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
        "space", "upper", "word", "xdigit",
    ];
    NAMES.contains(&name).then(|| described_by(&format!("[[:{name}:]]")))?
}

/// A general category or a script. With `aliases`, long names count and case does not.
pub(super) fn unicode(name: &str, aliases: bool) -> Option<ClassUnicode> {
    /// Any other name of four letters is a script's code, which Go does not know.
    const SHORT_SCRIPTS: [&str; 9] =
        ["ahom", "cham", "kawi", "lisu", "miao", "modi", "newa", "thai", "toto"];
    let folded = name.to_ascii_lowercase();
    let capitalised = name.starts_with(char::is_uppercase) && name.get(1..2) == folded.get(1..2);
    let is_word = name.chars().all(|c| c.is_ascii_alphabetic() || " _-".contains(c));
    if !is_word || folded.starts_with("is") || !(aliases || capitalised) {
        return None;
    }
    let original = name == "Any" || (name.len() <= 2 && !matches!(name, "Cn" | "Lc"));
    let category = match folded.as_str() {
        _ if !aliases && !original => None,
        "cs" | "surrogate" => Some(ClassUnicode::empty()),
        "c" if !aliases => described_by(r"[\p{Cc}\p{Cf}\p{Co}]"),
        _ => described_by(&format!(r"\p{{gc={name}}}")),
    };
    let is_code = name.len() == 4 && !SHORT_SCRIPTS.contains(&folded.as_str());
    category.or_else(|| described_by(&format!(r"\p{{sc={name}}}")).filter(|_| !is_code))
}

/// The class that `pattern`, in the regex crate's own syntax, stands for.
pub(crate) fn described_by(pattern: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(pattern).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(literal) => Some(of(str::from_utf8(&literal.0).ok()?.chars())),
        _ => None,
    }
}

pub(crate) fn contains(class: &ClassUnicode, c: char) -> bool {
    let ranges = class.ranges();
    ranges
        .get(ranges.partition_point(|range| range.end() < c))
        .is_some_and(|range| range.start() <= c)
}
