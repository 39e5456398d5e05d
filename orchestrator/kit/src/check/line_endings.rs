//! The finding for a script that can't start because it was saved on Windows.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use mazearena_referee::bot::inner_path;
use mazearena_text::printable;

use super::report::Finding;

const START_BYTES: u64 = 4096;

/// Looks at the script that `command` runs from `folder`. Only the system, reading a `#!` line, and
/// shells mind the line endings.
pub(super) fn finding(command: &[String], folder: &Path) -> Option<Finding> {
    let (script, needs_shebang) = match command {
        [shell, script, ..] if shell == "sh" || shell == "bash" => (script, false),
        [script, ..] => (script, true),
        [] => return None,
    };
    let path = folder.join(inner_path("command", "", script).ok()?);
    if path.is_symlink() || !path.is_file() {
        return None;
    }
    let mut start = Vec::new();
    let file = File::open(path).ok()?;
    file.take(START_BYTES).read_to_end(&mut start).ok()?;
    let first_line = start.split(|&byte| byte == b'\n').next()?;
    if !first_line.ends_with(b"\r") || (needs_shebang && !first_line.starts_with(b"#!")) {
        return None;
    }
    let problem = format!(
        "`{}` has Windows line endings (CRLF), which keep it from running on Linux.",
        printable(script, 100)
    );
    let advice = "Save it with LF line endings, which most editors offer in their status bar. Or \
                  do without it, and put its command in bot.toml.";
    Some(Finding::error("line-endings", problem, advice))
}
