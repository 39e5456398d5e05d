//! Bots that read and write lines on their standard streams.

use mazearena_sandbox::Sandbox;

use super::interface::{Inbox, Transport, TransportError, check_running};
use super::message::Message;
use crate::forfeit::{Breakdown, Flood};
use crate::judge::TransportKind;

/// The most that a bot may write on stdout between two requests.
const MAX_BYTES: usize = 1 << 20;
const MAX_LINES: usize = 5000;

pub(super) struct Stdio<'h> {
    sandbox: Box<dyn Sandbox + 'h>,
    is_launched: bool,
    message: Vec<u8>,
    /// The start of a line whose end has not come.
    partial: Vec<u8>,
    bytes_since_request: usize,
    lines_since_request: usize,
}

impl<'h> Stdio<'h> {
    pub fn new(sandbox: Box<dyn Sandbox + 'h>) -> Stdio<'h> {
        Stdio {
            sandbox,
            is_launched: false,
            message: Vec::new(),
            partial: Vec::new(),
            bytes_since_request: 0,
            lines_since_request: 0,
        }
    }
}

impl Transport for Stdio<'_> {
    fn kind(&self) -> TransportKind {
        TransportKind::Stdio
    }

    fn prepare(&mut self, message: &Message<'_>) -> Result<(), TransportError> {
        message.write(&mut self.message);
        self.message.push(b'\n');
        check_running(&mut *self.sandbox)
    }

    fn deliver(&mut self) -> Result<(), TransportError> {
        self.bytes_since_request = self.partial.len();
        self.lines_since_request = 0;
        if !self.is_launched {
            self.is_launched = true;
            self.sandbox.launch()?;
        }
        self.sandbox.send(&self.message);
        Ok(())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), TransportError> {
        let known = self.partial.len();
        self.sandbox.receive(&mut self.partial);
        let fresh = &self.partial[known..];
        self.bytes_since_request += fresh.len();
        self.lines_since_request += fresh.iter().filter(|&&byte| byte == b'\n').count();
        if self.bytes_since_request > MAX_BYTES || self.lines_since_request > MAX_LINES {
            let flood = Flood::Step {
                bytes: MAX_BYTES as u64,
                lines: MAX_LINES,
            };
            return Err(Breakdown::Flooded(flood).into());
        }
        // The last line of a bot that has exited needs no newline.
        let end_of_lines = match self.sandbox.exit() {
            Some(_) => Some(self.partial.len()),
            None => fresh
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map(|newline| known + newline + 1),
        };
        if let Some(end) = end_of_lines {
            inbox.add_lines(&self.partial[..end]);
            self.partial.drain(..end);
        }
        check_running(&mut *self.sandbox)
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        Some(&mut *self.sandbox)
    }
}
