//! Reads what a bot or its build wrote to stderr.

use std::path::Path;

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

/// The line that says what went wrong, with its place in the bot's own code if that is given apart.
pub(super) fn key_line(output: &str) -> Option<String> {
    let lines: Vec<&str> = output.lines().collect();
    let (error, place) = python_error(&lines).or_else(|| other_error(&lines))?;
    let error = error.trim();
    Some(match place {
        Some(place) if !error.contains(&place) => format!("{error} ({place})"),
        _ => error.into(),
    })
}

/// A Python traceback ends with its error. Only the bot's own files have relative paths in it.
fn python_error<'a>(lines: &[&'a str]) -> Option<(&'a str, Option<String>)> {
    let frame_of = |line: &'a str| {
        line.trim_start()
            .strip_prefix("File \"")?
            .split_once("\", line ")
    };
    let last_frame = lines.iter().rposition(|line| frame_of(line).is_some())?;
    let error = lines[last_frame..]
        .iter()
        .find(|line| !line.starts_with(' '))?;
    let mut frames = lines.iter().filter_map(|line| frame_of(line));
    let is_own = |file: &str| !file.starts_with(['/', '<', '~']) && Path::new(file).is_relative();
    let own_frame = frames.rfind(|(file, _)| is_own(file));
    let place = own_frame.map(|(file, rest)| {
        let number = rest.split(',').next().unwrap_or(rest);
        format!("{file}, line {number}")
    });
    Some((error, place))
}

/// Compilers, Java, Node and Rust give the error first.
fn other_error<'a>(lines: &[&'a str]) -> Option<(&'a str, Option<String>)> {
    let signs = [
        "error:",
        "error[",
        "Error:",
        "Exception",
        "panicked",
        "undefined reference",
    ];
    let is_error = |line: &&str| signs.iter().any(|sign| line.contains(sign));
    let start = lines.iter().position(is_error)?;
    let mut words = lines[start..]
        .iter()
        .flat_map(|line| line.split([' ', '(', ')']));
    let is_place = |word: &&str| {
        let suffixes = [".java:", ".js:", ".mjs:", ".rs:"];
        suffixes.iter().any(|suffix| word.contains(suffix))
    };
    let place = words
        .find(is_place)
        .map(|word| word.trim_start_matches("file://"));
    Some((lines[start], place.map(String::from)))
}

/// The last line that says that a module or a library is missing.
pub(super) fn missing_module(stderr: &str) -> Option<&str> {
    stderr
        .lines()
        .rfind(|line| MISSING_MODULE_SIGNS.iter().any(|sign| line.contains(sign)))
}

/// Whether Python refused one of the bot's files, and not a text that the bot had it evaluate.
pub(super) fn has_bad_syntax(stderr: &str) -> bool {
    let has_any = |signs: [&str; 2]| signs.iter().any(|sign| stderr.contains(sign));
    has_any(["SyntaxError", "IndentationError"]) && !has_any(["<unknown>", "<string>"])
}

/// The string in a Python `KeyError`.
pub(super) fn missing_key(stderr: &str) -> Option<&str> {
    let (_, rest) = stderr.rsplit_once("KeyError: '")?;
    rest.split('\'').next()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_that_matters_is_found_in_each_language() {
        for (output, expected) in [
            (
                "thinking\nTraceback (most recent call last):\n  File \"bot.py\", line 9, in <module>\n    \
                 main()\n  File \"lib/io.py\", line 3, in main\n    json.load(f)\n  \
                 File \"~/.pyenv/lib/json.py\", line 293, in load\n    return x\nValueError: no JSON\nbye",
                Some("ValueError: no JSON (lib/io.py, line 3)"),
            ),
            (
                "Exception in thread \"main\" java.lang.NullPointerException\n    at Bot.main(Bot.java:7)",
                Some("Exception in thread \"main\" java.lang.NullPointerException (Bot.java:7)"),
            ),
            (
                "bot.c: In function 'main':\nbot.c:1:21: error: expected ';'\nmake: *** Error 1",
                Some("bot.c:1:21: error: expected ';'"),
            ),
            ("I am at [1, 2]", None),
        ] {
            assert_eq!(key_line(output).as_deref(), expected);
        }
    }
}
