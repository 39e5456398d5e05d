//! One trait for a bot, and the code that turns messages into calls on it.

use std::fmt::Display;
use std::io::{self, BufRead, Write};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::message::{End, Start, Step};

/// A bot for one seat of one match.
pub trait Bot: Sized {
    /// The game's fixed data, such as [`crate::maze::Setup`].
    type Setup: DeserializeOwned;
    /// The game's state at each step, such as [`crate::maze::View`].
    type View: DeserializeOwned;
    /// The reply, written with `Display`.
    type Action: Display;

    /// Prepares for a match. This runs on the start-up allowance, not the move clock.
    fn start(start: Start<Self::Setup>) -> Self;

    /// Chooses one action.
    fn step(&mut self, step: Step<Self::View>) -> Self::Action;

    /// Learns the result.
    fn end(&mut self, _end: End) {}
}

/// Anything that answers raw messages: a [`Session`], or a loaded library.
pub trait Handler {
    /// Appends the answer to `message`, if it needs one, to `reply`.
    ///
    /// # Errors
    /// The bot can't go on: the message made no sense to it, or it failed.
    fn handle(&mut self, message: &[u8], reply: &mut Vec<u8>) -> io::Result<()>;
}

/// Drives a [`Bot`] from raw messages.
pub struct Session<B>(Option<B>);

impl<B> Default for Session<B> {
    fn default() -> Self {
        Session(None)
    }
}

#[derive(Deserialize)]
struct Tag<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
}

/// A message's `type`.
fn kind_of(message: &[u8]) -> io::Result<&str> {
    // Nearly every message is a step with its tag first, which saves parsing it twice.
    if message.starts_with(br#"{"type":"step""#) {
        return Ok("step");
    }
    let tag: Tag = serde_json::from_slice(message)?;
    Ok(tag.kind)
}

impl<B: Bot> Handler for Session<B> {
    fn handle(&mut self, message: &[u8], reply: &mut Vec<u8>) -> io::Result<()> {
        match kind_of(message)? {
            "start" => {
                let start = serde_json::from_slice(message)?;
                self.0 = Some(B::start(start));
                reply.extend_from_slice(b"ready");
            }
            "step" => {
                let Some(bot) = &mut self.0 else {
                    return Err(io::Error::other("a step came before the start message"));
                };
                let action = bot.step(serde_json::from_slice(message)?);
                write!(reply, "{action}")?;
            }
            "end" => {
                if let Some(bot) = &mut self.0 {
                    bot.end(serde_json::from_slice(message)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Plays the stdio protocol until `input` ends.
///
/// # Errors
/// Reading or writing failed, or the handler gave up.
pub fn serve(
    handler: &mut dyn Handler,
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut message = Vec::new();
    let mut reply = Vec::new();
    loop {
        let length = input.read_until(b'\n', &mut message)?;
        if length == 0 {
            return Ok(());
        }
        handler.handle(message.trim_ascii_end(), &mut reply)?;
        if !reply.is_empty() {
            reply.push(b'\n');
            output.write_all(&reply)?;
            output.flush()?;
        }
        message.clear();
        reply.clear();
    }
}
