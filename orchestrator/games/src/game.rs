//! A game: the facts that describe it, and how a match of it begins.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::facts::GameFacts;
use crate::map_error::MapError;
use crate::play::{MapForm, Play};
use crate::rules::{RuleError, Table};

/// Everything that fixes the first state of a play.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    /// A map from [`Game::read_map`] or [`Game::generate_map`]. It may come by way of a log, so it
    /// is not to be trusted.
    pub map: &'a Value,
    /// Rules from [`Game::rules`].
    pub rules: &'a Table,
    /// The source of all the play's randomness.
    pub seed: u64,
    /// The bots' display names, in seat order.
    pub names: &'a [String],
}

/// The facts about a game.
#[derive(Clone, Debug)]
pub struct Description {
    /// The name in commands, event files and logs.
    pub name: &'static str,
    /// Raised whenever the same log would play out differently. See [`crate::Registry`].
    pub rules_version: u32,
    /// How many bots can play.
    pub seats: RangeInclusive<usize>,
    /// The default of the `steps` rule.
    pub default_steps: u64,
    /// The protocols that it has beyond those of every game.
    pub protocols: &'static [Protocol],
    /// The forms in which a one-shot solver can be given its map, the usual one first.
    pub map_forms: &'static [MapForm],
    /// Whether thinking time ranks solo results that are otherwise equal.
    pub ranks_by_time: bool,
    /// What its results' `tie_break` counts, if they have one.
    pub tie_break: Option<&'static str>,
}

impl Description {
    /// Whether bots can play the game through `protocol`.
    pub fn offers(&self, protocol: Protocol) -> bool {
        self.protocols.contains(&protocol)
    }
}

/// A way of talking to bots that only some games have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// The course's files. The game's plays have a [`Play::course_view`].
    CourseFiles,
    /// A solver that is run once on a map. The game's plays have a [`Play::one_shot`].
    OneShot,
    /// HTTP bots get the view alone, and must answer in JSON.
    BareViewHttp,
}

/// One version of one game's rules.
pub trait Game: Sync {
    /// The facts about it.
    fn description(&self) -> &Description;

    /// Checks the game's own rules and fills in their defaults. Keys that it does not return are
    /// not its own.
    fn rules(&self, given: &Table) -> Result<Table, RuleError>;

    /// Reads a map file's text into the form that logs hold.
    fn read_map(&self, text: &str) -> Result<Value, MapError>;

    /// The map to play on when none is given.
    fn generate_map(&self, seed: u64, seats: usize) -> Value;

    /// Sets up one play.
    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError>;

    /// An optional part: what makes map files of a chosen size.
    fn map_maker(&self) -> Option<&dyn MapMaker> {
        None
    }

    /// The facts of an outside game. Its program plays it, and not [`Game::start`].
    fn outside(&self) -> Option<&GameFacts> {
        None
    }
}

/// Makes a game's map files.
pub trait MapMaker {
    /// A solvable map of `[width, height]`, as the text of a file.
    fn generate_file(&self, seed: u64, size: [u32; 2]) -> Result<String, MapError>;
}
