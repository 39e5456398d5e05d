//! One-shot solvers: programs that take a map file, print an answer and exit.

use std::io::Write;

use cap_std::fs::{Dir, OpenOptions};
use mazearena_games::{Effect, Play, Question};
use mazearena_sandbox::{Exit, HostFault, Sandbox};

use super::{Inbox, Manner, Message, Signal, Transport, Trouble, ended};
use crate::forfeit::{Breakdown, Flood, ForfeitReason, RefereeFile, WrongAnswer};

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
    sandbox: Box<dyn Sandbox + 'h>,
    /// The first state, which knows how to read an answer.
    puzzle: Box<dyn Play>,
    output: Vec<u8>,
    has_answered: bool,
}

impl<'h> Once<'h> {
    pub fn new(
        sandbox: Box<dyn Sandbox + 'h>,
        puzzle: &dyn Play,
        question: &Question,
    ) -> Result<Once<'h>, Trouble> {
        let folder = Dir::open_ambient_dir(sandbox.home(), cap_std::ambient_authority())
            .map_err(HostFault::cannot("open a bot's folder"))?;
        _ = folder.remove_file(MAP_FILE);
        let file = folder.open_with(MAP_FILE, OpenOptions::new().write(true).create_new(true));
        let written = file.and_then(|mut file| file.write_all(question.map.as_bytes()));
        written.map_err(|error| Breakdown::InTheWay {
            file: RefereeFile::Map,
            cause: error.to_string(),
        })?;
        Ok(Once {
            sandbox,
            puzzle: puzzle.duplicate(),
            output: Vec::new(),
            has_answered: false,
        })
    }

    /// A route is one answer, so a part of it that can't be played makes it wrong, though the rest would get there.
    fn check_whole(&self, actions: &[String]) -> Result<(), WrongAnswer> {
        let mut play = self.puzzle.duplicate();
        for (number, action) in (1..).zip(actions) {
            let mut effects = [Effect::Done];
            play.step(&[0], &[play.action(action)], &mut effects);
            match play.ending() {
                _ if effects != [Effect::Done] => {
                    return Err(WrongAnswer::IntoWall {
                        move_number: number,
                    });
                }
                Some(_) if play.is_live(0) && number < actions.len() => {
                    return Err(WrongAnswer::PastTheEnd {
                        move_number: number,
                    });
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
            Err(Trouble::Bot(ForfeitReason::WrongAnswer(
                WrongAnswer::StopsShort,
            )))
        } else {
            Ok(())
        }
    }

    fn deliver(&mut self) -> Result<(), Trouble> {
        self.sandbox.launch()?;
        self.sandbox.close_input();
        Ok(())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), Trouble> {
        self.sandbox.receive(&mut self.output);
        if self.output.len() > MAX_OUTPUT {
            return Err(Breakdown::Flooded(Flood::Answer {
                bytes: MAX_OUTPUT as u64,
            })
            .into());
        }
        if self.has_answered || self.sandbox.exit().is_none() {
            return self
                .sandbox
                .failure()
                .map_or(Ok(()), |failure| Err(failure.clone().into()));
        }
        let output = mazearena_text::decode(&self.output);
        // A solver that crashed may have printed only the map that it started from.
        let has_crashed = !matches!(self.sandbox.exit(), Some(Exit::Code(0)));
        match self
            .puzzle
            .one_shot()
            .and_then(|puzzle| puzzle.read_answer(&output))
            .filter(|actions| !has_crashed || actions == &[mazearena_games::IMPOSSIBLE])
        {
            Some(actions) => {
                self.check_whole(&actions)
                    .map_err(|wrong| Trouble::Bot(ForfeitReason::WrongAnswer(wrong)))?;
                self.has_answered = true;
                inbox.signals.push(Signal::Plan(actions));
                Ok(())
            }
            None if has_crashed => ended(&mut *self.sandbox),
            None => {
                let last = output
                    .lines()
                    .rfind(|line| !line.trim().is_empty())
                    .unwrap_or_default();
                Err(Trouble::Bot(ForfeitReason::WrongAnswer(
                    WrongAnswer::Missing {
                        last_line: last.into(),
                    },
                )))
            }
        }
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        Some(&mut *self.sandbox)
    }
}
