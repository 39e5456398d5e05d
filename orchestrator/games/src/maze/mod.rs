//! The maze: bots race for a coin that respawns when taken.

mod arena;
pub mod generate;
pub mod map;
mod race;
#[cfg(test)]
mod tests;
mod view;

use mazearena_protocol::maze::Collision;
use serde_json::Value;

use self::map::Map;
pub use self::race::Race;
use crate::rules::{Reader, RuleError, Table};
use crate::{Description, Game, MapError, Opening, Play, Protocol};

/// The most bots in one maze.
pub(crate) const MAX_BOTS: usize = 8;

/// The maze's own rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// What a move onto a live rival does.
    pub collision: Collision,
    /// The score that ends the match, or 0 for none.
    pub coins: u64,
}

impl Rules {
    fn read(reader: &mut Reader<'_>) -> Result<Rules, RuleError> {
        Ok(Rules {
            collision: reader.choice("collision", &["share", "block", "eliminate"])?,
            coins: reader.whole("coins", 0, 0..=1_000_000_000)?,
        })
    }
}

/// The maze's entry in the registry.
pub struct Maze;

static DESCRIPTION: Description = Description {
    name: "maze",
    rules_version: 1,
    seats: 1..=MAX_BOTS,
    default_steps: 500,
    protocols: &[Protocol::CourseFiles],
    ranks_by_time: false,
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
        let plan = generate::Plan {
            bots: seats,
            seed,
            ..generate::Plan::default()
        };
        plan.generate()
            .expect("the default maze has room for every seat")
            .to_log()
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let rules = Rules::read(&mut Reader::new(opening.rules))
            .map_err(|error| MapError(error.message))?;
        Ok(Box::new(Race::new(
            Map::from_log(opening.map)?,
            rules,
            opening.seed,
            opening.names,
        )?))
    }
}
