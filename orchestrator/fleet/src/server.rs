//! Reaching the NATS server, with credentials and TLS. No error or warning holds a credential.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_nats::jetstream::Context;
use async_nats::{ConnectError, ConnectErrorKind, ConnectOptions, ServerAddr};
use mazearena_text::{BadInput, MAX_CONFIG_BYTES, read_text};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use tokio::time::timeout;

use crate::connection::Connection;
use crate::error::ServerError;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long the first request may go unanswered before it is made again.
const FIRST_REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
const NKEY_SEED_LENGTH: usize = 58;

/// Where a NATS server is, and how to log in to it.
#[derive(Clone)]
pub struct Server {
    /// Such as `nats://host:4222` or `tls://user:password@host`.
    pub url: String,
    /// A file with `user:password`, a token, an NKey seed, or a `.creds` file's JWT.
    pub credentials: Option<PathBuf>,
    /// The certificate of the authority that signed the server's.
    pub authority: Option<PathBuf>,
    /// A certificate of our own, and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

impl Server {
    /// Whether there is anything that a bot must not see.
    pub(crate) fn has_secrets(&self) -> bool {
        self.url.contains('@') || self.credentials.is_some() || self.identity.is_some()
    }

    /// Connects, and checks that the server has JetStream. Later outages are waited out.
    pub(crate) async fn connect(&self) -> Result<Connection, BadInput> {
        let Some(address) = parse_address(&self.url) else {
            return Err(BadInput(
                "--nats needs a URL such as nats://host:4222 or tls://host:4222".into(),
            ));
        };
        // It has no user or password, so it is safe to show.
        let url = format!(
            "{}://{}:{}",
            address.scheme(),
            address.host(),
            address.port()
        );
        let options = self.options(&address)?;
        let Ok(opened) = timeout(CONNECT_TIMEOUT, Connection::open(&url, options)).await else {
            return Err(BadInput(format!(
                "{url} does not answer as a NATS server does; check the URL"
            )));
        };
        let connection = opened.map_err(|error| explain_connect_error(&url, &error))?;
        if let Err(cause) = check_jetstream(&connection.jetstream).await {
            return Err(BadInput(format!(
                "JetStream can't be used on the NATS server at {url} ({cause}); start it with \
                 `nats-server -js`"
            )));
        }
        Ok(connection)
    }

    fn options(&self, address: &ServerAddr) -> Result<ConnectOptions, BadInput> {
        let mut options = credentials_in_url(address);
        if let Some(path) = &self.credentials {
            options = add_credentials_file(options, path)?;
        }
        // The client opens these files itself. Reading them here first gives an error that names
        // the file.
        if let Some(authority) = &self.authority {
            read_text(authority, MAX_CONFIG_BYTES)?;
            options = options
                .require_tls(true)
                .add_root_certificates(authority.clone());
        }
        if let Some((certificate, key)) = &self.identity {
            read_text(certificate, MAX_CONFIG_BYTES)?;
            read_text(key, MAX_CONFIG_BYTES)?;
            options = options
                .require_tls(true)
                .add_client_certificate(certificate.clone(), key.clone());
        }
        Ok(options)
    }
}

fn parse_address(url: &str) -> Option<ServerAddr> {
    let address: ServerAddr = url.parse().ok()?;
    let url = address.clone().into_inner();
    if address.is_websocket() || url.host_str()?.is_empty() {
        return None;
    }
    Some(address)
}

fn credentials_in_url(address: &ServerAddr) -> ConnectOptions {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    match (address.username(), address.password()) {
        (Some(user), Some(password)) => {
            ConnectOptions::with_user_and_password(decode(user), decode(password))
        }
        (Some(token), None) => ConnectOptions::with_token(decode(token)),
        (None, _) => ConnectOptions::new(),
    }
}

fn add_credentials_file(options: ConnectOptions, path: &Path) -> Result<ConnectOptions, BadInput> {
    let contents = read_text(path, MAX_CONFIG_BYTES)?;
    let text = contents.trim();
    if text.contains("BEGIN NATS") {
        // The client's parser needs the last line to be ended.
        return options
            .credentials(&format!("{text}\n"))
            .map_err(|error| BadInput::at(path, error));
    }
    if text.lines().count() != 1 {
        return Err(BadInput::at(
            path,
            "expected one line with user:password, a token or an NKey seed, or a .creds file",
        ));
    }
    if let Some((user, password)) = text.split_once(':') {
        Ok(options.user_and_password(user.into(), password.into()))
    } else if text.starts_with("SU") && text.len() == NKEY_SEED_LENGTH {
        Ok(options.nkey(text.into()))
    } else {
        Ok(options.token(text.into()))
    }
}

fn explain_connect_error(url: &str, error: &ConnectError) -> BadInput {
    let is_refused = matches!(
        error.kind(),
        ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation
    );
    // The client has no kind of error for a server without TLS, and gives some bad certificates as
    // I/O errors. Only its words tell them apart, and they choose nothing but the advice.
    let words = error.to_string();
    let message = if is_refused {
        format!(
            "the NATS server at {url} refused the credentials; give the right ones with \
             --nats-creds"
        )
    } else if words.contains("require_tls") {
        format!("TLS was asked for, but the NATS server at {url} does not offer it")
    } else if error.kind() == ConnectErrorKind::Tls || words.contains("certificate") {
        format!("TLS with the NATS server at {url} failed ({error}); see --nats-ca and --nats-cert")
    } else {
        format!(
            "can't reach a NATS server at {url} ({error}); check the URL, and that the server is \
             running"
        )
    };
    BadInput(message)
}

async fn check_jetstream(jetstream: &Context) -> Result<(), ServerError> {
    // When the first requests that a 2.9 server gets come at once, it can leave some of them
    // unanswered.
    let account = match timeout(FIRST_REQUEST_TIMEOUT, account_info(jetstream)).await {
        Ok(answer) => answer?,
        Err(_) => account_info(jetstream).await?,
    };
    match account.pointer("/error/description") {
        Some(description) => Err(ServerError::new(description.to_string())),
        None => Ok(()),
    }
}

/// The client's own `query_account` can't read the answer of a 2.9 server.
async fn account_info(jetstream: &Context) -> Result<Value, ServerError> {
    Ok(jetstream.request("INFO", &()).await?)
}
