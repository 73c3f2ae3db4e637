//! Guessing which name a misspelt one was meant to be.

/// Among more names of about the right length than this, a misspelling is not sought: it would take too long.
const MAX_CANDIDATES: usize = 5_000;
/// A longer name is never suggested, since comparing two names takes time as the product of their lengths.
const MAX_NAME_BYTES: usize = 64;

/// The one of `known` that `name` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // One slip is allowed in a name of three letters, and two in one of six or more.
    let (name, allowed) = (name.to_lowercase(), name.len().min(8) / 3);
    let comparable =
        known.into_iter().filter(|other| other.len() <= MAX_NAME_BYTES && other.len().abs_diff(name.len()) <= allowed);
    let comparable: Vec<_> = comparable.take(MAX_CANDIDATES + 1).collect();
    if comparable.len() > MAX_CANDIDATES {
        return None;
    }
    let ranked = comparable.into_iter().map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other));
    ranked.min().filter(|&(distance, _)| distance <= allowed).map(|(_, other)| other)
}
