//! Requests to a site's API, with every failure put into plain words.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use mazearena_referee::Failure;
use mazearena_sandbox::HostFault;
use mazearena_text::{BadInput, printable};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::header::{AUTHORIZATION, EXPECT, LOCATION};
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::address::SiteAddress;

/// How long any request but the upload may take.
const SHORT_WAIT: Duration = Duration::from_secs(20);
/// The site answers an upload only once it has built and tried it.
const UPLOAD_WAIT: Duration = Duration::from_secs(30 * 60);
const MAX_MESSAGE: usize = 500;

/// The body of a request that the site has refused.
#[derive(Deserialize)]
struct Refusal {
    error: String,
    deadline: Option<Timestamp>,
}

pub(super) struct Client<'a> {
    agent: Agent,
    address: &'a SiteAddress,
}

pub(super) fn mistake(cause: impl Into<String>) -> Failure {
    BadInput(cause.into()).into()
}

pub(super) fn past_deadline(deadline: Timestamp) -> Failure {
    let local = deadline.to_zoned_datetime(TimeZone::system());
    mistake(format!(
        "the deadline passed on {}, so nothing was uploaded; only the organiser can extend it",
        local.strftime("%A %-d %B %Y at %H:%M %Z")
    ))
}

fn is_about_certificate(error: &io::Error) -> bool {
    let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(rustls::Error::InvalidCertificate(_)))
}

impl Client<'_> {
    /// It follows no redirect, so the token goes only where the student has said.
    pub fn new(address: &SiteAddress) -> Client<'_> {
        let authorities = if cfg!(feature = "system-certificates") {
            RootCerts::PlatformVerifier
        } else {
            RootCerts::WebPki
        };
        #[expect(
            deprecated,
            reason = "the other provider needs more than a C compiler to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(authorities)
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(SHORT_WAIT));
        if address.is_local {
            config = config.proxy(None);
        }
        Client {
            agent: config.build().into(),
            address,
        }
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str, token: Option<&str>) -> Result<T, Failure> {
        let mut request = self.agent.get(format!("{}{path}", self.address));
        if let Some(token) = token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        self.read(request.call().map_err(|error| self.unreachable(error))?)
    }

    /// A bot that fails its check gives a report too, and no error.
    pub fn upload<T: DeserializeOwned>(
        &self,
        path: &str,
        token: &str,
        content: &[u8],
    ) -> Result<T, Failure> {
        let request = self.agent.post(format!("{}{path}", self.address));
        let request = request.config().timeout_global(Some(UPLOAD_WAIT)).build();
        // A refusal then comes before the file is sent, and not as a broken connection.
        let sent = request
            .header(EXPECT, "100-continue")
            .header(AUTHORIZATION, format!("Bearer {token}"))
            .send(content);
        let response = sent.map_err(|error| self.lost_upload(error))?;
        match response.status() {
            status @ (StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT) => {
                Err(self.lost_upload(status))
            }
            _ => self.read(response),
        }
    }

    fn read<T: DeserializeOwned>(&self, mut response: Response<Body>) -> Result<T, Failure> {
        let status = response.status();
        let location = response.headers().get(LOCATION);
        if let Some(location) = location.filter(|_| status.is_redirection()) {
            let location = printable(&String::from_utf8_lossy(location.as_bytes()), MAX_MESSAGE);
            return Err(mistake(format!(
                "the address {} leads on to {location}; if that is your class's site, give it to --to",
                self.address
            )));
        }
        let body = response.body_mut().read_to_vec();
        let body = body.map_err(|error| self.unreachable(error))?;
        if status.is_success() || status == StatusCode::UNPROCESSABLE_ENTITY {
            return serde_json::from_slice(&body).map_err(|_| self.another_site());
        }
        Err(match serde_json::from_slice(&body) {
            Ok(refusal) => self.refused(status, &refusal),
            Err(_) if status == StatusCode::PAYLOAD_TOO_LARGE => mistake(
                "the upload is too large for the site; leave out what the bot does not need",
            ),
            Err(_) if status.is_server_error() => {
                let address = self.address;
                HostFault(format!(
                    "the site at {address} is down ({status}); try again later"
                ))
                .into()
            }
            Err(_) => self.another_site(),
        })
    }

    fn refused(&self, status: StatusCode, refusal: &Refusal) -> Failure {
        if let Some(deadline) = refusal.deadline {
            return past_deadline(deadline);
        }
        let message = printable(&refusal.error, MAX_MESSAGE);
        match status {
            StatusCode::UNAUTHORIZED => mistake(format!(
                "the site at {} does not know this token. Check that it is whole, or ask the \
                 organiser for a new one",
                self.address
            )),
            StatusCode::NOT_FOUND => self.another_site(),
            StatusCode::TOO_MANY_REQUESTS => HostFault(message).into(),
            _ if status.is_server_error() => HostFault(message).into(),
            _ => mistake(message),
        }
    }

    fn another_site(&self) -> Failure {
        mistake(format!(
            "something answers at {}, but it is not a class's site; check the address",
            self.address
        ))
    }

    fn unreachable(&self, error: ureq::Error) -> Failure {
        let cause = match error {
            ureq::Error::Timeout(_) => "it did not answer in time".into(),
            ureq::Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
                "nothing answers there".into()
            }
            ureq::Error::Io(error) if is_about_certificate(&error) => {
                format!("this computer does not trust its certificate ({error})")
            }
            ureq::Error::Io(error) if error.kind() == ErrorKind::InvalidData => {
                format!("no secure connection can be made ({error}), so it may need http://")
            }
            ureq::Error::Io(error) => error.to_string(),
            other => other.to_string(),
        };
        mistake(format!(
            "can't reach {}: {}. Check the address and your connection",
            self.address,
            printable(&cause, MAX_MESSAGE)
        ))
    }

    fn lost_upload(&self, cause: impl Display) -> Failure {
        let fault = HostFault(format!(
            "no report came ({cause}). The upload may have arrived, so look at {}/my-bot",
            self.address
        ));
        fault.into()
    }
}
