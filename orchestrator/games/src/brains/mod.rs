//! Brains: robots hold off zombies.

mod action;
mod actor;
mod picture;
mod play;
mod preset;
mod robots;
#[cfg(test)]
mod tests;
mod view;
mod world;
mod zombies;

use serde_json::Value;

pub use self::preset::{Numbers, Preset};
use self::world::World;
use crate::rules::{Reader, RuleError, Table};
use crate::{Description, Game, MapError, Opening, Play, Protocol};

fn read_preset(reader: &mut Reader<'_>) -> Result<Preset, RuleError> {
    reader.choice("preset", &["manual", "original", "railscamp"])
}

/// Brains' entry in the registry.
pub struct Brains;

static DESCRIPTION: Description = Description {
    name: "brains",
    rules_version: 1,
    seats: 1..=8,
    default_steps: 3000,
    protocols: &[Protocol::BareViewHttp],
    map_forms: &[],
    ranks_by_time: false,
    tie_break: Some("damage to zombies"),
};

impl Game for Brains {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        let mut reader = Reader::new(given);
        read_preset(&mut reader)?;
        Ok(reader.finish())
    }

    fn read_map(&self, _text: &str) -> Result<Value, MapError> {
        Err(MapError(
            "brains has no maps; its board comes from the `preset` rule".into(),
        ))
    }

    fn generate_map(&self, _seed: u64, _seats: usize) -> Value {
        Value::Null
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let mut reader = Reader::new(opening.rules);
        let preset = read_preset(&mut reader).map_err(|error| MapError(error.message))?;
        Ok(Box::new(World::new(preset, opening.seed, opening.names)))
    }
}
