//! Turrets: place as many as possible in a castle, so that no two see each other.

mod anneal;
mod dominance;
mod map;
mod play;
mod prove;
mod sight;
mod solve;
#[cfg(test)]
mod tests;

use serde_json::Value;

use self::map::MAX_SIDE;
pub use self::map::{check_size, draw};
use self::play::TurretsPuzzle;
pub use self::solve::{Conclusion, Effort, Placement, scatter, solve};
use crate::castle::Map;
use crate::game::{Description, Game, MapMaker, Opening, Protocol};
use crate::map_error::MapError;
use crate::play::{MapForm, Play};
use crate::puzzle::solo::SoloPlay;
use crate::rules::{Reader, RuleError, Table};

/// The turrets' entry in the registry.
pub struct Turrets;

static DESCRIPTION: Description = Description {
    name: "turrets",
    rules_version: 1,
    seats: 1..=1,
    default_steps: 1,
    protocols: &[Protocol::OneShot],
    map_forms: &[MapForm::Plain, MapForm::Header],
    ranks_by_time: true,
    tie_break: None,
};

/// Reads the `k` rule: how many turrets are asked for. Its 0 asks for the most, and is `None` here.
fn read_wanted(reader: &mut Reader<'_>) -> Result<Option<usize>, RuleError> {
    match reader.whole("k", 0, 0..=u64::from(MAX_SIDE * MAX_SIDE))? {
        0 => Ok(None),
        count => Ok(Some(count as usize)),
    }
}

impl Game for Turrets {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        let mut reader = Reader::new(given);
        read_wanted(&mut reader)?;
        Ok(reader.finish())
    }

    fn read_map(&self, text: &str) -> Result<Value, MapError> {
        let map = check_size(Map::read(text)?)?;
        Ok(map.to_log())
    }

    fn generate_map(&self, seed: u64, _seats: usize) -> Value {
        Map::generate(seed, [12, 12])
            .expect("the default size is allowed")
            .to_log()
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let mut reader = Reader::new(opening.rules);
        let wanted = read_wanted(&mut reader).map_err(|error| MapError(error.message))?;
        let map = check_size(Map::from_log(opening.map)?)?;
        Ok(SoloPlay::start(TurretsPuzzle::new(map, wanted)))
    }

    fn map_maker(&self) -> Option<&dyn MapMaker> {
        Some(self)
    }
}

impl MapMaker for Turrets {
    fn generate_file(&self, seed: u64, size: [u32; 2]) -> Result<String, MapError> {
        let map = check_size(Map::generate(seed, size)?)?;
        Ok(map.text())
    }
}
