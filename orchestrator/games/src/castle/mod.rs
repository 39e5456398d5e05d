//! The castle: walk from the start to the goal. Its maps also serve the turrets game.

mod map;
mod play;

use serde_json::Value;

pub use self::map::Map;
use self::play::CastlePuzzle;
use crate::game::{Description, Game, MapMaker, Opening, Protocol};
use crate::map_error::MapError;
use crate::play::{MapForm, Play};
use crate::puzzle::solo::SoloPlay;
use crate::rules::{RuleError, Table};

/// The castle's entry in the registry.
pub struct Castle;

static DESCRIPTION: Description = Description {
    name: "castle",
    rules_version: 1,
    seats: 1..=1,
    default_steps: 10_000,
    protocols: &[Protocol::OneShot],
    map_forms: &[MapForm::Plain, MapForm::Header],
    ranks_by_time: true,
    tie_break: None,
};

impl Game for Castle {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, _given: &Table) -> Result<Table, RuleError> {
        Ok(Table::new())
    }

    fn read_map(&self, text: &str) -> Result<Value, MapError> {
        Ok(Map::read(text)?.to_log())
    }

    fn generate_map(&self, seed: u64, _seats: usize) -> Value {
        Map::generate(seed, [21, 21])
            .expect("the default size is allowed")
            .to_log()
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let map = Map::from_log(opening.map)?;
        Ok(SoloPlay::start(CastlePuzzle::new(map)))
    }

    fn map_maker(&self) -> Option<&dyn MapMaker> {
        Some(self)
    }
}

impl MapMaker for Castle {
    fn generate_file(&self, seed: u64, size: [u32; 2]) -> Result<String, MapError> {
        Ok(Map::generate(seed, size)?.text())
    }
}
