//! Characters as people see them, divided as Terraform divides them.

use std::sync::LazyLock;

use regex_syntax::hir::ClassUnicode;
use unicode_segmentation::UnicodeSegmentation;

use crate::builtins::regex::classes;
use crate::dialect::FunctionProfile;

const JOINER: char = '\u{200d}';

/// Whether each byte of `text` is a whole cluster.
pub(super) fn is_simple(text: &str) -> bool {
    text.is_ascii() && !text.contains('\r')
}

/// How many grapheme clusters `text` has.
pub(crate) fn count(text: &str, profile: &FunctionProfile) -> usize {
    if is_simple(text) { text.len() } else { starts(text, profile).count() }
}

/// `text` split after `count` clusters, or after all of them if it has fewer.
pub(crate) fn split_at<'a>(
    text: &'a str,
    count: usize,
    profile: &FunctionProfile,
) -> (&'a str, &'a str) {
    // The byte after the cut matters too, since it may begin a combining mark.
    let simple = text.get(..text.len().min(count.saturating_add(1))).is_some_and(is_simple);
    let cut = if simple { Some(count) } else { starts(text, profile).nth(count) };
    text.split_at(cut.unwrap_or(usize::MAX).min(text.len()))
}

/// The offset of each cluster.
pub(crate) fn starts(text: &str, profile: &FunctionProfile) -> impl Iterator<Item = usize> {
    let early_emoji = profile.early_emoji_clusters;
    let mut current = text.grapheme_indices(true).map(|(start, _)| start).peekable();
    let mut before = None;
    text.char_indices().filter_map(move |(offset, c)| {
        let starts_today = current.next_if_eq(&offset).is_some();
        let starts = match before.replace(c) {
            Some(before) if early_emoji && (before == JOINER || is_skin_tone(c)) => {
                starts_in_unicode_9(before, c)
            }
            // Joining Indic conjuncts came after the Unicode 15.0 that Terraform follows.
            Some(before) if !starts_today && (before != JOINER || c < '\u{2000}') => {
                c.is_alphabetic() && !apart('a', before) && apart('a', c)
            }
            _ => starts_today,
        };
        starts.then_some(offset)
    })
}

/// Whether two characters are separate clusters when nothing comes before them.
fn apart(first: char, second: char) -> bool {
    String::from_iter([first, second]).graphemes(true).nth(1).is_some()
}

fn is_skin_tone(c: char) -> bool {
    matches!(c, '\u{1f3fb}'..='\u{1f3ff}')
}

/// Unicode 9 listed the few emoji that take a skin tone or may follow a joiner.
fn starts_in_unicode_9(before: char, c: char) -> bool {
    static TAKES_TONE: LazyLock<Option<ClassUnicode>> =
        LazyLock::new(|| classes::described_by(r"[\p{Emoji_Modifier_Base}&&\p{Age=9.0}\u{fe0f}]"));
    match c {
        _ if is_skin_tone(c) => !TAKES_TONE.iter().any(|class| classes::contains(class, before)),
        '\u{2764}' | '\u{1f466}'..='\u{1f469}' | '\u{1f48b}' | '\u{1f5e8}' => false,
        _ => apart(before, c),
    }
}
