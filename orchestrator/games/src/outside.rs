//! A game of the organiser's own. Here it is only facts: the referee runs its program.

use std::sync::{Mutex, OnceLock, PoisonError};

use serde_json::Value;

use crate::facts::GameFacts;
use crate::game::{Description, Game, Opening};
use crate::map_error::MapError;
use crate::play::Play;
use crate::rules::{Reader, RuleError, Table};

/// The version of what the referee does with an outside game's answers. The game's own rules are
/// told apart by its hash.
pub const OUTSIDE_RULES_VERSION: u32 = 1;

/// The most seats in an outside game.
pub const MAX_OUTSIDE_SEATS: usize = 16;

/// Every version of an outside game that this process has met.
static KNOWN: Mutex<Vec<&'static OutsideGame>> = Mutex::new(Vec::new());

/// An outside game, wherever a built-in one can be.
#[derive(Debug)]
pub struct OutsideGame {
    pub facts: GameFacts,
    /// Its snapshot as an archive, if this process has read its files. From this any store of
    /// snapshots can be given it, however the files have been edited since.
    pub archive: OnceLock<Vec<u8>>,
    description: Description,
}

impl OutsideGame {
    /// The game that has these facts. Like a built-in game it lasts as long as the process, and
    /// each version is made once.
    pub fn of(facts: &GameFacts) -> &'static OutsideGame {
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(game) = known.iter().find(|game| game.facts == *facts) {
            return game;
        }
        let [fewest, most] = facts.seats;
        let game = Box::leak(Box::new(OutsideGame {
            facts: facts.clone(),
            archive: OnceLock::new(),
            description: Description {
                name: facts.name.clone().leak(),
                rules_version: OUTSIDE_RULES_VERSION,
                seats: fewest..=most,
                default_steps: facts.steps,
                protocols: &[],
                map_forms: &[],
                ranks_by_time: false,
                tie_break: None,
            },
        }));
        known.push(game);
        game
    }

    fn has_no_maps(&self) -> MapError {
        MapError(format!(
            "{} has no map files; it sets each match up from the seed and its rules",
            self.facts.name
        ))
    }
}

impl Game for OutsideGame {
    fn description(&self) -> &Description {
        &self.description
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        let mut reader = Reader::new(given);
        for (key, default) in &self.facts.rules {
            let is_like_default = |value: &Value| is_like(value, default).then_some(());
            reader.read(key, default.clone(), kind_of(default), is_like_default)?;
        }
        Ok(reader.finish())
    }

    fn read_map(&self, _text: &str) -> Result<Value, MapError> {
        Err(self.has_no_maps())
    }

    fn generate_map(&self, _seed: u64, _seats: usize) -> Value {
        Value::Null
    }

    fn start(&self, _opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        Err(self.has_no_maps())
    }

    fn outside(&self) -> Option<&GameFacts> {
        Some(&self.facts)
    }
}

/// Whether `value` can take the place of a rule's `default`. Any number will do for a number, since
/// a default of 1 need not mean that 1.5 is wrong.
fn is_like(value: &Value, default: &Value) -> bool {
    default.is_null() || kind_of(value) == kind_of(default)
}

fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "a string, in quotes",
        Value::Array(_) => "a list",
        Value::Object(_) => "a table",
    }
}
