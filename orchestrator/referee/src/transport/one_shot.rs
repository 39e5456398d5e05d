//! One-shot solvers: programs that take a map file, print an answer and exit.

use std::io::Write;

use cap_std::fs::{Dir, OpenOptions};
use mazearena_games::Question;
use mazearena_sandbox::{Exit, HostFault, Sandbox};

use super::interface::{Inbox, Transport, TransportError, blame_write, cause_of_exit, check_host};
use super::message::Message;
use crate::forfeit::{Breakdown, Flood, RefereeFile};
use crate::judge::{BotEvent, TransportKind};

/// The name under which a solver finds its map.
const MAP_FILE: &str = "mazearena-map.txt";
/// The most that a solver may print. It has room for the longest route.
const MAX_OUTPUT: u64 = 32 << 20;

/// A solver's command, with `{map}` and `{k}` filled in.
pub(super) fn fill_in(command: &[String], question: &Question) -> Vec<String> {
    let count = question
        .count
        .map(|count| count.to_string())
        .unwrap_or_default();
    command
        .iter()
        .map(|word| word.replace("{map}", MAP_FILE).replace("{k}", &count))
        .collect()
}

pub(super) struct OneShot<'h> {
    sandbox: Box<dyn Sandbox + 'h>,
    output: Vec<u8>,
    has_ended: bool,
}

impl<'h> OneShot<'h> {
    /// Puts the map in the solver's folder.
    pub fn new(
        mut sandbox: Box<dyn Sandbox + 'h>,
        question: &Question,
    ) -> Result<OneShot<'h>, TransportError> {
        let folder = Dir::open_ambient_dir(sandbox.home(), cap_std::ambient_authority())
            .map_err(HostFault::cannot("open a bot's folder"))?;
        // Usually there is none to remove.
        _ = folder.remove_file(MAP_FILE);
        folder
            .open_with(MAP_FILE, OpenOptions::new().write(true).create_new(true))
            .and_then(|mut file| file.write_all(question.map.as_bytes()))
            .map_err(|error| blame_write(&mut *sandbox, RefereeFile::Map, &error))?;
        Ok(OneShot {
            sandbox,
            output: Vec::new(),
            has_ended: false,
        })
    }
}

impl Transport for OneShot<'_> {
    fn kind(&self) -> TransportKind {
        TransportKind::OneShot
    }

    fn prepare(&mut self, _message: &Message<'_>) -> Result<(), TransportError> {
        Ok(())
    }

    fn deliver(&mut self) -> Result<(), TransportError> {
        self.sandbox.launch()?;
        self.sandbox.close_input();
        Ok(())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), TransportError> {
        self.sandbox.receive(&mut self.output);
        if self.output.len() as u64 > MAX_OUTPUT {
            return Err(Breakdown::Flooded(Flood::Answer { bytes: MAX_OUTPUT }).into());
        }
        check_host(&*self.sandbox)?;
        if self.has_ended {
            return Ok(());
        }
        let crash = match self.sandbox.exit().cloned() {
            None => return Ok(()),
            Some(Exit::Code(0)) => None,
            Some(exit) => Some(cause_of_exit(&mut *self.sandbox, exit)?),
        };
        self.has_ended = true;
        let output = mazearena_text::decode(&self.output).into_owned();
        inbox.events.push(BotEvent::SolverEnded { output, crash });
        Ok(())
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        Some(&mut *self.sandbox)
    }
}
