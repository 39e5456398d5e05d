//! The path under which a proxy has the site, such as `/arena`.

use std::fmt;
use std::str::FromStr;

use axum::http::Uri;

/// Empty for a site at the root. Otherwise it starts with a slash, and does not end with one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BasePath(String);

impl FromStr for BasePath {
    type Err = &'static str;

    /// It goes into the pages as it is, so it has only characters that need no escaping anywhere.
    fn from_str(text: &str) -> Result<BasePath, Self::Err> {
        let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "-_.~".contains(symbol);
        let mut path = String::new();
        for part in text.split('/').filter(|part| !part.is_empty()) {
            if !part.chars().all(is_plain) || part.trim_matches('.').is_empty() {
                return Err(
                    "expected a path such as /arena, of letters, digits, `-`, `_`, `.` and `~`",
                );
            }
            path += &format!("/{part}");
        }
        Ok(BasePath(path))
    }
}

impl fmt::Display for BasePath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl BasePath {
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// A request's address without this path, if it has it. Some proxies have taken it off already.
    pub(crate) fn strip_from(&self, uri: &Uri) -> Option<Uri> {
        if self.is_root() {
            return None;
        }
        let rest = uri.path_and_query()?.as_str().strip_prefix(&self.0)?;
        match rest.chars().next() {
            Some('/') => rest.parse().ok(),
            None | Some('?') => format!("/{rest}").parse().ok(),
            Some(_) => None,
        }
    }
}
