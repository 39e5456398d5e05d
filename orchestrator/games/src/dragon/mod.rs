//! The dragon: a hero must reach the exit while a dragon gives chase.

mod chase;
mod generate;
mod map;
mod play;
mod solve;
#[cfg(test)]
mod tests;
mod ties;

use serde_json::Value;

use self::generate::generate;
pub use self::map::Map;
use self::play::DragonPuzzle;
pub use self::solve::{EscapeResult, MAX_MEMORY, solve};
pub use self::ties::Ties;
use crate::game::{Description, Game, MapMaker, Opening, Protocol};
use crate::map_error::MapError;
use crate::play::{MapForm, Play};
use crate::puzzle::solo::SoloPlay;
use crate::rules::{Reader, RuleError, Table};

/// The dragon's entry in the registry.
pub struct Dragon;

static DESCRIPTION: Description = Description {
    name: "dragon",
    rules_version: 1,
    seats: 1..=1,
    default_steps: 10_000,
    protocols: &[Protocol::OneShot],
    map_forms: &[
        MapForm::Emoji,
        MapForm::Matrix,
        MapForm::Json,
        MapForm::Plain,
    ],
    ranks_by_time: true,
    tie_break: None,
};

impl Game for Dragon {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        let mut reader = Reader::new(given);
        Ties::read(&mut reader)?;
        Ok(reader.finish())
    }

    fn read_map(&self, text: &str) -> Result<Value, MapError> {
        Ok(Map::read(text)?.to_log())
    }

    fn generate_map(&self, seed: u64, _seats: usize) -> Value {
        generate(seed, [21, 21])
            .expect("the default size has room for an escape")
            .to_log()
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let mut reader = Reader::new(opening.rules);
        let ties = Ties::read(&mut reader).map_err(|error| MapError(error.message))?;
        let map = Map::from_log(opening.map)?;
        Ok(SoloPlay::start(DragonPuzzle::new(map, ties)))
    }

    fn map_maker(&self) -> Option<&dyn MapMaker> {
        Some(self)
    }
}

impl MapMaker for Dragon {
    fn generate_file(&self, seed: u64, size: [u32; 2]) -> Result<String, MapError> {
        Ok(generate(seed, size)?.text())
    }
}
