//! How an outside game fails. That is never a team's fault.

use std::fmt;

use mazearena_sandbox::HostFault;
use mazearena_text::{BadInput, printable};
use serde::{Deserialize, Serialize};

use crate::failure::Failure;

/// The most lines, and the longest, of a game's own words that a message quotes.
const MAX_QUOTED_LINES: usize = 60;
const MAX_QUOTED_LINE: usize = 300;

/// The kind of a game's fault, as `game check` gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultCode {
    BadGame,
    BadSeats,
    BadView,
    BadActions,
    NoAction,
    BadScores,
    BadScene,
    /// It wrote something that is no answer.
    BadAnswer,
    Hang,
    NotRepeatable,
    NoEnd,
    SeatBias,
    #[default]
    #[serde(other)]
    Crash,
}

/// Something that a game did wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct GameFault {
    pub code: FaultCode,
    /// What is wrong, in a line.
    pub problem: String,
    /// The method in which it is, if that is known.
    pub method: Option<Box<str>>,
    /// That method's file and line, if the game has said.
    pub place: Option<String>,
    /// The game's own words, such as a traceback.
    pub details: String,
    /// The seed and the actions that lead there, if a match had begun.
    pub history: String,
}

impl GameFault {
    pub fn new(code: FaultCode, problem: impl Into<String>) -> GameFault {
        GameFault {
            code,
            problem: problem.into(),
            method: None,
            place: None,
            details: String::new(),
            history: String::new(),
        }
    }

    pub fn in_method(self, method: &str) -> GameFault {
        GameFault {
            method: Some(method.into()),
            ..self
        }
    }

    /// Adds the end of what the game said, made safe to show.
    pub(super) fn quoting(mut self, words: &str) -> GameFault {
        let lines: Vec<&str> = words.trim_end().lines().collect();
        for line in &lines[lines.len().saturating_sub(MAX_QUOTED_LINES)..] {
            self.details += &format!("  {}\n", printable(line, MAX_QUOTED_LINE));
        }
        self
    }
}

impl fmt::Display for GameFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{}\n", self.problem);
        if let Some(place) = &self.place {
            text += &format!("  at {place}\n");
        }
        text += &self.details;
        text += &self.history;
        out.write_str(text.trim_end())
    }
}

/// Why an outside game can't go on.
#[derive(Clone, Debug)]
pub enum GameError {
    Game(Box<GameFault>),
    Host(HostFault),
}

impl GameError {
    /// The failure of a command, whose message begins with `lead` if the game is at fault.
    pub fn into_failure(self, lead: impl fmt::Display) -> Failure {
        match self {
            GameError::Game(fault) => BadInput(format!("{lead}: {fault}")).into(),
            GameError::Host(fault) => fault.into(),
        }
    }
}

impl From<GameFault> for GameError {
    fn from(fault: GameFault) -> GameError {
        GameError::Game(Box::new(fault))
    }
}

impl From<HostFault> for GameError {
    fn from(fault: HostFault) -> GameError {
        GameError::Host(fault)
    }
}
