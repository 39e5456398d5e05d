//! Results go to stdout and everything else to stderr. Neither panics when its reader has gone.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

/// Prints text that ends in its own newline.
pub fn print(text: impl Display) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(text.to_string().as_bytes())
        .and_then(|()| stdout.flush())
}

/// Prints one line of JSON.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    print(serde_json::to_string(value)? + "\n")
}

/// Prints a line of progress or diagnosis.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// A hidden file beside `path`.
pub fn companion(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(format!(
        ".{}.{suffix}",
        path.file_name().unwrap_or_default().to_string_lossy()
    ))
}

/// Replaces a file at a stroke, so that no reader sees it half written.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, content);
    }
    let draft = companion(path, &format!("{}.tmp", std::process::id()));
    fs::write(&draft, content)
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

/// A path as it must be typed in a shell.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
