//! Bots that run on the match's own thread: house bots and trusted libraries.

use mazearena_protocol::Handler;
use mazearena_sandbox::Sandbox;

use super::{Inbox, Manner, Message, Signal, Transport, Trouble};
use crate::forfeit::{Breakdown, NoAnswer};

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
            .map_err(|error| Breakdown::CallFailed(error.to_string()).into())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), Trouble> {
        inbox.add_lines(&self.reply);
        if inbox.signals.is_empty() {
            inbox.signals.push(Signal::GaveUp(NoAnswer::EmptyReturn));
        }
        Ok(())
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        None
    }
}
