//! Names for files that are called after teams or matches.

use std::collections::BTreeSet;

/// The longest stem of a file's name, in characters. At four bytes each, it fits any disk.
const MAX_STEM: usize = 60;

/// A stem for the file of each of `ids`, which is safe on any disk and in a link. No two are alike,
/// even where letter case is ignored.
pub fn file_names<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let is_safe = |symbol: char| symbol.is_alphanumeric() || matches!(symbol, '-' | '_' | '.');
    let mut taken = BTreeSet::new();
    let mut names = Vec::new();
    for id in ids {
        let safe = id
            .trim_start_matches('.')
            .replace(|symbol| !is_safe(symbol), "_");
        let stem: String = safe.chars().take(MAX_STEM).collect();
        let mut name = stem.clone();
        let mut copy = 1;
        while name.is_empty() || !taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem}-{copy}");
        }
        names.push(name);
    }
    names
}
