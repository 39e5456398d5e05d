//! Paths in an event file, which may have wildcards.

use std::path::{Path, PathBuf};

use mazearena_sandbox::HostFault;
use mazearena_sandbox::shortage::is_shortage;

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
    let escaped_base = glob::Pattern::escape(&base.to_string_lossy());
    let whole = Path::new(&escaped_base).join(pattern.trim_end_matches('/'));
    let Ok(paths) = glob::glob(&whole.to_string_lossy()) else {
        return Ok(Vec::new());
    };
    let mut matched = Vec::new();
    for path in paths {
        match path {
            Ok(path) if !is_hidden(&path) => matched.push(path),
            // A folder that the host could not list just now must not pass for an empty one.
            Err(error) if is_shortage(error.error()) => return Err(HostFault(error.to_string())),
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
