//! Results go to stdout and everything else to stderr. Neither panics when its reader has gone.

use std::fmt::Display;
use std::io;
use std::io::Write;
use std::path::Path;

use serde::Serialize;

/// Prints text that ends in its own newline.
pub fn print(text: impl Display) -> io::Result<()> {
    print_bytes(text.to_string().as_bytes())
}

/// Prints a file's content, in whatever encoding it has.
pub fn print_bytes(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush())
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

/// A path as it must be typed in a shell.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) {
        // A backslash is plain there, and cmd knows only double quotes.
        let is_plain = |symbol: char| symbol.is_alphanumeric() || r"\/:._-".contains(symbol);
        if text.chars().all(is_plain) {
            return text.into();
        }
        return format!("\"{text}\"");
    }
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
