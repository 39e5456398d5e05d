//! Bots that run on the match's own thread: house bots and trusted libraries.

use mazearena_protocol::Handler;

use super::{Inbox, Manner, Message, Signal, Transport, Trouble};
use crate::host::Cell;

pub(super) struct Inline {
    handler: Box<dyn Handler>,
    message: Vec<u8>,
    reply: Vec<u8>,
}

impl Inline {
    pub fn new(handler: Box<dyn Handler>) -> Inline {
        Inline {
            handler,
            message: Vec::new(),
            reply: Vec::new(),
        }
    }
}

impl Transport for Inline {
    fn manner(&self) -> Manner {
        Manner::Call
    }

    fn prepare(&mut self, message: &Message<'_>) -> Result<(), Trouble> {
        message.write(&mut self.message);
        Ok(())
    }

    fn deliver(&mut self) -> Result<(), Trouble> {
        self.reply.clear();
        self.handler
            .handle(&self.message, &mut self.reply)
            .map_err(|error| Trouble::Bot(format!("failed: {error}")))
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), Trouble> {
        inbox.add_lines(&self.reply);
        if inbox.signals.is_empty() {
            inbox
                .signals
                .push(Signal::GaveUp("it returned no answer".into()));
        }
        Ok(())
    }

    fn cell(&mut self) -> Option<&mut dyn Cell> {
        None
    }
}
