//! The facts about a game of the organiser's own.

use serde::{Deserialize, Serialize};

use crate::rules::Table;

/// What is known of one version of an outside game without running it again. Data folders and
/// workers' jobs hold this as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameFacts {
    pub name: String,
    /// The content hash of its snapshot.
    pub hash: String,
    /// What the organiser calls its one Python file, which the snapshot has as `game.py`.
    pub file: Option<String>,
    /// What starts it. It is empty for a Python game, which the referee's own script runs.
    pub command: Vec<String>,
    /// What builds its snapshot; empty for nothing.
    pub build: Vec<String>,
    /// The fewest and the most.
    pub seats: [usize; 2],
    /// The default of the `steps` rule.
    pub steps: u64,
    /// Its own rules, with their defaults.
    pub rules: Table,
    /// Whether spectators must wait for the end of a match.
    pub hidden: bool,
    /// Whether it lists the legal actions. Otherwise it judges each one that a bot sends.
    pub lists_actions: bool,
    /// Its rules in words.
    pub about: String,
}

impl GameFacts {
    /// Those of the rules `in_force` that are the game's own.
    pub fn own_rules(&self, in_force: &Table) -> Table {
        let mut own = in_force.clone();
        own.retain(|key, _| self.rules.contains_key(key));
        own
    }
}
