//! What a check of a game has found.

use mazearena_referee::outside::{FaultCode, GameFault};
use serde::Serialize;

use super::statistics::TableStatistics;
use crate::check::Severity;

#[derive(Clone, Debug, Serialize)]
pub struct GameReport {
    pub game: String,
    /// Whether it has no error. It may have warnings.
    pub passed: bool,
    pub findings: Vec<GameFinding>,
    /// For each number of seats that was tried.
    pub tables: Vec<TableStatistics>,
}

/// One thing that is wrong with a game, or may be.
#[derive(Clone, Debug, Serialize)]
pub struct GameFinding {
    pub severity: Severity,
    pub code: FaultCode,
    /// What is wrong, with the line, any traceback, and the seed and actions that lead there.
    pub problem: String,
    pub advice: &'static str,
}

impl GameReport {
    pub fn new(game: &str, findings: Vec<GameFinding>, tables: Vec<TableStatistics>) -> GameReport {
        GameReport {
            game: game.into(),
            passed: findings.iter().all(|it| it.severity != Severity::Error),
            findings,
            tables,
        }
    }
}

impl GameFinding {
    pub fn error(fault: &GameFault) -> GameFinding {
        GameFinding {
            severity: Severity::Error,
            code: fault.code,
            problem: fault.to_string(),
            advice: advice(fault.code),
        }
    }

    pub(super) fn warning(fault: &GameFault) -> GameFinding {
        GameFinding {
            severity: Severity::Warning,
            ..GameFinding::error(fault)
        }
    }
}

fn advice(code: FaultCode) -> &'static str {
    match code {
        FaultCode::BadGame => "`mazearena game new` writes a game that has every part.",
        FaultCode::BadSeats => {
            "Give a list of the seats that move now, such as [0], and an empty list at the end."
        }
        FaultCode::BadView => {
            "Build a view from dicts, lists, strings, finite numbers, booleans and None. Turn a \
             set into a sorted list."
        }
        FaultCode::BadActions => {
            "An action is a string, such as str(column), and a default action must be a legal one."
        }
        FaultCode::NoAction => {
            "Leave a seat that can't move out of `to_move`, or give it an action such as \"pass\". \
             If nobody can move, the game is over."
        }
        FaultCode::BadScores => "Give a finite number for each seat, at every step.",
        FaultCode::BadScene => {
            "Give a string, or a scene such as {\"size\": [7, 6], \"shapes\": [{\"circle\": \
             [3.5, 3, 0.4], \"seat\": 0}]}."
        }
        FaultCode::BadAnswer => "Answer each call with one line of JSON, and print to stderr.",
        FaultCode::Hang => "Look for a loop that can't end.",
        FaultCode::NotRepeatable => {
            "Take all chance from the `rng` that the game is given, and none from the global \
             `random`. Don't read the clock. Sort a set before you go through it, since its order \
             changes from run to run."
        }
        FaultCode::NoEnd => {
            "`to_move` must give an empty list when the game is over. If matches are meant to run \
             to a limit, set `steps` in the class."
        }
        FaultCode::SeatBias => "Events play each seed from every seat, which evens this out.",
        FaultCode::Crash => {
            "In an event this would void the match, and stop play until it is mended."
        }
    }
}
