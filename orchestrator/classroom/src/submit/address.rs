//! The address of a class's site, as a student copies it.

use std::fmt;
use std::net::IpAddr;

use mazearena_text::{BadInput, printable};
use percent_encoding::percent_decode_str;
use ureq::http::Uri;

/// The first part of the path of each of the site's own pages.
const PAGES: [&str; 5] = ["events", "my-bot", "matches", "organiser", "api"];

/// Where a site is, with whatever else its address said.
#[derive(Debug, PartialEq)]
pub struct SiteAddress {
    /// With no slash at its end.
    root: String,
    /// Whether it is on this machine.
    pub(super) is_local: bool,
    /// The event whose page the address is of.
    pub event: Option<String>,
    /// What followed `#`, where a sign-in link has its token.
    pub fragment: Option<String>,
}

impl SiteAddress {
    /// Reads the address of the site, or of any of its pages.
    pub fn parse(given: &str) -> Result<SiteAddress, BadInput> {
        let (text, fragment) = match given.trim().split_once('#') {
            Some((text, fragment)) => (text, Some(fragment.to_owned())),
            None => (given.trim(), None),
        };
        let not_an_address = || {
            BadInput(format!(
                "`{}` is not a web address; copy the address of your class's site from your browser",
                printable(text, 200)
            ))
        };
        let has_scheme = text.contains("://");
        let prefix = if has_scheme { "" } else { "https://" };
        let uri: Uri = format!("{prefix}{text}")
            .parse()
            .map_err(|_| not_an_address())?;
        let authority = uri.authority().ok_or_else(not_an_address)?;
        let is_local = is_local(authority.host());
        let scheme = match uri.scheme_str() {
            _ if is_local && !has_scheme => "http",
            Some(scheme @ ("http" | "https")) => scheme,
            _ => return Err(not_an_address()),
        };

        let parts: Vec<&str> = uri.path().split('/').filter(|it| !it.is_empty()).collect();
        let page = parts.iter().position(|part| PAGES.contains(part));
        let (base, page) = parts.split_at(page.unwrap_or(parts.len()));
        let mut query = uri.query().unwrap_or_default().split('&');
        let event = match page {
            ["events", event, ..] | ["api", "events", event, ..] => Some(*event),
            _ => query.find_map(|pair| pair.strip_prefix("event=")),
        };
        let base: String = base.iter().map(|part| format!("/{part}")).collect();
        Ok(SiteAddress {
            root: format!("{scheme}://{authority}{base}"),
            is_local,
            event: event.map(|id| percent_decode_str(id).decode_utf8_lossy().into_owned()),
            fragment,
        })
    }
}

fn is_local(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

impl fmt::Display for SiteAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.root)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_page_gives_its_site_and_its_event() {
        for (given, root, event) in [
            ("https://a.example/", "https://a.example", None),
            (" a.example/arena ", "https://a.example/arena", None),
            ("localhost:8080", "http://localhost:8080", None),
            ("HTTP://a.example/my-bot#mza_1", "http://a.example", None),
            (
                "a.example/my-bot?event=cup",
                "https://a.example",
                Some("cup"),
            ),
            (
                "http://[::1]:80/x/events/week%201/learn",
                "http://[::1]:80/x",
                Some("week 1"),
            ),
        ] {
            let address = SiteAddress::parse(given).unwrap();
            assert_eq!((&*address.root, address.event.as_deref()), (root, event));
        }
        for given in [
            "",
            "my class",
            "ftp://a.example",
            "http://",
            "my class#mza_1",
        ] {
            let error = SiteAddress::parse(given).unwrap_err().0;
            assert!(error.contains("not a web address") && !error.contains("mza_"));
        }
    }
}
