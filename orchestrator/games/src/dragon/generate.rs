//! Seeded maps for the dragon.

use super::map::Map;
use super::solve::{EscapeResult, solve};
use super::ties::Ties;
use crate::carve::{Style, Symmetry, carve};
use crate::map_error::MapError;
use crate::random::Random;

const ATTEMPTS: u32 = 200;
/// How many of the attempts put the dragon nearer the exit than the hero.
const HARD_ATTEMPTS: u32 = 10;
/// The most cells of a map for which a hard one is attempted.
const MAX_HARD_CELLS: u32 = 250_000;

/// A braided maze that the hero can escape, with the dragon nearer the exit than the hero where
/// that can be done.
pub(super) fn generate(seed: u64, [width, height]: [u32; 2]) -> Result<Map, MapError> {
    let mut random = Random::new(seed, "dragon map");
    for attempt in 0..ATTEMPTS {
        let grid = carve(Style::Braided, width, height, Symmetry::None, &mut random)?;
        let exit = grid.random_free_cell(&mut random);
        let farthest = grid.farthest_from(exit);
        let nearer = grid.random_free_cell(&mut random);
        if nearer == exit || nearer == farthest {
            continue;
        }
        let map = if attempt < HARD_ATTEMPTS && width * height <= MAX_HARD_CELLS {
            Map::new(grid, [farthest, nearer, exit])
        } else {
            // A dragon that starts behind the hero never catches up, so this works in the end.
            Map::new(grid, [nearer, farthest, exit])
        };
        if let EscapeResult::Solved(_) = solve(&map, Ties::default(), &|| false) {
            return Ok(map);
        }
    }
    Err(MapError(format!(
        "no maze of {width} by {height} with an escape was found"
    )))
}
