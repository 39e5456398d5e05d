//! One-shot solvers: programs that take a map file, print an answer and exit.

use std::io::{self, Write};
use std::path::Path;

use cap_std::fs::{Dir, OpenOptions};
use mazearena_games::Question;
use mazearena_sandbox::{Exit, HostFault, Sandbox};

use super::interface::{Inbox, Transport, TransportError, blame_write, cause_of_exit, check_host};
use super::message::Message;
use crate::bot::{MapOptions, inner_path};
use crate::forfeit::{Breakdown, Flood, RefereeFile};
use crate::judge::{BotEvent, TransportKind};

/// The name under which a solver finds its map, unless it has another hard-coded.
const MAP_FILE: &str = "mazearena-map.txt";
/// The most that a solver may print. It has room for the longest route.
const MAX_OUTPUT: u64 = 32 << 20;

fn map_file(options: &MapOptions) -> &str {
    options.file.as_deref().unwrap_or(MAP_FILE)
}

/// A solver's command, with `{map}` and `{k}` filled in.
pub(super) fn fill_in(
    command: &[String],
    options: &MapOptions,
    question: &Question,
) -> Vec<String> {
    let count = question
        .count
        .map(|count| count.to_string())
        .unwrap_or_default();
    command
        .iter()
        .map(|word| {
            word.replace("{map}", map_file(options))
                .replace("{k}", &count)
        })
        .collect()
}

pub(super) struct OneShot<'h> {
    sandbox: Box<dyn Sandbox + 'h>,
    output: Vec<u8>,
    has_ended: bool,
}

impl<'h> OneShot<'h> {
    /// Puts the map where a solver that runs in the subfolder `directory` will look for it.
    pub fn new(
        mut sandbox: Box<dyn Sandbox + 'h>,
        directory: &str,
        options: &MapOptions,
        question: &Question,
    ) -> Result<OneShot<'h>, TransportError> {
        let folder = Dir::open_ambient_dir(sandbox.home(), cap_std::ambient_authority())
            .map_err(HostFault::cannot("open a bot's folder"))?;
        let path = inner_path("file", directory, map_file(options)).map_err(Breakdown::unusable)?;
        let map = match options.final_newline {
            Some(false) => question.map.trim_end(),
            _ => &question.map,
        };
        write_map(&folder, Path::new(&path), map)
            .map_err(|error| blame_write(&mut *sandbox, RefereeFile::Map, &error))?;
        Ok(OneShot {
            sandbox,
            output: Vec::new(),
            has_ended: false,
        })
    }
}

fn write_map(folder: &Dir, path: &Path, map: &str) -> io::Result<()> {
    if let Some(parent) = path.parent() {
        folder.create_dir_all(Path::new(".").join(parent))?;
    }
    // Usually there is none to remove.
    _ = folder.remove_file(path);
    let mut file = folder.open_with(path, OpenOptions::new().write(true).create_new(true))?;
    file.write_all(map.as_bytes())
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
        let coloured = mazearena_text::decode(&self.output);
        let output = anstream::adapter::strip_str(&coloured).to_string();
        inbox.events.push(BotEvent::SolverEnded { output, crash });
        Ok(())
    }

    fn whole_stdout(&self) -> &[u8] {
        &self.output
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        Some(&mut *self.sandbox)
    }
}
