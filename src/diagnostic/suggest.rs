//! Finds the name that a misspelling probably meant.

/// The candidate closest to `name`, if any is close enough to be a slip of the fingers.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST_NAME: usize = 128;
    const MOST_COMPARED: usize = 2000;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let tolerance = (name.len() / 3).clamp(1, 3);
    let name = name.to_ascii_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .take(MOST_COMPARED)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}
