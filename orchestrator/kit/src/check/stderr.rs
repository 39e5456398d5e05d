//! Reads what a bot or its build wrote to stderr.

use mazearena_text::printable;

/// How many lines a report quotes.
const QUOTED_LINES: usize = 25;
const MAX_LINE_LENGTH: usize = 300;
/// How Python, Node, Ruby, Java and the dynamic linker say that something is not installed.
const MISSING_MODULE_SIGNS: [&str; 6] = [
    "No module named",
    "Cannot find module",
    "Cannot find package",
    "cannot load such file",
    "NoClassDefFoundError",
    "cannot open shared object file",
];

/// The end of a program's output, safe to show.
pub(super) fn last_lines(output: &str) -> String {
    let lines: Vec<&str> = output.trim_end().lines().collect();
    let first_quoted = lines.len().saturating_sub(QUOTED_LINES);
    let quoted: Vec<String> = lines[first_quoted..].iter().copied().map(tidy).collect();
    quoted.join("\n")
}

/// The last line that says that a module or a library is missing.
pub(super) fn missing_module(stderr: &str) -> Option<&str> {
    stderr
        .lines()
        .rfind(|line| MISSING_MODULE_SIGNS.iter().any(|sign| line.contains(sign)))
}

/// Whether Python's `multiprocessing` failed because it was refused a Unix socket, which its start
/// method `forkserver` needs.
pub(super) fn was_refused_fork_server(stderr: &str) -> bool {
    stderr.contains("forkserver") && stderr.contains("PermissionError")
}

/// The same for its `Manager`, which needs one with any start method.
pub(super) fn was_refused_manager(stderr: &str) -> bool {
    stderr.contains("multiprocessing/managers.py") && stderr.contains("PermissionError")
}

fn tidy(line: &str) -> String {
    printable(&line.replace('\t', "    "), MAX_LINE_LENGTH)
}
