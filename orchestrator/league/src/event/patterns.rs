//! Paths in an event file, which may have wildcards.

use std::path::{Path, PathBuf};

use mazearena_sandbox::shortage::is_shortage;
use mazearena_sandbox::{HostFault, folders};

pub(super) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The paths that `pattern` matches, sorted, leaving out hidden ones. A path that exists is taken
/// as it is.
pub(super) fn matching_paths(base: &Path, pattern: &str) -> Result<Vec<PathBuf>, HostFault> {
    let pattern = pattern.replace('\\', "/");
    let literal = base.join(&pattern);
    if !has_wildcard(&pattern) || literal.exists() {
        return Ok(vec![literal]);
    }
    let mut matched = vec![base.to_path_buf()];
    for part in Path::new(&pattern) {
        let mut next = Vec::new();
        for folder in &matched {
            next.extend(expand(folder, &part.to_string_lossy())?);
        }
        matched = next;
    }
    matched.retain(|path| path.symlink_metadata().is_ok() && !is_hidden(path));
    Ok(matched)
}

/// The paths that one `part` of a pattern gives in `folder`. `**` is any number of folders.
///
/// `glob::glob` would pass over a name that is not UTF-8, and so leave its team out without a word.
fn expand(folder: &Path, part: &str) -> Result<Vec<PathBuf>, HostFault> {
    if !has_wildcard(part) {
        return Ok(vec![folder.join(part)]);
    }
    let Ok(pattern) = glob::Pattern::new(part) else {
        return Ok(Vec::new());
    };
    let is_any_depth = part == "**";
    let depths = if is_any_depth { 0..=usize::MAX } else { 1..=1 };
    let walk = folders::walk(folder)
        .follow_root_links(true)
        .min_depth(*depths.start())
        .max_depth(*depths.end())
        .sort_by_file_name();
    let mut matched = Vec::new();
    for entry in walk {
        match entry.map_err(folders::cause_of) {
            Ok(entry) if is_any_depth && !entry.path().is_dir() => {}
            Ok(entry) if pattern.matches(&entry.file_name().to_string_lossy()) => {
                matched.push(entry.into_path());
            }
            // A folder that the host could not list just now must not pass for an empty one.
            Err(error) if is_shortage(&error) => {
                return Err(HostFault(format!(
                    "can't list {}: {error}",
                    folder.display()
                )));
            }
            _ => {}
        }
    }
    Ok(matched)
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name.starts_with("__")
}

/// The part of `pattern` before the first name that has a wildcard.
pub(super) fn fixed_prefix(pattern: &str) -> PathBuf {
    Path::new(pattern)
        .iter()
        .take_while(|part| !has_wildcard(&part.to_string_lossy()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_in_any_part_of_a_path() {
        let base = tempfile::tempdir().unwrap();
        for folder in [
            "teams/b/bot",
            "teams/a/bot",
            "teams/a/old/bot",
            "teams/.git",
            "teams/c",
        ] {
            std::fs::create_dir_all(base.path().join(folder)).unwrap();
        }
        let absolute = format!("{}/teams/[ac]", base.path().display());
        for (pattern, expected) in [
            ("teams/*/", &["teams/a", "teams/b", "teams/c"][..]),
            ("teams\\?\\bot", &["teams/a/bot", "teams/b/bot"]),
            (
                "teams/**/bot",
                &["teams/a/bot", "teams/a/old/bot", "teams/b/bot"],
            ),
            (&absolute, &["teams/a", "teams/c"]),
            ("none/*", &[]),
        ] {
            let expected: Vec<_> = expected.iter().map(|path| base.path().join(path)).collect();
            assert_eq!(
                matching_paths(base.path(), pattern),
                Ok(expected),
                "{pattern}"
            );
        }
    }
}
