//! What every transport does.

use std::io;
use std::time::Duration;

use mazearena_sandbox::{Exit, HostFault, Sandbox};

use super::message::Message;
use super::write_time::WriteTime;
use crate::forfeit::{Breakdown, RefereeFile};
use crate::judge::{BotEvent, TransportKind};

/// Why a transport can't go on.
#[derive(Clone, Debug)]
pub(crate) enum TransportError {
    Bot(Breakdown),
    Host(HostFault),
}

impl From<Breakdown> for TransportError {
    fn from(breakdown: Breakdown) -> TransportError {
        TransportError::Bot(breakdown)
    }
}

impl From<HostFault> for TransportError {
    fn from(fault: HostFault) -> TransportError {
        TransportError::Host(fault)
    }
}

/// What a transport has heard.
#[derive(Default)]
pub(crate) struct Inbox {
    pub events: Vec<BotEvent>,
    /// When the bot wrote them, if the transport can tell.
    pub written_at: Option<WriteTime>,
}

impl Inbox {
    /// Adds each line of `text` that is not blank.
    pub(super) fn add_lines(&mut self, text: &[u8]) {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        for line in text.split(|&byte| byte == b'\n') {
            let line = line
                .strip_prefix(BYTE_ORDER_MARK)
                .unwrap_or(line)
                .trim_ascii();
            if line.is_empty() {
                continue;
            }
            // The strict check is the quicker one, and nearly every line passes it.
            let line = match std::str::from_utf8(line) {
                Ok(line) => line.to_owned(),
                Err(_) => String::from_utf8_lossy(line).into_owned(),
            };
            self.events.push(BotEvent::Line(line));
        }
    }
}

/// A way of talking to one bot.
pub(crate) trait Transport {
    fn kind(&self) -> TransportKind;

    /// Does all that can be done before the bot's clock starts.
    fn prepare(&mut self, message: &Message<'_>) -> Result<(), TransportError>;

    /// Puts the prepared message before the bot.
    fn deliver(&mut self) -> Result<(), TransportError>;

    /// Collects what the bot has done, without blocking. What came before an error is still in the
    /// inbox.
    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), TransportError>;

    /// Where the bot's processes are, if it has any.
    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        None
    }

    /// All that a bot has written to stdout, if that is not read line by line.
    fn whole_stdout(&self) -> &[u8] {
        &[]
    }

    /// After an answer: how much longer the bot may take to finish its turn, if it is expected to
    /// do more.
    fn settling_time(&self) -> Option<Duration> {
        None
    }

    /// That time has passed.
    fn stop_settling(&mut self) {}

    /// Whether the bot may be one that acts only after it has moved, and so falls silent when it is
    /// blocked.
    fn waits_to_move(&self) -> bool {
        false
    }

    /// Whether news can come without waking the reactor, so that it must be polled for.
    fn needs_polling(&self) -> bool {
        false
    }

    /// How many times the bot has been started, for a transport that may do that more than once.
    fn launches(&self) -> u64 {
        0
    }

    /// Lets go of whatever looks into the sandbox, which is about to be ended.
    fn stop_listening(&mut self) {}
}

/// Stands in for a bot that could not be set up, and reports why as soon as it is used.
pub(crate) struct MissingBot(pub Breakdown);

impl Transport for MissingBot {
    fn kind(&self) -> TransportKind {
        TransportKind::InProcess
    }

    fn prepare(&mut self, _message: &Message<'_>) -> Result<(), TransportError> {
        Err(self.0.clone().into())
    }

    fn deliver(&mut self) -> Result<(), TransportError> {
        Err(self.0.clone().into())
    }

    fn listen(&mut self, _inbox: &mut Inbox) -> Result<(), TransportError> {
        Err(self.0.clone().into())
    }
}

/// An error if the sandbox's host has failed.
pub(super) fn check_host(sandbox: &dyn Sandbox) -> Result<(), HostFault> {
    match sandbox.failure() {
        Some(fault) => Err(fault.clone()),
        None => Ok(()),
    }
}

/// An error if the sandbox's program has ended, or its host has failed.
pub(super) fn check_running(sandbox: &mut dyn Sandbox) -> Result<(), TransportError> {
    check_host(sandbox)?;
    match sandbox.exit().cloned() {
        Some(exit) => Err(cause_of_exit(sandbox, exit)?.into()),
        None => Ok(()),
    }
}

/// A limit that the bot has passed explains its `exit` better than the exit's status does.
pub(super) fn cause_of_exit(sandbox: &mut dyn Sandbox, exit: Exit) -> Result<Breakdown, HostFault> {
    Ok(match sandbox.breach()? {
        Some(breach) => Breakdown::PassedLimit(breach),
        None => exit.into(),
    })
}

/// A failure to write `file` in a bot's folder is the bot's doing, unless the kernel says that the
/// host has run out of something.
pub(super) fn blame_write(
    sandbox: &mut dyn Sandbox,
    file: RefereeFile,
    error: &io::Error,
) -> TransportError {
    match sandbox.breach() {
        Err(fault) => fault.into(),
        Ok(Some(breach)) => Breakdown::PassedLimit(breach).into(),
        Ok(None) if sandbox.is_hosts_doing(error) => {
            HostFault::cannot("write in a bot's folder")(error).into()
        }
        Ok(None) => {
            let cause = error.to_string();
            Breakdown::InTheWay { file, cause }.into()
        }
    }
}
