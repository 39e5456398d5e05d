//! Reads requirements files, and lets through only lines that can't lead to a build from source.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use mazearena_text::{BadInput, MAX_CONFIG_BYTES, printable, read_text};
use regex::Regex;

/// A name, perhaps with extras, versions, a marker and hashes, and with no address or path.
static BY_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[[:alnum:]][\w.-]*\s*(\[[\w\s.,-]*\])?";
    let versions = r"\s*(\(?[<>=!~][\w\s<>=!~.,*+]*\)?)?";
    let marker = r#"(;[\w\s<>=!~.,'"()]*)?"#;
    let hashes = r"(\s+--hash=\w+:\w+)*";
    Regex::new(&format!("^{name}{versions}{marker}{hashes}$")).expect("the pattern is valid")
});
/// pip takes a name that ends in one of these for a file.
const ARCHIVE_SUFFIXES: [&str; 9] = [
    ".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".xz", ".txz", ".lz",
];
const INDEX_OPTIONS: [&str; 6] = [
    "-i",
    "--index-url",
    "--extra-index-url",
    "--no-index",
    "--trusted-host",
    "--pre",
];
const FOLDER_OPTIONS: [&str; 2] = ["-f", "--find-links"];

/// The lines of all the `files` as one file, sorted and each once.
pub(super) fn merge(files: &[PathBuf]) -> Result<String, BadInput> {
    let mut lines = BTreeSet::new();
    for file in files {
        let text = read_text(file, MAX_CONFIG_BYTES)?;
        let mut whole_line = String::new();
        for (number, line) in (1..).zip(text.lines().chain([""])) {
            whole_line += without_comment(line).trim_end_matches('\\');
            if without_comment(line).ends_with('\\') {
                continue;
            }
            let checked = check(whole_line.trim(), file.parent().unwrap_or(Path::new("")));
            lines.extend(
                checked.map_err(|cause| BadInput::at(file, format!("line {number}: {cause}")))?,
            );
            whole_line.clear();
        }
    }
    if lines.iter().all(|line| line.starts_with('-')) {
        let cause = "no package is listed; write one on each line, such as `numpy`";
        return Err(BadInput::at(&files[0], cause));
    }
    Ok(lines.into_iter().map(|line| line + "\n").collect())
}

fn without_comment(line: &str) -> &str {
    if line.trim_start().starts_with('#') {
        return "";
    }
    line.split(" #").next().unwrap_or(line).trim_end()
}

/// A line as the installer is to get it, with any path made absolute. `base` is its file's folder.
fn check(line: &str, base: &Path) -> Result<Option<String>, String> {
    if line.is_empty() {
        return Ok(None);
    }
    let (first, rest) = line.split_once([' ', '=']).unwrap_or((line, ""));
    let rest = rest.trim();
    let is_one_value = !rest.contains(char::is_whitespace);
    let name = line
        .split(|symbol: char| "<>=!~;[ ".contains(symbol))
        .next()
        .unwrap_or(line);
    let is_archive = ARCHIVE_SUFFIXES
        .iter()
        .any(|suffix| name.to_lowercase().ends_with(suffix));

    if INDEX_OPTIONS.contains(&first) && is_one_value {
        Ok(Some(line.into()))
    } else if FOLDER_OPTIONS.contains(&first) && is_one_value {
        Ok(Some(format!("--find-links {}", locate(rest, base)?)))
    } else if line.ends_with(".whl")
        && !line.starts_with('-')
        && !line.contains([' ', '#', '?', ';'])
    {
        Ok(Some(locate(line, base)?))
    } else if BY_NAME.is_match(line) && !is_archive {
        Ok(Some(line.into()))
    } else {
        Err(format!(
            "`{}` is neither a package's name nor a wheel, and only wheels are installed; write a \
             name, such as `numpy>=2`",
            printable(line, 100)
        ))
    }
}

/// An address as it is, or a path as an address, in which a space can't split it.
fn locate(place: &str, base: &Path) -> Result<String, String> {
    if place.contains("://") {
        return Ok(place.into());
    }
    let path = base
        .join(place)
        .canonicalize()
        .map_err(|error| format!("`{}`: {error}", printable(place, 200)))?;
    let escaped = path
        .to_string_lossy()
        .replace('%', "%25")
        .replace(' ', "%20");
    Ok(format!("file://{escaped}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(text: &str) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("requirements.txt");
        std::fs::write(&file, text).unwrap();
        merge(&[file]).map_err(|error| error.0)
    }

    #[test]
    fn names_are_taken_however_they_are_written() {
        let text = "\u{feff}# ours\r\nscipy[all] >= 1, <2 ; python_version > '3'  # why\r\n\r\n\
                    numpy==2.0 \\\r\n --hash=sha256:ab\r\nsix\r\nsix\r\n--no-index";
        assert_eq!(
            merged(text).unwrap(),
            "--no-index\nnumpy==2.0  --hash=sha256:ab\nscipy[all] >= 1, <2 ; python_version > '3'\nsix\n"
        );
    }

    #[test]
    fn whatever_could_build_from_source_is_refused() {
        for line in [
            "-e .",
            ".",
            "./mine",
            "mine.tar.gz",
            "git+https://example.org/mine",
            "mine @ https://example.org/mine.zip",
            "https://example.org/mine.zip#x.whl",
            "--no-binary :all:",
            "-i https://example.org --no-binary :all:",
            "six --no-binary :all:",
            "-r other.txt",
        ] {
            let error = merged(&format!("six\n{line}\n")).unwrap_err();
            assert!(
                error.contains("line 2: `") && error.contains("only wheels"),
                "{error}"
            );
        }
    }
}
