//! The maze: bots race for a coin that respawns when taken.

pub mod generate;
pub mod map;
mod play;
mod region;
mod rules;
mod state;
#[cfg(test)]
mod tests;
mod view;

use serde_json::Value;

use self::generate::MazeSettings;
use self::map::Map;
pub use self::play::MazePlay;
use self::rules::MAX_BOTS;
pub use self::rules::Rules;
use crate::game::{Description, Game, Opening, Protocol};
use crate::map_error::MapError;
use crate::play::Play;
use crate::rules::{Reader, RuleError, Table};

/// The maze's entry in the registry.
pub struct Maze;

static DESCRIPTION: Description = Description {
    name: "maze",
    rules_version: 1,
    seats: 1..=MAX_BOTS,
    default_steps: 500,
    protocols: &[Protocol::CourseFiles],
    map_forms: &[],
    ranks_by_time: false,
    tie_break: None,
};

impl Game for Maze {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        let mut reader = Reader::new(given);
        Rules::read(&mut reader)?;
        Ok(reader.finish())
    }

    fn read_map(&self, text: &str) -> Result<Value, MapError> {
        Ok(Map::read(text)?.to_log())
    }

    fn generate_map(&self, seed: u64, seats: usize) -> Value {
        let settings = MazeSettings {
            bots: seats,
            seed,
            ..MazeSettings::default()
        };
        settings
            .generate()
            .expect("the default maze has room for every seat")
            .to_log()
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let mut reader = Reader::new(opening.rules);
        let rules = Rules::read(&mut reader).map_err(|error| MapError(error.message))?;
        let map = Map::from_log(opening.map)?;
        let race = MazePlay::new(map, rules, opening.seed, opening.names)?;
        Ok(Box::new(race))
    }
}
