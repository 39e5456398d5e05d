//! Finds the names of the files that a program has hard-coded.

use super::code::{Code, mentions};
use crate::source::Token;

/// Stands for the part of a file's name that the program fills in.
pub(super) const FILLED_IN: &str = "{}";
const MAX_PATH_BYTES: usize = 200;

/// The paths in `code` that end in one of `suffixes`, in order.
pub(super) fn hard_coded_paths(code: &Code<'_>, suffixes: &[&str]) -> Vec<String> {
    let mut paths = Vec::new();
    for line in code.lines() {
        for (index, token) in line.iter().enumerate() {
            let Some(string) = token.quoted() else {
                continue;
            };
            let has_suffix = suffixes.iter().any(|suffix| string.ends_with(suffix));
            let is_help = mentions(&line[index.saturating_sub(2)..index], &["help", "print"]);
            if has_suffix && string.len() <= MAX_PATH_BYTES && !is_help {
                paths.push(with_placeholder(&whole_path(&line[..index], string)));
            }
        }
    }
    paths
}

/// A path that ends in `last`, with the parts that the tokens `before` it put in front.
fn whole_path(before: &[Token], last: &str) -> String {
    let is_joined = before.iter().any(|token| token.is("join"));
    match before {
        // As in `"moves_" + name + ".txt"`.
        [earlier @ .., plus] if plus.is("+") => {
            let start = earlier
                .iter()
                .rposition(|token| token.is("(") || token.is("="));
            let first = earlier.get(start.map_or(0, |start| start + 1));
            let prefix = first.and_then(Token::quoted).unwrap_or_default();
            let is_whole_name = !last.starts_with(['.', '_', '-']);
            if is_whole_name {
                format!("{prefix}{}", last.trim_start_matches(['/', '\\']))
            } else {
                format!("{prefix}{FILLED_IN}{last}")
            }
        }
        // As in `join("data", "maze.json")`, and in `Path("data") / "maze.json"`.
        [earlier @ .., folder, separator]
            if separator.is("/") || (separator.is(",") && is_joined) =>
        {
            let (earlier, folder) = match earlier {
                [rest @ .., name] if folder.is(")") => (rest, name),
                _ => (earlier, folder),
            };
            match folder.quoted() {
                Some(folder) => whole_path(earlier, &format!("{folder}/{last}")),
                None => last.into(),
            }
        }
        _ => last.into(),
    }
}

/// Replaces `{name}`, `${name}` or `%s` with [`FILLED_IN`].
fn with_placeholder(path: &str) -> String {
    if let Some((prefix, rest)) = path.split_once('{')
        && let Some((_, suffix)) = rest.rsplit_once('}')
    {
        return format!("{}{FILLED_IN}{suffix}", prefix.trim_end_matches('$'));
    }
    path.replace("%s", FILLED_IN)
}
