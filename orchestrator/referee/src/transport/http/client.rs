//! Posts each step to an HTTP bot, and collects its reply.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use mazearena_games::json::Append;
use mazearena_sandbox::shortage::is_shortage;
use mazearena_sandbox::{HostFault, Sandbox, SocketWatcher};
use socket2::{Domain, Socket, Type};

use super::connection::{HttpConnection, RequestError};
use super::port::PortLease;
use super::response::Response;
use crate::bot::url::parse_url;
use crate::forfeit::{Breakdown, NoAnswer};
use crate::judge::{BotEvent, TransportKind};
use crate::transport::interface::{Inbox, Transport, TransportError, check_running};
use crate::transport::message::{Message, Request};

/// How often a starting server's port is tried.
const CONNECT_INTERVAL: Duration = Duration::from_millis(4);

/// The transport of an HTTP bot.
pub(crate) struct Http<'h> {
    connection: Option<HttpConnection>,
    /// Absent for a bot that somebody else runs.
    sandbox: Option<Box<dyn Sandbox + 'h>>,
    _lease: Option<PortLease>,
    sockets: SocketWatcher,
    /// Where the bot may be. The first is tried, and goes to the back if it fails.
    addresses: Vec<SocketAddr>,
    /// The request up to the value of its `Content-Length`.
    head: String,
    posts_bare_view: bool,
    /// The end of each step's body: `you`, `setup` and the closing brace.
    body_end: Vec<u8>,
    body: Vec<u8>,
    /// The whole request. It is empty at start-up, which has none.
    request: Vec<u8>,
    awaiting: Awaiting,
    /// Whether this step's request went on a connection that was open already.
    is_connection_kept: bool,
    /// Whether it has closed a kept connection without saying that it would. It then gets a new one
    /// for each step, so that no request can cross with a close.
    closes_unannounced: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Awaiting {
    Nothing,
    OpenPort {
        last_tried: Instant,
    },
    /// A request that did not reach the bot is sent again, on a fresh connection. No other is.
    Reply {
        retries: usize,
    },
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
        Http {
            connection: None,
            sandbox: None,
            _lease: None,
            sockets,
            addresses,
            head,
            posts_bare_view,
            body_end: Vec::new(),
            body: Vec::new(),
            request: Vec::new(),
            awaiting: Awaiting::Nothing,
            is_connection_kept: false,
            closes_unannounced: false,
        }
    }

    /// A bot that somebody else runs.
    pub fn at_url(
        url: &str,
        sockets: SocketWatcher,
        posts_bare_view: bool,
    ) -> Result<Http<'h>, Breakdown> {
        let uri = parse_url(url).map_err(Breakdown::unusable)?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let port = uri.port_u16().unwrap_or(80);
        let addresses = (host, port)
            .to_socket_addrs()
            .map_err(|error| Breakdown::NotFound(error.to_string()))?;
        let authority = uri.authority().map_or("", |authority| authority.as_str());
        let path = uri.path_and_query().map_or("/", |path| path.as_str());
        Ok(Http::new(
            addresses.collect(),
            authority,
            path,
            sockets,
            posts_bare_view,
        ))
    }

    /// A bot that we start, and that is to listen on `port`.
    pub fn in_sandbox(
        sandbox: Box<dyn Sandbox + 'h>,
        port: u16,
        lease: Option<PortLease>,
        sockets: SocketWatcher,
        posts_bare_view: bool,
    ) -> Http<'h> {
        let addresses = vec![
            (Ipv4Addr::LOCALHOST, port).into(),
            (Ipv6Addr::LOCALHOST, port).into(),
        ];
        let authority = format!("localhost:{port}");
        Http {
            sandbox: Some(sandbox),
            _lease: lease,
            ..Http::new(addresses, &authority, "/", sockets, posts_bare_view)
        }
    }

    fn check_running(&mut self) -> Result<(), TransportError> {
        match &mut self.sandbox {
            Some(sandbox) => check_running(&mut **sandbox),
            None => Ok(()),
        }
    }

    /// A socket in the bot's own network, if it has one, and else in the host's.
    fn new_socket(&mut self, domain: Domain) -> io::Result<Socket> {
        let inner = self
            .sandbox
            .as_mut()
            .and_then(|sandbox| sandbox.socket_in_own_network(domain));
        inner.unwrap_or_else(|| Socket::new(domain, Type::STREAM, None))
    }

    /// Takes the connection out, or begins one. The caller puts it back if it is to be kept.
    fn take_connection(&mut self) -> Result<HttpConnection, RequestError> {
        if let Some(connection) = self.connection.take() {
            return Ok(connection);
        }
        let Some(&address) = self.addresses.first() else {
            return Err(RequestError::Undelivered(
                io::ErrorKind::AddrNotAvailable.into(),
            ));
        };
        let socket = match self.new_socket(Domain::for_address(address)) {
            Ok(socket) => socket,
            // A host may have no IPv6, and then the bot is not there.
            Err(error) if address.is_ipv6() && !is_shortage(&error) => {
                return Err(RequestError::Undelivered(error));
            }
            Err(error) => {
                return Err(RequestError::Host(HostFault::cannot("make a socket")(
                    error,
                )));
            }
        };
        let connection =
            HttpConnection::open(socket, address).map_err(RequestError::Undelivered)?;
        self.sockets
            .watch(connection.socket())
            .map_err(RequestError::Host)?;
        Ok(connection)
    }

    /// Runs `work` on the connection, which is begun if there is none. It is given the request.
    fn on_connection<T>(
        &mut self,
        work: impl FnOnce(&mut HttpConnection, &[u8]) -> Result<T, RequestError>,
    ) -> Result<T, RequestError> {
        let connection = self.take_connection()?;
        work(self.connection.insert(connection), &self.request)
    }

    /// Drops the connection. If it never connected, the next address is tried next.
    fn disconnect(&mut self) {
        self.is_connection_kept = false;
        let was_connected = match self.connection.take() {
            Some(mut connection) => connection.is_connected().unwrap_or(false),
            None => false,
        };
        if !was_connected && !self.addresses.is_empty() {
            self.addresses.rotate_left(1);
        }
    }

    fn report(&mut self, event: BotEvent, inbox: &mut Inbox) {
        self.awaiting = Awaiting::Nothing;
        inbox.events.push(event);
    }

    fn try_port(&mut self, last_tried: Instant, inbox: &mut Inbox) -> Result<(), HostFault> {
        if self.connection.is_none() && last_tried.elapsed() < CONNECT_INTERVAL {
            return Ok(());
        }
        self.awaiting = Awaiting::OpenPort {
            last_tried: Instant::now(),
        };
        match self.on_connection(|connection, _| {
            connection.is_connected().map_err(RequestError::Undelivered)
        }) {
            Ok(true) => self.report(BotEvent::PortOpened, inbox),
            Ok(false) => {}
            Err(RequestError::Host(fault)) => return Err(fault),
            Err(_) => self.disconnect(),
        }
        Ok(())
    }

    /// Drops the connection of a request that came to nothing.
    fn drop_failed_connection(&mut self) {
        if self.is_connection_kept {
            self.closes_unannounced = true;
        }
        self.disconnect();
    }

    fn report_failure(&mut self, error: &io::Error, inbox: &mut Inbox) {
        self.drop_failed_connection();
        let failure = NoAnswer::RequestFailed(error.to_string());
        self.report(BotEvent::NoAnswer(failure), inbox);
    }

    /// Whether a request that was not delivered may be sent again. A bot that takes a fresh
    /// connection and resets it has had its chance.
    fn may_send_again(&mut self) -> bool {
        let has_connected = self
            .connection
            .as_mut()
            .is_some_and(|connection| connection.is_connected().unwrap_or(false));
        self.is_connection_kept || !has_connected
    }

    fn collect_reply(&mut self, inbox: &mut Inbox) -> Result<(), HostFault> {
        while let Awaiting::Reply { retries } = self.awaiting {
            match self.on_connection(HttpConnection::exchange) {
                Ok(None) => break,
                Ok(Some(response)) => {
                    if !response.is_reusable || self.closes_unannounced {
                        self.disconnect();
                    }
                    self.report(self.event_of(&response), inbox);
                }
                Err(RequestError::Host(fault)) => return Err(fault),
                Err(RequestError::Malformed(what)) => {
                    self.disconnect();
                    self.report(BotEvent::Malformed(what), inbox);
                }
                Err(RequestError::Undelivered(_)) if retries > 0 && self.may_send_again() => {
                    self.drop_failed_connection();
                    self.awaiting = Awaiting::Reply {
                        retries: retries - 1,
                    };
                }
                Err(RequestError::Undelivered(error)) => self.report_failure(&error, inbox),
                Err(RequestError::Unanswered) => {
                    self.report_failure(&io::ErrorKind::ConnectionAborted.into(), inbox)
                }
            }
        }
        Ok(())
    }

    fn event_of(&self, response: &Response) -> BotEvent {
        let body = mazearena_text::decode(&response.body).trim().to_owned();
        match response.status {
            200 if self.posts_bare_view && !body.starts_with('{') => BotEvent::Malformed(body),
            200 => BotEvent::Line(body),
            status => BotEvent::Malformed(format!("status {status}: {body}")),
        }
    }
}

impl Transport for Http<'_> {
    fn kind(&self) -> TransportKind {
        TransportKind::Http
    }

    fn prepare(&mut self, message: &Message<'_>) -> Result<(), TransportError> {
        self.request.clear();
        match message.request {
            Request::Start { .. } => {
                self.body_end.raw(r#","you":"#).int(message.seat);
                self.body_end.raw(r#","setup":"#);
                message.play.setup(&mut self.body_end);
                self.body_end.raw("}");
                return Ok(());
            }
            // The protocol has no end message.
            Request::End { .. } => return Ok(()),
            Request::Step { last, .. } if self.posts_bare_view => {
                self.body.clear();
                message.play.view(message.seat, &mut self.body);
                // The game's own protocol has no `last`, so it is added only to tell of a miss.
                if let Some(last) = last.filter(|last| last.was_missed) {
                    self.body.pop();
                    self.body
                        .raw(r#","last":{"charged_ms":"#)
                        .int(last.charged.as_millis());
                    self.body.raw(r#","late":true}}"#);
                }
            }
            Request::Step { .. } => {
                message.write(&mut self.body);
                self.body.pop();
                self.body.extend_from_slice(&self.body_end);
            }
        }
        self.request.raw(&self.head).int(self.body.len());
        self.request.raw("\r\n\r\n").extend_from_slice(&self.body);
        self.check_running()
    }

    fn deliver(&mut self) -> Result<(), TransportError> {
        if self.request.is_empty() {
            self.awaiting = Awaiting::OpenPort {
                last_tried: Instant::now(),
            };
            if let Some(sandbox) = &mut self.sandbox {
                sandbox.launch()?;
            }
            return Ok(());
        }
        self.is_connection_kept = self.connection.is_some();
        if self
            .connection
            .as_ref()
            .is_some_and(HttpConnection::is_closed)
        {
            self.drop_failed_connection();
        }
        // Each address gets one fresh connection.
        let retries = match self.connection {
            Some(_) => self.addresses.len(),
            None => self.addresses.len().saturating_sub(1),
        };
        self.awaiting = Awaiting::Reply { retries };
        match self.on_connection(|connection, request| {
            connection.send(request).map_err(RequestError::Undelivered)
        }) {
            Ok(()) => {}
            Err(RequestError::Host(fault)) => return Err(fault.into()),
            // The next wake-up meets the same failure, and deals with it.
            Err(_) => self.sockets.wake(),
        }
        Ok(())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), TransportError> {
        if let Some(sandbox) = &mut self.sandbox {
            sandbox.receive(&mut Vec::new());
        }
        match self.awaiting {
            Awaiting::Nothing => {}
            // Somebody else's server is taken to be up.
            Awaiting::OpenPort { .. } if self.sandbox.is_none() => {
                self.report(BotEvent::PortOpened, inbox)
            }
            Awaiting::OpenPort { last_tried } => self.try_port(last_tried, inbox)?,
            Awaiting::Reply { .. } => self.collect_reply(inbox)?,
        }
        self.check_running()
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        Some(&mut **self.sandbox.as_mut()?)
    }

    fn needs_polling(&self) -> bool {
        matches!(self.awaiting, Awaiting::OpenPort { .. }) || !self.sockets.sees_sockets()
    }

    fn stop_listening(&mut self) {
        self.connection = None;
    }
}
