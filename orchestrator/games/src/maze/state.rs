//! Where everything in a maze is.

use std::sync::Arc;

use super::region::Region;
use crate::grid::{Cell, Grid};

/// One bot in the maze.
#[derive(Clone, Debug)]
pub(super) struct BotState {
    /// Where it stands, or last stood.
    pub cell: Cell,
    pub score: i64,
    pub is_live: bool,
    /// Where it ran into a rival, if that put it out.
    pub collided_at: Option<Cell>,
}

impl BotState {
    pub fn new(cell: Cell) -> BotState {
        BotState {
            cell,
            score: 0,
            is_live: true,
            collided_at: None,
        }
    }
}

/// The board, the bots and the coin: all that a view shows.
#[derive(Clone, Debug)]
pub(super) struct MazeState {
    pub region: Arc<Region>,
    /// In seat order.
    pub bots: Vec<BotState>,
    pub coin: Cell,
}

impl MazeState {
    pub fn grid(&self) -> &Grid {
        &self.region.grid
    }

    /// Whether a live bot stands on `cell`.
    pub fn is_occupied(&self, cell: Cell) -> bool {
        self.bots.iter().any(|bot| bot.is_live && bot.cell == cell)
    }
}
