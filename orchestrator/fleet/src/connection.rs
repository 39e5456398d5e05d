//! Reaching the NATS server, with credentials and TLS. No message ever holds a credential.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::jetstream::Context;
use async_nats::{ConnectErrorKind, ConnectOptions, Event, ServerAddr, jetstream};
use mazearena_text::{BadInput, MAX_CONFIG_BYTES, read_text};
use percent_encoding::percent_decode_str;
use serde_json::Value;

/// Where a NATS server is, and how to get in.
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

/// A connection that mends itself.
#[derive(Clone)]
pub(crate) struct Connection {
    pub jetstream: Context,
    /// How many times it has been made.
    connects: Arc<AtomicU64>,
}

impl Connection {
    pub fn is_up(&self) -> bool {
        self.jetstream.client().connection_state() == State::Connected
    }

    /// A number that changes with each reconnection.
    pub fn epoch(&self) -> u64 {
        self.connects.load(Ordering::Relaxed)
    }

    /// Whether there has been no break since `epoch` was read.
    pub fn has_held_since(&self, epoch: u64) -> bool {
        self.is_up() && self.epoch() == epoch
    }
}

impl Server {
    fn options(&self, address: &ServerAddr) -> Result<ConnectOptions, BadInput> {
        let plain = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut options = match (address.username(), address.password()) {
            (Some(user), Some(password)) => {
                ConnectOptions::with_user_and_password(plain(user), plain(password))
            }
            (Some(token), None) => ConnectOptions::with_token(plain(token)),
            _ => ConnectOptions::new(),
        };
        if let Some(path) = &self.credentials {
            let text = read_text(path, MAX_CONFIG_BYTES)?;
            options = match (text.trim(), text.trim().split_once(':')) {
                (text, _) if text.contains("BEGIN NATS") => {
                    // The client's parser needs the last line to be ended.
                    options
                        .credentials(&format!("{text}\n"))
                        .map_err(|error| BadInput::at(path, error))?
                }
                (text, _) if text.lines().count() != 1 => {
                    return Err(BadInput::at(
                        path,
                        "expected one line with user:password, a token or an NKey seed, or a .creds file",
                    ));
                }
                (_, Some((user, password))) => {
                    options.user_and_password(user.into(), password.into())
                }
                (seed, None) if seed.starts_with("SU") && seed.len() == 58 => {
                    options.nkey(seed.into())
                }
                (token, None) => options.token(token.into()),
            };
        }
        let files = self.authority.iter().chain(
            self.identity
                .iter()
                .flat_map(|(certificate, key)| [certificate, key]),
        );
        for path in files {
            read_text(path, MAX_CONFIG_BYTES)?;
            options = options.require_tls(true);
        }
        options = self.authority.iter().fold(options, |options, path| {
            options.add_root_certificates(path.clone())
        });
        Ok(self
            .identity
            .iter()
            .cloned()
            .fold(options, |options, (certificate, key)| {
                options.add_client_certificate(certificate, key)
            }))
    }

    /// Whether there is anything that a bot must not see.
    pub(crate) fn has_secrets(&self) -> bool {
        self.url.contains('@') || self.credentials.is_some() || self.identity.is_some()
    }

    /// Connects, and checks that the server has JetStream. Later outages are waited out.
    pub(crate) async fn connect(&self) -> Result<Connection, BadInput> {
        let address = self.url.parse::<ServerAddr>().ok().filter(|address| {
            !address.is_websocket()
                && address
                    .clone()
                    .into_inner()
                    .host_str()
                    .is_some_and(|host| !host.is_empty())
        });
        let address = address.ok_or_else(|| {
            BadInput("--nats needs a URL such as nats://host:4222 or tls://host:4222".into())
        })?;
        let place = format!(
            "{}://{}:{}",
            address.scheme(),
            address.host(),
            address.port()
        );
        let connects = Arc::new(AtomicU64::new(0));
        let counter = connects.clone();
        let options = self
            .options(&address)?
            .name("mazearena")
            .ping_interval(Duration::from_secs(5))
            .event_callback(move |event| {
                match event {
                    Event::Connected if counter.fetch_add(1, Ordering::Relaxed) > 0 => {
                        tracing::info!("the NATS server is back")
                    }
                    Event::Disconnected => {
                        tracing::warn!(
                            "the NATS server has gone; waiting for it, with nothing lost"
                        )
                    }
                    Event::ServerError(error) => tracing::warn!("the NATS server says: {error}"),
                    _ => {}
                }
                async {}
            });
        let options = options.reconnect_delay_callback(|tries| {
            Duration::from_millis(100 * tries.saturating_sub(1).min(10) as u64)
        });
        let connected =
            tokio::time::timeout(Duration::from_secs(10), options.connect(place.as_str())).await;
        let connected = connected.map_err(|_| {
            BadInput(format!(
                "{place} does not answer as a NATS server does; check the URL"
            ))
        })?;
        let client = connected.map_err(|error| {
            BadInput(match error.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                    format!("the NATS server at {place} refused the credentials; give the right ones with --nats-creds")
                }
                _ if error.to_string().contains("require_tls") => {
                    format!("TLS was asked for, but the NATS server at {place} does not offer it")
                }
                _ if error.kind() == ConnectErrorKind::Tls || error.to_string().contains("certificate") => {
                    format!("TLS with the NATS server at {place} failed ({error}); see --nats-ca and --nats-cert")
                }
                _ => format!(
                    "can't reach a NATS server at {place} ({error}); check the URL, and that the server is running"
                ),
            })
        })?;
        let jetstream = jetstream::new(client);
        // The client's own `query_account` can't read the answer of a 2.9 server.
        let ask = || async {
            jetstream
                .request::<_, _, Value>("INFO", &())
                .await
                .map_err(|error| error.to_string())
        };
        // When the first requests that a 2.9 server gets come at once, it can leave some of them unanswered.
        let account = match tokio::time::timeout(Duration::from_secs(2), ask()).await {
            Ok(account) => account,
            Err(_) => ask().await,
        };
        if let Some(cause) = account.map_or_else(Some, |account| {
            account.pointer("/error/description").map(Value::to_string)
        }) {
            return Err(BadInput(format!(
                "JetStream can't be used on the NATS server at {place} ({cause}); start it with `nats-server -js`"
            )));
        }
        Ok(Connection {
            jetstream,
            connects,
        })
    }
}
