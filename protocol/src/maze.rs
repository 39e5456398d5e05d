//! The maze game as a bot sees it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// `[row, column]` from the top left.
pub type Position = [u32; 2];

/// The board and the rules that a bot may want to play by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Setup {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The walls.
    pub obstacles: Vec<Position>,
    /// What a move onto a rival does.
    #[serde(default)]
    pub collision: Collision,
}

/// What a move onto a live rival does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Collision {
    /// Both stand on the cell.
    #[default]
    Share,
    /// The mover stays where it was.
    Block,
    /// The mover is out of the match.
    Eliminate,
}

/// The state that every bot sees at the start of a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct View {
    /// Every bot, in seat order.
    pub bots: Vec<Runner>,
    /// Where the coin is.
    pub coin: Position,
}

/// One bot on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Runner {
    /// Its display name.
    pub name: String,
    /// Where it stands, or last stood.
    pub pos: Position,
    /// Whether it still plays.
    pub status: Status,
    /// Coins taken.
    pub score: i64,
}

/// Whether a bot still plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It does.
    Move,
    /// It has left the board.
    Eliminated,
}

/// A move of one cell, or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Row − 1.
    Up,
    /// Column − 1.
    Left,
    /// Row + 1.
    Down,
    /// Column + 1.
    Right,
    /// Stay.
    Wait,
}

impl Action {
    /// The four moves, in the order that the house bots and solvers break ties.
    pub const MOVES: [Action; 4] = [Action::Up, Action::Left, Action::Down, Action::Right];

    /// The word on the wire.
    pub const fn word(self) -> &'static str {
        match self {
            Action::Up => "up",
            Action::Left => "left",
            Action::Down => "down",
            Action::Right => "right",
            Action::Wait => "wait",
        }
    }

    /// Reads a word in any letter case.
    pub fn from_word(word: &str) -> Option<Action> {
        if Action::Wait.word().eq_ignore_ascii_case(word) {
            return Some(Action::Wait);
        }
        Action::MOVES
            .into_iter()
            .find(|action| action.word().eq_ignore_ascii_case(word))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.word())
    }
}
