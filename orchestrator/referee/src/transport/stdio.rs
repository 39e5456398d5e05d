//! Bots that read and write lines on their standard streams.

use mazearena_sandbox::Sandbox;

use super::{Inbox, Manner, Message, Transport, Trouble, ended};
use crate::forfeit::{Breakdown, Flood};

/// The most that a bot may write on stdout between two requests.
const MAX_OUTPUT: usize = 1 << 20;
const MAX_LINES: usize = 5000;

pub(super) struct Stdio<'h> {
    sandbox: Box<dyn Sandbox + 'h>,
    is_launched: bool,
    message: Vec<u8>,
    /// The start of a line whose end has not come.
    partial: Vec<u8>,
    /// Bytes and lines since the last request.
    received: usize,
    lines: usize,
}

impl<'h> Stdio<'h> {
    pub fn new(sandbox: Box<dyn Sandbox + 'h>) -> Stdio<'h> {
        Stdio {
            sandbox,
            is_launched: false,
            message: Vec::new(),
            partial: Vec::new(),
            received: 0,
            lines: 0,
        }
    }
}

impl Transport for Stdio<'_> {
    fn manner(&self) -> Manner {
        Manner::Exchange
    }

    fn prepare(&mut self, message: &Message<'_>) -> Result<(), Trouble> {
        message.write(&mut self.message);
        self.message.push(b'\n');
        ended(&mut *self.sandbox)
    }

    fn deliver(&mut self) -> Result<(), Trouble> {
        self.received = self.partial.len();
        self.lines = 0;
        if !std::mem::replace(&mut self.is_launched, true) {
            self.sandbox.launch()?;
        }
        self.sandbox.send(&self.message);
        Ok(())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), Trouble> {
        let before = self.partial.len();
        self.sandbox.receive(&mut self.partial);
        self.received += self.partial.len() - before;
        self.lines += self.partial[before..]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        if self.received > MAX_OUTPUT || self.lines > MAX_LINES {
            return Err(Breakdown::Flooded(Flood::Step {
                bytes: MAX_OUTPUT as u64,
                lines: MAX_LINES,
            })
            .into());
        }
        let last_newline = self.partial[before..]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map(|at| before + at + 1);
        let whole = if self.sandbox.exit().is_some() {
            self.partial.len()
        } else {
            last_newline.unwrap_or(0)
        };
        if whole > 0 {
            inbox.add_lines(&self.partial[..whole]);
            self.partial.drain(..whole);
        }
        ended(&mut *self.sandbox)
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        Some(&mut *self.sandbox)
    }
}
