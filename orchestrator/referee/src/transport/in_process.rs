//! Bots that run on the match's own thread: house bots and trusted libraries.

use mazearena_protocol::Handler;

use super::interface::{Inbox, Transport, TransportError};
use super::message::Message;
use crate::forfeit::{Breakdown, NoAnswer};
use crate::judge::{BotEvent, TransportKind};

pub(super) struct InProcess {
    handler: Box<dyn Handler>,
    message: Vec<u8>,
    reply: Vec<u8>,
}

impl InProcess {
    pub fn new(handler: Box<dyn Handler>) -> InProcess {
        InProcess {
            handler,
            message: Vec::new(),
            reply: Vec::new(),
        }
    }
}

impl Transport for InProcess {
    fn kind(&self) -> TransportKind {
        TransportKind::InProcess
    }

    fn prepare(&mut self, message: &Message<'_>) -> Result<(), TransportError> {
        message.write(&mut self.message);
        Ok(())
    }

    fn deliver(&mut self) -> Result<(), TransportError> {
        self.reply.clear();
        self.handler
            .handle(&self.message, &mut self.reply)
            .map_err(|error| Breakdown::CallFailed(error.to_string()).into())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), TransportError> {
        inbox.add_lines(&self.reply);
        if inbox.events.is_empty() {
            inbox.events.push(BotEvent::NoAnswer(NoAnswer::EmptyReturn));
        }
        Ok(())
    }
}
