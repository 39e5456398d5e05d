//! The two traits that the referee sees: a game's description, and one play of it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde_json::Value;

use crate::course::CourseView;
use crate::rules::{RuleError, Table};
use crate::scene::{Board, Sprite};

/// An action in the one spelling that logs hold.
pub type Action = Cow<'static, str>;

/// Why a map can't be used. The message names the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(pub String);

/// Everything that fixes the first state of a play.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    /// A map from [`Game::read_map`] or [`Game::generate_map`], or from a log and so not to be trusted.
    pub map: &'a Value,
    /// Rules from [`Game::rules`].
    pub rules: &'a Table,
    /// The source of all the play's randomness.
    pub seed: u64,
    /// The bots' display names, in seat order.
    pub names: &'a [String],
}

/// A game's fixed description.
pub trait Game: Sync {
    /// The name in commands, event files and logs.
    fn name(&self) -> &'static str;

    /// Raised whenever the same log would play out differently.
    fn rules_version(&self) -> u32;

    /// How many bots can play.
    fn seats(&self) -> RangeInclusive<usize>;

    /// The default of the `steps` rule.
    fn default_steps(&self) -> u64 {
        500
    }

    /// Whether its plays have a [`Play::course_view`], so that file bots can play it.
    fn has_course_view(&self) -> bool {
        false
    }

    /// Whether it has an exact answer. Its plays then have a [`Play::question`] for one-shot solvers, and thinking time
    /// ranks those that are otherwise equal.
    fn is_puzzle(&self) -> bool {
        false
    }

    /// Whether its HTTP bots get the view alone and must answer in JSON, as in a protocol of the game's own.
    fn posts_bare_view(&self) -> bool {
        false
    }

    /// Checks the game's own rules and fills in their defaults. Keys that it does not return are not its own.
    fn rules(&self, given: &Table) -> Result<Table, RuleError>;

    /// Reads a map file's text into the form that logs hold.
    fn read_map(&self, text: &str) -> Result<Value, MapError>;

    /// The map to play on when none is given.
    fn generate_map(&self, seed: u64, seats: usize) -> Value;

    /// A solvable map of `[width, height]`, as a file.
    fn generate_file(&self, _seed: u64, _size: [u32; 2]) -> Result<String, MapError> {
        Err(MapError(format!(
            "{} has no maps of this kind",
            self.name()
        )))
    }

    /// Sets up one play.
    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError>;
}

/// What became of one seat's action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    /// It was carried out.
    #[default]
    Done,
    /// The board stopped it, and would again.
    Blocked,
    /// A rival stopped it, and may move away.
    BlockedByRival,
}

/// The state of one match.
pub trait Play: Send {
    /// Appends the start message's `setup`, as JSON.
    fn setup(&self, out: &mut Vec<u8>);

    /// Appends what `seat` can see now, as JSON.
    fn view(&self, seat: usize, out: &mut Vec<u8>);

    /// Reads a bot's reply, or returns `None` if it is no action of this game.
    fn action(&self, reply: &str) -> Option<Action>;

    /// Plays one step. `order` lists the seats that act; `actions` and `effects` are indexed by seat.
    fn step(&mut self, order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]);

    /// Takes a forfeited bot off the board.
    fn remove(&mut self, seat: usize);

    /// Whether `seat` still plays.
    fn is_live(&self, seat: usize) -> bool;

    /// Why the game's rules put `seat` out, if they did.
    fn elimination(&self, seat: usize) -> Option<String>;

    /// The score shown to people. More is better.
    fn score(&self, seat: usize) -> i64;

    /// What separates equal scores, in a game that has such a thing. More is better.
    fn tie_break(&self, _seat: usize) -> Option<i64> {
        None
    }

    /// What ranks the seats, compared in order. More is better.
    fn merit(&self, seat: usize) -> [i64; 2];

    /// Why the game is over, if it is, as a word for the log.
    fn ending(&self) -> Option<&'static str>;

    /// In solo play, the fewest actions that could have done what the bot did or was asked to do.
    fn fewest_actions(&self) -> Option<u64>;

    /// Mixes in everything that a step can change.
    fn digest(&self, digest: &mut Digest);

    /// What is drawn once.
    fn board(&self) -> Board;

    /// What is drawn on the board now, bottom first.
    fn sprites(&self) -> Vec<Sprite>;

    /// A copy, from which a replay can seek.
    fn duplicate(&self) -> Box<dyn Play>;

    /// The file protocol's view, for a game that has one.
    fn course_view(&self) -> Option<&dyn CourseView> {
        None
    }

    /// What a one-shot solver is asked, in a puzzle.
    fn question(&self) -> Option<Question> {
        None
    }

    /// The actions that a one-shot solver's output comes to, if it holds an answer.
    fn read_answer(&self, _output: &str) -> Option<Vec<String>> {
        None
    }
}

/// What a one-shot solver is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The text of the file that `{map}` names.
    pub map: String,
    /// The value of `{k}`.
    pub count: Option<usize>,
}

/// A running hash of states, the same on every machine. It finds accidents and edits; it is not a signature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Digest {
    /// Mixes in one value.
    #[inline]
    pub fn add(&mut self, value: u64) {
        let mixed = (self.0 ^ value)
            .wrapping_add(0x9e37_79b9_7f4a_7c15)
            .wrapping_mul(0xbf58_476d_1ce4_e5b9);
        self.0 = mixed ^ (mixed >> 29);
    }
}
