//! Brains: robots hold off zombies.

mod actor;
mod order;
mod preset;
#[cfg(test)]
mod tests;
mod world;

use std::ops::RangeInclusive;

use serde_json::Value;

pub use self::preset::{Numbers, Preset};
use crate::rules::{Reader, RuleError, Table};
use crate::{Game, MapError, Opening, Play};

fn preset(reader: &mut Reader<'_>) -> Result<Preset, RuleError> {
    reader.choice("preset", &["manual", "original", "railscamp"])
}

/// Brains' entry in the registry.
pub struct Brains;

impl Game for Brains {
    fn name(&self) -> &'static str {
        "brains"
    }

    fn rules_version(&self) -> u32 {
        1
    }

    fn seats(&self) -> RangeInclusive<usize> {
        1..=8
    }

    fn default_steps(&self) -> u64 {
        3000
    }

    fn posts_bare_view(&self) -> bool {
        true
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
