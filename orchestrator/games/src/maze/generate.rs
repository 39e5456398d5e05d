//! Seeded mazes. Every free cell of one can be reached, and a maze for several bots is the same
//! after a half turn.

use std::sync::Arc;

use super::map::{Map, Start};
use super::region::Region;
use super::rules::MAX_BOTS;
pub use crate::carve::Style;
use crate::carve::{Symmetry, carve};
use crate::grid::{Cell, Grid};
use crate::map_error::MapError;
use crate::random::Random;

/// The settings from which a maze is generated.
#[derive(Clone, Copy, Debug)]
pub struct MazeSettings {
    /// The kind of maze.
    pub style: Style,
    /// Columns, at least 3.
    pub width: u32,
    /// Rows, at least 3.
    pub height: u32,
    /// How many starts to place.
    pub bots: usize,
    /// The same seed gives the same maze.
    pub seed: u64,
}

impl Default for MazeSettings {
    fn default() -> MazeSettings {
        MazeSettings {
            style: Style::Braided,
            width: 21,
            height: 21,
            bots: 2,
            seed: 0,
        }
    }
}

impl MazeSettings {
    /// Makes the maze, with the coin near its middle and the bots equally far from it.
    pub fn generate(&self) -> Result<Map, MapError> {
        if !(1..=MAX_BOTS).contains(&self.bots) {
            return Err(MapError(format!(
                "a maze holds 1 to {MAX_BOTS} bots, not {}",
                self.bots
            )));
        }
        let mut random = Random::new(self.seed, "maze map");
        let symmetry = if self.bots > 1 {
            Symmetry::HalfTurn
        } else {
            Symmetry::None
        };
        let grid = Arc::new(carve(
            self.style,
            self.width,
            self.height,
            symmetry,
            &mut random,
        )?);
        let coin = most_central_free_cell(&grid);
        let region = Region::new(&grid, &[], coin, self.bots)?;
        let mut cells = Vec::new();
        if let Some(coin) = coin {
            region.fill_starts(&mut cells, self.bots, coin, &mut random);
        }
        let starts = cells
            .into_iter()
            .map(|cell| Start { name: None, cell })
            .collect();
        Ok(Map { grid, starts, coin })
    }
}

fn most_central_free_cell(grid: &Grid) -> Option<Cell> {
    grid.free_cells().min_by_key(|&cell| {
        // In half cells, since the middle of an even side is between two cells.
        let [row, column] = grid.position(cell);
        (2 * row + 1).abs_diff(grid.height()) + (2 * column + 1).abs_diff(grid.width())
    })
}
