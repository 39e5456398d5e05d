//! Errors in JSON files, in words.

/// Describes a parse error as `line L, column C: cause`.
pub fn describe(error: &serde_json::Error) -> String {
    format!(
        "line {}, column {}: {}",
        error.line(),
        error.column(),
        cause(error)
    )
}

/// A parse error without its place.
pub fn cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    crate::printable(
        text.rsplit_once(" at line ")
            .map_or(&text, |(cause, _)| cause),
        300,
    )
}
