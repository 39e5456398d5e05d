//! Brains: robots hold off zombies.

mod actor;
mod order;
mod preset;
#[cfg(test)]
mod tests;
mod world;

use serde_json::Value;

pub use self::preset::{Numbers, Preset};
use crate::rules::{Reader, RuleError, Table};
use crate::{Description, Game, MapError, Opening, Play, Protocol};

fn preset(reader: &mut Reader<'_>) -> Result<Preset, RuleError> {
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
    ranks_by_time: false,
};

impl Game for Brains {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        let mut reader = Reader::new(given);
        preset(&mut reader).map(|_| reader.finish())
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
        let preset =
            preset(&mut Reader::new(opening.rules)).map_err(|error| MapError(error.message))?;
        Ok(Box::new(world::World::new(
            preset,
            opening.seed,
            opening.names,
        )))
    }
}
