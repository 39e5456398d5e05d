//! Bots that are web servers: at a URL, or started by us.
//!
//! The client is a small one on the match's own thread, so that a reply is stamped as it arrives and a socket can come
//! from inside the bot's network namespace. It follows no redirect and uses no proxy.

mod connection;
mod port;
mod response;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use http::Uri;
use mazearena_games::json::Append;
use mazearena_sandbox::{Cancellation, HostFault, Sandbox, SocketWatcher};
use socket2::{Domain, Socket, Type};

use self::connection::{Connection, Failure};
use self::port::Lease;
use super::{Inbox, Manner, Message, Request, Signal, Transport, Trouble, ended};
use crate::forfeit::{Breakdown, NoAnswer, StartSign};

/// How often a starting server's port is tried.
const KNOCK: Duration = Duration::from_millis(4);

/// Checks a bot's URL.
pub(crate) fn parse_url(url: &str) -> Result<Uri, &'static str> {
    let uri: Uri = url.parse().map_err(|_| "this is not a URL")?;
    let authority = uri.authority().map_or("", |authority| authority.as_str());
    match uri.scheme_str() {
        _ if authority.contains('@') => {
            Err("a bot's URL can't hold a user or a password, since logs show it")
        }
        _ if uri.port().is_none() && uri.host() != Some(authority) => {
            Err("the URL's port must be from 1 to 65535")
        }
        Some("http") if !authority.is_empty() => Ok(uri),
        _ => Err("a bot's URL must begin with http://"),
    }
}

pub(super) struct Http<'h> {
    connection: Option<Connection>,
    sandbox: Option<Box<dyn Sandbox + 'h>>,
    _lease: Option<Lease>,
    sockets: SocketWatcher,
    /// Where the bot may be. The first is tried, and goes to the back if it fails.
    addresses: Vec<SocketAddr>,
    /// The request up to the value of its `Content-Length`.
    head: String,
    posts_bare_view: bool,
    /// The end of each step's body: `you`, `setup` and the closing brace.
    closing: Vec<u8>,
    body: Vec<u8>,
    request: Vec<u8>,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    /// Waiting for its port to open, and when that was last tried.
    Starting(Instant),
    /// A request is out. A server may have closed an idle connection, so that many fresh ones may still be tried.
    Asking(usize),
}

impl<'h> Http<'h> {
    fn new(
        addresses: Vec<SocketAddr>,
        authority: &str,
        path: &str,
        sockets: SocketWatcher,
        posts_bare_view: bool,
    ) -> Http<'h> {
        let head = format!(
            "POST {path} HTTP/1.1\r\nHost: {authority}\r\nContent-Type: application/json\r\nContent-Length: "
        );
        let (closing, body, request) = Default::default();
        Http {
            connection: None,
            sandbox: None,
            _lease: None,
            sockets,
            addresses,
            head,
            posts_bare_view,
            closing,
            body,
            request,
            phase: Phase::Idle,
        }
    }

    /// A bot that somebody else runs.
    pub fn at(
        url: &str,
        sockets: SocketWatcher,
        posts_bare_view: bool,
    ) -> Result<Http<'h>, Trouble> {
        let uri = parse_url(url).map_err(Breakdown::unusable)?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let addresses = (host, uri.port_u16().unwrap_or(80)).to_socket_addrs();
        let addresses = addresses
            .map_err(|error| Breakdown::NotFound(error.to_string()))?
            .collect();
        let authority = uri.authority().map_or("", |authority| authority.as_str());
        let path = uri.path_and_query();
        Ok(Http::new(
            addresses,
            authority,
            path.map_or("/", |path| path.as_str()),
            sockets,
            posts_bare_view,
        ))
    }

    /// A bot that we start, in the sandbox that `open` makes for its port.
    pub fn started(
        cancellation: &Cancellation,
        port: Option<u16>,
        open: impl FnOnce(u16) -> Result<Box<dyn Sandbox + 'h>, Trouble>,
        sockets: SocketWatcher,
        posts_bare_view: bool,
    ) -> Result<Http<'h>, Trouble> {
        let chosen = port
            .is_none()
            .then(|| Lease::take(cancellation, 0))
            .transpose()?;
        let port = chosen.as_ref().map_or(port.unwrap_or(0), |lease| lease.0);
        let sandbox = open(port)?;
        let lease = if chosen.is_none() && !sandbox.has_own_network() {
            Some(Lease::take(cancellation, port)?)
        } else {
            chosen
        };
        let addresses = vec![
            (Ipv4Addr::LOCALHOST, port).into(),
            (Ipv6Addr::LOCALHOST, port).into(),
        ];
        Ok(Http {
            sandbox: Some(sandbox),
            _lease: lease,
            ..Http::new(
                addresses,
                &format!("localhost:{port}"),
                "/",
                sockets,
                posts_bare_view,
            )
        })
    }

    /// The connection, begun if there is none. The outer error is the host's, and the inner the bot's.
    fn connection(&mut self) -> Result<io::Result<&mut Connection>, HostFault> {
        if let (None, Some(&address)) = (&self.connection, self.addresses.first()) {
            let domain = Domain::for_address(address);
            let socket = self
                .sandbox
                .as_mut()
                .and_then(|sandbox| sandbox.inner_socket(domain))
                .unwrap_or_else(|| Socket::new(domain, Type::STREAM, None));
            let connection = match socket {
                Err(error) if address.is_ipv4() => {
                    return Err(HostFault::cannot("make a socket")(error));
                }
                socket => socket.and_then(|socket| Connection::open(socket, address)),
            };
            match connection {
                Ok(connection) => {
                    self.connection = Some(
                        self.sockets
                            .watch(connection.socket())
                            .map(|()| connection)?,
                    )
                }
                Err(error) => return Ok(Err(error)),
            }
        }
        Ok(self
            .connection
            .as_mut()
            .ok_or_else(|| io::ErrorKind::AddrNotAvailable.into()))
    }

    fn hang_up(&mut self) {
        if !self
            .connection
            .take()
            .is_some_and(|mut connection| connection.is_connected().unwrap_or(false))
            && !self.addresses.is_empty()
        {
            self.addresses.rotate_left(1);
        }
    }

    fn knock(&mut self, last: Instant, inbox: &mut Inbox) -> Result<(), HostFault> {
        if self.connection.is_none() && last.elapsed() < KNOCK {
            return Ok(());
        }
        self.phase = Phase::Starting(Instant::now());
        match self.connection()?.and_then(Connection::is_connected) {
            Ok(true) => self.answer(Signal::Line("ready".into()), inbox),
            Ok(false) => {}
            Err(_) => self.hang_up(),
        }
        Ok(())
    }

    fn answer(&mut self, signal: Signal, inbox: &mut Inbox) {
        self.phase = Phase::Idle;
        inbox.signals.push(signal);
    }

    fn exchange(&mut self, inbox: &mut Inbox) -> Result<(), HostFault> {
        while let Phase::Asking(retries) = self.phase {
            let request = std::mem::take(&mut self.request);
            let outcome = self
                .connection()?
                .map_err(Failure::Unanswered)
                .and_then(|connection| {
                    let sent = connection.send(&request);
                    // A server may answer, and close, before it has read the whole request.
                    connection.receive().and_then(|response| {
                        if response.is_none() {
                            sent.map(|()| None).map_err(Failure::Unanswered)
                        } else {
                            Ok(response)
                        }
                    })
                });
            self.request = request;
            if !outcome.as_ref().is_ok_and(|response| {
                response
                    .as_ref()
                    .is_none_or(|response| response.is_reusable)
            }) {
                self.hang_up();
            }
            match outcome {
                Ok(None) => break,
                Ok(Some(response)) => {
                    let body = mazearena_text::decode(&response.body).trim().to_owned();
                    let signal = match response.status {
                        200 if !self.posts_bare_view || body.starts_with('{') => Signal::Line(body),
                        200 => Signal::Malformed(body),
                        status => Signal::Malformed(format!("status {status}: {body}")),
                    };
                    self.answer(signal, inbox);
                }
                Err(Failure::Malformed(what)) => self.answer(Signal::Malformed(what), inbox),
                Err(Failure::Unanswered(_)) if retries > 0 => {
                    self.phase = Phase::Asking(retries - 1)
                }
                Err(Failure::Unanswered(error)) => self.answer(
                    Signal::GaveUp(NoAnswer::RequestFailed(error.to_string())),
                    inbox,
                ),
            }
        }
        Ok(())
    }
}

impl Transport for Http<'_> {
    fn manner(&self) -> Manner {
        Manner::Exchange
    }

    fn prepare(&mut self, message: &Message<'_>) -> Result<(), Trouble> {
        self.request.clear();
        match message.request {
            Request::Start { .. } => {
                message.play.setup(
                    self.closing
                        .raw(r#","you":"#)
                        .int(message.seat)
                        .raw(r#","setup":"#),
                );
                self.closing.raw("}");
                return Ok(());
            }
            Request::End { .. } => return Err(Breakdown::unusable("it gets no end message").into()),
            Request::Step { last, .. } if self.posts_bare_view => {
                self.body.clear();
                message.play.view(message.seat, &mut self.body);
                // The game's own protocol has no `last`, so it is added only when there is something to tell.
                if let Some((charged, true)) = last {
                    self.body.pop();
                    self.body
                        .raw(r#","last":{"charged_ms":"#)
                        .int(charged.as_millis())
                        .raw(r#","late":true}}"#);
                }
            }
            Request::Step { .. } => {
                message.write(&mut self.body);
                self.body.pop();
                self.body.extend_from_slice(&self.closing);
            }
        }
        self.request
            .raw(&self.head)
            .int(self.body.len())
            .raw("\r\n\r\n")
            .extend_from_slice(&self.body);
        self.sandbox
            .as_mut()
            .map_or(Ok(()), |sandbox| ended(&mut **sandbox))
    }

    fn deliver(&mut self) -> Result<(), Trouble> {
        if self.request.is_empty() {
            self.phase = Phase::Starting(Instant::now());
            return Ok(self
                .sandbox
                .as_mut()
                .map_or(Ok(()), |sandbox| sandbox.launch())?);
        }
        self.phase = Phase::Asking(
            self.addresses.len()
                - usize::from(self.connection.is_none() && !self.addresses.is_empty()),
        );
        let request = std::mem::take(&mut self.request);
        let sent = self
            .connection()?
            .and_then(|connection| connection.send(&request));
        self.request = request;
        if sent.is_err() {
            // The next look meets the same failure, and deals with it.
            self.sockets.ring();
        }
        Ok(())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), Trouble> {
        for sandbox in self.sandbox.iter_mut() {
            sandbox.receive(&mut Vec::new());
        }
        match self.phase {
            Phase::Starting(_) if self.sandbox.is_none() => {
                self.answer(Signal::Line("ready".into()), inbox)
            }
            Phase::Starting(last) => self.knock(last, inbox)?,
            _ => self.exchange(inbox)?,
        }
        self.sandbox
            .as_mut()
            .map_or(Ok(()), |sandbox| ended(&mut **sandbox))
    }

    fn needs_polling(&self) -> bool {
        matches!(self.phase, Phase::Starting(_)) || !self.sockets.sees_sockets()
    }

    fn pairs_replies(&self) -> bool {
        true
    }

    fn start_sign(&self) -> StartSign {
        StartSign::OpensPort
    }

    fn stop_listening(&mut self) {
        self.connection = None;
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        self.sandbox
            .as_mut()
            .map(|sandbox| &mut **sandbox as &mut dyn Sandbox)
    }
}
