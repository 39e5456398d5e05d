//! The URL of a bot that somebody else runs.

use http::Uri;

/// Checks a bot's URL.
pub(crate) fn parse_url(url: &str) -> Result<Uri, &'static str> {
    let uri: Uri = url.parse().map_err(|_| "this is not a URL")?;
    let authority = uri.authority().map_or("", |authority| authority.as_str());
    if authority.contains('@') {
        return Err("a bot's URL can't hold a user or a password, since logs show it");
    }
    if uri.port().is_none() && uri.host() != Some(authority) {
        return Err("the URL's port must be from 1 to 65535");
    }
    if uri.scheme_str() != Some("http") || authority.is_empty() {
        return Err("a bot's URL must begin with http://");
    }
    Ok(uri)
}
