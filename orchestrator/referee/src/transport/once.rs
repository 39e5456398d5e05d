//! One-shot solvers: programs that take a map file, print an answer and exit.

use std::io::Write;

use bytesize::ByteSize;
use cap_std::fs::{Dir, OpenOptions};
use mazearena_games::{Effect, Play, Question};

use super::{Inbox, Manner, Message, Signal, Transport, Trouble, ended};
use crate::host::{Cell, Exit, HostFault};

/// The name under which a solver finds its map.
const MAP_FILE: &str = "mazearena-map.txt";
/// The most that a solver may print. It has room for the longest route.
const MAX_OUTPUT: usize = 32 << 20;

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

pub(super) struct Once<'h> {
    cell: Box<dyn Cell + 'h>,
    /// The first state, which knows how to read an answer.
    puzzle: Box<dyn Play>,
    output: Vec<u8>,
    has_answered: bool,
}

impl<'h> Once<'h> {
    pub fn new(
        cell: Box<dyn Cell + 'h>,
        puzzle: &dyn Play,
        question: &Question,
    ) -> Result<Once<'h>, Trouble> {
        let folder = Dir::open_ambient_dir(cell.home(), cap_std::ambient_authority())
            .map_err(HostFault::cannot("open a bot's folder"))?;
        _ = folder.remove_file(MAP_FILE);
        let file = folder.open_with(MAP_FILE, OpenOptions::new().write(true).create_new(true));
        let written = file.and_then(|mut file| file.write_all(question.map.as_bytes()));
        written.map_err(|error| Trouble::Bot(format!("could not be given its map: {error}")))?;
        Ok(Once {
            cell,
            puzzle: puzzle.duplicate(),
            output: Vec::new(),
            has_answered: false,
        })
    }

    /// A route is one answer, so a part of it that can't be played makes it wrong, though the rest would get there.
    fn check_whole(&self, actions: &[String]) -> Result<(), String> {
        let mut play = self.puzzle.duplicate();
        for (number, action) in (1..).zip(actions) {
            let mut effects = [Effect::Done];
            play.step(&[0], &[play.action(action)], &mut effects);
            match play.ending() {
                _ if effects != [Effect::Done] => {
                    return Err(format!("gave a route whose move {number} is into a wall"));
                }
                Some(_) if play.is_live(0) && number < actions.len() => {
                    return Err(format!(
                        "gave a route that goes on after move {number} ends it"
                    ));
                }
                Some(_) => break,
                None => {}
            }
        }
        Ok(())
    }
}

impl Transport for Once<'_> {
    fn manner(&self) -> Manner {
        Manner::Once
    }

    fn prepare(&mut self, _message: &Message<'_>) -> Result<(), Trouble> {
        if self.has_answered {
            Err(Trouble::Bot(
                "gave an answer that stops short of the end".into(),
            ))
        } else {
            Ok(())
        }
    }

    fn deliver(&mut self) -> Result<(), Trouble> {
        self.cell.launch()?;
        self.cell.close_input();
        Ok(())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), Trouble> {
        self.cell.receive(&mut self.output);
        if self.output.len() > MAX_OUTPUT {
            return Err(Trouble::Bot(format!(
                "flooded its stdout with over {}",
                ByteSize(MAX_OUTPUT as u64)
            )));
        }
        if self.has_answered || self.cell.exit().is_none() {
            return self
                .cell
                .failure()
                .map_or(Ok(()), |failure| Err(failure.clone().into()));
        }
        let output = mazearena_games::text::decode(&self.output);
        // A solver that crashed may have printed only the map that it started from.
        let has_crashed = !matches!(self.cell.exit(), Some(Exit::Code(0)));
        match self
            .puzzle
            .read_answer(&output)
            .filter(|actions| !has_crashed || actions == &[mazearena_games::IMPOSSIBLE])
        {
            Some(actions) => {
                self.check_whole(&actions).map_err(Trouble::Bot)?;
                self.has_answered = true;
                inbox.signals.push(Signal::Plan(actions));
                Ok(())
            }
            None if has_crashed => ended(&mut *self.cell),
            None => {
                let last = output
                    .lines()
                    .rfind(|line| !line.trim().is_empty())
                    .unwrap_or_default();
                Err(Trouble::Bot(format!(
                    "printed no answer; its last line was `{}`",
                    mazearena_games::text::printable(last, 80)
                )))
            }
        }
    }

    fn cell(&mut self) -> Option<&mut dyn Cell> {
        Some(&mut *self.cell)
    }
}
